//! Paints values with a look. It works a row and a component at a time, in loops that vectorise.

use super::{Look, Mark, Picture, Sample, Values};
use rayon::prelude::*;

const PIXELS_FOR_A_THREAD: usize = 1 << 17;
const OPAQUE: u32 = u32::from_ne_bytes([0, 0, 0, 255]);

/// What sets a pixel apart from the plain ramp.
const NO_NUMBER: u8 = 1;
const BELOW: u8 = 2;
const ABOVE: u8 = 4;
const CONTOUR: u8 = 8;

fn pack([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_ne_bytes([red, green, blue, 255])
}

/// Adding this rounds to a whole number, and leaves it in the low bits. `floor` and casts are far slower.
const ROUNDER: f64 = (3_u64 << 51) as f64;

impl Look {
    /// The picture of `values`. Take `range` from [`Look::range`]; tiles of one picture must share one.
    pub fn paint(&self, values: &Values, range: [f64; 2]) -> Picture {
        let mut pixels = vec![0; values.states.len()];
        self.paint_into(values, range, &mut pixels);
        Picture { size: values.size, pixels }
    }

    /// Top row first. A large picture is shared out among the cores.
    pub(super) fn paint_into(&self, values: &Values, range: [f64; 2], pixels: &mut [u32]) {
        let (painter, width) = (Painter::new(*self, values, range), values.size[0].max(1) as usize);
        let rows = PIXELS_FOR_A_THREAD.div_ceil(width);
        let blocks = pixels.par_rchunks_mut(rows * width).enumerate();
        blocks.for_each(|(index, block)| painter.block(block, width, (index * rows) as u32));
    }
}

struct Painter<'a> {
    look: Look,
    values: &'a Values,
    low: f64,
    per_unit: f64,
    contours_per_unit: f64,
    /// For each component shown: what each of its 256 levels adds to a pixel.
    tables: Vec<[u32; 256]>,
}

impl<'a> Painter<'a> {
    fn new(look: Look, values: &'a Values, [low, high]: [f64; 2]) -> Self {
        let tenth = (high - low).abs() / 10.0;
        let power = 10f64.powf(tenth.log10().floor());
        let round = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power * 1.5 >= tenth).unwrap_or(10.0);
        let shown = look.channel.shown(values.kind);
        let colour = |component: usize, level: usize| match shown {
            1 => look.ramp(level as f64 / 255.0),
            _ => [0, 1, 2].map(|index| if index == component { level as u8 } else { 0 }),
        };
        let tables = (0..shown).map(|component| std::array::from_fn(|level| pack(colour(component, level)))).collect();
        Self { look, values, low, per_unit: 1.0 / (high - low), contours_per_unit: 1.0 / (round * power), tables }
    }

    /// Paints rows that have the top one first, and whose lowest is row `bottom` of the values.
    fn block(&self, pixels: &mut [u32], width: usize, bottom: u32) {
        let (mut numbers, mut above, mut flags) = (Vec::new(), Vec::new(), vec![0; width]);
        for (pixels, y) in pixels.chunks_mut(width).rev().zip(bottom..) {
            pixels.fill(OPAQUE);
            flags.fill(0);
            for (component, table) in self.tables.iter().enumerate() {
                self.values.numbers(self.look.channel, component, y, &mut numbers);
                for (pixel, number) in pixels.iter_mut().zip(&numbers) {
                    let level = ((number - self.low) * self.per_unit * 255.0).clamp(0.0, 255.0);
                    *pixel |= table[usize::from((level + ROUNDER).to_bits() as u8)];
                }
                flag(&mut flags, numbers.iter().map(|number| !number.is_finite()), NO_NUMBER);
                if self.look.tint {
                    let shares = numbers.iter().map(|number| (number - self.low) * self.per_unit);
                    flag(&mut flags, shares.clone().map(|share| share < 0.0), BELOW);
                    flag(&mut flags, shares.map(|share| share > 1.0 + 1e-12), ABOVE);
                }
                if self.look.contours {
                    // A round value lies between this pixel and the next one across or up.
                    let band = |number: &f64| number * self.contours_per_unit - 0.499_999 + ROUNDER;
                    let crosses = |(here, next): (&f64, &f64)| (band(here) - band(next)).abs() > 0.5;
                    self.values.numbers(self.look.channel, component, (y + 1).min(self.values.size[1] - 1), &mut above);
                    flag(&mut flags, numbers.iter().zip(&numbers[1..]).map(crosses), CONTOUR);
                    flag(&mut flags, numbers.iter().zip(&above).map(crosses), CONTOUR);
                }
            }
            for (x, (pixel, &flags)) in pixels.iter_mut().zip(&flags).enumerate().filter(|(_, (_, flags))| **flags != 0)
            {
                *pixel = pack(self.marked([x as u32, y], flags, *pixel));
            }
        }
    }

    fn marked(&self, [x, y]: [u32; 2], flags: u8, plain: u32) -> [u8; 3] {
        let mark = if flags & NO_NUMBER != 0 {
            match self.values.at([x, y]) {
                Sample::Uncovered => Mark::Uncovered,
                Sample::Unreached => Mark::Unreached,
                Sample::Reached(value) if self.look.channel.select(value).0.iter().any(|it| it.is_nan()) => Mark::Nan,
                Sample::Reached(_) => Mark::Infinity,
            }
        } else if flags & CONTOUR != 0 {
            let bright = plain.to_ne_bytes()[..3].iter().any(|&channel| channel > 150);
            return if bright { [0, 110, 90] } else { [70, 225, 180] };
        } else if flags & BELOW != 0 {
            Mark::Below
        } else {
            Mark::Above
        };
        mark.colour(x, y)
    }
}

