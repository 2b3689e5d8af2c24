//! Which passes are drawn, and with which of a scene's lights.

use super::*;

/// The Plane from above. The red light is overhead, the green at 60 degrees from there, and the blue below.
pub fn lit_by_three(sub_shader: &str, fields: &str) -> image::RgbaImage {
    let folder = folder("", sub_shader);
    let scene = format!(
        "(objects: [(fragment: \"a.shader\", {fields})], ambient: 0.1,
          lights: [(position: (0, 9, 0), colour: (0.8, 0, 0)), (position: (0, 1, 1.7320508), colour: (0, 0.8, 0)),
                   (position: (0, -1, 0), colour: (0, 0, 0.8))],
          camera: (position: (0, 9, -1), look_at: (0, 0, 0), left_handed: true))"
    );
    folder.write("scene.ron", scene);
    folder.render(&["scene.ron"])
}

fn mode(name: &str, state: &str, colour: &str) -> String {
    let code = format!("#include \"Lighting.cginc\"\nfloat4 frag() : SV_Target {{ return float4({colour}, 1); }}");
    pass(&format!("Tags {{ \"LightMode\" = \"{name}\" }} {state}"), &code)
}

#[test]
fn forward_add_runs_once_for_each_further_light() {
    let colour = "_LightColor0.rgb * abs(_WorldSpaceLightPos0.y)";
    let passes = mode("ForwardBase", "", colour) + &mode("ForwardAdd", "Blend One One", colour);
    assert_colour(&lit_by_three(&passes, ""), 32, 32, &[0.8, 0.4, 0.8]);
    let alone = mode("ForwardBase", "", "0.25.xxx") + &mode("ForwardAdd", "", "1, 1, 1");
    assert_colour(&folder("", &alone).render(&["a.shader"]), 32, 32, &[0.25; 3]);
}

#[test]
fn a_surface_adds_further_lights_but_no_more_ambient_or_emission() {
    let custom = "half4 LightingOwn(SurfaceOutput s, half3 light, half atten) {
        return half4(s.Albedo * _LightColor0.rgb * saturate(dot(s.Normal, light)), s.Alpha); }";
    for (pragma, fields, wanted) in [
        ("Lambert", "", [0.45, 0.25, 0.25]),
        ("Lambert\n#pragma target 3.0", "", [0.45, 0.25, 0.25]),
        ("Own", "", [0.45, 0.25, 0.25]),
        ("Lambert noforwardadd", "", [0.45, 0.05, 0.25]),
        ("Lambert alpha:fade", "", [0.225, 0.125, 0.125]),
        ("Lambert keepalpha", "blend: Alpha", [0.225, 0.125, 0.125]),
        ("Lambert", "blend: Off", [0.45, 0.25, 0.25]),
    ] {
        let program = format!(
            "CGPROGRAM\n#pragma surface surf {pragma}\nstruct Input {{ float2 uv_MainTex; }}; {custom}
             void surf(Input IN, inout SurfaceOutput o) {{ o.Albedo = 0.5; o.Emission.b = 0.2; o.Alpha = 0.5; }}\nENDCG"
        );
        println!("{pragma}, {fields}");
        assert_colour(&lit_by_three(&program, fields), 32, 32, &wanted);
    }
}

#[test]
fn a_vertex_pass_has_all_the_lights_and_gives_way_to_a_forward_one() {
    let vertex = mode("Vertex", "", "ShadeVertexLights(0, float3(0, 1, 0))");
    assert_colour(&lit_by_three(&vertex, ""), 32, 32, &[0.9, 0.5, 0.1]);
    assert_colour(&lit_by_three(&(mode("ForwardBase", "", "0, 0, 1") + &vertex), ""), 32, 32, &[0.0, 0.0, 1.0]);
}

#[test]
fn only_a_base_pass_with_its_pragma_samples_the_ambient_light() {
    let colour = "\n#if UNITY_SHOULD_SAMPLE_SH\nShadeSH9(float4(0, 1, 0, 1))\n#else\n0.25.xxx\n#endif\n";
    let with_pragma = |pass: String| pass.replace("#include", "#pragma multi_compile_fwdbase\n#include");
    let base = mode("ForwardBase", "", colour);
    assert_colour(&lit_by_three(&base, ""), 32, 32, &[0.25; 3]);
    let both = with_pragma(base + &mode("ForwardAdd", "Blend One One", colour));
    assert_colour(&lit_by_three(&both, ""), 32, 32, &[0.6; 3]);
}

#[test]
fn with_no_forward_pass_another_is_shown_with_a_note() {
    let shadow = mode("ShadowCaster", "", "1, 1, 1");
    for passes in [mode("Deferred", "", "0.4.xxx") + &shadow, shadow.clone() + &mode("Outline", "", "0.4.xxx")] {
        let folder = folder("", &passes);
        assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.4; 3]);
        assert!(folder.ok(&["check", "a.shader", "--json"]).contains("shown as they are"));
    }
}
