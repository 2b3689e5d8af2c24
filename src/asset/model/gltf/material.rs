//! A model's materials. Whatever is missing or malformed in one has the format's default.

use super::container::Address;
use super::extensions::texture_transform;
use super::{Root, name_or_number};
use crate::plan::{Filter, Map, Wrap};
use ::gltf::json::texture::{CLAMP_TO_EDGE, LINEAR, MIRRORED_REPEAT, NEAREST};
use glam::{Affine2, Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// In linear light, as the emissive colour is.
    pub base_colour: Vec4,
    pub emissive: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub alpha: Alpha,
    pub double_sided: bool,
    pictures: Vec<(Map, Picture)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// What has less alpha than this is cut out.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub source: PictureSource,
    pub filter: Filter,
    /// Along u and v.
    pub wraps: [Wrap; 2],
    /// From the mesh's uvs to the picture's.
    pub transform: Affine2,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PictureSource {
    File(PathBuf),
    /// By its index among the model's images.
    Embedded(u32),
    /// With the end of a sentence that says why.
    Unreadable(String),
}

/// That of a part that names none.
impl Default for Material {
    fn default() -> Self {
        Self::from_json(&Root::default(), &Value::Null, Path::new(""))
    }
}

impl Material {
    pub(super) fn read(root: &Root, index: usize, folder: &Path) -> Self {
        let described = &root.materials[index];
        Self { name: name_or_number(described, "material", index), ..Self::from_json(root, described, folder) }
    }

    fn from_json(root: &Root, described: &Value, folder: &Path) -> Self {
        let (pbr, extensions) = (&described["pbrMetallicRoughness"], &described["extensions"]);
        // Older models have their colour here alone.
        let (colour, texture) = match extensions.get("KHR_materials_pbrSpecularGlossiness") {
            Some(older) if pbr["baseColorTexture"].is_null() => (&older["diffuseFactor"], &older["diffuseTexture"]),
            _ => (&pbr["baseColorFactor"], &pbr["baseColorTexture"]),
        };
        let references = [
            (Map::BaseColour, texture),
            (Map::MetallicRoughness, &pbr["metallicRoughnessTexture"]),
            (Map::Normal, &described["normalTexture"]),
            (Map::Occlusion, &described["occlusionTexture"]),
            (Map::Emissive, &described["emissiveTexture"]),
        ];
        let number = |value: &Value, default: f32| value.as_f64().map_or(default, |number| number as f32);
        let strength = number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0);
        Self {
            name: String::new(),
            base_colour: Vec4::deserialize(colour).unwrap_or(Vec4::ONE),
            emissive: Vec3::deserialize(&described["emissiveFactor"]).unwrap_or_default() * strength,
            metallic: number(&pbr["metallicFactor"], 1.0),
            roughness: number(&pbr["roughnessFactor"], 1.0),
            alpha: match described["alphaMode"].as_str() {
                Some("MASK") => Alpha::Mask(number(&described["alphaCutoff"], 0.5).clamp(0.0, 2.0)),
                Some("BLEND") => Alpha::Blend,
                _ => Alpha::Opaque,
            },
            double_sided: described["doubleSided"] == true,
            pictures: references.into_iter().filter_map(|(map, it)| Some((map, picture(root, it, folder)?))).collect(),
        }
    }

    pub fn picture(&self, map: Map) -> Option<&Picture> {
        self.pictures.iter().find(|(own, _)| *own == map).map(|(_, picture)| picture)
    }
}

fn listed<'a>(list: &'a [Value], index: &Value) -> &'a Value {
    index.as_u64().and_then(|index| list.get(index as usize)).unwrap_or(&Value::Null)
}

fn picture(root: &Root, reference: &Value, folder: &Path) -> Option<Picture> {
    let texture = listed(&root.textures, reference.get("index")?);
    let sampler = listed(&root.samplers, &texture["sampler"]);
    let setting = |name: &str| sampler[name].as_u64().map(|constant| constant as u32);
    let wrap = |name: &str| match setting(name) {
        Some(CLAMP_TO_EDGE) => Wrap::Clamp,
        Some(MIRRORED_REPEAT) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Some(Picture {
        source: source(root, texture, folder),
        filter: match (setting("magFilter"), setting("minFilter")) {
            (Some(NEAREST), _) => Filter::Nearest,
            (_, Some(NEAREST | LINEAR)) => Filter::Linear,
            _ => Filter::Mipmap,
        },
        wraps: [wrap("wrapS"), wrap("wrapT")],
        transform: texture_transform(reference).map_or(Affine2::IDENTITY, |(_, transform)| transform),
    })
}

fn source(root: &Root, texture: &Value, folder: &Path) -> PictureSource {
    let extensions = &texture["extensions"];
    let Some(index) = extensions["EXT_texture_webp"].get("source").or(texture.get("source")) else {
        return PictureSource::Unreadable(match extensions.as_object().and_then(|all| all.keys().next()) {
            Some(name) => format!("needs {name}, which Fescue does not read"),
            None => "is not in the model".into(),
        });
    };
    let image = listed(&root.images, index);
    match image["uri"].as_str().map(Address::of) {
        _ if image.is_null() => PictureSource::Unreadable("is not in the model".into()),
        None | Some(Address::Data) => PictureSource::Embedded(index.as_u64().unwrap_or_default() as u32),
        Some(Address::File(name)) => PictureSource::File(crate::source::normalize(&folder.join(name))),
        Some(Address::Outside(name)) => PictureSource::Unreadable(format!("is {name}, outside the model's folder")),
    }
}
