//! A folder, as a list of things to run.

use super::{Opening, choice, pair, script, sections, tree};
use crate::plan::{Plan, Stage};
use crate::source::{Files, extension, file_name};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// Each is read as far as its materials, which takes a while.
const MOST_IMPORTERS: usize = 16;

/// One thing in a folder that can be run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Runnable {
    pub kind: RunnableKind,
    /// For a menu: the file's name, or a pair's two.
    pub name: String,
    /// What to open: one file, or two shaders whose names do not lead to each other.
    pub paths: Vec<PathBuf>,
}

/// In the order of the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RunnableKind {
    /// `scene.ron`, which the folder itself stands for.
    MainScene,
    /// A script that imports shader files, and gives them their values.
    Importer,
    /// A shader, or a pair.
    Shader,
    /// Another scene, a page, a script, a ShaderLab file or an export.
    Other,
    /// The same four, in a folder within this one.
    InnerScene,
    InnerImporter,
    InnerShader,
    InnerOther,
}

impl RunnableKind {
    fn inner(self) -> Self {
        match self {
            Self::MainScene => Self::InnerScene,
            Self::Importer => Self::InnerImporter,
            Self::Shader => Self::InnerShader,
            _ => Self::InnerOther,
        }
    }
}

impl Runnable {
    fn file(kind: RunnableKind, path: &Path) -> Self {
        Self { kind, name: file_name(path), paths: vec![path.to_owned()] }
    }
}

/// Whether a file of this name is text that Fescue runs or includes.
pub fn is_code(path: &Path) -> bool {
    let includes = ["inc", "h", "hlsl", "cginc", "wgsl", "gdshaderinc"];
    is_shader_name(path) || !Opening::is_shader_file(path) || includes.contains(&&*extension(path))
}

/// By kind, and then by name: a folder's own, and then those of the folders within it. What lies under a `scene.ron`
/// is that scene's. Includes, the parts of a `scene.ron` and hidden files are not among them.
pub fn runnables(folder: &Path, files: &dyn Files) -> Vec<Runnable> {
    listed(folder, tree::walk(folder, files, |entries| main_scene(entries).is_none()), files)
}

/// The same, of one folder alone.
pub fn runnables_beside(folder: &Path, files: &dyn Files) -> Vec<Runnable> {
    listed(folder, vec![visible_entries(folder, files)], files)
}

/// `folders` are the files of each, the top one first.
fn listed(top: &Path, folders: Vec<Vec<PathBuf>>, files: &dyn Files) -> Vec<Runnable> {
    let shaders = folders.iter().flatten().filter(|path| is_shader_name(path));
    let mut importers = Importers { shaders: shaders.map(|path| file_name(path)).collect(), tries: MOST_IMPORTERS };
    let mut found = Vec::new();
    for (at, entries) in folders.iter().enumerate() {
        for mut runnable in among(entries.clone(), at == 0, &mut importers, files) {
            if let Some(within) = runnable.paths[0].parent().and_then(|it| it.strip_prefix(top).ok()).filter(|_| at > 0)
            {
                runnable.kind = runnable.kind.inner();
                runnable.name = format!("{}/{}", within.to_string_lossy().replace('\\', "/"), runnable.name);
            }
            found.push(runnable);
        }
    }
    if let (true, Some(entries)) = (found.is_empty(), folders.first()) {
        found.extend(only_file(entries, files));
    }
    found.sort_by_cached_key(|it| (it.kind, it.name.matches('/').count(), it.name.to_lowercase()));
    found
}

/// The only file is meant, though it may be empty or half typed.
fn only_file(entries: &[PathBuf], files: &dyn Files) -> Option<Runnable> {
    let (shaders, containers) = by_format(entries.to_vec(), files);
    match (&shaders[..], &containers[..]) {
        ([only], _) => Some(Runnable::file(RunnableKind::Shader, only)),
        ([], [only]) => Some(Runnable::file(RunnableKind::Other, only)),
        _ => None,
    }
}

