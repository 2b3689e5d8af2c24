//! The names of files, between quotation marks.

use super::completion::{best, item};
use super::{CompletionKind, Completions};
use crate::source::{Files, Place, file_name, normalize};
use crate::text::motion::line_at;

/// `None` unless the caret is in the name that follows an `#include "`.
pub fn complete_include(at: &Place, text: &str, files: &dyn Files) -> Option<Completions> {
    let head = text.get(line_at(text, at.range.start).start..at.range.start)?;
    let directive = head.trim_start().strip_prefix('#')?.trim_start();
    let written = directive.strip_prefix("include")?.trim_start().strip_prefix('"')?;
    (!written.contains('"')).then(|| complete_path(at, written, files))
}

/// `written` ends at the caret, and leads from the folder of the caret's file.
pub(super) fn complete_path(at: &Place, written: &str, files: &dyn Files) -> Completions {
    let (folder, typed) = written.split_at(written.rfind('/').map_or(0, |slash| slash + 1));
    let entries = files.list(&normalize(&at.path.with_file_name("").join(folder))).unwrap_or_default();
    let named = entries.into_iter().filter(|entry| *entry != at.path).map(|entry| (file_name(&entry), entry));
    let shown = best(named.filter(|(name, _)| !name.starts_with('.')), typed, |it| it.0.as_str());
    let items = shown.into_iter().map(|(name, entry)| {
        let slash = if files.list(&entry).is_ok() { "/" } else { "" };
        item(&format!("{name}{slash}"), CompletionKind::Path, "", "")
    });
    Completions { replace: Place::new(&at.path, at.range.start - typed.len()..at.range.start), items: items.collect() }
}
