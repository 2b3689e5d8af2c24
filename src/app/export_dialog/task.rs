//! One export, on a thread of its own.

use super::Snapshot;
use crate::build::Build;
use crate::export::{Error, Job, Progress, Reach, Settings, child};
use crate::source::{Diagnostic, LineIndex};
use eframe::egui::{ColorImage, Context};
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Destination {
    /// With what the user has agreed to.
    File {
        replace: bool,
        embed_outside: bool,
    },
    Clipboard,
}

pub enum Ending {
    Done(String),
    Cancelled,
    Failed(String),
    /// These two are questions: nothing has been written.
    Exists(PathBuf),
    Outside(Vec<PathBuf>),
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Done(message) => write!(f, "{message}"),
            Self::Cancelled => write!(f, "The export was cancelled."),
            Self::Failed(reason) => write!(f, "The export failed: {reason}"),
            Self::Exists(path) => write!(f, "{} exists already.", path.display()),
            Self::Outside(files) => {
                write!(f, "The export would embed these files from outside the project:")?;
                files.iter().try_for_each(|file| write!(f, "\n{}", file.display()))
            }
        }
    }
}

#[derive(Default)]
struct Shared {
    cancelled: AtomicBool,
    progress: Mutex<Progress>,
}

/// Dropping it cancels it.
pub struct Task {
    shared: Arc<Shared>,
    ending: Receiver<Ending>,
}

impl Task {
    pub fn start(context: Context, binary: PathBuf, snapshot: Snapshot, settings: Settings, to: Destination) -> Self {
        let (shared, (sender, ending)) = (Arc::<Shared>::default(), channel());
        let work = Work { context, binary, snapshot, shared: shared.clone() };
        std::thread::spawn(move || {
            let ending = match to {
                Destination::File { replace, embed_outside } => work.save(settings, replace, embed_outside),
                Destination::Clipboard => work.copy(settings),
            };
            _ = sender.send(ending.map_or_else(|ending| ending, Ending::Done));
            work.context.request_repaint();
        });
        Self { shared, ending }
    }

    pub fn progress(&self) -> Progress {
        *self.shared.progress.lock()
    }

    pub fn cancel(&self) {
        self.shared.cancelled.store(true, Relaxed);
    }

    pub fn ending(&mut self) -> Option<Ending> {
        match self.ending.try_recv() {
            Err(TryRecvError::Disconnected) => Some(Ending::Failed("a fault in Fescue stopped it".into())),
            received => received.ok(),
        }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.cancel();
    }
}

struct Work {
    context: Context,
    binary: PathBuf,
    snapshot: Snapshot,
    shared: Arc<Shared>,
}

impl Work {
    fn save(&self, settings: Settings, replace: bool, embed_outside: bool) -> Result<String, Ending> {
        if let Some(path) = settings.outputs().find(|path| !replace && path.exists()) {
            return Err(Ending::Exists(path));
        }
        let name = settings.output.clone();
        let notes = self.run(settings, embed_outside)?;
        Ok([format!("Exported {}", name.display()), notes].join("\n").trim_end().into())
    }

    fn copy(&self, settings: Settings) -> Result<String, Ending> {
        let failed = |error: &dyn std::error::Error| Ending::Failed(error.to_string());
        let folder = tempfile::tempdir().map_err(|error| failed(&error))?;
        let output = folder.path().join("copy.png");
        self.run(Settings { format: "png".into(), output: output.clone(), ..settings }, false)?;
        let picture = read(&output).map_err(|error| failed(&error))?;
        let size = [picture.width() as usize, picture.height() as usize];
        self.context.copy_image(ColorImage::from_rgba_unmultiplied(size, &picture));
        Ok(format!("Copied the picture, {} × {}", size[0], size[1]))
    }

    /// Gives the job's notes.
    fn run(&self, settings: Settings, embed_outside: bool) -> Result<String, Ending> {
        let Snapshot { build, paths, options, shown, muted, .. } = &self.snapshot;
        let ending = |error: Error, explained: &dyn Fn(&[_]) -> String| match error {
            _ if self.shared.cancelled.load(Relaxed) => Ending::Cancelled,
            Error::Usage(reason) | Error::Failed(reason) => Ending::Failed(reason),
            Error::Faults(faults) => Ending::Failed(explained(&faults)),
        };
        let (job, prepared) = Job::new(build, shown, muted, settings).map_err(|it| ending(it, &|_| String::new()))?;
        let outside = Reach::of(&job, build, paths, options).unasked;
        if !outside.is_empty() && !embed_outside {
            return Err(Ending::Outside(outside));
        }
        let outcome = child::run(&self.binary, &job, &self.shared.cancelled, &|progress| {
            *self.shared.progress.lock() = progress;
            self.context.request_repaint_after(Duration::from_millis(100));
        });
        let explained = |faults: &[_]| {
            let lines: Vec<_> = prepared.explain(faults).iter().take(3).map(|it| with_line(build, it)).collect();
            lines.join("\n")
        };
        Ok(explained(&outcome.map_err(|error| ending(error, &explained))?))
    }
}

fn read(path: &Path) -> image::ImageResult<image::RgbaImage> {
    let mut reader = image::ImageReader::open(path)?;
    reader.no_limits();
    Ok(reader.decode()?.into_rgba8())
}

fn with_line(build: &Build, Diagnostic { place, message, .. }: &Diagnostic) -> String {
    let located = place.as_ref().and_then(|place| {
        let (line, _) = LineIndex::new(&build.text(&place.path)?).position(place.range.start);
        Some(format!("{}:{line}: ", place.path.file_name()?.display()))
    });
    located.unwrap_or_default() + message
}
