//! GLSL's own words and typing rules.

use super::{Language, Type, builtins};
use crate::plan::Scalar;

pub struct Glsl;

impl Glsl {
    pub const QUALIFIERS: &[&str] = &[
        "const",
        "uniform",
        "attribute",
        "varying",
        "in",
        "out",
        "inout",
        "highp",
        "mediump",
        "lowp",
        "flat",
        "smooth",
        "noperspective",
        "centroid",
        "sample",
        "patch",
        "invariant",
        "precise",
        "buffer",
        "shared",
        "coherent",
        "volatile",
        "restrict",
        "readonly",
        "writeonly",
    ];

    /// Words that desktop GLSL or its drivers keep, though WebGL, Cg or an older version leaves them free.
    const RESERVED: &[&str] = &[
        "active",
        "asm",
        "atomic_uint",
        "case",
        "cast",
        "char",
        "class",
        "common",
        "default",
        "double",
        "enum",
        "extern",
        "external",
        "filter",
        "fixed",
        "fvec2",
        "fvec3",
        "fvec4",
        "goto",
        "half",
        "hvec2",
        "hvec3",
        "hvec4",
        "inline",
        "input",
        "interface",
        "layout",
        "long",
        "namespace",
        "noinline",
        "output",
        "packed",
        "partition",
        "precision",
        "public",
        "resource",
        "row_major",
        "short",
        "sizeof",
        "static",
        "subroutine",
        "superp",
        "switch",
        "template",
        "this",
        "typedef",
        "union",
        "unsigned",
        "using",
    ];

    /// Whether desktop GLSL refuses this as a name.
    pub fn reserves(word: &str) -> bool {
        Self::RESERVED.contains(&word) || Self::QUALIFIERS.contains(&word) || Self.type_named(word).is_some()
    }
}

impl Language for Glsl {
    fn is_cg(&self) -> bool {
        false
    }

    fn type_named(&self, word: &str) -> Option<Type> {
        let size = |digit: u8| (b'2'..=b'4').contains(&digit).then(|| digit - b'0');
        Some(match word.as_bytes() {
            b"void" => Type::Void,
            b"float" => Type::FLOAT,
            b"int" => Type::INT,
            b"uint" => Type::Vector(Scalar::Uint, 1),
            b"bool" => Type::BOOL,
            [b'v', b'e', b'c', n] => Type::vec(size(*n)?),
            [b'i', b'v', b'e', b'c', n] => Type::Vector(Scalar::Int, size(*n)?),
            [b'u', b'v', b'e', b'c', n] => Type::Vector(Scalar::Uint, size(*n)?),
            [b'b', b'v', b'e', b'c', n] => Type::Vector(Scalar::Bool, size(*n)?),
            [b'm', b'a', b't', n] => Type::Matrix(size(*n)?, size(*n)?),
            [b'm', b'a', b't', columns, b'x', rows] => Type::Matrix(size(*columns)?, size(*rows)?),
            b"double" => Type::Unknown,
            [b'd', b'v', b'e', b'c', n] | [b'd', b'm', b'a', b't', n] => size(*n).map(|_| Type::Unknown)?,
            _ => builtins::opaque_shape(word).map(|_| Type::Opaque(word.into()))?,
        })
    }

    fn is_qualifier(&self, word: &str) -> bool {
        Self::QUALIFIERS.contains(&word)
    }

    fn variable(&self, name: &str) -> Type {
        match name {
            "gl_FragData" => Type::Array(Box::new(Type::vec(4)), None),
            "gl_in" | "gl_out" => Type::Array(Box::new(Type::Unknown), None),
            "gl_TessLevelOuter" => Type::Array(Box::new(Type::FLOAT), Some(4)),
            "gl_TessLevelInner" => Type::Array(Box::new(Type::FLOAT), Some(2)),
            _ if name.starts_with("gl_") => builtins::variable(name).map(|it| it.ty.clone()).unwrap_or_default(),
            _ => Type::Unknown,
        }
    }

    fn unary(&self, _: &str, operand: &Type) -> Type {
        operand.clone()
    }

    fn binary(&self, operator: &str, left: &Type, right: &Type) -> Type {
        use Type::{Matrix, Vector};
        match (operator, left, right) {
            ("==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" | "^^", ..) => Type::BOOL,
            ("<<" | ">>", ..) => left.clone(),
            (_, Vector(a, n), Vector(b, m)) if n == m || *n == 1 || *m == 1 => Vector(*a.max(b), *n.max(m)),
            (_, matrix @ Matrix(..), Vector(_, 1)) | (_, Vector(_, 1), matrix @ Matrix(..)) => matrix.clone(),
            ("*", Matrix(_, rows), Vector(..)) => Type::vec(*rows),
            ("*", Vector(..), Matrix(columns, _)) => Type::vec(*columns),
            ("*", Matrix(_, rows), Matrix(columns, _)) => Matrix(*columns, *rows),
            (_, Matrix(..), Matrix(..)) => left.clone(),
            _ => Type::Unknown,
        }
    }

    fn choice(&self, _: &Type, then: &Type, otherwise: &Type) -> Type {
        match (self.conversion(then, otherwise), self.conversion(otherwise, then)) {
            (Some(_), _) => otherwise.clone(),
            (_, Some(_)) => then.clone(),
            _ => Type::Unknown,
        }
    }

    fn member(&self, of: &Type, name: &str) -> Type {
        // The members of `gl_in[i]` have the names and the types of variables.
        let Type::Vector(scalar, components) = *of else { return self.variable(name) };
        let within = |set: &&str| name.chars().all(|letter| set[..components.into()].contains(letter));
        let valid = name.len() <= 4 && ["xyzw", "rgba", "stpq"].iter().any(within);
        if valid { Type::Vector(scalar, name.len() as u8) } else { Type::Unknown }
    }

    fn index(&self, of: &Type) -> Type {
        match *of {
            Type::Vector(scalar, _) => Type::Vector(scalar, 1),
            Type::Matrix(_, rows) => Type::vec(rows),
            _ => Type::Unknown,
        }
    }

    fn built_in(&self, name: &str, arguments: &[Type]) -> Option<(Type, u32)> {
        if name == ".length" { Some((Type::INT, 0)) } else { builtins::function(name)?.resolve(arguments) }
    }

    fn conversion(&self, from: &Type, to: &Type) -> Option<u32> {
        match (from, to) {
            _ if from == to => Some(0),
            (Type::Vector(a, n), Type::Vector(b, m)) if n == m && a < b && *a != Scalar::Bool => {
                Some(*b as u32 - *a as u32)
            }
            _ => None,
        }
    }
}
