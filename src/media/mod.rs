//! Sound and video, as numbers: files, devices, and what shaders read of them.
//!
//! All sound is stereo at [`RATE`]. A position counts samples from time 0.

mod camera;
mod clip;
mod error;
#[cfg(feature = "devices")]
mod host;
mod listener;
pub mod out;
mod recorder;
mod resampler;
mod ring;
mod signal;
mod stand_in;
pub mod video;
mod waveform;

pub use camera::{Camera, CameraDevice, CameraError, CameraFrame, SYSTEM_DRIVER};
pub use clip::{AUDIO_EXTENSIONS, Clip, advice_to_convert, is_audio_by_name};
pub use error::Error;
pub use listener::{Listener, Pixels};
pub use recorder::{Device, RecordError, Recorder, RecorderState, device_names};
pub use resampler::Resampler;
pub use ring::{Live, Ring};
pub use signal::{Extent, RATE, Sample, Signal, position_at};
pub use stand_in::stand_in;
pub use waveform::Waveform;

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

/// Sleeps for a device's thread, whose owner closes it by dropping the sender.
fn is_closed_within(closed: &Receiver<()>, time: Duration) -> bool {
    closed.recv_timeout(time) != Err(RecvTimeoutError::Timeout)
}
