//! Each reader of what a user, a page, a driver or a controller supplies. A target panics if it finds a fault.

use super::code::{self, check_diagnostics};
use super::input::{Dice, Project, SEPARATOR};
use fescue::asset::Mesh;
use fescue::build::{Build, Options, Variant};
use fescue::controller::{midi, osc};
use fescue::plan::{AssetFile, Attribute, Fault, MeshSource, Stage};
use fescue::scene::edit::{self, Address, Change, Edit, Outline};
use fescue::{capture, dialect, project};
use std::fs;
use std::path::Path;

pub struct Target {
    pub name: &'static str,
    /// The folder is its own, for files that must be on a disk.
    pub run: fn(&[u8], &Path),
    /// A text that holds one of these is a seed.
    pub signs: &'static [&'static str],
    /// Under `src`. The strings in them are the words to try.
    pub sources: &'static [&'static str],
}

pub const TARGETS: &[Target] = &[
    Target {
        name: "glsl",
        run: glsl,
        signs: &["void main", "mainImage(", "mainSound(", "#define "],
        sources: &["syntax", "rewrite", "dialect/hosts"],
    },
    Target {
        name: "shaderlab",
        run: |input, _| code::open("a.shader", input),
        signs: &["SubShader"],
        sources: &["dialect/unity"],
    },
    Target { name: "cg", run: cg, signs: &["float4 ", "half4 ", "fixed4 "], sources: &["dialect/unity", "syntax"] },
    Target {
        name: "csharp",
        run: csharp,
        signs: &["MonoBehaviour", "OnRenderImage("],
        sources: &["dialect/unity/csharp"],
    },
    Target {
        name: "godot",
        run: |input, _| code::open("a.gdshader", input),
        signs: &["shader_type "],
        sources: &["dialect/hosts/godot"],
    },
    Target {
        name: "script",
        run: |input, _| code::open("a.js", input),
        signs: &["ShaderMaterial", "function setup", "export ", "=> "],
        sources: &["dialect/formats/script"],
    },
    Target {
        name: "page",
        run: |input, _| code::open("a.html", input),
        signs: &["<script"],
        sources: &["dialect/formats"],
    },
    Target {
        name: "isf",
        run: |input, _| code::open("a.fs", input),
        signs: &["\"INPUTS\"", "\"PASSES\"", "\"IMPORTED\""],
        sources: &["dialect/hosts/isf"],
    },
    Target {
        name: "shadertoy",
        run: shadertoy,
        signs: &["\"renderpass\"", "\"settings\""],
        sources: &["dialect/formats/json"],
    },
    Target { name: "scene", run: |input, _| code::open("scene.ron", input), signs: &["objects:"], sources: &["scene"] },
    Target { name: "edits", run: edits, signs: &["objects:"], sources: &["scene"] },
    Target {
        name: "model",
        run: model,
        signs: &["end_header", "\nf ", "\"faces\"", "\"accessors\""],
        sources: &["asset/model"],
    },
    Target { name: "picture", run: picture, signs: &[], sources: &["asset/psd.rs"] },
    Target { name: "material", run: material, signs: &[], sources: &["asset/unity_material.rs"] },
    Target { name: "journal", run: journal, signs: &["text_bytes"], sources: &["project"] },
    Target { name: "log", run: log, signs: &["): error", ") : error", "ERROR: "], sources: &["build/emit"] },
    Target { name: "capture", run: capture, signs: &[], sources: &["capture"] },
    Target { name: "osc", run: controller, signs: &[], sources: &["controller"] },
];

fn glsl(input: &[u8], _: &Path) {
    let extension = dialect::extension_for(&Project::new("", input).text).unwrap_or("frag");
    code::open(&format!("a.{extension}"), input);
}

