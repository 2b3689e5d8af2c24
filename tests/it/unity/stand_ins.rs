//! What a lone shader gets in place of a script, a renderer feature or other objects.

use super::urp::urp_pass;
use super::*;

const BACKDROP: [f32; 3] = [0.16, 0.2, 0.26];
const SOURCE: &str = "_MainTex (\"\", 2D) = \"white\" {}";

fn effect(colour: &str) -> String {
    format!(
        "Pass {{ ZTest Always Cull Off ZWrite Off CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag
        #include \"UnityCG.cginc\"\nsampler2D _MainTex, _Original, _BlurTex;\nfloat4 frag(v2f_img i) : SV_Target {{ return {colour}; }}\nENDCG }}"
    )
}

#[test]
fn a_screen_effect_covers_the_picture_and_each_pass_reads_the_last() {
    let draw = |colours: &[&str], more: &[&str]| {
        let passes: String = colours.iter().map(|colour| effect(colour)).collect();
        folder(SOURCE, &passes).render(&[&["a.shader"], more].concat())
    };
    assert_colour(&draw(&["float4(i.uv, 0, 1)"], &[]), 8, 56, &[8.5 / 64.0, 56.5 / 64.0, 0.0]);
    let (copy, invert) = ("tex2D(_MainTex, i.uv)", "1 - tex2D(_MainTex, i.uv)");
    let (plain, inverted) = (draw(&[copy], &[]), draw(&[invert], &[]));
    assert!(plain.pixels().zip(inverted.pixels()).all(|(a, b)| a[0].abs_diff(255 - b[0]) <= 1));
    assert!(plain.pixels().any(|it| it[0] > 150) && plain.pixels().any(|it| it[0] < 70));
    assert_eq!(difference(&plain, &draw(&[invert, invert], &[])), 0.0);
    assert_eq!(difference(&plain, &draw(&[invert, "tex2D(_Original, i.uv)"], &[])), 0.0);
    // The last pass of a bloom or a depth of field has both the sharp picture and the result so far.
    let mixed = draw(&[invert, "float4(tex2D(_MainTex, i.uv).r, tex2D(_BlurTex, i.uv).gb, 1)"], &[]);
    assert!(mixed.pixels().zip(plain.pixels()).all(|(a, b)| a[0] == b[0] && a[1].abs_diff(255 - b[1]) <= 1));

    let on_mesh = draw(&[copy], &["--mesh", "sphere"]);
    assert_colour(&on_mesh, 32, 32, &[1.0; 3]);
    assert_colour(&on_mesh, 1, 1, &BACKDROP);
}

#[test]
fn a_uniform_that_only_a_script_sets_starts_as_its_name_says() {
    let code = "float _Brightness, _Cells, _UseAlpha, _Alpha; float4 _TintColor; float3 _SunDir;
        float4 frag() : SV_Target {\nfloat4 seen = float4(_Brightness + _Alpha, 3 / _Cells + _UseAlpha, _TintColor.g, length(_SunDir));
        return seen; }";
    let folder = folder("_Alpha (\"\", Float) = 0", &pass("", code));
    assert_near(&folder.probe("a.shader", 6, "seen", &[])["max"], &[1.0, 3.0, 1.0, 1.0]);
    assert_near(&folder.probe("a.shader", 6, "seen", &["--set", "_Brightness=0"])["max"], &[0.0, 3.0, 1.0, 1.0]);
    let told = folder.run(&["check", "a.shader"]);
    let told = told.out + &told.err;
    assert!(told.contains("`_Brightness` is no property") && !told.contains("`_Alpha` is"), "{told}");
}

