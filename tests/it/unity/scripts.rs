//! What a lone shader takes from the C# script that drives it.

use super::*;

const SHADER: &str = "Assets/Shaders/Tint.shader";
const SCRIPT: &str = "public class Tint : MonoBehaviour {
    public float gain = 0.1f; public Color tint = new Color(0, 0, 0.8f);
    void OnRenderImage(RenderTexture from, RenderTexture to) {
        material.SetFloat(\"_Gain\", 2 * gain); material.SetFloat(\"_Lift\", 0.6f); material.SetColor(\"_Ink\", tint);
        Graphics.Blit(from, to, material);
    }
}";

/// Nothing in the shader itself says that it is a screen effect.
fn project() -> Folder {
    let pass = "Pass { CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"
        sampler2D _MainTex; float _Gain, _Lift; float3 _Ink;
        float4 frag(v2f_img i) : SV_Target { return float4(_Gain, _Lift, _Ink.b, 1); }\nENDCG }";
    Folder::with(&[
        (SHADER, &shader("_MainTex (\"\", 2D) = \"white\" {} _Gain (\"\", Float) = 1", pass)),
        ("Assets/Scripts/Tint.cs", SCRIPT),
        ("Assets/Scripts/Tint.cs.meta", "guid: c1\n"),
        ("Assets/Shaders/Other.cs", "m.SetFloat(\"_Gain\", 9); m.SetFloat(\"_Speed\", 9); m.SetFloat(\"_Size\", 9);"),
    ])
}

#[test]
fn a_script_that_blits_makes_a_screen_effect_and_sets_its_values() {
    let folder = project();
    assert_colour(&folder.render(&[SHADER]), 1, 1, &[0.2, 0.6, 0.8]);
    assert_colour(&folder.render(&[SHADER, "--set", "_Gain=1", "--set", "_Lift=0"]), 1, 1, &[1.0, 0.0, 0.8]);
    let told = folder.run(&["check", SHADER]);
    assert!((told.out + &told.err).contains("Tint.cs sets `_Gain`, `_Ink`, `_Lift`"));
}

#[test]
fn a_scene_sets_the_scripts_fields() {
    let folder = project();
    let component = |guid: &str, gain: f32| {
        format!(
            "--- !u!114 &1\nMonoBehaviour:\n  m_Script: {{fileID: 11500000, guid: {guid}, type: 3}}\n  gain: {gain}
  tint: {{r: 1, g: 1, b: 0.2, a: 1}}\n"
        )
    };
    folder.write("Assets/Main.unity", component("d2", 0.5) + &component("c1", 0.2));
    assert_colour(&folder.render(&[SHADER]), 1, 1, &[0.4, 0.6, 0.2]);
}

#[test]
fn a_material_keeps_its_properties_and_another_shaders_script_sets_nothing() {
    let folder = project();
    folder.write("Assets/Shaders/Tint.shader.meta", "guid: a1\n");
    folder.write("Assets/a.mat", "  m_Shader: {fileID: 4800000, guid: a1}\n    m_Floats:\n    - _Gain: 0.4\n");
    assert_colour(&folder.render(&[SHADER]), 32, 32, &[0.4, 0.6, 0.8]);
    folder.write("Assets/Scripts/Tint.cs", "");
    assert_colour(&folder.render(&[SHADER]), 32, 32, &[0.4, 0.0, 0.0]);
}

