//! Cg's own words and typing rules.
//!
//! `half` and `fixed` are `float`. A matrix is held by row: `float3x4` is the GLSL type with three
//! "columns" of four, so that constructors, indices and probes all give Unity's rows.

use super::intrinsics;
use crate::plan::Scalar;
use crate::syntax::{ExprId, ExprKind, Glsl, Language, SymbolId, SymbolKind, Tree, Type, Unit};
use Type::{Matrix, Vector};

/// Among overloads, repeating a scalar is worse than any change of scalar type, and dropping components is worse still.
const SPLAT: u32 = 16;
const TRUNCATION: u32 = 128;

const SAMPLER_STATE: &str = "SamplerState";
/// It stands for all three kinds. Only a geometry function's own tokens tell them apart.
const STREAM: &str = "TriangleStream";

/// Our own qualifier, of what was a `StructuredBuffer`.
pub const UNBOUND: &str = "fescue_unbound";

pub struct Cg;

/// The types that an operator's two sides are converted to, and that of its result.
pub struct Operation {
    pub sides: [Type; 2],
    pub result: Type,
}

/// The shape that two values meet in: a scalar repeats, and the larger is cut down.
pub fn common(left: &Type, right: &Type) -> Option<Type> {
    Some(match (left, right) {
        (Vector(a, 1), Vector(b, size)) | (Vector(a, size), Vector(b, 1)) => Vector(*a.max(b), *size),
        (Vector(a, n), Vector(b, m)) => Vector(*a.max(b), *n.min(m)),
        (matrix @ Matrix(..), Vector(_, 1)) | (Vector(_, 1), matrix @ Matrix(..)) => matrix.clone(),
        (Matrix(a, b), Matrix(c, d)) => Matrix(*a.min(c), *b.min(d)),
        _ => return None,
    })
}

pub fn operation(operator: &str, left: &Type, right: &Type) -> Option<Operation> {
    let alike = |ty: Type, result: Type| Some(Operation { sides: [ty.clone(), ty], result });
    let result = match (operator, common(left, right)?) {
        ("&&" | "||", Vector(_, size)) => return alike(Vector(Scalar::Bool, size), Vector(Scalar::Bool, size)),
        ("==" | "!=", Vector(scalar, size)) => return alike(Vector(scalar, size), Vector(Scalar::Bool, size)),
        ("<" | ">" | "<=" | ">=", Vector(scalar, size)) => {
            return alike(Vector(scalar.max(Scalar::Int), size), Vector(Scalar::Bool, size));
        }
        ("&" | "|" | "^" | "<<" | ">>", Vector(scalar, size)) if scalar != Scalar::Float => {
            let scalar = if let ("<<" | ">>", Vector(own, _)) = (operator, left) { *own } else { scalar };
            let ty = Vector(scalar.max(Scalar::Int), size);
            return alike(ty.clone(), ty);
        }
        ("+" | "-" | "*" | "/" | "%", Vector(scalar, size)) => Vector(scalar.max(Scalar::Int), size),
        ("+" | "-" | "*" | "/", matrix) => matrix,
        _ => return None,
    };
    // GLSL repeats a scalar here by itself.
    let scalar = result.scalars()?.0;
    let sides = [left, right].map(|side| if matches!(side, Vector(_, 1)) { Vector(scalar, 1) } else { result.clone() });
    Some(Operation { sides, result })
}

/// `mul`. Where the inner sizes differ, the larger is cut down.
pub fn product(left: &Type, right: &Type) -> Option<Operation> {
    let (sides, result) = match (left, right) {
        (Vector(_, 1), _) | (_, Vector(_, 1)) => return operation("*", left, right),
        (&Vector(a, n), &Vector(b, m)) => {
            let scalar = a.max(b).max(Scalar::Int);
            ([Vector(scalar, n.min(m)), Vector(scalar, n.min(m))], Vector(scalar, 1))
        }
        (&Matrix(rows, n), &Vector(_, m)) => ([Matrix(rows, n.min(m)), Type::vec(n.min(m))], Type::vec(rows)),
        (&Vector(_, n), &Matrix(m, columns)) => ([Type::vec(n.min(m)), Matrix(n.min(m), columns)], Type::vec(columns)),
        (&Matrix(rows, n), &Matrix(m, columns)) => {
            ([Matrix(rows, n.min(m)), Matrix(n.min(m), columns)], Matrix(rows, columns))
        }
        _ => return None,
    };
    Some(Operation { sides, result })
}

