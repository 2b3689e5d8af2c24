//! Gives each part of a glTF model what its material holds.
//!
//! A draw is split only where its shaders would see a difference, so a shader that reads no material costs no more draws.
//! Whatever the scene, the options or a script gives comes first.

use super::slots::slots;
use crate::asset::{Alpha, Material, Outline, Picture, PictureSource, linear_to_srgb};
use crate::dialect::usual::plain_name;
use crate::dialect::{Opening, Shaders, Units};
use crate::plan::{
    AssetFile, Blend, Cull, Draw, Geometry, ImageSource, Input, Map, Plan, SamplingDetails, Stage, Texture,
    TextureSource,
};
use crate::scene::{self, MOST_DRAWS};
use crate::source::{Diagnostic, file_name};
use crate::syntax::Type;
use glam::{Mat3, Vec4};
use rustc_hash::FxHashMap;

/// By their plain names: three.js's, then glTF's own.
const SAMPLERS: [(&[&str], Map); 5] = [
    (&["map", "basecolortexture"], Map::BaseColour),
    (&["roughnessmap", "metalnessmap", "metallicroughnesstexture"], Map::MetallicRoughness),
    (&["normalmap", "normaltexture"], Map::Normal),
    (&["aomap", "occlusiontexture"], Map::Occlusion),
    (&["emissivemap", "emissivetexture"], Map::Emissive),
];
/// ShaderLab gives these a default of its own, which the model's picture replaces.
const UNITY_SAMPLERS: [&str; 2] = ["_MainTex", "_BaseMap"];
/// A shader that calls one of these works in linear light.
const ENCODERS: [&str; 2] = ["sRGBTransferOETF", "LinearTosRGB"];

#[derive(Clone, Copy, PartialEq)]
enum Factor {
    BaseColour,
    Emissive,
    Metallic,
    Roughness,
    AlphaCutoff,
    Transform(Map),
}

fn map_named(plain: &str) -> Option<Map> {
    SAMPLERS.iter().find(|(names, _)| names.contains(&plain)).map(|(_, map)| *map)
}

fn factor_named(plain: &str, ty: &Type) -> Option<Factor> {
    match (plain, ty) {
        ("basecolorfactor", Type::Vector(_, 3 | 4)) => Some(Factor::BaseColour),
        ("emissivefactor", Type::Vector(_, 3)) => Some(Factor::Emissive),
        ("metallicfactor", &Type::FLOAT) => Some(Factor::Metallic),
        ("roughnessfactor", &Type::FLOAT) => Some(Factor::Roughness),
        ("alphacutoff", &Type::FLOAT) => Some(Factor::AlphaCutoff),
        (_, Type::Matrix(3, 3)) => map_named(plain.strip_suffix("transform")?).map(Factor::Transform),
        _ => None,
    }
}

/// What a draw's shaders take from a material.
#[derive(Default)]
struct Needs {
    /// Each with whether it is to be decoded from sRGB.
    samplers: Vec<(String, Map, bool)>,
    factors: Vec<(String, Factor)>,
    /// The fragment shader reads the base colour, so the material's alpha is in its output.
    shows_alpha: bool,
    tests_alpha: bool,
}

impl Needs {
    fn of(draw: &Draw<Shaders>, units: &Units, buffers: &[String]) -> Self {
        let is_linear = units
            .get(Stage::Fragment)
            .is_some_and(|unit| unit.reachable().iter().any(|symbol| ENCODERS.contains(&&*unit.tree[*symbol].name)));
        let mut needs = Self::default();
        for (stage, unit) in units.iter() {
            for slot in slots(unit) {
                let is_read = unit.reachable().contains(&slot.symbol);
                if !is_read && !unit.is_users(slot.symbol) {
                    continue;
                }
                let is_base_colour = if matches!(slot.ty, Type::Opaque(_)) {
                    let Some((map, srgb)) = wanted_map(draw, &slot.name, buffers) else { continue };
                    let is_colour = matches!(map, Map::BaseColour | Map::Emissive);
                    needs.samplers.push((slot.name, map, srgb.unwrap_or(is_linear && is_colour)));
                    map == Map::BaseColour
                } else {
                    let Some(factor) = factor_named(&plain_name(&slot.name), &slot.ty) else { continue };
                    needs.tests_alpha |= is_read && factor == Factor::AlphaCutoff;
                    let is_given = draw.uniforms.iter().any(|(name, _)| *name == slot.name);
                    if is_given || unit.tree[slot.symbol].initialiser.is_some() {
                        continue;
                    }
                    needs.factors.push((slot.name, factor));
                    factor == Factor::BaseColour
                };
                needs.shows_alpha |= is_base_colour && is_read && stage == Stage::Fragment;
            }
        }
        needs.tests_alpha |= units.get(Stage::Fragment).is_some_and(|unit| unit.mentions("discard"));
        needs
    }
}

