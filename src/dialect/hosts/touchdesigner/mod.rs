//! TouchDesigner's GLSL MAT and GLSL TOP, with the MAT's geometry shader and the TOP's compute shader.

mod dats;
mod inputs;
mod stages;

use super::guesses::guesses;
use crate::asset::SAMPLE_SIZE;
use crate::dialect::{Clues, Host, Opening, Shaders, Units, Wrapping, Written, usual};
use crate::plan::{
    Attribute, Binding, Cull, Draw, Filter, Geometry, ImageSource, Input, MeshSource, Motif, Plan, Shape, Stage,
    Texture,
};
use crate::source::Diagnostic;
use crate::syntax::{Preprocessed, Type};
use glam::Vec3;

/// As many as one pass may write.
const MOST_OUTPUTS: usize = 8;

/// What only the TouchDesigner network knows, or only its own library.
const UNKNOWN: [(&[&str], &str); 9] = [
    (&["TDSimplexNoise", "TDPerlinNoise", "sTDNoiseMap"], "resembles TouchDesigner's noise, but has other values"),
    (&["TDLightingPBR"], "has highlights that resemble TouchDesigner's, but are not the same"),
    (&["TDHardShadow", "TDSoftShadow", "TDShadow"], "gives no shadow, since the network's lights are not known"),
    (
        &["TDEnvLightingPBR", "TDEnvLightTextureLod"],
        "gives black, since the network's environment lights are not known",
    ),
    (&["TDInstanceTexture"], "gives white, since the network's instance textures are not known"),
    (&["TDProjMap"], "projects nothing, since the network's lights are not known"),
    (&["TDFog"], "adds no fog, since the network's camera is not known"),
    (
        &["TDSkinnedDeform", "TDSkinnedDeformVec", "TDSkinnedDeformNorm", "TDBoneMat"],
        "moves nothing, since there are no bones",
    ),
    (
        &["TDInstanceCustomAttrib0", "TDInstanceCustomAttrib1", "TDInstanceCustomAttrib2", "TDInstanceCustomAttrib3"],
        "gives seeded random numbers, since the network's instance data are not known",
    ),
];

/// A note where the code asks for the place of an instance that may not be its own.
fn other_instances(clues: &Clues) -> Option<Diagnostic> {
    let names = ["TDInstanceMat", "TDInstanceMat3", "TDInstanceTranslate", "TDInstanceRotateMat", "TDInstanceScale"];
    let stage = clues.written.get(Stage::Vertex).filter(|_| clues.shaders.instanced)?;
    let is_own = |argument: &str| matches!(argument, ")" | "TDInstanceID" | "gl_InstanceID");
    let at = (0..stage.code.tokens.len()).find(|at| names.contains(&stage.text(*at)) && !is_own(stage.text(at + 2)))?;
    let message = format!("`{}` gives the instance that is being drawn, whichever is asked for", stage.text(at));
    Some(Diagnostic::note(message).at(stage.place(at)))
}

fn is_top(clues: &Clues) -> bool {
    let of_top = |name: &str| name.starts_with("sTD") && name.ends_with("Inputs") || name == "uTDOutputInfo";
    let of_material = ["uTDMats", "uTDMat", "uTDGeneral", "uTDLights", "TDCheckDiscard", "TDAlphaTest", "TDLighting"];
    !clues.written.has_middle()
        && !clues.expects_any(&of_material)
        && !clues.expects_any(&["TDDeform", "TDWorldToProj"])
        && (!clues.written.has(Stage::Vertex) || clues.expected().any(of_top))
}

/// Whether the vertex shader builds a shape of its own, and not only places the one that it is given.
fn sculpts(clues: &Clues) -> bool {
    let works_out_argument = |stage: &Written| {
        let calls = (0..stage.code.tokens.len()).filter(|at| stage.text(*at) == "TDDeform");
        let mut arguments = calls.map(|at| [2, 3, 4, 5].map(|offset| stage.text(at + offset)));
        arguments.any(|it| !matches!(it, ["TDPos" | "vec4", ..] | [_, ")", ..] | [_, ".", "xyz", ")"]))
    };
    !clues.written.has_middle() && clues.written.values().any(works_out_argument)
}

