//! Faces of any number of corners, as triangles.

use earcut::Earcut;
use glam::Vec3;

/// `corners` holds one face after another, each of its size. They must index `positions`.
pub fn triangulate_all(mut corners: &[u32], sizes: &[u32], positions: &[Vec3]) -> Vec<u32> {
    let mut triangles = Vec::with_capacity(corners.len());
    for face in sizes.iter().map_while(|&size| corners.split_off(..size as usize)) {
        triangulate(face, positions, &mut triangles);
    }
    triangles
}

/// Adds the triangles of a face: a fan from its first corner, unless that would fold over.
fn triangulate(corners: &[u32], positions: &[Vec3], out: &mut Vec<u32>) {
    if corners.len() <= 3 {
        return out.extend(corners.first_chunk::<3>().into_iter().flatten());
    }
    let point = |corner: u32| positions[corner as usize] - positions[corners[0] as usize];
    let facings = || corners[1..].windows(2).map(|pair| point(pair[0]).cross(point(pair[1])));
    let normal = facings().sum::<Vec3>().try_normalize();
    let Some(normal) = normal.filter(|normal| facings().any(|facing| facing.dot(*normal) < 0.0)) else {
        return out.extend(corners[1..].windows(2).flat_map(|pair| [corners[0], pair[0], pair[1]]));
    };
    let across = normal.any_orthonormal_vector();
    let flat = |&corner: &u32| [across, normal.cross(across)].map(|axis| f64::from(point(corner).dot(axis)));
    let mut cut: Vec<usize> = Vec::new();
    Earcut::new().earcut(corners.iter().map(flat), &[], &mut cut);
    out.extend(cut.into_iter().map(|at| corners[at]));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_face_keeps_its_area_and_its_side_from_any_corner() {
        for teeth in [2, 100] {
            // A comb: a back of height 1, and teeth of 1 by 1 with gaps as wide.
            let tooth = |at: u32| [(2 * at + 1, 1), (2 * at + 1, 2), (2 * at, 2), (2 * at, 1)];
            let outline = [(0, 0), (2 * teeth, 0), (2 * teeth, 1)].into_iter().chain((0..teeth).rev().flat_map(tooth));
            let comb: Vec<_> = outline.map(|(x, z)| Vec3::new(x as f32, 5.0, z as f32)).collect();
            let count = comb.len() as u32;
            for first in 0..11 {
                let corners: Vec<_> = (first..first + count).map(|corner| corner % count).collect();
                let area = |corners: &[u32; 3]| {
                    let [a, b, c] = corners.map(|corner| comb[corner as usize]);
                    -(b - a).cross(c - a).y / 2.0
                };
                let areas: Vec<_> = triangulate_all(&corners, &[count], &comb).as_chunks().0.iter().map(area).collect();
                assert!(areas.iter().all(|area| *area >= 0.0), "{areas:?}");
                assert_eq!(areas.iter().sum::<f32>(), 3.0 * teeth as f32);
            }
        }
    }
}
