//! What a shader takes from its project: materials, their pictures, and includes.

use super::urp::{encoded, urp_pass};
use super::*;

const PROPERTIES: &str = "_Tint (\"\", Color) = (0, 0, 0, 1) _Gain (\"\", Float) = 0 _Map (\"\", 2D) = \"black\" {}
    [Toggle] _Dim (\"\", Float) = 0";
const SHADER: &str = "Assets/Shaders/a.shader";

fn mat(shader: &str, rest: &str) -> String {
    format!(
        "%YAML 1.1\r\n--- !u!21 &2100000\r\nMaterial:\r\n  m_Shader: {{fileID: 4800000, guid: {shader}, type: 3}}\r\n{rest}"
    )
}

fn project(pass: &str, mats: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[(SHADER, &shader(PROPERTIES, pass)), ("Assets/Shaders/a.shader.meta", "guid: a1\n")]);
    folder.write("Assets/Shaders/Other.mat", mat("a2", "  m_SavedProperties:\n    m_Floats:\n    - _Gain: 1\n"));
    for (name, rest) in mats {
        folder.write(&format!("Assets/Materials/{name}"), mat("a1", rest));
    }
    folder
}

fn tinted() -> Folder {
    let code = "#pragma shader_feature _DIM_ON\n#pragma shader_feature BLUE\nfloat4 _Tint; float _Gain;
        float4 frag() : SV_Target { float4 colour = float4(_Tint.r, _Gain, 0, 1);
        #ifdef BLUE\ncolour.b = 1;\n#endif\n#ifdef _DIM_ON\ncolour.rgb /= 2;\n#endif\nreturn colour; }";
    let new = "  m_ValidKeywords:\n  - BLUE\n  - _DIM_ON\n  m_InvalidKeywords: []\n  m_SavedProperties:\n    m_Floats:
    - _Dim: 1\n    - _Gain: 0.4\n    - _Gone: 3\n    m_Colors:\n    - _Tint: {r: 0.8, g: 0, b: 0, a: 1}\n";
    let old = "  m_ShaderKeywords: OTHER\n    BLUE\n  m_SavedProperties:\n    m_Floats:
      data:\n        first:\n          name: _Gain\n        second: .6\n";
    project(&pass("", code), &[("New.mat", new), ("Old.mat", old)])
}

#[test]
fn a_material_sets_values_and_keywords_and_the_user_wins_over_it() {
    let folder = tinted();
    let cases: [(&[&str], [f32; 3]); 4] = [
        (&[], [0.4, 0.2, 0.5]),
        (&["--set", "_Dim=0", "--set", "_Gain=1"], [0.8, 1.0, 1.0]),
        (&["--pair", "2"], [0.0, 0.6, 1.0]),
        (&["--pair", "3"], [0.0; 3]),
    ];
    for (options, wanted) in cases {
        assert_colour(&folder.render(&[&[SHADER], options].concat()), 32, 32, &wanted);
    }
}

#[test]
fn a_binary_material_is_read_too() {
    let folder = tinted();
    folder.write("Assets/Shaders/a.shader.meta", format!("guid: a1{}\n", "0".repeat(30)));
    folder.write("Assets/Binary.mat", include_bytes!("../../../fuzz/seeds/material/tinted.mat"));
    assert_colour(&folder.render(&[SHADER]), 32, 32, &[0.8, 0.4, 1.0]);
}

#[test]
fn a_scene_has_a_material_only_where_it_names_one() {
    let folder = tinted();
    let scene = |object: &str| folder.write("scene.ron", format!("(objects: [(from: \"{SHADER}{object})])"));
    scene("#Old.mat\", uniforms: { \"_Tint\": (1, 0, 0, 1) }");
    assert_colour(&folder.render(&["scene.ron"]), 32, 32, &[1.0, 0.6, 1.0]);
    scene("\"");
    assert_colour(&folder.render(&["scene.ron"]), 32, 32, &[0.0; 3]);
    scene("#Other.mat\"");
    assert!(folder.fails(&["check", "scene.ron"]).contains("no material Other.mat of this project uses a.shader"));
}

#[test]
fn a_slider_writes_into_the_material() {
    use fescue::workspace::{Tuned, ValueCommand};
    let folder = tinted();
    let mut rig = crate::workspace::rig::Manual::open(&folder, SHADER);
    let control = rig.workspace.analysis().unwrap().controls.iter().find(|it| it.name == "_Tint").unwrap().clone();
    let tuned = Tuned { value: vec![0.8, 0.25, 0.0, 1.0], ..rig.workspace.setting(&control) };
    rig.apply(ValueCommand::Set("_Tint".into(), tuned));
    let text = |name: &str| rig.workspace.files().text(&folder.path().join(name)).unwrap().to_string();
    assert!(text("Assets/Materials/New.mat").contains("_Tint: {r: 0.8, g: 0.25, b: 0, a: 1}"));
    assert!(text(SHADER).contains("(0, 0, 0, 1)"));
}

const MAPPED: &str =
    "  m_SavedProperties:\n    m_TexEnvs:\n    - _Map:\n        m_Texture: {fileID: 2800000, guid: b1, type: 3}
        m_Scale: {x: 2, y: 1}\n        m_Offset: {x: 0.25, y: 0}\n";

fn mapped() -> Folder {
    let code = "sampler2D _Map; float4 _Map_ST;
        float4 frag() : SV_Target { return tex2D(_Map, TRANSFORM_TEX(float2(0.5, 0.5), _Map)); }";
    project(&urp_pass("", code), &[("a.mat", MAPPED)])
}

#[test]
fn a_materials_picture_has_its_tiling_and_its_import_settings() {
    let folder = mapped();
    let path = folder.write("Assets/Art/two.png", "");
    image::RgbImage::from_fn(2, 1, |x, _| image::Rgb([[102, 0, 0], [0, 102, 0]][x as usize])).save(path).unwrap();
    // u is 1.25: the left texel when it repeats, and the right one when it is clamped.
    for (settings, wanted) in [("wrapU: -1", [0.4, 0.0, 0.0]), ("wrapU: 1\n  sRGBTexture: 0", [0.0, encoded(0.4), 0.0])]
    {
        folder.write("Assets/Art/two.png.meta", format!("guid: b1\nTextureImporter:\n  {settings}\n"));
        assert_colour(&folder.render(&[SHADER]), 32, 32, &wanted);
    }
}

#[test]
fn a_picture_that_cannot_be_read_gets_a_stand_in_and_a_note() {
    let pointer = "version https://git-lfs.github.com/spec/v1\n";
    for (name, guid, reason) in
        [("a.dds", "b1", "does not read"), ("a.png", "b1", "Git LFS"), ("a.png", "b2", "not in this")]
    {
        let folder = mapped();
        folder.write(&format!("Assets/{name}"), pointer);
        folder.write(&format!("Assets/{name}.meta"), format!("guid: {guid}\n"));
        assert_ne!(folder.render(&[SHADER]).get_pixel(32, 32).0[..3], [0; 3]);
        let told = folder.run(&["check", SHADER]);
        assert!((told.out + &told.err).contains(reason), "{reason}");
    }
}

#[test]
fn an_include_is_found_by_its_packages_name_or_with_a_warning_where_it_has_moved() {
    let code =
        "#include \"Packages/com.me.kit/Lib/a.hlsl\"\nfloat4 frag() : SV_Target { return float4(RED, GREEN, 0, 1); }";
    let folder = Folder::with(&[
        (SHADER, &shader("", &pass("", code))),
        ("Packages/Kit/package.json", "{ \"name\": \"com.me.kit\" }"),
        ("Packages/Kit/Lib/a.hlsl", "#define RED 0.2\n#include \"Assets/Old/Lib/b.hlsl\"\n"),
        ("Assets/Shaders/b.hlsl", "#define GREEN 1\n"),
        ("Assets/New/Lib/b.hlsl", "#define GREEN 0.6\n"),
    ]);
    assert_colour(&folder.render(&[SHADER]), 32, 32, &[0.2, 0.6, 0.0]);
    let told = folder.run(&["check", SHADER]);
    let told = told.out + &told.err;
    assert!(told.contains("Assets/Old/Lib/b.hlsl is not there") && !told.contains("a.hlsl is not there"), "{told}");
}

#[test]
fn a_fault_in_an_includes_function_stops_only_a_shader_that_calls_it() {
    let include =
        "float spare() { return Lacking(1); }\nfloat used() { return 0.6; }\nfloat broken() { return Lacking(2); }\n";
    let calling = |name: &str| {
        let code = format!("#include \"a.cginc\"\nfloat4 frag() : SV_Target {{ return {name}(); }}");
        Folder::with(&[("a.shader", &shader("", &pass("", &code))), ("a.cginc", include)])
    };
    assert_colour(&calling("used").render(&["a.shader"]), 32, 32, &[0.6; 3]);
    let told = calling("broken").fails(&["render", "a.shader", "-o", "out.png"]);
    assert!(told.contains("error: `Lacking` is not declared") && told.contains("a.cginc:3"), "{told}");
}

#[test]
fn a_project_may_spell_its_files_in_any_case_and_end_its_lines_in_any_way() {
    let folder = mapped();
    let assets = folder.path().join("Assets");
    std::fs::rename(assets.join("Shaders/a.shader.meta"), assets.join("Shaders/A.Shader.meta")).unwrap();
    folder.write("Assets/Materials/a.mat", mat("a1", MAPPED).replace("\r\n", "\n").replace('\n', "\r"));
    image::RgbImage::from_pixel(1, 1, image::Rgb([102, 0, 0])).save(folder.write("Assets/red.png", "")).unwrap();
    folder.write("Assets/RED.PNG.meta", "fileFormatVersion: 2\rguid: b1\r");
    assert_colour(&folder.render(&[SHADER]), 32, 32, &[0.4, 0.0, 0.0]);
    folder.write("scene.ron", format!("(objects: [(from: \"{SHADER}#A.Mat\")])"));
    assert_colour(&folder.render(&["scene.ron"]), 32, 32, &[0.4, 0.0, 0.0]);
}

#[test]
fn a_picture_whose_content_belies_its_name_gets_a_stand_in_and_a_note() {
    let folder = mapped();
    folder.write("Assets/a.jpg", "GIF89a");
    folder.write("Assets/a.jpg.meta", "guid: b1\n");
    assert_ne!(folder.render(&[SHADER]).get_pixel(32, 32).0[..3], [0; 3]);
    let told = folder.run(&["check", SHADER]);
    assert!((told.out + &told.err).contains("a.jpg cannot be decoded"));
}
