//! What the samplers read. An image is embedded as its pixels alone, with none of its file's metadata.

use super::Blobs;
use crate::asset::{Image, ImageKind, Pixels};
use crate::export::glsl::web;
use crate::plan::{AudioTexture, Filter, ImageSource, Plan, Texture, TextureSource, Wrap};
use crate::syntax::Type;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

pub struct Images {
    pub descriptions: Vec<Json>,
    known: Vec<(ImageSource, String)>,
    /// PNG files, whose layers stand one below another.
    files: Vec<Vec<u8>>,
    audio: Vec<AudioTexture>,
}

impl Images {
    pub fn new(plan: &Plan) -> Self {
        Self { descriptions: Vec::new(), known: Vec::new(), files: Vec::new(), audio: super::audio::textures(plan) }
    }

    /// `sampler` is `None` where only the texture's size is asked for.
    pub fn texture(
        &mut self,
        name: &str,
        texture: &Texture,
        sampler: Option<&Type>,
        blobs: &mut Blobs,
    ) -> Result<Json, String> {
        let kind = if let Some(Type::Opaque(kind)) = sampler { kind } else { "sampler2D" };
        let (source, index) = match (&texture.source, kind) {
            (TextureSource::Image(image), _) => ("image", self.image(name, image, kind, blobs)?),
            (TextureSource::Buffer(index), "sampler2D") => ("colour", *index),
            (TextureSource::Depth(index), "sampler2D" | "sampler2DShadow") => ("depth", *index),
            (TextureSource::Keyboard, "sampler2D") => ("keyboard", 0),
            (TextureSource::Audio(audio), "sampler1D" | "sampler2D") if kind == "sampler2D" || audio.size()[1] == 1 => {
                ("audio", self.audio.iter().position(|known| known == audio).unwrap_or_default())
            }
            _ => ("image", self.image(name, &ImageSource::Pattern, kind, blobs)?),
        };
        let compare = kind.ends_with("Shadow");
        let filter = match (texture.filter, source) {
            // WebGL filters depth only when it compares it.
            (_, "depth") if !compare => "NEAREST",
            (Filter::Nearest, _) => "NEAREST",
            (Filter::Mipmap, "image" | "colour") => "LINEAR_MIPMAP_LINEAR",
            _ => "LINEAR",
        };
        let wrap = match texture.wrap {
            Wrap::Clamp => "CLAMP_TO_EDGE",
            Wrap::Repeat => "REPEAT",
            Wrap::Mirror => "MIRRORED_REPEAT",
        };
        let name = web::name(name);
        Ok(json!({"name": name, "source": source, "index": index, "filter": filter, "wrap": wrap, "compare": compare}))
    }

    fn image(&mut self, name: &str, source: &ImageSource, sampler: &str, blobs: &mut Blobs) -> Result<usize, String> {
        let (kind, target) = match sampler {
            "sampler1D" | "sampler2D" => (ImageKind::Flat, "TEXTURE_2D"),
            "samplerCube" => (ImageKind::Cube, "TEXTURE_CUBE_MAP"),
            "sampler3D" => (ImageKind::Volume, "TEXTURE_3D"),
            "sampler2DArray" => (ImageKind::Volume, "TEXTURE_2D_ARRAY"),
            _ => return Err(format!("`{name}` is a {sampler}, which a web page cannot fill from an image")),
        };
        let key = (source.clone(), sampler.to_owned());
        if let Some(index) = self.known.iter().position(|known| *known == key) {
            return Ok(index);
        }
        let Image { width, height, layers, pixels, srgb } = Image::load(source, kind)?;
        let height = if sampler == "sampler1D" { 1 } else { height };
        let count = width as usize * height as usize * layers as usize * 4;
        let (format, data) = match pixels {
            Pixels::Floats(floats) => ("RGBA32F", blobs.add(&floats[..count])),
            Pixels::Bytes(bytes) => {
                self.files.push(
                    encode(&bytes[..count], width, height * layers).map_err(|error| format!("`{name}`: {error}"))?,
                );
                (if srgb { "SRGB8_ALPHA8" } else { "RGBA8" }, self.files.len() - 1)
            }
        };
        self.descriptions
            .push(json!({"target": target, "format": format, "size": [width, height, layers], "data": data}));
        self.known.push(key);
        Ok(self.known.len() - 1)
    }

    /// As elements, so that the page has loaded only when they have.
    pub fn elements(&self) -> String {
        let element = |file| format!("<img alt=\"\" src=\"data:image/png;base64,{}\">\n", BASE64_STANDARD.encode(file));
        self.files.iter().map(element).collect()
    }
}

fn encode(bytes: &[u8], width: u32, height: u32) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    writer.finish()?;
    Ok(file)
}
