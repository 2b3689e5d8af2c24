//! The JSON model format 3.1 of three.js, which its exporters wrote as `.js` or `.json`.
//!
//! `faces` is a flat list. Each face is a mask, its vertex indices, and then indices for whatever
//! the mask's bits name, in the order of the bits.

use super::{Mesh, ParseError, json_error, no_such};
use crate::asset::{check_limit, limits};
use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use serde::Deserialize;

const QUAD: u32 = 1;
const MATERIAL: u32 = 2;
const FACE_UV: u32 = 4;
const CORNER_UVS: u32 = 8;
const FACE_NORMAL: u32 = 16;
const CORNER_NORMALS: u32 = 32;
const FACE_COLOUR: u32 = 64;
const CORNER_COLOURS: u32 = 128;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Model {
    scale: Option<f32>,
    vertices: Vec<f32>,
    normals: Vec<f32>,
    colors: Vec<u32>,
    uvs: Vec<Vec<f32>>,
    faces: Vec<u32>,
}

/// Indices into the model's lists.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Corner {
    position: u32,
    uv: Option<u32>,
    normal: Option<u32>,
    colour: Option<u32>,
}

pub fn parse(text: &str) -> Result<Mesh, ParseError> {
    let mut model: Model = serde_json::from_str(text).map_err(json_error)?;
    if model.vertices.is_empty() {
        return Err("this is not a three.js JSON model of format 3: it has no `vertices`".into());
    }
    check_limit(model.vertices.len() / 3, limits::VERTICES, "vertices")?;
    model.uvs.retain(|layer| !layer.is_empty());
    let faces_line = text.find("\"faces\"").map(|at| text[..at].matches('\n').count() + 1);
    let (corners, indices) = corners(&model).map_err(|message| ParseError::at(faces_line, message))?;
    assemble(&model, &corners, indices).map_err(|message| ParseError::at(faces_line, message))
}

