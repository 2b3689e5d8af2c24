//! A checked frame to the files of a scene.

mod camera;
mod data;
mod helpers;
mod inputs;
mod motion;
mod passes;
mod simulations;
mod state;
mod text;

use super::frame::{Draw, Frame, Operation};
use super::sources::{self, Sources};
use super::{Error, Page, PageObject, printable};
use crate::plan::{Stage, StageMap};
use crate::scene::edit::file_name;
use crate::scene::{MOST_DRAWS, VERSION};
use camera::Camera;
use data::Data;
use helpers::Helper;
use inputs::{InputWriter, Inputs};
use passes::{Kind, Pass, Passes, Sampled, Step};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;
use text::{Fields, block, float, floats, quoted, tuple};

pub const FILE: &str = "scene.ron";
const CANVAS: &str = "canvas";
const MOST_NOTES_OF_THE_HOOK: usize = 10;

/// What a scene needs beside the frame.
pub struct Origin<'a> {
    pub page: &'a Page,
    pub project: sources::Project<'a>,
    pub wait: Option<Duration>,
    pub backdrop: bool,
    /// What went wrong in the page.
    pub faults: &'a [String],
}

pub struct Written {
    /// Relative to the capture's folder, with the scene last.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub objects: BTreeMap<String, PageObject>,
    pub notes: Vec<String>,
}

/// `sources` are those of the page's last capture into this folder, and become this one's.
pub fn write(frame: &Frame, origin: &Origin, sources: &mut Sources) -> Result<Written, Error> {
    if frame.operations.len() >= MOST_DRAWS {
        let count = frame.operations.len();
        return Err(Error::Page(format!("its frame has {count} draws, and a scene may have {MOST_DRAWS}")));
    }
    let mut passes = Passes::of(frame);
    simulations::carry_over(&mut passes, frame.canvas);
    let show = match (frame.premultiplied, origin.backdrop) {
        (true, true) => Helper::Show,
        (true, false) => Helper::ShowSaved,
        (false, _) => Helper::ShowUnmultiplied,
    };
    let steps = passes.list.iter().flat_map(|pass| &pass.steps);
    let helpers: BTreeSet<_> = steps.filter_map(helper_of).chain([show]).collect();
    let own = frame.programs.iter().map(|it| StageMap::pair(it.vertex.clone(), it.fragment.clone()));
    let texts: Vec<_> = own.chain(helpers.iter().map(|it| StageMap::only(Stage::Fragment, it.code()))).collect();
    *sources = sources::find_again(&texts, &origin.project, sources);

    let buffer_names = name_buffers(&passes, frame.canvas);
    let mut writer = Writer {
        inputs: InputWriter { frame, data: Data::new(frame), camera: Camera::recognise(frame), buffer_names },
        passes: &passes,
        sources,
        helpers: helpers.into_iter().zip(frame.programs.len()..).collect(),
        names: Names::default(),
        firsts: FxHashMap::default(),
        objects: BTreeMap::new(),
        stilled: BTreeMap::new(),
    };
    let body = writer.body(show)?;
    let notes = writer.notes(origin);
    let mut scene = writer.head(origin, &notes);
    scene.0.extend(body.0);
    let text = format!("// A page's frame, as `fescue capture` took it.\n{}\n", scene.block(['(', ')']));

    let Writer { inputs, objects, .. } = writer;
    let mut files = inputs.data.into_files();
    files.extend(sources.files.iter().map(|(path, text)| (path.clone(), text.clone().into_bytes())));
    files.push((FILE.into(), text.into_bytes()));
    Ok(Written { files, objects, notes })
}

fn helper_of(step: &Step) -> Option<Helper> {
    match step.kind {
        Kind::Draw { .. } => None,
        Kind::Clear { .. } | Kind::Trim => Some(Helper::Clear),
        Kind::Copy { .. } => Some(Helper::Copy),
        Kind::Grey => Some(Helper::Grey),
    }
}

/// Gives each wish a name of its own: `water`, `water 2` and so on.
#[derive(Default)]
struct Names(FxHashMap<String, usize>);

impl Names {
    fn take(&mut self, wish: &str) -> String {
        let count = self.0.entry(wish.into()).or_default();
        *count += 1;
        if *count == 1 { wish.into() } else { format!("{wish} {count}") }
    }
}

