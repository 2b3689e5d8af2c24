//! What joins the stages, and what is said where nothing does.

use super::*;

const BACKDROP: [f32; 3] = [0.16, 0.2, 0.26];

/// Over the whole picture. `body` may read `at`, the place from -1 to 1.
fn joined(fields: &str, body: &str, fragment: &str) -> Folder {
    let code = format!(
        "struct Inner {{ float a; float b; }}; struct V {{ float4 at : SV_POSITION; {fields} }};
        V vert(float4 place : POSITION) {{ float2 at = place.xz / 5; V o; o.at = float4(at, 0, 1); {body} return o; }}
        {fragment}"
    );
    folder("", &format!("Pass {{ Cull Off CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n{code}\nENDCG }}"))
}

#[test]
fn a_clip_distance_cuts_and_a_cull_distance_drops_whole_triangles() {
    // The Plane's cells are 6.4 pixels wide, so the edge at 0.1 lies within the one from 32 on.
    for (semantic, within_cell) in [("SV_ClipDistance", BACKDROP), ("SV_CullDistance", [1.0; 3])] {
        let field = format!("float2 d : {semantic};");
        let picture = joined(&field, "o.d = float2(at.x - 0.1, 1);", "float4 frag() : SV_Target { return 1; }")
            .render(&["a.shader"]);
        assert_colour(&picture, 30, 9, &BACKDROP);
        assert_colour(&picture, 33, 9, &within_cell);
        assert_colour(&picture, 37, 9, &[1.0; 3]);
    }
}

#[test]
fn a_structs_semantic_numbers_its_fields() {
    let fragment = "struct Out { float4 colour; };
        Out frag(float b : TEXCOORD3, float a : TEXCOORD2) : SV_Target { Out o = { a, b, 0, 1 }; return o; }";
    let folder = joined("Inner inner : TEXCOORD2;", "o.inner.a = 0.2; o.inner.b = 0.6;", fragment);
    assert_colour(&folder.render(&["a.shader"]), 9, 9, &[0.2, 0.6, 0.0]);
}

#[test]
fn a_face_reads_as_false_from_behind() {
    let fragment =
        "float4 frag(bool a : VFACE, float b : VFACE) : SV_Target { return float4(a == (b > 0), b > 0, 0, 1); }";
    let seen = ["", "o.at.x *= -1;"].map(|body| joined("", body, fragment).render(&["a.shader"]).get_pixel(9, 9).0);
    assert_eq!((seen[0][0], seen[1][0], seen[0][1] ^ seen[1][1]), (255, 255, 255));
}

#[test]
fn coverage_and_conservative_depth_are_written() {
    let far =
        "float4 frag(out float depth : SV_DepthGreaterEqual) : SV_Target { depth = 0.9; return float4(0, 0, 1, 1); }";
    let masked =
        "float4 frag(float4 at : SV_POSITION, uint all : SV_Coverage, out uint mask : SV_Coverage) : SV_Target {
        mask = at.x < 32 ? all : 0; return 1; }";
    let picture = folder("", &(pass("", far) + &pass("ZTest Less", masked))).render(&["a.shader"]);
    assert_colour(&picture, 9, 9, &[1.0; 3]);
    assert_colour(&picture, 50, 9, &[0.0, 0.0, 1.0]);
}

#[test]
fn what_nothing_fills_or_takes_is_told() {
    for (fragment, wanted) in [
        ("float4 frag(float2 uv : TEXCOORD1) : SV_Target { return uv.x; }", "the stage before writes no TEXCOORD1"),
        ("float4 frag(out float4 more : SV_Target1) : SV_Target { more = 1; return 1; }", "SV_TARGET1 is not seen"),
        ("float4 frag() : SV_Traget { return 1; }", "cannot write SV_TRAGET; did you mean `SV_TARGET`?"),
    ] {
        let told = joined("", "", fragment).run(&["check", "a.shader"]).err;
        assert!(told.contains(wanted) && told.contains("a.shader:6"), "{told}");
    }
    assert_eq!(
        joined("", "", "float4 frag(float2 idle : TEXCOORD1) : COLOR { return 1; }").run(&["check", "a.shader"]).err,
        ""
    );
    let surface = "CGPROGRAM\n#pragma surface surf Lambert\nstruct Input { float3 worldpos; float2 uvMap; };
        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = IN.worldpos + IN.uvMap.x; }\nENDCG";
    let told = folder("Map (\"\", 2D) = \"\" {}", surface).run(&["check", "a.shader"]).err;
    assert!(told.contains("`worldpos` is always 0") && !told.contains("`uvMap`"), "{told}");
}

#[test]
fn a_uniform_parameter_is_set_by_its_property() {
    let code = "float4 frag(uniform sampler2D _Map, float4 at : SV_POSITION, uniform float _Gain) : SV_Target {
        return tex2D(_Map, 0) * _Gain; }";
    let folder = folder("_Map (\"\", 2D) = \"white\" {} _Gain (\"\", Float) = 0.6", &pass("", code));
    assert_colour(&folder.render(&["a.shader"]), 9, 9, &[0.6; 3]);
}

#[test]
fn an_input_whose_semantic_is_not_written_reads_the_output_in_its_place() {
    let fragment = "float4 frag(float4 at : SV_POSITION, float3 way : NORMAL) : SV_Target { return float4(way, 1); }";
    let folder = joined("float3 way : TEXCOORD0;", "o.way = float3(0.2, 0.4, 0.6);", fragment);
    assert_colour(&folder.render(&["a.shader"]), 9, 9, &[0.2, 0.4, 0.6]);
    assert!(folder.run(&["check", "a.shader"]).err.contains("reads the TEXCOORD0 in its place"));
}
