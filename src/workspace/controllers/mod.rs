//! MIDI and OSC as the workspace knows them: which ports are on, and what their messages do.
//!
//! What a controller sets lies over the plan, and is in no text and no undo step until the user keeps it. Ports belong
//! to the window, not to a project: only a [`ControllerCommand`] turns one on.

mod listeners;
mod recording;
mod values;

pub use listeners::Listeners;
pub(super) use values::Controlled;

use super::{ClockCommand, Effect, Tempo, Workspace};
use crate::build::TargetError;
use crate::controller::midi::{Knob, Turn};
use crate::controller::osc::{BadMessage, Message};
use crate::controller::{Mapping, Report};
use crate::scene::edit::Outline;
use crate::scene::{self, no_such_preset};
use std::net::SocketAddr;

pub enum ControllerCommand {
    Midi(bool),
    Osc(Option<SocketAddr>),
    /// Turns MIDI on, and waits for a knob to move. `None` stops waiting.
    Learn(Option<Learning>),
    /// Writes the knob that was waited for into the scene.
    Bind(Knob),
    /// By its [`Mapping::target`].
    Unbind(String),
    /// Gives one control, or all and the preset, back to the files.
    Release(Option<String>),
    /// Writes all that controllers have set into the files, as one undo step.
    Keep,
    /// Stopping writes the keys.
    Record(bool),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Learning {
    /// As a [`Mapping`] has it.
    pub target: String,
    pub range: (f64, f64),
}

/// Those that the user has turned on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ports {
    pub midi: bool,
    pub osc: Option<SocketAddr>,
}

