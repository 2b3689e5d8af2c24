//! A supervisor, with a child and threads that move only when a test says so.
//! What must hold at every step is asserted here.

use crate::engine::client::supervisor::{Action, Input, Instruction, Supervisor};
use crate::engine::client::{Deadlines, Event};
use crate::engine::wire::{Order, Pulse, Reply, Work};
use crate::engine::*;
use crate::plan::{Draw, Plan, Program, Programs};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Health {
    Well,
    /// It reads nothing and says nothing.
    Frozen,
    /// It answers pings, and draws one band for ever.
    Stuck,
    /// Its pipe has closed, and the reader has yet to say so.
    Dead,
}

pub struct Child {
    pub health: Health,
    pub epoch: Epoch,
    pub plans: Vec<Serial>,
    pub ticks: Option<u32>,
    /// Its shared memory is with the client.
    pub lent: bool,
    owes_frame: bool,
    replies: VecDeque<Reply>,
    /// What the writer is writing.
    incoming: Option<Vec<Order>>,
}

pub struct World {
    pub now: Instant,
    pub supervisor: Supervisor,
    pub epoch: Epoch,
    pub serial: Serial,
    pub request: Request,
    pub events: Vec<Event>,
    pub child: Option<Child>,
    pub spawns: u32,
    pub has_opengl: bool,
    pub tick: Option<Instant>,
    /// For the keeper, in order.
    commands: VecDeque<Action>,
}

impl World {
    pub fn new() -> Self {
        let mut world = Self {
            now: Instant::now(),
            supervisor: Supervisor::new(Deadlines::default()),
            epoch: Epoch(0),
            serial: 0,
            request: Request::new(Inputs::at_frame([4, 4], 0, 60.0)),
            events: Vec::new(),
            child: None,
            spawns: 0,
            has_opengl: true,
            tick: None,
            commands: VecDeque::new(),
        };
        world.step(Input::Launch);
        world.ask();
        world
    }

    pub fn instruct(&mut self, instruction: Instruction) {
        self.step(Input::Instruction(self.epoch, instruction));
    }

    pub fn ask(&mut self) {
        self.request.ticks += 1;
        self.instruct(Instruction::Request(self.serial, self.request.clone().into()));
    }

    pub fn open(&mut self) {
        self.epoch = self.epoch.next();
        self.serial = self.epoch.0 * 1000;
        self.ask();
    }

    pub fn submit(&mut self, text: &str) {
        self.serial += 1;
        self.instruct(Instruction::Submit(submission(self.serial, text)));
    }

    pub fn step(&mut self, input: Input) {
        for action in self.supervisor.step(input, self.now) {
            match action {
                Action::Write(orders) => {
                    let child = self.child.as_mut().expect("there is no child to write to");
                    assert!(child.incoming.replace(orders).is_none(), "two writes are under way");
                }
                Action::Publish(epoch, event) => {
                    assert_eq!(epoch, self.epoch);
                    if let Event::Frame(Frame { of: Moment { serial, .. }, .. }) | Event::Checked { serial, .. } = event
                    {
                        assert_eq!(serial / 1000, epoch.0, "an old epoch's plan is heard of");
                    }
                    self.events.push(event);
                }
                Action::Spawn | Action::Kill | Action::TickAt(_) => self.commands.push_back(action),
            }
        }
    }

    /// This and the next three each move one thread, and give whether it had anything to do.
    pub fn run_keeper(&mut self) -> bool {
        match self.commands.pop_front() {
            Some(Action::Spawn) => {
                assert!(self.child.replace(Child::new(self.has_opengl)).is_none(), "there are two children");
                self.spawns += 1;
                self.step(Input::Spawned(Ok(self.spawns)));
            }
            Some(Action::Kill) => {
                self.tick = None;
                while self.run_reader() {}
                self.step(Input::Disconnected);
                self.child.take().expect("there is no child to kill");
            }
            Some(Action::TickAt(moment)) => self.tick = Some(moment),
            _ if self.tick.take_if(|moment| *moment <= self.now).is_some() => self.step(Input::Tick),
            _ => return false,
        }
        true
    }

    pub fn run_writer(&mut self) -> bool {
        let Some(child) = self.child.as_mut().filter(|child| child.is_listening()) else { return false };
        let Some(orders) = child.incoming.take() else { return false };
        orders.into_iter().for_each(|order| child.obey(order));
        self.step(Input::Written);
        true
    }

