//! From a tone at a sound server to the pixels that it changes, in the real window.

use super::pulse::Pulse;
use super::xvfb::Screen;
use super::{Wide, median};
use eframe::egui::pos2;
use std::io::Write;
use std::thread::sleep;
use std::time::{Duration, Instant};

/// Each is green while it hears 1,500 Hz, and otherwise blue.
const SHADERS: [(&str, &str); 2] = [
    (
        "Shadertoy's spectrum",
        "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, vec2(70. / 512., .25)).r > .5 ? vec4(0, 1, 0, 1) : vec4(0, 0, 1, 1); }",
    ),
    (
        "Bonzomatic's texFFT",
        "#version 410 core\nuniform float fGlobalTime; uniform sampler1D texFFT; out vec4 o;
        void main() { o = texelFetch(texFFT, 70, 0).r > .05 ? vec4(0, 1, 0, 1) : vec4(0, 0, 1, 1); }",
    ),
];

/// The clock starts as the tone is handed to its player, so the player's and the server's delays count too.
pub fn tone(wide: &Wide, runs: usize) {
    let folder = tempfile::tempdir().unwrap();
    let (pulse, screen) = (Pulse::start(folder.path()), Screen::start(folder.path()));
    pulse.add_sink("desk");
    let until = |colour: [u8; 3]| screen.until_pixel("a colour", pos2(960.0, 200.0), |pixel| pixel == colour);
    let burst: Vec<f32> = (0..9600u16).map(|at| 0.5 * (std::f32::consts::TAU * f32::from(at) / 32.0).sin()).collect();
    let mut player = pulse.player("desk");
    let mut input = player.stdin.take().unwrap();
    let mut chance = fastrand::Rng::with_seed(1);
    println!();
    for (name, code) in SHADERS {
        std::fs::write(folder.path().join("a.glsl"), code).unwrap();
        let _editor =
            screen.open(pulse.serve(&mut wide.command(folder.path())).args(["a.glsl", "--listen", "playback"]));
        sleep(Duration::from_secs(4));
        let play_one = |_| {
            until([0, 0, 255]);
            sleep(Duration::from_millis(chance.u64(400..700)));
            let start = Instant::now();
            input.write_all(bytemuck::cast_slice(&burst)).unwrap();
            until([0, 255, 0]);
            start.elapsed()
        };
        let times: Vec<Duration> = (0..runs).map(play_one).collect();
        let (usual, worst) = (median(times.iter().copied()), times.iter().max().unwrap());
        println!("A tone shows through {name} in {usual:.0?}, at worst {worst:.0?}");
    }
    drop(input);
    player.wait().unwrap();
}
