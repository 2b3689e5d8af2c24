//! Probed values, as exact bits, and their statistics.

use super::Channel;
use super::trace::TracePoint;
use crate::plan::{Scalar, ValueKind, abi};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    pub kind: ValueKind,
    pub bits: [u32; 4],
}

impl Value {
    /// One for each component. `f64` holds every float and integer exactly.
    pub fn numbers(self) -> impl Iterator<Item = f64> {
        self.bits.into_iter().take(self.kind.components.into()).map(move |bits| self.kind.scalar.decode(bits))
    }

    pub fn length(self) -> f64 {
        self.numbers().map(|number| number * number).sum::<f64>().sqrt()
    }
}

/// The shortest digits that give the same bits, with commas between components.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, number) in self.numbers().enumerate() {
            out.write_str(if index > 0 { ", " } else { "" })?;
            match self.kind.scalar {
                Scalar::Float => write!(out, "{:?}", number as f32),
                Scalar::Bool => write!(out, "{}", number != 0.0),
                Scalar::Int | Scalar::Uint => write!(out, "{number}"),
            }?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sample {
    /// Nothing was drawn here.
    Uncovered,
    /// The shader ran, but never passed the place.
    Unreached,
    Reached(Value),
}

impl Sample {
    /// From what a probe program wrote: see [`abi`].
    pub(super) fn new(kind: ValueKind, bits: [u32; 4], state: u32) -> Self {
        match state {
            abi::REACHED => {
                let bits =
                    std::array::from_fn(|index| if index < usize::from(kind.components) { bits[index] } else { 0 });
                Self::Reached(Value { kind, bits })
            }
            abi::COVERED => Self::Unreached,
            _ => Self::Uncovered,
        }
    }

    pub fn value(self) -> Option<Value> {
        match self {
            Self::Reached(value) => Some(value),
            _ => None,
        }
    }
}

/// A value for each pixel.
#[derive(Clone, Debug)]
pub struct Values {
    pub kind: ValueKind,
    pub size: [u32; 2],
    /// Bottom row first, like `states`.
    pub(super) bits: Vec<[u32; 4]>,
    pub(super) states: Vec<u8>,
}

impl Default for Values {
    fn default() -> Self {
        Self {
            kind: ValueKind { scalar: Scalar::Float, components: 1 },
            size: [0, 0],
            bits: Vec::new(),
            states: Vec::new(),
        }
    }
}

impl Values {
    pub(super) fn resize(&mut self, size: [u32; 2]) {
        let count = size[0] as usize * size[1] as usize;
        self.size = size;
        self.bits.resize(count, [0; 4]);
        self.states.resize(count, 0);
    }

    /// Outside the picture, nothing is covered.
    pub fn at(&self, [x, y]: [u32; 2]) -> Sample {
        if x >= self.size[0] || y >= self.size[1] {
            return Sample::Uncovered;
        }
        let index = y as usize * self.size[0] as usize + x as usize;
        Sample::new(self.kind, self.bits[index], self.states[index].into())
    }

    pub fn row(&self, y: u32) -> Vec<Sample> {
        (0..self.size[0]).map(|x| self.at([x, y])).collect()
    }