/// The shaders, and the files that may hold some.
fn by_format(entries: Vec<PathBuf>, files: &dyn Files) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let known = entries.into_iter().filter(|entry| is_shader_name(entry) || !Opening::is_shader_file(entry));
    known.filter(|entry| files.stamp(entry).is_some()).partition(|entry| is_shader_name(entry))
}

struct Importers {
    /// The names of the project's shader files.
    shaders: FxHashSet<String>,
    tries: usize,
}

impl Importers {
    /// Whether this script runs one of those files.
    fn has(&mut self, path: &Path, files: &dyn Files) -> bool {
        if self.tries == 0 || self.shaders.is_empty() || !script::EXTENSIONS.contains(&&*extension(path)) {
            return false;
        }
        let text = files.text(path).unwrap_or_default();
        let imports = text.lines().filter(|line| line.contains("import") || line.contains("require"));
        if !imports.flat_map(|line| line.split(['/', '"', '\'', '`', '?', '!'])).any(|word| self.shaders.contains(word))
        {
            return false;
        }
        self.tries -= 1;
        let plan = Opening::new(files).open(&[path.to_owned()]).plan;
        let stages = plan.iter().flat_map(Plan::draws).flat_map(|(_, draw)| draw.shaders.stages.values());
        stages.flatten().any(|code| is_shader_name(&code.path))
    }
}

/// Of one folder's files.
fn among(mut entries: Vec<PathBuf>, is_top: bool, importers: &mut Importers, files: &dyn Files) -> Vec<Runnable> {
    let mut found = Vec::new();
    if let Some(scene) = main_scene(&entries) {
        found.push(Runnable::file(RunnableKind::MainScene, &scene));
        if !is_top {
            return found;
        }
        let parts = Opening::new(files).open(&[scene]).documents;
        let parts: FxHashSet<String> = parts.iter().map(|part| file_name(part)).collect();
        entries.retain(|entry| !parts.contains(&file_name(entry)));
    }
    // A project's data is seldom an export, and may be large.
    entries.retain(|entry| is_top || extension(entry) != "json");
    let (shaders, containers) = by_format(entries, files);
    found.extend(paired(&programs(&shaders, files)));
    // A companion is run when its file is.
    let is_companion = |path: &Path| extension(path) == "ron" && files.stamp(&path.with_extension("")).is_some();
    for path in containers.iter().filter(|path| !is_companion(path)) {
        if importers.has(path, files) {
            found.push(Runnable::file(RunnableKind::Importer, path));
        } else if holds_shaders(path, files) {
            found.push(Runnable::file(RunnableKind::Other, path));
        }
    }
    found
}

/// Gives the paths of the chosen thing, and the names of all that there are to choose from.
pub fn choose(folder: &Path, opening: &mut Opening) -> (Vec<PathBuf>, Vec<String>) {
    if let Some(scene) = main_scene(&visible_entries(folder, opening.files)) {
        return (vec![scene], Vec::new());
    }
    opening.dependencies.push(folder.join("scene.ron"));
    let all = runnables(folder, opening.files);
    match &all[..] {
        [] => {
            opening.refuse(folder, "this folder has no scene.ron, and no shader, page or export to run");
            (Vec::new(), Vec::new())
        }
        [only] => (only.paths.clone(), Vec::new()),
        several => {
            // The choice is spent here, so a page among them opens on its first pair.
            let chosen = std::mem::take(&mut opening.choice).min(several.len() - 1);
            (several[chosen].paths.clone(), several.iter().map(|it| it.name.clone()).collect())
        }
    }
}

fn visible_entries(folder: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let mut entries = files.list(folder).unwrap_or_default();
    entries.retain(|entry| !file_name(entry).starts_with('.'));
    entries.sort();
    entries
}

fn main_scene(entries: &[PathBuf]) -> Option<PathBuf> {
    entries.iter().find(|entry| file_name(entry).eq_ignore_ascii_case("scene.ron")).cloned()
}

fn is_shader_name(path: &Path) -> bool {
    pair::stage_by_name(path).is_some() || matches!(&*extension(path), "glsl" | "gdshader")
}

