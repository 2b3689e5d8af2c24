//! What is traced, and what the numbers in its records stand for.

use crate::build::{Build, Prepared};
use crate::plan::{DrawId, Stage};
use crate::rewrite::{StepKind, TraceSite};
use crate::source::Place;
use crate::syntax::{StmtKind, Unit};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The shaders that get a trace program.
#[derive(Clone, Debug, PartialEq)]
pub struct Traced {
    pub pass: usize,
    pub stage: Stage,
    /// Only those that have code in this file.
    pub file: Option<PathBuf>,
    /// A place in the statement whose every operation is recorded, to tell which one made a NaN.
    pub detail: Option<Place>,
}

impl Traced {
    pub fn new(pass: usize, stage: Stage) -> Self {
        Self { pass, stage, file: None, detail: None }
    }

    pub(in crate::build) fn has_code_in(&self, unit: &Unit) -> bool {
        let mut files = (0..unit.code.tokens.len()).filter_map(|at| unit.code.sources.user_file(unit.user_span(at)?));
        files.any(|file| self.file.as_ref().is_none_or(|wanted| *wanted == file.path))
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Untraceable {
    #[error("there is no {} shader of yours to trace here", .0.name())]
    NoCode(Stage),
    #[error("the code cannot be followed{}, so it cannot be traced", .0.map(|line| format!(" at line {line}")).unwrap_or_default())]
    NotUnderstood(Option<usize>),
    #[error("the shader has too many steps in its text to be traced")]
    TooLarge,
}

impl Build {
    /// What is likeliest to be meant: the user's shader of the last pass. With a place, the last that has code there,
    /// or else in its file.
    pub fn to_trace(&self, stage: Option<Stage>, near: Option<&Place>) -> Option<Traced> {
        let units = self.units().enumerate().filter(|(_, unit)| stage.is_none_or(|stage| stage == unit.stage));
        let ranked = units.filter(|(_, unit)| Traced::new(0, unit.stage).has_code_in(unit)).map(|(at, unit)| {
            let span = near.and_then(|place| unit.code.sources.span(place));
            let is_there = span.is_some_and(|span| unit.statement_at(span).is_some());
            let is_own =
                (0..unit.code.tokens.len()).filter_map(|at| unit.user_span(at)).any(|it| !unit.code.is_captured(it));
            // Of a capture's library code, a material says more than the copy that ends its frame.
            let length = if is_own { 0 } else { unit.code.tokens.len() };
            let rank = (unit.stage == Stage::Fragment, unit.stage);
            (is_there, span.is_some(), is_own, rank, length, self.pass_of(at))
        });
        ranked.max().map(|(.., (_, stage), _, pass)| Traced::new(pass, stage))
    }

    /// The stage to trace at a pixel: the fragment shader, unless only others have code in this file and this pass.
    pub fn stage_at_pixel(&self, file: Option<&Path>, pass: Option<usize>) -> Stage {
        let has_code = |stage: &Stage| {
            let traced = Traced { file: file.map(PathBuf::from), ..Traced::new(0, *stage) };
            let draws =
                self.plan.iter().flat_map(|plan| plan.draws()).filter(|(id, _)| pass.is_none_or(|it| it == id.pass));
            let mut shaders = draws.filter_map(|(_, draw)| draw.shaders.stages.get(*stage));
            shaders.any(|at| traced.has_code_in(&self.shaders[*at].unit))
        };
        let mut others = Stage::ALL.into_iter().rev().filter(|stage| *stage != Stage::Vertex);
        if has_code(&Stage::Fragment) { Stage::Fragment } else { others.find(has_code).unwrap_or(Stage::Fragment) }
    }

    /// Those that have such a stage of the user's.
    pub fn passes_to_trace(&self, stage: Stage) -> Vec<usize> {
        let draws = self.plan.iter().flat_map(|plan| plan.draws());
        let mut passes: Vec<_> =
            draws.filter(|(_, it)| it.shaders.source.stages.has(stage)).map(|(id, _)| id.pass).collect();
        passes.dedup();
        passes
    }

    /// What a pass draws into, with its number where others draw there too.
    pub fn pass_title(&self, pass: usize) -> String {
        let Some((plan, own)) = self.plan.as_ref().and_then(|plan| Some((plan, plan.passes.get(pass)?))) else {
            return format!("Pass {}", pass + 1);
        };
        if own.dispatch().is_some() {
            return format!("Compute (pass {})", pass + 1);
        }
        let name = own.targets.first().map_or("Picture", |buffer| &plan.buffers[*buffer].name);
        let is_shared =
            plan.passes.iter().filter(|other| other.targets == own.targets && other.dispatch().is_none()).count() > 1;
        if is_shared { format!("{name} (pass {})", pass + 1) } else { name.into() }
    }

    pub fn pass_count(&self) -> usize {
        self.plan.as_ref().map_or(0, |plan| plan.passes.len())
    }
}

impl Prepared {
    pub fn trace_map(&self, draw: DrawId) -> Option<&Arc<TraceMap>> {
        self.trace_maps.get(&draw)
    }

    /// The draws that can be traced, or why there are none.
    pub fn traced_draws(&self) -> Result<Vec<DrawId>, Untraceable> {
        let draws: Vec<_> = self.plan.draws().map(|(id, _)| id).filter(|id| self.trace_maps.contains_key(id)).collect();
        match (&self.untraceable, &self.traced) {
            (Some(reason), _) if draws.is_empty() => Err(reason.clone()),
            (_, traced) if draws.is_empty() => {
                Err(Untraceable::NoCode(traced.as_ref().map_or(Stage::Fragment, |it| it.stage)))
            }
            _ => Ok(draws),
        }
    }
}

pub struct TraceMap {
    pub(in crate::build) unit: Arc<Unit>,
    pub(in crate::build) sites: Vec<TraceSite>,
    /// For each site.
    pub(super) places: Vec<Place>,
    /// For each number that is a site's first.
    numbered: Vec<Option<usize>>,
}

impl TraceMap {
    pub(in crate::build) fn new(unit: Arc<Unit>, sites: Vec<TraceSite>) -> Self {
        let place = |site: &TraceSite| {
            // A call in the host's code stands at the start of the user's code in its function.
            let function = || unit.place_of(unit.tree[unit.tree[site.statement].item].tokens.clone());
            let start = |place: Place| Place::new(&place.path, place.range.start..place.range.start);
            unit.place_of(site.tokens.clone()).or_else(|| function().map(start)).unwrap_or(Place::new("", 0..0))
        };
        let mut numbered = vec![None; sites.last().map_or(0, |last| last.number + 1)];
        sites.iter().enumerate().for_each(|(index, site)| numbered[site.number] = Some(index));
        Self { places: sites.iter().map(place).collect(), numbered, unit, sites }
    }

    pub(super) fn site_numbered(&self, number: usize) -> Option<usize> {
        *self.numbered.get(number)?
    }

    /// The user's text at a place, on one line.
    pub(super) fn quote(&self, place: &Place) -> String {
        let sources = &self.unit.code.sources;
        let file = sources.span(place).and_then(|span| sources.user_file(span));
        let text = file.and_then(|file| file.text.get(place.range.clone())).unwrap_or_default();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The largest statements that hold none of the marked sites, though they would if they had run.
    pub(super) fn without(&self, ran: &[bool]) -> Vec<Place> {
        let (unit, tree) = (&self.unit, &self.unit.tree);
        let mut has_run: Vec<Option<bool>> = vec![None; tree.statements.len()];
        let is_step = |site: &TraceSite| !matches!(site.kind, StepKind::Given | StepKind::Operand(_));
        for (site, ran) in self.sites.iter().zip(ran).filter(|(site, _)| is_step(site)) {
            for statement in tree.enclosing(site.statement) {
                *has_run[statement.0].get_or_insert(false) |= ran;
            }
        }
        let unrun = tree.all_statements().filter(|(id, statement)| match statement.parent {
            Some(parent) => has_run[id.0] == Some(false) && has_run[parent.0] == Some(true),
            None => matches!(statement.kind, StmtKind::Function { body: Some(_), .. }) && has_run[id.0] != Some(true),
        });
        // The statements of one macro have the same place.
        let visited: Vec<_> = self.places.iter().zip(ran).filter(|(_, ran)| **ran).map(|(place, _)| place).collect();
        let places = unrun.filter_map(|(_, statement)| unit.place_of(statement.tokens.clone()));
        places.filter(|place| !visited.iter().any(|it| place.covers(it))).collect()
    }
}
