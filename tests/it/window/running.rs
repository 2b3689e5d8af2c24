//! From edits, saves and sliders to the picture.

use super::driver::{CTRL, Window, solid};
use crate::support::Folder;
use eframe::egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use fescue::ui::Launch;
use std::time::Duration;

const RED: [f32; 3] = [1.0, 0.0, 0.0];
const GREEN: [f32; 3] = [0.0, 1.0, 0.0];

fn clock(window: &Window) -> f64 {
    window.harness.get_by_label("Clock").accesskit_node().numeric_value().unwrap()
}

#[test]
fn good_bad_bad_good_leaves_nothing_stuck() {
    let folder = Folder::with(&[("a.frag", &solid("oops, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_says("a.frag:2");
    folder.write("a.frag", solid("1.0, 0.0, 0.0"));
    window.until_colour(RED);
    window.until_says("No problems");

    folder.write("a.frag", format!("\n{}", solid("first, 0.0, 0.0")));
    window.until_says("a.frag:3");
    folder.write("a.frag", "#include \"nowhere.glsl\"\n");
    window.until_says("a.frag:1");
    assert!(!window.says("a.frag:3"));
    window.until_colour(RED);

    folder.write("nowhere.glsl", solid("0.0, 1.0, 0.0"));
    window.until_colour(GREEN);
    window.until_says("No problems");
}

#[test]
fn a_click_on_a_problem_selects_it_and_a_fix_mends_it() {
    let folder = Folder::with(&[("a.frag", &format!("const float level = 1.0;\n{}", solid("levl, 0.0, 0.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_says("a.frag:3");
    let problem = window.words().into_iter().find(|words| words.starts_with("a.frag:3")).unwrap();
    window.click(&problem);
    window.type_text("levell");
    assert!(window.text().contains("vec4(levell, 0.0"), "{}", window.text());

    window.until_says("`levell");
    window.click("Use level");
    window.until_colour(RED);
}

#[test]
fn typing_compiles_at_once_unless_the_switch_says_on_save() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour(RED);
    window.select("1.0, 0.0", 8);
    window.type_text("0.0, 1.0");
    window.until_colour(GREEN);

    window.command("Compile on save only");
    window.select("0.0, 1.0", 8);
    window.type_text("1.0, 0.0");
    window.until_says("Compiles on save");
    window.idle(Duration::from_millis(400));
    window.until_colour(GREEN);
    window.press(CTRL, Key::S);
    window.until_colour(RED);
}

#[test]
fn a_uniform_keeps_its_value_through_errors_and_restarts_until_its_default_is_edited() {
    let shader = |default: &str, rest: &str| format!("uniform float level{default};\n{}", solid(rest));
    let folder = Folder::with(&[("a.frag", &shader("", "level, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.enter("level value", "0.25");
    window.until_colour([0.25, 0.0, 0.0]);

    folder.write("a.frag", shader("", "level +"));
    window.until_says("a.frag:3");
    folder.write("a.frag", shader("", "0.0, level, 0.0"));
    window.until_colour([0.0, 0.25, 0.0]);
    window.idle(Duration::from_secs(1));
    drop(window);

    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([0.0, 0.25, 0.0]);
    folder.write("a.frag", shader(" = 0.5", "0.0, level, 0.0"));
    window.until_colour([0.0, 0.5, 0.0]);
}

#[test]
fn a_drag_of_a_constant_is_written_into_the_text_as_one_undo_step() {
    let text = format!("const float level = 0.0; // 0..1\n{}", solid("level, 0.0, 0.0"));
    let folder = Folder::with(&[("a.frag", &text)]);
    let mut window = Window::open(&folder, "a.frag");
    let slider = window.rect("level");
    window.drag(&[slider.lerp_inside(vec2(0.2, 0.5)), slider.center(), slider.right_center() + vec2(5.0, 0.0)]);
    window.until_colour(RED);
    assert!(window.text().starts_with("const float level = 1.0;"), "{}", window.text());

    window.press(CTRL, Key::Z);
    assert_eq!(window.text(), text);
    window.until_colour([0.0; 3]);
}

#[test]
fn a_constant_is_picked_as_a_colour_and_its_other_digits_stay() {
    let text = format!("const vec3 skyColour = vec3(0.0, 0.0, 0.123456789);\n{}", solid("skyColour"));
    let folder = Folder::with(&[("a.frag", &text)]);
    let mut window = Window::open(&folder, "a.frag");
    window.enter("skyColour r", "0.5");
    assert!(window.text().contains("vec3(0.5, 0.0, 0.123456789)"), "{}", window.text());
    window.click("skyColour colour");
    let square = window.rect("Saturation and brightness");
    window.drag(&[square.center(), square.left_top() - vec2(4.0, 4.0)]);
    window.until_colour([1.0; 3]);
}

#[test]
fn the_export_dialog_takes_the_keyboard_and_writes_a_clip() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour(RED);
    window.press(CTRL, Key::E);
    window.until_says("Smoothing");
    window.harness.run_steps(3);
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.says("Smoothing"));

    window.click("Rate and loop");
    window.enter("Loop to", "3");
    window.press(Modifiers::NONE, Key::Escape);
    window.press(CTRL, Key::E);
    window.click("GIF");
    window.enter("Frames a second", "1");
    window.harness.get_by_role_and_label(Role::Button, "Export").click();
    window.until_says("Exported");
    let clip = gif::Decoder::new(std::fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
    let hundredths: u16 = clip.into_iter().map(|frame| frame.unwrap().delay).sum();
    assert_eq!(hundredths, 300, "a clip is one turn of the loop");

    window.enter("File", "clips/b.gif");
    window.until_says(&format!("in {}", folder.path().join("clips").display()));
}

#[test]
fn a_problem_has_its_line_whatever_ends_the_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let folder = Folder::with(&[("a.frag", &solid("nothing").replace('\n', end))]);
        Window::open(&folder, "a.frag").until_says("a.frag:2");
    }
}

#[test]
fn the_clock_pauses_steps_and_resets() {
    let folder = Folder::with(&[("a.frag", &format!("uniform float time;\n{}", solid("time * 6.0, 0.0, 0.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour(RED);
    window.click("Play or pause");
    window.click("Reset");
    window.until_colour([0.0; 3]);
    // A held key's repeats all count in the frame that brings them.
    let step = Event::Key { key: Key::Period, physical_key: None, pressed: true, repeat: true, modifiers: CTRL };
    window.harness.input_mut().events.extend([step.clone(), step.clone(), step]);
    window.harness.run_steps(2);
    assert_eq!(clock(&window), 0.05);
    window.until_colour([0.3, 0.0, 0.0]);
}

#[test]
fn only_a_number_that_multiplies_time_puts_the_clock_back() {
    let uniforms = "uniform float time;\nuniform float speed = 1.0;\nuniform float power = 1.0;\n";
    let folder = Folder::with(&[("a.frag", &format!("{uniforms}{}", solid("sin(time * speed) * power, 0.0, 0.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_says("fps");
    window.enter("Clock value", "600");
    window.enter("power value", "0.5");
    assert!(clock(&window) >= 600.0);
    window.enter("speed value", "2");
    assert!(clock(&window) < 100.0);
}

#[test]
fn a_still_picture_asks_for_no_repaint() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour(RED);
    window.until("no repaint is wanted", |window| !window.harness.ctx.has_requested_repaint());
}

#[test]
fn the_mouse_and_the_resolution_are_right_at_every_scale() {
    let shader =
        format!("uniform vec2 u_mouse, u_resolution;\n{}", solid("u_mouse / u_resolution, u_resolution.y / 1000.0"));
    let folder = Folder::with(&[("a.frag", &shader)]);
    for scale in [1.0, 1.5, 2.0] {
        let launch = Launch { size: Some([300, 200]), view_only: true, ..Launch::default() };
        let mut window = Window::launch(&folder, "a.frag", launch, scale);
        window.harness.hover_at((75.0, 50.0).into());
        window.until_colour([0.25, 0.75, 0.2 * scale]);
    }
}

#[test]
fn the_picture_takes_keys_only_while_it_has_the_keyboard() {
    let code =
        "void mainImage(out vec4 o, in vec2 p) { o = vec4(texelFetch(iChannel0, ivec2(87, 2), 0).x, 0.5, 0.0, 1.0); }";
    let scene = r#"(version: 1, objects: [(fragment: "a.frag", textures: {"iChannel0": Keyboard})])"#;
    let folder = Folder::with(&[("a.frag", code), ("scene.ron", scene)]);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([0.0, 0.5, 0.0]);
    window.press(Modifiers::NONE, Key::W);
    window.press(CTRL, Key::Num2);
    window.press(Modifiers::NONE, Key::W);
    window.until_colour([1.0, 0.5, 0.0]);
}

#[test]
fn a_drag_orbits_and_an_empty_picture_says_why() {
    let vertex = "uniform float size;\nvarying vec3 p;\nvoid main() {\n p = position;\n \
                  gl_Position = projectionMatrix * modelViewMatrix * vec4(position * size, 1.0);\n}";
    let folder =
        Folder::with(&[("a.vert", vertex), ("a.frag", &format!("varying vec3 p;\n{}", solid("abs(normalize(p))")))]);
    let mut window = Window::open(&folder, "a.vert");
    window.until_says("Still 0: size");
    window.enter("size value", "1");
    window.until_colour([0.0, 0.0, 1.0]);
    let centre = window.rect("Picture").center();
    window.drag(&[centre, centre + vec2(30.0, 0.0), centre + vec2(60.0, 0.0)]);
    window.until("the side shows", |window| window.pixel(0.5, 0.5).is_some_and(|[x, y, _]| x > 60 && y < 10));
    window.command("Reset camera");
    window.until_colour([0.0, 0.0, 1.0]);
}

#[cfg(unix)]
#[test]
fn a_shader_that_took_the_engine_down_twice_opens_paused() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour(RED);
    let mut last = None;
    for _ in 0..2 {
        window
            .until("a new engine", |window| window.harness.state().engine_process().is_some_and(|id| Some(id) != last));
        window.idle(Duration::from_millis(500));
        last = window.harness.state().engine_process();
        assert!(
            std::process::Command::new("kill").args(["-9", &last.unwrap().to_string()]).status().unwrap().success()
        );
    }
    window.until_says("Try again");
    window.idle(Duration::from_secs(1));
    drop(window);

    let mut window = Window::open(&folder, "a.frag");
    window.until_says("Try again");
    assert!(window.picture().is_none());
    window.click("Try again");
    window.until_colour(RED);
}

#[test]
fn typing_and_shortcuts_in_one_slow_frame_keep_their_order() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour(RED);
    let save = Event::Key { key: Key::S, physical_key: None, pressed: true, repeat: false, modifiers: CTRL };
    window.harness.input_mut().events.extend([Event::Text("// before".into()), save, Event::Text(" after".into())]);
    window.until("all is typed", |window| window.text().starts_with("// before after"));
    assert!(std::fs::read_to_string(folder.path().join("a.frag")).unwrap().starts_with("// beforevoid"));
}

#[test]
fn a_unity_toggle_chooses_its_variant_and_is_remembered() {
    let shader = r#"Shader "A" { Properties { [Toggle] _Red ("Red", Float) = 0 } SubShader { Pass { CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma shader_feature _RED_ON
        float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }
        #ifdef _RED_ON
        fixed4 frag() : SV_Target { return fixed4(1, 0, 0, 1); }
        #else
        fixed4 frag() : SV_Target { return fixed4(0, 0, 1, 1); }
        #endif
        ENDCG } } }"#;
    let folder = Folder::with(&[("a.shader", shader)]);
    let mut window = Window::open(&folder, "a.shader");
    window.until_colour([0.0, 0.0, 1.0]);
    window.click("Red");
    window.click("On");
    window.until_colour(RED);
    window.idle(Duration::from_secs(1));
    drop(window);

    let mut window = Window::open(&folder, "a.shader");
    window.until_colour(RED);
    window.click("Reset Red");
    window.until_colour([0.0, 0.0, 1.0]);
}

#[test]
fn a_tap_within_one_frame_moves_a_slider() {
    let folder = Folder::with(&[("a.frag", &format!("uniform float level;\n{}", solid("level, 0.0, 1.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    let pos = window.rect("level").center();
    window.harness.hover_at(pos);
    window.harness.run_steps(2);
    let (button, modifiers) = (eframe::egui::PointerButton::Primary, Modifiers::NONE);
    let tap = [true, false].map(|pressed| eframe::egui::Event::PointerButton { pos, button, pressed, modifiers });
    window.harness.input_mut().events.extend(tap);
    window.until_colour([0.5, 0.0, 1.0]);
}

#[test]
fn a_uniform_follows_the_clock_in_the_window_after_a_restart_and_in_exports_until_it_is_untied() {
    let folder = Folder::with(&[("a.frag", &format!("uniform float turn;\n{}", solid("step(0.4, turn), 1.0, 0.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    window.click("Move turn");
    window.click("Follow the clock");
    window.enter("turn rate value", "0.25");
    window.until_colour([1.0, 1.0, 0.0]);
    assert!(clock(&window) >= 1.6);
    window.idle(Duration::from_secs(1));
    drop(window);

    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([1.0, 1.0, 0.0]);
    let export = |window: &mut Window, file: &str| {
        window.harness.get_by_role_and_label(Role::Button, "Export").click();
        window.until_says("Exported");
        window.until(file, |_| folder.path().join(file).exists());
        std::fs::read(folder.path().join(file)).unwrap()
    };
    window.press(CTRL, Key::E);
    window.click("GIF");
    window.enter("Frames a second", "1");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let clip = options.read_info(std::io::Cursor::new(export(&mut window, "a.gif"))).unwrap();
    let frames: Vec<_> = clip.into_iter().map(Result::unwrap).collect();
    let green: u16 = frames.iter().take_while(|frame| frame.buffer[0] < 128).map(|frame| frame.delay).sum();
    assert_eq!(green, 200, "it passes 0.4 at 1.6 seconds");
    window.click("Web page");
    let page = String::from_utf8(export(&mut window, "a.html")).unwrap();
    assert!(page.contains(r#""input":"Time""#) && page.contains(r#""scale":[0.25,"#));
    window.press(Modifiers::NONE, Key::Escape);

    window.click("Move turn");
    window.click("Stay still");
    window.until_colour(GREEN);
    assert!(!window.says("Reset turn"));
}

#[test]
fn a_uniform_follows_the_mouse_between_two_values_until_it_is_reset() {
    let folder = Folder::with(&[("a.frag", &format!("uniform vec2 spot;\n{}", solid("spot, 1.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    window.click("Move spot");
    window.click("Follow the mouse");
    window.enter("spot from x", "0.2");
    window.enter("spot to y", "0.4");
    let picture = window.rect("Picture");
    window.harness.hover_at(picture.lerp_inside(vec2(0.25, 0.25)));
    window.until_colour([0.4, 0.3, 1.0]);
    window.click("Reset spot");
    window.until_colour([0.0, 0.0, 1.0]);
}

#[test]
fn a_field_keeps_all_that_is_typed_in_the_frame_in_which_the_keyboard_leaves_it() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour(RED);
    window.press(CTRL, Key::E);
    window.click("Width");
    window.press(CTRL, Key::A);
    window.type_text("12");
    let tab =
        Event::Key { key: Key::Tab, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    let pos = window.harness.get_by_role_and_label(Role::Button, "Export").rect().center();
    let (button, modifiers) = (eframe::egui::PointerButton::Primary, Modifiers::NONE);
    let events = &mut window.harness.input_mut().events;
    events.extend([
        Event::Text("3".into()),
        tab,
        Event::Text("4".into()),
        Event::Text("5".into()),
        Event::PointerMoved(pos),
    ]);
    events.extend([true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers }));
    window.until_says("Exported");
    assert_eq!(image::image_dimensions(folder.path().join("a.png")).unwrap(), (123, 45));
}

#[test]
fn a_pass_of_an_export_has_its_errors_its_sliders_and_its_probes() {
    let folder = Folder::with(&[("toy.json", crate::workspace::sections::TOY)]);
    let mut window = Window::open(&folder, "toy.json");
    window.until_colour(RED);
    window.enter("LEVEL value", "0.5");
    window.until_colour([0.5, 0.0, 0.0]);
    assert!(window.text().contains("LEVEL = 0.5;\n"));

    window.click("Image, unsaved");
    window.select("part /", 0);
    window.press(CTRL, Key::G);
    window.until_colour([0.25; 3]);
    window.press(CTRL, Key::G);
    window.select("LEVEL", 5);
    window.type_text("LEVL");
    window.until_says("Image:4");
    window.click("Common, unsaved");
    window.click("Use LEVEL");
    window.until_says("No problems");
    window.until_colour([0.5, 0.0, 0.0]);
}

#[test]
fn the_status_bar_chooses_among_a_folders_shaders() {
    let folder = Folder::with(&[("f/a.frag", &solid("1.0, 0.0, 0.0")), ("f/b.frag", &solid("0.0, 1.0, 0.0"))]);
    let mut window = Window::open(&folder, "f");
    window.until_colour(RED);
    window.click("a.frag (1 of 2)");
    window.click("b.frag");
    window.until_colour(GREEN);
    assert!(window.says("Code of b.frag"));
}
