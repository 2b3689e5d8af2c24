//! Which extensions a model may require, and `KHR_texture_transform`.

use glam::{Affine2, Vec2};
use serde::Deserialize;
use serde_json::Value;

const FOLLOWED: [&str; 4] =
    ["KHR_draco_mesh_compression", "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_node_visibility"];
/// Extensions about these change no shape. A picture that cannot be read is reported where a shader asks for it.
const BESIDE_SHAPES: [&str; 6] = ["materials", "texture", "lights", "animation", "xmp", "techniques"];

pub fn is_followed(name: &str) -> bool {
    FOLLOWED.contains(&name) || name.split('_').nth(1).is_some_and(|topic| BESIDE_SHAPES.contains(&topic))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TextureTransform {
    offset: Option<Vec2>,
    rotation: Option<f32>,
    scale: Option<Vec2>,
    tex_coord: Option<u64>,
}

/// Of a material's reference to a texture, with the set of uvs that it is for.
pub fn texture_transform(reference: &Value) -> Option<(u64, Affine2)> {
    let transform = TextureTransform::deserialize(&reference["extensions"]["KHR_texture_transform"]).ok()?;
    let set = transform.tex_coord.or(reference["texCoord"].as_u64()).unwrap_or(0);
    // The rotation is anticlockwise in a picture whose v points down.
    let angle = -transform.rotation.unwrap_or(0.0);
    let (scale, offset) = (transform.scale.unwrap_or(Vec2::ONE), transform.offset.unwrap_or(Vec2::ZERO));
    Some((set, Affine2::from_scale_angle_translation(scale, angle, offset)))
}

/// A material's texture transforms, each with the set of uvs that it is for. The base colour's comes first.
#[derive(Default, PartialEq)]
pub struct UvTransforms(Vec<(u64, Affine2)>);

impl UvTransforms {
    pub fn of(material: &Value) -> Self {
        let mut found = Vec::new();
        let mut pending = vec![material, &material["pbrMetallicRoughness"]["baseColorTexture"]];
        while let Some(value) = pending.pop() {
            if let Some((set, transform)) = texture_transform(value)
                && found.iter().all(|(known, _)| *known != set)
                && set <= u8::MAX.into()
            {
                found.push((set, transform));
            }
            pending.extend(value.as_object().into_iter().flat_map(|members| members.values()));
        }
        Self(found)
    }

    /// gltfpack quantises all of a material's sets alike, so one that no texture reads takes another's.
    pub fn for_set(&self, set: u64) -> Option<Affine2> {
        self.0.iter().find(|(own, _)| *own == set).or(self.0.first()).map(|(_, transform)| *transform)
    }
}
