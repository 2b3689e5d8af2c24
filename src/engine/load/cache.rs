//! Keeps what is in use, and a few recent things besides, so that memory stays flat.

use crate::gpu::Context;
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How many failures are remembered.
const FAILURES: usize = 8;
/// A sweep looks at every entry. So with more than these, as while a large capture loads, sweeps keep a distance.
const FEW: usize = 64;
const BETWEEN_SWEEPS: Duration = Duration::from_millis(50);

type Cell<T, E> = Arc<OnceLock<Result<Arc<T>, E>>>;

pub struct Cache<K, T, E = String> {
    /// The most recent is last.
    entries: Mutex<Vec<(K, Cell<T, E>)>>,
    /// How many unused entries to keep.
    spare: usize,
    swept_at: Mutex<Instant>,
}

impl<K: PartialEq, T, E: Clone> Cache<K, T, E> {
    pub fn new(spare: usize) -> Self {
        Self { entries: Mutex::default(), spare, swept_at: Instant::now().into() }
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
        let evicted = self.sweep(&mut entries);
        drop((entries, evicted));
        cell.get_or_init(|| make().map(Arc::new)).clone()
    }

    /// Takes out the unused entries that are not to be kept.
    fn sweep(&self, entries: &mut Vec<(K, Cell<T, E>)>) -> Vec<(K, Cell<T, E>)> {
        let (mut evicted, mut swept_at) = (Vec::new(), self.swept_at.lock());
        if entries.len() > FEW && swept_at.elapsed() < BETWEEN_SWEEPS {
            return evicted;
        }
        *swept_at = Instant::now();
        // What is in use is recent, however long ago it was asked for.
        entries.sort_by_cached_key(|entry| in_use(&entry.1));
        // Half-typed text fails all the time, and must not push out what undo will want.
        for (failed, spare) in [(true, FAILURES), (false, self.spare)] {
            let unused = |cell: &Cell<T, E>| !in_use(cell) && cell.get().is_some_and(|made| made.is_err() == failed);
            let excess = entries.iter().filter(|entry| unused(&entry.1)).count().saturating_sub(spare);
            evicted.extend(entries.extract_if(.., |entry| unused(&entry.1)).take(excess));
        }
        evicted
    }

    /// What to use for a file that has been read again. `is_version` picks out the keys of all its versions.
    /// A broken one gives way to the last good one. A good one ends the others, which may be large.
    pub fn newest(&self, made: &Result<Arc<T>, E>, is_version: impl Fn(&K) -> bool) -> Option<Arc<T>> {
        let mut entries = self.entries.lock();
        let Ok(made) = made else {
            return entries.iter().rev().filter(|entry| is_version(&entry.0)).find_map(|it| it.1.get()?.clone().ok());
        };
        entries.retain(|(key, cell)| !is_version(key) || in_use(cell));
        Some(made.clone())
    }
}

/// It is being made, or something besides the cache holds it.
fn in_use<T, E>(cell: &Cell<T, E>) -> bool {
    cell.get().is_none_or(|made| made.as_ref().is_ok_and(|it| Arc::strong_count(it) > 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_good_version_ends_the_unused_ones_and_a_broken_one_does_not() {
        let cache = Cache::<(char, u8), u8>::new(8);
        let save = |key: (char, u8), content: Result<u8, String>| {
            cache.newest(&cache.make(key, || content), |other| other.0 == key.0).map(|it| *it)
        };
        assert_eq!([save(('a', 1), Ok(1)), save(('b', 1), Ok(2)), save(('a', 2), Ok(3))], [1, 2, 3].map(Some));
        assert_eq!([('a', 1), ('b', 1)].map(|key| cache.ready(&key).is_some()), [false, true]);
        assert_eq!(save(('a', 3), Err("broken".into())), Some(3));
    }
}
