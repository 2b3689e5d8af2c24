//! Keys, the camera and presets, set in the window.

use super::*;
use crate::support::difference;
use crate::window::driver::{CTRL, Window, is_near};
use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};
use image::RgbaImage;

const SCENE: &str =
    "(\n    version: 1,\n    // Mine.\n    objects: [(fragment: \"a.frag\", uniforms: { \"k\": 0.2 })],\n)\n";

fn right_click(window: &mut Window, label: &str) {
    let pos = window.rect(label).center();
    window.harness.hover_at(pos);
    for pressed in [true, false] {
        let (button, modifiers) = (PointerButton::Secondary, Modifiers::NONE);
        window.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
    }
    window.harness.run_steps(2);
}

/// Saves, and gives the scene's text.
fn saved(window: &mut Window, folder: &Folder, part: &str) -> String {
    window.command("Save all");
    let read = || std::fs::read_to_string(folder.path().join("scene.ron")).unwrap_or_default();
    window.until(part, |_| read().contains(part));
    read()
}

#[test]
fn keys_are_set_eased_moved_and_deleted() {
    let folder = project(SHOW, SCENE);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([0.2, 0.0, 0.0]);
    window.click("Key k");
    window.enter("Clock value", "4");
    window.enter("k value", "1");
    window.until_colour([1.0, 0.0, 0.0]);
    right_click(&mut window, "Keys at 0 s");
    window.click("Start slowly");
    window.enter("Clock value", "2");
    window.until_colour([0.4, 0.0, 0.0]);

    let [start, end] = ["Keys at 0 s", "Keys at 4 s"].map(|label| window.rect(label).center());
    window.drag(&[end, end.lerp(start, 0.25), end.lerp(start, 0.5)]);
    let text = saved(&mut window, &folder, "(2, 1)");
    assert_eq!(text, SCENE.replace("0.2", "Keys([(0, 0.2, In), (2, 1)])").replace("version: 1", "version: 3"));
    assert_middle(&folder, &["--time", "1"], &[0.4, 0.0]);

    // The clock went with the key, so the control's button deletes it.
    window.click("Key k");
    window.until_colour([0.2, 0.0, 0.0]);
    window.press(CTRL, Key::Z);
    window.until_colour([1.0, 0.0, 0.0]);
    for time in [0, 2] {
        right_click(&mut window, &format!("Keys at {time} s"));
        window.click("Delete this key");
    }
    saved(&mut window, &folder, "{ \"k\": 1 }");
}

#[test]
fn a_constant_of_a_lone_shader_gets_a_scene_for_its_keys() {
    let shader = "const float k = 0.2;\nvoid main() { gl_FragColor = vec4(k, 0, 0, 1); }\n";
    let folder = Folder::with(&[("a.frag", shader)]);
    let mut window = Window::open(&folder, "");
    window.until_colour([0.2, 0.0, 0.0]);
    window.click("Key k");
    window.until_says("Keys at 0 s");
    window.enter("Clock value", "2");
    window.enter("k value", "0.6");
    window.until_colour([0.6, 0.0, 0.0]);
    saved(&mut window, &folder, "Keys([(0, 0.2), (2, 0.6)])");
    assert_middle(&folder, &["--time", "1"], &[0.4]);
    assert_eq!(std::fs::read_to_string(folder.path().join("a.frag")).unwrap(), shader);
}

fn picture(window: &Window) -> Option<RgbaImage> {
    let picture = window.picture()?;
    RgbaImage::from_raw(picture.width() as u32, picture.height() as u32, picture.as_raw().into())
}

/// Drags the picture, and waits for the new view.
fn orbit(window: &mut Window, by: f32) -> RgbaImage {
    let (before, middle) = (picture(window).unwrap(), window.rect("Picture").center());
    window.drag(&[middle, middle + vec2(by, 20.0) / 2.0, middle + vec2(by, 20.0)]);
    window.until("the view moves", |window| picture(window).is_some_and(|now| difference(&now, &before) > 0.02));
    window.idle(std::time::Duration::from_millis(300));
    picture(window).unwrap()
}

