//! The second screen, with its real process, on an X server of the test's own.

use super::xvfb::Screen;
use crate::support::{BINARY, Folder};
use crate::workspace::rig::{BLUE, GREEN, Live, RED, open, replace, solid};
use eframe::egui::{Rect, pos2, vec2};
use fescue::controller::Report;
use fescue::controller::osc::{Message, on_loopback};
use fescue::workspace::{
    Builder, ClockCommand, ControllerCommand, Event, PictureCommand, RunCommand, ScreenCommand, ValueCommand,
};
use std::os::unix::fs::symlink;

const BLACK: [u8; 3] = [0; 3];

/// The fields end in this order.
struct Stage {
    editor: Live,
    server: Screen,
    folder: Folder,
}

impl Stage {
    fn open(shader: &str, monitor: Option<&str>) -> Self {
        let folder = Folder::with(&[("a.frag", shader)]);
        let (server, engine) = (Screen::start(folder.path()), folder.path().join("engine"));
        folder.write("engine.display", &server.display);
        symlink(BINARY, engine.with_extension("real")).unwrap();
        symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/window/on_display.sh"), &engine).unwrap();
        let editor = Live::with_engine(&folder, "a.frag", Builder::default(), engine);
        editor.apply(ScreenCommand::Open { monitor: monitor.map(String::from), editor: None });
        Self { editor, server, folder }
    }

    fn pixel(server: &Screen, [x, y]: [f32; 2]) -> [u8; 3] {
        server.region(Rect::from_min_size(pos2(x, y), vec2(1.0, 1.0)))[0]
    }

    #[track_caller]
    fn until(&mut self, at: [f32; 2], mut done: impl FnMut([u8; 3]) -> bool) {
        self.editor.until("the second screen shows it", |_| done(Self::pixel(&self.server, at)));
    }

    #[track_caller]
    fn until_colour(&mut self, colour: [u8; 3]) {
        self.until([100.0, 100.0], |pixel| pixel == colour);
    }

    #[track_caller]
    fn stays(&mut self, colour: [u8; 3]) {
        self.editor.idle();
        assert_eq!(Self::pixel(&self.server, [100.0, 100.0]), colour);
    }

    fn crash(&mut self) {
        let id = self.editor.runtime.screen_process().unwrap();
        std::process::Command::new("kill").args(["-9", &id.to_string()]).status().unwrap();
        while self.editor.runtime.screen_process() == Some(id) {
            self.editor.present();
        }
    }
}

#[test]
fn it_fills_its_monitor_and_shows_edits_but_no_error_and_no_tool() {
    let upright = "uniform vec2 u_resolution;\nvoid main() {
        gl_FragColor = gl_FragCoord.y > 0.5 * u_resolution.y ? vec4(1.0, 0.0, 0.0, 1.0) : vec4(0.2, 0.4, 0.6, 1.0);\n}";
    let mut stage = Stage::open(upright, Some("1"));
    stage.until([1279.0, 719.0], |pixel| pixel == [51, 102, 153]);
    stage.until([0.0, 359.0], |pixel| pixel == RED);
    stage.until([0.0, 360.0], |pixel| pixel == [51, 102, 153]);

    stage.editor.edit(replace("vec4(1.0, 0.0,", "vec4(0.0, 7.0,"));
    stage.until_colour(GREEN);
    let plain = stage.editor.ask(|it| it.newest_plan().unwrap().serial);
    stage.editor.apply(PictureCommand::ToggleMarks);
    stage.editor.until("the editor marks the colour", |it| it.running_plan().is_some_and(|plan| plan.serial > plain));
    stage.stays(GREEN);

    stage.editor.edit(replace("7.0", "oops"));
    stage.editor.until("the error is known", |it| it.output().has_errors());
    stage.stays(GREEN);
    stage.editor.edit(replace("oops, 0.0", "0.0, 1.0"));
    stage.until_colour(BLUE);

    stage.editor.apply(ScreenCommand::Close);
    stage.until_colour(BLACK);
}

