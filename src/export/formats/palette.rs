//! 255 colours for a whole video, and a dither that stays still where the picture does.

use color_quant::NeuQuant;
use glam::IVec3;
use image::RgbaImage;
use rustc_hash::FxHashSet;

const COLOURS: usize = 255;
/// The one index that is no colour.
pub const SPARE: u8 = 255;
/// An error whose square is no larger cannot be seen, and dithering it would only swell the file.
const UNSEEN: i32 = 6;
/// Pixels that stand for the whole video.
const SAMPLES: usize = 200_000;
const REFINEMENTS: usize = 3;
/// The order in which a block of 4 by 4 pixels turns to the second colour.
const THRESHOLDS: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

fn vector([red, green, blue]: [u8; 3]) -> IVec3 {
    IVec3::new(red.into(), green.into(), blue.into())
}

/// What colours the frames hold.
pub struct Census {
    /// Every colour, until there are too many.
    distinct: FxHashSet<[u8; 3]>,
    samples: Vec<[u8; 4]>,
    each_frame: usize,
    chance: fastrand::Rng,
}

impl Census {
    pub fn new(frames: usize) -> Self {
        let each_frame = SAMPLES.div_ceil(frames.max(1));
        Self { distinct: FxHashSet::default(), samples: Vec::new(), each_frame, chance: fastrand::Rng::with_seed(1) }
    }

    pub fn add(&mut self, picture: &RgbaImage) {
        let pixels = picture.as_chunks::<4>().0;
        for run in pixels.chunk_by(|a, b| a == b) {
            if self.distinct.len() > COLOURS {
                break;
            }
            self.distinct.insert([run[0][0], run[0][1], run[0][2]]);
        }
        for _ in 0..self.each_frame.min(pixels.len() * 4) {
            let [red, green, blue, _] = pixels[self.chance.usize(..pixels.len())];
            self.samples.push([red, green, blue, u8::MAX]);
        }
    }
}

pub struct Palette {
    /// Sorted by green, for the search.
    colours: Vec<[u8; 3]>,
    /// For each 24-bit colour met so far: two indices, the second's share of 16, and a 1.
    mixes: Vec<u32>,
}

impl From<Census> for Palette {
    fn from(Census { distinct, samples, .. }: Census) -> Self {
        if distinct.len() <= COLOURS {
            return Self::new(distinct.into_iter().collect());
        }
        let learnt = NeuQuant::new(1, COLOURS, samples.as_flattened()).color_map_rgb();
        (0..REFINEMENTS).fold(Self::new(learnt.as_chunks().0.to_vec()), |palette, _| palette.refined(&samples))
    }
}

impl Palette {
    fn new(mut colours: Vec<[u8; 3]>) -> Self {
        colours.sort_by_key(|&[red, green, blue]| [green, red, blue]);
        Self { colours, mixes: vec![0; 1 << 24] }
    }

    /// Moves each colour to the mean of the samples nearest to it, which makes flat areas exact.
    /// One that no sample wants goes to a sample that is badly served.
    fn refined(self, samples: &[[u8; 4]]) -> Self {
        let mut sums = vec![(IVec3::ZERO, 0); self.colours.len()];
        let mut worst = vec![(0, IVec3::ZERO); self.colours.len()];
        for &[red, green, blue, _] in samples {
            let sample = vector([red, green, blue]);
            let index = self.nearest(sample);
            sums[index] = (sums[index].0 + sample, sums[index].1 + 1);
            let distance = sample.distance_squared(vector(self.colours[index]));
            if distance > worst[index].0 {
                worst[index] = (distance, sample);
            }
        }
        worst.sort_by_key(|(distance, _)| *distance);
        let colours = sums.into_iter().map(|(sum, count)| match count {
            0 => worst.pop().unwrap_or_default().1,
            _ => (sum + count / 2) / count,
        });
        Self::new(colours.map(|colour| colour.as_u8vec3().into()).collect())
    }

    /// Red, green and blue for all 256 indices.
    pub fn bytes(&self) -> Vec<u8> {
        self.colours.iter().flatten().copied().chain(std::iter::repeat(0)).take(3 * (COLOURS + 1)).collect()
    }

    fn nearest(&self, wanted: IVec3) -> usize {
        let middle = self.colours.partition_point(|colour| i32::from(colour[1]) < wanted.y);
        let mut best = (i32::MAX, 0);
        let mut search = |indices: &mut dyn Iterator<Item = usize>| {
            for index in indices {
                let gap = vector(self.colours[index]) - wanted;
                if gap.y * gap.y > best.0 {
                    break;
                }
                best = best.min((gap.length_squared(), index));
            }
        };
        search(&mut (middle..self.colours.len()));
        search(&mut (0..middle).rev());
        best.1
    }

    /// The nearest colour, and one on the far side to mix with it.
    fn mix(&self, wanted: IVec3) -> [u8; 4] {
        let first = self.nearest(wanted);
        let error = wanted - vector(self.colours[first]);
        if error.length_squared() <= UNSEEN {
            return [first as u8, 0, 0, 1];
        }
        let beyond = [1, 3, 8].into_iter().map(|reach| self.nearest(wanted + error * reach));
        let second = beyond.into_iter().find(|index| *index != first).unwrap_or(first);
        let step = vector(self.colours[second]) - vector(self.colours[first]);
        let length = step.length_squared().max(1);
        [first as u8, second as u8, ((error.dot(step) * 16 + length / 2) / length).clamp(0, 16) as u8, 1]
    }

    pub fn indices(&mut self, picture: &RgbaImage) -> Vec<u8> {
        let mut indices = Vec::with_capacity(picture.len() / 4);
        for (y, row) in picture.as_chunks::<4>().0.chunks(picture.width() as usize).enumerate() {
            for (x, &[red, green, blue, _]) in row.iter().enumerate() {
                let key = u32::from_be_bytes([0, red, green, blue]) as usize;
                if self.mixes[key] == 0 {
                    self.mixes[key] = u32::from_ne_bytes(self.mix(vector([red, green, blue])));
                }
                let [first, second, share, _] = self.mixes[key].to_ne_bytes();
                indices.push(if THRESHOLDS[y % 4][x % 4] < share { second } else { first });
            }
        }
        indices
    }
}
