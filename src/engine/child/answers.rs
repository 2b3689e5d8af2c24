//! Answers the editor's queries about the last frame.

use super::goal::Wanted;
use super::past::PastFrames;
use super::plan::LivePlan;
use super::profiling::Profiling;
use super::queries::{Due, Query, QuerySchedule};
use crate::engine::render::{Drawn, Pace, Renderer, Unfinished};
use crate::engine::report::Event;
use crate::engine::trace::{TraceError, TracePoint};
use crate::engine::{EmptyReason, Epoch, Moment, Point, Request, Sample, Serial, Show, Values};
use crate::plan::{Reading, Stage, Tool};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// Answers are begun for this long, before the picture has its turn again.
const SLICE: Duration = Duration::from_millis(4);

/// The last frame, and what is asked about it.
pub struct Asked<'a> {
    pub wanted: &'a Wanted<LivePlan>,
    pub drawn: &'a Rc<Drawn>,
    /// What is shown, unless that is the colour.
    pub values: &'a Values,
    /// The picture has nothing but its background.
    pub empty: bool,
    pub moving: bool,
    pub pace: &'a Pace<'a>,
    pub tell: &'a dyn Fn(Event),
}

impl Asked<'_> {
    /// Those that can be answered: a reading waits for its program.
    fn queries(&self) -> Vec<Query> {
        let Request { view, queries: asked, .. } = &*self.wanted.request;
        let loaded = &self.wanted.plan.loaded;
        let is_loaded = |reading: &Reading| loaded.missing(&loaded.parts_to_read(*reading)).is_empty();
        let mut queries = Vec::from_iter(asked.hover.map(Query::Hover));
        queries.extend(asked.pick.map(Query::Pick));
        if let Some((point, readings)) = &asked.pinned
            && readings.iter().all(is_loaded)
        {
            queries.push(Query::Pinned(*point, readings.clone()));
        }
        if !asked.traces.is_empty() && loaded.missing(&loaded.tool_parts(|tool| tool == Tool::Trace)).is_empty() {
            queries.push(Query::Trace(asked.traces.clone()));
        }
        if view.show != Show::Colour {
            queries.extend(asked.row.map(Query::Row));
            if asked.statistics {
                queries.push(Query::Statistics(view.look.channel));
            }
        }
        queries.extend(asked.table.clone().map(Query::Table));
        if self.empty {
            queries.push(Query::EmptyReason);
        }
        let thumbnails = asked.thumbnails.iter().filter(|thumbnail| is_loaded(&thumbnail.reading));
        queries.extend(thumbnails.copied().map(Query::Thumbnail));
        if let Some(height) = asked.buffers {
            queries.extend((0..loaded.plan.buffers.len()).map(|index| Query::Buffer { index, height }));
        }
        queries
    }

    /// The middle of one of the window's pixels, as shares of the picture.
    fn share(&self, pixel: [u32; 2]) -> [f32; 2] {
        TracePoint::shares(pixel, self.wanted.request.inputs.size)
    }
}

/// Gives whether the thumbnails among these queries have become quick.
fn find_footprints(renderer: &mut Renderer, asked: &Asked, queries: &[Query]) -> Result<bool, Unfinished> {
    /// Finding them costs about as much as a thumbnail or two.
    const SEVERAL: usize = 3;
    let readings: Vec<_> =
        queries.iter().filter_map(|it| if let Query::Thumbnail(it) = it { Some(it.reading) } else { None }).collect();
    let mut found = false;
    if readings.len() >= SEVERAL {
        for reading in readings {
            found |= renderer.find_footprints(asked.drawn, reading, Some(asked.pace))?;
        }
    }
    Ok(found)
}

enum Progress {
    Answered,
    /// The answer was about a frame before the last.
    AnsweredLate,
    Unfinished,
}

/// Pinned values are read one by one, and all from one frame.
struct PinnedRound {
    query: Query,
    serial: Serial,
    drawn: Rc<Drawn>,
    position: Option<[f32; 2]>,
    samples: Vec<(Reading, Sample)>,
}

#[derive(Default)]
pub struct Answers {
    epoch: Epoch,
    schedule: QuerySchedule,
    round: Option<PinnedRound>,
    past: PastFrames,
    /// As the editor was last told.
    empty_reason: Option<EmptyReason>,
    profiling: Profiling,
}

impl Answers {
    /// There is a new frame, of this epoch.
    pub fn outdate(&mut self, epoch: Epoch) {
        if epoch != self.epoch {
            *self = Self { epoch, ..Self::default() };
        }
        self.schedule.outdate();
    }

    /// Works for a short while. Gives the moment at which there is more to do.
    pub fn work(&mut self, renderer: &mut Renderer, asked: &Asked) -> Option<Instant> {
        if !asked.empty && self.empty_reason.take().is_some() {
            (asked.tell)(Event::Empty(None));
        }
        let started = Instant::now();
        self.past.remember(asked.drawn);
        let mut queries = asked.queries();
        queries.extend(self.profiling.can_start(&asked.wanted.plan.loaded).then_some(Query::Cost));
        self.round.take_if(|round| !queries.contains(&round.query) || round.serial != asked.wanted.id.serial);
        let queries = match self.schedule.due(queries, asked.moving, started) {
            Due::Never => return None,
            Due::At(moment) => return Some(moment),
            Due::Now(queries) => queries,
        };
        // After one long pass over the vertices, the thumbnails are quick, and all are drawn before the next frame.
        let slice = match find_footprints(renderer, asked, &queries) {
            Ok(true) => Duration::MAX,
            Ok(false) | Err(Unfinished::Faults(_)) => SLICE,
            Err(Unfinished::Interrupted) => return Some(Instant::now()),
        };
        for query in queries {
            let is_urgent = query.is_urgent();
            match self.answer(renderer, asked, &query) {
                Ok(Progress::Unfinished) => {}
                Ok(Progress::AnsweredLate) => self.schedule.answered(query, true, Instant::now()),
                // The picture's own frames report faults.
                Ok(Progress::Answered) | Err(Unfinished::Faults(_)) => {
                    self.schedule.answered(query, false, Instant::now())
                }
                Err(Unfinished::Interrupted) => break,
            }
            // The urgent ones come first, but must not starve the rest: one of those always has its turn.
            if !is_urgent && started.elapsed() > slice {
                break;
            }
        }
        let now = Instant::now();
        self.schedule.worked(started, asked.moving, now);
        Some(now)
    }

