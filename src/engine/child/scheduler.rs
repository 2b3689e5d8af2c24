//! The frame scheduler: what the drawer does next, and when it gives way. It has no thread and no clock.
//!
//! In order of urgency: a frame for each change, at the size that shows it soon; the same frame at full size, once
//! the picture is still; answers to queries; sleep.

use super::goal::{Goal, Wanted};
use super::plan::{Likeness, PlanHandle};
use super::scale::{CostHistory, GLIMPSE, SMALLEST};
use crate::engine::load::Scaling;
use crate::engine::{Epoch, Show};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Changes that follow a frame this closely are motion.
const MOTION: Duration = Duration::from_millis(250);
/// How long motion must stop before the picture is refined.
const STILLNESS: Duration = Duration::from_millis(120);
/// How long the window has the machine to itself, to paint a small frame before refinement begins.
const HEAD_START: Duration = Duration::from_millis(15);
/// How long a new program gets to show that, like the last, it needs no small frame.
const TRIAL: Duration = Duration::from_millis(25);
/// A frame younger than this is finished even for a new program: dropping it would freeze the picture for longer.
const YOUNG: Duration = Duration::from_millis(100);
/// The longest that a change waits for work that gives way readily.
const SHORT_BAND: Duration = Duration::from_millis(10);
const LONG_BAND: Duration = Duration::from_millis(50);

pub enum Input<P> {
    /// It may come at any time, and gives no action.
    Update(Epoch, Option<Wanted<P>>),
    /// The drawer is between two bands. It gives [`Action::Abandon`], or none.
    Band,
    /// The frame that is being drawn lacks a video's frame, which is on its way. It gives no action.
    Incomplete,
    /// The last action is over. It gives the next.
    Finished(Outcome),
}

pub enum Outcome {
    /// A frame has been sent, after this much work.
    Sent(Duration),
    Abandoned,
    Failed,
    /// With the moment at which there is more to answer.
    Answered(Option<Instant>),
    Woke,
}

pub enum Action<P> {
    /// Draw a frame and send it.
    Draw(Drawing<P>),
    /// Send the last frame again, with this look and as this plan's.
    Resend(Rc<Goal<P>>),
    /// Answer queries about the last frame, for a short while.
    Answer {
        goal: Rc<Goal<P>>,
        moving: bool,
        band: Duration,
    },
    Abandon,
    /// Until that moment, or the next update.
    Sleep(Option<Instant>),
}

pub struct Drawing<P> {
    pub goal: Rc<Goal<P>>,
    /// An index into [`LEVELS`](super::scale::LEVELS).
    pub level: usize,
    /// Its inputs may be new, so the stepper must follow the request first. Otherwise it is the last frame again.
    pub is_change: bool,
    /// How long a band should take.
    pub band: Duration,
}

/// When work gives way to newer work. All work gives way to a new epoch.
#[derive(Clone, Copy, PartialEq)]
enum Yield {
    /// Only to other programs: during a drag, newer requests never stop coming.
    Seldom,
    /// Once it has taken longer than its [`TRIAL`].
    AfterTrial,
    /// To any change of the picture.
    Readily,
}

impl Yield {
    fn band(self) -> Duration {
        if self == Self::Seldom { LONG_BAND } else { SHORT_BAND }
    }
}

struct Task<P> {
    goal: Rc<Goal<P>>,
    yields: Yield,
    since: Instant,
}

enum State<P> {
    Sleeping,
    Drawing { task: Task<P>, level: usize, moving: bool },
    Resending(Rc<Goal<P>>),
    Answering(Task<P>),
}

/// The frame that the window has.
struct Shown<P> {
    goal: Rc<Goal<P>>,
    level: usize,
    sent: Instant,
    /// It followed closely on the one before.
    moving: bool,
    is_incomplete: bool,
}

impl<P> Shown<P> {
    fn refine_at(&self) -> Option<Instant> {
        let may_move_on = self.moving || self.goal.key.uses.clock;
        (self.level > 0 || self.is_incomplete).then(|| self.sent + if may_move_on { STILLNESS } else { HEAD_START })
    }
}

