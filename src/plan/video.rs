//! Which pictures move.

use super::{AssetFile, ImageSource, TextureSource};
use crate::source::extension;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// In lower case. All these formats have an index, or are quick to read from their start, so a seek is exact.
pub const VIDEO_EXTENSIONS: [&str; 8] = ["mp4", "m4v", "mov", "mkv", "webm", "avi", "ogv", "gif"];
/// In the place of a file's name. A colon and a device may follow.
pub const CAMERA: &str = "camera";

/// What a uniform can be told of a video.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum VideoFact {
    /// Seconds since it last began.
    Time,
    Seconds,
    /// From 0.
    Frame,
    Frames,
    Rate,
}

pub fn is_video(path: &Path) -> bool {
    VIDEO_EXTENSIONS.contains(&&*extension(path))
}

/// For `camera` and `camera:DEVICE`: the device, which is empty for the usual one.
pub fn camera_named(path: &Path) -> Option<&str> {
    match path.to_str()?.strip_prefix(CAMERA)? {
        "" => Some(""),
        rest => rest.strip_prefix(':'),
    }
}

impl ImageSource {
    /// As a still picture, a video is its first frame.
    pub fn video(&self) -> Option<&AssetFile> {
        match self {
            Self::Files { files, .. } if files.len() == 1 && is_video(&files[0].path) => files.first(),
            _ => None,
        }
    }

    pub fn moves(&self) -> bool {
        self.video().is_some() || self.is_camera()
    }

    pub fn is_camera(&self) -> bool {
        matches!(self, Self::Camera { .. })
    }
}

impl TextureSource {
    pub fn is_still_picture(&self) -> bool {
        matches!(self, Self::Image(image) if !image.moves())
    }
}

impl<S> super::Draw<S> {
    pub fn video_of(&self, sampler: &str) -> Option<&AssetFile> {
        match &self.textures.iter().find(|(name, _)| name == sampler)?.1.source {
            TextureSource::Image(image) => image.video(),
            _ => None,
        }
    }
}

impl<S> super::Plan<S> {
    pub fn plays_video(&self) -> bool {
        self.draws().any(|(_, draw)| draw.textures.iter().any(|(name, _)| draw.video_of(name).is_some()))
    }

    pub fn reads_camera(&self) -> bool {
        let mut textures = self.draws().flat_map(|(_, draw)| &draw.textures);
        textures.any(|(_, texture)| matches!(&texture.source, TextureSource::Image(image) if image.is_camera()))
    }
}
