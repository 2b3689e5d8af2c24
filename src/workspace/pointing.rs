//! Between the caret and the probe: the commands that act on the code being pointed at.

use super::nan_search::{FoundNan, NanSearch};
use super::project::Project;
use super::{Analysis, Documents, Edited, ProbeCommand, ProbeError, RunState};
use crate::build::Subject;
use crate::engine::Point;
use crate::source::{LineIndex, Place};
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

pub(super) fn apply(command: ProbeCommand, project: &mut Project, documents: &mut Documents) -> Result<(), ProbeError> {
    // A switch may be pressed before the first build has come.
    let nothing = || Analysis::new(Default::default(), Default::default(), Default::default()).into();
    let analysis = project.plans.analysis().cloned().unwrap_or_else(nothing);
    let selection = project.caret.selection.as_ref().and_then(|selection| selection.near(&analysis));
    let probing = &mut project.probing;
    match command {
        ProbeCommand::Grayscale(true) => probing.turn_on(&analysis, selection),
        ProbeCommand::Grayscale(false) => probing.grayscale = false,
        ProbeCommand::Choose(analysis, subject) => probing.choose(&analysis, subject),
        ProbeCommand::LookAt(place) => look_at(project, documents, &analysis, &place),
        ProbeCommand::Watch(expression) => {
            let front = documents.active().map(|tab| tab.document.path());
            probing.choose(&analysis, watched(&analysis, front, selection, expression)?);
        }
        ProbeCommand::Grow | ProbeCommand::Shrink => {
            if !probing.focus().is_some_and(|focus| matches!(focus.probe.subject, Subject::Code(_))) {
                probing.caret_moved = true;
                probing.turn_on(&analysis, selection);
            } else if let Some(place) = probing.resize(&analysis, matches!(command, ProbeCommand::Grow)) {
                documents.select(&analysis, &place);
            }
        }
        ProbeCommand::Adjust { member, pick } => probing.adjust(|probe| {
            probe.member = member;
            probe.pick = pick;
        }),
        ProbeCommand::SetLook(look) => probing.look = look,
        ProbeCommand::TogglePin => {
            if !probing.grayscale {
                probing.turn_on(&analysis, selection);
            }
            probing.toggle_pin(&analysis)?;
        }
        ProbeCommand::Unpin(id) => probing.pins.retain(|pin| pin.id != id),
        ProbeCommand::ShowPin(tracked, look) => {
            if let Some(place) = tracked.anchor().and_then(|anchor| anchor.in_build(&analysis)) {
                documents.reveal(&analysis, &place);
            }
            probing.show(tracked);
            probing.look = look;
        }
        ProbeCommand::PinPixel { pixel, or_vertex } => {
            probing.point = Some(Point::Pixel(pixel));
            probing.awaits_vertex = or_vertex && probing.grayscale;
            if let Some(hover) = &project.output.measures.hover {
                probing.follow_hover(hover.pixel, hover.vertex.map(|(vertex, _)| vertex));
            }
        }
        ProbeCommand::UnpinPoint => probing.point = None,
        ProbeCommand::ToggleXray => probing.xray = !probing.xray,
        ProbeCommand::ToggleMute(at) => {
            if let Some(place) = at.map_or(selection, |at| at.near(&analysis)) {
                probing.toggle_mute(&analysis, &place)?;
            }
        }
        ProbeCommand::UnmuteAll => probing.muted.clear(),
        ProbeCommand::FindNan if project.output.has_errors() || project.run != RunState::Running => {
            return Err(ProbeError::NotRunning);
        }
        ProbeCommand::FindNan => {
            probing.nan_search = probing.nan_search.take().or_else(|| NanSearch::new(&project.plans))
        }
    }
    Ok(())
}

/// An expression is read at the caret, unless `LINE:` or `FILE:LINE:` comes before it. `front` is the usual file.
fn watched(build: &Analysis, front: Option<&Path>, caret: Option<Place>, text: String) -> Result<Subject, ProbeError> {
    static LOCATED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^((?:([^:?]+):)?\s*([0-9]+))\s*:(.*)$").expect("it is a pattern"));
    let Some(parts) = LOCATED.captures(&text) else {
        let caret = caret.ok_or(ProbeError::NoCaret)?;
        return Ok(Subject::Watch(build.statement(&caret).unwrap_or(caret), text));
    };
    let path = match parts.get(2) {
        Some(file) => build.documents.iter().find(|path| path.ends_with(file.as_str())),
        None => front.and_then(|front| build.spelling_of(front)),
    };
    let line = |path: &PathBuf| {
        let range = LineIndex::new(build.text_ref(path)?).line(parts[3].parse().ok()?)?;
        Some(Place::new(path, range))
    };
    let line = path.and_then(line).ok_or_else(|| ProbeError::NoLine(parts[1].into()))?;
    Ok(build.subject_on_line(&line, parts[4].trim()))
}

/// Puts the caret on the code that makes a NaN, and traces a run that makes it there.
pub(super) fn show_nan(project: &mut Project, documents: &mut Documents, FoundNan { analysis, place, run }: FoundNan) {
    documents.reveal(&analysis, &place);
    if let Some(query) = run {
        project.probing.point = None;
        project.tracing.seek_nan(query, &analysis, &place);
    }
}

/// Probes this code, and puts the caret there.
fn look_at(project: &mut Project, documents: &mut Documents, analysis: &Analysis, place: &Place) {
    documents.reveal(analysis, place);
    project.probing.choose(analysis, Subject::Code(place.clone()));
}

/// The probe goes where the caret is put, but stays on its expression while that is being typed in.
pub(super) fn take_edit(Edited { tab, base, buffer, caret }: Edited, project: &mut Project, documents: &mut Documents) {
    let before = documents.tabs().find(|open| open.id == tab).map(|open| open.buffer.selections().primary());
    let has_moved = before != Some(buffer.selections().primary());
    let has_typed = !Arc::ptr_eq(&base, buffer.text());
    documents.take_edit(tab, &base, buffer);
    project.caret = caret;

    let Project { plans, probing, caret, clock, tuning, .. } = project;
    let Some(analysis) = plans.analysis() else { return };
    if has_typed && caret.is_dragging {
        documents.files.set_checkpoint();
        let mut numbers = caret.numbers.iter().filter_map(|number| number.near(analysis));
        clock.stay_near_zero(tuning.tempo, || numbers.any(|number| analysis.number_sets_pace(&number)));
    }
    probing.caret_moved |= has_moved;
    if has_moved && !has_typed {
        follow_caret(project);
    }
}

pub(super) fn follow_caret(Project { plans, probing, caret, .. }: &mut Project) {
    probing.caret_moved = true;
    if let Some(analysis) = plans.analysis()
        && probing.grayscale
        && let Some(selection) = caret.selection.as_ref().and_then(|selection| selection.near(analysis))
    {
        probing.follow(analysis, &selection);
    }
}
