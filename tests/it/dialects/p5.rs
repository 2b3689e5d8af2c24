//! p5.js's shaders, alone and as their sketches draw them.

use super::{build, draw, first_error};
use crate::support::{Folder, assert_colour, assert_near};
use crate::workspace::rig::Live;
use fescue::build::ControlKind;
use fescue::dialect::origin::Origin;
use fescue::workspace::PictureCommand;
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
    let frame = "shader(s);\ns.setUniform('cam', cam);\ns.setUniform('wave', random(2)); rect(0, 0, 1, 1);";
    let script = sketch("window.cam = createCapture(VIDEO);", frame);
    let fragment = showing("uniform sampler2D cam; uniform float wave;", "wave * texture2D(cam, vTexCoord)");
    let built = build(&[("shaders/a.frag", &fragment), ("shaders/base.vert", COVER), ("sketch.js", &script)]);
    let noted: Vec<_> = built.diagnostics.iter().map(|it| &script[it.place.clone().unwrap().range]).collect();
    assert_eq!(noted, ["random(2)", "createCapture(VIDEO)"]);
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
        calls in r"((|g\.|f\.)(rect|sphere|torus|quad|image|filter|translate|background|createCanvas|createGraphics|pixelDensity|begin|end|pop|vertex|endShape|texture|model|line|point|stroke|strokeWeight|colorMode|resizeCanvas|triangle|arc|bezier|text|textSize|camera|ortho|perspective|curveVertex|bezierVertex|resetShader|tint)\(((0|-1|NaN|1e30|width|g|f|s|mouseY|BLUR),){0,9}\);){0,12}"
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
    let frame = "a.circle(random(9), 9, 9); s.setUniform('a', a); s.setUniform('b', b); shader(s); rect(0, 0, 1, 1);";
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

#[test]
fn a_sketch_that_another_file_would_start_is_followed() {
    let load = "s = p.loadShader('shaders/base.vert', 'shaders/a.frag');";
    let setup = "p.createCanvas(64, 64, p.WEBGL);";
    let frame = "p.shader(s); s.setUniform('gain', p.width / 256); p.rect(0, 0, 1, 1);";
    let three = format!(
        "let s; const preload = (p) => {{ {load} }}, setup = (p) => {{ {setup} }}, draw = (p) => {{ {frame} }};"
    );
    let given = |load: &str| {
        format!("let s; p.preload = () => {{ {load} }}; p.setup = () => {{ {setup} }}; p.draw = () => {{ {frame} }};")
    };
    let imports = "import v from './shaders/base.vert'; import f from './shaders/a.frag';";
    for script in [
        format!("export default function day(p) {{ {} }}", given(load)),
        format!("{imports} export const day = (p) => {{ {} }};", given("s = p.loadShader(v, f);")),
        three.replace("const", "export const"),
        format!(
            "export default function Art() {{ {three} return <Sketch preload={{preload}} setup={{setup}} draw={{draw}} />; }}"
        ),
    ] {
        let folder = project(COVER, &showing("uniform float gain;", "vec4(gain, 0, 1, 1)"), &script);
        assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.25, 0.0, 1.0]);
    }
}

#[test]
fn a_script_has_what_the_other_scripts_of_its_page_define() {
    let script = sketch("", "shader(s); s.setUniform('gain', new Lamp().gain); rect(0, 0, 1, 1);");
    let folder = project(COVER, &showing("uniform float gain;", "vec4(gain, 0, 1, 1)"), &script);
    folder.write("lamp.js", "class Lamp { gain = 0.75; }");
    let scripts = ["p5.min.js", "lamp.js", "sketch.js"].map(|it| format!("<script src='{it}'></script>"));
    folder.write("index.html", scripts.concat());
    assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.75, 0.0, 1.0]);
}

