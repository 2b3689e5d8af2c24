//! Edits on tokens.
