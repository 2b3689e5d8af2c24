//! MIDI: knobs, pads and wheels, from every device that is plugged in.

use super::{Deliver, Report, Stop};
use midly::MidiMessage;
use midly::live::LiveEvent;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// No system's news of a device reaches us, so they are listed this often.
const POLL: Duration = Duration::from_millis(500);

/// Anything on a device that gives a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Knob {
    pub kind: Kind,
    /// From 1, as devices count. `None` is any.
    pub channel: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Cc(u8),
    /// At its top while it is held.
    Note(u8),
    PitchBend,
}

impl Knob {
    pub fn answers_to(self, turned: Self) -> bool {
        self.kind == turned.kind && (self.channel.is_none() || self.channel == turned.channel)
    }
}

impl fmt::Display for Knob {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            Kind::Cc(number) => write!(out, "CC {number}")?,
            Kind::Note(number) => write!(out, "note {number}")?,
            Kind::PitchBend => write!(out, "pitch bend")?,
        }
        self.channel.map_or(Ok(()), |channel| write!(out, " on channel {channel}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub knob: Knob,
    /// Of its way, from 0 to 1.
    pub share: f64,
}

impl Turn {
    /// `None` for other messages, such as a clock's, and for broken ones.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let LiveEvent::Midi { channel, message } = LiveEvent::parse(bytes).ok()? else { return None };
        let (kind, share) = match message {
            MidiMessage::Controller { controller, value } => {
                (Kind::Cc(controller.as_int()), f64::from(value.as_int()) / 127.0)
            }
            MidiMessage::NoteOn { key, vel } => (Kind::Note(key.as_int()), f64::from(vel.as_int() > 0)),
            MidiMessage::NoteOff { key, .. } => (Kind::Note(key.as_int()), 0.0),
            MidiMessage::PitchBend { bend } => (Kind::PitchBend, f64::from(bend.0.as_int()) / 16383.0),
            _ => return None,
        };
        Some(Self { knob: Knob { kind, channel: Some(channel.as_int() + 1) }, share })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("This Fescue was built without its `devices` feature, so it has no MIDI.")]
    NotBuilt,
    #[error("MIDI could not be started. On Linux it needs ALSA's sequencer: `sudo modprobe snd-seq`.")]
    Unavailable,
    #[error("{0} could not be opened. Another program may be using it.")]
    Busy(String),
}

pub struct Device {
    /// No other that is plugged in has it.
    pub id: String,
    pub name: String,
}

/// Takes one message's bytes.
pub type Receive = Box<dyn FnMut(&[u8]) + Send>;

/// The system's MIDI inputs. A test can stand in for them.
pub trait Devices {
    /// Dropping it closes the device.
    type Connection;

    fn list(&self) -> Vec<Device>;
    fn connect(&self, device: &Device, receive: Receive) -> Option<Self::Connection>;
}

/// Listens to the system's devices until it is told to stop.
pub fn listen(stop: &Stop, deliver: &Deliver) {
    #[cfg(feature = "devices")]
    match midir::MidiInput::new(system::CLIENT) {
        Ok(input) => listen_to(&input, stop, deliver),
        Err(_) => deliver(vec![Report::MidiFailed(Error::Unavailable)]),
    }
    #[cfg(not(feature = "devices"))]
    if !stop.is_wanted_within(Duration::ZERO) {
        deliver(vec![Report::MidiFailed(Error::NotBuilt)]);
    }
}

/// Keeps a connection to each device, as they come and go.
pub fn listen_to<D: Devices>(devices: &D, stop: &Stop, deliver: &Deliver) {
    // One that would not open is there with no connection, so that it is complained of once.
    let mut known = BTreeMap::<String, (String, Option<D::Connection>)>::new();
    let mut told = None;
    loop {
        let present = devices.list();
        known.retain(|id, _| present.iter().any(|device| device.id == *id));
        for device in present {
            if known.get(&device.id).is_some_and(|(_, connection)| connection.is_some()) {
                continue;
            }
            let theirs = deliver.clone();
            let receive = move |bytes: &[u8]| _ = Turn::parse(bytes).map(|turn| theirs(vec![Report::Turned(turn)]));
            let connection = devices.connect(&device, Box::new(receive));
            if connection.is_none() && !known.contains_key(&device.id) {
                deliver(vec![Report::MidiFailed(Error::Busy(device.name.clone()))]);
            }
            known.insert(device.id, (device.name, connection));
        }
        let names: Vec<_> = known.values().filter(|it| it.1.is_some()).map(|(name, _)| name.clone()).collect();
        if told.as_ref() != Some(&names) {
            deliver(vec![Report::Devices(names.clone())]);
            told = Some(names);
        }
        if stop.is_wanted_within(POLL) {
            return;
        }
    }
}

#[cfg(feature = "devices")]
mod system {
    use super::{Device, Devices, Receive};
    use midir::{Ignore, MidiInput, MidiInputConnection};

    pub const CLIENT: &str = "Fescue";

    impl Devices for MidiInput {
        type Connection = MidiInputConnection<()>;

        fn list(&self) -> Vec<Device> {
            let device = |port: &midir::MidiInputPort| Some(Device { id: port.id(), name: self.port_name(port).ok()? });
            self.ports().iter().filter_map(device).collect()
        }

        fn connect(&self, device: &Device, mut receive: Receive) -> Option<Self::Connection> {
            // A connection uses up its client.
            let mut input = MidiInput::new(CLIENT).ok()?;
            input.ignore(Ignore::All);
            let port = input.find_port_by_id(&device.id)?;
            MidiInput::connect(input, &port, CLIENT, move |_, bytes, _| receive(bytes), ()).ok()
        }
    }
}
