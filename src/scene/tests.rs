use super::*;
use crate::plan::*;
use crate::source::{LineIndex, MemoryFiles};
use crate::syntax::tests::seeded;
use glam::{Vec3, vec3};
use proptest::prelude::*;

const FULL: &str = r##"// Most of what a scene can say.
(
    version: 1,
    background: "#ff000080",
    camera: (position: (0, 2, 5), fov: 40),
    lights: [(position: (1, 2, 3), color: 0.5)],
    passes: [
        (buffer: "state", bits: 32, size: (64, 32), repeat: 2, clear: Off,
         objects: [(fragment: "a.frag", textures: { "last": Buffer("state") })]),
    ],
    objects: [
        (
            vertex: "a.vert",
            mesh: Sphere(segments: (8, 4), size: 2),
            morph_to: Text("hi"),
            position: (1, 0, 0), rotation: (0, 90, 0), scale: 2,
            instances: (count: 1_000, scatter: (30, 20), scale: 0.5..1.5),
            blend: Alpha,
            defines: { "N": 2, "X": 2.0 },
            uniforms: { "power": 10, "angle": MouseUnit(scale: 2, offset: (-1, 0)), "on": true },
            textures: { "leaf": Image(file: "my pictures\\葉　1.png", wrap: Repeat) },
            attributes: { "size": Random(1, 4), "place": Feedback(from: "next", start: Position) },
        ),
    ],
)"##;

fn read(text: &str) -> Scene {
    let files = [("s/scene.ron", text), ("s/a.vert", ""), ("s/a.frag", ""), ("s/my pictures/葉　1.png", "")];
    load(Path::new("s/scene.ron"), None, &MemoryFiles::new(files))
}

#[track_caller]
fn plan(text: &str) -> Plan<Shaders> {
    let scene = read(text);
    scene.plan.unwrap_or_else(|| panic!("{:?}", scene.diagnostics))
}

