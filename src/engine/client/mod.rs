//! The window's side of the child process.
//!
//! The methods only change the [`State`]. Threads of the client's own send what has changed, receive
//! replies, and watch the child.

mod link;
mod supervisor;

use super::wire::{Pulse, Submission};
use super::{Event, Queries, Request, Serial, View};
use crate::plan::{Fault, Plan};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::discriminant;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How long the child may take before it counts as hung.
#[derive(Clone, Copy, Debug)]
pub struct Deadlines {
    pub compile: Duration,
    /// For one draw call; slow frames are drawn in bands.
    pub draw: Duration,
    /// For either, once a newer plan is waiting behind it.
    pub stale: Duration,
    /// For any sign of life.
    pub answer: Duration,
}

impl Default for Deadlines {
    fn default() -> Self {
        let [compile, draw, stale, answer] = [180, 60, 5, 5].map(Duration::from_secs);
        Self { compile, draw, stale, answer }
    }
}

/// No method waits for the child, and any thread may call them. Dropping it ends the child.
pub struct Client {
    shared: Arc<Shared>,
    supervisor: Option<JoinHandle<()>>,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    wake: Box<dyn Fn() + Send + Sync>,
}

#[derive(Default)]
struct State {
    latest: Option<Submission>,
    /// The plan of the last frame, and those submitted since that may yet give one. A new child gets the first.
    good: Option<Submission>,
    recent: Vec<Submission>,
    request: Option<(Serial, Request)>,
    unsent: Unsent,
    events: Vec<Event>,
    pause: Option<Pause>,
    closing: bool,
    child: Child,
}

#[derive(Default)]
struct Unsent {
    good: bool,
    latest: bool,
    request: bool,
    warm: Option<Arc<Plan>>,
    taken: bool,
    ping: bool,
}

/// What is known of the present child.
#[derive(Default)]
struct Child {
    id: Option<u32>,
    /// It has had orders since it last said that it was idle.
    busy: bool,
    ordered_since_ping: bool,
    pulse: Option<Pulse>,
    first_frame: Option<Instant>,
    /// Its pipe has closed, or the supervisor has given it up.
    gone: bool,
}

enum Pause {
    /// Until a plan with other programs than these comes. `None` stands for the first plan's.
    Programs(Option<u64>),
    /// No child can work, for this reason.
    Unusable(String),
}

/// Stands for the user's own programs.
fn fingerprint(submission: &Submission) -> u64 {
    let mut hasher = DefaultHasher::new();
    submission.plan.draws().for_each(|(_, draw)| draw.shaders.colour.hash(&mut hasher));
    hasher.finish()
}

impl State {
    fn push(&mut self, event: Event) {
        let outdates = |old: &Event| match (old, &event) {
            (Event::Thumbnail { thumbnail: old, .. }, Event::Thumbnail { thumbnail: new, .. }) => old == new,
            (Event::Frame(_) | Event::Statistics { .. } | Event::Hover { .. } | Event::Row { .. }, _) => {
                discriminant(old) == discriminant(&event)
            }
            _ => false,
        };
        self.events.retain(|old| !outdates(old));
        self.events.push(event);
    }

    /// Where no child can work, that is the newest plan's fault.
    fn refuse_latest(&mut self) {
        if let (Some(Pause::Unusable(message)), Some(latest)) = (&self.pause, &self.latest) {
            let faults = vec![Fault::Engine { message: message.clone() }];
            self.push(Event::Checked { serial: latest.serial, faults, compile_time: Duration::ZERO });
        }
    }
}

impl Shared {
    /// Changes the state, and tells whoever should know.
    fn update(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        let before = state.events.len();
        change(&mut state);
        // While events wait to be fetched, the window has been woken already.
        let news = before == 0 && !state.events.is_empty();
        drop(state);
        self.changed.notify_all();
        if news {
            (self.wake)();
        }
    }

    fn wait_until(&self, ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, |state| !ready(state));
        state
    }
}

impl Client {
    /// Starts `binary` with [`SERVE_ARGUMENT`](super::SERVE_ARGUMENT). `wake` is called, usually on
    /// another thread, whenever [`Client::events`] has something new.
    pub fn start(binary: PathBuf, deadlines: Deadlines, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let shared = Arc::new(Shared { state: Mutex::default(), changed: Condvar::new(), wake: Box::new(wake) });
        let theirs = shared.clone();
        Self { shared, supervisor: Some(std::thread::spawn(move || supervisor::run(&theirs, &binary, deadlines))) }
    }

    /// Replaces any plan that is still waiting. If it fails, the last good one keeps running, with
    /// the readings that were last requested for it.
    pub fn submit(&self, serial: Serial, plan: Plan, view: View, queries: Queries) {
        self.send(Submission { serial, plan: plan.into(), show: view.show, queries, quiet: false });
    }

    /// The same, for a plan that should look like the last: the plain program, after live numbers.
    /// It takes over with no small frame.
    pub fn submit_quietly(&self, serial: Serial, plan: Plan, view: View, queries: Queries) {
        self.send(Submission { serial, plan: plan.into(), show: view.show, queries, quiet: true });
    }

    fn send(&self, submission: Submission) {
        self.shared.update(|state| {
            if let Some(Pause::Programs(paused)) = &mut state.pause {
                let programs = fingerprint(&submission);
                if *paused.get_or_insert(programs) != programs {
                    state.pause = None;
                }
            }
            (state.latest, state.unsent.latest) = (Some(submission), true);
            state.refuse_latest();
        });
    }

    /// Compiles a plan's programs while nothing else needs compiling, and shows nothing.
    pub fn warm(&self, plan: Plan) {
        self.shared.update(|state| state.unsent.warm = Some(plan.into()));
    }

    /// Call it as often as you like: an equal request costs a comparison. `serial` names the plan that
    /// its readings belong to; for any other plan, only its look and its inputs count.
    pub fn request(&self, serial: Serial, request: &Request) {
        if self.shared.state.lock().request.as_ref().is_some_and(|old| (old.0, &old.1) == (serial, request)) {
            return;
        }
        self.shared.update(|state| {
            // A child that starts later must get each plan with its latest readings.
            let plans = state.latest.iter_mut().chain(&mut state.good).chain(&mut state.recent);
            for submission in plans.filter(|submission| submission.serial == serial) {
                (submission.show, submission.queries) = (request.view.show, request.queries.clone());
            }
            (state.request, state.unsent.request) = (Some((serial, request.clone())), true);
        });
    }

    /// What has happened since the last call, in order. Of frames, only the newest is kept.
    pub fn events(&self) -> Vec<Event> {
        std::mem::take(&mut self.shared.state.lock().events)
    }

    /// Gives up on slow work: ends the child and pauses. Before the first plan, it makes that plan open paused.
    pub fn cancel(&self) {
        self.shared.update(|state| {
            if state.pause.is_none() {
                (state.pause, state.good) = (Some(Pause::Programs(state.latest.as_ref().map(fingerprint))), None);
                state.push(Event::Paused("The shader is stopped.".into()));
            }
        });
    }

    /// Leaves a pause.
    pub fn retry(&self) {
        self.shared.update(|state| state.pause = None);
    }

    /// The child's process id, while there is one.
    pub fn process_id(&self) -> Option<u32> {
        self.shared.state.lock().child.id
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.shared.update(|state| state.closing = true);
        if let Some(supervisor) = self.supervisor.take() {
            _ = supervisor.join();
        }
    }
}
