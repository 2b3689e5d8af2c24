//! Ends loops that would not end, and reports which.
//!
//! Each invocation has a budget of iterations. llvmpipe also leaves a pixel's loops, in silence, after
//! 65,535 iterations in all, so the sign of trouble is the same for both: a loop that is left while its
//! condition still holds. Loops whose constant bounds keep the total small keep their
//! conditions, so that a driver can unroll them, and only pay for the iterations that they take.

mod bounds;
mod unparsed;

use super::Edits;
use super::legacy::colour_variable;
use crate::plan::{Scalar, Stage, abi};
use crate::syntax::{Loop, StmtId, StmtKind, Type, Unit};
use bounds::Costs;
pub(super) use bounds::iterations;
pub(super) use unparsed::protect_unparsed;

const BUDGET: u32 = 1 << 20;
/// A shader with no more iterations than this in all is safely below llvmpipe's limit.
const SAFE_TOTAL: u64 = 30_000;
/// In a heavier shader, only loops no larger than this go unguarded.
const SMALL_LOOP: u64 = 256;
/// A report's low bits: the stage, then the loop's number. Those above rank the suspects.
const NUMBER_BITS: u32 = 15;
const STAGE_BITS: u32 = 3;

/// The loop that a report of the guard names.
pub fn reported_loop(report: u32) -> (Stage, usize) {
    let stage = Stage::ALL[(report % (1 << STAGE_BITS)) as usize % Stage::ALL.len()];
    (stage, ((report % (1 << NUMBER_BITS)) >> STAGE_BITS) as usize)
}

/// The token that starts a loop, by the index that [`reported_loop`] gives.
pub fn loop_keyword(unit: &Unit, index: usize) -> Option<usize> {
    if unit.is_understood() {
        loops(unit).nth(index).map(|(id, _)| unit.tree[id].tokens.start)
    } else {
        unparsed::keywords(unit).nth(index)
    }
}

fn loop_number(stage: Stage, index: usize) -> u32 {
    (((index as u32) << STAGE_BITS) | stage as u32) % (1 << NUMBER_BITS)
}

fn loops(unit: &Unit) -> impl Iterator<Item = (StmtId, &Loop)> {
    unit.tree
        .all_statements()
        .filter_map(|(id, it)| if let StmtKind::Loop(it) = &it.kind { Some((id, it)) } else { None })
}

pub(super) fn protect(edits: &mut Edits, varies: &[bool]) {
    let (unit, tree) = (edits.unit, &edits.unit.tree);
    let Some(main) = tree.function_named("main").filter(|_| loops(unit).next().is_some()) else { return };
    let reachable = unit.reachable();
    let runs = |id: StmtId| tree.function_of(id).is_some_and(|function| reachable.contains(&function));
    let iterations = bounds::iterations(unit, varies);
    let costs = Costs::new(unit, &edits.added_iterations, |id| iterations[id.0].unwrap_or(1));
    let largest_free = if costs.whole(tree[main].statement) <= SAFE_TOTAL { u64::MAX } else { SMALL_LOOP };
    let is_guarded = |id: StmtId| runs(id) && (iterations[id.0].is_none() || costs.whole(id) > largest_free);
    let Some(first) = loops(unit).position(|(id, _)| is_guarded(id)) else { return };

    let mut has_free_loops = !edits.added_iterations.is_empty();
    for (index, (id, parts)) in loops(unit).enumerate() {
        if is_guarded(id) {
            guard_loop(edits, id, parts, loop_number(unit.stage, index), iterations[id.0].is_none());
        } else if runs(id) {
            edits.wrap(tree[parts.body].tokens.clone(), "{ _fe_iterations--;", "}");
            has_free_loops = true;
        }
    }
    for (id, statement) in tree.all_statements().filter(|(_, it)| matches!(it.kind, StmtKind::Break)) {
        let left = tree.enclosing(id).find(|it| matches!(tree[*it].kind, StmtKind::Loop(_) | StmtKind::Switch { .. }));
        if let Some(left) = left.filter(|it| matches!(tree[*it].kind, StmtKind::Loop(_)) && is_guarded(*it)) {
            edits.wrap(statement.tokens.clone(), format!("{{ _fe_run{} = 0;", left.0), "}");
        }
    }
    charge_added_iterations(edits);
    declare(edits);
    if has_free_loops {
        declare_driver_test(edits);
        edits.main_end +=
            &format!("if (_fe_driver_gave_up()) _fe_left(1, {}u, false);\n", loop_number(unit.stage, first));
    }
    report_by_output(edits);
}

