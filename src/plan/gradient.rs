//! A picture that runs through some colours, as a host's ramps and curves do.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gradient {
    /// Each one's place along the way and its colour, in 255ths. The last is repeated to fill the list.
    pub stops: [(u8, [u8; 4]); Self::MOST_STOPS],
    /// Each colour lasts until the next stop.
    pub is_stepped: bool,
    pub fill: Fill,
    /// From the picture's top left, with its side as [`Gradient::WHOLE`].
    pub from: [i16; 2],
    pub to: [i16; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fill {
    Linear,
    Radial,
    Square,
}

impl Gradient {
    pub const MOST_STOPS: usize = 16;
    pub const WHOLE: i16 = 1000;

    /// From left to right. The stops are in order, with places and colours in 0..1. Of too many, some are passed over.
    pub fn new(stops: &[(f64, [f64; 4])]) -> Self {
        let byte = |share: f64| (share * 255.0).round() as u8;
        let last = stops.len().saturating_sub(1);
        let stops = std::array::from_fn(|at| {
            let spread = at * last / (Self::MOST_STOPS - 1);
            stops
                .get(spread.max(at).min(last))
                .map_or((0, [0, 0, 0, 255]), |(place, colour)| (byte(*place), colour.map(byte)))
        });
        Self { stops, is_stepped: false, fill: Fill::Linear, from: [0, 0], to: [Self::WHOLE, 0] }
    }
}
