//! An object's `textures`.

use super::reader::Reader;
use super::state::COMPARES;
use super::syntax::{Node, Value};
use super::value::{Fields, Result, unknown};
use crate::plan::{AudioTexture, Filter, ImageSource, Map, SamplingDetails, Texture, TextureSource, Wrap};

#[derive(Clone, Copy)]
enum Kind {
    Image,
    Cube,
    Buffer,
    Depth,
    Keyboard,
    Camera,
    Spectrum,
    Wave,
    Audio,
    Noise,
    Pattern,
    Sample,
    Texels,
    Material,
}

const KINDS: [(&str, Kind); 14] = [
    ("Image", Kind::Image),
    ("Cube", Kind::Cube),
    ("Buffer", Kind::Buffer),
    ("Depth", Kind::Depth),
    ("Keyboard", Kind::Keyboard),
    ("Camera", Kind::Camera),
    ("Spectrum", Kind::Spectrum),
    ("Wave", Kind::Wave),
    ("Audio", Kind::Audio),
    ("Noise", Kind::Noise),
    ("Pattern", Kind::Pattern),
    ("Sample", Kind::Sample),
    ("Texels", Kind::Texels),
    ("Material", Kind::Material),
];
const AUDIO_HOSTS: [(&str, AudioTexture); 2] =
    [("Shadertoy", AudioTexture::Shadertoy), ("GlslViewer", AudioTexture::GlslViewer)];
const MAPS: [(&str, Map); 5] = [
    ("BaseColour", Map::BaseColour),
    ("MetallicRoughness", Map::MetallicRoughness),
    ("Normal", Map::Normal),
    ("Occlusion", Map::Occlusion),
    ("Emissive", Map::Emissive),
];
const FILTERS: [(&str, Filter); 6] = [
    ("Mipmap", Filter::Mipmap),
    ("Linear", Filter::Linear),
    ("Nearest", Filter::Nearest),
    ("NearestMipmapNearest", Filter::NearestMipmapNearest),
    ("NearestMipmapLinear", Filter::NearestMipmapLinear),
    ("LinearMipmapNearest", Filter::LinearMipmapNearest),
];
const WRAPS: [(&str, Wrap); 3] = [("Clamp", Wrap::Clamp), ("Repeat", Wrap::Repeat), ("Mirror", Wrap::Mirror)];

/// How a scene gives a sampler what a host makes of a sound.
pub fn audio_texture_text(texture: AudioTexture) -> String {
    let host = AUDIO_HOSTS.iter().find(|(_, known)| *known == texture);
    host.map_or("Spectrum".into(), |(name, _)| format!("Audio({name})"))
}

impl Kind {
    /// `None` for a plain colour.
    fn of(node: &Node) -> Result<Option<Self>> {
        match &node.value {
            Value::Text(text) if !text.starts_with('#') => Ok(Some(Self::Image)),
            Value::Entries(_) if node.name.is_empty() => Ok(Some(Self::Image)),
            _ if node.name.is_empty() => Ok(None),
            _ => node.choice("a texture or a \"file\"", &KINDS).map(Some),
        }
    }

    fn fields(self, node: &Node) -> Result<Fields<'_>> {
        let own: &[&str] = match self {
            Self::Image => &["file", "flip", "srgb"],
            Self::Cube => &["files", "srgb"],
            Self::Buffer | Self::Depth => &["buffer"],
            Self::Camera => &["flip", "srgb"],
            Self::Noise => &["size"],
            Self::Spectrum | Self::Wave => &["width", "stereo"],
            Self::Audio => &["host"],
            Self::Texels => super::data::TEXELS_FIELDS,
            Self::Material => &["map", "srgb"],
            Self::Keyboard | Self::Pattern | Self::Sample => &[],
        };
        // A material's picture is sampled as its model says.
        let sampling: &[&str] =
            if matches!(self, Self::Material) { &[] } else { &["filter", "wrap", "magnify", "anisotropy", "compare"] };
        node.fields_or_first("this texture", &[own, sampling].concat())
    }
}

/// Whether a texture gives this field, by its name or by its position.
pub(super) fn states(texture: &Node, field: &str) -> bool {
    let Ok(Some(kind)) = Kind::of(texture) else { return false };
    kind.fields(texture).is_ok_and(|fields| fields.node(field).is_some())
}

