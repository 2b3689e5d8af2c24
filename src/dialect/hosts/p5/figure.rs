//! p5.js's shapes. assets/preludes/p5.vert makes each shape from a grid.

use super::lens::mirror;
use super::model::Model;
use crate::dialect::Shaders;
use crate::plan::{Binding, Compare, Draw, Geometry, MeshSource, Primitive, Shape, Triangles};
use glam::{Mat4, Vec2, Vec3};

/// It names the prelude's function for the shape.
pub const SHAPE_MACRO: &str = "_FE_SHAPE";

/// The length of the prelude's array for a painted path.
pub const MOST_PATH_POINTS: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Rect,
    /// With its columns and rows, as for the sphere and the torus.
    Plane(u32, u32),
    Ellipse,
    /// Each column is a corner, in order round it.
    Quad {
        corners: Mat4,
        uvs: Mat4,
    },
    Triangles(Box<Triangles>),
    /// One line, as a point for each pixel of a font of this height. It is centred, with y up.
    Text {
        text: String,
        height: f32,
    },
    Sphere(u32, u32),
    /// `tube` is a share of the ring's radius.
    Torus {
        tube: f32,
        detail: (u32, u32),
    },
    /// `top` is 0 for a cone.
    Cylinder {
        top: f32,
    },
    Box,
    Model(MeshSource),
}

pub fn numbers(name: &str, numbers: impl IntoIterator<Item = f32>) -> (String, Binding) {
    (name.into(), Binding::Value(numbers.into_iter().map(f64::from).collect()))
}

fn matrix(name: &str, matrix: Mat4) -> (String, Binding) {
    numbers(name, matrix.to_cols_array())
}

impl Figure {
    /// The uvs are those of `quad()`.
    pub fn quad(corners: [Vec3; 4]) -> Self {
        Self::quad_with_uvs(corners, [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y])
    }

    pub fn quad_with_uvs(corners: [Vec3; 4], uvs: [Vec2; 4]) -> Self {
        let columns = |points: [Vec3; 4]| Mat4::from_cols_array_2d(&points.map(|it| it.extend(0.0).to_array()));
        Self::Quad { corners: columns(corners), uvs: columns(uvs.map(|it| it.extend(0.0))) }
    }

    pub fn function(&self) -> &'static str {
        match self {
            Self::Rect => "_fe_rect",
            Self::Plane(..) => "_fe_plane",
            Self::Ellipse => "_fe_ellipse",
            Self::Quad { .. } => "_fe_quad",
            Self::Sphere(..) => "_fe_sphere",
            Self::Torus { .. } => "_fe_torus",
            Self::Cylinder { .. } => "_fe_cylinder",
            Self::Box | Self::Triangles(_) | Self::Model(_) | Self::Text { .. } => "_fe_mesh",
        }
    }

    fn mesh(&self) -> MeshSource {
        let (shape, segments) = match *self {
            Self::Model(ref mesh) => return mesh.clone(),
            Self::Rect | Self::Quad { .. } => (Shape::Plane, (1, 1)),
            Self::Text { ref text, height } => {
                return MeshSource::Text { text: text.clone(), height, colour: [1.0; 4] };
            }
            Self::Triangles(ref triangles) => return MeshSource::Triangles(triangles.clone()),
            Self::Ellipse => (Shape::Plane, (25, 1)),
            Self::Cylinder { .. } => (Shape::Plane, (24, 5)),
            Self::Plane(columns, rows) | Self::Sphere(columns, rows) | Self::Torus { detail: (columns, rows), .. } => {
                (Shape::Plane, (columns, rows))
            }
            Self::Box => (Shape::Box, (1, 1)),
        };
        MeshSource::Shape { shape, segments: Some(segments), size: None }
    }

    /// Gives a draw this shape, at its place on a canvas of this size. What lies flat on the canvas stretches
    /// with the picture, and all else stands before the camera.
    pub fn place(&self, draw: &mut Draw<Shaders>, place: &Model, canvas: Vec2) {
        let model = place.matrix;
        place.give_moves(draw);
        if place.baked != Mat4::IDENTITY {
            draw.uniforms.push(matrix("_fe_baked", place.baked));
            draw.shaders.defines.push(("_FE_BAKED".into(), "1".into()));
        }
        let (transform, lens) = (mirror() * model, place.lens);
        let is_four_corners = matches!(self, Self::Rect | Self::Plane(1, 1) | Self::Quad { .. });
        let is_thin = match self {
            Self::Triangles(triangles) => triangles.positions.iter().all(|it| it.z == 0.0),
            other => is_four_corners || matches!(other, Self::Ellipse | Self::Text { .. }),
        };
        let stays_level = model.x_axis.z == 0.0 && model.y_axis.z == 0.0 && place.turns_within_canvas();
        let is_flat = is_thin && stays_level && place.baked == Mat4::IDENTITY && lens.faces_canvas();
        draw.geometry = if is_flat && is_four_corners { Geometry::FullScreen } else { self.mesh().into() };
        if is_flat || !lens.is_usual() && !matches!(self, Self::Model(_)) {
            draw.uniforms.extend([matrix("_fe_view", lens.view()), matrix("_fe_projection", lens.projection(canvas))]);
        }
        if is_flat {
            draw.uniforms.push(matrix("_fe_model", transform));
        } else {
            draw.transform = transform;
            draw.state.depth_test = Compare::LessEqual;
            draw.state.depth_write = true;
        }
        match *self {
            Self::Quad { corners, uvs } => {
                draw.uniforms.extend([matrix("_fe_corners", corners), matrix("_fe_cornerUvs", uvs)]);
            }
            Self::Triangles(ref triangles) if !triangles.colours.is_empty() => {
                draw.shaders.defines.push(("_FE_COLOURED".into(), "1".into()));
            }
            Self::Text { .. } => {
                draw.state.primitive = Some(Primitive::Points);
                draw.shaders.defines.push(("_FE_TEXT".into(), "1".into()));
            }
            Self::Torus { tube, .. } | Self::Cylinder { top: tube } => {
                draw.uniforms.push(("_fe_tube".into(), Binding::Value(vec![tube.into()])));
            }
            _ => {}
        }
    }
}
