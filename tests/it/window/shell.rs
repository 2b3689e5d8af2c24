//! The window round the work: gallery, lesson, dropped files, closing, layout and labels.

use super::driver::{CTRL, Window, solid};
use crate::support::Folder;
use eframe::egui::{self, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use fescue::ui::Launch;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn drop_file(window: &mut Window, path: PathBuf) {
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
}

#[test]
fn an_empty_folder_is_filled_from_the_gallery_and_is_then_recent() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path().join("meadow")).unwrap();
    let mut window = Window::open(&folder, "meadow");
    window.click("Blank example");
    window.until("it runs", |window| window.picture().is_some() && window.text().contains("main"));
    assert!(folder.path().join("meadow/scene.ron").exists());

    window.command("Grass lesson");
    window.until_says("Step 1 of");
    window.click("Examples");
    window.click("meadow");
    window.until("it is open again", |window| window.says("Saved") && !window.says("Step 1 of"));
}

#[test]
fn each_step_of_the_lesson_has_its_probe_one_click_away() {
    let folder = Folder::with(&[]);
    let launch = Launch { size: Some([1024, 640]), ..Launch::default() };
    let mut window = Window::launch(&folder, "example:lesson-1-slide", launch, 1.0);
    for step in 1..=6 {
        window.until_says(&format!("Step {step} of 6"));
        let button = window.words().into_iter().find(|words| words.starts_with("Look at ")).unwrap();
        window.click(&button);
        window.until("the legend names it", |window| {
            window.says("min ") && window.words().iter().any(|words| *words == button["Look at ".len()..])
        });
        window.click(if step < 6 { "Next" } else { "Finish" });
    }
}

#[test]
fn dropped_images_and_shaders_do_the_obvious_thing() {
    let textured = format!("uniform sampler2D photo;\n{}", solid("texture2D(photo, vec2(0.5)).rgb"));
    let scene = r#"(version: 1, objects: [(fragment: "b.frag")]) // mine"#;
    let folder = Folder::with(&[("a.frag", &textured), ("other/b.frag", &textured), ("other/scene.ron", scene)]);
    for (name, colour) in [("blue.png", [0u8, 0, 255]), ("green.PNG", [0, 255, 0])] {
        image::RgbImage::from_pixel(2, 2, colour.into()).save(folder.path().join(name)).unwrap();
    }
    let mut window = Window::open(&folder, "a.frag");
    window.until_says("Image for photo");
    drop_file(&mut window, folder.path().join("blue.png"));
    window.until_colour([0.0, 0.0, 1.0]);

    drop_file(&mut window, folder.path().join("other/scene.ron"));
    window.until_says("a.frag.ron has unsaved changes");
    window.click("Don't save");
    window.until("the scene is open", |window| window.says("b.frag") && window.says("Image for photo"));
    drop_file(&mut window, folder.path().join("green.PNG"));
    window.until_colour([0.0, 1.0, 0.0]);
    window.command("Save all");
    let saved = std::fs::read_to_string(folder.path().join("other/scene.ron")).unwrap();
    assert!(saved.contains("green.PNG") && saved.ends_with("// mine"), "{saved}");
}

#[test]
fn the_host_is_named_and_can_be_overridden_and_a_pair_can_go_on_the_grass() {
    let vertex = "uniform float time;\nvoid main() {\n    vec3 p = position + vec3(0.1 * sin(time) * uv.y, 0.0, 0.0);\n    \
                  gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);\n}\n";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", &solid("1.0, 0.0, 1.0"))]);
    let mut window = Window::open(&folder, "a.vert");
    window.until_colour([1.0, 0.0, 1.0]);
    let corner = window.pixel(0.02, 0.98);
    window.click("Put it on the grass field");
    window.until("the sky shows", |window| window.pixel(0.02, 0.98) != corner);
    window.until("the tufts stand in front of the land", |window| window.pixel(0.5, 0.1) == Some([255, 0, 255]));
    assert!(!window.says("land.frag"), "the field's own files get no tabs");
    window.command("Put it on the grass field");

    window.click("three.js");
    window.click("Shadertoy");
    window.until_says("Shadertoy (chosen)");
}

#[test]
fn any_buffer_can_be_viewed() {
    let scene = r#"(version: 1, passes: [(buffer: "heat", objects: [(fragment: "heat.frag")])],
                    objects: [(fragment: "a.frag")])"#;
    let (heat, last) =
        (solid("0.0, 0.5, 1.0"), format!("uniform sampler2D heat;\n{}", solid("texture2D(heat, vec2(0.5)).bgr")));
    let folder = Folder::with(&[("scene.ron", scene), ("heat.frag", &heat), ("a.frag", &last)]);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([1.0, 0.5, 0.0]);
    window.click("Buffer");
    window.click("heat");
    window.until_colour([0.0, 0.5, 1.0]);
}

