//! Shader hosts, and the kinds of file that hold shaders.
//!
//! A format says where the code is. A [`Host`] says what that code expects round it, and is
//! recognised from tokens, never from comments. Each is one file, and one line in its table.

/// The text of a file in `assets/preludes`.
macro_rules! prelude {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/preludes/", $name))),+)
    };
}

mod browser;
mod clues;
mod compute;
mod conversions;
mod declarations;
mod formats;
mod hosts;
mod initialisers;
pub mod named;
pub mod origin;
mod passes;
mod recipe;
pub mod shading;
pub mod sound;
mod sound_channels;
mod stand_in;
mod three_project;
mod unity;
pub mod usual;

pub use clues::{Clues, Written, comment_on_line};
pub use compute::HostImage;
pub use conversions::wanted_types;
pub use declarations::Global;
pub use formats::script::origins::{ScriptLiteral, script_literals};
pub use formats::*;
pub use hosts::{HOSTS, host_named};
pub use initialisers::{ListForm, UniformList, offer_moves};
pub use recipe::{Environment, Recipe};
pub use stand_in::vertex_for;

use crate::plan::{Attribute, AudioTexture, Binding, Draw, Plan, Stage, StageMap, Texture};
use crate::scene::Stated;
use crate::source::{Diagnostic, Files, Place};
use crate::syntax::{HostFile, Preprocessed, Snippet, Type, Unit};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A draw's code, as the user wrote it.
#[derive(Clone, Default)]
pub struct Shaders {
    /// What a scene calls the object.
    pub name: Option<String>,
    /// Each stage's snippets are read one after the other. The host supplies a stage that is not here.
    pub stages: StageMap<Vec<Snippet>>,
    /// `None` until it is recognised.
    pub host: Option<&'static dyn Host>,
    pub defines: Vec<(String, String)>,
    /// Which of the draw's settings are not the host's to choose.
    pub stated: Stated,
    pub staging: crate::scene::Staging,
    pub hints: Vec<Hint>,
    /// Names that a scene gives values to, to point at one that no shader declares.
    pub names: Vec<(String, Place)>,
    /// The uniforms that a scene gives as `"#rrggbb"`.
    pub colours: Vec<String>,
    /// The samplers whose pictures have no stated `flip`, and so stand upright on the mesh's uvs.
    pub upright: Vec<String>,
    /// What the fragment shader gives less alpha than this is discarded, as a model's material asks.
    pub alpha_cutoff: Option<f32>,
    /// The draw has instances.
    pub instanced: bool,
    /// The folder of the project's own copy of its host, as [`Host::survey`] found it.
    pub installation: Option<PathBuf>,
    /// The files that [`Host::survey`] found for includes, by the names that those have. An empty path is no code.
    pub includes: Vec<(String, PathBuf)>,
    /// What a Godot project gives the shader.
    pub material: Option<Arc<hosts::godot::Material>>,
    /// The release of the host that the project uses, where it tells.
    pub release: Option<u32>,
    /// The scene's object that it is drawn for.
    pub scene_object: Option<Place>,
    /// Where the draw's uniforms are given their values.
    pub uniform_list: Option<UniformList>,
    /// What a script leaves in doubt about a uniform or a macro. It is told only if the shaders use that name.
    pub doubts: Vec<(String, Diagnostic)>,
    /// The files whose draws are to take this one's place. It then has no stages of its own.
    pub embedded: Option<Embedded>,
    /// It is in a scene, but its host is to [arrange](Host::arrange) it as if it were alone.
    pub awaits_passes: bool,
    pub shading: shading::Shading,
    /// The samplers for which a scene states `flip`, so that it is not the host's to choose.
    pub flip_stated: Vec<String>,
    /// The samplers for which a scene states `srgb`, so that it is not the host's to choose.
    pub srgb_stated: Vec<String>,
    /// The fragment shader of a draw that Fescue adds, which has no stages of the user's.
    pub own_code: String,
}

/// The stages that the user wrote, parsed within their host's code.
pub type Units = StageMap<Arc<Unit>>;

impl Shaders {
    /// Plain GLSL, until another is recognised.
    pub fn host(&self) -> &'static dyn Host {
        self.host.unwrap_or(&hosts::Plain)
    }

    /// Empty for a stage that the host supplies.
    pub fn code(&self, stage: Stage) -> &[Snippet] {
        self.stages.get(stage).map_or(&[], Vec::as_slice)
    }
}

