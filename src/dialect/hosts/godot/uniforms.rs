//! A uniform's hints and default: its widget, its value, and how a sampler samples.

use super::outline::{Outline, Uniform};
use super::project::{Material, stand_in};
use crate::dialect::origin::Origin;
use crate::dialect::shading::{Moment, Screen, ScreenRead};
use crate::dialect::{Hint, Shaders, usual};
use crate::plan::{Binding, Draw, Filter, ImageSource, Input, Motif, SamplingDetails, Texture, TextureSource, Wrap};
use crate::source::Place;
use crate::syntax::Type;
use crate::text::number::Literal;
use std::f64::consts;
use std::ops::Range;

const FILTERS: [(&str, Filter); 6] = [
    ("filter_nearest", Filter::Nearest),
    ("filter_linear", Filter::Linear),
    ("filter_nearest_mipmap", Filter::NearestMipmapLinear),
    ("filter_linear_mipmap", Filter::Mipmap),
    ("filter_nearest_mipmap_anisotropic", Filter::NearestMipmapLinear),
    ("filter_linear_mipmap_anisotropic", Filter::Mipmap),
];
const SCREENS: [(&str, Screen); 3] = [
    ("hint_screen_texture", Screen::Colour),
    ("hint_depth_texture", Screen::ReversedDepth),
    ("hint_normal_roughness_texture", Screen::ViewNormals),
];
const PLAIN_PICTURES: [(&str, [u8; 4]); 5] = [
    ("hint_default_white", [255; 4]),
    ("hint_default_black", [0, 0, 0, 255]),
    ("hint_default_transparent", [0; 4]),
    ("hint_normal", FLAT_NORMAL),
    ("hint_anisotropy", [255, 128, 255, 0]),
];
const OTHER_HINTS: &str = "source_color color_conversion_disabled hint_range hint_enum instance_index repeat_enable \
    repeat_disable hint_roughness_r hint_roughness_g hint_roughness_b hint_roughness_a hint_roughness_normal \
    hint_roughness_gray";
/// Godot 3's hints, with Godot 4's.
pub const RENAMED_HINTS: [(&str, &str); 6] = [
    ("hint_color", "source_color"),
    ("hint_albedo", "source_color"),
    ("hint_black_albedo", "hint_default_black"),
    ("hint_black", "hint_default_black"),
    ("hint_white", "hint_default_white"),
    ("hint_aniso", "hint_anisotropy"),
];
const FLAT_NORMAL: [u8; 4] = [128, 128, 255, 255];

pub fn known_hints() -> impl Iterator<Item = &'static str> + Clone {
    let listed = FILTERS.iter().map(|it| it.0).chain(SCREENS.iter().map(|it| it.0));
    listed.chain(PLAIN_PICTURES.iter().map(|it| it.0)).chain(OTHER_HINTS.split_whitespace())
}

/// What stands in the brackets of the hint of this name, if the uniform has it.
fn hint(outline: &Outline, uniform: &Uniform, name: &str) -> Option<Range<usize>> {
    let is_it = |written: &str| written == name || RENAMED_HINTS.contains(&(written, name));
    uniform.hints.iter().find(|(at, _)| is_it(outline.text(*at))).map(|(_, arguments)| arguments.clone())
}

fn hinted<T: Copy>(outline: &Outline, uniform: &Uniform, table: &[(&str, T)]) -> Option<T> {
    table.iter().find(|(name, _)| hint(outline, uniform, name).is_some()).map(|(_, value)| *value)
}

pub fn screen_of(outline: &Outline, uniform: &Uniform) -> Option<Screen> {
    hinted(outline, uniform, &SCREENS)
}

/// The colours and pictures that a spatial shader gets as linear light.
pub fn decoded(outline: &Outline) -> Vec<String> {
    let has = |uniform: &Uniform, name: &str| hint(outline, uniform, name).is_some();
    let colours = outline.uniforms.iter().filter(|it| has(it, "source_color") && !has(it, "color_conversion_disabled"));
    let decoded = colours.filter(|it| outline.is_spatial() && screen_of(outline, it).is_none());
    decoded.flat_map(Uniform::slots).collect()
}

