//! One export at a time. It blocks nothing: its job is made on a thread, and is drawn in another process.

use crate::build::{Build, Options};
use crate::engine::client::Stills;
use crate::engine::{Inputs, Look};
use crate::export::{Error, Job, OutsideFiles, Progress, Settings, Shown, child};
use crate::source::{Diagnostic, LineIndex, Place};
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// The project as the user sees it just now.
#[derive(Clone)]
pub struct ExportSource {
    /// Made from the unsaved text.
    pub build: Arc<Build>,
    pub paths: Vec<PathBuf>,
    pub options: Options,
    /// The picture's size, the time, the values and the camera.
    pub inputs: Inputs,
    pub shown: Shown,
    pub look: Look,
    pub muted: Vec<Place>,
}

pub enum ExportCommand {
    /// It does nothing while another export runs.
    Start(Box<(ExportSource, Settings)>, Destination),
    Cancel,
    /// Forgets how the last one ended.
    Dismiss,
}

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
    /// For the clipboard.
    Copied(image::RgbaImage),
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
            Self::Copied(picture) => write!(f, "Copied the picture, {} × {}", picture.width(), picture.height()),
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
    ending: OnceLock<Ending>,
}

/// Dropping it cancels the export that is running.
pub struct Exporter {
    binary: PathBuf,
    /// The editor's engine, once there is one.
    pub(super) stills: Option<Stills>,
    last: Option<Arc<Shared>>,
    started: u64,
}

impl Exporter {
    /// `binary` runs the export.
    pub fn new(binary: PathBuf) -> Self {
        Self { binary, stills: None, last: None, started: 0 }
    }

    /// While an export runs.
    pub fn progress(&self) -> Option<Progress> {
        self.last.as_ref().filter(|last| last.ending.get().is_none()).map(|last| *last.progress.lock())
    }

    /// How the last export ended, with its number.
    pub fn ending(&self) -> Option<(u64, &Ending)> {
        Some((self.started, self.last.as_ref()?.ending.get()?))
    }

    pub fn apply(&mut self, command: ExportCommand) {
        match command {
            ExportCommand::Cancel => self.last.iter().for_each(|last| last.cancelled.store(true, Relaxed)),
            _ if self.progress().is_some() => {}
            ExportCommand::Dismiss => self.last = None,
            ExportCommand::Start(what, destination) => self.start(what.0, what.1, destination),
        }
    }

    fn start(&mut self, source: ExportSource, settings: Settings, destination: Destination) {
        self.started += 1;
        let shared = self.last.insert(Arc::default()).clone();
        let work = Work { binary: self.binary.clone(), stills: self.stills.clone(), source, shared };
        let run = move || {
            let ending = catch_unwind(AssertUnwindSafe(|| match destination {
                Destination::File { replace, embed_outside } => work.save(settings, replace, embed_outside),
                Destination::Clipboard => work.copy(settings),
            }));
            let (Ok(ending) | Err(ending)) =
                ending.unwrap_or_else(|_| Err(Ending::Failed("a fault in Fescue stopped it".into())));
            work.shared.ending.get_or_init(|| ending);
        };
        super::runtime::spawn("export", run);
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        self.apply(ExportCommand::Cancel);
    }
}

struct Work {
    binary: PathBuf,
    stills: Option<Stills>,
    source: ExportSource,
    shared: Arc<Shared>,
}

impl Work {
    fn save(&self, settings: Settings, replace: bool, embed_outside: bool) -> Result<Ending, Ending> {
        if let Some(path) = settings.outputs().find(|path| !replace && path.exists()) {
            return Err(Ending::Exists(path));
        }
        let name = settings.output.clone();
        let notes = self.run(settings, embed_outside)?;
        Ok(Ending::Done([format!("Exported {}", name.display()), notes].join("\n").trim_end().into()))
    }

    fn copy(&self, settings: Settings) -> Result<Ending, Ending> {
        let failed = |error: &dyn std::error::Error| Ending::Failed(error.to_string());
        let folder = tempfile::tempdir().map_err(|error| failed(&error))?;
        let output = folder.path().join("copy.png");
        self.run(Settings { format: "png".into(), output: output.clone(), ..settings }, false)?;
        read(&output).map(Ending::Copied).map_err(|error| failed(&error))
    }

    /// Gives the job's notes.
    fn run(&self, settings: Settings, embed_outside: bool) -> Result<String, Ending> {
        let ExportSource { build, paths, options, shown, muted, .. } = &self.source;
        let ending = |error: Error, explained: &dyn Fn(&[_]) -> String| match error {
            _ if self.shared.cancelled.load(Relaxed) => Ending::Cancelled,
            Error::Usage(reason) | Error::Failed(reason) => Ending::Failed(reason),
            Error::Faults(faults) => Ending::Failed(explained(&faults)),
        };
        let (job, prepared) = Job::new(build, shown, muted, settings).map_err(|it| ending(it, &|_| String::new()))?;
        let outside = OutsideFiles::of(&job, build, paths, options).unasked;
        if !outside.is_empty() && !embed_outside {
            return Err(Ending::Outside(outside));
        }
        let cancelled = &self.shared.cancelled;
        let outcome = match job.run_beside(|still| self.stills.as_ref()?.draw(still, cancelled)) {
            Some(outcome) => outcome,
            None if cancelled.load(Relaxed) => return Err(Ending::Cancelled),
            None => child::run(&self.binary, &job, cancelled, &|progress| *self.shared.progress.lock() = progress),
        };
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
