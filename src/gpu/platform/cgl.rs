//! CGL, called directly: glutin's macOS contexts need a main thread that runs AppKit's loop.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

pub const ADVICE: &str = "OpenGL is part of macOS; update the system, or leave the virtual machine.";

const ALLOW_OFFLINE_RENDERERS: u32 = 96;
const PROFILE: u32 = 99;
/// Gives the highest core version that there is: 4.1 at most.
const PROFILE_CORE: u32 = 0x3200;

#[link(name = "OpenGL", kind = "framework")]
unsafe extern "C" {
    fn CGLChoosePixelFormat(attributes: *const u32, format: *mut *mut c_void, count: *mut i32) -> i32;
    fn CGLReleasePixelFormat(format: *mut c_void);
    fn CGLCreateContext(format: *mut c_void, share: *mut c_void, context: *mut *mut c_void) -> i32;
    fn CGLReleaseContext(context: *mut c_void);
    fn CGLSetCurrentContext(context: *mut c_void) -> i32;
}

pub struct Display(*mut c_void);
pub struct Native(*mut c_void);

// SAFETY: a pixel format never changes, and CGL counts its references atomically.
unsafe impl Send for Display {}
// SAFETY: as above.
unsafe impl Sync for Display {}
// SAFETY: `Context` releases a context before another thread can use it.
unsafe impl Send for Native {}
// SAFETY: the one context that threads share is only ever named as a share group's parent.
unsafe impl Sync for Native {}

fn check(status: i32) -> Result<(), String> {
    if status == 0 { Ok(()) } else { Err(format!("CGL error {status}")) }
}

impl Display {
    pub fn all() -> Result<impl Iterator<Item = Result<Self, String>>, String> {
        let (mut format, mut count) = (null_mut(), 0);
        let attributes = [PROFILE, PROFILE_CORE, ALLOW_OFFLINE_RENDERERS, 0];
        // SAFETY: the list ends with 0, and both results point to live variables.
        check(unsafe { CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut count) })?;
        Ok((!format.is_null()).then(|| Ok(Self(format))).into_iter())
    }

    /// The pixel format has settled the version.
    pub fn create(&self, _version: [u8; 2], share: Option<&Native>) -> Result<Native, String> {
        let mut context = null_mut();
        // SAFETY: the format and the shared context are alive.
        check(unsafe { CGLCreateContext(self.0, share.map_or(null_mut(), |share| share.0), &mut context) })?;
        Ok(Native(context))
    }

    pub fn make_current(&self, context: &Native) -> Result<(), String> {
        // SAFETY: the context is alive.
        check(unsafe { CGLSetCurrentContext(context.0) })
    }

    pub fn release(&self, _context: &Native) {
        // SAFETY: null means no context.
        unsafe { CGLSetCurrentContext(null_mut()) };
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        // SAFETY: the name ends with a NUL. The framework is linked, so the default search finds its functions.
        unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // SAFETY: this is our one reference.
        unsafe { CGLReleasePixelFormat(self.0) }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: this is our one reference.
        unsafe { CGLReleaseContext(self.0) }
    }
}
