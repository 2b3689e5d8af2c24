//! Shader hosts.
