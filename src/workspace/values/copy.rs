//! A set of values as text, to paste into a script, a data file or a shader.

use crate::build::{Control, Widget};
use crate::dialect::origin::plain;
use crate::plan::Scalar;
use crate::syntax::Type;
use crate::syntax::lexer::is_word;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// The entries of a three.js material's `uniforms`.
    JavaScript,
    Json,
    /// Constants.
    Glsl,
}

impl Notation {
    pub const ALL: [(Self, &str); 3] = [(Self::JavaScript, "JavaScript"), (Self::Json, "JSON"), (Self::Glsl, "GLSL")];
}

impl Workspace {
    /// Where the controls are of several objects, each object's stand together under its name.
    pub fn copy_values<'a>(&self, controls: impl IntoIterator<Item = &'a Control>, notation: Notation) -> String {
        let mut objects: Vec<(Option<&str>, Vec<String>)> = Vec::new();
        for control in controls {
            let Some(shape) = control.shape() else { continue };
            let mut value = self.value_of(control);
            value.resize(shape.components, value.first().copied().unwrap_or_default());
            let line = line(control, shape, &value, notation);
            match objects.iter_mut().find(|(object, _)| *object == control.object.as_deref()) {
                Some((_, lines)) => lines.push(line),
                None => objects.push((control.object.as_deref(), vec![line])),
            }
        }
        // What they share comes first, so that no object's name stands over it.
        objects.sort_by_key(|(object, _)| object.is_some());
        let is_one = objects.len() == 1;
        let blocks = objects.iter().map(|(object, lines)| match (object.filter(|_| !is_one), notation) {
            (None, Notation::Json) => format!("  {}", lines.join(",\n  ")),
            (Some(object), Notation::Json) => format!("  {}: {{\n    {}\n  }}", quoted(object), lines.join(",\n    ")),
            (None, _) => lines.join("\n") + "\n",
            (Some(object), _) => format!("// {}\n{}\n", object.escape_debug(), lines.join("\n")),
        });
        let blocks: Vec<_> = blocks.collect();
        if notation == Notation::Json { format!("{{\n{}\n}}\n", blocks.join(",\n")) } else { blocks.join("\n") }
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn line(control: &Control, shape: &Widget, value: &[f64], notation: Notation) -> String {
    let name = &*control.variable;
    let spelled = spell(&control.ty, shape.colour, value, notation);
    match notation {
        Notation::JavaScript if is_word(name) => format!("{name}: {{ value: {spelled} }},"),
        Notation::JavaScript => format!("{}: {{ value: {spelled} }},", quoted(name)),
        Notation::Json => format!("{}: {spelled}", quoted(name)),
        Notation::Glsl => {
            let words: Vec<_> = name.split(['.', '[', ']']).filter(|word| !word.is_empty()).collect();
            format!("const {} {} = {spelled};", type_name(&control.ty), words.join("_"))
        }
    }
}

fn type_name(ty: &Type) -> String {
    ty.spell(&|_| String::new())
}

fn spell(ty: &Type, is_colour: bool, value: &[f64], notation: Notation) -> String {
    let (scalar, _) = ty.scalars().unwrap_or((Scalar::Float, 0));
    let number = |number: &f64| match (notation, scalar) {
        (Notation::Glsl, Scalar::Float) => format!("{:?}", *number as f32),
        (Notation::Glsl, Scalar::Uint) => plain(*number, scalar) + "u",
        _ => plain(*number, scalar),
    };
    let parts: Vec<_> = match ty {
        Type::Array(element, _) => {
            let each = element.scalars().map_or(1, |(_, each)| each.max(1));
            value.chunks(each).map(|part| spell(element, is_colour, part, notation)).collect()
        }
        _ => value.iter().map(number).collect(),
    };
    let list = parts.join(", ");
    match (notation, ty) {
        (_, Type::Vector(_, 1)) => list,
        (Notation::Glsl, _) => format!("{}({list})", type_name(ty)),
        (Notation::JavaScript, Type::Vector(Scalar::Float, 3)) if is_colour => format!("new THREE.Color({list})"),
        (Notation::JavaScript, Type::Vector(Scalar::Float, size)) => format!("new THREE.Vector{size}({list})"),
        // Its constructor would take them by rows.
        (Notation::JavaScript, Type::Matrix(columns @ 3..=4, rows)) if columns == rows => {
            format!("new THREE.Matrix{rows}().fromArray([{list}])")
        }
        _ => format!("[{list}]"),
    }
}
