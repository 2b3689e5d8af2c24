//! p5.js's camera.

use crate::plan::Camera;
use glam::camera::rh::proj::opengl::perspective;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec2, Vec3};

/// How far the default camera stands from the canvas.
pub const EYE: f32 = 800.0;
pub const CLIP: (f32, f32) = (0.1 * EYE, 10.0 * EYE);

/// What `camera()`, `perspective()` and `ortho()` set, with y down.
#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    /// `None` makes the canvas one unit to a pixel.
    pub projection: Option<Mat4>,
}

impl Default for Lens {
    fn default() -> Self {
        Self { eye: Vec3::Z * EYE, target: Vec3::ZERO, up: Vec3::Y, projection: None }
    }
}

/// Vertical, in radians, for a canvas of this height.
pub fn field_of_view(height: f32) -> f32 {
    2.0 * (height / 2.0 / EYE).atan()
}

/// The default one, as a camera that the user can orbit.
pub fn camera(height: f32) -> Camera {
    let fov = field_of_view(height).to_degrees();
    Camera { pose: Some((Vec3::Z * EYE, Vec3::ZERO)), fov, clip: Some(CLIP), ..Camera::default() }
}

/// Between p5.js's axes and Fescue's, either way.
pub fn mirror() -> Mat4 {
    Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0))
}

impl Lens {
    pub fn faces_canvas(&self) -> bool {
        self.eye.truncate() == self.target.truncate()
    }

    /// With y up.
    pub fn view(&self) -> Mat4 {
        mirror() * look_at_mat4(self.eye, self.target, self.up) * mirror()
    }

    pub fn projection(&self, canvas: Vec2) -> Mat4 {
        self.projection.unwrap_or_else(|| perspective(field_of_view(canvas.y), canvas.x / canvas.y, CLIP.0, CLIP.1))
    }
}
