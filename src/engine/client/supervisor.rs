//! Decides what the child is sent, and when it is started, ended and replaced. It has no thread and no clock.
//!
//! ```text
//!            a plan             spawned
//! Absent ------------> Starting -------> Running --+-- a failure: Starting, with the same plans
//!                       |    ^                     +-- a second, with the same programs: Absent
//!                  stop v    | a plan              +-- stop: Absent
//!                      Unwanted -------> Absent    +-- no OpenGL: Unusable, until a later plan
//! ```

use super::Event;
use super::plans::{RestartPlans, fingerprint};
use super::watchdog::{Deadlines, TICK, Verdict, Watchdog};
use crate::engine::wire::{Order, Reply};
use crate::engine::{Driver, Epoch, Failure, Request, Serial, StartError, Still, Submission};
use crate::plan::{Fault, Plan};
use std::mem::{replace, take};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A child that has given frames for this long was not brought down by its plan at once, so its end is a first one.
pub const FORGIVEN: Duration = Duration::from_secs(10);
/// After a child could not start, plans are refused for this long, so that each key does not start another.
pub const RETRY: Duration = Duration::from_secs(5);

pub enum Input {
    /// Start a child ahead of the first plan.
    Launch,
    Instruction(Epoch, Instruction),
    /// For the present child alone, if there is one.
    Still(u64, Box<Still>),
    /// The answer to [`Action::Spawn`], with the process id. Nothing of an earlier child comes after it.
    Spawned(Result<u32, StartError>),
    /// The answer to [`Action::Write`].
    Written,
    /// A frame has its pixels by now.
    Reply(Reply),
    /// The child's pipe has closed.
    Disconnected,
    /// The answer to [`Action::TickAt`].
    Tick,
}

/// What the editor asks for.
pub enum Instruction {
    Submit(Submission),
    Warm(Arc<Plan>),
    Request(Serial, Box<Request>),
    Stop,
}

pub enum Action {
    Spawn,
    /// It cancels the tick too.
    Kill,
    /// One write is under way at a time. Meanwhile, newer orders replace those that wait.
    Write(Vec<Order>),
    TickAt(Instant),
    Publish(Epoch, Event),
}

enum State {
    /// There is no child, and the next plan starts one.
    Absent,
    Starting,
    /// It was stopped while it was starting.
    Unwanted,
    Running(Box<Child>),
    Unusable {
        error: StartError,
        since: Instant,
    },
}

struct Child {
    id: u32,
    driver: Option<Driver>,
    first_frame: Option<Instant>,
    writing: bool,
    unsent: Unsent,
    /// `None` while the child is known to be idle.
    watchdog: Option<Watchdog>,
}

#[derive(Default)]
struct Unsent {
    taken: bool,
    request: bool,
    fallback: bool,
    newest: bool,
    ping: bool,
    still: Option<Order>,
}

/// All that belongs to one epoch.
#[derive(Default)]
struct ProjectState {
    epoch: Epoch,
    plans: RestartPlans,
    request: Option<(Serial, Box<Request>)>,
    /// Until it is sent.
    warm: Option<Arc<Plan>>,
    /// What was running when the last child failed.
    suspect: Option<Suspect>,
}

#[derive(Clone, Copy, PartialEq)]
enum Suspect {
    NoPlan,
    Programs(u64),
}

pub struct Supervisor {
    deadlines: Deadlines,
    state: State,
    project: ProjectState,
    /// Of the step in progress.
    actions: Vec<Action>,
}

impl Supervisor {
    pub fn new(deadlines: Deadlines) -> Self {
        Self { deadlines, state: State::Absent, project: ProjectState::default(), actions: Vec::new() }
    }

    pub fn epoch(&self) -> Epoch {
        self.project.epoch
    }

    pub fn process_id(&self) -> Option<u32> {
        match &self.state {
            State::Running(child) => Some(child.id),
            _ => None,
        }
    }

    pub fn has_request(&self, epoch: Epoch, serial: Serial, request: &Request) -> bool {
        let is_same = |(known_serial, known): &(Serial, Box<Request>)| *known_serial == serial && **known == *request;
        epoch == self.epoch() && self.project.request.as_ref().is_some_and(is_same)
    }

