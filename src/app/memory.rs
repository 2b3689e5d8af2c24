//! What the window remembers between runs: its settings, and each project's values.
//!
//! Each project has a file of its own, so that two windows keep both. Nothing here is the user's
//! text: a file that cannot be read gives the defaults.

use super::clock::Tempo;
use crate::plan::{Binding, Input};
use crate::project::write_atomically;
use eframe::egui::ThemePreference;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub theme: ThemePreference,
    pub compile_on_save: bool,
    /// In points.
    pub window_size: [f32; 2],
    pub maximized: bool,
    pub zoom: f32,
    /// The code's share of the window's width.
    pub code_share: f32,
    /// The height of the panels below the picture, in points. `None` suits it to the window.
    pub dock_height: Option<f32>,
    pub problems_height: f32,
    pub editor: super::editor::Settings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: ThemePreference::System,
            compile_on_save: false,
            window_size: [1360.0, 840.0],
            maximized: false,
            zoom: 1.0,
            code_share: 0.47,
            dock_height: None,
            problems_height: 56.0,
            editor: Default::default(),
        }
    }
}

/// A uniform's value. It holds for as long as the text gives the same default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuned {
    pub value: Vec<f64>,
    pub default: Vec<f64>,
    /// It chooses code or render state, so a build must be given it.
    #[serde(default)]
    pub rebuilds: bool,
    /// Takes the place of `value`, which is kept for when it is untied.
    #[serde(default)]
    pub tie: Option<Tie>,
}

/// What a uniform follows. Each list has a number for each of its components.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tie {
    /// From 0, by so much a second.
    Clock { rate: Vec<f64> },
    /// Its values at the picture's bottom left and top right.
    Mouse { from: Vec<f64>, to: Vec<f64> },
}

impl Tie {
    fn binding(&self) -> Binding {
        let four = |numbers: &[f64]| std::array::from_fn(|at| numbers.get(at).map_or(0.0, |it| *it as f32));
        match self {
            Self::Clock { rate } => Binding::Input { input: Input::Time, scale: four(rate), offset: [0.0; 4] },
            Self::Mouse { from, to } => {
                let span: Vec<_> = from.iter().zip(to).map(|(from, to)| to - from).collect();
                Binding::Input { input: Input::MouseCentred, scale: four(&span), offset: four(from) }
            }
        }
    }
}

/// What the user has set for one project, outside its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tuning {
    pub paths: Vec<PathBuf>,
    /// By uniform name.
    pub values: BTreeMap<String, Tuned>,
    pub tempo: Tempo,
    /// These five take the place of the options of the same names.
    pub textures: BTreeMap<String, PathBuf>,
    pub mesh: Option<String>,
    pub dialect: Option<String>,
    pub choice: usize,
    pub on_grass: bool,
    /// Its shaders took the engine down, and have not run since.
    pub crashed: bool,
}

impl Tuning {
    /// The values that a build depends on.
    pub fn switches(&self) -> Vec<(String, Vec<f64>)> {
        let switches = self.values.iter().filter(|(_, tuned)| tuned.rebuilds);
        switches.map(|(name, tuned)| (name.clone(), tuned.value.clone())).collect()
    }

    pub fn ties(&self) -> Vec<(String, Binding)> {
        self.values.iter().filter_map(|(name, tuned)| Some((name.clone(), tuned.tie.as_ref()?.binding()))).collect()
    }

    /// The values that the engine is given by name, over whatever its plan says.
    pub fn untied(&self) -> impl Iterator<Item = (String, Vec<f64>)> {
        let untied = self.values.iter().filter(|(_, tuned)| tuned.tie.is_none());
        untied.map(|(name, tuned)| (name.clone(), tuned.value.clone()))
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// The folder that holds it all.
pub struct Memory(pub PathBuf);

impl Memory {
    pub fn settings(&self) -> Settings {
        read(&self.0.join("settings.json")).unwrap_or_default()
    }

    pub fn keep_settings(&self, settings: &Settings) -> std::io::Result<()> {
        write(&self.0.join("settings.json"), settings)
    }

    pub fn tuning(&self, paths: &[PathBuf]) -> Tuning {
        let stored = read::<Tuning>(&self.tuning_file(paths)).filter(|tuning| tuning.paths == paths);
        stored.unwrap_or_else(|| Tuning { paths: paths.to_vec(), ..Tuning::default() })
    }

    pub fn keep_tuning(&self, tuning: &Tuning) -> std::io::Result<()> {
        write(&self.tuning_file(&tuning.paths), tuning)
    }

    /// The projects on disk that were last opened, newest first.
    pub fn recent(&self) -> Vec<Vec<PathBuf>> {
        const MOST: usize = 8;
        let entries = std::fs::read_dir(self.0.join("projects")).into_iter().flatten().flatten();
        let mut files: Vec<_> =
            entries.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
        files.sort();
        let projects = files.iter().rev().filter_map(|(_, file)| read::<Tuning>(file)).map(|tuning| tuning.paths);
        projects
            .filter(|paths| paths.first().is_some_and(|path| path.is_absolute() && path.exists()))
            .take(MOST)
            .collect()
    }

    fn tuning_file(&self, paths: &[PathBuf]) -> PathBuf {
        // FNV-1a, since the name must stay the same in every release, which no `Hasher` promises.
        let bytes = paths.iter().flat_map(|path| path.as_os_str().as_encoded_bytes());
        let hash =
            bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        self.0.join(format!("projects/{hash:016x}.json"))
    }
}

fn read<T: DeserializeOwned>(file: &Path) -> Option<T> {
    Some(serde_json::from_slice::<Versioned<T>>(&std::fs::read(file).ok()?).ok()?.content)
}

fn write(file: &Path, content: &impl Serialize) -> std::io::Result<()> {
    write_atomically(file, &serde_json::to_vec_pretty(&Versioned { version: 1, content })?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_project_keeps_its_own_values() {
        let folder = tempfile::tempdir().unwrap();
        let memory = Memory(folder.path().into());
        let (real, gone) = (vec![folder.path().to_owned()], vec![folder.path().join("gone.frag")]);
        for (paths, value) in [(&real, 2.5), (&gone, 7.0)] {
            let tuned = Tuned { value: vec![value], default: vec![0.0], rebuilds: false, tie: None };
            let values = [("power".into(), tuned)].into();
            memory.keep_tuning(&Tuning { values, ..memory.tuning(paths) }).unwrap();
        }
        assert_eq!(memory.tuning(&real).values["power"].value, [2.5]);
        assert_eq!(memory.recent(), [real]);
    }

    #[test]
    fn settings_from_another_release_keep_what_is_known() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("settings.json"), r#"{"version": 9, "code_share": 0.3, "new": 1}"#).unwrap();
        assert_eq!(Memory(folder.path().into()).settings(), Settings { code_share: 0.3, ..Settings::default() });
    }
}
