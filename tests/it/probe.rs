//! End-to-end tests: probe.
