//! The child's dealings with the operating system.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;

/// Takes standard output for replies. What a driver prints goes to standard error from now on.
#[cfg(unix)]
pub fn set_up() -> io::Result<File> {
    use std::os::fd::AsFd;
    let replies = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: none of these calls takes a pointer.
    unsafe {
        libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO);
        // Ctrl+C in a terminal reaches both processes, and what happens then is the editor's choice.
        libc::signal(libc::SIGINT, libc::SIG_IGN);
        // The end of standard input ends us too, but not while we are stopped.
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
    }
    Ok(replies.into())
}

/// A driver prints through the process's handle, or through a C library, which copied that handle as it loaded.
#[cfg(windows)]
pub fn set_up() -> io::Result<File> {
    use std::os::windows::io::{AsHandle, AsRawHandle};
    use windows_sys::Win32::Foundation::{FARPROC, HANDLE_FLAG_PROTECT_FROM_CLOSE, SetHandleInformation};
    use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetConsoleCtrlHandler, SetStdHandle};
    use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
    type Dup2 = unsafe extern "C" fn(from: i32, to: i32) -> i32;

    take_children_along();
    let replies = io::stdout().as_handle().try_clone_to_owned()?;
    // SAFETY: the handles are the process's own, the names end with a NUL, and `_dup2` has that signature.
    unsafe {
        // Each library closes the handle, and by the second time its number could be another file's.
        SetHandleInformation(
            io::stdout().as_raw_handle(),
            HANDLE_FLAG_PROTECT_FROM_CLOSE,
            HANDLE_FLAG_PROTECT_FROM_CLOSE,
        );
        for name in [c"msvcrt.dll", c"ucrtbase.dll"] {
            let library = GetModuleHandleA(name.as_ptr().cast());
            if !library.is_null() {
                let address = GetProcAddress(library, c"_dup2".as_ptr().cast());
                if let Some(dup2) = std::mem::transmute::<FARPROC, Option<Dup2>>(address) {
                    dup2(2, 1);
                }
            }
        }
        SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle());
        // Ctrl+C in a terminal reaches both processes, and what happens then is the editor's choice.
        SetConsoleCtrlHandler(None, 1);
    }
    Ok(replies.into())
}

/// Makes the programs that this process starts end with it. Elsewhere their closed pipes see to that. On Windows, an
/// ffmpeg that is being started as we end would stay suspended for ever, and hold our standard error open.
pub fn take_children_along() {
    // SAFETY: the limits are as large as is said. The job's one handle is left for the system to close.
    #[cfg(windows)]
    unsafe {
        use windows_sys::Win32::System::JobObjects::*;
        use windows_sys::Win32::System::Threading::GetCurrentProcess;
        let job = CreateJobObjectW(std::ptr::null(), std::ptr::null());
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let bytes = size_of_val(&limits) as u32;
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, (&raw const limits).cast(), bytes);
        AssignProcessToJobObject(job, GetCurrentProcess());
    }
}

/// Puts the process behind the editor and the second screen. On Windows, the client has done so.
pub fn lower_priority() {
    // SAFETY: it takes no pointer.
    #[cfg(unix)]
    unsafe {
        libc::nice(1);
    }
}

/// Puts this thread, and those that it starts, behind the compiles that the user is waiting for.
pub fn give_way() {
    // SAFETY: it takes no pointer. On Linux alone it applies to one thread.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::nice(4);
    }
}

/// A panic on any thread ends the process, so that the client sees a crash and not a hang.
pub fn end_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        end(101)
    }));
}

/// Ends at once. A driver's exit handlers may wait for, or pull memory from under, threads that are still in it.
pub fn end(status: i32) -> ! {
    // SAFETY: it takes no pointer, and we hold nothing that must be flushed.
    #[cfg(unix)]
    unsafe {
        libc::_exit(status)
    }
    // SAFETY: the handle stands for this process, so the first call does not return.
    #[cfg(windows)]
    unsafe {
        use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};
        TerminateProcess(GetCurrentProcess(), status.cast_unsigned());
        std::process::abort()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    unsafe extern "C" {
        fn puts(text: *const std::ffi::c_char) -> i32;
        fn fflush(stream: *mut std::ffi::c_void) -> i32;
    }

    /// The test runs itself again, as a child whose driver prints.
    #[test]
    fn what_a_driver_prints_stays_out_of_the_replies() {
        const VARIABLE: &str = "FESCUE_TEST_CHILD";
        if std::env::var_os(VARIABLE).is_some() {
            let mut replies = super::set_up().unwrap();
            writeln!(std::io::stdout(), "by the handle").unwrap();
            // SAFETY: the text ends with a NUL, and null means every stream.
            unsafe {
                puts(c"by the C library".as_ptr());
                fflush(std::ptr::null_mut());
            }
            write!(replies, "a reply").unwrap();
            super::end(7);
        }
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let output = child.arg("what_a_driver_prints_stays_out_of_the_replies").env(VARIABLE, "1").output().unwrap();
        let [replies, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(7), "{errors}");
        assert!(replies.ends_with("a reply") && !replies.contains("by the"), "{replies}");
        assert!(errors.contains("by the handle") && errors.contains("by the C library"), "{errors}");
    }
}
