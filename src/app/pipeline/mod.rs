//! From an edit or a save to the engine, with no help from the window's thread and no egui.
//!
//! A worker builds the text, adds what the user wants to see, and submits the plan.
//! Of all that it is told while it works, only the newest counts.

mod probes;
mod viewing;
mod worker;

pub use probes::{Granted, Line, Resolved, Wishes};
pub use viewing::Viewing;

use super::anchor::Anchor;
use crate::build::{Build, Options, Prepared};
use crate::engine::{Client, Deadlines, Event, Request, Serial};
use crate::project::Overlay;
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// What is open.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Project {
    pub paths: Vec<PathBuf>,
    pub options: Options,
}

impl Project {
    /// Ties change a plan but none of its programs, so probes can stay while a rate is dragged.
    fn has_code_of(&self, other: &Self) -> bool {
        self.paths == other.paths
            && other.options == Options { tied: other.options.tied.clone(), ..self.options.clone() }
    }
}

/// What to build.
#[derive(Default)]
pub struct Source {
    pub project: Project,
    /// It gives out no text until the journal holds it.
    pub unsaved: Overlay,
    pub revision: u64,
    /// Files to watch besides those that the build reads.
    pub tabs: Vec<PathBuf>,
    /// Keep it from the engine, until another source comes or a file changes.
    pub hold: bool,
}

/// The numbers that the user may be about to change.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hand {
    /// Under the caret and the pointer.
    pub near: Vec<Anchor>,
    /// The sliders are on screen.
    pub sliders: bool,
    /// A drag has not ended, though it may be resting.
    pub holding: bool,
}

/// One result of the worker.
pub struct Built {
    pub serial: Serial,
    /// These three are its [`Source`]'s.
    pub paths: Vec<PathBuf>,
    pub revision: u64,
    pub held: bool,
    pub build: Arc<Build>,
    /// `None` when nothing went to the engine.
    pub prepared: Option<Prepared>,
    pub granted: Granted,
}

impl Built {
    /// Whether the front end found no error, and followed all of the text.
    pub fn is_sound(&self) -> bool {
        self.prepared.is_some() && self.build.units().all(|unit| unit.is_understood())
    }
}

/// What has happened since the window last asked.
#[derive(Default)]
pub struct News {
    pub built: Vec<Arc<Built>>,
    /// The answer to [`Pipeline::draft`].
    pub draft: Option<(u64, Arc<Build>)>,
    pub events: Vec<Event>,
    pub changed_files: Vec<PathBuf>,
    /// Something that the user should know, such as that files cannot be watched.
    pub notice: Option<String>,
}

enum Message {
    Source(Source),
    Draft(u64, Overlay),
    FilesChanged,
    Wishes(Wishes),
    Hand(Hand),
    Stop,
}

struct Shared {
    engine: Client,
    state: Mutex<State>,
    wake: Box<dyn Fn(Duration) + Send + Sync>,
}

#[derive(Default)]
struct State {
    news: News,
    viewing: Viewing,
    submitted: Option<Arc<Built>>,
    last_frame: Option<Instant>,
}

impl Shared {
    /// Only a frame wakes the window at once. Other events wait a moment, to be painted along with one.
    fn gather_events(&self) {
        const CAN_WAIT: Duration = Duration::from_millis(40);
        /// While the picture is still, thumbnails wait only for each other.
        const THUMBNAILS_CAN_WAIT: Duration = Duration::from_millis(5);
        let is_frame = |event: &Event| matches!(event, Event::Frame(_));
        let events = self.engine.events();
        let has_frame = events.iter().any(is_frame);
        let has_thumbnail = events.iter().any(|event| matches!(event, Event::Thumbnail { .. }));
        let mut state = self.state.lock();
        state.news.events.retain(|event| !(has_frame && is_frame(event)));
        state.news.events.extend(events);
        let wait = if has_frame {
            state.last_frame = Some(Instant::now());
            Duration::ZERO
        } else if has_thumbnail && state.last_frame.is_some_and(|last| last.elapsed() > CAN_WAIT) {
            THUMBNAILS_CAN_WAIT
        } else {
            CAN_WAIT
        };
        drop(state);
        (self.wake)(wait);
    }
}

pub struct Pipeline {
    shared: Arc<Shared>,
    worker: Sender<Message>,
    /// `false` stops the thread that listens to the engine.
    listener: Sender<bool>,
    threads: Vec<JoinHandle<()>>,
    wishes: Wishes,
    hand: Hand,
}

impl Pipeline {
    /// `wake` is called, on other threads, with how long some new [`News`] can wait.
    pub fn start(binary: PathBuf, wake: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        let (listener, calls) = channel();
        let call = listener.clone();
        let engine = Client::start(binary, Deadlines::default(), move || _ = call.send(true));
        let shared = Arc::new(Shared { engine, state: Mutex::default(), wake: Box::new(wake) });
        let (worker, inbox) = channel();
        let listening = shared.clone();
        let listen = move || calls.iter().take_while(|&go_on| go_on).for_each(|_| listening.gather_events());
        let threads = vec![worker::spawn(shared.clone(), worker.clone(), inbox), std::thread::spawn(listen)];
        Self { shared, worker, listener, threads, wishes: Wishes::default(), hand: Hand::default() }
    }

    pub fn engine(&self) -> &Client {
        &self.shared.engine
    }

    pub fn build(&self, source: Source) {
        self.send(Message::Source(source));
    }

    /// Builds a revision of the same project that is not to be run.
    pub fn draft(&self, revision: u64, unsaved: Overlay) {
        self.send(Message::Draft(revision, unsaved));
    }

    /// Like [`Pipeline::expect`] and [`Pipeline::show`], it does nothing when told the same again.
    pub fn wish(&mut self, wishes: Wishes) {
        if wishes != self.wishes {
            self.wishes = wishes.clone();
            self.send(Message::Wishes(wishes));
        }
    }

    pub fn expect(&mut self, hand: Hand) {
        if hand != self.hand {
            self.hand = hand.clone();
            self.send(Message::Hand(hand));
        }
    }

    /// `viewing` supplies the request's view and queries, for this plan and for those to come.
    pub fn show(&self, mut request: Request, viewing: Viewing) {
        let mut state = self.shared.state.lock();
        if let Some(built) = &state.submitted {
            (request.view, request.queries) = viewing.of(built);
        }
        self.shared.engine.request(state.submitted.as_ref().map_or(0, |built| built.serial), &request);
        state.viewing = viewing;
    }

    pub fn news(&self) -> News {
        std::mem::take(&mut self.shared.state.lock().news)
    }

    fn send(&self, message: Message) {
        // The worker outlives every sender but this one's `Drop`.
        drop(self.worker.send(message));
    }
}

impl Drop for Pipeline {
    /// Waits for the worker, so that the engine's process and shared memory go with the window.
    fn drop(&mut self) {
        self.send(Message::Stop);
        let _ = self.listener.send(false);
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
