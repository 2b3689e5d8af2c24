//! What the user can do with a trace.

use super::{Focus, Landing, Tracing};
use crate::build::trace::{Coordinate, Move};
use crate::engine::Point;
use crate::engine::trace::{InvocationId, TracePoint, TraceQuery};
use crate::plan::Stage;
use crate::source::Place;
use crate::workspace::project::Project;
use crate::workspace::{Analysis, Anchor, Documents};

/// Points are in shares of the picture, from its bottom left.
pub enum TraceCommand {
    /// At the pinned point, or else under the pointer or in the middle. The picture has this size.
    Start([u32; 2]),
    Stop,
    /// While a vertex is traced, these two take the nearest vertex.
    Point([f32; 2]),
    Second(Option<[f32; 2]>),
    Stage(Stage),
    Pass(usize),
    Vertex {
        index: u32,
        instance: u32,
    },
    /// `None` is the one that shows most.
    Fragment(Option<InvocationId>),
    Part(u32),
    Move(Move),
    ToCaret,
    ToStep(usize),
    ToParting,
    ToNan,
    /// Of one of [`Stop::loops`](super::Stop::loops), which the plot then follows.
    Iteration {
        of_loop: usize,
        iteration: u32,
    },
    Plot(String),
    /// Goes on in the pass that wrote the texel which the present step reads, or the read at the caret.
    FollowRead,
    Return,
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("There is no shader of yours to trace.")]
    NothingToTrace,
    #[error("There is no {} shader of yours to trace.", .0.name())]
    NoStage(Stage),
    #[error("Start a trace first.")]
    NotTracing,
    #[error("That line did not run for this pixel or vertex.")]
    NotRun,
    #[error("That line did not run in this part of the run.")]
    NotInPart,
    #[error("Put a second point on the picture first, one that runs the same shader and goes another way.")]
    NoParting,
    #[error("Put the caret in a read of a buffer that ran, or step to one.")]
    NoRead,
}

pub fn apply(command: TraceCommand, project: &mut Project, documents: &mut Documents) -> Result<(), Refusal> {
    let analysis = project.plans.analysis().cloned().ok_or(Refusal::NothingToTrace)?;
    let caret = project.caret.selection.clone();
    match command {
        TraceCommand::Start(size) => start(project, &analysis, size),
        TraceCommand::Stop => {
            project.tracing = Tracing::default();
            Ok(())
        }
        command => project.tracing.apply(command, &analysis, caret.as_ref(), documents),
    }
}

fn start(project: &mut Project, analysis: &Analysis, size: [u32; 2]) -> Result<(), Refusal> {
    let caret = project.caret.selection.as_ref().and_then(|caret| caret.near(analysis));
    let shares = |pixel| TracePoint::shares(pixel, size);
    // The pin's values beside the lines would stand where the trace's do.
    let query = match project.probing.point.take() {
        Some(Point::Vertex(vertex)) => TraceQuery::new(vertex.draw.pass, TracePoint::Vertex(vertex)),
        pinned => {
            let pixel = if let Some(Point::Pixel(pixel)) = pinned { Some(pixel) } else { project.viewpoint.hover };
            let traced = match analysis.to_trace(None, caret.as_ref()) {
                Some(it) if pinned.is_some() && it.stage == Stage::Vertex => {
                    analysis.to_trace(Some(Stage::Fragment), caret.as_ref())
                }
                traced => traced,
            };
            let traced = traced.ok_or(Refusal::NothingToTrace)?;
            TraceQuery::near(traced.pass, shares(pixel.unwrap_or(size.map(|side| side / 2))), traced.stage)
        }
    };
    let line = caret.and_then(|caret| Anchor::new(analysis, analysis.line_at(&caret)?));
    project.tracing = Tracing::default();
    project.tracing.open(query, line.map_or(Landing::Same, Landing::Line));
    Ok(())
}

