//! Makes the model's matrices per-instance, so that a shader written for one object draws many.

use super::Edits;
use super::names::glsl_name;
use super::pipeline::carry;
use crate::plan::{Input, Stage, abi};
use crate::syntax::SymbolId;

/// The attributes that hold the rows of an instance's matrix.
pub const INSTANCE_ROWS: [&str; 3] = ["_fe_row0", "_fe_row1", "_fe_row2"];

#[derive(Clone, PartialEq)]
pub struct PerInstance {
    /// This stage's uniforms, with what they are bound to. Those that ignore the model are left alone.
    pub uniforms: Vec<(SymbolId, Input)>,
    /// A later stage needs the instance's matrix too.
    pub passed_on: bool,
    /// The mesh may have submeshes, whose places then become part of each instance's.
    pub submeshes: bool,
}

impl PerInstance {
    pub fn affects(input: &Input) -> bool {
        formula(input, "", false).is_some()
    }
}

fn formula(input: &Input, uniform: &str, submeshes: bool) -> Option<String> {
    Some(match input {
        Input::Model | Input::ModelView | Input::ModelViewProjection => format!("mat4({uniform}) * _fe_instance"),
        Input::InstanceMatrix => "_fe_instance".into(),
        Input::ModelInverse => format!("inverse(_fe_instance) * mat4({uniform})"),
        Input::NormalMatrix if submeshes => format!("mat3({uniform}) * transpose(inverse(mat3(_fe_instance)))"),
        // An instance alone is only turned and evenly scaled, so its inverse transpose is cheap.
        Input::NormalMatrix => format!("mat3({uniform}) * mat3(_fe_instance) / dot(_fe_instance[0], _fe_instance[0])"),
        _ => return None,
    })
}

pub(super) fn apply(edits: &mut Edits, wanted: &PerInstance) {
    let unit = edits.unit;
    if unit.stage == Stage::Vertex {
        let rows = INSTANCE_ROWS.join(", ");
        let mut matrix = format!("transpose(mat4({rows}, vec4(0.0, 0.0, 0.0, 1.0)))");
        if wanted.submeshes {
            edits.header += &format!("uniform mat4 {};\n", abi::SUBMESH);
            matrix += &format!(" * {}", abi::SUBMESH);
        }
        edits.header += &format!("in vec4 {rows};\nmat4 _fe_instance = {matrix};\n");
    }
    if wanted.passed_on {
        let passed = carry(edits, "flat", "mat4", "_fe_passed");
        if unit.stage != Stage::Vertex {
            let first = if unit.stage.is_middle() { "[0]" } else { "" };
            edits.header += &format!("mat4 _fe_instance = {}{first};\n", passed.input);
        }
        if unit.stage != Stage::Fragment {
            edits.at_vertex(&format!("{} = _fe_instance;\n", passed.outgoing));
        }
    }
    for (id, input) in &wanted.uniforms {
        if let Some(formula) = formula(input, &glsl_name(unit, *id), wanted.submeshes) {
            edits.read_in_place_of(*id, &formula);
        }
    }
}