    /// Bottom row first.
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        self.bits.iter().zip(&self.states).map(|(&bits, &state)| Sample::new(self.kind, bits, state.into()))
    }

    /// Along row `y`, one of the numbers that a channel shows. It is NaN where there is no value.
    pub(super) fn numbers(&self, channel: Channel, index: usize, y: u32, numbers: &mut Vec<f64>) {
        let (kind, width) = (self.kind, self.size[0] as usize);
        let row = y as usize * width..(y as usize + 1) * width;
        let bits = self.bits[row.clone()].iter();
        numbers.clear();
        match channel.component(kind, index) {
            // Floats have a loop of their own, with nothing to decide in it.
            Some(component @ 0..4) if kind.scalar == Scalar::Float => {
                numbers.extend(bits.map(|bits| Scalar::Float.decode(bits[component])))
            }
            Some(component) => numbers.extend(bits.map(|bits| kind.scalar.decode(bits[component]))),
            None => numbers.extend(bits.map(|&bits| Value { kind, bits }.length())),
        }
        for (number, &state) in numbers.iter_mut().zip(&self.states[row]) {
            *number = if u32::from(state) == abi::REACHED { *number } else { f64::NAN };
        }
    }

    /// Visits the finite numbers that a channel shows, each with its index among them.
    fn for_each_finite(&self, channel: Channel, mut visit: impl FnMut(usize, f64)) {
        let mut numbers = Vec::new();
        for y in 0..self.size[1] {
            for index in 0..channel.shown(self.kind) {
                self.numbers(channel, index, y, &mut numbers);
                numbers.iter().filter(|number| number.is_finite()).for_each(|&number| visit(index, number));
            }
        }
    }

    /// The smallest and the largest finite number that a channel shows.
    pub fn extent(&self, channel: Channel) -> Option<[f64; 2]> {
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        self.for_each_finite(channel, |_, number| {
            // Seldom true, so it is quicker than `min` and `max` for each.
            if number < low || number > high {
                (low, high) = (low.min(number), high.max(number));
            }
        });
        (low <= high).then_some([low, high])
    }

    pub fn histogram(&self, channel: Channel) -> Histogram {
        let Some(range) = self.extent(channel) else { return Histogram::default() };
        let per_unit = Histogram::BINS as f64 / (range[1] - range[0]);
        let mut counts = vec![vec![0; Histogram::BINS]; channel.shown(self.kind)];
        self.for_each_finite(channel, |index, number| {
            // With no spread this is NaN, which becomes bin 0.
            counts[index][usize::from(((number - range[0]) * per_unit) as u8).min(Histogram::BINS - 1)] += 1;
        });
        Histogram { range, counts }
    }

    pub fn statistics(&self) -> Statistics {
        let mut statistics = Statistics::new(self.kind);
        self.samples().for_each(|sample| statistics.add(sample));
        if let (ValueKind::UINT, Some(min)) = (self.kind, statistics.min[0]) {
            let is_lowest =
                |(_, sample): &(usize, Sample)| sample.value().is_some_and(|it| f64::from(it.bits[0]) == min);
            let lowest = || self.samples().enumerate().filter(is_lowest);
            // The middle one is less likely to lie on an edge.
            let shares = |index: usize| {
                TracePoint::shares([index as u32 % self.size[0], index as u32 / self.size[0]], self.size)
            };
            statistics.lowest = lowest().nth(lowest().count() / 2).map(|(index, _)| TracePoint::Picture(shares(index)));
        }
        statistics
    }

    /// The one value that every pixel holds, of those that hold any.
    pub fn constant(&self) -> Option<Value> {
        let mut values = self.samples().filter_map(Sample::value);
        values.next().filter(|first| values.all(|value| value == *first))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    /// By component, over finite values. `None` where there is none.
    pub min: Vec<Option<f64>>,
    pub max: Vec<Option<f64>>,
    /// Pixels drawn, or all vertices.
    pub covered: u64,
    /// Those that passed the place.
    pub reached: u64,
    /// Those with a NaN in any component.
    pub nan: u64,
    pub infinite: u64,
    /// One place at which the first component is lowest. Of pixels, it is found only for the `uint` of a search.
    pub lowest: Option<TracePoint>,
}

impl Statistics {
    pub(super) fn new(kind: ValueKind) -> Self {
        let none = vec![None; kind.components.into()];
        Self { min: none.clone(), max: none, covered: 0, reached: 0, nan: 0, infinite: 0, lowest: None }
    }

    pub(super) fn add(&mut self, sample: Sample) {
        self.covered += u64::from(sample != Sample::Uncovered);
        let Sample::Reached(value) = sample else { return };
        self.reached += 1;
        let (mut nan, mut infinite) = (false, false);
        for ((number, min), max) in value.numbers().zip(&mut self.min).zip(&mut self.max) {
            nan |= number.is_nan();
            infinite |= number.is_infinite();
            if number.is_finite() {
                *min = Some(min.map_or(number, |min| min.min(number)));
                *max = Some(max.map_or(number, |max| max.max(number)));
            }
        }
        self.nan += u64::from(nan);
        self.infinite += u64::from(infinite);
    }

    /// The share of the covered that passed the place; 0 when nothing is covered.
    pub fn reached_share(&self) -> f64 {
        self.reached as f64 / self.covered.max(1) as f64
    }
}

/// Counts of the finite numbers that a look shows, in equal bins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// The smallest and the largest number.
    pub range: [f64; 2],
    /// One list, or one for each component shown as colour.
    pub counts: Vec<Vec<u32>>,
}

impl Histogram {
    pub const BINS: usize = 64;
}
