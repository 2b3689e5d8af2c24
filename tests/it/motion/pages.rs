//! Exported pages follow the keys as the engine does.

use super::*;
use crate::export::pages::assert_matches;

#[test]
fn a_page_follows_every_kind_of_key() {
    let folder = project(
        "uniform vec3 tint, lightPosition, lightColor, ambientLight; const float gain = 1.0; varying vec3 n;
void main() { gl_FragColor = vec4(gain * tint * lightColor * max(dot(n, normalize(lightPosition)), 0.0) + ambientLight, 1.0); }",
        r##"(
        objects: [(vertex: "a.vert", fragment: "a.frag", mesh: Box,
            position: Keys([(0, 0, In), (2, (1, 0, 0))]), rotation: Keys([(0, 0, Out), (2, (40, 60, 80))]),
            scale: Keys([(0, -1), (0.5, 1, Hold), (0.75, (3, 2, 1))]),
            uniforms: { "tint": Keys([(0, "#ff0000", InOut), (0.8, "#40ffff")], Loop), "gain": Keys([(0, 0), (2, 3)]) })],
        camera: (position: Keys([(0, (-4, 1, -3)), (2, (3, 3, -4))]), look_at: Keys([(0, 0), (3, (0, 1, 0))]), arc: true,
            fov: Keys([(0, 30), (2, 50)]), turn: Keys([(0, 0), (4, 90)])),
        lights: [(position: Keys([(0, (0, 1, 0)), (2, (1, 0, 2))]), colour: Keys([(0, 0.2), (1, 1)]))],
        ambient: Keys([(0, 0), (2, 0.3)]), background: Keys([(0, 0), (2, (0, 0.2, 0.5))]))"##,
    );
    folder
        .write("a.vert", format!("varying vec3 n;\n{}", PLACE.replace('{', "{ n = normalize(normalMatrix * normal);")));
    assert_matches(&folder, "scene.ron", 1.25, 0.5);
}

#[test]
fn blended_instances_are_sorted_again_as_the_camera_turns() {
    let folder = project(
        "varying vec3 tint;\nvoid main() { gl_FragColor = vec4(tint, 0.9); }",
        r#"(objects: [(vertex: "a.vert", fragment: "a.frag", mesh: Box, blend: Alpha, instances: (count: 60, scatter: (4, 3, 4)))],
            camera: (turn: Keys([(0, 0), (2, 360)], Loop)))"#,
    );
    let vertex = PLACE.replace('{', "{ tint = instanceRandom.rgb;");
    folder.write("a.vert", format!("attribute vec4 instanceRandom; varying vec3 tint;\n{vertex}"));
    assert_matches(&folder, "scene.ron", 2.9, 0.5);
}
