//! What a plan's keys move, and where each such thing is at a time.
//!
//! Beside each curve, the plan holds the value of its first key, for whatever needs no time.
//! assets/player/motion.js does the same sums for exported pages.

use super::{Camera, Curve, Draw, Light, Lights, Plan};
use glam::{EulerRot, Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::f32::consts::{PI, TAU};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneMotion {
    pub camera: Option<CameraMotion>,
    /// By the index of the light. Empty where none moves.
    pub lights: Vec<LightMotion>,
    pub ambient: Option<Curve>,
    /// The background, and the colours that passes clear to.
    pub clears: Vec<ClearMotion>,
}

/// It names no pass, since hosts add passes of their own among a scene's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClearMotion {
    /// As [`Pass::targets`](super::Pass::targets).
    pub targets: Vec<usize>,
    pub colour: Curve,
}

impl ClearMotion {
    /// What the pass's [`clear`](super::Pass::clear) is.
    pub fn start(&self) -> [f32; 4] {
        floats(self.colour.start())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CameraMotion {
    /// As [`Camera::pose`].
    pub pose: Option<(Curve, Curve)>,
    /// Between its keys the eye goes round the point that it looks at, and not in a straight line.
    pub arc: bool,
    pub fov: Curve,
    pub turn: Curve,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LightMotion {
    pub position: Curve,
    pub colour: Curve,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DrawMotion {
    /// Takes the place of [`Draw::transform`].
    pub place: Option<PlaceMotion>,
    /// Until a plan is emitted: the keyed uniforms and constants, whose bindings hold their first keys.
    /// From then on each is an [`Input::Keyed`](super::Input::Keyed).
    pub values: Vec<(String, Curve)>,
    /// Until a plan is emitted: the uniforms that stand for constants which a controller or an input moves.
    pub lifted: Vec<(String, super::Binding)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceMotion {
    pub position: Curve,
    /// Degrees.
    pub rotation: Curve,
    pub scale: Curve,
}

/// The first three numbers, padded with 0.
pub fn vector_of(numbers: &[f64]) -> Vec3 {
    Vec3::from_array(floats(numbers))
}

fn floats<const N: usize>(numbers: &[f64]) -> [f32; N] {
    std::array::from_fn(|at| numbers.get(at).map_or(0.0, |it| *it as f32))
}

impl PlaceMotion {
    fn curves(&self) -> [&Curve; 3] {
        [&self.position, &self.rotation, &self.scale]
    }

    pub fn moves(&self) -> bool {
        self.curves().iter().any(|curve| curve.moves())
    }

    /// Scales, then turns as three.js does (z first, x last), then moves.
    pub fn at(&self, time: f64) -> Mat4 {
        let [position, rotation, scale] = self.curves().map(|curve| vector_of(&curve.at(time)));
        let [x, y, z] = rotation.to_array().map(f32::to_radians);
        Mat4::from_scale_rotation_translation(scale, Quat::from_euler(EulerRot::XYZ, x, y, z), position)
    }
}

impl CameraMotion {
    pub fn moves(&self) -> bool {
        self.fov.moves() || self.turn.moves() || self.pose.iter().any(|(eye, target)| eye.moves() || target.moves())
    }

    pub fn at(&self, time: f64, camera: Camera) -> Camera {
        let ([fov], [turn]) = (floats(&self.fov.at(time)), floats(&self.turn.at(time)));
        let pose = self.pose.as_ref().map(|(eye, target)| {
            let target_at = |time| vector_of(&target.at(time));
            let eye = match eye.segment(time) {
                Some((from, to, share)) if self.arc && from.time < to.time => {
                    let [from, to] = [from, to].map(|key| vector_of(&key.value) - target_at(key.time));
                    target_at(time) + along_arc(from, to, share as f32)
                }
                _ => vector_of(&eye.at(time)),
            };
            (eye, target_at(time))
        });
        Camera { pose, fov, turn, ..camera }
    }
}

/// Mixes the angles and the lengths of two offsets, going the shorter way round the y axis.
fn along_arc(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    let polar = |it: Vec3| Vec3::new(it.x.atan2(it.z), it.y.atan2(it.x.hypot(it.z)), it.length());
    let (from, mut to) = (polar(from), polar(to));
    to.x = from.x + (to.x - from.x + PI).rem_euclid(TAU) - PI;
    let [yaw, pitch, length] = from.lerp(to, share).to_array();
    Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos()) * length
}

impl LightMotion {
    pub fn at(&self, time: f64) -> Light {
        Light { position: vector_of(&self.position.at(time)), colour: vector_of(&self.colour.at(time)) }
    }
}

impl<S> Draw<S> {
    pub fn transform_at(&self, time: f64) -> Mat4 {
        self.motion.place.as_ref().map_or(self.transform, |place| place.at(time))
    }

    /// Its transform at each of its keys. A camera that frames them all stands still while the object moves.
    pub fn key_transforms(&self) -> Vec<Mat4> {
        let Some(place) = &self.motion.place else { return vec![self.transform] };
        place.curves().into_iter().flat_map(|curve| &curve.keys).map(|key| place.at(key.time)).collect()
    }
}

impl<S> Plan<S> {
    pub fn camera_at(&self, time: f64) -> Camera {
        self.motion.camera.as_ref().map_or(self.camera, |motion| motion.at(time, self.camera))
    }

    pub fn lights_at(&self, time: f64) -> Lights {
        let mut lights = self.lights.clone();
        for (light, motion) in lights.lights.iter_mut().zip(&self.motion.lights) {
            *light = motion.at(time);
        }
        if let Some(ambient) = &self.motion.ambient {
            lights.ambient = vector_of(&ambient.at(time));
        }
        lights
    }

    pub fn clear_keys(&self, pass: usize) -> Option<&Curve> {
        let pass = &self.passes[pass];
        let is_its_own =
            |it: &&ClearMotion| it.targets == pass.targets && (it.targets.is_empty() || pass.clear == Some(it.start()));
        self.motion.clears.iter().find(is_its_own).map(|it| &it.colour)
    }

    /// [`Pass::clear`](super::Pass::clear), with its keys.
    pub fn clear_at(&self, pass: usize, time: f64) -> Option<[f32; 4]> {
        self.clear_keys(pass).map(|colour| floats(&colour.at(time))).or(self.passes[pass].clear)
    }

    /// Whether keys move the camera, a light, the background or an object.
    pub fn is_keyed(&self) -> bool {
        *self.motion != SceneMotion::default() || self.draws().any(|(_, draw)| draw.motion.place.is_some())
    }
}