fn cg(input: &[u8], _: &Path) {
    let start = "Shader \"a\" { SubShader { Pass { CGPROGRAM\n#pragma vertex vertex\n#pragma fragment frag\n\
        float4 vertex(float4 at : POSITION) : SV_POSITION { return at; }\n";
    code::open("a.shader", &[start.as_bytes(), input, b"\nENDCG } } }"].concat());
}

/// The script finds the shader by its name, whatever else the input says.
fn csharp(input: &[u8], _: &Path) {
    let pass = "Pass { CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"\n\
        sampler2D _MainTex; float _Gain; float4 _Taps[2]; float4 frag() : SV_Target { return _Gain; }\nENDCG }";
    let start = format!("Shader \"a\" {{ SubShader {{ {pass} {pass} }} }}{SEPARATOR}a.cs\n// \"a\"\n");
    code::open("a.shader", &[start.as_bytes(), input].concat());
}

fn shadertoy(input: &[u8], _: &Path) {
    project::find_sections("a.json".as_ref(), &Project::new("", input).text);
    code::open("a.json", input);
}

fn edits(input: &[u8], _: &Path) {
    let (text, mut dice) = (Project::new("", input).text, Dice::new(input));
    let Some(outline) = Outline::new(&text) else { return };
    let mut address = || outline.address_at(dice.below(text.len())).unwrap_or_else(Address::root);
    let (one, other) = (address(), address());
    let object = dice.pick(&outline.objects()).cloned().unwrap_or_else(|| Address::object(0));
    let pass = dice.below(outline.pass_count());
    let all = [
        vec![Edit::Set(one.clone(), "(\n    a: 1,\n)".into())],
        vec![Edit::Set(one.field("new").key("name"), "1".into())],
        vec![Edit::Insert(one.clone(), "2".into())],
        vec![Edit::Push(one.clone(), "3".into())],
        vec![Edit::Remove(one.clone())],
        vec![Edit::Copy(one.clone())],
        vec![Edit::Rename(one.clone(), "other".into())],
        vec![Edit::Move { from: one, to: other }],
        outline.edits(&object, &Change::Count(7)),
        outline.edits(&object, &Change::Texture { sampler: "image".into(), file: "a.png".into() }),
        outline.copy_object(&object),
        outline.rename_object(&object, "other"),
        outline.take_object(&object, None),
        outline.copy_pass(pass),
        outline.remove_pass(pass),
        outline.remove_post_process().unwrap_or_default(),
        outline.post_process("scene", Vec::new(), "(fragment: \"a.frag\")".into()),
    ];
    for edits in all {
        _ = edit::apply(&text, &edits);
    }
}

fn model(input: &[u8], folder: &Path) {
    let name = match input {
        [b'p', b'l', b'y', ..] => "a.ply",
        [b'g', b'l', b'T', b'F', ..] => "a.glb",
        [b'{', ..] if input.windows(7).any(|it| it == b"\"asset\"") => "a.gltf",
        [b'{', ..] => "a.json",
        _ => "a.obj",
    };
    let path = folder.join(name);
    fs::write(&path, input).unwrap();
    let file = AssetFile { path, stamp: Dice::new(input).below(usize::MAX) as u64 };
    let Ok(mesh) = Mesh::load(&MeshSource::File(file).into()) else { return };
    assert!(mesh.indices.iter().all(|index| (*index as usize) < mesh.vertex_count()));
    let attributes = [Attribute::Position, Attribute::Normal, Attribute::Tangent, Attribute::Uv, Attribute::Colour];
    attributes.iter().for_each(|attribute| drop(mesh.values(attribute, None)));
    mesh.pose(0.7, &attributes);
}

/// A picture is decoded for its point cloud, which has a point for each pixel at most.
fn picture(input: &[u8], folder: &Path) {
    let path = folder.join("a.psd");
    fs::write(&path, input).unwrap();
    let size = fescue::asset::picture_size(&path);
    if size.is_some_and(|[width, height]| u64::from(width) * u64::from(height) > 1 << 16) {
        return;
    }
    let file = AssetFile { path, stamp: Dice::new(input).below(usize::MAX) as u64 };
    if let (Ok(mesh), Some([width, height])) = (Mesh::load(&MeshSource::File(file).into()), size) {
        assert!(mesh.vertex_count() <= (width * height) as usize);
    }
}

