//! Choosing a sound in the window, and following the clock through it.

use super::*;
use crate::support::Folder;
use crate::window::driver::{CTRL, Window};
use crate::window::shell::drop_file;
use eframe::egui::Key;
use egui_kittest::kittest::{NodeT, Queryable};

/// Red for a tone on bin 100, and green for one on bin 200.
const TWO_TONES: &str = "void mainImage(out vec4 o, vec2 p) {
    o = vec4(step(.9, texelFetch(iChannel0, ivec2(100, 0), 0).r), step(.9, texelFetch(iChannel0, ivec2(200, 0), 0).r), iChannelResolution[0].y != 2., 1);
}";

fn with_two_tones(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("two tones.wav", wav(&[100, 200].map(|bin| sine(hertz(bin), 0.5, RATE, 1.5)).concat(), 1, RATE));
    folder
}

fn choose_two_tones(window: &mut Window, folder: &Folder) {
    drop_file(window, folder.path().join("two tones.wav"));
    window.until_says("Sound: two tones.wav");
    window.click("Sound source");
    window.click("Give the sound to iChannel0");
}

#[test]
fn a_dropped_file_follows_the_clock_and_is_remembered() {
    let folder = with_two_tones(&[("a.glsl", TWO_TONES)]);
    let mut window = Window::open(&folder, "a.glsl");
    window.until("a picture", |window| window.picture().is_some());
    window.command("Play or pause");
    choose_two_tones(&mut window, &folder);
    for (time, colour) in [("2.5", [0.0, 1.0, 0.0]), ("1", [1.0, 0.0, 0.0]), ("9", [0.0; 3])] {
        window.enter("Clock value", time);
        window.until_colour(colour);
    }
    window.command("Loop the sound");
    window.until("the clock's slider spans the sound", |window| {
        window.harness.get_by_label("Clock").accesskit_node().max_numeric_value() == Some(3.0)
    });
    drop(window);

    let mut window = Window::open(&folder, "a.glsl");
    window.until_colour([1.0, 0.0, 0.0]);
    window.command("Use no sound file");
    window.until_says("Sound: a stand-in");
    window.press(CTRL, Key::Z);
    window.until_says("Sound: two tones.wav");
    folder.write("two tones.wav", "no longer a sound");
    window.until_says("two tones.wav cannot be read");
}

#[test]
fn a_scene_gets_the_sound_in_its_text_and_a_new_scene_keeps_it() {
    let folder = with_two_tones(&[("a.glsl", TWO_TONES), ("scene.ron", r#"(objects: [(fragment: "a.glsl")])"#)]);
    let mut window = Window::open(&folder, "scene.ron");
    window.until("a picture", |window| window.picture().is_some());
    choose_two_tones(&mut window, &folder);
    window.press(CTRL, Key::S);
    let read = || std::fs::read_to_string(folder.path().join("scene.ron")).unwrap();
    window.until("it is saved", |_| read().contains("Audio(Shadertoy)"));
    crate::support::assert_colour(&folder.render(&["scene.ron", "--time", "1"]), 1, 1, &[1.0, 0.0, 0.0]);

    let paths = [folder.path().join("a.glsl")];
    let textures = vec![("iChannel0".into(), folder.path().join("two tones.wav"))];
    let options = fescue::build::Options { textures, ..Default::default() };
    let build = fescue::build::Build::new(&paths, &options, &fescue::project::Disk);
    folder.write("scene.ron", build.as_scene(&folder.path().join("scene.ron"), &paths, &options, &[]).unwrap());
    crate::support::assert_colour(&folder.render(&["scene.ron", "--time", "2.5"]), 1, 1, &[0.0, 1.0, 0.0]);
}
