//! Against Chromium: its own analyser, and our exported pages in it.

use super::*;
use crate::support::Folder;
use base64::prelude::{BASE64_STANDARD, Engine};
use fescue::plan::AudioTexture;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

/// Opens `page.html`, and waits for it to call `answer` with some bytes. Decoding takes the browser any time at all.
fn answer_of(folder: &Folder, page: &str, place: &str) -> Vec<u8> {
    let answer = "<script>const answer = (bytes) => \
        console.log('ANSWER ' + btoa(Array.from(bytes, (it) => String.fromCharCode(it)).join('')) + ' END');</script>";
    folder.write("page.html", format!("{page}{answer}"));
    let profile = tempfile::tempdir().unwrap();
    let mut browser = crate::export::pages::chromium(profile.path());
    browser.arg("--enable-logging=stderr").arg(format!("file://{}/page.html#{place}", folder.path().display()));
    let mut browser = browser.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (log, (sender, answers)) = (BufReader::new(browser.stderr.take().unwrap()), std::sync::mpsc::channel());
    std::thread::spawn(move || {
        let said = |line: String| Some(line.split_once("ANSWER ")?.1.split_once(" END")?.0.to_owned());
        sender.send(log.lines().map_while(Result::ok).find_map(said))
    });
    let answer = answers.recv_timeout(Duration::from_secs(120));
    browser.kill().unwrap();
    browser.wait().unwrap();
    BASE64_STANDARD.decode(answer.unwrap().expect("the page answers")).unwrap()
}

/// An offline context stops only every 128 samples. So each step of ours is a stretch of its own in the browser's
/// sound: the 2,048 samples that lead up to it.
const ANALYSER: &str = "<script type=module>
    const samples = new Float32Array(Uint8Array.from(atob('SAMPLES'), (it) => it.charCodeAt(0)).buffer);
    const context = new OfflineAudioContext(2, 2048 * (STEPS + 1), 44100);
    const buffer = context.createBuffer(2, context.length, 44100);
    const [source, analyser, bytes] = [context.createBufferSource(), context.createAnalyser(), new Uint8Array(STEPS * 1024)];
    for (let step = 1; step <= STEPS; step++) {
        for (const side of [0, 1]) buffer.copyToChannel(
            new Float32Array(2048).map((_, at) => samples[2 * (735 * step - 2048 + at) + side] ?? 0), side, 2048 * (step - 1));
        context.suspend((2048 * step - 1) / 44100).then(() => {
            analyser.getByteFrequencyData(bytes.subarray(1024 * step - 1024, 1024 * step - 512));
            analyser.getByteTimeDomainData(bytes.subarray(1024 * step - 512, 1024 * step));
            context.resume();
        });
    }
    source.buffer = buffer;
    source.connect(analyser).connect(context.destination);
    source.start();
    context.startRendering().then(() => answer(bytes));
</script>";

/// How many of Shadertoy's bytes differ from Chromium's, of how many, and by how much at most.
fn against_chromium(samples: &[Sample]) -> (usize, usize, f32) {
    let steps = samples.len() / 735;
    let page = ANALYSER.replace("STEPS", &steps.to_string());
    let page = page.replace("SAMPLES", &BASE64_STANDARD.encode(bytemuck::cast_slice::<Sample, u8>(samples)));
    let theirs = answer_of(&Folder::with(&[]), &page, "");
    let mut listener = listener(samples);
    let ours = (1..=steps as i64).flat_map(|step| reds(listener.texels(AudioTexture::Shadertoy, 735 * step)));
    let gaps: Vec<_> = ours.zip(&theirs).map(|(ours, theirs)| (ours - f32::from(*theirs)).abs()).collect();
    assert_eq!(gaps.len(), steps * 1024);
    (gaps.iter().filter(|gap| **gap > 0.0).count(), gaps.len(), gaps.iter().copied().fold(0.0, f32::max))
}

/// With `FESCUE_MUSIC=FILE`, the first 20 seconds of that file take the place of the test's own sound.
#[test]
fn shadertoys_texture_is_chromiums_analyser() {
    let music = std::env::var_os("FESCUE_MUSIC").map(|path| {
        let clip = Clip::open(&fescue::plan::AssetFile { path: path.into(), stamp: 0 }).unwrap();
        clip.samples().iter().copied().take(20 * RATE as usize).collect()
    });
    let (differing, all, worst) = against_chromium(&music.unwrap_or_else(|| busy_signal(1.0)));
    println!("{differing} of {all} bytes differ, by {worst} at most");
    // Another order of sums rounds a few the other way.
    assert!(differing < all / 1000 && worst <= 1.0, "{differing} of {all}, by {worst}");
}

