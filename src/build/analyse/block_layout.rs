//! Where a storage block's members lie, by the rules of `std430` and `std140`.

use crate::plan::{BlockLayout, Scalar, Storage, StorageColumn, ValueKind};
use crate::syntax::{SymbolId, Type, Unit};

/// More are laid out, but not listed.
const MOST_COLUMNS: usize = 64;
/// These two bound the work on structs of structs.
const MOST_PARTS: u32 = 1 << 14;
const MOST_DEPTH: u32 = 32;

/// One value, in bytes.
#[derive(Default)]
struct Laid {
    size: u64,
    alignment: u64,
    /// Its scalars and vectors, each with the way to it and its offset.
    leaves: Vec<(String, u64, ValueKind)>,
}

impl Laid {
    fn add_leaves(&mut self, part: &Self, name: &str, offset: u64) {
        let moved = part.leaves.iter().map(|(path, within, kind)| (format!("{name}{path}"), offset + within, *kind));
        self.leaves.extend(moved.take(MOST_COLUMNS - self.leaves.len()));
    }

    fn stride(&self) -> u64 {
        self.size.next_multiple_of(self.alignment)
    }
}

struct Rules<'a> {
    unit: &'a Unit,
    /// The least alignment of an array or a struct.
    least: u64,
    row_major: bool,
    parts: u32,
}

/// The error is the member whose size is not known, or is past all limits.
pub fn of(unit: &Unit, block: SymbolId, has_qualifier: impl Fn(&str) -> bool) -> Result<BlockLayout, SymbolId> {
    let mut rules = Rules { unit, least: if has_qualifier("std140") { 16 } else { 4 }, row_major: false, parts: 0 };
    let mut layout = BlockLayout::default();
    for &id in &unit.tree[block].members {
        let member = &unit.tree[id];
        rules.row_major = unit.is_qualified(member, "row_major")
            || (has_qualifier("row_major") && !unit.is_qualified(member, "column_major"));
        let (each, rows) = match &member.ty {
            // A length that is written, but that the parser could not work out, leaves nothing open.
            Type::Array(_, None) if !unit.has_open_length(member) => return Err(id),
            Type::Array(element, length) => (rules.element(element, 0), *length),
            ty => (rules.lay(ty, 0), Some(1)),
        };
        let each = each.ok_or(id)?;
        let stated = |name| unit.layout_value(id, name).map(|it| it.clamp(0, Storage::MOST_BYTES as i64) as u64);
        let alignment = each.alignment.max(stated("align").unwrap_or(0));
        let (start, stride) = (stated("offset").unwrap_or(layout.fixed).next_multiple_of(alignment), each.stride());
        layout.fixed = start
            + match (&member.ty, rows) {
                (Type::Array(..), Some(rows)) => stride * u64::from(rows),
                (_, Some(_)) => each.size,
                (_, None) => 0,
            };
        if layout.fixed > Storage::MOST_BYTES {
            return Err(id);
        } else if rows.is_none() {
            layout.stride = stride;
        }
        let column = |(path, offset, kind): (String, u64, ValueKind)| StorageColumn {
            name: format!("{}{path}", member.name),
            kind,
            offset: start + offset,
            stride,
            rows,
        };
        layout.columns.extend(each.leaves.into_iter().map(column));
        layout.columns.truncate(MOST_COLUMNS);
    }
    Ok(layout)
}

impl Rules<'_> {
    fn lay(&mut self, ty: &Type, depth: u32) -> Option<Laid> {
        self.parts += 1;
        if self.parts > MOST_PARTS || depth > MOST_DEPTH {
            return None;
        }
        let laid = match *ty {
            Type::Vector(scalar, components) => Laid {
                size: 4 * u64::from(components),
                alignment: 4 * u64::from(components.next_power_of_two()),
                leaves: vec![(String::new(), 0, ValueKind { scalar, components })],
            },
            Type::Matrix(columns, rows) => {
                let (count, length) = if self.row_major { (rows, columns) } else { (columns, rows) };
                let label = if self.row_major { " row " } else { "" };
                self.array(&Type::Vector(Scalar::Float, length), count.into(), label, depth)?
            }
            Type::Array(ref element, length) => self.array(element, length?, "", depth)?,
            Type::Struct(id) => {
                let (unit, mut laid) = (self.unit, Laid { alignment: self.least, ..Laid::default() });
                for field in unit.tree[id].members.iter().map(|field| &unit.tree[*field]) {
                    let part = self.lay(&field.ty, depth + 1)?;
                    let offset = laid.size.next_multiple_of(part.alignment);
                    laid.add_leaves(&part, &format!(".{}", field.name), offset);
                    laid.size = offset + part.size;
                    laid.alignment = laid.alignment.max(part.alignment);
                }
                Laid { size: laid.stride(), ..laid }
            }
            _ => return None,
        };
        (laid.size <= Storage::MOST_BYTES).then_some(laid)
    }

    fn element(&mut self, ty: &Type, depth: u32) -> Option<Laid> {
        let laid = self.lay(ty, depth + 1)?;
        Some(Laid { alignment: laid.alignment.max(self.least), ..laid })
    }

    fn array(&mut self, element: &Type, length: u32, label: &str, depth: u32) -> Option<Laid> {
        let each = self.element(element, depth)?;
        let mut laid = Laid { size: each.stride() * u64::from(length), alignment: each.alignment, leaves: Vec::new() };
        for at in 0..u64::from(length).min(MOST_COLUMNS as u64) {
            laid.add_leaves(&each, &format!("{label}[{at}]"), at * each.stride());
        }
        Some(laid)
    }
}
