//! How two pictures of one size differ.

use crate::engine::Picture;

/// What an amplified difference is multiplied by: enough to show one level of 255.
pub const AMPLIFICATION: u8 = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Difference {
    /// Of the pixels, those that differ at all.
    pub share: f64,
    /// In any channel, out of 255.
    pub largest: u8,
}

/// The picture has the distance between the two in each channel, times `gain`.
pub fn between(one: &Picture, other: &Picture, gain: u8) -> (Picture, Difference) {
    let (mut count, mut largest) = (0_usize, 0);
    let pixel = |(one, other): (&u32, &u32)| {
        let (one, other) = (one.to_ne_bytes(), other.to_ne_bytes());
        let [red, green, blue] = [0, 1, 2].map(|channel| one[channel].abs_diff(other[channel]));
        let most = red.max(green).max(blue);
        count += usize::from(most > 0);
        largest = largest.max(most);
        u32::from_ne_bytes([red.saturating_mul(gain), green.saturating_mul(gain), blue.saturating_mul(gain), 255])
    };
    let pixels: Vec<u32> = one.pixels.iter().zip(&other.pixels).map(pixel).collect();
    let share = count as f64 / pixels.len().max(1) as f64;
    (Picture { size: one.size, pixels }, Difference { share, largest })
}
