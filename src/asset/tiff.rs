//! Photoshop saves a painted alpha channel in a TIFF as a sample of no stated meaning.
//!
//! Game engines read it as alpha. The `tiff` crate drops it, and then undoes the predictor by the wrong stride, which streaks the picture.

const EXTRA_SAMPLES: u32 = 338;
const UNSPECIFIED: u32 = 0;
const STRAIGHT_ALPHA: u8 = 2;

/// A copy of such a file, which says that the sample is alpha. `None` for any other file.
pub fn with_alpha_stated(file: &[u8]) -> Option<Vec<u8>> {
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
    (number(entry + 4, 4)? == 1 && number(entry + 8, 2)? == UNSPECIFIED).then(|| {
        let mut copy = file.to_vec();
        copy[entry + 8 + usize::from(is_big_endian)] = STRAIGHT_ALPHA;
        copy
    })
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
    }
}
