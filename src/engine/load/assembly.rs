//! A mesh's triangles, regrouped as the primitives that only a middle stage takes.

use crate::asset::{Elements, Mesh};
use crate::plan::Assembly;
use rustc_hash::FxHashMap;

type Triangle = [u32; 3];

/// `triangles` are the mesh's own. Any other assembly takes the vertices as they come.
pub fn regroup<'a>(mesh: &Mesh, triangles: Elements<'a>, assembly: Assembly) -> Elements<'a> {
    let is_regrouped = matches!(assembly, Assembly::Patches { vertices: 4, .. } | Assembly::TrianglesAdjacency);
    let Some(all) = triangles.indices.as_deref().filter(|_| is_regrouped) else { return triangles };
    let (mut indices, mut ranges) = (Vec::new(), Vec::new());
    for range in &triangles.ranges {
        let (start, own) = (indices.len() as u32, all[range.start as usize..range.end as usize].as_chunks().0);
        if assembly == Assembly::TrianglesAdjacency {
            add_with_neighbours(mesh, own, &mut indices);
        } else {
            add_quads(own, &mut indices);
        }
        ranges.push(start..indices.len() as u32);
    }
    Elements { indices: Some(indices.into()), ranges }
}

/// Each edge's start and end, and the corner across from it.
fn edges([a, b, c]: Triangle) -> [Triangle; 3] {
    [[a, b, c], [b, c, a], [c, a, b]]
}

/// Two triangles in a row that share an edge make a quad, whose corners go round from the lowest. A triangle that is
/// left alone repeats a corner.
fn add_quads(mut triangles: &[Triangle], indices: &mut Vec<u32>) {
    while let [first, rest @ ..] = triangles {
        let joined = rest.first().and_then(|second| {
            edges(*first).into_iter().find_map(|[from, to, across]| {
                let [.., beyond] = edges(*second).into_iter().find(|edge| edge[..2] == [to, from])?;
                Some([to, across, from, beyond])
            })
        });
        let mut quad = joined.unwrap_or([first[0], first[1], first[2], first[2]]);
        let lowest = (0..4).min_by_key(|at| quad[*at]).unwrap_or(0);
        quad.rotate_left(lowest);
        indices.extend(quad);
        triangles = &rest[usize::from(joined.is_some())..];
    }
}

/// Neighbours are found by position, so a seam of uvs or normals parts nothing. At an open edge, a triangle is its own.
fn add_with_neighbours(mesh: &Mesh, triangles: &[Triangle], indices: &mut Vec<u32>) {
    // A shape's seam is worked out twice, and may differ in its last bits.
    let step = mesh.positions.iter().map(|it| it.abs().max_element()).fold(f32::MIN_POSITIVE, f32::max) * 1e-6;
    let place = |index: u32| mesh.positions.get(index as usize).map(|it| (*it / step).round().as_ivec3());
    let all = triangles.iter().copied().flat_map(edges);
    let corners: FxHashMap<_, _> = all.clone().map(|[from, to, across]| ((place(from), place(to)), across)).collect();
    for [from, to, across] in all {
        indices.extend([from, corners.get(&(place(to), place(from))).copied().unwrap_or(across)]);
    }
}
