//! The thread that draws. It does what the frame scheduler says, and never compiles.

use super::Shared;
use super::answers::{Answers, Asked};
use super::frame_writer::FrameWriter;
use super::goal::{Goal, Wanted, scaled};
use super::live_inputs::LiveInputs;
use super::plan::{LivePlan, PlanId};
use super::queue::{self, Update};
use super::scale::LEVELS;
use super::scheduler::{Action, Drawing, FrameScheduler, Input, Outcome};
use crate::engine::load::Scaling;
use crate::engine::render::{Drawn, Pace, Unfinished};
use crate::engine::stepper::{DrawOptions, Resolution, Stepper};
use crate::engine::threads::receive_until;
use crate::engine::wire::Reply;
use crate::engine::{Frame, Moment, Picture, Show, Values};
use crate::gpu::{Context, Format};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

pub fn run(shared: &Shared, gl: Context, frame_writer: FrameWriter, updates: Receiver<Update<LivePlan>>) -> ! {
    let schedule = Schedule { shared, updates, scheduler: RefCell::new(FrameScheduler::new()), version: Cell::new(0) };
    let mut drawer = Drawer {
        shared,
        stepper: Stepper::new(gl),
        inputs: LiveInputs::default(),
        frame_writer,
        answers: Answers::default(),
        last: None,
        values: Values::default(),
    };
    let mut outcome = Outcome::Woke;
    loop {
        outcome = match schedule.step(Input::Finished(outcome)) {
            Some(Action::Draw(drawing)) => {
                let wanted = &drawing.goal.wanted;
                let result = drawer.draw(&drawing, &schedule.begin(wanted.id, drawing.band));
                if drawer.last.as_ref().is_some_and(|last| last.drawn.setup.media.video.is_late) {
                    schedule.step(Input::Incomplete);
                }
                schedule.report(wanted, result)
            }
            Some(Action::Resend(goal)) => {
                shared.step(queue::Input::Band(goal.wanted.id));
                schedule.report(&goal.wanted, drawer.resend(&goal))
            }
            Some(Action::Answer { goal, moving, band }) => {
                Outcome::Answered(drawer.answer(&goal, moving, &schedule.begin(goal.wanted.id, band)))
            }
            Some(Action::Sleep(until)) => schedule.sleep(until),
            Some(Action::Abandon) | None => unreachable!("finished work is followed by work or sleep"),
        };
        drawer.stepper.renderer.gl.collect();
    }
}

/// The frame scheduler, with its messages from and to the plan queue.
struct Schedule<'a> {
    shared: &'a Shared,
    updates: Receiver<Update<LivePlan>>,
    /// It is asked between bands too, from inside a draw.
    scheduler: RefCell<FrameScheduler<LivePlan>>,
    /// Of the last update that it has had.
    version: Cell<u64>,
}

impl Schedule<'_> {
    fn step(&self, input: Input<LivePlan>) -> Option<Action<LivePlan>> {
        self.catch_up(None);
        self.scheduler.borrow_mut().step(input, Instant::now())
    }

    /// Gives the scheduler the newest update, which replaces all before it.
    fn catch_up(&self, received: Option<Update<LivePlan>>) {
        if let Some(Update { version, epoch, wanted }) = self.updates.try_iter().last().or(received) {
            self.version.set(version);
            self.scheduler.borrow_mut().step(Input::Update(epoch, wanted), Instant::now());
        }
    }

    /// Begins work on a plan. Each band shows that the thread is not stuck, and is a chance to give way.
    fn begin(&self, id: PlanId, band: Duration) -> Pace<'_> {
        self.shared.step(queue::Input::Band(id));
        let interrupted = move || {
            self.shared.step(queue::Input::Band(id));
            matches!(self.step(Input::Band), Some(Action::Abandon))
        };
        Pace { band, interrupted: Box::new(interrupted) }
    }

    fn report(&self, wanted: &Wanted<LivePlan>, result: Result<Duration, Unfinished>) -> Outcome {
        let id = wanted.id;
        match result {
            Ok(cost) => {
                self.shared.step(queue::Input::Drew(wanted.plan.clone(), Ok(())));
                Outcome::Sent(cost)
            }
            Err(Unfinished::Faults(faults)) => {
                tracing::debug!(serial = id.serial, ?faults, "the frame failed");
                self.shared.step(queue::Input::Drew(wanted.plan.clone(), Err(faults)));
                Outcome::Failed
            }
            Err(Unfinished::Interrupted) => {
                tracing::trace!(serial = id.serial, "the frame was abandoned");
                Outcome::Abandoned
            }
        }
    }

    fn sleep(&self, until: Option<Instant>) -> Outcome {
        self.shared.step(queue::Input::Resting(until.is_none().then_some(self.version.get())));
        self.catch_up(receive_until(&self.updates, until));
        Outcome::Woke
    }
}

