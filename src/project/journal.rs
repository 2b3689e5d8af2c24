//! Keeps unsaved text on disk, so that it outlives a crash.
//!
//! Each running editor has a folder under `unsaved/`, and holds a lock on the file `lock` in it. A folder whose lock
//! is free was left by an editor that is gone. A thread does the writing, so that typing never waits for the disk.

use super::entry::{self, Unsaved};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Entries are pushed through to the disk itself once writing has paused for this long.
const LULL: Duration = Duration::from_millis(250);

#[derive(Debug, Default)]
struct Queue {
    /// The newest text of each file, or `None` to forget it.
    waiting: BTreeMap<PathBuf, Option<Unsaved>>,
    /// Entries of other editors, to remove once our own are written.
    adopted: Vec<PathBuf>,
    asked: u64,
    done: u64,
    failure: Option<String>,
    closing: bool,
}

#[derive(Debug, Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Shared {
    fn wait(&self, limit: Duration, until: impl Fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let mut queue = self.queue.lock();
        self.changed.wait_while_for(&mut queue, |queue| !until(queue), limit);
        queue
    }
}

/// Stands for everything that was given to the journal up to some moment.
#[derive(Clone, Debug)]
pub struct Receipt(Arc<Shared>, u64);

impl Receipt {
    /// Returns once it is all written, or has failed. A disk that never answers must not stop the picture for good.
    pub fn wait(&self) {
        drop(self.0.wait(Duration::from_secs(5), |queue| queue.done >= self.1));
    }
}

#[derive(Debug)]
pub struct Journal {
    root: PathBuf,
    shared: Arc<Shared>,
    writer: Option<std::thread::JoinHandle<()>>,
}

impl Journal {
    pub fn new(state_folder: &Path) -> Self {
        let (root, shared) = (state_folder.join("unsaved"), Arc::<Shared>::default());
        let writer = Writer { root: root.clone(), home: None, files: BTreeMap::new(), written: 0 };
        let queue = shared.clone();
        let thread = std::thread::Builder::new().name("journal".into()).spawn(move || writer.run(&queue));
        Self { root, shared, writer: Some(thread.expect("a thread can be started")) }
    }

    /// `None` forgets the file: it was saved, or its edits were given up.
    pub fn record(&self, path: &Path, unsaved: Option<Unsaved>) {
        self.ask(|queue| drop(queue.waiting.insert(path.to_owned(), unsaved)));
    }

    fn ask(&self, request: impl FnOnce(&mut Queue)) {
        let mut queue = self.shared.queue.lock();
        request(&mut queue);
        queue.asked += 1;
        self.shared.changed.notify_all();
    }

    pub fn receipt(&self) -> Receipt {
        Receipt(self.shared.clone(), self.shared.queue.lock().asked)
    }

    /// Why unsaved text is not safe at present.
    pub fn failure(&self) -> Option<String> {
        self.shared.queue.lock().failure.clone()
    }

    /// The entries of editors that are gone, oldest first, each with the file that it is for.
    fn orphans(&self) -> Vec<(PathBuf, PathBuf)> {
        let within = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut found = Vec::new();
        for folder in within(&self.root) {
            // Shared, so that two editors that look at once do not take each other for the owner.
            let Some(lock) = File::open(folder.join("lock")).ok().filter(|lock| lock.try_lock_shared().is_ok()) else {
                continue;
            };
            let entries: Vec<_> = within(&folder).filter(|file| file.extension() == Some("txt".as_ref())).collect();
            if entries.is_empty() {
                drop(lock);
                let _ = fs::remove_dir_all(&folder);
            }
            found.extend(entries.into_iter().filter_map(|file| Some((entry::subject(&file)?, file))));
        }
        let adopted = self.shared.queue.lock().adopted.clone();
        found.retain(|(_, file)| !adopted.contains(file));
        found.sort_by_cached_key(|(_, file)| file.metadata().and_then(|file| file.modified()).ok());
        found
    }

    /// The files that have text waiting to be recovered.
    pub fn abandoned(&self) -> Vec<PathBuf> {
        let paths: BTreeSet<_> = self.orphans().into_iter().map(|(path, _)| path).collect();
        paths.into_iter().collect()
    }

