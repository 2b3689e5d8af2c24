//! Asks the child for an export's picture.

use super::supervisor::Input;
use super::{Client, Shared};
use crate::engine::{DrawnStill, Still};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// How often a wait looks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(15);

/// A way to the child for a thread that may wait.
#[derive(Clone)]
pub struct Stills(Arc<Shared>);

/// The still that is being waited for. A cancelled one may yet come, and is known by its number.
pub(super) struct Awaited {
    pub number: u64,
    pub answer: Sender<Option<DrawnStill>>,
}

impl Client {
    pub fn stills(&self) -> Stills {
        Stills(self.shared.clone())
    }
}

impl Stills {
    /// `None` if it is cancelled, or if there is no child, or that cannot draw it or ends meanwhile.
    pub fn draw(&self, still: Still, cancelled: &AtomicBool) -> Option<DrawnStill> {
        let (number, (answer, answers)) = (fastrand::u64(..), channel());
        {
            let mut state = self.0.state.lock();
            state.supervisor.process_id()?;
            state.still = Some(Awaited { number, answer });
        }
        self.0.step(Input::Still(number, still.into()));
        while !cancelled.load(Relaxed) {
            match answers.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                answer => return answer.ok()?,
            }
        }
        None
    }
}
