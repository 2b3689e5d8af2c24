//! A window that is never shown, since WGL makes a context current only on a window's device context.
//!
//! A device context may be used by one thread at a time, so each GL context has a window of its own.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_void};
use std::io::Error;
use std::num::NonZeroIsize;
use std::ptr::{null, null_mut};
use std::sync::{Once, mpsc};
use std::thread::JoinHandle;
use windows_sys::Win32::Graphics::Gdi::GetDC;
use windows_sys::Win32::Graphics::OpenGL::wglMakeCurrent;
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleA;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExA, DefWindowProcA, DispatchMessageA, GetMessageA, IsWindow, MSG, PostMessageA,
    RegisterClassA, WM_CLOSE, WNDCLASSA, WS_CLIPCHILDREN, WS_CLIPSIBLINGS, WS_POPUP,
};

pub type Handle = *mut c_void;

const CLASS: &CStr = c"FescueHidden";

pub fn last_error() -> String {
    Error::last_os_error().to_string()
}

pub struct HiddenWindow {
    pub handle: NonZeroIsize,
    device: isize,
    keeper: Option<JoinHandle<()>>,
}

/// Gives the window and its device context.
fn create() -> Result<(NonZeroIsize, isize), String> {
    static REGISTER: Once = Once::new();
    let none = null_mut();
    // SAFETY: the class's name lasts, and ends with a NUL.
    unsafe {
        let instance = GetModuleHandleA(null());
        let class = WNDCLASSA {
            // The device context is the window's alone, and keeps its pixel format. OpenGL rules out `CS_PARENTDC`.
            style: CS_OWNDC,
            lpfnWndProc: Some(DefWindowProcA),
            hInstance: instance,
            lpszClassName: CLASS.as_ptr().cast(),
            ..Default::default()
        };
        // Without the class there is no window, which is reported.
        REGISTER.call_once(|| _ = RegisterClassA(&class));
        let style = WS_POPUP | WS_CLIPSIBLINGS | WS_CLIPCHILDREN;
        let window = CreateWindowExA(0, class.lpszClassName, null(), style, 0, 0, 1, 1, none, none, instance, none);
        Ok((NonZeroIsize::new(window as isize).ok_or_else(last_error)?, GetDC(window) as isize))
    }
}

/// Until the window is closed.
fn answer_messages(window: Handle) {
    let mut message = MSG::default();
    // SAFETY: the window is this thread's.
    unsafe {
        while IsWindow(window) != 0 && GetMessageA(&mut message, null_mut(), 0, 0) > 0 {
            DispatchMessageA(&message);
        }
    }
}

impl HiddenWindow {
    /// It has a thread of its own, since a window that answers no messages stalls programs that broadcast them.
    pub fn open() -> Result<Self, String> {
        let (sender, receiver) = mpsc::channel();
        let keeper = std::thread::Builder::new().name("hidden window".into()).spawn(move || {
            let created = create();
            _ = sender.send(created.clone());
            if let Ok((window, _)) = created {
                answer_messages(window.get() as Handle);
            }
        });
        let keeper = keeper.map_err(|error| error.to_string())?;
        let (handle, device) = receiver.recv().map_err(|error| error.to_string())??;
        Ok(Self { handle, device, keeper: Some(keeper) })
    }

    /// It lasts as long as the window.
    pub fn device(&self) -> Handle {
        self.device as Handle
    }

    /// # Safety
    /// The context must be alive.
    pub unsafe fn make_current(&self, context: Handle) -> Result<(), String> {
        // SAFETY: so is the device context.
        if unsafe { wglMakeCurrent(self.device(), context) } == 0 { Err(last_error()) } else { Ok(()) }
    }
}

/// Leaves this thread with no context.
pub fn release() {
    // SAFETY: null means no context.
    unsafe { wglMakeCurrent(null_mut(), null_mut()) };
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: the window is ours. Only its own thread may destroy it, and does so on this message.
        let is_told = unsafe { PostMessageA(self.handle.get() as Handle, WM_CLOSE, 0, 0) } != 0;
        // The process may be about to exit, which would kill that thread in the driver, with its locks held.
        if let (true, Some(keeper)) = (is_told, self.keeper.take()) {
            _ = keeper.join();
        }
    }
}
