//! Stills and sequences.

use super::*;
use crate::support::{assert_colour, difference};

#[test]
fn a_sequence_has_exactly_its_frames_at_their_times() {
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    folder.ok(&words("render a.frag --size 16x16 --frames 9..12 --fps 40/2 -o f%03d.png"));
    assert_eq!(listing(&folder), ["a.frag", "f009.png", "f010.png", "f011.png"]);
    assert_colour(&open(&folder, "f011.png"), 0, 12, &[0.55, 12.5 / 16.0, 0.0, 1.0]);
}

#[test]
fn the_pieces_of_a_split_range_equal_the_whole() {
    let folder = Folder::with(&FEEDBACK);
    for scene in ["scene.ron", "example:fountain"] {
        for (frames, into) in [("0..9", "whole"), ("5..9", "pieces"), ("0..1", "pieces"), ("1..5", "pieces")] {
            folder.ok(&words(&format!("render {scene} --size 32x16 --fps 30 --frames {frames} -o {into}/%d.png")));
        }
        for frame in 0..9 {
            let [whole, piece] = ["whole", "pieces"].map(|from| read(&folder, &format!("{from}/{frame}.png")));
            assert!(whole == piece, "{scene}, frame {frame}");
        }
        assert_ne!(read(&folder, "whole/7.png"), read(&folder, "whole/8.png"));
    }
}

#[test]
fn tiles_have_no_seams() {
    let slopes = "uniform vec2 resolution;\nvoid main() {\n  vec2 p = gl_FragCoord.xy / resolution;
  gl_FragColor = vec4(p, fwidth(sin(p.x * 90.0 + p.y * 70.0)), 1.0);\n}\n";
    let points = r#"(objects: [(vertex: "dots.vert", mesh: Vertices(40), primitive: Points)])"#;
    let dots = "out vec3 colour;\nvoid main() {\n  float n = float(gl_VertexID);\n  colour = vec3(n / 40.0, 1.0, 0.0);
  gl_Position = vec4(sin(n * 1.7), cos(n * 2.3), 0.0, 1.0);\n  gl_PointSize = 61.0;\n}\n";
    let folder = Folder::with(
        &[&FEEDBACK[..], &[("slopes.frag", slopes), ("points.ron", points), ("dots.vert", dots)]].concat(),
    );
    for (scene, allowed) in
        [("slopes.frag", 0.0), ("scene.ron", 0.0), ("points.ron", 0.002), ("example:lesson-4-sway", 0.002)]
    {
        let command = format!("{scene} --size 211x101 --time 0.1");
        let (whole, tiled) = (folder.render(&words(&command)), folder.render(&words(&(command + " --tile 72"))));
        assert!(difference(&whole, &tiled) <= allowed, "{scene}: {}", difference(&whole, &tiled));
    }
}

#[test]
fn the_longest_side_is_drawn_in_tiles() {
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    let picture = folder.render(&words("a.frag --size 2x16384 --supersample 2"));
    (0..16384).for_each(|y| assert_colour(&picture, 1, y, &[0.0, (y as f32 + 0.5) / 16384.0]));
}

#[test]
fn supersampling_averages_and_transparency_tints_no_edge() {
    let stripes =
        "void main() { gl_FragColor = int(gl_FragCoord.x) % 4 == 0 ? vec4(1, 0, 0, 1) : vec4(0, 1, 0, 0); }\n";
    let folder = Folder::with(&[("a.frag", stripes)]);
    assert_colour(&folder.render(&words("a.frag --supersample 4")), 9, 9, &[0.25, 0.75, 0.0, 1.0]);
    assert_colour(&folder.render(&words("a.frag --supersample 4 --alpha --tile 100")), 30, 9, &[1.0, 0.0, 0.0, 0.25]);
}

