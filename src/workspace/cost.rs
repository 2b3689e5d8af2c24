//! The newest profile, with the build that its places are in.

use super::plans::PlanEntry;
use super::{Analysis, Anchor, Miniature};
use crate::build::Profile;
use crate::engine::Profiled;
use crate::plan::Fault;
use crate::source::Place;
use std::sync::Arc;

pub struct Cost {
    pub analysis: Arc<Analysis>,
    pub profile: Profile,
    pub heat: Miniature,
    /// The seconds that fragment shaders would take if every pixel were like the heat map's brightest.
    pub hottest: f32,
}

/// The picture could be drawn, but not measured.
#[derive(Clone, Debug, thiserror::Error)]
#[error("This frame could not be measured: {0}")]
pub struct CostError(String);

impl Cost {
    /// `None` for a plan that never ran.
    pub(super) fn new(
        entry: &PlanEntry,
        outcome: Result<Arc<Profiled>, Vec<Fault>>,
    ) -> Option<Result<Self, CostError>> {
        let prepared = entry.prepared.as_ref()?;
        Some(match outcome.map(Arc::unwrap_or_clone) {
            Ok(Profiled { measurement, heat, hottest }) => Ok(Self {
                analysis: entry.analysis.clone(),
                profile: prepared.profile(&entry.analysis, &measurement),
                heat: Miniature { picture: heat.into(), constant: None },
                hottest,
            }),
            Err(faults) => Err(CostError(prepared.explain(&faults).into_iter().next()?.message)),
        })
    }

    /// Whether the code has changed since it was measured.
    pub fn is_behind(&self, newest: &Analysis) -> bool {
        !std::ptr::eq(&*self.analysis, newest) && !self.analysis.has_code_of(newest)
    }

    /// The name of a place's file, or of its section of a JSON export.
    pub fn name_of<'a>(&'a self, place: &'a Place) -> &'a str {
        let mut sections = (0..).map_while(|index| self.analysis.section(&place.path, index));
        match sections.find(|section| section.range.contains(&place.range.start)) {
            Some(section) => &section.name,
            None => place.path.file_name().and_then(|name| name.to_str()).unwrap_or_default(),
        }
    }

    /// Where one of the profile's places is in another build.
    pub fn place_in(&self, place: &Place, build: &Analysis) -> Option<Place> {
        Anchor::new(&self.analysis, place.clone())?.in_build(build)
    }
}
