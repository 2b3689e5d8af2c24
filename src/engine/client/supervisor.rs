//! Starts the child, watches its deadlines, and replaces it.

use super::{Child, Deadlines, Pause, Shared, State, Unsent, fingerprint, link};
use crate::engine::shared::SharedFrame;
use crate::engine::{Event, SERVE_ARGUMENT};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How often a busy child is asked how it is getting on.
const TICK: Duration = Duration::from_millis(200);
/// A child that has given frames for this long was not brought down by its plan at once, so its end is a first one.
const FORGIVEN: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
enum End {
    /// We closed or paused.
    Asked,
    Died,
    Silent,
    CompileDeadline,
    DrawDeadline,
    /// Slow work for an old plan held up a new one.
    Stale,
}

pub fn run(shared: &Shared, binary: &Path, deadlines: Deadlines) {
    // The programs that the last child ended on.
    let mut suspect = None;
    while !shared.wait_until(|state| state.closing || state.pause.is_none()).closing {
        let end = live(shared, binary, deadlines);
        shared.update(|state| {
            let Child { first_frame, .. } = std::mem::take(&mut state.child);
            let reason = match end {
                Err(error) => {
                    state.pause = Some(Pause::Unusable(format!(
                        "The engine could not start from {}: {error}.",
                        binary.display()
                    )));
                    return state.refuse_latest();
                }
                Ok(End::Asked) => return,
                Ok(_) if state.pause.is_some() => return,
                Ok(End::Stale) => {
                    state.good = None;
                    return state.push(Event::Restarted("The engine gave up a slow shader for your newer one.".into()));
                }
                Ok(End::Died) => "The engine crashed".into(),
                Ok(End::Silent) => "The engine stopped answering".into(),
                Ok(End::CompileDeadline) => format!("A compile took more than {} s", deadlines.compile.as_secs()),
                Ok(End::DrawDeadline) => format!("One draw took more than {} s", deadlines.draw.as_secs()),
            };
            let programs = state.latest.as_ref().map(fingerprint);
            let forgiven = matches!(end, Ok(End::Died | End::Silent))
                && first_frame.is_some_and(|first| first.elapsed() > FORGIVEN);
            if suspect.replace(programs) == Some(programs) && !forgiven {
                (suspect, state.good) = (None, None);
                pause(state, programs, &reason);
            } else {
                state.push(Event::Restarted(format!("{reason}, and it was started again.")));
            }
        });
    }
}

fn pause(state: &mut State, programs: Option<u64>, reason: &str) {
    if programs.is_some() {
        state.pause = Some(Pause::Programs(programs));
        state.push(Event::Paused(format!("This shader took the engine down twice, so it is paused. {reason}.")));
    } else {
        state.pause =
            Some(Pause::Unusable(format!("{reason} twice while it started OpenGL. Check the graphics driver.")));
    }
}

/// Runs one child to its end.
fn live(shared: &Shared, binary: &Path, deadlines: Deadlines) -> io::Result<End> {
    let mut command = Command::new(binary);
    command.arg(SERVE_ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped());
    #[cfg(windows)]
    {
        const NO_WINDOW_AND_BELOW_NORMAL_PRIORITY: u32 = 0x0800_0000 | 0x4000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, NO_WINDOW_AND_BELOW_NORMAL_PRIORITY);
    }
    let memory = SharedFrame::create(&mut command)?;
    let mut child = command.spawn()?;
    let (orders, replies) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    shared.update(|state| {
        state.child = Child { id: Some(child.id()), ..Child::default() };
        state.unsent =
            Unsent { good: true, latest: true, request: true, warm: state.unsent.warm.take(), ..Unsent::default() };
    });
    Ok(std::thread::scope(|threads| {
        threads.spawn(|| link::write(shared, orders));
        threads.spawn(|| {
            _ = link::read(shared, replies, memory);
            shared.update(|state| state.child.gone = true);
        });
        let end = watch(shared, deadlines);
        shared.update(|state| state.child.gone = true);
        // Either fails only where the child has ended already.
        _ = child.kill();
        _ = child.wait();
        end
    }))
}

/// Time is counted in ticks, so that a machine that was asleep, or an editor that was stopped, misses no deadline.
fn watch(shared: &Shared, deadlines: Deadlines) -> End {
    let ended = |state: &State| state.closing || state.pause.is_some() || state.child.gone;
    let (mut unanswered, mut draw, mut compile) = (None::<Duration>, Stuck::default(), Stuck::default());
    loop {
        let mut state = shared.wait_until(|state| ended(state) || state.child.busy);
        let started = Instant::now();
        shared.changed.wait_while_for(&mut state, |state| !ended(state), TICK);
        let passed = started.elapsed().min(TICK * 2);
        if ended(&state) {
            return if state.child.gone && !state.closing { End::Died } else { End::Asked };
        }
        if let Some(pulse) = state.child.pulse.take() {
            let waited = unanswered.take().unwrap_or_default() + passed;
            draw.follow(pulse.drawing, pulse.draw_is_stale, waited);
            compile.follow(pulse.compiling, pulse.compile_is_stale, waited);
        }
        match &mut unanswered {
            Some(waited) => *waited += passed,
            None if state.child.busy => {
                (unanswered, state.unsent.ping) = (Some(Duration::ZERO), true);
                shared.changed.notify_all();
            }
            None => {}
        }
        let overdue = [
            (unanswered.unwrap_or_default() > deadlines.answer, End::Silent),
            (draw.stale.max(compile.stale) > deadlines.stale, End::Stale),
            (draw.time > deadlines.draw, End::DrawDeadline),
            (compile.time > deadlines.compile, End::CompileDeadline),
        ];
        if let Some((_, end)) = overdue.into_iter().find(|(overdue, _)| *overdue) {
            return end;
        }
    }
}

/// How long one piece of work has gone on, and for how much of that it has held up a newer plan.
#[derive(Default)]
struct Stuck {
    work: Option<u64>,
    time: Duration,
    stale: Duration,
}

impl Stuck {
    fn follow(&mut self, work: Option<u64>, stale: bool, passed: Duration) {
        if work.is_none() || work != self.work {
            *self = Self { work, ..Self::default() };
        } else {
            self.time += passed;
            self.stale = if stale { self.stale + passed } else { Duration::ZERO };
        }
    }
}
