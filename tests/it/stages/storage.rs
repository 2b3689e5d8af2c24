//! Storage buffers: their layout, their tables, and the attributes that they feed.

use super::{BLUE, assert_says, assigned, blue, json, words};
use crate::support::{Folder, assert_colour};
use serde_json::{Value, json};

const MOVE: &str = "#version 430
layout(local_size_x = 64) in;
struct Dot { vec3 place; uint age; vec2 unused; };
layout(std430, binding = 7) buffer Dots { uint runs; Dot dots[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= dots.length()) return;
  dots[i].age += 1u;
  dots[i].place = vec3(float(i) * 0.5 - 0.5, 0.125 * float(dots[i].age), 0.0);
  atomicAdd(runs, 1u);
}";

const PLACE: &str = "#version 330\nin vec3 place;\nvoid main() { gl_Position = vec4(place, 1); gl_PointSize = 4.0; }";

fn dots(count: u32, object: &str) -> Folder {
    let scene = format!(
        r#"(storage: {{"Dots": {count}}}, objects: [
        (vertex: "a.vert", attributes: {{"place": Storage("Dots")}}, {object}), (compute: "move.comp")])"#
    );
    Folder::with(&[("move.comp", MOVE), ("a.vert", PLACE), ("a.frag", BLUE), ("s.ron", &scene)])
}

fn column<'a>(table: &'a Value, name: &str) -> &'a Value {
    let found = table["columns"].as_array().unwrap().iter().find(|it| it["name"] == name);
    &found.unwrap_or_else(|| panic!("{name} in {table}"))["values"]
}

#[test]
fn a_buffer_feeds_vertices_or_instances_in_the_frame_that_writes_it() {
    for object in ["mesh: Vertices(3)", "mesh: Vertices(1), instances: 3"] {
        let picture = dots(3, object).render(&words("s.ron --time 0.05"));
        assert_eq!(blue(&picture), 3.0 * 16.0 / 4096.0, "{object}");
        [16, 32, 48].into_iter().for_each(|x| assert_colour(&picture, x, 48, &[0.0, 0.0, 1.0]));
    }
}

#[test]
fn a_table_gives_the_rows_that_are_asked_for() {
    let folder = dots(300, "mesh: Vertices(3)");
    let table = json(&folder, "table s.ron --time 0.05");
    assert_eq!((&table["length"], column(&table, "runs")), (&json!(300), &json!([[1200]])));
    let end = json(&folder, "table s.ron --buffer Dots --rows 298..400");
    assert_eq!(column(&end, "dots.place"), &json!([[148.5, 0.125, 0.0], [149.0, 0.125, 0.0]]));
    assert_says(&folder.ok(&words("table s.ron --rows 2..3")), &["dots.age", "0.5, 0.125, 0.0", "300 rows"]);
    assert_eq!(folder.run(&words("table s.ron --buffer Spots")).status, 2);
}

#[test]
fn a_buffer_may_be_cleared_each_frame_and_is_as_long_as_its_count() {
    let code = "#version 430\nlayout(local_size_x = 8) in;\nbuffer Sums { int sums[]; };
        void main() { atomicAdd(sums[0], sums.length()); }";
    let scene = r#"(storage: {"Sums": (count: 3, clear: true)}, objects: [(compute: "a.comp", invocations: 16)])"#;
    let table = json(&Folder::with(&[("a.comp", code), ("s.ron", scene)]), "table s.ron --time 0.05");
    assert_eq!(column(&table, "sums"), &json!([[48], [0], [0]]));
}

#[test]
fn a_line_of_invocations_is_probed_and_traced_in_rows_of_a_power_of_ten() {
    let folder = dots(300, "mesh: Vertices(3)");
    let index = folder.probe("s.ron", 6, "i", &words("--file move.comp --at 4,23"));
    assert_eq!([&index["value"], &index["max"]], [&json!([234]), &json!([299])]);
    let run = json(&folder, "trace s.ron --file move.comp --at 4,23 --time 0.05");
    assert_eq!(assigned(&run, "i"), json!([[234]]));
    let age = folder.probe("s.ron", 8, "dots[i].age", &words("--file move.comp --time 0.05"));
    assert_eq!([&age["min"], &age["max"]], [&json!([4]); 2]);
}

