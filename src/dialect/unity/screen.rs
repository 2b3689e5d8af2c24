//! The textures that Unity fills from the screen, and the shaders that cover it.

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

/// The names under which such an effect gets the picture so far.
const SOURCES: [&str; 2] = ["_MainTex", "_SourceTex"];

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

fn reaches(unit: &Unit, name: &str) -> bool {
    unit.reachable().iter().any(|symbol| unit.tree[*symbol].name == name)
}

fn is_blit(shaders: &Shaders) -> bool {
    shaders.defines.iter().any(|(name, _)| name == BLIT)
}

/// The pictures that a script would give a screen effect, other than its source: they are the screen before its first pass.
fn earlier_pictures<'a>(cg: &'a Unit, shaders: &Shaders) -> Vec<&'a str> {
    let is_picture = |name: &str| {
        let is_data =
            ["depth", "shadow", "noise", "mask", "lut", "normal"].iter().any(|it| name.to_lowercase().contains(it));
        !is_data && shaders.hints.iter().all(|hint| hint.name != name)
    };
    let samplers = cg.tree.globals().filter(|(id, it)| cg.is_users(*id) && it.ty == Type::Opaque("sampler2D".into()));
    samplers.map(|(_, it)| &*it.name).filter(|name| is_picture(name)).collect()
}

pub fn furnish(units: &Units, draw: &mut Draw<Shaders>) {
    let vertex_reaches = |name: &str| units.get(Stage::Vertex).is_some_and(|unit| reaches(unit, name));
    let is_blit = is_blit(&draw.shaders);
    let is_triangle =
        vertex_reaches("GetFullScreenTriangleVertexPosition") || (is_blit && !vertex_reaches("a_position"));
    let mut wanted = Vec::from(TEXTURES);
    if is_triangle || is_blit {
        wanted.extend(SOURCES.map(|name| (name, Screen::Colour, Moment::Now)));
    }
    wanted.retain(|(name, ..)| units.values().any(|it| reaches(it, name) || reaches(it, &format!("{name}_TexelSize"))));
    if is_blit && let Some(cg) = units.get(Stage::Fragment).and_then(|unit| unit.code.original.as_deref()) {
        let others = earlier_pictures(cg, &draw.shaders)
            .into_iter()
            .filter(|name| !is_from_screen(name) && !SOURCES.contains(name));
        wanted.extend(others.map(|name| (name, Screen::Colour, Moment::FirstUse)));
    }
    for (name, content, moment) in wanted {
        // The screen takes the place of a property's plain default.
        let is_given = draw.shaders.names.iter().any(|(given, _)| given == name);
        let is_plain = |texture: &Texture| matches!(texture.source, TextureSource::Image(ImageSource::Solid(_)));
        draw.textures.retain(|(own, texture)| own != name || is_given || !is_plain(texture));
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
            MeshSource::Shape { shape: Shape::Plane, segments: None, size: Some(Vec3::new(2.0, 2.0, 1.0)) }.into();
    } else {
        return;
    }
    draw.state.primitive = Some(Primitive::Triangles);
    draw.state.cull = Cull::Off;
}

pub fn note(draw: &Draw<Shaders>) -> Option<Diagnostic> {
    let place = draw.shaders.code(Stage::Fragment).last()?.place(0..0);
    let message = "this looks like a screen effect, so it covers the picture; choose a mesh to draw it on that";
    is_blit(&draw.shaders).then(|| Diagnostic::note(message).at(place))
}
