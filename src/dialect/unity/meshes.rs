//! Shaders for which Unity's Plane, or a shape with white vertices, would show nothing.

use super::lab::{Material, Purpose, shader_name};
use super::names::mentions;
use super::screen::reaches;
use crate::dialect::{Shaders, Units};
use crate::plan::{Binding, Cull, Draw, Geometry, MeshSource, Shape, Stage};
use crate::source::Diagnostic;
use crate::syntax::lexer::token_texts;

/// The macro of a shader whose only picture is its vertices' colours.
pub const SHOWS_COLOURS: &str = "FESCUE_SHOWS_COLOURS";
/// The uniform that is 1 where the normals stand in for those colours.
pub const PAINTS: &str = "fescue_PaintsVertices";

/// Parts of the names of shaders for something flat.
const FLAT_THINGS: &str = "water ocean river wave terrain grass ground floor flag";
/// Parts of the names of looks that need a curved surface.
const ROUND_LOOKS: &str = "toon outline standard pbr light lit";

/// Light, rims and outlines do not show on the Plane, so a lone shader that has them gets a sphere, as in Unity's own
/// preview. One that moves vertices about, or is laid out on the ground, keeps the Plane.
pub fn shape_for(material: &Material, text: &str, is_alone: bool) -> Shape {
    if material.purpose == Purpose::Skybox {
        return Shape::Sphere;
    }
    let words = token_texts(text);
    let has_any = |wanted: &str| wanted.split(' ').any(|word| words.contains(&word));
    let is_lit = has_any("NORMAL normal surface TANGENT_SPACE_ROTATION")
        || words.windows(2).any(|pair| pair[0] == "Lighting" && pair[1].eq_ignore_ascii_case("on"));
    let name = shader_name(text).unwrap_or_default();
    let draws_back = material.passes.iter().any(|pass| pass.state.cull == Cull::Front);
    let is_flat = has_any("xz geometry hull tessellate _CameraDepthTexture")
        || mentions(name, FLAT_THINGS)
        || words.split(|word| matches!(*word, ";" | "{" | "}")).any(moves_vertex);
    // An include may hold all of such a shader's code.
    let is_named_round = mentions(name, ROUND_LOOKS) && !mentions(name, FLAT_THINGS) && has_any("\"ForwardBase\"");
    let wants_sphere =
        draws_back || is_named_round || ((is_lit || material.purpose == Purpose::PaintedMesh) && !is_flat);
    if is_alone && wants_sphere && !has_any("\"Plane\"") { Shape::Sphere } else { Shape::UnityPlane }
}

/// Whether a statement changes a position, in some other way than along its normal.
fn moves_vertex(statement: &[&str]) -> bool {
    let Some(at) = statement.iter().position(|word| matches!(*word, "=" | "+=" | "-=")) else { return false };
    let is_position = |word: &&str| mentions(word, "vertex pos position");
    let changes = match statement[..at] {
        [.., whole, ".", "x" | "y" | "z"] => is_position(&whole),
        [.., whole, ".", "xy" | "xyz"] | [.., whole] => {
            is_position(&whole) && (statement[at] != "=" || statement[at..].contains(&"y"))
        }
        [] => false,
    };
    changes && !statement.iter().any(|word| mentions(word, "normal"))
}

pub fn furnish(units: &Units, draw: &mut Draw<Shaders>) {
    let Geometry::Mesh { mesh: MeshSource::Shape { shape, .. }, .. } = draw.geometry else { return };
    if draw.shaders.defines.iter().any(|(name, _)| name == SHOWS_COLOURS) {
        draw.uniforms.push((PAINTS.into(), Binding::Value(vec![1.0])));
    }
    if shape == Shape::UnityPlane && !draw.shaders.stated.geometry && takes_xy_for_the_screen(units) {
        draw.geometry = MeshSource::from(Shape::Plane).into();
        draw.state.cull = Cull::Off;
    }
}

/// Such code is for a quad. It would see the Plane from its edge.
fn takes_xy_for_the_screen(units: &Units) -> bool {
    let Some(cg) = units.get(Stage::Vertex).and_then(|unit| unit.code.original.as_deref()) else { return false };
    let cameras = ["fescue_ModelViewProjection", "fescue_ModelView", "fescue_View"];
    let has_camera = units.values().any(|unit| cameras.iter().any(|matrix| reaches(unit, matrix)));
    let reads_floor = (0..cg.code.tokens.len()).any(|at| cg.text(at).starts_with("xz") && cg.blame(at).is_some());
    !has_camera && !reads_floor && units.values().count() == 2
}

pub fn note(draw: &Draw<Shaders>) -> Option<Diagnostic> {
    let place = draw.shaders.code(Stage::Vertex).last()?.place(0..0);
    let message = "this shape has no vertex colours, so its normals stand in for them";
    draw.uniforms.iter().any(|(name, _)| name == PAINTS).then(|| Diagnostic::note(message).at(place))
}