/// One more than the highest index that the code gives an array of that length.
fn colour_buffers(clues: &Clues) -> usize {
    let tokens = || clues.written.values().flat_map(|unit| unit.code.tokens.windows(3)).filter(|it| it[1].is("["));
    let output = tokens().find(|it| it[2].is("TD_NUM_COLOR_BUFFERS")).map(|it| &*it[0].text);
    let is_output = |name: &str| Some(name) == output || name.ends_with("TDComputeOutputs");
    let indices = tokens().filter(|it| is_output(&it[0].text)).filter_map(|it| it[2].text.parse::<usize>().ok());
    let calls = clues.written.values().flat_map(|unit| unit.code.tokens.windows(3));
    let stored = calls.filter(|it| it[0].is("TDImageStoreOutput")).filter_map(|it| it[2].text.parse().ok());
    indices.chain(stored).max().map_or(1, |last| last.min(MOST_OUTPUTS - 1) + 1)
}

/// A note at the first uniform that has one of [`guesses`].
fn guessed(clues: &Clues, draw: &Draw<Shaders>) -> Option<Diagnostic> {
    let mut names = Vec::new();
    for (uniform, guess) in guesses(clues, &TouchDesigner) {
        let first = draw.uniforms.iter().find(|(name, _)| *name == uniform.name);
        let is_in_scene = draw.shaders.names.iter().any(|(name, _)| *name == uniform.name);
        if !is_in_scene && first.is_some_and(|(_, binding)| *binding == guess) {
            names.push(&*uniform.name);
        }
    }
    let message = format!("the network's values are not known, so there is a guess for `{}`", names.join("`, `"));
    Some(Diagnostic::note(message).at(clues.first_place(names.first()?)))
}

pub struct TouchDesigner;

