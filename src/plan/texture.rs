//! What a sampler reads.

use super::{AssetFile, AudioTexture, Compare, Draw, Texels};
use serde::{Deserialize, Serialize};

/// The engine fits the source to the sampler's own kind (1D, 2D, 3D, array or cube), so that
/// every sampler reads something.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Texture {
    pub source: TextureSource,
    pub filter: Filter,
    pub wrap: Wrap,
    pub details: SamplingDetails,
}

/// The settings of a sampler that few textures need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SamplingDetails {
    /// `Nearest` or `Linear`, where it does not follow the filter.
    pub magnify: Option<Filter>,
    /// Along the second and the third axis, where they differ from the first.
    pub other_wraps: Option<[Wrap; 2]>,
    /// 0 or 1 is none.
    pub anisotropy: u8,
    /// For a shadow sampler. `None` is `LessEqual`.
    pub compare: Option<Compare>,
}

impl From<TextureSource> for Texture {
    fn from(source: TextureSource) -> Self {
        let filter = if source.is_still_picture() { Filter::Mipmap } else { Filter::Linear };
        Self { source, filter, wrap: Wrap::Clamp, details: SamplingDetails::default() }
    }
}

impl From<ImageSource> for Texture {
    fn from(image: ImageSource) -> Self {
        TextureSource::Image(image).into()
    }
}

impl Texture {
    /// Another picture, read and sampled as this one is.
    pub fn with_file(&self, file: AssetFile) -> Self {
        self.with_picture(|flip, srgb| ImageSource::Files { files: vec![file], flip, srgb })
    }

    pub fn with_camera(&self) -> Self {
        self.with_picture(|flip, srgb| ImageSource::Camera { flip, srgb })
    }

