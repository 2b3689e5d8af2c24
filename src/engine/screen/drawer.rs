//! The second screen's two threads that enter the driver: one draws at the display's rate, and one compiles.

use super::{Cue, Report, State, time_after};
use crate::engine::child::{process, scaled};
use crate::engine::client::Deadlines;
use crate::engine::load::{Loaded, Loader};
use crate::engine::render::{Drawn, Unfinished, warm};
use crate::engine::stepper::{Aside, DrawOptions, InputSource, Stepper};
use crate::engine::threads::{receive_until, spawn};
use crate::engine::{Inputs, Serial, Show, wire};
use crate::gpu::{self, Format, Gpu, Texture, TextureKind};
use crate::plan::Ease;
use parking_lot::Mutex;
use std::fs::File;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// For a display that does not say.
const USUAL_RATE: f64 = 60.0;
/// A frame that takes longer has hung. Nobody can watch one that is nearly as slow.
const DRAW_DEADLINE: Duration = Duration::from_secs(20);

pub enum Message {
    /// With the moment at which its clock was read.
    State(Box<State>, Instant),
    Compiled(Compiled),
    Resize([u32; 2]),
    /// The display's frames a second.
    Refresh(Option<f64>),
    Redraw,
}

impl Message {
    pub fn state(state: Box<State>) -> Self {
        let (now, age) = (Instant::now(), state.clock.read_at.elapsed().unwrap_or_default());
        Self::State(state, now.checked_sub(age).unwrap_or(now))
    }
}

pub struct Compiled {
    serial: Serial,
    take: u64,
    loaded: Arc<Loaded>,
}

/// When the work that a thread has in hand counts as hung.
#[derive(Default)]
struct Deadline(Mutex<Option<Instant>>);

impl Deadline {
    fn around<R>(&self, allowed: Duration, work: impl FnOnce() -> R) -> R {
        *self.0.lock() = Some(Instant::now() + allowed);
        let result = work();
        *self.0.lock() = None;
        result
    }
}

pub struct Shared {
    replies: Mutex<File>,
    to_drawer: Sender<Message>,
    drawing: Deadline,
    compiling: Deadline,
}

impl Shared {
    pub fn new(replies: File, to_drawer: Sender<Message>) -> Self {
        Self { replies: replies.into(), to_drawer, drawing: Deadline::default(), compiling: Deadline::default() }
    }

    pub fn tell_drawer(&self, message: Message) {
        // No thread ends before the process does.
        _ = self.to_drawer.send(message);
    }

    pub fn report(&self, report: &Report) {
        if wire::send(&mut *self.replies.lock(), report).is_err() {
            // The editor has gone.
            process::end(0);
        }
    }

    /// Ends the process for good: the client starts no other.
    pub fn close(&self, failure: Option<&dyn std::error::Error>) -> ! {
        self.report(&Report::Closed(failure.map(ToString::to_string)));
        process::end(0)
    }

    pub fn is_hung(&self) -> bool {
        [&self.drawing, &self.compiling].iter().any(|it| it.0.lock().is_some_and(|due| due < Instant::now()))
    }
}

fn compile(shared: &Shared, gpu: &Arc<Gpu>, cues: &Receiver<Cue>) {
    process::give_way();
    let (gl, loader) = (gpu.context().expect("the driver gave no second context"), Loader::threaded(gpu));
    while let Ok(first) = cues.recv() {
        let Cue { serial, take, plan } = cues.try_iter().last().unwrap_or(first);
        let loaded = Loaded::new(Arc::unwrap_or_clone(plan));
        let parts = loaded.parts_to_show(Show::Colour);
        loaded.fill_each(&parts, |part| {
            let fill = || loader.fill(&gl, &loaded, part, |bound| _ = warm(&gl, &loaded, part, bound));
            shared.compiling.around(Deadlines::default().compile, fill);
        });
        if loaded.usable(&parts) {
            shared.tell_drawer(Message::Compiled(Compiled { serial, take, loaded }));
        } else {
            shared.report(&Report::Refused(serial));
        }
        loader.prepare_context();
    }
}

/// A plan with its own state and clock.
struct Playing {
    plan: Compiled,
    state: Box<State>,
    read_at: Instant,
    /// The time, the ticks and the resets of its last frame.
    last: Option<(f64, u32, u32)>,
}

struct Sampled(Inputs);

impl InputSource for Sampled {
    fn sample(&self, frame: u32) -> Inputs {
        Inputs { frame, ..self.0.clone() }
    }
}

