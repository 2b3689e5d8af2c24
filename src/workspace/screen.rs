//! The second screen as the workspace knows it: where it is, and which build goes to it.
//!
//! It is given the user's own programs and nothing else: no probe, no muted statement, no marks and no grid. As the
//! user types, it gets each build that has drawn a frame in the editor. While edits are held, it gets one when asked.

use super::plans::PlanEntry;
use super::{Analysis, Effect, Serial, Workspace};
use crate::build::{Options, Variant};
use crate::engine::Inputs;
use crate::engine::screen::{Clock, Event, Opening, Place, Report, ScreenClient, State};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

pub enum ScreenCommand {
    /// With no monitor named, it goes where it last was, or else away from `editor`, a point in the editor's window.
    Open {
        monitor: Option<String>,
        editor: Option<[i32; 2]>,
    },
    Close,
    /// Fills a monitor. `None` makes it an ordinary window.
    Fill(Option<String>),
    HoldEdits(bool),
    /// Seconds.
    Fade(f64),
    /// The share of its size at which it is drawn.
    Scale(f32),
}

/// As the methods of a [`ScreenClient`].
pub enum ScreenOrder {
    Open(Opening),
    Move(Place),
    Show { serial: Serial, take: u64, build: Arc<Analysis>, live: Vec<u32> },
    Follow(Box<State>),
    Close,
}

impl ScreenOrder {
    pub(super) fn give_to(self, client: &ScreenClient) {
        match self {
            Self::Open(opening) => client.open(opening),
            Self::Move(place) => client.move_to(place),
            Self::Show { serial, take, build, live } => {
                client.show(serial, take, move || Some(build.prepare(&Variant { live, ..Variant::default() })?.plan));
            }
            Self::Follow(state) => client.follow(state),
            Self::Close => client.close(),
        }
    }
}

/// The last build that it was given.
struct Sent {
    build: Arc<Analysis>,
    /// As in a [`Variant`]: a number that is dragged compiles nothing there either.
    live: Vec<u32>,
    /// The sliders' values that lie over it.
    values: BTreeMap<String, Vec<f64>>,
    is_refused: bool,
}

pub struct SecondScreen {
    pub is_open: bool,
    /// `None` until it has first been open.
    pub place: Option<Place>,
    pub monitors: Vec<String>,
    pub holds_edits: bool,
    pub fade: f64,
    pub scale: f32,
    /// Frames a second, while its picture moves.
    pub rate: Option<f32>,
    /// Rises whenever a new window has its first picture, and whenever the monitors change under one.
    pub appearances: u32,
    has_appeared: bool,
    sent: Option<Sent>,
    /// The version of the files that the user has asked to have shown.
    asked_for: Option<(super::Epoch, u64)>,
    serial: Serial,
    take: u64,
    orders: Vec<ScreenOrder>,
}

impl Default for SecondScreen {
    fn default() -> Self {
        Self {
            is_open: false,
            place: None,
            monitors: Vec::new(),
            holds_edits: false,
            fade: 1.0,
            scale: 1.0,
            rate: None,
            appearances: 0,
            has_appeared: false,
            sent: None,
            asked_for: None,
            serial: 0,
            take: 0,
            orders: Vec::new(),
        }
    }
}

const HAS_ERRORS: &str = "The second screen keeps its picture until the errors are mended.";

/// Each method that changes something gives a line for the user, if there is one.
impl SecondScreen {
    /// The monitor that it should fill, while that is not plugged in.
    pub fn missing_monitor(&self) -> Option<&String> {
        self.place.as_ref()?.monitor.as_ref().filter(|name| !self.monitors.contains(name))
    }

    /// Whether it could not take the last build that it was given, and shows an earlier one.
    pub fn is_behind(&self) -> bool {
        self.sent.as_ref().is_some_and(|sent| sent.is_refused)
    }

    /// Whether it fills one monitor, and leaves another.
    pub fn is_aside(&self) -> bool {
        self.monitors.len() > 1
            && self.place.as_ref().is_some_and(|it| it.monitor.is_some())
            && self.missing_monitor().is_none()
    }

