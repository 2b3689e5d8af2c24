//! What each host's shaders read of a tone, through the real binary.

use super::*;
use crate::support::{Folder, assert_near, difference};

/// The value of `v` on the second line, one second into the tone.
#[track_caller]
fn assert_reads(folder: &Folder, path: &str, more: &[&str], wanted: &[f64]) {
    let found = folder.probe(path, 2, "v", &[&["--time", "1"], more].concat());
    assert_near(&found["max"], wanted);
}

fn with_tone(files: &[(&str, &str)], amplitude: f64) -> Folder {
    let folder = Folder::with(files);
    folder.write("tone.wav", tone(100, amplitude));
    folder
}

fn as_byte(level: f64) -> f64 {
    (level * 255.0).floor() / 255.0
}

const AUDIO: [&str; 2] = ["--audio", "tone.wav"];

#[test]
fn pasted_shadertoy_code_gets_sound_where_it_reads_a_row_or_is_told_to() {
    let row = "void mainImage(out vec4 o, vec2 p) {\nfloat v = texture(iChannel1, vec2(100.5 / 512., .25)).x;\no = vec4(v); }";
    let fetch = row.replace("texture(iChannel1, vec2(100.5 / 512., .25))", "texelFetch(iChannel1, ivec2(100, 0), 0)");
    let folder = with_tone(&[("row.glsl", row), ("fetch.glsl", &fetch)], 0.01);
    let wanted = [as_byte(analysed(0.01))];
    assert_reads(&folder, "row.glsl", &AUDIO, &wanted);
    assert_reads(&folder, "row.glsl", &["tone.wav"], &wanted);
    assert_reads(&folder, "fetch.glsl", &["--texture", "iChannel1=tone.wav"], &wanted);
    assert_reads(&folder, "fetch.glsl", &["--texture", "iChannel1=audio", "--audio", "tone.wav"], &wanted);
}

#[test]
fn a_channel_that_is_also_read_off_its_rows_stays_a_picture() {
    let folder = Folder::with(&[]);
    for (place, is_sound) in
        [("vec2(p.x, 0.)", true), ("vec2(p.x, 0.) + p", false), ("vec2(p.x, .5)", false), ("p", false)]
    {
        let reads = format!("texture(iChannel0, vec2(p.y, .75)) + texture(iChannel0, {place})");
        folder.write("a.glsl", format!("void mainImage(out vec4 o, vec2 p) {{ o = {reads}; }}"));
        let build =
            fescue::build::Build::new(&[folder.path().join("a.glsl")], &Default::default(), &fescue::project::Disk);
        assert_eq!(build.prepare(&Default::default()).unwrap().plan.hears(), is_sound, "{place}");
    }
}

const BONZOMATIC: &str = "#version 410 core\nuniform float fGlobalTime; uniform sampler1D texFFT, texFFTSmoothed; out vec4 o; \
    void main() { vec2 v = vec2(texelFetch(texFFT, 100, 0).r, texelFetch(texFFTSmoothed, 100, 0).r); o = v.xyxy; }";

