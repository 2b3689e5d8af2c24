//! Ends loops that would not end, and reports which.
//!
//! Each invocation has a budget of turns. llvmpipe also leaves a pixel's loops, in silence, after
//! 65,535 turns in all, so the sign of trouble is the same for both: a loop that is left while its
//! condition still holds. Loops whose constant bounds keep the total small go unguarded.

mod bounds;

use super::Edits;
use super::legacy::colour_variable;
use crate::plan::{Scalar, Stage, abi};
use crate::syntax::{Loop, StmtId, StmtKind, Type, Unit};
use bounds::Costs;

const BUDGET: u32 = 1 << 20;
/// A shader with no more turns than this in all is safely below llvmpipe's limit.
const SAFE_TOTAL: u64 = 30_000;
/// In a heavier shader, loops no larger than this are charged to the loop round them.
const SMALL_LOOP: u64 = 256;
/// A report's low bits: the stage, then the loop's number. Those above rank the suspects.
const NUMBER_BITS: u32 = 13;

/// The loop that a report of the guard names.
pub fn reported_loop(report: u32) -> (Stage, usize) {
    let stage = if report & 1 == 1 { Stage::Vertex } else { Stage::Fragment };
    (stage, ((report & ((1 << NUMBER_BITS) - 1)) >> 1) as usize)
}

impl Unit {
    /// In the order that reports count them.
    pub fn loops(&self) -> impl Iterator<Item = (StmtId, &Loop)> {
        self.tree
            .all_statements()
            .filter_map(|(id, it)| if let StmtKind::Loop(it) = &it.kind { Some((id, it)) } else { None })
    }
}

pub(super) fn protect(edits: &mut Edits, varies: &[bool]) {
    let unit = edits.unit;
    let Some(main) = unit.tree.function_named("main").filter(|_| unit.loops().next().is_some()) else { return };
    let reachable = unit.reachable();
    let runs = |id: StmtId| unit.tree.function_of(id).is_some_and(|function| reachable.contains(&function));
    let turns = bounds::turns(unit, varies);
    let costs = Costs::new(unit, &edits.added_turns, |id| turns[id.0].unwrap_or(1));
    let largest_free = if costs.whole(unit.tree[main].statement) <= SAFE_TOTAL { u64::MAX } else { SMALL_LOOP };
    let needs_guard = |id: StmtId| turns[id.0].is_none() || costs.whole(id) > largest_free;
    let free_costs =
        Costs::new(unit, &edits.added_turns, |id| if needs_guard(id) { 0 } else { turns[id.0].unwrap_or(1) });

    let mut first = None;
    for (index, (id, parts)) in unit.loops().enumerate().filter(|(_, (id, _))| runs(*id) && needs_guard(*id)) {
        let number = (index as u32 * 2 + u32::from(unit.stage == Stage::Vertex)) % (1 << NUMBER_BITS);
        first.get_or_insert(number);
        let counter = format!("_fe_run{}", id.0);
        let charge = 1 + free_costs.inside(id).min(BUDGET.into());
        match parts.condition {
            Some(condition) => {
                edits.wrap(unit.tree[condition].tokens.clone(), format!("_fe_turn({counter}, {charge}, ("), "))")
            }
            None => {
                let start = parts.start.map_or(0..0, |start| unit.tree[start].tokens.clone());
                edits.wrap(start, "", format!("_fe_turn({counter}, {charge}, true)"));
            }
        }
        let unbounded = turns[id.0].is_none();
        edits.wrap(
            unit.tree[id].tokens.clone(),
            format!("{{ int {counter} = 0;"),
            format!("_fe_left({counter}, {number}u, {unbounded}); }}"),
        );
    }
    let Some(first) = first else { return };
    for (id, statement) in unit.tree.all_statements().filter(|(_, it)| matches!(it.kind, StmtKind::Break)) {
        let left = unit
            .tree
            .enclosing(id)
            .find(|it| matches!(unit.tree[*it].kind, StmtKind::Loop(_) | StmtKind::Switch { .. }));
        if let Some(left) =
            left.filter(|it| matches!(unit.tree[*it].kind, StmtKind::Loop(_)) && runs(*it) && needs_guard(*it))
        {
            edits.wrap(statement.tokens.clone(), format!("{{ _fe_run{} = 0;", left.0), "}");
        }
    }
    declare(edits);
    if !edits.added_turns.is_empty() || unit.loops().any(|(id, _)| runs(id) && !needs_guard(id)) {
        // llvmpipe's count can also run out in an unguarded loop. Every loop then turns only once.
        edits.header += "#if __VERSION__ >= 330\nuniform int _fe_two = 2;\n#endif\n";
        edits.main_end += &format!(
            "#if __VERSION__ >= 330\nint _fe_tried = 0;\nwhile (_fe_tried < _fe_two) _fe_tried++;\n\
             _fe_left(_fe_two - _fe_tried, {first}u, false);\n#endif\n"
        );
    }
    report_by_output(edits);
}

/// A run's counter is its number of turns while the condition holds, and 0 once it has failed.
/// Of several loops left open, the report that wins is that of the longest run, unbounded loops first.
fn declare(edits: &mut Edits) {
    let binding = abi::GUARD_BINDING;
    edits.guarded = true;
    edits.header += &format!(
        "#if __VERSION__ >= 430
layout(std430, binding = {binding}) coherent buffer _fe_Guard {{ uint _fe_report; }};
bool _fe_quiet = _fe_report != 0u;
#else
uint _fe_report = 0u;
bool _fe_quiet = false;
#endif
int _fe_turns = _fe_quiet ? 0 : {BUDGET};
bool _fe_turn(inout int run, int charge, bool holds) {{
run = holds ? run + 1 : 0;
_fe_turns -= charge;
return holds && _fe_turns > 0;
}}
void _fe_left(int run, uint number, bool unbounded) {{
if (run == 0 || _fe_quiet) return;
uint rank = uint(min(run, 0x3ffff)) | (unbounded && run > 1 ? 0x40000u : 0u);
#if __VERSION__ >= 430
atomicMax(_fe_report, rank << {NUMBER_BITS} | number);
#else
_fe_report = max(_fe_report, rank << {NUMBER_BITS} | number);
#endif
}}
"
    );
}

/// With no storage buffer, the report is an output, so a stuck fragment must not be discarded.
/// A web page's version is 300, and all that it can do is turn magenta.
fn report_by_output(edits: &mut Edits) {
    let (unit, report, location) = (edits.unit, abi::GUARD_REPORT, abi::GUARD_LOCATION);
    let qualifier = if unit.stage == Stage::Vertex { "flat".into() } else { format!("layout(location = {location})") };
    let is_needed = "#if __VERSION__ >= 330 && __VERSION__ < 430";
    edits.header += &format!("{is_needed}\n{qualifier} out uint {report};\n#endif\n");
    edits.main_end += &format!("{is_needed}\n{report} = _fe_report;\n#endif\n");
    for statement in unit.tree.statements.iter().filter(|it| matches!(it.kind, StmtKind::Discard)) {
        edits.wrap(statement.tokens.clone(), "{ if (__VERSION__ >= 430 || _fe_report == 0u)", "}");
    }
    if let Some((colour, Type::Vector(Scalar::Float, 4))) = colour_variable(unit) {
        edits.main_end +=
            &format!("#if __VERSION__ < 330\nif (_fe_report != 0u) {colour} = vec4(1.0, 0.0, 1.0, 1.0);\n#endif\n");
    }
}