    pub(super) fn apply(&mut self, command: ScreenCommand) {
        match command {
            ScreenCommand::Open { .. } if self.is_open => {}
            ScreenCommand::Open { monitor, editor } => {
                let named = monitor.map(|monitor| Place { monitor: Some(monitor), ..Place::default() });
                let opening = named.or(self.place.take()).map_or(Opening::AwayFrom(editor), Opening::At);
                self.orders.push(ScreenOrder::Open(opening));
                self.is_open = true;
            }
            ScreenCommand::Close => self.close(),
            ScreenCommand::Fill(monitor) => self.orders.push(ScreenOrder::Move(Place { monitor, ..Place::default() })),
            ScreenCommand::HoldEdits(holds) => {
                self.holds_edits = holds;
                self.take += u64::from(!holds);
            }
            ScreenCommand::Fade(seconds) => self.fade = seconds,
            ScreenCommand::Scale(scale) => self.scale = scale,
        }
    }

    fn close(&mut self) {
        self.orders.push(ScreenOrder::Close);
        self.is_open = false;
        self.has_appeared = false;
        self.rate = None;
        self.sent = None;
        self.asked_for = None;
    }

    pub(super) fn take_event(&mut self, event: Event) -> Option<String> {
        match event {
            _ if !self.is_open => {}
            Event::Report(Report::Placed(place, monitors)) => {
                let was_missing = self.missing_monitor().is_some();
                self.appearances += u32::from(self.has_appeared && self.monitors != monitors);
                self.place = Some(place);
                self.monitors = monitors;
                if was_missing {
                    return None;
                }
                let name = self.missing_monitor()?;
                return Some(format!("There is no monitor {name}. The second screen is a window until it comes."));
            }
            Event::Report(Report::Refused(serial)) if serial == self.serial => {
                self.sent.as_mut()?.is_refused = true;
                return self.holds_edits.then(|| HAS_ERRORS.into());
            }
            Event::Report(Report::Refused(_)) => {}
            Event::Report(Report::Shown(_)) => {
                self.appearances += u32::from(!self.has_appeared);
                self.has_appeared = true;
            }
            Event::Report(Report::Rate(rate)) => self.rate = rate,
            Event::Report(Report::Closed(reason)) => {
                self.close();
                return reason.map(|reason| format!("The second screen cannot open. {reason}"));
            }
            Event::Restarted => {
                self.has_appeared = false;
                return Some("The second screen crashed, and it is back.".into());
            }
            Event::Halted => {
                self.close();
                return Some("The second screen kept crashing, so it is closed.".into());
            }
        }
        None
    }
}

/// Whether the two differ in no more than what controllers have chosen.
fn has_edits_of(one: &Analysis, other: &Analysis) -> bool {
    let own = |it: &Analysis| Options { preset: None, controlled: Vec::new(), ..it.source.options.clone() };
    (one.source.epoch, &one.source.paths) == (other.source.epoch, &other.source.paths)
        && one.documents.iter().all(|path| one.text_ref(path) == other.text_ref(path))
        && own(one) == own(other)
}

impl Workspace {
    pub fn second_screen(&self) -> &SecondScreen {
        &self.screen
    }

    /// Whether the editor shows something that is held back from the second screen.
    pub fn has_held_edits(&self) -> bool {
        let Some((sent, build)) = self.screen.sent.as_ref().zip(self.analysis()) else { return false };
        let values = || self.project.tuning.unwritten().any(|(name, value)| sent.values.get(&name) != Some(&value));
        self.screen.holds_edits && (sent.is_refused || !has_edits_of(&sent.build, build) || values())
    }

    /// Sends the text as it stands to a second screen that holds edits back. Call it before the files are read again.
    pub(super) fn go_live(&mut self) {
        if !self.screen.is_open || !self.screen.holds_edits {
            return;
        }
        let version = self.files().version();
        let is_checked = self.output().compiling_since.is_none();
        if is_checked && self.analysis().is_some_and(|it| it.source.version == version) && self.output().has_errors() {
            return self.notify(Some(HAS_ERRORS.into()));
        }
        self.screen.asked_for = Some((self.epoch(), version + 1));
    }