#[derive(Default)]
pub struct Controllers {
    pub ports: Ports,
    /// What the listeners were last told.
    ordered: Ports,
    /// The MIDI devices that are connected.
    pub devices: Vec<String>,
    /// Those that were, and have not come back.
    pub lost_devices: Vec<String>,
    /// Where OSC really listens, once it does.
    pub listening: Option<SocketAddr>,
    /// Why it does not.
    pub port_failure: Option<String>,
    /// So that a stream of one wrong message does not hide every other notice.
    last_complaint: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum OscError {
    #[error(transparent)]
    Message(#[from] BadMessage),
    #[error(transparent)]
    Target(#[from] TargetError),
    #[error("{}", no_such_preset(&wanted.escape_debug().to_string(), names))]
    Preset { wanted: String, names: Vec<String> },
}

impl Controllers {
    /// Gives a line for the user, if there is one.
    fn follow_devices(&mut self, devices: Vec<String>) -> Option<String> {
        let before = std::mem::replace(&mut self.devices, devices);
        let gone: Vec<_> = before.iter().filter(|name| !self.devices.contains(name)).cloned().collect();
        let back: Vec<_> = self.lost_devices.extract_if(.., |name| self.devices.contains(name)).collect();
        self.lost_devices.extend(gone.iter().cloned());
        if !gone.is_empty() {
            Some(format!("{} was unplugged. It is picked up when it returns.", gone.join(" and ")))
        } else if !back.is_empty() {
            Some(format!("{} is back.", back.join(" and ")))
        } else {
            self.devices.is_empty().then(|| "No MIDI device is plugged in. One is picked up when it comes.".into())
        }
    }

    fn turn_midi(&mut self, on: bool) {
        self.ports.midi = on;
        if !on {
            self.devices.clear();
            self.lost_devices.clear();
        }
    }
}

/// Each method that changes something gives a line for the user, if there is one.
impl Workspace {
    pub fn controllers(&self) -> &Controllers {
        &self.controllers
    }

    /// What the next knob that moves will be bound to.
    pub fn learning(&self) -> Option<&Learning> {
        self.project.controlled.learning.as_ref().filter(|_| self.controllers.ports.midi)
    }

    pub(super) fn apply_to_controllers(&mut self, command: ControllerCommand) -> Option<String> {
        let (controllers, controlled) = (&mut self.controllers, &mut self.project.controlled);
        match command {
            ControllerCommand::Midi(on) => {
                controllers.turn_midi(on);
                controlled.learning = None;
            }
            ControllerCommand::Osc(address) if address == controllers.ports.osc => {}
            ControllerCommand::Osc(address) => {
                controllers.ports.osc = address;
                controllers.listening = None;
                controllers.port_failure = None;
            }
            ControllerCommand::Learn(learning) => {
                controllers.ports.midi |= learning.is_some();
                controlled.learning = learning;
            }
            ControllerCommand::Bind(knob) => return self.bind(knob),
            ControllerCommand::Unbind(target) => {
                let (_, text) = self.scene()?;
                let edit = scene::unbind(&Outline::new(&text)?, &target);
                return self.edit_motion(vec![edit], None).err().map(|error| error.to_string());
            }
            ControllerCommand::Release(name) => controlled.release(name.as_deref()),
            ControllerCommand::Keep => return self.keep_controlled(),
            ControllerCommand::Record(true) => return self.start_recording(),
            ControllerCommand::Record(false) => return self.stop_recording(),
        }
        None
    }

    fn bind(&mut self, knob: Knob) -> Option<String> {
        let Learning { target, range: (from, to) } = self.project.controlled.learning.take()?;
        let mapping = Mapping { target, knob, from: vec![from], to: vec![to], place: None };
        // A new scene may come with its host's knobs, so it is made before it is looked at.
        let opened = super::scenes::open(&mut self.project, &mut self.documents);
        let bind = |(_, text): (_, std::sync::Arc<str>)| {
            self.edit_motion(vec![scene::bind(Outline::new(&text).as_ref(), &mapping)], None)
        };
        Some(match opened.and_then(bind) {
            Ok(()) => format!("{} follows {knob}. Save to keep that.", mapping.target),
            Err(error) => error.to_string(),
        })
    }

    pub(super) fn take_reports(&mut self, reports: Vec<Report>) -> Option<String> {
        reports.into_iter().fold(None, |earlier, report| self.take_report(report).or(earlier))
    }

    fn take_report(&mut self, report: Report) -> Option<String> {
        let controllers = &mut self.controllers;
        match report {
            // A listener may have a last word after it is turned off.
            Report::Turned(_) | Report::Devices(_) | Report::MidiFailed(_) if !controllers.ports.midi => {}
            Report::Osc(_) | Report::Listening(_) | Report::NotListening(_) if controllers.ports.osc.is_none() => {}
            Report::Turned(turn) => self.take_turn(turn),
            Report::Devices(devices) => return controllers.follow_devices(devices),
            Report::MidiFailed(error) => {
                controllers.turn_midi(matches!(error, crate::controller::midi::Error::Busy(_)));
                return Some(error.to_string());
            }
            Report::Listening(address) => {
                controllers.listening = Some(address);
                return controllers.port_failure.take().map(|_| format!("OSC listens on {address} now."));
            }
            Report::NotListening(error) => {
                controllers.listening = None;
                return Some(controllers.port_failure.insert(error.to_string()).clone());
            }
            Report::Osc(message) => {
                let error = message.map_err(OscError::from).and_then(|message| self.take_osc(message)).err()?;
                let complaint = Some(format!("OSC: {error}"));
                let last = std::mem::replace(&mut self.controllers.last_complaint, complaint.clone());
                return complaint.filter(|complaint| last.as_ref() != Some(complaint));
            }
        }
        None
    }

    fn take_turn(&mut self, Turn { knob, share }: Turn) {
        if self.learning().is_some() {
            return self.apply(ControllerCommand::Bind(knob));
        }
        let Some(build) = self.project.running_build().cloned() else { return };
        for mapping in build.controllers.mappings.iter().filter(|it| it.knob.answers_to(knob)) {
            for target in build.targets(&mapping.target, 1).unwrap_or_default() {
                self.control(target, mapping.at(share, target.count()));
            }
        }
    }

    fn take_osc(&mut self, message: Message) -> Result<(), OscError> {
        let build = self.project.running_build().cloned();
        let presets = || build.iter().flat_map(|build| build.presets.names.clone()).collect::<Vec<_>>();
        match message {
            Message::Value(name, numbers) => {
                // Before the first picture, nothing is known to be wrong.
                let Some(build) = &build else { return Ok(()) };
                build.targets(&name, numbers.len())?.into_iter().for_each(|it| self.control(it, numbers.clone()));
            }
            Message::Preset(name) if name.is_empty() || presets().contains(&name) => self.project.control_preset(name),
            Message::Preset(wanted) => return Err(OscError::Preset { wanted, names: presets() }),
            Message::PresetNumber(0) => self.project.control_preset(String::new()),
            Message::PresetNumber(number) => match presets().get(number - 1) {
                Some(name) => self.project.control_preset(name.clone()),
                None => return Err(OscError::Preset { wanted: number.to_string(), names: presets() }),
            },
            Message::Play(plays) if plays == self.clock().paused => self.apply(ClockCommand::TogglePause),
            Message::Play(_) => {}
            Message::Reset => self.apply(ClockCommand::Reset),
            Message::Time(time) => self.apply(ClockCommand::SetTime(time)),
            Message::Rate(rate) => self.apply(ClockCommand::SetTempo(Tempo { rate, ..self.tuning().tempo })),
        }
        Ok(())
    }

    /// Call it after any number of commands and events.
    pub(super) fn follow_controllers(&mut self) -> Option<Effect> {
        self.project.follow_controlled();
        self.drop_missing_preset();
        self.follow_recording();
        let Controllers { ports, ordered, .. } = &mut self.controllers;
        (std::mem::replace(ordered, *ports) != *ports).then_some(Effect::Listen(*ports))
    }
}
