//! Holding a moment as A, with the keys and the bar over the picture.

use super::driver::{CTRL, Window, is_near};
use crate::support::Folder;
use eframe::egui::{Key, Modifiers, vec2};

fn held_colour(window: &Window) -> Option<[u8; 3]> {
    let colour = window.textures_named("held").pop()?.pixels()[0];
    Some([colour.r(), colour.g(), colour.b()])
}

#[test]
fn a_keeps_its_values_through_a_wipe_a_split_and_a_difference() {
    let folder =
        Folder::with(&[("a.frag", "uniform float k;\nvoid main() { gl_FragColor = vec4(k, 0.0, 0.0, 1.0); }")]);
    let mut window = Window::open(&folder, "a.frag");
    window.enter("k value", "0.25");
    window.until_colour([0.25, 0.0, 0.0]);
    window.press(CTRL | Modifiers::SHIFT, Key::B);
    window.enter("k value", "0.75");
    window.until_colour([0.75, 0.0, 0.0]);
    window.until("A has the old value", |it| held_colour(it).is_some_and(|it| is_near(it, [0.25, 0.0, 0.0])));

    let handle = window.rect("Wipe position").center();
    window.drag(&[handle, handle + vec2(50.0, 0.0), handle + vec2(100.0, 0.0)]);
    assert!((window.rect("Wipe position").center().x - handle.x - 100.0).abs() <= 1.0);

    let whole = window.rect("Picture").width() as usize;
    window.click("Side by side");
    window.until("each has half", |it| it.picture().unwrap().width().abs_diff(whole / 2) <= 2);
    window.click("Difference");
    window.until_colour([0.5, 0.0, 0.0]);
    window.until_says("100.0% of pixels differ");
    window.click("Hold again");
    window.until_says("A and now are the same picture");

    window.press(CTRL, Key::B);
    window.until_colour([0.75, 0.0, 0.0]);
    assert!(!window.says("Hold again") && held_colour(&window).is_none());
}
