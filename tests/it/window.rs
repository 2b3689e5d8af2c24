//! The window, by behaviour: through egui_kittest with the real engine, and for real under Xvfb.

mod comparing;
pub mod driver;
mod pages;
mod probing;
#[cfg(all(target_os = "linux", feature = "devices"))]
pub mod pulse;
#[cfg(all(target_os = "linux", feature = "devices"))]
mod recording;
mod running;
mod saving_as;
mod scenes;
#[cfg(target_os = "linux")]
mod screen;
#[cfg(target_os = "linux")]
mod second_screen;
pub mod shell;
mod tracing;
#[cfg(target_os = "linux")]
pub mod xvfb;
