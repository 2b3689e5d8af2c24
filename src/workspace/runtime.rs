//! Gives a workspace its thread, its watcher, its engine and its browser. It decides nothing: it only carries events and effects.
//!
//! The workspace is under one lock. The window holds that while it lays out a frame, but not while it paints or
//! sleeps, and the worker holds it between jobs. So a save goes from the disk to the engine with no window frame.

use super::builder::{Finished, Job};
use super::comparison::HeldEngine;
use super::controllers::Listeners;
use super::page::Browsers;
use super::{BrowserId, Builder, Command, Effect, Event, PageReport, Workspace};
use crate::controller::Deliver;
use crate::engine::client::{Client, Deadlines};
use crate::engine::screen::ScreenClient;
use crate::project::Watcher;
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A new plan's first frame will wake the window. To paint it before then would only delay that frame.
const NEWS_CAN_WAIT: Duration = Duration::from_millis(80);

/// A value that changes the picture is painted with its frame. One that does not still moves its slider.
const CONTROLS_CAN_WAIT: Duration = Duration::from_millis(30);

enum Message {
    Run(Box<Job>),
    Watch(Vec<PathBuf>),
    WakeAt(Option<Instant>),
    Disk(notify::Result<notify::Event>),
    Page(BrowserId, PageReport),
    Stop,
}

struct Shared {
    workspace: Mutex<Workspace>,
    engine: Client,
    held: HeldEngine,
    screen: ScreenClient,
    listeners: Mutex<Listeners>,
    /// A controller's messages go to the engine on their own thread, so they wait for no build and no window.
    deliver: Deliver,
    browsers: Mutex<Browsers>,
    worker: Sender<Message>,
}

impl Shared {
    fn with<R>(&self, work: impl FnOnce(&mut Workspace) -> R) -> R {
        let mut workspace = self.workspace.lock();
        for (epoch, event) in self.engine.events() {
            workspace.handle(Event::Engine(epoch, event));
        }
        for (epoch, event) in self.held.events() {
            workspace.handle(Event::Held(epoch, event));
        }
        for event in self.screen.events() {
            workspace.handle(Event::Screen(event));
        }
        let result = work(&mut workspace);
        // Still under the lock, so that they keep their order. None of them waits.
        for effect in workspace.take_effects(Instant::now()) {
            match effect {
                Effect::Run(job) => self.send(Message::Run(job)),
                Effect::Watch(paths) => self.send(Message::Watch(paths)),
                Effect::WakeAt(moment) => self.send(Message::WakeAt(moment)),
                Effect::Held(order) => self.held.obey(order),
                Effect::Screen(order) => order.give_to(&self.screen),
                Effect::Listen(ports) => self.listeners.lock().obey(ports, &self.deliver),
                Effect::Page(order) => {
                    let worker = self.worker.clone();
                    self.browsers.lock().obey(order, move |id, report| drop(worker.send(Message::Page(id, report))));
                }
                Effect::Request(epoch, serial, request) => self.engine.request(epoch, serial, &request),
                Effect::Submit(epoch, submission) => self.engine.submit(epoch, submission),
                Effect::Warm(epoch, plan) => self.engine.warm(epoch, plan),
                Effect::Stop(epoch) => self.engine.stop(epoch),
            }
        }
        result
    }

    fn send(&self, message: Message) {
        // It fails only once the worker has been told to stop.
        drop(self.worker.send(message));
    }
}

/// Dropping it waits for the worker, and ends the engine's process and the browser.
pub struct Runtime {
    shared: Arc<Shared>,
    worker: Option<JoinHandle<()>>,
}

impl Runtime {
    /// `binary` runs the engine. `wake` is called, on other threads, with how long something new can wait to be shown.
    pub fn start(
        mut workspace: Workspace,
        builder: Builder,
        binary: PathBuf,
        wake: impl Fn(Duration) + Clone + Send + Sync + 'static,
    ) -> Self {
        let (worker, inbox) = channel();
        let held = HeldEngine::new(binary.clone(), wake.clone());
        let waking = wake.clone();
        let screen = ScreenClient::new(binary.clone(), move || waking(NEWS_CAN_WAIT));
        let engine = Client::start(binary, Deadlines::default(), wake.clone());
        workspace.exporter.stills = Some(engine.stills());
        let shared = Arc::new_cyclic(|shared| Shared {
            workspace: workspace.into(),
            engine,
            held,
            screen,
            listeners: Mutex::default(),
            deliver: deliver_to(shared.clone(), wake.clone()),
            browsers: Mutex::default(),
            worker,
        });
        let theirs = shared.clone();
        let worker = spawn("workspace", move || {
            let disk = theirs.worker.clone();
            let watcher = Watcher::new(move |event| drop(disk.send(Message::Disk(event))));
            Worker { shared: theirs, builder, watcher, wake: Box::new(wake), wake_at: None }.run(&inbox);
        });
        Self { shared, worker: Some(worker) }
    }

