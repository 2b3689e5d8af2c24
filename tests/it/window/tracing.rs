//! A trace in the window, driven as a user would.

use super::driver::{CTRL, Window};
use crate::support::Folder;
use crate::trace::{FEEDBACK, layers};
use eframe::egui::{Key, Modifiers, vec2};

const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

const SHADER: &str = "\
uniform vec2 resolution;
float grow(float v) {
    float next = v * 2.0;
    return next;
}
void main() {
    float size = 1.0;
    for (int i = 0; i < 4; i++) {
        size = grow(size);
    }
    bool left = gl_FragCoord.x < 0.6 * resolution.x;
    if (left) size = 0.25;
    else size = 0.75;
    gl_FragColor = vec4(size, 0.0, 1.0, 1.0);
}
";

fn traced_at(code: &str) -> (Folder, Window) {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([0.25, 0.0, 1.0]);
    window.select(code, 0);
    window.press(CTRL, Key::T);
    (folder, window)
}

#[track_caller]
fn until_step(window: &mut Window, told: &str) {
    window.until(told, |window| window.words().iter().any(|words| *words == format!("Step: {told}")));
}

#[test]
fn steps_go_into_over_out_back_and_to_the_caret() {
    let (_folder, mut window) = traced_at("size = grow");
    until_step(&mut window, "call grow");
    for (button, told) in [
        ("Step into", "grow(v = 1.0)"),
        ("Step over", "next = 2.0"),
        ("Step out", "size = 2.0"),
        ("Step backwards", "call grow"),
        ("Step over", "size = 2.0"),
    ] {
        window.click(button);
        until_step(&mut window, told);
    }
    window.select("float next", 0);
    window.press(CTRL_SHIFT, Key::T);
    until_step(&mut window, "next = 4.0");
    assert!(window.says("v = 2.0") && window.says("2 of 4") && !window.says("size = 2.0"), "{:?}", window.words());

    window.select("else size", 0);
    window.press(CTRL_SHIFT, Key::T);
    window.until_says("That line did not run");
    window.press(CTRL, Key::T);
    window.until("the trace ends", |window| !window.says("Step: "));
}

#[test]
fn the_place_is_kept_through_an_iteration_an_edit_and_a_loop_that_gets_shorter() {
    let (_folder, mut window) = traced_at("float next");
    until_step(&mut window, "next = 2.0");
    let slider = window.rect("Iteration of for (int i = 0; i < 4; i++)");
    window.drag(&[slider.right_center() - vec2(2.0, 0.0)]);
    until_step(&mut window, "next = 16.0");

    for (old, length, new, told) in [
        ("float grow", 0, "// Two more\n// lines.\n", "next = 16.0"),
        ("2.0;", 3, "3.0", "next = 81.0"),
        ("4; i++", 1, "2", "next = 9.0"),
        ("2; i++", 1, "9", "next = 81.0"),
    ] {
        window.select(old, length);
        window.harness.event(eframe::egui::Event::Paste(new.into()));
        until_step(&mut window, told);
    }
}

#[test]
fn a_second_pixel_parts_at_the_branch() {
    let (_folder, mut window) = traced_at("float size");
    until_step(&mut window, "size = 1.0");
    window.click("Second point");
    window.until_says("the same steps and values");
    let picture = window.rect("Picture");
    window.drag(&[
        picture.lerp_inside(vec2(0.55, 0.5)),
        picture.lerp_inside(vec2(0.7, 0.5)),
        picture.lerp_inside(vec2(0.9, 0.5)),
    ]);
    window.click("Go to where they part");
    until_step(&mut window, "left is true");
    window.until_says("part ways here");

    // The first pixel joins the second, and takes the other branch.
    window.drag(&[picture.lerp_inside(vec2(0.8, 0.2))]);
    until_step(&mut window, "left is false");
}

