//! The drawing thread: a frame for each change, then refinement, then side jobs, then sleep.

use super::desk::Wanted;
use super::scale::{LEVELS, Ledger, SMALLEST};
use super::screen::Screen;
use super::side::{Scene, Side};
use super::subject::{Subject, Yield, pace, programs, scaled};
use super::{Office, wait};
use crate::engine::load::Scaling;
use crate::engine::render::{Drawn, Renderer, Setting, Step, Stop};
use crate::engine::wire::Reply;
use crate::engine::*;
use crate::gpu::{Context, Format};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Changes that follow a frame this closely are motion.
const MOTION: Duration = Duration::from_millis(250);
/// How long motion must stop before the picture is refined.
const STILLNESS: Duration = Duration::from_millis(120);
/// How long the window has the machine to itself, to paint a small frame before refinement begins.
const HEAD_START: Duration = Duration::from_millis(15);
/// How long a new program gets to show that, like the last, it needs no small frame.
const AUDITION: Duration = Duration::from_millis(25);

/// The frame that the window has.
struct Shown {
    serial: Serial,
    subject: Subject,
    look: Look,
    drawn: Rc<Drawn>,
    level: usize,
    draw_time: Duration,
    blank: bool,
    /// When it was sent, and whether it followed closely on the one before.
    sent: Instant,
    moving: bool,
}

struct Director<'a> {
    office: &'a Office,
    renderer: Renderer,
    screen: Screen,
    side: Side,
    step: Step,
    /// The inputs that `step` was last brought up to.
    stepped: Option<(Inputs, u32)>,
    shown: Option<Shown>,
    values: Values,
    ledger: Ledger,
}

pub fn run(office: &Office, gl: Context, screen: Screen) -> ! {
    let (side, step, values) = Default::default();
    let renderer = Renderer::new(gl);
    let mut director = Director {
        office,
        renderer,
        screen,
        side,
        step,
        stepped: None,
        shown: None,
        values,
        ledger: Ledger::default(),
    };
    loop {
        let (wanted, version) = {
            let mut desk = office.desk.lock();
            let wanted = desk.wanted();
            wanted.iter().for_each(|wanted| desk.begin_band(wanted.serial));
            (wanted, desk.version)
        };
        let again = wanted.and_then(|wanted| director.work(&wanted, version));
        director.renderer.gl.collect();
        let mut desk = office.desk.lock();
        desk.drawing = None;
        let pause = again.map(|again| again.saturating_duration_since(Instant::now()));
        if desk.version == version && pause != Some(Duration::ZERO) {
            desk.idle_at = again.is_none().then_some(version);
            wait(&office.to_draw, &mut desk, pause);
        }
    }
}

