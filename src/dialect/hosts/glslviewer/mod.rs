//! glslViewer, glslCanvas and The Book of Shaders. Where they differ, this follows glslViewer 3.5.

mod buffers;
mod layout;
mod model;
mod text;
mod uniforms;

use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Host, Shaders, Wrapping, stand_in, usual};
use crate::plan::{AudioTexture, Binding, Draw, Filter, ImageSource, Plan, Stage, Texture, TextureSource, Wrap};
use crate::source::Diagnostic;
use crate::syntax::{Type, Unit};
use rustc_hash::FxHashMap;

const PLATFORM: &str = if cfg!(target_os = "macos") {
    "PLATFORM_OSX"
} else if cfg!(windows) {
    "PLATFORM_WIN"
} else {
    "PLATFORM_LINUX"
};

/// What the host's own vertex shader gives each varying. assets/preludes/glslviewer.vert has the functions.
const VARYINGS: [(&str, &str); 6] = [
    ("v_position", "_fe_world()"),
    ("v_normal", "_fe_model * vec4(a_normal, 0.0)"),
    ("v_texcoord", "vec4(_fe_texcoord(), 0.0, 1.0)"),
    ("v_tangent", "a_tangent"),
    ("v_tangentToWorld", "_fe_tangent_to_world()"),
    ("v_lightCoord", "u_lightMatrix * _fe_world()"),
];

/// As the host samples every picture.
fn sampled(source: TextureSource) -> Texture {
    Texture { filter: Filter::Linear, wrap: Wrap::Repeat, ..source.into() }
}

fn define(draw: &mut Draw<Shaders>, name: &str, value: &str) {
    // The user's own definition comes later, and so wins.
    draw.shaders.defines.insert(0, (name.into(), value.into()));
}

/// The same fragment shader over the whole target, with one more macro.
fn variant(main: &Draw<Shaders>, name: &str) -> Draw<Shaders> {
    let mut draw = Draw::full_screen(main.shaders.clone());
    draw.shaders.stages.remove(Stage::Vertex);
    draw.uniforms = main.uniforms.clone();
    draw.textures = main.textures.clone();
    define(&mut draw, name, "1");
    draw
}

/// Puts a part of assets/preludes/glslviewer.frag in the place of the user's fragment shader.
fn with_own_fragment(mut draw: Draw<Shaders>, part: &str) -> Draw<Shaders> {
    draw.shaders.stages.remove(Stage::Fragment);
    define(&mut draw, "_FE_OWN_FRAGMENT", "1");
    define(&mut draw, part, "1");
    draw
}

pub struct GlslViewer;

impl Host for GlslViewer {
    fn name(&self) -> &'static str {
        "glslviewer"
    }

    fn title(&self) -> &'static str {
        "glslViewer"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let own = ["u_time", "u_resolution", "u_mouse", "u_tex0", "u_scene", "u_camera", "u_modelViewProjectionMatrix"];
        let is_own_macro = |word: &str| {
            matches!(word, "GLSLVIEWER" | "PLATFORM_RPI")
                || word.starts_with("MODEL_VERTEX_")
                || buffers::is_macro(word)
        };
        own.iter().any(|name| clues.has_uniform(name)) || clues.tested().any(is_own_macro)
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        if clues.written.has(stage) {
            Wrapping::before(format!("#define GLSLVIEWER 352\n#define {PLATFORM}\n"))
        } else {
            Wrapping::before(prelude!("glslviewer.frag"))
        }
    }

    fn stand_in(&self, written: &Unit, full_screen: bool) -> String {
        if written.stage == Stage::Fragment {
            return stand_in::vertex_for(written, full_screen, prelude!("glslviewer.vert"), &VARYINGS);
        }
        let usual = stand_in::for_partner_of(written, full_screen);
        format!("#ifdef _FE_OWN_FRAGMENT\n{}#else\n{usual}#endif\n", prelude!("glslviewer.frag"))
    }

    fn bakes_nodes(&self) -> bool {
        true
    }

    fn includes_once(&self) -> bool {
        true
    }

    fn arrange(&self, clues: &Clues, plan: &mut Plan<Shaders>) {
        layout::arrange(clues, plan);
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        uniforms::binding(name, ty).or_else(|| usual::uniform(name, ty))
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        Some(match name {
            "u_cubeMap" => ImageSource::Unbound.into(),
            "u_lightShadowMap" => ImageSource::Solid([255; 4]).into(),
            _ => sampled(TextureSource::Image(ImageSource::Pattern)),
        })
    }

    fn audio_texture(&self) -> AudioTexture {
        AudioTexture::GlslViewer
    }

    fn spare_sampler(&self, draw: &Draw<Shaders>) -> Option<String> {
        let mut names = (0..=draw.textures.len()).map(|index| format!("u_tex{index}"));
        names.find(|name| draw.textures.iter().all(|(taken, _)| taken != name))
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        let advice = "LYGIA is not included: put its folder beside this file, or name the folder that holds it with -I";
        let lygia = clues.unresolved_includes().find(|(name, _)| name.contains("lygia/"));
        let mut notes: Vec<_> = lygia.map(|(_, place)| Diagnostic::note(advice).at(place)).into_iter().collect();
        let textures: FxHashMap<_, _> = draw.textures.iter().rev().map(|(name, it)| (&**name, &it.source)).collect();
        for (name, place) in usual::uniforms_in_use(clues) {
            let lack = lack_of(name, textures.get(name).copied(), &draw.shaders);
            notes.extend(lack.map(|lack| Diagnostic::note(format!("`{name}` {lack}")).at(place)));
        }
        if let Some(place) = text::first_test(clues, "DEVLOOK_") {
            notes.push(Diagnostic::note("the DEVLOOK spheres and billboards are not drawn").at(place));
        }
        if model::has_materials(draw)
            && let Some(place) = text::first_test(clues, "MATERIAL_")
        {
            notes.push(
                Diagnostic::note("the model's materials are not read, so no MATERIAL_ macro is defined").at(place),
            );
        }
        notes
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Platform::Unknown)
    }
}

/// What to tell of a uniform that is in use, and that would get more from the host's command line.
fn lack_of(name: &str, source: Option<&TextureSource>, shaders: &Shaders) -> Option<&'static str> {
    if name == "u_cubeMap" {
        let is_given = matches!(source, Some(TextureSource::Image(ImageSource::Files { .. })));
        let is_enabled = shaders.defines.iter().any(|(it, _)| it == "SCENE_CUBEMAP");
        return (is_given && !is_enabled)
            .then_some("lights nothing without -D SCENE_CUBEMAP=u_cubeMap, and u_SH stays 0");
    }
    Some(match name.strip_prefix("u_tex")?.trim_start_matches(|it: char| it.is_ascii_digit()) {
        "" if source.is_none() => "has no picture, so it reads a test pattern; name one after the shader",
        "Depth" if source.is_none() => "is not taken from the photograph, so it reads a test pattern",
        "Prev" => "would hold a video's earlier frames, which are not kept",
        _ => return None,
    })
}
