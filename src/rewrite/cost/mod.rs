//! The two programs of a profile: one counts the runs of statements, and the other times them. They are apart so that
//! counting takes none of the time. [`meter`] says how they report.

mod dependence;
mod flow;
mod work;

pub use dependence::Arguments;
pub use flow::Flow;

use super::Edits;
use super::legacy::{COLOUR, DATA};
use super::names::{glsl_name, type_name};
use super::zero::early_return;
use crate::plan::{Scalar, Stage, Tool, ValueKind, abi, meter};
use crate::syntax::{StmtKind, SymbolKind, Type, Unit};

/// For one stage of a [`Tool::Count`] or [`Tool::Clock`] program.
#[derive(Clone, Copy)]
pub struct Metering<'a> {
    pub tool: Tool,
    pub flow: &'a Flow,
    pub tests_depth_late: bool,
}

impl Metering<'_> {
    pub fn slots(self) -> usize {
        if self.tool == Tool::Clock { self.flow.timers + meter::CLOCK_EXTRAS } else { self.flow.counters }
    }
}

/// Whether a fragment shader must run before its depth can be tested.
pub fn tests_depth_late(unit: &Unit) -> bool {
    ["discard", "gl_FragDepth", "gl_FragDepthEXT"].into_iter().any(|word| unit.mentions(word))
}

/// Before the loop guard, whose test of the driver must come after our own loops.
pub(super) fn record(edits: &mut Edits, metering: Metering) {
    let (unit, flow) = (edits.unit, metering.flow);
    outlive_discards(edits);
    if metering.tool == Tool::Clock {
        add_timers(edits, flow);
        // The result decides whether the clock is read, so that it is worked out first.
        edits.main_end += &format!(
            "float _fe_result = 0.0;\n{}if (_fe_result != 1.0e-30) _fe_stop(_fe_slots[0], _fe_root);\n",
            sum_outputs(unit)
        );
    } else {
        add_counters(edits, flow);
        edits.main_end += "float _fe_result = 0.0;\n";
    }
    // Here, since the user may declare `gl_FragCoord` again, and nothing may use it before that.
    let invocation = match unit.stage {
        Stage::Vertex => "gl_VertexID, gl_InstanceID",
        Stage::TessControl | Stage::TessEvaluation => "gl_PrimitiveID, 0",
        Stage::Geometry => "gl_PrimitiveIDIn, 0",
        Stage::Fragment => "gl_FragCoord.xy",
        Stage::Compute => "gl_WorkGroupID.xy * uvec2(64u, 1u)",
    };
    edits.main_end += &format!("_fe_deliver(_fe_result, ivec2({invocation}));\n");
}

/// Declares all that [`record`] uses.
pub(super) fn deliver(edits: &mut Edits, metering: Metering) {
    let unit = edits.unit;
    let is_fragment = unit.stage == Stage::Fragment;
    let constants = [
        ("_FE_SELECT", meter::SELECT.to_owned()),
        ("_FE_STAGE", unit.stage.number().to_string()),
        ("_FE_IS_VERTEX", u8::from(unit.stage == Stage::Vertex).to_string()),
        ("_FE_IS_FRAGMENT", u8::from(is_fragment).to_string()),
        ("_FE_TESTS_EARLY", u8::from(is_fragment && !metering.tests_depth_late).to_string()),
        ("_FE_TIMES", u8::from(metering.tool == Tool::Clock).to_string()),
        ("_FE_SLOTS", metering.slots().to_string()),
        ("_FE_GRID", meter::GRID.to_string()),
        ("_FE_BLOCK", abi::RECORD_BLOCK.to_owned()),
        ("_FE_VERTEX_COUNTS", meter::VERTEX_COUNTS.to_owned()),
    ];
    if metering.tool == Tool::Clock {
        edits.header.insert_str(0, CLOCK_EXTENSIONS);
    }
    edits.header.extend(constants.map(|(name, value)| format!("#define {name} {value}\n")));
    let code = include_str!("meter.glsl").lines().filter(|line| !line.trim_start().starts_with("//"));
    edits.header.extend(code.flat_map(|line| [line, "\n"]));
    let stop_loops = if edits.guarded { "_fe_quiet = true; _fe_iterations = 0;" } else { "" };
    edits.header += &format!("void _fe_discard() {{ _fe_live = 0u; {stop_loops} }}\n");
}

