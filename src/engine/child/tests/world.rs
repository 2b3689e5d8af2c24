//! The plan queue and the frame scheduler, wired as in the child, with threads that move only when a test says so.
//! What must hold at every step is asserted here.

use super::fake::{Cache, Fake, Quality, Shader};
use crate::engine::child::entry::Entry;
use crate::engine::child::goal::Goal;
use crate::engine::child::plan::{Need, PlanHandle, PlanId};
use crate::engine::child::queue::{self, CompileJob, LANES, Lane, PATIENCE, PlanQueue, Update};
use crate::engine::child::scale::LEVELS;
use crate::engine::child::scheduler::{self, Action, FrameScheduler, Outcome, earlier};
use crate::engine::report::Event;
use crate::engine::{Epoch, Inputs, Queries, Request, Serial};
use crate::plan::Fault;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The newest, the one being drawn, four being compiled, a spare, a sound one and two to fall back on.
const MOST_PLANS: usize = 10;

pub struct Sent {
    pub goal: Rc<Goal<Fake>>,
    pub scale: f32,
    /// It was drawn, and not only sent again.
    pub drawn: bool,
}

enum Drawer {
    Asleep(Option<Instant>),
    Working { action: Action<Fake>, left: Duration },
}

pub struct World {
    pub now: Instant,
    pub queue: PlanQueue<Fake>,
    pub id: PlanId,
    pub request: Request,
    pub frames: Vec<Sent>,
    /// Of this epoch.
    pub checks: Vec<(Serial, Vec<Fault>)>,
    /// The queries that have been answered about the last frame.
    pub answered: Option<Queries>,
    pub jobs: [Option<CompileJob<Fake>>; LANES.len()],
    /// The plans of this epoch that have nothing wrong with them.
    good: Vec<Serial>,
    cache: Cache,
    scheduler: FrameScheduler<Fake>,
    timer: Option<Instant>,
    last_edit: Option<Instant>,
    update: Option<Update<Fake>>,
    version: u64,
    drawer: Drawer,
}

impl World {
    /// OpenGL has not started.
    pub fn new() -> Self {
        Self {
            now: Instant::now(),
            queue: PlanQueue::new(),
            id: PlanId { epoch: Epoch(0), serial: 0 },
            request: Request::new(Inputs::at_frame([64, 64], 0, 60.0)),
            frames: Vec::new(),
            checks: Vec::new(),
            answered: None,
            jobs: Default::default(),
            good: Vec::new(),
            cache: Cache::default(),
            scheduler: FrameScheduler::new(),
            timer: None,
            last_edit: None,
            update: None,
            version: 0,
            drawer: Drawer::Asleep(None),
        }
    }

    pub fn start(&mut self) {
        self.step_queue(queue::Input::Started);
    }

    pub fn open(&mut self) {
        self.id = PlanId { epoch: self.id.epoch.next(), serial: 0 };
        self.checks.clear();
        self.good.clear();
        self.change(|_| {});
    }

    pub fn submit(&mut self, shader: Shader, quiet: bool) {
        self.id.serial += 1;
        if shader.quality == Quality::Good {
            self.good.push(self.id.serial);
        }
        if !quiet {
            self.last_edit = Some(self.now);
        }
        let plan = Fake::new(shader, &self.cache);
        let entry = Entry::new(self.id, plan, self.request.view.show, self.request.queries.clone(), quiet);
        self.step_queue(queue::Input::Submit(entry.into()));
    }

