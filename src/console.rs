//! Standard output and error on Windows, where the program is marked as a window's so that it opens no console.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{Read, Seek};
use std::os::windows::io::{AsRawHandle, IntoRawHandle, RawHandle};
use std::process::ExitCode;
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
use windows_sys::Win32::System::Console::{
    ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE, STD_INPUT_HANDLE,
    STD_OUTPUT_HANDLE, SetStdHandle,
};

/// As many as a message box can show.
const LAST_LINES: usize = 20;

/// Runs `main` on the console of whatever started us. After a double click there is none, and the window's failure gets
/// a message box. A command gets none, since a script would wait on it for ever.
pub fn run(main: fn() -> ExitCode) -> ExitCode {
    attach();
    if open_handle(STD_ERROR_HANDLE).is_some() || !fescue::cli::is_for_window() {
        return main();
    }
    let Ok(errors) = tempfile::tempfile() else { return main() };
    // SAFETY: the file is never closed.
    unsafe { SetStdHandle(STD_ERROR_HANDLE, errors.as_raw_handle()) };
    let errors = std::mem::ManuallyDrop::new(errors);
    let status = std::panic::catch_unwind(main).unwrap_or(ExitCode::from(101));
    if status != ExitCode::SUCCESS {
        show(&errors);
    }
    status
}

fn open_handle(stream: STD_HANDLE) -> Option<RawHandle> {
    // SAFETY: a handle that is not open has no type.
    unsafe {
        let handle = GetStdHandle(stream);
        (GetFileType(handle) != FILE_TYPE_UNKNOWN).then_some(handle)
    }
}

fn attach() {
    let streams = [(STD_INPUT_HANDLE, "CONIN$"), (STD_OUTPUT_HANDLE, "CONOUT$"), (STD_ERROR_HANDLE, "CONOUT$")];
    // Attaching may replace a stream that the shell has redirected.
    let given = streams.map(|(stream, _)| open_handle(stream));
    // SAFETY: it takes no pointer.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    for ((stream, device), given) in streams.into_iter().zip(given) {
        let console = || Some(File::options().read(true).write(true).open(device).ok()?.into_raw_handle());
        let Some(handle) = given.or_else(console) else { continue };
        // SAFETY: the handle is open, and nothing closes it.
        unsafe {
            SetStdHandle(stream, handle);
            // Otherwise every child holds the pipe open, even one that is given other streams and outlives us.
            SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
        }
    }
}

fn show(mut errors: &File) {
    let mut bytes = Vec::new();
    _ = errors.rewind().and_then(|()| errors.read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.lines().collect();
    let last = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n");
    rfd::MessageDialog::new().set_title("Fescue").set_level(rfd::MessageLevel::Error).set_description(last).show();
}
