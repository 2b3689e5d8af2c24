//! Makes images and storage blocks fit what the engine binds.

use super::Edits;
use crate::syntax::{Role, StmtKind, SymbolKind, Type, Unit};

/// Whether it is one of `image2D` and its kin.
pub fn is_image(ty: &Type) -> bool {
    matches!(ty.element(), Type::Opaque(name) if name.contains("image"))
}

/// The `buffer` of each storage block.
pub fn storage_keywords(unit: &Unit) -> impl Iterator<Item = usize> {
    let blocks = unit.tree.globals().filter(|(_, it)| it.kind == SymbolKind::Block);
    blocks.filter_map(|(_, block)| match &unit.tree[block.statement].kind {
        StmtKind::Declaration { qualifiers, .. } => qualifiers.clone().find(|at| unit.text(*at) == "buffer"),
        _ => None,
    })
}

/// With `is_read_back`, instruments may read what the code only writes.
pub(super) fn prepare(edits: &mut Edits, is_read_back: bool) {
    let (unit, tree) = (edits.unit, &edits.unit.tree);
    let keywords: Vec<_> = storage_keywords(unit).collect();
    if !keywords.is_empty() {
        // The default, `shared`, and `packed` leave the layout to the driver, and then no table could be read.
        edits.header += "layout(std430) buffer;\n";
    }
    let top_level = tree.statements.iter().filter(|it| it.parent.is_none());
    for block in top_level.filter(|it| keywords.iter().any(|keyword| it.tokens.contains(keyword))) {
        for token in block.tokens.clone().filter(|token| tree.roles[*token] == Role::None) {
            match unit.text(token) {
                "shared" | "packed" => edits.replace(token, "std430"),
                "writeonly" if is_read_back => edits.replace(token, ""),
                _ => {}
            }
        }
    }
    // Bonzomatic's template declares its images whether they are used or not, and an old driver would refuse them.
    for (id, image) in tree.globals().filter(|(_, it)| is_image(&it.ty) && unit.is_understood()) {
        let is_named = tree.roles[image.token + 1..].contains(&Role::Symbol(id));
        if !is_named && tree.variables(image.statement).len() == 1 {
            edits.cut(tree[image.statement].tokens.clone(), "");
        }
    }
}
