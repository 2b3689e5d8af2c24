//! End-to-end tests: editing.
