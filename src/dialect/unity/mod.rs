//! Unity.
