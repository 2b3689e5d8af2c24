//! The memory through which frames pass: one frame, which the child writes and the client copies.
//!
//! It is a file with no name (on Windows, one that is deleted on close), so it ends with the two
//! processes however they end. They take turns by message, and never touch the same rows at once.
#![allow(unsafe_code)]

use memmap2::MmapMut;
use std::fs::File;
use std::io;
use std::process::Command;

/// Tells the child where the file is.
const VARIABLE: &str = "FESCUE_FRAMES";

pub struct SharedFrame {
    file: File,
    map: Option<MmapMut>,
}

impl SharedFrame {
    /// Makes the memory, and arranges for the command's process to have it.
    pub fn create(command: &mut Command) -> io::Result<Self> {
        Ok(Self { file: create(command)?, map: None })
    }

    /// In the child, once.
    pub fn inherit() -> io::Result<Self> {
        let place =
            std::env::var_os(VARIABLE).ok_or_else(|| io::Error::other("this command is for the editor's own use"))?;
        Ok(Self { file: open(&place)?, map: None })
    }

    /// The file only ever grows, so that neither side's map can lose its pages.
    pub fn pixels(&mut self, size: [u32; 2]) -> io::Result<&mut [u32]> {
        let bytes = size[0] as usize * size[1] as usize * 4;
        let map = match self.map.take() {
            Some(map) if map.len() >= bytes => map,
            _ => {
                if self.file.metadata()?.len() < bytes as u64 {
                    self.file.set_len(bytes.next_power_of_two() as u64)?;
                }
                // SAFETY: only our two processes have the file, neither shortens it, and they take turns.
                unsafe { MmapMut::map_mut(&self.file) }?
            }
        };
        Ok(bytemuck::cast_slice_mut(&mut self.map.insert(map)[..bytes]))
    }
}

#[cfg(unix)]
fn create(command: &mut Command) -> io::Result<File> {
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;
    #[cfg(target_os = "linux")]
    // SAFETY: the name ends with a NUL, and a new descriptor has no other owner.
    let file: File = match unsafe { libc::memfd_create(c"fescue-frame".as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => return Err(io::Error::last_os_error()),
        descriptor => unsafe { std::os::fd::FromRawFd::from_raw_fd(descriptor) },
    };
    #[cfg(not(target_os = "linux"))]
    let file = tempfile::tempfile()?;
    let descriptor = file.as_raw_fd();
    // SAFETY: `fcntl` may be called between fork and exec. It lets this child alone keep the descriptor.
    unsafe {
        command.env(VARIABLE, descriptor.to_string()).pre_exec(move || {
            match libc::fcntl(descriptor, libc::F_SETFD, 0) {
                -1 => Err(io::Error::last_os_error()),
                _ => Ok(()),
            }
        });
    }
    Ok(file)
}

#[cfg(unix)]
fn open(place: &std::ffi::OsStr) -> io::Result<File> {
    let descriptor: u16 = place.to_string_lossy().parse().map_err(io::Error::other)?;
    // SAFETY: the parent left this descriptor open for us, and nothing else in this process knows of it.
    Ok(unsafe { std::os::fd::FromRawFd::from_raw_fd(descriptor.into()) })
}

#[cfg(windows)]
fn create(command: &mut Command) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const TEMPORARY_AND_DELETED_ON_CLOSE: u32 = 0x100 | 0x0400_0000;
    let path = std::env::temp_dir().join(format!("fescue-frame-{:016x}", fastrand::u64(..)));
    command.env(VARIABLE, &path);
    File::options().read(true).write(true).create_new(true).custom_flags(TEMPORARY_AND_DELETED_ON_CLOSE).open(path)
}

#[cfg(windows)]
fn open(place: &std::ffi::OsStr) -> io::Result<File> {
    File::options().read(true).write(true).open(place)
}
