//! How values are shown. The window, the command line and export all come through here.

use super::{Value, Values};
use crate::plan::ValueKind;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub mapping: Mapping,
    pub channel: Channel,
    /// Lines at round values, about ten across the range.
    pub contours: bool,
    /// Colours what lies below and above the range.
    pub tint: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Mapping {
    /// 0 is black and 1 is white.
    #[default]
    Gray,
    /// The smallest value is black and the largest white.
    Fitted,
    /// 0 to 1, stretched to hold what lies outside, so that a colour looks like itself.
    Widened,
    /// These values are black and white.
    Range([f64; 2]),
    /// Blue below zero and orange above, fitted.
    Signed,
    /// From 0 to the largest value: for counts.
    Heat,
}

/// What to show of a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    /// Up to three components, as red, green and blue. A scalar is gray.
    #[default]
    Colour,
    Component(u8),
    Length,
}

impl Channel {
    /// How many numbers of such a value it shows.
    pub fn shown(self, kind: ValueKind) -> usize {
        if self == Self::Colour { kind.components.min(3).into() } else { 1 }
    }

    /// Which component the number shown at `index` is. A length is none of them.
    pub(super) fn component(self, kind: ValueKind, index: usize) -> Option<usize> {
        match self {
            Self::Colour => Some(index),
            Self::Component(component) => Some(component.min(kind.components - 1).into()),
            Self::Length => None,
        }
    }

    /// The numbers to show, padded with 0, and how many there are.
    pub fn select(self, value: Value) -> ([f64; 3], usize) {
        let shown = self.shown(value.kind);
        let number = |index| match self.component(value.kind, index) {
            _ if index >= shown => 0.0,
            Some(component) => value.kind.scalar.decode(value.bits[component]),
            None => value.length(),
        };
        (std::array::from_fn(number), shown)
    }
}

/// What is shown in place of a number. Each differs in pattern as well as in colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Nan,
    Infinity,
    Unreached,
    Uncovered,
    /// Only with [`Look::tint`], like `Above`.
    Below,
    Above,
}

impl Mark {
    pub fn label(self) -> &'static str {
        match self {
            Self::Nan => "NaN",
            Self::Infinity => "infinite",
            Self::Unreached => "not reached",
            Self::Uncovered => "nothing drawn",
            Self::Below => "below the range",
            Self::Above => "above the range",
        }
    }

    /// The pattern's colour at a pixel: also for the legend's swatches.
    pub fn colour(self, x: u32, y: u32) -> [u8; 3] {
        match self {
            Self::Nan if (x / 4 + y / 4).is_multiple_of(2) => [255, 0, 200],
            Self::Nan => [90, 0, 70],
            Self::Infinity if y % 6 < 3 => [255, 220, 0],
            Self::Infinity => [110, 90, 0],
            Self::Unreached if (x + y) % 8 < 2 => [40, 96, 104],
            Self::Unreached => [16, 42, 48],
            Self::Uncovered => [22, 30, 52],
            Self::Below => [40, 90, 230],
            Self::Above => [235, 70, 50],
        }
    }
}

const SIGNED: [[f32; 3]; 5] =
    [[170., 215., 255.], [30., 100., 220.], [0., 0., 0.], [220., 100., 20.], [255., 220., 160.]];
const HEAT: [[f32; 3]; 5] = [[0., 0., 10.], [80., 20., 120.], [195., 55., 85.], [250., 145., 20.], [255., 250., 190.]];

impl Look {
    pub fn heat() -> Self {
        Self { mapping: Mapping::Heat, ..Self::default() }
    }

    /// The marks that this look can show: its legend.
    pub fn marks(&self) -> &'static [Mark] {
        let all = &[Mark::Nan, Mark::Infinity, Mark::Unreached, Mark::Uncovered, Mark::Below, Mark::Above];
        if self.tint { all } else { &all[..4] }
    }

    /// The colour of a lone number, at this share of the range: also for the legend's bar.
    pub fn ramp(&self, share: f64) -> [u8; 3] {
        let stops = match self.mapping {
            Mapping::Signed => &SIGNED,
            Mapping::Heat => &HEAT,
            _ => return [(share * 255.0 + 0.5) as u8; 3],
        };
        let along = share.clamp(0.0, 1.0) as f32 * 4.0;
        let stop = (along as usize).min(3);
        let (from, to) = (stops[stop], stops[stop + 1]);
        std::array::from_fn(|index| (from[index] + (to[index] - from[index]) * (along - stop as f32) + 0.5) as u8)
    }

    /// The values at the two ends of the ramp.
    pub fn range(&self, values: &Values) -> [f64; 2] {
        self.range_for(|| values.extent(self.channel))
    }

    /// The same, from the smallest and the largest number shown, which only some looks ask for.
    pub fn range_for(&self, extent: impl FnOnce() -> Option<[f64; 2]>) -> [f64; 2] {
        let extent = || extent().unwrap_or([0.0, 1.0]);
        let positive = |number: f64| if number > 0.0 { number } else { 1.0 };
        match self.mapping {
            Mapping::Gray => [0.0, 1.0],
            Mapping::Range(range) => range,
            Mapping::Fitted => match extent() {
                [low, high] if low < high => [low, high],
                [only, _] => [only.min(0.0), only.max(1.0)],
            },
            Mapping::Widened => {
                let [low, high] = extent();
                [low.min(0.0), high.max(1.0)]
            }
            Mapping::Signed => {
                let [low, high] = extent();
                let reach = positive(high.max(-low));
                [-reach, reach]
            }
            Mapping::Heat => [0.0, positive(extent()[1])],
        }
    }
}
