//! Thumbnails of large draws. Several at once leave out what covers none of their pixels, and one alone does not.

use super::session::Session;
use fescue::build::{Build, Options, Probe, Subject, Variant};
use fescue::engine::client::Event;
use fescue::engine::{Look, Picture, Thumbnail};
use fescue::source::{MemoryFiles, Place};

const VERTEX: &str = "varying vec3 place;
void main() {
    vec4 world = modelMatrix * vec4(position, 1.0);
    place = world.xyz + EXTRA;
    gl_Position = projectionMatrix * viewMatrix * world;
}";
const FRAGMENT: &str = "varying vec3 place;
void main() {
    float wave = sin(place.x * 40.0);
    if (wave > 0.8) discard;
    gl_FragColor = vec4(wave, place.yz, 0.5);
}";

fn assert_same_alone_and_together(object: &str, extra: &str) {
    let scene = format!(
        "(camera: (position: (0.3, 0.4, 0.9)), objects: [(vertex: \"a.vert\", fragment: \"a.frag\", {object})])"
    );
    let vertex = VERTEX.replace("EXTRA", extra);
    let files = MemoryFiles::new([("scene.ron", &*scene), ("a.vert", &*vertex), ("a.frag", FRAGMENT)]);
    let build = Build::new(&["scene.ron".into()], &Options::default(), &files);
    let lines = ["a.vert", "a.frag"].into_iter().flat_map(|file| build.assignments(&Place::new(file, 0..1000)));
    let probes = lines.map(|place| Probe::from(Subject::Code(place))).collect();
    let prepared = build.prepare(&Variant { probes, sparse: true, ..Variant::default() });
    let prepared = prepared.unwrap_or_else(|| panic!("{:?}", build.diagnostics));
    let readings = prepared.readings.into_iter().flatten();
    let all: Vec<_> = readings.map(|reading| Thumbnail { reading, look: Look::default(), height: 24 }).collect();
    assert!(all.len() >= 4);

    let mut session = Session::with(prepared.plan);
    session.change(|request| request.inputs.size = [160, 90]);
    session.frame_where(|frame| frame.picture.size == [160, 90]);
    let mut pictures = |wanted: &[Thumbnail]| -> Vec<Picture> {
        session.change(|request| request.queries.thumbnails = wanted.into());
        let mut pictures = vec![None; wanted.len()];
        session.until(|event| {
            let Event::Thumbnail { thumbnail, picture, .. } = event else { return None };
            pictures[wanted.iter().position(|it| *it == thumbnail)?] = Some(picture);
            pictures.iter().cloned().collect()
        })
    };
    let alone: Vec<_> = all.iter().flat_map(|thumbnail| pictures(&[*thumbnail])).collect();
    let colours: std::collections::HashSet<_> = alone[1].pixels.iter().collect();
    assert!(colours.len() > 20, "there is too little to see");
    // The last one has its answer already, unless another comes between.
    pictures(&all[..1]);
    assert!(pictures(&all[1..]) == alone[1..], "{object}");
}

#[test]
fn thumbnails_of_many_instances_are_the_same_from_one_pass() {
    let instances = "mesh: Plane(segments: (1, 1)), instances: (count: 15000, scatter: (3, 1, 3), scale: 0.03)";
    assert_same_alone_and_together(instances, "0.0");
    assert_same_alone_and_together(&format!("{instances}, blend: Alpha, depth: Off"), "0.0");
    assert_same_alone_and_together(instances, "float(gl_InstanceID % 7)");
}

#[test]
fn thumbnails_of_many_triangles_are_the_same_from_one_pass() {
    assert_same_alone_and_together("mesh: Plane(segments: (240, 240))", "0.0");
}
