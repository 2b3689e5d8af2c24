//! WAV files and films, and what else the command line does with a sound shader.

use super::*;
use crate::support::{Folder, assert_colour, assert_near};
use serde_json::json;

const WHITE: &str = "void mainImage(out vec4 o, vec2 p) { o = vec4(1); }\n";

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

fn read(folder: &Folder, name: &str) -> Vec<Sample> {
    let mut file = hound::WavReader::open(folder.path().join(name)).unwrap();
    assert_eq!((file.spec().channels, file.spec().sample_rate, file.spec().bits_per_sample), (2, 44_100, 16));
    let levels: Vec<f32> = file.samples::<i16>().map(|level| f32::from(level.unwrap()) / 32768.0).collect();
    levels.as_chunks::<2>().0.into()
}

fn render(folder: &Folder, arguments: &str) -> Vec<Sample> {
    folder.ok(&words(&format!("render {arguments} -o out.wav")));
    read(folder, "out.wav")
}

fn toy(sound: &str) -> String {
    let pass = |kind: &str, code: &str| json!({"type": kind, "code": code, "inputs": [], "outputs": []});
    let passes = [pass("image", WHITE), pass("common", "const float LEVEL = 0.5;"), pass("sound", sound)];
    json!({"renderpass": passes}).to_string()
}

