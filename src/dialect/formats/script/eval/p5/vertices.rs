//! The shapes between `beginShape()` and `endShape()`.

use super::outlines::{Outline, bezier, pairs, spline};
use super::shapes::{Given, with_defaults};
use crate::dialect::hosts::p5::figure::Figure;
use crate::plan::Triangles;
use glam::{Vec2, Vec3, Vec4, vec2, vec3};

const MOST_CORNERS: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub struct Corner {
    pub place: Vec3,
    pub uv: Vec2,
    pub normal: Vec3,
    pub colour: Vec4,
}

impl Default for Corner {
    fn default() -> Self {
        Self { place: Vec3::ZERO, uv: Vec2::ZERO, normal: Vec3::Z, colour: Vec4::ONE }
    }
}

fn differ_in_colour(corners: &[Corner]) -> bool {
    corners.windows(2).any(|it| it[0].colour != it[1].colour)
}

fn joined(corners: &[Corner], triangles: impl Iterator<Item = [u32; 3]>) -> Figure {
    let colours = if differ_in_colour(corners) { corners.iter().map(|it| it.colour).collect() } else { Vec::new() };
    Figure::Triangles(Box::new(Triangles {
        positions: corners.iter().map(|it| it.place).collect(),
        normals: corners.iter().map(|it| it.normal).collect(),
        uvs: corners.iter().map(|it| it.uv).collect(),
        colours,
        indices: triangles.flatten().collect(),
    }))
}

/// Its corners are joined to their mean.
pub fn polygon(mut corners: Vec<Corner>) -> Figure {
    let count = corners.len() as u32;
    let mut mean = corners.first().copied().unwrap_or_default();
    mean.place = corners.iter().map(|it| it.place / count as f32).sum();
    mean.uv = corners.iter().map(|it| it.uv / count as f32).sum();
    if differ_in_colour(&corners) {
        mean.colour = corners.iter().map(|it| it.colour / count as f32).sum();
    }
    corners.push(mean);
    joined(&corners, (0..count).map(|at| [at, (at + 1) % count, count]))
}

/// What has been given since `beginShape()`.
#[derive(Default)]
pub struct Vertices {
    pub corners: Vec<Corner>,
    /// As `TRIANGLES`. Empty for a polygon.
    kind: String,
    /// What `normal()` has last given.
    normal: Option<Vec3>,
    is_spline: bool,
    /// Some are not known, or there are too many.
    pub is_partial: bool,
}

impl Vertices {
    pub const CALLS: [&str; 6] = ["vertex", "curveVertex", "splineVertex", "bezierVertex", "quadraticVertex", "normal"];

    pub fn new(kind: String) -> Self {
        Self { kind, ..Self::default() }
    }

    /// For one of [`Self::CALLS`].
    pub fn add(&mut self, name: &str, given: &Given, fill: [f32; 4]) {
        self.is_partial |= given.contains(&None) || self.corners.len() >= MOST_CORNERS;
        self.is_spline |= name == "curveVertex";
        let numbers: Vec<_> = given.iter().flatten().copied().collect();
        let at = |index: usize| with_defaults(given)(index, 0.0);
        let plain = Corner { normal: self.normal.unwrap_or(Vec3::Z), colour: fill.into(), ..Corner::default() };
        match (name, self.corners.last()) {
            _ if self.is_partial => {}
            ("normal", _) => self.normal = Some(vec3(at(0), at(1), at(2))),
            ("bezierVertex" | "quadraticVertex", Some(last)) if matches!(numbers.len(), 4 | 6) => {
                let controls = [vec![last.place.truncate()], pairs(&numbers)].concat();
                self.corners.extend(bezier(&controls).map(|it| Corner { place: it.extend(0.0), ..plain }));
            }
            _ => {
                let (z, uv) = if numbers.len() == 4 { (0.0, vec2(at(2), at(3))) } else { (at(2), vec2(at(3), at(4))) };
                self.corners.push(Corner { place: vec3(at(0), at(1), z), uv, ..plain });
            }
        }
    }

    /// If they make a flat polygon or curve of one colour.
    pub fn outline(&self, is_closed: bool) -> Option<Outline> {
        let is_flat = self.corners.iter().all(|it| it.place.z == 0.0);
        if self.is_partial || !is_flat || !matches!(&*self.kind, "" | "TESS") || differ_in_colour(&self.corners) {
            return None;
        }
        let points: Vec<_> = self.corners.iter().map(|it| it.place.truncate()).collect();
        Some(Outline::new(if self.is_spline { spline(&points) } else { points }, is_closed))
    }

    /// `None` unless they have faces.
    pub fn figure(&self) -> Option<Figure> {
        let (corners, count) = (&self.corners, self.corners.len() as u32);
        if self.is_partial || count < 3 || matches!(&*self.kind, "POINTS" | "LINES") {
            return None;
        }
        self.quad().or_else(|| {
            Some(match &*self.kind {
                "TRIANGLES" => joined(corners, (0..count / 3).map(|at| [0, 1, 2].map(|it| 3 * at + it))),
                "QUADS" => {
                    let halves = |at: u32| [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|it| 4 * at + it));
                    joined(corners, (0..count / 4).flat_map(halves))
                }
                "TRIANGLE_STRIP" | "QUAD_STRIP" => joined(corners, (2..count).map(|at| [at - 2, at - 1, at])),
                "TRIANGLE_FAN" => joined(corners, (2..count).map(|at| [0, at - 1, at])),
                _ => polygon(corners.clone()),
            })
        })
    }

    /// Four corners, or two triangles that share two, can stretch with the picture as a rectangle does.
    fn quad(&self) -> Option<Figure> {
        if self.corners.len() > 6 || self.normal.is_some() || differ_in_colour(&self.corners) {
            return None;
        }
        let (mut corners, mut distinct) = (self.corners.clone(), self.corners.clone());
        distinct.sort_by(|a, b| a.place.y.total_cmp(&b.place.y).then(a.place.x.total_cmp(&b.place.x)));
        distinct.dedup();
        let is_pair = corners.len() == 6 && distinct.len() == 4;
        corners.dedup();
        if is_pair {
            corners = distinct;
        }
        let in_order = match corners[..] {
            [a, b, c] => [a, b, c, c],
            [a, b, c, d] if is_pair || self.kind.ends_with("STRIP") => [a, b, d, c],
            [a, b, c, d] => [a, b, c, d],
            _ => return None,
        };
        Some(Figure::quad_with_uvs(in_order.map(|it| it.place), in_order.map(|it| it.uv)))
    }
}
