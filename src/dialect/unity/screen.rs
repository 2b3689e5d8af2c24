//! The textures that Unity fills from the screen, and the shaders that cover it.

use crate::dialect::shading::{Moment, Screen, ScreenRead, Shading};
use crate::dialect::{Shaders, Units};
use crate::plan::{Cull, Draw, Filter, Geometry, Primitive, Stage};
use crate::syntax::Unit;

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

pub fn furnish(units: &Units, draw: &mut Draw<Shaders>) {
    let covers = units.get(Stage::Vertex).is_some_and(|unit| reaches(unit, "GetFullScreenTriangleVertexPosition"));
    // The Post Processing package gives the picture under this name.
    let blitted = covers.then_some(("_MainTex", Screen::Colour, Moment::Now));
    for (name, content, moment) in TEXTURES.into_iter().chain(blitted) {
        let Shading { screen, srgb, .. } = &mut draw.shaders.shading;
        let is_used = |unit: &Unit| reaches(unit, name) || reaches(unit, &format!("{name}_TexelSize"));
        if screen.iter().all(|grab| grab.sampler != name) && units.values().any(|unit| is_used(unit)) {
            // A picture that is given in the screen's place.
            srgb.extend((content == Screen::Colour).then(|| name.into()));
            let filter = if content == Screen::Colour { Filter::Linear } else { Filter::Nearest };
            screen.push(ScreenRead { sampler: name.into(), content, moment, filter });
        }
    }
    if covers {
        draw.geometry = Geometry::Vertices(3);
        draw.state.primitive = Some(Primitive::Triangles);
        draw.state.cull = Cull::Off;
    }
}