impl Playing {
    /// Gives whether its picture may have changed, for any reason but the time's passing.
    fn follow(&mut self, state: &State, read_at: Instant) -> bool {
        if state.epoch != self.state.epoch {
            return false;
        }
        let old = std::mem::replace(&mut *self.state, state.clone());
        self.read_at = read_at;
        if state.serial != self.plan.serial {
            self.state.inputs.values = old.inputs.values.clone();
        }
        let uses_clock = self.plan.loaded.behaviour().uses.clock;
        let timeless = |it: &State| {
            let stands_at = (uses_clock && it.clock.rate == 0.0).then_some((it.clock.time, it.ticks));
            let inputs = Inputs { time: 0.0, date: [0.0; 4], ..it.inputs.clone() };
            (inputs, it.controlled.clone(), it.scale, it.resets, stands_at)
        };
        timeless(&old) != timeless(&self.state)
    }

    fn is_moving(&self) -> bool {
        self.state.clock.rate != 0.0 && self.plan.loaded.behaviour().uses.clock
    }

    /// The inputs of a frame that starts now, and whether that is the next step of feedback.
    fn inputs(&mut self, window: [u32; 2], now: Instant) -> (Sampled, bool) {
        let State { inputs, controlled, clock, ticks, resets, scale, .. } = &*self.state;
        let passed = now.saturating_duration_since(self.read_at).as_secs_f64();
        let time = if clock.rate == 0.0 { clock.time } else { time_after(clock.time, passed * clock.rate, clock.span) };
        let last = self.last.replace((time, *ticks, *resets));
        let mut inputs = Inputs {
            size: self.plan.loaded.plan.size.unwrap_or(scaled(window, *scale)),
            time,
            delta: last.map(|(before, ..)| time - before).filter(|step| *step > 0.0).unwrap_or(inputs.delta),
            ..inputs.clone()
        };
        inputs.values.extend(controlled.clone());
        if clock.rate != 0.0 {
            inputs.date[3] += passed as f32;
        }
        (Sampled(inputs), self.is_moving() || last.is_some_and(|(_, before, _)| before != *ticks))
    }
}

/// A plan on its way out.
struct Fade {
    from: Playing,
    aside: Aside,
    started: Instant,
    seconds: f64,
}

struct Drawer<'a> {
    shared: &'a Shared,
    window: gpu::Window,
    stepper: Stepper,
    newest: Option<(Box<State>, Instant)>,
    next: Option<Compiled>,
    playing: Option<Playing>,
    fade: Option<Fade>,
    is_stale: bool,
    rate: f64,
}

pub fn run(shared: &Arc<Shared>, mut window: gpu::Window, messages: &Receiver<Message>, cues: Receiver<Cue>) {
    let gl = window.context().unwrap_or_else(|error| shared.close(Some(&error)));
    tracing::info!(driver = gl.gpu().driver().renderer, "the second screen is open");
    let (theirs, gpu) = (shared.clone(), gl.gpu().clone());
    spawn("compiler", move || compile(&theirs, &gpu, &cues));
    // The driver compiles the mixing of two pictures at its first use, which must not be in a fade.
    if let Ok(black) = gl.texture(TextureKind::Flat, Format::Rgba8, [3, 3], 1, Some(&[0; 36])) {
        window.present(&gl, &[(&black, 0.0)]).unwrap_or_else(|error| shared.close(Some(&error)));
    }
    let mut drawer = Drawer {
        shared,
        window,
        stepper: Stepper::new(gl),
        newest: None,
        next: None,
        playing: None,
        fade: None,
        is_stale: true,
        rate: USUAL_RATE,
    };
    let (mut due, mut meter) = (Instant::now(), RateMeter::default());
    loop {
        while let Some(message) = receive_until(messages, drawer.has_work().then_some(due)) {
            drawer.take(message);
        }
        let now = Instant::now();
        // The display sets the pace where it can, so this one is a little quicker.
        due = (due + Duration::from_secs_f64(0.998 / drawer.rate)).max(now);
        drawer.frame(now);
        meter.count(now, drawer.has_work(), shared);
    }
}