/// Pass 0 gives `_Gain`, pass 1 halves its source, and pass 2 shows both of its pictures and the width of its source.
/// Pass 3 blends a quarter of white over its target.
fn effect(fields: &str, body: &str) -> Folder {
    let pass = |state: &str, colour: &str| {
        format!(
            "Pass {{ {state} CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"
            #pragma multi_compile _ DIM\nsampler2D _MainTex, _Other; float4 _MainTex_TexelSize; float _Gain; float2 _Taps[2];
            float4 frag(v2f_img i) : SV_Target {{ return {colour}; }}\nENDCG }}"
        )
    };
    let passes = [
        pass("", "\n#ifdef DIM\n_Taps[1].y *\n#endif\n_Gain"),
        pass("", "tex2D(_MainTex, i.uv) / 2"),
        pass("", "float4(tex2D(_MainTex, i.uv).r, tex2D(_Other, i.uv).r, _MainTex_TexelSize.z / 80, 1)"),
        pass("Blend SrcAlpha OneMinusSrcAlpha", "float4(1, 1, 1, 0.25)"),
    ];
    let script = format!(
        "public class Camera : MonoBehaviour {{ Material m; {fields}
        void Start() {{ m = new Material(Shader.Find(\"Test\")); }}
        RenderTexture Small() => RenderTexture.GetTemporary(Screen.width / 4, Screen.height / 4);
        void OnRenderImage(RenderTexture from, RenderTexture to) {{ {body} }} }}"
    );
    Folder::with(&[
        (SHADER, &shader("_MainTex (\"\", 2D) = \"white\" {}", &passes.concat())),
        ("Assets/Camera.cs", &script),
    ])
}

fn solid(folder: &Folder, name: &str, level: u8) {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_pixel(2, 2, [level; 3].into()).write_to(&mut file, image::ImageFormat::Tga).unwrap();
    folder.write(name, file.into_inner());
}

#[test]
fn blits_into_more_memory_than_the_limit_are_not_followed() {
    let is_followed = |count: usize| {
        let body = format!(
            "m.SetFloat(\"_Gain\", 1); for (int i = 0; i < {count}; i++)
            Graphics.Blit(from, RenderTexture.GetTemporary(4096, 4096), m, 0); Graphics.Blit(from, to, m, 1);"
        );
        let told = effect("", &body).run(&["check", SHADER]);
        (told.out + &told.err).contains("blits with pass")
    };
    assert_eq!([is_followed(1), is_followed(9)], [true, false]);
}

#[test]
fn passes_run_in_the_order_of_the_scripts_blits_between_its_render_textures() {
    let folder = effect(
        "",
        "RenderTexture a = Small(), b = Small(), c = Small();
        m.SetFloat(\"_Gain\", 0.8f); Graphics.Blit(from, a, m, 0);
        for (int i = 0; i < 2; i++) { Graphics.Blit(a, b, m, 1); Graphics.Blit(b, a); }
        m.SetFloat(\"_Gain\", 0.6f); Graphics.Blit(from, c, m, 0);
        m.SetTexture(\"_Other\", c); Graphics.Blit(a, to, m, 2);",
    );
    assert_colour(&folder.render(&[SHADER]), 1, 1, &[0.2, 0.6, 16.0 / 80.0]);
    assert_colour(&folder.render(&[SHADER, "--set", "_Gain=0.4"]), 1, 1, &[0.1, 0.4, 0.2]);
    let told = folder.run(&["check", SHADER]);
    assert!((told.out + &told.err).contains("Camera.cs sets `_Gain` and blits with pass 0, 1, 1, 0, 2"));
    folder.write("scene.ron", format!("(version: 1, objects: [(from: \"{SHADER}\")])"));
    assert_colour(&folder.render(&["scene.ron"]), 1, 1, &[0.2, 0.6, 0.2]);
    assert_colour(&folder.render(&[SHADER, "--mesh", "sphere"]), 1, 1, &[0.16, 0.2, 0.26]);
}

#[test]
fn a_given_picture_is_the_source_of_the_first_blit_only() {
    let folder = effect("", "var a = Small(); Graphics.Blit(from, a, m, 1); Graphics.Blit(a, to, m, 1);");
    solid(&folder, "gray.tga", 204);
    assert_colour(&folder.render(&[SHADER, "--texture", "_MainTex=gray.tga"]), 1, 1, &[0.2; 3]);
}

#[test]
fn a_kept_render_texture_starts_as_a_copy_and_gathers_frames() {
    let folder = effect(
        "RenderTexture kept;",
        "if (kept == null) { kept = new RenderTexture(8, 8, 0); Graphics.Blit(from, kept); }
        Graphics.Blit(from, kept, m, 3); Graphics.Blit(kept, to);",
    );
    solid(&folder, "gray.tga", 51);
    let at = |time: &str| folder.render(&[SHADER, "--texture", "_MainTex=gray.tga", "--time", time]);
    assert_colour(&at("0"), 1, 1, &[0.4; 3]);
    assert_colour(&at("1"), 1, 1, &[1.0; 3]);
}

#[test]
fn the_last_own_result_is_shown_where_another_shader_finishes_the_effect() {
    let body = "var a = Small(); m.EnableKeyword(\"DIM\"); m.SetFloat(\"_Gain\", Time.time);
        m.SetVectorArray(\"_Taps\", new Vector4[] { Vector4.one, new Vector4(1, 0.5f) }); Graphics.Blit(from, a, m, 0);
        Graphics.Blit(from, to, new Material(Shader.Find(\"Other\")));";
    assert_colour(&effect("", body).render(&[SHADER, "--time", "0.8"]), 1, 1, &[0.4; 3]);
}

#[test]
fn a_scene_joins_a_script_to_the_shader_and_gives_it_a_picture() {
    let folder = effect("", "");
    let script = "public class Any : Base { public Texture picture;
        void OnRenderImage(RenderTexture a, RenderTexture b) { Made.SetTexture(\"_Other\", picture); Graphics.Blit(a, b, Made, 2); } }";
    folder.write("Assets/Any.cs", script);
    folder.write(
        "Assets/Base.cs",
        "class Base { public Shader shader; Material m; Material Made => m ?? (m = new Material(shader)); }",
    );
    solid(&folder, "Assets/gray.tga", 102);
    for (asset, guid) in [("Assets/Any.cs", "c1"), (SHADER, "a1"), ("Assets/gray.tga", "b1")] {
        folder.write(&format!("{asset}.meta"), format!("guid: {guid}\n"));
    }
    let scene = "--- !u!114 &1\nMonoBehaviour:\n  m_Script: {fileID: 11500000, guid: c1, type: 3}
  shader: {fileID: 4800000, guid: a1, type: 3}\n  picture: {fileID: 2800000, guid: b1, type: 3}\n";
    folder.write("Assets/Main.unity", scene);
    assert_colour(&folder.render(&[SHADER, "--texture", "_MainTex=Assets/gray.tga"]), 1, 1, &[0.4, 0.4, 0.8]);
}
