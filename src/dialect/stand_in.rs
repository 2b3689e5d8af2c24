//! A plain vertex or fragment shader, for a user who wrote only the other.

use super::usual::plain_name;
use crate::plan::{Scalar, Stage};
use crate::syntax::{SymbolKind, Type, Unit};

pub fn for_partner_of(written: &Unit, full_screen: bool) -> String {
    if written.stage == Stage::Fragment { vertex_for(written, full_screen) } else { fragment_for(written) }
}

/// The float varyings of a stage, with their sizes.
fn varyings(unit: &Unit, kind: SymbolKind) -> impl Iterator<Item = (&str, u8)> {
    unit.tree.globals().filter(move |(_, symbol)| symbol.kind == kind).filter_map(|(_, symbol)| match symbol.ty {
        Type::Vector(Scalar::Float, size) => Some((&*symbol.name, size)),
        _ => None,
    })
}

fn vertex_for(fragment: &Unit, full_screen: bool) -> String {
    let mut code = "in vec3 a_position;\nin vec3 a_normal;\nin vec2 a_uv;\nin vec4 a_colour;\nuniform mat4 modelViewProjectionMatrix;\n".to_owned();
    let camera = if full_screen { "" } else { "modelViewProjectionMatrix * " };
    let mut body = format!("gl_Position = {camera}vec4(a_position, 1.0);\n");
    let inputs: std::collections::BTreeMap<_, _> = varyings(fragment, SymbolKind::Input).collect();
    for (name, size) in inputs {
        let plain = plain_name(name);
        let value = match size {
            2..=4 if plain.contains("pos") => "vec4(a_position, 1.0)",
            3 | 4 if plain.contains("normal") => "vec4(a_normal, 0.0)",
            3 | 4 if plain.contains("col") => "a_colour",
            2..=4 if size == 2 || plain.contains("uv") || plain.contains("coord") => "vec4(a_uv, 0.0, 1.0)",
            _ => "vec4(0.0)",
        };
        let ty = fragment.tree.type_name(&Type::vec(size));
        code += &format!("out {ty} {name};\n");
        body += &format!("{name} = {ty}({value});\n");
    }
    format!("{code}void main() {{\n{body}}}\n")
}

/// Shows the vertex shader's colour if it has one, and otherwise the shape, lit from the eye.
fn fragment_for(vertex: &Unit) -> String {
    match varyings(vertex, SymbolKind::Output).find(|(name, size)| *size > 2 && plain_name(name).contains("col")) {
        Some((name, 4)) => format!("in vec4 {name};\nvoid main() {{ gl_FragColor = {name}; }}\n"),
        Some((name, _)) => format!("in vec3 {name};\nvoid main() {{ gl_FragColor = vec4({name}, 1.0); }}\n"),
        None => "void main() {\nfloat w = 1.0 / gl_FragCoord.w;\nfloat slope = length(vec2(dFdx(w), dFdy(w))) / w * 600.0;\n\
                 gl_FragColor = vec4(vec3(0.25 + 0.7 * inversesqrt(1.0 + slope * slope)), 1.0);\n}\n"
            .into(),
    }
}
