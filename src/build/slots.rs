//! A stage's uniforms, split into the parts that GL sets by name.

use crate::rewrite::glsl_name;
use crate::syntax::{StmtKind, Symbol, SymbolId, SymbolKind, Type, Unit};

/// The most members that one uniform is split into.
const MEMBER_LIMIT: usize = 256;
/// The most parts that are looked at for those, counting the structs and arrays on the way.
const PART_LIMIT: usize = 4 * MEMBER_LIMIT;

/// A uniform that GL sets by one name: a struct's members and an array's samplers are each one.
pub struct Slot {
    pub symbol: SymbolId,
    pub name: String,
    pub glsl: String,
    pub ty: Type,
}

impl Slot {
    /// The `time` of `frame.time`. `None` for a part of an array, and for one letter, as in `ray.t`:
    /// such a name says too little.
    pub fn member_name(&self) -> Option<&str> {
        let (owner, member) = self.name.rsplit_once('.')?;
        (!owner.contains('[') && member.len() > 1).then_some(member)
    }
}

pub fn slots(unit: &Unit) -> Vec<Slot> {
    let mut slots = Vec::new();
    let is_uniform = |it: &Symbol| match (it.kind, &unit.tree[it.statement].kind) {
        (SymbolKind::BlockMember, StmtKind::Declaration { qualifiers, .. }) => {
            qualifiers.clone().any(|token| unit.text(token) == "uniform")
        }
        (kind, _) => kind == SymbolKind::Uniform,
    };
    for (symbol, uniform) in unit.tree.globals().filter(|(_, it)| is_uniform(it)) {
        // GL knows a block's members by the block's name, not by its instance's.
        let element = if let Type::Array(element, _) = &uniform.ty { element } else { &uniform.ty };
        let named = match *element {
            Type::Struct(block) if unit.is_block(element) => block,
            _ => symbol,
        };
        let mut pending =
            vec![Slot { symbol, name: uniform.name.to_string(), glsl: glsl_name(unit, named), ty: uniform.ty.clone() }];
        let full = slots.len() + MEMBER_LIMIT;
        for _ in 0..PART_LIMIT {
            if slots.len() == full {
                break;
            }
            let Some(slot) = pending.pop() else { break };
            let part = |name: &str, glsl: &str, ty: &Type| Slot {
                symbol,
                name: slot.name.clone() + name,
                glsl: slot.glsl.clone() + glsl,
                ty: ty.clone(),
            };
            match &slot.ty {
                Type::Struct(id) => pending.extend(unit.tree[*id].members.iter().rev().map(|field| {
                    part(
                        &format!(".{}", unit.tree[*field].name),
                        &format!(".{}", glsl_name(unit, *field)),
                        &unit.tree[*field].ty,
                    )
                })),
                Type::Array(element, Some(length)) if slot.ty.scalars().is_none() => {
                    let indices = (0..(*length).min(MEMBER_LIMIT as u32)).rev().map(|at| format!("[{at}]"));
                    pending.extend(indices.map(|index| part(&index, &index, element)));
                }
                _ => slots.push(slot),
            }
        }
    }
    slots
}
