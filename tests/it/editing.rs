//! The code pane and its documents, driven by keys and the pointer.

mod documents;
mod knowing;
mod numbers;
mod pane;
mod typing;
