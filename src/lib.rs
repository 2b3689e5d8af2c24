//! Fescue, a live-coding GLSL editor. docs/architecture.md gives the modules and their rules.

#[cfg(target_os = "linux")]
mod allocator;
pub mod asset;
pub mod build;
pub mod capture;
pub mod cli;
pub mod controller;
pub mod dialect;
pub mod engine;
pub mod export;
pub mod gpu;
pub mod language;
pub mod lsp;
pub mod media;
pub mod plan;
pub mod project;
pub mod rewrite;
pub mod scene;
pub mod source;
pub mod syntax;
pub mod text;
pub mod ui;
pub mod workspace;
