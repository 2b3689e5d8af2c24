//! Draws a sound shader's blocks ahead of the speakers.
//!
//! It has an engine of its own, so that neither a slow picture nor the picture's compiles can hold the sound up. That
//! engine goes on with its last good plan while it compiles the next.

use crate::engine::client::{Client, Deadlines, Event, Priority, Submission};
use crate::engine::{Epoch, Inputs, Queries, Request, Serial, Show, View, stereo};
use crate::media::out::{Edition, Player};
use crate::media::position_at;
use crate::plan::Plan;
use crate::plan::sound::HOP;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

/// How soon it sees that the player has moved on.
const LOOK_EVERY: Duration = Duration::from_millis(15);
const SHOW: Show = Show::Buffer(0);

type Values = BTreeMap<String, Vec<f64>>;

enum Message {
    Plan(Arc<Plan>),
    Values(Values),
    Wake,
    Stop,
}

/// No method waits. Dropping it ends the thread, and that ends the engine.
pub(super) struct Synth {
    thread: Sender<Message>,
    plan: Option<Arc<Plan>>,
    values: Values,
}

impl Synth {
    pub fn start(binary: PathBuf, player: Arc<Mutex<Player>>) -> Self {
        let (thread, inbox) = channel();
        let waker = thread.clone();
        super::runtime::spawn("synth", move || {
            let engine = Client::start_with(Priority::Editors, binary, Deadlines::default(), move |_| {
                drop(waker.send(Message::Wake))
            });
            let (values, edition) = Default::default();
            Work { engine, player, submitted: 0, values, edition, awaited: None, requests: 0 }.run(&inbox);
        });
        Self { thread, plan: None, values: Values::new() }
    }

    /// `plan` draws the [sound alone](Plan::sound_alone).
    pub fn follow(&mut self, plan: &Arc<Plan>, values: Values) {
        if self.values != values {
            self.values = values.clone();
            _ = self.thread.send(Message::Values(values));
        }
        if self.plan.as_ref().is_none_or(|last| !Arc::ptr_eq(last, plan)) {
            self.plan = Some(plan.clone());
            _ = self.thread.send(Message::Plan(plan.clone()));
        }
    }
}

impl Drop for Synth {
    fn drop(&mut self) {
        _ = self.thread.send(Message::Stop);
    }
}

struct Work {
    engine: Client,
    player: Arc<Mutex<Player>>,
    submitted: Serial,
    values: Values,
    /// Of the newest plan that has drawn a block, and the newest values.
    edition: Edition,
    /// The first block that has been asked for, and the count of values that it will have. Since the newest request wins,
    /// only one is made at a time.
    awaited: Option<(i64, u64)>,
    requests: u32,
}

impl Work {
    fn run(mut self, inbox: &Receiver<Message>) {
        loop {
            for message in inbox.recv_timeout(LOOK_EVERY).into_iter().chain(inbox.try_iter()) {
                match message {
                    Message::Plan(plan) => self.submit(plan),
                    Message::Values(values) => {
                        self.values = values;
                        self.edition.values += 1;
                    }
                    Message::Wake => {}
                    Message::Stop => return,
                }
            }
            for (_, event) in self.engine.events() {
                self.take(event);
            }
            if self.awaited.is_none() {
                self.ask();
            }
        }
    }

    fn submit(&mut self, plan: Arc<Plan>) {
        self.submitted += 1;
        let submission =
            Submission { serial: self.submitted, plan, show: SHOW, queries: queries().into(), quiet: false };
        self.engine.submit(Epoch::default().next(), submission);
    }

    /// The picture's engine has the same pass, and reports what is wrong with it.
    fn take(&mut self, event: Event) {
        let Event::Row { of, samples, .. } = event else { return };
        // A new plan answers the last request again, which is how it is known to have taken over.
        self.edition.serial = of.serial;
        let index = position_at(of.time) / HOP as i64;
        if let Some((_, values)) = self.awaited.take_if(|(awaited, _)| *awaited == index) {
            let samples = stereo(&samples);
            self.player.lock().put(index, Edition { serial: of.serial, values }, &samples);
        }
    }

    fn ask(&mut self) {
        let Some(index) = self.player.lock().wanted(self.edition) else { return };
        self.awaited = Some((index, self.edition.values));
        self.requests = self.requests.wrapping_add(1);
        let request = Request {
            view: View { show: SHOW, ..View::default() },
            queries: queries(),
            scale: Some(1.0),
            // It is drawn afresh even where the last request was for the same block, or the shader ignores the time.
            resets: self.requests,
            ..Request::new(Inputs::for_sound(index * HOP as i64, &self.values))
        };
        self.engine.request(Epoch::default().next(), self.submitted, &request);
    }
}

fn queries() -> Queries {
    Queries { row: Some(0), ..Queries::default() }
}
