//! A model's animation, in the form that assets/player/rig.js plays.

use super::Blobs;
use crate::asset::rig::{Deformed, Rig};
use crate::plan::Attribute;
use glam::Vec3;
use serde_json::{Value as Json, json};

/// The player's name for an attribute that a pose changes.
pub fn column(attribute: &Attribute) -> Option<&'static str> {
    match attribute {
        Attribute::Position => Some("positions"),
        Attribute::Normal | Attribute::MeanNormal => Some("normals"),
        Attribute::Tangent => Some("tangents"),
        _ => None,
    }
}

pub fn describe(rig: &Rig, blobs: &mut Blobs) -> Json {
    let mut channels = Vec::new();
    for channel in &rig.channels {
        channels.push(json!({
            "node": channel.node,
            "property": channel.property,
            "interpolation": channel.interpolation,
            "duration": channel.duration,
            "width": channel.width,
            "times": blobs.add(&channel.times),
            "values": blobs.add(&channel.values),
        }));
    }
    let deformed: Json = rig.deformed.iter().map(|run| deformed(run, blobs)).collect();
    json!({"nodes": rig.nodes, "skins": rig.skins, "channels": channels, "deformed": deformed, "playback": rig.playback})
}

/// A float holds the number of any vertex or joint exactly.
fn deformed(Deformed { first, node, skin, deformation }: &Deformed, blobs: &mut Blobs) -> Json {
    let mut offsets = |list: &[(u32, Vec3)]| {
        blobs.add(&list.iter().map(|&(vertex, by)| [vertex as f32, by.x, by.y, by.z]).collect::<Vec<_>>())
    };
    let mut targets = Vec::new();
    for target in &deformation.targets {
        targets.push(json!({
            "index": target.index,
            "positions": offsets(&target.positions),
            "normals": offsets(&target.normals),
            "tangents": offsets(&target.tangents),
        }));
    }
    let pairs = deformation.influences.pairs.iter().map(|&(joint, weight)| [joint as f32, weight]);
    json!({
        "first": first,
        "node": node,
        "skin": skin,
        "faceted": deformation.is_faceted,
        "rest": {
            "positions": blobs.add(&deformation.positions),
            "normals": blobs.add(&deformation.normals),
            "tangents": blobs.add(&deformation.tangents),
        },
        "targets": targets,
        "perVertex": deformation.influences.per_vertex,
        "influences": blobs.add(&pairs.collect::<Vec<_>>()),
    })
}
