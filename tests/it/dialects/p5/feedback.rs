//! What a sketch keeps from frame to frame.

use super::*;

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
fn a_moving_shape_leaves_a_trail_unless_the_frame_has_a_background() {
    // It goes a quarter of a turn in half a second, from the right to the bottom.
    let frame = "shader(s); rotateZ(millis() / 1000 * PI); translate(20, 0); box(8);";
    for (background, at_start) in [("", 255), ("background(51);", 51)] {
        let folder =
            project(PROJECT, &showing("", "vec4(1)"), &sketch("background(51);", &format!("{background} {frame}")));
        let picture = folder.render(&["sketch.js", "--time", "0.5"]);
        assert_eq!([(52, 32), (32, 52), (12, 32)].map(|(x, y)| picture.get_pixel(x, y)[0]), [at_start, 255, 51]);
    }
}

#[test]
fn a_translucent_shader_builds_up_and_hides_a_nearer_solid_of_the_last_frame() {
    let folder = project(COVER, &showing("", "v"), &sketch("", "shader(s); rect(0, 0, 1, 1);"));
    folder.write("shaders/a.frag", "precision highp float; void main() { gl_FragColor = vec4(.4, 0., 0., .5); }");
    assert_colour(&folder.render(&["sketch.js", "--time", "0.034"]), 9, 9, &[0.7, 0.0, 0.0]);

    // It goes straight away from the camera.
    let frame = "shader(s); s.setUniform('t', millis() / 1000); rotateZ(millis()); box(20);";
    let vertex = PROJECT
        .replace("void main() {", "uniform float t; void main() {")
        .replace("* seen;", "* (seen - vec4(0, 0, 99. * t, 0));");
    let folder = project(&vertex, &showing("uniform float t;", "vec4(t, 0, 0, 1)"), &sketch("", frame));
    assert_colour(&folder.render(&["sketch.js", "--time", "0.2"]), 32, 32, &[0.2, 0.0, 0.0]);
}

#[test]
fn a_translucent_background_fades_a_trail() {
    let frame =
        "g.background(0, 51); g.push(); g.translate(32, 32); g.rotate((frameCount - 1) * HALF_PI); g.noStroke();
                 g.circle(20, 0, 10); g.pop(); s.setUniform('tex', g); shader(s); rect(0, 0, 1, 1);";
    let fragment = showing("uniform sampler2D tex;", "texture2D(tex, vTexCoord)");
    let folder = project(COVER, &fragment, &sketch("window.g = createGraphics(64, 64);", frame));
    let picture = folder.render(&["sketch.js", "--time", "0.034"]);
    for (x, y, level) in [(52, 32, 0.64), (32, 52, 0.8), (12, 32, 1.0), (32, 12, 0.0)] {
        assert_colour(&picture, x, y, &[level; 3]);
    }
}

#[test]
fn what_only_the_first_frame_draws_seeds_a_feedback_loop() {
    for test in ["frameCount == 1", "frameCount < 2", "count++ == 0", "!started"] {
        let frame = format!("if ({test}) {{ fill(0, 255, 0); circle(0, 0, 16); }} started = true;");
        let folder = feeding_back(0.5, "window.count = 0; window.started = false;", &frame);
        let picture = folder.render(&["sketch.js", "--time", "0.05"]);
        let [red, green, ..] = picture.get_pixel(9, 9).0;
        // A seed in every frame would leave the red of one.
        assert!(red > 200 && green == 255, "{test}: {red} {green}");
    }
}

#[test]
fn a_webcam_that_is_compared_with_its_last_frame_moves() {
    let setup = "window.cam = createCapture(VIDEO); window.old = createGraphics(640, 480);";
    let fragment = showing("uniform sampler2D now, old;", "abs(texture2D(now, vTexCoord) - texture2D(old, vTexCoord))");
    let shading = "s.setUniform('now', cam); s.setUniform('old', old); shader(s); rect(0, 0, 1, 1);";
    let change = |frame: String| {
        let probed =
            project(COVER, &fragment, &sketch(setup, &frame)).probe("shaders/a.frag", 2, "v.g", &["--time", "0.1"]);
        probed["max"][0].as_f64().unwrap()
    };
    assert!(change(format!("{shading} old.image(cam, 0, 0);")) > 0.1);
    assert!(change(format!("old.image(cam, 0, 0); {shading}")) < 0.1);
}
