//! Meshes that a sketch makes.

use super::drawing::layer;
use super::*;

/// The largest value of `probed` over the vertices.
fn largest(probed: &str, setup: &str, frame: &str) -> serde_json::Value {
    let vertex =
        PROJECT.replace("void main() {", &format!("attribute vec3 aNormal; void main() {{ vec4 probed = {probed};"));
    let folder = project(&vertex, &showing("", "vec4(1)"), &sketch(setup, &format!("shader(s); {frame}")));
    folder.probe("shaders/base.vert", 3, "probed", &[])["max"].clone()
}

#[test]
fn a_geometry_has_the_vertices_that_its_callback_lists() {
    let slope = "window.mesh = new p5.Geometry(50, 40, function () {
        for (let y = 0; y <= this.detailY; y++) for (let x = 0; x <= this.detailX; x++) {
            this.vertices.push(new p5.Vector(4 * x, y, -3 * x)); this.uvs.push([x / 100, y / 100]);
        }
        this.computeFaces().computeNormals();
    });";
    assert_near(&largest("vec4(aPosition.xy, aTexCoord)", slope, "model(mesh);"), &[200.0, 40.0, 0.5, 0.4]);
    assert_near(&largest("vec4(aNormal, 1)", slope, "model(mesh);"), &[0.6, 0.0, 0.8, 1.0]);
}

#[test]
fn a_geometry_has_its_own_faces_and_one_past_its_vertices_is_not_followed() {
    let shown = |face: &str| {
        let setup = format!(
            "window.mesh = new p5.Geometry(); mesh.faces.push({face});
             mesh.vertices.push(createVector(0, 0), createVector(32, 0), createVector(0, 32));"
        );
        project(PROJECT, &showing("", "vec4(1)"), &sketch(&setup, "shader(s); model(mesh);"))
    };
    let picture = shown("[0, 1, 2]").render(&["sketch.js"]);
    assert_eq!([(36, 36), (60, 60), (20, 20)].map(|(x, y)| picture.get_pixel(x, y)[0]), [255, 0, 0]);
    assert!(shown("[0, 1, 3]").ok(&["check", "sketch.js", "--json"]).contains("this shape is not followed"));
}

#[test]
fn a_built_geometry_has_its_shapes_places_in_its_vertices() {
    let shapes = "translate(10, 0, 0); box(2, 4, 6);";
    for setup in [
        format!("translate(99, 0); window.mesh = buildGeometry(() => {{ {shapes} }});"),
        format!("beginGeometry(); {shapes} window.mesh = endGeometry();"),
    ] {
        assert_near(&largest("vec4(aPosition, 1)", &setup, "translate(0, 5); model(mesh);"), &[11.0, 2.0, 3.0, 1.0]);
        let seen = largest("uModelViewMatrix * vec4(aPosition, 1)", &setup, "translate(0, 5); model(mesh);");
        assert_near(&seen, &[11.0, 7.0, -797.0, 1.0]);
    }
}

#[test]
fn a_shape_may_be_many_triangles_with_their_own_normals_and_colours() {
    let many = "beginShape(TRIANGLES); normal(0, 1, 0);
                for (let i = 0; i < 90; i++) vertex(i, i % 3 * i, i % 2); endShape();";
    assert_near(&largest("vec4(aPosition, aNormal.y)", "", many), &[89.0, 178.0, 1.0, 1.0]);
    let shaded = "g.beginShape(QUADS); g.fill(0); g.vertex(-32, -32); g.vertex(-32, 32);
                  g.fill(0, 255, 0); g.vertex(32, 32); g.vertex(32, -32); g.endShape();";
    assert_colour(&layer("WEBGL", shaded), 15, 9, &[0.0, 15.5 / 64.0, 0.0]);
}
