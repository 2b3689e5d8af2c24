//! A fuzzer's input as a project: the main file's text, and then for each other file a form feed, its name, a line
//! break and its text.

use fescue::source::{Files, MemoryFiles, extension};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const SEPARATOR: char = '\x0c';

const VERTEX: &str = "attribute vec3 position; attribute float size; uniform mat4 projectionMatrix; varying vec3 at;
    void main() { at = position * size; gl_Position = projectionMatrix * vec4(at, 1.0); }";
const FRAGMENT: &str = "uniform float k; uniform vec3 tint; uniform sampler2D image; const int N = 2;
    void main() { gl_FragColor = texture2D(image, tint.xy) * k; }";

pub struct Project {
    pub main: PathBuf,
    pub text: Arc<str>,
    files: MemoryFiles,
    /// A shader, picture, model or sound that the main file names is there, though the input has none.
    has_stand_ins: bool,
}

impl Project {
    pub fn new(main: &str, input: &[u8]) -> Self {
        let input = String::from_utf8_lossy(input);
        let mut parts = input.split(SEPARATOR);
        let text: Arc<str> = parts.next().unwrap_or_default().into();
        let others = parts.filter_map(|part| part.split_once('\n'));
        let files = MemoryFiles::new(others.chain([(main, &*text)]));
        Self { main: main.into(), text, files, has_stand_ins: main.ends_with(".ron") }
    }

    fn stand_in(&self, path: &Path) -> Option<&'static str> {
        let text = match &*extension(path) {
            "vert" => VERTEX,
            "frag" => FRAGMENT,
            "png" | "obj" | "wav" | "mp4" | "bin" => "",
            _ => return None,
        };
        self.has_stand_ins.then_some(text)
    }
}

impl Files for Project {
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        self.files.text(path).or_else(|error| self.stand_in(path).map(Arc::from).ok_or(error))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(folder)
    }

    fn stamp(&self, path: &Path) -> Option<u64> {
        self.files.stamp(path).or(self.stand_in(path).map(|_| 0))
    }
}

/// Picks a caret, a variant or an edit. The same input gives the same picks, so that a finding can be repeated.
pub struct Dice(u64);

impl Dice {
    pub fn new(seed: impl std::hash::Hash) -> Self {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        Self(BuildHasherDefault::<DefaultHasher>::new().hash_one(seed))
    }

    /// 0 if `count` is.
    pub fn below(&mut self, count: usize) -> usize {
        *self = Self::new(self.0);
        self.0 as usize % count.max(1)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}