#[test]
fn a_matrix_that_only_a_script_sets_is_the_cameras_or_the_identity() {
    let code = "float4x4 _InvViewProj, _FrustumCornersRay, _Warp;\nfloat4 frag() : SV_Target {
        float4 back = mul(_InvViewProj, mul(UNITY_MATRIX_VP, mul(_Warp, float4(1, 2, 3, 1))));
        float4 corner = mul(UNITY_MATRIX_VP, float4(_WorldSpaceCameraPos + _FrustumCornersRay[1].xyz, 1));
        return back + corner; }";
    let folder = folder("", &pass("", code));
    assert_near(&folder.probe("a.shader", 8, "round(back * 10)", &[])["max"], &[10.0, 20.0, 30.0, 10.0]);
    assert_near(&folder.probe("a.shader", 8, "corner.xyw", &[])["max"], &[1.0, -1.0, 1.0]);
    let doubling = ["--set", "_Warp=2,0,0,0,0,2,0,0,0,0,2,0,0,0,0,1"];
    assert_near(&folder.probe("a.shader", 8, "round(back * 10)", &doubling)["max"], &[20.0, 40.0, 60.0, 10.0]);
}

#[test]
fn a_mask_shows_on_a_checkered_sheet() {
    let left = "float4 frag(float4 at : SV_POSITION) : SV_Target { clip(32 - at.x); return 1; }";
    let stencil = folder("", &pass("ColorMask 0 Stencil { Ref 2 Pass Replace }", left)).render(&["a.shader"]);
    assert_colour(&stencil, 8, 8, &[0.5; 3]);
    assert_colour(&stencil, 40, 8, &BACKDROP);
    let depth = folder("", &pass("ColorMask 0", left)).render(&["a.shader"]);
    assert_colour(&depth, 8, 8, &BACKDROP);
    assert_colour(&depth, 40, 8, &[0.5; 3]);
}

#[test]
fn a_pass_for_what_is_hidden_gets_something_to_hide_behind() {
    let picture =
        folder("", &urp_pass("ZTest Greater", "float4 frag() : SV_Target { return 1; }")).render(&["a.shader"]);
    assert_colour(&picture, 8, 8, &[1.0; 3]);
    assert_colour(&picture, 40, 8, &BACKDROP);
}

#[test]
fn a_buffer_holds_one_instance_that_can_be_seen() {
    let code = "struct Blade { float4x4 place; float4 color; float3 position; float scale; uint kind; };
        StructuredBuffer<Blade> _Blades; StructuredBuffer<float4> _Positions;\nfloat4 frag() : SV_Target { Blade it = _Blades[7];
        float4 seen = mul(it.place, float4(it.position + 2 * it.scale + it.kind, 3)) * it.color + _Positions[2];
        return seen; }";
    assert_near(&folder("", &pass("", code)).probe("a.shader", 7, "seen", &[])["max"], &[2.0, 2.0, 2.0, 4.0]);
}

#[test]
fn a_loop_that_only_a_script_would_bound_runs_four_times() {
    let code = "int _Taps; float4 frag() : SV_Target { float sum = 0; for (int i = 0; i < _Taps; i++) sum += 0.1; return sum; }";
    assert_colour(&folder("", &pass("", code)).render(&["a.shader"]), 32, 32, &[0.4; 3]);
}

/// Shows `colour`, with the height in the world and the depth of what is seen. `corner` picks a corner's ray.
fn with_rays(corner: &str, colour: &str) -> Folder {
    let pass = format!(
        "Pass {{ CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n#include \"UnityCG.cginc\"
        sampler2D _CameraDepthTexture; float4x4 _FrustumCornersRay;
        struct Pixel {{ float4 at : SV_POSITION; float2 uv : TEXCOORD0; float3 ray : TEXCOORD1; }};
        Pixel vert(appdata_img v) {{
            Pixel o = {{ UnityObjectToClipPos(v.vertex), v.texcoord, _FrustumCornersRay[{corner}].xyz }}; return o; }}
        float4 frag(Pixel i) : SV_Target {{ float depth = tex2D(_CameraDepthTexture, i.uv).r;
            float height = _WorldSpaceCameraPos.y + i.ray.y * LinearEyeDepth(depth); return {colour}; }}\nENDCG }}"
    );
    folder("", &pass)
}

