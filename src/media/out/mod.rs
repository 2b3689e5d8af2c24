//! Sound on its way out: a sound shader's blocks joined and limited, and played with a file on the clock.

mod joiner;
mod player;
mod speakers;

pub use joiner::{Joiner, MEMORY, Overshoot, safe_sum};
pub use player::{Edition, Heard, Player, Transport};
pub use speakers::{Speakers, SpeakersError};
