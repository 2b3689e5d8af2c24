//! The editor's side of the second screen. One thread keeps the process, and brings it back as it was after a crash.
//! It never waits for the editor, so that happens even while the editor is busy.

use super::{Cue, Opening, Order, Place, Report, SERVE_ARGUMENT, State};
use crate::engine::threads::spawn;
use crate::engine::{Serial, StartError, wire};
use crate::plan::Plan;
use parking_lot::Mutex;
use std::io::{self, BufReader};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// So many processes in a row that each end within [`SHORT_LIFE`] are given up on.
const MOST_CRASHES: u32 = 3;
const SHORT_LIFE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub enum Event {
    Report(Report),
    /// The process ended or hung, and another has taken its place.
    Restarted,
    /// It kept ending, and there is none now.
    Halted,
}

type MakePlan = Box<dyn FnOnce() -> Option<Plan> + Send>;

enum Message {
    Open(Opening),
    Move(Place),
    Cue(Serial, u64, MakePlan),
    State(Box<State>),
    Close,
    /// From the process with this id. `None` once nothing more can be heard of it.
    Heard(u32, Option<Report>),
    Quit,
}

#[derive(Default)]
struct Mailbox {
    events: Vec<Event>,
    process_id: Option<u32>,
}

/// No method waits. Dropping it closes the window.
pub struct ScreenClient {
    to_keeper: Sender<Message>,
    mailbox: Arc<Mutex<Mailbox>>,
}

impl ScreenClient {
    /// No process starts until [`ScreenClient::open`]. `wake` is called whenever there are new events.
    pub fn new(binary: PathBuf, wake: impl Fn() + Send + 'static) -> Self {
        let ((to_keeper, messages), mailbox) = (channel(), Arc::<Mutex<Mailbox>>::default());
        let keeper = Keeper {
            binary,
            to_self: to_keeper.clone(),
            mailbox: mailbox.clone(),
            wake: Box::new(wake),
            session: None,
        };
        spawn("screen keeper", move || keeper.run(&messages));
        Self { to_keeper, mailbox }
    }

    pub fn open(&self, opening: Opening) {
        self.send(Message::Open(opening));
    }

    pub fn move_to(&self, place: Place) {
        self.send(Message::Move(place));
    }

    /// `plan` is called on another thread, unless a newer one overtakes it. A new `take` fades in.
    pub fn show(&self, serial: Serial, take: u64, plan: impl FnOnce() -> Option<Plan> + Send + 'static) {
        self.send(Message::Cue(serial, take, Box::new(plan)));
    }

    pub fn follow(&self, state: Box<State>) {
        self.send(Message::State(state));
    }

    pub fn close(&self) {
        self.send(Message::Close);
    }

    pub fn events(&self) -> Vec<Event> {
        std::mem::take(&mut self.mailbox.lock().events)
    }

    pub fn process_id(&self) -> Option<u32> {
        self.mailbox.lock().process_id
    }

    fn send(&self, message: Message) {
        // The keeper lasts until it is told to quit.
        _ = self.to_keeper.send(message);
    }
}

impl Drop for ScreenClient {
    fn drop(&mut self) {
        self.send(Message::Quit);
    }
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // It fails only where the process has ended already.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// From opening the window to closing it: all that a new process needs to carry on.
struct Session {
    process: Process,
    started: Instant,
    crashes: u32,
    opening: Opening,
    state: Option<Box<State>>,
    /// The plan on the screen, with the last state that was meant for it.
    shown: Option<(Cue, Option<Box<State>>)>,
    /// Those sent since, oldest first.
    sent: Vec<Cue>,
}

impl Session {
    fn write(&mut self, order: &Order) {
        // It fails only where the process has ended, which its reader reports.
        _ = self.process.0.stdin.as_mut().map(|pipe| wire::send(pipe, order));
    }

    fn take_state(&mut self, state: Box<State>) {
        if let Some((_, own)) = self.shown.as_mut().filter(|(cue, _)| cue.serial == state.serial) {
            *own = Some(state.clone());
        }
        self.write(&Order::State(state.clone()));
        self.state = Some(state);
    }

    fn take_report(&mut self, report: &Report) {
        match report {
            Report::Placed(place, _) => self.opening = Opening::At(place.clone()),
            Report::Shown(serial) => {
                if let Some(cue) = self.sent.extract_if(.., |cue| cue.serial <= *serial).last() {
                    self.shown = Some((cue, self.state.clone()));
                }
            }
            Report::Refused(serial) => self.sent.retain(|cue| cue.serial != *serial),
            Report::Rate(_) | Report::Closed(_) => {}
        }
    }

