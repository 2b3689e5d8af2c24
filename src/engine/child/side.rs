//! Side jobs: what the window asks about the shown frame.
//! While the picture moves, they get a third of the time at most.

use super::desk::Wanted;
use crate::engine::render::{Drawn, Pace, Renderer, Stop};
use crate::engine::*;
use crate::plan::{Reading, Stage};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Jobs are begun for this long, before the picture has its turn again.
const SLICE: Duration = Duration::from_millis(4);

pub struct Scene<'a> {
    pub wanted: &'a Wanted,
    pub drawn: &'a Rc<Drawn>,
    /// What is shown, unless that is the colour.
    pub values: &'a Values,
    pub blank: bool,
    pub moving: bool,
    pub pace: &'a Pace<'a>,
}

#[derive(Clone, PartialEq)]
enum Task {
    Hover([u32; 2]),
    Pinned(Point, Vec<Reading>),
    Row(u32),
    Statistics(Channel),
    Hint,
    Thumbnail(Thumbnail),
}

impl Task {
    /// How often it is worth doing while the picture moves.
    fn interval(&self) -> Duration {
        Duration::from_millis(match self {
            Self::Hover(_) | Self::Pinned(..) | Self::Row(_) => 0,
            Self::Thumbnail(_) => 60,
            Self::Statistics(_) => 200,
            Self::Hint => 500,
        })
    }
}

struct Done {
    task: Task,
    at: Instant,
    outdated: bool,
}

/// Pinned values are read one by one, and all from one frame.
struct Round {
    task: Task,
    serial: Serial,
    drawn: Rc<Drawn>,
    position: Option<[f32; 2]>,
    samples: Vec<(Reading, Sample)>,
}

#[derive(Default)]
pub struct Side {
    done: Vec<Done>,
    round: Option<Round>,
    rest_until: Option<Instant>,
    hint: Option<Hint>,
}

impl Scene<'_> {
    fn tasks(&self) -> Vec<Task> {
        let (loaded, Request { view, queries, .. }) = (&self.wanted.loaded, &self.wanted.request);
        let loaded = |reading: &Reading| loaded.missing(&loaded.parts_to_read(*reading)).is_empty();
        let pinned = queries.pinned.clone().filter(|(_, readings)| readings.iter().all(loaded));
        let has_values = view.show != Show::Colour;
        let singles = [
            queries.hover.map(Task::Hover),
            pinned.map(|(point, readings)| Task::Pinned(point, readings)),
            queries.row.filter(|_| has_values).map(Task::Row),
            (queries.statistics && has_values).then_some(Task::Statistics(view.look.channel)),
            self.blank.then_some(Task::Hint),
        ];
        let thumbnails = queries.thumbnails.iter().filter(|thumbnail| loaded(&thumbnail.reading));
        singles.into_iter().flatten().chain(thumbnails.copied().map(Task::Thumbnail)).collect()
    }

    /// The middle of one of the window's pixels, as shares of the picture.
    fn share(&self, pixel: [u32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (pixel[axis] as f32 + 0.5) / self.wanted.request.inputs.size[axis] as f32)
    }

    fn moment(&self) -> Moment {
        Moment { serial: self.wanted.serial, time: self.drawn.setting.inputs.time }
    }
}

impl Side {
    /// There is a new frame.
    pub fn outdate(&mut self) {
        self.done.iter_mut().for_each(|done| done.outdated = true);
    }

    /// Works for a short while. Gives the time at which there is more to do.
    pub fn work(&mut self, renderer: &mut Renderer, scene: &Scene, tell: impl Fn(Event)) -> Option<Instant> {
        if !scene.blank && self.hint.take().is_some() {
            tell(Event::Hint(None));
        }
        let (tasks, started) = (scene.tasks(), Instant::now());
        self.done.retain(|done| tasks.contains(&done.task));
        self.round.take_if(|round| !tasks.contains(&round.task) || round.serial != scene.wanted.serial);
        // Each task that is not up to date, with when it may run; `None` if it has never run.
        let pending = tasks.into_iter().filter_map(|task| match self.done.iter().find(|done| done.task == task) {
            Some(done) => done.outdated.then(|| (Some(done.at + task.interval()), task)),
            None => Some((None, task)),
        });
        let mut pending: Vec<_> = pending.collect();
        pending.sort_by_key(|(due, task)| (!task.interval().is_zero(), *due));
        let earliest =
            pending.iter().map(|(due, _)| due.unwrap_or(started)).min()?.max(self.rest_until.unwrap_or(started));
        if scene.moving && earliest > started {
            return Some(earliest);
        }
        let mut leisurely = false;
        for (_, task) in pending.into_iter().filter(|(due, _)| !scene.moving || due.is_none_or(|due| due <= started)) {
            // The pointer's tasks come first, but must not starve the rest.
            if leisurely && started.elapsed() > SLICE {
                break;
            }
            leisurely |= !task.interval().is_zero();
            let current = match self.run(renderer, scene, &task, &tell) {
                Ok(None) => continue,
                Ok(Some(current)) => current,
                Err(Stop::Interrupted) => break,
                // The picture's own frames report faults.
                Err(Stop::Faults(_)) => true,
            };
            self.done.retain(|done| done.task != task);
            self.done.push(Done { task, at: Instant::now(), outdated: !current });
        }
        self.rest_until = scene.moving.then(|| Instant::now() + started.elapsed() * 2);
        Some(Instant::now())
    }

