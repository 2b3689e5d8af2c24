//! The Scene panel and the list of files.

use super::driver::{CTRL, Window, solid};
use crate::support::Folder;
use crate::workspace::rig::read;
use eframe::egui::{Key, Modifiers};

const SCENE: &str = r#"(
    passes: [(buffer: "paint", objects: [(fragment: "green.frag")])], // mine
    objects: [
        (vertex: "a.vert", fragment: "a.frag"),
    ],
)"#;

#[test]
fn the_panel_wires_a_buffer_and_writes_each_field_into_the_text() {
    let vertex = "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
    let fragment = "uniform sampler2D picture;\nvoid main() { gl_FragColor = texture2D(picture, vec2(0.5)); }";
    let folder = Folder::with(&[
        ("scene.ron", SCENE),
        ("a.vert", vertex),
        ("a.frag", fragment),
        ("green.frag", &solid("0.0, 1.0, 0.0")),
    ]);
    let mut window = Window::launch(
        &folder,
        "scene.ron",
        fescue::ui::Launch { size: Some([1400, 1100]), ..Default::default() },
        1.0,
    );
    window.until_says("Compiled");
    window.press(CTRL, Key::Num5);
    for label in ["a.frag", "Mesh", "Box", "picture", "paint: colour"] {
        window.click(label);
    }
    window.until_colour([0.0, 1.0, 0.0]);
    window.until("a thumbnail", |window| window.textures_named("miniature").iter().any(|it| it.pixels()[0].g() == 255));
    window.enter("Rotation y", "30");
    window.enter("Name", "crate");
    window.click("Lights");
    window.enter("Colour r", "0.5");
    window.command("Save all");
    let object =
        r#""a.frag", mesh: Box, textures: { "picture": Buffer("paint") }, rotation: (0, 30, 0), name: "crate"),"#;
    let lights = "    ],\n    lights: [(position: (30, 60, 50), colour: (0.5, 1, 1))],\n";
    assert_eq!(read(&folder, "scene.ron"), SCENE.replace("\"a.frag\"),", object).replace("    ],\n", lights));
}

#[test]
fn files_are_opened_renamed_and_reached_past_the_edge_of_the_tabs() {
    let includes: String = (0..8).map(|at| format!("#include \"lib/a-long-name-{at}.glsl\"\n")).collect();
    let folder = Folder::with(&[("p/a.frag", &(includes + &solid("1.0, 0.0, 0.0"))), ("p/docs/notes.txt", "Notes")]);
    (0..8).for_each(|at| drop(folder.write(&format!("p/lib/a-long-name-{at}.glsl"), format!("// {at}\n"))));
    let mut window = Window::open(&folder, "p");
    window.until_colour([1.0, 0.0, 0.0]);
    window.click("All tabs");
    window.click("a-long-name-7.glsl");
    assert_eq!(window.text(), "// 7\n");

    window.command("Rename the file");
    window.type_text("last");
    window.press(Modifiers::NONE, Key::Enter);
    assert!(read(&folder, "p/a.frag").contains("\"lib/last.glsl\""));

    window.press(CTRL, Key::P);
    window.type_text("nts");
    window.until_says("docs/notes.txt");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.text(), "Notes");
}

#[test]
fn only_a_folder_with_no_code_is_offered_an_example() {
    for (file, is_offered) in [("p/art/leaf.png", true), ("p/src/lib/noise.glsl", false)] {
        let folder = Folder::with(&[(file, "")]);
        let mut window = Window::open(&folder, "p");
        window.until_says("There is no shader here yet.");
        window.harness.run_steps(3);
        assert_eq!(window.says("Start with an example"), is_offered);
    }
}
