//! Everything that touches the disk on behalf of the user's text: read, watch, save, recover.
//!
//! A path that starts with `example:` names a built-in example, and reads like any other.

mod disk;
mod document;
mod encoding;
mod entry;
mod examples;
mod journal;
mod overlay;
mod replace;
mod save;
mod saved;
mod sections;
mod status;
mod watcher;

pub use crate::source::is_example;
pub use disk::{Disk, FILE_LIMIT, SOURCE_LIMIT, absolute, read_bytes, read_text, state_folder};
pub use document::{Consent, Document};
pub use encoding::{Encoding, decode};
pub use entry::Unsaved;
pub use examples::{copy_example, example_names, example_of};
pub use journal::{Journal, Receipt};
pub use overlay::Overlay;
pub use save::{SaveError, write_atomically, write_new};
pub use saved::{SavedFiles, Stored};
pub use sections::{Excerpt, Section, find_sections};
pub use watcher::{FileChange, WatchError, Watcher, Writing};