/// The distinct corners, and the triangles among them. With no faces, each vertex is a point.
fn corners(model: &Model) -> Result<(Vec<Corner>, Vec<u32>), String> {
    let at = |position| Corner { position, ..Corner::default() };
    if model.faces.is_empty() {
        return Ok(((0..model.vertices.len() as u32 / 3).map(at).collect(), Vec::new()));
    }
    let (mut distinct, mut indices, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
    let mut rest = model.faces.as_slice();
    while let Some(&mask) = rest.split_off_first() {
        let count = if mask & QUAD == 0 { 3 } else { 4 };
        let mut take = |wanted: bool, count: usize| {
            rest.split_off(..if wanted { count } else { 0 }).ok_or("`faces` ends in the middle of a face")
        };
        let has = |bit: u32| mask & bit != 0;
        let positions = take(true, count)?;
        take(has(MATERIAL), 1)?;
        take(has(FACE_UV), model.uvs.len())?;
        let uvs = take(has(CORNER_UVS), count * model.uvs.len())?;
        let (face_normal, normals) = (take(has(FACE_NORMAL), 1)?, take(has(CORNER_NORMALS), count)?);
        let (face_colour, colours) = (take(has(FACE_COLOUR), 1)?, take(has(CORNER_COLOURS), count)?);
        for &index in if count == 3 { &[0, 1, 2][..] } else { &[0, 1, 3, 1, 2, 3] } {
            let corner = Corner {
                uv: uvs.get(index).copied(),
                normal: normals.get(index).or(face_normal.first()).copied(),
                colour: colours.get(index).or(face_colour.first()).copied(),
                ..at(positions[index])
            };
            indices.push(*known.entry(corner).or_insert_with(|| {
                distinct.push(corner);
                distinct.len() as u32 - 1
            }));
        }
        check_limit(distinct.len(), limits::VERTICES, "vertices")?;
        check_limit(indices.len() / 3, limits::TRIANGLES, "triangles")?;
    }
    Ok((distinct, indices))
}

fn assemble(model: &Model, corners: &[Corner], indices: Vec<u32>) -> Result<Mesh, String> {
    let scale = model.scale.unwrap_or(1.0);
    let uvs = model.uvs.first().map_or(&[][..], Vec::as_slice);
    let colour = |hex: u32| Vec4::from([hex >> 16, hex >> 8, hex, 255].map(|byte| f32::from(byte as u8) / 255.0));
    let positions = look_up("vertex", model.vertices.as_chunks().0, corners, |corner| Some(corner.position))?;
    let normals = look_up("normal", model.normals.as_chunks().0, corners, |corner| corner.normal)?;
    let uvs = look_up("uv", uvs.as_chunks().0, corners, |corner| corner.uv)?;
    let colours = look_up("colour", &model.colors, corners, |corner| corner.colour)?;
    let mut mesh = Mesh {
        positions: positions.into_iter().flatten().map(|position| Vec3::from_array(position) / scale).collect(),
        uvs: uvs.into_iter().map(|uv| uv.map_or(Vec2::ZERO, Vec2::from_array)).collect(),
        colours: colours.into_iter().map(|hex| hex.map_or(Vec4::ONE, colour)).collect(),
        indices,
        ..Mesh::default()
    };
    let computed = if normals.contains(&None) { mesh.smooth_normals() } else { Vec::new() };
    mesh.normals =
        normals.iter().enumerate().map(|(at, normal)| normal.map_or_else(|| computed[at], Vec3::from_array)).collect();
    Ok(mesh)
}

/// Each corner's entry of a list. Empty when no corner has one.
fn look_up<T: Copy>(
    what: &str,
    list: &[T],
    corners: &[Corner],
    index: fn(&Corner) -> Option<u32>,
) -> Result<Vec<Option<T>>, String> {
    if corners.iter().all(|corner| index(corner).is_none()) {
        return Ok(Vec::new());
    }
    let entry = |index: u32| list.get(index as usize).copied().ok_or_else(|| no_such(what, index, list.len()));
    corners.iter().map(|corner| index(corner).map(entry).transpose()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// A quad with every optional field, and a bare triangle.
    const MODEL: &str = r#"{ "metadata": { "formatVersion": 3.1 }, "scale": 2.0,
        "vertices": [0,0,0, 2,0,0, 2,2,0, 0,2,0], "normals": [0,1,0, 1,0,0], "colors": [16711680, 255],
        "uvs": [[0,0, 1,0, 1,1, 0,1], [9,9], []],
        "faces": [255, 0,1,2,3, 0, 0,0, 0,1,2,3, 0,0,0,0, 0, 1,1,1,1, 0, 0,0,1,1,   0, 2,1,0] }"#;

    #[test]
    fn every_bit_of_the_mask_is_read() {
        let mesh = parse(MODEL).unwrap();
        let corners: Vec<_> = mesh.triangles().flatten().collect();
        let xys: Vec<_> = corners.iter().map(|&at| (mesh.positions[at].x as u8, mesh.positions[at].y as u8)).collect();
        assert_eq!(xys, [(0, 0), (1, 0), (0, 1), (1, 0), (1, 1), (0, 1), (1, 1), (1, 0), (0, 0)]);
        let (first, far, bare) = (corners[0], corners[4], corners[6]);
        assert_eq!((mesh.uvs[far], mesh.normals[far]), (Vec2::ONE, Vec3::X));
        assert_eq!((mesh.colours[first].x, mesh.colours[far].z, mesh.colours[far].x), (1.0, 1.0, 0.0));
        assert_eq!((mesh.normals[bare], mesh.colours[bare]), (Vec3::NEG_Z, Vec4::ONE));
    }

    #[test]
    fn mistakes_have_their_line() {
        assert_eq!(parse(&MODEL.replace("2,1,0]", "2,1,4]")).unwrap_err(), ParseError::at(4, no_such("vertex", 4, 4)));
        assert_eq!(parse(&MODEL.replace("2,1,0]", "2,1]")).unwrap_err().line, Some(4));
        assert_eq!(parse(&MODEL.replace("[9,9]", "[9 9]")).unwrap_err().line, Some(3));
    }

    const PIECES: [&str; 14] = ["", "0", "1", "3", "8", "43", "255", "-1", "1e39", "4294967295", ",", "[", "]", "null"];

    proptest! {
        #![proptest_config(crate::syntax::tests::seeded())]

        #[test]
        fn a_damaged_model_is_refused_or_whole(
            edits in prop::collection::vec((0..MODEL.len(), 0..3usize, 0..PIECES.len()), 1..4)
        ) {
            let mut text = MODEL.to_owned();
            for (at, removed, piece) in edits {
                text.replace_range(at.min(text.len())..(at + removed).min(text.len()), PIECES[piece]);
            }
            if let Ok(mesh) = parse(&text) {
                let count = mesh.positions.len();
                prop_assert!(mesh.indices.len() % 3 == 0 && mesh.indices.iter().all(|&index| (index as usize) < count));
                for length in [mesh.normals.len(), mesh.uvs.len(), mesh.colours.len()] {
                    prop_assert!(length == 0 || length == count);
                }
            }
        }
    }
}
