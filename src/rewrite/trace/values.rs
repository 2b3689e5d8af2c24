//! What a step records: a value, taken apart into its vectors and matrices.

use crate::plan::Scalar;
use crate::rewrite::glsl_name;
use crate::syntax::{ExprId, ExprKind, SymbolId, Type, Unit};
use smol_str::SmolStr;

/// A larger value is not recorded whole, though each write to a part of it is. Every three numbers lengthen the compile.
pub const MOST_NUMBERS: usize = 32;

/// What the code that reads a leaf starts with.
#[derive(Clone, Copy, Debug)]
pub(super) enum Base {
    Variable(SymbolId),
    /// A built-in input, which has the leaf's name.
    BuiltIn,
    /// A variable or a part of one, named again.
    Target(ExprId),
    /// The value that passes through the site.
    Held,
    /// An argument, which is kept as it is passed.
    Argument(ExprId),
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// `None` for a built-in variable, and for a value that is no variable's.
    pub variable: Option<SymbolId>,
    pub name: SmolStr,
    /// From the variable to the leaf, such as `.hits[].depth`. Each `[]` stands for one of the site's indices.
    pub path: String,
    pub ty: Type,
    pub scalar: Scalar,
    /// 0 for a value that is not recorded.
    pub count: usize,
    pub(super) base: Base,
    /// GLSL from the base to the leaf.
    pub(super) access: String,
}

impl Leaf {
    pub(super) fn unrecorded(variable: Option<SymbolId>, name: &str, path: String) -> Self {
        let (ty, scalar, base) = (Type::Unknown, Scalar::Float, Base::Held);
        Self { variable, name: name.into(), path, ty, scalar, count: 0, base, access: String::new() }
    }

    /// GLSL for each of its numbers, given that of the base.
    pub(super) fn numbers(&self, base: &str) -> Vec<String> {
        let component = |index: u8| &"xyzw"[index.into()..=index.into()];
        let whole = format!("{base}{}", self.access);
        match self.ty {
            Type::Vector(_, 1) => vec![whole],
            Type::Vector(_, size) => (0..size).map(|index| format!("{whole}.{}", component(index))).collect(),
            Type::Matrix(columns, rows) => {
                (0..columns * rows).map(|at| format!("{whole}[{}].{}", at / rows, component(at % rows))).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The leaves of a value. There are none if it is too large, or not made of numbers.
pub(super) fn leaves(unit: &Unit, ty: &Type, base: Base, variable: Option<SymbolId>, name: &str) -> Vec<Leaf> {
    let (mut found, mut numbers) = (Vec::new(), 0);
    let mut pending = vec![(ty, String::new(), String::new())];
    while let Some((ty, path, access)) = pending.pop() {
        match (ty, ty.scalars()) {
            (Type::Vector(..) | Type::Matrix(..), Some((scalar, count))) => {
                numbers += count;
                found.push(Leaf { variable, name: name.into(), path, ty: ty.clone(), scalar, count, base, access });
            }
            (Type::Array(element, Some(length)), _) if *length as usize <= MOST_NUMBERS => {
                let elements = (0..*length).map(|at| (&**element, format!("{path}[{at}]"), format!("{access}[{at}]")));
                pending.extend(elements.rev());
            }
            (Type::Struct(id), _) => pending.extend(unit.tree[*id].members.iter().rev().map(|field| {
                let symbol = &unit.tree[*field];
                (&symbol.ty, format!("{path}.{}", symbol.name), format!("{access}.{}", glsl_name(unit, *field)))
            })),
            _ => return Vec::new(),
        }
        if numbers + pending.len() > MOST_NUMBERS {
            return Vec::new();
        }
    }
    found
}

#[derive(Default)]
pub(super) struct Target {
    pub indices: Vec<ExprId>,
    pub leaves: Vec<Leaf>,
}

impl From<Vec<Leaf>> for Target {
    fn from(leaves: Vec<Leaf>) -> Self {
        Self { indices: Vec::new(), leaves }
    }
}

impl Target {
    /// What is written to. For a part of a vector or a matrix, that is the whole of it.
    pub fn written(unit: &Unit, mut part: ExprId) -> Option<Self> {
        let tree = &unit.tree;
        while let ExprKind::Member(inner) | ExprKind::Index(inner, _) | ExprKind::Bracketed(inner) = tree[part].kind
            && matches!(tree[inner].ty, Type::Vector(..) | Type::Matrix(..))
        {
            part = inner;
        }
        let (mut path, mut indices, mut root) = (String::new(), Vec::new(), part);
        let variable = loop {
            root = match tree[root].kind {
                ExprKind::Name(variable) => break variable,
                ExprKind::Bracketed(inner) => inner,
                ExprKind::Member(inner) => {
                    path.insert_str(0, &format!(".{}", unit.text(tree[root].tokens.end - 1)));
                    inner
                }
                ExprKind::Index(inner, index) => {
                    path.insert_str(0, "[]");
                    indices.insert(0, index);
                    inner
                }
                _ => return None,
            };
        };
        let name = variable.map_or(unit.text(tree[root].tokens.start), |variable| &tree[variable].name);
        let mut leaves = leaves(unit, &tree[part].ty, Base::Target(part), variable, name);
        leaves.iter_mut().for_each(|leaf| leaf.path.insert_str(0, &path));
        if leaves.is_empty() {
            leaves.push(Leaf::unrecorded(variable, name, path));
        }
        Some(Self { indices, leaves })
    }
}
