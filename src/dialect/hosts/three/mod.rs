//! three.js's ShaderMaterial, from r83 on, and a RawShaderMaterial that includes its chunks.

mod csm;
mod effect;
mod unroll;

use crate::dialect::browser::{self, Platform};
use crate::dialect::three_project::{self, COLOUR_MANAGED, CURRENT, macros};
use crate::dialect::{Clues, Host, Opening, Shaders, Units, Wrapping, usual};
use crate::plan::{Attribute, Binding, Draw, ImageSource, Input, Stage, Texture};
use crate::source::{Diagnostic, Files};
use crate::syntax::{HostFile, Snippet, Type, Unit};
pub use csm::Csm;
pub use effect::Effect;
use glam::Mat4;
use std::path::Path;
pub use unroll::unroll;

/// The release in which the second set of coordinates, until then `uv2`, became `uv1`.
const UV1: u32 = 152;

/// Chunks whose code the prelude has already.
const IN_PRELUDE: [&str; 2] = ["colorspace_pars_fragment", "encodings_pars_fragment"];

/// Features for which our own chunks have no code: the macro that turns one on, and how its chunks' names start.
const ONLY_INSTALLED: [(&str, &str); 16] = [
    ("USE_ALPHAHASH", "alphahash_"),
    ("USE_AOMAP", "aomap_"),
    ("USE_BATCHING", "batching_"),
    ("USE_BUMPMAP", "normal_fragment_maps"),
    ("USE_CLEARCOAT", "clearcoat_"),
    ("USE_DISPLACEMENTMAP", "displacementmap_"),
    ("USE_EMISSIVEMAP", "emissivemap_"),
    ("USE_ENVMAP", "envmap_"),
    ("USE_IRIDESCENCE", "iridescence_"),
    ("USE_LIGHTMAP", "lightmap_"),
    ("USE_MORPHTARGETS", "morph"),
    ("USE_NORMALMAP", "normal_fragment_maps"),
    ("USE_SHADOWMAP", "shadowma"),
    ("USE_SKINNING", "skin"),
    ("USE_SPECULARMAP", "specularmap_"),
    ("USE_TRANSMISSION", "transmission_"),
];

/// The code after the lines of names that include this one.
fn chunk(name: &str) -> Option<&'static str> {
    let mut sections =
        prelude!("three-chunks.glsl").split("\n//:").skip(1).map(|it| it.split_once('\n').unwrap_or((it, "")));
    sections.find(|(names, _)| names.split_whitespace().any(|it| it == name)).map(|(_, code)| code)
}

/// How many lights of a kind there are, as the prelude says.
fn count(name: &str) -> Option<u32> {
    let mut definitions =
        prelude!("three.glsl").lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    definitions.find(|(defined, _)| *defined == name)?.1.parse().ok()
}

fn is_defined(clues: &Clues, name: &str) -> bool {
    clues.shaders.defines.iter().any(|(defined, _)| defined == name) || clues.defines_macro(name)
}

fn includes(clues: &Clues, name: &str) -> bool {
    clues.unresolved_includes().any(|(included, _)| included == name)
}

pub struct Three;