    pub fn warm(&mut self, shader: Shader) {
        self.step_queue(queue::Input::Warm(self.id.epoch, Fake::new(shader, &self.cache)));
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Request)) {
        change(&mut self.request);
        self.step_queue(queue::Input::Request(self.id, self.request.clone().into()));
    }

    pub fn tick(&mut self) {
        self.change(|request| {
            request.ticks += 1;
            request.inputs.time += 0.02;
        });
    }

    fn step_queue(&mut self, input: queue::Input<Fake>) {
        for action in self.queue.step(input, self.now) {
            match action {
                queue::Action::Report(epoch, Event::Checked { serial, faults, .. }) => {
                    assert_eq!(epoch, self.id.epoch, "an old epoch's plan is reported");
                    assert!(self.checks.last().is_none_or(|last| last.0 <= serial), "old faults replace newer ones");
                    assert!(faults.is_empty() || !self.good.contains(&serial), "a draft's faults are reported");
                    self.checks.push((serial, faults));
                }
                queue::Action::Report(_, event) => panic!("{event:?}"),
                queue::Action::Draw(update) => self.update = Some(update),
                queue::Action::Compile(compiler, job) => self.begin_job(compiler, job),
                queue::Action::Timer(compiler, moment) => {
                    assert!(self.jobs[compiler].is_none(), "a busy compiler cannot keep time");
                    self.timer = Some(moment);
                }
            }
        }
        assert!(self.queue.len() <= MOST_PLANS, "plans pile up");
    }

    fn begin_job(&mut self, compiler: usize, job: CompileJob<Fake>) {
        let is_same = |other: &CompileJob<Fake>| other.plan.shares_work(other.part, &job.plan, job.part);
        assert!(!self.jobs.iter().flatten().any(is_same), "two compilers do the same work");
        if LANES[compiler] != Lane::Urgent {
            assert!(self.jobs[..compiler].iter().all(Option::is_none), "background work begins beside urgent work");
        }
        if LANES[compiler] == Lane::Background {
            assert!(self.last_edit.is_none_or(|last| self.now - last >= PATIENCE), "background work does not wait");
        }
        assert!(self.jobs[compiler].replace(job).is_none(), "a compiler has two jobs");
    }

    /// This and the next two give whether there was anything to do.
    pub fn finish_job(&mut self, compiler: usize) -> bool {
        let Some(job) = self.jobs[compiler].take() else { return false };
        job.plan.compile(job.part);
        self.step_queue(queue::Input::Compiled(compiler));
        true
    }

    pub fn fire_timer(&mut self) -> bool {
        let is_due = self.timer.take_if(|moment| *moment <= self.now).is_some();
        if is_due {
            self.step_queue(queue::Input::Timer);
        }
        is_due
    }

    /// Wakes the drawer, or lets it do one band.
    pub fn run_drawer(&mut self) -> bool {
        let outcome = match std::mem::replace(&mut self.drawer, Drawer::Asleep(None)) {
            Drawer::Asleep(until) if self.update.is_some() || until.is_some_and(|until| until <= self.now) => {
                Outcome::Woke
            }
            asleep @ Drawer::Asleep(_) => {
                self.drawer = asleep;
                return false;
            }
            Drawer::Working { action, left } => match self.work(&action, left) {
                Ok(outcome) => outcome,
                Err(left) => {
                    self.drawer = Drawer::Working { action, left };
                    return true;
                }
            },
        };
        let action = self.step_scheduler(scheduler::Input::Finished(outcome)).expect("there is always a next action");
        self.begin(action);
        true
    }

    fn step_scheduler(&mut self, input: scheduler::Input<Fake>) -> Option<Action<Fake>> {
        if let Some(Update { version, epoch, wanted }) = self.update.take() {
            self.version = version;
            assert!(self.scheduler.step(scheduler::Input::Update(epoch, wanted), self.now).is_none());
        }
        self.scheduler.step(input, self.now)
    }

    fn begin(&mut self, action: Action<Fake>) {
        let (goal, left) = match &action {
            Action::Sleep(until) => {
                assert!(until.is_none_or(|until| until > self.now), "the drawer spins");
                self.step_queue(queue::Input::Resting(until.is_none().then_some(self.version)));
                self.drawer = Drawer::Asleep(*until);
                return;
            }
            Action::Draw(drawing) => (&drawing.goal, cost(&drawing.goal, drawing.level)),
            Action::Resend(goal) | Action::Answer { goal, .. } => {
                let last = &self.frames.last().expect("there is no frame to use").goal;
                assert!(last.wanted.id.epoch == self.id.epoch, "an old epoch's frame is used");
                assert!(last.key == goal.key && last.wanted.plan.shader == goal.wanted.plan.shader);
                (goal, Duration::ZERO)
            }
            Action::Abandon => panic!("there is nothing to abandon"),
        };
        let plan = &goal.wanted.plan;
        assert_eq!(goal.wanted.id.epoch, self.id.epoch, "work begins for an old epoch");
        assert!(plan.usable(&plan.parts(Need::Show(goal.key.show))), "the drawer would have to compile");
        self.step_queue(queue::Input::Band(goal.wanted.id));
        self.drawer = Drawer::Working { action, left };
    }

    /// Gives the outcome, or how much is left.
    fn work(&mut self, action: &Action<Fake>, left: Duration) -> Result<Outcome, Duration> {
        match action {
            Action::Draw(drawing) => {
                let wanted = &drawing.goal.wanted;
                if self.gives_way(wanted.id) {
                    return Ok(Outcome::Abandoned);
                }
                self.now += left.min(drawing.band);
                if left > drawing.band {
                    return Err(left - drawing.band);
                }
                if wanted.plan.quality() == Quality::Loops {
                    let faults = vec![Fault::Engine { message: "a loop".into() }];
                    self.step_queue(queue::Input::Drew(wanted.plan.clone(), Err(faults)));
                    return Ok(Outcome::Failed);
                }
                self.send(Sent { goal: drawing.goal.clone(), scale: LEVELS[drawing.level], drawn: true });
                Ok(Outcome::Sent(cost(&drawing.goal, drawing.level)))
            }
            Action::Resend(goal) => {
                let scale = self.frames.last().unwrap().scale;
                self.send(Sent { goal: goal.clone(), scale, drawn: false });
                Ok(Outcome::Sent(Duration::ZERO))
            }
            Action::Answer { goal, .. } => {
                if self.gives_way(goal.wanted.id) {
                    return Ok(Outcome::Answered(Some(self.now)));
                }
                self.answered = Some(goal.wanted.request.queries.clone());
                Ok(Outcome::Answered(None))
            }
            Action::Abandon | Action::Sleep(_) => unreachable!(),
        }
    }

    fn gives_way(&mut self, id: PlanId) -> bool {
        self.step_queue(queue::Input::Band(id));
        let abandoned = self.step_scheduler(scheduler::Input::Band).is_some();
        assert!(abandoned || id.epoch == self.id.epoch, "an old epoch's work goes on");
        abandoned
    }

    fn send(&mut self, frame: Sent) {
        self.step_queue(queue::Input::Drew(frame.goal.wanted.plan.clone(), Ok(())));
        self.frames.push(frame);
        self.answered = None;
    }

    /// Whether any thread has work, a message or a deadline.
    pub fn is_busy(&self) -> bool {
        let drawer_rests = matches!(self.drawer, Drawer::Asleep(None)) && self.update.is_none();
        !drawer_rests || self.timer.is_some() || self.jobs.iter().any(Option::is_some)
    }

    /// Lets everything run to its end, with no more orders.
    pub fn settle(&mut self) {
        for _ in 0..1000 {
            if !self.is_busy() {
                return;
            }
            if !(self.run_drawer() || self.fire_timer() || (0..LANES.len()).any(|index| self.finish_job(index))) {
                let Drawer::Asleep(until) = self.drawer else { unreachable!() };
                self.now = earlier(until, self.timer).unwrap();
            }
        }
        panic!("it never comes to rest");
    }
}

fn cost(goal: &Goal<Fake>, level: usize) -> Duration {
    goal.wanted.plan.shader.cost.mul_f32(LEVELS[level].powi(2))
}
