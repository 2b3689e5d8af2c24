//! p5.js's shaders, alone and as their sketches draw them.

use super::{build, draw, first_error};
use crate::support::{Folder, assert_colour, assert_near};
use fescue::build::ControlKind;
use fescue::dialect::origin::Origin;
use image::{Rgba, RgbaImage};
use proptest::prelude::*;

/// For `rect()`, as the tutorials have it.
const COVER: &str = "attribute vec3 aPosition; attribute vec2 aTexCoord; varying vec2 vTexCoord;\n\
    void main() { vTexCoord = aTexCoord; vec4 positionVec4 = vec4(aPosition, 1.0);\n\
    positionVec4.xy = positionVec4.xy * 2.0 - 1.0; gl_Position = positionVec4; }";

const PROJECT: &str = "attribute vec3 aPosition; attribute vec2 aTexCoord; varying vec2 vTexCoord;\n\
    uniform mat4 uModelViewMatrix, uProjectionMatrix;\n\
    void main() { vTexCoord = aTexCoord; vec4 seen = uModelViewMatrix * vec4(aPosition, 1.0);\n\
    gl_Position = uProjectionMatrix * seen; }";

/// Its second line gives `v` this value.
fn showing(uniforms: &str, value: &str) -> String {
    format!(
        "precision highp float; varying vec2 vTexCoord; {uniforms}\nvoid main() {{ vec4 v = {value};\ngl_FragColor = v; }}"
    )
}

fn sketch(setup: &str, frame: &str) -> String {
    format!(
        "let s;\nfunction preload() {{ s = loadShader('shaders/base.vert', 'shaders/a.frag'); }}\n\
         function setup() {{ createCanvas(64, 64, WEBGL); {setup} }}\nfunction draw() {{ {frame} }}\n"
    )
}

fn project(vertex: &str, fragment: &str, sketch: &str) -> Folder {
    Folder::with(&[("shaders/base.vert", vertex), ("shaders/a.frag", fragment), ("sketch.js", sketch)])
}

/// Red at its top, and blue below.
fn add_picture(folder: &Folder) {
    let rows = RgbaImage::from_fn(1, 8, |_, y| Rgba(if y < 4 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }));
    rows.save(folder.path().join("rows.png")).unwrap();
}

#[test]
fn a_shader_gets_its_partner_and_its_values_from_the_sketch_that_loads_it() {
    let fragment = showing("uniform vec2 size, at; uniform float clock;", "vec4(size / 128., clock, at.x + at.y)");
    let frame = "shader(s); s.setUniform('size', [width, height / 2]); s.setUniform('clock', frameCount * 0.01);
                 s.setUniform('at', [mouseX, map(mouseY, 0, height, height, 0)]); rect(0, 0, width, height);";
    let folder = project(COVER, &fragment, &sketch("", frame));
    folder.write("index.html", "<script src='libraries/p5.min.js'></script><script src='sketch.js'></script>");
    assert_near(&folder.probe("shaders/a.frag", 2, "v", &["--time", "0.5"])["max"], &[0.5, 0.25, 0.31, 64.0]);
    for opened in ["shaders/base.vert", "sketch.js", "index.html", "."] {
        assert_colour(&folder.render(&[opened, "--size", "96x32"]), 95, 31, &[0.75, 0.125, 0.01]);
    }
    folder.ok(&["render", "sketch.js", "-o", "own.png"]);
    assert_eq!(image::image_dimensions(folder.path().join("own.png")).unwrap(), (64, 64));
    folder.write("shaders/a.frag", fragment.replace("128.", "slip"));
    assert_eq!(first_error(&folder, "sketch.js").0, 2);
}

