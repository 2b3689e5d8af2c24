//! One input stream, through cpal.

use super::{Device, RecordError, RecorderState, Tape, is_closed_within};
use crate::media::signal::to_stereo;
use crate::media::{RATE, Resampler, host};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{DeviceId, ErrorKind, InputCallbackInfo, StreamConfig};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

/// Samples in one call from the device: under 6 ms. PulseAudio's own choice is about 100 ms.
const PERIOD: u32 = 256;
const LOOK_EVERY: Duration = Duration::from_millis(200);
/// Not every system tells that a device has gone.
const STALLED_AFTER: Duration = Duration::from_secs(4);

impl From<cpal::Error> for RecordError {
    fn from(error: cpal::Error) -> Self {
        match error.kind() {
            ErrorKind::DeviceNotAvailable => Self::Missing,
            _ => Self::Refused(error.to_string().trim_end_matches('.').into()),
        }
    }
}

/// Of the inputs. It may take a moment.
pub fn device_names() -> Vec<String> {
    let mut names: Vec<_> =
        host::shared().input_devices().into_iter().flatten().filter_map(|it| name_of(&it)).collect();
    names.sort();
    names.dedup();
    names
}

fn name_of(device: &cpal::Device) -> Option<String> {
    Some(device.description().ok()?.name().into())
}

fn find(host: &cpal::Host, wanted: &Device) -> Result<cpal::Device, RecordError> {
    let found = match wanted {
        Device::Microphone => host.default_input_device(),
        Device::Playback if host::is_pulse(host) => host
            .default_output_device()
            .and_then(|sink| host.device_by_id(&DeviceId::new(host.id(), format!("{}.monitor", sink.id().ok()?.id())))),
        Device::Playback if cfg!(target_os = "linux") => return Err(RecordError::NoServer),
        // Windows and macOS record an output that is opened as an input.
        Device::Playback => host.default_output_device(),
        Device::Named(part) => {
            let part = part.to_lowercase();
            let named = host.input_devices()?.filter_map(|device| Some((name_of(&device)?.to_lowercase(), device)));
            named.filter(|(name, _)| name.contains(&part)).min_by_key(|(name, _)| name.len()).map(|(_, device)| device)
        }
    };
    found.ok_or(RecordError::Missing)
}

/// Until the recorder is closed, or the device is lost.
pub(super) fn record(wanted: &Device, tape: &Arc<Tape>, closed: &Receiver<()>) -> Result<(), RecordError> {
    let host = host::shared();
    let device = find(&host, wanted)?;
    let usual = device.default_input_config().or_else(|error| device.default_output_config().map_err(|_| error))?;
    let buffer_size = host::buffer_size(&usual, PERIOD);
    // PulseAudio converts with less delay than we do. Elsewhere another rate is refused, or changes the device's own.
    let config = match host::is_pulse(&host) {
        true => StreamConfig { channels: 2, sample_rate: RATE, buffer_size },
        false => StreamConfig { buffer_size, ..usual.config() },
    };
    let was_called = Arc::new(AtomicBool::new(false));
    let take = taker(&config, tape.clone(), was_called.clone())?;
    let (fail, failures) = host::fatal_errors();
    let stream = device.build_input_stream(config, take, fail, Some(STALLED_AFTER))?;
    stream.play()?;
    *tape.state.lock() = RecorderState::Recording;

    let mut last_sound = Instant::now();
    while !is_closed_within(closed, LOOK_EVERY) {
        if let Ok(error) = failures.try_recv() {
            return Err(error.into());
        }
        // PulseAudio moves the stream of a lost device to another, which may be a microphone that nobody asked for.
        if host::is_pulse(&host) && find(&host, wanted)? != device {
            return Err(RecordError::Missing);
        }
        if was_called.swap(false, Relaxed) {
            last_sound = Instant::now();
        } else if *wanted == Device::Playback && !host::is_pulse(&host) {
            // Windows gives nothing at all while nothing plays.
            tape.push(&[[0.0; 2]; RATE as usize / 5]);
        } else if last_sound.elapsed() > STALLED_AFTER {
            return Err(RecordError::Stalled);
        }
    }
    Ok(())
}

/// What the device calls with its sound.
fn taker(
    config: &StreamConfig,
    tape: Arc<Tape>,
    was_called: Arc<AtomicBool>,
) -> Result<impl FnMut(&[f32], &InputCallbackInfo) + Send + use<>, RecordError> {
    let channels = usize::from(config.channels).max(1);
    let mut resampler = Resampler::new(config.sample_rate, RATE).map_err(|it| RecordError::Refused(it.to_string()))?;
    let (mut stereo, mut resampled) = (Vec::new(), Vec::new());
    Ok(move |interleaved: &[f32], _: &InputCallbackInfo| {
        was_called.store(true, Relaxed);
        stereo.clear();
        stereo.extend(interleaved.chunks_exact(channels).map(to_stereo));
        resampled.clear();
        resampler.push(&stereo, &mut resampled);
        tape.push(&resampled);
    })
}
