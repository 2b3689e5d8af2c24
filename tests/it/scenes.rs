//! End-to-end tests: scenes.
