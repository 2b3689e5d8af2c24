//! The loop. One thread takes the editor's messages, the workspace's news and the window's, and never waits for a build:
//! a request that needs one is put aside, and tried again when there is news.

mod driving;
mod notifications;

use super::answers::{self, Context, Unanswered};
use super::checks::Checks;
use super::diagnostics::Published;
use super::documents::Documents;
use super::link::News;
use super::window::{self, Window};
use crate::build::Options;
use crate::workspace::{CheckTarget, Checker};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("the language server cannot start: {0}")]
    Start(#[from] io::Error),
    #[error("the editor went away without asking the language server to shut down")]
    NoShutdown,
    #[error("a fault in Fescue stopped the language server")]
    Panic,
}

enum Event {
    Message(Message),
    InputEnded,
    Workspace,
    /// With the [number](Window::number) of its search.
    Window(u64, News),
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    phase: Phase,
    /// The editor's.
    capabilities: Value,
    documents: Documents,
    checks: Checks,
    published: Published,
    /// Something has happened that may change what is published.
    is_changed: bool,
    has_told_of_driver: bool,
    /// Oldest first.
    waiting: Vec<Request>,
    window: Window,
    /// The file that the user is in, and the selection there.
    caret: Option<(PathBuf, gen_lsp_types::Range)>,
    /// The window's edits that the editor has not answered, each with the version that it was made for.
    offers: HashMap<RequestId, (PathBuf, i32)>,
    requests_sent: i32,
    events: Sender<Event>,
}

/// Speaks on standard input and output, until the editor has done.
pub fn serve(options: Options) -> Result<(), ServeError> {
    let (events, inbox) = channel();
    let (news, messages) = (events.clone(), events.clone());
    let checker = Checker::start(options, move || _ = news.send(Event::Workspace))?;
    std::thread::Builder::new().name("input".into()).spawn(move || read(&messages))?;
    let server = Server {
        phase: Phase::Starting,
        capabilities: Value::Null,
        documents: Documents::default(),
        checks: Checks::new(checker),
        published: Published::default(),
        is_changed: false,
        has_told_of_driver: false,
        waiting: Vec::new(),
        window: Window::default(),
        caret: None,
        offers: HashMap::new(),
        requests_sent: 0,
        events,
    };
    crate::workspace::spawn("server", move || server.run(&inbox)).join().map_err(|_| ServeError::Panic)?
}

fn read(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => _ = events.send(Event::Message(message)),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => tracing::warn!(%error, "not a message"),
            Ok(None) | Err(_) => break,
        }
    }
    _ = events.send(Event::InputEnded);
}

/// An editor that has gone is noticed where its input ends.
fn send(message: impl Into<Message>) {
    let mut bytes = Vec::new();
    let mut output = io::stdout().lock();
    let written = message.into().write(&mut bytes).and_then(|()| io::Write::write_all(&mut output, &bytes));
    _ = written.and_then(|()| io::Write::flush(&mut output));
}

fn notify(method: &str, parameters: impl Serialize) {
    send(Notification::new(method.into(), parameters));
}

fn warn(message: impl ToString) {
    notify("window/showMessage", json!({"type": 2, "message": message.to_string()}));
}

fn refuse(request: Request, code: ErrorCode, reason: impl ToString) {
    send(Response::new_err(request.id, code as i32, reason.to_string()));
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "completionProvider": {"triggerCharacters": [".", "\"", "/"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "documentSymbolProvider": true,
        "colorProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix", "source"]},
        "inlayHintProvider": true,
        "executeCommandProvider": {"commands": [window::SHOW, window::PROBE, window::TOGGLE_PROBE]},
    })
}

impl Server {
    fn run(mut self, inbox: &Receiver<Event>) -> Result<(), ServeError> {
        loop {
            let first = match self.checks.deadline() {
                Some(due) => inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
                None => inbox.recv().ok(),
            };
            for event in first.into_iter().chain(inbox.try_iter()) {
                // The front end runs here too. A text that it trips on must not cost the editor its server.
                if catch_unwind(AssertUnwindSafe(|| self.take(event))).is_ok_and(|flow| flow.is_break()) {
                    return if self.phase == Phase::ShutDown { Ok(()) } else { Err(ServeError::NoShutdown) };
                }
            }
            loop {
                let awaited = self.answer_waiting();
                let advance = AssertUnwindSafe(|| self.checks.advance(&self.documents, awaited.as_ref()));
                if !catch_unwind(advance).unwrap_or(false) {
                    break;
                }
                self.is_changed = true;
            }
            self.publish();
        }
    }