impl Host for TouchDesigner {
    fn name(&self) -> &'static str {
        "touchdesigner"
    }

    fn title(&self) -> &'static str {
        "TouchDesigner"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let is_own = |name: &str| {
            let rest = ["TD", "uTD", "sTD", "mTD"].iter().find_map(|prefix| name.strip_prefix(prefix));
            rest.is_some_and(|rest| rest.starts_with(|next: char| !next.is_ascii_lowercase()))
        };
        clues.expected().any(is_own) || (clues.expects("vUV") && clues.lone_fragment().is_some())
    }

    fn survey(&self, clues: &mut Clues, opening: &mut Opening) {
        stages::notice_compute(clues, opening);
        dats::find(clues, opening);
    }

    fn wraps(&self, _: Stage) -> bool {
        true
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let kind =
            if stage == Stage::Fragment { "PIXEL".into() } else { stage.name().to_uppercase().replace(' ', "_") };
        let defines = format!("#define TD_{kind}_SHADER\n#define TD_NUM_COLOR_BUFFERS {}\n", colour_buffers(clues));
        let common = super::includes::pragmas(&clues.shaders)
            + &defines
            + prelude!("simplex.glsl", "common.glsl", "touchdesigner.glsl");
        let common = common + &stages::prelude(stage, clues);
        Wrapping::before(match is_top(clues) {
            true => common + prelude!("touchdesigner-top.glsl") + &inputs::declarations(clues),
            false => common + prelude!("touchdesigner-mat.glsl"),
        })
    }

    /// A specialisation constant is a plain one.
    fn translate(&self, mut code: Preprocessed, _: Stage) -> Preprocessed {
        let mut is_kept = vec![true; code.tokens.len()];
        for (at, it) in code.tokens.windows(6).enumerate() {
            if it[0].is("layout") && it[2].is("constant_id") && it[5].is(")") {
                is_kept[at..at + 6].fill(false);
            }
        }
        let mut is_kept = is_kept.into_iter();
        code.tokens.retain(|_| is_kept.next() == Some(true));
        code
    }

    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        let stated = draw.shaders.stated.geometry;
        if clues.written.has(Stage::Compute) || (is_top(clues) && !stated) {
            return;
        }
        if clues.lone_fragment().is_some() && !stated {
            draw.geometry = MeshSource::from(Shape::Sphere).into();
        }
        usual::furnish(clues, units, draw);
        if sculpts(clues) && draw.geometry == MeshSource::from(Shape::Sphere).into() {
            let size = Some(Vec3::new(1.0, 2.2, 1.0));
            draw.geometry = MeshSource::Shape { shape: Shape::Sphere, segments: Some((300, 300)), size }.into();
        }
        (draw.state.blend, draw.state.cull) = (None, Cull::Off);
    }

    fn arrange(&self, clues: &Clues, plan: &mut Plan<Shaders>) {
        let guesses = guesses(clues, &TouchDesigner).into_iter().map(|(it, guess)| (it.name.to_string(), guess));
        plan.passes[0].draws[0].uniforms.extend(guesses);
        if is_top(clues) && inputs::are_read_by_pixel(clues) {
            plan.size = Some(SAMPLE_SIZE);
        }
        if clues.written.has(Stage::Compute) {
            stages::show_output(plan);
        } else if plan.draws().all(|(_, draw)| draw.geometry != Geometry::FullScreen) {
            plan.opaque = true;
            if sculpts(clues) {
                plan.camera.margin *= 2.9;
                // Its normals are still the sphere's, which a full light would wash out to one pale tone.
                plan.lights.ambient *= 0.1;
                plan.lights.lights.iter_mut().for_each(|light| light.colour *= 0.25);
            }
        }
    }

    fn sizing_sampler(&self, clues: &Clues) -> Option<&'static str> {
        is_top(clues).then_some(inputs::FIRST)
    }

    /// The Phong and PBR materials' parameters come with their shaders, but their values do not.
    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        let value: &[f64] = match name {
            "uDiffuseColor" | "uAmbientColor" => &[0.7, 0.7, 0.7, 1.0],
            "uSpecularColor" => &[0.3],
            "uShininess" | "uShininess2" => &[51.2],
            "uRoughness" | "uSpecularLevel" => &[0.5],
            "uBaseColor" | "uShadowStrength" | "uAmbientOcclusion" | "uAlpha" | "uAlphaFront" | "uBumpScale" => &[1.0],
            "uTDNumInstances" => return Some(Input::InstanceCount.into()),
            "uAspect" | "uAspectRatio" | "aspect" if *ty == Type::FLOAT => return Some(Input::Aspect.into()),
            "uAbsTime" | "absTime" | "uTime" if matches!(ty, Type::Vector(..)) => return Some(Input::Time.into()),
            _ => return usual::uniform(name, ty),
        };
        let count = ty.scalars()?.1.min(value.len());
        Some(Binding::Value(value[..count].to_vec()))
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        match name {
            "P" => Some(Attribute::Position),
            "N" => Some(Attribute::Normal),
            "Cd" => Some(Attribute::Colour),
            "_fe_uv" => Some(Attribute::UpwardUv(0)),
            "T" => Some(Attribute::Tangent),
            _ => usual::attribute(name),
        }
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        let mut notes = usual::notes(clues, &UNKNOWN);
        notes.extend(
            other_instances(clues).into_iter().chain(guessed(clues, draw)).chain(stages::guessed_layouts(clues)),
        );
        if let Some(name) = ["TDIndex", "TDNumElements"].into_iter().find(|name| clues.expects(name)) {
            let message = format!("`{name}` belongs to a GLSL POP; Fescue runs GLSL TOPs and MATs");
            notes.push(Diagnostic::error(message).at(clues.first_place(name)));
        }
        notes
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        match name {
            "sTDNoiseMap" => {
                Some(Texture { filter: Filter::Linear, ..usual::repeating(Motif::Noise { side: 256 }.red()) })
            }
            "sTDSineLookup" => Some(usual::linear(Motif::Sine.red())),
            _ if name.starts_with("sTDWhite") => Some(usual::linear(ImageSource::Solid([255; 4]))),
            inputs::FIRST => Some(usual::linear(ImageSource::Sample)),
            _ if name.starts_with("sTD") => Some(usual::linear(ImageSource::Pattern)),
            _ => None,
        }
    }
}
