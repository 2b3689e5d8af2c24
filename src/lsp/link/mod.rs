//! The link between the language server and a window.
//!
//! Each window listens on a socket in a folder that only its user can enter. The server greets each, and joins the one
//! that has its file. It then lends the window its texts and its caret, and gets back edits and values. Messages are
//! lines of JSON. Each end writes on a thread of its own, so that neither ever waits for the other.

mod host;
mod session;
mod socket;

pub use host::Host;
pub use session::{LinkError, News, Session, seek};

use crate::build::Options;
use crate::workspace::{CheckTarget, EditorCommand};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// Only two ends of one release are linked.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// By file: lines from 0, each with its values.
pub type LineValues = BTreeMap<PathBuf, BTreeMap<u32, String>>;

/// To the window.
#[derive(Debug, Serialize, Deserialize)]
pub enum Order {
    /// Comes first. The window says nothing until then.
    Hello {
        release: String,
        file: PathBuf,
    },
    /// Comes second, and takes the window from any other editor.
    Join,
    Text {
        path: PathBuf,
        version: i32,
        text: Arc<str>,
    },
    Open(Opening),
    Command(EditorCommand),
}

/// What to run, unless the window runs `file` already.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening {
    pub file: PathBuf,
    paths: Vec<PathBuf>,
    choice: usize,
    include_folders: Vec<PathBuf>,
    defines: Vec<(String, String)>,
    dialect: Option<String>,
}

impl Opening {
    pub fn new(file: PathBuf, target: &CheckTarget, options: &Options) -> Self {
        let Options { include_folders, defines, dialect, .. } = options.clone();
        Self { file, paths: target.paths.clone(), choice: target.choice, include_folders, defines, dialect }
    }

    fn options(&self) -> Options {
        let Self { choice, include_folders, defines, dialect, .. } = self.clone();
        Options { choice, include_folders, defines, dialect, ..Options::default() }
    }
}

/// From the window.
#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    Welcome {
        has_file: bool,
    },
    /// The text that a file should have, made from this version of it.
    Edit {
        path: PathBuf,
        version: i32,
        text: Arc<str>,
    },
    /// A control has changed a file that the editor has not opened.
    Wants(PathBuf),
    /// At the pinned point.
    Values(LineValues),
    /// Another editor has joined. Nothing follows.
    Replaced,
}
