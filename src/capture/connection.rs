//! The browser's debugging protocol: JSON messages, each ended by a zero byte.

use super::browser::Pipes;
use super::{Error, printable};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// A longer message is passed over.
const LONGEST_MESSAGE: u64 = 64 << 20;
/// How soon a waiting call notices that it was cancelled, or that the page is gone.
const PATIENCE: Duration = Duration::from_millis(20);

/// Ends work from another thread: a whole session's, or one capture. That then fails with [`Error::Cancelled`].
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.0.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    Running,
    Crashed,
    Closed,
}

pub struct Event {
    pub method: String,
    pub parameters: Value,
    /// `None` for the browser's own.
    pub tab: Option<String>,
}

pub struct Connection {
    /// A thread does the writing, so that a browser that has stopped reading cannot block a call.
    orders: Sender<Vec<u8>>,
    waiting: Mutex<FxHashMap<u64, Sender<Value>>>,
    last_id: AtomicU64,
    health: Mutex<Health>,
    cancel: Cancel,
}

impl Connection {
    /// `on_event` runs on the thread that reads, so it may `send` and must not `call`.
    pub fn new(pipes: Pipes, cancel: Cancel, mut on_event: impl FnMut(&Self, Event) + Send + 'static) -> Arc<Self> {
        let Pipes { orders: mut pipe, replies } = pipes;
        let (orders, to_write) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || to_write.iter().try_for_each(|message| pipe.write_all(&message)));
        let health = Mutex::new(Health::Running);
        let connection = Arc::new(Self { orders, waiting: Mutex::default(), last_id: 0.into(), health, cancel });
        let reader = Arc::clone(&connection);
        thread::spawn(move || {
            let mut replies = BufReader::with_capacity(1 << 16, replies);
            while let Some(mut message) = read_message(&mut replies) {
                if let Some(id) = message["id"].as_u64() {
                    reader.waiting.lock().remove(&id).map(|caller| caller.send(message));
                } else if let Some(method) = message["method"].as_str().map(String::from) {
                    let tab = message["sessionId"].as_str().map(String::from);
                    on_event(&reader, Event { method, parameters: message["params"].take(), tab });
                }
            }
            reader.set_health(Health::Closed);
        });
        connection
    }

    pub fn set_health(&self, health: Health) {
        *self.health.lock() = health;
    }

    /// Whether there is still any use in waiting.
    pub fn check(&self) -> Result<(), Error> {
        self.cancel.check()?;
        match *self.health.lock() {
            Health::Running => Ok(()),
            Health::Crashed => Err(Error::Crashed),
            Health::Closed => Err(Error::Closed),
        }
    }

    /// Does not wait for the answer.
    pub fn send(&self, tab: Option<&str>, method: &str, parameters: Value) {
        self.send_as(self.next_id(), tab, method, parameters);
    }

    fn next_id(&self) -> u64 {
        self.last_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    fn send_as(&self, id: u64, tab: Option<&str>, method: &str, parameters: Value) {
        let mut message = json!({"id": id, "method": method});
        message["params"] = parameters;
        if let Some(tab) = tab {
            message["sessionId"] = tab.into();
        }
        let mut bytes = message.to_string().into_bytes();
        bytes.push(0);
        // The reader notices a closed pipe.
        _ = self.orders.send(bytes);
    }

    pub fn call(&self, tab: Option<&str>, method: &str, parameters: Value, timeout: Duration) -> Result<Value, Error> {
        let id = self.next_id();
        let (caller, answer) = mpsc::channel();
        self.waiting.lock().insert(id, caller);
        self.send_as(id, tab, method, parameters);
        let start = Instant::now();
        loop {
            self.check()?;
            if let Ok(mut message) = answer.recv_timeout(PATIENCE) {
                return match message["error"]["message"].as_str() {
                    // This answer can come before the event.
                    Some("Target crashed") => Err(Error::Crashed),
                    Some(reason) => Err(Error::Browser(printable(reason))),
                    None => Ok(message["result"].take()),
                };
            }
            if start.elapsed() > timeout {
                return Err(Error::Hung(timeout.as_secs()));
            }
        }
    }
}

/// `None` at the pipe's end. What is too long, or is no object, reads as an empty one.
fn read_message(replies: &mut impl BufRead) -> Option<Value> {
    let mut bytes = Vec::new();
    replies.by_ref().take(LONGEST_MESSAGE).read_until(0, &mut bytes).ok()?;
    if bytes.pop()? != 0 {
        replies.skip_until(0).ok()?;
    }
    Some(serde_json::from_slice(&bytes).ok().filter(Value::is_object).unwrap_or_else(|| json!({})))
}