#[test]
fn vectors_colours_and_mixed_numbers_reach_a_uniform() {
    for (value, wanted) in [
        ("[mouseY, mouseX / 2, millis() + 3, 1]", [32.0, 16.0, 3.0, 1.0]),
        ("[...createVector(3, 4).copy().mult(2).add(1, 2).array(), createVector(3, 4).mag()]", [7.0, 10.0, 0.0, 5.0]),
        ("[...p5.Vector.sub(new p5.Vector(6, 9), createVector(0, 1)).limit(5).array(), 1]", [3.0, 4.0, 0.0, 1.0]),
        ("[p5.Vector.random2D().mag(), dist(1, 1, 4, 5), max([1, 7, 2]), fract(-0.25)]", [1.0, 5.0, 7.0, 0.75]),
        ("[1, 2].flatMap((it) => [it, 3 * it])", [1.0, 3.0, 2.0, 6.0]),
        ("(kept.push(5, 6), kept)", [5.0, 6.0, 5.0, 6.0]),
        ("(colorMode(HSB), color(120, 50, 80, 0.5)._array)", [0.4, 0.8, 0.4, 0.5]),
        ("(colorMode(RGB, 1), lerpColor(color(1, 0, 0), color('blue'), 0.25)._array)", [0.75, 0.0, 0.25, 1.0]),
    ] {
        let script = sketch("window.kept = [];", &format!("shader(s); s.setUniform('a', {value}); rect(0, 0, 1, 1);"));
        let folder = project(COVER, &showing("uniform vec4 a;", "a"), &script);
        assert_near(&folder.probe("shaders/a.frag", 2, "v", &[])["max"], &wanted);
    }
}

#[test]
fn the_canvas_can_take_its_size_from_a_picture_or_from_one_side_of_the_window() {
    for (setup, wanted) in [
        ("let rows = loadImage('rows.png'); resizeCanvas(rows.width * 5, rows.height);", (5, 8)),
        ("let rows = loadImage('rows.png'); rows.resize(4, 0); resizeCanvas(rows.width, rows.height);", (4, 32)),
        (
            "createCanvas(windowWidth, windowHeight); createCanvas(windowHeight / 8, windowHeight / 10, WEBGL);",
            (90, 72),
        ),
    ] {
        let folder = project(COVER, &showing("", "vec4(1)"), &sketch(setup, "shader(s); rect(0, 0, 1, 1);"));
        add_picture(&folder);
        folder.ok(&["render", "sketch.js", "-o", "own.png"]);
        assert_eq!(image::image_dimensions(folder.path().join("own.png")).unwrap(), wanted, "{setup}");
    }
}

#[test]
fn a_shader_reads_the_flat_shapes_of_a_layer() {
    let fragment = showing("uniform sampler2D tex;", "texture2D(tex, vec2(vTexCoord.x, 1. - vTexCoord.y))");
    let shapes = "g.background(0, 0, 255); g.fill('red'); g.stroke(0, 255, 0); g.strokeWeight(4); g.rect(8, 8, 16, 16);
                  g.noFill(); g.circle(48, 16, 20); g.line(0, 60, 64, 60);
                  g.noStroke(); g.fill(255, 51); g.triangle(0, 32, 32, 32, 0, 56);";
    let shown = |more: &str| {
        let frame = format!("{shapes} {more} s.setUniform('tex', g); shader(s); rect(0, 0, 1, 1);");
        project(COVER, &fragment, &sketch("window.g = createGraphics(64, 64);", &frame))
    };
    let picture = shown("").render(&["sketch.js"]);
    let (red, green, blue) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    let wanted = [(16, 16, red), (7, 16, green), (4, 16, blue), (48, 16, blue), (57, 16, green), (57, 7, blue)];
    for (x, y, colour) in wanted.into_iter().chain([(40, 61, green), (4, 36, [0.2, 0.2, 1.0]), (28, 50, blue)]) {
        assert_colour(&picture, x, 63 - y, &colour);
    }
    for more in ["g.text('草', 9, 9);", "for (let i = 0; i < 300; i++) g.circle(i, 9, 2);"] {
        assert!(shown(more).ok(&["check", "sketch.js", "--json"]).contains("reads a stand-in"), "{more}");
    }
}

