//! What Godot would refuse, and what is only a stand-in here.

use super::outline::Outline;
use super::project::Material;
use super::uniforms::{RENAMED_HINTS, known_hints};
use super::{PROCESSORS, modes};
use crate::dialect::Shaders;
use crate::dialect::shading::Screen;
use crate::plan::{Draw, ImageSource, Motif, TextureSource};
use crate::source::{Diagnostic, file_name, likely_spelling};
use crate::syntax::{ExprId, ExprKind, Unit};

/// Godot 3's built-ins, with Godot 4's.
const RENAMED: [(&str, &str); 8] = [
    ("WORLD_MATRIX", "MODEL_MATRIX"),
    ("CAMERA_MATRIX", "INV_VIEW_MATRIX"),
    ("INV_CAMERA_MATRIX", "VIEW_MATRIX"),
    ("NORMALMAP", "NORMAL_MAP"),
    ("NORMALMAP_DEPTH", "NORMAL_MAP_DEPTH"),
    ("TRANSMISSION", "BACKLIGHT"),
    ("ALPHA_SCISSOR", "ALPHA_SCISSOR_THRESHOLD"),
    ("CLEARCOAT_GLOSS", "CLEARCOAT_ROUGHNESS"),
];
/// Godot 3's samplers, with the hints that took their place.
const REMOVED: [(&str, &str, Screen); 2] = [
    ("SCREEN_TEXTURE", "hint_screen_texture", Screen::Colour),
    ("DEPTH_TEXTURE", "hint_depth_texture", Screen::ReversedDepth),
];
const NOT_DRAWN: [(&[&str], &str); 6] = [
    (&["wireframe"], "is not followed, so the faces are filled"),
    (&["vertex_lighting"], "is not followed, so each pixel is lit"),
    (&["stencil_mode"], "is not followed, so the stencil is neither tested nor written"),
    (&["shadow_to_opacity", "SHADOW_VERTEX", "SHADOW_MODULATE"], "changes nothing, since there are no shadows"),
    (&["texture_sdf", "texture_sdf_normal"], "finds nothing, since there are no occluders"),
    (&["SSS_STRENGTH", "ANISOTROPY", "BENT_NORMAL_MAP"], "does not change the built-in lighting here"),
];

pub fn refusal(outline: &Outline) -> Option<Diagnostic> {
    let Some(at) = outline.shader_type else {
        let message = "a Godot shader starts with `shader_type canvas_item;` or `shader_type spatial;`";
        return Some(Diagnostic::error(message).at(outline.place(outline.users.start)));
    };
    match outline.text(at) {
        "canvas_item" | "spatial" => None,
        other @ ("particles" | "sky" | "fog" | "texture_blit") => {
            let message = format!("Fescue runs Godot's canvas_item and spatial shaders, and not its {other} shaders");
            Some(Diagnostic::error(message).at(outline.place(at)))
        }
        _ => Some(unknown(outline, at, "shader type", ["canvas_item", "spatial"], Diagnostic::error)),
    }
}

fn unknown<'a>(
    outline: &Outline,
    at: usize,
    what: &str,
    known: impl IntoIterator<Item = &'a str>,
    diagnostic: fn(String) -> Diagnostic,
) -> Diagnostic {
    let message = format!("Godot 4 has no {what} `{}`", outline.text(at));
    diagnostic(message).at(outline.place(at)).with_spelling(likely_spelling(outline.text(at), known))
}

fn is_declared(outline: &Outline, name: &str) -> bool {
    let is_type = |at: usize| outline.code.tokens[at].is_word() && !matches!(outline.text(at), "return" | "else");
    outline.users.clone().any(|at| outline.text(at + 1) == name && is_type(at))
}

/// Each use, with the name that it has now.
pub fn renamed_built_ins(outline: &Outline) -> Vec<(usize, &'static str)> {
    let used = RENAMED.iter().filter(|(old, _)| outline.mentions(old) && !is_declared(outline, old));
    used.flat_map(|(old, new)| {
        outline.users.clone().filter(move |at| outline.text(*at) == *old).map(move |at| (at, *new))
    })
    .collect()
}

pub fn removed_samplers(outline: &Outline) -> impl Iterator<Item = (&'static str, &'static str, Screen)> + use<> {
    REMOVED.map(|it| (outline.mentions(it.0) && !is_declared(outline, it.0)).then_some(it)).into_iter().flatten()
}

fn first(outline: &Outline, word: &str) -> Option<usize> {
    outline.users.clone().find(|at| outline.text(*at) == word)
}