fn is_unitys(draw: &Draw<Shaders>) -> bool {
    draw.shaders.host().name() == "unity"
}

fn wanted_map(draw: &Draw<Shaders>, sampler: &str, buffers: &[String]) -> Option<(Map, Option<bool>)> {
    let is_in_scene = || draw.shaders.names.iter().any(|(name, _)| name == sampler);
    match draw.textures.iter().find(|(name, _)| name == sampler).map(|(_, texture)| &texture.source) {
        Some(&TextureSource::Image(ImageSource::OfPart { map, srgb })) => Some((map, srgb)),
        Some(TextureSource::Image(ImageSource::Solid(_))) if UNITY_SAMPLERS.contains(&sampler) && !is_in_scene() => {
            Some((Map::BaseColour, None))
        }
        Some(_) => None,
        None if is_in_scene() || buffers.iter().any(|buffer| buffer == sampler) => None,
        None => Some((map_named(&plain_name(sampler))?, None)),
    }
}

/// All in which one part's draw differs from another's.
#[derive(Default, PartialEq)]
struct Dress {
    textures: Vec<(String, Texture)>,
    uniforms: Vec<(String, Vec<f64>)>,
    alpha: Option<Alpha>,
    double_sided: bool,
}

impl Dress {
    fn new(
        needs: &Needs,
        material: &Material,
        has_quantised_uvs: bool,
        model: &AssetFile,
        opening: &mut Opening,
    ) -> Self {
        let mut dress = Self::default();
        let reads_colour = needs.factors.iter().any(|(_, factor)| *factor == Factor::BaseColour);
        for (name, map, srgb) in &needs.samplers {
            let plain = match map {
                // So a shader that reads only the picture still shows the colours of the parts that have none.
                Map::BaseColour if !reads_colour && *srgb => material.base_colour,
                Map::BaseColour if !reads_colour => {
                    material.base_colour.truncate().map(linear_to_srgb).extend(material.base_colour.w)
                }
                Map::Normal => Vec4::new(0.5, 0.5, 1.0, 1.0),
                _ => Vec4::ONE,
            };
            let texture = match material.picture(*map) {
                Some(picture) => texture(picture, *srgb, material, model, opening),
                None => ImageSource::PartColour(plain.to_array().map(|it| (it * 255.0).round() as u8)).into(),
            };
            dress.textures.push((name.clone(), texture));
        }
        for (name, factor) in &needs.factors {
            let numbers = match *factor {
                Factor::BaseColour => material.base_colour.to_array().to_vec(),
                Factor::Emissive => material.emissive.to_array().to_vec(),
                Factor::Metallic => vec![material.metallic],
                Factor::Roughness => vec![material.roughness],
                Factor::AlphaCutoff => vec![if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { 0.0 }],
                Factor::Transform(map) => {
                    let picture = material.picture(map).filter(|_| !has_quantised_uvs);
                    picture.map_or(Mat3::IDENTITY, |picture| picture.transform.into()).to_cols_array().to_vec()
                }
            };
            dress.uniforms.push((name.clone(), numbers.into_iter().map(f64::from).collect()));
        }
        dress
    }

    fn put_on(self, draw: &mut Draw<Shaders>, tests_alpha: bool) {
        for (name, texture) in self.textures {
            draw.textures.retain(|(own, _)| *own != name);
            draw.shaders.upright.push(name.clone());
            draw.textures.push((name, texture));
        }
        draw.uniforms.extend(self.uniforms.into_iter().map(|(name, numbers)| (name, Input::Material(numbers).into())));
        if self.double_sided {
            draw.state.cull = Cull::Off;
        }
        match self.alpha {
            None => {}
            Some(Alpha::Blend) => {
                draw.state.blend = Some(Blend::ALPHA);
                draw.state.depth_write &= draw.shaders.stated.depth;
                // That puts it after what is opaque, and this sorts it among its kind.
                draw.shaders.stated.blend = true;
                draw.sort = Some(0);
            }
            Some(alpha) => {
                draw.state.blend = None;
                if let Alpha::Mask(cutoff) = alpha
                    && !tests_alpha
                {
                    draw.shaders.alpha_cutoff = Some(cutoff);
                }
            }
        }
    }
}

