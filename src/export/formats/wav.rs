//! The sound alone: 44,100 Hz, stereo, 16 bits.

use super::{Format, Writer};

pub const FORMAT: Format = Format { has_sound: true, ..Format::new("wav", "WAV", &["wav"], Writer::Sound) };
