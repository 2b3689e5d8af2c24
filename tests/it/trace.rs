//! `fescue trace`. Each run is made twice: with a storage buffer, and at OpenGL 4.1, as on macOS.

mod hosts;
mod model;
mod property;

use crate::support::{Folder, assert_near};
use serde_json::{Value as Json, json};

/// `sum.frag` adds to its own buffer in each frame, and `show.frag` reads that.
pub const FEEDBACK: &str = r#"(
    passes: [(buffer: "sum", bits: 32, objects: [(fragment: "sum.frag", textures: {"sum": Buffer(buffer: "sum")})])],
    objects: [(fragment: "show.frag", textures: {"sum": Buffer(buffer: "sum")})],
)"#;

fn trace_at(folder: &Folder, arguments: &str, old: bool) -> Json {
    let mut command = folder.command();
    if old {
        crate::support::pose_as(&mut command, "4.1");
    }
    let output = command.arg("trace").args(arguments.split(' ')).args(["--size", "64x64", "--json"]).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The answer, which must have the same steps either way.
#[track_caller]
fn trace(folder: &Folder, arguments: &str) -> Json {
    let [new, old] = [false, true].map(|old| trace_at(folder, arguments, old));
    let way =
        |answer: &Json| steps(answer).iter().map(|it| (it["line"].clone(), it["kind"].clone())).collect::<Vec<_>>();
    assert_eq!(way(&new), way(&old), "{arguments}");
    for (one, other) in steps(&new).iter().zip(steps(&old)) {
        match serde_json::from_value::<Vec<f64>>(one["value"].clone()) {
            Ok(numbers) => assert_near(&other["value"], &numbers),
            Err(_) => assert_eq!(one, other),
        }
    }
    assert_eq!(new["fragments"].as_array().map(Vec::len), old["fragments"].as_array().map(Vec::len));
    new
}

fn steps(answer: &Json) -> &[Json] {
    answer["steps"].as_array().unwrap()
}

fn values(answer: &Json, name: &str) -> Json {
    steps(answer)
        .iter()
        .filter(|it| it["kind"] == "assign" && it["name"] == name)
        .map(|it| it["value"].clone())
        .collect()
}

fn fragment(code: &str) -> Folder {
    Folder::with(&[("a.frag", code)])
}

#[test]
fn every_kind_of_step_comes_in_order() {
    let folder = fragment(
        "float half_of(float v, out int sign) {
            sign = v < 0. ? -1 : 1;
            return v / 2.;
        }
        void main() {
            float s = gl_FragCoord.x; int sign;
            for (int i = 0; i < 9; i++) {
                if (i == 0) continue;
                s = half_of(s, sign);
                switch (i) { case 1: break; }
                break;
            }
            do s++; while (s < 4.);
            if (s > 0.) discard;
            gl_FragColor = vec4(s);
        }",
    );
    let wanted = "\
        a.frag:5   main()\n\
        a.frag:6   s = 5.5\n\
        a.frag:7   i = 0\n\
        a.frag:7   iteration 1\n\
        a.frag:8   i == 0 is true\n\
        a.frag:8   continue\n\
        a.frag:7   i = 1\n\
        a.frag:7   iteration 2\n\
        a.frag:8   i == 0 is false\n\
        a.frag:9   call half_of\n\
        a.frag:1     half_of(v = 5.5)\n\
        a.frag:2     v < 0. is false\n\
        a.frag:2     sign = 1\n\
        a.frag:3     return 2.75\n\
        a.frag:9   sign = 1\n\
        a.frag:9   s = 2.75\n\
        a.frag:10  i is 1\n\
        a.frag:10  break\n\
        a.frag:11  break\n\
        a.frag:13  iteration 1\n\
        a.frag:13  s = 3.75\n\
        a.frag:13  s < 4. is true\n\
        a.frag:13  iteration 2\n\
        a.frag:13  s = 4.75\n\
        a.frag:13  s < 4. is false\n\
        a.frag:14  s > 0. is true\n\
        a.frag:14  discard\n";
    assert_eq!(folder.ok(&["trace", "a.frag", "--at", "5,9"]), wanted);
    let answer = trace(&folder, "a.frag --at 5,9");
    assert_eq!((&answer["result"], &answer["fragments"][0]["discarded"]), (&Json::Null, &json!(true)));
}

