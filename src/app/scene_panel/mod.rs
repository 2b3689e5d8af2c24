//! The Scene panel.
