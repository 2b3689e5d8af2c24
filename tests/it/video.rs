//! Videos and cameras on samplers. They need `ffmpeg` and `ffprobe` on the PATH.

use crate::support::{Folder, assert_colour, difference};
use crate::window::driver::Window;
use crate::workspace::rig::Live;
use fescue::media::video::{Video, VideoPlayer};
use fescue::plan::AssetFile;
use fescue::workspace::ClockCommand;
use std::process::Command;

const SHOW: &str = "uniform sampler2D film;\nuniform vec2 resolution;
void main() { gl_FragColor = texture2D(film, gl_FragCoord.xy / resolution); }\n";

fn words(command: &str) -> Vec<&str> {
    command.split_whitespace().collect()
}

/// Gives what it writes to standard output.
pub fn ffmpeg(folder: &Folder, arguments: &str) -> Vec<u8> {
    let ran =
        Command::new("ffmpeg").args(["-v", "error", "-y"]).args(words(arguments)).current_dir(folder.path()).output();
    let ran = ran.expect("ffmpeg is installed");
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    ran.stdout
}

/// So many frames, of which frame n has a red of 2n. Green is the upper half, and blue the right.
fn counter(rate: &str, frames: u32) -> String {
    format!(
        "-f lavfi -i color=s=16x16:r={rate},trim=end_frame={frames},format=gbrp,geq=r=2*N:g=255*lt(Y\\,8):b=255*gt(X\\,7)"
    )
}

const LOSSLESS: &str = "-c:v libx264rgb -qp 0 -g 12";

fn with_film(shader: &str) -> Folder {
    let folder = Folder::with(&[("a.frag", shader)]);
    ffmpeg(&folder, &format!("{} {LOSSLESS} a.mp4", counter("30", 120)));
    folder
}

fn player(folder: &Folder, name: &str) -> VideoPlayer {
    VideoPlayer::new(Video::open(&AssetFile { path: folder.path().join(name), stamp: 0 }).unwrap())
}

fn number_at(player: &mut VideoPlayer, time: f64) -> u32 {
    u32::from(player.exact(time).unwrap().get_pixel(3, 12)[0]).div_ceil(2)
}

#[test]
fn any_order_of_times_gives_each_times_own_frame() {
    let folder = Folder::with(&[]);
    let files = [
        ("a.mov", "30000/1001", 30000.0 / 1001.0, "-c:v libx264rgb -qp 1 -g 25 -bf 3 -x264-params open-gop=1"),
        ("late.mkv", "30", 30.0, "-c:v ffv1 -output_ts_offset 7.3"),
        ("longer-sound.mkv", "24", 24.0, "-f lavfi -i sine=d=7 -c:v png -c:a pcm_s16le"),
        ("stream.mkv", "25", 25.0, "-c:v png -live 1"),
    ];
    for (name, written, rate, coding) in files {
        ffmpeg(&folder, &format!("{} {coding} {name}", counter(written, 120)));
        let mut player = player(&folder, name);
        // A seek, a step on, a step back, the end of the loop, a second turn, and a time before 0.
        for frame in [77_i32, 78, 77, 119, 120, 121, 120 + 26, -50] {
            for within in [0.0, 0.97] {
                let got = number_at(&mut player, (f64::from(frame) + within) / rate);
                assert_eq!(got, frame.rem_euclid(120) as u32, "{name}, frame {frame} + {within}");
            }
        }
    }
}

#[test]
fn a_frame_stays_until_the_next_where_the_rate_varies() {
    let folder = Folder::with(&[]);
    ffmpeg(&folder, &format!("{},select=not(between(n\\,11\\,89)) {LOSSLESS} a.mkv", counter("30", 120)));
    let numbers = [2.5, 0.2, 3.0, 1.0].map(|time| number_at(&mut player(&folder, "a.mkv"), time));
    assert_eq!(numbers, [10, 6, 90, 10]);
}

