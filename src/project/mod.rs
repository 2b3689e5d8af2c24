//! Everything that touches the disk on behalf of the user's text: read, watch, save, recover.
//!
//! A path that starts with `example:` names a built-in example, and reads like any other.

mod disk;
mod encoding;
mod examples;
mod overlay;

pub use disk::{Disk, FILE_LIMIT, SOURCE_LIMIT, absolute, read_bytes, read_text, state_folder};
pub use encoding::{Encoding, decode};
pub use examples::{copy_example, example_names, example_of, is_example};
pub use overlay::Overlay;