pub fn screen_reads(outline: &Outline) -> Vec<ScreenRead> {
    let moment = if outline.is_spatial() { Moment::Opaque } else { Moment::Now };
    let read = |sampler: &str, content, filter: Filter| {
        // Levels are made anew in each frame, and only a look-up that asks for one would notice them.
        let is_blurred = content == Screen::Colour && outline.mentions("textureLod");
        let filter = if is_blurred { filter } else { filter.within_a_level() };
        ScreenRead { sampler: sampler.into(), content, moment, filter }
    };
    let declared =
        outline.uniforms.iter().filter_map(|it| Some(read(it.name, screen_of(outline, it)?, filter(outline, it))));
    let built_in =
        super::remarks::removed_samplers(outline).map(|(name, _, content)| read(name, content, Filter::Mipmap));
    declared.chain(built_in).collect()
}

/// Gives the draw its widgets, and what has no default its value. What the scene gives comes first.
pub fn furnish(outline: &Outline, material: &Material, draw: &mut Draw<Shaders>) {
    for (name, texture) in &mut draw.textures {
        if let Some(uniform) = outline.uniforms.iter().find(|it| name.split('[').next() == Some(it.name)) {
            *texture = sampled(outline, uniform, texture.clone());
        }
    }
    for uniform in &outline.uniforms {
        draw.shaders.hints.push(widget(outline, uniform));
        if !matches!(uniform.ty.element(), Type::Opaque(_)) {
            draw.uniforms.extend(value(outline, uniform, material).map(|it| (uniform.name.into(), it)));
        } else if screen_of(outline, uniform).is_none() {
            let picture = material.pictures.get(uniform.name).cloned().unwrap_or_else(|| picture(outline, uniform));
            let texture = sampled(outline, uniform, picture.into());
            draw.textures.extend(uniform.slots().into_iter().map(|name| (name, texture.clone())));
        }
    }
    if !outline.is_spatial() {
        let filter = if material.is_pixel_art { Filter::Nearest } else { Filter::Linear };
        let own = material.pictures.get("TEXTURE").cloned().unwrap_or_else(|| sprite(outline));
        let wrap = material.wrap.unwrap_or(Wrap::Clamp);
        draw.textures.push(("TEXTURE".into(), Texture { filter, wrap, ..own.into() }));
        draw.textures.push(("NORMAL_TEXTURE".into(), ImageSource::Solid(FLAT_NORMAL).into()));
        draw.textures.push(("SPECULAR_SHININESS_TEXTURE".into(), ImageSource::Solid([255; 4]).into()));
    }
}

/// An outline or a shadow shows only on a picture that has an edge.
fn sprite(outline: &Outline) -> ImageSource {
    let looks_for_edges = ["outline", "shadow", "border", "stroke"]
        .iter()
        .any(|word| outline.uniforms.iter().any(|uniform| uniform.name.to_lowercase().contains(word)));
    let reads_alpha = outline.users.clone().any(|at| outline.text(at) == ")" && outline.text(at + 2) == "a");
    let is_cut_out = outline.mentions("TEXTURE") && (looks_for_edges || reads_alpha);
    if is_cut_out { Motif::Sprite.plain() } else { Motif::Sample.plain() }
}

/// For a sampler that is given none. Godot's is plain, which would hide what noise or a ramp is for.
fn picture(outline: &Outline, uniform: &Uniform) -> ImageSource {
    let plain = hinted(outline, uniform, &PLAIN_PICTURES).unwrap_or([255; 4]);
    stand_in(uniform.name).filter(|_| plain != FLAT_NORMAL).unwrap_or(ImageSource::Solid(plain))
}

fn filter(outline: &Outline, uniform: &Uniform) -> Filter {
    hinted(outline, uniform, &FILTERS).unwrap_or(if outline.is_spatial() { Filter::Mipmap } else { Filter::Linear })
}

/// The hints decide whatever a picture's texture leaves as usual.
fn sampled(outline: &Outline, uniform: &Uniform, mut texture: Texture) -> Texture {
    if matches!(texture.source, TextureSource::Image(_)) && texture.filter == Filter::Mipmap {
        texture.filter = filter(outline, uniform);
    }
    let repeats = hinted(outline, uniform, &[("repeat_enable", true), ("repeat_disable", false)]);
    if texture.wrap == Wrap::Clamp && repeats.unwrap_or(outline.is_spatial()) {
        texture.wrap = Wrap::Repeat;
    }
    if uniform.hints.iter().any(|(at, _)| outline.text(*at).ends_with("_anisotropic")) {
        texture.details = SamplingDetails { anisotropy: texture.details.anisotropy.max(4), ..texture.details };
    }
    texture
}