#[test]
fn closing_asks_about_unsaved_text() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([1.0, 0.0, 0.0]);
    window.type_text("// kept ");
    let sent = |window: &Window, command| {
        window.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&command)
    };
    window.harness.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.harness.step();
    assert!(sent(&window, ViewportCommand::CancelClose));

    window.rect("Save");
    window.harness.get_by_label("Save").click_accesskit();
    window.until("it closes", |window| sent(window, ViewportCommand::Close));
    assert!(std::fs::read_to_string(folder.path().join("a.frag")).unwrap().starts_with("// kept"));
}

#[test]
fn the_layout_and_the_theme_are_remembered() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    let edge = window.rect("Width of the code").center();
    window.drag(&[edge, edge - vec2(50.0, 0.0), edge - vec2(100.0, 0.0)]);
    window.command("Light theme");
    window.idle(Duration::from_secs(1));
    drop(window);

    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([1.0, 0.0, 0.0]);
    assert!((window.rect("Picture").left() - (edge.x - 100.0)).abs() <= 1.0);
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Light);
    window.press(Modifiers::NONE, Key::F11);
    assert_eq!(window.rect("Picture").width(), window.harness.ctx.content_rect().width());
    window.type_text("// live ");
    assert!(window.text().starts_with("// live"));
}

#[test]
fn every_control_has_a_name_and_lies_in_the_window_at_every_size() {
    let uniforms =
        "uniform float time;\nuniform bool on;\nuniform int count;\nuniform vec3 colour;\nuniform sampler2D image;\n";
    let folder = Folder::with(&[("a.frag", &format!("{uniforms}{}", solid("colour + 1.0")))]);
    for (size, scale) in [([1024, 640], 1.0), ([1280, 720], 1.5), ([1920, 1080], 2.0)] {
        let mut window = Window::launch(&folder, "a.frag", Launch { size: Some(size), ..Launch::default() }, scale);
        let check = |window: &mut Window, sign: &str| {
            window.until_says(sign);
            window.harness.run_steps(2);
            window.harness.check_accessibility();
            let inputs = window
                .harness
                .root()
                .children_recursive()
                .filter(|node| egui::accessibility::is_input(node.accesskit_node().role()));
            for node in inputs {
                assert!(node.rect().right() <= size[0] as f32 * scale + 1.0, "{node:?} at {size:?}");
            }
        };
        check(&mut window, "Image for image");
        window.select("colour + 1.0", 0);
        window.press(CTRL, Key::G);
        check(&mut window, "min (");
        for (command, sign) in
            [("Examples", "Grass example"), ("Generated", "a.frag (fragment)"), ("All commands", "Wireframe")]
        {
            window.command(command);
            check(&mut window, sign);
            window.press(Modifiers::NONE, Key::Escape);
        }
    }
}

fn paste(window: &mut Window, text: &str) {
    window.until("the code is there", |window| window.says("Code of main."));
    window.harness.run_steps(2);
    window.harness.event(egui::Event::Paste(text.into()));
    window.harness.run_steps(2);
}

