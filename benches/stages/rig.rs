//! A client as the window has one, and the keeping of figures.

use crate::Setup;
use fescue::build::{Build, Options, Variant};
use fescue::engine::client::{Client, Deadlines, Event};
use fescue::engine::*;
use fescue::plan::Plan;
use fescue::source::MemoryFiles;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Longer than anything that the engine takes for motion.
pub const REST: Duration = Duration::from_millis(400);
const EPOCH: Epoch = Epoch(1);
pub const NAME: &str = "shader.frag";

pub fn build(text: &str) -> Build {
    Build::new(&[NAME.into()], &Options::default(), &MemoryFiles::new([(NAME, text)]))
}

pub fn plain(build: &Build) -> Plan {
    build.prepare(&Variant::default()).unwrap_or_else(|| panic!("{:?}", build.diagnostics)).plan
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

pub struct Rig {
    pub client: Client,
    pub request: Request,
    pub serial: Serial,
    /// Of the newest plan.
    pub compile_time: Duration,
    woken: Receiver<()>,
    unread: std::collections::VecDeque<Event>,
}

impl Rig {
    pub fn new(size: [u32; 2]) -> Self {
        let (wake, woken) = channel();
        let client = Client::start(std::env::current_exe().unwrap(), Deadlines::default(), move |_| _ = wake.send(()));
        let request = Request::new(Inputs::at_frame(size, 0, 60.0));
        Self { client, request, serial: 0, compile_time: Duration::ZERO, woken, unread: Default::default() }
    }

    pub fn submit(&mut self, plan: Plan) {
        self.serial += 1;
        let (show, queries) = (self.request.view.show, self.request.queries.clone());
        self.client.submit(
            EPOCH,
            Submission { serial: self.serial, plan: plan.into(), show, queries: queries.into(), quiet: false },
        );
        self.send();
    }

    pub fn send(&self) {
        self.client.request(EPOCH, self.serial, &self.request);
    }

    pub fn tick(&mut self) {
        self.request.ticks += 1;
        self.request.inputs.time += 1.0 / 60.0;
        self.send();
    }

    pub fn until<T>(&mut self, mut pick: impl FnMut(Event) -> Option<T>) -> T {
        loop {
            while let Some(event) = self.unread.pop_front() {
                match &event {
                    Event::Checked { faults, compile_time, .. } => {
                        assert!(faults.iter().all(|fault| fault.is_note()), "{faults:?}");
                        self.compile_time = *compile_time;
                    }
                    Event::Restarted(failure) | Event::Halted(failure) => panic!("{failure}"),
                    _ => {}
                }
                if let Some(picked) = pick(event) {
                    return picked;
                }
            }
            self.woken.recv_timeout(Duration::from_secs(300)).expect("the engine gave nothing");
            self.unread.extend(self.client.events().into_iter().map(|(_, event)| event));
        }
    }

    pub fn any_frame(&mut self) -> Frame {
        self.until(|event| if let Event::Frame(frame) = event { Some(frame) } else { None })
    }

    /// The next frame that answers the newest plan and request.
    pub fn frame(&mut self) -> Frame {
        let (serial, show, time) = (self.serial, self.request.view.show, self.request.inputs.time);
        let answers = |frame: &Frame| {
            (frame.of.serial, frame.show) == (serial, show) && (!frame.uses.clock || frame.of.time == time)
        };
        std::iter::repeat_with(|| self.any_frame()).find(answers).unwrap()
    }

    /// Waits for the full size, unless `frame` has it.
    pub fn refined(&mut self, mut frame: Frame) -> Frame {
        while frame.scale < 1.0 {
            frame = self.frame();
        }
        frame
    }

    /// Waits for the plain programs' frame at the full size, unless `frame` is that.
    pub fn settled(&mut self, mut frame: Frame) -> Frame {
        while frame.is_draft || frame.scale < 1.0 {
            frame = self.frame();
        }
        frame
    }

    /// Shows a plan at full size, and rests.
    pub fn settle(&mut self, plan: Plan) -> Frame {
        self.submit(plan);
        let first = self.frame();
        let frame = self.settled(first);
        std::thread::sleep(REST);
        frame
    }

    /// The child's resident memory in MiB, and the time that its threads have run. Only on Linux.
    pub fn usage(&self) -> Option<(f64, Duration)> {
        let folder = format!("/proc/{}", self.client.process_id()?);
        let status = std::fs::read_to_string(format!("{folder}/status")).ok()?;
        let resident: f64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
        let ran = std::fs::read_dir(format!("{folder}/task")).ok()?.filter_map(|task| {
            std::fs::read_to_string(task.ok()?.path().join("schedstat"))
                .ok()?
                .split_whitespace()
                .next()?
                .parse::<u64>()
                .ok()
        });
        Some((resident / 1024.0, Duration::from_nanos(ran.sum())))
    }

    pub fn cpu_time(&self) -> Duration {
        self.usage().map_or(Duration::ZERO, |(_, ran)| ran)
    }
}

/// Prints its medians when it is dropped.
pub struct Table {
    title: String,
    rows: Vec<(String, Vec<f64>)>,
}

impl Table {
    pub fn new(title: &str, Setup { size: [width, height], .. }: Setup) -> Self {
        Self { title: format!("{title}, {width}x{height}"), rows: Vec::new() }
    }

    pub fn time(&mut self, name: &str, time: Duration) {
        self.number(name, time.as_secs_f64() * 1e3);
    }

    pub fn number(&mut self, name: &str, number: f64) {
        match self.rows.iter_mut().find(|row| row.0 == name) {
            Some(row) => row.1.push(number),
            None => self.rows.push((name.into(), vec![number])),
        }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        println!("\n{}", self.title);
        for (name, numbers) in &mut self.rows {
            numbers.sort_by(f64::total_cmp);
            let (median, least, most) = (numbers[numbers.len() / 2], numbers[0], numbers[numbers.len() - 1]);
            let spread = if numbers.len() > 1 { format!("  ({least:.2} to {most:.2})") } else { String::new() };
            println!("  {name:<44}{median:>10.2}{spread}");
        }
    }
}