#[test]
fn parts_of_structs_and_arrays_are_named_and_side_effects_happen_once() {
    let folder = fragment(
        "struct Hit { float t; ivec2 id; };
        const float K = 2.;
        int n = 1;
        void main() {
            Hit hits[40]; float a = 1., b = a + K;
            hits[n++].id.y = 7;
            hits[n] = Hit(b *= 2., ivec2(n));
            mat2 m = mat2(a); m[1][0] = b;
            gl_FragColor = vec4(hits[1].id.y, n, m[1]);
        }",
    );
    let text = folder.ok(&["trace", "a.frag", "--at", "0,0"]);
    let told: Vec<_> = text.lines().map(|line| line.split_once("  ").unwrap().1).collect();
    let wanted = [
        "K = 2.0",
        "n = 1",
        "main()",
        "a = 1.0",
        "b = 3.0",
        "n = 2",
        "hits[1].id = (0, 7)",
        "b = 6.0",
        "hits[2].t = 6.0, hits[2].id = (2, 2)",
        "m = (1.0, 0.0, 0.0, 1.0)",
        "m = (1.0, 0.0, 6.0, 1.0)",
        "gl_FragColor = (7.0, 2.0, 6.0, 1.0)",
    ];
    assert_eq!(told, wanted);
    assert_near(&trace(&folder, "a.frag --at 0,0")["result"], &[7.0, 2.0, 6.0, 1.0]);
}

#[test]
fn calls_within_arguments_keep_their_own_lines() {
    let folder = fragment(
        "float f(float x) { return x + 1.; }\nfloat g(float x, float y) { return f(x) * y; }\n\
         void main() { gl_FragColor = vec4(g(\nf(1.),\nf(2.))); }",
    );
    let answer = trace(&folder, "a.frag --at 0,0");
    let calls = steps(&answer).iter().filter(|it| it["kind"] == "call");
    let calls: Json = calls.map(|it| json!([it["name"], it["line"], it["depth"]])).collect();
    assert_eq!(calls, json!([["f", 4, 0], ["f", 5, 0], ["g", 3, 0], ["f", 2, 1]]));
}

#[test]
fn prototypes_overloads_and_global_initialisers_may_call() {
    let folder = fragment(
        "float one(void); float unused() { return one(); }\nfloat pick(int i) { return 2.; } float pick(vec2 v) { return v.y; }\n\
         float first = one();\nfloat one(void) { return 1.; }\nvoid main(void) { gl_FragColor = vec4(first, pick(1), pick(vec2(3)), one()); }",
    );
    let answer = trace(&folder, "a.frag --at 0,0");
    let entered = steps(&answer).iter().filter(|it| it["kind"] == "enter").map(|it| json!([it["name"], it["depth"]]));
    assert_eq!(entered.collect::<Json>(), json!([["one", 0], ["main", 0], ["pick", 1], ["pick", 1], ["one", 1]]));
    assert_eq!(answer["result"], json!([1.0, 2.0, 3.0, 1.0]));
}

#[test]
fn derivatives_are_those_of_the_picture() {
    let folder = fragment(
        "void main() { vec2 p = gl_FragCoord.xy; vec2 d = vec2(dFdx(p.x * p.x), dFdy(p.y * p.y)); gl_FragColor = d.xyxy; }",
    );
    // Pixels 4 and 5 are a pair, as are 8 and 9: 5.5² - 4.5² and 9.5² - 8.5².
    for at in ["4,8", "5,9"] {
        assert_eq!(values(&trace(&folder, &format!("a.frag --at {at}")), "d"), json!([[10.0, 18.0]]));
    }
}

#[test]
fn rows_counted_from_the_top_stay_so() {
    let folder = fragment(
        "#version 330\nlayout(origin_upper_left) in vec4 gl_FragCoord; out vec4 c;\nvoid main() { vec2 p = gl_FragCoord.xy; c = p.xyxy; }",
    );
    assert_eq!(values(&trace(&folder, "a.frag --at 41,3"), "p"), json!([[41.5, 60.5]]));
}

#[test]
fn a_long_run_is_cut_and_its_parts_make_up_the_whole() {
    let code = |iterations: u32| {
        format!(
            "uniform int z;\nvoid add(inout ivec4 v) {{ for (int i = z; i < {iterations}; i++) v += 1; }}\n\
             void main() {{ ivec4 sum = ivec4(0); add(sum); gl_FragColor = vec4(sum); }}"
        )
    };
    for (iterations, old) in [(20_000, false)].into_iter().chain(crate::support::CAN_POSE.then_some((2_500, true))) {
        let folder = fragment(&code(iterations));
        let [first, second] = [1, 2].map(|part| trace_at(&folder, &format!("a.frag --at 0,0 --part {part}"), old));
        assert_eq!(
            [&first["truncated"], &second["truncated"], &first["parts"]],
            [&json!(true), &json!(false), &json!(2)]
        );
        let counted = [&first, &second].map(|part| values(part, "v").as_array().unwrap().clone()).concat();
        assert_eq!(
            counted,
            (1..=iterations).map(|iteration| json!([iteration, iteration, iteration, iteration])).collect::<Vec<_>>()
        );
        assert_eq!(steps(&second)[0]["depth"], 1);
        assert_eq!(steps(&second).last().unwrap()["depth"], 0);
    }
    let folder = fragment(&code(20_000));
    let text = folder.ok(&["trace", "a.frag", "--at", "0,0", "--size", "2x2"]);
    assert!(text.ends_with("The run is cut here, after part 1 of 2. Go on with --part 2.\n"));
    assert_eq!(folder.run(&["trace", "a.frag", "--at", "0,0", "--size", "2x2", "--part", "3"]).status, 2);
}

