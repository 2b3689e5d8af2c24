//! Shaders for which Unity's Plane, or a shape with white vertices, would show nothing.

use super::screen::reaches;
use crate::dialect::{Shaders, Units};
use crate::plan::{Binding, Cull, Draw, Geometry, MeshSource, Shape, Stage};
use crate::source::Diagnostic;

/// The macro of a shader whose only picture is its vertices' colours.
pub const SHOWS_COLOURS: &str = "FESCUE_SHOWS_COLOURS";
/// The uniform that is 1 where the normals stand in for those colours.
pub const PAINTS: &str = "fescue_PaintsVertices";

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
