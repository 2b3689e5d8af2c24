//! Run counts are exact.

use super::{DRIVERS, Driver, function, profile, runs};
use crate::support::Folder;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn neighbours_that_only_give_derivatives_are_not_counted() {
    // A triangle's edges, and an odd size, leave many of those.
    let vertex = "#version 330\nvoid main() {\ngl_Position = vec4(gl_VertexID == 1 ? .9 : -.8, gl_VertexID == 2 ? .7 : -.9, 0, 1);\n}";
    let fragment = "void main() {\ngl_FragColor = vec4(dFdx(gl_FragCoord.x));\n}";
    let scene = r#"(objects: [(vertex: "a.vert", mesh: Vertices(3), primitive: Triangles, cull: Off)])"#;
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment), ("scene.ron", scene)]);
    let lit = folder.render(&["scene.ron", "--size", "37x23"]).pixels().filter(|pixel| pixel[0] > 0).count();
    assert!(lit > 200);
    for driver in DRIVERS {
        let found = profile(&folder, driver, "scene.ron --size 37x23");
        assert_eq!([runs(&found, "a.frag", 2), runs(&found, "a.vert", 3)], [lit as u64, 3], "{driver:?}");
    }
}

#[test]
fn each_vertex_of_each_instance_counts_once() {
    let vertex = "#version 330\nvoid main() {\nfloat s = 0.;\nfor (int i = 0; i < gl_VertexID; i++)\ns += sin(s + 1.);\n\
                  if (gl_InstanceID == 2)\ns = 0.;\ngl_Position = vec4(s, 0, 0, 1);\n}";
    let scene = r#"(objects: [(vertex: "a.vert", mesh: Vertices(90), instances: 7)])"#;
    let folder = Folder::with(&[("a.vert", vertex), ("scene.ron", scene)]);
    for driver in DRIVERS {
        let found = profile(&folder, driver, "scene.ron");
        assert_eq!([3, 5, 7].map(|line| runs(&found, "a.vert", line)), [630, 7 * (0..90).sum::<u64>(), 90]);
    }
}

