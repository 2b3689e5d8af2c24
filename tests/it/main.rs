//! End-to-end tests, in one binary so that they link once.

mod audio;
mod capture;
mod connected;
mod core;
mod cost;
mod dialects;
mod editing;
mod engine;
mod export;
mod files;
mod guard;
mod includes;
mod layers;
mod models;
mod motion;
mod probe;
mod raw_scenes;
mod scene_edits;
mod scenes;
mod settings;
mod sources;
pub mod support;
mod trace;
mod unity;
mod values;
mod window;
mod workspace;