#[test]
fn held_edits_wait_for_the_word_and_then_fade_in() {
    let mut stage = Stage::open(&solid(RED), None);
    stage.until_colour(RED);
    stage.editor.apply(ScreenCommand::HoldEdits(true));
    stage.editor.apply(ScreenCommand::Fade(0.0));
    stage.editor.edit(replace("1.0, 0.0, 0.0", "0.0, 1.0, 0.0"));
    stage.editor.until_colour(GREEN);
    stage.stays(RED);
    assert!(stage.editor.ask(|it| it.has_held_edits()));
    stage.editor.apply(RunCommand::Compile);
    stage.until_colour(GREEN);
    assert!(!stage.editor.ask(|it| it.has_held_edits()));

    // What is refused does not go by itself once it is mended.
    stage.editor.edit(replace("0.0, 1.0, 0.0", "oops"));
    stage.editor.apply(RunCommand::Compile);
    stage.editor.until("it is refused", |it| it.notice().is_some_and(|it| it.text.contains("keeps its picture")));
    stage.editor.edit(replace("oops", "0.0, 0.0, 1.0"));
    stage.editor.until_colour(BLUE);
    stage.stays(GREEN);

    stage.editor.apply(ScreenCommand::Fade(30.0));
    stage.editor.apply(RunCommand::Compile);
    stage.until([100.0, 100.0], |[red, green, blue]| {
        assert!(red == 0 && (u32::from(green) + u32::from(blue)).abs_diff(255) <= 2, "{red} {green} {blue}");
        blue > 0 && green > 0
    });
}

#[test]
fn a_controller_reaches_it_past_held_edits_and_another_project_waits() {
    let shader = "uniform float red;\nvoid main() { gl_FragColor = vec4(red, 0.0, 1.0, 1.0); }";
    let mut stage = Stage::open(shader, None);
    stage.until_colour(BLUE);
    stage.editor.apply(ScreenCommand::HoldEdits(true));
    stage.editor.apply(ScreenCommand::Fade(0.0));
    stage.folder.write("a.frag", shader.replace("0.0, 1.0,", "1.0, 0.0,"));
    stage.editor.until_colour(GREEN);
    stage.editor.apply(ControllerCommand::Osc(Some(on_loopback(0))));
    let message = Report::Osc(Ok(Message::Value("red".into(), vec![1.0])));
    stage.editor.runtime.with(|workspace| workspace.handle(Event::Controllers(vec![message])));
    stage.until_colour([255, 0, 255]);

    stage.folder.write("b.frag", solid(RED));
    stage.editor.apply(open(&stage.folder, "b.frag"));
    stage.editor.until_colour(RED);
    stage.stays([255, 0, 255]);
    stage.editor.apply(RunCommand::Compile);
    stage.until_colour(RED);
}

#[test]
fn its_feedback_outlasts_a_fade_and_is_cleared_by_a_reset() {
    // Red stays on once the clock has been past 100 seconds.
    let shader = "uniform float fGlobalTime; uniform sampler2D texPreviousFrame; out vec4 o;
        void main() { o = vec4(max(texture(texPreviousFrame, vec2(0.5)).r, step(100.0, fGlobalTime)), 1.0, 0.0, 1.0); }";
    let mut stage = Stage::open(&format!("#version 410 core\n{shader}"), None);
    stage.until_colour(GREEN);
    stage.editor.apply(ClockCommand::SetTime(100.0));
    stage.until_colour([255, 255, 0]);
    stage.editor.apply(ClockCommand::SetTime(0.0));
    stage.editor.apply(ScreenCommand::HoldEdits(true));
    stage.editor.apply(ScreenCommand::Fade(0.2));
    stage.editor.edit(replace("1.0, 0.0, 1.0", "0.0, 1.0, 1.0"));
    stage.editor.apply(RunCommand::Compile);
    stage.until_colour([255, 0, 255]);
    stage.editor.apply(ClockCommand::Reset);
    stage.until_colour(BLUE);
}

