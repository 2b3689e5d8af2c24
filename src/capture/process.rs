//! Starts the browser with its debugging pipe, and ends it with all its children.
#![allow(unsafe_code)]

use std::io::{self, PipeReader, PipeWriter};
use std::process::{Child, Command};

/// `orders` and `replies` are the browser's ends of the pipes, which it expects as descriptors 3 and 4.
#[cfg(unix)]
pub fn spawn(mut command: Command, orders: PipeReader, replies: PipeWriter) -> io::Result<Child> {
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;
    let ends = [orders.as_raw_fd(), replies.as_raw_fd()];
    let checked = |result| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) };
    // SAFETY: between fork and exec it only copies descriptors, which is safe there.
    unsafe {
        command.pre_exec(move || {
            // Either end may be 3 or 4 already, so both first move out of the way.
            let orders = checked(libc::fcntl(ends[0], libc::F_DUPFD_CLOEXEC, 5))?;
            let replies = checked(libc::fcntl(ends[1], libc::F_DUPFD_CLOEXEC, 5))?;
            checked(libc::dup2(orders, 3))?;
            checked(libc::dup2(replies, 4)).map(drop)
        });
    }
    command.process_group(0).spawn()
}

/// The browser inherits its ends of the pipes, and is told their numbers.
#[cfg(windows)]
pub fn spawn(mut command: Command, orders: PipeReader, replies: PipeWriter) -> io::Result<Child> {
    use std::os::windows::io::AsRawHandle;
    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    let ends = [orders.as_raw_handle(), replies.as_raw_handle()];
    for end in ends {
        // SAFETY: the handle is open, and ours.
        if unsafe { SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } == 0 {
            return Err(io::Error::last_os_error());
        }
    }
    command.arg(format!("--remote-debugging-io-pipes={},{}", ends[0] as usize, ends[1] as usize)).spawn()
}

/// On Windows the browser's children end with it by themselves.
pub fn end(child: &mut Child) {
    // SAFETY: it takes no pointer. The child has not been waited for, so the group is still its own.
    #[cfg(unix)]
    unsafe {
        libc::killpg(child.id() as libc::pid_t, libc::SIGKILL);
    }
    _ = child.kill();
    _ = child.wait();
}

/// Chromium's sandbox cannot start for root.
pub fn is_root() -> bool {
    // SAFETY: it takes no pointer, and cannot fail.
    #[cfg(unix)]
    return unsafe { libc::geteuid() } == 0;
    #[cfg(not(unix))]
    false
}
