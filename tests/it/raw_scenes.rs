//! What a scene needs in order to repeat a page's frame: raw arrays and texels, and all of a draw's state.

use crate::support::{Folder, assert_colour, assert_near};
use image::RgbaImage;

const SHADERS: [(&str, &str); 4] = [
    ("fill.frag", "uniform vec4 c; uniform float z; void main() { gl_FragColor = c; gl_FragDepth = z; }"),
    ("show.frag", "uniform sampler2D b; void main() { gl_FragColor = texelFetch(b, ivec2(gl_FragCoord.xy), 0); }"),
    ("corners.vert", "attribute vec2 p; void main() { gl_Position = vec4(p, 0, 1); }"),
    ("white.frag", "void main() { gl_FragColor = vec4(1); }"),
];

/// A scene of 64 by 64 whose passes draw into `b`, which is then shown.
fn folder(buffer: &str, passes: &str) -> Folder {
    let folder = Folder::with(&SHADERS);
    let scene = format!(
        r#"(version: 2, size: (64, 64), ordered: true, buffers: {{ "b": (size: (64, 64), {buffer}) }},
        passes: [{passes}], objects: [(fragment: "show.frag")])"#
    );
    folder.write("scene.ron", scene);
    folder
}

fn one_pass(objects: &str) -> Folder {
    folder("", &format!(r#"(buffer: "b", objects: [{objects}])"#))
}

fn fill(colour: &str, fields: &str) -> String {
    format!(r#"(fragment: "fill.frag", uniforms: {{ "c": {colour}, "z": 0.5 }}, {fields}),"#)
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// At the scene's own size.
fn draw(folder: &Folder, more: &[&str]) -> RgbaImage {
    folder.ok(&[&["render", "scene.ron", "-o", "out.png"], more].concat());
    let picture = image::open(folder.path().join("out.png")).unwrap().to_rgba8();
    assert_eq!(picture.dimensions(), (64, 64));
    picture
}

#[test]
fn the_viewport_the_scissor_and_the_stencil_bound_a_draw() {
    let objects = fill(
        "(1, 0, 0, 1)",
        "viewport: (-8, 0, 40, 64), scissor: (0, 16, 64, 99), stencil: (reference: 3, pass: Replace)",
    ) + &fill("(1, 1, 1, 1)", r#"stencil: (test: NotEqual, reference: 3), colour_mask: "b""#);
    let folder = one_pass(&objects);
    let picture = draw(&folder, &[]);
    for (x, y, colour) in [(31, 16, [1.0, 0.0, 0.0]), (32, 16, [0.0, 0.0, 1.0]), (31, 15, [0.0, 0.0, 1.0])] {
        assert_colour(&picture, x, y, &colour);
    }
    assert!(folder.fails(&["export", "scene.ron", "--to", "html", "-o", "a.html"]).contains("viewport"));
}

#[test]
fn a_probe_sees_only_what_the_stencil_lets_through_at_its_draw() {
    let strip = "uniform float left;
        void main() { if (abs(gl_FragCoord.x - left - 8.0) > 8.0) discard; gl_FragColor = vec4(1); }";
    let mark = |reference, left| {
        let stencil = format!("stencil: (reference: {reference}, pass: Replace)");
        format!(r#"(fragment: "strip.frag", uniforms: {{ "left": {left} }}, {stencil}),"#)
    };
    let inside = |colour, reference| fill(colour, &format!("stencil: (test: Equal, reference: {reference})"));
    // The second quarter is marked between the two probed draws, and the third only after them.
    let rest = [inside("0.25", 1), mark(2, 16), inside("0.75", 2), mark(1, 32)].concat();
    let in_one_pass = one_pass(&(mark(1, 0) + &rest));
    let in_two = folder(
        "",
        &format!(r#"(buffer: "b", objects: [{}]), (buffer: "b", clear: Off, objects: [{rest}])"#, mark(1, 0)),
    );
    let in_the_picture = Folder::with(&SHADERS);
    in_the_picture.write("scene.ron", format!("(version: 2, size: (64, 64), objects: [{}{rest}])", mark(1, 0)));
    for folder in [in_one_pass, in_two, in_the_picture] {
        folder.write("strip.frag", strip);
        let value = |at| {
            let arguments =
                ["probe", "scene.ron", "--file", "fill.frag", "--line", "1", "--expr", "c.r", "--json", "--at", at];
            serde_json::from_str::<serde_json::Value>(&folder.ok(&arguments)).unwrap()["value"].take()
        };
        assert_near(&value("8,8"), &[0.25]);
        assert_near(&value("24,8"), &[0.75]);
        assert!(value("40,8").is_null());
    }
}

#[test]
fn depth_and_stencil_last_from_pass_to_pass_and_blending_takes_any_factors() {
    let first = fill("(0.5, 0.5, 0.5, 1)", "depth: (test: Less), stencil: (pass: Increment)");
    let blend = "blend: (colour: (ConstantColour, One), operation: ReverseSubtract, constant: (0.25, 0.5, 0))";
    let second = fill("(1, 1, 1, 0)", &format!("{blend}, depth: (test: Equal), stencil: (test: Equal, reference: 1)"))
        + &fill("(1, 1, 1, 1)", "depth: (test: Greater)");
    for samples in ["samples: 1", "samples: 4"] {
        let passes = format!(r#"(buffer: "b", objects: [{first}]), (buffer: "b", clear: Off, objects: [{second}])"#);
        assert_colour(&draw(&folder(samples, &passes), &[]), 5, 5, &[0.25, 0.0, 0.5]);
    }
}

#[test]
fn four_samples_soften_an_edge_and_srgb_is_stored_and_read_back() {
    let triangle = r#"(buffer: "b", objects: [(vertex: "corners.vert", fragment: "white.frag", mesh: Arrays(3), cull: Off,
        blend: Off, attributes: { "p": Data(file: "a.bin", components: 2) })])"#;
    let folder = folder("bits: 8, samples: 4", triangle);
    // Its right side runs up the middle of pixel 32.
    folder.write("a.bin", floats(&[1.0 / 64.0, -9.0, 1.0 / 64.0, 9.0, -9.0, 0.0]));
    let picture = draw(&folder, &[]);
    for (x, gray) in [(31, 1.0), (32, 0.5), (33, 0.0)] {
        assert_colour(&picture, x, 32, &[gray; 3]);
    }
    // In 8 linear bits this would be 0.
    let dark = self::folder("srgb: true", &format!(r#"(buffer: "b", objects: [{}])"#, fill("0.001", "")));
    let read = dark.probe("scene.ron", 1, "gl_FragColor.r * 10.0", &["--file", "show.frag"]);
    assert_near(&read["max"], &[10.0 * 3.0 / 255.0 / 12.92]);
}

#[test]
fn arrays_give_ranges_strips_instances_matrices_and_exact_integers() {
    let folder = one_pass(
        r#"(vertex: "a.vert", fragment: "white.frag", cull: Off, primitive: TriangleStrip,
        mesh: Arrays(vertices: 4, instances: 2, indices: Data(file: "i.bin", count: 7), range: (2, 5)),
        attributes: { "p": Data(file: "a.bin", components: 2), "id": Data(file: "i.bin", offset: 28, components: 1, type: Uint),
            "m": Data(file: "a.bin", offset: 32, components: 4, per_instance: true) })"#,
    );
    folder.write("a.vert", "#version 330\nin vec2 p; in mat2 m; in uint id;\nvoid main() { uint k = id - 16777216u; gl_Position = vec4(m * p, 0, 1); }");
    let square = [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0];
    folder.write("a.bin", floats(&[square, [0.5, 0.0, 0.0, 1.0, -1.0, 0.0, 0.0, -0.5]].concat()));
    let words = |second: u32| {
        [9, 9, 0, second, 2, 3, u32::MAX, 16_777_217, 16_777_217, 16_777_219, 16_777_217].map(u32::to_le_bytes).concat()
    };
    folder.write("i.bin", words(1));
    let picture = draw(&folder, &[]);
    for (x, y, gray) in [(46, 60, 1.0), (50, 60, 0.0), (2, 18, 1.0), (2, 14, 0.0)] {
        assert_colour(&picture, x, y, &[gray; 3]);
    }
    let found = folder.probe("scene.ron", 3, "k", &["--file", "a.vert"]);
    assert_near(&found["min"], &[1.0]);
    assert_near(&found["max"], &[3.0]);

    folder.write("i.bin", words(4));
    assert!(folder.fails(&["check", "scene.ron"]).contains("i.bin: an index names vertex 4"));
    folder.write("i.bin", words(1));
    folder.write("a.bin", floats(&square));
    assert!(folder.fails(&["check", "scene.ron"]).contains("a.bin: the file ends before"));
}

#[test]
fn texels_bring_their_levels_layers_and_ways_of_sampling() {
    let folder = one_pass(
        r#"(fragment: "a.frag", textures: {
            "levels": Texels(file: "t.bin", size: 2, levels: 2, type: Float, filter: NearestMipmapNearest, wrap: (Repeat, Clamp)),
            "volume": Texels(file: "t.bin", size: 1, layers: 4, type: Float, filter: Nearest),
            "shadow": Texels(file: "t.bin", size: 1, type: Float, compare: Greater) })"#,
    );
    let code =
        "#version 330\nuniform sampler2D levels; uniform sampler3D volume; uniform sampler2DShadow shadow; out vec4 o;
        void main() { o = vec4(textureLod(levels, vec2(1.3), 0.).r, textureLod(levels, vec2(0), 0.7).r,
        texture(volume, vec3(0.9)).r, texture(shadow, vec3(0, 0, 0.2))); }";
    folder.write("a.frag", code);
    folder.write("t.bin", floats(&[0.1, 0.2, 0.3, 0.4, 0.9].map(|red| [red; 4]).concat()));
    assert_near(&folder.probe("scene.ron", 3, "o", &["--file", "a.frag"])["max"], &[0.3, 0.9, 0.4, 1.0]);
}

#[test]
fn a_simulation_goes_on_from_its_start_and_a_recording_plays_in_a_loop() {
    let folder = folder(
        r#"start: Texels(file: "s.bin", size: 64, type: Float)"#,
        r#"(buffer: "b", objects: [(name: "first", fragment: "a.frag", uniforms: { "step": 0.125,
            "played": Orbit(Point, Recorded(file: "r.bin", offset: 4, frames: 3, components: 2)) }, colour_mask: ""),
            (like: "first", fragment: "a.frag", uniforms: { "step": 0.0625 })])"#,
    );
    let code = "uniform sampler2D b; uniform float step; uniform vec2 played;
        void main() { gl_FragColor = vec4(texture2D(b, vec2(0.5)).r + step, played, 1); }";
    folder.write("a.frag", code);
    folder.write("s.bin", floats(&[0.25; 64 * 64 * 4]));
    folder.write("r.bin", floats(&[9.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6]));
    assert_colour(&draw(&folder, &[]), 5, 5, &[0.3125, 0.1, 0.2]);
    assert_colour(&draw(&folder, &["--time", &(4.0 / 60.0).to_string(), "--fps", "60"]), 5, 5, &[0.5625, 0.3, 0.4]);
    folder.write("r.bin", floats(&[0.0; 6]));
    assert!(folder.fails(&["check", "scene.ron"]).contains("r.bin: the file ends"));
}

