//! What the window is told of a run: the variables in scope, the code that did not run, and a variable's course.

use fescue::build::trace::{Move, Trace, Traced};
use fescue::build::{Build, Variant};
use fescue::engine::trace::{TracePoint, TraceQuery};
use fescue::engine::{Engine, Inputs};
use fescue::plan::Stage;
use fescue::source::{MemoryFiles, Place};

const SHADER: &str = "\
float total = 0.0;
float unused() { return 1.0; }
float square(float v) { float s = v * v; return s; }
void main() {
    float slots[50];
    for (int i = 1; i <= 3; i++) {
        float odd;
        if (i != 2) odd = square(float(i));
        slots[i] = float(i) / 2.0;
        total += odd;
    }
    if (total < 0.0) { total = 0.0; discard; }
    gl_FragColor = vec4(total);
}
";

fn record(shader: &str, part: u32) -> Trace {
    let build = Build::new(&["a.frag".into()], &Default::default(), &MemoryFiles::new([("a.frag", shader)]));
    let prepared =
        build.prepare(&Variant { trace: Some(Traced::new(0, Stage::Fragment)), ..Variant::default() }).unwrap();
    let mut engine = Engine::with(prepared.plan.clone()).unwrap();
    let query = TraceQuery { part, ..TraceQuery::new(0, TracePoint::Texel([1, 1])) };
    let recording = engine.trace(&Inputs::at_time([4, 4], 0.0, 60.0), &query).unwrap().unwrap();
    Trace::new(
        prepared.trace_map(recording.invocation().unwrap().id.draw).unwrap().clone(),
        &recording.earlier,
        &recording.records,
    )
}

/// The step that starts with this code, in its `nth` run.
fn step(trace: &Trace, code: &str, nth: usize) -> usize {
    let start = SHADER.find(code).unwrap();
    (0..nth).fold(0, |from, _| trace.go(from, &Move::To(Place::new("a.frag", start..start))).unwrap())
}

#[test]
fn a_run_gives_scopes_unrun_code_and_courses() {
    let trace = record(SHADER, 0);
    let seen = |step: usize| {
        let all = trace.variables(step).into_iter().map(|it| format!("{} {}", it.value.key.label, it.value));
        all.collect::<Vec<_>>().join(", ")
    };
    assert_eq!(seen(step(&trace, "s = v * v", 2)), "s 9.0, v 3.0, total 1.0");
    // `odd` is a new variable in each iteration.
    assert_eq!(seen(step(&trace, "slots[i]", 2)), "i 2, slots[1] 0.5, slots[2] 1.0, total 1.0");
    assert_eq!(seen(step(&trace, "total < 0.0", 1)), "slots[1] 0.5, slots[2] 1.0, slots[3] 1.5, total 10.0");

    let unrun: Vec<_> = trace.unrun().into_iter().map(|place| &SHADER[place.range]).collect();
    assert_eq!(unrun, ["float unused() { return 1.0; }", "{ total = 0.0; discard; }"]);

    let course = |at: usize, label: &str| {
        let key = trace.variables(at).into_iter().find(|it| it.value.key.label == label).unwrap().value.key;
        trace.course(&trace.loops(at)[0], &key).into_iter().map(|it| it.map(|it| it.numbers[0])).collect::<Vec<_>>()
    };
    let at = step(&trace, "total +=", 3);
    assert_eq!(course(at, "total"), [Some(1.0), Some(1.0), Some(10.0)]);
    assert_eq!(course(at, "i"), [Some(1.0), Some(2.0), Some(3.0)]);
    assert_eq!(course(step(&trace, "s = v * v", 1), "s"), [Some(1.0), None, Some(9.0)]);

    let recent: Vec<_> =
        trace.recent(step(&trace, "slots[i]", 2)).into_iter().map(|it| trace.describe(it, None)).collect();
    assert_eq!(recent, ["main()", "iteration 2", "i != 2 is false", "slots[2] = 1.0"]);

    // Every step is found again from its position.
    for step in trace.steps() {
        assert_eq!(trace.find(&trace.position(step)), Some(step), "{}", trace.describe(step, None));
    }
}

#[test]
fn the_last_part_of_a_long_run_knows_what_the_earlier_ones_ran() {
    let shader = "uniform int z;\nivec4 sum;\nvoid add(ivec4 v) { sum += v; }\nvoid main() {\n\
        if (z == 0) add(ivec4(1));\nif (z == 1) add(ivec4(2));\n\
        for (int i = z; i < 15000; i++) add(ivec4(3));\ngl_FragColor = vec4(sum);\n}";
    let trace = record(shader, 1);
    assert!(trace.steps().start > 0);
    let unrun: Vec<_> = trace.unrun().into_iter().map(|place| &shader[place.range]).collect();
    assert_eq!(unrun, ["add(ivec4(2));"]);
}

#[test]
fn a_member_that_is_too_large_to_record_hides_no_neighbour() {
    let shader = "struct S { float data[40]; float dataCount; };\n\
        void main() { S s; float all[40]; s.dataCount = 2.0; s.data = all; gl_FragColor = vec4(s.dataCount); }";
    let trace = record(shader, 0);
    let variables = trace.variables(trace.steps().len() - 1);
    assert_eq!(variables.iter().find(|it| it.value.key.label == "s.dataCount").unwrap().value.numbers, [2.0]);
}