#[test]
fn an_export_has_the_right_frames_upright_on_any_sampler() {
    let folder = with_film(SHOW);
    folder.ok(&words("render a.frag --texture film=a.mp4 --size 16x16 --fps 24 --frames 94..99 -o f%d.png"));
    for (frame, number) in [(94, 117.0), (95, 118.0), (96, 0.0), (97, 1.0), (98, 2.0)] {
        let picture = image::open(folder.path().join(format!("f{frame}.png"))).unwrap().to_rgba8();
        assert_eq!(picture.get_pixel(2, 2).0, [(2.0 * number) as u8, 255, 0, 255], "frame {frame}");
        assert_colour(&picture, 13, 2, &[number * 2.0 / 255.0, 0.0, 1.0]);
    }

    std::fs::rename(folder.path().join("a.mp4"), folder.path().join("-my film: 1.MP4")).unwrap();
    let kinds = "uniform usampler2D whole;\nuniform sampler2DRect rectangle;\nuniform samplerCube cube;\nvoid main() {
        gl_FragColor = vec4(float(texelFetch(whole, ivec2(1), 0).r) / 255.0, texture(rectangle, vec2(2)).r,
                            texture(cube, vec3(1, 0, 0)).r, 1.0); }";
    folder.write("kinds.frag", kinds);
    let textures = ["whole", "rectangle", "cube"].map(|name| format!(r#""{name}": "-my film: 1.MP4""#)).join(", ");
    folder.write("scene.ron", format!(r#"(objects: [(fragment: "kinds.frag", textures: {{{textures}}})])"#));
    assert_colour(&folder.render(&words("scene.ron --time 2")), 5, 5, &[120.0 / 255.0; 3]);
}

#[test]
fn hosts_are_told_of_the_video() {
    let toy = "void mainImage(out vec4 o, vec2 p) {
        o = vec4(texture(iChannel1, vec2(0.1)).r, iChannelTime[1] / 4.0, iChannelResolution[1].x / 32.0, 1.0); }";
    let folder = with_film(toy);
    assert_colour(
        &folder.render(&words("a.frag --texture iChannel1=a.mp4 --time 5")),
        5,
        5,
        &[60.0 / 255.0, 0.25, 0.5],
    );
    let viewer =
        "uniform sampler2D u_tex0;\nuniform float u_tex0CurrentFrame, u_tex0TotalFrames, u_tex0Fps, u_tex0Duration;
        void main() { gl_FragColor = vec4(u_tex0CurrentFrame / u_tex0TotalFrames, u_tex0Duration / u_tex0Fps, 0, 1); }";
    folder.write("b.frag", viewer);
    assert_colour(&folder.render(&words("b.frag a.mp4 --time 3")), 5, 5, &[0.75, 4.0 / 30.0, 0.0]);
}

#[test]
fn colours_and_alpha_come_back_from_our_own_films() {
    let folder =
        Folder::with(&[("a.frag", SHOW), ("c.frag", "void main() { gl_FragColor = vec4(0.8, 0.3, 0.1, 0.5); }")]);
    folder.ok(&words("render c.frag --size 16x16 --frames 0..2 --alpha --quality 100 -o a.webm"));
    assert_colour(&folder.render(&words("a.frag --texture film=a.webm --alpha")), 9, 9, &[0.8, 0.3, 0.1, 0.5]);
}

#[test]
fn broken_media_are_errors_that_name_the_file() {
    let folder = Folder::with(&[
        ("a.frag", SHOW),
        ("empty.mp4", ""),
        ("text.webm", "not a film"),
        ("list.mp4", "ffconcat version 1.0\nfile whole.mp4\n"),
    ]);
    ffmpeg(&folder, &format!("{} -c:v png -movflags +faststart whole.mp4", counter("30", 60)));
    ffmpeg(&folder, "-f lavfi -i sine=d=0.1 sound.mov");
    let whole = std::fs::read(folder.path().join("whole.mp4")).unwrap();
    folder.write("cut.mp4", &whole[..whole.len() * 2 / 3]);
    for (name, reason) in [
        ("empty.mp4", "this is not an MP4"),
        ("text.webm", "this is not an MP4"),
        ("list.mp4", "this is not an MP4"),
        ("sound.mov", "no moving picture"),
        ("cut.mp4", "damaged at"),
    ] {
        let said = folder.fails(&words(&format!("render a.frag --texture film={name} --time 1.9 --size 8x8 -o a.png")));
        assert!(said.contains(&format!("{name}: ")) && said.contains(reason), "{said}");
    }
    let ran = folder.command().args(words("render a.frag --texture film=whole.mp4 -o a.png")).env("PATH", "").output();
    assert!(String::from_utf8_lossy(&ran.unwrap().stderr).contains("install ffmpeg"));
}

#[test]
fn a_paused_picture_comes_to_its_own_frame() {
    let folder = with_film("uniform sampler2D film;\nvoid main() { gl_FragColor = texture2D(film, vec2(0.1)); }");
    folder.write("scene.ron", r#"(objects: [(fragment: "a.frag", textures: {"film": "a.mp4"})])"#);
    let mut live = Live::open(&folder, "scene.ron");
    live.until("the video moves the clock", |it| it.clock().time > 0.1);
    live.apply(ClockCommand::TogglePause);
    for (time, red) in [(3.5, 210), (0.5, 30), (6.0, 120)] {
        live.apply(ClockCommand::SetTime(time));
        live.until_colour([red, 0, 0]);
    }
}

#[cfg(unix)]
#[track_caller]
fn until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    use crate::workspace::rig::PATIENCE;
    use std::time::{Duration, Instant};

    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A pipe stands for the device: it is missing, then gives frames for as long as it is fed, and is then gone.
#[cfg(unix)]
#[test]
fn a_camera_is_picked_up_when_it_comes_and_is_missed_when_it_goes() {
    use fescue::engine::{Engine, Inputs, View};
    use fescue::media::Camera;

    let folder = Folder::with(&[("a.frag", SHOW)]);
    let device = folder.path().join("device");
    let camera = Camera::open("nut", device.to_str().unwrap().into());
    until("it is missing", || camera.trouble());

    assert!(Command::new("mkfifo").arg(&device).status().unwrap().success());
    let feed = "-v error -y -re -f lavfi -i color=0x4080c0:s=64x48:r=30:d=90,format=rgb24 -c:v rawvideo -f nut";
    let mut feeder =
        Command::new("ffmpeg").args(words(feed)).arg(&device).stdin(std::process::Stdio::null()).spawn().unwrap();
    let frame = until("it gives a frame", || camera.frame());
    assert_eq!((frame.size, camera.trouble()), ([64, 48], None));
    std::fs::remove_file(&device).unwrap();
    feeder.kill().and_then(|()| feeder.wait()).unwrap();
    until("it is gone", || camera.trouble().filter(|_| camera.frame().is_none()));

    let options = fescue::build::Options { textures: vec![("film".into(), "camera".into())], ..Default::default() };
    let build = fescue::build::Build::new(&[folder.path().join("a.frag")], &options, &fescue::project::Disk);
    let mut engine = Engine::with(build.prepare(&Default::default()).unwrap().plan).unwrap();
    let sent: Inputs = Inputs { camera: Some(frame), ..Inputs::at_frame([8, 8], 0, 60.0) };
    let received: Inputs = postcard::from_bytes(&postcard::to_stdvec(&sent).unwrap()).unwrap();
    assert_colour(&engine.render(&received, &View::default()).unwrap(), 4, 4, &[0.25, 0.5, 0.75]);
}

#[test]
fn opening_a_project_leaves_the_camera_off() {
    let scene = r#"(objects: [(fragment: "a.frag", textures: {"film": Camera})])"#;
    let folder = Folder::with(&[("a.frag", SHOW), ("scene.ron", scene)]);
    let mut window = Window::open(&folder, "scene.ron");
    window.until_says("Turn on the camera");
    assert!(!window.says("The camera is on"));
    assert!(folder.run(&words("render scene.ron --size 8x8 -o a.png")).err.contains("stand-in"));

    // The command line is the user's own word. The device is one that is not there.
    let device = format!("camera:{}", folder.path().join("none").display());
    let options = fescue::build::Options { textures: vec![("film".into(), device.into())], ..Default::default() };
    let launch = fescue::ui::Launch { options, size: Some([1280, 720]), ..Default::default() };
    let mut window = Window::launch(&folder, "a.frag", launch, 1.0);
    window.until_says("The camera is on");
    window.until_says("The camera cannot be read");
    window.click("Turn off the camera");
    window.until_says("Turn on the camera");
}

#[test]
fn a_camera_is_upright_where_v_runs_from_the_top() {
    let godot = "shader_type canvas_item; uniform sampler2D film; void fragment() { COLOR = texture(film, UV); }";
    let plain = "uniform sampler2D film; void main() { gl_FragColor = texture2D(film, gl_FragCoord.xy / 64.0); }";
    let folder = Folder::with(&[("a.gdshader", godot), ("a.frag", plain)]);
    let [godot, plain] = ["a.gdshader", "a.frag"].map(|name| folder.render(&[name, "--texture", "film=camera"]));
    let upside_down = image::imageops::flip_vertical(&plain);
    assert!(difference(&godot, &plain) < difference(&godot, &upside_down) / 2.0);
}