const VERTEX: &str = "varying float shade;
void main() { shade = 0.5; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";

#[test]
fn a_pair_is_pasted_into_a_new_project_in_either_order_and_saved_whole() {
    let fragment = format!("varying float shade;\n{}", solid("shade, 0.0, 1.0"));
    for texts in [[VERTEX, &fragment], [&fragment, VERTEX]] {
        let folder = Folder::with(&[]);
        let mut window = Window::open(&folder, "example:blank");
        for text in texts {
            paste(&mut window, text);
            assert_eq!(window.text(), text);
        }
        window.until_colour([0.5, 0.0, 1.0]);
        window.press(CTRL, Key::S);
        window.enter("Folder", folder.path().join("mine").to_str().unwrap());
        let saved = |name| std::fs::read_to_string(folder.path().join("mine").join(name)).unwrap();
        assert_eq!(["main.vert", "main.frag"].map(saved), [VERTEX, &fragment]);
    }
}

#[test]
fn a_pasted_shader_keeps_its_values_when_its_other_half_comes() {
    let folder = Folder::with(&[]);
    let mut window = Window::open(&folder, "example:blank");
    paste(&mut window, &format!("uniform float level;\n{}", VERTEX.replace("0.5", "level")));
    window.enter("level value", "0.25");
    paste(&mut window, &format!("varying float shade;\n{}", solid("shade, 0.0, 1.0")));
    window.until_colour([0.25, 0.0, 1.0]);
}

#[test]
fn a_page_or_a_unity_shader_is_pasted_as_one_and_edited_text_is_not_lost_to_it() {
    let page = format!("<script type='x-shader/x-fragment'>{}</script>", solid("0.0, 1.0, 0.0"));
    let unity = r#"Shader "A" { SubShader { Pass { CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }
        fixed4 frag() : SV_Target { return fixed4(1, 1, 0, 1); }
        ENDCG } } }"#;
    let folder = Folder::with(&[]);
    let mut window = Window::open(&folder, "example:blank");
    paste(&mut window, &page);
    window.until_colour([0.0, 1.0, 0.0]);

    window.press(CTRL, Key::A);
    paste(&mut window, unity);
    window.until_says("main.html has unsaved changes");
    window.click("Don't save");
    window.until_colour([1.0, 1.0, 0.0]);
    assert!(window.says("Code of main.shader"));
}

#[test]
fn a_piece_of_code_is_pasted_at_the_caret_and_so_is_anything_in_a_file_with_a_name() {
    let folder = Folder::with(&[("main.frag", &solid("1.0, 0.0, 0.0"))]);
    for (project, text) in [("example:blank", "float twice(float x) { return x + x; }\n"), ("main.frag", VERTEX)] {
        let mut window = Window::open(&folder, project);
        window.until_says("Code of main.frag");
        let wanted = format!("{text}{}", window.text());
        paste(&mut window, text);
        assert_eq!(window.text(), wanted);
    }
}

#[test]
fn every_kind_of_missing_file_is_created_as_something_that_runs() {
    for name in ["a.frag", "a.vert", "a.html", "a.shader"] {
        let folder = Folder::with(&[]);
        let mut window = Window::open(&folder, name);
        window.click(&format!("Create {name}"));
        window.until("it runs", |window| window.picture().is_some() && window.says("Compiled"));
    }
}

#[test]
fn the_scene_panel_outlasts_the_scenes_tab_and_a_visit_to_probe() {
    let scene = r#"(version: 1, objects: [(fragment: "a.frag")])"#;
    let folder = Folder::with(&[("scene.ron", scene), ("a.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "scene.ron");
    window.click("scene.ron");
    window.press(CTRL, Key::W);
    window.press(CTRL, Key::Num5);
    window.press(CTRL, Key::G);
    window.press(CTRL, Key::Num4);
    assert!(window.says("Blending") && !window.says("scene.ron"), "{:?}", window.words());
    assert!(window.says("Contours"), "a probe in use has its own column");
    window.press(CTRL, Key::G);
    assert!(window.says("Blending") && !window.says("See any value as a picture."), "an idle one takes no room");
}

#[test]
fn of_a_thousand_controls_only_those_near_the_view_are_laid_out() {
    let uniforms: String = (0..1000).map(|index| format!("uniform float u{index};\n")).collect();
    let folder = Folder::with(&[("a.frag", &(uniforms + &solid("u999, 0.0, 1.0")))]);
    let mut window = Window::open(&folder, "a.frag");
    let panel = window.rect("u0 value").center();
    assert!(!window.says("u40 value"));

    // A slider, a field and two buttons in each row.
    window.press(CTRL, Key::Num3);
    (0..160).for_each(|_| window.press(Modifiers::NONE, Key::Tab));
    assert!(window.rect("u38 value").bottom() < 720.0);

    window.harness.hover_at(panel);
    let (unit, phase, source) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
    let (delta, modifiers) = (vec2(0.0, -1e5), Modifiers::NONE);
    window.harness.event(egui::Event::MouseWheel { unit, delta, phase, source, modifiers });
    window.until_says("u999 value");
    window.harness.run_steps(60);
    window.enter("u999 value", "0.5");
    window.until_colour([0.5, 0.0, 1.0]);
}

#[test]
fn a_project_whose_programs_are_compiled_already_is_not_left_starting() {
    let folder = Folder::with(&[("a.frag", &solid("1.0, 0.0, 0.0")), ("b.frag", &solid("1.0, 0.0, 0.0"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([1.0, 0.0, 0.0]);
    drop_file(&mut window, folder.path().join("b.frag"));
    window.until("it runs", |window| window.says("Code of b.frag") && window.says("Compiled"));
}
