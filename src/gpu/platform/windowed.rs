//! Contexts on the display server, by glutin. Any of them can draw into a window that has their configuration.
#![allow(unsafe_code)]

#[cfg(windows)]
use super::hidden_window::HiddenWindow;
use glutin::config::Config;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use std::ffi::{CStr, c_void};
use std::sync::Arc;
use winit::window::Window;

#[derive(Clone)]
pub struct Display {
    pub config: Config,
    pub window: Arc<Window>,
}

pub struct Native {
    pub context: PossiblyCurrentContext,
    /// Not every WGL driver makes a context current with no window.
    #[cfg(windows)]
    hidden: HiddenWindow,
}

// SAFETY: `Context` releases a context before another thread can use it.
unsafe impl Send for Native {}
// SAFETY: the one context that threads share is only ever named as a share group's parent.
unsafe impl Sync for Native {}

pub fn core([major, minor]: [u8; 2]) -> ContextAttributesBuilder {
    let api = ContextApi::OpenGl(Some(Version::new(major, minor)));
    ContextAttributesBuilder::new().with_profile(GlProfile::Core).with_context_api(api)
}

impl Display {
    pub fn create(&self, version: [u8; 2], share: Option<&Native>) -> Result<Native, String> {
        let mut attributes = core(version);
        if let Some(share) = share {
            attributes = attributes.with_sharing(&share.context);
        }
        #[cfg(windows)]
        let hidden = HiddenWindow::open()?;
        // glutin gives it the pixel format of the configuration.
        #[cfg(windows)]
        let window = Some(raw_window_handle::Win32WindowHandle::new(hidden.handle).into());
        #[cfg(not(windows))]
        let window = raw_window_handle::HasWindowHandle::window_handle(&self.window).ok().map(|it| it.as_raw());
        // SAFETY: we keep the window alive.
        let context = unsafe { self.config.display().create_context(&self.config, &attributes.build(window)) };
        Ok(Native {
            context: context.map_err(|error| error.to_string())?.treat_as_possibly_current(),
            #[cfg(windows)]
            hidden,
        })
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.config.display().get_proc_address(name)
    }
}

impl Native {
    pub fn make_current(&self) -> Result<(), String> {
        let made = match &self.context {
            #[cfg(not(target_os = "macos"))]
            PossiblyCurrentContext::Egl(context) => context.make_current_surfaceless(),
            #[cfg(not(any(windows, target_os = "macos")))]
            PossiblyCurrentContext::Glx(context) => context.make_current_surfaceless(),
            #[cfg(windows)]
            PossiblyCurrentContext::Wgl(context) => {
                use glutin::context::{AsRawContext, RawContext};
                let RawContext::Wgl(raw) = context.raw_context() else { unreachable!("it is WGL's") };
                // SAFETY: the context is alive.
                return unsafe { self.hidden.make_current(raw.cast_mut()) };
            }
            #[cfg(target_os = "macos")]
            PossiblyCurrentContext::Cgl(context) => context.make_current_surfaceless(),
        };
        made.map_err(|error| error.to_string())
    }

    pub fn release(&self) {
        // On failure it stays current, and the next thread to want it is told so.
        let _ = self.context.make_not_current_in_place();
    }
}