#[test]
fn a_lone_shader_is_a_whole_scene() {
    let plan = plan(r#"(objects: [(fragment: "a.frag")])"#);
    let draw = &plan.passes[0].draws[0];
    assert_eq!(
        (&draw.geometry, draw.state, draw.shaders.stated),
        (&Geometry::FullScreen, RenderState::FLAT, Stated::default())
    );
    assert_eq!(draw.shaders.fragment.as_deref(), Some(Path::new("s/a.frag")));
}

#[test]
fn passes_camera_and_lights_reach_the_plan() {
    let plan = plan(FULL);
    assert_eq!(plan.buffers, [Buffer::new("state", 32, BufferSize::Pixels(64, 32))]);
    let passes: Vec<_> = plan.passes.iter().map(|pass| (pass.targets.len(), pass.clear)).collect();
    assert_eq!(passes, [(1, None), (1, None), (0, Some([1.0, 0.0, 0.0, 128.0 / 255.0]))]);
    assert_eq!(plan.passes[0].draws[0].textures[0].1.source, TextureSource::Buffer(0));
    assert_eq!((plan.camera.pose, plan.camera.fov), (Some((vec3(0.0, 2.0, 5.0), Vec3::ZERO)), 40.0));
    assert_eq!(plan.lights.lights, [Light { position: vec3(1.0, 2.0, 3.0), colour: Vec3::splat(0.5) }]);
}

#[test]
fn an_object_reaches_the_plan() {
    let draw = plan(FULL).passes[2].draws.remove(0);
    assert!(draw.transform.transform_point3(Vec3::X).abs_diff_eq(vec3(1.0, 0.0, -2.0), 1e-6));
    let layout = Layout::Scatter(vec3(30.0, 0.0, 20.0));
    assert_eq!(
        draw.instances,
        Some(Instances { count: 1000, layout, seed: 0, scale: (0.5, 1.5), turn: (0.0, 360.0), reach: None })
    );
    assert_eq!(draw.state, RenderState { blend: Some(Blend::ALPHA), depth_write: false, ..RenderState::SOLID });
    assert_eq!(draw.shaders.defines, [("N".into(), "2".into()), ("X".into(), "2.0".into())]);
    let angle = Binding::Input { input: Input::MouseUnit, scale: [2.0; 4], offset: [-1.0, 0.0, 0.0, 0.0] };
    let bindings: Vec<_> = draw.uniforms.into_iter().map(|uniform| uniform.1).collect();
    assert_eq!(bindings, [Binding::Value(vec![10.0]), angle, Binding::Value(vec![1.0])]);
    assert!(matches!(
        draw.attributes[0].1,
        Attribute::Random { low: [1.0, ..], high: [4.0, ..], per_instance: false, .. }
    ));
    assert_eq!(
        draw.attributes[1].1,
        Attribute::Feedback { varying: "next".into(), start: Attribute::Position.into(), shared: false }
    );
    assert_eq!(draw.textures[0].1.wrap, Wrap::Repeat);
    assert_eq!(&FULL[draw.shaders.names[0].1.range.clone()], "\"power\"");
}

#[test]
fn line_ends_and_pasted_spaces_change_nothing() {
    let without_places = |text: &str| plan(text).map(|_, draw| draw.with_shaders(()));
    for text in [
        FULL.replace('\n', "\r\n"),
        FULL.replace('\n', "\r"),
        FULL.replace("    ", "\u{3000}\u{a0}"),
        format!("{FULL} // end"),
    ] {
        assert_eq!(without_places(&text), without_places(FULL));
    }
}

#[test]
fn a_slip_is_shown_at_its_line_and_its_fix_mends_it() {
    for (right, slip, line) in [
        ("instances:", "instanses:", 17),
        ("Sphere", "Shpere", 14),
        ("Alpha", "Alpah", 18),
        ("MouseUnit", "MouseUnti", 20),
        ("a.vert", "a.vret", 13),
        ("Buffer(\"state\")", "Buffer(\"stat\")", 9),
        ("blend: Alpha,", "blend: Alpha // a \"comment\"", 18),
    ] {
        let mut text = FULL.replace(right, slip);
        let scene = read(&text);
        let [diagnostic] = &scene.diagnostics[..] else { panic!("{slip}: {:?}", scene.diagnostics) };
        let fix = diagnostic.fix.as_ref().unwrap_or_else(|| panic!("{diagnostic:?}"));
        assert_eq!(LineIndex::new(&text).position(fix.place.range.start).0, line, "{slip}");
        text.replace_range(fix.place.range.clone(), &fix.text);
        plan(&text);
    }
}

#[test]
fn mistakes_say_what_is_wanted() {
    for (right, wrong, line, words) in [
        ("version: 1,", "version: 4, future: 1,", 3, "update Fescue"),
        ("version: 1,", "Version: 4,", 3, "update Fescue"),
        ("1_000", "1e9", 17, "limit"),
        ("(8, 4)", "(60000, 60000)", 14, "limit"),
        ("bits: 32", "bits: 24", 8, "8, 16 or 32"),
        ("(64, 32)", "512", 8, "(width, height)"),
        ("(1, 0, 0)", "(1, 0)", 16, "3 numbers"),
        ("fov: 40", "fov: 40, fov: 50", 5, "twice"),
        ("vertex: \"a.vert\",", "", 12, "needs a shader"),
        ("Text(\"hi\")", "Text(\"hi\", height: 9)", 15, "name every value"),
        ("\"a.vert\"", "“a.vert”", 13, "in place of “"),
        ("pictures\\\\", "pictures\\", 21, "write /"),
        ("    ],\n)", "    ],\n", 24, "ends early"),
    ] {
        let text = FULL.replace(right, wrong);
        let diagnostic = read(&text).diagnostics.remove(0);
        let at = LineIndex::new(&text).position(diagnostic.place.as_ref().unwrap().range.start).0;
        assert!(at == line && diagnostic.message.contains(words), "{wrong}: line {at}: {}", diagnostic.message);
    }
}

#[test]
fn slashes_in_a_text_are_no_comment_however_many() {
    let text = format!("(objects: \"{}\" // mine\n passes: [])", "/".repeat(500_000));
    assert_eq!(read(&text).diagnostics.remove(0).fix.unwrap().place.range.start, text.find(" // mine").unwrap());
}

#[test]
fn a_missing_file_is_still_watched() {
    let scene = read(r#"(objects: [(vertex: "later.vert")])"#);
    assert_eq!((scene.plan, scene.files), (None, vec![PathBuf::from("s/later.vert")]));
}

#[test]
fn a_model_reloads_when_its_buffer_changes() {
    let stamp = |data| asset_file(Path::new("a.gltf"), &MemoryFiles::new([("a.gltf", "{}"), ("b.bin", data)])).unwrap();
    assert_ne!(stamp("old"), stamp("new"));
}

#[test]
fn deep_brackets_are_refused() {
    for bracket in ["(", "[", "(a:"] {
        assert!(read(&bracket.repeat(100_000)).diagnostics[0].is_error());
    }
}

#[test]
fn meshes_are_named_by_word_or_file() {
    let named = |name| mesh_named(name, Path::new(""), &MemoryFiles::new([("cow.obj", "")]));
    assert_eq!(named("unity-plane"), Ok(Shape::UnityPlane.into()));
    assert!(matches!(named("./cow.obj"), Ok(MeshSource::File(file)) if file.path == Path::new("cow.obj")));
    assert!(named("spere").unwrap_err().contains("`sphere`"));
    assert!(named("cwo.obj").unwrap_err().contains("`cow.obj`"));
}

const PIECES: [&str; 16] =
    ["", "(", ")", "[]", "{", ",", ":", "\"", "..", "-1", "1e99", "é", "\u{3000}", "//", "None", "\r"];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_scene_runs_or_points_into_its_text(
        edits in prop::collection::vec((0..FULL.len(), 0..6usize, 0..PIECES.len()), 1..3),
    ) {
        let mut text = FULL.to_owned();
        for (at, removed, piece) in edits {
            text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + removed), PIECES[piece]);
        }
        let scene = read(&text);
        prop_assert_eq!(scene.plan.is_some(), scene.diagnostics.is_empty());
        let is_within = |place: &Place| text.get(place.range.clone()).is_some();
        prop_assert!(scene.diagnostics.iter().all(|it| it.place.as_ref().is_some_and(is_within)));
    }
}

#[test]
fn a_field_of_a_texture_is_stated_by_its_name_or_by_its_position() {
    let plan = plan(
        r#"(objects: [(fragment: "a.frag", textures: {
            "plain": "a.frag", "named": Image(file: "a.frag", srgb: false), "flipped": Image("a.frag", true),
            "cube": Cube("a.frag", false), "material": Material(Normal, true), "camera": Camera(false),
        })])"#,
    );
    let shaders = &plan.passes[0].draws[0].shaders;
    assert_eq!(shaders.srgb_stated, ["named", "cube", "material"]);
    assert_eq!(shaders.flip_stated, ["flipped", "camera"]);
}
