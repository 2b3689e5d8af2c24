//! The thread that builds. What the user waits for goes first; all else waits for a pause.

use super::probes::Company;
use super::{Built, Hand, Message, Shared, Source, Wishes};
use crate::build::{Build, ControlKind, LiveNumbers, Probe, Variant};
use crate::engine::{Client, Serial};
use crate::project::Watcher;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// After typing or scrolling, pins and X-ray wait this long to join the program.
const PAUSE: Duration = Duration::from_millis(250);
/// After the last change to a number, the plain program waits this long to take over.
const SETTLE: Duration = Duration::from_millis(700);
/// The caret or the pointer must rest this long for its number to be compiled ahead.
const REST: Duration = Duration::from_millis(120);

/// The plan's first frame will wake the window. To paint it before then would only delay that frame.
const BUILT_CAN_WAIT: Duration = Duration::from_millis(80);

pub(super) fn spawn(shared: Arc<Shared>, sender: Sender<Message>, inbox: Receiver<Message>) -> JoinHandle<()> {
    let work = move || {
        let listener = shared.clone();
        let watcher = Watcher::new(move |paths| {
            listener.state.lock().news.changed_files.extend(paths);
            drop(sender.send(Message::FilesChanged));
        });
        let failed = |error| format!("Saves by other programs will not be seen: {error}");
        let watcher = watcher.map_err(|error| shared.state.lock().news.notice = Some(failed(error))).ok();
        Worker::default().run(&shared, watcher.as_ref(), &inbox);
    };
    // The front end recurses through nested code.
    std::thread::Builder::new().name("build".into()).stack_size(64 << 20).spawn(work).expect("a thread can be started")
}

/// Jobs that wait for a pause, each with the moment at which it is due.
#[derive(Default)]
struct Later {
    gather: Option<Instant>,
    settle: Option<Instant>,
    warm: Option<Instant>,
}

/// All that a [`Built`] depends on besides its build: the variant, the focus and the pins' numbers.
type Submission = (Variant, Option<Result<Probe, String>>, Vec<u32>);

#[derive(Default)]
struct Worker {
    source: Source,
    watched: Vec<PathBuf>,
    wishes: Wishes,
    hand: Hand,
    build: Option<Arc<Build>>,
    numbers: LiveNumbers,
    /// The literals that the running program reads from uniforms.
    live: Vec<u32>,
    company: Company,
    later: Later,
    serial: Serial,
    /// What was last submitted, and last compiled ahead, for this build.
    submitted: Option<Submission>,
    warmed: Option<Variant>,
}

impl Worker {
    fn run(mut self, shared: &Shared, watcher: Option<&Watcher>, inbox: &Receiver<Message>) {
        loop {
            let Later { gather, settle, warm } = self.later;
            let first = match [gather, settle, warm].into_iter().flatten().min() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            let (mut source, mut files_changed, mut wishes, mut draft) = (None, false, None, None);
            for message in first.into_iter().chain(inbox.try_iter()) {
                match message {
                    Message::Source(newer) => source = Some(newer),
                    Message::Draft(revision, unsaved) => draft = Some((revision, unsaved)),
                    Message::FilesChanged => files_changed = true,
                    Message::Wishes(newer) => wishes = Some(newer),
                    Message::Hand(hand) => self.follow_hand(hand),
                    Message::Stop => return,
                }
            }
            if source.is_some() || files_changed {
                self.rebuild(shared, source, watcher);
            }
            let Some(build) = self.build.clone() else {
                self.wishes = wishes.unwrap_or(self.wishes);
                continue;
            };
            if let Some(wishes) = wishes {
                self.follow_wishes(&build, wishes);
            }
            self.catch_up(shared, &build);
            if let Some((revision, unsaved)) = draft {
                let build = Build::new(&self.source.project.paths, &self.source.project.options, &unsaved);
                shared.state.lock().news.draft = Some((revision, build.into()));
                (shared.wake)(Duration::ZERO);
            }
        }
    }

    fn rebuild(&mut self, shared: &Shared, source: Option<Source>, watcher: Option<&Watcher>) {
        let same_project = source.as_ref().is_none_or(|source| source.project.has_code_of(&self.source.project));
        let saved = source.is_none();
        if let Some(source) = source {
            self.source = source;
        }
        let Source { project, unsaved, tabs, .. } = &self.source;
        let build = Build::new(&project.paths, &project.options, unsaved);
        let watched = [&build.dependencies[..], tabs].concat();
        if let Some(watcher) = watcher.filter(|_| watched != self.watched) {
            watcher.set_paths(&watched);
            self.watched = watched;
        }

        let same_text = |old: &Build| build.documents.iter().all(|path| old.text(path) == build.text(path));
        if !(same_project && self.build.as_deref().is_some_and(same_text)) {
            self.source.hold &= !saved;
            let now = Instant::now();
            if self.numbers.follow(&build) && same_project {
                self.live = self.numbers.set();
                self.later.settle = Some(now + SETTLE);
            } else if !self.is_running(shared, &build) {
                (self.live, self.company) = Default::default();
                self.later = Later { gather: Some(now + PAUSE), settle: None, warm: Some(now + SETTLE) };
            }
        }
        (self.build, self.submitted, self.warmed) = (Some(Arc::new(build)), None, None);
    }

