//! The top of a scene: its version, passes, camera and lights.

use super::keys::{self, START};
use super::syntax::{self, Mistake, Node};
use super::value::{Fields, Result};
use super::{Page, Presets, Scene, Shaders, VERSION, asset_file, buffers_of, likely_file, no_such_file};
use crate::asset::limits::IMAGE_SIDE;
use crate::plan::{AssetFile, Buffer, BufferSize, ClearMotion, Curve, Draw, Pass, Plan, vector_of};
use crate::source::{Diagnostic, Files, Place, normalize};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

const SCENE_FIELDS: &[&str] = &[
    "version",
    "objects",
    "passes",
    "background",
    "camera",
    "lights",
    "ambient",
    "buffers",
    "size",
    "ordered",
    "page",
    "notes",
    "presets",
    "preset",
    "controllers",
    "include",
    "audio",
    "storage",
    "sound",
];
const PASS_FIELDS: &[&str] = &["buffer", "objects", "bits", "size", "clear", "repeat"];
const MOST_REPEATS: u32 = 64;
pub const MOST_DRAWS: usize = 16_384;

pub struct Reader<'a> {
    path: &'a Path,
    pub text: &'a str,
    files: &'a dyn Files,
    named_files: Vec<PathBuf>,
    pub buffers: Vec<Buffer>,
    /// The latest object of each name, for others to be like.
    pub named: FxHashMap<String, Draw<Shaders>>,
    page: Option<Page>,
    sound: Option<PathBuf>,
    include_folders: Vec<PathBuf>,
    presets: Presets,
    mappings: Vec<crate::controller::Mapping>,
    pub notes: Vec<Diagnostic>,
    /// Each object is read even where another is wrong.
    mistakes: Vec<Mistake>,
}

pub fn read(path: &Path, text: &str, preset: Option<&str>, files: &dyn Files) -> Scene {
    let mut reader = Reader {
        path,
        text,
        files,
        named_files: Vec::new(),
        buffers: Vec::new(),
        named: FxHashMap::default(),
        page: None,
        sound: None,
        include_folders: Vec::new(),
        presets: Presets::default(),
        mappings: Vec::new(),
        notes: Vec::new(),
        mistakes: Vec::new(),
    };
    let outcome = syntax::parse(text).and_then(|root| reader.scene(&root, preset));
    let plan = reader.note(outcome);
    let diagnostic = |mistake: &Mistake| {
        let diagnostic = Diagnostic::error(&mistake.message).at(reader.place(&mistake.range));
        match &mistake.fix {
            Some(text) => diagnostic.with_fix(format!("Write {text}"), text),
            None => diagnostic,
        }
    };
    let mut diagnostics: Vec<_> = reader.mistakes.iter().map(diagnostic).collect();
    diagnostics.sort_by_key(|diagnostic| diagnostic.place.as_ref().map(|place| place.range.start));
    let plan = plan.filter(|_| diagnostics.is_empty());
    diagnostics.append(&mut reader.notes);
    let unknown = reader.mistakes.drain(..).filter(|it| !it.choices.is_empty());
    let choices = unknown.map(|it| (it.range.start, it.choices)).collect();
    let Reader { named_files: files, sound, page, presets, mappings, include_folders, .. } = reader;
    Scene { plan, diagnostics, choices, files, sound, page, presets, mappings, include_folders }
}