#[test]
fn an_ordered_scene_draws_what_blends_in_its_turn() {
    let objects = fill("(1, 0, 0, 1)", "blend: Alpha") + &fill("(0, 1, 0, 1)", "blend: Off");
    assert_colour(&draw(&one_pass(&objects), &[]), 5, 5, &[0.0, 1.0, 0.0]);
}

#[test]
fn one_object_reads_what_another_feeds_back() {
    let folder = one_pass(
        r#"(vertex: "move.vert", fragment: "white.frag", mesh: Arrays(1), primitive: Points,
            attributes: { "p": Feedback(from: "next", start: Data(file: "a.bin", components: 1)) }),
        (vertex: "read.vert", fragment: "white.frag", mesh: Arrays(3), attributes: {
            "q": Feedback(from: "next", shared: true, start: Data(file: "a.bin", components: 1, per_instance: true)) })"#,
    );
    folder.write(
        "move.vert",
        "attribute float p; varying float next; void main() { next = p + 1.; gl_Position = vec4(0); }",
    );
    folder.write("read.vert", "attribute float q; void main() { gl_Position = vec4(q); }");
    folder.write("a.bin", floats(&[10.0]));
    assert_near(&folder.probe("scene.ron", 1, "q", &["--file", "read.vert", "--time", "0.05"])["min"], &[13.0]);
}

