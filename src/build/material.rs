//! A draw's code, and what each of its uniforms, samplers and attributes is given.
//!
//! A tie made in the window comes first, then `--set`, then the scene, then the host. Names are the user's.

use super::Options;
use super::numbers::is_colour_name;
use super::slots::Slot;
use crate::dialect::Shaders;
use crate::plan::{Attribute, Binding, Buffer, Draw, ImageSource, Input, Scalar, StageMap, Texture, TextureSource};
use crate::syntax::Type;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Material {
    /// Every stage, as an index into the build's shaders.
    pub stages: StageMap<usize>,
    pub source: Shaders,
    /// As [`Draw::controls`].
    pub controls: Vec<(String, Option<String>)>,
    /// By the names of their controls.
    tied: FxHashMap<String, Binding>,
    uniforms: FxHashMap<String, Binding>,
    textures: FxHashMap<String, Texture>,
    attributes: FxHashMap<String, Attribute>,
}

/// The first of a name wins.
fn by_name<T>(list: impl DoubleEndedIterator<Item = (String, T)>) -> FxHashMap<String, T> {
    list.rev().collect()
}

impl Material {
    pub fn new(draw: &Draw<Shaders>, stages: StageMap<usize>, buffers: &[Buffer], options: &Options) -> Self {
        // The last `--set` of a name wins.
        let set = options.set.iter().rev().map(|(name, numbers)| (name.clone(), Binding::Value(numbers.clone())));
        let buffers = buffers.iter().enumerate().map(|(at, it)| (it.name.clone(), TextureSource::Buffer(at).into()));
        Self {
            stages,
            source: draw.shaders.clone(),
            controls: Vec::new(),
            tied: by_name(options.tied.iter().cloned()),
            uniforms: by_name(set.chain(draw.uniforms.iter().cloned())),
            textures: by_name(draw.textures.iter().cloned().chain(buffers)),
            attributes: by_name(draw.attributes.iter().cloned()),
        }
    }

    pub fn uniform(&self, slot: &Slot) -> Option<Binding> {
        let is_in_scene = || self.source.names.iter().any(|(name, _)| *name == slot.name);
        match self.untied(slot) {
            // Such a uniform has no control with which to untie it.
            input @ Some(Binding::Input { .. }) if !is_in_scene() => input,
            given => {
                let own = self.controls.iter().find(|(uniform, _)| *uniform == slot.glsl);
                let control = own.map_or(Some(&slot.glsl), |(_, control)| control.as_ref());
                control.and_then(|control| self.tied.get(control)).cloned().or(given)
            }
        }
    }

    pub fn untied(&self, slot: &Slot) -> Option<Binding> {
        let given = self.uniforms.get(&slot.name).cloned();
        let known = |name: &str| self.source.host().uniform(name, &slot.ty);
        // A member is known by its own name too, but its value is left to the user.
        let as_member = || known(slot.member_name()?).filter(|it| matches!(it, Binding::Input { .. }));
        Some(match given.or_else(|| known(&slot.name)).or_else(as_member)? {
            Binding::Value(numbers) => Binding::Value(fitted(numbers, &slot.name, &slot.ty, &self.source)),
            input => input,
        })
    }

    /// Whether the scene or the host binds a uniform to an input.
    pub fn is_driven(&self, slot: &Slot) -> bool {
        matches!(self.untied(slot), Some(Binding::Input { .. }))
    }

    /// The input that a uniform follows.
    pub fn input(&self, slot: &Slot) -> Option<Input> {
        match self.uniform(slot)? {
            Binding::Input { input, .. } => Some(input),
            Binding::Value(_) => None,
        }
    }

    pub fn texture(&self, name: &str) -> Texture {
        let found = self.textures.get(name).cloned().or_else(|| self.source.host().texture(name));
        found.unwrap_or_else(|| TextureSource::Image(ImageSource::Pattern).into())
    }

    /// Whether a uniform or a sampler is an audio input.
    pub fn hears(&self, slot: &Slot) -> bool {
        match slot.ty {
            Type::Opaque(_) => self.texture(&slot.name).audio().is_some(),
            _ => matches!(self.input(slot), Some(Input::Audio(_))),
        }
    }

    /// Lets a sampler of this name read a buffer that was added late, unless it has a texture already.
    pub fn add_buffer(&mut self, name: &str, index: usize) {
        self.textures.entry(name.into()).or_insert(TextureSource::Buffer(index).into());
    }

    /// One that nothing sets is looked for in the mesh's file.
    pub fn attribute(&self, name: &str) -> Attribute {
        let found = self.attributes.get(name).cloned().or_else(|| self.source.host().attribute(name));
        found.unwrap_or_else(|| Attribute::Named(name.into()))
    }
}

/// One number stands for all of a vector's. A colour gains or loses an alpha of 1, as its type asks.
pub fn fitted(numbers: Vec<f64>, name: &str, ty: &Type, shaders: &Shaders) -> Vec<f64> {
    let is_hex = shaders.colours.iter().any(|it| it == name);
    let is_colour = || is_hex || is_colour_name(name) || shaders.hints.iter().any(|it| it.colour && it.name == name);
    let (colours, rest) = numbers.as_chunks::<4>();
    match (ty, numbers.len()) {
        (Type::Vector(_, size), 1) => numbers.repeat(usize::from(*size)),
        (Type::Vector(Scalar::Float, 4), 3) if is_colour() => [&numbers[..], &[1.0]].concat(),
        _ if is_hex && *ty.element() == Type::vec(3) && rest.is_empty() && colours.iter().all(|it| it[3] == 1.0) => {
            colours.iter().flat_map(|colour| &colour[..3]).copied().collect()
        }
        _ => numbers,
    }
}
