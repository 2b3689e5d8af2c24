//! A beside now, with two real engines.

use super::rig::{BLUE, GREEN, Live, PATIENCE, RED, open, replace, solid};
use crate::support::Folder;
use fescue::workspace::{Arrangement, ClockCommand, CompareCommand, Picture, PictureCommand, Workspace};

fn middle(picture: &Picture) -> [u8; 3] {
    let [width, height] = picture.size;
    let [red, green, blue, _] = picture.pixels[(height / 2 * width + width / 2) as usize].to_ne_bytes();
    [red, green, blue]
}

fn held_colour(workspace: &Workspace) -> Option<[u8; 3]> {
    workspace.comparison().picture().map(|picture| middle(picture))
}

fn frame_number(workspace: &Workspace) -> u32 {
    workspace.output().frame.as_ref().map_or(0, |frame| frame.number)
}

#[test]
fn a_keeps_its_code_and_has_a_process_only_while_it_is_shown() {
    let folder = Folder::with(&[("a.frag", &solid(RED)), ("b.frag", &solid(BLUE))]);
    let mut live = Live::open(&folder, "a.frag");
    live.until_colour(RED);
    assert_eq!(live.runtime.held_process(), None);
    live.apply(CompareCommand::Hold);
    live.edit(replace("1.0, 0.0, 0.0", "0.0, 1.0, 0.0"));
    live.until_colour(GREEN);
    live.until("A is red", |it| held_colour(it) == Some(RED));
    assert!(live.runtime.held_process().is_some());

    live.apply(CompareCommand::Arrange(Arrangement::Difference));
    live.until_colour([255, 255, 0]);
    let difference = live.ask(|it| it.comparison().difference()).unwrap();
    assert_eq!((difference.share, difference.largest), (1.0, 255));
    live.apply(CompareCommand::Toggle);
    live.until_colour(GREEN);
    live.idle();
    assert_eq!(live.runtime.held_process(), None);

    live.apply(fescue::workspace::SaveCommand::SaveAll);
    live.apply(open(&folder, "b.frag"));
    live.until_colour(BLUE);
    live.apply(CompareCommand::Toggle);
    live.until_colour([255, 0, 255]);
}

#[test]
fn the_clock_and_the_mouse_reach_a_though_now_reads_neither() {
    let code = "uniform float time; uniform vec2 mouse;\nvoid main() { gl_FragColor = vec4(time, mouse.x, 0.0, 1.0); }";
    let folder = Folder::with(&[("a.frag", code)]);
    let mut live = Live::open(&folder, "a.frag");
    live.until("it runs", |it| frame_number(it) > 0);
    live.apply(CompareCommand::Hold);
    live.edit(replace("time, mouse.x, 0.0", "0.0, 0.0, 1.0"));
    live.until_colour(BLUE);
    live.apply(ClockCommand::SetTime(0.0));
    live.until("the clock runs for A", |it| it.clock().time > 0.1);
    live.apply(ClockCommand::TogglePause);
    live.apply(ClockCommand::SetTime(0.2));
    live.apply(PictureCommand::Mouse { position: [0.4, 0.5], down: false });
    live.until("A follows", |it| held_colour(it) == Some([51, 102, 0]));
}

/// Its buffer adds up the times and the pointer positions that it has seen, so any step that one side alone takes shows for ever.
#[test]
fn feedback_takes_the_same_steps_on_both_sides_though_one_is_slower() {
    let add = "uniform sampler2D sum; uniform float time; uniform vec2 mouse;\nvoid main() {
        float idle = 0.0; for (int i = 0; i < 4000; i++) idle += sin(float(i) + time + gl_FragCoord.x);
        gl_FragColor = vec4(fract(texture2D(sum, vec2(0.5)).r + 7.0 * time + mouse.x + 0.3), 0.0, 0.0, idle); }";
    let show = "uniform sampler2D sum;\nvoid main() { gl_FragColor = vec4(texture2D(sum, vec2(0.5)).rgb, 1.0); }";
    let scene = r#"(passes: [(buffer: "sum", objects: [(fragment: "add.frag")])], objects: [(fragment: "show.frag")])"#;
    let folder = Folder::with(&[("add.frag", add), ("show.frag", show), ("scene.ron", scene)]);
    let mut live = Live::open(&folder, "scene.ron");
    live.until("it has a past", |it| frame_number(it) > 5);
    live.apply(CompareCommand::Arrange(Arrangement::Difference));
    live.apply(fescue::workspace::TextCommand::ShowFile(folder.path().join("add.frag")));
    live.edit(replace("4000", "1"));
    live.until_built();
    let assert_same = |workspace: &Workspace| {
        let difference = workspace.comparison().difference();
        assert!(difference.is_none_or(|it| it.largest == 0), "{difference:?} in frame {}", frame_number(workspace));
        difference.is_some()
    };
    live.until("both have started", |it| assert_same(it) && frame_number(it) > 0);
    let started = std::time::Instant::now();
    while !live.ask(|it| assert_same(it) && frame_number(it) > 30) {
        assert!(started.elapsed() < PATIENCE);
        live.apply(PictureCommand::Mouse { position: [started.elapsed().as_secs_f32().fract(), 0.5], down: false });
        live.present();
    }
    // The last position must have been drawn before the clock stops.
    let last = live.ask(frame_number);
    live.until("the pointer rests", |it| assert_same(it) && frame_number(it) > last + 2);
    // Steps come faster than either can draw them.
    for _ in 0..40 {
        live.apply(ClockCommand::Advance(1.0));
    }
    let has_caught_up =
        |it: &Workspace| it.output().frame.as_ref().is_some_and(|frame| frame.of.time == it.clock().time);
    live.until("both have stepped", |it| assert_same(it) && has_caught_up(it));
    assert!(live.ask(frame_number) > 30, "they stayed in step with no reset");
}

#[test]
fn comparing_ends_with_a_reason_when_a_cannot_be_drawn() {
    let code = "uniform sampler2D leaf;\nvoid main() { gl_FragColor = texture2D(leaf, vec2(0.5)); }";
    let scene = r#"(objects: [(fragment: "a.frag", textures: { "leaf": "leaf.png" })])"#;
    let folder = Folder::with(&[("a.frag", code), ("scene.ron", scene), ("b.frag", &solid(BLUE))]);
    image::RgbImage::from_pixel(2, 2, image::Rgb(GREEN)).save(folder.path().join("leaf.png")).unwrap();
    let mut live = Live::open(&folder, "scene.ron");
    live.until_colour(GREEN);
    live.apply(CompareCommand::Hold);
    live.until("A is drawn", |it| held_colour(it) == Some(GREEN));
    live.apply(open(&folder, "b.frag"));
    live.until_colour(BLUE);
    std::fs::remove_file(folder.path().join("leaf.png")).unwrap();
    live.apply(CompareCommand::Toggle);
    live.until("it says why", |it| {
        it.notice().is_some_and(|it| it.text.contains("A cannot be drawn") && it.text.contains("leaf.png"))
    });
    assert!(!live.ask(|it| it.comparison().is_on()));
}
