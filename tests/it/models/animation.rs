//! A model's animations, under shaders that know nothing of them.

use super::VERTEX;
use super::file::{File, write_scene};
use crate::support::{Folder, assert_colour, assert_near};
use fescue::asset::Mesh;
use fescue::plan::{AssetFile, Attribute, MeshSource};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::f32::consts::FRAC_1_SQRT_2;

/// An animation with one channel, whose two keys are at 0 and 2 seconds.
fn animate<const N: usize>(file: &mut File, name: &str, target: (usize, &str), way: &str, values: &[[f32; N]]) {
    let sampler = json!({"input": file.floats(&[[0.0], [2.0]]), "output": file.floats(values), "interpolation": way});
    let channel = json!({"sampler": 0, "target": {"node": target.0, "path": target.1}});
    file.add("animations", json!({"name": name, "samplers": [sampler], "channels": [channel]}));
}

#[track_caller]
fn assert_span(folder: &Folder, time: &str, expression: &str, low: &[f64], high: &[f64]) {
    let found = folder.probe("scene.ron", 4, expression, &["--file", "a.vert", "--time", time]);
    assert_near(&found["min"], low);
    assert_near(&found["max"], high);
}

/// A square that is carried by its parent, beside one that stands in the same place and stays there.
pub fn slider() -> File {
    let mut file = File::new();
    let square = file.square();
    file.place(square.clone(), json!({"name": "rider"}));
    let parent = file.add("nodes", json!({"children": [0]}));
    file.place(square, json!({"name": "post"}));
    animate(&mut file, "slide", (parent, "translation"), "LINEAR", &[[0.0; 3], [2.0, 0.0, 0.0]]);
    animate(&mut file, "jump", (0, "translation"), "STEP", &[[0.0, 1.0, 0.0], [0.0, 3.0, 0.0]]);
    let (zero, slope) = ([0.0; 3], [4.0, 0.0, 0.0]);
    animate(
        &mut file,
        "swing",
        (parent, "translation"),
        "CUBICSPLINE",
        &[zero, zero, slope, zero, [2.0, 0.0, 0.0], zero],
    );
    file
}

/// An upright square whose top edge follows a joint at the origin, which turns a quarter about x, towards the eye.
/// Its node's own place must count for nothing.
pub fn hinge() -> File {
    let mut file = File::new();
    let mut square = file.square();
    square["attributes"]["NORMAL"] = file.floats(&[[0.0, 0.0, 1.0]; 4]).into();
    square["attributes"]["JOINTS_0"] = file.bytes(&[[0, 1, 0, 0]; 4]).into();
    let (still, turning) = ([1.0, 0.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0]);
    square["attributes"]["WEIGHTS_0"] = file.floats(&[still, still, turning, turning]).into();
    file.place(square, json!({"skin": 0, "translation": [10, 0, 0]}));
    file.add("nodes", json!({"translation": [0, -3, 0], "children": [2]}));
    file.add("nodes", json!({"translation": [0, 3, 0]}));
    let unbind = [glam::Mat4::from_translation(glam::Vec3::Y * 3.0), glam::Mat4::IDENTITY];
    let unbind = file.floats(&unbind.map(|matrix| matrix.to_cols_array()));
    file.add("skins", json!({"joints": [1, 2], "inverseBindMatrices": unbind}));
    animate(
        &mut file,
        "bow",
        (2, "rotation"),
        "LINEAR",
        &[[0.0, 0.0, 0.0, 1.0], [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]],
    );
    file
}

/// A square with no normals. Its second target brings the right edge 1 nearer, and its first would move it all.
pub fn flap() -> File {
    let mut file = File::new();
    let mut square = file.square();
    let (all, edge) =
        (file.floats(&[[9.0; 3]; 4]), file.floats(&[[0.0; 3], [0.0, 0.0, 1.0], [0.0; 3], [0.0, 0.0, 1.0]]));
    square["targets"] = json!([{"POSITION": all}, {"POSITION": edge}]);
    file.place(square, json!({}));
    animate(&mut file, "open", (0, "weights"), "LINEAR", &[[0.0], [0.0], [0.0], [2.0]]);
    file
}

