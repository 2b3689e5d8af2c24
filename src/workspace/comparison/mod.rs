//! A, the code and values of some earlier moment, beside the project as it is now.
//!
//! A second engine runs the held plan, and gets the first one's requests with the held values. The first one's frames
//! wait here for their partners, and since the clock waits for those frames, the slower side sets the pace.

mod difference;
mod engine;
mod lockstep;

pub use difference::{AMPLIFICATION, Difference};
pub use engine::{HeldEngine, HeldOrder};

use super::{ClockCommand, Effect, Epoch, Picture, RunState, Show, Uses, Workspace};
use crate::engine::client::{Event, Submission};
use crate::engine::{Frame, Queries, Request, View};
use crate::plan::Plan;
use lockstep::{Lockstep, Side};
use std::collections::BTreeMap;
use std::sync::Arc;

pub enum CompareCommand {
    /// Makes what is running A, and compares with it.
    Hold,
    /// Stops comparing, or starts. With nothing held yet, it holds first.
    Toggle,
    /// Starts too, if need be.
    Arrange(Arrangement),
    Amplify(bool),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrangement {
    SideBySide,
    #[default]
    Wipe,
    Difference,
}

struct Held {
    plan: Arc<Plan>,
    values: BTreeMap<String, Vec<f64>>,
}

/// From when comparing starts until it stops.
struct Session {
    project: Epoch,
    is_submitted: bool,
    lockstep: Lockstep,
    /// Of the last pair that was shown.
    picture: Option<Arc<Picture>>,
    difference: Option<Difference>,
}

/// A outlasts its project, so that two projects can be compared.
#[derive(Default)]
pub struct Comparison {
    held: Option<Held>,
    session: Option<Session>,
    /// The second engine's, which rises with each session.
    epoch: Epoch,
    /// That engine has a process.
    is_running: bool,
    pub arrangement: Arrangement,
    pub is_amplified: bool,
}

impl Comparison {
    pub fn is_on(&self) -> bool {
        self.session.is_some()
    }

    /// A's, at the moment of the project's own picture. `None` until its first frame.
    pub fn picture(&self) -> Option<&Arc<Picture>> {
        self.session.as_ref()?.picture.as_ref()
    }

    /// While the project's picture has given way to the difference.
    pub fn difference(&self) -> Option<Difference> {
        self.session.as_ref()?.difference
    }

    /// The project's frame as it is to be shown, once it has its partner.
    fn paired_frame(&mut self) -> Option<Frame> {
        let session = self.session.as_mut()?;
        let [held, now] = session.lockstep.pair()?;
        let mut frame = Frame { uses: either(held.uses, now.uses), ..now.clone() };
        if self.arrangement == Arrangement::Difference && now.show == Show::Colour {
            // One has yet to follow a change of size.
            if held.picture.size != now.picture.size {
                return None;
            }
            let gain = if self.is_amplified { AMPLIFICATION } else { 1 };
            let (picture, difference) = difference::between(&held.picture, &now.picture, gain);
            frame.picture = picture;
            session.difference = Some(difference);
        } else {
            session.picture = Some(Arc::new(held.picture.clone()));
            session.difference = None;
        }
        Some(frame)
    }

    /// Holds the project's own request back, and gives what to tell the second engine.
    fn orders(&mut self, request: &mut Request, is_playing: bool) -> Vec<HeldOrder> {
        let (Some(session), Some(held)) = (&mut self.session, &self.held) else {
            return Vec::from_iter(std::mem::take(&mut self.is_running).then_some(HeldOrder::Stop(self.epoch)));
        };
        session.lockstep.pace(request, is_playing);
        // Left to themselves, the two would lower their resolutions differently.
        if self.arrangement == Arrangement::Difference {
            request.scale.get_or_insert(1.0);
        }
        let mut own = Request { view: View::default(), queries: Queries::default(), ..request.clone() };
        own.inputs.values = held.values.clone();
        let mut orders = vec![HeldOrder::Request(self.epoch, own.into())];
        if !std::mem::replace(&mut session.is_submitted, true) {
            let (plan, queries) = (held.plan.clone(), Queries::default());
            let submission =
                Submission { serial: engine::SERIAL, plan, show: Show::Colour, queries: queries.into(), quiet: false };
            orders.push(HeldOrder::Submit(self.epoch, submission));
        }
        self.is_running = true;
        orders
    }
}

fn either(one: Uses, other: Uses) -> Uses {
    Uses {
        clock: one.clock || other.clock,
        mouse: one.mouse || other.mouse,
        keys: one.keys || other.keys,
        camera: one.camera || other.camera,
        feedback: one.feedback || other.feedback,
    }
}

/// Each method that changes something gives a line for the user, if there is one.
impl Workspace {
    pub fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    pub(super) fn compare(&mut self, command: CompareCommand) -> Option<String> {
        match command {
            CompareCommand::Hold => return self.start_comparing(true),
            CompareCommand::Toggle if self.comparison.is_on() => return self.stop_comparing(),
            CompareCommand::Toggle => return self.start_comparing(false),
            CompareCommand::Arrange(arrangement) => self.comparison.arrangement = arrangement,
            CompareCommand::Amplify(on) => self.comparison.is_amplified = on,
        }
        if self.comparison.is_on() { self.show_pair() } else { self.start_comparing(false) }
    }

