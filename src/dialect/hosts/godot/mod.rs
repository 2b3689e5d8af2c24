//! Godot 4's `canvas_item` and `spatial` shaders.
//!
//! One file holds both stages. The built-ins are the prelude's variables, and our `main` calls the user's `vertex`,
//! `fragment` and `light`. `translate` takes out what is not GLSL, and the other stage's functions.

mod colours;
mod modes;
mod outline;
mod project;
mod remarks;
mod resource;
mod translate;
mod uniforms;

pub use project::Material;

use crate::dialect::{Clues, Host, Opening, Shaders, Units, Wrapping, shading, usual};
use crate::plan::{Attribute, Binding, Cull, Draw, Geometry, Input, MeshSource, Plan, Shape, Stage, StageMap};
use crate::source::{Diagnostic, extension};
use crate::syntax::{Preprocessed, Token, Type, Unit};
use glam::Vec3;
use outline::Outline;
use std::sync::Arc;

/// The functions that Godot calls.
const PROCESSORS: [&str; 3] = ["vertex", "fragment", "light"];
/// A new project's clear colour.
const BACKGROUND: [f32; 4] = [0.3, 0.3, 0.3, 1.0];
const MACROS: &str = "#version 330\n\
    #define RENDERER_COMPATIBILITY 0\n#define RENDERER_MOBILE 1\n\
    #define RENDERER_FORWARD_PLUS 2\n#define CURRENT_RENDERER 2\n";
/// The built-ins that cost something, or change what is done, only where a shader names them.
const OPTIONAL: &str = "ALPHA_HASH_SCALE ALPHA_SCISSOR_THRESHOLD CLEARCOAT COLOR DEPTH LIGHT_VERTEX NORMAL NORMAL_MAP \
    POINT_SIZE POSITION RIM SPECULAR_SHININESS UV2 Z_CLIP_SCALE";

pub fn is_shader(text: &str) -> bool {
    text.contains("shader_type") && names_shader_type(&Token::generated(text).collect::<Vec<_>>())
}

fn names_shader_type(tokens: &[Token]) -> bool {
    let is_type = |token: &Token| matches!(&*token.text, "canvas_item" | "spatial" | "particles" | "sky" | "fog");
    tokens.windows(2).any(|it| it[0].is("shader_type") && is_type(&it[1]))
}

fn outline_of(clues: &Clues) -> Option<Outline<'_>> {
    clues.written.values().next_back().map(|written| Outline::of(&written.code))
}

/// The macros by which the preludes learn of the shader's modes and built-ins.
fn switches(outline: &Outline, stage: Stage) -> String {
    let renamed = remarks::renamed_built_ins(outline);
    let uses = |name: &str| outline.mentions(name) || renamed.iter().any(|(_, new)| *new == name);
    let mut words: Vec<_> = OPTIONAL.split_whitespace().filter(|name| uses(name)).collect();
    words.extend(modes::known(outline).filter(|mode| outline.has_mode(mode)));
    words.extend(["TANGENT", "BINORMAL", "NORMAL_MAP"].into_iter().any(uses).then_some("TANGENTS"));
    words.extend((!modes::is_transparent(outline)).then_some("OPAQUE"));
    words.extend((stage == Stage::Vertex).then_some("VERTEX_STAGE"));
    words.iter().map(|word| format!("#define _FE_{word}\n")).collect()
}

fn main(outline: &Outline, stage: Stage) -> String {
    let call = |name: &str| if outline.defines(name) { format!("{name}();") } else { String::new() };
    let light = if outline.defines("light") { "light();" } else { "_fe_light();" };
    let is_lit = !outline.has_mode("unshaded");
    let body = match stage {
        Stage::Vertex => call("vertex"),
        _ if outline.is_spatial() && is_lit => format!(
            "{} _fe_surface();\nfor (int _fe_at = 0; _fe_at < {}; _fe_at++) {{\n\
             if (_fe_at >= _fe_light_count()) break;\n_fe_face_light(_fe_at); {light} }}",
            call("fragment"),
            shading::LIGHT_LIMIT
        ),
        _ if outline.is_spatial() => call("fragment") + "_fe_surface();",
        _ if is_lit && (outline.defines("light") || outline.has_mode("light_only")) => {
            format!("{} _fe_face_light(); {light}", call("fragment"))
        }
        _ => call("fragment"),
    };
    format!("void main() {{ _fe_begin(); {body} _fe_finish(); }}\n")
}