    /// Gives a new process the plan that was on the screen. Those that were not may be why the last one ended.
    fn resume(&mut self) -> Option<Serial> {
        self.write(&Order::Open(self.opening.clone()));
        let unproven = self.sent.drain(..).next_back();
        let given_up = unproven.as_ref().filter(|_| self.shown.is_some()).map(|cue| cue.serial);
        let (cue, state) = self.shown.clone().or(unproven.map(|cue| (cue, self.state.clone())))?;
        state.into_iter().for_each(|state| self.write(&Order::State(state)));
        self.write(&Order::Cue(cue.clone()));
        if self.shown.is_none() {
            self.sent.push(cue);
        }
        given_up
    }
}

struct Keeper {
    binary: PathBuf,
    to_self: Sender<Message>,
    mailbox: Arc<Mutex<Mailbox>>,
    wake: Box<dyn Fn() + Send>,
    session: Option<Session>,
}

impl Keeper {
    /// On Linux a child ends with the thread that started it, so this one lasts as long as the client.
    fn run(mut self, messages: &Receiver<Message>) {
        while let Ok(first) = messages.recv() {
            // The newest of each wins. A state may hold a camera's frame, and be slow to write.
            let (mut state, mut cue) = (None, None);
            for message in std::iter::once(first).chain(messages.try_iter()) {
                match (message, &mut self.session) {
                    (Message::Quit, _) => return,
                    (Message::Open(opening), _) => self.open(opening),
                    (Message::Close, _) => (self.session, state, cue) = (None, None, None),
                    (Message::Heard(id, report), Some(session)) if id == session.process.0.id() => self.hear(report),
                    (Message::Move(place), Some(session)) => session.write(&Order::Move(place)),
                    (Message::State(newer), _) => state = Some(newer),
                    (Message::Cue(serial, take, plan), _) => cue = Some((serial, take, plan)),
                    _ => {}
                }
            }
            if let (Some(state), Some(session)) = (state, &mut self.session) {
                session.take_state(state);
            }
            if let (Some((serial, take, plan)), Some(session)) = (cue, &mut self.session)
                && let Ok(Some(plan)) = catch_unwind(AssertUnwindSafe(plan))
            {
                let cue = Cue { serial, take, plan: plan.into() };
                session.write(&Order::Cue(cue.clone()));
                session.sent.push(cue);
            }
            self.mailbox.lock().process_id = self.session.as_ref().map(|session| session.process.0.id());
        }
    }

    fn publish(&self, event: Event) {
        self.mailbox.lock().events.push(event);
        (self.wake)();
    }

    fn open(&mut self, opening: Opening) {
        self.session = self.start().map(|process| Session {
            process,
            started: Instant::now(),
            crashes: 0,
            opening,
            state: None,
            shown: None,
            sent: Vec::new(),
        });
        self.session.as_mut().and_then(Session::resume);
    }

    fn hear(&mut self, report: Option<Report>) {
        let Some(mut session) = self.session.take() else { return };
        if let Some(report) = report {
            session.take_report(&report);
            self.session = (!matches!(report, Report::Closed(_))).then_some(session);
            return self.publish(Event::Report(report));
        }
        session.crashes = if session.started.elapsed() < SHORT_LIFE { session.crashes + 1 } else { 0 };
        if session.crashes >= MOST_CRASHES {
            return self.publish(Event::Halted);
        }
        let Some(process) = self.start() else { return };
        session.process = process;
        session.started = Instant::now();
        let given_up = session.resume();
        self.session = Some(session);
        given_up.into_iter().for_each(|serial| self.publish(Event::Report(Report::Refused(serial))));
        self.publish(Event::Restarted);
    }

    /// A failure is published.
    fn start(&self) -> Option<Process> {
        let closed = |error| {
            let reason = StartError::Spawn { binary: self.binary.clone(), error }.to_string();
            self.publish(Event::Report(Report::Closed(Some(reason))));
        };
        self.spawn().map_err(closed).ok()
    }

    fn spawn(&self) -> io::Result<Process> {
        let mut command = Command::new(&self.binary);
        command.arg(SERVE_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(windows)]
        {
            use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let mut process = Process(command.spawn()?);
        let mut pipe = BufReader::new(process.0.stdout.take().expect("it is piped"));
        let (id, to_keeper) = (process.0.id(), self.to_self.clone());
        spawn("screen reader", move || {
            while let Ok(report) = wire::receive(&mut pipe) {
                _ = to_keeper.send(Message::Heard(id, Some(report)));
            }
            _ = to_keeper.send(Message::Heard(id, None));
        });
        Ok(process)
    }
}