#[test]
fn a_node_moves_in_the_model_matrix_as_the_scene_plays_it() {
    let folder = slider().folder();
    for (animation, time, place) in [
        ("", "0.5", [0.5, 0.0]),
        ("", "4.5", [0.5, 0.0]),
        ("animation: Off", "1", [0.0, 0.0]),
        (r#"animation: "jump""#, "1.9", [0.0, 1.0]),
        (r#"animation: ["slide", "jump"]"#, "1.5", [1.5, 1.0]),
        // Half way, Hermite's basis gives half the change and an eighth of the slope times the span.
        (r#"animation: "swing""#, "1", [2.0, 0.0]),
        ("animation: (speed: -2, start: 0.25)", "0.5", [1.25, 0.0]),
        ("animation: (name: All, repeat: false)", "9", [2.0, 3.0]),
    ] {
        write_scene(&folder, animation);
        let (low, high) = ([0.0, 0.0, -0.5], [place[0], place[1], 0.5]);
        assert_span(&folder, time, "vec3(modelMatrix[3].xy, position.x)", &low, &high);
    }
    write_scene(&folder, r#"instances: (count: 1, scale: 2), parts: { "post": Off }"#);
    assert_span(&folder, "1", "world.x", &[1.0], &[3.0]);
}

#[test]
fn animations_of_different_nodes_play_together() {
    let mut file = slider();
    file.root["animations"].as_array_mut().unwrap().pop();
    assert_span(&file.folder(), "0.5", "modelMatrix[3].xy", &[0.0, 0.0], &[0.5, 1.0]);
}

#[test]
fn a_skin_moves_positions_normals_and_tangents() {
    let folder = hinge().folder();
    let (cos, sin) = (22.5_f64.to_radians().cos(), 22.5_f64.to_radians().sin());
    assert_span(&folder, "0.5", "world", &[-0.5, -0.5, 0.0], &[0.5, 0.5 * cos, 0.5 * sin]);
    assert_span(&folder, "0.5", "normal", &[0.0, -sin, cos], &[0.0, 0.0, 1.0]);
    assert_span(&folder, "0.5", "position.x + modelMatrix[3].x", &[-0.5], &[0.5]);
    let declared = "attribute vec3 restPosition; attribute vec4 tangent; varying vec2";
    folder.write("a.vert", VERTEX.replace("varying vec2", declared));
    assert_span(&folder, "0.5", "vec3(restPosition.yz, dot(tangent.xyz, normal))", &[-0.5, 0.0, 0.0], &[0.5, 0.0, 0.0]);
}

#[test]
fn a_morph_target_moves_vertices_and_their_flat_normals() {
    let folder = flap().folder();
    let half = 0.5_f64.sqrt();
    assert_span(&folder, "1", "vec4(position.z, normal)", &[0.0, -half, 0.0, half], &[1.0, -half, 0.0, half]);
}

#[test]
fn a_film_follows_the_clock_and_a_range_gives_the_same_frames() {
    let folder = slider().folder();
    write_scene(&folder, r##"textures: { "map": "#ffffff" }"##);
    let render = |frames: &str, name: &str| {
        folder.ok(&["render", "scene.ron", "--size", "64x64", "--fps", "2", "--frames", frames, "-o", name]);
    };
    render("0..4", "all%d.png");
    render("3..4", "last%d.png");
    let frame = |name: &str| image::open(folder.path().join(name)).unwrap().to_rgba8();
    assert_colour(&frame("all0.png"), 56, 32, &[0.0]);
    assert_colour(&frame("all3.png"), 56, 32, &[1.0]);
    assert_eq!(frame("all3.png"), frame("last3.png"));
}

#[test]
fn a_page_plays_nodes_skins_and_morph_targets() {
    let mut file = hinge();
    let mut square = file.square();
    square["targets"] = json!([{"POSITION": file.floats(&[[0.0; 3], [1.0, 0.0, 1.0], [0.0; 3], [1.0, 0.0, 1.0]])}]);
    let node = file.place(square, json!({}));
    animate(&mut file, "open", (node, "weights"), "LINEAR", &[[0.0], [1.0]]);
    let (zero, start, end) = ([0.0; 3], [-3.0, 1.0, 0.0], [0.0, 1.0, 0.0]);
    let parent = file.add("nodes", json!({"children": [node]}));
    animate(
        &mut file,
        "swing",
        (parent, "translation"),
        "CUBICSPLINE",
        &[zero, start, [2.0, 0.0, 0.0], zero, end, zero],
    );
    let folder = file.folder();
    folder.write("a.vert", VERTEX.replace("place = uv", "place = 0.5 + 0.5 * normal.xy"));
    folder.write("a.frag", "varying vec2 place;\nvoid main() { gl_FragColor = vec4(place, 1.0, 1.0); }");
    write_scene(&folder, "animation: (speed: 2)");
    crate::export::pages::assert_matches(&folder, "scene.ron", 1.5, 0.3);

    folder.write(
        "a.vert",
        VERTEX.replace("varying vec2", "attribute vec4 tangent; varying vec2").replace("= uv", "= tangent.xy"),
    );
    assert!(
        folder
            .fails(&["export", "scene.ron", "--to", "html", "-o", "a.html"])
            .contains("export the model with tangents")
    );
}

#[test]
fn an_animation_is_named_on_the_command_line_too() {
    let folder = slider().folder();
    let height =
        |mesh: &str| folder.probe("a.vert", 4, "modelMatrix[3].xy", &["--mesh", mesh, "--time", "1"])["max"].clone();
    assert_near(&height("m.glb#jump"), &[0.0, 1.0]);
    assert_near(&height("m.glb#Off"), &[0.0, 0.0]);
    let error = folder.fails(&["check", "a.vert", "--mesh", "m.glb#run"]);
    assert!(error.contains("no animation `run`; the choices are slide, jump, swing, Off"), "{error}");
    folder.write("scene.ron", r#"(objects: [(vertex: "a.vert", mesh: "m.glb#jump", animation: (repeat: false))])"#);
    assert_span(&folder, "5", "modelMatrix[3].xy", &[0.0, 0.0], &[0.0, 3.0]);
    write_scene(&folder, r#"animation: "jumps""#);
    let error = folder.fails(&["check", "scene.ron"]);
    assert!(error.contains("did you mean `jump`?") && error.contains("scene.ron:2"), "{error}");
}

#[test]
fn a_scene_made_in_the_window_keeps_the_chosen_animation() {
    use fescue::workspace::{ProjectCommand, SceneCommand};
    let folder = slider().folder();
    std::fs::remove_file(folder.path().join("scene.ron")).unwrap();
    let mesh = Some(format!("{}#jump", folder.path().join("m.glb").display()));
    let options = fescue::build::Options { mesh, ..Default::default() };
    let mut manual = crate::workspace::rig::Manual::open(&folder, "example:blank");
    manual.apply(ProjectCommand::Launch(vec![folder.path().join("a.vert")], options.into()));
    manual.apply(SceneCommand::Make);
    let (_, scene) = manual.workspace.scene().unwrap();
    assert!(scene.contains(r#"mesh: "m.glb#jump""#), "{scene}");
}

#[test]
fn a_broken_rig_is_named_and_a_broken_animation_can_be_left_out() {
    for (place, value, wanted) in [
        ("/skins/0/joints", json!([1]), "follows joint 1, and skin 0 has 1"),
        ("/skins/0/joints", json!([1, 2, 0]), "lacks a matrix"),
        ("/skins/0/joints/1", json!(40), "no node 40"),
        ("/animations/0/samplers/0/output", json!(0), "animation `bow` cannot be played"),
    ] {
        let mut file = hinge();
        *file.root.pointer_mut(place).unwrap() = value;
        let folder = file.folder();
        let error = folder.fails(&["check", "scene.ron"]);
        assert!(error.contains(wanted) && error.contains("m.glb"), "{error}");
        write_scene(&folder, "animation: Off");
        assert_eq!(folder.run(&["check", "scene.ron"]).status == 0, place.starts_with("/animations"));
    }
}

fn numbers_in<'a>(value: &'a mut Value, found: &mut Vec<&'a mut Value>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| numbers_in(item, found)),
        Value::Object(members) => members.values_mut().for_each(|member| numbers_in(member, found)),
        Value::Number(_) => found.push(value),
        _ => {}
    }
}

/// It is refused by name, or else is whole: every face has its vertices, and every pose has them all.
pub fn assert_refused_or_whole(bytes: &[u8]) {
    let folder = Folder::with(&[]);
    let file = AssetFile { path: folder.write("m.glb", bytes), stamp: 0 };
    match Mesh::load(&MeshSource::File(file).into()) {
        Err(error) => assert!(error.to_string().contains("m.glb"), "{error}"),
        Ok(mesh) => {
            assert!(mesh.indices.iter().all(|index| (*index as usize) < mesh.vertex_count()));
            let posed = mesh.pose(0.7, &[Attribute::Position, Attribute::Normal, Attribute::Tangent]);
            for (_, values) in posed.iter().flat_map(|pose| &pose.attributes) {
                assert_eq!(values.data.len(), values.components * mesh.vertex_count());
            }
        }
    }
}

pub fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let rng_seed = if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(18) } else { usual.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..usual }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn wrong_numbers_in_a_model_do_no_harm(
        model in 0..4_usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![4 => 0..9_u64, 1 => any::<u64>()]), 1..4),
    ) {
        let mut file = [slider, hinge, flap, super::draco::compressed][model]();
        let mut numbers = Vec::new();
        numbers_in(&mut file.root, &mut numbers);
        for (place, number) in changes {
            **place.get_mut(&mut numbers) = number.into();
        }
        assert_refused_or_whole(&file.glb());
    }
}