pub struct FrameScheduler<P> {
    state: State<P>,
    epoch: Epoch,
    goal: Option<Rc<Goal<P>>>,
    shown: Option<Shown<P>>,
    /// `None` once every query has its answer.
    answers_due: Option<Instant>,
    costs: CostHistory,
    is_incomplete: bool,
}

impl<P: PlanHandle> FrameScheduler<P> {
    pub fn new() -> Self {
        Self {
            state: State::Sleeping,
            epoch: Epoch::default(),
            goal: None,
            shown: None,
            answers_due: None,
            costs: CostHistory::default(),
            is_incomplete: false,
        }
    }

    pub fn step(&mut self, input: Input<P>, now: Instant) -> Option<Action<P>> {
        match input {
            Input::Update(epoch, wanted) => {
                if epoch != self.epoch {
                    self.epoch = epoch;
                    self.shown = None;
                }
                self.goal = wanted.map(|wanted| Rc::new(Goal::new(wanted)));
                self.answers_due = Some(now);
                None
            }
            Input::Incomplete => {
                self.is_incomplete = true;
                None
            }
            Input::Band => match &self.state {
                State::Drawing { task, .. } | State::Answering(task) => {
                    self.is_overtaken(task, now).then_some(Action::Abandon)
                }
                State::Sleeping | State::Resending(_) => None,
            },
            Input::Finished(outcome) => {
                let has_sent = matches!(outcome, Outcome::Sent(_));
                self.finish(outcome, now);
                match &self.shown {
                    // In motion the next frame is always waiting, so this is the queries' only chance.
                    Some(shown) if has_sent && shown.moving => Some(self.answer(shown.goal.clone(), now)),
                    _ => Some(self.next(now)),
                }
            }
        }
    }

    fn is_overtaken(&self, task: &Task<P>, now: Instant) -> bool {
        let old = &task.goal;
        let age = now - task.since;
        let new = self.goal.as_ref();
        if old.wanted.id.epoch != self.epoch {
            return true;
        }
        match task.yields {
            Yield::Seldom => age > YOUNG && new.is_none_or(|new| new.programs != old.programs),
            Yield::AfterTrial => age > TRIAL,
            // A draft's frame is finished even though the plain programs are ready, since theirs would come later still.
            Yield::Readily => new.is_none_or(|new| new.wanted.id != old.wanted.id || new.key != old.key),
        }
    }

    fn finish(&mut self, outcome: Outcome, now: Instant) {
        let is_incomplete = std::mem::take(&mut self.is_incomplete);
        match (std::mem::replace(&mut self.state, State::Sleeping), outcome) {
            (State::Drawing { task, level, moving }, Outcome::Sent(cost)) => {
                self.costs.select(task.goal.programs.clone(), task.goal.wanted.quiet);
                self.costs.record(level, cost.as_secs_f32());
                if task.goal.wanted.id.epoch == self.epoch {
                    self.shown = Some(Shown { goal: task.goal, level, sent: now, moving, is_incomplete });
                }
                self.answers_due = Some(now);
            }
            (State::Resending(goal), Outcome::Sent(_)) => {
                if let Some(shown) = &mut self.shown {
                    shown.goal = goal;
                    shown.sent = now;
                }
                self.answers_due = Some(now);
            }
            (State::Drawing { task: Task { goal, .. }, .. } | State::Resending(goal), Outcome::Failed) => {
                // Only a new frame clears the fault, even if the inputs go back to those of the last.
                self.shown.take_if(|shown| shown.goal.wanted.id == goal.wanted.id);
                // What to draw in its place is for the queue to say.
                self.goal.take_if(|newest| Rc::ptr_eq(newest, &goal));
            }
            (State::Answering(_), Outcome::Answered(again)) => self.answers_due = earlier(self.answers_due, again),
            _ => {}
        }
    }

