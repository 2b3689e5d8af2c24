//! What a draw gives its middle stages: patches, or the primitives that a geometry shader names.

use super::Shader;
use crate::build::Material;
use crate::plan::{Assembly, Attribute, Draw, Plan, Primitive, Stage};
use crate::source::Diagnostic;
use crate::syntax::Unit;

/// OpenGL's own is 1, which would show no tessellation at all.
const USUAL_LEVEL: f32 = 8.0;

/// A layout that is missing or wrong is the driver's to report.
pub fn settle(plan: &mut Plan<Material>, shaders: &[Shader], diagnostics: &mut Vec<Diagnostic>) {
    for draw in plan.draws_mut().filter(|draw| draw.shaders.stages.has_middle()) {
        let [control, evaluation, geometry] =
            Stage::MIDDLE.map(|stage| draw.shaders.stages.get(stage).map(|at| &*shaders[*at].unit));
        match (control, evaluation, geometry) {
            (_, Some(evaluation), _) => {
                give_patches(draw, control, evaluation);
                diagnostics.extend(geometry.and_then(|geometry| misfit(evaluation, geometry)));
            }
            (Some(control), None, _) => {
                let message = "a tessellation control shader needs an evaluation shader (.tese) after it";
                diagnostics.push(Diagnostic::error(message).at(control.top()));
            }
            (None, None, Some(geometry)) => diagnostics.extend(give_primitives(draw, geometry)),
            (None, None, None) => {}
        }
        if draw.attributes.iter().any(|(_, it)| matches!(it, Attribute::Feedback { shared: false, .. })) {
            let message =
                "an object with a geometry or tessellation shader cannot have `Feedback`; use a storage buffer";
            diagnostics.push(Diagnostic::error(message).at(draw.shaders.source.scene_object.clone()));
        }
    }
}

fn domain(evaluation: &Unit) -> &str {
    evaluation.stage_layout("in", &["triangles", "quads", "isolines"]).map_or("", |token| evaluation.text(token))
}

fn give_patches(draw: &mut Draw<Material>, control: Option<&Unit>, evaluation: &Unit) {
    let staging = &draw.shaders.source.staging;
    let outputs = control.and_then(|it| it.stage_layout_value("out", "vertices")).map(|it| it.clamp(1, 32) as u8);
    let vertices = staging.patch.or(outputs).unwrap_or(match domain(evaluation) {
        "quads" => 4,
        "isolines" => 2,
        _ => 3,
    });
    draw.assembly = Some(Assembly::Patches { vertices, level: staging.level.unwrap_or(USUAL_LEVEL) });
    draw.state.primitive = Some(match vertices {
        2 => Primitive::Lines,
        3 | 4 => Primitive::Triangles,
        _ => Primitive::Points,
    });
}

fn misfit(evaluation: &Unit, geometry: &Unit) -> Option<Diagnostic> {
    let made = match domain(evaluation) {
        _ if evaluation.makes_points() => "points",
        "isolines" => "lines",
        _ => "triangles",
    };
    let (token, _) = geometry.input_primitive().filter(|(token, _)| geometry.text(*token) != made)?;
    let message = format!("the tessellation makes {made}, but this shader takes {}", geometry.text(token));
    Some(Diagnostic::error(message).at(geometry.blame(token)))
}

fn give_primitives(draw: &mut Draw<Material>, geometry: &Unit) -> Option<Diagnostic> {
    let (token, vertices) = geometry.input_primitive()?;
    let stated = draw.state.primitive.filter(|_| draw.shaders.source.stated.primitive);
    let taken = match vertices {
        1 => Primitive::Points,
        2 | 4 => Primitive::Lines,
        _ => Primitive::Triangles,
    };
    if let Some(stated) = stated.filter(|it| it.separated() != taken) {
        let message = format!("this shader takes {}, but its object's `primitive` is {stated:?}", geometry.text(token));
        return Some(Diagnostic::error(message).at(geometry.blame(token)));
    }
    // Lines with their neighbours are the vertices as they come.
    (draw.state.primitive, draw.assembly) = match (vertices, stated) {
        (4, Some(Primitive::Lines)) => (Some(Primitive::Points), Some(Assembly::LinesAdjacency)),
        (4, _) => (Some(Primitive::Points), Some(Assembly::LineStripAdjacency)),
        (6, _) => (Some(taken), Some(Assembly::TrianglesAdjacency)),
        _ => (stated.or(Some(taken)), None),
    };
    None
}
