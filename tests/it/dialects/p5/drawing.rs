//! Shapes, text, cameras and p5.js's own filters.

use super::*;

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
fn a_layer_with_only_a_background_is_read_as_that_colour() {
    let fragment = showing("uniform sampler2D layer;", "texture2D(layer, vTexCoord)");
    let frame = "layer.background(51, 102, 204); shader(s); s.setUniform('layer', layer); rect(0, 0, 1, 1);";
    let folder = project(COVER, &fragment, &sketch("window.layer = createGraphics(32, 32);", frame));
    assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.2, 0.4, 0.8]);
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

/// A layer `g` after these calls, as a shader reads it. It is upside down, so `assert_colour` counts as the sketch does.
pub(super) fn layer(renderer: &str, calls: &str) -> RgbaImage {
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
    assert_colour(&layer("WEBGL", "g.reset(); g.lights(); g.box(20);"), 32, 32, &[0.87, 0.0, 0.0]);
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
}

#[test]
fn a_shape_follows_the_formulas_of_its_place_its_angle_and_its_size() {
    // At half a second, the wave is 1.
    for (frame, wanted) in [
        ("translate(width / 8 + 10 * wave, 3); box(2);", [19.0, 4.0, -799.0, 1.0]),
        ("rotateZ(HALF_PI); translate(createVector(10 * wave, 0, wave)); box(2);", [1.0, 11.0, -798.0, 1.0]),
        ("rotateZ(HALF_PI * wave); translate(20, 0); box(2, 4, 6);", [2.0, 21.0, -797.0, 1.0]),
        ("translate(5, 0); scale(2 + wave); box(2);", [8.0, 3.0, -797.0, 1.0]),
        ("sphere(4 + 2 * wave);", [6.0, 6.0, -794.0, 1.0]),
        ("rect(3 * wave, mouseY, 4, 4);", [7.0, 36.0, -800.0, 1.0]),
        ("rectMode(CORNERS); rect(9 * wave, 0, 20, 4);", [20.0, 4.0, -800.0, 1.0]),
    ] {
        let script = sketch("", &format!("let wave = sin(millis() / 1000 * PI); background(0); shader(s); {frame}"));
        let folder = project(PROJECT, &showing("", "vec4(1)"), &script);
        assert_near(&folder.probe("shaders/base.vert", 3, "seen", &["--time", "0.5"])["max"], &wanted);
    }
    let crowd = sketch("", "background(0); shader(s); for (let i = 0; i < 30; i++) circle(sin(frameCount + i), 0, 9);");
    assert!(
        project(PROJECT, &showing("", "vec4(1)"), &crowd).ok(&["check", "sketch.js", "--json"]).contains("stand still")
    );
    for (frame, wanted) in [
        ("for (let i = 0; i < 12; i++) rotateZ(frameCount);", "too many moving transforms"),
        ("scale(sin(millis()));", "starts at 0"),
    ] {
        let folder = project(PROJECT, &showing("", "vec4(1)"), &sketch("", &format!("shader(s); {frame} box(2);")));
        assert!(folder.ok(&["check", "sketch.js", "--json"]).contains(wanted), "{frame}");
    }
}
