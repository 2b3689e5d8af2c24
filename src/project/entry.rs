//! One file in the journal: a line of JSON, the unsaved text, and then the text that it began from.
//!
//! Every later release must read version 1. An entry of an unknown version is left alone.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsaved {
    pub text: Arc<str>,
    /// The saved text that the edits were made to, for merging if the file has changed since.
    pub base: Arc<str>,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Header {
    version: u32,
    path: String,
    text_bytes: usize,
}

/// By rename, so that a kill leaves the entry before. Only its owner can read it, whoever can read the file itself.
pub(super) fn write(file: &Path, subject: &Path, unsaved: &Unsaved) -> io::Result<()> {
    let header = Header { version: VERSION, path: subject.to_string_lossy().into(), text_bytes: unsaved.text.len() };
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    for part in [&serde_json::to_string(&header)?, "\n", &unsaved.text, &unsaved.base] {
        draft.write_all(part.as_bytes())?;
    }
    fs::rename(draft.path(), file)?;
    draft.disable_cleanup(true);
    Ok(())
}

fn open(file: &Path) -> Option<(Header, BufReader<File>)> {
    let (mut reader, mut line) = (BufReader::new(File::open(file).ok()?), String::new());
    reader.read_line(&mut line).ok()?;
    serde_json::from_str(&line).ok().filter(|header: &Header| header.version == VERSION).map(|header| (header, reader))
}

/// The file that an entry is for.
pub(super) fn subject(file: &Path) -> Option<PathBuf> {
    Some(open(file)?.0.path.into())
}

pub(super) fn read(file: &Path) -> Option<Unsaved> {
    let ((header, mut reader), mut rest) = (open(file)?, String::new());
    reader.read_to_string(&mut rest).ok()?;
    let (text, base) = rest.split_at_checked(header.text_bytes)?;
    Some(Unsaved { text: text.into(), base: base.into() })
}
