//! The view: a plan's [`Camera`], moved by the user's [`Orbit`].
//!
//! The sums are done in a right-handed world. A left-handed one is mirrored in z on the way in,
//! so that a drag turns both the same way on screen.

use super::Bounds;
use crate::plan::{Camera, Draw};
use glam::camera::rh::{proj::opengl::perspective, view::look_to_mat4};
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_PI_2, TAU};

/// Just short of straight up, where the view would have no sideways.
const STEEPEST: f32 = FRAC_PI_2 - 1e-3;

/// How far the user has moved from the plan's camera. It survives a change of scene or mesh size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Orbit {
    /// Radians.
    yaw: f32,
    pitch: f32,
    /// Doublings of the distance.
    away: f32,
    /// The shift of the target, in units of the camera's own distance.
    shift: Vec3,
    /// Frame the meshes even where the camera has a pose.
    framed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub view: Mat4,
    pub projection: Mat4,
    /// In world space.
    pub eye: Vec3,
    pub target: Vec3,
    pub near: f32,
    pub far: f32,
}

impl View {
    /// Puts each run of [sorted](Draw::sort) draws in order from far to near, by the centres of their meshes.
    /// The sort is stable, so the passes of one material stay in their order.
    pub fn sort_draws<'a, T>(&self, items: &mut [T], time: f64, parts: impl Fn(&T) -> (&'a Draw, Option<Bounds>)) {
        let group = |item: &T| parts(item).0.sort;
        let depth = |item: &T| {
            let (draw, bounds) = parts(item);
            (self.view * draw.transform_at(time)).transform_point3(bounds.unwrap_or_default().centre()).z
        };
        for run in items.chunk_by_mut(|a, b| group(a).is_some() && group(a) == group(b)) {
            run.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        }
    }

    /// Takes a model's normals into view space.
    pub fn normal_matrix(&self, model: Mat4) -> Mat4 {
        Mat4::from_mat3(Mat3::from_mat4(inverse(self.view * model)).transpose())
    }
}

impl Bounds {
    /// What the camera frames where there is no mesh.
    pub const UNIT: Self = Self { min: Vec3::NEG_ONE, max: Vec3::ONE };

    /// A draw's mesh in the world, wherever its keys take it.
    pub fn along_keys(self, draw: &Draw) -> Self {
        let boxes = draw.key_transforms().into_iter().map(|transform| self.transformed(transform));
        boxes.reduce(|all, next| all.union(next)).unwrap_or(self)
    }
}

/// An object scaled flat has no inverse, and gets the identity.
pub fn inverse(matrix: Mat4) -> Mat4 {
    matrix.try_inverse().unwrap_or(Mat4::IDENTITY)
}

impl Orbit {
    /// Shows every mesh, from the camera's side.
    pub fn framing() -> Self {
        Self { framed: true, ..Self::default() }
    }

    /// Turns the scene with the pointer. `delta` is in picture heights, y down.
    pub fn drag(&mut self, delta: Vec2, camera: &Camera) {
        let (_, pitch) = angles(camera);
        self.yaw = (self.yaw - delta.x * TAU / 2.0) % TAU;
        self.pitch = (pitch + self.pitch + delta.y * TAU / 2.0).clamp(-STEEPEST, STEEPEST) - pitch;
    }

    /// Slides the scene with the pointer. `delta` is in picture heights, y down.
    pub fn pan(&mut self, delta: Vec2, camera: &Camera) {
        let height = 2.0 * half_height(camera) * self.away.exp2();
        self.shift += self.rotation(camera) * Vec3::new(-delta.x, delta.y, 0.0) * height;
    }

    /// A factor above 1 comes closer.
    pub fn zoom(&mut self, factor: f32) {
        if factor > 0.0 {
            self.away = (self.away - factor.log2()).clamp(-10.0, 10.0);
        }
    }

    /// `bounds` holds the undeformed meshes, in world space. assets/player/view.js does the same sums.
    pub fn view(&self, camera: &Camera, bounds: Option<Bounds>, aspect: f32) -> View {
        let mirror = mirror(camera);
        let bounds = bounds.unwrap_or(Bounds::UNIT).transformed(Mat4::from_scale(mirror));
        let (target, distance) = match camera.pose.filter(|_| !self.framed) {
            Some((eye, target)) => (target * mirror, eye.distance(target)),
            None => (bounds.centre(), distance_to_fit(bounds, camera, aspect)),
        };
        let distance = if distance.is_normal() { distance } else { 1.0 };
        let target = target + self.shift * distance;
        let backwards = self.rotation(camera) * Vec3::Z;
        let distance = distance * self.away.exp2();
        let eye = target + backwards * distance;
        // A vertex shader may move things far outside the bounds, and the far plane costs no precision.
        let reach = eye.distance(bounds.centre()) + bounds.radius() + distance;
        let (near, far) = camera.clip.unwrap_or((distance / 100.0, reach * 100.0));
        View {
            view: look_to_mat4(eye, -backwards, Vec3::Y) * Mat4::from_scale(mirror),
            projection: perspective(2.0 * half_height(camera).atan(), aspect, near, far),
            eye: eye * mirror,
            target: target * mirror,
            near,
            far,
        }
    }

