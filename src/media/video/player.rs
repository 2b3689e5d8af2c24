//! Follows a clock through a video. A thread decodes a little way ahead, and goes round from the end to the start.

use super::{Video, VideoError};
use image::RgbaImage;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::{Duration, Instant};

/// Frames decoded ahead cover the time that ffmpeg takes to start again at the end of the loop.
const MOST_AHEAD: usize = 24;
const BYTES_AHEAD: usize = 64 << 20;
/// Frames that have been shown, for a clock that wavers or steps back.
const KEPT: usize = 3;
/// Up to so many seconds on, it is quicker to decode the frames between than to seek.
const REACH: f64 = 2.0;
/// How long an export waits for one frame.
const PATIENCE: Duration = Duration::from_secs(120);

type Decoded = Result<Arc<RgbaImage>, VideoError>;

pub struct VideoPlayer {
    video: Arc<Video>,
    stream: Option<Stream>,
    /// By number, the latest last.
    recent: VecDeque<(u64, Arc<RgbaImage>)>,
}

/// Dropping it ends the thread, and its ffmpeg.
struct Stream {
    frames: Receiver<Decoded>,
    next: u64,
    has_begun: bool,
}

pub struct Shown {
    /// Top row first. `None` until any frame has come.
    pub frame: Option<Arc<RgbaImage>>,
    /// The frame for this time has not come yet, and an earlier one stands in.
    pub is_late: bool,
}

impl VideoPlayer {
    pub fn new(video: Arc<Video>) -> Self {
        Self { video, stream: None, recent: VecDeque::new() }
    }

    /// Waits for the very frame of this time.
    pub fn exact(&mut self, time: f64) -> Result<Arc<RgbaImage>, VideoError> {
        match self.frame_by(time, Instant::now() + PATIENCE)? {
            Shown { frame: Some(frame), is_late: false } => Ok(frame),
            _ => Err(VideoError::Damaged { seconds: time, reason: "ffmpeg gave no frame".into() }),
        }
    }

    /// Gives what there is, and never waits.
    pub fn ready(&mut self, time: f64) -> Result<Shown, VideoError> {
        self.frame_by(time, Instant::now())
    }

    fn frame_by(&mut self, time: f64, deadline: Instant) -> Result<Shown, VideoError> {
        let (wanted, count) = (self.video.number_at(time), self.video.frames);
        loop {
            if let Some((_, frame)) = self.recent.iter().find(|(number, _)| *number == wanted) {
                return Ok(Shown { frame: Some(frame.clone()), is_late: false });
            }
            // A seek is let finish, or a drag of the clock would start a process at every step and show nothing.
            let reach = (REACH * self.video.rate).ceil() as u64;
            self.stream.take_if(|stream| stream.has_begun && (wanted + count - stream.next) % count > reach);
            let stream = self.stream.get_or_insert_with(|| Stream::start(&self.video, wanted));
            match stream.frames.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Ok(frame)) => {
                    self.recent.push_back((stream.next, frame));
                    self.recent.drain(..self.recent.len().saturating_sub(KEPT));
                    stream.next = (stream.next + 1) % count;
                    stream.has_begun = true;
                }
                Ok(Err(error)) => {
                    self.stream = None;
                    return Err(error);
                }
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                    return Ok(Shown { frame: self.recent.back().map(|(_, frame)| frame.clone()), is_late: true });
                }
            }
        }
    }
}

impl Stream {
    fn start(video: &Arc<Video>, first: u64) -> Self {
        let (sender, frames) = sync_channel((BYTES_AHEAD / video.frame_bytes).clamp(2, MOST_AHEAD));
        let video = video.clone();
        std::thread::spawn(move || {
            let mut from = first;
            loop {
                match send_to_end(&video, from, &sender) {
                    Ok(true) => from = 0,
                    Ok(false) => return,
                    Err(error) => return drop(sender.send(Err(error))),
                }
            }
        });
        Self { frames, next: first, has_begun: false }
    }
}

/// Sends every frame from this one on. False once nobody listens.
fn send_to_end(video: &Video, first: u64, sender: &SyncSender<Decoded>) -> Result<bool, VideoError> {
    let mut from = first;
    loop {
        let mut decoder = video.decode(from..video.frames)?;
        let (mut next, mut last) = (from, None);
        while let Some(frame) = decoder.next_frame()? {
            let frame = last.insert(Arc::new(frame));
            if next >= first && sender.send(Ok(frame.clone())).is_err() {
                return Ok(false);
            }
            next += 1;
        }
        // A length is rounded, and even a good file complains of frames that a seek has cut off.
        if let Some(reason) = decoder.complaint().filter(|_| next + 1 < video.frames) {
            return Err(VideoError::Damaged { seconds: next as f64 / video.rate, reason });
        }
        match last {
            // The pictures end before the file does, and the last of them stays.
            Some(last) => return Ok((next.max(first)..video.frames).all(|_| sender.send(Ok(last.clone())).is_ok())),
            None if from == 0 => return Err(VideoError::NoPicture),
            None => from = from.saturating_sub(2 * (first - from) + video.rate.ceil() as u64),
        }
    }
}
