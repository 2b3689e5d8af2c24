//! Scenes, meshes and the examples, through the real binary.

use crate::support::{Folder, assert_colour, assert_near, difference};
use fescue::project::example_names;
use image::{RgbaImage, imageops};

const REFERENCE: &str = include_str!("../../docs/scenes.md");
/// The moment that the thumbnails show, in seconds.
const THUMBNAIL_TIME: &str = "1.5";

fn example(folder: &Folder, name: &str, time: &str) -> RgbaImage {
    folder.render(&[&format!("example:{name}"), "--time", time, "--size", "480x270"])
}

/// The example still looks like its thumbnail in the gallery, and moves. To renew a thumbnail:
/// `fescue render example:NAME --time 1.5 --size 480x270 -o shaders/NAME/thumbnail.jpg`
fn looks_like_its_thumbnail(name: &str) {
    let folder = Folder::with(&[]);
    let picture = example(&folder, name, THUMBNAIL_TIME);
    let thumbnail = image::open(format!("{}/shaders/{name}/thumbnail.jpg", env!("CARGO_MANIFEST_DIR"))).unwrap();
    // Blocks of fifteen pixels forgive JPEG and a driver's edges, but not a lost object or a wrong colour.
    let [got, wanted] = [&picture, &thumbnail.to_rgba8()].map(|it| imageops::thumbnail(it, 32, 18));
    let off = got.pixels().zip(wanted.pixels()).filter(|(a, b)| (0..3).any(|c| a[c].abs_diff(b[c]) > 20)).count();
    assert!(off <= 8, "{off} of 576 blocks differ");
    assert!(difference(&picture, &example(&folder, name, "0.1")) > 0.005, "it stands still");
}

macro_rules! picture_tests {
    ($($test:ident)*) => {
        $(#[test]
        fn $test() {
            looks_like_its_thumbnail(&stringify!($test).replace('_', "-"));
        })*

        #[test]
        fn every_example_is_tested_and_listed() {
            assert_eq!(example_names(), [$(stringify!($test).replace('_', "-")),*]);
            for name in example_names() {
                assert!(REFERENCE.contains(&format!("`{name}`")), "{name}");
            }
        }
    };
}

picture_tests! {
    blank depth_of_field face flag flock fountain grass lesson_1_slide lesson_2_root lesson_3_bend lesson_4_sway
    lesson_5_phase lesson_6_dip meadow particles prairie raymarch reaction_diffusion song swarm tree
}

#[test]
fn no_example_has_a_warning_or_a_note() {
    let folder = Folder::with(&[]);
    for name in example_names() {
        assert_eq!(folder.ok(&["check", &format!("example:{name}"), "--json"]).trim(), "[]", "{name}");
    }
}

#[test]
fn each_lesson_looks_at_a_value_within_its_shader() {
    let folder = Folder::with(&[]);
    let amount = 0.8 * 0.5;
    let lean = 26.0 / 40.0;
    let highest = [amount, 1.0, 1.0, f64::sin(1.6), 1.0, 0.6 * lean * lean];
    for (name, highest) in example_names().into_iter().filter(|name| name.starts_with("lesson")).zip(highest) {
        let path = format!("example:{name}/grass.vert");
        let text = fescue::project::read_text(path.as_ref()).unwrap();
        let variable = text.lines().find_map(|line| line.strip_prefix("// Look at: ")).unwrap();
        let line = text.lines().position(|line| line.contains(&format!("float {variable} ="))).unwrap() + 1;
        let found = folder.probe(&format!("example:{name}"), line, variable, &["--file", &path, "--time", "0.8"]);
        assert!((found["max"][0].as_f64().unwrap() - highest).abs() < 0.02, "{name}: {found}");
    }
}

#[test]
fn every_sample_in_the_reference_draws() {
    let vertex = "uniform float power; uniform vec3 tint; uniform float angle;
        uniform sampler2D leaf; uniform samplerCube sky;
        attribute float size; attribute vec3 place; varying vec3 nextPlace; varying vec3 colour;
        void main() {
            nextPlace = place * size * power * angle;
            colour = 0.5 + tint + texture2D(leaf, uv).rgb + textureCube(sky, normal).rgb;
            gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        }";
    let mix = "uniform sampler2D first, second; uniform vec2 resolution;
        void main() {
            vec2 uv = gl_FragCoord.xy / resolution;
            gl_FragColor = vec4(texture2D(first, uv).rgb * (1.0 + texture2D(second, uv).r), 1.0);
        }";
    let fragment = "varying vec3 colour; void main() { gl_FragColor = vec4(colour, 1.0); }";
    let folder = Folder::with(&[("wave.vert", vertex), ("wave.frag", fragment), ("mix.frag", mix)]);
    for (name, width) in [("leaf.png", 16), ("panorama.png", 32)] {
        RgbaImage::from_pixel(width, 16, [255; 4].into()).save(folder.path().join(name)).unwrap();
    }
    let samples: Vec<_> = REFERENCE.split("```ron").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(samples.len() >= 8);
    for sample in samples {
        folder.write("scene.ron", sample);
        let picture = folder.render(&["scene.ron"]);
        let lit = picture.pixels().filter(|pixel| pixel[1] > 120).count();
        assert!((30..64 * 64).contains(&lit), "{lit} pixels are lit by {sample}");
    }
}

