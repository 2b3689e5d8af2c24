//! What to export, checked and made into plain data.

use super::formats::Writer;
use super::frames::{Frames, straightened};
use super::names::Pattern;
use super::output::Outputs;
use super::tiles::Canvas;
use super::{Error, Format, Kind, Outcome, Progress, outside, process, soundtrack, tiles};
use crate::build::{Build, Prepared, Probe, Variant};
use crate::engine::{DrawnStill, Engine, Inputs, Look, Show, Still, View};
use crate::plan::{Fault, Plan};
use crate::source::{LineIndex, Place};
use image::RgbaImage;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::path::PathBuf;

/// The longest side of a picture, in pixels.
pub const SIDE_LIMIT: u32 = 16_384;
/// The most frames in one job.
const FRAME_LIMIT: u32 = 1_000_000;
/// Assets of so many bytes take about as long to load as a process takes to start OpenGL.
const SLOW_TO_LOAD: u64 = 1 << 20;
pub const SUPERSAMPLE_LIMIT: u32 = 8;
/// Of a picture, where neither the user nor the scene gives one.
pub const USUAL_SIZE: [u32; 2] = [1280, 720];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// A [`Format::name`].
    pub format: String,
    /// For a sequence, its name holds a pattern such as `%04d`.
    pub output: PathBuf,
    /// The size, a still's time, the values and the camera.
    pub inputs: Inputs,
    /// `None` for a still.
    pub frames: Option<Range<u32>>,
    /// Frames a second. A still of a scene with feedback is reached at this rate too.
    pub rate: f64,
    pub alpha: bool,
    /// Samples along each side of a pixel.
    pub supersample: u32,
    /// The side of a tile. `None` splits only what is too large to draw whole.
    pub tile: Option<u32>,
    /// 1 to 100, for the formats that lose detail.
    pub quality: u8,
    /// For a buffer or a probe.
    pub look: Look,
}

impl Settings {
    pub const QUALITY: u8 = 90;

    /// One opaque picture.
    pub fn new(format: &Format, output: PathBuf, inputs: Inputs) -> Self {
        Self {
            format: format.name.into(),
            output,
            inputs,
            frames: None,
            rate: format.usual_rate,
            alpha: false,
            supersample: 1,
            tile: None,
            quality: Self::QUALITY,
            look: Look::default(),
        }
    }

    /// Finds what is wrong before any work is done. The error is a [`Error::Usage`] message.
    pub fn check(&self) -> Result<(), String> {
        let format = Format::named(&self.format)?;
        let pattern = Pattern::within(&self.output);
        let title = format.title;
        let problem = match (&self.frames, format.kind()) {
            _ if self.output.file_name().is_none() => "the output needs a file name".into(),
            _ if self.alpha && !format.has_alpha => format!("{title} holds no alpha"),
            (Some(frames), _) if frames.is_empty() => {
                format!("{frames:?} holds no frame: the last number is left out")
            }
            (Some(frames), _) if frames.len() > FRAME_LIMIT as usize => {
                format!("{} frames are more than the limit of {FRAME_LIMIT}", frames.len())
            }
            (Some(frames), Kind::Still) if frames.len() > 1 && pattern.is_none() => {
                format!(
                    "a sequence needs a place for the number in its file name, as in f%04d.{}",
                    format.extensions[0]
                )
            }
            (None, Kind::Still) if pattern.is_some_and(|pattern| pattern.is_padded()) => {
                "that name is for a sequence, which needs --frames A..B".into()
            }
            (None, Kind::Video) => format!("{title} needs --frames A..B"),
            _ => return Ok(()),
        };
        Err(problem)
    }

    /// Every file that is to be written.
    pub fn outputs(&self) -> impl Iterator<Item = PathBuf> {
        let is_still = Format::named(&self.format).is_ok_and(|format| format.kind() == Kind::Still);
        self.numbers().take(if is_still { usize::MAX } else { 1 }).map(move |number| match is_still {
            true => self.output_for(number),
            false => self.output.clone(),
        })
    }

    fn output_for(&self, number: u32) -> PathBuf {
        let pattern = Pattern::within(&self.output).filter(|_| self.frames.is_some());
        pattern.map_or_else(|| self.output.clone(), |pattern| pattern.path(number))
    }

    /// The size at which the shaders draw.
    pub(super) fn drawn_size(&self) -> [u32; 2] {
        self.inputs.size.map(|side| side * self.supersample)
    }

    /// A still counts as frame 0.
    pub(super) fn numbers(&self) -> Range<u32> {
        self.frames.clone().unwrap_or(0..1)
    }

