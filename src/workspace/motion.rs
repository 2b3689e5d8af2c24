//! Keys, the scene's camera and presets, as the window changes them. Each change is an edit to the scene's text.

use super::previews::Previews;
use super::scenes::{self, SceneError};
use super::{Analysis, Workspace, file_name};
use crate::plan::Ease;
use crate::scene::VERSION;
use crate::scene::edit::{Address, Edit, Outline};
use crate::scene::tracks::Tracks;
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;

/// Something that can have keys.
#[derive(Clone)]
pub enum Keyable {
    /// By its index among the build's controls.
    Control(Arc<Analysis>, usize),
    /// A field of the scene, such as an object's `position`.
    Field(Address),
}

pub enum MotionCommand {
    /// Gives a value that has keys this one at the clock's time. Those with the same `gesture` are one undo step.
    Set {
        target: Keyable,
        value: Vec<f64>,
        gesture: Option<u64>,
    },
    /// Sets a key at the clock's time, or deletes the one that is there.
    ToggleKey {
        target: Keyable,
        value: Vec<f64>,
    },
    /// Changes the key that each of these has at a time.
    Change {
        tracks: Vec<Address>,
        time: f64,
        change: KeyChange,
    },
    /// Makes the present view the scene's camera. With `key`, or where the camera has keys, at the clock's time.
    KeepView {
        key: bool,
    },
    Turntable,
    Preset(PresetCommand),
}

#[derive(Clone, Copy)]
pub enum KeyChange {
    Move(f64),
    Ease(Ease),
    /// Of all the keys of its value.
    Loop(bool),
    Delete,
}

pub enum PresetCommand {
    /// A new one, of the present values.
    Save(String),
    /// Gives one the present values.
    Update(String),
    Apply(Option<String>),
    Rename(String, String),
    Delete(String),
}

#[derive(Debug, thiserror::Error)]
pub(super) enum MotionError {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("This picture has no camera: it draws no mesh.")]
    NoCamera,
    #[error("A capture's camera is its page's. A turntable can still go round it.")]
    CapturedCamera,
    #[error("A preset holds the values of sliders, and here are none.")]
    NoValues,
    #[error("These are more values than the {0} that a preset holds.")]
    TooManyValues(usize),
    #[error("A preset needs a name.")]
    NoName,
    #[error("There is a preset called {0} already.")]
    NameTaken(String),
}

/// A line for the user, if there is one.
pub(super) type Outcome = Result<Option<String>, MotionError>;

pub(super) struct Motion {
    /// Of the scene's text as it is, and as it was built. The window asks in every frame.
    tracks: Mutex<Vec<(Arc<str>, Arc<Tracks>)>>,
    /// The version of the files from which the scene's camera has the view that the user's orbit gives until then.
    pub view_kept_at: Option<u64>,
    pub previews: Previews,
}

impl Motion {
    /// `binary` draws the thumbnails.
    pub fn new(binary: PathBuf) -> Self {
        Self { tracks: Mutex::default(), view_kept_at: None, previews: Previews::new(binary) }
    }

    pub fn tracks_of(&self, text: Arc<str>) -> Arc<Tracks> {
        const KEPT: usize = 3;
        let mut known = self.tracks.lock();
        let found = known.iter().position(|(it, _)| Arc::ptr_eq(it, &text)).map(|at| known.remove(at).1);
        let tracks = found.unwrap_or_else(|| Tracks::of(&text).into());
        known.insert(0, (text, tracks.clone()));
        known.truncate(KEPT);
        tracks
    }
}

impl Workspace {
    /// Of the scene's text as it is now.
    pub fn tracks(&self) -> Arc<Tracks> {
        self.scene().map(|(_, text)| self.motion.tracks_of(text)).unwrap_or_default()
    }

    /// Gives a line for the user, if there is one.
    pub(super) fn apply_motion(&mut self, command: MotionCommand) -> Option<String> {
        let had_scene = self.scene().is_some();
        let outcome = match command {
            MotionCommand::Set { target, value, gesture } => self.set_key(&target, &value, gesture),
            MotionCommand::ToggleKey { target, value } => self.toggle_key(&target, &value),
            MotionCommand::Change { tracks, time, change } => self.change_keys(&tracks, time, change),
            MotionCommand::KeepView { key } => self.keep_view(key),
            MotionCommand::Turntable => self.make_turntable(),
            MotionCommand::Preset(command) => self.apply_preset(command),
        };
        let made = self.scene().filter(|_| !had_scene).map(|(scene, _)| format!("Made {}.", file_name(scene)));
        match outcome {
            Ok(message) => made.into_iter().chain(message).reduce(|made, message| format!("{made} {message}")),
            Err(error) => Some(error.to_string()),
        }
    }

    /// Call it after any number of commands and events.
    pub(super) fn follow_motion(&mut self) {
        self.follow_kept_view();
        self.preview_presets();
    }

    /// Makes a scene if there is none. It is marked as of this format, so that an older Fescue says why it cannot open it.
    pub(super) fn edit_motion(&mut self, mut edits: Vec<Edit>, gesture: Option<u64>) -> Result<(), SceneError> {
        let version = Address::root().field("version");
        let stated = self.scene().and_then(|(_, text)| Outline::new(&text)?.numbers(&version));
        if stated.is_some_and(|stated| stated[..] < [f64::from(VERSION)][..]) {
            edits.push(Edit::Set(version, VERSION.to_string()));
        }
        scenes::edit(&mut self.project, &mut self.documents, &edits, gesture).map(drop)
    }
}