#[test]
fn every_way_to_give_a_sound_shader_gives_every_sample() {
    let body = "{ return vec2(0.5 * sin(6.2831853 * 441.0 * time), -0.25); }\n";
    let (new, old) =
        (format!("vec2 mainSound(in int samp, float time) {body}"), format!("vec2 mainSound(float time) {body}"));
    let folder = Folder::with(&[
        ("new.glsl", &new),
        ("OLD SOUND.GLSL", &format!("\u{feff}{}", old.replace('\n', "\r\n"))),
        ("both.glsl", &format!("{WHITE}{new}")),
        ("golf.frag", "o += t;"),
        ("toy.json", &toy(&new.replace("0.5", "LEVEL"))),
        ("own.ron", r#"(sound: "OLD SOUND.GLSL", objects: [(fragment: "golf.frag")])"#),
        ("from.ron", r#"(objects: [(from: "toy.json")])"#),
    ]);
    for paths in ["new.glsl", "both.glsl", "golf.frag new.glsl", "toy.json", "own.ron", "from.ron"] {
        let samples = render(&folder, &format!("{paths} --frames 0..12"));
        assert_eq!(samples.len(), RATE / 5, "{paths}");
        for (at, [left, right]) in samples.into_iter().enumerate() {
            assert!((left - 0.5 * sine(441.0, at)).abs() < 3e-4 && right == -0.25, "{paths}, {at}: {left}, {right}");
        }
    }
}

#[test]
fn the_number_of_a_sample_is_exact_after_an_hour() {
    let folder = Folder::with(&[("a.glsl", "vec2 mainSound(int n, float t) { return vec2(n % 1000, t) / 4096.0; }")]);
    let samples = render(&folder, "a.glsl --frames 216000..216006");
    for (at, [left, right]) in samples.into_iter().enumerate() {
        assert_eq!(left * 4096.0, ((3600 * RATE + at) % 1000) as f32);
        assert!((right * 4096.0 - 3600.0).abs() < 0.25);
    }
}

#[test]
fn a_scenes_values_keys_and_presets_reach_the_sound() {
    let rest = r#"uniforms: {"rise": Keys([(0, 0), (2, 1)]), "LEVEL": 0.25})], presets: {"loud": {"LEVEL": 0.5}})"#;
    let folder = Folder::with(&[
        (
            "a.glsl",
            "uniform float rise;\nconst float LEVEL = 0.1;\nvec2 mainSound(float t) { return vec2(rise, LEVEL); }",
        ),
        ("a.frag", WHITE),
        ("own.ron", &format!(r#"(sound: "a.glsl", objects: [(fragment: "a.frag", {rest}"#)),
        ("from.ron", &format!(r#"(objects: [(from: "a.glsl", {rest}"#)),
    ]);
    for (arguments, level) in [("own.ron", 0.25), ("own.ron --preset loud", 0.5), ("from.ron", 0.25)] {
        assert_eq!(folder.ok(&words(&format!("check {arguments} --json"))).trim(), "[]");
        for (at, [left, right]) in render(&folder, &format!("{arguments} --frames 0..60")).into_iter().enumerate() {
            // A key's value is at most one block old.
            let behind = at as f32 / RATE as f32 - 2.0 * left;
            assert!((-1e-3..0.047).contains(&behind) && right == level, "{arguments}, {at}: {left}, {right}");
        }
    }
}

#[test]
fn a_slip_is_turned_down_and_a_part_equals_the_whole() {
    let code = "vec2 mainSound(int n, float t) {
        float level = t < 0.3 ? 0.5 : t < 0.6 ? 5000.0 : 0.5;
        return vec2(level * sin(6.2831853 * 441.0 * t), n % 2 == 0 ? sqrt(-1.0 - t) : 1.0 / float(n / 9999999));
    }";
    let folder = Folder::with(&[("a.glsl", code)]);
    let ran = folder.run(&words("render a.glsl --frames 0..120 -o whole.wav"));
    assert!(ran.status == 0 && ran.err.contains("turned down") && ran.err.contains("NaN"), "{}", ran.err);
    let whole = read(&folder, "whole.wav");
    let between = |from: f64, to: f64| &whole[(from * RATE as f64) as usize..(to * RATE as f64) as usize];
    assert!(whole.iter().all(|[_, right]| *right == 0.0));
    assert!((peak(between(0.0, 0.2)) - 0.5).abs() < 1e-3 && (peak(between(1.7, 2.0)) - 0.5).abs() < 1e-3);
    assert!((amplitude(between(0.35, 0.55), 441.0) - 0.25).abs() < 0.01, "it is still a sine, and a quiet one");
    assert!(peak(&whole) < 0.501);
    assert!(render(&folder, "a.glsl --frames 47..71") == whole[47 * 735..71 * 735]);
}

#[test]
fn a_film_has_the_shader_and_the_file_from_its_own_first_frame() {
    let folder = Folder::with(&[
        ("late.glsl", "vec2 mainSound(float t) { return vec2(step(1.25, t) * 0.25 * sin(6.2831853 * 882.0 * t)); }"),
        ("tone.glsl", TONE),
        ("a.frag", WHITE),
    ]);
    folder.ok(&words("render tone.glsl --frames 0..120 -o tone.wav"));
    for name in ["a.mp4", "a.webm"] {
        folder.ok(&words(&format!(
            "render a.frag late.glsl --audio tone.wav --size 16x16 --fps 10 --frames 10..15 -o {name}"
        )));
        let heard = from_floats(&crate::video::ffmpeg(&folder, &format!("-i {name} -ar 44100 -f f32le -")));
        assert!(heard.len().abs_diff(RATE / 2) < 1100, "{name}: {}", heard.len());
        let (before, after) = (&heard[2000..10_000], &heard[12_000..20_000]);
        let levels =
            [amplitude(before, 441.0), amplitude(before, 882.0), amplitude(after, 441.0), amplitude(after, 882.0)];
        assert!(
            levels.iter().zip([0.25, 0.0, 0.25, 0.25]).all(|(got, wanted)| (got - wanted).abs() < 0.02),
            "{levels:?}"
        );
    }
    assert!(render(&folder, "a.frag --audio tone.wav --frames 0..60") == read(&folder, "tone.wav")[..RATE]);
    assert!(folder.path().read_dir().unwrap().all(|it| !it.unwrap().file_name().to_string_lossy().ends_with(".part")));
}

#[test]
fn a_mistake_has_its_line_and_stops_only_what_needs_the_sound() {
    let folder = Folder::with(&[
        ("toy.json", &toy("vec2 mainSound(int n, float t) { return vec2(wrong); }")),
        (
            "a.glsl",
            "vec2 mainSound(int n, float t) {\n  float x = t;\n  while (x >= 0.0) x += 1.0;\n  return vec2(x);\n}",
        ),
        ("a.frag", WHITE),
        ("empty.glsl", "float hum;"),
        ("empty.ron", r#"(sound: "empty.glsl", objects: [(fragment: "a.frag")])"#),
    ]);
    assert_colour(&folder.render(&["toy.json"]), 5, 5, &[1.0; 3]);
    assert!(folder.fails(&["check", "toy.json"]).contains("`wrong'"));
    assert!(folder.fails(&words("render a.glsl -o a.wav")).contains("a.glsl:3"));
    assert!(folder.fails(&words("render a.frag -o a.wav")).contains("no sound to write"));
    assert!(folder.fails(&words("render a.glsl --fps 1 --frames 0..99999 -o a.wav")).contains("limit of 6 hours"));
    assert!(folder.fails(&["check", "empty.ron"]).contains("needs `vec2 mainSound"));
    assert!(!folder.path().join("a.wav").exists());
}

#[test]
fn a_sound_shader_alone_shows_its_two_channels() {
    let folder =
        Folder::with(&[("a.glsl", "vec2 mainSound(int n, float t) { return vec2(n < 1024 ? 0.55 : -0.55, 0); }")]);
    let picture = folder.render(&words("a.glsl --size 64x202"));
    let is_lit = |x: u32, y: u32| picture.get_pixel(x, y)[1] > 128;
    let lit = [is_lit(10, 25), is_lit(10, 75), is_lit(50, 25), is_lit(50, 75), is_lit(10, 151)];
    assert_eq!(lit, [true, false, false, true, true]);
}

#[test]
fn a_value_is_probed_at_a_sample() {
    let folder = Folder::with(&[("a.glsl", TONE)]);
    // Sample 22,050 is the first, and the pixel is 32 + 3 further on.
    let probed = folder.probe("a.glsl", 2, "phase", &["--time", "0.5", "--at", "1,3"]);
    assert_near(&probed["value"], &[0.85]);
    assert_near(&probed["max"], &[0.99]);
}

#[test]
fn a_picture_hears_its_own_sound_as_it_would_hear_the_file() {
    let picture = "uniform sampler2D spectrum;\nuniform float low, beat;
        void main() { gl_FragColor = vec4(texture(spectrum, vec2(gl_FragCoord.x / 2048.0, 0.5)).r, low, beat, 1.0); }";
    let object =
        r#"objects: [(fragment: "a.frag", uniforms: {"low": Low, "beat": Beat}, textures: {"spectrum": Spectrum})]"#;
    let folder = Folder::with(&[
        ("a.frag", picture),
        ("a.glsl", "vec2 mainSound(float t) { return vec2(0.2 * sin(600.0 * t) * exp(-9.0 * fract(2.0 * t))); }"),
        ("own.ron", &format!(r#"(sound: "a.glsl", {object})"#)),
        ("file.ron", &format!("({object})")),
    ]);
    folder.ok(&words("render a.glsl --frames 0..90 -o a.wav"));
    let own = folder.render(&words("own.ron --time 1.1"));
    assert!(own.get_pixel(9, 0).0.iter().all(|level| *level > 50), "{:?}", own.get_pixel(9, 0));
    assert_eq!(crate::support::difference(&own, &folder.render(&words("file.ron --audio a.wav --time 1.1"))), 0.0);
    assert!(!folder.run(&["check", "own.ron"]).err.contains("stand-in"));

    folder.ok(&words("render own.ron --size 64x64 --frames 60..67 -o f%d.png"));
    assert!(image::open(folder.path().join("f66.png")).unwrap().to_rgba8() == own);
}