    /// Takes over the newest text that was left for a file. Any older one stays for a later call.
    pub fn recover(&self, path: &Path) -> Option<Unsaved> {
        let name = path.to_string_lossy();
        let mut own = self.orphans().into_iter().rev().filter(|(subject, _)| subject == Path::new(&*name));
        let (unsaved, file) = own.find_map(|(_, file)| Some((entry::read(&file)?, file)))?;
        self.ask(|queue| {
            queue.waiting.insert(path.to_owned(), Some(unsaved.clone()));
            queue.adopted.push(file);
        });
        Some(unsaved)
    }
}

/// What is still unsaved stays on disk.
impl Drop for Journal {
    fn drop(&mut self) {
        self.ask(|queue| queue.closing = true);
        let _ = self.writer.take().map(std::thread::JoinHandle::join);
    }
}

struct Writer {
    root: PathBuf,
    /// Our folder and its lock, made at the first need.
    home: Option<(PathBuf, File)>,
    files: BTreeMap<PathBuf, PathBuf>,
    written: u64,
}

impl Writer {
    fn run(mut self, shared: &Shared) {
        const IDLE: Duration = Duration::from_secs(3600);
        let mut is_synced = true;
        loop {
            let mut queue = shared.wait(if is_synced { IDLE } else { LULL }, |queue| queue.asked > queue.done);
            let (work, adopted) = (std::mem::take(&mut queue.waiting), queue.adopted.clone());
            let (asked, closing) = (queue.asked, queue.closing);
            drop(queue);

            is_synced = work.is_empty();
            let mut failed = Vec::new();
            for (path, unsaved) in work {
                if let Err(error) = self.store(&path, unsaved.as_ref()) {
                    failed.push((path, unsaved, error));
                }
            }
            if is_synced || closing || !adopted.is_empty() {
                self.sync();
            }
            if failed.is_empty() {
                adopted.iter().for_each(|file| drop(fs::remove_file(file)));
            }

            let mut queue = shared.queue.lock();
            queue.failure = failed.first().map(|(_, _, error)| format!("{}: {error}", self.root.display()));
            if failed.is_empty() {
                queue.adopted.drain(..adopted.len());
            }
            // Tried again after the lull, unless a newer text has come.
            for (path, unsaved, _) in failed {
                queue.waiting.entry(path).or_insert(unsaved);
            }
            queue.done = asked;
            shared.changed.notify_all();
            if closing {
                break;
            }
        }
        if self.files.is_empty()
            && let Some((folder, lock)) = self.home
        {
            drop(lock);
            let _ = fs::remove_dir_all(folder);
        }
    }

    fn sync(&self) {
        for file in self.files.values() {
            let _ = File::options().append(true).open(file).and_then(|file| file.sync_data());
        }
    }

    fn store(&mut self, path: &Path, unsaved: Option<&Unsaved>) -> io::Result<()> {
        let Some(unsaved) = unsaved else {
            let _ = self.files.remove(path).map(fs::remove_file);
            return Ok(());
        };
        let folder = self.folder()?;
        self.written += 1;
        let file = self.files.entry(path.to_owned()).or_insert_with(|| format!("{}.txt", self.written).into());
        *file = folder.join(file.file_name().unwrap_or_default());
        entry::write(file, path, unsaved)
    }

    fn folder(&mut self) -> io::Result<PathBuf> {
        if let Some((folder, _)) = self.home.as_ref().filter(|(folder, _)| folder.is_dir()) {
            return Ok(folder.clone());
        }
        fs::create_dir_all(&self.root)?;
        let folder = tempfile::Builder::new().prefix("editor-").tempdir_in(&self.root)?;
        // Locked before it gets its name, so that nobody sees it free.
        let lock = File::create(folder.path().join("new"))?;
        lock.lock()?;
        fs::rename(folder.path().join("new"), folder.path().join("lock"))?;
        Ok(self.home.insert((folder.keep(), lock)).0.clone())
    }
}