/// Each is named after the first sampler that reads it.
fn name_buffers(passes: &Passes, canvas: usize) -> BTreeMap<usize, String> {
    let mut wishes = BTreeMap::new();
    for step in passes.list.iter().flat_map(|pass| &pass.steps) {
        let Kind::Draw { draw, .. } = step.kind else { continue };
        for (sampler, source) in draw.textures.iter().zip(&step.sources) {
            if let Some(buffer) = source.buffer() {
                wishes.entry(buffer).or_insert(sampler.name.as_str());
            }
        }
    }
    let mut names = Names::default();
    let mut by_buffer = BTreeMap::from([(canvas, names.take(CANVAS))]);
    for buffer in passes.buffers() {
        by_buffer.entry(buffer).or_insert_with(|| names.take(wishes.get(&buffer).unwrap_or(&"target")));
    }
    by_buffer
}

struct Writer<'a> {
    inputs: InputWriter<'a>,
    passes: &'a Passes<'a>,
    sources: &'a Sources,
    /// Each one's place among the programs of `sources`.
    helpers: BTreeMap<Helper, usize>,
    names: Names,
    /// The first object of each program, with its name. Later ones say only how they differ.
    firsts: FxHashMap<usize, (String, Inputs)>,
    objects: BTreeMap<String, PageObject>,
    /// What moved in the page and stands still in the scene, with the shaders that it is true of.
    stilled: BTreeMap<&'static str, BTreeSet<&'a str>>,
}

impl<'a> Writer<'a> {
    fn head(&self, origin: &Origin, notes: &[String]) -> Fields {
        let frame = self.inputs.frame;
        let scene = origin.project.folder.join(FILE);
        let root = file_name(&scene, origin.page.root());
        let mut page = Fields::default().with("address", quoted(&origin.page.address_from(&scene)));
        page.add("root", quoted(&root));
        if let Some(wait) = origin.wait {
            page.add("wait", float(wait.as_secs_f32()));
        }
        let mut head = Fields::default().with("version", VERSION).with("page", page.inline(""));
        if !notes.is_empty() {
            head.add("notes", block(notes.iter().map(|it| quoted(it)), ['[', ']']));
        }
        head.add("size", tuple(frame.surfaces[frame.canvas].size));
        let [red, green, blue] = if origin.backdrop { frame.backdrop } else { [0; 3] };
        head.add("background", quoted(&format!("#{red:02x}{green:02x}{blue:02x}")));
        if let Some(camera) = &self.inputs.camera {
            head.add("camera", camera.text());
        }
        head.with("ordered", true)
    }

    fn notes(&self, origin: &Origin) -> Vec<String> {
        const MOST_NAMES: usize = 6;
        let mut notes: Vec<_> = origin.faults.iter().map(|fault| format!("In the page: {fault}")).collect();
        notes.extend(self.inputs.frame.notes.iter().take(MOST_NOTES_OF_THE_HOOK).map(|it| printable(it)));
        for (what, shaders) in &self.stilled {
            let names: Vec<_> = shaders.iter().take(MOST_NAMES).copied().collect();
            let more = if shaders.len() > MOST_NAMES { " and more" } else { "" };
            notes.push(format!("{what} stay as in the captured frame: in {}{more}.", names.join(", ")));
        }
        notes.extend(self.sources.notes.iter().cloned());
        notes
    }

    fn body(&mut self, show: Helper) -> Result<Fields, Error> {
        let mut buffers = Fields::default();
        for (buffer, name) in self.inputs.buffer_names.clone() {
            buffers.add(quoted(&name), self.buffer(buffer)?);
        }
        let passes = self.passes.list.iter().map(|pass| self.pass(pass)).collect::<Result<Vec<_>, _>>()?;
        let canvas = self.inputs.texture(Sampled::Buffer(self.inputs.frame.canvas), Fields::default())?;
        Ok(Fields::default()
            .with("buffers", buffers.block(['{', '}']))
            .with("passes", block(passes, ['[', ']']))
            .with("objects", block([self.helper(show, helpers::show(&canvas))], ['[', ']'])))
    }

    fn buffer(&mut self, index: usize) -> Result<String, Error> {
        let surface = &self.passes.surfaces[index];
        let mut fields = Fields::default()
            .with("size", tuple(surface.size))
            .with("bits", if surface.depth { 8 } else { surface.bits })
            .unless("srgb", surface.srgb, false)
            .unless("samples", surface.samples.clamp(1, 32), 1);
        if surface.texels.is_some() && !surface.depth {
            fields.add("start", self.inputs.texture(Sampled::Texels(index), Fields::default())?);
        }
        Ok(fields.inline(""))
    }

