//! GLSL's built-in functions and variables, read from `builtins.txt`, which explains its own format.

use super::{Glsl, Language, Type};
use crate::plan::Scalar;
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The functions that take an image and leave it as it is.
pub const IMAGE_READS: [&str; 2] = ["imageLoad", "imageSize"];

pub struct Function {
    pub name: &'static str,
    pub signatures: Vec<Signature>,
    pub help: &'static str,
}

pub struct Signature {
    pub result: &'static str,
    /// Each is `[out] type name`, with a `?` after an optional one.
    pub parameters: Vec<&'static str>,
}

pub struct Variable {
    pub name: &'static str,
    pub ty: Type,
    pub help: &'static str,
}

#[derive(Default)]
struct Table {
    functions: FxHashMap<&'static str, Function>,
    variables: Vec<Variable>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let rows = include_str!("builtins.txt").lines().filter(|line| !line.starts_with('#'));
    for (declarations, help) in rows.filter_map(|line| line.split_once(" | ")) {
        for (result, rest) in declarations.split("; ").filter_map(|it| it.split_once(' ')) {
            let Some((name, parameters)) = rest.split_once('(') else {
                table.variables.push(Variable { name: rest, ty: Glsl.type_named(result).unwrap_or_default(), help });
                continue;
            };
            let parameters = parameters.trim_end_matches(')').split(", ").filter(|it| !it.is_empty()).collect();
            let function = table.functions.entry(name).or_insert(Function { name, signatures: Vec::new(), help });
            function.signatures.push(Signature { result, parameters });
        }
    }
    table
});

pub fn function(name: &str) -> Option<&'static Function> {
    TABLE.functions.get(modern_name(name))
}

pub fn functions() -> impl Iterator<Item = &'static Function> {
    TABLE.functions.values()
}

pub fn variable(name: &str) -> Option<&'static Variable> {
    variables().iter().find(|variable| variable.name == name)
}

pub fn variables() -> &'static [Variable] {
    &TABLE.variables
}

/// Today's name for a built-in of WebGL 1 or of early desktop GLSL.
pub fn modern_name(name: &str) -> &str {
    match name {
        "texture1D" | "texture2D" | "texture3D" | "textureCube" | "texture2DRect" | "texture2DArray" => "texture",
        "texture1DLod" | "texture2DLod" | "texture3DLod" | "textureCubeLod" | "texture2DLodEXT"
        | "textureCubeLodEXT" => "textureLod",
        "texture2DGradEXT" | "textureCubeGradEXT" | "texture2DGradARB" => "textureGrad",
        "texture2DProj" | "texture3DProj" => "textureProj",
        "texture2DProjLod" | "texture2DProjLodEXT" => "textureProjLod",
        "texture2DProjGradEXT" => "textureProjGrad",
        "gl_FragDepthEXT" => "gl_FragDepth",
        other => other,
    }
}

/// For the name of a sampler or image type: what it yields, and how many numbers give its size.
pub fn opaque_shape(name: &str) -> Option<(Scalar, u8)> {
    let (prefix, rest) = name.split_once("sampler").or_else(|| name.split_once("image"))?;
    let scalar = match prefix {
        "" => Scalar::Float,
        "i" => Scalar::Int,
        "u" => Scalar::Uint,
        _ => return None,
    };
    let size = match rest.strip_suffix("Shadow").unwrap_or(rest) {
        "1D" | "Buffer" => 1,
        "2D" | "Cube" | "2DRect" | "2DMS" | "1DArray" => 2,
        "3D" | "2DArray" | "CubeArray" | "2DMSArray" => 3,
        _ => return None,
    };
    Some((scalar, size))
}

impl Function {
    /// The result for these arguments, and the cost of converting them.
    pub fn resolve(&self, arguments: &[Type]) -> Option<(Type, u32)> {
        // The generic size is that of some argument.
        let sizes = || {
            (1..=4).filter(|n| arguments.iter().any(|it| matches!(it, Type::Vector(_, size) if size == n)) || *n == 1)
        };
        let fits =
            self.signatures.iter().flat_map(|signature| sizes().filter_map(|size| signature.fit(arguments, size)));
        fits.min_by_key(|(_, cost)| *cost)
    }

    /// Whether it writes to an argument.
    pub fn writes(&self, argument: usize) -> bool {
        self.signatures
            .iter()
            .any(|it| it.parameters.get(argument).is_some_and(|parameter| parameter.starts_with("out ")))
    }

    /// Whether an argument must reach it untouched: a constant offset, or a shader input by name.
    pub fn needs_as_written(&self, argument: usize) -> bool {
        let fixed = |parameter: &&str| parameter.starts_with("const ");
        self.signatures.iter().any(|it| it.parameters.get(argument).is_some_and(fixed))
    }
}

impl Signature {
    fn fit(&self, arguments: &[Type], size: u8) -> Option<(Type, u32)> {
        if !self.parameters.get(arguments.len()..)?.iter().all(|left_out| left_out.ends_with('?')) {
            return None;
        }
        let concrete = |word: &str| match word {
            "T" => Some(Type::vec(size)),
            "I" => Some(Type::Vector(Scalar::Int, size)),
            "U" => Some(Type::Vector(Scalar::Uint, size)),
            "B" => Some(Type::Vector(Scalar::Bool, size)),
            other => Glsl.type_named(other),
        };
        let mut cost = 0;
        for (parameter, given) in self.parameters.iter().zip(arguments) {
            cost += match parameter.rsplit(' ').nth(1)? {
                "any" => Some(0),
                "vec" => matches!(given, Type::Vector(Scalar::Float, 2..)).then_some(0),
                "mat" => matches!(given, Type::Matrix(..)).then_some(0),
                "sampler" => matches!(given, Type::Opaque(_)).then_some(0),
                word => Glsl.conversion(given, &concrete(word)?),
            }?;
        }
        let result = match (self.result, arguments) {
            ("mat", [Type::Vector(_, rows), Type::Vector(_, columns)]) => Type::Matrix(*columns, *rows),
            ("mat", [matrix, ..]) => matrix.clone(),
            ("transposed", [Type::Matrix(columns, rows)]) => Type::Matrix(*rows, *columns),
            ("texel", [Type::Opaque(name), ..]) if name.ends_with("Shadow") => Type::FLOAT,
            ("texel" | "texels", [Type::Opaque(name), ..]) => Type::Vector(opaque_shape(name)?.0, 4),
            ("size", [Type::Opaque(name), ..]) => Type::Vector(Scalar::Int, opaque_shape(name)?.1),
            (word, _) => concrete(word)?,
        };
        Some((result, cost))
    }
}