    /// The plan whose build it should get, if any, and whether that is a new take.
    fn plan_for_screen(&mut self) -> Option<(Arc<PlanEntry>, bool)> {
        let newest = self.newest_plan()?.clone();
        let source = &newest.analysis.source;
        let is_asked_for = |(epoch, version): &mut (_, u64)| *epoch == source.epoch && *version <= source.version;
        if self.screen.asked_for.take_if(is_asked_for).is_some() {
            self.notify(newest.prepared.is_none().then(|| HAS_ERRORS.into()));
            return newest.prepared.is_some().then_some((newest, true));
        }
        // A hidden editor draws nothing, so the second screen has to judge for itself.
        let can_draw = !self.presentation.is_hidden;
        let proven = if can_draw { self.running_plan() } else { self.project.plans.newest_runnable() }?.clone();
        let Some(sent) = &self.screen.sent else { return Some((proven, true)) };
        let (old, new) = (&sent.build.source, &proven.analysis.source);
        let is_known = Arc::ptr_eq(&sent.build, &proven.analysis) && sent.live == proven.live;
        let is_older = old.epoch == new.epoch && new.version < old.version;
        let is_held = || self.screen.holds_edits && !has_edits_of(&sent.build, &proven.analysis);
        let is_new_take = old.epoch != new.epoch;
        (!is_known && !is_older && !is_held()).then_some((proven, is_new_take))
    }

    /// Call it after any number of commands and events.
    pub(super) fn follow_screen(&mut self) -> Vec<Effect> {
        if self.screen.is_open {
            let next = self.plan_for_screen();
            let (screen, mut show) = (&mut self.screen, None);
            let values = self.project.tuning.untied().collect();
            if let Some((entry, is_new_take)) = next {
                screen.serial += 1;
                screen.take += u64::from(is_new_take);
                let (build, live) = (entry.analysis.clone(), entry.live.clone());
                let held = screen.sent.take().filter(|_| screen.holds_edits && !is_new_take);
                let values = held.map_or(values, |sent| sent.values);
                screen.sent = Some(Sent { build: build.clone(), live: live.clone(), values, is_refused: false });
                show = Some(ScreenOrder::Show { serial: screen.serial, take: screen.take, build, live });
            } else if !screen.holds_edits
                && let Some(sent) = &mut screen.sent
            {
                sent.values = values;
            }
            // The state goes before the plan, whose first frame needs it.
            let state = self.screen_state().map(|state| ScreenOrder::Follow(state.into()));
            self.screen.orders.extend(state.into_iter().chain(show));
        }
        self.screen.orders.drain(..).map(Effect::Screen).collect()
    }

    /// `None` while it shows another project, which goes on by itself.
    fn screen_state(&self) -> Option<State> {
        let (project, screen) = (&self.project, &self.screen);
        let sent = screen.sent.as_ref().filter(|sent| sent.build.source.epoch == project.epoch)?;
        let (clock, tempo) = (&project.clock, project.tuning.tempo);
        let stands = clock.paused || self.presentation.holds_clock;
        let values = sent.values.clone();
        Some(State {
            epoch: project.epoch,
            serial: screen.serial,
            inputs: Inputs { values, wireframe: false, grid: false, ..project.inputs(&self.presentation) },
            controlled: project.controlled.for_engine(&sent.build),
            clock: Clock {
                time: if stands { clock.time } else { clock.time_at(Instant::now(), tempo) },
                read_at: SystemTime::now(),
                rate: if stands { 0.0 } else { tempo.rate },
                span: tempo.looped(),
            },
            ticks: clock.ticks,
            resets: clock.resets,
            scale: screen.scale,
            fade: screen.fade,
        })
    }

    /// While a second screen or a recording goes by the clock, time passes though the editor asks for no frame.
    /// Call it before each command, and before the effects are taken.
    pub(super) fn keep_time(&mut self) {
        let goes_on = (self.screen.is_open || self.is_recording()) && !self.presentation.holds_clock;
        let project = &mut self.project;
        project.clock.coast(Instant::now(), project.tuning.tempo, goes_on, project.probing.is_searching());
    }
}
