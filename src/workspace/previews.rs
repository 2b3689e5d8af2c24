//! A thumbnail of each preset. A preset may change a constant, and so is a build of its own.
//!
//! They are drawn by a second engine, which lives only while it works. It starts once the project has been left alone
//! for a moment, so that it takes nothing from typing.

use super::{Analysis, Epoch, Inputs, Picture};
use crate::asset::camera::Orbit;
use crate::build::{Build, Options, Variant};
use crate::engine::client::{Client, Deadlines, Event, Submission};
use crate::engine::{Queries, Request, Show};
use crate::plan::Plan;
use crate::project::Overlay;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// In pixels. The width follows the picture's shape.
const HEIGHT: u32 = 108;
const QUIET: Duration = Duration::from_millis(700);
/// Feedback starts from nothing, so it is given some frames to show something, or as many as there is time for.
const FEEDBACK_FRAMES: u32 = 30;
const FEEDBACK_TIME: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// By the preset's name.
type Drawn = BTreeMap<String, (Recipe, Arc<Picture>)>;

/// All that a thumbnail depends on.
#[derive(Clone, PartialEq)]
struct Recipe {
    plan: Arc<Plan>,
    time: f64,
    orbit: Orbit,
}

pub(super) struct Previews {
    binary: PathBuf,
    epoch: Epoch,
    drawn: Arc<Mutex<Drawn>>,
    /// What the newest work was started for.
    build: Weak<Analysis>,
    /// Dropping the sender tells the work to give up.
    work: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Previews {
    pub fn new(binary: PathBuf) -> Self {
        Self { binary, epoch: Epoch::default(), drawn: Arc::default(), build: Weak::new(), work: None }
    }

    pub fn picture(&self, epoch: Epoch, preset: &str) -> Option<Arc<Picture>> {
        if epoch != self.epoch {
            return None;
        }
        self.drawn.lock().get(preset).map(|(_, picture)| picture.clone())
    }

    pub fn is_working(&self) -> bool {
        self.work.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    pub fn has_seen(&self, build: &Arc<Analysis>) -> bool {
        self.build.as_ptr() == Arc::as_ptr(build)
    }

    /// Gives up any earlier work.
    pub fn start(&mut self, build: Arc<Analysis>, files: Overlay, inputs: Inputs) {
        if self.epoch != build.source.epoch {
            self.drawn = Arc::default();
        }
        self.epoch = build.source.epoch;
        self.build = Arc::downgrade(&build);
        let (keep_on, cancelled) = channel();
        let (binary, drawn) = (self.binary.clone(), self.drawn.clone());
        let work = Work { binary, build, files, inputs, drawn, cancelled };
        self.work = Some((keep_on, super::runtime::spawn("previews", move || _ = work.run())));
    }
}

struct Work {
    binary: PathBuf,
    build: Arc<Analysis>,
    files: Overlay,
    inputs: Inputs,
    drawn: Arc<Mutex<Drawn>>,
    cancelled: Receiver<()>,
}

impl Work {
    /// `None` if it is cancelled meanwhile.
    fn rest(&self, time: Duration) -> Option<()> {
        (self.cancelled.recv_timeout(time) == Err(RecvTimeoutError::Timeout)).then_some(())
    }

    fn run(self) -> Option<()> {
        self.rest(QUIET)?;
        let (source, names) = (&self.build.source, [&[String::new()], &self.build.presets.names[..]].concat());
        let (mut engine, mut epoch) = (None, Epoch::default());
        for name in &names {
            self.rest(Duration::ZERO)?;
            let options = Options { preset: Some(name.clone()), ..source.options.clone() };
            let prepared = Build::new(&source.paths, &options, &self.files).prepare(&Variant::default());
            let Inputs { time, orbit, .. } = self.inputs;
            let drawn = prepared.and_then(|prepared| {
                let recipe = Recipe { plan: prepared.plan.into(), time, orbit };
                let known = self.drawn.lock().values().find(|(known, _)| *known == recipe).cloned();
                known.or_else(|| {
                    let start = || Client::start(self.binary.clone(), Deadlines::default(), drop);
                    epoch = epoch.next();
                    let picture = self.draw(engine.get_or_insert_with(start), epoch, recipe.plan.clone())?;
                    Some((recipe, picture.into()))
                })
            });
            self.rest(Duration::ZERO)?;
            match drawn {
                Some(drawn) => self.drawn.lock().insert(name.clone(), drawn),
                None => self.drawn.lock().remove(name),
            };
        }
        self.drawn.lock().retain(|name, _| names.contains(name));
        Some(())
    }

    fn draw(&self, engine: &Client, epoch: Epoch, plan: Arc<Plan>) -> Option<Picture> {
        let [width, height] = self.inputs.size;
        let small = [(HEIGHT * width / height.max(1)).clamp(1, 4 * HEIGHT), HEIGHT];
        let inputs = Inputs { size: plan.size.unwrap_or(small), values: BTreeMap::new(), ..self.inputs.clone() };
        let scale = Some((HEIGHT as f32 / inputs.size[1] as f32).min(1.0));
        let mut request = Request { scale, ..Request::new(inputs) };
        let (show, queries) = (Show::Colour, Queries::default());
        engine.submit(epoch, Submission { serial: 1, plan, show, queries: queries.into(), quiet: false });
        let mut first = None;
        loop {
            engine.request(epoch, 1, &request);
            let frame = self.next_frame(engine)?;
            let is_late = first.get_or_insert_with(Instant::now).elapsed() > FEEDBACK_TIME;
            if !frame.uses.feedback || request.ticks == FEEDBACK_FRAMES || is_late {
                return Some(frame.picture);
            }
            request.ticks += 1;
            request.inputs.time += request.inputs.delta;
        }
    }

    fn next_frame(&self, engine: &Client) -> Option<crate::engine::Frame> {
        let started = Instant::now();
        while started.elapsed() < LONGEST_WAIT {
            self.rest(Duration::from_millis(4))?;
            for (_, event) in engine.events() {
                match event {
                    Event::Frame(frame) => return Some(frame),
                    Event::Checked { faults, .. } if faults.iter().any(|fault| !fault.is_note()) => return None,
                    Event::Restarted(_) | Event::Halted(_) => return None,
                    _ => {}
                }
            }
        }
        None
    }
}
