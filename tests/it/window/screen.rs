//! The real window, on an X server of the test's own.

use super::driver::{Window, is_near, solid};
use super::xvfb::Screen;
use crate::support::Folder;
use eframe::egui::{Pos2, Rect};

fn point_at(screen: &mut Screen, at: Pos2) {
    screen.act(&format!("mousemove {:.0} {:.0}\nsleep 0.15", at.x, at.y));
}

#[track_caller]
fn until_colour(screen: &Screen, at: Pos2, colour: [f32; 3]) {
    screen.until_pixel(&format!("{colour:?}"), at, |pixel| is_near(pixel, colour));
}

#[test]
fn the_real_window_follows_a_save_an_error_a_slider_and_the_toggle() {
    let shader = |colour| {
        format!("uniform float level; // 0..1\n{}", solid(colour)).replace("{\n", "{\n    float testValue = 0.4;\n")
    };
    let folder = Folder::with(&[("a.frag", &shader("level, 0.0, 1.0"))]);
    // The harness lays the window out in the same way, and can say where things are.
    let mut model = Window::open(&folder, "a.frag");
    let (picture, slider) = (model.rect("Picture").center(), model.rect("level"));
    let problems = model.rect("Height of the problems");
    let problems = Rect::from_min_size(problems.left_bottom(), (300.0, 26.0).into());
    drop(model);
    let is_red = |[red, green, _]: &[u8; 3]| red.saturating_sub(*green) > 70;

    let mut screen = Screen::start(folder.path());
    let _editor = screen.open(folder.command().arg("a.frag"));
    until_colour(&screen, picture, [0.0, 0.0, 1.0]);
    screen.focus();
    std::fs::rename(folder.write("a.tmp", shader("level, 1.0, 0.0")), folder.path().join("a.frag")).unwrap();
    until_colour(&screen, picture, [0.0, 1.0, 0.0]);

    folder.write("a.frag", shader("level, oops, 0.0"));
    screen.until("an error is listed", problems, |pixels| pixels.iter().any(is_red));
    until_colour(&screen, picture, [0.0, 1.0, 0.0]);
    folder.write("a.frag", shader("level, 0.5, 0.0"));
    screen.until("the error goes", problems, |pixels| !pixels.iter().any(is_red));

    point_at(&mut screen, slider.center());
    screen.act("mousedown 1\nsleep 0.15");
    point_at(&mut screen, slider.right_center());
    until_colour(&screen, picture, [1.0, 0.5, 0.0]);
    screen.act("mouseup 1\nkey ctrl+g");
    until_colour(&screen, picture, [0.4; 3]);
    screen.act("key ctrl+g");
    until_colour(&screen, picture, [1.0, 0.5, 0.0]);
}
