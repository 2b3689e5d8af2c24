//! p5.js's polygons, arcs, curves and rounded rectangles, as lists of points.

use super::pen::Style;
use super::shapes::Given;
use super::vertices::{Corner, polygon};
use crate::dialect::hosts::p5::figure::{Figure, MOST_PATH_POINTS};
use glam::{Vec2, vec2};
use std::f32::consts::{FRAC_PI_2, TAU};

/// How many straight pieces stand for a quarter of a circle, and for a curve.
const CORNER_PIECES: usize = 8;
const CURVE_PIECES: usize = 12;

/// A flat shape. Its last point is joined to its first.
pub struct Outline {
    pub points: Vec<Vec2>,
    /// So many of its edges have a stroke, from the first on.
    pub stroked: usize,
}

fn arc(centre: Vec2, radii: Vec2, from: f32, sweep: f32) -> impl Iterator<Item = Vec2> {
    let pieces = ((sweep / FRAC_PI_2 * CORNER_PIECES as f32).round() as usize).clamp(1, 4 * CORNER_PIECES);
    (0..=pieces).map(move |at| centre + radii * Vec2::from_angle(from + sweep * at as f32 / pieces as f32))
}

/// Less its first point.
pub fn bezier(controls: &[Vec2]) -> impl Iterator<Item = Vec2> {
    (1..=CURVE_PIECES).map(move |at| {
        let mut points = controls.to_vec();
        while points.len() > 1 {
            points = points.windows(2).map(|it| it[0].lerp(it[1], at as f32 / CURVE_PIECES as f32)).collect();
        }
        points[0]
    })
}

/// The Catmull-Rom curve through all of these but the first and the last.
pub fn spline(through: &[Vec2]) -> Vec<Vec2> {
    let mut points = Vec::from_iter(through.get(1).copied());
    for near in through.windows(4) {
        points.extend(bezier(&[
            near[1],
            near[1] + (near[2] - near[0]) / 6.0,
            near[2] - (near[3] - near[1]) / 6.0,
            near[2],
        ]));
    }
    points
}

pub fn pairs(numbers: &[f32]) -> Vec<Vec2> {
    numbers.windows(2).step_by(2).map(Vec2::from_slice).collect()
}

impl Outline {
    pub fn new(mut points: Vec<Vec2>, is_closed: bool) -> Self {
        if points.len() > MOST_PATH_POINTS {
            let kept = |at: usize| points[at * (points.len() - 1) / (MOST_PATH_POINTS - 1)];
            points = (0..MOST_PATH_POINTS).map(kept).collect();
        }
        Self { stroked: points.len().saturating_sub(usize::from(!is_closed)), points }
    }

    /// `mode` is the name of the call's last argument. `None` for a call that draws no outline, or an unknown one.
    pub fn of(name: &str, given: &Given, mode: &str, style: &Style, radians: f32) -> Option<Self> {
        let wanted = if name == "arc" { given.get(..6)? } else { given };
        let numbers: Vec<f32> = wanted.iter().copied().collect::<Option<_>>()?;
        let points = pairs(&numbers);
        Some(match (name, &numbers[..]) {
            ("triangle", [_, _, _, _, _, _]) | ("quad", [_, _, _, _, _, _, _, _]) => Self::new(points, true),
            ("bezier", _) if numbers.len() == 8 => {
                Self::new([points[0]].into_iter().chain(bezier(&points)).collect(), false)
            }
            ("curve", _) if numbers.len() == 8 => Self::new(spline(&points), false),
            ("rect", [_, _, _, _, radii @ ..]) => Self::rounded(style.rect_anchor.area(points[0], points[1]), radii)?,
            ("square", [_, _, side, radii @ ..]) => {
                Self::rounded(style.rect_anchor.area(points[0], Vec2::splat(*side)), radii)?
            }
            ("arc", [_, _, _, _, from, to]) => {
                let (corner, size) = style.ellipse_anchor.area(points[0], points[1]);
                let (centre, sweep) = (corner + size / 2.0, ((to - from) * radians).rem_euclid(TAU));
                let sweep = if sweep < 1e-4 && from != to { TAU } else { sweep };
                let mut outline = Self::new(arc(centre, size / 2.0, from * radians, sweep).collect(), mode == "CHORD");
                if mode != "CHORD" && mode != "OPEN" {
                    outline.points.push(centre);
                    outline.stroked += if mode == "PIE" { 2 } else { 0 };
                }
                outline
            }
            _ => return None,
        })
    }

    /// A corner with no radius of its own has that of the one before.
    fn rounded((corner, size): (Vec2, Vec2), radii: &[f32]) -> Option<Self> {
        let (centre, half, last) = (corner + size / 2.0, size.abs() / 2.0, radii.last()?);
        let mut points = Vec::new();
        for (at, outward) in
            [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)].into_iter().enumerate()
        {
            let radius = radii.get(at).unwrap_or(last).min(half.min_element()).max(0.0);
            let from = (at + 2) as f32 * FRAC_PI_2;
            points.extend(arc(centre + outward * (half - radius), Vec2::splat(radius), from, FRAC_PI_2));
        }
        Some(Self::new(points, true))
    }

    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let points = || self.points.iter().copied();
        points().reduce(Vec2::min).zip(points().reduce(Vec2::max))
    }

    /// For a shader or a texture, whose uvs span its bounds.
    pub fn figure(&self) -> Option<Figure> {
        let (low, high) = self.bounds()?;
        let size = (high - low).max(Vec2::splat(1e-6));
        let corner = |point: &Vec2| Corner { place: point.extend(0.0), uv: (*point - low) / size, ..Corner::default() };
        Some(polygon(self.points.iter().map(corner).collect()))
    }
}
