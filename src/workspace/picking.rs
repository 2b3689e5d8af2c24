//! A click on the picture, which opens the code of the object that is there.

use super::Documents;
use super::plans::{PlanEntry, PlanRegistry};
use crate::plan::{DrawId, Geometry};
use crate::source::Place;

/// With one object there is nothing to choose, and passes that fill the screen are all at every pixel.
pub(super) fn has_objects(plans: &PlanRegistry) -> bool {
    let prepared = plans.newest_runnable().and_then(|entry| entry.prepared.as_ref());
    prepared
        .into_iter()
        .flat_map(|it| it.plan.draws())
        .filter(|(_, draw)| draw.geometry != Geometry::FullScreen)
        .nth(1)
        .is_some()
}

/// `draws` reach the clicked pixel, in order. Gives a line for the user.
pub(super) fn open(entry: &PlanEntry, draws: &[DrawId], documents: &mut Documents) -> Option<String> {
    let plan = &entry.prepared.as_ref()?.plan;
    // The objects are in the fullest pass. Those after it, such as a blur, cover them without being what is seen.
    // A pass that was cut into pieces counts as one.
    let target = |id: &DrawId| &plan.passes[id.pass].targets;
    let count =
        |wanted: &[usize]| plan.passes.iter().filter(|it| it.targets == wanted).map(|it| it.draws.len()).sum::<usize>();
    let fullest = draws.iter().rev().map(target).max_by_key(|targets| count(targets.as_slice()))?;
    let object = draws.iter().rev().filter(|id| target(id) == fullest).find_map(|id| entry.analysis.object(*id))?;
    // A click must not take the caret from code that is already in front.
    if documents.active().is_none_or(|tab| tab.document.path() != object.code.path) {
        let start = object.code.range.start;
        documents.reveal(&entry.analysis, &Place { range: start..start, ..object.code.clone() });
    }
    let name = object.name.unwrap_or("This object");
    Some(if object.is_users {
        format!("{name} is drawn by this code.")
    } else {
        format!("{name} is drawn by a library's code.")
    })
}