    /// Gives whether its answer was about the shown frame, or `None` while it has more to do.
    fn run(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        task: &Task,
        tell: impl Fn(Event),
    ) -> Result<Option<bool>, Stop> {
        let (of, drawn, show) = (scene.moment(), &**scene.drawn, scene.wanted.request.view.show);
        let interrupt = Some(scene.pace);
        tell(match *task {
            Task::Pinned(point, ref readings) => return self.pinned(renderer, scene, point, readings, tell),
            Task::Hover(pixel) => {
                let (sample, vertex) = renderer.under_pointer(drawn, show, scene.share(pixel), interrupt)?;
                Event::Hover { of, pixel, sample, vertex }
            }
            Task::Row(row) => {
                let y = scene.share([0, row])[1] * scene.values.size[1] as f32;
                Event::Row { of, row, samples: scene.values.row(y as u32) }
            }
            Task::Statistics(channel) => {
                let (statistics, histogram) = match show {
                    Show::Value(reading) if reading.stage == Stage::Vertex => {
                        renderer.vertex_summary(drawn, reading, channel, interrupt)?
                    }
                    _ => (scene.values.statistics(), scene.values.histogram(channel)),
                };
                Event::Statistics { of, show, statistics, histogram }
            }
            Task::Hint => {
                let hint = Some(renderer.hint(drawn, interrupt)?);
                if std::mem::replace(&mut self.hint, hint) == hint {
                    return Ok(Some(true));
                }
                Event::Hint(hint)
            }
            Task::Thumbnail(thumbnail) => {
                let (values, constant) = renderer.thumbnail(drawn, thumbnail.reading, thumbnail.height, interrupt)?;
                let range = thumbnail.look.range(&values);
                Event::Thumbnail { of, thumbnail, picture: thumbnail.look.paint(&values, range), range, constant }
            }
        });
        Ok(Some(true))
    }

    fn pinned(
        &mut self,
        renderer: &mut Renderer,
        scene: &Scene,
        point: Point,
        readings: &[Reading],
        tell: impl Fn(Event),
    ) -> Result<Option<bool>, Stop> {
        let (started, interrupt) = (Instant::now(), Some(scene.pace));
        let mut round = match self.round.take() {
            Some(round) => round,
            None => Round {
                task: Task::Pinned(point, readings.into()),
                serial: scene.wanted.serial,
                drawn: scene.drawn.clone(),
                position: match point {
                    Point::Pixel(pixel) => Some(scene.share(pixel)),
                    Point::Vertex(vertex) => renderer.locate(scene.drawn, vertex)?,
                },
                samples: Vec::new(),
            },
        };
        for &reading in &readings[round.samples.len()..] {
            if started.elapsed() > SLICE * 2 && !round.samples.is_empty() {
                self.round = Some(round);
                return Ok(None);
            }
            let sample = match (point, round.position) {
                (Point::Vertex(vertex), _) if reading.stage == Stage::Vertex => {
                    renderer.at_vertex(&round.drawn, reading, vertex)?
                }
                (_, Some(position)) => renderer.at_position(&round.drawn, reading, position, interrupt)?.0,
                (_, None) => Sample::Uncovered,
            };
            round.samples.push((reading, sample));
        }
        let of = Moment { serial: round.serial, time: round.drawn.setting.inputs.time };
        tell(Event::Pinned { of, point, position: round.position, samples: round.samples });
        Ok(Some(Rc::ptr_eq(&round.drawn, scene.drawn)))
    }
}