/// What a host knows of a uniform, for its widget. With a hint, even a host's own uniform gets one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hint {
    pub name: String,
    pub label: Option<String>,
    pub place: Option<Place>,
    pub colour: bool,
    pub range: Option<(f64, f64)>,
    pub menu: Vec<(String, f64)>,
    /// The value chooses code or render state, so a new one needs a new build: see [`Opening::values`].
    pub rebuilds: bool,
    /// The host holds it as a float, whatever its variable's type.
    pub is_float: bool,
    /// Where the host's file writes its value.
    pub origin: Option<origin::Origin>,
    /// The title of the group that it is in.
    pub heading: Option<String>,
}

/// The host's code before and after a stage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wrapping {
    /// Declare one name in each statement: what is not used is then dropped. A name that the user
    /// declares too is theirs from there on, while the prelude keeps its own.
    pub prelude: String,
    pub epilogue: String,
    /// The user's macros that the epilogue should see, such as one that stands for the entry point.
    pub epilogue_sees: &'static [&'static str],
}

impl Wrapping {
    pub fn before(prelude: impl Into<String>) -> Self {
        Self { prelude: prelude.into(), ..Self::default() }
    }
}

pub trait Host: Sync {
    /// For `--dialect`.
    fn name(&self) -> &'static str;
    fn title(&self) -> &'static str;
    fn recognise(&self, clues: &Clues) -> bool;

    /// Looks through the project for what the code alone does not tell, such as the host's version.
    /// It may change `clues.shaders`, which then become the draw's. What it looks at goes in `opening.dependencies`.
    fn survey(&self, _clues: &mut Clues, _opening: &mut Opening) {}

    /// Whether it has code for a stage. Any other is left as the user wrote it, but for [`Host::translate`].
    fn wraps(&self, stage: Stage) -> bool {
        Stage::PAIR.contains(&stage)
    }

    fn wrap(&self, _stage: Stage, _clues: &Clues) -> Wrapping {
        Wrapping::default()
    }

    /// The whole code of the stage that the user left out, to go with the one that they wrote.
    fn stand_in(&self, written: &Unit, full_screen: bool) -> String {
        stand_in::for_partner_of(written, full_screen)
    }

    /// A file for `#include`, where the user has none of that name.
    fn include(&self, _name: &str) -> Option<HostFile> {
        None
    }

    /// The same, from [`Shaders::installation`]. It is asked first.
    fn installed_include(&self, _name: &str, _installation: &Path, _files: &dyn Files) -> Option<HostFile> {
        None
    }

    /// Whether a file that is included twice is read only the first time.
    fn includes_once(&self) -> bool {
        false
    }

    /// Where else the includes of this file are looked for.
    fn include_folders(&self, _file: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// A change that the host makes to the user's text before it is preprocessed.
    fn rewrite(&self, _code: &Snippet) -> Option<Snippet> {
        None
    }

    /// Turns preprocessed tokens into those of GLSL. Tokens that keep their spans can still be
    /// probed, dragged and blamed.
    fn translate(&self, code: Preprocessed, _stage: Stage) -> Preprocessed {
        code
    }

    /// Geometry and state. Only what the scene or the options leave open is taken. Uniforms,
    /// textures, attributes and hints are taken too, where the draw has none of that name, and so are its sorting and its shading.
    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        usual::furnish(clues, units, draw);
    }

    /// Whether the host puts the places of a model's nodes into its vertices, and not into the model matrix.
    fn bakes_nodes(&self) -> bool {
        false
    }

    /// Passes, buffers and camera, for shaders that come with no scene. The plan has one draw.
    fn arrange(&self, _clues: &Clues, _plan: &mut Plan<Shaders>) {}

    /// The sampler whose picture, if the user gives it one, sets the size for shaders that come with no scene.
    fn sizing_sampler(&self, _clues: &Clues) -> Option<&'static str> {
        None
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        usual::uniform(name, ty)
    }

    /// `None` gives the test pattern.
    fn texture(&self, _name: &str) -> Option<Texture> {
        None
    }

    /// What a sampler reads when the user gives it a sound.
    fn audio_texture(&self) -> AudioTexture {
        AudioTexture::SPECTRUM
    }

    /// The sampler that the host gives a sound to, where the user names none.
    fn spare_sampler(&self, _draw: &Draw<Shaders>) -> Option<String> {
        None
    }

    /// `None` gives a buffer of the uniform's own name, which keeps its content.
    fn image(&self, _name: &str) -> Option<HostImage> {
        None
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        usual::attribute(name)
    }

    /// What runs here but would not at home, and anything else to tell about a stage.
    fn remarks(&self, _unit: &Unit) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// What to tell about a finished draw, such as a texture that is only a stand-in.
    fn review(&self, _clues: &Clues, _draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        Vec::new()
    }
}