/// `None` leaves it at its default, or at 0.
fn value(outline: &Outline, uniform: &Uniform, material: &Material) -> Option<Binding> {
    if !uniform.default.is_empty() {
        return None;
    } else if let Some(numbers) = material.numbers.get(uniform.name) {
        return Some(Binding::Value(numbers.clone()));
    }
    match uniform.ty {
        Type::Vector(_, 4) if hint(outline, uniform, "source_color").is_some() => {
            Some(Binding::Value(vec![0.0, 0.0, 0.0, 1.0]))
        }
        Type::Matrix(side, _) => {
            Some(Binding::Value((0..side * side).map(|at| f64::from(at % (side + 1) == 0)).collect()))
        }
        // A script would set these. One letter says too little.
        _ => usual::uniform(uniform.name, &uniform.ty).filter(|binding| {
            matches!(binding, Binding::Input { input: Input::Time | Input::Resolution, .. }) && uniform.name.len() > 1
        }),
    }
}

fn widget(outline: &Outline, uniform: &Uniform) -> Hint {
    let arguments = |name| hint(outline, uniform, name).unwrap_or_default();
    Hint {
        name: uniform.name.into(),
        colour: hint(outline, uniform, "source_color").is_some(),
        range: range(outline, arguments("hint_range")),
        menu: menu(outline, arguments("hint_enum")),
        origin: origin(outline, uniform),
        heading: uniform.group.clone(),
        ..Hint::default()
    }
}

fn range(outline: &Outline, arguments: Range<usize>) -> Option<(f64, f64)> {
    let words: Vec<_> = arguments.map(|at| outline.text(at)).collect();
    let size = |word: &str| match word {
        "PI" => Some(consts::PI),
        "TAU" => Some(consts::TAU),
        "E" => Some(consts::E),
        _ => Literal::parse(word).map(|literal| literal.value),
    };
    let mut numbers = words.split(|word| *word == ",").map(|number| match number {
        ["-", word] => size(word).map(|it| -it),
        [word] | ["+", word] => size(word),
        _ => None,
    });
    Some((numbers.next()??, numbers.next()??)).filter(|(low, high)| low < high)
}

/// `"Slow:30"` has a value of its own, and the next counts on from there.
fn menu(outline: &Outline, arguments: Range<usize>) -> Vec<(String, f64)> {
    let mut next = 0.0;
    let labels = arguments.filter_map(|at| outline.text(at).strip_prefix('"')?.strip_suffix('"'));
    let entry = |label: &str| {
        let stated = label.rsplit_once(':').and_then(|(label, value)| Some((label, value.trim().parse::<i32>().ok()?)));
        let (label, value) = stated.map_or((label, next), |(label, value)| (label, value.into()));
        next = value + 1.0;
        (label.to_owned(), value)
    };
    labels.map(entry).collect()
}

/// The default, or the room for one. A global uniform may have none.
fn origin(outline: &Outline, uniform: &Uniform) -> Option<Origin> {
    let (Type::Vector(_, size), false) = (&uniform.ty, uniform.is_global) else { return None };
    let (Range { start, end }, ty) = (uniform.default.clone(), uniform.ty.spell(&|_| String::new()));
    // A declaration that a macro makes is not one uniform's alone.
    if outline.code.tokens[uniform.token - 1].expansion != 0 {
        return None;
    }
    let (open, close) = if *size > 1 { (format!("{ty}("), ")") } else { (String::new(), "") };
    let over = |first: usize, last: usize| {
        let (first, last) = (outline.place(first)?, outline.place(last)?);
        let is_one_run = first.path == last.path && first.range.start <= last.range.end;
        is_one_run.then(|| Place::new(&first.path, first.range.start..last.range.end))
    };
    if start == end {
        let last = outline.place(start - 1)?;
        let place = Place::new(&last.path, last.range.end..last.range.end);
        return Some(Origin::Whole { place, before: format!(" = {open}"), after: close.into() });
    }
    let whole = over(start, end - 1)?;
    let text = &outline.code.sources.0[outline.code.sources.find(&whole.path)? as usize].text;
    let is_constructor = *size > 1 && end > start + 3 && text.get(whole.range.clone())?.starts_with(&open);
    let closes_last =
        || (start + 2..end - 1).all(|at| !matches!(outline.text(at), "(" | ")")) && outline.text(end - 1) == ")";
    Some(match is_constructor && closes_last() {
        true => Origin::of_list(text, over(start + 2, end - 2)?, usize::from(*size), ["", ""]),
        false if *size == 1 => Origin::of_list(text, whole, 1, ["", ""]),
        false => Origin::Whole { place: whole, before: open, after: close.into() },
    })
}
