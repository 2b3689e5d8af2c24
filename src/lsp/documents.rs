//! The texts that the editor has open.

use super::positions::Lines;
use crate::project::{Overlay, absolute, state_folder};
use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Document {
    /// As the editor spells it.
    pub uri: lsp::Uri,
    pub version: i32,
    pub lines: Lines,
}

impl Document {
    pub fn apply(&mut self, change: Change) {
        let text = match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let mut text = self.lines.text().to_string();
                text.replace_range(self.lines.bytes(part.range), &part.text);
                text
            }
        };
        self.lines = Lines::new(text.into());
    }
}

/// A text that has never been saved is a shader in a folder that does not exist.
pub fn path_of(uri: &lsp::Uri) -> PathBuf {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => absolute(&path),
        // On Windows, a path with no drive is on the current one.
        Err(()) if uri.scheme() == "file" && !uri.has_host() => {
            absolute(Path::new(&*percent_decode_str(uri.path()).decode_utf8_lossy()))
        }
        _ => {
            let name = utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC);
            absolute(&state_folder().join(format!("untitled/{name}.glsl")))
        }
    }
}

#[derive(Default)]
pub struct Documents(pub BTreeMap<PathBuf, Document>);

impl Documents {
    pub fn get(&self, path: &Path) -> Option<&Document> {
        self.0.get(path)
    }

    pub fn uri_of(&self, path: &Path) -> Option<lsp::Uri> {
        self.get(path).map(|document| document.uri.clone()).or_else(|| lsp::Uri::from_file_path(path).ok())
    }

    /// These texts over the disk as it is now.
    pub fn overlay(&self) -> Overlay {
        let mut overlay = Overlay::default();
        self.0.iter().for_each(|(path, document)| overlay.insert(path, document.lines.text().clone()));
        overlay
    }
}