fn material(input: &[u8], folder: &Path) {
    let path = folder.join("a.mat");
    fs::write(&path, input).unwrap();
    fescue::asset::unity_material_as_text(&path);
}

fn journal(input: &[u8], folder: &Path) {
    if let Ok((text, encoding)) = project::decode(input) {
        _ = encoding.encode(&text);
    }
    let editor = folder.join("unsaved/editor-a");
    fs::create_dir_all(&editor).unwrap();
    fs::write(editor.join("lock"), "").unwrap();
    fs::write(editor.join("1.txt"), input).unwrap();
    let journal = project::Journal::new(folder);
    for path in journal.abandoned() {
        if let Some(unsaved) = journal.recover(&path) {
            assert!(input.ends_with([&*unsaved.text, &*unsaved.base].concat().as_bytes()));
            journal.record(&path, None);
        }
    }
}

fn log(input: &[u8], _: &Path) {
    let shader = "uniform float power; struct S { vec2 at; }; float f(S s) { return s.at.x; } // 草
        void main() { for (int i = 0; i < powr; i++) gl_FragColor = vec4(f(S(1)), texture2D(x, 1)); }";
    let project = Project::new("a.frag", shader.as_bytes());
    let prepared = Build::new(&["a.frag".into()], &Options::default(), &project).prepare(&Variant::default()).unwrap();
    let (draw, _) = prepared.plan.draws().next().unwrap();
    for stage in [None, Some(Stage::Fragment)] {
        let fault = Fault::Compile { draw, probe: false, stage, log: String::from_utf8_lossy(input).into() };
        let diagnostics = prepared.explain(&[fault]);
        assert!(diagnostics.iter().any(|it| it.is_error()), "a failed compile must not pass in silence");
        check_diagnostics(&diagnostics, &project);
    }
}

/// The input is the frame's JSON, and then a shader file of the user's.
fn capture(input: &[u8], folder: &Path) {
    _ = capture::Frame::read(input.into());
    let mut parts = input.splitn(2, |byte| char::from(*byte) == SEPARATOR);
    let json = parts.next().unwrap_or_default();
    let data = (0..64_u32).chain((0..192).map(|at| (at as f32 / 8.0).to_bits())).flat_map(u32::to_le_bytes);
    let stream = [&(json.len() as u32).to_le_bytes(), json, &data.collect::<Vec<_>>()].concat();
    let Ok(frame) = capture::Frame::read(stream) else { return };
    fs::write(folder.join("a.frag"), parts.next().unwrap_or_default()).unwrap();
    let origin = capture::Origin {
        page: &capture::Page::find("http://localhost/", folder, None).unwrap(),
        project: capture::sources::Project { root: folder, folder: &folder.join("capture"), loaded: &[] },
        wait: None,
        backdrop: true,
        faults: &[],
    };
    let Ok(written) = capture::write_scene(&frame, &origin, &mut Default::default()) else { return };
    let is_inside = |path: &Path| path.components().all(|it| matches!(it, std::path::Component::Normal(_)));
    assert!(written.files.iter().all(|(path, _)| is_inside(path)), "a page has named a file");
    let scene = str::from_utf8(&written.files.last().unwrap().1).unwrap();
    assert!(Outline::new(scene).is_some(), "the scene is not RON: {scene}");
}

fn controller(input: &[u8], _: &Path) {
    midi::Turn::parse(input);
    for message in osc::parse(input) {
        if let Ok(osc::Message::Value(_, numbers)) = message {
            assert!(!numbers.is_empty() && numbers.iter().all(|it| (*it as f32).is_finite()));
        }
    }
}