/// It adds 0.2 to the red that the last frame has at this u.
fn feeding_back(u: f32, setup: &str, frame: &str) -> Folder {
    let value = format!("vec4(texture2D(last, vec2({u}, .5)).rgb + vec3(.2, 0, 0), 1)");
    let setup = format!("window.old = createGraphics(64, 64); {setup}");
    let frame = format!(
        "{frame} old.image(get(), 0, 0); s.setUniform('last', old); shader(s); rect(0, 0, 1, 1); resetShader();"
    );
    project(COVER, &showing("uniform sampler2D last;", &value), &sketch(&setup, &frame))
}

#[test]
fn what_setup_draws_seeds_a_feedback_loop_once() {
    for (u, green, blue) in [(0.5, 1.0, 0.0), (0.1, 0.0, 1.0)] {
        let folder = feeding_back(u, "background(0, 0, 255); fill(0, 255, 0); circle(0, 0, 16);", "");
        assert_colour(&folder.render(&["sketch.js", "--time", "0.05"]), 9, 9, &[0.8, green, blue]);
    }
}

#[test]
fn a_brush_follows_the_pointer_while_the_button_is_held() {
    let brush = "stroke(0, 255, 0); strokeWeight(8);
                 if (mouseIsPressed) line(pmouseX - 32, pmouseY - 32, mouseX - 32, mouseY - 32);";
    assert_colour(&feeding_back(0.5, "", brush).render(&["sketch.js", "--time", "0.05"]), 9, 9, &[0.8, 0.0, 0.0]);
    let folder = feeding_back(0.25, "", brush);
    let mut live = Live::open(&folder, "sketch.js");
    live.until_colour([255, 0, 0]);
    live.apply(PictureCommand::Mouse { position: [0.25, 0.5], down: true });
    live.until_colour([51, 255, 0]);
    live.apply(PictureCommand::Mouse { position: [0.25, 0.5], down: false });
    live.until_colour([255, 255, 0]);
}

#[test]
fn a_sketch_that_draws_in_its_first_frame_only_is_shown() {
    let frame = "if (done) return; done = true; shader(s); translate(16, 0); plane(16);";
    let picture =
        project(PROJECT, &showing("", "vec4(1)"), &sketch("window.done = false;", frame)).render(&["sketch.js"]);
    assert_eq!([48, 16].map(|x| picture.get_pixel(x, 32)[0]), [255, 0]);
}

#[test]
fn a_seed_that_is_not_followed_is_a_stand_in() {
    let folder = feeding_back(0.5, "updatePixels();", "");
    assert!(folder.ok(&["check", "sketch.js", "--json"]).contains("starts from a stand-in"));
    // The shader makes no green of its own.
    assert!(folder.render(&["sketch.js", "--time", "0.05"]).get_pixel(9, 9)[1] > 20);
}

#[test]
fn the_background_of_setup_stays_and_a_vector_moves_a_shape() {
    let frame = "shader(s); rotate(HALF_PI, [0, 1, 0]); translate(createVector(0, 0, 16)); sphere(8);";
    let script = sketch("background(51);", frame) + "function unused() { rect(0, 0, 1, 1); }";
    let picture = project(PROJECT, &showing("", "vec4(1)"), &script).render(&["sketch.js"]);
    assert_eq!([48, 32].map(|x| picture.get_pixel(x, 32)[0]), [255, 51]);
}

#[test]
fn a_pointer_that_is_given_as_a_share_is_not_taken_for_pixels() {
    let frame =
        "shader(s); s.setUniform('u_mouse', [mouseX / (width + 64), mouseY / (height + 64)]); rect(0, 0, 1, 1);";
    let folder = project(COVER, &showing("uniform vec2 u_mouse;", "vec4(u_mouse, 0, 1)"), &sketch("", frame));
    assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.25, 0.25, 0.0]);
}

#[test]
fn an_address_may_start_with_the_name_of_its_site() {
    let frame = "s.setUniform('tex', rows); shader(s); rect(0, 0, 1, 1);";
    let script = sketch("window.rows = loadImage('/art/rows.png');", frame).replace("'shaders/", "'/art/shaders/");
    let folder = project(COVER, &showing("uniform sampler2D tex;", "texture2D(tex, vTexCoord)"), &script);
    add_picture(&folder);
    assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[1.0, 0.0, 0.0]);
}

