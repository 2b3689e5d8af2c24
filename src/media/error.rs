//! Why a sound cannot be had.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {source}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{}: this is not a WAV, MP3, Ogg Vorbis or FLAC file; convert it to one of those", path.display())]
    Unknown { path: PathBuf },
    #[error("{}: its sound is in a coding that Fescue does not read; convert it to WAV, MP3, Ogg Vorbis or FLAC", path.display())]
    Coding { path: PathBuf },
    #[error("{}: the sound file is damaged: {reason}", path.display())]
    Damaged { path: PathBuf, reason: String },
    #[error("{}: the sound is longer than the limit of {minutes} minutes", path.display())]
    TooLong { path: PathBuf, minutes: usize },
    #[error("a rate of {0} samples a second is outside the limits of 4,000 and 768,000")]
    Rate(u32),
}
