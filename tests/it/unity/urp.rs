//! URP's library and its linear light. Expected values come from the sRGB curves and from URP's published formulas.

use super::*;

const LIBRARY: &str = "Packages/com.unity.render-pipelines.universal/ShaderLibrary";

pub fn encoded(light: f32) -> f32 {
    if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

fn decoded(colour: f32) -> f32 {
    if colour <= 0.040_45 { colour / 12.92 } else { ((colour + 0.055) / 1.055).powf(2.4) }
}

/// A pass over the whole picture. `code` starts on its fifth line.
pub fn urp_pass(state: &str, code: &str) -> String {
    let code = format!("#include \"{LIBRARY}/Lighting.hlsl\"\n{code}");
    pass(state, &code).replace("CGPROGRAM", "HLSLPROGRAM").replace("ENDCG", "ENDHLSL")
}

fn urp_flat(state: &str, colour: &str) -> String {
    urp_pass(state, &format!("half4 frag() : SV_Target {{ return {colour}; }}"))
}

#[test]
fn colours_are_decoded_on_the_way_in_and_encoded_on_the_way_out() {
    let properties = "_Tint (\"\", Color) = (0.5, 0.5, 0.5, 0.5) [HDR] _Glow (\"\", Color) = (0.5, 0.5, 0.5, 1)
        [Gamma] _Metal (\"\", Float) = 0.5";
    let code = "half4 _Tint, _Glow; half _Metal;\nhalf4 frag() : SV_Target {\nfloat4 seen = _Tint;
        return half4(seen.r, _Glow.g, _Metal * seen.a, 1); }";
    let folder = folder(properties, &urp_pass("", code));
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.5, encoded(0.5), encoded(decoded(0.5) / 2.0)]);
    assert_colour(&folder.render(&["a.shader", "--set", "_Tint=0.2,0,0,1"]), 32, 32, &[0.2, encoded(0.5), 0.5]);
    assert_near(&folder.probe("a.shader", 8, "seen", &[])["max"], &[0.214, 0.214, 0.214, 0.5]);
}

#[test]
fn pictures_are_decoded_unless_they_hold_normals_or_the_scene_says_not() {
    let code = "TEXTURE2D(_Map); TEXTURE2D(_Bumps); TEXTURE2D(_Plain); SAMPLER(sampler_Map);
        #define READ(map) SAMPLE_TEXTURE2D(map, sampler_Map, 0.5).r
        half4 frag() : SV_Target { return half4(READ(_Map), READ(_Bumps), READ(_Plain), 1); }";
    let properties = "_Map (\"\", 2D) = \"\" {} _Bumps (\"\", 2D) = \"bump\" {} _Plain (\"\", 2D) = \"gray\" {}";
    let folder = folder(properties, &urp_pass("", code));
    image::RgbImage::from_pixel(2, 2, image::Rgb([102; 3])).save(folder.path().join("p.png")).unwrap();
    let picture = folder.render(&["a.shader", "--texture", "_Map=p.png", "--texture", "_Bumps=p.png"]);
    assert_colour(&picture, 32, 32, &[0.4, encoded(0.4), 0.5]);
    let textures = "\"_Map\": Image(file: \"p.png\", srgb: false), \"_Plain\": \"p.png\"";
    folder.write("scene.ron", format!("(objects: [(fragment: \"a.shader\", textures: {{ {textures} }})])"));
    assert_colour(&folder.render(&["scene.ron"]), 32, 32, &[encoded(0.4), encoded(0.5), 0.4]);
}

#[test]
fn blending_is_linear_and_other_objects_keep_their_colours() {
    let state = "Blend SrcAlpha OneMinusSrcAlpha ZWrite Off";
    let folder = folder("", &urp_flat(state, "half4(1, 0, 0, 0.25)"));
    folder.write("under.frag", "void main() { gl_FragColor = vec4(0.0, 0.6, 0.2, 1.0); }");
    folder.write("over.frag", "void main() { if (gl_FragCoord.x > 8.0) discard; gl_FragColor = vec4(0.3); }");
    let objects = "(fragment: \"under.frag\"), (fragment: \"a.shader\"), (fragment: \"over.frag\")";
    folder.write("scene.ron", format!("(objects: [{objects}])"));
    let picture = folder.render(&["scene.ron"]);
    assert_colour(&picture, 32, 32, &[0.25, 0.75 * decoded(0.6), 0.75 * decoded(0.2)].map(encoded));
    assert_colour(&picture, 4, 32, &[0.3; 3]);

    for background in ["(0, 0.6, 0.2)", "Keys([(0, (0, 0, 0)), (1, (0, 0.6, 0.2))])"] {
        folder.write("scene.ron", format!("(background: {background}, objects: [(fragment: \"a.shader\")])"));
        let picture = folder.render(&["scene.ron", "--time", "2"]);
        assert_colour(&picture, 32, 32, &[0.25, 0.75 * decoded(0.6), 0.75 * decoded(0.2)].map(encoded));
    }
}