const LAYERS: &str = "#version 330
flat out int layer;
void main() {
    layer = gl_VertexID / 3;
    vec2 corner = vec2(gl_VertexID % 3 == 1 ? 3 : -1, gl_VertexID % 3 == 2 ? 3 : -1);
    gl_Position = vec4(corner, float[](0.5, -0.5, 0.0, -0.9)[layer], 1.0);
}";

/// Four triangles over the whole picture. The second is the nearest that is not discarded.
pub fn layers() -> Folder {
    let fragment = "#version 330\nflat in int layer; out vec4 c;\nvoid main() { int l = layer; if (l == 3) discard; c = vec4(l, 0, 0, 1); }";
    let scene = r#"(objects: [(vertex: "a.vert", mesh: Vertices(12), primitive: Triangles)])"#;
    Folder::with(&[("a.vert", LAYERS), ("a.frag", fragment), ("scene.ron", scene)])
}

#[test]
fn the_fragment_that_shows_is_traced_and_the_others_can_be_chosen() {
    let folder = layers();
    let answer = trace(&folder, "scene.ron --at 20,20");
    let depths: Json = answer["fragments"].as_array().unwrap().iter().map(|it| it["depth"].clone()).collect();
    assert_near(&depths, &[0.75, 0.25, 0.5, 0.05]);
    assert_eq!((values(&answer, "l"), &answer["fragment"]), (json!([[1]]), &json!(2)));
    for layer in [0, 2, 3] {
        assert_eq!(
            values(&trace(&folder, &format!("scene.ron --at 20,20 --fragment {}", layer + 1)), "l"),
            json!([[layer]])
        );
    }
}

#[test]
fn a_vertex_of_an_instance_is_traced() {
    let answer = trace(&layers(), "scene.ron --vertex 7");
    assert_eq!((values(&answer, "layer"), values(&answer, "corner")), (json!([[2]]), json!([[3.0, -1.0]])));

    let grass = trace(&Folder::with(&[]), "example:grass --vertex 3 --instance 5");
    assert_eq!(steps(&grass).iter().rfind(|it| it["name"] == "gl_Position").unwrap()["value"], grass["result"]);
    assert_ne!(trace(&Folder::with(&[]), "example:grass --vertex 3 --instance 6")["result"], grass["result"]);
}

#[test]
fn the_first_nan_names_its_operation_and_inputs() {
    for (line, code, operation, inputs) in [
        ("float r = 1. + sqrt(x - 9.) * 2.;", "sqrt(x - 9.)", "sqrt", json!([{"code": "x - 9.", "value": [-3.5]}])),
        ("float r = same(log(-x));", "log(-x)", "log", json!([{"code": "-x", "value": [-5.5]}])),
        ("float r = z; r /= z;", "r /= z", "/=", json!([{"code": "r", "value": [0.0]}, {"code": "z", "value": [0.0]}])),
    ] {
        let folder = fragment(&format!(
            "uniform float z; float same(float v) {{ return v; }}\nvoid main() {{ float x = gl_FragCoord.x;\n{line}\ngl_FragColor = vec4(r); }}"
        ));
        let answer = trace(&folder, "a.frag --at 5,0");
        let nan = &answer["nan"];
        assert_eq!((&nan["code"], &nan["operation"], &nan["inputs"]), (&json!(code), &json!(operation), &inputs));
        assert_eq!(steps(&answer)[nan["step"].as_u64().unwrap() as usize]["line"], 3);
    }
}

#[test]
fn bad_requests_get_a_reason() {
    let folder = layers();
    folder.write("broken.frag", "void main() {\n gl_FragColor = nothing;\n}");
    folder.write("stuck.frag", "void main() { float s = .5;\nwhile (s < 2.) s = sin(s); gl_FragColor = vec4(s); }");
    for (arguments, status, said) in [
        ("scene.ron --at 64,0", 2, "outside"),
        ("scene.ron --vertex 12", 2, "the mesh has 12"),
        ("scene.ron --at 1,1 --fragment 5", 2, "has 4"),
        ("scene.ron --at 1,1 --pass 2", 2, "from 1 to 1"),
        ("scene.ron", 2, "--at"),
        ("scene.ron --at 1,1 --file b.frag", 1, "must be one of"),
        ("broken.frag --at 1,1", 1, "broken.frag:2"),
        ("stuck.frag --at 1,1", 1, "stuck.frag:2"),
        ("stuck.frag --vertex 0", 1, "no vertex shader"),
    ] {
        let ran = folder.run(&[&["trace", "--size", "8x8"], &arguments.split(' ').collect::<Vec<_>>()[..]].concat());
        assert!(ran.status == status && ran.err.contains(said), "{arguments}: {} {}", ran.status, ran.err);
    }
}
