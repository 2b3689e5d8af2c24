//! Text in memory: buffers, edits as invertible values, selections, undo and merging.
//!
//! Positions are byte offsets into UTF-8. Line ends stay as the file had them, and a line ends at LF, CRLF or CR.
//! Nothing here knows of the disk, the screen or GLSL's grammar.

mod buffer;
mod compare;
mod history;
mod lines;
mod merge;
pub mod motion;
pub mod number;
mod search;
mod selection;
mod style;
#[cfg(test)]
mod tests;
mod trail;
mod transaction;
mod typing;
mod versions;

pub use buffer::Buffer;
pub use history::UndoStep;
pub use merge::{Collision, Keep, Merged, merge};
pub use search::{PatternError, Query};
pub use selection::{Selection, Selections};
pub use style::{Style, TAB_WIDTH};
pub use trail::Trail;
pub use transaction::{Edit, Transaction};
pub use versions::Versions;
