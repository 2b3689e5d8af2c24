//! What a sketch gives its uniforms.

use super::*;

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
fn a_slider_of_the_sketch_gives_its_range_and_takes_the_new_value() {
    let script = sketch(
        "window.knob = createSlider(0, 8, 2.5, 0.5);",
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
fn a_pointer_that_is_given_as_a_share_is_not_taken_for_pixels() {
    let frame =
        "shader(s); s.setUniform('u_mouse', [mouseX / (width + 64), mouseY / (height + 64)]); rect(0, 0, 1, 1);";
    let folder = project(COVER, &showing("uniform vec2 u_mouse;", "vec4(u_mouse, 0, 1)"), &sketch("", frame));
    assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.25, 0.25, 0.0]);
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
fn a_slider_starts_where_a_browser_puts_it_and_never_takes_the_place_of_its_range() {
    // The values are those of p5.js 1.11 in Chromium.
    for (arguments, wanted, written) in [
        ("0, 255", 50.0, Some("0, 255, 7")),
        ("-10, 10", 10.0, Some("-10, 10, 7")),
        ("100, 200", 100.0, Some("100, 200, 7")),
        ("0, 1, 0.5", 1.0, Some("0, 1, 7.0")),
        ("0, 10, 9.9, 3", 9.0, Some("0, 10, 7.0, 3")),
        ("0, 1, 0.125, 0", 0.125, Some("0, 1, 7.000, 0")),
        ("0, 2 * 4", 8.0, None),
        ("0, true ? 8 : 9", 8.0, None),
    ] {
        let frame = "shader(s); s.setUniform('gain', knob.value()); rect(0, 0, 1, 1);";
        let mut script = sketch(&format!("window.knob = createSlider({arguments});"), frame);
        let fragment = showing("uniform float gain;", "vec4(gain)");
        let built = build(&[("shaders/a.frag", &fragment), ("shaders/base.vert", COVER), ("sketch.js", &script)]);
        let gain = built.controls.iter().find(|it| it.name == "gain").unwrap();
        assert_eq!((gain.value(), gain.origin.is_some()), (vec![wanted], written.is_some()), "{arguments}");
        if let Some((origin, written)) = gain.origin.as_ref().zip(written) {
            let range = origin.places()[0].range.clone();
            let now = [script[range.clone()].to_owned()];
            script.replace_range(range, &origin.rewrite(&[7.0], fescue::plan::Scalar::Int, &now, &now).texts[0]);
            assert!(script.contains(&format!("createSlider({written})")), "{script}");
        }
    }
}

#[test]
fn moving_values_are_mixed_and_a_share_of_the_width_is_rounded() {
    for (value, wanted) in [
        (
            "[lerp(millis(), 3 * millis(), 0.25), lerp(0, mouseX, 0.5), lerp(2, 4, millis() / 1000), floor(width / 30)]",
            [750.0, 16.0, 3.0, 2.0],
        ),
        ("lerpColor(color(255, 0, 0), color(0, 0, 255), millis() / 2000)._array", [0.75, 0.0, 0.25, 1.0]),
        (
            "[...createVector(2, 4).lerp(createVector(4, 0), millis() / 1000).array(), ceil(height / 30)]",
            [3.0, 2.0, 0.0, 3.0],
        ),
    ] {
        assert_near(&half_a_second_in("", &format!("s.setUniform('a', {value});")), &wanted);
    }
}

#[test]
fn a_count_that_goes_up_after_its_use_moves_through_a_formula() {
    let frame = "s.setUniform('a', [sin(angle), angle * angle, 0, 1]); angle += 0.05;";
    assert_near(&half_a_second_in("window.angle = 0;", frame), &[0.997495, 2.25, 0.0, 1.0]);
}

#[test]
fn load_strings_gives_a_file_as_its_lines() {
    let script = "let code, rows, s;
        function preload() { code = loadStrings('shaders/a.frag'); rows = loadStrings('rows.txt'); }
        function setup() { createCanvas(64, 64, WEBGL); s = createFilterShader(join(code, '\\n')); }
        function draw() { s.setUniform('a', [rows.length, float(rows[0]), float(split(rows[1], ',')[1]), 1]); filter(s); }";
    let folder = project(COVER, &showing("uniform vec4 a;", "a"), script);
    folder.write("rows.txt", "4\r\n5,6\r\n7");
    assert_near(&folder.probe("shaders/a.frag", 2, "v", &[])["max"], &[3.0, 4.0, 6.0, 1.0]);
}

#[test]
fn comments_and_strings_do_not_decide_what_is_a_sketch() {
    let frame = "shader(s); s.setUniform('gain', document.getElementById('gain').value); rect(0, 0, 1, 1);";
    let script = format!("// It exports nothing.\n/*\nimport p5 from 'p5';\n*/\n{}", sketch("", frame));
    let folder = project(COVER, &showing("uniform float gain;", "vec4(gain, 0, 0, 1)"), &script);
    folder.write("old.js", "// createCanvas(9, 9);");
    folder.write(
        "index.html",
        "<!-- <input id=gain value=1> --><INPUT title='a > b' ID=gain value=0.4>
         <script src='p5.js'></script><script src='old.js'></script><script src='sketch.js'></script>",
    );
    assert_colour(&folder.render(&["sketch.js"]), 9, 9, &[0.4, 0.0, 0.0]);
}

#[test]
fn an_if_on_the_clock_chooses_its_numbers_in_each_frame() {
    for (frame, wanted) in [
        (
            "let x = 1, y = 2; if (millis() > 400) { x = 5; x += 2; } else y = 3;
             if (millis() > 900) mode = 1; else if (frameCount > 20 && !(millis() > 600)) mode = 2; else mode = 3;
             s.setUniform('a', [x, y, mode, millis() > 100 && millis() < 300 ? 8 : 9]);",
            [7.0, 2.0, 2.0, 9.0],
        ),
        (
            "s.setUniform('a', [0, 0, 0, 0]); if (frameCount % 20 > 10) s.setUniform('a', [1, millis(), 3, 4]);",
            [1.0, 500.0, 3.0, 4.0],
        ),
        (
            "let n = 0; for (let i = 0; i < 5; i++) { if (i > millis() / 1000) break; n++; } s.setUniform('a', [n, 0, 0, 0]);",
            [1.0, 0.0, 0.0, 0.0],
        ),
    ] {
        assert_near(&half_a_second_in("window.mode = 0;", frame), &wanted);
    }
}

#[test]
fn an_if_on_the_clock_is_noted_where_it_decides_more_than_numbers() {
    for (frame, is_noted) in [
        ("if (frameCount % 60 == 0) level = random();", true),
        ("if (millis() > 900) level = 1;", true),
        ("if (millis() > 900) translate(9, 9);", true),
        ("if (millis() > 900) return;", true),
        ("if (millis() > 900) level = 1; else level = 2;", false),
        ("if (frameCount % 60 == 0) console.log(level);", false),
    ] {
        let script =
            sketch("window.level = 0;", &format!("{frame} shader(s); s.setUniform('a', level); rect(0, 0, 1, 1);"));
        let told =
            project(COVER, &showing("uniform float a;", "vec4(a)"), &script).ok(&["check", "sketch.js", "--json"]);
        assert_eq!(told.contains("the answer to this changes"), is_noted, "{frame}: {told}");
    }
}

#[test]
fn a_canvas_of_a_fixed_size_lies_in_a_window_of_1280_by_720() {
    let frame = "shader(s); s.setUniform('a', [width, 1, windowWidth, displayHeight]); rect(0, 0, 1, 1);";
    let script = sketch("", frame).replace(
        "createCanvas(64, 64,",
        "let w = 64, h = 32; if (windowWidth < w) w = windowWidth; if (windowHeight < h) h = windowHeight - 8;
         if (windowWidth < w) w = windowWidth; createCanvas(w, h,",
    );
    let folder = project(COVER, &showing("uniform vec4 a;", "a"), &script);
    assert_near(&folder.probe("shaders/a.frag", 2, "v", &[])["max"], &[64.0, 1.0, 1280.0, 720.0]);
    folder.ok(&["render", "sketch.js", "-o", "own.png"]);
    assert_eq!(image::image_dimensions(folder.path().join("own.png")).unwrap(), (64, 32));
}
