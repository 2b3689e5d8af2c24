//! What the user has set for one project, outside its text.

use super::Tempo;
use crate::build::{Build, Control, Options};
use crate::plan::{AudioValue, Binding, Input, uniform_of};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A uniform's value, while no text has it. It holds for as long as the text gives the same default.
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

impl Tuned {
    /// What the files say of a control.
    pub fn of(control: &Control) -> Self {
        let value = control.value();
        let tie = control.follows.as_ref().and_then(|binding| Tie::of(binding, value.len()));
        Self { default: value.clone(), value, rebuilds: control.rebuilds, tie }
    }

    /// The last digit of a number may not outlast the state folder's JSON.
    pub(super) fn has_default_of(&self, control: &Control) -> bool {
        let value = control.value();
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-12 * a.abs();
        self.default.len() == value.len() && self.default.iter().zip(&value).all(is_near)
    }
}

/// What a value follows. Each list has a number for each of its components.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tie {
    /// From 0, by so much a second.
    Clock { rate: Vec<f64> },
    /// Its values at the picture's bottom left and top right.
    Mouse { from: Vec<f64>, to: Vec<f64> },
    /// Its values in silence and at the level's top.
    Sound { level: AudioValue, from: Vec<f64>, to: Vec<f64> },
}

impl Tie {
    fn of(binding: &Binding, components: usize) -> Option<Self> {
        let Binding::Input { input, scale, offset } = binding else { return None };
        // By way of its digits, so that 0.1 stays 0.1.
        let list = |four: [f32; 4]| four.iter().take(components).filter_map(|it| it.to_string().parse().ok()).collect();
        let (from, to) = (list(*offset), list(std::array::from_fn(|at| offset[at] + scale[at])));
        match input {
            Input::Time => Some(Self::Clock { rate: list(*scale) }),
            Input::MouseCentred => Some(Self::Mouse { from, to }),
            Input::Audio(level) => Some(Self::Sound { level: *level, from, to }),
            _ => None,
        }
    }

    pub(super) fn binding(&self) -> Binding {
        let four = |numbers: &[f64]| std::array::from_fn(|at| numbers.get(at).map_or(0.0, |it| *it as f32));
        let (input, from, to) = match self {
            Self::Clock { rate } => return Binding::Input { input: Input::Time, scale: four(rate), offset: [0.0; 4] },
            Self::Mouse { from, to } => (Input::MouseCentred, from, to),
            Self::Sound { level, from, to } => (Input::Audio(*level), from, to),
        };
        let span: Vec<_> = from.iter().zip(to).map(|(from, to)| to - from).collect();
        Binding::Input { input, scale: four(&span), offset: four(from) }
    }
}

/// It is stored in this form, so a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tuning {
    pub paths: Vec<PathBuf>,
    /// Of a folder: which of the things in it is run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Vec<PathBuf>>,
    /// By their controls' names.
    pub values: BTreeMap<String, Tuned>,
    /// Until 0.3.0, objects that gave a uniform one value had one control, and no value went into a file.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_own_controls: bool,
    /// Values that a text has had since this version of the files, until a plan of that text has been drawn.
    #[serde(skip)]
    pub written: BTreeMap<String, (Tuned, u64)>,
    pub tempo: Tempo,
    /// These six take the place of the options of the same names.
    pub textures: BTreeMap<String, PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audio: Option<PathBuf>,
    pub mesh: Option<String>,
    pub dialect: Option<String>,
    pub choice: usize,
    pub on_grass: bool,
    /// Its shaders took the engine down, and have not run since.
    pub crashed: bool,
}

impl Tuning {
    /// What is built.
    pub fn main_paths(&self) -> &Vec<PathBuf> {
        self.entry.as_ref().unwrap_or(&self.paths)
    }

    pub(super) fn main_paths_mut(&mut self) -> &mut Vec<PathBuf> {
        self.entry.as_mut().unwrap_or(&mut self.paths)
    }

    /// What the command line says now counts for more than what was set last time.
    pub(super) fn give_way_to(&mut self, given: &Options) {
        self.values.retain(|name, _| given.set.iter().all(|(set, _)| set != uniform_of(name)));
        self.audio.take_if(|file| !file.exists() || given.audio.is_some());
        let is_there = |file: &PathBuf| file.exists() || file.as_os_str() == Options::CHOSEN_AUDIO;
        self.textures.retain(|name, file| is_there(file) && given.textures.iter().all(|(set, _)| set != name));
        if given.mesh.is_some() {
            self.mesh = None;
        }
        if given.dialect.is_some() {
            self.dialect = given.dialect.clone();
        }
        if given.choice != 0 {
            self.choice = given.choice;
        }
        self.on_grass |= given.on_grass;
    }

    /// The command line's options, with all of this that a build depends on.
    pub(super) fn options(&self, given: &Options) -> Options {
        let switches = self.values.iter().filter(|(_, tuned)| tuned.rebuilds);
        let ties = self.values.iter().filter_map(|(name, tuned)| Some((name.clone(), tuned.tie.as_ref()?.binding())));
        let mut textures = given.textures.clone();
        textures.retain(|(name, _)| !self.textures.contains_key(name));
        textures.extend(self.textures.clone());
        Options {
            tuned: switches.map(|(name, tuned)| (name.clone(), tuned.value.clone())).collect(),
            tied: ties.collect(),
            textures,
            audio: self.audio.clone().or_else(|| given.audio.clone()),
            mesh: self.mesh.clone().or_else(|| given.mesh.clone()),
            dialect: self.dialect.clone(),
            choice: self.choice,
            on_grass: self.on_grass,
            ..given.clone()
        }
    }

    /// The values that no text has.
    pub(super) fn unwritten(&self) -> impl Iterator<Item = (String, Vec<f64>)> {
        let untied = self.values.iter().filter(|(_, tuned)| tuned.tie.is_none());
        untied.map(|(name, tuned)| (name.clone(), tuned.value.clone()))
    }

    /// The values that the engine is given by name, over whatever its plan says.
    pub(super) fn untied(&self) -> impl Iterator<Item = (String, Vec<f64>)> {
        let written = self.written.iter().filter(|(name, it)| it.0.tie.is_none() && !self.values.contains_key(*name));
        written.map(|(name, (tuned, _))| (name.clone(), tuned.value.clone())).chain(self.unwritten())
    }

    /// Whether this version of the files came of writing a value that the picture shows already.
    pub(super) fn is_shown_ahead(&self, version: u64) -> bool {
        self.written.values().any(|(_, since)| *since == version)
    }

    /// For a new capture, whose defaults are the page's values of the moment. What the user has tuned stays.
    pub(super) fn adopt_defaults(&mut self, build: &Build) {
        for control in &build.controls {
            if let Some(tuned) = self.values.get_mut(&control.name) {
                tuned.default = control.value();
            }
        }
    }

    /// A default that was edited must show, and not hide behind what its slider last said. A uniform that is gone
    /// may come back, so it keeps its value.
    pub(super) fn follow_defaults(&mut self, build: &Build) {
        if !self.has_own_controls {
            return;
        }
        for control in &build.controls {
            match self.values.get_mut(&control.name) {
                // The edit was the slider's own.
                Some(tuned) if self.written.contains_key(&control.name) => tuned.default = control.value(),
                Some(tuned) if !tuned.has_default_of(control) => _ = self.values.remove(&control.name),
                _ => {}
            }
        }
    }
}