#[test]
fn previous_is_the_buffer_as_the_last_frame_left_it() {
    let code = "#version 430\nlayout(local_size_x = 1) in;\nbuffer Now { int now[]; };\nreadonly buffer Before { int before[]; };
        void main() { uint i = gl_GlobalInvocationID.x; now[i] = i == 0u ? 1 : before[i] + before[i - 1u]; }";
    let scene = r#"(objects: [(compute: "a.comp", invocations: 5, bind: {"Before": Previous("Now")})])"#;
    let table = json(&Folder::with(&[("a.comp", code), ("s.ron", scene)]), "table s.ron --time 0.05");
    assert_eq!(column(&table, "now"), &json!([[1], [3], [3], [1], [0]]));
}

#[test]
fn each_block_of_an_array_is_a_buffer_of_its_own() {
    let code = "#version 430\nlayout(local_size_x = 1) in;\nbuffer Cell { int held; } cells[2];
        void main() { cells[0].held = 3; cells[1].held = 4; }";
    let table = json(&Folder::with(&[("a.comp", code)]), "table a.comp --buffer Cell[1]");
    assert_eq!(column(&table, "held"), &json!([[4]]));
}

/// The driver lays the block out and numbers its scalars. The table must find each number where its name says.
#[test]
fn random_blocks_are_laid_out_as_the_driver_does() {
    const TYPES: [(&str, usize, usize); 8] = [
        ("float", 1, 1),
        ("int", 1, 1),
        ("vec2", 1, 2),
        ("uvec3", 1, 3),
        ("vec3", 1, 3),
        ("vec4", 1, 4),
        ("mat2", 2, 2),
        ("mat2x3", 2, 3),
    ];
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut fields, mut leaves) = (String::new(), Vec::new());
        for field in 0..random.usize(1..5) {
            let ((ty, columns, rows), length) = (TYPES[random.usize(..TYPES.len())], random.usize(1..3));
            let indices =
                |count: usize| (0..count).map(move |at| if count > 1 { format!("[{at}]") } else { String::new() });
            fields += &format!("{ty} f{field}{};", if length > 1 { "[2]" } else { "" });
            for element in indices(length) {
                leaves.extend(indices(columns).map(|column| (format!("f{field}{element}{column}"), rows)));
            }
        }
        let (mut writes, mut wanted, mut next) = (String::new(), Vec::new(), 0.0);
        for (owner, name, row) in [("one", "one", 0), ("all[0]", "all", 0), ("all[1]", "all", 1)] {
            for (leaf, rows) in &leaves {
                let mut numbers = Vec::new();
                for component in &["x", "y", "z", "w"][..*rows] {
                    next += 1.0;
                    writes += &format!("{owner}.{leaf}.{component} = {next};\n");
                    numbers.push(next);
                }
                wanted.push((format!("{name}.{leaf}"), row, numbers));
            }
        }
        let layout = ["layout(std430)", "layout(std140)", "", "layout(shared)"][seed as usize % 4];
        let code = format!(
            "#version 430\nlayout(local_size_x = 1) in;\nstruct S {{ {fields} }};
            {layout} buffer B {{ float first; S one; vec2 between; S all[]; }};\nvoid main() {{\n{writes}}}"
        );
        let scene = r#"(objects: [(compute: "a.comp", invocations: 2)])"#;
        let table = json(&Folder::with(&[("a.comp", &code), ("s.ron", scene)]), "table s.ron");
        for (name, row, numbers) in wanted {
            let found: Vec<f64> = serde_json::from_value(column(&table, &name)[row].clone()).unwrap();
            assert_eq!(found, numbers, "{name} in {code}");
        }
    }
}

#[test]
fn a_wrong_binding_is_named_in_the_scene() {
    for (old, new, parts) in [
        ("Storage(\"Dots\")", "Storage(\"Dot\")", ["s.ron:2", "did you mean `Dots`"]),
        ("Storage(\"Dots\")", "Storage(\"Dots\", \"spot\")", ["s.ron:2", "dots.place"]),
        ("Storage(\"Dots\")", "Storage(\"Dots\", \"age\")", ["s.ron:2", "another kind"]),
        ("Vertices(3)", "Vertices(4)", ["s.ron", "too few elements"]),
        ("\"Dots\": 3", "\"Dots\": 16000000", ["move.comp:2", "work groups"]),
        ("(compute:", "(mesh: Box, compute:", ["s.ron:2", "draws nothing"]),
    ] {
        let folder = dots(3, "mesh: Vertices(3)");
        let scene = std::fs::read_to_string(folder.path().join("s.ron")).unwrap();
        folder.write("s.ron", scene.replace(old, new));
        assert_says(&folder.fails(&words("render s.ron --size 8x8 -o a.png")), &parts);
    }
}