/// The test pattern, with a warning, for one that cannot be had.
fn texture(picture: &Picture, srgb: bool, material: &Material, model: &AssetFile, opening: &mut Opening) -> Texture {
    let lacking = |opening: &mut Opening, why: &str| {
        let (model, material) = (file_name(&model.path), &material.name);
        opening.diagnostics.push(Diagnostic::warning(format!("{model}: a picture of `{material}` {why}")));
        ImageSource::Pattern
    };
    let image = match &picture.source {
        &PictureSource::Embedded(image) => ImageSource::Embedded { model: model.clone(), image, flip: true, srgb },
        PictureSource::File(path) => {
            opening.dependencies.push(path.clone());
            match scene::asset_file(path, opening.files) {
                Ok(file) => ImageSource::Files { files: vec![file], flip: true, srgb },
                Err(reason) => lacking(opening, &format!("is missing: {reason}")),
            }
        }
        PictureSource::Unreadable(why) => lacking(opening, why),
    };
    let [along_u, along_v] = picture.wraps;
    let details = SamplingDetails { other_wraps: (along_v != along_u).then_some([along_v; 2]), ..Default::default() };
    Texture { source: TextureSource::Image(image), filter: picture.filter, wrap: along_u, details }
}

/// `parse` gives the stages that the user wrote.
pub fn apply_materials(plan: &mut Plan<Shaders>, mut parse: impl FnMut(&Shaders) -> Units, opening: &mut Opening) {
    let buffers: Vec<_> = plan.buffers.iter().map(|buffer| buffer.name.clone()).collect();
    let mut count = plan.draws().count();
    for pass in plan.passes.iter_mut().filter(|pass| pass.draws.iter().any(|draw| draw.geometry.is_gltf())) {
        for draw in std::mem::take(&mut pass.draws) {
            let draws = split(&draw, &mut parse, &buffers, opening).unwrap_or_else(|| vec![draw]);
            count = count + draws.len() - 1;
            if count > MOST_DRAWS {
                let message = format!("the models' materials need more draws than the limit of {MOST_DRAWS}");
                return opening.diagnostics.push(Diagnostic::error(message));
            }
            pass.draws.extend(draws);
        }
    }
}

/// `None` leaves the draw as it is.
fn split(
    draw: &Draw<Shaders>,
    parse: &mut impl FnMut(&Shaders) -> Units,
    buffers: &[String],
    opening: &mut Opening,
) -> Option<Vec<Draw<Shaders>>> {
    // A morph spreads its target over the whole model.
    let Geometry::Mesh { target: None, .. } = draw.geometry else { return None };
    let model = draw.geometry.model()?;
    let outline = Outline::of(&model.file)?;
    let mut needs = Needs::of(draw, &parse(&draw.shaders), buffers);
    if outline.materials.is_empty() {
        needs.samplers.clear();
        needs.shows_alpha = false;
    }
    // ShaderLab always says how to blend and to cull.
    let (stated, is_free) = (draw.shaders.stated, !is_unitys(draw));
    let plain = Material::default();
    let (mut groups, mut known) = (Vec::<(Dress, Vec<u32>)>::new(), FxHashMap::default());
    for index in model.parts.clone().unwrap_or_else(|| (0..outline.parts.len() as u32).collect()) {
        let part = outline.parts.get(index as usize)?;
        let group = *known.entry((part.material, part.has_quantised_uvs)).or_insert_with(|| {
            let material = part.material.map_or(&plain, |at| &outline.materials[at]);
            let dress = Dress {
                alpha: (is_free && !stated.blend && needs.shows_alpha).then_some(material.alpha),
                double_sided: is_free && !stated.cull && material.double_sided,
                ..Dress::new(&needs, material, part.has_quantised_uvs, &model.file, opening)
            };
            groups.iter().position(|(other, _)| *other == dress).unwrap_or_else(|| {
                groups.push((dress, Vec::new()));
                groups.len() - 1
            })
        });
        groups[group].1.push(index);
        if groups.len() > MOST_DRAWS {
            break;
        }
    }
    let is_split = groups.len() > 1;
    let dressed = |(dress, parts): (Dress, Vec<u32>)| {
        let mut draw = draw.clone();
        if is_split {
            draw.geometry.change_model(|model| model.parts = Some(parts));
        }
        dress.put_on(&mut draw, needs.tests_alpha);
        draw
    };
    Some(groups.into_iter().map(dressed).collect::<Vec<_>>()).filter(|draws| !draws.is_empty())
}