fn guard_loop(edits: &mut Edits, id: StmtId, parts: &Loop, number: u32, unbounded: bool) {
    let tree = &edits.unit.tree;
    let counter = format!("_fe_run{}", id.0);
    match parts.condition {
        Some(condition) => edits.wrap(tree[condition].tokens.clone(), format!("_fe_iteration({counter}, ("), "))"),
        None => {
            let start = parts.start.map_or(0..0, |start| tree[start].tokens.clone());
            edits.wrap(start, "", format!("_fe_iteration({counter}, true)"));
        }
    }
    let leave = format!("_fe_left({counter}, {number}u, {unbounded}); }}");
    edits.wrap(tree[id].tokens.clone(), format!("{{ int {counter} = 0;"), leave);
}

/// The loops that clear large variables.
fn charge_added_iterations(edits: &mut Edits) {
    for (statement, iterations) in edits.added_iterations.clone() {
        let charge = format!("_fe_iterations -= {};", iterations.min(BUDGET.into()));
        match edits.unit.tree[statement].kind {
            StmtKind::Function { body: Some(body), .. } => edits.open_block_with(body, &charge),
            _ => edits.wrap_statement(statement, &charge, ""),
        }
    }
}

/// llvmpipe's count can also run out where no guard sees it. Every loop then runs only once, this one included.
/// The result must not repeat the loop's condition, which the compiler takes to have failed.
fn declare_driver_test(edits: &mut Edits) {
    edits.header += "#if __VERSION__ >= 330
uniform int _fe_two = 2;
bool _fe_driver_gave_up() {
int tried = 0;
while (tried < _fe_two) tried++;
return tried != _fe_two;
}
#else
#define _fe_driver_gave_up() false
#endif
";
}

/// A run's counter is its number of iterations while the condition holds, and 0 once it has failed.
/// Of several loops left open, the report that wins is that of the longest run, unbounded loops first.
fn declare(edits: &mut Edits) {
    let (block, binding) = (abi::GUARD_BLOCK, abi::GUARD_BINDING);
    edits.guarded = true;
    edits.header += &format!(
        "#if __VERSION__ >= 430
layout(std430, binding = {binding}) coherent buffer {block} {{ uint _fe_report; }};
bool _fe_quiet = _fe_report != 0u;
#else
uint _fe_report = 0u;
bool _fe_quiet = false;
#endif
int _fe_iterations = _fe_quiet ? 0 : {BUDGET};
bool _fe_iteration(inout int run, bool holds) {{
run = holds ? run + 1 : 0;
_fe_iterations--;
return holds && _fe_iterations > 0;
}}
void _fe_left(int run, uint number, bool unbounded) {{
if (run == 0 || _fe_quiet) return;
uint rank = uint(min(run, 0xffff)) | (unbounded && run > 1 ? 0x10000u : 0u);
#if __VERSION__ >= 430
atomicMax(_fe_report, rank << {NUMBER_BITS} | number);
#else
_fe_report = max(_fe_report, rank << {NUMBER_BITS} | number);
#endif
}}
"
    );
}

/// The tokens of each `discard;`.
fn discards(unit: &Unit) -> impl Iterator<Item = std::ops::Range<usize>> {
    let starts = (0..unit.code.tokens.len()).filter(|at| unit.text(*at) == "discard" && unit.text(at + 1) == ";");
    starts.map(|at| at..at + 2)
}

/// With no storage buffer, the report is an output, so a stuck fragment must not be discarded.
/// A web page's version is 300, and all that it can do is turn magenta.
fn report_by_output(edits: &mut Edits) {
    let (unit, report, location) = (edits.unit, abi::GUARD_REPORT, abi::GUARD_LOCATION);
    let qualifier = match unit.stage {
        Stage::Vertex => "flat".into(),
        Stage::Fragment => format!("layout(location = {location})"),
        _ => return,
    };
    let is_needed = "#if __VERSION__ >= 330 && __VERSION__ < 430";
    edits.header += &format!("{is_needed}\n{qualifier} out uint {report};\n#endif\n");
    edits.main_end += &format!("{is_needed}\n{report} = _fe_report;\n#endif\n");
    for statement in discards(unit) {
        edits.wrap(statement, "{ if (__VERSION__ >= 430 || _fe_report == 0u)", "}");
    }
    if let Some((colour, Type::Vector(Scalar::Float, 4))) = colour_variable(unit) {
        edits.main_end +=
            &format!("#if __VERSION__ < 330\nif (_fe_report != 0u) {colour} = vec4(1.0, 0.0, 1.0, 1.0);\n#endif\n");
    }
}
