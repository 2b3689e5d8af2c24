//! The window gives the command line's answers, and marks bad colour.

use super::{Driver, profile, runs};
use crate::support::Folder;
use crate::window::driver::{CTRL, Window};
use crate::workspace::rig::{Live, replace};
use eframe::egui::{Key, Modifiers, Shape, vec2};
use fescue::workspace::{ClockCommand, Mark, PictureCommand, Workspace};

const SHADER: &str = "\
uniform float time;
float march(float s) {
    for (int i = 0; i < int(gl_FragCoord.x) + 3; i++)
        s += sin(s + time);
    return s;
}
void main() {
    gl_FragColor = vec4(1.0, 0.0, 1e-9 * march(1.0), 1.0);
}
";

fn runs_of(workspace: &Workspace, line: usize) -> Option<u64> {
    let cost = workspace.output().cost.as_ref()?.as_ref().unwrap();
    let is_fresh = !cost.is_behind(workspace.analysis()?);
    cost.profile.lines.iter().find(|it| it.number == line && is_fresh).map(|line| line.runs)
}

fn has_tools(workspace: &Workspace) -> bool {
    let plan = workspace.newest_plan().and_then(|entry| entry.prepared.as_ref()).map(|it| &it.plan);
    plan.is_some_and(|plan| plan.draws().any(|(_, draw)| !draw.shaders.tools.is_empty()))
}

#[test]
fn a_moving_picture_is_profiled_as_the_command_does_and_again_after_an_edit() {
    let folder = Folder::with(&[("a.frag", SHADER)]);
    let wanted = runs(&profile(&folder, Driver::Newest, "a.frag --size 32x32"), "a.frag", 4);
    assert_eq!(wanted, 32 * (3..35).sum::<u64>());
    let mut live = Live::open(&folder, "a.frag");
    live.until_colour([255, 0, 0]);
    assert!(!live.ask(has_tools));
    live.apply(PictureCommand::ToggleCost);
    live.until("the first profile", |it| runs_of(it, 4) == Some(wanted));
    live.edit(replace("+ 3", "+ 13"));
    live.until("the edit's profile", |it| runs_of(it, 4) == Some(wanted + 10 * 32 * 32));

    // Off, nothing is left of it. On again, the same still frame is reported again.
    live.apply(ClockCommand::TogglePause);
    for _ in 0..2 {
        live.apply(PictureCommand::ToggleCost);
        live.until("it is off", |it| !has_tools(it) && it.output().cost.is_none());
        live.apply(PictureCommand::ToggleCost);
        live.until("it is back", |it| runs_of(it, 4).is_some());
    }
}

#[test]
fn a_lowered_picture_is_profiled_at_full_size_and_a_row_leads_to_its_code() {
    let folder = Folder::with(&[("a.frag", &SHADER.replace("int(gl_FragCoord.x) + 3", "int(gl_FragCoord.x) / 2"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_says(" ms");
    window.press(Modifiers::SHIFT, Key::F7);
    window.until_says("march: ");
    let words = window.words();
    let size = words.iter().find_map(|words| words.split_once(" ms at ").filter(|it| it.1.contains('×'))).unwrap().1;
    assert!(words.iter().any(|words| words.starts_with(size)), "{size} {words:?}");
    let row = words.iter().find(|words| words.starts_with("a.frag:")).unwrap();
    assert!(row.starts_with("a.frag:4: "), "{words:?}");
    assert_eq!(window.textures_named("miniature").len(), 1);
    window.press(Modifiers::NONE, Key::F5);
    // The figures in a row's name change until the paused frame has been measured.
    window.until("the caret is on the line", |window| {
        use egui_kittest::kittest::Queryable;
        window.harness.query_all_by_label_contains("a.frag:4: ").for_each(|row| row.click());
        window.says("Line 4, column 9")
    });
}

/// Where the heat map comes in the order of painting.
fn heat_map(window: &Window) -> Option<usize> {
    let textures = window.harness.ctx.tex_manager();
    let is_map = |id| textures.read().meta(id).is_some_and(|meta| meta.name == "miniature");
    window.harness.output().shapes.iter().position(|it| is_map(it.shape.texture_id()))
}

#[test]
fn the_heat_map_lies_under_the_bar_of_a_comparison_and_is_not_stretched() {
    let folder = Folder::with(&[("a.frag", &SHADER.replace("int(gl_FragCoord.x) + 3", "int(gl_FragCoord.x) / 50"))]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([1.0, 0.0, 0.0]);
    window.press(CTRL | Modifiers::SHIFT, Key::B);
    window.press(Modifiers::SHIFT, Key::F7);
    window.until("the map", |window| heat_map(window).is_some());
    let is_button = |shape: &Shape| matches!(shape, Shape::Text(text) if text.galley.text() == "Hold again");
    let button = window.harness.output().shapes.iter().position(|it| is_button(&it.shape));
    assert!(heat_map(&window) < button, "{button:?}");

    window.harness.set_size(vec2(1280.0, 500.0));
    window.harness.step();
    assert_eq!(heat_map(&window), None);
    window.until("the map of the new size", |window| heat_map(window).is_some());
}

#[test]
fn bad_colour_is_marked_and_the_rest_is_left_alone() {
    let code = "uniform float zero;\nvoid main() {\nint band = int(gl_FragCoord.x) / 24;\nfloat v = 0.5;\n\
                if (band == 0) v = zero / zero;\nif (band == 1) v = -1.0 / zero;\nif (band == 2) v = -0.1;\n\
                if (band == 3) v = 1.1;\nif (band == 4) v = 1.0;\ngl_FragColor = vec4(0.2, v, 0.0, 1.0);\n}";
    let folder = Folder::with(&[("a.frag", code)]);
    let mut window = Window::open(&folder, "a.frag");
    window.until_colour([0.2, 0.5, 0.0]);
    window.press(CTRL, Key::F8);
    let marks = [Mark::Nan, Mark::Infinity, Mark::Below, Mark::Above];
    window.until("the marks", |window| {
        let picture = window.picture().unwrap();
        let is_right = |(x, y): (usize, usize)| {
            let got = picture[(x, picture.height() - 1 - y)];
            let wanted = marks.get(x / 24).map_or([51, 255, 0], |mark| mark.colour(x as u32, y as u32));
            [got.r(), got.g(), got.b()] == wanted
        };
        picture.width() > 300 && (0..120).flat_map(|x| (0..12).map(move |y| (x, y))).all(is_right)
    });
    window.until_colour([0.2, 0.5, 0.0]);
    assert!(window.says("above 1"));
    window.press(CTRL, Key::F8);
    window.until("no marks", |window| window.pixel(0.0, 0.5) == Some([51, 0, 0]));
}
