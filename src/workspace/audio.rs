//! What the picture hears: the project's sound file, or a device that the user has turned on.
//!
//! A device is no part of any project, so opening one never turns it on or off.

use super::assets::{edit_scene, objects_of};
use super::project::Project;
use super::{Documents, Workspace, file_name};
use crate::build::{Build, Control, Options};
use crate::media::{self, Clip, Device, Live, Recorder, Waveform};
use crate::plan::AssetFile;
use crate::scene::edit::{self, Address, Edit, Outline};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub enum AudioCommand {
    /// Gives the project a sound file, or takes its own away. Either ends a recording.
    File(Option<PathBuf>),
    Record(Option<Device>),
    /// Makes a sampler read the sound, by its control's name.
    GiveTo(String),
}

pub struct Decoded {
    pub clip: Arc<Clip>,
    pub waveform: Waveform,
}

/// A file, which a thread of its own decodes.
pub struct AudioFile {
    pub file: AssetFile,
    decoded: Arc<OnceLock<Result<Decoded, media::Error>>>,
}

impl AudioFile {
    fn open(file: &AssetFile) -> Self {
        let opened = Self { file: file.clone(), decoded: Arc::default() };
        let (file, decoded) = (file.clone(), opened.decoded.clone());
        std::thread::spawn(move || {
            decoded.get_or_init(|| Clip::open(&file).map(|clip| Decoded { waveform: Waveform::of(&clip), clip }));
        });
        opened
    }

    /// `None` until it is known.
    pub fn outcome(&self) -> Option<&Result<Decoded, media::Error>> {
        self.decoded.get()
    }
}

#[derive(Default)]
pub struct Audio {
    file: Option<AudioFile>,
    recorder: Option<Recorder>,
    /// The clock's last tick, and where the recording stood then.
    stamp: Option<(u32, i64)>,
    /// Whether the newest plan has an audio input.
    is_heard: bool,
}

impl Audio {
    pub fn file(&self) -> Option<&AudioFile> {
        self.file.as_ref()
    }

    pub fn decoded(&self) -> Option<&Decoded> {
        self.file.as_ref()?.outcome()?.as_ref().ok()
    }

    pub fn clip(&self) -> Option<&Arc<Clip>> {
        Some(&self.decoded()?.clip)
    }

    pub fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref()
    }

    pub fn is_heard(&self) -> bool {
        self.is_heard
    }

    pub(super) fn live(&self, time: f64) -> Option<Live> {
        Some(self.recorder.as_ref()?.ring().live(time, self.stamp?.1))
    }

    /// What outlasts a project.
    pub(super) fn hand_on(&mut self) -> Self {
        Self { recorder: self.recorder.take(), ..Self::default() }
    }
}

impl Workspace {
    pub fn audio(&self) -> &Audio {
        &self.project.audio
    }

    /// Gives a line for the user, if there is one.
    pub(super) fn apply_audio(&mut self, command: AudioCommand) -> Option<String> {
        let (project, documents) = (&mut self.project, &mut self.documents);
        match command {
            AudioCommand::File(file) => Some(set_file(file.as_deref(), project, documents)),
            AudioCommand::Record(device) => {
                project.audio.recorder = None;
                project.audio.stamp = None;
                let started = Recorder::start(device?).map(|recorder| project.audio.recorder = Some(recorder));
                started.err().map(|error| format!("Nothing can be recorded: {error}."))
            }
            AudioCommand::GiveTo(sampler) => {
                let build = project.plans.analysis()?.clone();
                let sampler = build.control(&sampler)?;
                Some(give_to(&build, sampler, project, documents))
            }
        }
    }

    pub(super) fn follow_audio(&mut self) {
        let Project { audio, plans, clock, .. } = &mut self.project;
        // Through an error, the sound stays that of the picture that is still shown.
        let plan = plans.newest_runnable().and_then(|entry| entry.prepared.as_ref()).map(|prepared| &prepared.plan);
        let wanted = plan.and_then(|plan| plan.audio.as_ref());
        if audio.file.as_ref().map(|open| &open.file) != wanted {
            audio.file = wanted.map(AudioFile::open);
        }
        audio.is_heard = plan.is_some_and(|plan| plan.hears());
        clock.has_sound = wanted.is_some();
        if let Some(recorder) = &audio.recorder {
            recorder.hold(clock.paused);
            if audio.stamp.is_none_or(|(ticks, _)| ticks != clock.ticks) {
                audio.stamp = Some((clock.ticks, recorder.ring().written()));
            }
        }
    }
}

/// In the scene's text if there is one, and in the tuning if not. Gives a line for the user.
pub(super) fn set_file(file: Option<&Path>, project: &mut Project, documents: &mut Documents) -> String {
    let Some(build) = project.plans.analysis().filter(|it| !it.documents.is_empty()).cloned() else {
        return "Open a shader first: a sound goes with the one that is open.".into();
    };
    project.audio.recorder = None;
    project.options.audio = None;
    let edits = |scene: &Path, _: &Outline| {
        let field = Address::root().field("audio");
        match file {
            Some(file) => vec![Edit::Set(field, edit::quoted(&edit::file_name(scene, file)))],
            None => vec![Edit::Remove(field)],
        }
    };
    project.tuning.audio = if edit_scene(&build, documents, edits) { None } else { file.map(Path::to_owned) };
    match file {
        Some(file) => format!("The sound is now {}.", file_name(file)),
        None => "The project has no sound file now.".into(),
    }
}

/// Gives a line for the user.
fn give_to(build: &Build, sampler: &Control, project: &mut Project, documents: &mut Documents) -> String {
    let texture = crate::scene::audio_texture_text(build.audio_texture_for(&sampler.variable));
    let edits = |_: &Path, _: &Outline| {
        let set = |object: Address| Edit::Set(object.field("textures").key(&sampler.variable), texture.clone());
        objects_of(build, sampler).into_iter().map(set).collect()
    };
    if !edit_scene(build, documents, edits) {
        project.tuning.textures.insert(sampler.variable.clone(), Options::CHOSEN_AUDIO.into());
    }
    format!("{} now reads the sound.", sampler.label)
}