    pub fn run_reader(&mut self) -> bool {
        let Some(child) = &mut self.child else { return false };
        match child.replies.pop_front() {
            Some(reply) => self.step(Input::Reply(reply)),
            None if child.health == Health::Dead => {
                child.health = Health::Frozen;
                self.step(Input::Disconnected);
            }
            None => return false,
        }
        true
    }

    pub fn run_child(&mut self) -> bool {
        self.child.as_mut().is_some_and(Child::draw)
    }

    /// Lets every thread do what it can, while no time passes.
    pub fn catch_up(&mut self) {
        while self.run_keeper() || self.run_writer() || self.run_child() || self.run_reader() {}
    }

    /// Lets time pass until nothing more will happen, and gives how much that was.
    pub fn settle(&mut self) -> Duration {
        let started = self.now;
        self.catch_up();
        while let Some(tick) = self.tick {
            assert!(tick - started < Duration::from_secs(600), "it never comes to rest");
            self.now = tick;
            self.catch_up();
        }
        self.now - started
    }

    pub fn harm(&mut self, health: Health) {
        if let Some(child) = self.child.as_mut().filter(|child| child.health == Health::Well) {
            child.health = health;
        }
    }
}

impl Child {
    fn new(has_opengl: bool) -> Self {
        let driver = r#"{"renderer": "fake", "glsl": 330, "software": true, "max_size": 64, "extensions": []}"#;
        let driver = serde_json::from_str(driver).unwrap();
        let greeting = if has_opengl { Reply::Started(driver) } else { Reply::NoOpenGl("install it".into()) };
        Self {
            health: Health::Well,
            epoch: Epoch(0),
            plans: Vec::new(),
            ticks: None,
            lent: false,
            owes_frame: false,
            replies: [greeting].into(),
            incoming: None,
        }
    }

    fn is_listening(&self) -> bool {
        matches!(self.health, Health::Well | Health::Stuck)
    }

    fn obey(&mut self, order: Order) {
        if let Order::Submit(epoch, _) | Order::Warm(epoch, _) | Order::Request(epoch, ..) = order {
            assert!(epoch >= self.epoch, "an old epoch's order is sent");
            if epoch > self.epoch {
                self.epoch = epoch;
                self.plans.clear();
                self.ticks = None;
            }
            self.owes_frame = true;
        }
        match order {
            Order::Submit(epoch, Submission { serial, .. }) => {
                assert_eq!(serial / 1000, epoch.0, "a plan has slipped into another epoch");
                assert!(self.plans.last() < Some(&serial), "plans come out of order");
                self.plans.push(serial);
                let checked = Event::Checked { serial, faults: Vec::new(), compile_time: Duration::ZERO };
                self.replies.push_back(Reply::Event(epoch, checked));
            }
            Order::Request(_, _, request) => self.ticks = Some(request.ticks),
            Order::Warm(..) | Order::Still(..) => {}
            Order::Taken => assert!(std::mem::take(&mut self.lent), "a frame is taken twice"),
            Order::Ping => {
                let drawing = (self.health == Health::Stuck).then_some(Work { number: 1, stale: false });
                let idle = drawing.is_none() && !self.owes_frame;
                self.replies.push_back(Reply::Pulse(Pulse { idle, drawing, compiling: None }));
            }
        }
    }

    fn draw(&mut self) -> bool {
        if self.health != Health::Well || self.lent || !std::mem::take(&mut self.owes_frame) {
            return false;
        }
        if let Some(&serial) = self.plans.last() {
            self.lent = true;
            self.replies.push_back(Reply::Frame { epoch: self.epoch, frame: frame(serial), top_first: true });
        }
        true
    }
}

pub fn submission(serial: Serial, text: &str) -> Submission {
    let colour = Program::plain("", text);
    let plan = Plan::single(vec![Draw::full_screen(Programs::plain(colour))]);
    Submission { serial, plan: plan.into(), show: Show::Colour, queries: Box::default(), quiet: false }
}

pub fn frame(serial: Serial) -> Frame {
    Frame {
        of: Moment { serial, time: 0.0 },
        picture: Picture::default(),
        show: Show::Colour,
        scale: 1.0,
        is_draft: false,
        range: None,
        number: 0,
        draw_time: Duration::ZERO,
        copy_time: Duration::ZERO,
        uses: Uses::default(),
        pose: Default::default(),
        objects: 0,
    }
}