/// The rows and columns that `_m01_m11` or `_12_22` names.
pub fn matrix_elements(of: &Type, name: &str) -> Option<Vec<(u8, u8)>> {
    let Matrix(rows, columns) = *of else { return None };
    let element = |part: &str| match part.as_bytes() {
        [b'm', row, column] => Some((row.checked_sub(b'0')?, column.checked_sub(b'0')?)),
        [row, column] => Some((row.checked_sub(b'1')?, column.checked_sub(b'1')?)),
        _ => None,
    };
    let elements: Vec<_> = name.strip_prefix('_')?.split('_').map(element).collect::<Option<_>>()?;
    (elements.len() <= 4 && elements.iter().all(|(row, column)| *row < rows && *column < columns)).then_some(elements)
}

/// Every global variable is one, `const` or not, unless it is `static`.
pub fn is_uniform(unit: &Unit, id: SymbolId) -> bool {
    let symbol = &unit.tree[id];
    matches!(symbol.kind, SymbolKind::Uniform | SymbolKind::Global)
        && symbol.specifier.clone().all(|at| unit.text(at) != "static")
        && !is_sampler_state(&symbol.ty)
}

/// A parameter's index in its own list, which may be a prototype's.
pub fn parameter_position(tree: &Tree, parameter: SymbolId) -> usize {
    tree.symbols[..parameter.0].iter().rev().take_while(|it| matches!(it.kind, SymbolKind::Parameter { .. })).count()
}

/// How many scalars a value is made of. `None` if that is not known, or if its structs are too intricate to count.
pub fn components(tree: &Tree, ty: &Type) -> Option<usize> {
    fn count(tree: &Tree, ty: &Type, depth: usize, room: &mut usize) -> Option<usize> {
        *room = room.checked_sub(1).filter(|_| depth < 16)?;
        match ty {
            Type::Array(element, length) => count(tree, element, depth + 1, room)?.checked_mul((*length)? as usize),
            Type::Struct(id) => tree[*id]
                .members
                .iter()
                .try_fold(0, |sum: usize, field| sum.checked_add(count(tree, &tree[*field].ty, depth + 1, room)?)),
            _ => ty.scalars().map(|(_, count)| count),
        }
    }
    count(tree, ty, 0, &mut 4096)
}

/// The same for an initialiser, whose inner braces mean nothing.
pub fn components_given(tree: &Tree, initialiser: ExprId) -> Option<usize> {
    match &tree[initialiser].kind {
        ExprKind::List(items) => {
            items.iter().try_fold(0, |sum: usize, item| sum.checked_add(components_given(tree, *item)?))
        }
        _ => components(tree, &tree[initialiser].ty),
    }
}

pub fn is_sampler_state(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(name) if name == SAMPLER_STATE)
}

pub fn is_unbound(unit: &Unit, id: SymbolId) -> bool {
    unit.tree[id].specifier.clone().any(|at| unit.text(at) == UNBOUND)
}

pub fn is_stream(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(name) if name == STREAM)
}

/// samplers.glsl explains the numbers of a `SamplerState`. A stream holds nothing.
pub fn glsl_type(ty: &Type, struct_name: &dyn Fn(SymbolId) -> String) -> String {
    match ty {
        _ if is_sampler_state(ty) => "ivec4".into(),
        _ if is_stream(ty) => "int".into(),
        _ => ty.spell(struct_name),
    }
}

/// Declares `name`, in Cg.
pub fn declaration(tree: &Tree, ty: &Type, name: &str) -> String {
    let spelled = tree.type_name(ty);
    let (element, lengths) = spelled.split_at(spelled.find('[').unwrap_or(spelled.len()));
    format!("{element} {name}{lengths}")
}

impl Language for Cg {
    fn is_cg(&self) -> bool {
        true
    }

    fn type_named(&self, word: &str) -> Option<Type> {
        let opaque = match word.strip_suffix("_half").or(word.strip_suffix("_float")).unwrap_or(word) {
            "void" => return Some(Type::Void),
            "sampler1D" => "sampler1D",
            "sampler" | "sampler2D" | "Texture2D" => "sampler2D",
            "sampler3D" | "Texture3D" => "sampler3D",
            "samplerCUBE" | "TextureCube" => "samplerCube",
            "Texture2DArray" => "sampler2DArray",
            SAMPLER_STATE | "SamplerComparisonState" => SAMPLER_STATE,
            STREAM | "LineStream" | "PointStream" => STREAM,
            _ => "",
        };
        if !opaque.is_empty() {
            return Some(Type::Opaque(opaque.into()));
        }
        let base = word.trim_end_matches(['1', '2', '3', '4', 'x']);
        let scalar = match base {
            "float" | "half" | "fixed" | "double" | "min16float" | "min10float" => Scalar::Float,
            "int" | "min16int" | "min12int" => Scalar::Int,
            "uint" | "unsigned" | "dword" | "min16uint" => Scalar::Uint,
            "bool" => Scalar::Bool,
            _ => return None,
        };
        match &word.as_bytes()[base.len()..] {
            [] => Some(Vector(scalar, 1)),
            [size @ b'1'..=b'4'] => Some(Vector(scalar, size - b'0')),
            [rows @ b'2'..=b'4', b'x', columns @ b'2'..=b'4'] if scalar != Scalar::Bool => {
                Some(Matrix(rows - b'0', columns - b'0'))
            }
            _ => None,
        }
    }