#[test]
fn a_hidden_fragment_counts_only_if_its_shader_may_discard() {
    let vertex = "uniform float z;\nvoid main() { gl_Position = vec4(position.xy * 100., z, 1); }";
    let object = |name: &str, z: f32| {
        format!(r#"(vertex: "a.vert", fragment: "{name}.frag", mesh: Plane, cull: Off, uniforms: {{"z": {z:?}}})"#)
    };
    let objects = [("near", 0.1), ("far", 0.5), ("cut", 0.5), ("near", 0.0)].map(|(name, z)| object(name, z));
    let solid = "void main() {\ngl_FragColor = vec4(1);\n}";
    let folder = Folder::with(&[
        ("a.vert", vertex),
        ("near.frag", solid),
        ("far.frag", solid),
        ("cut.frag", "void main() {\nif (gl_FragCoord.x < 4.) discard;\ngl_FragColor = vec4(1);\n}"),
        ("scene.ron", &format!("(objects: [{}])", objects.join(", "))),
    ]);
    for driver in DRIVERS {
        let found = profile(&folder, driver, "scene.ron");
        let counted = [("near.frag", 2), ("far.frag", 2), ("cut.frag", 2), ("cut.frag", 3)];
        assert_eq!(counted.map(|(file, line)| runs(&found, file, line)), [512, 0, 256, 192], "{driver:?}");
        assert_eq!(found["passes"][0]["objects"].as_array().unwrap().len(), 4);
    }
}

#[test]
fn passes_read_what_they_read_in_the_frame_and_share_their_includes() {
    let count = "uniform sampler2D last;\n#include \"lib.glsl\"\nvoid main() {\n\
                 gl_FragColor = vec4(times(texelFetch(last, ivec2(0), 0).r) + 1.);\n}";
    let library = "float times(float n) {\nfloat s = 0.;\nwhile (s < n)\ns++;\nreturn s;\n}";
    let object = r#"(fragment: "count.frag", textures: {"last": Buffer("sum")})"#;
    let scene =
        format!(r#"(passes: [(buffer: "sum", bits: 32, size: 0.5, objects: [{object}])], objects: [{object}])"#);
    let folder = Folder::with(&[("count.frag", count), ("lib.glsl", library), ("scene.ron", &scene)]);
    for driver in DRIVERS {
        // In frame 6 the buffer reads 6, and the picture 7.
        let found = profile(&folder, driver, "scene.ron --time 0.1");
        assert_eq!(runs(&found, "lib.glsl", 4), 64 * 6 + 256 * 7, "{driver:?}");
        assert_eq!(function(&found, "times")["calls"], 64 + 256);
        assert_eq!([0, 1].map(|pass| &found["passes"][pass]["name"]), ["sum", "Picture"]);
    }
}

#[test]
fn an_export_has_the_lines_of_its_sections() {
    let pass = |kind: &str, name: &str, code: &str| serde_json::json!({"type": kind, "name": name, "code": code, "inputs": [], "outputs": []});
    let common = pass("common", "Common", "float half_of(float v) {\n\n  return v / 2.;\n}");
    let image =
        "float g = half_of(1.);\nvoid mainImage(out vec4 c, vec2 p) {\n  if (p.x < 2.)\n    c.r = half_of(p.y + g);\n}";
    let export =
        serde_json::json!({"Shader": {"info": {"name": "a"}, "renderpass": [common, pass("image", "Image", image)]}});
    let found = profile(&Folder::with(&[("a.json", &export.to_string())]), Driver::Newest, "a.json");
    let counted = [("Image", 1), ("Image", 3), ("Image", 4), ("Common", 3)];
    assert_eq!(counted.map(|(section, line)| runs(&found, section, line)), [256, 256, 32, 288]);
}

#[test]
fn every_example_has_lines_that_ran() {
    let folder = Folder::with(&[]);
    let examples = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
    let names = examples.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    // The prairie is the grass again, and slow.
    for name in names.filter(|name| name != "prairie" && !name.contains('.')) {
        let found = profile(&folder, Driver::Newest, &format!("example:{name} --pair 1"));
        assert!(found["lines"].as_array().unwrap().iter().any(|line| line["runs"] != 0), "{name}: {found}");
        assert!(!found.to_string().contains("\"has_lines\":false"), "{name}: {found}");
    }
}

#[test]
fn an_endless_loop_is_named() {
    let folder = Folder::with(&[(
        "a.frag",
        "void main() { float s = .5;\nwhile (s < 2.) s = sin(s);\ngl_FragColor = vec4(s); }",
    )]);
    assert!(folder.fails(&["profile", "a.frag", "--size", "8x8"]).contains("a.frag:2"));
}

/// A statement on a line of its own. `s` starts as the pixel's number, and is all that tests look at.
#[derive(Clone, Debug)]
enum Statement {
    Stir,
    Call,
    Break,
    Continue,
    Return,
    Discard,
    If(u32, Box<Statement>, Option<Box<Statement>>),
    For(Box<Statement>),
    Do(Box<Statement>),
    Block(Vec<Statement>),
    /// The first case falls into the second.
    Switch(Box<[Statement; 2]>),
}

fn statements() -> impl Strategy<Value = Statement> {
    use Statement::*;
    let jump = prop::sample::select(vec![Break, Break, Continue, Continue, Return, Discard]);
    let rarely = (3..7_u32, jump).prop_map(|(every, jump)| If(every, jump.into(), None));
    let leaf = prop_oneof![3 => Just(Stir), 1 => Just(Call), 3 => rarely];
    let nested = leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            1 => (2..4_u32, inner.clone(), prop::option::of(inner.clone()))
                .prop_map(|(every, then, otherwise)| If(every, Block(vec![then]).into(), otherwise.map(Box::new))),
            2 => inner.clone().prop_map(|body| For(body.into())),
            1 => inner.clone().prop_map(|body| Do(body.into())),
            3 => prop::collection::vec(inner.clone(), 0..4).prop_map(Block),
            1 => [inner.clone(), inner].prop_map(|cases| Switch(cases.into())),
        ]
    });
    prop::collection::vec(nested, 3..6).prop_map(Block)
}

/// What a statement is within. One that cannot stand there becomes [`Statement::Stir`].
#[derive(Clone, Copy, Default)]
struct Within {
    a_loop: bool,
    a_switch: bool,
    main: bool,
}

/// A statement with its line, and its parts.
struct Line(Statement, usize, Vec<Line>);