impl Director<'_> {
    /// Does the most pressing thing. Gives the time at which there is more to do.
    fn work(&mut self, wanted: &Wanted, version: u64) -> Option<Instant> {
        let subject = Subject::of(wanted);
        let current = self.shown.as_ref().filter(|shown| shown.subject == subject);
        let result = match current {
            None => self.change(wanted, subject, version),
            Some(shown) if shown.serial != wanted.serial => self.replace(wanted, subject, version),
            Some(shown) if shown.look != wanted.request.view.look && subject.show != Show::Colour => {
                self.send(wanted).map(drop)
            }
            Some(shown) if shown.refine_at().is_some_and(|due| due <= Instant::now()) => {
                self.frame(wanted, subject, 0, version, Yield::Readily)
            }
            Some(shown) => {
                let refine_at = shown.refine_at();
                return self.side_jobs(wanted, version).into_iter().chain(refine_at).min();
            }
        };
        match result {
            // In motion the next frame is always waiting, so this is the side jobs' only chance.
            Ok(()) if self.shown.as_ref().is_some_and(|shown| shown.moving) => _ = self.side_jobs(wanted, version),
            Err(Stop::Faults(faults)) => {
                // Only a new frame clears the fault, even if the inputs go back to those of the last.
                self.shown.take_if(|shown| shown.serial == wanted.serial);
                self.office.update(|desk| desk.drew(wanted.serial, faults));
            }
            _ => {}
        }
        Some(Instant::now())
    }

    /// A new plan, with the same inputs.
    fn replace(&mut self, wanted: &Wanted, subject: Subject, version: u64) -> Result<(), Stop> {
        let Some(shown) = &mut self.shown else { return Ok(()) };
        let alike = shown.drawn.setting.loaded.looks_like(&wanted.loaded, subject.show);
        if alike && wanted.loaded.plan.buffers.is_empty() && !subject.traits.stateful {
            (shown.serial, shown.drawn) = (wanted.serial, Rc::new(shown.drawn.for_plan(wanted.loaded.clone())));
            self.side.outdate();
            return self.send(wanted).map(drop);
        }
        if alike || wanted.quiet {
            return self.frame(wanted, subject, 0, version, Yield::Readily);
        }
        self.change(wanted, subject, version)
    }

    /// The first frame after a change, at the size that shows it soon.
    fn change(&mut self, wanted: &Wanted, subject: Subject, version: u64) -> Result<(), Stop> {
        self.advance(&wanted.request, subject.traits.uses);
        if subject.scaling == Scaling::Never {
            return self.frame(wanted, subject, 0, version, Yield::Seldom);
        }
        let was_light = self.ledger.last_was_light();
        let costs = self.ledger.open(programs(wanted), wanted.quiet).clone();
        if costs.is_empty() && was_light {
            match self.frame(wanted, subject.clone(), 0, version, Yield::After(AUDITION)) {
                Err(Stop::Interrupted) => {}
                done => return done,
            }
        }
        // After a lone change, anything short of the full size is only a glimpse, so it had best be quick.
        let level = Some(costs.choose()).filter(|&level| level == 0 || self.is_moving()).unwrap_or(SMALLEST);
        self.frame(wanted, subject, level, version, Yield::Seldom)
    }

    fn is_moving(&self) -> bool {
        self.shown.as_ref().is_some_and(|shown| shown.sent.elapsed() < MOTION)
    }

    /// Moves feedback and the frame number on, if the request is for another frame.
    fn advance(&mut self, Request { inputs, resets, .. }: &Request, uses: Uses) {
        match self.stepped.replace((inputs.clone(), *resets)) {
            Some((last, last_resets)) if last_resets == *resets => {
                let advanced = last.frame != inputs.frame && self.renderer.advance();
                if advanced {
                    self.step.number = self.step.number.wrapping_add(1);
                    self.step.delta =
                        Some(inputs.time - last.time).filter(|&delta| delta > 0.0).unwrap_or(inputs.delta);
                }
                let before = self.shown.as_ref().map(|shown| &shown.drawn.setting.inputs);
                if let Some(before) = before.filter(|_| advanced || !uses.clock) {
                    (self.step.keys, self.step.clicks) = (before.keys.clone(), before.mouse.clicks);
                }
            }
            _ => {
                self.renderer.reset();
                self.step =
                    Step { number: 0, delta: inputs.delta, keys: inputs.keys.clone(), clicks: inputs.mouse.clicks };
            }
        }
    }

    fn frame(
        &mut self,
        wanted: &Wanted,
        subject: Subject,
        level: usize,
        version: u64,
        manner: Yield,
    ) -> Result<(), Stop> {
        let (started, pace) = (Instant::now(), pace(self.office, wanted, version, manner));
        let moving = manner != Yield::Readily && self.is_moving();
        let inputs = Inputs { size: subject.inputs.size, ..wanted.request.inputs.clone() };
        let (small, sparse) = (scaled(inputs.size, LEVELS[level]), subject.scaling == Scaling::Sparse);
        let size = if sparse { inputs.size } else { small };
        let mut setting = Setting::new(&self.renderer.gl, wanted.loaded.clone(), inputs, self.step.clone(), size)?;
        setting.sparse = sparse.then_some(small);
        let picture = (subject.show == Show::Colour).then_some(Format::Rgba8);
        let drawn = self.renderer.draw(setting, picture, None, Some(&pace))?;
        drawn.guards.check(&self.renderer.gl)?;
        if picture.is_none() {
            self.renderer.shown_values(&drawn, subject.show, None, Some(&pace), &mut self.values)?;
        }
        self.renderer.keep(&drawn);
        let (serial, look, draw_time) = (wanted.serial, wanted.request.view.look, started.elapsed());
        self.shown = Some(Shown {
            serial,
            subject,
            look,
            drawn: Rc::new(drawn),
            level,
            draw_time,
            blank: false,
            sent: started,
            moving,
        });
        self.side.outdate();
        let copy_time = self.send(wanted)?;
        self.ledger.open(programs(wanted), wanted.quiet);
        self.ledger.record(level, (draw_time + copy_time).as_secs_f32());
        Ok(())
    }

    /// Sends the shown frame, with the wanted look. Gives the time that took.
    fn send(&mut self, wanted: &Wanted) -> Result<Duration, Stop> {
        let Some(mut shown) = self.shown.take() else { return Ok(Duration::ZERO) };
        let (started, show, look) = (Instant::now(), shown.subject.show, wanted.request.view.look);
        let ((size, blank), range) = match show {
            Show::Colour => (self.screen.colour(&self.renderer, &shown.drawn)?, None),
            _ => ((self.values.size, false), Some(self.screen.values(&self.values, look)?)),
        };
        let (setting, copy_time) = (&shown.drawn.setting, started.elapsed());
        let frame = Frame {
            of: Moment { serial: shown.serial, time: setting.inputs.time },
            picture: Picture { size, pixels: Vec::new() },
            show,
            scale: LEVELS[shown.level] * shown.subject.locked.unwrap_or(1.0),
            range,
            number: setting.step.number,
            draw_time: shown.draw_time,
            copy_time,
            uses: shown.subject.traits.uses,
            objects: self.renderer.gl.gpu().objects(),
        };
        self.office.reply(&Reply::Frame { frame, top_first: show != Show::Colour });
        if !self.office.desk.lock().has_drawn(wanted.serial) {
            self.office.update(|desk| desk.drew(wanted.serial, Vec::new()));
        }
        (shown.look, shown.blank, shown.sent) = (look, blank, Instant::now());
        self.shown = Some(shown);
        Ok(copy_time)
    }

    fn side_jobs(&mut self, wanted: &Wanted, version: u64) -> Option<Instant> {
        let moving = self.is_moving() && self.shown.as_ref()?.moving;
        let shown = self.shown.as_ref()?;
        let pace = pace(self.office, wanted, version, if moving { Yield::Seldom } else { Yield::Readily });
        let scene =
            Scene { wanted, drawn: &shown.drawn, values: &self.values, blank: shown.blank, moving, pace: &pace };
        self.side.work(&mut self.renderer, &scene, |event| self.office.tell(event))
    }
}

impl Shown {
    fn refine_at(&self) -> Option<Instant> {
        let may_move_on = self.moving || self.subject.traits.uses.clock;
        (self.level > 0).then(|| self.sent + if may_move_on { STILLNESS } else { HEAD_START })
    }
}