#[test]
fn a_read_leads_to_the_pass_that_wrote_the_texel_and_to_the_frame_before() {
    let folder = Folder::with(&[
        (
            "sum.frag",
            "uniform sampler2D sum;\nvec4 at(sampler2D s) { return texelFetch(s, ivec2(2, 3), 0); }\n\
            void main() { gl_FragColor = vec4(gl_FragCoord.xy, at(sum).z + 1., 1.); }",
        ),
        (
            "show.frag",
            "uniform sampler2D sum;\nvoid main() { vec4 m = texelFetch(sum, ivec2(7, 9), 0); gl_FragColor = m / m; }",
        ),
        ("scene.ron", FEEDBACK),
    ]);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([1.0; 3]);
    window.press(Modifiers::NONE, Key::F5);
    window.press(Modifiers::SHIFT, Key::F5);
    window.command("Next tab");
    window.select("texelFetch", 0);
    window.press(CTRL, Key::T);
    until_step(&mut window, "main()");
    window.click("Step over");
    until_step(&mut window, "texelFetch at (7, 9) gives (7.5, 9.5, 1.0, 1.0)");
    window.press(CTRL, Key::Period);
    until_step(&mut window, "texelFetch at (7, 9) gives (7.5, 9.5, 2.0, 1.0)");

    window.click("Go to where `sum` got this texel");
    until_step(&mut window, "gl_FragColor = (7.5, 9.5, 2.0, 1.0)");
    window.select("texelFetch", 0);
    window.click("Go to where `sum` got this texel, a frame ago");
    until_step(&mut window, "gl_FragColor = (2.5, 3.5, 1.0, 1.0)");
    window.click("Back to the read");
    until_step(&mut window, "texelFetch at (2, 3) gives (2.5, 3.5, 1.0, 1.0)");
}

#[test]
fn a_fragment_is_chosen_and_a_vertex_is_taken_from_the_picture() {
    let folder = layers();
    let mut window = Window::open(&folder, "scene.ron");
    window.until_colour([1.0, 0.0, 0.0]);
    window.click("a.frag");
    window.select("void main", 0);
    window.press(CTRL, Key::T);
    until_step(&mut window, "main()");
    window.click("Step over");
    until_step(&mut window, "l = 1");
    window.click("Fragment");
    window.click("4. primitive 3, discarded");
    until_step(&mut window, "l = 3");

    window.click("Vertex");
    window.until_says("gl_VertexID = ");
    window.enter("Vertex number", "7");
    window.until_says("gl_VertexID = 7");
}

#[test]
fn find_first_nan_lands_on_the_step_and_names_the_operation() {
    let code = "float keep(float v) { return v; }\nvoid main() {\n    float x = gl_FragCoord.y < 1.0 && gl_FragCoord.x == 5.5 ? -4.0 : 4.0;\n    \
        float root = keep(1.0 + sqrt(x));\n    gl_FragColor = vec4(0.0, root, 0.0, 1.0);\n}\n";
    let folder = Folder::with(&[("a.frag", code)]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([0.0, 1.0, 0.0]);
    window.command("Find first NaN");
    window.until_says("`sqrt` makes the NaN in `sqrt(x)`, with x = -4.0.");
    assert!(window.says("5, 0") && window.says("Line 4,"), "{:?}", window.words());
}

#[test]
fn the_later_part_of_a_long_run_keeps_the_stack_and_the_variables() {
    let code = "uniform vec2 resolution;
        void count(int by) {
            int iterations = gl_FragCoord.xy == floor(resolution / 2.0) + 0.5 ? 20000 : 1;
            ivec4 sum = ivec4(0);
            for (int i = 0; i < iterations; i++) sum += by;
        }
        void main() { count(3); gl_FragColor = vec4(1.0); }";
    let folder = Folder::with(&[("a.frag", code)]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([1.0; 3]);
    window.press(CTRL, Key::T);
    window.until_says("this is part 1 of 2");
    window.click("Later part");
    window.until_says("this is part 2 of 2");
    assert!(
        ["by = 3", "iterations = 20000", "of 20000", "main"].iter().all(|it| window.says(it)),
        "{:?}",
        window.words()
    );
}