/// With no clock the program fails at once, and the profile is an estimate.
const CLOCK_EXTENSIONS: &str = "#if __VERSION__ < 430 || !defined(GL_ARB_shader_clock)
#error no shader clock
#endif
#extension GL_ARB_shader_clock : enable
#if defined(GL_ARB_shader_ballot) && defined(GL_ARB_gpu_shader_int64)
#extension GL_ARB_shader_ballot : enable
#extension GL_ARB_gpu_shader_int64 : enable
#define _FE_HAS_BALLOT
#endif
";

fn add_counters(edits: &mut Edits, flow: &Flow) {
    let mut work = vec![0.0; flow.counters];
    for node in &flow.nodes {
        work[node.iterations.unwrap_or(node.counter)] += node.work.at_most(false);
    }
    let count = |counter: usize| format!("_fe_count(_fe_slots[{counter}], {:.1});", work[counter]);
    edits.main_start += "_fe_slots[0] = 1u;\n";
    for node in flow.nodes.iter().filter(|node| node.is_counted) {
        let Some(statement) = node.statement else { continue };
        match edits.unit.tree[statement].kind {
            StmtKind::Block(_) => edits.open_block_with(statement, &count(node.counter)),
            _ => edits.wrap_statement(statement, &count(node.counter), ""),
        }
    }
}

fn add_timers(edits: &mut Edits, flow: &Flow) {
    let (unit, tree) = (edits.unit, &edits.unit.tree);
    for (statement, timer) in flow.nodes.iter().filter_map(|node| node.statement.zip(node.timer)) {
        let start = format!("uvec2 _fe_from{timer} = _fe_start();");
        let stop = format!("_fe_stop(_fe_slots[{timer}], _fe_from{timer});");
        let tokens = tree[statement].tokens.clone();
        if let (StmtKind::Return(Some(value)), Some(function)) = (&tree[statement].kind, tree.function_of(statement)) {
            edits.replace(tokens.start, format!("{} _fe_returned =", type_name(unit, &tree[function].ty)));
            edits.wrap(tree[*value].tokens.clone(), "(", ")");
            edits.wrap(tokens, format!("{{ {start}"), format!("{stop} return _fe_returned; }}"));
        } else {
            edits.wrap_statement(statement, &start, &stop);
        }
    }
}

/// A discarded fragment must still report, so it only leaves its function, and counts nothing more.
fn outlive_discards(edits: &mut Edits) {
    let (unit, tree) = (edits.unit, &edits.unit.tree);
    for (id, statement) in tree.all_statements().filter(|(_, it)| matches!(it.kind, StmtKind::Discard)) {
        let leave = tree.function_of(id).map(|function| early_return(unit, &tree[function].ty)).unwrap_or_default();
        edits.replace(statement.tokens.start, format!("{{ _fe_discard(); {leave}"));
        edits.replace(statement.tokens.end - 1, "}");
    }
}

/// Statements that add a stage's results to `_fe_result`, which keeps alive all that the plain program works out.
fn sum_outputs(unit: &Unit) -> String {
    let has_position = !matches!(unit.stage, Stage::TessControl | Stage::Compute);
    let mut outputs = Vec::from_iter(has_position.then(|| ("gl_Position".to_owned(), Type::vec(4))));
    if unit.stage == Stage::Fragment {
        let declared =
            unit.tree.globals().filter(|(id, it)| it.kind == SymbolKind::Output && unit.reachable().contains(id));
        outputs = declared.map(|(id, it)| (glsl_name(unit, id), it.ty.clone())).collect();
        let legacy = [
            ("gl_FragColor", COLOUR, Type::vec(4)),
            ("gl_FragData", DATA, Type::Array(Type::vec(4).into(), None)),
            ("gl_FragDepth", "gl_FragDepth", Type::FLOAT),
        ];
        outputs.extend(legacy.into_iter().filter(|it| unit.mentions(it.0)).map(|(_, name, ty)| (name.into(), ty)));
    }
    let add = |(name, ty): &(String, Type)| {
        let float = ValueKind { scalar: Scalar::Float, ..ty.element().value_kind()? };
        let sum = |value: &str| format!("_fe_result += dot({0}({value}), {0}(1.0));\n", float.glsl_name());
        Some(match ty {
            Type::Array(..) => {
                format!("for (int _fe_at = 0; _fe_at < {name}.length(); _fe_at++) {}", sum(&format!("{name}[_fe_at]")))
            }
            _ => sum(name),
        })
    };
    outputs.iter().filter_map(add).collect()
}
