//! The language server, and its link to a window.
//!
//! It works nothing out itself. A [`Checker`](crate::workspace::Checker) builds and compiles the editor's text, `language`
//! answers from those builds, and this module turns bytes into the protocol's lines and UTF-16 units.

mod answers;
mod checks;
mod completion;
mod diagnostics;
mod documents;
pub mod link;
mod names;
mod positions;
mod server;
mod swatches;
mod window;

pub use server::{ServeError, serve};
