//! What to draw, as plain data. The window and the command line build the same [`Plan`].
//!
//! A plan names its meshes and images; the engine loads them. It is generic over its shaders:
//! scenes and hosts make a plan of source text, and `build` turns that into one of [`Programs`].

mod audio;
mod buffer;
mod cost;
mod curve;
mod data;
mod geometry;
mod gradient;
mod input;
mod motion;
mod program;
mod raster;
mod screen;
pub mod sound;
mod stage;
mod state;
mod store;
mod texture;
pub mod trace;
mod video;

pub use audio::*;
pub use buffer::*;
pub use cost::*;
pub use curve::*;
pub use data::*;
pub use geometry::*;
pub use gradient::*;
pub use input::*;
pub use motion::*;
pub use program::*;
pub use raster::*;
pub use screen::*;
pub use stage::*;
pub use state::*;
pub use store::*;
pub use texture::*;
pub use video::*;

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan<S = Programs> {
    pub buffers: Vec<Buffer>,
    pub storage: Vec<Storage>,
    /// Run in order. A pass reads each buffer's latest result: this frame's if an earlier pass
    /// wrote it, and otherwise the last frame's.
    pub passes: Vec<Pass<S>>,
    pub camera: Camera,
    pub lights: Lights,
    pub motion: Box<SceneMotion>,
    /// The picture's alpha is 1, whatever the shaders write.
    pub opaque: bool,
    /// The size that the picture was made for, if it was made for one.
    pub size: Option<[u32; 2]>,
    /// The sound that starts at time 0. With none, audio inputs hear a stand-in.
    pub audio: Option<AssetFile>,
    /// The buffer that the first pass draws into, where that is a [sound] pass.
    pub sound: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass<S = Programs> {
    /// Indices into [`Plan::buffers`], by output location. Empty for the picture itself, and for a compute pass.
    pub targets: Vec<usize>,
    /// `None` draws over the target's latest content.
    pub clear: Option<[f32; 4]>,
    pub draws: Vec<Draw<S>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw<S = Programs> {
    pub shaders: S,
    pub geometry: Geometry,
    pub transform: Mat4,
    pub motion: DrawMotion,
    pub instances: Option<Instances>,
    pub state: RenderState,
    pub raster: Raster,
    /// Neighbouring draws with the same number are drawn from far to near, by the centres of their meshes.
    pub sort: Option<i32>,
    /// By the name that GL reports, less a last `[0]`. An unlisted uniform keeps its initialiser, or 0.
    pub uniforms: Vec<(String, Binding)>,
    /// The uniforms that follow a control of another name than their own, or none. Objects that give
    /// a uniform different values have a control each.
    pub controls: Vec<(String, Option<String>)>,
    pub textures: Vec<(String, Texture)>,
    pub attributes: Vec<(String, Attribute)>,
    /// Its images and storage blocks, by the names that GL reports.
    pub stores: Vec<(String, Store)>,
    pub assembly: Option<Assembly>,
    /// For a compute shader, which has no use for the geometry or the state.
    pub dispatch: Option<Dispatch>,
}

/// The name of a uniform's control for one object, where others have their own.
pub fn control_for(uniform: &str, object: &str) -> String {
    format!("{uniform}@{object}")
}

/// The uniform that a control of this name sets.
pub fn uniform_of(control: &str) -> &str {
    control.split_once('@').map_or(control, |(uniform, _)| uniform)
}

/// A file that the engine loads. A new stamp makes it load the file again.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AssetFile {
    #[serde(with = "any_path")]
    pub path: PathBuf,
    pub stamp: u64,
}

/// serde refuses a `PathBuf` that is not Unicode, but takes any `OsString`.
mod any_path {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use std::path::{Path, PathBuf};

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        std::ffi::OsString::deserialize(deserializer).map(PathBuf::from)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// The eye and the point that it looks at. `None` frames the undeformed meshes.
    pub pose: Option<(Vec3, Vec3)>,
    /// From the meshes towards the eye, when it frames them.
    pub direction: Vec3,
    /// Room around framed meshes: 1 fits them tightly.
    pub margin: f32,
    /// Vertical, in degrees.
    pub fov: f32,
    /// Degrees that the eye has gone round the point that it looks at, about the y axis.
    pub turn: f32,
    /// `None` chooses the near and far planes from the distance and the meshes' size.
    pub clip: Option<(f32, f32)>,
    /// Unity's world: the view matrix mirrors z, and clockwise faces are the front.
    pub left_handed: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { pose: None, direction: Vec3::Z, margin: 1.15, fov: 50.0, turn: 0.0, clip: None, left_handed: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lights {
    pub ambient: Vec3,
    pub lights: Vec<Light>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// In world space. A directional light shines from here towards the origin.
    pub position: Vec3,
    pub colour: Vec3,
}

impl Default for Lights {
    fn default() -> Self {
        let sun = Light { position: Vec3::new(30.0, 60.0, 50.0), colour: Vec3::ONE };
        Self { ambient: Vec3::splat(0.2), lights: vec![sun] }
    }
}

impl<S> Pass<S> {
    /// The stencil is kept with the depth.
    pub fn uses_depth(&self) -> bool {
        self.draws.iter().any(|draw| draw.state.uses_depth() || draw.raster.stencil.is_some())
    }
}

impl<S> Draw<S> {
    /// A draw that covers its target, unblended.
    pub fn full_screen(shaders: S) -> Self {
        Self::new(shaders, Geometry::FullScreen, RenderState::FLAT)
    }

    pub fn new(shaders: S, geometry: Geometry, state: RenderState) -> Self {
        Self {
            shaders,
            geometry,
            transform: Mat4::IDENTITY,
            motion: DrawMotion::default(),
            instances: None,
            state,
            raster: Raster::default(),
            sort: None,
            uniforms: Vec::new(),
            controls: Vec::new(),
            textures: Vec::new(),
            attributes: Vec::new(),
            stores: Vec::new(),
            assembly: None,
            dispatch: None,
        }
    }

    /// The model matrix for a submesh. Instances stand between the two, so their shaders get the
    /// submesh's apart, as [`abi::SUBMESH`].
    pub fn model_matrix(&self, submesh: Mat4, time: f64) -> Mat4 {
        let transform = self.transform_at(time);
        if self.instances.is_some() { transform } else { transform * submesh }
    }

    /// Whether a submesh's front faces are those that turn clockwise in the picture.
    pub fn is_clockwise(&self, submesh: Mat4, camera: &Camera, time: f64) -> bool {
        let mirrored = (self.transform_at(time).determinant() < 0.0) != (submesh.determinant() < 0.0);
        self.geometry != Geometry::FullScreen && camera.left_handed != mirrored
    }

    /// The name of the control that sets a uniform here.
    pub fn control_of<'a>(&'a self, uniform: &'a str) -> Option<&'a str> {
        self.controls.iter().find(|(name, _)| name == uniform).map_or(Some(uniform), |(_, control)| control.as_deref())
    }

    /// Of values by their controls' names, those that belong to this draw, by their uniforms' names.
    pub fn own_values<'a, T>(&'a self, values: &'a BTreeMap<String, T>) -> impl Iterator<Item = (&'a str, &'a T)> {
        values.iter().filter_map(|(control, value)| {
            let uniform = uniform_of(control);
            (self.control_of(uniform) == Some(control)).then_some((uniform, value))
        })
    }

    pub fn with_shaders<T>(&self, shaders: T) -> Draw<T> {
        Draw {
            shaders,
            geometry: self.geometry.clone(),
            transform: self.transform,
            motion: self.motion.clone(),
            instances: self.instances.clone(),
            state: self.state,
            raster: self.raster,
            sort: self.sort,
            uniforms: self.uniforms.clone(),
            controls: self.controls.clone(),
            textures: self.textures.clone(),
            attributes: self.attributes.clone(),
            stores: self.stores.clone(),
            assembly: self.assembly,
            dispatch: self.dispatch.clone(),
        }
    }
}

impl<S> Plan<S> {
    /// One pass, straight to the picture, over opaque black.
    pub fn single(draws: Vec<Draw<S>>) -> Self {
        let pass = Pass { targets: Vec::new(), clear: Some([0.0, 0.0, 0.0, 1.0]), draws };
        Self {
            buffers: Vec::new(),
            storage: Vec::new(),
            passes: vec![pass],
            camera: Camera::default(),
            lights: Lights::default(),
            motion: Box::default(),
            opaque: false,
            size: None,
            audio: None,
            sound: None,
        }
    }

    pub fn draws(&self) -> impl Iterator<Item = (DrawId, &Draw<S>)> {
        self.passes.iter().enumerate().flat_map(|(pass, within)| {
            within.draws.iter().enumerate().map(move |(draw, it)| (DrawId { pass, draw }, it))
        })
    }

    pub fn draws_mut(&mut self) -> impl Iterator<Item = &mut Draw<S>> {
        self.passes.iter_mut().flat_map(|pass| &mut pass.draws)
    }

    /// The same plan with each draw replaced.
    pub fn map<T>(&self, mut convert: impl FnMut(DrawId, &Draw<S>) -> Draw<T>) -> Plan<T> {
        let passes = self.passes.iter().enumerate().map(|(pass, old)| Pass {
            targets: old.targets.clone(),
            clear: old.clear,
            draws: old.draws.iter().enumerate().map(|(draw, it)| convert(DrawId { pass, draw }, it)).collect(),
        });
        Plan {
            passes: passes.collect(),
            buffers: self.buffers.clone(),
            storage: self.storage.clone(),
            camera: self.camera,
            lights: self.lights.clone(),
            motion: self.motion.clone(),
            opaque: self.opaque,
            size: self.size,
            audio: self.audio.clone(),
            sound: self.sound,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DrawId {
    pub pass: usize,
    pub draw: usize,
}

/// What the engine found wrong with a plan. `build` turns it into diagnostics in the user's files.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fault {
    /// The driver's whole log. `stage` is `None` for the link; `probe` tells which of the draw's programs.
    Compile { draw: DrawId, probe: bool, stage: Option<Stage>, log: String },
    /// The loop guard reported this number.
    Loop { draw: DrawId, number: u32 },
    /// A mesh or an image could not be used. The message names it.
    Asset { message: String },
    /// Something to know that stops nothing, such as an attribute that the mesh lacks.
    Note { message: String },
    /// Anything else that stops the picture: no OpenGL, a deadline, too little memory.
    Engine { message: String },
}

impl Fault {
    pub fn is_note(&self) -> bool {
        matches!(self, Self::Note { .. })
    }
}
