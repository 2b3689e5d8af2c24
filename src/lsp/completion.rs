//! Help while typing: completion and signatures.

use super::answers::{Answer, Context, Unanswered, is_in_shader};
use super::positions::units;
use crate::language::{self, Completion, CompletionKind, Completions};
use crate::source::{Place, extension};
use crate::workspace::Analysis;
use gen_lsp_types as lsp;
use std::path::Path;

pub fn list(cx: Context, asked: lsp::TextDocumentPositionParams) -> Answer<lsp::CompletionList> {
    let (path, document) = cx.document(&asked.text_document)?;
    let (text, offset) = (document.lines.text(), document.lines.offset(asked.position));
    let (check, at) = (cx.check_at(&path, offset).ok_or(Unanswered::Nothing)?, Place::new(&path, offset..offset));
    let files = cx.documents.overlay();
    let found = if extension(&path) == "ron" {
        language::complete_scene(&at, text, &files, check.sound.as_ref().map(|it| &*it.build))
    } else if let Some(found) = language::complete_include(&at, text, &files) {
        Some(found)
    } else if text[..offset].ends_with(['"', '/']) {
        // These open the list only for a file's name.
        None
    } else if let Some(found) =
        check.analysis.as_ref().filter(|_| !check.is_built).and_then(|it| ahead(cx, it, &at, text))
    {
        Some(found)
    } else {
        let (analysis, at) = cx.at(&asked)?;
        language::complete(analysis, &at)
    };
    let Completions { replace, items } = found.ok_or(Unanswered::Nothing)?;
    let range = document.lines.range(&replace.range);
    let items = items.into_iter().enumerate().map(|(rank, item)| convert(item, rank, range)).collect();
    // It holds only the best for the word so far.
    Ok(lsp::CompletionList { is_incomplete: true, items, ..Default::default() })
}

/// From the last build, if no other file has changed since.
fn ahead(cx: Context, analysis: &Analysis, at: &Place, text: &str) -> Option<Completions> {
    let is_as_built = |path: &Path, now: &str| {
        path == at.path || analysis.spelling_of(path).is_none_or(|spelled| analysis.text_ref(spelled) == Some(now))
    };
    let at = Place::new(analysis.spelling_of(&at.path)?, at.range.clone());
    let others_are_as_built = cx.documents.0.iter().all(|(path, document)| is_as_built(path, document.lines.text()));
    (others_are_as_built && is_in_shader(analysis, &at)).then(|| language::complete_ahead(analysis, &at, text))?
}

fn convert(
    Completion { label, kind, detail, help }: Completion,
    rank: usize,
    range: lsp::Range,
) -> lsp::CompletionItem {
    let kind = match kind {
        CompletionKind::Variable => lsp::CompletionItemKind::Variable,
        CompletionKind::Member => lsp::CompletionItemKind::Field,
        CompletionKind::Function => lsp::CompletionItemKind::Function,
        CompletionKind::Macro => lsp::CompletionItemKind::Constant,
        CompletionKind::Keyword => lsp::CompletionItemKind::Keyword,
        CompletionKind::Path => lsp::CompletionItemKind::File,
    };
    lsp::CompletionItem {
        text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(lsp::TextEdit { range, new_text: label.clone() })),
        label,
        kind: Some(kind),
        detail: (!detail.is_empty()).then_some(detail),
        documentation: documentation(&help),
        sort_text: Some(format!("{rank:03}")),
        ..Default::default()
    }
}

fn documentation(help: &str) -> Option<lsp::Documentation> {
    (!help.is_empty()).then(|| lsp::Documentation::String(help.into()))
}

pub fn signatures(cx: Context, asked: lsp::TextDocumentPositionParams) -> Answer<lsp::SignatureHelp> {
    let (analysis, at) = cx.at(&asked)?;
    let found = language::signature_help(analysis, &at).ok_or(Unanswered::Nothing)?;
    let convert = |signature: &language::Signature| {
        let offset = |at: usize| units(&signature.label[..at]);
        let parameters = signature.parameters.iter().map(|bytes| lsp::ParameterInformation {
            label: lsp::ParameterInformationLabel::Tuple((offset(bytes.start), offset(bytes.end))),
            documentation: None,
        });
        lsp::SignatureInformation {
            label: signature.label.clone(),
            documentation: documentation(&found.help),
            parameters: Some(parameters.collect()),
            active_parameter: None,
        }
    };
    Ok(lsp::SignatureHelp {
        signatures: found.signatures.iter().map(convert).collect(),
        active_signature: Some(found.active as u32),
        active_parameter: Some(lsp::ActiveParameter::Int(found.argument as u32)),
    })
}
