//! The system's sound server or driver.

use cpal::traits::HostTrait;
use cpal::{BufferSize, ErrorKind, SupportedBufferSize, SupportedStreamConfig};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

/// One for the whole process, for as long as it answers: a connection to PulseAudio outlives its `Host`, and the
/// server takes only 64.
pub fn shared() -> Arc<cpal::Host> {
    static HOST: Mutex<Option<Arc<cpal::Host>>> = Mutex::new(None);
    let mut host = HOST.lock();
    // On Linux, anything else stands in for a server that may have started since.
    host.take_if(|host| if is_pulse(host) { host.devices().is_err() } else { cfg!(target_os = "linux") });
    host.get_or_insert_with(|| Arc::new(cpal::default_host())).clone()
}

/// PipeWire answers as PulseAudio too.
pub fn is_pulse(host: &cpal::Host) -> bool {
    host.id().name().eq_ignore_ascii_case("PulseAudio")
}

/// As near to so many samples a call as the device allows.
pub fn buffer_size(usual: &SupportedStreamConfig, wanted: u32) -> BufferSize {
    match *usual.buffer_size() {
        SupportedBufferSize::Range { min, max } => BufferSize::Fixed(wanted.min(max).max(min)),
        SupportedBufferSize::Unknown => BufferSize::Default,
    }
}

/// A stream's error callback, and the errors that it hears of which the stream does not outlive.
pub fn fatal_errors() -> (impl FnMut(cpal::Error) + Send, Receiver<cpal::Error>) {
    let (sender, errors) = channel();
    let callback = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied) {
            _ = sender.send(error);
        }
    };
    (callback, errors)
}
