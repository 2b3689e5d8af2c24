//! The last seconds of a recording, in memory that the editor writes and its engines read.
//!
//! Each engine reads as it draws, so a busy editor delays no sound. On Linux the memory has no name and is on no
//! disk. Elsewhere it is a temporary file that only the user can read.
#![allow(unsafe_code)]

use super::{Extent, RATE, Sample, Signal};
use memmap2::MmapRaw;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

/// Samples: about 12 seconds.
const CAPACITY: usize = 1 << 19;
/// The oldest of them may be overwritten while they are read.
const READABLE: i64 = CAPACITY as i64 - RATE as i64;

/// The words before the samples.
const ID: usize = 0;
const WRITTEN: usize = 1;
const HEADER: usize = 2;
const BYTES: usize = (HEADER + CAPACITY) * size_of::<u64>();

/// A recording, as a frame's inputs name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Live {
    path: OsString,
    /// A later recording may have the same path.
    id: u64,
    /// At this time on the clock the recording stood at `position`, so a frame that is drawn again hears the same.
    /// Any other time hears the newest sound.
    pub time: f64,
    pub position: i64,
}

pub struct Ring {
    map: MmapRaw,
    path: OsString,
    /// In the process that made it: what keeps the path there.
    file: Option<Backing>,
}

#[cfg(target_os = "linux")]
type Backing = File;
#[cfg(not(target_os = "linux"))]
type Backing = tempfile::NamedTempFile;

#[cfg(target_os = "linux")]
fn backing() -> io::Result<(Backing, OsString)> {
    use std::os::fd::AsRawFd;
    let file = tempfile::tempfile_in("/dev/shm")?;
    let path = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
    Ok((file, path.into()))
}

#[cfg(not(target_os = "linux"))]
fn backing() -> io::Result<(Backing, OsString)> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // An editor that is killed then leaves no recording behind.
    #[cfg(windows)]
    {
        const TEMPORARY_AND_DELETED_ON_CLOSE: u32 = 0x100 | 0x0400_0000;
        std::os::windows::fs::OpenOptionsExt::custom_flags(&mut options, TEMPORARY_AND_DELETED_ON_CLOSE);
    }
    let file = tempfile::Builder::new().prefix("fescue-sound-").make(|path| options.open(path))?;
    let path = file.path().into();
    Ok((file, path))
}

impl Ring {
    pub fn create() -> io::Result<Self> {
        let (backing, path) = backing()?;
        let file = File::options().read(true).write(true).open(&path)?;
        file.set_len(BYTES as u64)?;
        let ring = Self { map: MmapRaw::map_raw(&file)?, path, file: Some(backing) };
        ring.words()[ID].store(fastrand::u64(1..), Ordering::Release);
        Ok(ring)
    }

    /// `None` once the recording has ended.
    pub fn open(live: &Live) -> Option<Self> {
        std::fs::metadata(&live.path).ok().filter(|it| it.len() == BYTES as u64)?;
        let file = File::options().read(true).write(true).open(&live.path).ok()?;
        let map = MmapRaw::map_raw(&file).ok().filter(|map| map.len() == BYTES)?;
        Some(Self { map, path: live.path.clone(), file: None }).filter(|ring| ring.is(live))
    }

    fn words(&self) -> &[AtomicU64] {
        // SAFETY: the map has that size and starts at a page. No process shortens the file, and all use atomics.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().cast(), HEADER + CAPACITY) }
    }

    pub fn is(&self, live: &Live) -> bool {
        self.words()[ID].load(Ordering::Acquire) == live.id
    }

    /// Its name for other processes, with the position that belongs to this time.
    pub fn live(&self, time: f64, position: i64) -> Live {
        Live { path: self.path.clone(), id: self.words()[ID].load(Ordering::Acquire), time, position }
    }

    /// The position after the newest sample.
    pub fn written(&self) -> i64 {
        self.words()[WRITTEN].load(Ordering::Acquire) as i64
    }

    /// For one thread at a time. It never waits.
    pub fn push(&self, samples: &[Sample]) {
        let (words, written) = (self.words(), self.written() as usize);
        for (position, sample) in (written..).zip(samples) {
            words[HEADER + position % CAPACITY].store(bytemuck::cast(*sample), Ordering::Relaxed);
        }
        words[WRITTEN].store((written + samples.len()) as u64, Ordering::Release);
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        // Under Windows the file may outlast us, for as long as a reader has it.
        if self.file.is_some() {
            self.words()[ID].store(0, Ordering::Release);
        }
    }
}

impl Signal for Ring {
    fn read(&self, first: i64, out: &mut [Sample]) {
        let (words, written) = (self.words(), self.written());
        let kept = (written - READABLE).max(0)..written;
        for (position, sample) in (first..).zip(out) {
            *sample = match kept.contains(&position) {
                true => bytemuck::cast(words[HEADER + position as usize % CAPACITY].load(Ordering::Relaxed)),
                false => [0.0; 2],
            };
        }
    }

    fn extent(&self) -> Extent {
        Extent::Live
    }
}
