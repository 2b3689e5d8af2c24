//! Find first NaN: a search of one frame, stage by stage, that ends on the code which makes it.

use super::App;
use super::pipeline::Built;
use crate::build::Subject;
use crate::engine::{Serial, Statistics};
use crate::plan::Stage;

impl App {
    /// A NaN from the vertex shader spoils the fragment shader too, so vertices are searched first.
    pub(super) fn find_nan(&mut self) {
        if self.probing.hunt.is_some() {
            return;
        }
        if self.feed.has_errors() || self.pause_reason().is_some() {
            return self.notify("The search for a NaN needs a shader that runs.");
        }
        self.probing.hunt = Some(Stage::Vertex);
        self.probing.hunt_after = self.built.as_ref().map_or(0, |built| built.serial);
        self.notify("Looking for a NaN…");
    }

    fn is_hunting_in(&self, built: &Built) -> bool {
        let focus = built.granted.wishes.focus.as_ref().filter(|_| built.serial > self.probing.hunt_after);
        self.probing.hunt.is_some_and(|stage| focus.is_some_and(|it| it.probe.subject == Subject::FirstNan(stage)))
    }

    /// Moves the search on where a stage cannot be searched.
    pub(super) fn check_hunt(&mut self) {
        let Some(built) = self.built.clone().filter(|built| self.is_hunting_in(built)) else { return };
        if let Some(Err(reason)) = &built.granted.focus {
            self.hunt_next(reason);
        }
    }

    pub(super) fn follow_hunt(&mut self, serial: Serial, statistics: &Statistics) {
        let Some(built) = self.feed.plan(serial).filter(|built| self.is_hunting_in(built)).cloned() else { return };
        let first = statistics.min.first().copied().flatten();
        let Some(place) = first.and_then(|index| built.prepared.as_ref()?.suspects.get(index as usize)) else {
            // A small first frame may have missed it, and the last whole frame may be from before the search.
            let whole = self.feed.frame.as_ref().filter(|frame| frame.scale >= 1.0);
            let is_whole = whole.and_then(|it| self.feed.plan(it.of.serial)).is_some_and(|it| self.is_hunting_in(it));
            return if is_whole {
                self.hunt_next("No NaN is made in this frame.")
            };
        };
        let what = if self.probing.hunt.take() == Some(Stage::Vertex) { "vertices" } else { "pixels" };
        self.clock.paused |= self.is_moving();
        self.look_at(&built.build, &built.build.snap(place).unwrap_or(place.clone()));
        self.notify(format!("The first NaN is made here. In all, {} {what} make one.", statistics.reached));
    }

    fn hunt_next(&mut self, when_done: &str) {
        self.probing.hunt = (self.probing.hunt == Some(Stage::Vertex)).then_some(Stage::Fragment);
        if self.probing.hunt.is_none() {
            self.notify(when_done);
        }
    }
}
