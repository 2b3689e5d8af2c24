//! Decides what the builder does next. What the user waits for goes first, and all else waits for a pause.
//!
//! It is a pure state machine: it reads no clock, and knows nothing of shaders.

use std::time::{Duration, Instant};

/// After typing or scrolling, pins and X-ray wait this long to join the program.
const PAUSE: Duration = Duration::from_millis(250);
/// After the last change to a number, the plain program waits this long to take over.
const SETTLE: Duration = Duration::from_millis(700);
/// The caret or the pointer must rest this long for its number to be compiled ahead.
const REST: Duration = Duration::from_millis(120);

/// The first four end in a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Analyse the source.
    Build,
    /// Add the pins, and the lines on screen.
    Gather,
    /// Go back from live numbers to the plain program.
    Settle,
    /// Show the probe that is wanted now.
    Probe,
    /// Analyse text that is not to be run, for the editor's help.
    Unrun,
    /// List the things that can be run in the open folder.
    List,
    /// Emit the plan that the user is most likely to want next.
    Warm,
}

/// How a new build differs from the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuildChange {
    None,
    Numbers,
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    SourceChanged,
    UnrunChanged,
    FolderChanged,
    ProbesChanged {
        scrolled: bool,
    },
    /// The caret or the pointer is at other numbers, or a drag has begun or ended.
    PointerMoved {
        dragging: bool,
    },
    /// The builder is free again.
    Finished(BuildChange),
    Tick,
}

/// Of the pins and the lines on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Probes {
    #[default]
    Gathered,
    /// They are left out, so that each key compiles as little as it can.
    Typing { until: Instant },
    /// The program has the lines that were on screen before.
    Scrolling { until: Instant },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Numbers {
    #[default]
    Plain,
    /// Some are read from uniforms.
    Live { until: Instant },
}

#[derive(Debug, Default)]
pub struct Scheduler {
    is_busy: bool,
    /// Those that have been called for, and wait only for the builder.
    waiting: Vec<Task>,
    probes: Probes,
    numbers: Numbers,
    is_dragging: bool,
    warm_at: Option<Instant>,
}

impl Scheduler {
    /// Gives the task to start now, if there is one. Send [`Event::Tick`] at the [`Scheduler::deadline`].
    pub fn step(&mut self, event: Event, now: Instant) -> Option<Task> {
        match event {
            Event::SourceChanged => self.call_for(Task::Build),
            Event::UnrunChanged => self.call_for(Task::Unrun),
            Event::FolderChanged => self.call_for(Task::List),
            Event::ProbesChanged { scrolled } => {
                self.call_for(Task::Probe);
                if scrolled && !matches!(self.probes, Probes::Typing { .. }) {
                    self.probes = Probes::Scrolling { until: now + PAUSE };
                }
                self.warm_at.get_or_insert(now + PAUSE);
            }
            Event::PointerMoved { dragging } => {
                if self.is_dragging && !dragging && self.numbers != Numbers::Plain {
                    self.numbers = Numbers::Live { until: now + SETTLE };
                }
                self.is_dragging = dragging;
                self.warm_at = self.warm_at.max(Some(now + REST));
            }
            Event::Finished(difference) => {
                self.is_busy = false;
                match difference {
                    BuildChange::None => {}
                    BuildChange::Numbers => self.numbers = Numbers::Live { until: now + SETTLE },
                    BuildChange::Code => {
                        self.probes = Probes::Typing { until: now + PAUSE };
                        self.numbers = Numbers::Plain;
                        self.warm_at = Some(now + SETTLE);
                    }
                }
            }
            Event::Tick => {}
        }
        self.start_next(now)
    }

    pub fn deadline(&self) -> Option<Instant> {
        if self.is_busy {
            return None;
        }
        [Task::Gather, Task::Settle, Task::Warm].into_iter().filter_map(|task| self.due(task)).min()
    }

    fn call_for(&mut self, task: Task) {
        if !self.waiting.contains(&task) {
            self.waiting.push(task);
        }
    }

    /// For the tasks that wait for a pause.
    fn due(&self, task: Task) -> Option<Instant> {
        match (task, self.probes, self.numbers) {
            (Task::Gather, Probes::Typing { until } | Probes::Scrolling { until }, _) => Some(until),
            (Task::Settle, _, Numbers::Live { until }) if !self.is_dragging => Some(until),
            (Task::Warm, _, Numbers::Plain) => self.warm_at,
            _ => None,
        }
    }

