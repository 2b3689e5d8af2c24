//! WGL on hidden windows, called directly: glutin leaves making the window to its caller.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::io::Error;
use std::ptr::{null, null_mut};
use std::sync::mpsc;

pub const ADVICE: &str = "Install the driver from your graphics card's maker (NVIDIA, AMD or Intel), or the \
    \"OpenCL, OpenGL, and Vulkan Compatibility Pack\" from the Microsoft Store.";

type Handle = *mut c_void;
type CreateContext = unsafe extern "system" fn(device: Handle, share: Handle, attributes: *const i32) -> Handle;

/// `PIXELFORMATDESCRIPTOR`, with the fields that stay 0 run together.
#[repr(C)]
struct PixelFormat {
    size: u16,
    version: u16,
    flags: u32,
    pixel_type: u8,
    colour_bits: u8,
    rest: [u8; 30],
}

const DRAW_TO_WINDOW_WITH_OPENGL: u32 = 0x04 | 0x20;
/// `WS_POPUP`, `WS_CLIPSIBLINGS` and `WS_CLIPCHILDREN`, without `WS_VISIBLE`.
const HIDDEN: u32 = 0x8600_0000;
const MAJOR_VERSION: i32 = 0x2091;
const MINOR_VERSION: i32 = 0x2092;
const PROFILE: i32 = 0x9126;
const CORE: i32 = 1;

#[link(name = "user32")]
unsafe extern "system" {
    fn CreateWindowExA(
        extended_style: u32,
        class: *const c_char,
        title: *const c_char,
        style: u32,
        x: i32,
        y: i32,
        width: i32,
        height: i32,
        parent: Handle,
        menu: Handle,
        instance: Handle,
        parameter: Handle,
    ) -> Handle;
    fn GetDC(window: Handle) -> Handle;
    fn GetMessageA(message: *mut [u64; 6], window: Handle, first: u32, last: u32) -> i32;
    fn DispatchMessageA(message: *const [u64; 6]) -> isize;
}

#[link(name = "gdi32")]
unsafe extern "system" {
    fn ChoosePixelFormat(device: Handle, format: *const PixelFormat) -> i32;
    fn SetPixelFormat(device: Handle, index: i32, format: *const PixelFormat) -> i32;
}

#[link(name = "opengl32")]
unsafe extern "system" {
    fn wglCreateContext(device: Handle) -> Handle;
    fn wglDeleteContext(context: Handle) -> i32;
    fn wglMakeCurrent(device: Handle, context: Handle) -> i32;
    fn wglGetProcAddress(name: *const c_char) -> *const c_void;
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleA(name: *const c_char) -> Handle;
    fn GetProcAddress(module: Handle, name: *const c_char) -> *const c_void;
}

pub struct Display {
    device: Handle,
    create: CreateContext,
}

pub struct Native(Handle);

// SAFETY: WGL lets several threads each make a context of their own current on one device context.
unsafe impl Send for Display {}
// SAFETY: as above.
unsafe impl Sync for Display {}
// SAFETY: WGL refuses to make a context current while another thread has it.
unsafe impl Send for Native {}
// SAFETY: as above.
unsafe impl Sync for Native {}

fn last_error() -> String {
    Error::last_os_error().to_string()
}

/// The device context of a hidden window, which lasts as long as the process. It has a thread of its
/// own, since a window that answers no messages stalls programs that broadcast them.
fn hidden_window() -> Result<Handle, String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        // SAFETY: "STATIC" is a system class, and the message buffer is as large as a `MSG`.
        unsafe {
            let none = null_mut();
            let window = CreateWindowExA(0, c"STATIC".as_ptr(), null(), HIDDEN, 0, 0, 1, 1, none, none, none, none);
            let _ = sender.send(if window.is_null() { Err(last_error()) } else { Ok(GetDC(window) as usize) });
            let mut message = [0; 6];
            while !window.is_null() && GetMessageA(&mut message, none, 0, 0) > 0 {
                DispatchMessageA(&message);
            }
        }
    });
    Ok(receiver.recv().map_err(|error| error.to_string())?? as Handle)
}

impl Display {
    pub fn all() -> Result<impl Iterator<Item = Result<Self, String>>, String> {
        let device = hidden_window()?;
        let flags = DRAW_TO_WINDOW_WITH_OPENGL;
        let format = PixelFormat { size: 40, version: 1, flags, pixel_type: 0, colour_bits: 32, rest: [0; 30] };
        // SAFETY: the device context is alive, and the function has the signature that its extension gives.
        unsafe {
            if SetPixelFormat(device, ChoosePixelFormat(device, &format), &format) == 0 {
                return Err(last_error());
            }
            // Only a current context can name the function that makes a modern one.
            let legacy = Native(wglCreateContext(device));
            if legacy.0.is_null() || wglMakeCurrent(device, legacy.0) == 0 {
                return Err(last_error());
            }
            let create = wglGetProcAddress(c"wglCreateContextAttribsARB".as_ptr());
            wglMakeCurrent(null_mut(), null_mut());
            if create.is_null() {
                return Err("the driver has only OpenGL 1.1".into());
            }
            Ok(std::iter::once(Ok(Self {
                device,
                create: std::mem::transmute::<*const c_void, CreateContext>(create),
            })))
        }
    }

    pub fn create(&self, [major, minor]: [u8; 2], share: Option<&Native>) -> Result<Native, String> {
        let attributes = [MAJOR_VERSION, major.into(), MINOR_VERSION, minor.into(), PROFILE, CORE, 0];
        // SAFETY: the list ends with 0, and both handles are alive.
        let context =
            unsafe { (self.create)(self.device, share.map_or(null_mut(), |share| share.0), attributes.as_ptr()) };
        if context.is_null() { Err(last_error()) } else { Ok(Native(context)) }
    }

    pub fn make_current(&self, context: &Native) -> Result<(), String> {
        // SAFETY: both handles are alive.
        if unsafe { wglMakeCurrent(self.device, context.0) } == 0 { Err(last_error()) } else { Ok(()) }
    }

    pub fn release(&self, _context: &Native) {
        // SAFETY: null means no context.
        unsafe { wglMakeCurrent(null_mut(), null_mut()) };
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        // SAFETY: both names end with a NUL.
        unsafe {
            let address = wglGetProcAddress(name.as_ptr());
            // OpenGL 1.1's own functions are in the library itself; for those, drivers give -1 to 3.
            if (-1..=3).contains(&(address as isize)) {
                GetProcAddress(GetModuleHandleA(c"opengl32.dll".as_ptr()), name.as_ptr())
            } else {
                address
            }
        }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: the context is ours; a null one is refused.
        unsafe { wglDeleteContext(self.0) };
    }
}