/// Answers with the canvas's pixels once it has drawn, or with none if it has failed.
const WATCHER: &str = "<script>
    const gl = document.querySelector('canvas').getContext('webgl2', {preserveDrawingBuffer: true, antialias: false, alpha: false});
    const timer = setInterval(() => {
        const pixels = new Uint8Array(4 * gl.canvas.width * gl.canvas.height);
        if (document.querySelector('pre').textContent) answer([]);
        if (gl.canvas.width === 300) return;
        gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
        gl.readPixels(0, 0, gl.canvas.width, gl.canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
        clearInterval(timer);
        answer(pixels);
    }, 20);
</script>";

const EVERY_INPUT: [(&str, &str); 6] = [
    (
        "scene.ron",
        r#"(version: 3, objects: [
            (fragment: "own.frag", uniforms: {"low": Low, "middle": Middle, "high": High, "beat": Beat},
             textures: {"bins": Spectrum(width: 64, stereo: true), "wave": Wave(width: 64), "toy": Audio(Shadertoy), "viewer": Audio(GlslViewer)}),
            (from: "bonzomatic.glsl"), (from: "twigl.glsl"), (vertex: "art.vert", dialect: "vertexshaderart")])"#,
    ),
    (
        "own.frag",
        "uniform float low, middle, high, beat; uniform sampler2D bins, wave, toy, viewer;
        float at(sampler2D it, int row) { return texelFetch(it, ivec2(gl_FragCoord.x, row), 0).r; }
        void main() { vec3 rows[5] = vec3[](vec3(at(bins, 0), at(bins, 1), at(wave, 0)), vec3(at(toy, 0), at(toy, 1), 0),
            texelFetch(viewer, ivec2(gl_FragCoord.x * 4. + 1., 0), 0).rgb, vec3(low, middle, high), vec3(beat));
            gl_FragColor = vec4(rows[min(int(gl_FragCoord.y), 4)], 1); }",
    ),
    (
        "bonzomatic.glsl",
        "#version 410 core\nuniform float fGlobalTime; uniform sampler1D texFFT, texFFTSmoothed, texFFTIntegrated; out vec4 o;
        void main() { if (int(gl_FragCoord.y) != 5) discard; int x = int(gl_FragCoord.x);
            o = vec4(texelFetch(texFFT, x, 0).r, texelFetch(texFFTSmoothed, x, 0).r * .001, texelFetch(texFFTIntegrated, x, 0).r * .001, 1) + fGlobalTime * 0.; }",
    ),
    ("config.json", r#"{"network": {}}"#),
    ("twigl.glsl", "if (int(FC.y) != 6) discard; o = vec4(vec3(s), 1);"),
    (
        "art.vert",
        "void main() { vec2 at = vec2((vertexId + .5) / 64., 7.5 / 240.); gl_Position = vec4(at.x * 2. - 1., .875, 0, 1); gl_PointSize = 1.;
            float bin = (vertexId + .5) / 1024.;
            v_color = vec4(texture2D(sound, vec2(bin, at.y)).a, texture2D(floatSound, vec2(bin, at.y)).a / -200., texture2D(volume, at).a, 1); }",
    ),
];

#[test]
fn a_page_hears_a_file_or_the_stand_in_as_we_do() {
    let folder = Folder::with(&EVERY_INPUT);
    folder.write("a.wav", wav(busy_signal(0.5).as_flattened(), 2, RATE));
    for sound in [&["--audio", "a.wav"][..], &[]] {
        let scene = [&["scene.ron", "--size", "64x8"], sound].concat();
        folder.ok(&[&["export", "--to", "html", "-o", "page.html"], &scene[..]].concat());
        let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
        let theirs = answer_of(&folder, &(page + WATCHER), "time=0.35&size=64x8");
        let ours = image::imageops::flip_vertical(&folder.render(&[&["--time", "0.35"], &scene[..]].concat()));
        assert_eq!(theirs.len(), ours.len());
        for (row, (ours, theirs)) in ours.chunks(4 * 64).zip(theirs.chunks(4 * 64)).enumerate() {
            let off = ours.iter().zip(theirs).filter(|(ours, theirs)| ours.abs_diff(**theirs) > 2).count();
            assert!(
                off <= 2 && ours.chunks(4).any(|it| it[..3] != [0; 3]),
                "row {row} of {sound:?}:\n{ours:?}\n{theirs:?}"
            );
        }
    }
}

#[test]
fn a_strangers_scene_cannot_put_a_sound_from_elsewhere_into_a_page() {
    let scene = r#"(version: 3, audio: "../private.wav", objects: [(fragment: "a.frag")])"#;
    let folder =
        Folder::with(&[("project/scene.ron", scene), ("project/a.frag", "void main() { gl_FragColor = vec4(1); }")]);
    folder.write("private.wav", tone(100, 0.1));
    assert!(folder.fails(&["export", "project", "--to", "html", "-o", "a.html"]).contains("private.wav"));
}