#[test]
fn the_scenes_first_light_is_the_main_one_and_the_rest_are_additional() {
    let code = "half4 frag() : SV_Target { half3 up = half3(0, 1, 0); Light main = GetMainLight();
        half3 sum = SampleSH(up) + LightingLambert(main.color, main.direction, up);
        uint count = GetAdditionalLightsCount();
        LIGHT_LOOP_BEGIN(count) Light more = GetAdditionalLight(lightIndex, 0);
            sum += LightingLambert(more.color * more.distanceAttenuation, more.direction, up); LIGHT_LOOP_END
        return half4(sum * count / 2, 1); }";
    let (light, ambient) = (decoded(0.8), decoded(0.1));
    let wanted = [light + ambient, light / 2.0 + ambient, ambient].map(encoded);
    assert_colour(&lights::lit_by_three(&urp_pass("", code), ""), 32, 32, &wanted);
}

#[test]
fn the_brdf_is_urps() {
    let code = "half4 frag() : SV_Target { BRDFData brdf; half alpha = 1;
        InitializeBRDFData(half3(0.8, 0.4, 0.2), 0.25, 0, 0.6, alpha, brdf);
        half3 lit = LightingPhysicallyBased(brdf, 1, half3(0.6, 0.8, 0), 1, half3(0, 1, 0), half3(-0.28, 0.96, 0));
        return half4(lit, 1); }";
    // The halfway vector is (0.32, 1.76) over its length.
    let length = 0.32_f64.hypot(1.76);
    let (aligned, lit_halfway, rough) = (1.76 / length, (0.6 * 0.32 + 0.8 * 1.76) / length, 0.16_f64);
    let lobe = (aligned * aligned * (rough * rough - 1.0) + 1.0).powi(2);
    let highlight = rough * rough / (lobe * lit_halfway * lit_halfway * (4.0 * rough + 2.0));
    let wanted = [0.8, 0.4, 0.2].map(|albedo| 0.8 * (albedo * 0.72 + (0.03 + 0.25 * albedo) * highlight));
    assert_near(&folder("", &urp_pass("", code)).probe("a.shader", 7, "lit", &[])["max"], &wanted);
}

#[test]
fn one_pass_of_each_forward_mode_is_drawn_and_the_untagged_one_first() {
    let tagged = |mode: &str, colour| urp_flat(&format!("Tags {{ \"LightMode\" = \"{mode}\" }} Blend One One"), colour);
    let passes = [
        tagged("ShadowCaster", "1"),
        tagged("UniversalForward", "half4(0, 1, 0, 1)"),
        tagged("Outline", "1"),
        urp_flat("", "half4(1, 0, 0, 1)"),
        urp_flat("", "1"),
        "UsePass \"Universal Render Pipeline/Lit/DepthOnly\"".into(),
    ];
    let folder = folder("", &passes.concat());
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[1.0, 1.0, 0.0]);
    assert!(folder.ok(&["check", "a.shader", "--json"]).contains("only the first pass of each LightMode"));
}

#[test]
fn the_library_is_found_through_a_file_of_the_users() {
    let folder =
        folder("", &pass("", "#include \"own.hlsl\"\nreal4 frag() : SV_Target { return FIRST(0.214, 1, 2); }"));
    folder.write(
        "own.hlsl",
        format!("#include_with_pragmas \"{LIBRARY}/Core.hlsl\"\n#define FIRST(a, ...) min(a, max(__VA_ARGS__))"),
    );
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.5; 3]);
    // A project may hold a copy of the package, which needs what only Unity gives it.
    folder.write(&format!("{LIBRARY}/Core.hlsl"), "#error the real one");
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.5; 3]);
    folder.write("own.hlsl", format!("\n#include \"{LIBRARY}/Croe.hlsl\""));
    assert!(folder.fails(&["check", "a.shader"]).contains("own.hlsl:2"));
}

#[test]
fn the_whole_library_is_valid() {
    // Read as the user's own files, all of it is checked, and not only what is called.
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/preludes/unity");
    for files in [
        "urp/Common.hlsl urp/Core.hlsl urp/Lighting.hlsl urp/SurfaceInput.hlsl urp/LitInput.hlsl urp/LitForwardPass.hlsl",
        "urp/Blit.hlsl",
        "urp/Fullscreen.hlsl",
        "StdLib.hlsl",
        "UnityCG.cginc Lighting.cginc UnityUI.cginc UnitySprites.cginc Tessellation.cginc",
    ] {
        let includes: String = files.split(' ').flat_map(|name| ["#include \"", name, "\"\n"]).collect();
        let folder = folder("", &pass("", &format!("{includes}float4 frag() : SV_Target {{ return 1; }}")));
        folder.ok(&["check", "a.shader", "-I", library]);
    }
}

#[test]
fn a_transparent_export_has_the_shaders_own_colour_and_alpha() {
    let folder =
        folder("", &urp_flat("Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha", "half4(0.214, 1, 0, 0.5)"));
    folder.write("scene.ron", "(objects: [(fragment: \"a.shader\")])");
    assert_colour(&folder.render(&["scene.ron", "--alpha"]), 32, 32, &[0.5, 1.0, 0.0, 0.5]);
}

#[test]
fn a_scene_chooses_between_the_two_pipelines_of_one_shader() {
    let folder = folder("", &format!("{} }} SubShader {{ {}", urp_flat("", "0.214"), flat("", "0.8")));
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.8; 3]);
    folder.write("scene.ron", "(objects: [(from: \"a.shader#URP\")])");
    assert_colour(&folder.render(&["scene.ron"]), 32, 32, &[0.5; 3]);
}
