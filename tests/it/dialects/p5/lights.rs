//! Lights and materials, and what differs between p5.js's releases.

use super::drawing::layer;
use super::*;

#[test]
fn a_shader_gets_the_lights_and_the_material_of_its_shape() {
    let uniforms = "uniform int uPointLightCount, uAmbientLightCount; uniform bool uSpecular; uniform float uShininess;
        uniform vec3 uPointLightLocation[5], uPointLightDiffuseColors[5], uLightingDirection[5], uAmbientColor[5];
        uniform vec4 uSpecularMatColor, uTint;"
        .replace('\n', "");
    let frame = "shader(s); pointLight(255, 0, 0, 1, 2, 3); pointLight(color(0, 51, 0), createVector(4, 5, 6));
                 push(); ambientLight(9); pop(); directionalLight('white', 0, 3, -4);
                 specularMaterial(0, 102, 0); shininess(20); tint(7); box(9);";
    for (value, wanted) in [
        ("vec4(uPointLightLocation[1], uPointLightCount)", [4.0, 5.0, 6.0, 2.0]),
        ("vec4(uPointLightDiffuseColors[1].g, uLightingDirection[0].yz, uAmbientLightCount)", [0.2, 0.6, -0.8, 0.0]),
        (
            "vec4(uSpecular, uSpecularMatColor.g, uShininess, uTint.r + uAmbientColor[0].r + float(uAmbientLightCount))",
            [1.0, 0.4, 20.0, 7.0],
        ),
    ] {
        let folder = project(PROJECT, &showing(&uniforms, value), &sketch("", frame));
        assert_near(&folder.probe("shaders/a.frag", 2, "v", &[])["max"], &wanted);
    }
}

#[test]
fn a_plain_shape_is_lit_as_p5_lights_it() {
    // The face is at z = 10. Diffuse light counts 0.73 times, and specular light twice.
    for (calls, wanted) in [
        ("g.ambientLight(51);", [0.2, 0.0, 0.0]),
        ("g.ambientLight(255); g.ambientMaterial(0, 102, 0);", [0.0, 0.4, 0.0]),
        ("g.emissiveMaterial(0, 51, 0);", [0.0, 0.2, 0.0]),
        ("g.directionalLight(255, 255, 255, 3, 0, -4);", [0.584, 0.0, 0.0]),
        ("g.directionalLight(255, 255, 255, 0, 0, 1);", [0.0; 3]),
        ("g.pointLight(255, 255, 255, 0, -400, 310);", [0.438, 0.0, 0.0]),
        ("g.lightFalloff(1, 0.01, 0); g.pointLight(255, 255, 255, 0, 0, 110);", [0.365, 0.0, 0.0]),
        ("g.spotLight(255, 255, 255, 0, 0, 900, 0, 0, -1);", [0.73, 0.0, 0.0]),
        ("g.spotLight(255, 255, 255, 0, 0, 900, 1, 0, -1, 0.5, 1);", [0.0; 3]),
        ("g.specularMaterial(0, 51, 0); g.directionalLight(255, 255, 255, 0, 0, -1);", [0.73, 0.4, 0.0]),
        ("g.lights(); g.noLights();", [1.0, 0.0, 0.0]),
        ("g.texture(loadImage('rows.png')); g.ambientLight(0);", [0.0; 3]),
    ] {
        assert_colour(&layer("WEBGL", &format!("g.reset(); {calls} g.box(20);")), 32, 32, &wanted);
    }
}

#[test]
fn lights_pile_up_on_a_layer_that_is_never_reset() {
    assert_colour(&layer("WEBGL", "g.ambientLight(17); g.box(20);"), 32, 32, &[1.0 / 3.0, 0.0, 0.0]);
}

fn in_release(release: &str, vertex: &str, value: &str, frame: &str) -> Folder {
    let folder = project(vertex, &showing("", value), &sketch("", frame));
    let library = format!("https://example.com/p5.js/{release}/p5.min.js");
    folder.write("index.html", format!("<script src='{library}'></script><script src='sketch.js'></script>"));
    folder
}

#[test]
fn a_shader_that_cannot_show_the_lights_is_set_aside_before_release_2() {
    let frame = "shader(s); plane(64); ambientLight(51); box(20);";
    for (release, wanted) in [("1.9.0", [0.2; 3]), ("2.0.1", [0.0, 1.0, 0.0])] {
        let picture = in_release(release, PROJECT, "vec4(0, 1, 0, 1)", frame).render(&["sketch.js"]);
        assert_colour(&picture, 32, 32, &wanted);
    }
}

#[test]
fn an_old_release_has_a_nearer_camera_and_does_not_blend_a_shader() {
    let frame = "background(0, 0, 255); shader(s); rect(0, 0, 1, 1);";
    for (release, blue) in [("1.4.0", 0.0), ("1.6.0", 0.6)] {
        let picture = in_release(release, COVER, "vec4(.2, 0, 0, .4)", frame).render(&["shaders/a.frag"]);
        assert_colour(&picture, 9, 9, &[0.2, 0.0, blue]);
    }
    let folder = in_release("1.9.0", PROJECT, "vec4(1)", "shader(s); box(2);");
    assert_near(&folder.probe("shaders/base.vert", 3, "seen.z", &[])["max"], &[-799.0]);
    folder.write("lib/p5.js", "/*! p5.js v0.9.0 July 01, 2019 */");
    folder.write("index.html", "<script src='lib/p5.js'></script><script src='sketch.js'></script>");
    assert_near(&folder.probe("shaders/base.vert", 3, "seen.z", &[])["max"], &[1.0 - 32.0 * 3f64.sqrt()]);
}

#[test]
fn a_material_is_the_fill_before_release_1_5() {
    let frame = "shader(s); plane(1); ambientLight(255); fill(255, 0, 0); specularMaterial(0, 255, 0); box(20);";
    for (release, wanted) in [("1.4.2", [0.0, 1.0, 0.0]), ("1.5.0", [1.0, 0.0, 0.0])] {
        assert_colour(&in_release(release, PROJECT, "vec4(1)", frame).render(&["sketch.js"]), 32, 32, &wanted);
    }
}
