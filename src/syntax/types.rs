//! The types of values.

use super::SymbolId;
use crate::plan::{Scalar, ValueKind};
use smol_str::SmolStr;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Type {
    /// Not worked out: broken code, or a type such as `double` that Fescue leaves to the driver.
    #[default]
    Unknown,
    Void,
    /// 1 to 4 components. A scalar has one.
    Vector(Scalar, u8),
    /// Columns, then rows.
    Matrix(u8, u8),
    /// A sampler or an image, by its name.
    Opaque(SmolStr),
    Struct(SymbolId),
    Array(Box<Type>, Option<u32>),
}

impl Type {
    pub const FLOAT: Self = Self::Vector(Scalar::Float, 1);
    pub const INT: Self = Self::Vector(Scalar::Int, 1);
    pub const BOOL: Self = Self::Vector(Scalar::Bool, 1);

    pub const fn vec(components: u8) -> Self {
        Self::Vector(Scalar::Float, components)
    }

    pub fn value_kind(&self) -> Option<ValueKind> {
        match *self {
            Self::Vector(scalar, components) => Some(ValueKind { scalar, components }),
            _ => None,
        }
    }

    /// The scalar type and the number of scalars, of anything made of numbers alone.
    pub fn scalars(&self) -> Option<(Scalar, usize)> {
        match self {
            Self::Vector(scalar, components) => Some((*scalar, usize::from(*components))),
            Self::Matrix(columns, rows) => Some((Scalar::Float, usize::from(columns * rows))),
            Self::Array(element, Some(length)) => {
                element.scalars().map(|(scalar, each)| (scalar, each.saturating_mul(*length as usize)))
            }
            _ => None,
        }
    }

    /// The type within any arrays.
    pub fn element(&self) -> &Type {
        match self {
            Self::Array(element, _) => element.element(),
            other => other,
        }
    }

    /// The GLSL name, given those of structs.
    pub fn spell(&self, struct_name: &dyn Fn(SymbolId) -> String) -> String {
        match self {
            Self::Unknown => "?".into(),
            Self::Void => "void".into(),
            Self::Vector(scalar, components) => ValueKind { scalar: *scalar, components: *components }.glsl_name(),
            Self::Matrix(columns, rows) if columns == rows => format!("mat{columns}"),
            Self::Matrix(columns, rows) => format!("mat{columns}x{rows}"),
            Self::Opaque(name) => name.to_string(),
            Self::Struct(symbol) => struct_name(*symbol),
            Self::Array(element, length) => {
                // The outermost length is written first.
                let inner = element.spell(struct_name);
                let (base, lengths) = inner.split_at(inner.find('[').unwrap_or(inner.len()));
                format!("{base}[{}]{lengths}", length.map(|length| length.to_string()).unwrap_or_default())
            }
        }
    }
}

impl ValueKind {
    pub const UINT: Self = Self { scalar: Scalar::Uint, components: 1 };

    pub fn glsl_name(self) -> String {
        let (scalar, prefix) = match self.scalar {
            Scalar::Float => ("float", ""),
            Scalar::Int => ("int", "i"),
            Scalar::Uint => ("uint", "u"),
            Scalar::Bool => ("bool", "b"),
        };
        if self.components == 1 { scalar.into() } else { format!("{prefix}vec{}", self.components) }
    }
}
