//! Unity's built-in pipeline, and URP.
//!
//! `lab` reads ShaderLab, and `material` makes a draw of each pass. For each stage, `entry` or
//! `surface` writes a `main` in Cg from the pragmas, and `lower` turns the typed tree into GLSL
//! tokens that keep their places in the user's text. What cannot be drawn rightly is refused.

mod aliases;
mod blits;
mod cg;
mod company;
mod csharp;
mod entry;
mod globals;
mod intrinsics;
mod lab;
mod library;
mod lower;
mod material;
mod meshes;
mod names;
mod pragmas;
mod project;
mod remarks;
mod restate;
mod samplers;
mod screen;
mod scripted;
mod stencil;
mod surface;
mod tidy;
mod translate;
mod urp;

pub use lab::is_shader_lab;
pub use material::{choice_macro, open, unfold};

use super::{Clues, Host, Opening, Shaders, Units, Wrapping, usual};
use crate::plan::{Attribute, Binding, Draw, Stage, Texture};
use crate::source::Diagnostic;
use crate::syntax::{HostFile, Preprocessed, Type, Unit};
use lab::LightMode;
use pragmas::Pragmas;
use std::path::{Path, PathBuf};

/// Reading stops at the first fault.
type Outcome<T> = Result<T, Box<Diagnostic>>;

pub struct Unity;

impl Host for Unity {
    fn name(&self) -> &'static str {
        "unity"
    }

    fn title(&self) -> &'static str {
        "Unity"
    }

    /// Cg only comes within ShaderLab, whose format names this host itself.
    fn recognise(&self, _: &Clues) -> bool {
        false
    }

    fn survey(&self, clues: &mut Clues, opening: &mut Opening) {
        project::find_includes(clues, opening);
        // A mesh of the user's choosing makes it an ordinary material.
        if clues.shaders.stated.geometry {
            clues.shaders.defines.retain(|(name, _)| name != screen::BLIT && name != screen::CORNER_IN_Z);
            clues.shaders.shading.offscreen = None;
        }
        let middle: Vec<_> = Pragmas::among(clues).middle_stages().collect();
        let code = clues.shaders.code(Stage::Vertex).to_vec();
        middle.into_iter().for_each(|stage| clues.shaders.stages.insert(stage, code.clone()));
        // With no tag to tell, URP's library may still come in through a file of the user's.
        if clues
            .written
            .values()
            .flat_map(|it| &it.code.directives.included)
            .any(|(name, ..)| urp::is_of_a_pipeline(name))
        {
            urp::adopt(&mut clues.shaders);
        }
    }

    fn wraps(&self, _: Stage) -> bool {
        true
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        Wrapping::before(library::prelude(stage, &clues.shaders, Pragmas::among(clues)))
    }

    fn include(&self, name: &str) -> Option<HostFile> {
        library::include(name)
    }

    /// A path may start from the project, which holds `Assets`, or from the shader, in a nested include too.
    fn include_folders(&self, file: &Path) -> Vec<PathBuf> {
        let assets = project::assets_folder(file);
        [Some(file), assets.as_deref()].into_iter().filter_map(|it| Some(it?.parent()?.to_owned())).collect()
    }

    fn translate(&self, code: Preprocessed, stage: Stage) -> Preprocessed {
        translate::to_glsl(code, stage)
    }

    /// ShaderLab has given the state already. Only a surface shader's pragma adds to it.
    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        if let Some(blend) = Pragmas::among(clues).surface().and_then(|surface| surface.blend()) {
            let adds_light = LightMode::ForwardAdd.is_of(&draw.shaders);
            draw.state.blend = Some(if adds_light { lab::adding(blend.colour.0) } else { blend });
            draw.state.depth_write = false;
        }
        for cg in units.values().filter_map(|unit| unit.code.original.as_deref()) {
            samplers::lend_states(cg, &mut draw.textures);
        }
        screen::furnish(units, draw);
        meshes::furnish(units, draw);
        globals::furnish(clues, units, draw);
        if !draw.shaders.shading.linear {
            draw.shaders.shading.srgb.clear();
        }
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        entry::uv_set(name).map(Attribute::UpwardUv).or_else(|| usual::attribute(name))
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        let Some(cg) = unit.code.original.as_deref() else { return Vec::new() };
        [remarks::ignored_initialisers(cg), remarks::unbound_buffers(cg), globals::matrix_notes(cg)].concat()
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        globals::notes(clues, draw).into_iter().chain(screen::note(draw)).chain(meshes::note(draw)).collect()
    }

    fn uniform(&self, name: &str, _: &Type) -> Option<Binding> {
        library::uniform(name)
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        Some(globals::texture(name))
    }
}

#[cfg(test)]
mod tests;
