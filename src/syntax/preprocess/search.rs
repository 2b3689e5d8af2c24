//! Finds the file that an include or a glslify `require` names.

use crate::source::{AnyCase, Files, folders_above, normalize};
use regex::Regex;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

const VITE_CONFIGS: [&str; 4] = ["vite.config.js", "vite.config.ts", "vite.config.mjs", "vite.config.mts"];
/// In the order in which glslify tries them.
const MODULE_ENDINGS: [&str; 14] = [
    "", ".glsl", ".vert", ".frag", ".geom", ".vs", ".fs", ".gs", ".vsh", ".fsh", ".gsh", ".vshader", ".fshader",
    ".gshader",
];

/// The npm project that a shader lies in, with its options for vite-plugin-glsl.
#[derive(Default)]
pub struct Project {
    /// What a leading `/` stands for.
    pub root: Option<PathBuf>,
    pub default_extension: Option<String>,
    pub drops_repeats: bool,
    /// The directives that include a file, with their `#`.
    pub keywords: Vec<String>,
}

impl Project {
    fn round(file: &Path, files: &dyn Files) -> Self {
        for folder in folders_above(file) {
            let config = VITE_CONFIGS.iter().map(|name| folder.join(name)).find(|path| files.stamp(path).is_some());
            if let Some(config) = config {
                return Self::configured(&folder, &files.text(&config).unwrap_or_default());
            } else if files.stamp(&folder.join("package.json")).is_some() {
                return Self { root: Some(folder), ..Self::default() };
            }
        }
        Self::default()
    }

    /// Reads the options that are written out in the plugin's call. Vite has a `root` of its own, outside it.
    fn configured(folder: &Path, config: &str) -> Self {
        let first_group = |pattern: &str, text: &str| {
            let pattern = Regex::new(pattern).expect("the pattern is valid");
            pattern.captures(text).map(|found| found[1].to_owned())
        };
        let code: String = config.lines().flat_map(|line| [line.split("//").next().unwrap_or(line), " "]).collect();
        let call = first_group(r"(?i)glsl\w*\(\s*\{(.*?)\}\s*\)", &code).unwrap_or_default();
        let text = |key: &str| first_group(&format!(r#"{key}\s*:\s*['"`]([^'"`]*)"#), &call);
        let keywords = first_group(r"importKeywords?\s*:\s*(\[[^\]]*|\S*)", &call).unwrap_or_default();
        Self {
            root: Some(normalize(&folder.join(text("root").unwrap_or_default().trim_matches('/')))),
            default_extension: text("defaultExtension"),
            drops_repeats: first_group(r"(removeDuplicatedImports)\s*:\s*true", &call).is_some(),
            keywords: keywords.split(['\'', '"', '`']).skip(1).step_by(2).map(String::from).collect(),
        }
    }
}

/// Remembers what it has learnt of the disk, so that many includes cost no more than one each.
pub struct Search<'a> {
    files: &'a dyn Files,
    folders: &'a [PathBuf],
    project: OnceCell<Project>,
    /// Each folder's entries, by their names in lower case. `None` where there is no folder.
    any_case: AnyCase,
}

impl<'a> Search<'a> {
    pub fn new(files: &'a dyn Files, folders: &'a [PathBuf]) -> Self {
        Self { files, folders, project: OnceCell::new(), any_case: AnyCase::default() }
    }

    /// `shader` is the file that is being compiled, and not one of its includes.
    pub fn project(&self, shader: &Path) -> &Project {
        self.project.get_or_init(|| Project::round(shader, self.files))
    }

    /// The paths that an include of `name` in `file` may mean, in order.
    pub fn candidates(&self, name: &str, endings: &[String], file: &Path, shader: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        if let Some(in_project) = name.strip_prefix("res://") {
            // Godot's. Shaders that were copied out of their project still find each other.
            let root = folders_above(shader).find(|folder| self.is_file(&folder.join("project.godot")));
            let roots: Vec<_> = root.map_or_else(|| folders_above(shader).collect(), |root| vec![root]);
            paths.extend(roots.iter().chain(self.folders).map(|folder| folder.join(in_project)));
            paths.extend(Path::new(in_project).file_name().map(|beside| file.with_file_name(beside)));
        } else if let Some(from_root) = name.strip_prefix('/') {
            paths.extend(self.project(shader).root.iter().chain(self.folders).map(|folder| folder.join(from_root)));
            paths.push(name.into());
        } else {
            paths.extend(file.parent().map(|beside| beside.join(name)));
            paths.extend(self.folders.iter().map(|folder| folder.join(name)));
        }
        paths.iter().flat_map(|path| endings.iter().map(|ending| with_ending(path, ending))).collect()
    }

    pub fn exactly(&self, candidates: &[PathBuf]) -> Option<PathBuf> {
        candidates.iter().find(|path| self.is_file(path)).cloned()
    }

    /// As Windows and macOS find a file, whatever the case of its letters.
    pub fn in_any_case(&mut self, candidates: &[PathBuf]) -> Option<PathBuf> {
        candidates.iter().find_map(|path| self.any_case.respelled(path, self.files).filter(|path| self.is_file(path)))
    }

    /// A file of an installed package, as in `#include "lygia/math/const.glsl"`.
    pub fn in_packages(&self, name: &str, endings: &[String], file: &Path) -> Option<PathBuf> {
        if name.starts_with(['.', '/']) || !name.contains('/') {
            return None;
        }
        let paths = folders_above(file).map(|folder| folder.join("node_modules").join(name));
        let mut paths = paths.flat_map(|path| endings.iter().map(move |ending| with_ending(&path, ending)));
        paths.find(|path| self.is_file(path))
    }

    /// The places where Node looks for a module of this name, less their endings.
    pub fn module_places(&self, name: &str, file: &Path) -> Vec<PathBuf> {
        let folders: Vec<PathBuf> = if name.starts_with(['.', '/']) {
            file.parent().map(Path::to_owned).into_iter().collect()
        } else {
            let installed = folders_above(file).map(|folder| folder.join("node_modules"));
            installed.chain(self.folders.iter().cloned()).collect()
        };
        folders.iter().map(|folder| normalize(&folder.join(name))).collect()
    }

    /// The file at one of these places; or of a folder there, the one that its package.json names, or its index.
    pub fn module(&mut self, places: &[PathBuf]) -> Option<PathBuf> {
        let with_endings = |path: &Path| MODULE_ENDINGS.map(|ending| with_ending(path, ending));
        let found = places.iter().find_map(|place| {
            let main = self.package_main(place).map(|main| place.join(main));
            let indexes = main.iter().chain([place]).map(|folder| folder.join("index"));
            let mut paths = [place.clone()].into_iter().chain(main.clone()).chain(indexes);
            paths.find_map(|path| self.exactly(&with_endings(&path)))
        });
        found.or_else(|| places.iter().find_map(|place| self.in_any_case(&with_endings(place))))
    }

    fn package_main(&self, folder: &Path) -> Option<String> {
        let package: serde_json::Value =
            serde_json::from_str(&self.files.text(&folder.join("package.json")).ok()?).ok()?;
        let main = package["main"].as_str().filter(|main| !main.ends_with(".js"));
        package["glslify"].as_str().or(main).map(String::from)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.files.stamp(path).is_some()
    }
}

pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut whole = normalize(path).into_os_string();
    whole.push(ending);
    whole.into()
}
