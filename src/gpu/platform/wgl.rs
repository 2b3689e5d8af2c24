//! WGL on hidden windows, called directly: glutin leaves making the window to its caller.
#![allow(unsafe_code)]

use super::hidden_window::{self, Handle, HiddenWindow, last_error};
use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::PROC;
use windows_sys::Win32::Graphics::OpenGL::{
    ChoosePixelFormat, PFD_DRAW_TO_WINDOW, PFD_SUPPORT_OPENGL, PIXELFORMATDESCRIPTOR, SetPixelFormat, wglCreateContext,
    wglDeleteContext, wglGetProcAddress,
};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};

pub const ADVICE: &str = "Install the driver from your graphics card's maker (NVIDIA, AMD or Intel), or the \
    \"OpenCL, OpenGL, and Vulkan Compatibility Pack\" from the Microsoft Store.";

type CreateContext = unsafe extern "system" fn(device: Handle, share: Handle, attributes: *const i32) -> Handle;

const MAJOR_VERSION: i32 = 0x2091;
const MINOR_VERSION: i32 = 0x2092;
const PROFILE: i32 = 0x9126;
const CORE: i32 = 1;

pub struct Display {
    create: CreateContext,
}

pub struct Native {
    context: Handle,
    window: HiddenWindow,
}

// SAFETY: WGL refuses to make a context current while another thread has it.
unsafe impl Send for Native {}
// SAFETY: as above.
unsafe impl Sync for Native {}

impl Native {
    /// Every window gets the same pixel format, as contexts that share objects must have.
    fn new(create: impl FnOnce(Handle) -> Handle) -> Result<Self, String> {
        let window = HiddenWindow::open()?;
        let device = window.device();
        let format = PIXELFORMATDESCRIPTOR {
            nSize: size_of::<PIXELFORMATDESCRIPTOR>() as u16,
            nVersion: 1,
            dwFlags: PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
            cColorBits: 32,
            ..Default::default()
        };
        // SAFETY: the device context is alive, and the format is as large as it says.
        if unsafe { SetPixelFormat(device, ChoosePixelFormat(device, &format), &format) } == 0 {
            return Err(last_error());
        }
        let context = create(device);
        if context.is_null() { Err(last_error()) } else { Ok(Self { context, window }) }
    }

    fn make_current(&self) -> Result<(), String> {
        // SAFETY: the context is alive.
        unsafe { self.window.make_current(self.context) }
    }
}

impl Display {
    pub fn all() -> Result<impl Iterator<Item = Result<Self, String>>, String> {
        // SAFETY: the device context is alive, and the function has the signature that its extension gives.
        let create = unsafe {
            // Only a current context can name the function that makes a modern one.
            let legacy = Native::new(|device| wglCreateContext(device))?;
            legacy.make_current()?;
            let address = wglGetProcAddress(c"wglCreateContextAttribsARB".as_ptr().cast());
            hidden_window::release();
            std::mem::transmute::<PROC, Option<CreateContext>>(address)
        };
        Ok(std::iter::once(Ok(Self { create: create.ok_or("the driver has only OpenGL 1.1")? })))
    }

    pub fn create(&self, [major, minor]: [u8; 2], share: Option<&Native>) -> Result<Native, String> {
        let attributes = [MAJOR_VERSION, major.into(), MINOR_VERSION, minor.into(), PROFILE, CORE, 0];
        let share = share.map_or(null_mut(), |share| share.context);
        // SAFETY: the list ends with 0, and both handles are alive.
        Native::new(|device| unsafe { (self.create)(device, share, attributes.as_ptr()) })
    }

    pub fn make_current(&self, context: &Native) -> Result<(), String> {
        context.make_current()
    }

    pub fn release(&self, _context: &Native) {
        hidden_window::release();
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        let pointer = |function: PROC| function.map_or(null(), |function| function as *const c_void);
        // SAFETY: both names end with a NUL.
        unsafe {
            let address = pointer(wglGetProcAddress(name.as_ptr().cast()));
            // OpenGL 1.1's own functions are in the library itself; for those, drivers give -1 to 3.
            if (-1..=3).contains(&(address as isize)) {
                pointer(GetProcAddress(GetModuleHandleA(c"opengl32.dll".as_ptr().cast()), name.as_ptr().cast()))
            } else {
                address
            }
        }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: the context is ours.
        unsafe { wglDeleteContext(self.context) };
    }
}