#[test]
fn a_canvas_may_take_a_share_of_the_window() {
    let frame = "shader(s); s.setUniform('a', [windowWidth, windowHeight]); rect(0, 0, 1, 1);";
    let script = sketch("createCanvas(windowWidth / 2, windowHeight, WEBGL);", frame);
    let folder = project(COVER, &showing("uniform vec2 a;", "vec4(a, 0, 1)"), &script);
    assert_near(&folder.probe("shaders/a.frag", 2, "v.xy", &[])["max"], &[128.0, 64.0]);
}

/// What `a` is at 0.5 s, which is frame 31.
fn half_a_second_in(setup: &str, frame: &str) -> serde_json::Value {
    let script = sketch(setup, &format!("shader(s); {frame} rect(0, 0, 1, 1);"));
    let folder = project(COVER, &showing("uniform highp vec4 unused, a;", "a"), &script);
    folder.probe("shaders/a.frag", 2, "v", &["--time", "0.5"])["max"].clone()
}

#[test]
fn arithmetic_on_the_clock_and_the_pointer_goes_on_in_each_frame() {
    for (value, wanted) in [
        (
            "[sin(frameCount * 0.1), millis() % 300, mouseY, cos(millis() / 500) * frameCount]",
            [0.0415807, 200.0, 32.0, 16.749371],
        ),
        (
            "[pow(-millis() / 250, 3), floor(frameCount / 4), -millis() % 7, dist(0, 8, mouseX, mouseY)]",
            [-8.0, 7.0, -3.0, 40.0],
        ),
        (
            "[constrain(frameCount, 0, 9), map(millis(), 0, 100, 5, 2, true), frameCount > 9 ? 3 : 4, mouseIsPressed]",
            [9.0, 2.0, 3.0, 0.0],
        ),
        (
            "(angleMode(DEGREES), [sin(frameCount - 1), atan2(frameCount, 31), t = t + 0.1, lerp(0, width, 0.25)])",
            [0.5, 45.0, 3.0, 16.0],
        ),
    ] {
        assert_near(&half_a_second_in("window.t = 0;", &format!("s.setUniform('a', {value});")), &wanted);
    }
}

#[test]
fn a_uniform_with_a_formula_can_be_set_and_one_that_builds_on_itself_is_noted() {
    let frame = "shader(s); s.setUniform('a', sin(millis() / 1000)); level = level / 2 + sin(frameCount);
                 s.setUniform('b', level); rect(0, 0, 1, 1);";
    let folder =
        project(COVER, &showing("uniform float a, b;", "vec4(a, b, 0, 1)"), &sketch("window.level = 0;", frame));
    assert_near(&folder.probe("shaders/a.frag", 2, "v.x", &["--time", "1"])["max"], &[0.841471]);
    assert_near(&folder.probe("shaders/a.frag", 2, "v.x", &["--time", "1", "--set", "a=0.25"])["max"], &[0.25]);
    let told = folder.ok(&["check", "sketch.js", "--json"]);
    assert!(told.contains("how `b` changes") && !told.contains("`a`"), "{told}");
}

/// A layer `g` after these calls, as a shader reads it. It is upside down, so `assert_colour` counts as the sketch does.
fn layer(renderer: &str, calls: &str) -> RgbaImage {
    let fragment = showing("uniform sampler2D tex;", "texture2D(tex, vTexCoord)");
    let frame =
        format!("g.background(0, 0, 255); g.fill('red'); {calls} s.setUniform('tex', g); shader(s); rect(0, 0, 1, 1);");
    let folder = project(COVER, &fragment, &sketch(&format!("window.g = createGraphics(64, 64, {renderer});"), &frame));
    add_picture(&folder);
    folder.render(&["sketch.js"])
}