#[test]
fn shapes_stand_where_p5_puts_them_with_y_down() {
    let fragment = showing("", "vec4(vTexCoord, 1, 1)");
    let shown = |frame: &str| {
        project(PROJECT, &fragment, &sketch("", &format!("background(51); shader(s); {frame}"))).render(&["sketch.js"])
    };
    for frame in [
        "rect(0, -32, 32, 32);",
        "translate(width / 4, -height / 4); plane(32);",
        "push(); scale(9); pop(); rectMode(CENTER); square(16, -16, 32);",
        "quad(0, -32, 32, -32, 32, 0, 0, 0);",
        "beginShape(); vertex(0, -32, 0, 0); vertex(32, -32, 1, 0); vertex(32, 0, 1, 1); vertex(0, 0, 0, 1); endShape();",
    ] {
        let picture = shown(frame);
        assert_colour(&picture, 39, 55, &[7.5 / 32.0, 8.5 / 32.0, 1.0]);
        assert_colour(&picture, 39, 23, &[0.2; 3]);
    }
    for frame in ["sphere(12);", "box(24);", "torus(4, 8);", "circle(0, 0, 24);", "cylinder(12, 24);"] {
        let picture = shown(&format!("translate(0, -16); {frame}"));
        assert_eq!([(32, 8), (32, 48), (50, 16)].map(|(x, y)| picture.get_pixel(x, y)[2]), [255, 51, 51], "{frame}");
    }
    let folder = project(PROJECT, &fragment, &sketch("", "shader(s); translate(0, -16); sphere(10);"));
    let seen = folder.probe("shaders/base.vert", 3, "seen", &[]);
    assert_near(&seen["min"], &[-10.0, -26.0, -810.0, 1.0]);
}

#[test]
fn a_turn_that_follows_the_clock_goes_on_about_its_own_place() {
    let frame = "shader(s); translate(10, 0); rotateZ(millis() / 1000 * HALF_PI); translate(20, 0);
                 rotateX(radians(frameCount - 1) * 1.5); box(2, 4, 6);";
    let folder = project(PROJECT, &showing("", "vec4(1)"), &sketch("", frame));
    let seen = folder.probe("shaders/base.vert", 3, "seen", &["--time", "1"]);
    assert_near(&seen["max"], &[13.0, 21.0, -798.0, 1.0]);
}

#[test]
fn the_pointer_is_counted_as_the_sketch_counts_it() {
    let frame = "shader(s); s.setUniform('a', [mouseX, mouseY]); s.setUniform('b', map(mouseY, 0, height, 1, 5)); rect(0, 0, 1, 1);";
    let fragment = showing("uniform vec2 a; uniform float b;", "vec4(a, b, 1)");
    let folder = project(COVER, &fragment, &sketch("", frame));
    assert_near(&folder.probe("shaders/a.frag", 2, "v", &[])["max"], &[32.0, 32.0, 3.0, 1.0]);
    let built =
        build(&[("sketch.js", &sketch("", frame)), ("shaders/a.frag", &fragment), ("shaders/base.vert", COVER)]);
    assert!(!built.controls.iter().any(|it| matches!(it.kind, ControlKind::Uniform { .. })), "{:?}", built.controls);
}

#[test]
fn pictures_and_graphics_have_their_top_row_first() {
    let fragment = showing("uniform sampler2D tex;", "texture2D(tex, vTexCoord)");
    let load = "window.rows = loadImage('rows.png'); window.layer = createGraphics(width, height);";
    for frame in ["s.setUniform('tex', rows);", "layer.image(rows, 0, 0, width, height); s.setUniform('tex', layer);"] {
        let folder = project(COVER, &fragment, &sketch(load, &format!("{frame} shader(s); rect(0, 0, 1, 1);")));
        add_picture(&folder);
        // With no matrix, v is 0 at the bottom of the canvas.
        let picture = folder.render(&["shaders/a.frag"]);
        assert_colour(&picture, 9, 9, &[1.0, 0.0, 0.0]);
        assert_colour(&picture, 9, 55, &[0.0, 0.0, 1.0]);
    }
}

#[test]
fn framebuffers_that_take_turns_feed_back() {
    let fragment = showing("uniform sampler2D last;", "vec4(texture2D(last, vTexCoord).r + .2, vTexCoord.y, 0, 1)");
    let setup =
        "window.old = createFramebuffer({ format: FLOAT }); window.next = createFramebuffer({ format: FLOAT });";
    let frame =
        "[old, next] = [next, old]; next.begin(); shader(s); s.setUniform('last', old.color); plane(width, height);
                 next.end(); image(next, -width / 2, -height / 2);";
    let picture = project(PROJECT, &fragment, &sketch(setup, frame)).render(&["sketch.js", "--time", "0.05"]);
    assert_colour(&picture, 9, 55, &[0.8, 8.5 / 64.0, 0.0]);
}

