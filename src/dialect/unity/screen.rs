//! The textures that Unity fills from the screen, and the shaders that cover it.

use super::csharp::MAIN_TEXTURE;
use crate::dialect::shading::{Moment, Screen, ScreenRead, Shading};
use crate::dialect::{Shaders, Units};
use crate::plan::{
    Cull, Draw, Filter, Geometry, ImageSource, MeshSource, Primitive, Shape, Stage, Texture, TextureSource,
};
use crate::source::Diagnostic;
use crate::syntax::{Type, Unit};
use glam::Vec3;

/// The macro of a screen effect, whose quad is in clip space already.
pub const BLIT: &str = "FESCUE_BLIT";

/// The macro of one whose quad has 0 to 3 in z, clockwise from the top left.
pub const CORNER_IN_Z: &str = "FESCUE_CORNER_IN_Z";
/// The names under which such an effect gets the picture so far.
const SOURCES: [&str; 2] = [MAIN_TEXTURE, "_SourceTex"];

const TEXTURES: [(&str, Screen, Moment); 9] = [
    ("_CameraDepthTexture", Screen::Depth, Moment::Opaque),
    ("_LastCameraDepthTexture", Screen::Depth, Moment::Opaque),
    ("_CameraDepthAttachment", Screen::Depth, Moment::Opaque),
    ("_CameraNormalsTexture", Screen::Normals, Moment::Opaque),
    ("_CameraDepthNormalsTexture", Screen::DepthNormals, Moment::Opaque),
    ("_CameraOpaqueTexture", Screen::Colour, Moment::Opaque),
    ("_CameraColorTexture", Screen::Colour, Moment::Now),
    ("_CameraSortingLayerTexture", Screen::Colour, Moment::Now),
    ("_BlitTexture", Screen::Colour, Moment::Now),
];

pub fn is_from_screen(sampler: &str) -> bool {
    TEXTURES.iter().any(|(name, ..)| *name == sampler)
}

pub fn reaches(unit: &Unit, name: &str) -> bool {
    unit.reachable().iter().any(|symbol| unit.tree[*symbol].name == name)
}

/// The texture, or its size.
fn reads(unit: &Unit, texture: &str) -> bool {
    reaches(unit, texture) || reaches(unit, &format!("{texture}_TexelSize"))
}

fn is_blit(shaders: &Shaders) -> bool {
    shaders.defines.iter().any(|(name, _)| name == BLIT)
}

/// Whether a screen effect expects a script to draw its quad with the number of each corner in z.
pub fn numbers_corners(code: &str) -> bool {
    code.contains("vertex.z") && code.to_lowercase().contains("frustum")
}

/// The pictures that a script would give a screen effect beside its source, and when each is made.
fn other_pictures<'a>(cg: &'a Unit, shaders: &Shaders) -> Vec<(&'a str, Moment)> {
    let moment = |name: &str| {
        let has_any = |terms: &str| super::names::mentions(name, terms);
        if has_any("depth shadow noise mask lut normal dirt") || is_from_screen(name) || SOURCES.contains(&name) {
            None
        } else if has_any("blur bloom glow bright") {
            Some(Moment::Now)
        } else {
            let is_property = shaders.hints.iter().any(|hint| hint.name == name);
            (!is_property || has_any("source origin scene screen")).then_some(Moment::Start)
        }
    };
    let samplers = cg.tree.globals().filter(|(id, it)| cg.is_users(*id) && it.ty == Type::Opaque("sampler2D".into()));
    samplers.filter_map(|(_, it)| Some((&*it.name, moment(&it.name)?))).collect()
}

pub fn furnish(units: &Units, draw: &mut Draw<Shaders>) {
    let vertex_reaches = |name: &str| units.get(Stage::Vertex).is_some_and(|unit| reaches(unit, name));
    let is_blit = is_blit(&draw.shaders);
    let is_triangle =
        vertex_reaches("GetFullScreenTriangleVertexPosition") || (is_blit && !vertex_reaches("a_position"));
    let mut wanted = Vec::from(TEXTURES);
    let mut others = match units.get(Stage::Fragment).and_then(|unit| unit.code.original.as_deref()) {
        Some(cg) if is_blit => other_pictures(cg, &draw.shaders),
        _ => Vec::new(),
    };
    others.retain(|(name, _)| units.values().any(|it| reads(it, name)));
    if is_triangle || is_blit {
        // A pass that is given the blurred picture by another name mixes it with the sharp one.
        let mixes = others.iter().any(|(_, moment)| *moment == Moment::Now);
        wanted.extend(SOURCES.map(|name| (name, Screen::Colour, if mixes { Moment::Start } else { Moment::Now })));
    }
    wanted.retain(|(name, ..)| units.values().any(|it| reads(it, name)));
    wanted.extend(others.into_iter().map(|(name, moment)| (name, Screen::Colour, moment)));
    if let Some(step) = &draw.shaders.shading.offscreen {
        let is_scripted = |name: &str| step.reads.iter().any(|(sampler, _)| sampler == name);
        let is_given = |name: &str| draw.shaders.names.iter().any(|(given, _)| given == name);
        wanted.retain(|(name, ..)| !is_scripted(name));
        draw.textures.retain(|(name, _)| !is_scripted(name) || is_given(name));
    }
    for (name, content, moment) in wanted {
        // The screen takes the place of a property's plain default, and of the source that a material was saved with.
        let is_given = draw.shaders.names.iter().any(|(given, _)| given == name);
        let is_plain = |texture: &Texture| matches!(texture.source, TextureSource::Image(ImageSource::Solid(_)));
        draw.textures
            .retain(|(own, texture)| own != name || is_given || !(is_plain(texture) || SOURCES.contains(&name)));
        let Shading { screen, srgb, .. } = &mut draw.shaders.shading;
        if screen.iter().all(|grab| grab.sampler != name) {
            // A picture that is given in the screen's place.
            srgb.extend((content == Screen::Colour).then(|| name.into()));
            let filter = if content == Screen::Colour { Filter::Linear } else { Filter::Nearest };
            screen.push(ScreenRead { sampler: name.into(), content, moment, filter });
        }
    }
    if is_triangle {
        draw.geometry = Geometry::Vertices(3);
    } else if is_blit {
        draw.geometry =
            MeshSource::Shape { shape: Shape::Plane, segments: Some((1, 1)), size: Some(Vec3::new(2.0, 2.0, 1.0)) }
                .into();
    } else {
        return;
    }
    draw.shaders.shading.is_screen_effect = true;
    draw.state.primitive = Some(Primitive::Triangles);
    draw.state.cull = Cull::Off;
}

pub fn note(draw: &Draw<Shaders>) -> Option<Diagnostic> {
    let place = draw.shaders.code(Stage::Fragment).last()?.place(0..0);
    let message = "this looks like a screen effect, so it covers the picture; choose a mesh to draw it on that";
    let is_a_guess = is_blit(&draw.shaders) && draw.shaders.shading.offscreen.is_none();
    is_a_guess.then(|| Diagnostic::note(message).at(place))
}
