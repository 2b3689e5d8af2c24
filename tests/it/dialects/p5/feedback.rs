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
