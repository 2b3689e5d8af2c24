//! Set-up and ending of the process that exports.
#![allow(unsafe_code)]

/// Ends at once. A driver's exit handlers would wait for the draw that is under way, or crash beside it.
pub fn leave(status: i32) -> ! {
    #[cfg(unix)]
    // SAFETY: it ends the process, and touches no memory.
    unsafe {
        libc::_exit(status)
    }
    #[cfg(not(unix))]
    std::process::exit(status)
}

/// Lets the editor and its picture go first.
pub fn lower_priority() {
    #[cfg(unix)]
    // SAFETY: it changes only this process's priority.
    unsafe {
        libc::nice(10);
    }
}

/// Calls `answer`, on another thread, at Ctrl-C or a request to end. Under `nohup`, a hang-up is still ignored.
pub fn on_interrupt(answer: impl FnMut() + Send + 'static) {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    let ignore_hang_up = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let was_ignored = ignore_hang_up() == libc::SIG_IGN;
    // Without a handler, a signal still ends the process and harms no finished file.
    _ = ctrlc::set_handler(answer);
    #[cfg(unix)]
    if was_ignored {
        ignore_hang_up();
    }
}

/// A frame then passes in a few writes, and not in dozens that each wake the reader.
#[cfg(target_os = "linux")]
pub fn widen_pipe(pipe: &std::process::ChildStdin) {
    // SAFETY: the descriptor is open, and a refusal changes nothing.
    unsafe { libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(pipe), libc::F_SETPIPE_SZ, 1 << 20) };
}

#[cfg(not(target_os = "linux"))]
pub fn widen_pipe(_: &std::process::ChildStdin) {}
