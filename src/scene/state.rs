//! An object's `blend`, `depth`, `cull` and `primitive`.

use super::Stated;
use super::syntax::Node;
use super::value::{Fields, Result};
use crate::plan::{Blend, Compare, Cull, Geometry, Primitive, RenderState};

pub const BLENDS: [(&str, Option<Blend>); 5] = [
    ("Off", None),
    ("Alpha", Some(Blend::ALPHA)),
    ("Premultiplied", Some(Blend::PREMULTIPLIED)),
    ("Add", Some(Blend::ADD)),
    ("Multiply", Some(Blend::MULTIPLY)),
];

/// The test, and whether depth is written.
const DEPTHS: [(&str, (Compare, bool)); 3] =
    [("On", (Compare::LessEqual, true)), ("Test", (Compare::LessEqual, false)), ("Off", (Compare::Always, false))];

const CULLS: [(&str, Cull); 3] = [("Back", Cull::Back), ("Front", Cull::Front), ("Off", Cull::Off)];

const PRIMITIVES: [(&str, Primitive); 7] = [
    ("Triangles", Primitive::Triangles),
    ("TriangleStrip", Primitive::TriangleStrip),
    ("TriangleFan", Primitive::TriangleFan),
    ("Points", Primitive::Points),
    ("Lines", Primitive::Lines),
    ("LineStrip", Primitive::LineStrip),
    ("LineLoop", Primitive::LineLoop),
];

pub fn read(fields: &Fields, geometry: &Geometry) -> Result<(RenderState, Stated)> {
    let usual = if *geometry == Geometry::FullScreen { RenderState::FLAT } else { RenderState::SOLID };
    let blend = fields.get("blend", |blend| switch(blend, "a blend mode", &BLENDS))?;
    let cull = fields.get("cull", |cull| switch(cull, "a side to cull", &CULLS))?;
    let primitive = fields.get("primitive", |primitive| primitive.choice("a primitive", &PRIMITIVES))?;
    // Blended instances are sorted, which needs them to write no depth.
    let sorted = blend.flatten().is_some() && fields.node("instances").is_some();
    let depth = fields.get("depth", |depth| switch(depth, "a depth mode", &DEPTHS))?;
    let depth = depth.or(sorted.then_some((Compare::LessEqual, false)));
    let (depth_test, depth_write) = depth.unwrap_or((usual.depth_test, usual.depth_write));
    let state = RenderState {
        blend: blend.flatten(),
        depth_test,
        depth_write,
        cull: cull.unwrap_or(usual.cull),
        primitive,
        ..usual
    };
    let (blend, depth, cull, primitive) = (blend.is_some(), depth.is_some(), cull.is_some(), primitive.is_some());
    Ok((state, Stated { geometry: false, blend, depth, cull, primitive }))
}

/// A choice whose `Off` may also be spelled `None` or `false`, and whose `On` may be `true`.
fn switch<T: Clone>(node: &Node, what: &str, choices: &[(&str, T)]) -> Result<T> {
    match choices.iter().find(|(name, _)| (*name == "Off" && node.is_off()) || (*name == "On" && node.is("true"))) {
        Some((_, meant)) => Ok(meant.clone()),
        None => node.choice(what, choices),
    }
}