impl Reader<'_> {
    pub fn place(&self, range: &Range<usize>) -> Place {
        Place::new(self.path, range.clone())
    }

    /// A file that must exist, named relative to the scene.
    pub fn file(&mut self, node: &Node) -> Result<AssetFile> {
        self.file_named(node, node.text()?)
    }

    pub fn is_file(&self, written: &str) -> bool {
        self.files.stamp(&self.path_of(written)).is_some()
    }

    fn path_of(&self, written: &str) -> PathBuf {
        if crate::source::is_example(Path::new(written)) {
            return written.into();
        }
        normalize(&self.path.with_file_name("").join(written.replace('\\', "/")))
    }

    /// `name` is the start of the node's text.
    pub fn file_named(&mut self, node: &Node, name: &str) -> Result<AssetFile> {
        let rest = &node.text()?[name.len()..];
        let written = name.replace('\\', "/");
        let path = self.path_of(name);
        for named in [path.clone()].into_iter().chain(buffers_of(&path, self.files)) {
            if !self.named_files.contains(&named) {
                self.named_files.push(named);
            }
        }
        asset_file(&path, self.files).map_err(|_| {
            let likely = likely_file(&path, self.files);
            let folder = written.rfind('/').map_or("", |slash| &written[..=slash]);
            let fix = likely.as_ref().map(|name| super::edit::quoted(&format!("{folder}{name}{rest}")));
            Mistake { fix, ..node.wrong(no_such_file(Path::new(&written), likely.as_deref())) }
        })
    }

    fn note<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    fn scene(&mut self, root: &Node, preset: Option<&str>) -> Result<Plan<Shaders>> {
        // The version comes first: a newer scene's fields would look like slips.
        if let Some(version) = root.field("version") {
            let format = version.whole(1..=u32::MAX)?;
            if format > VERSION {
                let message =
                    format!("this scene has format {format}, and this Fescue reads up to {VERSION}: update Fescue");
                return Err(version.wrong(message));
            }
        }
        let fields = root.fields("a scene", SCENE_FIELDS)?;
        self.page = fields.get("page", |page| self.page(page))?;
        let folders = fields.node("include").map_or(&[][..], Node::items).iter();
        self.include_folders = folders.map(|folder| Ok(self.path_of(folder.text()?))).collect::<Result<_>>()?;
        for note in fields.node("notes").map_or(&[][..], Node::items) {
            self.notes.push(Diagnostic::note(note.text()?).at(self.place(&note.range)));
        }
        fields.get("buffers", |buffers| self.described_buffers(buffers))?;
        let passes = fields.node("passes").map_or(&[][..], Node::items);
        let passes = passes.iter().map(|pass| pass.fields("a pass", PASS_FIELDS)).collect::<Result<Vec<_>>>()?;
        // A pass may read a buffer that a later one writes.
        let targets = passes.iter().map(|pass| self.targets(pass)).collect::<Result<Vec<_>>>()?;

        let mut plan = Plan { passes: Vec::new(), buffers: self.buffers.clone(), ..Plan::single(Vec::new()) };
        plan.storage = fields.or("storage", Vec::new(), super::staging::storage)?;
        let mut drawn = 0;
        for (pass, targets) in passes.iter().zip(targets) {
            let clear = match pass.node("clear") {
                Some(off) if off.is_off() => None,
                Some(colour) => Some(clear_colour(colour, &targets, &mut plan)?),
                None => Some([0.0; 4]),
            };
            let repeat = pass.or("repeat", 1, |repeat| repeat.whole(1..=MOST_REPEATS))? as usize;
            let is_fixed = targets.first().is_some_and(|it| matches!(self.buffers[*it].size, BufferSize::Pixels(..)));
            let objects = pass.need("objects");
            // A pass may do nothing but clear.
            let only_clears = pass.node("clear").is_some() && !objects.as_ref().is_ok_and(|it| !it.items().is_empty());
            let draws = if only_clears { Vec::new() } else { self.draws(objects?, is_fixed, repeat, &mut drawn)? };
            plan.passes.extend(std::iter::repeat_n(Pass { targets, clear, draws }, repeat));
        }
        let draws = self.draws(fields.need("objects")?, false, 1, &mut drawn)?;
        let background = fields.or("background", [0.0, 0.0, 0.0, 1.0], |it| clear_colour(it, &[], &mut plan))?;
        plan.passes.push(Pass { targets: Vec::new(), clear: Some(background), draws });
        surroundings(&fields, &mut plan)?;
        self.presets = self.read_presets(&fields, preset, &mut plan)?;
        self.mappings = fields.or("controllers", Vec::new(), |all| self.read_mappings(all))?;
        plan.draws_mut().for_each(keys::set_aside);
        plan.size = fields.get("size", |size| size.several(|side| side.whole(1..=IMAGE_SIDE)))?;
        plan.audio = fields.get("audio", |file| self.file(file))?;
        self.sound = fields.get("sound", |file| self.file(file))?.map(|file| file.path);
        let ordered = fields.or("ordered", false, Node::flag)?;
        plan.draws_mut().for_each(|draw| draw.shaders.stated.order = ordered);
        Ok(plan)
    }

    fn page(&self, node: &Node) -> Result<Page> {
        let fields = node.fields_or_first("the page", &["address", "root", "wait"])?;
        Ok(Page {
            address: fields.need("address")?.text()?.into(),
            root: fields.get("root", Node::text)?.map(|root| normalize(&self.path.with_file_name("").join(root))),
            wait: fields.get("wait", |wait| wait.number_in(0.0..=3600.0))?,
        })
    }

    /// `is_fixed` tells whether their target has a size in pixels.
    fn draws(
        &mut self,
        objects: &Node,
        is_fixed: bool,
        repeat: usize,
        drawn: &mut usize,
    ) -> Result<Vec<Draw<Shaders>>> {
        *drawn += objects.items().len() * repeat;
        if objects.items().is_empty() {
            return Err(objects.wrong("there is nothing to draw: add an object, such as (fragment: \"a.frag\")"));
        } else if *drawn > MOST_DRAWS {
            return Err(objects.items()[0].wrong(format!("the scene has more draws than the limit of {MOST_DRAWS}")));
        }
        let mut draws = Vec::new();
        for object in objects.items() {
            let draw = match object.field("viewport").or(object.field("scissor")) {
                Some(pixels) if !is_fixed => Err(pixels.wrong("this needs a pass whose `size` is in pixels")),
                _ => self.object_in_parts(object),
            };
            draws.extend(self.note(draw).into_iter().flatten());
        }
        Ok(draws)
    }
}

/// As it starts. Any keys go into the plan.
fn clear_colour(node: &Node, targets: &[usize], plan: &mut Plan<Shaders>) -> Result<[f32; 4]> {
    let clear = ClearMotion { targets: targets.into(), colour: node.curve(keys::colour)? };
    let start = clear.start();
    if clear.colour.moves() {
        plan.motion.clears.push(clear);
    }
    Ok(start)
}

/// The camera and the lights: as they start, and with their keys if they move.
fn surroundings(fields: &Fields, plan: &mut Plan<Shaders>) -> Result<()> {
    let colour = |name| fields.get(name, |node| node.curve(keys::colour));
    if let Some((camera, motion)) = fields.get("camera", keys::camera)? {
        plan.camera = camera;
        plan.motion.camera = Some(motion).filter(|it| it.moves());
    }
    if let Some(ambient) = colour("ambient")? {
        plan.lights.ambient = vector_of(ambient.start());
        plan.motion.ambient = Some(ambient).filter(Curve::moves);
    }
    if let Some(lights) = fields.node("lights") {
        let lights = lights.items().iter().map(keys::light).collect::<Result<Vec<_>>>()?;
        plan.lights.lights = lights.iter().map(|light| light.at(START)).collect();
        if lights.iter().any(|light| light.position.moves() || light.colour.moves()) {
            plan.motion.lights = lights;
        }
    }
    Ok(())
}
