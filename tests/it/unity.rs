//! End-to-end tests: unity.
