//! From the paths that the user gave to a plan of their code.

mod choice;
mod companion;
mod embedded;
mod folder;
mod json;
mod knobs;
mod markup;
pub(super) mod page;
mod pair;
mod pictures;
mod scene;
pub(super) mod script;
mod sections;
pub(super) mod text;
mod tree;
mod vscode;

pub use companion::companion_of;
pub use embedded::{Embedded, arrange_embedded};
pub use folder::{Runnable, RunnableKind, is_code, runnables, runnables_beside};
pub(super) use json::json_error;
pub use pair::{partner_names, stage_by_code, stage_by_name};
pub use sections::{branches_by_stage, unfenced};
pub use tree::project_files;

use super::Shaders;
use crate::asset::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use crate::plan::{Draw, Plan, Stage};
use crate::source::{Diagnostic, Files, extension};
use crate::syntax::Snippet;
use std::path::{Path, PathBuf};

/// Reads a file into [`Opening::plan`], or says in its diagnostics why not.
type Format = fn(&Snippet, &mut Opening);

/// By extension. Anything else is a shader.
static FORMATS: &[(&[&str], Format)] = &[
    (&["ron"], scene::open),
    (&page::EXTENSIONS, page::open),
    (&["json"], json::open),
    (&["shader"], open_dot_shader),
    (&["js", "mjs", "cjs", "jsx", "ts", "tsx"], script::open),
];

fn format_of(path: &Path) -> Option<Format> {
    FORMATS.iter().find(|(extensions, _)| extensions.contains(&&*extension(path))).map(|(_, format)| *format)
}

/// The extension is Unity's, but others keep GLSL under it.
fn open_dot_shader(file: &Snippet, opening: &mut Opening) {
    let is_glsl = (choice::is_shader(file.code()) || super::hosts::godot::is_shader(file.code()))
        && !file.code().contains("PROGRAM");
    if is_glsl { pair::open(vec![file.clone()], opening) } else { super::unity::open(file, opening) }
}

/// Why a file of this name is nothing to run by itself. Its name is enough to tell.
pub fn not_runnable(path: &Path) -> Option<&'static str> {
    let extension = extension(path);
    if path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._")) {
        Some("macOS keeps another file's attributes in this one; open the file whose name has no `._`")
    } else if IMAGE_EXTENSIONS.contains(&&*extension) {
        Some("this is a picture, not a shader; open a shader, and give it this picture as a texture")
    } else if crate::media::is_audio_by_name(path) {
        Some("this is a sound, not a shader; open a shader, and give it this sound with --audio")
    } else if let Some(advice) = crate::media::advice_to_convert(path) {
        Some(advice)
    } else if crate::plan::is_video(path) {
        Some("this is a video, not a shader; open a shader, and give it this video as a texture")
    } else if MODEL_EXTENSIONS.contains(&&*extension) && format_of(path).is_none() {
        Some("this is a model, not a shader; open a vertex shader, and give it this model as its mesh")
    } else {
        None
    }
}

pub struct Opening<'a> {
    pub files: &'a dyn Files,
    /// Which of [`Opening::choices`] to open.
    pub choice: usize,
    /// What the user has set, for the values that [rebuild](super::Hint::rebuilds). The last of a name wins.
    pub values: Vec<(String, Vec<f64>)>,
    /// Takes the place of the preset that a scene chooses.
    pub preset: Option<String>,
    pub presets: crate::scene::Presets,
    /// The MIDI knobs of a scene, and then those of a host.
    pub mappings: Vec<crate::controller::Mapping>,
    pub choices: Vec<String>,
    /// Where a scene has its includes looked for.
    pub include_folders: Vec<PathBuf>,
    pub plan: Option<Plan<Shaders>>,
    /// The sound shader. It joins the plan last, when no host has passes left to add.
    pub sound: Option<Draw<Shaders>>,
    /// The plan is one bare draw, for its host to arrange.
    pub bare: bool,
    /// It is one file with nothing round it: there is no scene, or one whose only object is `from` that file.
    pub is_alone: bool,
    pub scene: Option<PathBuf>,
    /// Where that scene was captured from.
    pub page: Option<crate::scene::Page>,
    pub documents: Vec<PathBuf>,
    /// Other paths whose change or appearance matters.
    pub dependencies: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