#[test]
fn bonzomatic_follows_its_config_and_its_forks_divide_by_the_peak() {
    let folder = with_tone(&[("a.glsl", BONZOMATIC)], 0.05);
    let later =
        |more: &[&str]| folder.probe("a.glsl", 2, "v", &[&["--time", "1.9"], &AUDIO[..], more].concat())["max"].clone();
    assert_near(&later(&[]), &[0.1, 0.1]);
    let fork = later(&["--dialect", "bonzomatic-fork"]);
    // The first frame was divided by the least peak, and a trace of that is left in the smoothing.
    assert!((fork[0].as_f64().unwrap() - 1.0).abs() < 1e-3 && (fork[1].as_f64().unwrap() - 1.0).abs() < 0.01, "{fork}");
    folder.write("config.json", r#"{"rendering": {"fftAmplification": 3, "fftSmoothFactor": 0}}"#);
    assert_near(&later(&[]), &[0.3, 0.3]);
    folder.write("config.json", r#"{"network": {}, "rendering": {"fftSmoothFactor": 0}}"#);
    assert_near(&later(&[]), &[1.0, 1.0]);
}

#[test]
fn isf_has_a_row_for_each_channel_at_the_width_that_it_asks_for() {
    let code = r#"/*{"INPUTS": [{"NAME": "fft", "TYPE": "audioFFT", "MAX": 8}, {"NAME": "wave", "TYPE": "audio"}]}*/
        void main() { vec4 v = vec4(IMG_PIXEL(fft, vec2(.5)).r, IMG_PIXEL(fft, vec2(.5, 1.5)).r, IMG_SIZE(fft).x, IMG_PIXEL(wave, vec2(.5, 1.5)).r);
        gl_FragColor = v; }"#;
    let folder = Folder::with(&[("a.fs", code)]);
    let samples: Vec<_> = sine(hertz(100), 0.01, RATE, 2.0).into_iter().flat_map(|it| [it, 0.0]).collect();
    folder.write("tone.wav", wav(&samples, 2, RATE));
    assert_reads(&folder, "a.fs", &AUDIO, &[analysed(0.01), 0.0, 8.0, 0.5]);
}

#[test]
fn vertexshaderart_has_a_history_whose_newest_row_is_first() {
    let code = "float at(sampler2D it, float x, float row) { return texture2D(it, vec2(x, (row + .5) / soundRes.y)).a; }
        void main() { float x = 100.5 / 1024.; vec4 v = vec4(at(sound, x, 0.), at(sound, x, 70.), at(floatSound, x, 0.) / 100., at(volume, .375, 0.));
        gl_Position = v * vertexId; }";
    let wanted = [as_byte(analysed(0.1)), 0.0, (analysed(0.1) * 70.0 - 100.0) / 100.0, as_byte(0.1 / 2f64.sqrt())];
    assert_reads(&with_tone(&[("a.vert", code)], 0.1), "a.vert", &AUDIO, &wanted);
}

#[test]
fn twigl_has_one_weighted_sum() {
    let folder = Folder::with(&[("a.glsl", "o += FC.x * 0.;\nfloat v = s * 10.; o += v;")]);
    // Bin 80 of 2,048 is bin 10 of 256, and the window spreads it over five.
    folder.write("tone.wav", tone(80, 0.1));
    let spread = [(8.0, 0.04), (9.0, 0.25), (10.0, 0.42), (11.0, 0.25), (12.0, 0.04)];
    let sum: f64 = spread.iter().map(|(bin, share)| as_byte(analysed(0.1 * share / 0.42)) / f64::ln(bin + 2.0)).sum();
    assert_reads(&folder, "a.glsl", &AUDIO, &[10.0 * sum / 128f64.ln().powi(2)]);
}

#[test]
fn glslviewer_gives_the_sound_to_its_next_texture() {
    let code = "uniform sampler2D u_tex0; uniform float u_time;\nvoid main() { vec3 v = texelFetch(u_tex0, ivec2(50, 0), 0).rba; gl_FragColor = v.rgbb; }";
    let red = (50.0 * (0.02f64 * 512.0).sqrt()).floor() / 255.0;
    let folder = with_tone(&[("a.frag", code)], 0.02);
    let found = folder.probe("a.frag", 2, "v", &["--time", "1", "--audio", "tone.wav"]);
    // Its peak of 50 steps ago is the tone's; and what would fall by 3% rises again at the next step.
    assert!((found["max"][0].as_f64().unwrap() - red).abs() < 0.025, "{found}");
    let blue =
        folder.probe("a.frag", 2, "texelFetch(u_tex0, ivec2(250, 0), 0).b", &["--time", "1", "--audio", "tone.wav"]);
    assert_near(&blue["max"], &[130.0 / 255.0]);
}

#[test]
fn a_scene_names_its_sound_its_textures_and_its_levels() {
    let scene = r#"(version: 3, audio: "tone.wav", objects: [(fragment: "a.frag",
        uniforms: {"low": Low, "middle": Middle(scale: 2, offset: 1)},
        textures: {"bins": Spectrum(width: 512), "wave": Wave(width: 1)})])"#;
    let code = "uniform float low, middle; uniform sampler1D bins; uniform sampler2D wave;
        void main() { vec4 v = vec4(low, middle, texelFetch(bins, 50, 0).r, texture(wave, vec2(.5)).r); gl_FragColor = v; }";
    let folder = with_tone(&[("scene.ron", scene), ("a.frag", code)], 0.1);
    let last = 0.5 + f64::from(sine(hertz(100), 0.1, RATE, 1.0)[44_099]) / 2.0;
    assert_reads(&folder, "scene.ron", &["--file", "a.frag"], &[0.0, 3.0, analysed(0.1), last]);
    folder.write("other.wav", wav(&[0.0], 1, RATE));
    assert_reads(&folder, "scene.ron", &["--file", "a.frag", "--audio", "other.wav"], &[0.0, 1.0, 0.0, 0.5]);
}

const BARS: &str = "#version 410 core\nuniform float fGlobalTime; uniform sampler1D texFFTSmoothed, texFFTIntegrated, texFFT; out vec4 o;
    void main() { float x = gl_FragCoord.x / 256.; o = vec4(texture(texFFTSmoothed, x).r * 50., fract(texture(texFFTIntegrated, x).r * 9.), 0, 1); }";

#[test]
fn the_stand_in_moves_and_is_named_for_each_input_that_is_read() {
    let folder = with_tone(&[("a.glsl", BARS)], 0.1);
    assert!(difference(&folder.render(&["a.glsl"]), &folder.render(&["a.glsl", "--time", "0.3"])) > 0.5);
    let said = folder.ok(&["check", "a.glsl", "--json"]);
    assert!(said.matches("stand-in").count() == 2 && !said.contains("`texFFT`"), "{said}");
    assert_eq!(folder.ok(&["check", "a.glsl", "--json", "--audio", "tone.wav"]).trim(), "[]");
}

#[test]
fn a_split_range_equals_the_whole() {
    let folder = Folder::with(&[("a.glsl", BARS)]);
    folder.write("a.wav", wav(busy_signal(1.0).as_flattened(), 2, RATE));
    for (frames, name) in [("0..20", "whole%d.png"), ("17..20", "part%d.png")] {
        folder.ok(&[
            "render", "a.glsl", "--audio", "a.wav", "--size", "64x4", "--fps", "24", "--frames", frames, "-o", name,
        ]);
    }
    let read = |name: &str| image::open(folder.path().join(name)).unwrap().to_rgba8();
    assert!(read("whole17.png") == read("part17.png") && read("whole19.png") == read("part19.png"));
    assert!(read("whole17.png") != read("whole19.png"));
}
