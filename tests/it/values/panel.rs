//! The Controls panel, in the window with its engine.

use crate::support::Folder;
use crate::window::driver::{CTRL, Window, solid};
use crate::workspace::rig::read;
use eframe::egui::{Key, Modifiers, OutputCommand, vec2};

#[test]
fn undo_takes_back_a_drag_before_an_earlier_fix_wherever_the_keyboard_is() {
    let scene = r#"(objects: [(fragment: "a.frag", uniforms: { "level": 0.25 })])"#;
    let shader = format!("uniform float level; // 0..1\n{}", solid("level, 0.0, 0.0"));
    let folder = Folder::with(&[("scene.ron", scene), ("a.frag", &shader)]);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([0.25, 0.0, 0.0]);
    window.select("0.0, 1.0", 1);
    window.type_text("1");
    let slider = window.rect("level");
    window.drag(&[slider.center(), slider.lerp_inside(vec2(0.8, 0.5)), slider.right_center() + vec2(5.0, 0.0)]);
    window.until_colour([1.0, 0.0, 1.0]);
    window.press(CTRL, Key::S);
    assert_eq!(read(&folder, "scene.ron"), scene.replace("0.25", "1.00"));

    window.press(CTRL, Key::Num2);
    window.press(CTRL, Key::Z);
    window.until_colour([0.25, 0.0, 1.0]);
    window.press(CTRL, Key::Z);
    window.until_colour([0.25, 0.0, 0.0]);
    window.press(CTRL | Modifiers::SHIFT, Key::Z);
    window.press(CTRL, Key::Y);
    window.until_colour([1.0, 0.0, 1.0]);
    window.until_says("Saved");
}

#[test]
fn undo_closes_the_list_of_completions() {
    let text = format!("uniform float level;\n{}", solid("1.0, 0.0, 1.0"));
    let folder = Folder::with(&[("a.frag", &text)]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([1.0, 0.0, 1.0]);
    window.select("gl_FragColor", 0);
    window.type_text("lev");
    window.press(CTRL, Key::Z);
    window.press(Modifiers::NONE, Key::Tab);
    assert_eq!(window.text().replace(' ', ""), text.replace(' ', ""), "Tab indents, and accepts nothing");
}

#[test]
fn the_picture_never_goes_back_to_the_old_value_while_an_initialiser_is_compiled() {
    let folder =
        Folder::with(&[("a.frag", &format!("uniform float level = 0.0; // 0..1\n{}", solid("level, 0.0, 1.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([0.0, 0.0, 1.0]);
    window.enter("level value", "1");
    window.until_colour([1.0, 0.0, 1.0]);
    let start = std::time::Instant::now();
    window.until("time passes", |window| {
        assert_eq!(window.pixel(0.5, 0.5), Some([255, 0, 255]));
        start.elapsed().as_millis() > 1200
    });
    assert!(window.text().starts_with("uniform float level = 1.0;"));
}

#[test]
fn a_long_list_is_searched_folded_narrowed_to_its_changes_and_copied() {
    let group = |name: &str| {
        format!("// --- {name} ---\n") + &(0..50).map(|at| format!("uniform float {name}_{at};\n")).collect::<String>()
    };
    let folder = Folder::with(&[("a.frag", &(group("wave") + &group("foam") + &solid("foam_42, 0.0, 1.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    window.click("wave");
    window.until_says("foam_0 value");
    assert!(!window.says("wave_0 value"));

    window.click("Search controls");
    window.type_text("FOAM 42");
    window.enter("foam_42 value", "0.5");
    window.until_colour([0.5, 0.0, 1.0]);
    assert!(!window.says("foam_0 value") && window.says("Not saved"));
    window.click("Search controls");
    window.press(CTRL, Key::A);
    window.press(Modifiers::NONE, Key::Backspace);
    window.until_says("foam_0 value");

    window.click("1 changed");
    window.click("Copy values");
    window.rect("Copy as GLSL");
    egui_kittest::kittest::Queryable::get_by_label(&window.harness, "Copy as GLSL").click_accesskit();
    window.harness.step();
    let copied = OutputCommand::CopyText("const float foam_42 = 0.5;\n".into());
    assert!(window.harness.output().platform_output.commands.contains(&copied));
    window.press(Modifiers::NONE, Key::Escape);
    window.click("Reset foam_42");
    window.until_colour([0.0, 0.0, 1.0]);
    window.until_says("foam_0 value");
}

#[test]
fn the_first_screen_shows_the_sliders_of_the_file_in_front_under_their_object() {
    let folder = Folder::with(&[]);
    let mut window = Window::open(&folder, "example:grass");
    let [object, power, speed] = ["grass", "power value", "speed value"].map(|label| window.rect(label));
    assert!(object.bottom() <= power.top() && power.bottom() <= speed.top(), "{object} {power} {speed}");
    // The status bar has the last 26 of 720 points.
    assert!(speed.bottom() < 690.0, "{speed}");
    assert!(window.rect("Shared by objects").top() > speed.bottom());
}

#[test]
fn a_colours_buttons_stay_in_a_narrow_panel_beside_a_long_name() {
    let uniforms = "uniform vec3 tint = vec3(0.043, 0.275, 0.408);\nuniform float aRatherLongName;";
    let folder = Folder::with(&[("a.frag", &format!("{uniforms}\n{}", solid("tint * aRatherLongName")))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_says("tint colour");
    window.press(CTRL, Key::G);
    let probe_panel = window.rect("Variable").left();
    let button = window.rect("Move tint");
    // The margins of the two panels lie between.
    assert!(button.right() < probe_panel - 24.0, "{button}, and the next panel at {probe_panel}");
}