    fn is_qualifier(&self, word: &str) -> bool {
        matches!(
            word,
            "const"
                | "static"
                | "uniform"
                | "in"
                | "out"
                | "inout"
                | "inline"
                | "extern"
                | "volatile"
                | "shared"
                | "precise"
                | "row_major"
                | "column_major"
                | "nointerpolation"
                | "noperspective"
                | "centroid"
                | "sample"
                | "linear"
                | "point"
                | "line"
                | "triangle"
                | "lineadj"
                | "triangleadj"
                | "fescue_patch"
                | UNBOUND
        )
    }

    /// For the generated `main`.
    fn variable(&self, name: &str) -> Type {
        Glsl.variable(name)
    }

    fn unary(&self, operator: &str, operand: &Type) -> Type {
        match (operator, operand) {
            ("!", Vector(_, size)) => Vector(Scalar::Bool, *size),
            ("~", Vector(Scalar::Float, _)) | ("!" | "~", Matrix(..)) => Type::Unknown,
            (_, Vector(scalar, size)) => Vector(Scalar::Int.max(*scalar), *size),
            (_, Matrix(..)) => operand.clone(),
            _ => Type::Unknown,
        }
    }

    fn binary(&self, operator: &str, left: &Type, right: &Type) -> Type {
        operation(operator, left, right).map(|it| it.result).unwrap_or_default()
    }

    fn choice(&self, condition: &Type, then: &Type, otherwise: &Type) -> Type {
        let either = if then == otherwise { Some(then.clone()) } else { common(then, otherwise) };
        match (condition, either) {
            (Vector(_, 1), Some(either)) => either,
            (Vector(_, size), Some(either @ Vector(..))) => {
                common(&Vector(Scalar::Bool, *size), &either).unwrap_or_default()
            }
            _ => Type::Unknown,
        }
    }

    fn member(&self, of: &Type, name: &str) -> Type {
        match matrix_elements(of, name) {
            Some(elements) => Type::vec(elements.len() as u8),
            None if name.contains(['s', 't', 'p', 'q']) => Type::Unknown,
            None => Glsl.member(of, name),
        }
    }

    fn index(&self, of: &Type) -> Type {
        match of {
            Type::Opaque(name) if matches!(&**name, "sampler2D" | "sampler2DArray" | "sampler3D") => Type::vec(4),
            _ => Glsl.index(of),
        }
    }

    fn built_in(&self, name: &str, arguments: &[Type]) -> Option<(Type, u32)> {
        match (name, arguments) {
            ("mul", [left, right]) => Some((product(left, right)?.result, 0)),
            (".Append", [stream, Type::Struct(_)]) if is_stream(stream) => Some((Type::Void, 0)),
            ("transpose", [Matrix(rows, columns)]) => Some((Matrix(*columns, *rows), 0)),
            _ => match intrinsics::resolve(name, arguments) {
                Some(found) => Some((found.result, found.cost)),
                None => Some((intrinsics::by_rows(name, arguments)?, SPLAT)),
            },
        }
    }

    fn conversion(&self, from: &Type, to: &Type) -> Option<u32> {
        let change = |a: Scalar, b: Scalar| if a <= b { b as u32 - a as u32 } else { 7 };
        match (from, to) {
            _ if from == to => Some(0),
            (Vector(a, n), Vector(b, m)) if n == m => Some(change(*a, *b)),
            (Vector(a, 1), Vector(b, _)) => Some(SPLAT + change(*a, *b)),
            (Vector(a, n), Vector(b, m)) if n > m => Some(TRUNCATION + u32::from(n - m) * 8 + change(*a, *b)),
            (Vector(_, 1 | 4), Matrix(2, 2)) | (Vector(_, 1), Matrix(..)) => Some(2 * SPLAT),
            (Type::Array(element, Some(1)), _) if **element == *to => Some(SPLAT),
            (Matrix(a, b), Matrix(c, d)) if a >= c && b >= d => Some(TRUNCATION),
            _ => None,
        }
    }
}