#[test]
fn a_video_shows_the_frame_at_which_the_clock_stands() {
    let mut stage =
        Stage::open("uniform sampler2D film;\nvoid main() { gl_FragColor = texture2D(film, vec2(0.5)); }", None);
    for (number, colour) in [RED, GREEN, BLUE].into_iter().enumerate() {
        image::RgbImage::from_pixel(16, 16, colour.into())
            .save(stage.folder.path().join(format!("{number}.png")))
            .unwrap();
    }
    let arguments = "-v error -framerate 1 -i %d.png -c:v ffv1 clip.mkv".split(' ');
    assert!(
        std::process::Command::new("ffmpeg")
            .args(arguments)
            .current_dir(stage.folder.path())
            .status()
            .unwrap()
            .success()
    );
    stage.editor.until_built();
    stage.editor.apply(ClockCommand::TogglePause);
    stage.editor.apply(ValueCommand::Texture { sampler: "film".into(), file: stage.folder.path().join("clip.mkv") });
    for (time, colour) in [(1.5, GREEN), (0.5, RED), (2.5, BLUE)] {
        stage.editor.apply(ClockCommand::SetTime(time));
        stage.until_colour(colour);
    }
}

#[test]
fn it_moves_while_the_editor_is_busy_and_stands_with_the_clock() {
    let shader = "uniform float u_time;\nvoid main() { gl_FragColor = vec4(fract(u_time), 1.0, 0.0, 1.0); }";
    let mut stage = Stage::open(shader, None);
    stage.until([100.0, 100.0], |[_, green, _]| green == 255);
    // Nothing in the editor can run while the workspace is held.
    stage.editor.runtime.with(|_| {
        for _ in 0..5 {
            let before = Stage::pixel(&stage.server, [100.0, 100.0]);
            stage.server.until_pixel("another frame", pos2(100.0, 100.0), |pixel| pixel != before);
        }
    });
    stage.editor.apply(ClockCommand::TogglePause);
    stage.editor.apply(ClockCommand::SetTime(7.2));
    stage.until_colour([51, 255, 0]);
    stage.stays([51, 255, 0]);
}

#[test]
fn after_a_crash_it_is_back_where_it_was_with_what_it_showed() {
    let mut stage = Stage::open(&solid(RED), None);
    stage.until_colour(RED);
    stage.server.act("search --name Fescue windowmove 700 400 windowsize 200 100");
    let is_moved = |it: &fescue::workspace::Workspace| {
        it.second_screen()
            .place
            .as_ref()
            .is_some_and(|it| (it.position, it.size) == (Some([700, 400]), Some([200, 100])))
    };
    stage.editor.until("its new place is known", is_moved);
    stage.editor.apply(ScreenCommand::HoldEdits(true));
    stage.editor.edit(replace("1.0, 0.0, 0.0", "0.0, 1.0, 0.0"));
    stage.editor.until_colour(GREEN);

    stage.crash();
    stage.editor.until("it is told", |it| it.notice().is_some_and(|it| it.text.contains("it is back")));
    stage.editor.apply(ScreenCommand::Fade(0.0));
    stage.until([700.0, 400.0], |pixel| pixel == RED);
    stage.editor.apply(RunCommand::Compile);
    stage.until([899.0, 499.0], |pixel| pixel == GREEN);
    for outside in [[699.0, 450.0], [900.0, 450.0], [800.0, 399.0], [800.0, 500.0]] {
        assert_eq!(Stage::pixel(&stage.server, outside), BLACK);
    }
}

#[test]
fn a_missing_monitor_is_told_of_and_gives_a_window() {
    let mut stage = Stage::open(&solid(BLUE), Some("HDMI-9"));
    stage.until_colour(BLUE);
    stage.editor.until("it is told", |it| it.notice().is_some_and(|it| it.text.contains("no monitor HDMI-9")));
    assert_eq!(Stage::pixel(&stage.server, [1279.0, 719.0]), BLACK);
    let first = stage.editor.ask(|it| it.second_screen().monitors[0].clone());
    stage.editor.apply(ScreenCommand::Fill(Some(first)));
    stage.until([1279.0, 719.0], |pixel| pixel == BLUE);
}
