//! Puts a new file in the place of an old one, with all that the system keeps about it. Each system has its own way.

#![cfg_attr(any(windows, target_os = "macos"), allow(unsafe_code))]

use atomic_write_file::AtomicWriteFile;
use std::io::{self, Write};
use std::path::Path;

/// `AtomicWriteFile` keeps the mode and the owner.
#[cfg(unix)]
pub fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(target)?;
    file.write_all(bytes)?;
    if let Ok(old) = std::fs::File::open(target)
        && let Err(error) = copy_attributes(&old, file.as_file())
    {
        // Some file systems have none, and some attributes are the system's to set. The text matters more.
        tracing::debug!(?target, %error, "an attribute was not kept");
    }
    file.commit()
}

/// The access list is one of the extended attributes.
#[cfg(all(unix, not(target_os = "macos")))]
fn copy_attributes(old: &std::fs::File, new: &std::fs::File) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    use xattr::FileExt;
    const ACCESS_LIST: &str = "system.posix_acl_access";
    const OWNER_WRITES: u32 = 0o200;

    let mut names: Vec<_> = old.list_xattr()?.collect();
    // The new file has its folder's default list, which may let in more people than the old one did.
    if new.list_xattr()?.any(|name| name == ACCESS_LIST) {
        new.remove_xattr(ACCESS_LIST)?;
    }
    // Setting an attribute needs leave to write, which the access list may take away.
    names.sort_by_key(|name| name == ACCESS_LIST);
    let permissions = old.metadata()?.permissions();
    new.set_permissions(PermissionsExt::from_mode(permissions.mode() | OWNER_WRITES))?;
    let copy = |name| old.get_xattr(name)?.map_or(Ok(()), |value| new.set_xattr(name, &value));
    let copied: Vec<_> = names.iter().map(copy).collect();
    new.set_permissions(permissions)?;
    copied.into_iter().collect()
}

#[cfg(target_os = "macos")]
fn copy_attributes(old: &std::fs::File, new: &std::fs::File) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    let what = libc::COPYFILE_ACL | libc::COPYFILE_XATTR;
    // SAFETY: both descriptors are open, and the state may be null.
    match unsafe { libc::fcopyfile(old.as_raw_fd(), new.as_raw_fd(), std::ptr::null_mut(), what) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// `ReplaceFileW` keeps the access list, the attributes and the named streams.
#[cfg(windows)]
pub fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::windows::ffi::OsStrExt;
    use std::ptr::null;
    use windows_sys::Win32::Storage::FileSystem::{REPLACEFILE_IGNORE_MERGE_ERRORS, ReplaceFileW};
    const TRIES: u32 = 25;
    const PAUSE: std::time::Duration = std::time::Duration::from_millis(20);

    if !target.exists() {
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(bytes)?;
        return file.commit();
    }
    let mut draft = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(target))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    let draft = draft.into_temp_path().keep()?;
    let wide = |path: &Path| path.as_os_str().encode_wide().chain([0]).collect::<Vec<u16>>();
    let (old, new) = (wide(target), wide(&draft));
    let attempt = || {
        // SAFETY: both names end in a zero and outlive the call, and the other pointers may be null.
        match unsafe {
            ReplaceFileW(old.as_ptr(), new.as_ptr(), null(), REPLACEFILE_IGNORE_MERGE_ERRORS, null(), null())
        } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    };
    // It fails while a virus scanner or a watcher, our own included, has one of the files open for a moment.
    let mut outcome = attempt();
    for _ in 1..TRIES {
        if outcome.is_ok() || !target.exists() {
            break;
        }
        std::thread::sleep(PAUSE);
        outcome = attempt();
    }
    let Err(error) = outcome else { return Ok(()) };
    if target.exists() {
        let _ = std::fs::remove_file(&draft);
        return Err(error);
    }
    // It failed after the old file had gone.
    std::fs::rename(&draft, target)
}
