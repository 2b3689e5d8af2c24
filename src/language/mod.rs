//! Answers about code, for the editor.