    fn pass(&mut self, pass: &Pass) -> Result<String, Error> {
        let names: Vec<_> = pass.buffers.iter().map(|it| quoted(&self.inputs.buffer_names[it])).collect();
        let fields = Fields::default()
            .with("buffer", if let [only] = &names[..] { only.clone() } else { format!("[{}]", names.join(", ")) })
            .with("clear", pass.clear.map_or("Off".into(), floats));
        let mut objects = Vec::new();
        for step in &pass.steps {
            objects.extend(self.step(step, pass.buffers[0])?);
        }
        if objects.is_empty() {
            return Ok(fields.inline(""));
        }
        Ok(fields.with("objects", block(objects, ['[', ']'])).block(['(', ')']))
    }

    /// `None` for a draw of nothing.
    fn step(&mut self, step: &Step, buffer: usize) -> Result<Option<String>, Error> {
        let surface = &self.passes.surfaces[buffer];
        Ok(Some(match step.kind {
            Kind::Draw { draw, .. } if draw.vertices == 0 => return Ok(None),
            Kind::Draw { index, operation, draw } => self.draw(index, operation, draw, &step.sources, buffer)?,
            Kind::Clear { state, clear } => self.helper(Helper::Clear, helpers::clear(state, clear, surface)),
            Kind::Grey => {
                let source = self.inputs.texture(step.sources[0], Fields::default().with("filter", "Nearest"))?;
                self.helper(Helper::Grey, helpers::grey(&source))
            }
            Kind::Trim => self.helper(Helper::Clear, helpers::trim(surface)),
            Kind::Copy { is_depth, part } => {
                let filter = if part.is_some_and(|(_, blit)| blit.is_linear) { "Linear" } else { "Nearest" };
                let source = self.inputs.texture(step.sources[0], Fields::default().with("filter", filter))?;
                self.helper(Helper::Copy, helpers::copy(&source, is_depth, part, surface))
            }
        }))
    }

    /// An object's name, and its first fields.
    fn begin_object(&mut self, program: usize) -> (String, Fields) {
        let program = &self.sources.programs[program];
        let name = self.names.take(&program.name);
        let mut fields = Fields::default().with("name", quoted(&name));
        for (stage, file) in program.stages.iter() {
            fields.add(stage.name(), quoted(file));
        }
        (name, fields.with("dialect", quoted("webgl")))
    }

    fn helper(&mut self, helper: Helper, rest: Fields) -> String {
        let (_, mut fields) = self.begin_object(self.helpers[&helper]);
        fields.0.extend(rest.0);
        fields.block(['(', ')'])
    }

    fn draw(
        &mut self,
        index: usize,
        operation: &Operation,
        draw: &Draw,
        sources: &[Sampled],
        buffer: usize,
    ) -> Result<String, Error> {
        let (name, mut fields) = self.begin_object(draw.program);
        let program = self.inputs.frame.programs[draw.program].id;
        let values = draw.uniforms.iter().map(|it| (it.name.clone(), it.values.clone())).collect();
        self.objects.insert(name.clone(), PageObject { id: draw.id, program, values });
        self.note_stilled(draw);
        fields.add("mesh", self.inputs.mesh(draw)?);
        let surfaces = &self.passes.surfaces;
        let target = state::Target::of(operation, &surfaces[buffer], surfaces);
        state::add_draw_state(&mut fields, &operation.state, draw.mode, target);

        let mut inputs = self.inputs.inputs(index, draw, sources)?;
        if let Some((first_name, first)) = self.firsts.get(&draw.program) {
            fields.add("like", quoted(first_name));
            for ((_, own), (_, inherited)) in inputs.iter_mut().zip(first) {
                let mut inherited = inherited.0.iter();
                own.0.retain(|entry| inherited.next() != Some(entry));
            }
        } else {
            self.firsts.insert(draw.program, (name, inputs.clone()));
        }
        for (field, entries) in inputs.iter().filter(|(_, entries)| !entries.0.is_empty()) {
            fields.add(*field, entries.block(['{', '}']));
        }
        Ok(fields.block(['(', ')']))
    }

    fn note_stilled(&mut self, draw: &Draw) {
        let mut surfaces = draw.textures.iter().filter_map(|it| it.surface).map(|it| &self.passes.surfaces[it]);
        let has_frozen = surfaces.any(|it| it.is_frozen);
        let kinds = [
            (draw.reshaped, "Vertices that the page's script moves"),
            (draw.repainted && !has_frozen, "Videos, bones and other textures that the page's script updates"),
            (has_frozen, "Cube, layered, integer and mipmap-level targets"),
        ];
        for (_, what) in kinds.into_iter().filter(|(applies, _)| *applies) {
            self.stilled.entry(what).or_default().insert(&self.sources.programs[draw.program].name);
        }
    }
}