/// A spatial shader that places its vertices with no projection is an effect over the whole picture.
fn covers_screen(outline: &Outline) -> bool {
    let mut in_vertex = outline.functions.get("vertex").into_iter().flatten().cloned().flatten();
    outline.mentions("POSITION") && in_vertex.all(|at| outline.text(at) != "PROJECTION_MATRIX")
}

pub struct Godot;

impl Host for Godot {
    fn name(&self) -> &'static str {
        "godot"
    }

    fn title(&self) -> &'static str {
        "Godot"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        clues.shaders.stages.values().flatten().any(|file| extension(&file.path) == "gdshader")
            || (clues.expects("shader_type") && clues.written.values().any(|it| names_shader_type(&it.code.tokens)))
    }

    fn survey(&self, clues: &mut Clues, opening: &mut Opening) {
        let Some(code) = clues.shaders.stages.values().next_back().cloned() else { return };
        let Some(path) = code.last().map(|file| file.path.clone()) else { return };
        clues.shaders.stages = StageMap::pair(code.clone(), code);
        clues.read_again(MACROS, opening.files);
        let written = clues.written.clone();
        let outline = Outline::of(&written[Stage::Fragment].code);
        clues.shaders.material = Some(Arc::new(project::material_for(&path, &outline, opening)));
        let shading = &mut clues.shaders.shading;
        shading.v_from_top = true;
        shading.screen = uniforms::screen_reads(&outline);
        shading.linear = outline.is_spatial();
        shading.srgb = uniforms::decoded(&outline);
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let Some(outline) = outline_of(clues) else { return Wrapping::default() };
        let mut prelude = format!("{MACROS}{}{}", switches(&outline, stage), prelude!("godot/common.glsl"));
        prelude.extend(match stage {
            _ if !outline.is_spatial() => ["", prelude!("godot/canvas-item.glsl")],
            Stage::Vertex => [shading::prelude(), prelude!("godot/spatial.glsl", "godot/spatial.vert")],
            _ => [shading::prelude(), prelude!("godot/spatial.glsl", "godot/spatial.frag")],
        });
        prelude.extend(remarks::removed_samplers(&outline).map(|(name, ..)| format!("uniform sampler2D {name};\n")));
        Wrapping { epilogue: main(&outline, stage), ..Wrapping::before(prelude) }
    }

    fn includes_once(&self) -> bool {
        true
    }

    fn translate(&self, code: Preprocessed, stage: Stage) -> Preprocessed {
        translate::to_glsl(code, stage)
    }

    fn furnish(&self, clues: &Clues, _: &Units, draw: &mut Draw<Shaders>) {
        let (Some(outline), Some(material)) = (outline_of(clues), &clues.shaders.material) else { return };
        uniforms::furnish(&outline, material, draw);
        draw.state = modes::state(&outline);
        if !outline.is_spatial() {
            return;
        }
        draw.sort = modes::is_transparent(&outline).then_some(0);
        draw.geometry = material.mesh.clone().unwrap_or(Shape::Sphere.into()).into();
        if covers_screen(&outline) {
            let size = Some(Vec3::new(2.0, 2.0, 1.0));
            draw.geometry = MeshSource::Shape { shape: Shape::Plane, segments: Some((1, 1)), size }.into();
            // Its faces would have to be flipped, as they are in Godot.
            draw.state.cull = Cull::Off;
        }
    }

    fn arrange(&self, _: &Clues, plan: &mut Plan<Shaders>) {
        plan.opaque = true;
        plan.passes[0].clear = Some(BACKGROUND);
        plan.camera.direction = match plan.passes[0].draws[0].geometry {
            Geometry::Mesh { mesh: MeshSource::Shape { shape: Shape::UnityPlane, .. }, .. } => Vec3::new(0.0, 0.8, 1.0),
            Geometry::Mesh { mesh: MeshSource::Shape { shape: Shape::Box, .. }, .. } => Vec3::new(0.6, 0.5, 1.0),
            _ => plan.camera.direction,
        };
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        match name {
            "TIME" => Some(Input::Time.into()),
            "_fe_pointer" => Some(Input::MouseCentred.into()),
            _ if name.starts_with("_fe_") => shading::uniform(name).or_else(|| usual::uniform(name, ty)),
            _ => None,
        }
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        match name {
            "_fe_uv" => Some(Attribute::UpwardUv(0)),
            "_fe_second_uv" => Some(Attribute::UpwardUv(1)),
            _ => usual::attribute(name),
        }
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        remarks::misused_built_ins(unit)
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        let found = outline_of(clues).zip(clues.shaders.material.as_ref());
        found.map(|(outline, material)| remarks::stand_ins(&outline, material, draw)).unwrap_or_default()
    }
}