/// The shaders that are not includes. One that is named for a stage needs no entry point, since it may be half
/// typed, or get its `main` from its host.
fn programs<'a>(shaders: &'a [PathBuf], files: &dyn Files) -> Vec<(&'a Path, Stage)> {
    let texts: Vec<_> = shaders.iter().map(|path| files.text(path).unwrap_or_default()).collect();
    let included: FxHashSet<String> = texts.iter().flat_map(|text| included_names(text)).collect();
    let mut programs = Vec::new();
    for (path, text) in shaders.iter().zip(&texts) {
        let named = pair::stage_by_name(path);
        let is_included = || {
            let name = file_name(path).to_lowercase();
            included.contains(&name) || name.rsplit_once('.').is_some_and(|(stem, _)| included.contains(stem))
        };
        if (named.is_some() && !is_included()) || extension(path) == "gdshader" || choice::is_shader(text) {
            let is_whole = sections::holds_both_stages(text);
            let stage = named.or_else(|| pair::stage_by_code(text).filter(|_| !is_whole));
            programs.push((path.as_path(), stage.unwrap_or(Stage::Fragment)));
        }
    }
    programs
}

/// Each word of the lines that bring in a file, in lower case. The files' names are among them.
fn included_names(text: &str) -> impl Iterator<Item = String> {
    let directives = text.lines().filter(|line| line.trim_start().starts_with('#'));
    let includes = directives.filter(|line| line.contains("include") || line.contains("require"));
    includes
        .flat_map(|line| line.split([' ', '\t', '/', '\\', '"', '\'', '<', '>', '(', ')', ',', ';']))
        .map(str::to_lowercase)
}

/// Joins each vertex shader to its partner.
fn paired(programs: &[(&Path, Stage)]) -> Vec<Runnable> {
    let of_stage = |stage: Stage| programs.iter().filter(move |(_, it)| *it == stage).map(|(path, _)| *path);
    let join = |vertex: &Path, fragment: &Path, paths: &[&Path]| Runnable {
        kind: RunnableKind::Shader,
        name: format!("{} and {}", file_name(vertex), file_name(fragment)),
        paths: paths.iter().map(|path| path.to_path_buf()).collect(),
    };
    let vertices: FxHashMap<String, &Path> =
        of_stage(Stage::Vertex).map(|path| (file_name(path).to_lowercase(), path)).collect();
    let mut taken = FxHashSet::default();
    let mut found = Vec::new();
    let mut lone_fragments = Vec::new();
    for fragment in of_stage(Stage::Fragment) {
        match pair::partner_names(fragment).iter().find_map(|name| vertices.get(&name.to_lowercase())) {
            Some(vertex) => {
                taken.insert(*vertex);
                // Named by its fragment shader alone, it stays the same thing when its partner comes or goes.
                found.push(join(vertex, fragment, &[fragment]));
            }
            None => lone_fragments.push(fragment),
        }
    }
    let computes = of_stage(Stage::Compute).map(|path| Runnable::file(RunnableKind::Shader, path));
    let lone_vertices: Vec<&Path> = of_stage(Stage::Vertex).filter(|path| !taken.contains(path)).collect();
    if let ([vertex], [fragment], []) = (&lone_vertices[..], &lone_fragments[..], &found[..]) {
        return computes.chain([join(vertex, fragment, &[vertex, fragment])]).collect();
    }
    found.extend(computes);
    found
        .extend(lone_fragments.into_iter().chain(lone_vertices).map(|path| Runnable::file(RunnableKind::Shader, path)));
    found
}

/// Judged by a few words, since to open every script of a project would be slow.
fn holds_shaders(path: &Path, files: &dyn Files) -> bool {
    let name = file_name(path).to_lowercase();
    let is_library = name.ends_with(".min.js") || matches!(&*name, "three.js" | "three.module.js" | "three.core.js");
    let signs: &[&str] = match &*extension(path) {
        "shader" => return true,
        "ron" => &["objects", "passes"],
        "json" => &["\"renderpass\"", "\"shader\""],
        _ => &["x-shader", "void main", "fragmentShader"],
    };
    !is_library && files.text(path).is_ok_and(|text| signs.iter().any(|sign| text.contains(sign)))
}
