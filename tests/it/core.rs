//! End-to-end tests: core.