    /// Brings the workspace up to date with the engine, lends it, and then does what it asks for.
    pub fn with<R>(&self, work: impl FnOnce(&mut Workspace) -> R) -> R {
        self.shared.with(work)
    }

    /// The process that draws A, while there is one.
    pub fn held_process(&self) -> Option<u32> {
        self.shared.held.process_id()
    }

    /// The second screen's process, while there is one.
    pub fn screen_process(&self) -> Option<u32> {
        self.shared.screen.process_id()
    }

    /// The engine's process, while there is one.
    pub fn engine_process(&self) -> Option<u32> {
        self.shared.engine.process_id()
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        // Outside their lock, since they may be in the middle of a delivery.
        let listeners = std::mem::take(&mut *self.shared.listeners.lock());
        drop(listeners);
        self.shared.send(Message::Stop);
        let _ = self.worker.take().map(JoinHandle::join);
    }
}

fn deliver_to(shared: Weak<Shared>, wake: impl Fn(Duration) + Send + Sync + 'static) -> Deliver {
    Arc::new(move |reports| {
        if let Some(shared) = shared.upgrade() {
            shared.with(|workspace| workspace.handle(Event::Controllers(reports)));
            wake(CONTROLS_CAN_WAIT);
        }
    })
}

/// A thread with room for the front end, which recurses through nested code.
pub(crate) fn spawn<T: Send + 'static>(name: &str, work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    std::thread::Builder::new().name(name.into()).stack_size(64 << 20).spawn(work).expect("a thread can be started")
}

struct Worker {
    shared: Arc<Shared>,
    builder: Builder,
    watcher: Watcher,
    wake: Box<dyn Fn(Duration)>,
    wake_at: Option<Instant>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Message>) {
        /// A folder that never rests must not keep the builder waiting.
        const MOST_AT_ONCE: usize = 1000;
        loop {
            let first = match self.wake_at.into_iter().chain(self.watcher.deadline()).min() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            let mut job = None;
            for message in first.into_iter().chain(inbox.try_iter().take(MOST_AT_ONCE)) {
                match message {
                    Message::Run(next) => job = Some(next),
                    Message::Watch(paths) => self.watcher.set_paths(&paths),
                    Message::WakeAt(moment) => self.wake_at = moment,
                    Message::Disk(event) => self.watcher.notice(event),
                    Message::Page(browser, report) => {
                        self.shared.with(|workspace| workspace.handle(Event::Page(browser, report)));
                        (self.wake)(Duration::ZERO);
                    }
                    Message::Stop => return,
                }
            }
            let finished = job.map(|job| self.builder.run(*job));
            self.report(finished);
        }
    }

    fn report(&mut self, finished: Option<Finished>) {
        let now = Instant::now();
        let (changes, error) = (self.watcher.take_changes(now), self.watcher.take_error());
        let is_due = self.wake_at.take_if(|due| *due <= now).is_some();
        if finished.is_none() && changes.is_empty() && error.is_none() && !is_due {
            return;
        }
        // The editor's help waits for an analysis that is not run, which brings no frame.
        let can_wait = if finished.as_ref().is_some_and(Finished::is_unrun) { Duration::ZERO } else { NEWS_CAN_WAIT };
        let has_news = self.shared.with(|workspace| {
            let had_prompt = workspace.prompt().is_some();
            let has_news = !changes.is_empty() || error.is_some() || finished.as_ref().is_some_and(Finished::is_news);
            if let Some(error) = error {
                workspace.apply(Command::Notify(Some(error.to_string())));
            }
            workspace.handle(Event::FilesChanged(changes));
            // Taking a build in asks it questions, and those run the same code that made it.
            if let Some(finished) = finished
                && let Err(payload) = catch_unwind(AssertUnwindSafe(|| workspace.handle(Event::Finished(finished))))
            {
                workspace.handle(Event::Finished(Finished::by_panic(workspace.epoch(), &*payload)));
            }
            has_news || had_prompt
        });
        if has_news {
            (self.wake)(can_wait);
        }
    }
}