    fn start_next(&mut self, now: Instant) -> Option<Task> {
        const URGENT_FIRST: [Task; 7] =
            [Task::Build, Task::Probe, Task::Gather, Task::Settle, Task::Unrun, Task::List, Task::Warm];
        if self.is_busy {
            return None;
        }
        let is_ready = |task: &Task| self.waiting.contains(task) || self.due(*task).is_some_and(|due| due <= now);
        let task = URGENT_FIRST.into_iter().find(is_ready)?;
        self.is_busy = true;
        // A build shows the probe that is wanted, too.
        self.waiting.retain(|waiting| *waiting != task && (task, *waiting) != (Task::Build, Task::Probe));
        match task {
            Task::Gather => self.probes = Probes::Gathered,
            Task::Settle => {
                self.numbers = Numbers::Plain;
                self.warm_at = Some(now + REST);
            }
            Task::Warm => self.warm_at = None,
            Task::Build | Task::Probe | Task::Unrun | Task::List => {}
        }
        Some(task)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each counts the changes to one thing.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Counts {
        source: u32,
        unrun: u32,
        folder: u32,
        focus: u32,
        lines: u32,
    }

    /// A user and a builder round the scheduler. It checks each task as it starts.
    struct World {
        scheduler: Scheduler,
        now: Instant,
        wanted: Counts,
        done: Counts,
        /// The running task, and how it will end.
        running: Option<(Task, BuildChange)>,
        /// How the source differs from the last one that was built.
        unbuilt: BuildChange,
        has_pins: bool,
        is_live: bool,
        is_dragging: bool,
        code_changed_at: Option<Instant>,
        numbers_changed_at: Option<Instant>,
    }

    impl World {
        fn new() -> Self {
            Self {
                scheduler: Scheduler::default(),
                now: Instant::now(),
                wanted: Counts::default(),
                done: Counts::default(),
                running: None,
                unbuilt: BuildChange::None,
                has_pins: true,
                is_live: false,
                is_dragging: false,
                code_changed_at: None,
                numbers_changed_at: None,
            }
        }

        fn send(&mut self, event: Event) {
            let Some(task) = self.scheduler.step(event, self.now) else {
                let is_behind = (self.done.source, self.done.focus) != (self.wanted.source, self.wanted.focus);
                return assert!(self.running.is_some() || !is_behind, "the builder idles while the user waits");
            };
            assert_eq!(self.running, None, "{task:?} started beside another task");
            assert_eq!(task == Task::Build, self.done.source != self.wanted.source, "{task:?}");
            let has_passed = |moment: Option<Instant>, time| moment.is_none_or(|moment| self.now - moment >= time);
            let mut difference = BuildChange::None;
            match task {
                Task::Build => {
                    difference = std::mem::replace(&mut self.unbuilt, BuildChange::None);
                    self.done.source = self.wanted.source;
                    self.done.focus = self.wanted.focus;
                }
                Task::Probe => self.done.focus = self.wanted.focus,
                Task::Gather => {
                    assert!(has_passed(self.code_changed_at, PAUSE), "pins joined while the user typed");
                    self.has_pins = true;
                    self.done.lines = self.wanted.lines;
                }
                Task::Settle => {
                    assert!(self.is_live && !self.is_dragging && has_passed(self.numbers_changed_at, SETTLE));
                    self.is_live = false;
                }
                Task::Unrun => self.done.unrun = self.wanted.unrun,
                Task::List => self.done.folder = self.wanted.folder,
                Task::Warm => assert!(!self.is_live && self.done.focus == self.wanted.focus),
            }
            self.running = Some((task, difference));
        }

        fn finish(&mut self) {
            let Some((_, difference)) = self.running.take() else { return };
            match difference {
                BuildChange::None => {}
                BuildChange::Numbers => {
                    self.is_live = true;
                    self.numbers_changed_at = Some(self.now);
                }
                BuildChange::Code => {
                    self.is_live = false;
                    self.has_pins = false;
                    self.code_changed_at = Some(self.now);
                }
            }
            self.send(Event::Finished(difference));
        }

        fn drag(&mut self, dragging: bool) {
            self.is_dragging = dragging;
            self.send(Event::PointerMoved { dragging });
        }

        fn act(&mut self, random: &mut fastrand::Rng) {
            match random.u8(..12) {
                kind @ 0..=2 => {
                    self.wanted.source += 1;
                    if self.unbuilt != BuildChange::Code {
                        self.unbuilt = [BuildChange::None, BuildChange::Numbers, BuildChange::Code][usize::from(kind)];
                    }
                    self.send(Event::SourceChanged);
                }
                3 => {
                    self.wanted.unrun += 1;
                    self.send(Event::UnrunChanged);
                }
                4 => {
                    self.wanted.folder += 1;
                    self.send(Event::FolderChanged);
                }
                5 => {
                    let scrolled = random.bool();
                    *if scrolled { &mut self.wanted.lines } else { &mut self.wanted.focus } += 1;
                    self.send(Event::ProbesChanged { scrolled });
                }
                6 => self.drag(random.bool()),
                7 => {
                    self.now += Duration::from_millis(random.u64(..900));
                    self.send(Event::Tick);
                }
                _ => self.finish(),
            }
        }

        /// The user lets go. Gives the tasks that follow.
        fn come_to_rest(&mut self) -> Vec<Task> {
            self.drag(false);
            let mut tasks = Vec::new();
            for _ in 0..40 {
                if let Some((task, _)) = self.running {
                    tasks.push(task);
                    self.finish();
                } else if let Some(deadline) = self.scheduler.deadline() {
                    self.now = self.now.max(deadline);
                    self.send(Event::Tick);
                } else {
                    return tasks;
                }
            }
            panic!("it never rests: {tasks:?}");
        }
    }

    #[test]
    fn any_order_of_events_ends_on_the_plain_program_of_the_newest_source_with_all_its_probes() {
        for seed in 0..2000 {
            let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(seed));
            (0..random.usize(..80)).for_each(|_| world.act(&mut random));
            world.come_to_rest();
            assert_eq!((world.done, world.has_pins, world.is_live), (world.wanted, true, false), "seed {seed}");
        }
    }

    #[test]
    fn keys_that_come_during_a_build_cost_one_more() {
        let mut world = World::new();
        for _ in 0..50 {
            world.wanted.source += 1;
            world.unbuilt = BuildChange::Code;
            world.send(Event::SourceChanged);
        }
        assert_eq!(world.come_to_rest(), [Task::Build, Task::Build, Task::Gather, Task::Warm]);
    }
}
