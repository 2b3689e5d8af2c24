//! MIDI and OSC: what comes in from a performer, as plain values. Nothing here knows what those will set.
//!
//! No port is open but while a [`Listener`] for it exists.

pub mod midi;
pub mod osc;
mod performance;

pub use performance::Performance;

use crate::source::Place;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// A knob that moves a value between two ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Mapping {
    /// A control's name, which may end in a component, as `tint.g` does.
    pub target: String,
    pub knob: midi::Knob,
    /// A number for each component, or one for all.
    pub from: Vec<f64>,
    pub to: Vec<f64>,
    /// Where the scene has it. `None` for one of a host's own.
    pub place: Option<Place>,
}

impl Mapping {
    /// So many numbers, with the knob at this share of its way.
    pub fn at(&self, share: f64, count: usize) -> Vec<f64> {
        let part = |list: &[f64], at: usize| list.get(at).or(list.last()).copied().unwrap_or_default();
        (0..count).map(|at| part(&self.from, at) * (1.0 - share) + part(&self.to, at) * share).collect()
    }
}

/// What a listener has to tell.
#[derive(Debug)]
pub enum Report {
    Turned(midi::Turn),
    /// All that are connected, whenever that changes.
    Devices(Vec<String>),
    MidiFailed(midi::Error),
    Osc(Result<osc::Message, osc::BadMessage>),
    Listening(SocketAddr),
    /// It goes on trying.
    NotListening(osc::PortError),
}

/// Takes reports on the listeners' threads, in batches.
pub type Deliver = Arc<dyn Fn(Vec<Report>) + Send + Sync>;

/// Tells a listener's thread when to end.
pub struct Stop(Receiver<()>);

impl Stop {
    /// Waits this long, or until it is.
    fn is_wanted_within(&self, time: Duration) -> bool {
        self.0.recv_timeout(time) != Err(RecvTimeoutError::Timeout)
    }
}

/// A thread that holds a port. Dropping it waits until the port is closed.
#[derive(Default)]
pub struct Listener(Option<(Sender<()>, JoinHandle<()>)>);

impl Listener {
    /// Does `work` on a new thread, once the present one has ended. It never waits, so a delivery may call it.
    pub fn replace(&mut self, work: impl FnOnce(&Stop) + Send + 'static) {
        let (last, (sender, receiver)) = (std::mem::take(self), channel());
        // OSC's decoder recurses through nested bundles, as deep as a packet is long.
        let builder = std::thread::Builder::new().name("controllers".into()).stack_size(64 << 20);
        let thread = builder.spawn(move || {
            drop(last);
            work(&Stop(receiver));
        });
        self.0 = Some((sender, thread.expect("a thread can be started")));
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}
