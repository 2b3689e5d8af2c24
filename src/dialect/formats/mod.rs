//! From the paths that the user gave to a plan of their code.

mod page;
mod pair;
mod scene;

use super::Shaders;
use crate::plan::{Draw, Plan};
use crate::source::{Diagnostic, Files, extension};
use crate::syntax::Snippet;
use std::path::{Path, PathBuf};

/// Reads a file into [`Opening::plan`], or says in its diagnostics why not.
type Format = fn(&Snippet, &mut Opening);

/// By extension. Anything else is a shader.
static FORMATS: &[(&[&str], Format)] = &[(&["ron"], scene::open), (&["html", "htm"], page::open)];

pub struct Opening<'a> {
    pub files: &'a dyn Files,
    /// Which of [`Opening::choices`] to open.
    pub choice: usize,
    pub choices: Vec<String>,
    pub plan: Option<Plan<Shaders>>,
    /// The plan is one bare draw, for its host to arrange.
    pub bare: bool,
    pub scene: Option<PathBuf>,
    pub documents: Vec<PathBuf>,
    /// Other paths whose change or appearance matters.
    pub dependencies: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn open<'a>(paths: &[PathBuf], choice: usize, files: &'a dyn Files) -> Opening<'a> {
    let (choices, plan, scene, documents, dependencies, diagnostics) = Default::default();
    let mut opening =
        Opening { files, choice, choices, plan, bare: false, scene, documents, dependencies, diagnostics };
    let paths = match paths {
        [folder] if files.list(folder).is_ok() => opening.within(folder),
        _ => paths.to_vec(),
    };
    let snippets: Vec<Snippet> = paths.iter().filter_map(|path| opening.read(path)).collect();
    let format =
        |snippet: &Snippet| FORMATS.iter().find(|(extensions, _)| extensions.contains(&&*extension(&snippet.path)));
    match (&snippets[..], snippets.iter().find_map(format)) {
        _ if snippets.len() < paths.len() || paths.is_empty() => {}
        ([only], Some((_, open))) => open(only, &mut opening),
        (_, Some(_)) => opening.refuse(&paths[0], "only a vertex and a fragment shader can be opened together"),
        (_, None) => pair::open(snippets, &mut opening),
    }
    opening
}

impl Opening<'_> {
    /// Reads a text file, and lists it among the documents.
    pub fn read(&mut self, path: &Path) -> Option<Snippet> {
        if !self.documents.iter().any(|known| known == path) {
            self.documents.push(path.to_owned());
        }
        let text = self.files.text(path).map_err(|error| self.refuse(path, &error.to_string())).ok()?;
        Some(Snippet::whole(path, text))
    }

    pub fn refuse(&mut self, path: &Path, reason: &str) {
        self.diagnostics.push(Diagnostic::error(format!("{}: {reason}", path.display())));
    }

    /// Settles on shaders that come with nothing else.
    pub fn take_bare(&mut self, shaders: Shaders) {
        self.plan = Some(Plan::single(vec![Draw::full_screen(shaders)]));
        self.bare = true;
    }

    /// A folder's scene, or else its only shader or pair.
    fn within(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut entries = self.files.list(folder).unwrap_or_default();
        entries.sort();
        if let Some(scene) =
            entries.iter().find(|it| it.file_name().is_some_and(|name| name.eq_ignore_ascii_case("scene.ron")))
        {
            return vec![scene.clone()];
        }
        self.dependencies.push(folder.join("scene.ron"));
        entries.retain(|entry| pair::stage_by_name(entry).is_some() || extension(entry) == "glsl");
        if !(1..=2).contains(&entries.len()) {
            self.refuse(folder, "this folder has no scene.ron, nor just one shader or pair; name the file to open");
            entries.clear();
        }
        entries
    }
}
