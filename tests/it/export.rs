//! End-to-end tests: export.
