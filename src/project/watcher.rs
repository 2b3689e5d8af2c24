//! Tells when files change, as soon as they are whole.
//!
//! Folders are watched, not files, since a watch on a file dies when an editor saves by rename. A file that was
//! closed or renamed into place is reported at once. Anything that may be half of a save waits for the other half.

use super::{absolute, is_example, save::resolve};
use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// How long a file may stay missing or empty before that is believed.
pub(super) const PATIENCE: Duration = Duration::from_millis(120);
/// How long a write waits for its end. Only Linux tells when a file is closed.
const WRITING: Duration = if cfg!(target_os = "linux") { PATIENCE } else { Duration::from_millis(8) };

enum Message {
    Watch(Vec<PathBuf>, Sender<()>),
    Event(notify::Result<Event>),
    Stop,
}

pub struct Watcher(Sender<Message>);

impl Watcher {
    /// `changed` runs on a thread of the watcher's own, with paths as they were given.
    pub fn new(changed: impl Fn(Vec<PathBuf>) + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        let events = sender.clone();
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let system = RecommendedWatcher::new(move |event| drop(events.send(Message::Event(event))), config)
            .map_err(io::Error::other)?;
        let worker = Worker { system, files: BTreeMap::new(), folders: BTreeSet::new(), due: BTreeMap::new() };
        std::thread::Builder::new().name("watcher".into()).spawn(move || worker.run(&receiver, changed))?;
        Ok(Self(sender))
    }

    /// Replaces what is watched. The files, and their folders, need not exist yet.
    pub fn set_paths(&self, paths: &[PathBuf]) {
        let (done, wait) = mpsc::channel();
        let _ = self.0.send(Message::Watch(paths.iter().filter(|path| !is_example(path)).cloned().collect(), done));
        // The limit is for a caller that is itself inside `changed`.
        let _ = wait.recv_timeout(PATIENCE);
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Stop);
    }
}

struct Worker {
    system: RecommendedWatcher,
    /// Each path as given, with the real paths that it is reached through: links, and the file itself.
    files: BTreeMap<PathBuf, Vec<PathBuf>>,
    folders: BTreeSet<PathBuf>,
    due: BTreeMap<PathBuf, Instant>,
}

/// The same path with no link among its folders, as far as those exist.
fn in_real_folder(path: &Path) -> PathBuf {
    let real = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.to_owned())
}

fn routes(path: &Path) -> Vec<PathBuf> {
    let path = absolute(path);
    let target = resolve(&path);
    let links = path.ancestors().filter(|part| part.is_symlink());
    links.chain([target.as_path()]).map(in_real_folder).collect()
}

impl Worker {
    fn run(mut self, messages: &Receiver<Message>, changed: impl Fn(Vec<PathBuf>)) {
        loop {
            let message = match self.due.values().min() {
                Some(next) => messages.recv_timeout(next.saturating_duration_since(Instant::now())),
                None => messages.recv().map_err(RecvTimeoutError::from),
            };
            for message in message.into_iter().chain(messages.try_iter().take(1000)) {
                match message {
                    Message::Watch(paths, _done) => self.watch(paths),
                    Message::Event(event) => self.notice(event),
                    Message::Stop => return,
                }
            }
            let now = Instant::now();
            let ready: Vec<_> = self.due.extract_if(.., |_, due| *due <= now).map(|(path, _)| path).collect();
            if !ready.is_empty() {
                changed(ready);
            }
        }
    }

    fn watch(&mut self, paths: Vec<PathBuf>) {
        let files: BTreeMap<_, _> = paths.into_iter().map(|path| (path, Vec::new())).collect();
        if files.keys().eq(self.files.keys()) {
            return;
        }
        let new: Vec<_> = files.keys().filter(|path| !self.files.contains_key(*path)).cloned().collect();
        self.files = files;
        self.arm();
        // The caller read these before asking, and a save may have come in between.
        let age = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok()?.elapsed().ok();
        let fresh = new.into_iter().filter(|path| age(path).is_some_and(|age| age < Duration::from_secs(2)));
        self.due.extend(fresh.map(|path| (path, Instant::now())));
    }

    /// Watches the nearest folder that exists on the way to each file, until no new one has appeared meanwhile.
    fn arm(&mut self) {
        loop {
            let mut wanted = BTreeSet::new();
            for (path, known) in &mut self.files {
                *known = routes(path);
                let nearest = known.iter().filter_map(|route| route.ancestors().skip(1).find(|part| part.is_dir()));
                // A folder's renaming is told only to its parent.
                wanted.extend(nearest.flat_map(|folder| folder.ancestors().take(2)).map(Path::to_owned));
                wanted.extend(path.canonicalize().ok().filter(|path| path.is_dir()));
            }
            if wanted == self.folders {
                return;
            }
            for folder in self.folders.difference(&wanted) {
                let _ = self.system.unwatch(folder);
            }
            for folder in wanted.difference(&self.folders) {
                let _ = self.system.watch(folder, RecursiveMode::NonRecursive);
            }
            self.folders = wanted;
        }
    }

    fn notice(&mut self, event: notify::Result<Event>) {
        // When events were lost, anything may have changed.
        let event = event.ok().filter(|event| !event.need_rescan());
        let kind = event.as_ref().map_or(EventKind::Any, |event| event.kind);
        let moves = matches!(
            kind,
            EventKind::Any | EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let touches = |route: &PathBuf| {
            let touches =
                |path: &PathBuf| path == route || (moves && (route.starts_with(path) || path.parent() == Some(route)));
            event.as_ref().is_none_or(|event| event.paths.iter().any(touches))
        };
        let touched: Vec<_> =
            self.files.iter().filter(|(_, routes)| routes.iter().any(touches)).map(|(path, _)| path.clone()).collect();
        if moves && !touched.is_empty() {
            // A folder that was replaced has lost its watch, though its name is the same.
            let replaced =
                |folder: &PathBuf| event.iter().flat_map(|event| &event.paths).any(|path| folder.starts_with(path));
            for folder in self.folders.extract_if(.., replaced) {
                let _ = self.system.unwatch(&folder);
            }
            self.arm();
        }
        let is_finished = matches!(
            kind,
            EventKind::Access(AccessKind::Close(AccessMode::Write))
                | EventKind::Modify(ModifyKind::Name(RenameMode::To | RenameMode::Both))
        );
        for path in touched {
            let now = Instant::now();
            if !path.metadata().is_ok_and(|file| file.len() > 0 || file.is_dir()) {
                self.due.insert(path, now + PATIENCE);
            } else if is_finished {
                self.due.insert(path, now);
            } else {
                // Not put off again by later writes: a file that is never closed must still be seen.
                self.due.entry(path).and_modify(|due| *due = (*due).min(now + WRITING)).or_insert(now + WRITING);
            }
        }
    }
}
