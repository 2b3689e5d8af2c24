//! Faces of any number of corners, as triangles.

use glam::{Vec2, Vec3};

/// Cutting ears takes cubic time at worst, so a larger face is drawn as a fan.
const MOST_CORNERS_TO_CUT: usize = 256;

/// `corners` holds one face after another, each of its size. They must index `positions`.
pub fn triangulate_all(mut corners: &[u32], sizes: &[u32], positions: &[Vec3]) -> Vec<u32> {
    let mut triangles = Vec::with_capacity(corners.len());
    for face in sizes.iter().map_while(|&size| corners.split_off(..size as usize)) {
        triangulate(face, positions, &mut triangles);
    }
    triangles
}

/// Adds the triangles of a face, which may be concave.
fn triangulate(corners: &[u32], positions: &[Vec3], out: &mut Vec<u32>) {
    if corners.len() <= 3 {
        return out.extend(corners.first_chunk::<3>().into_iter().flatten());
    }
    let mut left = corners.to_vec();
    if left.len() <= MOST_CORNERS_TO_CUT {
        let point = |corner: u32| positions[corner as usize] - positions[corners[0] as usize];
        let normal: Vec3 = corners.windows(2).map(|pair| point(pair[0]).cross(point(pair[1]))).sum();
        let normal = normal.normalize_or(Vec3::Z);
        let across = normal.any_orthonormal_vector();
        let flat = |corner| Vec2::new(point(corner).dot(across), point(corner).dot(normal.cross(across)));
        while left.len() > 3 {
            let ear = |at: usize| [at, at + 1, at + 2].map(|at| left[at % left.len()]);
            let Some(at) = (0..left.len()).find(|&at| is_ear(ear(at).map(flat), left.iter().copied().map(flat))) else {
                break;
            };
            out.extend(ear(at));
            left.remove((at + 1) % left.len());
        }
    }
    out.extend((2..left.len()).flat_map(|at| [left[0], left[at - 1], left[at]]));
}

/// Whether the triangle turns left, and holds no other corner.
fn is_ear([a, b, c]: [Vec2; 3], mut corners: impl Iterator<Item = Vec2>) -> bool {
    let inside =
        |point: Vec2| [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).perp_dot(point - from) >= 0.0);
    (b - a).perp_dot(c - a) > 0.0 && !corners.any(|point| ![a, b, c].contains(&point) && inside(point))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_face_keeps_its_area_from_any_corner() {
        let l_shape = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)].map(|(x, z)| Vec3::new(x as f32, 5.0, z as f32));
        for first in 0..6 {
            let (corners, mut out) = (Vec::from_iter((first..first + 6).map(|corner| corner % 6)), Vec::new());
            triangulate(&corners, &l_shape, &mut out);
            let area = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|corner| l_shape[corner as usize]);
                (b - a).cross(c - a).length() / 2.0
            };
            assert_eq!(out.as_chunks().0.iter().map(area).sum::<f32>(), 3.0);
        }
    }
}