impl Host for Three {
    fn name(&self) -> &'static str {
        "three"
    }

    fn title(&self) -> &'static str {
        "three.js"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let given = ["projectionMatrix", "modelViewMatrix", "modelMatrix", "viewMatrix", "cameraPosition"];
        clues.expects_any(&given)
            || clues.expects_any(&["pc_fragColor", "linearToOutputTexel"])
            || (clues.written.has(Stage::Vertex) && clues.expects_any(&["position", "normal", "uv"]))
            || clues.unresolved_includes().any(|(name, _)| chunk(name).is_some())
    }

    fn survey(&self, clues: &mut Clues, opening: &mut Opening) {
        let Some(file) = opening.documents.first().cloned() else { return };
        let project = three_project::find(&file, opening);
        clues.shaders.release = project.revision;
        clues.shaders.installation = project.installation;
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let revision = clues.shaders.release.unwrap_or(CURRENT);
        let maps_tones = is_defined(clues, macros::TONE_MAPPING);
        let has_tone_chunk = includes(clues, "tonemapping_pars_fragment");
        let features = [
            // The material's JavaScript would turn these on. That the code needs their names says so too.
            ("USE_UV", clues.expects("vUv")),
            ("USE_COLOR", clues.expects("vColor")),
            ("_FE_WORLD_POSITION", clues.expects("worldPosition")),
            ("_FE_TONE_CHUNK", !has_tone_chunk && (maps_tones || clues.expects("toneMappingExposure"))),
            ("USE_INSTANCING", clues.shaders.instanced),
            ("_FE_INSTALLED", clues.shaders.installation.is_some()),
            ("TONE_MAPPING", maps_tones && !has_tone_chunk),
        ];
        let wanted = features.iter().filter(|(name, is_on)| *is_on && !is_defined(clues, name));
        let mut defines: String = wanted.map(|(name, _)| format!("#define {name}\n")).collect();
        defines += &format!("#define _FE_REVISION {revision}\n");
        if !is_defined(clues, macros::SRGB_OUTPUT) {
            defines += &format!("#define {} {}\n", macros::SRGB_OUTPUT, u8::from(revision >= COLOUR_MANAGED));
        }
        Wrapping::before(match stage {
            Stage::Vertex => defines + prelude!("three.glsl", "three.vert"),
            _ => defines + prelude!("three.glsl", "three.frag"),
        })
    }

    fn include(&self, name: &str) -> Option<HostFile> {
        chunk(name).map(|code| Ok(code.into()))
    }

    fn installed_include(&self, name: &str, installation: &Path, files: &dyn Files) -> Option<HostFile> {
        if IN_PRELUDE.contains(&name) {
            return None;
        }
        let chunk = Snippet::whole(name, three_project::installed_chunk(name, installation, files)?.into());
        Some(Ok(self.rewrite(&chunk).unwrap_or(chunk).code().into()))
    }

    fn rewrite(&self, code: &Snippet) -> Option<Snippet> {
        unroll(code, count)
    }

    /// `tDiffuse` is the picture that a post-processing pass is given, on a square that fills the view.
    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        let revision = clues.shaders.release.unwrap_or(CURRENT);
        if revision >= COLOUR_MANAGED {
            draw.attributes.push(("color".into(), Attribute::LinearColour));
        }
        if revision < UV1 {
            draw.attributes.push(("uv2".into(), Attribute::UvSet(1)));
        }
        if draw.shaders.stated.geometry || !clues.has_uniform("tDiffuse") || clues.expects("normal") {
            return usual::furnish(clues, units, draw);
        }
        let identity = Binding::Value(Mat4::IDENTITY.to_cols_array().map(f64::from).into());
        let matrices = ["projectionMatrix", "modelViewMatrix", "viewMatrix"];
        draw.uniforms.extend(matrices.map(|name| (name.into(), identity.clone())));
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        (name == "tDiffuse").then(|| usual::linear(ImageSource::Sample))
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        match name {
            "toneMappingExposure" => Some(Binding::Value(vec![1.0])),
            "directionalLights[0].direction" => Some(Input::LightDirectionInView(0).into()),
            "directionalLights[0].color" => Some(Input::LightColour(0).into()),
            _ => usual::uniform(name, ty),
        }
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        match name {
            "uv1" => Some(Attribute::UvSet(1)),
            "uv2" => Some(Attribute::UvSet(2)),
            "uv3" => Some(Attribute::UvSet(3)),
            _ => usual::attribute(name),
        }
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Platform::Web)
    }

    /// Our own chunks are empty for a feature that is off, as three.js's are. This tells where they fall short.
    fn review(&self, clues: &Clues, _draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        if clues.shaders.installation.is_some() {
            return Vec::new();
        }
        let mut notes = Vec::new();
        let mut note = |start: &str, shortfall: &str| {
            if let Some((_, place)) = clues.unresolved_includes().filter(|(name, _)| name.starts_with(start)).last() {
                let message = format!("{shortfall}; install three in the project, and its own chunks are used");
                notes.push(Diagnostic::note(message).at(place));
            }
        };
        for (feature, start) in ONLY_INSTALLED.iter().filter(|(feature, _)| is_defined(clues, feature)) {
            note(start, &format!("this chunk has no code for {feature}"));
        }
        note("lights_physical_fragment", "Blinn-Phong stands in for physical lighting");
        note("lights_toon_fragment", "Lambert stands in for toon lighting");
        notes
    }
}