    fn take(&mut self, event: Event) -> ControlFlow<()> {
        match event {
            Event::InputEnded => return ControlFlow::Break(()),
            Event::Message(Message::Notification(it)) if it.method == "exit" => return ControlFlow::Break(()),
            Event::Message(Message::Notification(Notification { method, params })) => {
                if self.phase == Phase::Serving
                    && let Err(error) = self.take_notification(&method, params)
                {
                    tracing::warn!(method, %error, "a notification is passed over");
                }
            }
            Event::Message(Message::Request(request)) => self.take_request(request),
            Event::Message(Message::Response(response)) => self.take_response(&response),
            Event::Window(number, news) if number == self.window.number => self.take_window_news(news),
            Event::Window(..) | Event::Workspace => {}
        }
        ControlFlow::Continue(())
    }

    fn take_request(&mut self, request: Request) {
        match (self.phase, &*request.method) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                self.capabilities = request.params["capabilities"].clone();
                let about = json!({"name": "fescue", "version": env!("CARGO_PKG_VERSION")});
                send(Response::new_ok(request.id, json!({"capabilities": capabilities(), "serverInfo": about})));
            }
            (Phase::Starting, _) => refuse(request, ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Phase::ShutDown, _) => refuse(request, ErrorCode::InvalidRequest, "the server has shut down"),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                self.give_up_waiting(ErrorCode::RequestCanceled, |_| true);
                send(Response::new_ok(request.id, Value::Null));
            }
            (Phase::Serving, "workspace/executeCommand") => {
                let outcome = self.execute(&request.params);
                respond(request, outcome.map(|()| Value::Null));
            }
            // At once if it can be, since the next message may change the text.
            (Phase::Serving, _) => _ = self.try_to_answer(request),
        }
    }

    fn context(&self) -> Context<'_> {
        Context { documents: &self.documents, checks: &self.checks, window: &self.window }
    }

    /// Puts it aside if it needs a build, and gives what to build.
    fn try_to_answer(&mut self, request: Request) -> Option<CheckTarget> {
        match catch_unwind(AssertUnwindSafe(|| answers::answer(self.context(), &request.method, &request.params))) {
            Ok(Err(Unanswered::Awaits(target))) => {
                self.waiting.push(request);
                return Some(target);
            }
            Ok(outcome) => respond(request, outcome),
            Err(_) => refuse(request, ErrorCode::InternalError, "a fault in Fescue stopped this answer"),
        }
        None
    }

    /// Gives what the oldest request that is left waits for.
    fn answer_waiting(&mut self) -> Option<CheckTarget> {
        let mut first = None;
        for request in std::mem::take(&mut self.waiting) {
            let awaited = self.try_to_answer(request);
            first = first.or(awaited);
        }
        first
    }

    fn give_up_waiting(&mut self, code: ErrorCode, is_meant: impl Fn(&Request) -> bool) {
        for request in self.waiting.extract_if(.., |request| is_meant(request)) {
            refuse(request, code, "the request was overtaken");
        }
    }

    fn publish(&mut self) {
        if !std::mem::take(&mut self.is_changed) {
            return;
        }
        if let Some(failure) = self.checks.driver_failure.as_ref().filter(|_| !self.has_told_of_driver) {
            self.has_told_of_driver = true;
            warn(format!("Fescue finds only the problems that need no driver. {failure}"));
        }
        for list in self.published.update(&self.checks, &self.documents) {
            notify("textDocument/publishDiagnostics", list);
        }
    }

    /// `capability` is a path within the editor's. With one that it lacks, nothing is sent.
    fn ask(&mut self, capability: &str, method: &str, parameters: Value) -> Option<RequestId> {
        if self.capabilities.pointer(capability) != Some(&Value::Bool(true)) {
            return None;
        }
        self.requests_sent += 1;
        let id = RequestId::from(self.requests_sent);
        send(Request::new(id.clone(), method.into(), parameters));
        Some(id)
    }
}

fn respond(request: Request, outcome: Result<Value, Unanswered>) {
    match outcome {
        Ok(value) => send(Response { id: request.id, response_result: Ok(value) }),
        Err(Unanswered::Nothing) => send(Response::new_ok(request.id, Value::Null)),
        Err(error @ Unanswered::UnknownMethod) => refuse(request, ErrorCode::MethodNotFound, error),
        Err(error @ Unanswered::BadParameters(_)) => refuse(request, ErrorCode::InvalidParams, error),
        Err(error) => refuse(request, ErrorCode::RequestFailed, error),
    }
}
