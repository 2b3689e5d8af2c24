//! Photoshop saves a painted alpha channel in a TIFF as a sample of no stated meaning.
//!
//! Game engines read it as alpha. The `tiff` crate drops it, and then undoes the predictor by the wrong stride, which streaks the picture.

use std::borrow::Cow;

const EXTRA_SAMPLES: u32 = 338;
const UNSPECIFIED: u8 = 0;
const STRAIGHT_ALPHA: u8 = 2;

/// Such a file with the sample stated to be alpha, and any other file as it is.
pub fn with_alpha_stated(file: &[u8]) -> Result<Cow<'_, [u8]>, &'static str> {
    match extra_samples(file) {
        Some(ExtraSamples { count: 2.., .. }) => Err("this TIFF has several alpha channels; save it with one"),
        Some(ExtraSamples { count: 1, meaning_at }) if file.get(meaning_at) == Some(&UNSPECIFIED) => {
            let mut copy = file.to_vec();
            copy[meaning_at] = STRAIGHT_ALPHA;
            Ok(copy.into())
        }
        _ => Ok(file.into()),
    }
}

struct ExtraSamples {
    count: u32,
    /// The offset of the low byte of what the first one means.
    meaning_at: usize,
}

fn extra_samples(file: &[u8]) -> Option<ExtraSamples> {
    let is_big_endian = match file {
        [b'M', b'M', 0, 42, ..] => true,
        [b'I', b'I', 42, 0, ..] => false,
        _ => return None,
    };
    let number = |at: usize, size: usize| {
        let (bytes, join) = (file.get(at..)?.get(..size)?.iter(), |all: u32, byte: &u8| all << 8 | u32::from(*byte));
        Some(if is_big_endian { bytes.fold(0, join) } else { bytes.rfold(0, join) })
    };
    let directory = number(4, 4)? as usize;
    // Each entry has a tag, a type, a count and a value.
    let mut entries = (0..number(directory, 2)? as usize).map(|index| directory + 2 + 12 * index);
    let entry = entries.find(|at| number(*at, 2) == Some(EXTRA_SAMPLES))?;
    Some(ExtraSamples { count: number(entry + 4, 4)?, meaning_at: entry + 8 + usize::from(is_big_endian) })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fourth_sample_is_alpha_and_takes_part_in_the_predictor() {
        // Two pixels, of which the second is stored as its difference from the first.
        let mut file = b"MM\0\x2a\0\0\0\x10".to_vec();
        file.extend([10, 20, 30, 40, 1, 2, 3, 4, 0, 10]);
        let tags =
            [(256u16, 2), (257, 1), (258, 8), (262, 2), (273, 8), (277, 4), (278, 1), (279, 8), (317, 2), (338, 0)];
        for (tag, value) in tags {
            file.extend(tag.to_be_bytes().into_iter().chain([0, 3, 0, 0, 0, 1, 0, value, 0, 0]));
        }
        file.extend([0; 4]);
        let pixels = crate::asset::image::decode(&file).unwrap().into_rgba8().into_raw();
        assert_eq!(pixels, [10, 20, 30, 40, 11, 22, 33, 44]);

        let count = file.len() - 9;
        file[count] = 2;
        assert!(super::with_alpha_stated(&file).unwrap_err().contains("several alpha channels"));
    }
}
