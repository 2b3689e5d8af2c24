//! End-to-end tests: dialects.
