//! The stencil, copies of the screen, and passes from other shaders.

use super::urp::urp_pass;
use super::*;

const FROM_ABOVE: &str = "camera: (position: (0, 9, -0.001), look_at: (0, 0, 0), left_handed: true)";

/// Covers the left half of the picture.
fn left(state: &str, colour: &str) -> String {
    pass(state, &format!("float4 frag(float4 at : SV_POSITION) : SV_Target {{ clip(32 - at.x); return {colour}; }}"))
}

fn scene_of(folder: &Folder, shaders: &[(String, &str)]) -> image::RgbaImage {
    let mut objects = String::new();
    for (at, (sub_shader, fields)) in shaders.iter().enumerate() {
        folder.write(&format!("{at}.shader"), shader("", sub_shader));
        objects += &format!("(fragment: \"{at}.shader\", {fields}),");
    }
    folder.write("scene.ron", format!("(objects: [{objects}], {FROM_ABOVE})"));
    folder.render(&["scene.ron"])
}

#[test]
fn the_stencil_masks_counts_and_follows_properties() {
    let passes = [
        left("ColorMask 0 Stencil { Ref 7 WriteMask 3 Pass Replace }", "1"),
        flat("ColorMask 0 Stencil { Pass IncrSat }", "1"),
        flat("Stencil { Ref [_Ref] ReadMask 5 Comp Equal }", "float4(1, 0, 0, 1)"),
        flat("Stencil { Ref [_Ref] ReadMask 5 Comp NotEqual }", "float4(0, 0, 1, 1)"),
    ];
    let folder = folder("_Ref (\"\", Int) = 6", &passes.concat());
    for (reference, red, blue) in [("_Ref=6", 8, 56), ("_Ref=1", 56, 8)] {
        let picture = folder.render(&["a.shader", "--set", reference]);
        assert_colour(&picture, red, 32, &[1.0, 0.0, 0.0]);
        assert_colour(&picture, blue, 32, &[0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_lone_stencil_test_gets_a_mask_and_in_a_scene_another_objects() {
    let tests = flat("Stencil { Ref 3 Comp Equal }", "1");
    let folder = folder("", &tests);
    let alone = folder.render(&["a.shader"]);
    assert_colour(&alone, 32, 32, &[1.0; 3]);
    assert_colour(&alone, 2, 2, &[0.16, 0.2, 0.26]);
    let mask = format!("Tags {{ \"Queue\" = \"Geometry-1\" }} {}", left("Stencil { Ref 3 Pass Replace }", "0"));
    let together = scene_of(&folder, &[(tests, ""), (mask, "")]);
    assert_colour(&together, 8, 32, &[1.0; 3]);
    assert_colour(&together, 36, 32, &[0.0; 3]);
}

#[test]
fn a_named_grab_is_made_once_and_an_unnamed_one_for_each_object() {
    for (block, sampler, wanted) in [("", "_GrabTexture", 0.8), ("\"_Behind\"", "_Behind", 0.4)] {
        let code = format!(
            "sampler2D {sampler}; float4 {sampler}_TexelSize;\nfloat4 frag(float4 at : SV_POSITION) : SV_Target {{
            float4 seen = tex2D({sampler}, at.xy * {sampler}_TexelSize.xy);\nreturn 2 * seen; }}"
        );
        let doubles = format!("GrabPass {{ {block} }} {}", pass("", &code));
        let folder = Folder::with(&[]);
        let picture = scene_of(&folder, &[(left("", "0.2"), ""), (doubles.clone(), ""), (doubles, "")]);
        assert_colour(&picture, 8, 32, &[wanted; 3]);
        assert_colour(&picture, 56, 32, &[0.0; 3]);
        assert_near(&folder.probe("scene.ron", 6, "seen.r", &["--file", "1.shader", "--at", "8,32"])["value"], &[0.2]);
    }
}

#[test]
fn the_depth_and_the_colour_are_those_of_the_opaque_objects() {
    let ground = "Pass { CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"
        float4 frag() : SV_Target { return 0.4; }\nENDCG }";
    let glass = format!("Tags {{ \"Queue\" = \"Transparent\" }} {}", flat("ZTest Always", "1"));
    let built_in = "#include \"UnityCG.cginc\"\nsampler2D _CameraDepthTexture, _CameraDepthNormalsTexture;
        float4 frag() : SV_Target { float far; float3 normal;
        DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, 0.5), far, normal);
        float eye = LinearEyeDepth(SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, 0.5));
        return float4(eye / 20, far * _ProjectionParams.z / 20, normal.z * 0.4, 1); }";
    let universal = "half4 frag() : SV_Target { float eye = LinearEyeDepth(SampleSceneDepth(0.5), _ZBufferParams);
        return half4(SRGBToLinear(half2(eye / 20, SampleSceneNormals(0.5).y * 0.55).xyy).xy, SampleSceneColor(0.5).b, 1); }";
    for reader in [pass("ZTest Always", built_in), urp_pass("ZTest Always", universal)] {
        let reader = format!("Tags {{ \"Queue\" = \"Overlay\" }} {reader}");
        let objects = [(reader, ""), (glass.clone(), ""), (ground.into(), "position: (0, -2, 0)")];
        assert_colour(&scene_of(&Folder::with(&[]), &objects), 32, 32, &[0.55, 0.55, 0.4]);
    }
}