const PLACE: &str = "attribute float size;
void main() {
    vec3 world = (modelMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * viewMatrix * vec4(world * size, 1.0);
}";

#[test]
fn transform_instances_and_attributes_reach_the_shader() {
    let scene = r#"(objects: [(vertex: "a.vert", mesh: Box(segments: 1), position: (10, 0, 0), scale: 2,
        instances: (count: 4, grid: 3), attributes: { "size": Random(2, 3) })])"#;
    let folder = Folder::with(&[("scene.ron", scene), ("a.vert", PLACE)]);
    let world = folder.probe("scene.ron", 3, "world", &["--file", "a.vert"]);
    assert_near(&world["min"], &[6.0, -1.0, -4.0]);
    assert_near(&world["max"], &[14.0, 1.0, 4.0]);
    let size = folder.probe("scene.ron", 4, "size", &["--file", "a.vert"]);
    let [low, high] = ["min", "max"].map(|end| size[end][0].as_f64().unwrap());
    assert!(2.0 <= low && low + 0.5 < high && high <= 3.0, "{size}");
}

#[test]
fn a_repeated_pass_reads_its_own_last_result() {
    let scene = r#"(passes: [(buffer: "sum", bits: 32, repeat: 3,
            objects: [(fragment: "add.frag", uniforms: { "gain": 0.05 })])],
        objects: [(fragment: "add.frag")])"#;
    let add = "uniform sampler2D sum; uniform float gain;
        void main() { gl_FragColor = vec4(texture2D(sum, vec2(0.5)).rgb + gain, 1.0); }";
    let folder = Folder::with(&[("scene.ron", scene), ("add.frag", add)]);
    // At 60 frames a second, this is the fourth.
    assert_colour(&folder.render(&["scene.ron", "--time", "0.05"]), 4, 4, &[4.0 * 3.0 * 0.05]);
}

#[test]
fn lights_and_two_outputs_reach_the_picture() {
    let scene = r#"(ambient: (0.25, 0, 0), lights: [(position: 1, colour: (0, 0.5, 0)), (position: (0, 0, 0.75))],
        passes: [(buffer: ["first", "second"],
            objects: [(fragment: "two.frag", uniforms: { "lamp": LightPosition(1) })])],
        objects: [(fragment: "sum.frag")])"#;
    let two = "#version 330\nuniform vec3 ambientLight, lightColor, lamp;
        layout(location = 0) out vec4 a; layout(location = 1) out vec4 b;
        void main() { a = vec4(ambientLight + lightColor, 1); b = vec4(lamp, 0); }";
    let sum = "uniform sampler2D first, second;
        void main() { gl_FragColor = texture2D(first, vec2(0.5)) + texture2D(second, vec2(0.5)); }";
    let folder = Folder::with(&[("scene.ron", scene), ("two.frag", two), ("sum.frag", sum)]);
    assert_colour(&folder.render(&["scene.ron"]), 4, 4, &[0.25, 0.5, 0.75]);
}

#[test]
fn a_cube_of_six_files_has_each_on_its_side_and_upright() {
    let scene = r#"(objects: [(fragment: "a.frag",
        textures: { "sky": Cube(["0.png", "1.png", "2.png", "3.png", "4.png", "5.png"]) })])"#;
    let shader =
        "uniform samplerCube sky; uniform vec3 towards; void main() { gl_FragColor = textureCube(sky, towards); }";
    let folder = Folder::with(&[("scene.ron", scene), ("a.frag", shader)]);
    for face in 0..6 {
        let picture = RgbaImage::from_fn(8, 8, |_, y| [face * 51, if y < 4 { 255 } else { 0 }, 0, 255].into());
        picture.save(folder.path().join(format!("{face}.png"))).unwrap();
    }
    for (towards, colour) in [("towards=-1,0.5,0", [0.2, 1.0]), ("towards=0,-0.5,1", [0.8, 0.0])] {
        assert_colour(&folder.render(&["scene.ron", "--set", towards]), 4, 4, &colour);
    }
}

#[test]
fn a_click_turns_the_flower_into_a_wider_word() {
    let folder = Folder::with(&[]);
    let width = |clicks: &str| {
        let picture = folder.render(&["example:particles", "--set", clicks, "--set", "burst=0", "--size", "160x90"]);
        (0..160).filter(|&x| (0..90).any(|y| picture.get_pixel(x, y)[0] > 140)).count()
    };
    let (flower, word) = (width("clicks=2,5"), width("clicks=1,5"));
    assert!(flower > 50 && word > flower + 5, "{flower} and {word} columns");
}

#[test]
fn faults_name_their_file_and_line() {
    let folder = Folder::with(&[("a.vert", PLACE), ("cut.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n")]);
    for (field, wanted) in [
        ("mseh: Box", ["scene.ron:2", "`mesh`"]),
        ("mesh: \"cut.obj\"", ["cut.obj:3", "vertex 3"]),
        ("instances: 20000000", ["scene.ron:2", "limit"]),
    ] {
        folder.write("scene.ron", format!("(objects: [(vertex: \"a.vert\",\n{field})])"));
        let said = folder.fails(&["render", "scene.ron", "-o", "out.png"]);
        assert!(wanted.iter().all(|words| said.contains(words)), "{said}");
    }
}
