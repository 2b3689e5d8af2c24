//! Why a mesh or a picture cannot be had.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    /// The file is damaged, or past a limit.
    #[error("{}{}: {reason}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Invalid { path: PathBuf, line: Option<usize>, reason: String },
    /// A valid glTF file, which cannot be drawn rightly without an extension that is not read.
    #[error("{}: the model needs {extension}, which Fescue does not read: export it without that", path.display())]
    Unsupported { path: PathBuf, extension: String },
    /// A mesh that comes from no file cannot be made as asked.
    #[error("{0}")]
    Generated(String),
}

/// The engine passes faults on as sentences.
impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.to_string()
    }
}

/// What a reader found wrong, before it is known in which file.
#[derive(Debug, PartialEq)]
pub(super) struct ParseError {
    pub line: Option<usize>,
    pub message: String,
    /// The required extension that stops the reading, if that is what does.
    pub extension: Option<String>,
}

impl ParseError {
    pub fn at(line: impl Into<Option<usize>>, message: impl Into<String>) -> Self {
        Self { line: line.into(), message: message.into(), extension: None }
    }

    pub fn needing(extension: &str) -> Self {
        Self { line: None, message: String::new(), extension: Some(extension.into()) }
    }

    pub fn within(self, path: &Path) -> Error {
        match self.extension {
            Some(extension) => Error::Unsupported { path: path.into(), extension },
            None => Error::Invalid { path: path.into(), line: self.line, reason: self.message },
        }
    }
}

impl<T: Into<String>> From<T> for ParseError {
    fn from(message: T) -> Self {
        Self::at(None, message)
    }
}