#[test]
fn a_screen_effect_covers_the_picture_and_sees_a_backdrop_unless_it_is_given_one() {
    let effect = |colour: &str| {
        format!(
            "Pass {{ ZTest Always HLSLPROGRAM\n#pragma vertex Vert\n#pragma fragment frag
            #include \"Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl\"
            half4 frag(Varyings i) : SV_Target {{
                return SAMPLE_TEXTURE2D_X(_BlitTexture, sampler_LinearClamp, i.texcoord).{colour}; }}\nENDHLSL }}"
        )
    };
    let (same, swapped) = (folder("", &effect("rgba")), folder("", &effect("bgra")));
    let (first, mut second) = (same.render(&["a.shader"]), swapped.render(&["a.shader"]));
    assert!(difference(&first, &second) > 0.5);
    second.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
    assert_eq!(difference(&first, &second), 0.0);

    image::RgbImage::from_pixel(2, 2, image::Rgb([255, 102, 0])).save(swapped.path().join("p.png")).unwrap();
    assert_colour(&swapped.render(&["a.shader", "--texture", "_BlitTexture=p.png"]), 60, 60, &[0.0, 0.4, 1.0]);
}

#[test]
fn use_pass_takes_a_pass_from_elsewhere_in_the_project_with_its_own_values() {
    let code = "float _Level;\nfloat4 frag() : SV_Target {\nfloat level = _Level;\nreturn level; }";
    let passes = flat("", "1") + &pass("Name \"Tint\" Blend One [_Keep]", code);
    let owner = shader("_Level (\"\", Float) = 1 _Keep (\"\", Float) = 0", &passes).replace("Test", "Kit/Base");
    let user = |path: &str| {
        let properties = "_Level (\"\", Float) = 0.2 _Keep (\"\", Float) = 1";
        shader(properties, &format!("{}\nUsePass \"{path}\"", flat("", "float4(0.4, 0, 0, 1)")))
    };
    let folder = Folder::with(&[("Assets/Kit/b.shader", &owner), ("Assets/Own/a.shader", &user("Kit/Base/TINT"))]);
    let path = "Assets/Own/a.shader";
    assert_colour(&folder.render(&[path]), 32, 32, &[0.6, 0.2, 0.2]);
    assert_colour(&folder.render(&[path, "--set", "_Keep=0"]), 32, 32, &[0.2; 3]);
    assert_near(&folder.probe(path, 11, "level", &["--file", "Assets/Kit/b.shader"])["max"], &[0.2]);
    for (used, words) in [("Kit/Gone/TINT", "no .shader file"), ("Kit/Base/GONE", "has no pass")] {
        folder.write(path, user(used));
        let told = folder.fails(&["check", path]);
        assert!(told.contains("a.shader:7") && told.contains(words), "{told}");
    }
    folder.write(path, shader("", "UsePass \"Test/RING\""));
    assert!(folder.fails(&["check", path]).contains("64 passes"));
}

#[test]
fn an_opaque_object_is_in_its_own_depth_texture_only_if_it_casts_shadows() {
    let code = "Pass { CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"
        sampler2D _CameraDepthTexture; float4 frag() : SV_Target {
        float eye = LinearEyeDepth(tex2D(_CameraDepthTexture, 0.5).r);\nreturn eye / 20; }\nENDCG }";
    let below = ("Pass { }".to_owned(), "position: (0, -3, 0)");
    for (more, wanted) in [("", 12.0), ("UsePass \"Legacy Shaders/VertexLit/SHADOWCASTER\"", 8.0)] {
        let folder = Folder::with(&[]);
        let picture = scene_of(&folder, &[below.clone(), (format!("{code} {more}"), "position: (0, 1, 0)")]);
        assert_colour(&picture, 32, 32, &[wanted / 20.0; 3]);
        let probed = folder.probe("scene.ron", 6, "eye", &["--file", "1.shader"]);
        assert_near(&probed["max"], &[f64::from(wanted)]);
    }
}

#[test]
fn a_post_processing_effect_reads_the_picture_as_its_main_texture() {
    let effect = "Pass { ZTest Always HLSLPROGRAM\n#pragma vertex VertDefault\n#pragma fragment frag
        #include \"Packages/com.unity.postprocessing/PostProcessing/Shaders/StdLib.hlsl\"
        TEXTURE2D_SAMPLER2D(_MainTex, sampler_MainTex);
        float4 frag(VaryingsDefault i) : SV_Target { return 1 - SAMPLE_TEXTURE2D(_MainTex, sampler_MainTex, i.texcoord); }
        ENDHLSL }";
    let picture = scene_of(&Folder::with(&[]), &[(left("", "0.2"), ""), (effect.into(), "")]);
    assert_colour(&picture, 8, 60, &[0.8; 3]);
    assert_colour(&picture, 56, 4, &[1.0; 3]);
}