#[test]
fn alpha_is_kept_only_when_asked_for_and_is_not_multiplied_in() {
    let scene = r#"(objects: [(fragment: "a.frag", mesh: Sphere, blend: Alpha, cull: Back)])"#;
    let folder =
        Folder::with(&[("a.frag", "void main() { gl_FragColor = vec4(1.0, 0.5, 0.0, 0.5); }"), ("s.ron", scene)]);
    assert_colour(&folder.render(&["a.frag"]), 9, 9, &[1.0, 0.5, 0.0, 1.0]);
    assert_colour(&folder.render(&["a.frag", "--alpha"]), 9, 9, &[1.0, 0.5, 0.0, 0.5]);
    let ball = folder.render(&["s.ron", "--alpha"]);
    assert_colour(&ball, 32, 32, &[1.0, 0.5, 0.0, 0.5]);
    assert_colour(&ball, 0, 0, &[0.0; 4]);
}

#[test]
fn exr_holds_the_numbers_and_jpeg_the_picture() {
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    folder.ok(&words("render a.frag --size 8x64 --time -1234.5 --tile 24 -o a.EXR"));
    let numbers = image::open(folder.path().join("a.EXR")).unwrap().to_rgba32f();
    assert_eq!(numbers.get_pixel(3, 0).0, [-1234.5, 63.5 / 64.0, 0.0, 1.0]);
    folder.ok(&words("render a.frag --time 0.5 --size 64x64 -o a.jpeg"));
    assert!(mean_gap(&open(&folder, "a.jpeg"), &folder.render(&words("a.frag --time 0.5"))) < 1.5);
}

#[test]
fn a_probes_picture_is_gray_and_its_exr_exact() {
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    folder.probe("a.frag", 3, "gl_FragCoord.y / resolution.y", &["-o", "p.png"]);
    assert_colour(&open(&folder, "p.png"), 5, 15, &[15.5 / 64.0; 3]);
    folder.probe("a.frag", 3, "gl_FragCoord.y", &["-o", "p.exr"]);
    assert_eq!(image::open(folder.path().join("p.exr")).unwrap().to_rgba32f().get_pixel(0, 0)[0], 63.5);
}

#[test]
fn the_tiles_of_a_fitted_probe_share_one_range() {
    use fescue::build::{Build, Options, Subject};
    use fescue::engine::{Inputs, Look, Mapping};
    use fescue::export::{Format, Job, Settings, Shown};
    let folder =
        Folder::with(&[("a.frag", "void main() { float far = gl_FragCoord.y * 9.0; gl_FragColor = vec4(far); }")]);
    let build = Build::new(&[folder.path().join("a.frag")], &Options::default(), &fescue::project::Disk);
    let shown = Shown::Probe(Subject::Variable(fescue::plan::Stage::Fragment, "far".into()).into());
    let still =
        Settings::new(Format::named("png").unwrap(), folder.path().join("p.png"), Inputs::at_time([4, 201], 0.0, 60.0));
    let settings = Settings { tile: Some(24), look: Look { mapping: Mapping::Fitted, ..Look::default() }, ..still };
    Job::new(&build, &shown, &[], settings).unwrap().0.run(&|_| {}).unwrap();
    let picture = open(&folder, "p.png");
    (0..=200).for_each(|y| assert_colour(&picture, 2, y, &[y as f32 / 200.0]));
}

#[test]
fn settings_that_cannot_be_met_are_wrong_usage() {
    let folder = Folder::with(&[("a.frag", CLOCK)]);
    for (arguments, said) in [
        ("-o a.bmp", ".png"),
        ("-o a.png --frames 0..2", "%04d"),
        ("-o a%04d.png", "--frames"),
        ("-o a.gif", "--frames"),
        ("-o a.gif --frames 3..3", "no frame"),
        ("-o a.gif --frames 0..4000000000", "limit"),
        ("-o a.gif --frames 0..2 --fps 0", "0.01"),
        ("-o a.jpg --alpha", "no alpha"),
        ("-o a.png --size 16385x1", "16384"),
    ] {
        let ran = folder.run(&words(&format!("render a.frag {arguments}")));
        assert!(ran.status == 2 && ran.err.contains(said), "{arguments}: {}", ran.err);
    }
    assert_eq!(listing(&folder), ["a.frag"]);
}
