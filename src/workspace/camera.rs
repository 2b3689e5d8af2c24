//! Writes the view that the user has found into the scene's camera.

use super::Workspace;
use super::keys::key_edit;
use super::motion::{MotionError, Outcome};
use crate::asset::camera::Orbit;
use crate::plan::{Binding, Input};
use crate::scene::edit::{self, Address, Edit};
use glam::{Quat, Vec3};

/// Of a new turntable.
const SECONDS_A_TURN: f64 = 8.0;

fn field(name: &str) -> Address {
    Address::root().field("camera").field(name)
}

impl Workspace {
    pub(super) fn keep_view(&mut self, key: bool) -> Outcome {
        let pose = self.shown_pose()?;
        let is_keyed = key || self.camera_has_keys();
        let edits = self.pose_edits(pose, is_keyed);
        self.edit_motion(edits, None)?;
        self.motion.view_kept_at = Some(self.files().version());
        Ok(Some(match is_keyed {
            true => format!("The camera has this view at {} s.", self.clock().time),
            false => "This view is now the scene's camera.".into(),
        }))
    }

    pub(super) fn make_turntable(&mut self) -> Outcome {
        let mut edits = match self.shown_pose() {
            Ok(pose) if self.viewpoint().orbit != Orbit::default() && !self.camera_has_keys() => {
                self.pose_edits(pose, false)
            }
            Ok(_) | Err(MotionError::CapturedCamera) => Vec::new(),
            Err(error) => return Err(error),
        };
        let keeps_view = !edits.is_empty();
        edits.push(Edit::Set(field("turn"), format!("Keys([(0, 0), ({SECONDS_A_TURN}, 360)], Loop)")));
        self.edit_motion(edits, None)?;
        self.motion.view_kept_at = keeps_view.then(|| self.files().version());
        self.project.clock.time = 0.0;
        self.project.clock.paused = false;
        Ok(Some(format!("The camera goes round in {SECONDS_A_TURN} s. Drag its last key to change that.")))
    }

    /// Ends the user's orbit once the plan has its view. Any sooner, the old camera would show for a moment.
    pub(super) fn follow_kept_view(&mut self) {
        let built = self.project.plans.newest_runnable().map(|entry| entry.analysis.source.version);
        if self.motion.view_kept_at.take_if(|kept| built.is_none_or(|built| built >= *kept)).is_some() {
            self.project.viewpoint.orbit = Orbit::default();
        }
    }

    /// The value of the camera's `position` between two keys, which `arc` takes off the straight line.
    pub(super) fn eye_on_its_way(&self, address: &Address) -> Option<Vec<f64>> {
        if *address != field("position") {
            return None;
        }
        let entry = self.project.plans.newest_runnable()?;
        let (eye, _) = entry.prepared.as_ref()?.plan.camera_at(self.clock().time).pose?;
        Some(eye.as_dvec3().to_array().into())
    }

    fn camera_has_keys(&self) -> bool {
        ["position", "look_at"].iter().any(|name| self.tracks().at(&field(name)).is_some())
    }

    /// The eye and its target, less the camera's `turn`.
    fn shown_pose(&self) -> Result<[Vec<f64>; 2], MotionError> {
        let frame = self.output().frame.as_ref().filter(|frame| frame.uses.camera).ok_or(MotionError::NoCamera)?;
        let plan = &self.running_plan().and_then(|entry| entry.prepared.as_ref()).ok_or(MotionError::NoCamera)?.plan;
        let mut bindings = plan.draws().flat_map(|(_, draw)| &draw.uniforms);
        if bindings.any(|(_, it)| matches!(it, Binding::Input { input: Input::Orbiting(_), .. })) {
            return Err(MotionError::CapturedCamera);
        }
        let ((eye, target), camera) = (frame.pose, plan.camera_at(frame.of.time));
        let back = if camera.left_handed { camera.turn } else { -camera.turn };
        let eye = target + Quat::from_rotation_y(back.to_radians()) * (eye - target);
        // Enough digits to be within a fraction of a pixel.
        let steps = 10f64.powf(4.0 - f64::from(eye.distance(target)).log10().floor());
        let rounded = |point: Vec3| point.as_dvec3().to_array().map(|it| (it * steps).round() / steps).into();
        Ok([eye, target].map(rounded))
    }

    fn pose_edits(&mut self, [eye, target]: [Vec<f64>; 2], is_keyed: bool) -> Vec<Edit> {
        let pose = [(field("position"), eye), (field("look_at"), target)];
        if !is_keyed {
            return pose.map(|(address, point)| Edit::Set(address, edit::numbers(&point))).into();
        }
        let (time, tracks) = (self.stop_for_key(), self.tracks());
        let mut edits = Vec::from(pose.map(|(address, point)| key_edit(&tracks, &address, time, &point)));
        // A straight line between two views would pass through what they show.
        if !self.camera_has_keys() {
            edits.push(Edit::Set(field("arc"), "true".into()));
        }
        edits
    }
}
