//! From values to a picture. The window, the command line and export all come through here.

use super::{Picture, Sample, Value, Values};
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

const PIXELS_FOR_A_THREAD: usize = 1 << 17;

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
    /// The numbers to show, and how many there are.
    #[inline]
    pub fn select(self, Value { kind, bits }: Value) -> ([f64; 3], usize) {
        let number = |index: usize| kind.scalar.decode(bits[index]);
        match self {
            Self::Colour => ([number(0), number(1), number(2)], kind.components.min(3).into()),
            Self::Component(index) => ([number(index.min(kind.components - 1).into()), 0.0, 0.0], 1),
            Self::Length => {
                let squares: f64 = Value { kind, bits }.numbers().map(|number| number * number).sum();
                ([squares.sqrt(), 0.0, 0.0], 1)
            }
        }
    }

    /// The smallest and the largest finite number shown.
    pub fn extent(self, samples: impl Iterator<Item = Sample>) -> Option<[f64; 2]> {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for value in samples.filter_map(Sample::value) {
            let (numbers, shown) = self.select(value);
            for &number in numbers[..shown].iter().filter(|number| number.is_finite()) {
                (low, high) = (low.min(number), high.max(number));
            }
        }
        (low <= high).then_some([low, high])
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

fn byte(share: f64) -> u8 {
    (share * 255.0 + 0.5) as u8
}

impl Look {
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
            _ => return [byte(share); 3],
        };
        let along = share.clamp(0.0, 1.0) as f32 * 4.0;
        let stop = (along as usize).min(3);
        let (from, to) = (stops[stop], stops[stop + 1]);
        std::array::from_fn(|index| (from[index] + (to[index] - from[index]) * (along - stop as f32) + 0.5) as u8)
    }

    /// The values at the two ends of the ramp.
    pub fn range(&self, values: &Values) -> [f64; 2] {
        self.range_for(|| self.channel.extent(values.samples()))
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
            Mapping::Signed => {
                let [low, high] = extent();
                let reach = positive(high.max(-low));
                [-reach, reach]
            }
            Mapping::Heat => [0.0, positive(extent()[1])],
        }
    }

    /// The picture of `values`. Take `range` from [`Look::range`]; tiles of one picture must share one.
    pub fn paint(&self, values: &Values, range: [f64; 2]) -> Picture {
        let mut pixels = vec![0; values.states.len()];
        self.paint_into(values, range, &mut pixels);
        Picture { size: values.size, pixels }
    }

    /// Top row first. A large picture is shared out among the cores.
    pub(super) fn paint_into(&self, values: &Values, range: [f64; 2], pixels: &mut [u32]) {
        static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        let (painter, width) = (Painter::new(*self, values, range), values.size[0].max(1) as usize);
        let rows = (values.size[1] as usize).div_ceil(*CORES).max(PIXELS_FOR_A_THREAD.div_ceil(width));
        let paint = |(index, block): (usize, &mut [u32])| {
            let from_bottom = (index * rows) as u32..;
            block.chunks_mut(width).rev().zip(from_bottom).for_each(|(row, y)| painter.row(y, row));
        };
        let mut blocks = pixels.rchunks_mut(rows * width).enumerate();
        std::thread::scope(|threads| {
            let own = blocks.next();
            blocks.for_each(|block| _ = threads.spawn(move || paint(block)));
            own.map(paint)
        });
    }
}

struct Painter<'a> {
    look: Look,
    values: &'a Values,
    low: f64,
    per_unit: f64,
    contour_step: f64,
}

impl<'a> Painter<'a> {
    fn new(look: Look, values: &'a Values, [low, high]: [f64; 2]) -> Self {
        let tenth = (high - low).abs() / 10.0;
        let power = 10f64.powf(tenth.log10().floor());
        let round = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power * 1.5 >= tenth).unwrap_or(10.0);
        Self { look, values, low, per_unit: 1.0 / (high - low), contour_step: round * power }
    }

    /// Paints row `y`, counted from the bottom.
    fn row(&self, y: u32, pixels: &mut [u32]) {
        for (x, pixel) in pixels.iter_mut().enumerate() {
            let [red, green, blue] = self.colour(x as u32, y);
            *pixel = u32::from_ne_bytes([red, green, blue, 255]);
        }
    }

    #[inline]
    fn colour(&self, x: u32, y: u32) -> [u8; 3] {
        let (numbers, shown) = match self.values.at([x, y]) {
            Sample::Uncovered => return Mark::Uncovered.colour(x, y),
            Sample::Unreached => return Mark::Unreached.colour(x, y),
            Sample::Reached(value) => self.look.channel.select(value),
        };
        // Components that are not shown are 0, so they leave the sum finite.
        if !(numbers[0] + numbers[1] + numbers[2]).is_finite() {
            let nan = numbers.iter().any(|number| number.is_nan());
            return if nan { Mark::Nan } else { Mark::Infinity }.colour(x, y);
        }
        let shares = numbers.map(|number| (number - self.low) * self.per_unit);
        let colour = if self.look.tint && shares[..shown].iter().any(|&share| share < 0.0) {
            Mark::Below.colour(x, y)
        } else if self.look.tint && shares[..shown].iter().any(|&share| share > 1.0 + 1e-12) {
            Mark::Above.colour(x, y)
        } else if shown == 1 {
            self.look.ramp(shares[0])
        } else {
            [byte(shares[0]), byte(shares[1]), if shown == 3 { byte(shares[2]) } else { 0 }]
        };
        if self.look.contours && self.on_contour(x, y, numbers) {
            let bright = colour.iter().any(|&channel| channel > 150);
            return if bright { [0, 110, 90] } else { [70, 225, 180] };
        }
        colour
    }

    /// Whether a round value lies between this pixel and the next one across or up.
    fn on_contour(&self, x: u32, y: u32, numbers: [f64; 3]) -> bool {
        let bands = |numbers: [f64; 3]| numbers.map(|number| (number / self.contour_step).floor());
        [[x + 1, y], [x, y + 1]].into_iter().filter_map(|next| self.values.at(next).value()).any(|value| {
            let next = self.look.channel.select(value).0;
            next.iter().all(|number| number.is_finite()) && bands(next) != bands(numbers)
        })
    }
}