/// llvmpipe's own filter would keep the stripes, and can take minutes over a frame.
#[test]
fn software_rendering_leaves_anisotropy_out() {
    let folder = one_pass(
        r#"(fragment: "far.frag",
            textures: { "t": Texels(file: "t.bin", size: (64, 64), type: Byte, filter: Mipmap, anisotropy: 16) })"#,
    );
    let far = "uniform sampler2D t; void main() { gl_FragColor = texture(t, gl_FragCoord.xy / vec2(64, 4)); }";
    folder.write("far.frag", far);
    folder.write("t.bin", (0..64 * 64).flat_map(|at| [255 * (at / 4 % 2) as u8; 4]).collect::<Vec<_>>());
    let picture = draw(&folder, &[]);
    (8..16).for_each(|x| assert_colour(&picture, x, 32, &[0.5; 3]));
}

#[test]
fn like_passes_on_a_constants_value() {
    let scene = r#"(version: 3, objects: [
        (name: "first", fragment: "a.frag", uniforms: { "level": 0.75 }, colour_mask: ""),
        (like: "first", fragment: "a.frag")])"#;
    let code = "const float level = 0.25; void main() { gl_FragColor = vec4(level, 0, 0, 1); }";
    assert_colour(&Folder::with(&[("scene.ron", scene), ("a.frag", code)]).render(&["scene.ron"]), 5, 5, &[0.75, 0.0]);
}
