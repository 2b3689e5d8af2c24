//! Answers about code, for the editor: completion, signatures, hover, definitions, references, rename and an outline.
//!
//! Each takes a [`Build`] and a caret in that build's text, and works on half-typed code.

mod completion;
mod graph;
mod hover;
mod names;
mod outline;
mod paths;
mod scene;
mod signature;

pub use completion::{Completion, CompletionKind, Completions, complete, complete_ahead};
pub use graph::Graph;
pub use hover::{Hover, hover};
pub use names::{definition, references, rename};
pub use outline::{Heading, HeadingKind, outline};
pub use paths::complete_include;
pub use scene::complete_scene;
pub use signature::{Signature, SignatureHelp, signature_help};

use crate::build::Build;
use crate::source::Place;
use crate::syntax::{Span, SymbolId, SymbolKind, Unit};

/// Each stage in the language that the user wrote it in.
fn units(build: &Build) -> impl Iterator<Item = &Unit> {
    build.units().map(|unit| unit.code.original.as_deref().unwrap_or(unit))
}

/// A caret in one stage's tokens.
#[derive(Clone, Copy)]
struct Caret<'a> {
    unit: &'a Unit,
    span: Span,
    /// The last token that starts before the caret.
    before: Option<usize>,
}

impl<'a> Caret<'a> {
    /// In the stage whose code is nearest, since a page holds several.
    fn new(build: &'a Build, at: &Place) -> Option<Self> {
        let in_each = units(build).filter_map(|unit| {
            let span = unit.code.sources.span(at)?;
            let spelled = || unit.code.tokens.iter().enumerate().filter(|(_, it)| it.span.file == span.file);
            let before = spelled()
                .filter(|(_, it)| it.span.start < span.start)
                .max_by_key(|(_, it)| it.span.start)
                .map(|(at, _)| at);
            let distance = spelled()
                .map(|(_, it)| it.span.start.saturating_sub(span.start).max(span.start.saturating_sub(it.span.end)))
                .min();
            Some((distance.unwrap_or(u32::MAX), Self { unit, span, before }))
        });
        in_each.min_by_key(|(distance, _)| *distance).map(|(_, caret)| caret)
    }

    /// The word that the caret is in or beside.
    fn word(&self) -> Option<usize> {
        self.unit.code.tokens.iter().position(|token| token.is_word() && token.span.covers(self.span))
    }
}

/// A symbol as its declaration reads.
fn declaration(unit: &Unit, id: SymbolId) -> String {
    let symbol = &unit.tree[id];
    let plain = format!("{} {}", unit.tree.type_name(&symbol.ty), symbol.name);
    match symbol.kind {
        SymbolKind::Function => format!(
            "{plain}({})",
            symbol.members.iter().map(|it| declaration(unit, *it)).collect::<Vec<_>>().join(", ")
        ),
        SymbolKind::Struct | SymbolKind::Block => format!("struct {}", symbol.name),
        SymbolKind::Uniform => format!("uniform {plain}"),
        SymbolKind::Input => format!("in {plain}"),
        SymbolKind::Output | SymbolKind::Parameter { reads: false, .. } => format!("out {plain}"),
        SymbolKind::Parameter { writes: true, .. } => format!("inout {plain}"),
        _ if symbol.constant => format!("const {plain}"),
        _ => plain,
    }
}

/// The comment after a declaration on its line, or else on the line above.
fn comment_on(unit: &Unit, id: SymbolId) -> String {
    let span = unit.code.tokens[unit.tree[id].token].span;
    let Some(file) = unit.code.sources.0.get(span.file as usize) else { return String::new() };
    let (before, after) = file.text.split_at(span.start as usize);
    let (before, after) = (
        &before[before.floor_char_boundary(before.len().saturating_sub(400))..],
        &after[..after.floor_char_boundary(400)],
    );
    let trailing = after.lines().next().and_then(|line| line.split_once("//")).map(|(_, comment)| comment);
    let above = || before.rsplit('\n').nth(1)?.trim().strip_prefix("//");
    let is_parameter = matches!(unit.tree[id].kind, SymbolKind::Parameter { .. });
    trailing.or_else(above).filter(|_| !is_parameter).unwrap_or_default().trim().into()
}

#[cfg(test)]
mod tests;