#[test]
fn a_fog_finds_the_floor_at_zero_however_it_numbers_its_corners() {
    let by_uv = "v.texcoord.y < 0.5 ? (v.texcoord.x < 0.5 ? 0 : 1) : (v.texcoord.x < 0.5 ? 3 : 2)";
    for corner in [by_uv, "(int)v.vertex.z"] {
        let picture = with_rays(corner, "0.5 + height").render(&["a.shader"]);
        for (x, y) in [(4, 4), (32, 8), (60, 6)] {
            assert_colour(&picture, x, y, &[0.5; 3]);
        }
    }
}

#[test]
fn a_picture_of_the_depth_is_neither_black_nor_white() {
    let picture = with_rays("0", "Linear01Depth(depth)").render(&["a.shader"]);
    // The eye is 4.8 above the floor, and the far plane is at 25.
    assert!(picture.pixels().all(|it| f32::from(it[0]) > 255.0 * 4.8 / 25.0));
    assert!(picture.pixels().filter(|it| it[0] < 200).count() > 64 * 16);
}

#[test]
fn the_last_frames_camera_has_turned_a_little() {
    let code = "float4x4 _PreviousViewProjection, _CurProj2World;\nfloat4 frag() : SV_Target {
        float4 before = mul(_PreviousViewProjection, mul(_CurProj2World, float4(0, 0, 0.5, 1)));
        float2 turn = abs(before.xy / before.w / UNITY_MATRIX_P._11_22);
        return float4(10 * turn, 0, 1); }";
    assert_colour(&folder("", &pass("", code)).render(&["a.shader"]), 32, 32, &[0.2, 0.0, 0.0]);
}

#[test]
fn a_skybox_is_a_ball_whose_uvs_are_directions() {
    let pass = "Tags { \"Queue\" = \"Background\" \"PreviewType\" = \"Skybox\" } Pass { CGPROGRAM
        #pragma vertex vert\n#pragma fragment frag
        float4 vert(float4 at : POSITION, inout float3 way : TEXCOORD0) : SV_POSITION { return UnityObjectToClipPos(at); }
        float4 frag(float3 way : TEXCOORD0) : SV_Target { return 0.6 * length(way); }\nENDCG }";
    let picture = folder("", pass).render(&["a.shader"]);
    assert_colour(&picture, 32, 32, &[0.6; 3]);
    assert_colour(&picture, 32, 40, &[0.6; 3]);
}

/// A pass whose fragment function shows the colour that this body of a vertex function gives.
fn colouring(globals: &str, body: &str) -> Folder {
    let pass = format!(
        "Pass {{ CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n#include \"UnityCG.cginc\"\n{globals}
        float4 vert(appdata_full v, out float4 colour : COLOR) : SV_POSITION {{ {body} }}
        float4 frag(float4 colour : COLOR) : SV_Target {{ return colour; }}\nENDCG }}"
    );
    folder("", &pass)
}