fn flag(flags: &mut [u8], conditions: impl Iterator<Item = bool>, bit: u8) {
    flags.iter_mut().zip(conditions).for_each(|(flags, condition)| *flags |= u8::from(condition) * bit);
}

#[cfg(test)]
mod tests {
    use super::super::{Channel, Mapping};
    use super::*;
    use crate::plan::{Scalar, ValueKind, abi};

    fn values(size: [u32; 2], components: u8, value: impl Fn(u32, u32) -> [f32; 4]) -> Values {
        let bits: Vec<_> =
            (0..size[0] * size[1]).map(|index| value(index % size[0], index / size[0]).map(f32::to_bits)).collect();
        Values {
            kind: ValueKind { scalar: Scalar::Float, components },
            size,
            states: vec![abi::REACHED as u8; bits.len()],
            bits,
        }
    }

    fn colours(look: Look, values: &Values) -> Vec<[u8; 3]> {
        let pixels = look.paint(values, look.range(values)).pixels;
        pixels.into_iter().map(|pixel| [0, 1, 2].map(|index| pixel.to_ne_bytes()[index])).collect()
    }

    #[test]
    fn a_picture_painted_by_several_threads_is_upright() {
        let painted = colours(Look::default(), &values([1200, 256], 1, |_, y| [y as f32 / 255.0; 4]));
        assert!(
            painted.chunks(1200).rev().zip(0..=255).all(|(row, level)| row.iter().all(|&pixel| pixel == [level; 3]))
        );
    }

    #[test]
    fn a_vector_shows_as_colour_by_component_or_as_length() {
        let vector = values([1, 1], 2, |_, _| [0.24, 0.32, 1.0, f32::NAN]);
        let painted = [Channel::Colour, Channel::Component(1), Channel::Length]
            .map(|channel| colours(Look { channel, ..Look::default() }, &vector)[0]);
        assert_eq!(painted, [[61, 82, 0], [82; 3], [102; 3]]);
    }

    #[test]
    fn infinity_and_nan_have_their_own_marks_and_leave_the_range_alone() {
        let row = values([4, 1], 1, |x, _| [[f32::NEG_INFINITY, f32::NAN, -3.0, 1.0][x as usize]; 4]);
        let look = Look { mapping: Mapping::Signed, ..Look::default() };
        assert_eq!(look.range(&row), [-3.0, 3.0]);
        assert_eq!(colours(look, &row)[..3], [Mark::Infinity.colour(0, 0), Mark::Nan.colour(1, 0), look.ramp(0.0)]);
    }

    #[test]
    fn contours_lie_at_tenths() {
        let painted = colours(
            Look { contours: true, ..Look::default() },
            &values([40, 1], 1, |x, _| [(x as f32 + 0.5) / 100.0; 4]),
        );
        let lines: Vec<_> = (0..40).filter(|&x| painted[x][0] != painted[x][1]).collect();
        assert_eq!(lines, [9, 19, 29]);
    }
}
