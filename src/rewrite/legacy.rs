//! WebGL 1 and early desktop GLSL, said in today's words.

use super::{Edits, glsl_name};
use crate::plan::Stage;
use crate::syntax::{ExprKind, Role, StmtKind, SymbolKind, Type, Unit, builtins};

pub const COLOUR: &str = "_fe_colour";
pub const DATA: &str = "_fe_data";

/// With `captive`, a fragment shader's outputs become plain variables, to make room for a probe's.
pub(super) fn modernise(edits: &mut Edits, captive: bool) {
    let unit = edits.unit;
    let is_fragment = unit.stage == Stage::Fragment;
    for (token, role) in unit.tree.roles.iter().enumerate() {
        let modern = match (unit.text(token), role) {
            (_, Role::Symbol(_) | Role::Member) => continue,
            ("attribute", _) if !is_fragment => "in",
            ("varying", _) if is_fragment => "in",
            ("varying", _) => "out",
            ("gl_FragColor", _) if is_fragment => COLOUR,
            ("gl_FragData", _) if is_fragment => DATA,
            // NVIDIA refuses a literal that a float cannot hold.
            (word, _)
                if word.starts_with(|it: char| it.is_ascii_digit()) && word.parse().is_ok_and(f32::is_infinite) =>
            {
                "3.4028234e38"
            }
            // Mesa refuses `2f`, which NVIDIA reads as a float.
            (word, _) if word.strip_suffix(['f', 'F']).is_some_and(|it| it.parse::<u64>().is_ok()) => {
                &format!("{}.0", &word[..word.len() - 1])
            }
            (word, _) => builtins::modern_name(word),
        };
        if modern != unit.text(token) {
            edits.replace(token, modern);
        }
    }
    for (id, statement) in unit.tree.all_statements() {
        match &statement.kind {
            StmtKind::Precision => edits.cut(statement.tokens.clone(), ""),
            StmtKind::Declaration { qualifiers, .. }
                if is_fragment && captive && unit.tree.declares(id, SymbolKind::Output) =>
            {
                edits.cut(qualifiers.clone(), "");
            }
            // It only narrows the built-in outputs, and our own code writes to those that it leaves out.
            StmtKind::Declaration { qualifiers, .. } if unit.text(qualifiers.end) == "gl_PerVertex" => {
                edits.cut(statement.tokens.clone(), "");
            }
            _ => {}
        }
    }
    if is_fragment {
        declare_outputs(edits, if captive { "" } else { "layout(location = 0) out " });
    }
}

fn declare_outputs(edits: &mut Edits, qualifiers: &str) {
    let unit = edits.unit;
    if unit.mentions("gl_FragColor") {
        edits.header += &format!("{qualifiers}vec4 {COLOUR};\n");
        edits.main_start += &format!("{COLOUR} = vec4(0.0);\n");
    }
    if unit.mentions("gl_FragData") {
        let indices = unit.tree.expressions.iter().filter_map(|it| match it.kind {
            ExprKind::Index(_, index) if unit.text(it.tokens.start) == "gl_FragData" => {
                Some(unit.tree[index].value.unwrap_or(3.0) as usize)
            }
            _ => None,
        });
        let count = indices.max().unwrap_or(0).min(7) + 1;
        edits.header += &format!("{qualifiers}vec4 {DATA}[{count}];\n");
        edits.main_start.extend((0..count).map(|at| format!("{DATA}[{at}] = vec4(0.0);\n")));
    }
}

/// Code for what a fragment shader writes to its first target, as a `vec4`.
pub fn colour_output(unit: &Unit) -> Option<String> {
    let (name, ty) = colour_variable(unit)?;
    let padding = ["0.0, 0.0, 1.0", "0.0, 1.0", "1.0"].get(usize::from(ty.value_kind()?.components) - 1);
    Some(padding.map_or(format!("vec4({name})"), |padding| format!("vec4({name}, {padding})")))
}

pub(super) fn colour_variable(unit: &Unit) -> Option<(String, Type)> {
    if unit.stage != Stage::Fragment {
        return None;
    } else if unit.mentions("gl_FragColor") {
        return Some((COLOUR.into(), Type::vec(4)));
    } else if unit.mentions("gl_FragData") {
        return Some((format!("{DATA}[0]"), Type::vec(4)));
    }
    let used = unit.reachable();
    let outputs = unit
        .tree
        .globals()
        .filter(|(id, it)| it.kind == SymbolKind::Output && (unit.is_users(*id) || used.contains(id)));
    let (id, output) = outputs.min_by_key(|(id, _)| unit.layout_value(*id, "location").unwrap_or(0))?;
    let name = glsl_name(unit, id) + if matches!(output.ty, Type::Array(..)) { "[0]" } else { "" };
    Some((name, output.ty.element().clone()))
}
