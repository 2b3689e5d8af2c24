//! Events that the editor has not yet fetched.

use super::Event;
use crate::engine::Epoch;
use std::mem::discriminant;
use std::time::{Duration, Instant};

/// Only a frame wakes the window at once. Other events wait this long, to be painted along with one.
const CAN_WAIT: Duration = Duration::from_millis(40);
/// While the picture is still, thumbnails wait only for each other.
const THUMBNAILS_CAN_WAIT: Duration = Duration::from_millis(5);

#[derive(Default)]
pub struct Mailbox {
    events: Vec<(Epoch, Event)>,
    last_frame: Option<Instant>,
}

impl Mailbox {
    /// Gives how long the event can wait to be shown.
    pub fn push(&mut self, epoch: Epoch, event: Event, now: Instant) -> Duration {
        let is_still = self.last_frame.is_some_and(|last| now - last > CAN_WAIT);
        let can_wait = match event {
            Event::Frame(_) => {
                self.last_frame = Some(now);
                Duration::ZERO
            }
            Event::Traced { .. } if is_still => Duration::ZERO,
            Event::Thumbnail { .. } if is_still => THUMBNAILS_CAN_WAIT,
            _ => CAN_WAIT,
        };
        for (_, old) in self.events.extract_if(.., |(_, old)| replaces(&event, old)) {
            if let Event::Frame(unseen) = old {
                unseen.picture.recycle();
            }
        }
        self.events.push((epoch, event));
        can_wait
    }

    /// Empties it, and gives the events of this epoch.
    pub fn take(&mut self, epoch: Epoch) -> Vec<(Epoch, Event)> {
        self.events.drain(..).filter(|(of, _)| *of == epoch).collect()
    }
}

fn replaces(new: &Event, old: &Event) -> bool {
    match (new, old) {
        (Event::Buffer { index: new, .. }, Event::Buffer { index: old, .. }) => new == old,
        (Event::Thumbnail { thumbnail: new, .. }, Event::Thumbnail { thumbnail: old, .. }) => new == old,
        (Event::Traced { .. }, Event::Traced { .. }) | (Event::Table { .. }, Event::Table { .. }) => true,
        (Event::Frame(_) | Event::Statistics { .. } | Event::Hover { .. } | Event::Row { .. }, _) => {
            discriminant(new) == discriminant(old)
        }
        _ => false,
    }
}
