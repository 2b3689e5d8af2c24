//! Core contexts: with no visible window, for each system, or for a window of ours.
//!
//! Each file gives the same few things: `Display::create`, `make_current` and `function`, and a `Native` context that
//! may move between threads while it is not current. A system's also gives `Display::all`, best first, and `ADVICE`.

#[cfg(windows)]
mod hidden_window;
#[cfg_attr(target_os = "macos", path = "cgl.rs")]
#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "egl.rs")]
mod system;
pub mod windowed;

use std::ffi::{CStr, c_void};
pub use system::ADVICE;

pub enum Display {
    Hidden(system::Display),
    Windowed(windowed::Display),
}

/// It is only ever given to the display that made it.
pub enum Native {
    Hidden(system::Native),
    Windowed(windowed::Native),
}

impl Display {
    /// Those that need no window, best first.
    pub fn all() -> Result<impl Iterator<Item = Result<Self, String>>, String> {
        Ok(system::Display::all()?.map(|display| display.map(Self::Hidden)))
    }

    pub fn create(&self, version: [u8; 2], share: Option<&Native>) -> Result<Native, String> {
        match self {
            Self::Hidden(display) => display.create(version, share.map(Native::hidden)).map(Native::Hidden),
            Self::Windowed(display) => display.create(version, share.map(Native::windowed)).map(Native::Windowed),
        }
    }

    pub fn make_current(&self, context: &Native) -> Result<(), String> {
        match self {
            Self::Hidden(display) => display.make_current(context.hidden()),
            Self::Windowed(_) => context.windowed().make_current(),
        }
    }

    pub fn release(&self, context: &Native) {
        match self {
            Self::Hidden(display) => display.release(context.hidden()),
            Self::Windowed(_) => context.windowed().release(),
        }
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        match self {
            Self::Hidden(display) => display.function(name),
            Self::Windowed(display) => display.function(name),
        }
    }
}

impl Native {
    fn hidden(&self) -> &system::Native {
        let Self::Hidden(context) = self else { unreachable!("this context is a window's") };
        context
    }

    pub fn windowed(&self) -> &windowed::Native {
        let Self::Windowed(context) = self else { unreachable!("this context is no window's") };
        context
    }
}
