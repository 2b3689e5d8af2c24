//! What the system says of a file, without reading it.
#![cfg_attr(windows, allow(unsafe_code))]

use std::io;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    File,
    Folder,
    /// A pipe, socket or device.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Status {
    pub kind: Kind,
    pub bytes: u64,
    pub modified: Option<SystemTime>,
    pub created: Option<SystemTime>,
}

impl Status {
    /// Links are followed.
    pub fn of(path: &Path) -> io::Result<Self> {
        #[cfg(windows)]
        if let Some(status) = Self::by_name(path) {
            return Ok(status);
        }
        Self::by_metadata(path)
    }

    fn by_metadata(path: &Path) -> io::Result<Self> {
        let metadata = std::fs::metadata(path)?;
        let kind = if metadata.is_file() {
            Kind::File
        } else if metadata.is_dir() {
            Kind::Folder
        } else {
            Kind::Special
        };
        Ok(Self { kind, bytes: metadata.len(), modified: metadata.modified().ok(), created: metadata.created().ok() })
    }

    /// On Windows `std::fs::metadata` opens the file and asks about its volume, which can take several times as long
    /// as reading it. `None` leaves links, very long paths and errors to the standard library.
    #[cfg(windows)]
    fn by_name(path: &Path) -> Option<Self> {
        use std::os::windows::ffi::OsStrExt;
        use std::time::Duration;
        use windows_sys::Win32::Foundation::FILETIME;
        use windows_sys::Win32::Storage::FileSystem::{
            FILE_ATTRIBUTE_DIRECTORY, FILE_ATTRIBUTE_REPARSE_POINT, GetFileAttributesExW, GetFileExInfoStandard,
            WIN32_FILE_ATTRIBUTE_DATA,
        };
        /// From 1601, where Windows' times start, to 1970.
        const UNIX_EPOCH_TICKS: u64 = 116_444_736_000_000_000;
        const NANOSECONDS_IN_TICK: u64 = 100;

        let mut name: Vec<u16> = path.as_os_str().encode_wide().collect();
        if name.contains(&0) {
            return None;
        }
        name.push(0);
        let mut data = WIN32_FILE_ATTRIBUTE_DATA::default();
        // SAFETY: the name ends with a NUL, and `data` is of the type that this level of information fills.
        let is_found = unsafe { GetFileAttributesExW(name.as_ptr(), GetFileExInfoStandard, (&raw mut data).cast()) };
        if is_found == 0 || data.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT != 0 {
            return None;
        }
        let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let time = |time: FILETIME| {
            let ticks = join(time.dwHighDateTime, time.dwLowDateTime).checked_sub(UNIX_EPOCH_TICKS)?;
            SystemTime::UNIX_EPOCH.checked_add(Duration::from_nanos(ticks.checked_mul(NANOSECONDS_IN_TICK)?))
        };
        Some(Self {
            kind: if data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY == 0 { Kind::File } else { Kind::Folder },
            bytes: join(data.nFileSizeHigh, data.nFileSizeLow),
            modified: time(data.ftLastWriteTime),
            created: time(data.ftCreationTime),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn a_status_has_the_kind_size_and_time_that_were_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("草 a.glsl");
        assert_eq!(Status::of(&path).unwrap_err().kind(), io::ErrorKind::NotFound);

        std::fs::write(&path, "12345").unwrap();
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000);
        std::fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        let status = Status::of(&path).unwrap();
        assert_eq!((status.kind, status.bytes, status.modified), (Kind::File, 5, Some(time)));
        assert_eq!(status, Status::by_metadata(&path).unwrap());
        assert_eq!(Status::of(folder.path()).unwrap().kind, Kind::Folder);
    }
}