#[test]
fn outlines_have_their_fill_and_their_stroke() {
    let (red, green, blue) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    let notch = "g.beginShape(); [[8, 8], [32, 32], [56, 8], [56, 56], [8, 56]].forEach((it) => g.vertex(...it));";
    for (calls, wanted) in [
        ("g.rect(8, 8, 48, 48, 16, 0);", [(9, 9, blue), (12, 12, green), (52, 11, red)]),
        ("g.arc(32, 32, 48, 48, 0, HALF_PI);", [(33, 40, red), (48, 49, green), (40, 28, blue)]),
        ("g.noFill(); g.bezier(0, 0, 0, 64, 64, 64, 64, 0);", [(32, 48, green), (32, 40, blue), (32, 0, blue)]),
        (&format!("{notch} g.endShape();"), [(32, 16, blue), (32, 56, green), (8, 32, red)]),
        (&format!("{notch} g.endShape(CLOSE);"), [(32, 16, blue), (32, 44, red), (8, 32, green)]),
        ("g.ellipseMode(CORNERS); g.ellipse(32, 32, 64, 64);", [(48, 48, red), (32, 48, green), (28, 28, blue)]),
    ] {
        let picture = layer("P2D", &format!("g.stroke(0, 255, 0); g.strokeWeight(4); {calls}"));
        wanted.iter().for_each(|(x, y, colour)| assert_colour(&picture, *x, *y, colour));
    }
}

#[test]
fn text_stands_on_its_baseline_or_where_it_is_aligned() {
    for (calls, wanted) in
        [("g.text('T', 4, 40);", [15, 25]), ("g.textAlign(CENTER, TOP); g.text('T', 40, 20);", [40, 35])]
    {
        let picture = layer("P2D", &format!("g.textSize(40); {calls}"));
        let ink: Vec<_> = picture.enumerate_pixels().filter(|it| it.2[0] == 255).map(|(x, y, _)| [x, 63 - y]).collect();
        for axis in 0..2 {
            let along = || ink.iter().map(|it| it[axis]);
            let middle = (along().min().unwrap() + along().max().unwrap()) / 2;
            assert!(middle.abs_diff(wanted[axis]) <= 1, "{calls}: {middle}");
        }
        // The bar of the T is at its top.
        assert!(ink.iter().all(|[x, y]| x.abs_diff(wanted[0]) < 4 || *y < wanted[1]), "{calls}");
    }
}

#[test]
fn the_built_in_filters_change_what_is_drawn_so_far() {
    for (filter, x, wanted) in [
        ("GRAY", 9, [0.2126; 3]),
        ("INVERT", 9, [0.0, 1.0, 1.0]),
        ("THRESHOLD, 0.1", 9, [1.0; 3]),
        ("THRESHOLD", 9, [0.0; 3]),
        ("POSTERIZE, 3", 9, [1.0, 0.0, 0.0]),
        ("DILATE", 32, [1.0, 0.0, 0.0]),
        ("ERODE", 31, [0.0, 0.0, 1.0]),
        ("BLUR, 4", 26, [1.0, 0.0, 0.0]),
    ] {
        let picture = layer("P2D", &format!("g.noStroke(); g.rect(0, 0, 32, 32); g.filter({filter});"));
        assert_colour(&picture, x, 9, &wanted);
    }
    // A blur is even, so the two pixels beside an edge make up one between them.
    let blurred = layer("P2D", "g.noStroke(); g.rect(0, 0, 32, 64); g.filter(BLUR, 4);");
    let [left, right] = [31, 32].map(|x| u32::from(blurred.get_pixel(x, 32)[0]));
    assert!(right > 80 && (left + right).abs_diff(255) <= 2, "{left} {right}");
    let inverted =
        "let rows = loadImage('rows.png'); rows.filter(INVERT); g.tint(51, 255, 255); g.image(rows, 0, 0, 64, 64);";
    assert_colour(&layer("P2D", inverted), 9, 55, &[0.2, 1.0, 0.0]);
}

#[test]
fn a_solid_with_no_shader_has_its_fill_or_its_normals() {
    assert_colour(&layer("WEBGL", "g.box(20);"), 32, 32, &[1.0, 0.0, 0.0]);
    assert_colour(&layer("WEBGL", "g.lights(); g.box(20);"), 32, 32, &[0.87, 0.0, 0.0]);
    assert_colour(&layer("WEBGL", "g.normalMaterial(); g.rotateY(PI / 6); g.box(20);"), 36, 32, &[0.5, 0.0, 0.866]);
}

