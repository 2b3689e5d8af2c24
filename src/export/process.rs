//! Set-up of the process that exports: priority, signals, pipes and panics.
#![allow(unsafe_code)]

use super::Error;
use std::{panic, thread};

/// Lets the editor and its picture go first.
pub fn lower_priority() {
    #[cfg(unix)]
    // SAFETY: it changes only this process's priority.
    unsafe {
        libc::nice(10);
    }
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Threading::{BELOW_NORMAL_PRIORITY_CLASS, GetCurrentProcess, SetPriorityClass};
        // SAFETY: the handle stands for this process.
        unsafe { SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS) };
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

/// Runs a translation on a deep stack, and makes an error of its panic. naga recurses over
/// expressions, and may panic on one that it did not expect.
pub fn contain<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    const NAME: &str = "translator";
    static QUIETEN: std::sync::Once = std::sync::Once::new();
    QUIETEN.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if thread::current().name() != Some(NAME) {
                report(panic);
            }
        }));
    });
    thread::scope(|scope| {
        let thread = thread::Builder::new().name(NAME.into()).stack_size(256 << 20).spawn_scoped(scope, work);
        thread.map_err(|error| format!("the translation cannot start: {error}"))?.join().unwrap_or_else(|panic| {
            let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(format!("the translator broke down on this shader: {}", reason.unwrap_or("no reason given")).into())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translators_panic_is_an_error_with_its_reason() {
        let outcome = contain::<()>(|| panic!("no such type"));
        assert_eq!(outcome, Err(Error::Failed("the translator broke down on this shader: no such type".into())));
    }
}