impl Tracing {
    fn apply(
        &mut self,
        command: TraceCommand,
        analysis: &Analysis,
        caret: Option<&Anchor>,
        documents: &mut Documents,
    ) -> Result<(), Refusal> {
        let here = self.view().and_then(|view| view.recording.position).unwrap_or([0.5; 2]);
        let focus = self.focus.as_mut().ok_or(Refusal::NotTracing)?;
        let (query, stage) = (focus.query, focus.query.stage);
        match command {
            TraceCommand::Start(_) | TraceCommand::Stop => {}
            TraceCommand::Point(shares) => {
                focus.query = TraceQuery { point: TracePoint::near(shares, stage), fragment: None, ..query };
                let place = self.stopped().map(|(_, trace, stop)| trace.place(stop.step).clone());
                self.landing.get_or_insert(Landing::SameUnless(place));
            }
            TraceCommand::Second(shares) => focus.second = shares.map(|shares| TracePoint::near(shares, stage)),
            TraceCommand::Stage(stage) => {
                let has_it = analysis.passes_to_trace(stage).contains(&query.pass);
                let pass =
                    if has_it { Some(query.pass) } else { analysis.to_trace(Some(stage), None).map(|it| it.pass) };
                self.open(TraceQuery::near(pass.ok_or(Refusal::NoStage(stage))?, here, stage), Landing::Same);
            }
            TraceCommand::Pass(pass) => self.open(TraceQuery::near(pass, here, stage), Landing::Same),
            TraceCommand::Vertex { index, instance } => {
                if let TracePoint::Vertex(vertex) = &mut focus.query.point {
                    vertex.index = index;
                    vertex.instance = instance;
                }
            }
            TraceCommand::Fragment(fragment) => {
                focus.query.fragment = fragment;
                self.landing = Some(Landing::Same);
            }
            TraceCommand::Part(part) => {
                self.landing = Some(if part < query.part { Landing::Last } else { Landing::First });
                focus.query.part = part;
            }
            TraceCommand::Move(way) => self.go(&way, documents),
            TraceCommand::ToCaret => self.go_to_line(caret, documents)?,
            TraceCommand::ToStep(step) => self.go_to(step, documents),
            TraceCommand::ToParting => self.go_to(self.parting_step().ok_or(Refusal::NoParting)?, documents),
            TraceCommand::ToNan => self.land(Landing::Nan, documents),
            TraceCommand::Iteration { of_loop, iteration } => self.set_iteration(of_loop, iteration, documents),
            TraceCommand::Plot(label) => {
                self.plotted.0 = Some(label);
                self.find_place();
            }
            TraceCommand::FollowRead => self.follow_read(caret, documents)?,
            TraceCommand::Return => {
                if let Some(reader) = self.readers.pop() {
                    self.open(reader.query, Landing::Same);
                    self.focus = Some(reader);
                }
            }
        }
        Ok(())
    }

    /// Past either end of a part, it goes on in the next.
    fn go(&mut self, way: &Move, documents: &mut Documents) {
        let Some((view, trace, stop)) = self.stopped() else { return };
        let (step, part, is_cut) = (trace.go(stop.step, way), view.recording.part, view.recording.is_cut());
        let (part, landing) = match (step, way) {
            (Some(step), _) => return self.go_to(step, documents),
            (None, Move::Into | Move::Over | Move::Out) if is_cut => (part + 1, Landing::First),
            (None, Move::Back | Move::BackOver) if part > 0 => (part - 1, Landing::Last),
            _ => return self.reveal(documents),
        };
        self.landing = Some(landing);
        self.focus.iter_mut().for_each(|focus| focus.query.part = part);
    }

    fn caret_in_view(&self, caret: Option<&Anchor>) -> Option<Place> {
        caret?.near(&self.view()?.entry.analysis)
    }

    fn go_to_line(&mut self, caret: Option<&Anchor>, documents: &mut Documents) -> Result<(), Refusal> {
        let view = self.view().ok_or(Refusal::NotRun)?;
        let line = self.caret_in_view(caret).and_then(|caret| view.entry.analysis.line_at(&caret));
        let step = view.stopped().zip(line).and_then(|((trace, stop), line)| trace.go(stop.step, &Move::To(line)));
        let refusal = if view.recording.parts > 1 { Refusal::NotInPart } else { Refusal::NotRun };
        self.go_to(step.ok_or(refusal)?, documents);
        Ok(())
    }

    fn set_iteration(&mut self, of_loop: usize, iteration: u32, documents: &mut Documents) {
        let Some((view, trace, stop)) = self.stopped() else { return };
        let Some(title) = stop.loops.get(of_loop).map(|run| run.title.clone()) else { return };
        let (shown, analysis) = (trace.position(stop.step), view.entry.analysis.clone());
        // An iteration that skips the user's step must not lose it for the iterations that have it.
        let wished = self.focus.as_ref().and_then(|focus| focus.position.as_ref()).map(|(position, _)| position);
        let mut position = wished.filter(|wished| wished.has_loop_of(&shown, of_loop)).unwrap_or(&shown).clone();
        position.set_iteration(of_loop, iteration);
        self.focus.iter_mut().for_each(|focus| focus.position = Some((position.clone(), analysis.clone())));
        self.plotted.1 = Some(title);
        self.find_place();
        self.reveal(documents);
    }

    fn follow_read(&mut self, caret: Option<&Anchor>, documents: &mut Documents) -> Result<(), Refusal> {
        let caret = self.caret_in_view(caret);
        let (step, read) = self.view().and_then(|view| view.buffer_read(caret.as_ref())).ok_or(Refusal::NoRead)?;
        self.go_to(step, documents);
        let reader: Focus = self.focus.clone().ok_or(Refusal::NotTracing)?;
        let point = match read.at {
            Coordinate::Uv(shares) => TracePoint::Uv(shares),
            Coordinate::Texel(texel) => TracePoint::Texel(texel),
        };
        let age = reader.query.age + u32::from(read.is_last_frame);
        self.readers.push(reader);
        self.open(TraceQuery { age, ..TraceQuery::new(read.pass, point) }, Landing::Last);
        Ok(())
    }
}
