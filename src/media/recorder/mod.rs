//! Sound from a microphone, or from what the machine is playing, for as long as a [`Recorder`] lives.

#[cfg(feature = "devices")]
mod device;

use super::{RATE, Ring, Sample, Signal, is_closed_within};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

pub use device::device_names;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Device {
    /// The system's usual input.
    Microphone,
    /// What goes to the system's usual output.
    Playback,
    /// An input by its name, or by a part of it.
    Named(String),
}

impl From<&str> for Device {
    fn from(word: &str) -> Self {
        match word {
            "microphone" => Self::Microphone,
            "playback" => Self::Playback,
            name => Self::Named(name.into()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("this Fescue was built without its `devices` feature")]
    NotBuiltIn,
    #[error("it is not there")]
    Missing,
    #[error("that needs PulseAudio or PipeWire")]
    NoServer,
    #[error("it has stopped giving sound")]
    Stalled,
    #[error("{0}")]
    Refused(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum RecorderState {
    #[default]
    Opening,
    Recording,
    /// It is tried again until it is there. Silence is recorded meanwhile.
    Waiting(RecordError),
}

/// No method waits.
pub struct Recorder {
    pub device: Device,
    tape: Arc<Tape>,
    /// Dropping it tells the thread to close the device.
    _open: Sender<()>,
}

/// What the device's threads share with the recorder.
struct Tape {
    ring: Ring,
    is_held: AtomicBool,
    state: Mutex<RecorderState>,
}

impl Tape {
    fn push(&self, samples: &[Sample]) {
        if !self.is_held.load(Relaxed) {
            self.ring.push(samples);
        }
    }
}

impl Recorder {
    pub fn start(device: Device) -> std::io::Result<Self> {
        let tape = Arc::new(Tape { ring: Ring::create()?, is_held: false.into(), state: Mutex::default() });
        let (open, closed) = channel();
        let recorder = Self { device: device.clone(), tape: tape.clone(), _open: open };
        std::thread::Builder::new().name("recorder".into()).spawn(move || {
            while let Err(error) = device::record(&device, &tape, &closed) {
                tracing::debug!(?device, %error, "not recording");
                *tape.state.lock() = RecorderState::Waiting(error);
                if !record_a_silent_second(&tape, &closed) {
                    break;
                }
            }
        })?;
        Ok(recorder)
    }

    pub fn ring(&self) -> &Ring {
        &self.tape.ring
    }

    pub fn state(&self) -> RecorderState {
        self.tape.state.lock().clone()
    }

    /// While it is held, what comes in is dropped, so that a paused picture keeps its sound.
    pub fn hold(&self, is_held: bool) {
        self.tape.is_held.store(is_held, Relaxed);
    }

    /// The size of the largest sample in the last twentieth of a second.
    pub fn peak(&self) -> f32 {
        let mut latest = [[0.0; 2]; RATE as usize / 20];
        self.ring().read(self.ring().written() - latest.len() as i64, &mut latest);
        latest.as_flattened().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
    }
}

/// So that the picture falls quiet, and does not freeze. False if the recorder is closed meanwhile.
fn record_a_silent_second(tape: &Tape, closed: &Receiver<()>) -> bool {
    const PIECES: u32 = 60;
    (0..PIECES).all(|_| {
        tape.push(&[[0.0; 2]; (RATE / PIECES) as usize]);
        !is_closed_within(closed, Duration::from_secs(1) / PIECES)
    })
}

#[cfg(not(feature = "devices"))]
mod device {
    use super::*;

    pub fn device_names() -> Vec<String> {
        Vec::new()
    }

    pub(super) fn record(_: &Device, _: &Arc<Tape>, _: &Receiver<()>) -> Result<(), RecordError> {
        Err(RecordError::NotBuiltIn)
    }
}
