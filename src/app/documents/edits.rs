//! What other panels do to the text: go to a place, apply a fix, move a slider.

use super::{Documents, Tab};
use crate::app::editor::{Link, Request};
use crate::build::{Build, Number};
use crate::source::Place;
use crate::text::number::Scrub;
use crate::text::{Edit, Step, Transaction};
use std::path::Path;
use std::sync::Arc;

impl Documents {
    fn linked(&mut self, build: &Build, path: &Path) -> Option<(usize, Link)> {
        let index = self.ensure(path).ok()?;
        let document = &self.tabs[index].document;
        Some((index, Link::new(None, Some(build), document.path(), &document.buffer)))
    }

    /// Shows a place and selects it. The keyboard stays where it is.
    pub fn select(&mut self, build: &Build, place: &Place) {
        if let Some((index, link)) = self.linked(build, &place.path) {
            let Tab { document, editor, .. } = &mut self.tabs[index];
            editor.select(&mut document.buffer, link.near(place).unwrap_or_default());
            self.active = index;
        }
        self.sync();
    }

    pub fn reveal(&mut self, build: &Build, place: &Place) {
        self.select(build, place);
        self.focus();
    }

    /// False if the place's text has changed since the build.
    pub fn replace(&mut self, build: &Build, place: &Place, text: &str) -> bool {
        let replaced = self.linked(build, &place.path).and_then(|(index, link)| {
            let (buffer, range) = (&mut self.tabs[index].document.buffer, link.range(place)?);
            let is_same = build.text(&place.path)?.get(place.range.clone()) == buffer.text().get(range.clone());
            let edit = Edit::new(range, buffer.style().adopt(text));
            Some(is_same && buffer.apply(Transaction::new([edit]), Step::Alone))
        });
        self.sync();
        replaced == Some(true)
    }

    /// Writes values into literals, in their own style. Calls with the same `gesture` are one undo step.
    pub fn set_numbers(&mut self, build: &Build, numbers: &[Number], values: &[f64], gesture: u64) {
        let Some((index, link)) = numbers.first().and_then(|first| self.linked(build, &first.place.path)) else {
            return;
        };
        let (path, buffer) = (self.tabs[index].document.path().to_owned(), &mut self.tabs[index].document.buffer);
        let ranges: Option<Vec<_>> = numbers.iter().map(|number| link.range(&number.place)).collect();
        let goes_on = |(file, scrub): &(_, Scrub)| {
            // A caller may use one gesture for several constants.
            let is_here = |own: Vec<std::ops::Range<usize>>| {
                ranges.iter().flatten().take(1).all(|first| first.start <= own[0].end && own[0].start <= first.end)
            };
            *file == path && scrub.gesture() == gesture && scrub.ranges(buffer).is_some_and(is_here)
        };
        self.scrub = self.scrub.take().filter(goes_on).or_else(|| Some((path, Scrub::new(buffer, ranges?, gesture)?)));
        if let Some((_, scrub)) = &mut self.scrub {
            scrub.set(buffer, values, 0);
        }
        self.sync();
    }

    pub(super) fn serve(&mut self, build: &Build, request: Request) {
        match request {
            Request::GoTo(place) => {
                let here = self
                    .active()
                    .map(|document| Place::new(document.path(), document.buffer.selections().primary().range()));
                self.returns.extend(here);
                self.reveal(build, &place);
            }
            Request::GoBack => {
                if let Some((index, place)) =
                    self.returns.pop().and_then(|place| Some((self.index(&place.path)?, place)))
                {
                    let Tab { document, editor, .. } = &mut self.tabs[index];
                    editor.select(&mut document.buffer, place.range);
                    self.activate(index);
                }
            }
            Request::Rename(places, name) => {
                if self.rename(build, &places, &name).is_none() {
                    self.notice = Some("Nothing was renamed, since a file changed meanwhile. Try again.".into());
                }
            }
        }
    }

    /// In every file or in none.
    fn rename(&mut self, build: &Build, places: &[Place], name: &str) -> Option<()> {
        let files = places.chunk_by(|first, second| first.path == second.path).map(|places| {
            let (index, _) = self.linked(build, &places[0].path).filter(|(_, link)| link.is_fresh())?;
            Some((index, Transaction::new(places.iter().map(|place| Edit::new(place.range.clone(), name)))))
        });
        for (index, transaction) in files.collect::<Option<Vec<_>>>()? {
            self.tabs[index].document.buffer.apply(transaction, Step::Alone);
        }
        Some(())
    }

    /// An open file's text as it is now.
    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        Some(self.tabs[self.index(path)?].document.buffer.text().clone())
    }

    /// Shows a file from its start, with a text that owes nothing to the one that it had.
    /// Any text that an earlier run left for it stays in the journal, to be offered at the next start.
    pub fn fill(&mut self, path: &Path, text: &str) {
        if let Some(index) = self.index(path).or_else(|| self.add_tab(path, None).ok()) {
            let Tab { document, editor, .. } = &mut self.tabs[index];
            document.buffer.select(0..document.buffer.text().len());
            document.buffer.paste(text, false);
            editor.select(&mut document.buffer, 0..0);
            self.activate(index);
        }
        self.sync();
    }

    /// Gives a file a whole new text, by the smallest edits.
    pub fn set_text(&mut self, path: &Path, text: &str, gesture: Option<u64>) {
        if let Ok(index) = self.ensure(path) {
            self.tabs[index].document.buffer.set_text(text, gesture.map_or(Step::Alone, Step::Gesture));
        }
        self.sync();
    }
}