    pub(super) fn inputs_at(&self, number: u32) -> Inputs {
        // What is being recorded now has nothing to do with a video's own times.
        let live = self.inputs.live.clone().filter(|_| self.frames.is_none());
        let Inputs { size, time, delta, frame, date, .. } = match self.frames {
            Some(_) => Inputs::at_frame(self.drawn_size(), number, self.rate),
            None => Inputs::at_time(self.drawn_size(), self.inputs.time, self.rate),
        };
        Inputs { size, time, delta, frame, date, live, ..self.inputs.clone() }
    }
}

/// What the picture is of.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Shown {
    #[default]
    Colour,
    /// An index into the plan's buffers.
    Buffer(usize),
    Probe(Probe),
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub(super) settings: Settings,
    pub(super) plan: Plan,
    /// The sound shader's own plan, for a format that has sound.
    pub(super) sound: Option<Plan>,
    pub(super) view: View,
    /// What a page or a listing calls itself.
    pub(super) title: String,
    /// Where the code first relies on points of more than one pixel, as `a.vert:5`.
    pub(super) sized_points: Option<String>,
    /// The files that it must not overwrite.
    inputs: Vec<PathBuf>,
    /// What the format leaves out.
    remarks: Vec<String>,
}

impl Job {
    /// The second result explains the job's faults.
    pub fn new(
        build: &Build,
        shown: &Shown,
        muted: &[Place],
        mut settings: Settings,
    ) -> Result<(Self, Prepared), Error> {
        settings.check().map_err(Error::Usage)?;
        let format = Format::named(&settings.format)?;
        let draws = matches!(format.kind(), Kind::Still | Kind::Video);
        // A page runs by itself, on a visitor's machine, so it keeps the loop guard.
        let unguarded = format.kind() == Kind::Code && !format.embeds_assets;
        let shown = if draws { shown } else { &Shown::Colour };
        if *shown != Shown::Colour || !draws {
            // Values are exact, and their picture is opaque.
            settings.supersample = 1;
            settings.alpha = false;
        }
        let probes = if let Shown::Probe(probe) = shown { vec![probe.clone()] } else { Vec::new() };
        let tiled = draws && tiles::are_needed(&settings);
        let supersample = Some(settings.supersample);
        let variant = Variant { probes, muted: muted.to_vec(), tiled, unguarded, supersample, ..Variant::default() };
        let prepared = build.prepare(&variant).ok_or_else(|| "the shaders have errors".to_owned())?;
        let show = match shown {
            Shown::Colour => Show::Colour,
            Shown::Buffer(index) => Show::Buffer(*index),
            Shown::Probe(_) => Show::Value(prepared.readings[0].clone()?),
        };
        let mut plan = prepared.plan.clone();
        if settings.alpha {
            plan.let_alpha_through();
        }
        let view = View { show, look: settings.look };
        let inputs = build.dependencies.iter().cloned().chain(outside::assets(&plan)).collect();
        let (sound, remarks) = (plan.sound_alone().filter(|_| format.has_sound), left_out(&plan, format, &settings));
        let is_sound_heard = draws && plan.hears() && plan.audio.is_none();
        if !(is_sound_heard || show.is_sound(&plan) || plan.shows_wave()) {
            plan.remove_sound();
        }
        let (title, sized_points) = (title(build), sized_points(build));
        let job = Self { settings, plan, sound, view, title, sized_points, inputs, remarks };
        if format.kind() == Kind::Sound && !job.has_sound() {
            return Err("there is no sound to write: no shader has a `mainSound`".to_owned().into());
        }
        Ok((job, prepared))
    }

    /// Does the work in this process, and waits for it.
    pub fn run(&self, progress: &dyn Fn(Progress)) -> Outcome {
        self.run_loaded(&mut Engine::with(self.plan.clone()).map_err(String::from)?, progress)
    }

    /// With an engine whose programs may be compiled already.
    pub fn run_in(&self, engine: &mut Engine, progress: &dyn Fn(Progress)) -> Outcome {
        engine.load(self.plan.clone());
        self.run_loaded(engine, progress)
    }

    /// Writes a lone picture that `draw` makes, in an engine that has the job's assets loaded already. `None` where that
    /// would save little or cannot be done: the job is then still to be run, which also finds its faults.
    pub fn run_beside(&self, draw: impl FnOnce(Still) -> Option<DrawnStill>) -> Option<Outcome> {
        let settings = &self.settings;
        let Writer::Still { floats: false, encode } = Format::named(&settings.format).ok()?.writer else { return None };
        let asset_bytes: u64 =
            outside::assets(&self.plan).iter().filter_map(|it| Some(it.metadata().ok()?.len())).sum();
        if settings.frames.is_some() || tiles::are_needed(settings) || asset_bytes < SLOW_TO_LOAD {
            return None;
        }
        let drawn = draw(Still { plan: self.plan.clone(), inputs: settings.inputs_at(0), view: self.view })?;
        let picture = RgbaImage::from_raw(drawn.size[0], drawn.size[1], drawn.bytes)?;
        let mut canvas = Canvas::new(self);
        let written = canvas.add(tiles::split(self)[0], picture.into()).and_then(|()| {
            let picture =
                if settings.alpha && self.is_premultiplied() { straightened(canvas.take()) } else { canvas.take() };
            Outputs::new(&self.inputs).write(&settings.output, |file| encode(picture, settings, file))
        });
        Some(written.map(|()| drawn.notes))
    }