    pub fn step(&mut self, input: Input, now: Instant) -> Vec<Action> {
        match input {
            Input::Launch => self.start(now),
            Input::Instruction(epoch, _) if epoch < self.epoch() => {}
            Input::Instruction(epoch, instruction) => {
                self.enter(epoch);
                self.obey(instruction, now);
            }
            Input::Still(number, still) => {
                if let Some(child) = self.child() {
                    child.unsent.still = Some(Order::Still(number, still));
                }
            }
            Input::Spawned(result) => self.spawned(result, now),
            Input::Written => {
                if let Some(child) = self.child() {
                    child.writing = false;
                }
            }
            Input::Reply(reply) => self.receive(reply, now),
            Input::Disconnected => self.fail(Failure::Crashed, now),
            Input::Tick => self.tick(now),
        }
        self.write(now);
        take(&mut self.actions)
    }

    fn child(&mut self) -> Option<&mut Child> {
        match &mut self.state {
            State::Running(child) => Some(child),
            _ => None,
        }
    }

    fn publish(&mut self, event: Event) {
        self.actions.push(Action::Publish(self.epoch(), event));
    }

    fn enter(&mut self, epoch: Epoch) {
        if epoch == self.epoch() {
            return;
        }
        tracing::debug!(epoch = epoch.0, "a new project");
        self.project = ProjectState { epoch, ..ProjectState::default() };
        if let Some(driver) = self.child().and_then(|child| child.driver.clone()) {
            self.publish(Event::Started(driver));
        }
    }

    fn obey(&mut self, instruction: Instruction, now: Instant) {
        match instruction {
            Instruction::Submit(submission) => {
                if self.child().is_some_and(|child| replace(&mut child.unsent.newest, true)) {
                    self.project.plans.drop_unsent();
                }
                self.project.plans.push(submission);
                self.start(now);
            }
            Instruction::Warm(plan) => self.project.warm = Some(plan),
            Instruction::Request(serial, request) => {
                self.project.plans.update_readings(serial, &request);
                self.project.request = Some((serial, request));
                if let Some(child) = self.child() {
                    child.unsent.request = true;
                }
            }
            Instruction::Stop => {
                self.forget_plans();
                match replace(&mut self.state, State::Absent) {
                    State::Running(_) => self.actions.push(Action::Kill),
                    State::Starting | State::Unwanted => self.state = State::Unwanted,
                    State::Absent | State::Unusable { .. } => {}
                }
            }
        }
    }

    fn forget_plans(&mut self) {
        self.project.plans = RestartPlans::default();
        self.project.warm = None;
        self.project.suspect = None;
    }

    /// Makes sure that there is a child, or that the newest plan is told why not.
    fn start(&mut self, now: Instant) {
        match self.state {
            State::Starting | State::Running(_) => {}
            State::Unwanted => self.state = State::Starting,
            State::Unusable { since, .. } if now - since < RETRY => self.refuse_newest(),
            State::Unusable { .. } | State::Absent => {
                self.state = State::Starting;
                self.actions.push(Action::Spawn);
            }
        }
    }

    fn spawned(&mut self, result: Result<u32, StartError>, now: Instant) {
        match result {
            Err(error) => self.give_up(error, now),
            Ok(_) if matches!(self.state, State::Unwanted) => {
                self.state = State::Absent;
                self.actions.push(Action::Kill);
            }
            Ok(id) => {
                tracing::info!(id, "the child has started");
                let unsent = Unsent { request: true, fallback: true, newest: true, ..Unsent::default() };
                let child = Child { id, driver: None, first_frame: None, writing: false, unsent, watchdog: None };
                self.state = State::Running(child.into());
            }
        }
    }

    fn give_up(&mut self, error: StartError, now: Instant) {
        tracing::error!(%error, "no child can work");
        self.state = State::Unusable { error, since: now };
        self.project.suspect = None;
        self.refuse_newest();
    }

    /// Where no child can work, that is the newest plan's fault.
    fn refuse_newest(&mut self) {
        if let (State::Unusable { error, .. }, Some(newest)) = (&self.state, self.project.plans.newest()) {
            let faults = vec![Fault::Engine { message: error.to_string() }];
            self.publish(Event::Checked { serial: newest.serial, faults, compile_time: Duration::ZERO });
        }
    }