pub fn of_outline(outline: &Outline) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for &(at, wanted) in &outline.missing {
        let error = Diagnostic::error(format!("syntax error: expected `{wanted}` after `{}`", outline.text(at)));
        found.push(
            error.at(outline.place(at)).with_fix(format!("Add {wanted}"), format!("{}{wanted}", outline.text(at))),
        );
    }
    let renamed = |at: usize, new: &str| {
        let warning = Diagnostic::warning(format!("`{}` is Godot 3's name; Godot 4 needs `{new}`", outline.text(at)));
        warning.at(outline.place(at)).with_fix(format!("Use {new}"), new)
    };
    // A later Godot may know more, so these are no errors.
    for &at in outline.modes.iter().filter(|at| modes::known(outline).all(|it| it != outline.text(**at))) {
        found.push(unknown(outline, at, "render mode", modes::known(outline), Diagnostic::warning));
    }
    for &(at, _) in outline.uniforms.iter().flat_map(|uniform| &uniform.hints) {
        if let Some((_, new)) = RENAMED_HINTS.iter().find(|(old, _)| *old == outline.text(at)) {
            found.push(renamed(at, new));
        } else if known_hints().all(|it| it != outline.text(at)) {
            found.push(unknown(outline, at, "hint", known_hints(), Diagnostic::warning));
        }
    }
    found.extend(renamed_built_ins(outline).into_iter().map(|(at, new)| renamed(at, new)));
    for (name, hint, _) in removed_samplers(outline) {
        let message = format!("`{name}` is Godot 3's; Godot 4 needs `uniform sampler2D {name} : {hint};`");
        found.push(Diagnostic::warning(message).at(first(outline, name).and_then(|at| outline.place(at))));
    }
    found
}

/// The built-ins are plain variables here, so the driver allows more than Godot does.
pub fn misused_built_ins(unit: &Unit) -> Vec<Diagnostic> {
    let tree = &unit.tree;
    let is_spatial = tree.globals().any(|(id, it)| it.name == "VIEW_MATRIX" && !unit.is_users(id));
    let is_read_only = |name: &str| {
        matches!(name, "UV" | "SCREEN_UV" | "FRAGCOORD")
            || (is_spatial && matches!(name, "UV2" | "VERTEX" | "COLOR" | "VIEW"))
    };
    let misuse = |id: ExprId| {
        let ExprKind::Name(Some(symbol)) = tree[id].kind else { return None };
        let (name, place) = (&tree[symbol].name, unit.spelling(tree[id].tokens.start)?);
        if unit.is_users(symbol) || tree[symbol].constant || name == "TIME" || REMOVED.iter().any(|it| it.0 == name) {
            return None;
        }
        let message = match &*tree[tree.function_of(tree[id].statement)?].name {
            helper if !PROCESSORS.contains(&helper) => {
                format!(
                    "Godot gives `{name}` only to vertex(), fragment() and light(); pass it to `{helper}` as an argument"
                )
            }
            "fragment" if is_read_only(name) && unit.writer_of(id).is_some() => {
                format!("Godot does not let fragment() change `{name}`; copy it to a variable")
            }
            _ => return None,
        };
        Some(Diagnostic::warning(message).at(place))
    };
    tree.all_expressions().filter_map(|(id, _)| misuse(id)).collect()
}

pub fn stand_ins(outline: &Outline, material: &Material, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
    let note = |at: usize, message: String| Diagnostic::note(message).at(outline.place(at));
    let mut found = Vec::new();
    for (names, reason) in NOT_DRAWN {
        let used = names.iter().find(|name| outline.mentions(name)).and_then(|name| first(outline, name));
        found.extend(used.map(|at| note(at, format!("`{}` {reason}", outline.text(at)))));
    }
    let is_given = |name: &str| material.numbers.contains_key(name) || material.pictures.contains_key(name);
    let given = outline.uniforms.iter().find(|it| !it.is_global && is_given(it.name));
    if let Some((uniform, file)) = given.zip(material.file.as_ref()) {
        found.push(note(
            uniform.token,
            format!("uniforms that have no default take their values from {}", file_name(file)),
        ));
    }
    for uniform in &outline.uniforms {
        let texture = draw.textures.iter().find(|(name, _)| name == uniform.name);
        let Some((_, texture)) = texture.filter(|_| draw.shaders.names.iter().all(|it| it.0 != uniform.name)) else {
            continue;
        };
        let what = match texture.source {
            TextureSource::Image(ImageSource::StandIn { motif, .. }) => match motif {
                Motif::Smoke | Motif::Bumps => "noise of Fescue's own",
                Motif::Gradient(_) if is_given(uniform.name) => continue,
                Motif::Gradient(_) => "a gray ramp",
                _ => "the test pattern, since only Godot can make its picture",
            },
            _ => continue,
        };
        found.push(note(uniform.token, format!("`{}` shows {what}", uniform.name)));
    }
    found
}