    fn run_loaded(&self, engine: &mut Engine, progress: &dyn Fn(Progress)) -> Outcome {
        let (format, settings) = (Format::named(&self.settings.format)?, &self.settings);
        let outputs = Outputs::new(&self.inputs);
        settings.outputs().try_for_each(|path| outputs.check(&path).map(drop))?;
        let remarks = match format.writer {
            Writer::Still { floats, encode } => {
                Frames::new(self, engine, progress).share(floats, |number, picture| {
                    outputs.write(&settings.output_for(number), |file| encode(picture, settings, file))
                })?;
                Vec::new()
            }
            Writer::Video(record) => {
                let staged = outputs.stage(&settings.output)?;
                let (mut remarks, mut track) = (Vec::new(), None);
                if format.has_sound && self.has_sound() {
                    // It is never committed, and so goes when the video is done.
                    remarks = soundtrack::write(self, engine, track.insert(outputs.stage(&settings.output)?), &|_| {})?;
                    engine.load(self.plan.clone());
                }
                let mut frames = Frames::new(self, engine, progress);
                frames.soundtrack = track.as_ref().map(|track| &*track.temporary);
                remarks.extend(record(&mut frames, settings, &staged)?);
                staged.commit()?;
                remarks
            }
            Writer::Sound => {
                let staged = outputs.stage(&settings.output)?;
                let remarks = soundtrack::write(self, engine, &staged, progress)?;
                staged.commit()?;
                remarks
            }
            Writer::Code(translate) => {
                // The driver decides what is valid, and words the errors best.
                let faults = engine.check();
                if !faults.iter().all(Fault::is_note) {
                    return Err(faults.into());
                }
                let (bytes, remarks) = process::contain(|| translate(self))?;
                outputs.write(&settings.output, |file| std::io::Write::write_all(file, &bytes))?;
                remarks
            }
        };
        let remarks = self.remarks.iter().cloned().chain(remarks);
        Ok(engine.notes().into_iter().chain(remarks.map(|message| Fault::Note { message })).collect())
    }

    /// Blending over nothing leaves colours multiplied by their alpha.
    pub(super) fn is_premultiplied(&self) -> bool {
        self.plan.blends_picture()
    }
}

fn left_out(plan: &Plan, format: &Format, settings: &Settings) -> Vec<String> {
    let has_camera_frame = settings.inputs.camera.is_some() && format.kind() != Kind::Code;
    let reads_camera = plan.reads_camera() && format.kind() != Kind::Sound;
    let remarks = [
        (
            format.embeds_assets && plan.sound.is_some(),
            "a page has no sound shader; write a WAV file, and give that to --audio",
        ),
        (format.embeds_assets && plan.plays_video(), "a page has only the first frame of a video"),
        (reads_camera && !has_camera_frame, "the camera is read only in the window, so a stand-in takes its place"),
        (reads_camera && has_camera_frame && settings.frames.is_some(), "every frame has the same camera picture"),
    ];
    remarks.into_iter().filter(|(is_so, _)| *is_so).map(|(_, remark)| remark.to_owned()).collect()
}

fn sized_points(build: &Build) -> Option<String> {
    let place = build.units().find_map(|unit| {
        let mut uses =
            (0..unit.code.tokens.len()).filter(|at| matches!(unit.text(*at), "gl_PointSize" | "gl_PointCoord"));
        uses.find_map(|token| unit.blame(token))
    })?;
    let (line, _) = LineIndex::new(build.text_ref(&place.path)?).position(place.range.start);
    Some(format!("{}:{line}", place.path.display()))
}

/// What to call a project: its scene's folder, or its first file.
pub fn title(build: &Build) -> String {
    let folder = build.scene.as_ref().and_then(|scene| Some(crate::project::absolute(scene).parent()?.to_owned()));
    let name = folder.as_ref().map_or_else(|| build.documents.first()?.file_stem(), |folder| folder.file_name());
    name.unwrap_or_default().to_string_lossy().trim_start_matches("example:").into()
}