    fn receive(&mut self, reply: Reply, now: Instant) {
        // A child that has been given up may still be heard for a moment.
        let State::Running(child) = &mut self.state else { return };
        match reply {
            Reply::Started(driver) => {
                child.driver = Some(driver.clone());
                self.publish(Event::Started(driver));
            }
            Reply::NoOpenGl(message) => {
                self.actions.push(Action::Kill);
                self.give_up(StartError::NoOpenGl(message), now);
            }
            Reply::Event(epoch, event) => {
                if epoch == self.epoch() {
                    self.publish(event);
                }
            }
            Reply::Frame { epoch, frame, .. } => {
                child.unsent.taken = true;
                child.first_frame.get_or_insert(now);
                if epoch == self.epoch() {
                    self.project.plans.gave_frame(frame.of.serial);
                    self.publish(Event::Frame(frame));
                }
            }
            // The reader has dealt with these.
            Reply::Rows { .. } | Reply::Still(..) => {}
            Reply::Pulse(pulse) => {
                if let Some(watchdog) = &mut child.watchdog {
                    watchdog.answered(pulse);
                }
            }
        }
    }

    fn tick(&mut self, now: Instant) {
        let State::Running(child) = &mut self.state else { return };
        let Some(watchdog) = &mut child.watchdog else { return };
        match watchdog.tick(self.deadlines, now) {
            Verdict::Idle => child.watchdog = None,
            Verdict::Overdue(failure) => self.fail(failure, now),
            Verdict::Wait => self.actions.push(Action::TickAt(now + TICK)),
            Verdict::Ping => {
                child.unsent.ping = true;
                self.actions.push(Action::TickAt(now + TICK));
            }
        }
    }

    /// Ends the child. Another takes its place, unless the same programs ended the one before.
    fn fail(&mut self, failure: Failure, now: Instant) {
        let Some(child) = self.child() else { return };
        tracing::warn!(id = child.id, %failure, "the child is lost");
        let had_opengl = child.driver.is_some();
        let ran_long = child.first_frame.is_some_and(|first| now - first > FORGIVEN);
        self.state = State::Absent;
        self.actions.push(Action::Kill);

        if failure == Failure::Stale {
            // The slow plan may well be the good one.
            self.project.plans.forget_good();
            return self.restart(failure, now);
        }
        let newest = self.project.plans.newest();
        let suspect = newest.map_or(Suspect::NoPlan, |newest| Suspect::Programs(fingerprint(&newest.plan)));
        let is_second = self.project.suspect.replace(suspect) == Some(suspect);
        let forgiven = ran_long && matches!(failure, Failure::Crashed | Failure::Silent);
        if !is_second || forgiven {
            self.restart(failure, now);
        } else if !had_opengl {
            self.give_up(StartError::Driver(failure), now);
        } else {
            self.forget_plans();
            if suspect != Suspect::NoPlan {
                self.publish(Event::Halted(failure));
            }
        }
    }

    fn restart(&mut self, failure: Failure, now: Instant) {
        self.publish(Event::Restarted(failure));
        self.start(now);
    }

    /// Sends all that is waiting, unless a write is under way.
    fn write(&mut self, now: Instant) {
        let State::Running(child) = &mut self.state else { return };
        if child.writing {
            return;
        }
        let unsent = take(&mut child.unsent);
        let mut orders = self.project.take_work(&unsent);
        orders.extend(unsent.still);
        if unsent.taken {
            orders.insert(0, Order::Taken);
        }
        // Any write is watched, since one that blocks holds up all later orders.
        if !orders.is_empty() {
            if child.watchdog.is_none() {
                self.actions.push(Action::TickAt(now + TICK));
            }
            child.watchdog.get_or_insert_with(|| Watchdog::new(now)).order_sent();
        }
        if unsent.ping
            && let Some(watchdog) = &mut child.watchdog
        {
            watchdog.ping_sent();
            orders.push(Order::Ping);
        }
        if !orders.is_empty() {
            child.writing = true;
            self.actions.push(Action::Write(orders));
        }
    }
}

impl ProjectState {
    /// The request goes before the plan, whose first frame should have the newest inputs.
    fn take_work(&mut self, unsent: &Unsent) -> Vec<Order> {
        let submit = |submission: &Submission| Order::Submit(self.epoch, submission.clone());
        let mut orders = Vec::new();
        if unsent.request {
            orders.extend(self.request.clone().map(|(serial, request)| Order::Request(self.epoch, serial, request)));
        }
        if unsent.fallback {
            orders.extend(self.plans.fallback().map(submit));
        }
        if unsent.newest {
            orders.extend(self.plans.newest().map(submit));
        }
        orders.extend(self.warm.take().map(|plan| Order::Warm(self.epoch, plan)));
        orders
    }
}
