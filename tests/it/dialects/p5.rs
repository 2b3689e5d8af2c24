//! p5.js's shaders, alone and as their sketches draw them.

mod drawing;
mod feedback;
mod geometry;
mod lights;
mod values;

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

/// What `a` is at 0.5 s, which is frame 31.
fn half_a_second_in(setup: &str, frame: &str) -> serde_json::Value {
    let script = sketch(setup, &format!("shader(s); {frame} rect(0, 0, 1, 1);"));
    let folder = project(COVER, &showing("uniform highp vec4 unused, a;", "a"), &script);
    folder.probe("shaders/a.frag", 2, "v", &["--time", "0.5"])["max"].clone()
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
        calls in r"((|g\.|f\.)(rect|sphere|torus|quad|image|filter|translate|background|createCanvas|createGraphics|pixelDensity|begin|end|pop|vertex|endShape|texture|model|line|point|stroke|strokeWeight|colorMode|resizeCanvas|triangle|arc|bezier|text|textSize|camera|ortho|perspective|curveVertex|bezierVertex|resetShader|tint|lights|pointLight|spotLight|lightFalloff|specularMaterial|beginShape|normal|beginGeometry|endGeometry|buildGeometry|rotate|scale|lerpColor|createSlider)\(((0|-1|NaN|1e30|width|g|f|s|mouseY|BLUR|TRIANGLES|sin\(frameCount\)),){0,9}\);){0,12}"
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
fn a_sketch_that_draws_in_its_first_frame_only_is_shown() {
    let frame = "if (done) return; done = true; shader(s); translate(16, 0); plane(16);";
    let picture =
        project(PROJECT, &showing("", "vec4(1)"), &sketch("window.done = false;", frame)).render(&["sketch.js"]);
    assert_eq!([48, 16].map(|x| picture.get_pixel(x, 32)[0]), [255, 0]);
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
fn loops_and_choices_follow_the_size_of_the_window() {
    let frame = "let count = 0; for (let x = 0; x < width; x += 320) count++;
                 switch (width > height) { case false: mode = 1; break; case true: mode = 2; }
                 s.setUniform('a', [count, mode, min(width, 50), 1]);";
    let setup = "createCanvas(windowWidth, windowHeight, WEBGL); window.mode = 0;";
    assert_near(&half_a_second_in(setup, frame), &[4.0, 2.0, 50.0, 1.0]);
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
fn a_shader_finds_its_sketch_in_a_folder_of_scripts_beside_its_own() {
    let script = sketch("", "shader(s); s.setUniform('gain', 0.4); rect(0, 0, 1, 1);").replace("'shaders/", "'/");
    let fragment = showing("uniform float gain;", "vec4(gain, 0, 0, 1)");
    let folder = Folder::with(&[("public/base.vert", COVER), ("public/a.frag", &fragment), ("src/main.js", &script)]);
    assert_colour(&folder.render(&["public/a.frag"]), 9, 9, &[0.4, 0.0, 0.0]);
}
