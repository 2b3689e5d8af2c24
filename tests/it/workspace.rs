//! The workspace with no window: opening, editing, saving, switching and crashing.

mod comparing;
mod crashes;
mod files;
mod objects;
mod projects;
pub mod rig;
pub mod sections;
