//! After Save as, the picture is drawn by the file that is being edited.

use super::driver::{CTRL, Window, solid};
use crate::support::Folder;
use eframe::egui::Key;

const VERTEX: &str = "varying float shade;
void main() { shade = 0.5; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";

/// Opens `project` beside a pair that draws (0.5, 0, 1), and saves one of its files under a new name.
fn save_as(scene: Option<&str>, project: &str, from: &str, to: &str) -> (Folder, Window) {
    let fragment = format!("#include \"blue.glsl\"\nvarying float shade;\n{}", solid("shade, 0.0, BLUE"));
    let folder = Folder::with(&[("a.vert", VERTEX), ("a.frag", &fragment), ("blue.glsl", "#define BLUE 1.0")]);
    scene.into_iter().for_each(|scene| _ = folder.write("scene.ron", scene));
    let mut window = Window::open(&folder, project);
    window.until_colour([0.5, 0.0, 1.0]);
    window.click(from);
    window.command("Save as");
    window.enter("Path", folder.path().join(to).to_str().unwrap());
    (folder, window)
}

/// Edits the file in front, and waits for the picture to show it.
fn edit_shows(window: &mut Window, is_vertex: bool) {
    window.select(if is_vertex { "0.5" } else { "0.0" }, 3);
    window.type_text("1.0");
    window.until_colour(if is_vertex { [1.0, 0.0, 1.0] } else { [0.5, 1.0, 1.0] });
}

#[test]
fn a_scene_is_given_the_new_name_and_keeps_a_stage_that_it_did_not_name() {
    for (object, from, to, after) in [
        (r#"vertex: "a.vert", fragment: "./a.frag""#, "a.frag", "b.frag", r#"vertex: "a.vert", fragment: "b.frag""#),
        (r#"fragment: "a.frag""#, "a.frag", "b.frag", r#"fragment: "b.frag", vertex: "a.vert""#),
        (r#"fragment: "a.frag""#, "a.vert", "b.vert", r#"fragment: "a.frag", vertex: "b.vert""#),
    ] {
        let scene = |object: &str| format!("(version: 1, objects: [({object})]) // a.frag");
        let (folder, mut window) = save_as(Some(&scene(object)), "scene.ron", from, to);
        window.until_says(&format!("scene.ron now names {to}"));
        edit_shows(&mut window, from == "a.vert");
        let on_disk = || std::fs::read_to_string(folder.path().join("scene.ron")).unwrap();
        assert_eq!(on_disk(), scene(object));
        window.command("Save all");
        assert_eq!(on_disk(), scene(after));
    }
}

#[test]
fn half_of_a_pair_keeps_its_partner_however_the_pair_was_opened() {
    for (project, from, to) in
        [("a.frag", "a.frag", "b.frag"), ("a.frag", "a.vert", "b.vert"), ("", "a.frag", "b.frag")]
    {
        let (_folder, mut window) = save_as(None, project, from, to);
        edit_shows(&mut window, from == "a.vert");
    }
}

#[test]
fn a_folder_goes_on_with_its_scene_under_the_new_name() {
    let (_folder, mut window) =
        save_as(Some(r#"(version: 1, objects: [(fragment: "a.frag")])"#), "", "scene.ron", "b.ron");
    window.press(CTRL, Key::End);
    window.type_text("?");
    window.until_says("b.ron:1");
}

#[test]
fn a_copy_of_an_include_is_said_not_to_be_in_use() {
    save_as(None, "a.frag", "blue.glsl", "sky.glsl").1.until_says("The picture still uses blue.glsl");
}