#[test]
fn a_filter_reads_the_canvas_and_counts_from_its_top() {
    let uniforms = "uniform sampler2D tex0; uniform vec2 canvasSize, texelSize;";
    let filter =
        showing(uniforms, "vec4(texture2D(tex0, vTexCoord).r, gl_FragCoord.y * texelSize.y, canvasSize.x / 128., 1)");
    let script = format!(
        "new p5((p) => {{ let rows, f;\np.setup = async () => {{ p.createCanvas(64, 64); rows = await p.loadImage('rows.png');\n\
         f = p.createFilterShader(`{filter}`); }};\np.draw = () => {{ p.image(rows, 0, 0, p.width, p.height); p.filter(f); }}; }});"
    );
    let folder = Folder::with(&[("sketch.js", &script), ("alone.frag", &filter)]);
    add_picture(&folder);
    for arguments in [&["sketch.js"][..], &["alone.frag", "--texture", "tex0=rows.png"]] {
        assert_colour(&folder.render(arguments), 9, 55, &[1.0, 8.5 / 64.0, 0.5]);
    }
    assert_near(&folder.probe("sketch.js", 4, "v.z", &[])["max"], &[0.5]);
}

#[test]
fn a_slider_of_the_sketch_gives_its_range_and_takes_the_new_value() {
    let script = sketch(
        "window.knob = createSlider(0, 8, 2.5);",
        "shader(s); s.setUniform('gain', knob.value()); rect(0, 0, 1, 1);",
    );
    let fragment = showing("uniform float gain;", "vec4(gain)");
    let built = build(&[("shaders/a.frag", &fragment), ("shaders/base.vert", COVER), ("sketch.js", &script)]);
    assert_eq!((built.host, &built.diagnostics[..]), ("p5.js", &[][..]));
    let gain = built.controls.iter().find(|it| it.name == "gain").unwrap();
    assert_eq!((gain.value(), gain.shape().unwrap().range), (vec![2.5], Some((0.0, 8.0))));
    let Some(Origin::Numbers(places)) = &gain.origin else { panic!("{gain:?}") };
    assert_eq!(&script[places[0].range.clone()], "2.5");
}

#[test]
fn a_shader_that_the_frame_leaves_out_is_drawn_alone() {
    let setup = "window.other = loadShader('shaders/base.vert', 'shaders/b.frag');";
    let script = sketch(setup, "shader(s); s.setUniform('gain', 0.25); rect(0, 0, 1, 1);");
    let folder = project(COVER, &showing("uniform float gain;", "vec4(gain, 0, 0, 1)"), &script);
    folder.write("shaders/b.frag", showing("uniform float gain;", "vec4(0, gain, 0, 1)"));
    assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.25, 0.0, 0.0]);
    assert_colour(&folder.render(&["shaders/b.frag"]), 9, 9, &[0.0, 0.25, 0.0]);
}

#[test]
fn what_is_not_followed_is_noted_in_the_sketch() {
    let frame = "shader(s);\ns.setUniform('cam', cam);\ns.setUniform('wave', sin(frameCount)); rect(0, 0, 1, 1);";
    let script = sketch("window.cam = createCapture(VIDEO);", frame);
    let fragment = showing("uniform sampler2D cam; uniform float wave;", "wave * texture2D(cam, vTexCoord)");
    let built = build(&[("shaders/a.frag", &fragment), ("shaders/base.vert", COVER), ("sketch.js", &script)]);
    let noted: Vec<_> = built.diagnostics.iter().map(|it| &script[it.place.clone().unwrap().range]).collect();
    assert_eq!(noted, ["sin(frameCount)", "createCapture(VIDEO)"]);
}

