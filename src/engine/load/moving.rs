//! The videos and cameras that a plan's programs read.

use super::{Loaded, Source};
use crate::gpu::{SamplerKind, Texture};
use crate::plan::ImageSource;
use std::sync::Arc;

pub struct MovingImage {
    pub still: Arc<Texture>,
    pub source: ImageSource,
    pub sampler: SamplerKind,
    pub mipmaps: bool,
}

impl Loaded {
    /// Of the programs that are loaded so far.
    pub fn moving_images(&self) -> Vec<Arc<MovingImage>> {
        let bounds = self.all_parts().into_iter().filter_map(|part| self.bound(part));
        let sources = bounds.flat_map(|bound| bound.sources().chain(bound.measured.iter().map(|(_, source)| source)));
        sources
            .filter_map(|source| if let Source::Moving(image) = source { Some(image.clone()) } else { None })
            .collect()
    }
}
