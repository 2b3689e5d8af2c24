//! From the paths that the user gave to a plan of their code.

mod choice;
mod json;
mod markup;
mod page;
mod pair;
mod pictures;
mod scene;
mod script;
mod text;

pub(super) use json::json_error;

use super::Shaders;
use crate::plan::{Draw, Plan, Stage};
use crate::source::{Diagnostic, Files, extension};
use crate::syntax::Snippet;
use std::path::{Path, PathBuf};

/// Reads a file into [`Opening::plan`], or says in its diagnostics why not.
type Format = fn(&Snippet, &mut Opening);

/// By extension. Anything else is a shader.
static FORMATS: &[(&[&str], Format)] = &[
    (&["ron"], scene::open),
    (&["html", "htm", "vue", "svelte"], page::open),
    (&["json"], json::open),
    (&["shader"], super::unity::open),
    (&["js", "mjs", "cjs", "jsx", "ts", "tsx"], script::open),
];

fn format_of(path: &Path) -> Option<Format> {
    FORMATS.iter().find(|(extensions, _)| extensions.contains(&&*extension(path))).map(|(_, format)| *format)
}

pub struct Opening<'a> {
    pub files: &'a dyn Files,
    /// Which of [`Opening::choices`] to open.
    pub choice: usize,
    /// What the user has set, for the values that [rebuild](super::Hint::rebuilds). The last of a name wins.
    pub values: Vec<(String, Vec<f64>)>,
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

/// The extension of the file that this text is the whole of. `None` for a piece of code with no entry point.
pub fn extension_for(text: &str) -> Option<&'static str> {
    if text.trim_start().starts_with('<') && text.to_ascii_lowercase().contains("<script") {
        Some("html")
    } else if super::unity::is_shader_lab(text) {
        Some("shader")
    } else {
        choice::is_shader(text).then(|| if pair::stage_by_code(text) == Some(Stage::Vertex) { "vert" } else { "frag" })
    }
}

impl<'a> Opening<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            choice: 0,
            values: Vec::new(),
            choices: Vec::new(),
            plan: None,
            bare: false,
            scene: None,
            documents: Vec::new(),
            dependencies: Vec::new(),
            diagnostics: Vec::new(),
        }
    }

    /// Whether a file of this name is read as one stage's code, and so can be half of a pair.
    pub fn is_shader_file(path: &Path) -> bool {
        format_of(path).is_none()
    }

    pub fn open(mut self, paths: &[PathBuf]) -> Self {
        let paths = match paths {
            [folder] if self.files.list(folder).is_ok() => self.within(folder),
            _ => paths.to_vec(),
        };
        let snippets: Vec<Snippet> = paths.iter().filter_map(|path| self.read(path)).collect();
        match (&snippets[..], snippets.iter().find_map(|snippet| format_of(&snippet.path))) {
            _ if snippets.len() < paths.len() || paths.is_empty() => {}
            ([only], _) if super::unity::is_shader_lab(only.code()) => super::unity::open(only, &mut self),
            ([only], Some(open)) => open(only, &mut self),
            (_, Some(_)) => self.refuse(&paths[0], "only a vertex and a fragment shader can be opened together"),
            (_, None) => pair::open(snippets, &mut self),
        }
        self
    }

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
        let textures = pictures::named_by(&shaders, self);
        self.plan = Some(Plan::single(vec![Draw { textures, ..Draw::full_screen(shaders) }]));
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
        let is_shader = |entry: &PathBuf| pair::stage_by_name(entry).is_some() || extension(entry) == "glsl";
        let has_shaders = entries.iter().any(is_shader);
        entries.retain(|entry| if has_shaders { is_shader(entry) } else { format_of(entry).is_some() });
        // Beside a pair, a file of no stage is an include.
        if entries.len() > 1 && entries.iter().any(|entry| pair::stage_by_name(entry) == Some(Stage::Fragment)) {
            entries.retain(|entry| pair::stage_by_name(entry).is_some());
        }
        if !(1..=2).contains(&entries.len()) {
            self.refuse(folder, "this folder has no scene.ron, nor just one shader or pair; name the file to open");
            entries.clear();
        }
        entries
    }
}
