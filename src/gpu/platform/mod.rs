//! Core contexts with no visible window, for each system.
//!
//! Each file gives the same few things: `Display::all`, best first; `Display::create`,
//! `make_current` and `function`; a `Native` context that may move between threads while it is
//! not current; and `ADVICE`.

#[cfg_attr(target_os = "macos", path = "cgl.rs")]
#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "egl.rs")]
mod system;

pub use system::{ADVICE, Display, Native};