impl Drawer<'_> {
    fn has_work(&self) -> bool {
        let is_moving = self.playing.as_ref().is_some_and(Playing::is_moving);
        self.is_stale || is_moving || self.fade.is_some() || (self.next.is_some() && self.newest.is_some())
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::State(state, read_at) => {
                for playing in self.playing.iter_mut().chain(self.fade.iter_mut().map(|fade| &mut fade.from)) {
                    self.is_stale |= playing.follow(&state, read_at);
                }
                self.newest = Some((state, read_at));
            }
            Message::Compiled(plan) => self.next = Some(plan),
            Message::Resize(size) => {
                self.window.resize(&self.stepper.renderer.gl, size).expect("the window is there");
                self.is_stale = true;
            }
            Message::Refresh(rate) => self.rate = rate.unwrap_or(USUAL_RATE),
            Message::Redraw => self.is_stale = true,
        }
    }

    fn frame(&mut self, now: Instant) {
        self.is_stale = false;
        self.fade.take_if(|fade| (now - fade.started).as_secs_f64() >= fade.seconds);
        let shared = self.shared;
        let draw = || (self.take_next(now).or_else(|| self.draw_playing(now)), self.draw_fading(now));
        let (drawn, fading) = shared.drawing.around(DRAW_DEADLINE, draw);
        // A video's frame is on its way, and the clock may stand.
        self.is_stale = drawn.as_ref().is_some_and(|it| it.setup.media.video.is_late);
        let weight = fading.as_ref().map_or(1.0, |(_, share)| *share);
        let mut pictures: Vec<(&Texture, f32)> = drawn.iter().filter_map(|it| Some((it.picture()?, weight))).collect();
        // After a fault, the last good frame stays.
        if pictures.is_empty() && self.playing.is_some() {
            return;
        }
        pictures.extend(fading.iter().filter_map(|(it, share)| Some((it.picture()?, 1.0 - share))));
        // A window that is lost is a crash like any other, after which it comes back.
        self.window.present(&self.stepper.renderer.gl, &pictures).expect("the window is there");
        tracing::trace!(took = ?now.elapsed(), "a frame is on the second screen");
    }

    /// Goes over to the compiled plan, if its first frame is sound. A fade is let finish before the next.
    fn take_next(&mut self, now: Instant) -> Option<Drawn> {
        let (state, read_at) = self.newest.clone()?;
        let take = self.playing.as_ref().map(|playing| playing.plan.take);
        let plan = self.next.take_if(|next| self.fade.is_none() || Some(next.take) == take)?;
        let (serial, seconds) = (plan.serial, if Some(plan.take) == take { 0.0 } else { state.fade });
        let mut aside = self.stepper.set_aside(seconds > 0.0);
        let last = self.playing.as_ref().filter(|old| old.state.epoch == state.epoch).and_then(|old| old.last);
        let before = self.playing.replace(Playing { plan, state, read_at, last });
        let Some(drawn) = self.draw_playing(now) else {
            self.playing = before;
            self.stepper.swap(&mut aside);
            self.shared.report(&Report::Refused(serial));
            return None;
        };
        if let Some(from) = before.filter(|_| seconds > 0.0) {
            self.fade = Some(Fade { from, aside, started: now, seconds });
        }
        self.shared.report(&Report::Shown(serial));
        Some(drawn)
    }

    fn draw_playing(&mut self, now: Instant) -> Option<Drawn> {
        let playing = self.playing.as_mut()?;
        if playing.last.is_none_or(|(.., resets)| resets != playing.state.resets) {
            self.stepper.reset();
        }
        let (inputs, steps) = playing.inputs(self.window.size(), now);
        if !(steps && self.stepper.advance()) {
            self.stepper.age_presses();
        }
        let drawn = draw(&mut self.stepper, &playing.plan, &inputs)?;
        self.stepper.keep(&drawn);
        Some(drawn)
    }

    /// With the share of the way that the fade has come. The plan has feedback of its own, but no frame number.
    fn draw_fading(&mut self, now: Instant) -> Option<(Drawn, f32)> {
        let Fade { from, aside, started, seconds } = self.fade.as_mut()?;
        let (inputs, steps) = from.inputs(self.window.size(), now);
        self.stepper.swap(aside);
        if steps {
            self.stepper.renderer.advance();
        }
        let drawn = draw(&mut self.stepper, &from.plan, &inputs).inspect(|drawn| self.stepper.renderer.keep(drawn));
        self.stepper.swap(aside);
        Some((drawn?, Ease::InOut.progress((now - *started).as_secs_f64() / *seconds) as f32))
    }
}

fn draw(stepper: &mut Stepper, plan: &Compiled, inputs: &Sampled) -> Option<Drawn> {
    let drawn = stepper.draw(&plan.loaded, inputs, DrawOptions::new(Some(Format::Rgba8)));
    let checked = drawn.and_then(|drawn| drawn.guards.check(&stepper.renderer.gl).map(|()| drawn));
    checked.inspect_err(|faults: &Unfinished| tracing::debug!(plan.serial, ?faults, "the frame failed")).ok()
}

/// Tells the frame rate once a second, while the picture moves.
#[derive(Default)]
struct RateMeter {
    since: Option<Instant>,
    frames: u32,
    has_told: bool,
}

impl RateMeter {
    fn count(&mut self, now: Instant, goes_on: bool, shared: &Shared) {
        let seconds = (now - *self.since.get_or_insert(now)).as_secs_f32();
        if !goes_on {
            if std::mem::take(self).has_told {
                shared.report(&Report::Rate(None));
            }
        } else if seconds >= 1.0 {
            shared.report(&Report::Rate(Some(self.frames as f32 / seconds)));
            *self = Self { since: Some(now), frames: 1, has_told: true };
        } else {
            self.frames += 1;
        }
    }
}
