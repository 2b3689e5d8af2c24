//! Scenes that are made and changed from the window.

mod adding;
mod files;
mod making;
mod text;
