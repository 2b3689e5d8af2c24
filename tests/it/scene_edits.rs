//! Scenes that are made and changed from the window.

mod making;
mod text;
