//! Video files, read by the user's ffmpeg.
//!
//! A video is a loop of frames at a steady rate, numbered from 0. A file whose rate varies is brought to its finest
//! one. So a time names one frame, wherever decoding began.

pub mod ffmpeg;
mod player;
mod probe;

pub use player::{Shown, VideoPlayer};

use crate::plan::AssetFile;
use ffmpeg::Decoder;
use image::RgbaImage;
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file is taken for what it holds, and a playlist under a video's name could lead to other files or the network.
const ONLY_VIDEO_FILES: [&str; 4] = ["-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi,ogg,gif"];
/// Seconds. The frames just after a key frame may be made from some before it.
const SEEK_MARGIN: f64 = 0.5;
/// How many files' facts are remembered.
const REMEMBERED: usize = 256;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum VideoError {
    #[error("video needs ffmpeg, and there is no `{0}` on the PATH. {how}", how = ffmpeg::HOW_TO_GET)]
    Missing(&'static str),
    #[error("{0} cannot be started: {1}")]
    Start(&'static str, String),
    #[error("this is not an MP4, MOV, Matroska, WebM, AVI, Ogg or GIF video, or it is damaged ({0})")]
    Unreadable(String),
    #[error("this file has no moving picture")]
    NoPicture,
    #[error("{0} by {1} pixels is outside the limit of 1 to {limit} a side", limit = ffmpeg::SIDE_LIMIT)]
    Size(u32, u32),
    #[error("the video is damaged at {seconds:.2} s ({reason})")]
    Damaged { seconds: f64, reason: String },
}

impl VideoError {
    pub fn start(program: &'static str, error: &std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound => Self::Missing(program),
            _ => Self::Start(program, error.to_string()),
        }
    }

    /// The engine passes faults on as sentences.
    pub fn within(&self, path: &Path) -> String {
        format!("{}: {self}", path.display())
    }
}

#[derive(Debug)]
pub struct Video {
    pub path: PathBuf,
    /// Frames a second.
    pub rate: f64,
    /// At least 1.
    pub frames: u64,
    /// Of one, decoded.
    frame_bytes: usize,
    /// The first frame's time in the file.
    start: f64,
    /// Where ffmpeg's own would drop the alpha.
    decoder: Option<&'static str>,
    /// For a file that does not say how its colours are coded.
    matrix: &'static str,
}

impl Video {
    /// Only the first call for a version of a file waits for ffprobe.
    pub fn open(file: &AssetFile) -> Result<Arc<Self>, VideoError> {
        type Opened = Result<Arc<Video>, VideoError>;
        static KNOWN: Mutex<Vec<(AssetFile, Opened)>> = Mutex::new(Vec::new());
        if let Some((_, video)) = KNOWN.lock().iter().find(|(known, _)| known == file) {
            return video.clone();
        }
        let video = probe::probe(&file.path).map(Arc::new);
        let mut known = KNOWN.lock();
        known.insert(0, (file.clone(), video.clone()));
        known.truncate(REMEMBERED);
        video
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / self.rate
    }

    /// The frame that is showing at this time of the clock.
    pub fn number_at(&self, time: f64) -> u64 {
        // A frame's own time, rounded down by a float or by its last printed digit, is still that frame's.
        ((time * self.rate + 1e-3).floor() as i64).rem_euclid(self.frames as i64) as u64
    }

    /// Top row first.
    pub fn first_frame(&self) -> Result<RgbaImage, VideoError> {
        let mut decoder = self.decode(0..1)?;
        match decoder.next_frame()? {
            Some(frame) => Ok(frame),
            None => Err(decoder.complaint().map_or(VideoError::NoPicture, VideoError::Unreadable)),
        }
    }

    fn decode(&self, numbers: std::ops::Range<u64>) -> Result<Decoder, VideoError> {
        let Self { rate, matrix, .. } = self;
        let into = numbers.start as f64 / rate;
        let from = self.start + into;
        let mut command = ffmpeg::command("ffmpeg");
        command.args(ONLY_VIDEO_FILES).arg("-copyts");
        if into > SEEK_MARGIN {
            // The filter chooses the frames. ffmpeg's own seek would drop one that began earlier and is still showing.
            command.args(["-seek_timestamp", "1", "-noaccurate_seek", "-ss", &format!("{:.6}", from - SEEK_MARGIN)]);
        }
        command.args(self.decoder.iter().flat_map(|decoder| ["-c:v", decoder]));
        command.arg("-i").arg(ffmpeg::file_argument(&self.path));
        let steady = format!("settb=AVTB,setpts=PTS-({from:.6})/TB,fps={rate}:start_time=0");
        let square = format!("scale=iw*sar:ih:in_color_matrix={matrix}");
        command.args(["-vf", &format!("{steady},{square}"), "-frames:v", &(numbers.end - numbers.start).to_string()]);
        Decoder::start(command)
    }
}
