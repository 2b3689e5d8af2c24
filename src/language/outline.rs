//! What a file declares at its top level.

use super::hover::definition_of;
use super::{declaration, units};
use crate::build::Build;
use crate::source::Place;
use crate::syntax::{SymbolId, SymbolKind, Unit};
use std::path::Path;

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub name: String,
    pub kind: HeadingKind,
    /// Its declaration.
    pub detail: String,
    /// Of the name.
    pub place: Place,
    /// It covers `place`.
    pub whole: Place,
    /// A struct's fields.
    pub parts: Vec<Heading>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadingKind {
    Function,
    Struct,
    Field,
    Variable,
    /// A macro too.
    Constant,
}

/// In the order of the text.
pub fn outline(build: &Build, path: &Path) -> Vec<Heading> {
    let mut headings = Vec::new();
    for unit in units(build) {
        let Some(file) = unit.code.sources.find(path) else { continue };
        let symbols = unit.tree.globals().filter(|(_, it)| unit.code.tokens[it.token].span.file == file);
        headings.extend(symbols.filter_map(|(id, _)| heading(unit, id)));
        let macros = unit.code.directives.macros.iter().filter(|it| it.name.span.file == file);
        headings.extend(macros.filter_map(|defined| {
            let place = unit.code.sources.place(defined.name.span)?;
            let (name, detail) = (defined.name.text.to_string(), definition_of(defined));
            Some(Heading { name, kind: HeadingKind::Constant, detail, whole: place.clone(), place, parts: Vec::new() })
        }));
    }
    headings.sort_by_key(|heading| heading.place.range.start);
    headings.dedup_by_key(|heading| heading.place.range.start);
    headings
}

fn heading(unit: &Unit, id: SymbolId) -> Option<Heading> {
    let symbol = &unit.tree[id];
    let place = unit.spelling(symbol.token).filter(|_| !symbol.name.is_empty())?;
    let kind = match symbol.kind {
        SymbolKind::Function => HeadingKind::Function,
        SymbolKind::Struct | SymbolKind::Block => HeadingKind::Struct,
        SymbolKind::Field => HeadingKind::Field,
        _ if symbol.constant => HeadingKind::Constant,
        _ => HeadingKind::Variable,
    };
    let tokens = if kind == HeadingKind::Field { &symbol.declarator } else { &unit.tree[symbol.statement].tokens };
    let whole = unit.place_of(tokens.clone()).filter(|whole| whole.covers(&place)).unwrap_or_else(|| place.clone());
    let fields = symbol.members.iter().filter(|_| kind == HeadingKind::Struct);
    let parts = fields.filter_map(|field| heading(unit, *field)).filter(|field| whole.covers(&field.whole)).collect();
    Some(Heading { name: symbol.name.to_string(), kind, detail: declaration(unit, id), place, whole, parts })
}