#[test]
fn kept_views_are_what_the_command_line_draws() {
    for camera in ["turn: 30", "turn: 30, left_handed: true"] {
        let folder = project(
            "varying vec3 n;\nvoid main() { gl_FragColor = vec4(0.5 + 0.5 * n, 1.0); }",
            &format!("(size: (96, 64), objects: [(vertex: \"a.vert\", mesh: Box)], camera: ({camera}))"),
        );
        folder.write("a.vert", format!("varying vec3 n;\n{}", PLACE.replace('{', "{ n = normal;")));
        let rendered = |time: &str| folder.render(&["scene.ron", "--size", "96x64", "--time", time]);
        let mut window = Window::open(&folder, "scene.ron");
        window.until("a picture", |window| picture(window).is_some_and(|it| it.width() == 96));
        let first = orbit(&mut window, 90.0);
        window.command("Keep this view");
        saved(&mut window, &folder, "look_at");
        assert!(difference(&rendered("0"), &first) < 0.002, "{camera}");
        window.idle(std::time::Duration::from_millis(300));
        assert!(difference(&picture(&window).unwrap(), &first) < 0.002, "{camera}: the orbit was not ended");

        window.command("Key this view");
        window.enter("Clock value", "5");
        let second = orbit(&mut window, 120.0);
        window.command("Key this view");
        saved(&mut window, &folder, "(5, ");
        assert!(difference(&rendered("0"), &first) < 0.002 && difference(&rendered("5"), &second) < 0.002, "{camera}");

        window.command("Turntable");
        saved(&mut window, &folder, "360");
        assert!(difference(&rendered("6"), &rendered("8")) > 0.02 && rendered("6") == rendered("14"), "{camera}");
    }
}

fn save_preset(window: &mut Window, name: &str) {
    window.command("Save as a preset");
    window.until_says("Preset's name");
    window.harness.run_steps(2);
    window.type_text(name);
    window.press(Modifiers::NONE, Key::Enter);
}

