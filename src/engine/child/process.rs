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

#[cfg(windows)]
pub fn set_up() -> io::Result<File> {
    use std::os::windows::io::AsHandle;
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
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
    #[cfg(not(unix))]
    std::process::exit(status)
}