#[test]
fn the_sketch_places_its_camera_and_chooses_its_projection() {
    let fragment = showing("", "vec4(1)");
    for camera in ["camera(100, 0, 0);", "let eye = createCamera(); eye.setPosition(100, 0, 0); eye.lookAt(0, 0, 0);"] {
        let folder = project(PROJECT, &fragment, &sketch(camera, "shader(s); translate(0, 5, 10); box(2);"));
        assert_near(&folder.probe("shaders/base.vert", 3, "seen", &[])["max"], &[-9.0, 6.0, -99.0, 1.0]);
    }
    for projection in ["ortho(-8, 8, -8, 8);", "perspective(2 * atan(0.01), 1);"] {
        let picture =
            project(PROJECT, &fragment, &sketch(projection, "shader(s); rect(0, 0, 4, 4);")).render(&["sketch.js"]);
        assert_eq!(
            [(46, 46), (50, 46), (46, 30)].map(|(x, y)| picture.get_pixel(x, y)[0]),
            [255, 0, 0],
            "{projection}"
        );
    }
}

#[test]
fn a_shader_is_drawn_on_polygons_and_strips() {
    let fragment = showing("", "vec4(vTexCoord, 1, 1)");
    let shown =
        |frame: &str| project(PROJECT, &fragment, &sketch("", &format!("shader(s); {frame}"))).render(&["sketch.js"]);
    let rounded = shown("rect(-32, -32, 64, 64, 16);");
    assert_colour(&rounded, 1, 1, &[0.0; 3]);
    assert_colour(&rounded, 47, 62, &[47.5 / 64.0, 1.5 / 64.0, 1.0]);
    let strip = shown(
        "beginShape(TRIANGLE_STRIP); for (let i = 0; i < 3; i++) { vertex(32 * i - 32, 0, i / 2, 0); vertex(32 * i - 32, 32, i / 2, 1); } endShape();",
    );
    assert_colour(&strip, 47, 23, &[47.5 / 64.0, 8.5 / 32.0, 1.0]);
    assert_colour(&strip, 47, 33, &[0.0; 3]);
    let unknown = project(PROJECT, &fragment, &sketch("", "shader(s); model(new p5.Geometry());"));
    assert_colour(&unknown.render(&["sketch.js"]), 15, 16, &[15.5 / 64.0, 47.5 / 64.0, 1.0]);
    assert!(unknown.ok(&["check", "sketch.js", "--json"]).contains("this shape is not followed"));
}

#[test]
fn mouse_dragged_paints_while_the_button_is_held() {
    let folder = feeding_back(0.25, "", "");
    let script = std::fs::read_to_string(folder.path().join("sketch.js")).unwrap();
    folder.write(
        "sketch.js",
        script + "function mouseDragged() { fill(0, 255, 0); circle(mouseX - 32, mouseY - 32, 12); }",
    );
    let mut live = Live::open(&folder, "sketch.js");
    live.until_colour([255, 0, 0]);
    live.apply(PictureCommand::Mouse { position: [0.25, 0.5], down: true });
    live.until_colour([51, 255, 0]);
}

#[test]
fn a_sketch_that_is_written_as_a_class_is_followed() {
    let methods = |p: &str| {
        format!(
            "preload() {{ this.s = {p}.loadShader('shaders/base.vert', 'shaders/a.frag'); }} setup() {{ {p}.createCanvas(64, 64, {p}.WEBGL); }}
             draw() {{ {p}.shader(this.s); this.s.setUniform('gain', {p}.width / 256); {p}.rect(0, 0, 1, 1); }}"
        )
    };
    let start = "start(p) { this.p = p; p.preload = () => this.preload(); p.setup = this.setup.bind(this); p.draw = () => this.draw(); }";
    for script in [
        format!("export class Art extends p5 {{ {} }}", methods("this")),
        format!("export class Art {{ constructor(p) {{ this.p = p; }} {} }}", methods("this.p")),
        format!("export default class {{ {} {start} }}", methods("this.p")),
    ] {
        let folder = project(COVER, &showing("uniform float gain;", "vec4(gain, 0, 1, 1)"), &script);
        assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.25, 0.0, 1.0]);
        assert!(!folder.ok(&["check", "sketch.js", "--json"]).contains("drawn alone"), "{script}");
    }
}

