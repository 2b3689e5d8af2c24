//! p5.js's shapes, movements and cameras, from the numbers of their calls.

use super::pen::Style;
use crate::dialect::hosts::p5::figure::Figure;
use crate::dialect::hosts::p5::lens::{self, Lens};
use glam::camera::rh::proj::opengl::{orthographic, perspective};
use glam::{Mat4, Vec2, Vec3, vec2, vec3};

const MOST_DETAIL: f32 = 512.0;

/// The arguments of a call. One that is not known is `None`.
pub type Given = [Option<f32>];

/// Gives the argument at an index, or the default if it is left out or not known.
pub fn with_defaults(given: &Given) -> impl Fn(usize, f32) -> f32 {
    |index, default| given.get(index).copied().flatten().unwrap_or(default)
}

/// What the first four arguments of a shape mean.
#[derive(Clone, Copy)]
pub enum Anchor {
    Corner,
    Corners,
    Centre,
    Radius,
}

impl Anchor {
    pub fn named(mode: &str) -> Self {
        match mode {
            "CORNERS" => Self::Corners,
            "CENTER" => Self::Centre,
            "RADIUS" => Self::Radius,
            _ => Self::Corner,
        }
    }

    /// The top left corner, and the size.
    pub fn area(self, first: Vec2, second: Vec2) -> (Vec2, Vec2) {
        match self {
            Self::Corner => (first, second),
            Self::Corners => (first, second - first),
            Self::Centre => (first - second / 2.0, second),
            Self::Radius => (first - second, 2.0 * second),
        }
    }
}

/// The matrix that takes the unit square to a rectangle.
pub fn rectangle(corner: Vec2, size: Vec2) -> Mat4 {
    Mat4::from_translation(corner.extend(0.0)) * Mat4::from_scale(size.extend(1.0))
}

/// A shape, and the matrix that gives it its size.
pub fn figure(name: &str, given: &Given, style: &Style, extent: Vec2) -> Option<(Figure, Mat4)> {
    let or = with_defaults(given);
    let detail = |index: usize, default: f32| or(index, default).clamp(1.0, MOST_DETAIL) as u32;
    let scale = |x: f32, y: f32, z: f32| Mat4::from_scale(vec3(x, y, z));
    let first = or(0, 50.0);
    let size = if given.len() == 3 || name == "square" {
        Vec2::splat(or(2, extent.y))
    } else {
        vec2(or(2, extent.x), or(3, extent.y))
    };
    let area = |anchor: Anchor| {
        let (corner, size) = anchor.area(vec2(or(0, 0.0), or(1, 0.0)), size);
        rectangle(corner, size)
    };
    Some(match name {
        "rect" | "square" => (Figure::Rect, area(style.rect_anchor)),
        "ellipse" | "circle" => (Figure::Ellipse, area(style.ellipse_anchor)),
        "plane" if given.first() == Some(&None) => (Figure::Plane(1, 1), scale(extent.x, extent.y, 1.0)),
        "plane" => (Figure::Plane(detail(2, 1.0), detail(3, 1.0)), scale(first, or(1, first), 1.0)),
        "quad" => {
            let axes = if given.len() < 12 { 2 } else { 3 };
            let point = |at: usize| vec3(or(at, 0.0), or(at + 1, 0.0), if axes == 3 { or(at + 2, 0.0) } else { 0.0 });
            (Figure::quad([0, 1, 2, 3].map(|corner| point(corner * axes))), Mat4::IDENTITY)
        }
        "triangle" => (Figure::quad([0, 2, 4, 4].map(|at| vec3(or(at, 0.0), or(at + 1, 0.0), 0.0))), Mat4::IDENTITY),
        "sphere" => (Figure::Sphere(detail(1, 24.0), detail(2, 16.0)), scale(first, first, first)),
        "ellipsoid" => (Figure::Sphere(detail(3, 24.0), detail(4, 16.0)), scale(first, or(1, first), or(2, first))),
        "torus" => {
            let detail = (detail(2, 24.0), detail(3, 16.0));
            (Figure::Torus { tube: or(1, 10.0) / first, detail }, scale(first, first, first))
        }
        "cylinder" | "cone" => {
            (Figure::Cylinder { top: f32::from(name == "cylinder") }, scale(first, or(1, first), first))
        }
        "box" => (Figure::Box, scale(first, or(1, first), or(2, or(1, first)))),
        _ => return None,
    })
}

/// What a call multiplies the model matrix by. `radians` is how many are in the sketch's unit of angles.
pub fn movement(name: &str, given: &Given, radians: f32) -> Option<Mat4> {
    let or = with_defaults(given);
    let angle = or(0, 0.0) * radians;
    Some(match name {
        "translate" => Mat4::from_translation(vec3(or(0, 0.0), or(1, 0.0), or(2, 0.0))),
        "scale" if given.len() == 1 => Mat4::from_scale(Vec3::splat(or(0, 1.0))),
        "scale" => Mat4::from_scale(vec3(or(0, 1.0), or(1, 1.0), or(2, 1.0))),
        _ => Mat4::from_axis_angle(rotation_axis(name, given)?, angle),
    })
}

/// `None` for a call that is no rotation.
pub fn rotation_axis(name: &str, given: &Given) -> Option<Vec3> {
    Some(match (name, given) {
        ("rotateX", _) => Vec3::X,
        ("rotateY", _) => Vec3::Y,
        ("rotate", &[_, Some(x), Some(y), Some(z)]) => vec3(x, y, z).normalize_or(Vec3::Z),
        ("rotate" | "rotateZ", _) => Vec3::Z,
        _ => return None,
    })
}

/// The camera after a call that sets it. `None` for any other call, and for one that leaves nothing to see.
pub fn aimed(old: Lens, name: &str, given: &Given, extent: Vec2, radians: f32) -> Option<Lens> {
    let or = with_defaults(given);
    let point = |at: usize, usual: Vec3| vec3(or(at, usual.x), or(at + 1, usual.y), or(at + 2, usual.z));
    let (usual, half, (near, far)) = (Lens::usual(old.distance), extent / 2.0, lens::clip(old.distance));
    let new = match name {
        "camera" => Lens { eye: point(0, usual.eye), target: point(3, usual.target), up: point(6, usual.up), ..old },
        "setPosition" => Lens { eye: point(0, old.eye), target: old.target + point(0, old.eye) - old.eye, ..old },
        "lookAt" => Lens { target: point(0, old.target), ..old },
        "perspective" if given.is_empty() => Lens { projection: None, ..old },
        "perspective" => {
            let fov = or(0, lens::field_of_view(extent.y, old.distance) / radians) * radians;
            let projection = perspective(fov, or(1, half.x / half.y), or(2, near), or(3, far));
            Lens { projection: Some(projection), ..old }
        }
        "ortho" => {
            let (near, far) = (or(4, 0.0), or(5, extent.max_element() + old.distance));
            let projection = orthographic(or(0, -half.x), or(1, half.x), or(2, -half.y), or(3, half.y), near, far);
            Lens { projection: Some(projection), ..old }
        }
        _ => return None,
    };
    (new.view().is_finite() && new.projection(extent).is_finite() && !given.contains(&None)).then_some(new)
}
