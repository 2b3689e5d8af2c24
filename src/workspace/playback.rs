//! The speakers and the camera of one project. Each is off until the user asks for it, and neither is remembered.

use super::project::Project;
use super::synth::Synth;
use super::{ClockCommand, Presentation, RunState, Serial, Workspace};
use crate::media::out::{Overshoot, Speakers, SpeakersError, Transport};
use crate::media::{Camera, SYSTEM_DRIVER};
use crate::plan::sound::STRIDE;
use crate::plan::{Plan, camera_named};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How often the camera's newest frame is passed on, while nothing else happens.
const CAMERA_TICK: Duration = Duration::from_millis(15);

pub enum PlaybackCommand {
    /// Turning it on starts the clock too.
    ToggleSound,
    /// A device, which is empty for the usual one, or `None` to turn it off.
    Camera(Option<String>),
    /// How many samples each point of a probed wave stands for.
    WaveStride(u32),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Switch {
    /// Play turns it on.
    #[default]
    Untouched,
    On,
    Muted,
}

#[derive(Default)]
pub struct Playback {
    switch: Switch,
    /// Of the newest plan that can run.
    serial: Option<Serial>,
    shader: Option<Arc<Plan>>,
    has_file: bool,
    reads_camera: bool,
    speakers: Option<Speakers>,
    synth: Option<Synth>,
    /// The clock's, when it was last steered.
    ticks: u32,
    camera_device: Option<String>,
    camera: Option<Camera>,
    pub wave_stride: u32,
    /// A value or a buffer has the picture's place.
    shows_values: bool,
}

impl Playback {
    /// Whether the project has anything for the speakers.
    pub fn has_sound(&self) -> bool {
        self.shader.is_some() || self.has_file
    }

    pub fn has_shader(&self) -> bool {
        self.shader.is_some()
    }

    pub fn is_sound_on(&self) -> bool {
        self.switch == Switch::On
    }

    /// The user has neither turned the sound on nor muted it.
    pub fn is_untouched(&self) -> bool {
        self.switch == Switch::Untouched
    }

    pub fn speakers_trouble(&self) -> Option<SpeakersError> {
        self.speakers.as_ref()?.trouble()
    }

    /// What the limiter is holding back just now.
    pub fn overshoot(&self) -> Overshoot {
        self.speakers.as_ref().map(|speakers| speakers.player.lock().overshoot()).unwrap_or_default()
    }

    /// How many blocks of the sound shader have come too late to be played.
    pub fn missed_blocks(&self) -> u64 {
        self.speakers.as_ref().map_or(0, |speakers| speakers.player.lock().missed())
    }

    pub fn reads_camera(&self) -> bool {
        self.reads_camera
    }

    /// While it is on.
    pub fn camera(&self) -> Option<&Camera> {
        self.camera.as_ref()
    }

    /// For the picture's engine.
    pub(super) fn stride_value(&self) -> Option<(String, Vec<f64>)> {
        (self.shows_values && self.wave_stride > 1).then(|| (STRIDE.into(), vec![self.wave_stride.into()]))
    }

    pub(super) fn deadline(&self, now: Instant) -> Option<Instant> {
        self.camera.as_ref().map(|_| now + CAMERA_TICK)
    }

    pub(super) fn set_camera(&mut self, device: Option<String>) {
        self.camera_device = device;
        self.camera = None;
    }

    fn follow_camera(&mut self) {
        match self.camera_device.as_ref().filter(|_| self.reads_camera) {
            Some(device) => _ = self.camera.get_or_insert_with(|| Camera::open(SYSTEM_DRIVER, device.clone())),
            None => self.camera = None,
        }
    }
}

impl Workspace {
    pub fn playback(&self) -> &Playback {
        &self.project.playback
    }
}

impl Project {
    pub(super) fn apply_playback(&mut self, command: PlaybackCommand) {
        let playback = &mut self.playback;
        match command {
            PlaybackCommand::ToggleSound if playback.switch == Switch::On => playback.switch = Switch::Muted,
            PlaybackCommand::ToggleSound if playback.has_sound() => {
                playback.switch = Switch::On;
                self.clock.paused = false;
            }
            PlaybackCommand::ToggleSound => {}
            PlaybackCommand::Camera(device) => playback.set_camera(device),
            PlaybackCommand::WaveStride(stride) => playback.wave_stride = stride,
        }
    }

    pub(super) fn apply_to_clock(&mut self, command: ClockCommand) {
        let (playback, is_play) =
            (&mut self.playback, matches!(command, ClockCommand::TogglePause) && self.clock.paused);
        if is_play && playback.has_sound() && playback.switch == Switch::Untouched {
            playback.switch = Switch::On;
        }
        self.clock.apply(command, &mut self.tuning.tempo);
    }

    /// Brings the devices into line with what is wanted, and the clock with what is heard. `binary` runs engines.
    pub(super) fn follow_playback(&mut self, presentation: &Presentation, binary: &Path, now: Instant) {
        self.follow_plan();
        self.playback.follow_camera();
        self.playback.shows_values = self.probing.grayscale || self.viewpoint.buffer.is_some();
        let (jump, is_moving) = (self.clock.take_jump(), self.is_moving(presentation));
        let (playback, clock, tempo) = (&mut self.playback, &mut self.clock, self.tuning.tempo);
        let has_ticked = std::mem::replace(&mut playback.ticks, clock.ticks) != clock.ticks;
        clock.has_sound |= playback.shader.is_some();
        if playback.switch != Switch::On || !playback.has_sound() || self.run != RunState::Running {
            playback.speakers = None;
            playback.synth = None;
            return;
        }
        let speakers = playback.speakers.get_or_insert_with(Speakers::open);
        let mut player = speakers.player.lock();
        player.set_sources(self.audio.clip().cloned(), playback.shader.is_some());
        match (jump, player.heard(now)) {
            (Some(time), _) => player.seek(time),
            (None, None) => player.seek(clock.time),
            (None, Some(heard)) if !is_moving || (has_ticked && heard.is_waiting) => clock.steer(heard.time, true),
            (None, Some(heard)) if has_ticked => clock.steer(heard.time, false),
            (None, Some(_)) => {}
        }
        // A hidden window, or a picture that stands still, stops no sound.
        let stands = clock.paused || presentation.holds_clock || self.probing.is_searching();
        player.set_transport(Transport { rate: if stands { 0.0 } else { tempo.rate }, looped: tempo.looped() });
        drop(player);

        let Some(plan) = playback.shader.clone() else {
            playback.synth = None;
            return;
        };
        let (player, values) = (speakers.player.clone(), self.inputs(presentation).values);
        self.playback.synth.get_or_insert_with(|| Synth::start(binary.into(), player)).follow(&plan, values);
    }

    fn follow_plan(&mut self) {
        let playback = &mut self.playback;
        let Some(entry) = self.plans.newest_runnable().filter(|entry| Some(entry.serial) != playback.serial) else {
            return;
        };
        let Some(plan) = entry.prepared.as_ref().map(|prepared| &prepared.plan) else { return };
        if playback.serial.replace(entry.serial).is_none() {
            // Only the command line asks for the camera as a project opens. What a scene or a tuning says does not.
            let named = self.options.textures.iter().find_map(|(_, path)| camera_named(path));
            playback.camera_device = named.map(String::from);
        }
        let shader = plan.sound_alone();
        if playback.shader.as_deref() != shader.as_ref() {
            playback.shader = shader.map(Arc::new);
        }
        playback.has_file = plan.audio.is_some();
        playback.reads_camera = plan.reads_camera();
    }
}
