//! p5.js's camera.

use crate::plan::Camera;
use glam::camera::rh::proj::opengl::perspective;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec2, Vec3};

/// How far the default camera stands from the canvas.
pub const EYE: f32 = 800.0;

/// What `camera()`, `perspective()` and `ortho()` set, with y down.
#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    /// `None` makes the canvas one unit to a pixel.
    pub projection: Option<Mat4>,
    /// How far the default camera stands from this canvas.
    pub distance: f32,
}

impl Default for Lens {
    fn default() -> Self {
        Self::usual(EYE)
    }
}

/// Vertical, in radians, for a canvas of this height.
pub fn field_of_view(height: f32, distance: f32) -> f32 {
    2.0 * (height / 2.0 / distance).atan()
}

/// The near and far planes of a default camera at this distance.
pub fn clip(distance: f32) -> (f32, f32) {
    (0.1 * distance, 10.0 * distance)
}

/// The default one, as a camera that the user can orbit.
pub fn camera(height: f32, distance: f32) -> Camera {
    let fov = field_of_view(height, distance).to_degrees();
    Camera { pose: Some((Vec3::Z * distance, Vec3::ZERO)), fov, clip: Some(clip(distance)), ..Camera::default() }
}

/// Between p5.js's axes and Fescue's, either way.
pub fn mirror() -> Mat4 {
    Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0))
}

impl Lens {
    pub fn usual(distance: f32) -> Self {
        Self { eye: Vec3::Z * distance, target: Vec3::ZERO, up: Vec3::Y, projection: None, distance }
    }

    pub fn is_usual(&self) -> bool {
        *self == Self::usual(self.distance)
    }

    pub fn faces_canvas(&self) -> bool {
        self.eye.truncate() == self.target.truncate()
    }

    /// With y up.
    pub fn view(&self) -> Mat4 {
        mirror() * look_at_mat4(self.eye, self.target, self.up) * mirror()
    }

    pub fn projection(&self, canvas: Vec2) -> Mat4 {
        let (near, far) = clip(self.distance);
        let usual = || perspective(field_of_view(canvas.y, self.distance), canvas.x / canvas.y, near, far);
        self.projection.unwrap_or_else(usual)
    }
}
