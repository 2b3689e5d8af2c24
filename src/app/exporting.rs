//! Hands the Export dialog the project as the user sees it.

use super::App;
use super::export_dialog::Snapshot;
use crate::engine::Show;
use crate::export::Shown;

impl App {
    fn snapshot(&self) -> Option<Snapshot> {
        let build = self.build()?;
        let probe = self.probing.focus().and_then(|focus| focus.in_build(&build).ok());
        let shown = match (probe, self.feed.frame.as_ref().map(|frame| frame.show)) {
            (Some(probe), _) => Shown::Probe(probe),
            (None, Some(Show::Buffer(index))) => Shown::Buffer(index),
            _ => Shown::Colour,
        };
        let muted = self.probing.muted.iter().filter_map(|muted| build.statement(&muted.in_build(&build)?)).collect();
        let (project, inputs) = (self.project(), self.inputs());
        Some(Snapshot {
            build,
            paths: project.paths,
            options: project.options,
            inputs,
            shown,
            look: self.probing.look,
            muted,
        })
    }

    pub(super) fn copy_picture(&mut self) {
        if let Some(snapshot) = self.snapshot() {
            self.export.get_mut().copy_picture(&self.context, snapshot);
        }
    }

    pub(super) fn show_export(&mut self) {
        self.export.get_mut().looped = self.tuning.tempo.looping.then_some(self.tuning.tempo.span);
        let notice = self.export.borrow_mut().show(&self.context, || self.snapshot());
        if let Some(notice) = notice {
            self.notify(notice);
        }
    }
}