/// The frame that was sent last.
#[derive(Clone)]
struct LastFrame {
    drawn: Rc<Drawn>,
    scale: f32,
    draw_time: Duration,
    /// It has nothing but its background.
    empty: bool,
}

struct Drawer<'a> {
    shared: &'a Shared,
    stepper: Stepper,
    inputs: LiveInputs,
    frame_writer: FrameWriter,
    answers: Answers,
    last: Option<LastFrame>,
    /// What the last frame shows, unless that is the colour.
    values: Values,
}

impl Drawer<'_> {
    /// Gives the time that it took, with its copy.
    fn draw(
        &mut self,
        Drawing { goal, level, is_change, .. }: &Drawing<LivePlan>,
        pace: &Pace,
    ) -> Result<Duration, Unfinished> {
        let started = Instant::now();
        let key = &goal.key;
        if *is_change {
            self.inputs.follow(goal, &mut self.stepper);
        }
        let pixels = scaled(key.inputs.size, LEVELS[*level]);
        let options = DrawOptions {
            picture: (key.show == Show::Colour).then_some(Format::Rgba8),
            tile: None,
            resolution: match key.scaling {
                Scaling::Whole => Resolution::Reduced(pixels),
                Scaling::Sparse => Resolution::Sparse(pixels),
                Scaling::Never => Resolution::Full,
            },
            interrupt: Some(pace),
        };
        let drawn = self.stepper.draw(&goal.wanted.plan.loaded, &self.inputs.source(goal), options)?;
        drawn.guards.check(&self.stepper.renderer.gl)?;
        if key.show != Show::Colour {
            self.stepper.renderer.shown_values(&drawn, key.show, None, Some(pace), &mut self.values)?;
        }
        self.stepper.keep(&drawn);

        let draw_time = started.elapsed();
        let scale = LEVELS[*level] * key.locked.unwrap_or(1.0);
        let copy_time = self.send(goal, LastFrame { drawn: Rc::new(drawn), scale, draw_time, empty: false })?;
        self.answers.outdate(goal.wanted.id.epoch);
        Ok(draw_time + copy_time)
    }

    fn resend(&mut self, goal: &Goal<LivePlan>) -> Result<Duration, Unfinished> {
        let mut frame = self.last.clone().expect("only a frame that was sent is sent again");
        let loaded = &goal.wanted.plan.loaded;
        if !Arc::ptr_eq(&frame.drawn.setup.loaded, loaded) {
            frame.drawn = Rc::new(frame.drawn.for_plan(loaded.clone()));
            self.answers.outdate(goal.wanted.id.epoch);
        }
        self.send(goal, frame)
    }

    /// Sends a frame with the wanted look, and makes it the last. Gives the time that its copy took.
    fn send(&mut self, Goal { wanted, key, .. }: &Goal<LivePlan>, mut last: LastFrame) -> Result<Duration, Unfinished> {
        let started = Instant::now();
        let renderer = &self.stepper.renderer;
        let (size, range) = if key.show == Show::Colour {
            let (size, empty) = self.frame_writer.colour(renderer, &last.drawn, &self.shared.outbox)?;
            last.empty = empty;
            (size, None)
        } else {
            (self.values.size, Some(self.frame_writer.values(&self.values, wanted.request.view.look)?))
        };
        let copy_time = started.elapsed();
        let inputs = &last.drawn.setup.inputs;
        let frame = Frame {
            of: Moment { serial: wanted.id.serial, time: inputs.time },
            picture: Picture { size, pixels: Vec::new() },
            show: key.show,
            scale: last.scale,
            is_draft: wanted.plan.loaded.shows_a_draft(key.show),
            range,
            number: inputs.frame,
            draw_time: last.draw_time,
            copy_time,
            uses: key.uses,
            pose: (last.drawn.setup.view.eye, last.drawn.setup.view.target),
            objects: renderer.gl.gpu().objects(),
        };
        tracing::trace!(frame.of.serial, frame.number, frame.scale, frame.is_draft, ?frame.draw_time, ?copy_time, "a frame");
        self.shared.outbox.send(Reply::Frame { epoch: wanted.id.epoch, frame, top_first: key.show != Show::Colour });
        self.last = Some(last);
        Ok(copy_time)
    }

    fn answer(&mut self, goal: &Goal<LivePlan>, moving: bool, pace: &Pace) -> Option<Instant> {
        let LastFrame { drawn, empty, .. } = self.last.as_ref()?;
        let wanted = &goal.wanted;
        let tell = |event| self.shared.outbox.send(Reply::Event(wanted.id.epoch, event));
        let asked = Asked { wanted, drawn, values: &self.values, empty: *empty, moving, pace, tell: &tell };
        self.answers.work(&mut self.stepper.renderer, &asked)
    }
}
