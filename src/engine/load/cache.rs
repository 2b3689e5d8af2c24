//! Keeps what is in use, and a few recent things besides, so that memory stays flat.

use crate::gpu::Context;
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};

/// How many failures are remembered.
const FAILURES: usize = 8;

type Cell<T, E> = Arc<OnceLock<Result<Arc<T>, E>>>;

pub struct Cache<K, T, E = String> {
    /// The most recent is last.
    entries: Mutex<Vec<(K, Cell<T, E>)>>,
    /// How many unused entries to keep.
    spare: usize,
}

impl<K: PartialEq, T, E: Clone> Cache<K, T, E> {
    pub fn new(spare: usize) -> Self {
        Self { entries: Mutex::default(), spare }
    }

    /// With a context, makes the thing if need be, and finishes it for all other contexts.
    /// With none, gives what is ready.
    pub fn get(
        &self,
        gl: Option<&Context>,
        key: K,
        make: impl FnOnce(&Context) -> Result<T, E>,
    ) -> Option<Result<Arc<T>, E>> {
        let Some(gl) = gl else { return self.ready(&key) };
        Some(self.make(key, || make(gl).inspect(|_| gl.finish())))
    }

    /// It never waits.
    pub fn ready(&self, key: &K) -> Option<Result<Arc<T>, E>> {
        let mut entries = self.entries.lock();
        let index = entries.iter().position(|entry| entry.0 == *key)?;
        entries[index..].rotate_left(1);
        entries.last()?.1.get().cloned()
    }

    /// Makes the thing if need be, or waits for the thread that is making it.
    pub fn make(&self, key: K, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let mut entries = self.entries.lock();
        let known = entries.iter().position(|entry| entry.0 == key);
        let cell = known.map(|index| entries.remove(index).1).unwrap_or_default();
        entries.push((key, cell.clone()));
        let in_use =
            |cell: &Cell<T, E>| cell.get().is_none_or(|made| made.as_ref().is_ok_and(|it| Arc::strong_count(it) > 1));
        // What is in use is recent, however long ago it was asked for.
        entries.sort_by_cached_key(|entry| in_use(&entry.1));
        // Half-typed text fails all the time, and must not push out what undo will want.
        let mut evicted = Vec::new();
        for (failed, spare) in [(true, FAILURES), (false, self.spare)] {
            let unused = |cell: &Cell<T, E>| !in_use(cell) && cell.get().is_some_and(|made| made.is_err() == failed);
            let excess = entries.iter().filter(|entry| unused(&entry.1)).count().saturating_sub(spare);
            evicted.extend(entries.extract_if(.., |entry| unused(&entry.1)).take(excess));
        }
        drop((entries, evicted));
        cell.get_or_init(|| make().map(Arc::new)).clone()
    }

    /// The most recent good thing whose key passes the test.
    pub fn last_good(&self, test: impl Fn(&K) -> bool) -> Option<Arc<T>> {
        self.entries.lock().iter().rev().filter(|entry| test(&entry.0)).find_map(|entry| entry.1.get()?.clone().ok())
    }
}
