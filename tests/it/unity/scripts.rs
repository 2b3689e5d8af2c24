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
    assert!((told.out + &told.err).contains("Tint.cs sets `_Gain`, `_Lift`, `_Ink`"));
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
