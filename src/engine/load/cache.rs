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

    /// With a context, makes the thing if need be, or waits for the thread that is making it.
    /// With none, it never waits, and gives only what is ready.
    pub fn get(
        &self,
        gl: Option<&Context>,
        key: K,
        make: impl FnOnce(&Context) -> Result<T, E>,
    ) -> Option<Result<Arc<T>, E>> {
        let mut entries = self.entries.lock();
        let cell = match entries.iter().position(|entry| entry.0 == key) {
            Some(index) => entries.remove(index).1,
            None => gl.map(|_| Cell::default())?,
        };
        entries.push((key, cell.clone()));
        let Some(gl) = gl else { return cell.get().cloned() };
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
        let made = cell.get_or_init(|| {
            let made = make(gl).map(Arc::new);
            gl.finish();
            made
        });
        Some(made.clone())
    }

    /// The most recent good thing whose key passes the test.
    pub fn last_good(&self, test: impl Fn(&K) -> bool) -> Option<Arc<T>> {
        self.entries.lock().iter().rev().filter(|entry| test(&entry.0)).find_map(|entry| entry.1.get()?.clone().ok())
    }
}
