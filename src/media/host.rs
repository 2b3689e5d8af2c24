//! The system's sound server or driver.

use cpal::traits::HostTrait;
use parking_lot::Mutex;
use std::sync::Arc;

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