#[test]
fn with_no_sketch_the_vertex_shader_tells_the_shape() {
    let fragment = showing("", "vec4(vTexCoord, 1, 1)");
    let folder = Folder::with(&[("a.vert", COVER), ("a.frag", &fragment)]);
    assert_colour(&folder.render(&["a.frag"]), 15, 47, &[15.5 / 64.0, 47.5 / 64.0, 1.0]);
    let forced = ["a.frag", "--dialect", "p5"];
    folder.write("a.vert", PROJECT);
    assert_colour(&folder.render(&forced), 15, 47, &[15.5 / 64.0, 16.5 / 64.0, 1.0]);
    let round = folder.render(&[&forced[..], &["--mesh", "sphere"]].concat());
    assert_eq!([(32, 32), (1, 1)].map(|(x, y)| round.get_pixel(x, y)[2]), [255, 0]);
    assert_colour(&draw("a.vert", COVER, &[]), 9, 9, &[0.95; 3]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn any_calls_with_any_arguments_give_a_plan(
        calls in r"((|g\.|f\.)(rect|sphere|torus|quad|image|filter|translate|background|createCanvas|createGraphics|pixelDensity|begin|end|pop|vertex|endShape|texture|model)\(((0|-1|NaN|1e30|width|g|f|s|mouseY),){0,5}\);){0,12}"
    ) {
        let setup = "window.g = createGraphics(8, 8, WEBGL); window.f = createFramebuffer();";
        let script = sketch(setup, &format!("shader(s); {calls}"));
        let built = build(&[("sketch.js", &script), ("shaders/base.vert", COVER), ("shaders/a.frag", &showing("", "vec4(1)"))]);
        prop_assert!(built.can_run(), "{:?}", built.diagnostics);
    }
}

#[test]
fn two_layers_that_are_drawn_by_hand_get_different_stand_ins() {
    let setup = "window.a = createGraphics(64, 64); window.b = createGraphics(64, 64);";
    let frame = "a.circle(9, 9, 9); s.setUniform('a', a); s.setUniform('b', b); shader(s); rect(0, 0, 1, 1);";
    let fragment = showing("uniform sampler2D a, b;", "abs(texture2D(a, vTexCoord) - texture2D(b, vTexCoord))");
    let folder = project(COVER, &fragment, &sketch(setup, frame));
    assert!(folder.probe("shaders/a.frag", 2, "v.r", &[])["max"][0].as_f64().unwrap() > 0.3);
    assert_eq!(folder.ok(&["check", "sketch.js", "--json"]).matches("reads a stand-in").count(), 2);
}

#[test]
fn what_only_a_key_changes_stays_as_it_starts() {
    let frame = "if (keyIsDown(32)) zoom += 1; if (keyIsPressed) at.x -= 1;
                 s.setUniform('at', at.array()); s.setUniform('zoom', zoom); shader(s); rect(0, 0, 1, 1);";
    let script =
        sketch("window.zoom = 4; window.at = createVector(1, 2, 3);", frame).replace("'shaders/", "'/shaders/");
    let folder = project(COVER, &showing("uniform vec3 at; uniform float zoom;", "vec4(at, zoom)"), &script);
    assert_near(&folder.probe("shaders/a.frag", 2, "v", &["--time", "2"])["max"], &[1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_slider_that_starts_outside_its_range_takes_the_nearer_end() {
    for (start, wanted) in [("20", 8.0), ("-3", 1.0)] {
        let script = sketch(
            &format!("window.knob = createSlider(1, 8, {start});"),
            "shader(s); s.setUniform('gain', knob.value()); rotateY(frameCount * 0.01); box(10);",
        );
        let fragment = showing("uniform float gain;", "vec4(gain)");
        let built = build(&[("shaders/a.frag", &fragment), ("shaders/base.vert", COVER), ("sketch.js", &script)]);
        // The turn reads a clock of the prelude's, which is not the user's to see.
        let controls: Vec<_> = built.controls.iter().map(|it| (&*it.name, it.value())).collect();
        assert_eq!(controls, [("gain", vec![wanted])]);
    }
}