    /// Whether a new text, with the same probes, gives the programs that the engine has: only comments changed.
    fn is_running(&self, shared: &Shared, build: &Build) -> bool {
        let variant = self.company.variant(build, &self.wishes, Vec::new());
        // With no probes there is none to keep, and nothing to gain by finding out.
        let new = (self.live.is_empty() && !variant.probes.is_empty()).then(|| build.prepare(&variant)).flatten();
        let old = shared.state.lock().submitted.clone();
        new.zip(old.as_ref().and_then(|old| old.prepared.as_ref())).is_some_and(|(new, old)| new.plan == old.plan)
    }

    fn follow_wishes(&mut self, build: &Build, wishes: Wishes) {
        let old = std::mem::replace(&mut self.wishes, wishes);
        let (now, new) = (Instant::now(), &self.wishes);
        let typing = !self.company.pins;
        if !typing {
            if !self.company.holds_focus(build, new) || old.lines.is_some() != new.lines.is_some() {
                self.company = self.company.ideal(build, new);
            } else if old.lines != new.lines {
                self.later.gather = Some(now + PAUSE);
            }
        }
        self.later.warm.get_or_insert(now + PAUSE);
    }

    fn follow_hand(&mut self, hand: Hand) {
        let now = Instant::now();
        if !hand.holding && !self.live.is_empty() {
            self.later.settle.get_or_insert(now + SETTLE);
        }
        self.later.warm = self.later.warm.max(Some(now + REST));
        self.hand = hand;
    }

    /// Does the jobs that are due, and makes sure that the engine has the program that is wanted now.
    fn catch_up(&mut self, shared: &Shared, build: &Arc<Build>) {
        let now = Instant::now();
        let due = |moment: &mut Option<Instant>| moment.take_if(|moment| *moment <= now).is_some();
        if due(&mut self.later.gather) {
            let ideal = self.company.ideal(build, &self.wishes);
            // Carrying the same probes through a drag must not change the program under it.
            if !self.company.pins || ideal.lines != self.company.lines {
                self.company = ideal;
            }
        }
        if due(&mut self.later.settle) && !self.hand.holding {
            self.live.clear();
            self.later.warm = Some(now + REST);
        }
        self.submit(shared, build);
        if due(&mut self.later.warm) && self.live.is_empty() && !self.source.hold {
            self.warm(shared, build);
        }
    }

    fn submit(&mut self, shared: &Shared, build: &Arc<Build>) {
        let variant = self.company.variant(build, &self.wishes, self.live.clone());
        let focus = self.wishes.focus.as_ref().map(|focus| focus.in_build(build));
        let wanted = Some((variant.clone(), focus, self.wishes.pins.iter().map(|(id, _)| *id).collect()));
        if wanted == self.submitted {
            return;
        }
        let shows = |it: &Submission| (it.0.muted.clone(), it.1.clone());
        let looks_the_same = self.submitted.as_ref().map(shows) == wanted.as_ref().map(shows);
        self.submitted = wanted;
        self.serial += 1;
        let prepared = if self.source.hold { None } else { build.prepare(&variant) };
        let granted = prepared.as_ref().map(|prepared| self.company.grant(build, &self.wishes, &variant, prepared));
        let built = Arc::new(Built {
            serial: self.serial,
            paths: self.source.project.paths.clone(),
            revision: self.source.revision,
            held: self.source.hold,
            build: build.clone(),
            prepared,
            granted: granted.unwrap_or_default(),
        });

        let mut state = shared.state.lock();
        if let Some(prepared) = &built.prepared {
            let (view, queries) = state.viewing.of(&built);
            let submit = if looks_the_same { Client::submit_quietly } else { Client::submit };
            submit(&shared.engine, built.serial, prepared.plan.clone(), view, queries);
            state.submitted = Some(built.clone());
        }
        state.news.built.push(built);
        drop(state);
        (shared.wake)(BUILT_CAN_WAIT);
    }

    /// Compiles the program that the user is most likely to want next.
    fn warm(&mut self, shared: &Shared, build: &Build) {
        let ideal = self.company.ideal(build, &self.wishes);
        let mut variant = ideal.variant(build, &self.wishes, Vec::new());
        let running = self.company.variant(build, &self.wishes, Vec::new());
        if variant.probes.iter().all(|probe| running.probes.contains(probe)) {
            let constants =
                build.controls.iter().filter(|_| self.hand.sliders).flat_map(|control| match &control.kind {
                    ControlKind::Constant { numbers, .. } => &numbers[..],
                    _ => &[],
                });
            let near = self.hand.near.iter().filter_map(|anchor| anchor.in_build(build));
            let places: Vec<_> = constants.map(|number| number.place.clone()).chain(near).collect();
            if places.is_empty() {
                return;
            }
            self.numbers.expect(build, &places);
            variant = Variant { live: self.numbers.set(), ..running };
        }
        if self.warmed.as_ref() != Some(&variant)
            && let Some(prepared) = build.prepare(&variant)
        {
            shared.engine.warm(prepared.plan);
            self.warmed = Some(variant);
        }
    }
}