fn write(statement: &Statement, within: Within, lines: &mut Vec<String>) -> Line {
    use Statement::*;
    let fits = match statement {
        Call => within.main,
        Break => within.a_loop || within.a_switch,
        Continue => within.a_loop && !within.a_switch,
        _ => true,
    };
    let (statement, number) = (if fits { statement } else { &Stir }, lines.len() + 1);
    let in_loop = Within { a_loop: true, a_switch: false, ..within };
    let mut parts = Vec::new();
    let mut part = |before: &str, part: &Statement, within, lines: &mut Vec<String>| {
        lines.push(before.into());
        parts.push(write(part, within, lines));
    };
    let after = match statement {
        Stir => "s = (s * 5 + 3) % 101;",
        Call => "helper();",
        Break => "break;",
        Continue => "continue;",
        Return => "return;",
        Discard => "discard;",
        If(every, then, otherwise) => {
            part(&format!("if (s % {every} == 0)"), then, within, lines);
            otherwise.iter().for_each(|otherwise| part("else", otherwise, within, lines));
            ""
        }
        For(body) => {
            part("for (int n = s % 4; n > 0; n--)", body, in_loop, lines);
            ""
        }
        Do(body) => {
            part("do", body, in_loop, lines);
            "while (++fuel < 9 && s % 2 == 0);"
        }
        Block(all) => {
            lines.push("{".into());
            all.iter().for_each(|it| part("", it, within, lines));
            "}"
        }
        Switch(cases) => {
            let in_switch = Within { a_switch: true, ..within };
            part("switch (s % 3) { case 0:", &cases[0], in_switch, lines);
            part("case 1:", &cases[1], in_switch, lines);
            "}"
        }
    };
    lines.push(after.into());
    Line(statement.clone(), number, parts)
}

struct Pixel<'a> {
    s: u32,
    fuel: u32,
    helper: &'a Line,
    runs: &'a mut [u64],
}

impl Pixel<'_> {
    /// The error is the jump that ended it.
    fn run(&mut self, Line(statement, number, parts): &Line) -> Result<(), Statement> {
        use Statement::*;
        self.runs[*number] += u64::from(!matches!(statement, Block(_)));
        let outcome = match statement {
            Stir => {
                self.s = (self.s * 5 + 3) % 101;
                Ok(())
            }
            Call => self.run(self.helper),
            Break | Continue | Return | Discard => Err(statement.clone()),
            If(every, ..) => parts.get(usize::from(!self.s.is_multiple_of(*every))).map_or(Ok(()), |it| self.run(it)),
            For(_) => (0..self.s % 4).try_for_each(|_| self.turn(&parts[0])),
            Do(_) => loop {
                if let Err(jump) = self.turn(&parts[0]) {
                    break Err(jump);
                }
                self.fuel += 1;
                if self.fuel >= 9 || self.s % 2 == 1 {
                    break Ok(());
                }
            },
            Block(_) => parts.iter().try_for_each(|part| self.run(part)),
            Switch(_) => parts[self.s as usize % 3..].iter().try_for_each(|part| self.run(part)),
        };
        match (statement, outcome) {
            (For(_) | Do(_) | Switch(_), Err(Break)) | (Call, Err(Return)) => Ok(()),
            (_, outcome) => outcome,
        }
    }

    fn turn(&mut self, body: &Line) -> Result<(), Statement> {
        self.run(body).or_else(|jump| if matches!(jump, Statement::Continue) { Ok(()) } else { Err(jump) })
    }
}

proptest! {
    #![proptest_config(Config { cases: 12, max_shrink_iters: 40, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn counts_are_those_of_an_interpreter(helper in statements(), main in statements()) {
        let mut lines = vec!["#version 330".to_owned(), "int s, fuel; out vec4 colour; void helper()".into()];
        let helper = write(&helper, Within::default(), &mut lines);
        lines.push("void main() { s = int(gl_FragCoord.x) + 7 * int(gl_FragCoord.y); helper();".into());
        let first_of_main = lines.len();
        let main = write(&main, Within { main: true, ..Within::default() }, &mut lines);
        lines.push("}".into());
        let mut wanted = vec![0; lines.len() + 1];
        for s in 0..7 * 9 {
            let mut pixel = Pixel { s, fuel: 0, helper: &helper, runs: &mut wanted };
            _ = pixel.run(&Line(Statement::Call, first_of_main, Vec::new())).and_then(|()| pixel.run(&main));
        }

        let code = lines.join("\n");
        let folder = Folder::with(&[("a.frag", &code)]);
        for driver in DRIVERS {
            let mut counted = vec![0; wanted.len()];
            for line in profile(&folder, driver, "a.frag --size 7x9")["lines"].as_array().unwrap() {
                counted[line["line"].as_u64().unwrap() as usize] = line["runs"].as_u64().unwrap();
            }
            prop_assert_eq!(&counted, &wanted, "{:?}\n{}", driver, code);
        }
    }
}