/// The extension of the file that this text is the whole of. `None` for a piece of code with no entry point.
/// Pasted text should be [`unfenced`] first.
pub fn extension_for(text: &str) -> Option<&'static str> {
    if text.trim_start().starts_with('<') && text.to_ascii_lowercase().contains("<script") {
        Some("html")
    } else if super::unity::is_shader_lab(text) {
        Some("shader")
    } else if super::hosts::godot::is_shader(text) {
        Some("gdshader")
    } else {
        let half = || if pair::stage_by_code(text) == Some(Stage::Vertex) { "vert" } else { "frag" };
        choice::is_shader(text).then(|| pair::others::extension_for(text).unwrap_or_else(half))
    }
}

impl<'a> Opening<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            files,
            choice: 0,
            values: Vec::new(),
            preset: None,
            presets: Default::default(),
            mappings: Vec::new(),
            choices: Vec::new(),
            include_folders: Vec::new(),
            plan: None,
            sound: None,
            bare: false,
            is_alone: true,
            scene: None,
            page: None,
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
        match paths {
            [folder] if self.files.list(folder).is_ok() => {
                let (chosen, choices) = folder::choose(folder, &mut self);
                self.open_with_companion(&chosen);
                if !choices.is_empty() {
                    self.choices = choices;
                }
            }
            _ => self.open_with_companion(paths),
        }
        if let Some(wanted) = self.preset.as_ref().filter(|name| !name.is_empty())
            && self.plan.is_some()
            && self.presets.active.is_none()
        {
            let reason = crate::scene::no_such_preset(wanted, &self.presets.names);
            self.diagnostics.push(Diagnostic::error(format!("--preset: {reason}")));
        }
        self
    }

    fn open_with_companion(&mut self, paths: &[PathBuf]) {
        match companion::find(paths, self) {
            Some(scene) => {
                self.open_files(&[scene]);
                // The file that was asked for is the one to show.
                if let Some(at) = self.documents.iter().position(|it| paths.first() == Some(it)) {
                    self.documents[..=at].rotate_right(1);
                }
            }
            None => self.open_files(paths),
        }
    }

    fn open_files(&mut self, paths: &[PathBuf]) {
        if let Some((path, reason)) = paths.iter().find_map(|path| Some((path, not_runnable(path)?))) {
            return self.refuse(path, reason);
        }
        let snippets: Vec<Snippet> = paths.iter().filter_map(|path| self.read(path)).collect();
        if snippets.len() < paths.len() || paths.is_empty() {
            return;
        }
        let is_container = |file: &Snippet| format_of(&file.path).is_some() && extension(&file.path) != "shader";
        let snippets = super::sound::take_from(snippets, self);
        match &snippets[..] {
            [] => self.plan = Some(Plan::single(Vec::new())),
            [only] if super::unity::is_shader_lab(only.code()) => super::unity::open(only, self),
            [only] => match format_of(&only.path) {
                Some(open) => open(only, self),
                None if vscode::has_directives(only.code()) => vscode::open(only, self),
                None if script::sketch::open_for(&snippets, self) => {}
                None => pair::open(snippets, self),
            },
            several if several.iter().any(|it| is_container(it) || super::unity::is_shader_lab(it.code())) => {
                self.refuse(&paths[0], "only a vertex and a fragment shader can be opened together");
            }
            several if script::sketch::open_for(several, self) => {}
            _ => pair::open(snippets, self),
        }
    }

    /// Reads the code that a shader's file has for a stage.
    pub fn read_stage(&mut self, path: &Path, stage: Stage) -> Option<Snippet> {
        let file = self.read(path)?;
        Some(sections::code_for(stage, &sections::split(&file, self)))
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
}