#[test]
fn a_shader_that_waits_for_a_click_or_is_never_shown_is_drawn_with_a_note() {
    let fragment = showing("uniform float gain;", "vec4(gain, 0, 1, 1)");
    for (frame, note) in [
        ("if (!started) return; shader(s); s.setUniform('gain', 0.25); rect(0, 0, 1, 1);", "drawn alone"),
        (
            "g.shader(s); s.setUniform('gain', 0.25); g.rect(0, 0, 1, 1); show(g); image(loadImage('a.png'), 0, 0);",
            "shown alone",
        ),
    ] {
        let folder = project(
            COVER,
            &fragment,
            &sketch("window.started = false; window.g = createGraphics(64, 64, WEBGL);", frame),
        );
        assert_colour(&folder.render(&["sketch.js"]), 40, 40, &[0.25, 0.0, 1.0]);
        assert!(folder.ok(&["check", "sketch.js", "--json"]).contains(note), "{frame}");
    }
}

#[test]
fn a_shader_is_found_in_an_add_on_in_a_data_address_or_near_the_sketch() {
    let fragment = showing("", "vec4(0.25, 0, 1, 1)");
    for load in [
        "createShader(pack.vertex, pack.fragment)",
        "loadShader('shaders/base.vert', 'data:;base64,' + btoa(pack.fragment))",
        "loadShader('../site/art/base.vert', '../site/art/a.frag')",
        "loadShader(config.vertex, config.fragment)",
        "createShader(config.vertex, config.fragment)",
        "createShader(config.vertex, pack.fragment)",
        "new p5.Shader(this.renderer, pack.vertex, pack.fragment.replace('0.25', `0.25 + 0. * ${width}.`))",
    ] {
        let script = sketch("", "shader(s); rect(0, 0, 1, 1);")
            .replace("loadShader('shaders/base.vert', 'shaders/a.frag')", load);
        let folder = project(COVER, &fragment, &script);
        folder.write("p5.pack.js", format!("const pack = {{ vertex: `{COVER}`, fragment: `{fragment}` }};"));
        folder.write(
            "index.html",
            ["p5.js", "sketch.js", "p5.pack.js"].map(|it| format!("<script src='{it}'></script>")).concat(),
        );
        assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.25, 0.0, 1.0]);
    }
}

#[test]
fn values_come_from_controls_and_are_guessed_for_libraries() {
    let setup =
        "window.menu = createSelect(); menu.option(2); menu.option(3); window.knob = createSlider(0, 9, 4).size(80);";
    let frame =
        "s.setUniform('a', [+menu.value(), knob.value(), new p5.AudioIn().getLevel(), [5, 6].reverse().shift()]);";
    assert_near(&half_a_second_in(setup, frame), &[2.0, 4.0, 0.2, 6.0]);

    let frame = "shader(s); s.setUniform('zoom', other.zoom()); s.setUniform('gain', document.getElementById('gain').value); rect(0, 0, 1, 1);";
    let folder =
        project(COVER, &showing("uniform float zoom, gain, speed;", "vec4(zoom, gain, speed, 1)"), &sketch("", frame));
    folder.write(
        "index.html",
        "<input value='0.75' id=gain><script src='p5.js'></script><script src='sketch.js'></script>",
    );
    // What the sketch never sets is 0, as in p5.js.
    assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[1.0, 0.75, 0.0]);
}

#[test]
fn loops_and_choices_follow_the_size_of_the_window() {
    let frame = "let count = 0; for (let x = 0; x < width; x += 320) count++;
                 switch (width > height) { case false: mode = 1; break; case true: mode = 2; }
                 s.setUniform('a', [count, mode, min(width, 50), 1]);";
    let setup = "createCanvas(windowWidth, windowHeight, WEBGL); window.mode = 0;";
    assert_near(&half_a_second_in(setup, frame), &[4.0, 2.0, 50.0, 1.0]);
}

