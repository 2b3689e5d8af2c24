//! A running page to a scene. docs/capture.md is the user's view of it, and [`Session`] the way in.
//!
//! The user's browser runs the page with the hook of `assets/capture`, which logs each WebGL frame. One frame comes
//! back through the debugging pipe, and is written as an ordinary scene. All that comes from the page is untrusted:
//! `frame` checks it, and none of it ever names a file.

mod browser;
mod connection;
mod error;
mod events;
mod folder;
mod frame;
mod hook;
mod page;
mod process;
mod scene;
mod server;
mod session;
pub mod sources;

pub use browser::find_browser;
pub use connection::Cancel;
pub use error::Error;
pub use folder::check_folder;
pub use frame::{Frame, ObjectId, ProgramId};
pub use page::Page;
pub use scene::{Origin, write as write_scene};
pub use session::{Captured, Options, PageObject, Session, Uniforms};

/// Text from a page, made fit for one line of a terminal or a scene.
fn printable(text: &str) -> String {
    const LONGEST: usize = 300;
    text.chars().take(LONGEST).map(|it| if it.is_control() { ' ' } else { it }).collect()
}
