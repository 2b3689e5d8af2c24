//! The same in the window, whose engine draws in bands and asks many questions of one frame.

use crate::support::Folder;
use crate::window::driver::{CTRL, Window};
use eframe::egui::Key;

/// Green while every write has been made once for each frame.
const CHECK: &str = "#version 430
uniform int frame;
buffer Tally { uint vertices; uint last; };
out vec4 colour;
void main() {
    bool is_right = vertices == 3u * uint(frame + 1);
    colour = vec4(!is_right, is_right, frame > 20, 1);
}";

const COUNT: &str = "#version 430
buffer Tally { uint vertices; uint last; };
void main() {
    uint before = atomicAdd(vertices, 1u);
    last = 77u;
    gl_Position = vec4(0, 0, 0, 1);
}";

#[test]
fn no_write_is_repeated_and_the_table_follows_the_frame() {
    let scene = r#"(objects: [(vertex: "count.vert", mesh: Vertices(3)), (fragment: "check.frag")])"#;
    let folder = Folder::with(&[("count.vert", COUNT), ("check.frag", CHECK), ("scene.ron", scene)]);
    let mut window = Window::open(&folder, "scene.ron");
    window.click("Table");
    window.until_says("   77");
    window.until_colour([0.0, 1.0, 1.0]);

    window.select("before", 0);
    window.press(CTRL, Key::G);
    window.until("the probe is shown", |window| window.pixel(0.1, 0.1).is_some_and(|it| it != [0, 255, 255]));
    window.press(CTRL, Key::G);
    window.until_colour([0.0, 1.0, 1.0]);
}