    fn rotation(&self, camera: &Camera) -> Quat {
        let (yaw, pitch) = angles(camera);
        Quat::from_rotation_y(yaw + self.yaw + camera.turn.to_radians())
            * Quat::from_rotation_x(-(pitch + self.pitch).clamp(-STEEPEST, STEEPEST))
    }
}

fn mirror(camera: &Camera) -> Vec3 {
    Vec3::new(1.0, 1.0, if camera.left_handed { -1.0 } else { 1.0 })
}

/// Half the height that is seen at a distance of 1.
fn half_height(camera: &Camera) -> f32 {
    (camera.fov.to_radians() / 2.0).tan()
}

/// The yaw and pitch of the eye, seen from the target.
fn angles(camera: &Camera) -> (f32, f32) {
    let direction = camera.pose.map_or(camera.direction, |(eye, target)| eye - target);
    let direction = (direction * mirror(camera)).normalize_or(Vec3::Z);
    // Adding 0 turns a mirrored -0 into 0, which keeps a view from straight above upright.
    (direction.x.atan2(direction.z + 0.0), direction.y.clamp(-1.0, 1.0).asin())
}

/// The least distance from the centre at which every corner is in the picture.
fn distance_to_fit(bounds: Bounds, camera: &Camera, aspect: f32) -> f32 {
    // A turn keeps its distance.
    let to_view = Orbit::default().rotation(&Camera { turn: 0.0, ..*camera }).inverse();
    let slope = Vec2::new(aspect, 1.0) * half_height(camera) / camera.margin;
    let needed = bounds.corners().map(|corner| {
        let corner = to_view * (corner - bounds.centre());
        corner.z + (corner.truncate().abs() / slope).max_element()
    });
    needed.into_iter().fold(0.0, f32::max)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{vec2, vec3};

    fn on_screen(view: &View, point: Vec3) -> Vec2 {
        (view.projection * view.view).project_point3(point).truncate()
    }

    #[test]
    fn a_framed_plane_touches_the_narrow_side() {
        let bounds = Bounds { min: vec3(10.0, 0.0, 0.0), max: vec3(14.0, 4.0, 0.0) };
        let view = Orbit::default().view(&Camera { margin: 1.0, ..Camera::default() }, Some(bounds), 0.5);
        assert!(on_screen(&view, bounds.max).abs_diff_eq(vec2(1.0, 0.5), 1e-4));
    }

    #[test]
    fn a_pose_is_kept_in_both_worlds() {
        for (left_handed, side) in [(false, -1.0), (true, 1.0)] {
            let eye = vec3(0.0, 0.0, -5.0);
            let camera = Camera { pose: Some((eye, Vec3::ZERO)), fov: 90.0, left_handed, ..Camera::default() };
            let view = Orbit::default().view(&camera, None, 1.0);
            assert!(view.eye.abs_diff_eq(eye, 1e-4));
            assert!(on_screen(&view, vec3(5.0, 5.0, 0.0)).abs_diff_eq(vec2(side, 1.0), 1e-4));
        }
    }

    #[test]
    fn the_scene_follows_the_pointer() {
        for left_handed in [false, true] {
            let camera = Camera { direction: vec3(1.0, 1.0, 2.0), left_handed, ..Camera::default() };
            let mut orbit = Orbit::default();
            orbit.zoom(2.0);
            orbit.pan(vec2(0.25, 0.1), &camera);
            assert!(on_screen(&orbit.view(&camera, None, 1.0), Vec3::ZERO).abs_diff_eq(vec2(0.5, -0.2), 1e-4));

            let mut orbit = Orbit::default();
            orbit.drag(vec2(0.05, 0.05), &camera);
            let front = on_screen(&orbit.view(&camera, None, 1.0), camera.direction.normalize());
            assert!(front.x > 0.01 && front.y < -0.01, "{front}");
        }
    }

    #[test]
    fn a_single_point_from_straight_above_has_a_view() {
        let camera = Camera { direction: Vec3::Y, ..Camera::default() };
        let view = Orbit::default().view(&camera, Some(Bounds::default()), 1.0);
        assert!(view.view.is_finite() && view.projection.is_finite());
    }
}