#[test]
fn normals_stand_in_for_the_vertex_colours_of_a_shape_but_not_of_a_model() {
    let folder = colouring("", "colour = v.color; return UnityObjectToClipPos(v.vertex);");
    assert_colour(&folder.render(&["a.shader", "--mesh", "unity-plane"]), 32, 32, &[0.5, 1.0, 0.5]);
    folder.write("floor.obj", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\nf 4 3 2 1\n");
    assert_colour(&folder.render(&["a.shader", "--mesh", "floor.obj"]), 32, 32, &[1.0; 3]);
}

#[test]
fn a_shader_that_uses_no_camera_gets_a_quad() {
    let picture = colouring("", "colour = v.texcoord; return float4(2 * v.vertex.xy, 0, 1);").render(&["a.shader"]);
    assert_colour(&picture, 8, 56, &[8.5 / 64.0, 56.5 / 64.0, 0.0]);
}

#[test]
fn a_custom_pipeline_may_declare_unitys_matrices_for_itself() {
    let own = "float4x4 unity_ObjectToWorld, unity_MatrixVP;";
    let [declared, usual] = [own, ""].map(|globals| {
        let body = "colour = v.texcoord; return mul(unity_MatrixVP, mul(unity_ObjectToWorld, v.vertex));";
        colouring(globals, body).render(&["a.shader"])
    });
    assert!(difference(&declared, &usual) < 0.001);
    assert_ne!(usual.get_pixel(32, 32), usual.get_pixel(0, 0));
}

#[test]
fn a_textured_shader_that_only_ignores_depth_stays_on_its_mesh() {
    let pass = effect("tex2D(_MainTex, i.uv)").replace("Cull Off ZWrite Off", "");
    let picture = folder(SOURCE, &pass).render(&["a.shader"]);
    assert_colour(&picture, 32, 32, &[1.0; 3]);
    assert_colour(&picture, 1, 62, &BACKDROP);
}

#[test]
fn a_lit_shader_gets_a_sphere_unless_it_moves_vertices_or_asks_for_the_plane() {
    for (tags, change, mesh) in [
        ("", "", "sphere"),
        ("", "v.vertex.xyz += v.normal * 0.1;", "sphere"),
        ("", "v.vertex.y += sin(v.vertex.x);", "unity-plane"),
        ("", "v.vertex.xyz = float3(v.vertex.x, v.vertex.y + 1, v.vertex.z);", "unity-plane"),
        ("Tags { \"PreviewType\" = \"Plane\" }", "", "unity-plane"),
    ] {
        let program = format!(
            "{tags} CGPROGRAM\n#pragma surface surf Lambert vertex:vert\nstruct Input {{ float3 worldPos; }};
            void vert(inout appdata_full v) {{ {change} }}\nvoid surf(Input i, inout SurfaceOutput o) {{ o.Albedo = 0.5; }}\nENDCG"
        );
        let folder = folder("", &program);
        assert!(folder.render(&["a.shader"]) == folder.render(&["a.shader", "--mesh", mesh]), "{tags}{change}");
    }
}

#[test]
fn a_texture_that_a_renderer_or_a_script_fills_is_not_left_plain() {
    let code =
        "sampler2D _MainTex; float4 frag(float4 at : SV_POSITION) : SV_Target { return tex2D(_MainTex, at.xy / 64); }";
    let is_plain = |folder: &Folder| folder.render(&["a.shader"]).pixels().all(|it| it.0 == [255; 4]);
    assert!(!is_plain(&folder(&format!("[PerRendererData] {SOURCE}"), &pass("", code))));
    let folder = folder(SOURCE, &pass("", code));
    assert!(is_plain(&folder));
    folder.write("a.cs", "void Start() { var m = new Material(Shader.Find(\"Test\")); m.mainTexture = Painted(); }");
    assert!(!is_plain(&folder));
}

#[test]
fn a_stencil_test_gets_its_disc_though_its_own_pass_writes_on_failing() {
    let picture = folder("", &flat("Stencil { Ref 2 Comp Equal Fail DecrWrap }", "1")).render(&["a.shader"]);
    assert_colour(&picture, 32, 32, &[1.0; 3]);
    assert_colour(&picture, 1, 1, &BACKDROP);
}

#[test]
fn a_forward_pass_that_reads_no_normals_keeps_the_plane_unless_its_name_speaks_of_light() {
    let pass = "Pass { Tags { \"LightMode\" = \"ForwardBase\" } Color (1, 1, 1) }";
    for (name, mesh) in [("Flipbook", "unity-plane"), ("Toon", "sphere")] {
        let folder = Folder::with(&[("a.shader", &shader("", pass).replace("Test", name))]);
        assert!(folder.render(&["a.shader"]) == folder.render(&["a.shader", "--mesh", mesh]), "{name}");
    }
}