    fn answer(&mut self, renderer: &mut Renderer, asked: &Asked, query: &Query) -> Result<Progress, Unfinished> {
        let drawn = &**asked.drawn;
        let of = Moment { serial: asked.wanted.id.serial, time: drawn.setup.inputs.time };
        let show = asked.wanted.request.view.show;
        let interrupt = Some(asked.pace);
        let event = match *query {
            Query::Pinned(point, ref readings) => return self.pinned(renderer, asked, point, readings),
            Query::Cost => {
                let Some(done) = self.profiling.work(renderer, drawn, asked.pace) else {
                    return Ok(Progress::Unfinished);
                };
                (asked.tell)(Event::Profiled { serial: of.serial, outcome: done.outcome });
                return Ok(if done.is_late { Progress::AnsweredLate } else { Progress::Answered });
            }
            Query::Hover(pixel) => {
                let (sample, vertex) = renderer.under_pointer(drawn, show, asked.share(pixel), interrupt)?;
                Event::Hover { of, pixel, sample, vertex }
            }
            Query::Pick(pixel) => {
                Event::Picked { of, pixel, draws: renderer.draws_at(drawn, asked.share(pixel), interrupt)? }
            }
            Query::Trace(ref queries) => {
                let mut answers = Vec::new();
                for query in queries {
                    let answer = match self.past.before(drawn, query.age) {
                        Some(frame) => renderer.trace(&frame, query, interrupt)?,
                        None => Err(TraceError::FrameGone),
                    };
                    answers.push((*query, answer));
                }
                Event::Traced { of, answers }
            }
            Query::Row(row) if show.is_sound(&drawn.setup.loaded.plan) => {
                Event::Row { of, row, samples: asked.values.in_time() }
            }
            Query::Row(row) => {
                let y = asked.share([0, row])[1] * asked.values.size[1] as f32;
                Event::Row { of, row, samples: asked.values.row(y as u32) }
            }
            Query::Statistics(channel) => {
                let (statistics, histogram) = match show {
                    Show::Value(reading) if reading.stage.makes_vertices() => {
                        renderer.vertex_summary(drawn, reading, channel, interrupt)?
                    }
                    _ => (asked.values.statistics(), asked.values.histogram(channel)),
                };
                Event::Statistics { of, show, statistics, histogram }
            }
            Query::EmptyReason => {
                let reason = renderer.empty_reason(drawn, interrupt)?;
                if self.empty_reason.replace(reason) == Some(reason) {
                    return Ok(Progress::Answered);
                }
                Event::Empty(Some(reason))
            }
            Query::Buffer { index, height } => match renderer.buffer_thumbnail(drawn, index, height) {
                Some(picture) => Event::Buffer { of, index, picture },
                None => return Ok(Progress::Answered),
            },
            Query::Table(ref query) => Event::Table { of, table: renderer.table(drawn, query)? },
            Query::Thumbnail(thumbnail) => {
                let (values, constant) = renderer.thumbnail(drawn, thumbnail.reading, thumbnail.height, interrupt)?;
                let range = thumbnail.look.range(&values);
                Event::Thumbnail { of, thumbnail, picture: thumbnail.look.paint(&values, range), range, constant }
            }
        };
        (asked.tell)(event);
        Ok(Progress::Answered)
    }

    fn pinned(
        &mut self,
        renderer: &mut Renderer,
        asked: &Asked,
        point: Point,
        readings: &[Reading],
    ) -> Result<Progress, Unfinished> {
        let started = Instant::now();
        let mut round = match self.round.take() {
            Some(round) => round,
            None => PinnedRound {
                query: Query::Pinned(point, readings.into()),
                serial: asked.wanted.id.serial,
                drawn: asked.drawn.clone(),
                position: match point {
                    Point::Pixel(pixel) => Some(asked.share(pixel)),
                    Point::Vertex(vertex) => renderer.locate(asked.drawn, vertex)?,
                },
                samples: Vec::new(),
            },
        };
        for &reading in &readings[round.samples.len()..] {
            if started.elapsed() > SLICE * 2 && !round.samples.is_empty() {
                self.round = Some(round);
                return Ok(Progress::Unfinished);
            }
            let sample = match (point, round.position) {
                (Point::Vertex(vertex), _) if reading.stage == Stage::Vertex => {
                    renderer.at_vertex(&round.drawn, reading, vertex)?
                }
                (_, Some(position)) => renderer.at_position(&round.drawn, reading, position, Some(asked.pace))?.0,
                (_, None) => Sample::Uncovered,
            };
            round.samples.push((reading, sample));
        }
        let of = Moment { serial: round.serial, time: round.drawn.setup.inputs.time };
        (asked.tell)(Event::Pinned { of, point, position: round.position, samples: round.samples });
        Ok(if Rc::ptr_eq(&round.drawn, asked.drawn) { Progress::Answered } else { Progress::AnsweredLate })
    }
}
