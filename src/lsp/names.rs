//! Questions about names: hover, definitions, references, rename and the outline.

use super::answers::{Answer, Context, Unanswered};
use super::positions::{Locator, workspace_edit};
use crate::build::Build;
use crate::language::{self, Heading, HeadingKind};
use crate::project::absolute;
use crate::source::Place;
use crate::workspace::{Analysis, includers};
use gen_lsp_types as lsp;

pub fn hover(cx: Context, asked: lsp::TextDocumentPositionParams) -> Answer<lsp::Hover> {
    let (analysis, at) = cx.at(&asked)?;
    let found = language::hover(analysis, &at).ok_or(Unanswered::Nothing)?;
    let value = format!("```glsl\n{}\n```\n{}", found.code, as_markdown(&found.help));
    let contents = lsp::Contents::MarkupContent(lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value });
    Ok(lsp::Hover { contents, range: cx.locator(analysis).range(&found.place) })
}

/// A comment stays text: it makes no link, and loads no picture.
fn as_markdown(text: &str) -> String {
    let escaped = |letter: char| ["\\*[]<>`".contains(letter).then_some('\\'), Some(letter)];
    text.chars().flat_map(escaped).flatten().collect()
}

pub fn definition(cx: Context, asked: lsp::TextDocumentPositionParams) -> Answer<Option<lsp::Location>> {
    let (analysis, at) = cx.at(&asked)?;
    Ok(language::definition(analysis, &at).and_then(|place| cx.locator(analysis).locate(&place)))
}

/// Asks a question at the caret, and then at the name's declaration in every other shader that shares it.
fn everywhere(
    cx: Context,
    analysis: &Analysis,
    at: &Place,
    question: impl Fn(&Build, &Place) -> Answer<Vec<Place>>,
) -> Answer<Vec<lsp::Location>> {
    let mut found = Vec::new();
    let mut ask = |build: &Build, at: &Place| -> Answer<()> {
        let mut locator = Locator::new(cx.documents, build);
        found.extend(question(build, at)?.iter().filter_map(|place| locator.locate(place)));
        Ok(())
    };
    ask(analysis, at)?;
    if let Some(declared) = language::definition(analysis, at).filter(|it| !it.range.is_empty()) {
        let (path, files, options) = (absolute(&declared.path), cx.documents.overlay(), cx.checks.options());
        let open = cx.checks.all().iter().filter_map(|it| Some((&it.target, it.analysis.as_deref()?)));
        let open = open.filter(|(_, other)| !std::ptr::eq(*other, analysis) && other.has_document(&path));
        let mut others: Vec<_> = open.map(|(target, _)| target.build(options, &files)).collect();
        if analysis.included().contains(&declared.path) {
            others.extend(includers(&path, options, &files).map(|(_, build)| build));
        }
        for build in others.iter().filter(|it| language::definition(it, &declared).as_ref() == Some(&declared)) {
            ask(build, &declared)?;
        }
    }
    found.sort_by(|a, b| (&a.uri, a.range).cmp(&(&b.uri, b.range)));
    found.dedup();
    Ok(found)
}

pub fn references(cx: Context, asked: lsp::ReferenceParams) -> Answer<Vec<lsp::Location>> {
    let (analysis, at) = cx.at(&asked.text_document_position_params)?;
    let mut found = everywhere(cx, analysis, &at, |build, at| Ok(language::references(build, at)))?;
    if !asked.context.include_declaration {
        let declared = definition(cx, asked.text_document_position_params)?;
        found.retain(|location| Some(location) != declared.as_ref());
    }
    Ok(found)
}

pub fn rename(cx: Context, asked: lsp::RenameParams) -> Answer<lsp::WorkspaceEdit> {
    let ((analysis, at), name) = (cx.at(&asked.text_document_position_params)?, &asked.new_name);
    let found =
        everywhere(cx, analysis, &at, |build, at| language::rename(build, at, name).map_err(Unanswered::Refused))?;
    Ok(workspace_edit(found.into_iter().map(|location| (location, name.clone()))))
}

pub fn outline(cx: Context, asked: lsp::DocumentSymbolParams) -> Answer<Vec<lsp::DocumentSymbol>> {
    let mut symbols = Vec::new();
    for (analysis, whole) in cx.whole(&asked.text_document)? {
        let mut locator = cx.locator(analysis);
        symbols.extend(language::outline(analysis, &whole.path).into_iter().filter_map(|it| symbol(it, &mut locator)));
    }
    symbols.sort_by_key(|symbol| symbol.selection_range);
    symbols.dedup_by_key(|symbol| symbol.selection_range);
    Ok(symbols)
}

#[allow(deprecated, reason = "the protocol's type has the field")]
fn symbol(heading: Heading, locator: &mut Locator) -> Option<lsp::DocumentSymbol> {
    let kind = match heading.kind {
        HeadingKind::Function => lsp::SymbolKind::Function,
        HeadingKind::Struct => lsp::SymbolKind::Struct,
        HeadingKind::Field => lsp::SymbolKind::Field,
        HeadingKind::Variable => lsp::SymbolKind::Variable,
        HeadingKind::Constant => lsp::SymbolKind::Constant,
    };
    Some(lsp::DocumentSymbol {
        range: locator.range(&heading.whole)?,
        selection_range: locator.range(&heading.place)?,
        children: Some(heading.parts.into_iter().filter_map(|part| symbol(part, locator)).collect()),
        name: heading.name,
        detail: Some(heading.detail),
        kind,
        tags: None,
        deprecated: None,
    })
}
