//! A plain vertex or fragment shader, for a user who wrote only the other.

use super::usual::plain_name;
use crate::plan::{Scalar, Stage};
use crate::syntax::{Symbol, SymbolKind, Type, Unit};
use std::collections::BTreeMap;

pub fn for_partner_of(written: &Unit, full_screen: bool) -> String {
    if written.stage == Stage::Fragment { vertex_for(written, full_screen, "", &[]) } else { fragment_for(written) }
}

/// The float outputs of a stage, with their sizes.
fn outputs(unit: &Unit) -> impl Iterator<Item = (&str, u8)> {
    unit.tree.globals().filter(|(_, symbol)| symbol.kind == SymbolKind::Output).filter_map(|(_, symbol)| {
        match symbol.ty {
            Type::Vector(Scalar::Float, size) => Some((&*symbol.name, size)),
            _ => None,
        }
    })
}

/// A middle stage's input is an array, with an element for each vertex.
fn of_one_vertex<'a>(unit: &Unit, symbol: &'a Symbol) -> &'a Type {
    match &symbol.ty {
        Type::Array(element, _) if unit.stage.is_middle() && symbol.kind == SymbolKind::Input => element,
        ty => ty,
    }
}

/// What a varying most likely holds, as a `vec4`, from its name.
fn likely_value(name: &str, size: u8) -> &'static str {
    let plain = plain_name(name);
    match size {
        2 if name == "surfacePosition" => {
            "vec4(0.5 * a_position.xy * vec2(_fe_resolution.x / _fe_resolution.y, 1.0), 0.0, 1.0)"
        }
        2..=4 if plain.contains("pos") => "vec4(a_position, 1.0)",
        3 | 4 if plain.contains("norm") && !plain.contains("coord") => "vec4(a_normal, 0.0)",
        3 | 4 if plain.contains("col") => "a_colour",
        2..=4 if size == 2 || plain.contains("uv") || plain.contains("coord") => "vec4(a_uv, 0.0, 1.0)",
        _ => "vec4(0.0)",
    }
}

/// It feeds the next stage, which may be a middle one. A host may give the values of `varyings` that it knows, in terms
/// of its `helpers`.
pub fn vertex_for(fragment: &Unit, full_screen: bool, helpers: &str, varyings: &[(&str, &str)]) -> String {
    let tree = &fragment.tree;
    let mut code = "in vec3 a_position;\nin vec3 a_normal;\nin vec2 a_uv;\nin vec4 a_colour;\n\
                    uniform mat4 modelViewProjectionMatrix;\nuniform vec2 _fe_resolution;\n"
        .to_owned()
        + helpers;
    let camera = if full_screen { "" } else { "modelViewProjectionMatrix * " };
    let mut body = format!("gl_Position = {camera}vec4(a_position, 1.0);\n");
    // OpenGL 2 has eight sets.
    let fixed_uvs = ["vec4(a_uv, 0.0, 1.0)"; 8].join(", ");
    let mut declare = |symbol: &Symbol, storage: &str, within: &str| {
        let (name, ty) = (&symbol.name, tree.type_name(of_one_vertex(fragment, symbol)));
        let known = varyings.iter().find(|(it, _)| it == name).map(|(_, value)| *value);
        let value = match *of_one_vertex(fragment, symbol) {
            Type::Vector(_, size) => Some(known.unwrap_or_else(|| likely_value(name, size))),
            Type::Array(..) if name == "_fe_texCoords" => Some(&*fixed_uvs),
            _ => known,
        };
        body.extend(value.map(|value| format!("{within}{name} = {ty}({value});\n")));
        let is_flat = symbol.specifier.clone().any(|token| fragment.text(token) == "flat");
        format!("{}{storage}{ty} {name};\n", if is_flat { "flat " } else { "" })
    };
    // The user's varying hides the host's of the same name.
    let inputs = tree.globals().filter(|(_, it)| it.kind == SymbolKind::Input);
    for (name, input) in inputs.map(|(_, it)| (&it.name, it)).collect::<BTreeMap<_, _>>() {
        let ty = of_one_vertex(fragment, input);
        match *ty {
            Type::Struct(block) if fragment.is_block(&input.ty) => {
                let fields = tree[block].members.iter().filter(|field| tree[**field].ty.scalars().is_some());
                let fields: String = fields.map(|field| declare(&tree[*field], "", &format!("{name}."))).collect();
                code += &format!("out {} {{\n{fields}}} {name};\n", tree[block].name);
            }
            _ if ty.scalars().is_some() => code += &declare(input, "out ", ""),
            _ => {}
        }
    }
    format!("{code}void main() {{\n{body}}}\n")
}

/// Shows the vertex shader's colour if it has one, and otherwise the shape, lit from the eye.
fn fragment_for(vertex: &Unit) -> String {
    match outputs(vertex).find(|(name, size)| *size > 2 && plain_name(name).contains("col")) {
        Some((name, 4)) => format!("in vec4 {name};\nvoid main() {{ gl_FragColor = {name}; }}\n"),
        Some((name, _)) => format!("in vec3 {name};\nvoid main() {{ gl_FragColor = vec4({name}, 1.0); }}\n"),
        None => prelude!("lit-from-the-eye.frag").into(),
    }
}