#[test]
fn a_value_that_eases_towards_another_has_come_to_it() {
    let frame =
        "x += (7 - x) * 0.1; at.y += (mouseY - at.y) / 9; z = lerp(z, millis(), 0.05); let w = 0; w = lerp(w, 8, 0.25);
                 s.setUniform('a', [x, at.y, z, w]);";
    assert_near(
        &half_a_second_in("window.x = 0; window.z = 0; window.at = { y: 0 };", frame),
        &[7.0, 32.0, 500.0, 2.0],
    );
}

#[test]
fn many_shapes_or_an_unknown_one_do_not_hide_the_rest() {
    let many = "g.shader(s); for (let i = 0; i < 140; i++) g.rect(0, 0, 16, 16); image(g, -48, -48);";
    let unknown = "shader(s); model(new p5.Geometry()); model(buildGeometry(() => rect(-16, -16, 16, 16)));";
    for frame in [many, unknown] {
        let script = sketch("window.g = createGraphics(64, 64, WEBGL);", &format!("background(51); {frame}"));
        let picture = project(PROJECT, &showing("", "vec4(1)"), &script).render(&["sketch.js"]);
        assert_eq!([24, 40].map(|at| picture.get_pixel(at, at)[0]), [255, 51], "{frame}");
    }
}

#[test]
fn a_shader_that_reads_a_canvas_with_nothing_followed_on_it_gets_a_stand_in() {
    let fragment = showing(
        "uniform sampler2D tex; uniform vec2 canvas_res;",
        "vec4(texture2D(tex, vTexCoord).gg, canvas_res.x / 256., 1)",
    );
    let draw = "s.setUniform('tex', get()); shader(s); rect(0, 0, 1, 1);";
    // Only a shader that is drawn alone has guesses for what the sketch never sets.
    for (before, blue) in [("background(0); updatePixels();", 0), ("if (true) return;", 64)] {
        let picture = project(COVER, &fragment, &sketch("", &format!("{before} {draw}"))).render(&["sketch.js"]);
        assert!(picture.get_pixel(9, 9)[0] > 20 && picture.get_pixel(9, 9)[2] == blue, "{before}");
    }
}

#[test]
fn shapes_that_read_one_layer_hide_each_other_by_depth() {
    let fragment =
        showing("uniform sampler2D tex; uniform float gain;", "vec4(gain * texture2D(tex, vTexCoord).rgb, 1)");
    let frame = "g.background(255); g.point(0, 0); shader(s); s.setUniform('tex', g); s.setUniform('gain', 1); box(30);
                 translate(0, 0, -50); s.setUniform('gain', 0.2); box(60);";
    let picture =
        project(PROJECT, &fragment, &sketch("window.g = createGraphics(64, 64);", frame)).render(&["sketch.js"]);
    assert_eq!([32, 54].map(|x| picture.get_pixel(x, 32)[0]), [255, 51]);
}

#[test]
fn a_layer_keeps_its_matrix_from_frame_to_frame() {
    let shape = "g.shader(s); g.push(); g.translate(20, 0); g.box(2); g.pop();";
    for (frame, wanted) in [
        (format!("{shape} g.rotateZ(PI / 60);"), [1.0, 26.0, -799.0, 1.0]),
        (format!("g.reset(); g.rotateZ(PI); {shape}"), [-19.0, 1.0, -799.0, 1.0]),
    ] {
        let setup = "window.g = createGraphics(64, 64, WEBGL); g.translate(0, 5);";
        let folder = project(PROJECT, &showing("", "vec4(1)"), &sketch(setup, &format!("{frame} image(g, -32, -32);")));
        assert_near(&folder.probe("shaders/base.vert", 3, "seen", &["--time", "0.5"])["max"], &wanted);
    }
    assert_colour(&layer("WEBGL", "g.lights(); g.ambientMaterial(0); g.box(20);"), 32, 32, &[0.87, 0.0, 0.0]);
}