impl Reader<'_> {
    pub(super) fn texture(&mut self, node: &Node) -> Result<Texture> {
        let Some(kind) = Kind::of(node)? else {
            let bytes = node.colour()?.map(|channel| (channel * 255.0).round() as u8);
            return Ok(TextureSource::Image(ImageSource::Solid(bytes)).into());
        };
        let fields = kind.fields(node)?;
        let source = match kind {
            Kind::Image | Kind::Cube => {
                let list = fields.need(if matches!(kind, Kind::Cube) { "files" } else { "file" })?;
                if !matches!((kind, list.items().len()), (_, 1) | (Kind::Cube, 6)) {
                    return Err(list.wrong("an Image has one file, and a Cube has one or six: +x, -x, +y, -y, +z, -z"));
                }
                TextureSource::Image(ImageSource::Files {
                    files: list.items().iter().map(|file| self.file(file)).collect::<Result<_>>()?,
                    flip: fields.or("flip", matches!(kind, Kind::Image), Node::flag)?,
                    srgb: fields.or("srgb", false, Node::flag)?,
                })
            }
            Kind::Buffer => TextureSource::Buffer(self.buffer(fields.need("buffer")?)?),
            Kind::Depth => TextureSource::Depth(self.buffer(fields.need("buffer")?)?),
            Kind::Keyboard => TextureSource::Keyboard,
            Kind::Camera => TextureSource::Image(ImageSource::Camera {
                flip: fields.or("flip", true, Node::flag)?,
                srgb: fields.or("srgb", false, Node::flag)?,
            }),
            Kind::Spectrum => TextureSource::Audio(AudioTexture::Spectrum {
                width: fields.or("width", AudioTexture::BINS, |width| width.whole(1..=AudioTexture::BINS))?,
                stereo: fields.or("stereo", false, Node::flag)?,
            }),
            Kind::Wave => TextureSource::Audio(AudioTexture::Wave {
                width: fields.or("width", AudioTexture::BINS, |width| width.whole(1..=AudioTexture::WIDEST_WAVE))?,
                stereo: fields.or("stereo", false, Node::flag)?,
            }),
            Kind::Audio => TextureSource::Audio(fields.need("host")?.choice("a host", &AUDIO_HOSTS)?),
            Kind::Noise => {
                TextureSource::Image(ImageSource::Noise { size: fields.or("size", 256, |size| size.whole(1..=4096))? })
            }
            Kind::Texels => TextureSource::Image(ImageSource::Texels(self.texels(&fields)?)),
            Kind::Material => TextureSource::Image(ImageSource::OfPart {
                map: fields.or("map", Map::BaseColour, |map| map.choice("a material's picture", &MAPS))?,
                srgb: fields.get("srgb", Node::flag)?,
            }),
            Kind::Pattern => TextureSource::Image(ImageSource::Pattern),
            Kind::Sample => TextureSource::Image(ImageSource::Sample),
        };
        let usual = Texture::from(source);
        let usual_wrap = if matches!(kind, Kind::Noise) { Wrap::Repeat } else { usual.wrap };
        let (wrap, other_wraps) = fields.or("wrap", (usual_wrap, None), wraps)?;
        let details = SamplingDetails {
            magnify: fields.get("magnify", |filter| filter.choice("a filter that enlarges", &FILTERS[1..3]))?,
            other_wraps,
            anisotropy: fields.or("anisotropy", 0, |most| most.whole(1..=16))? as u8,
            compare: fields.get("compare", |test| test.choice("a test", &COMPARES))?,
        };
        let filter = fields.or("filter", usual.filter, |filter| filter.choice("a filter", &FILTERS))?;
        Ok(Texture { filter, wrap, details, ..usual })
    }

    fn buffer(&self, node: &Node) -> Result<usize> {
        let (name, names) = (node.text()?, self.buffers.iter().map(|buffer| buffer.name.as_str()));
        names
            .clone()
            .position(|known| known == name)
            .ok_or_else(|| unknown(name, &node.range, "a pass's buffer", names))
    }
}

/// Along the first axis, and along the others where they are given.
fn wraps(node: &Node) -> Result<(Wrap, Option<[Wrap; 2]>)> {
    let modes = node.items().iter().map(|wrap| wrap.choice("a wrap mode", &WRAPS)).collect::<Result<Vec<_>>>()?;
    match modes[..] {
        [all] => Ok((all, None)),
        [s, t] => Ok((s, Some([t, t]))),
        [s, t, r] => Ok((s, Some([t, r]))),
        _ => Err(node.wrong("give one wrap mode, or one for each axis")),
    }
}
