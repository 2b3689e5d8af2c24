//! p5.js's shapes, and its camera. assets/preludes/p5.vert makes each shape from a grid.

use crate::dialect::Shaders;
use crate::plan::{Binding, Camera, Compare, Draw, Geometry, MeshSource, Shape};
use glam::camera::rh::proj::opengl::perspective;
use glam::{Mat4, Vec2, Vec3};

/// It names the prelude's function for the shape.
pub const SHAPE_MACRO: &str = "_FE_SHAPE";

const EYE: f32 = 800.0;
const CLIP: (f32, f32) = (0.1 * EYE, 10.0 * EYE);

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

/// A shape's place, which may turn as the clock runs, and follow the pointer.
#[derive(Clone, Default)]
pub struct Model {
    /// At time 0.
    pub matrix: Mat4,
    /// For each turn: the matrix that stood before it, and its axis times its radians in a second.
    turns: Vec<(Mat4, Vec3)>,
    /// How far it moves as the pointer crosses the picture, to the right and downward.
    travel: [Vec3; 2],
}

impl Model {
    const MOST_TURNS: usize = 4;

    pub fn times(mut self, matrix: Mat4) -> Self {
        self.matrix *= matrix;
        self
    }

    pub fn keep_turning(&mut self, speed: Vec3) {
        if self.turns.len() < Self::MOST_TURNS && speed != Vec3::ZERO && self.matrix.determinant().is_normal() {
            self.turns.push((self.matrix, speed));
        }
    }

    /// `distances` are along its own axes, as they are now.
    pub fn follow_pointer(&mut self, distances: Vec2) {
        self.travel[0] += self.matrix.x_axis.truncate() * distances.x;
        self.travel[1] += self.matrix.y_axis.truncate() * distances.y;
    }

    /// The same, within another frame.
    pub fn within(&self, frame: Mat4) -> Self {
        let turns = self.turns.iter().map(|(before, speed)| (frame * *before, *speed)).collect();
        Self { matrix: frame * self.matrix, turns, travel: self.travel.map(|it| frame.transform_vector3(it)) }
    }

    fn give_turns(&self, draw: &mut Draw<Shaders>) {
        let frames = self.turns.iter().flat_map(|(before, _)| before.to_cols_array()).map(f64::from).collect();
        let speeds = self.turns.iter().flat_map(|(_, speed)| speed.to_array()).map(f64::from).collect();
        draw.uniforms.push(("_fe_turnFrames".into(), Binding::Value(frames)));
        draw.uniforms.push(("_fe_turnSpeeds".into(), Binding::Value(speeds)));
        draw.shaders.defines.push(("_FE_TURNS".into(), self.turns.len().to_string()));
    }
}

/// The camera with which a canvas of this height is one unit to a pixel.
pub fn camera(height: f32) -> Camera {
    let fov = 2.0 * (height / 2.0 / EYE).atan().to_degrees();
    Camera { pose: Some((Vec3::Z * EYE, Vec3::ZERO)), fov, clip: Some(CLIP), ..Camera::default() }
}

fn matrix(name: &str, matrix: Mat4) -> (String, Binding) {
    (name.into(), Binding::Value(matrix.to_cols_array().map(f64::from).into()))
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
            Self::Box | Self::Model(_) => "_fe_mesh",
        }
    }

    fn mesh(&self) -> MeshSource {
        let (shape, segments) = match *self {
            Self::Model(ref mesh) => return mesh.clone(),
            Self::Rect | Self::Quad { .. } => (Shape::Plane, (1, 1)),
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
        if !place.turns.is_empty() {
            place.give_turns(draw);
        }
        if place.travel != [Vec3::ZERO; 2] {
            let travel = place.travel.iter().flat_map(Vec3::to_array).map(f64::from).collect();
            draw.uniforms.push(("_fe_travel".into(), Binding::Value(travel)));
            draw.shaders.defines.push(("_FE_FOLLOWS".into(), "1".into()));
        }
        let transform = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * model;
        let is_four_corners = matches!(self, Self::Rect | Self::Plane(1, 1) | Self::Quad { .. });
        let stays_level = model.x_axis.z == 0.0 && model.y_axis.z == 0.0 && place.turns.is_empty();
        let is_flat = (is_four_corners || *self == Self::Ellipse) && stays_level;
        draw.geometry = if is_flat && is_four_corners { Geometry::FullScreen } else { self.mesh().into() };
        if is_flat {
            let projection = perspective(camera(canvas.y).fov.to_radians(), canvas.x / canvas.y, CLIP.0, CLIP.1);
            let view = Mat4::from_translation(Vec3::NEG_Z * EYE);
            draw.uniforms.extend([
                matrix("_fe_model", transform),
                matrix("_fe_view", view),
                matrix("_fe_projection", projection),
            ]);
        } else {
            draw.transform = transform;
            draw.state.depth_test = Compare::LessEqual;
            draw.state.depth_write = true;
        }
        match *self {
            Self::Quad { corners, uvs } => {
                draw.uniforms.extend([matrix("_fe_corners", corners), matrix("_fe_cornerUvs", uvs)]);
            }
            Self::Torus { tube, .. } | Self::Cylinder { top: tube } => {
                draw.uniforms.push(("_fe_tube".into(), Binding::Value(vec![tube.into()])));
            }
            _ => {}
        }
    }
}
