//! The system's file chooser. It waits on a thread of its own, so that the window and the picture go on meanwhile.

use eframe::egui::Context;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Dropping it leaves the chooser open, and its answer unused.
#[derive(Clone, Default)]
pub struct Chooser(Option<Arc<OnceLock<Option<PathBuf>>>>);

impl Chooser {
    /// `ask` shows the chooser. Nothing happens while an earlier one is still open.
    pub fn open(&mut self, context: &Context, ask: impl FnOnce() -> Option<PathBuf> + Send + 'static) {
        if self.0.is_none() {
            let (answer, context) = (self.0.insert(Arc::default()).clone(), context.clone());
            std::thread::spawn(move || {
                answer.get_or_init(ask);
                context.request_repaint();
            });
        }
    }

    /// Call it in every frame. It gives each choice once.
    pub fn chosen(&mut self) -> Option<PathBuf> {
        self.0.take_if(|answer| answer.get().is_some())?.get()?.clone()
    }
}

/// A dialog that lists files with these extensions, in either case.
pub fn files_of_kind(extensions: &[&str]) -> rfd::FileDialog {
    let either_case: Vec<_> = extensions.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).collect();
    rfd::FileDialog::new().add_filter("Files that Fescue reads", &either_case)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caller_goes_on_while_one_chooser_is_open() {
        let (mut chooser, (user, waiting)) = (Chooser::default(), std::sync::mpsc::channel());
        chooser.open(&Context::default(), move || waiting.recv().ok());
        chooser.open(&Context::default(), || Some("second".into()));
        assert_eq!(chooser.chosen(), None);

        user.send(PathBuf::from("first")).unwrap();
        chooser.0.as_ref().unwrap().wait();
        assert_eq!([chooser.chosen(), chooser.chosen()], [Some("first".into()), None]);
    }
}