    fn start_comparing(&mut self, holds_anew: bool) -> Option<String> {
        let running = self.running_plan().and_then(|entry| entry.prepared.as_ref());
        let Some(prepared) = running.filter(|_| self.project.run == RunState::Running) else {
            return Some("There is nothing to compare until a picture has been drawn.".into());
        };
        let mut message = None;
        if holds_anew || self.comparison.held.is_none() {
            let mut plan = prepared.plan.clone();
            plan.draws_mut().for_each(|draw| draw.shaders.probe = None);
            let values = self.project.inputs(&self.presentation).values;
            self.comparison.held = Some(Held { plan: plan.into(), values });
            message = Some("Held as A. Change code or values, and compare.".into());
        }
        self.comparison.epoch = self.comparison.epoch.next();
        let (project, lockstep) = (self.project.epoch, Lockstep::default());
        self.comparison.session =
            Some(Session { project, is_submitted: false, lockstep, picture: None, difference: None });
        let uses = self.project.output.frame.as_ref().map(|frame| frame.uses).unwrap_or_default();
        self.start_both_over(uses).or(message)
    }

    /// Feedback cannot be copied from one engine to the other, so both begin with none.
    fn start_both_over(&mut self, uses: Uses) -> Option<String> {
        let project = &mut self.project;
        if uses.feedback {
            project.clock.apply(ClockCommand::Reset, &mut project.tuning.tempo);
            Some("Feedback starts again, so that A and now have the same past.".into())
        } else {
            // This numbers their frames alike, and leaves the time as it is.
            project.clock.resets += 1;
            None
        }
    }

    fn stop_comparing(&mut self) -> Option<String> {
        let session = self.comparison.session.take().filter(|session| session.project == self.project.epoch)?;
        let frame = session.lockstep.latest(Side::Now)?.clone();
        self.project.take_event(Event::Frame(frame), &self.presentation, &mut self.documents)
    }

    fn show_pair(&mut self) -> Option<String> {
        let [held, now] = self.comparison.session.as_ref()?.lockstep.pair()?;
        // One has been restarted, or has only now begun to read the clock.
        if held.uses.clock && now.uses.clock && held.number != now.number {
            return self.start_both_over(either(held.uses, now.uses));
        }
        let frame = self.comparison.paired_frame()?;
        self.project.take_event(Event::Frame(frame), &self.presentation, &mut self.documents)
    }

    /// Of the project's own engine.
    pub(super) fn take_engine_event(&mut self, event: Event) -> Option<String> {
        let session = self.comparison.session.as_mut().filter(|session| session.project == self.project.epoch);
        if let (Some(Session { lockstep, .. }), Event::Frame(frame)) = (session, &event) {
            lockstep.take(Side::Now, frame.clone());
            // While A is compiled, edits still show.
            if lockstep.latest(Side::Held).is_some() {
                return self.show_pair();
            }
        }
        self.project.take_event(event, &self.presentation, &mut self.documents)
    }

    pub(super) fn take_held_event(&mut self, epoch: Epoch, event: Event) -> Option<String> {
        let is_current =
            |session: &&mut Session| epoch == self.comparison.epoch && session.project == self.project.epoch;
        let session = self.comparison.session.as_mut().filter(is_current)?;
        let reason = match event {
            Event::Frame(frame) => {
                session.lockstep.take(Side::Held, frame);
                return self.show_pair();
            }
            Event::Checked { faults, .. } => match faults.into_iter().find(|fault| !fault.is_note())? {
                crate::plan::Fault::Asset { message } | crate::plan::Fault::Engine { message } => message,
                _ => "its shaders failed".into(),
            },
            Event::Halted(_) => "it stopped the graphics driver".into(),
            _ => return None,
        };
        self.stop_comparing();
        Some(format!("A cannot be drawn: {reason}"))
    }

    /// Adds the second engine's effects to those for the first, whose request it paces.
    pub(super) fn follow_comparison(&mut self, effects: &mut Vec<Effect>) {
        let has_ended =
            |session: &Session| session.project != self.project.epoch || self.project.run != RunState::Running;
        if self.comparison.session.as_ref().is_some_and(has_ended) {
            let message = self.stop_comparing();
            self.notify(message);
        }
        let request =
            effects.iter_mut().find_map(|it| if let Effect::Request(.., request) = it { Some(request) } else { None });
        let is_playing = self.is_moving();
        let orders = request.map(|request| self.comparison.orders(request, is_playing)).unwrap_or_default();
        effects.extend(orders.into_iter().map(Effect::Held));
    }
}
