//! The threads that hold the ports. There is none until a port is first turned on.

use super::Ports;
use crate::controller::{Deliver, Listener, midi, osc};

#[derive(Default)]
pub struct Listeners {
    ports: Ports,
    midi: Listener,
    osc: Listener,
}

impl Listeners {
    /// It never waits.
    pub fn obey(&mut self, ports: Ports, deliver: &Deliver) {
        let before = std::mem::replace(&mut self.ports, ports);
        if before.midi != ports.midi {
            let deliver = deliver.clone();
            self.midi.replace(move |stop| {
                if ports.midi {
                    midi::listen(stop, &deliver);
                }
            });
        }
        if before.osc != ports.osc {
            let deliver = deliver.clone();
            self.osc.replace(move |stop| {
                if let Some(address) = ports.osc {
                    osc::listen(address, stop, &deliver);
                }
            });
        }
    }
}