#[test]
fn presets_are_saved_applied_updated_renamed_and_deleted() {
    let folder =
        project("uniform float k; const float j = 0.2;\nvoid main() { gl_FragColor = vec4(k, j, 0, 1); }", SCENE);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([0.2, 0.2, 0.0]);
    save_preset(&mut window, "dim");
    window.enter("k value", "1");
    window.enter("j value", "0.8");
    window.until_colour([1.0, 0.8, 0.0]);
    save_preset(&mut window, "bright");
    window.until("each has its own thumbnail", |window| {
        let colours: Vec<_> = window.textures_named("miniature").iter().map(|it| it[(0, 0)]).collect();
        let count = |wanted| colours.iter().filter(|it| is_near([it.r(), it.g(), it.b()], wanted)).count();
        count([0.2, 0.2, 0.0]) == 1 && count([1.0, 0.8, 0.0]) >= 1
    });

    window.click("dim");
    window.until_colour([0.2, 0.2, 0.0]);
    window.enter("j value", "0.4");
    window.until_colour([0.2, 0.4, 0.0]);
    saved(&mut window, &folder, r#""dim": { "k": 0.2, "j": 0.4 }"#);
    assert_middle(&folder, &[], &[0.2, 0.4]);
    assert_middle(&folder, &["--preset", "bright"], &[1.0, 0.8]);

    right_click(&mut window, "bright");
    window.click("Update with the present values");
    right_click(&mut window, "dim");
    window.click("Rename");
    window.type_text("dusk \"2\"");
    window.press(Modifiers::NONE, Key::Enter);
    saved(&mut window, &folder, r#"preset: "dusk \"2\"""#);
    right_click(&mut window, "dusk \"2\"");
    window.click("Delete");
    window.until_colour([1.0, 0.8, 0.0]);
    window.click("bright");
    window.until_colour([0.2, 0.4, 0.0]);
    let text = saved(&mut window, &folder, r#"preset: "bright""#);
    assert!(text.contains("// Mine.") && !text.contains("dusk"), "{text}");
}

#[test]
fn a_new_preset_changes_nothing_where_objects_differ() {
    let folder = project(
        SHOW,
        r#"(objects: [(fragment: "a.frag", uniforms: { "k": 0.1, "j": 0.1 }),
                      (fragment: "a.frag", uniforms: { "k": 0.3, "j": Keys([(0, 0.2), (0.01, 0.4)]) }, blend: Add)])"#,
    );
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([0.4, 0.5, 0.0]);
    save_preset(&mut window, "same");
    saved(&mut window, &folder, r#""same": { "k@a": 0.1, "k@a 2": 0.3, "j@a": 0.1 }"#);
    assert_middle(&folder, &["--preset", "same", "--time", "1"], &[0.4, 0.5]);
}

#[test]
fn the_usual_light_is_written_to_take_keys() {
    let folder = project(
        "uniform vec3 lightColor;\nvoid main() { gl_FragColor = vec4(lightColor, 1); }",
        "(objects: [(fragment: \"a.frag\")])",
    );
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([1.0; 3]);
    window.command("Go to Scene");
    window.click("Lights");
    window.click("Key Colour");
    window.enter("Clock value", "4");
    window.enter("Colour g", "0");
    window.enter("Clock value", "3");
    window.until_colour([1.0, 0.25, 1.0]);
    saved(&mut window, &folder, "(4, (1, 0, 1))");
    assert_middle(&folder, &["--time", "1"], &[1.0, 0.75, 1.0]);
}

#[test]
fn a_value_that_one_of_a_hosts_passes_reads_keeps_its_keys() {
    let shader =
        "uniform sampler2D u_buffer0; uniform float k;\nvoid main() {\n#if defined(BUFFER_0)\n gl_FragColor = vec4(k);
#else\n gl_FragColor = vec4(texture2D(u_buffer0, vec2(0.5)).r, 0.0, 0.0, 1.0);\n#endif\n}\n";
    let folder = project(shader, r#"(objects: [(from: "a.frag", uniforms: { "k": Keys([(0, 0.2), (0.01, 0.4)]) })])"#);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([0.4, 0.0, 0.0]);
    window.click("Keys at 0 s");
    window.enter("k value", "0.6");
    window.until_colour([0.6, 0.0, 0.0]);
    saved(&mut window, &folder, "Keys([(0, 0.6), (0.01, 0.4)])");
}

#[test]
fn a_first_key_is_not_left_wherever_the_clock_has_run_to() {
    let folder =
        project("uniform float k, time;\nvoid main() { gl_FragColor = vec4(k, step(99.0, time), 0, 1); }", SCENE);
    let mut window = Window::open(&folder, "scene.ron");
    // The code takes the keyboard when its tab opens.
    window.until_colour([0.2, 0.0, 0.0]);
    window.enter("Clock value", "100");
    window.until_colour([0.2, 1.0, 0.0]);
    window.click("Key k");
    saved(&mut window, &folder, "Keys([(0, 0.2)])");
}

#[test]
fn a_key_between_two_views_lies_on_their_arc() {
    let camera = "(position: Keys([(0, (0, 0, 5)), (2, (4, 0, -3))]), arc: true)";
    let folder =
        project(SHOW, &format!("(objects: [(vertex: \"mesh.vert\", fragment: \"a.frag\")], camera: {camera})"));
    let mut window = Window::open(&folder, "scene.ron");
    window.click("Keys at 0 s");
    window.enter("Clock value", "1");
    window.command("Go to Scene");
    window.click("Camera");
    window.click("Key Position");
    // 5 from the target, and half of the way round: 2 * sqrt(5) and sqrt(5).
    saved(&mut window, &folder, "(1, (4.472, 0, 2.236))");
}