    fn with_picture(&self, picture: impl FnOnce(bool, bool) -> ImageSource) -> Self {
        let (flip, srgb) = match self.source {
            TextureSource::Image(ImageSource::Files { flip, srgb, .. } | ImageSource::StandIn { flip, srgb, .. }) => {
                (flip, srgb)
            }
            TextureSource::Image(ImageSource::Camera { flip, srgb }) => (flip, srgb),
            _ => (true, false),
        };
        let picture = picture(flip, srgb);
        // A moving picture needs its mipmaps made again for each frame, and for a test pattern nobody has asked for them.
        let drops_mipmaps = picture.moves() && self.source == TextureSource::Image(ImageSource::Pattern);
        let filter = if drops_mipmaps { self.filter.within_a_level() } else { self.filter };
        Self { source: TextureSource::Image(picture), filter, ..*self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TextureSource {
    Image(ImageSource),
    /// An index into the plan's buffers.
    Buffer(usize),
    /// The depth that the pass into that buffer left.
    Depth(usize),
    /// 256 by 3, by JavaScript key code: held, pressed in this frame, toggled.
    Keyboard,
    Audio(AudioTexture),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ImageSource {
    /// One file, or a cube's six in the order +x -x +y -y +z -z. With `flip`, v = 0 is the bottom.
    Files {
        files: Vec<AssetFile>,
        flip: bool,
        srgb: bool,
    },
    /// A picture within a glTF model, by its index there. `flip` and `srgb` are as for files.
    Embedded {
        model: AssetFile,
        image: u32,
        flip: bool,
        srgb: bool,
    },
    /// That picture of each part's material. `build` puts the real one in its place, and what is left is the test pattern.
    OfPart {
        map: Map,
        /// `None` suits the shader's output.
        srgb: Option<bool>,
    },
    /// The sample picture, until the inputs bring a frame. `flip` and `srgb` are as for files.
    Camera {
        flip: bool,
        srgb: bool,
    },
    Texels(Texels),
    Solid([u8; 4]),
    /// For a part whose material has no such picture.
    PartColour([u8; 4]),
    /// The UV test pattern.
    Pattern,
    /// The built-in sample picture.
    Sample,
    /// Seeded white noise, `size` texels along each axis.
    Noise {
        size: u32,
    },
    /// In place of a picture that only the host has. `flip` and `srgb` are as for files.
    StandIn {
        motif: Motif,
        /// It has one channel, so green and blue read 0, and alpha 1.
        red_only: bool,
        flip: bool,
        srgb: bool,
    },
    /// Nothing: it reads opaque black, and its size is 0.
    Unbound,
}

/// What a material's picture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Map {
    BaseColour,
    /// Roughness is in green, and metalness in blue.
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
}

/// What a stand-in shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Motif {
    /// White noise whose green and alpha repeat its red and blue, 37 texels to the right and 17 rows down the file.
    /// One look-up then gives two slices of a volume.
    Noise {
        side: u32,
    },
    /// A cube of white noise.
    Volume {
        side: u32,
    },
    /// Noise with no low frequencies, 1024 a side.
    BlueNoise,
    /// The 8 by 8 matrix of ordered dithering.
    Bayer,
    /// One row, which rises from 0 to 1 as a sine does.
    Sine,
    /// Smooth, tiling and natural-looking, for a photograph.
    Clouds {
        seed: u8,
        size: [u32; 2],
    },
    /// Smooth, tiling and gray.
    Smoke,
    /// The same, as a normal map.
    Bumps,
    /// A shape on a clear ground.
    Sprite,
    Gradient(super::Gradient),
    Pattern,
    Sample,
}

impl Motif {
    /// Upright, with all its channels.
    pub fn plain(self) -> ImageSource {
        ImageSource::StandIn { motif: self, red_only: false, flip: true, srgb: false }
    }

    pub fn red(self) -> ImageSource {
        ImageSource::StandIn { motif: self, red_only: true, flip: true, srgb: false }
    }
}

impl ImageSource {
    /// The third component of [`Input::TextureSize`](super::Input::TextureSize). `None` for one that has no size.
    pub fn depth(&self) -> Option<u32> {
        match *self {
            Self::Unbound => None,
            Self::StandIn { motif: Motif::Volume { side }, .. } => Some(side),
            _ => Some(1),
        }
    }

    /// What to call it in a list of textures.
    pub fn title(&self) -> String {
        match self {
            Self::Files { files, .. } => {
                let name = files.first().and_then(|file| file.path.file_name());
                name.unwrap_or_default().to_string_lossy().into()
            }
            Self::Embedded { .. } | Self::PartColour(_) => "each part's own".into(),
            Self::Texels(texels) => format!("{} by {} texels", texels.size[0], texels.size[1]),
            Self::Solid(_) => "plain colour".into(),
            Self::Pattern | Self::OfPart { .. } => "test pattern".into(),
            Self::Sample => "sample picture".into(),
            Self::Camera { .. } => "camera".into(),
            Self::Noise { .. } => "noise".into(),
            Self::StandIn { .. } => "stand-in".into(),
            Self::Unbound => "nothing".into(),
        }
    }

    pub fn files(&self) -> Vec<&AssetFile> {
        match self {
            Self::Files { files, .. } => files.iter().collect(),
            Self::Embedded { model, .. } => vec![model],
            _ => Vec::new(),
        }
    }

    /// Whether both are the same picture of the same files, which may have changed meanwhile.
    pub fn is_version_of(&self, other: &Self) -> bool {
        let index = |source: &Self| if let Self::Embedded { image, .. } = source { Some(*image) } else { None };
        AssetFile::same_paths(&self.files(), &other.files()) && index(self) == index(other)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Filter {
    Nearest,
    Linear,
    /// Linear within a level, and between levels.
    Mipmap,
    NearestMipmapNearest,
    NearestMipmapLinear,
    LinearMipmapNearest,
}

impl Filter {
    pub fn has_mipmaps(self) -> bool {
        !matches!(self, Self::Nearest | Self::Linear)
    }

    /// `Nearest` or `Linear`.
    pub fn within_a_level(self) -> Self {
        match self {
            Self::Nearest | Self::NearestMipmapNearest | Self::NearestMipmapLinear => Self::Nearest,
            Self::Linear | Self::Mipmap | Self::LinearMipmapNearest => Self::Linear,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    Clamp,
    Repeat,
    Mirror,
}

impl<S> Draw<S> {
    /// The [depth](ImageSource::depth) of what a sampler reads.
    pub fn depth_of(&self, sampler: &str) -> Option<u32> {
        match &self.textures.iter().find(|(name, _)| name == sampler)?.1.source {
            TextureSource::Image(image) => image.depth(),
            _ => Some(1),
        }
    }
}
