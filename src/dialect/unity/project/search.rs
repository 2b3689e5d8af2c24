//! Finds assets by their GUIDs. One search serves all the objects of a build.

use super::mat::{Mat, materials_of};
use super::{guid_of, neighbours};
use crate::asset::IMAGE_EXTENSIONS;
use crate::source::{Files, extension};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What Unity imports as a texture, and Fescue cannot read.
const OTHER_EXTENSIONS: [&str; 5] = ["gif", "dds", "iff", "cubemap", "rendertexture"];
const MOST_PICTURES: usize = 4000;

type Walk<'a> = Box<dyn Iterator<Item = PathBuf> + 'a>;

pub struct Search<'a> {
    pub(super) files: &'a dyn Files,
    /// By shader.
    materials: FxHashMap<PathBuf, Rc<[Mat]>>,
    /// By GUID, all that a walk has passed.
    pictures: FxHashMap<String, PathBuf>,
    /// By the folder that each started from, the pictures that it has yet to pass.
    walks: FxHashMap<PathBuf, Walk<'a>>,
}

impl<'a> Search<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, materials: FxHashMap::default(), pictures: FxHashMap::default(), walks: FxHashMap::default() }
    }

    pub fn materials_of(&mut self, shader: &Path) -> Rc<[Mat]> {
        self.materials.entry(shader.into()).or_insert_with(|| materials_of(shader, self.files).into()).clone()
    }

    /// Looks outwards from the material that names it.
    pub fn picture(&mut self, guid: &str, mat: &Path) -> Option<PathBuf> {
        let files = self.files;
        let is_picture =
            |path: &PathBuf| IMAGE_EXTENSIONS.iter().chain(&OTHER_EXTENSIONS).any(|it| *it == extension(path));
        let start = || Box::new(neighbours(mat, files).filter(is_picture).take(MOST_PICTURES)) as Walk<'a>;
        let walk = self.walks.entry(mat.with_file_name("")).or_insert_with(start);
        while !self.pictures.contains_key(guid) {
            let path = walk.next()?;
            if let Some(own) = guid_of(&path, files) {
                self.pictures.entry(own).or_insert(path);
            }
        }
        self.pictures.get(guid).cloned()
    }
}