    fn next(&mut self, now: Instant) -> Action<P> {
        let Some(goal) = self.goal.clone() else { return Action::Sleep(None) };
        let Some(shown) = self.shown.as_ref().filter(|shown| shown.goal.key == goal.key) else {
            return self.change(goal, now);
        };
        let (old, new) = (&shown.goal.wanted, &goal.wanted);
        if !new.plan.is(&old.plan) {
            return match new.plan.likeness(&old.plan, goal.key.show) {
                Likeness::Identical => self.resend(goal),
                Likeness::Different if !new.quiet => self.change(goal, now),
                Likeness::Different | Likeness::Alike => self.draw(goal, 0, Yield::Readily, now),
            };
        }
        if old.request.view.look != new.request.view.look && goal.key.show != Show::Colour {
            return self.resend(goal);
        }
        let refine_at = shown.refine_at();
        if refine_at.is_some_and(|due| due <= now) {
            let level = if shown.level == GLIMPSE { SMALLEST } else { 0 };
            self.draw(goal, level, Yield::Readily, now)
        } else if self.answers_due.is_some_and(|due| due <= now) {
            self.answer(goal, now)
        } else {
            Action::Sleep(earlier(refine_at, self.answers_due))
        }
    }

    /// The first frame after a change, at the size that shows it soon.
    fn change(&mut self, goal: Rc<Goal<P>>, now: Instant) -> Action<P> {
        if goal.key.scaling == Scaling::Never {
            return self.draw(goal, 0, Yield::Seldom, now);
        }
        let moving = self.is_moving(now);
        let (was_light, was_heavy) = (self.costs.last_was_light(), self.costs.last_was_heavy());
        let costs = self.costs.select(goal.programs.clone(), goal.wanted.quiet);
        // Programs that fail their trial stay selected, with no cost that is light, and so get no second one.
        if costs.is_empty() && was_light {
            return self.draw(goal, 0, Yield::AfterTrial, now);
        }
        if costs.is_empty() && was_heavy {
            return self.draw(goal, GLIMPSE, Yield::Seldom, now);
        }
        // After a lone change, anything short of the full size is soon replaced, so it had best be quick.
        let affordable = costs.choose();
        let level = if affordable == 0 || moving { affordable } else { SMALLEST };
        self.draw(goal, level, Yield::Seldom, now)
    }

    fn is_moving(&self, now: Instant) -> bool {
        self.shown.as_ref().is_some_and(|shown| now - shown.sent < MOTION)
    }

    fn draw(&mut self, goal: Rc<Goal<P>>, level: usize, yields: Yield, now: Instant) -> Action<P> {
        // What gives way readily is a better version of the frame that the window has.
        let is_change = yields != Yield::Readily;
        let moving = is_change && self.is_moving(now);
        self.state = State::Drawing { task: Task { goal: goal.clone(), yields, since: now }, level, moving };
        Action::Draw(Drawing { goal, level, is_change, band: yields.band() })
    }

    fn resend(&mut self, goal: Rc<Goal<P>>) -> Action<P> {
        self.state = State::Resending(goal.clone());
        Action::Resend(goal)
    }

    fn answer(&mut self, goal: Rc<Goal<P>>, now: Instant) -> Action<P> {
        // A newer request may have other queries, which are then still due.
        if self.goal.as_ref().is_some_and(|newest| Rc::ptr_eq(newest, &goal)) {
            self.answers_due = None;
        }
        let moving = self.is_moving(now) && self.shown.as_ref().is_some_and(|shown| shown.moving);
        let yields = if moving { Yield::Seldom } else { Yield::Readily };
        self.state = State::Answering(Task { goal: goal.clone(), yields, since: now });
        Action::Answer { goal, moving, band: yields.band() }
    }
}

/// Of two deadlines, where `None` is never.
pub fn earlier(one: Option<Instant>, other: Option<Instant>) -> Option<Instant> {
    one.into_iter().chain(other).min()
}
