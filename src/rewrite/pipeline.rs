//! What the middle stages ask of a rewrite: varyings that pass through them, code at each emitted vertex, and a `main`
//! that keeps its name.

use super::Edits;
use crate::plan::{Stage, StageMap, abi};
use crate::syntax::{Role, StmtKind, Unit};

/// In a geometry shader with code at each vertex: how many it has emitted.
pub(super) const EMITTED: &str = "_fe_emitted";

/// The middle stages of the program that a unit is a part of.
#[derive(Clone, Copy, Default)]
pub struct Pipeline([bool; Stage::MIDDLE.len()]);

impl Pipeline {
    pub fn of<T>(stages: &StageMap<T>) -> Self {
        Self(Stage::MIDDLE.map(|stage| stages.has(stage)))
    }

    fn middle(self) -> impl DoubleEndedIterator<Item = Stage> {
        Stage::MIDDLE.into_iter().zip(self.0).filter(|(_, is_there)| *is_there).map(|(stage, _)| stage)
    }

    pub(super) fn has_middle(self) -> bool {
        self.middle().next().is_some()
    }

    /// The stage that feeds this one.
    pub(super) fn before(self, stage: Stage) -> Stage {
        self.middle().rfind(|it| *it < stage).unwrap_or(Stage::Vertex)
    }

    /// The stage that feeds the rasteriser.
    pub(super) fn last(self) -> Stage {
        self.before(Stage::Fragment)
    }
}

/// A varying of ours, as one stage sees it.
pub(super) struct Varying {
    /// An array, in a middle stage.
    pub input: String,
    /// The input of the vertex that this stage's vertex stands for.
    pub incoming: String,
    pub outgoing: String,
}

/// Declares a varying that goes from the vertex shader to the fragment shader, where it has this name. Each stage
/// between must pass it on.
pub(super) fn carry(edits: &mut Edits, qualifier: &str, ty: &str, name: &str) -> Varying {
    let (stage, pipeline) = (edits.unit.stage, edits.pipeline);
    let name_in =
        |stage: Stage| if stage == pipeline.last() { name.into() } else { format!("{name}{}", stage.number()) };
    let (input, output): (String, String) = (name_in(pipeline.before(stage)), name_in(stage));
    let brackets = |is_array: bool| if is_array { "[]" } else { "" };
    if stage != Stage::Vertex {
        edits.header += &format!("{qualifier} in {ty} {input}{};\n", brackets(stage.is_middle()));
    }
    if stage != Stage::Fragment {
        edits.header += &format!("{qualifier} out {ty} {output}{};\n", brackets(stage == Stage::TessControl));
    }
    Varying {
        incoming: if stage.is_middle() { format!("{input}[{}]", source_vertex(edits.unit)) } else { input.clone() },
        outgoing: if stage == Stage::TessControl { output + "[gl_InvocationID]" } else { output },
        input,
    }
}

/// A geometry shader that can emit just what it takes is taken to keep the order. Any other grows from one vertex.
fn source_vertex(unit: &Unit) -> String {
    let inputs = unit.input_primitive().map_or(1, |(_, vertices)| i64::from(vertices));
    match unit.stage {
        Stage::TessControl => "min(gl_InvocationID, gl_PatchVerticesIn - 1)".into(),
        // The first of `lines_adjacency` is only a neighbour.
        Stage::Geometry if inputs == 4 => "1".into(),
        Stage::Geometry if inputs <= 3 && unit.stage_layout_value("out", "max_vertices") == Some(inputs) => {
            format!("min({EMITTED}, {})", inputs - 1)
        }
        _ => "0".into(),
    }
}

impl Edits<'_> {
    /// Adds statements that run as each vertex is finished.
    pub(super) fn at_vertex(&mut self, code: &str) {
        let end = if self.unit.stage == Stage::Geometry { &mut self.before_emit } else { &mut self.main_end };
        end.push_str(code);
    }

    /// Changes a built-in output as each vertex is finished. A geometry shader gets its own value back afterwards.
    pub(super) fn adjust_output(&mut self, ty: &str, name: &str, value: &str) {
        if self.unit.stage == Stage::Geometry {
            let kept = format!("_fe_was{}", self.before_emit.len());
            self.before_emit += &format!("{ty} {kept} = {name};\n");
            self.after_emit.insert_str(0, &format!("{name} = {kept};\n"));
        }
        self.at_vertex(&format!("{name} = {value};\n"));
    }
}

/// Points have no size until the last stage gives them one.
pub(super) fn size_points(edits: &mut Edits) {
    let unit = edits.unit;
    if unit.stage.is_middle() && unit.makes_points() && !unit.mentions("gl_PointSize") {
        edits.at_vertex("gl_PointSize = 1.0;\n");
    }
}

/// Makes each `EmitVertex` run what was asked for with [`Edits::at_vertex`].
pub(super) fn wrap_emits(edits: &mut Edits) {
    if edits.before_emit.is_empty() {
        return;
    }
    edits.header += &format!("int {EMITTED} = 0;\nvoid _fe_emit();\n");
    edits.replace_word("EmitVertex", "_fe_emit");
    let (before, after) = (&edits.before_emit, &edits.after_emit);
    edits.footer += &format!("void _fe_emit() {{\n{before}EmitVertex();\n{after}{EMITTED}++;\n}}\n");
}

/// A control shader may have a `barrier` only in `main` itself. So its `main` keeps the name, and calls our code.
pub(super) fn keep_main(edits: &mut Edits) {
    let (unit, tree) = (edits.unit, &edits.unit.tree);
    let has_barrier = unit.stage == Stage::TessControl && unit.mentions("barrier") && unit.is_understood();
    let Some(main) = tree.function_named("main").filter(|_| has_barrier) else { return };
    let Some(body) = tree.body_of(main) else { return };
    edits.keeps_main = true;
    edits.header += "void _fe_begin();\nvoid _fe_end();\n";
    for token in (0..tree.roles.len()).filter(|token| tree.roles[*token] == Role::Symbol(main)) {
        edits.replace(token, "main");
    }
    edits.open_block_with(body, "_fe_begin();");
    for (id, statement) in tree.all_statements() {
        if matches!(statement.kind, StmtKind::Return(_)) && tree.function_of(id) == Some(main) {
            edits.wrap_statement(id, "_fe_end();", "");
        }
    }
    let end = tree[body].tokens.end;
    edits.wrap(end - 1..end, "_fe_end();", "");
}

/// Declares `_fe_invocation()`: a compute invocation's number in its dispatch, or -1 past the extent.
pub(super) fn number_invocations(edits: &mut Edits) {
    let grid = abi::GRID;
    edits.header += &format!(
        "uniform ivec4 {grid};
int _fe_invocation() {{
ivec3 id = ivec3(gl_GlobalInvocationID);
return all(lessThan(id, {grid}.xyz)) ? id.x + {grid}.x * (id.y + {grid}.y * id.z) : -1;
}}
"
    );
}
