//! Sound and video, as numbers: files, devices, and what shaders read of them.
//!
//! All sound is stereo at [`RATE`]. A position counts samples from time 0.

mod clip;
mod error;
#[cfg(feature = "devices")]
mod host;
mod listener;
mod recorder;
mod resampler;
mod ring;
mod signal;
mod stand_in;
mod waveform;

pub use clip::{AUDIO_EXTENSIONS, Clip, is_audio_by_name};
pub use error::Error;
pub use listener::{Listener, Pixels};
pub use recorder::{Device, RecordError, Recorder, RecorderState, device_names};
pub use resampler::Resampler;
pub use ring::{Live, Ring};
pub use signal::{Extent, RATE, Sample, Signal, position_at};
pub use stand_in::stand_in;
pub use waveform::Waveform;
