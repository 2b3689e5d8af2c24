//! A client with a real child, and the waiting that tests do on it.

use super::plans::at;
use crate::support::BINARY;
use fescue::engine::client::{Client, Deadlines, Event};
use fescue::engine::*;
use fescue::plan::{Fault, Plan};
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Session {
    pub client: Client,
    pub epoch: Epoch,
    pub request: Request,
    pub serial: Serial,
    may_restart: bool,
    woken: Receiver<()>,
    unread: VecDeque<Event>,
}

impl Session {
    pub fn start(binary: &str, deadlines: Deadlines) -> Self {
        let (wake, woken) = channel();
        let client = Client::start(binary.into(), deadlines, move |_| _ = wake.send(()));
        let (epoch, request) = (Epoch::default(), Request::new(at(0)));
        client.request(epoch, 0, &request);
        Self { client, epoch, request, serial: 0, may_restart: true, woken, unread: VecDeque::new() }
    }

    /// Begins another project, with the same request and no plan. Its serials start again.
    pub fn open(&mut self) {
        self.epoch = self.epoch.next();
        self.serial = 0;
        self.unread.clear();
        self.change(|_| {});
    }

    pub fn with(plan: Plan) -> Self {
        let mut session = Self::start(BINARY, Deadlines { answer: PATIENCE, stale: PATIENCE, ..Deadlines::default() });
        session.may_restart = false;
        session.submit(plan);
        session
    }

    pub fn submit(&mut self, plan: Plan) -> Serial {
        self.send(plan, false)
    }

    pub fn submit_quietly(&mut self, plan: Plan) -> Serial {
        self.send(plan, true)
    }

    fn send(&mut self, plan: Plan, quiet: bool) -> Serial {
        self.serial += 1;
        let (show, queries) = (self.request.view.show, self.request.queries.clone());
        self.client.submit(
            self.epoch,
            Submission { serial: self.serial, plan: plan.into(), show, queries: queries.into(), quiet },
        );
        self.serial
    }

    fn fetch(&mut self) {
        for (epoch, event) in self.client.events() {
            assert_eq!(epoch, self.epoch, "{event:?}");
            self.unread.push_back(event);
        }
    }

    pub fn change(&mut self, change: impl FnOnce(&mut Request)) {
        change(&mut self.request);
        self.client.request(self.epoch, self.serial, &self.request);
    }

    /// Asks for the next frame, a tenth of a second on.
    pub fn tick(&mut self) {
        self.change(|request| {
            request.ticks += 1;
            request.inputs.time += 0.1;
        });
    }

    /// Passes over events until `pick` takes one.
    #[track_caller]
    pub fn until<T>(&mut self, mut pick: impl FnMut(Event) -> Option<T>) -> T {
        let limit = Instant::now() + PATIENCE;
        loop {
            while let Some(event) = self.unread.pop_front() {
                let restarted = matches!(event, Event::Restarted(_));
                if let Some(picked) = pick(event) {
                    return picked;
                }
                assert!(!restarted || self.may_restart, "the child was replaced");
            }
            self.woken.recv_timeout(limit.saturating_duration_since(Instant::now())).expect("the event never came");
            self.fetch();
        }
    }

    #[track_caller]
    pub fn frame_where(&mut self, test: impl Fn(&Frame) -> bool) -> Frame {
        self.until(|event| if let Event::Frame(frame) = event { Some(frame).filter(&test) } else { None })
    }

    /// The next full-size frame of this plan, at the requested time if it reads the clock.
    #[track_caller]
    pub fn frame_of(&mut self, serial: Serial) -> Frame {
        let time = self.request.inputs.time;
        self.frame_where(|frame| {
            frame.of.serial == serial && frame.scale == 1.0 && (!frame.uses.clock || frame.of.time == time)
        })
    }

    #[track_caller]
    pub fn frame(&mut self) -> Frame {
        self.frame_of(self.serial)
    }

    /// The next list of the newest plan's faults that is not empty.
    #[track_caller]
    pub fn faults(&mut self) -> Vec<Fault> {
        let newest = self.serial;
        self.until(|event| match event {
            Event::Checked { serial, faults, .. } if serial == newest && !faults.is_empty() => Some(faults),
            _ => None,
        })
    }

    #[track_caller]
    pub fn compile_time(&mut self) -> Duration {
        let newest = self.serial;
        self.until(|event| match event {
            Event::Checked { serial, compile_time, .. } if serial == newest => Some(compile_time),
            _ => None,
        })
    }

    /// What comes within a short while.
    pub fn leftovers(&mut self) -> Vec<Event> {
        std::thread::sleep(Duration::from_millis(300));
        self.fetch();
        self.unread.drain(..).collect()
    }
}

/// From the bottom left.
pub fn pixel(picture: &Picture, x: u32, y: u32) -> [u8; 4] {
    picture.pixels[((picture.size[1] - 1 - y) * picture.size[0] + x) as usize].to_ne_bytes()
}
