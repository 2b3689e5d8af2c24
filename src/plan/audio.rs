//! What shaders can read of a sound. `media` works out the numbers.

use super::{Binding, Draw, Input, Plan, Texture, TextureSource, Wrap};
use serde::{Deserialize, Serialize};

/// One number. The four levels run from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AudioValue {
    Low,
    Middle,
    High,
    /// 1 at a sudden rise in the bass, and then falling.
    Beat,
    /// twigl's `sound`.
    Twigl,
}

impl AudioValue {
    pub const LEVELS: [Self; 4] = [Self::Low, Self::Middle, Self::High, Self::Beat];

    /// For the levels, it is the name in a scene.
    pub fn name(self) -> &'static str {
        match self {
            Self::Low => "Low",
            Self::Middle => "Middle",
            Self::High => "High",
            Self::Beat => "Beat",
            Self::Twigl => "twigl's sound level",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AudioTexture {
    /// From 0 Hz to 22,050, on the scale of a browser's analyser. In stereo, each channel has a row.
    Spectrum {
        width: u32,
        stereo: bool,
    },
    /// The latest samples, oldest first, about 0.5.
    Wave {
        width: u32,
        stereo: bool,
    },
    /// A row of spectrum and a row of wave.
    Shadertoy,
    Bonzomatic(BonzomaticTexture, BonzomaticFft),
    /// The spectrum in red, the wave in green and past peaks in blue.
    GlslViewer,
    /// vertexshaderart's three, which have a row for each step, the newest first.
    History(History),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BonzomaticTexture {
    Raw,
    Smoothed,
    Integrated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum History {
    Spectrum,
    Decibels,
    Volume,
}

/// The settings of Bonzomatic's `config.json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BonzomaticFft {
    pub smoothing: HashableFloat,
    pub amplification: HashableFloat,
    /// The forks divide by a running peak, in place of the amplification.
    pub normalised: bool,
    pub least_peak: HashableFloat,
    pub peak_smoothing: HashableFloat,
}

impl Default for BonzomaticFft {
    fn default() -> Self {
        Self {
            smoothing: HashableFloat::new(0.9),
            amplification: HashableFloat::new(1.0),
            normalised: false,
            least_peak: HashableFloat::new(0.01),
            peak_smoothing: HashableFloat::new(0.995),
        }
    }
}

/// A number that can be part of a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct HashableFloat(u32);

impl HashableFloat {
    pub fn new(number: f32) -> Self {
        Self(number.to_bits())
    }

    pub fn get(self) -> f32 {
        f32::from_bits(self.0)
    }
}

impl AudioTexture {
    /// The bins of a spectrum, which is never wider.
    pub const BINS: u32 = 1024;
    pub const WIDEST_WAVE: u32 = 8192;
    pub const SPECTRUM: Self = Self::Spectrum { width: Self::BINS, stereo: false };

    pub fn size(self) -> [u32; 2] {
        match self {
            Self::Spectrum { width, stereo } | Self::Wave { width, stereo } => [width, 1 + u32::from(stereo)],
            Self::Shadertoy => [512, 2],
            Self::Bonzomatic(..) => [Self::BINS, 1],
            Self::GlslViewer => [256, 1],
            Self::History(History::Volume) => [4, 240],
            Self::History(_) => [Self::BINS, 240],
        }
    }

    /// What to call it in a list of textures.
    pub fn title(self) -> &'static str {
        match self {
            Self::Spectrum { .. } | Self::Bonzomatic(BonzomaticTexture::Raw, _) => "spectrum",
            Self::Wave { .. } => "wave",
            Self::Shadertoy | Self::GlslViewer => "spectrum and wave",
            Self::Bonzomatic(BonzomaticTexture::Smoothed, _) => "smoothed spectrum",
            Self::Bonzomatic(BonzomaticTexture::Integrated, _) => "summed spectrum",
            Self::History(History::Volume) => "volume history",
            Self::History(_) => "spectrum history",
        }
    }
}

/// Sampled as its host samples it.
impl From<AudioTexture> for Texture {
    fn from(texture: AudioTexture) -> Self {
        let repeats = matches!(texture, AudioTexture::Bonzomatic(..) | AudioTexture::GlslViewer);
        Self { wrap: if repeats { Wrap::Repeat } else { Wrap::Clamp }, ..TextureSource::Audio(texture).into() }
    }
}

impl Texture {
    pub fn audio(&self) -> Option<AudioTexture> {
        if let TextureSource::Audio(texture) = self.source { Some(texture) } else { None }
    }
}

impl Binding {
    pub fn audio(&self) -> Option<AudioValue> {
        if let Self::Input { input: Input::Audio(value), .. } = self { Some(*value) } else { None }
    }
}

impl<S> Draw<S> {
    pub fn audio_textures(&self) -> impl Iterator<Item = AudioTexture> {
        self.textures.iter().filter_map(|(_, texture)| texture.audio())
    }

    pub fn audio_values(&self) -> impl Iterator<Item = AudioValue> {
        self.uniforms.iter().filter_map(|(_, binding)| binding.audio())
    }

    /// Whether it has an audio input. An emitted draw lists only those that its code reads.
    pub fn hears(&self) -> bool {
        self.audio_textures().next().is_some() || self.audio_values().next().is_some()
    }
}

impl<S> Plan<S> {
    pub fn hears(&self) -> bool {
        self.draws().any(|(_, draw)| draw.hears())
    }
}
