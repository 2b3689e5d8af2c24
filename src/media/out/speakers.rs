//! The system's usual output device, for as long as a [`Speakers`] lives.

use super::Player;
use crate::media::is_closed_within;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

const RETRY: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SpeakersError {
    #[error("This Fescue was built without its `devices` feature, so it plays no sound. Exports still have it")]
    NotBuiltIn,
    #[error("No speakers were found")]
    NoneFound,
    #[error("The speakers cannot be used ({0})")]
    Lost(String),
}

/// No method waits. A device that is missing or pulled out is tried again until it is there.
pub struct Speakers {
    pub player: Arc<Mutex<Player>>,
    trouble: Arc<Mutex<Option<SpeakersError>>>,
    /// Dropping it tells the thread to close the device.
    _open: Sender<()>,
}

impl Speakers {
    pub fn open() -> Self {
        let (open, closed) = channel();
        let speakers = Self { player: Arc::default(), trouble: Arc::default(), _open: open };
        let (player, trouble) = (speakers.player.clone(), speakers.trouble.clone());
        std::thread::spawn(move || {
            while let Err(error) = device::play(&player, &closed, || *trouble.lock() = None) {
                tracing::debug!(%error, "no speakers");
                *trouble.lock() = Some(error);
                if is_closed_within(&closed, RETRY) {
                    break;
                }
            }
        });
        speakers
    }

    pub fn trouble(&self) -> Option<SpeakersError> {
        self.trouble.lock().clone()
    }
}

#[cfg(not(feature = "devices"))]
mod device {
    use super::*;

    pub fn play(_: &Arc<Mutex<Player>>, _: &Receiver<()>, _: impl FnOnce()) -> Result<(), SpeakersError> {
        Err(SpeakersError::NotBuiltIn)
    }
}

#[cfg(feature = "devices")]
mod device {
    use super::*;
    use crate::media::out::Transport;
    use crate::media::{RATE, host};
    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
    use cpal::{ErrorKind, OutputCallbackInfo, StreamConfig};
    use std::time::Instant;

    /// Samples in one call from the device: 46 ms, so that a machine that is busy with the picture keeps up. The
    /// clock allows for the delay.
    const PERIOD: u32 = 2048;
    const LOOK_EVERY: Duration = Duration::from_millis(100);
    /// Not every system tells that a device has gone.
    const SILENT_FOR: Duration = Duration::from_secs(4);
    /// The last samples have been heard by then.
    const DRAIN: Duration = Duration::from_millis(250);

    impl From<cpal::Error> for SpeakersError {
        fn from(error: cpal::Error) -> Self {
            match error.kind() {
                ErrorKind::DeviceNotAvailable => Self::NoneFound,
                _ => Self::Lost(error.to_string()),
            }
        }
    }

    /// Until the device is closed or lost.
    pub fn play(player: &Arc<Mutex<Player>>, closed: &Receiver<()>, begun: impl FnOnce()) -> Result<(), SpeakersError> {
        let device = host::shared().default_output_device().ok_or(SpeakersError::NoneFound)?;
        let buffer_size = host::buffer_size(&device.default_output_config()?, PERIOD);
        let called = Arc::new(Mutex::new(Instant::now()));
        let (playing, calling) = (player.clone(), called.clone());
        let fill = move |out: &mut [f32], info: &OutputCallbackInfo| {
            let (now, stamp) = (Instant::now(), info.timestamp());
            *calling.lock() = now;
            playing.lock().fill(out.as_chunks_mut::<2>().0, now + stamp.playback.duration_since(stamp.callback));
        };
        let (fail, failures) = host::fatal_errors();
        // The system converts these to what the device takes.
        let config = StreamConfig { channels: 2, sample_rate: RATE, buffer_size };
        let stream = device.build_output_stream(config, fill, fail, Some(SILENT_FOR))?;
        stream.play()?;
        begun();
        while !is_closed_within(closed, LOOK_EVERY) {
            if let Ok(error) = failures.try_recv() {
                return Err(error.into());
            } else if called.lock().elapsed() > SILENT_FOR {
                return Err(SpeakersError::Lost("they have stopped taking sound".into()));
            }
        }
        player.lock().set_transport(Transport::default());
        std::thread::sleep(DRAIN);
        Ok(())
    }
}
