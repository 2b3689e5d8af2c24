//! A linked program, matched by name with what its draw provides.

use super::{Column, Elements, Linked, Loader, MovingImage, Outcome, Shape};
use crate::engine::media::kinds_for;
use crate::gpu::{self, Context, Sampler, SamplerKind, Sampling, TextureKind, Uniform};
use crate::media::Clip;
use crate::plan::*;
use std::sync::Arc;

pub(super) const POSITION: &str = "gl_Position";

pub(super) const PLAIN: SamplerKind = SamplerKind { texture: TextureKind::Flat, scalar: Scalar::Float, shadow: false };

/// Its lists follow the program's own.
pub struct Bound {
    pub linked: Arc<Linked>,
    pub shape: Arc<Shape>,
    /// For each uniform: its bindings, each with the array element at which it starts.
    pub bindings: Vec<Vec<(usize, Binding)>>,
    pub textures: Vec<Option<(Source, Sampling)>>,
    /// By sampler name: the textures whose size is asked for, sampled or not.
    pub measured: Vec<(String, Source)>,
    /// For each vertex input: its values, and the output that replaces them after the first frame.
    pub columns: Vec<(Arc<Column>, Option<String>)>,
    /// The numbers of each file that its recorded inputs lie in.
    pub recordings: Vec<(AssetFile, Arc<Vec<f32>>)>,
    /// Keeps the plan's sound file decoded, if the draw hears it.
    _clip: Option<Arc<Clip>>,
    pub primitive: Primitive,
    pub elements: Arc<Elements>,
}

#[derive(Clone)]
pub enum Source {
    Image(Arc<gpu::Texture>),
    Buffer(usize),
    Depth(usize),
    Keyboard,
    /// Made anew for each frame.
    Media(TextureSource, TextureKind),
    Moving(Arc<MovingImage>),
}

impl Bound {
    /// The inputs that the program really reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        inputs(&self.bindings)
    }

    /// A track's numbers at this time.
    pub fn recorded(&self, track: &Track, time: f64) -> Vec<f64> {
        let file = self.recordings.iter().find(|(file, _)| *file == track.data.file);
        let numbers = file.and_then(|(_, numbers)| numbers.get(track.at(time))).unwrap_or_default();
        numbers.iter().copied().map(f64::from).collect()
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.textures.iter().flatten().map(|(source, _)| source)
    }

    /// Where an output lies in a captured vertex, in words.
    pub fn captured(&self, name: &str) -> Option<usize> {
        self.linked.program.captured.iter().find(|output| output.name == name).map(|output| output.offset / 4)
    }

    pub fn captured_position(&self) -> Option<usize> {
        self.captured(POSITION)
    }
}

fn inputs(bindings: &[Vec<(usize, Binding)>]) -> impl Iterator<Item = &Input> {
    bindings.iter().flatten().filter_map(|(_, binding)| match binding {
        Binding::Input { input, .. } => Some(input),
        Binding::Value(_) => None,
    })
}

/// Which of the uniform's elements a name such as `light` or `light[2]` stands for.
pub fn element_of(uniform: &Uniform, name: &str) -> Option<usize> {
    match name.strip_prefix(&uniform.name)? {
        "" => Some(0),
        index => index.strip_prefix('[')?.strip_suffix(']')?.parse().ok(),
    }
}

/// Each method gives `None` when the caches lack something and there is no context to make it with.
pub(super) struct Binder<'a> {
    loader: &'a Loader,
    gl: Option<&'a Context>,
    draw: &'a Draw,
    buffers: &'a [crate::plan::Buffer],
    faults: Vec<Fault>,
    broken: bool,
}

impl<'a> Binder<'a> {
    pub fn bind(
        loader: &'a Loader,
        gl: Option<&'a Context>,
        draw: &'a Draw,
        audio: Option<&AssetFile>,
        buffers: &'a [crate::plan::Buffer],
        linked: Arc<Linked>,
        shape: Arc<Shape>,
    ) -> Option<Outcome<Bound>> {
        let mut binder = Self { loader, gl, draw, buffers, faults: Vec::new(), broken: false };
        let program = &linked.program;
        let bindings: Vec<_> = program.uniforms.iter().map(|uniform| binder.bindings(uniform)).collect();
        let textures: Vec<_> = program.samplers.iter().map(|sampler| binder.texture(sampler)).collect::<Option<_>>()?;
        let mut measured = Vec::new();
        for input in inputs(&bindings) {
            let Input::TextureSize(name) = input else { continue };
            let texture = match program.samplers.iter().position(|sampler| sampler.name == *name) {
                Some(index) => textures[index].clone(),
                None if draw.textures.iter().all(|(listed, _)| listed != name) => None,
                None if binder.reads_cube(name) => None,
                None => binder.texture(&Sampler { name: name.clone(), kind: PLAIN })?,
            };
            measured.extend(texture.map(|(source, _)| (name.clone(), source)));
        }
        let mut recordings = Vec::new();
        for track in inputs(&bindings).filter_map(Input::track) {
            let numbers = loader.recording(track, gl.is_some())?;
            if let Some(numbers) = binder.accept(numbers)
                && recordings.iter().all(|(file, _)| *file != track.data.file)
            {
                recordings.push((track.data.file.clone(), numbers));
            }
        }
        let _clip = match audio.filter(|_| draw.hears()) {
            Some(file) => binder.clip(file)?,
            None => None,
        };
        let mut columns = Vec::new();
        for input in &program.inputs {
            columns.extend(binder.column(&shape, input)?);
        }
        let faces =
            matches!(draw.geometry, Geometry::FullScreen | Geometry::Arrays(_)) || !shape.mesh.indices.is_empty();
        let primitive = draw.state.primitive.unwrap_or(if faces { Primitive::Triangles } else { Primitive::Points });
        let Some(elements) = binder.accept(shape.elements(gl, primitive, draw.assembly)?) else {
            return Some(Outcome { value: None, faults: binder.faults });
        };
        let primitive = if elements.indices.is_some() { primitive.separated() } else { primitive };
        let bound =
            Bound { linked, shape, bindings, textures, measured, columns, recordings, _clip, primitive, elements };
        Some(Outcome { value: (!binder.broken).then(|| Arc::new(bound)), faults: binder.faults })
    }

    fn accept<T>(&mut self, made: Result<T, String>) -> Option<T> {
        self.broken |= made.is_err();
        made.map_err(|message| self.faults.push(Fault::Engine { message })).ok()
    }

    fn clip(&mut self, file: &AssetFile) -> Option<Option<Arc<Clip>>> {
        let opened = if self.gl.is_some() { Clip::open(file) } else { Ok(Clip::ready(file)?) };
        self.broken |= opened.is_err();
        Some(opened.map_err(|error| self.faults.push(Fault::Asset { message: error.to_string() })).ok())
    }

    fn note(&mut self, message: String) {
        self.faults.push(Fault::Note { message });
    }

    fn bindings(&self, uniform: &Uniform) -> Vec<(usize, Binding)> {
        let listed = self.draw.uniforms.iter();
        let mut bindings: Vec<_> =
            listed.filter_map(|(name, it)| Some((element_of(uniform, name)?, it.clone()))).collect();
        bindings.sort_by_key(|(element, _)| *element);
        bindings
    }

    fn reads_cube(&self, sampler: &str) -> bool {
        let is_cube = |it: &Texture| matches!(it.source, TextureSource::Buffer(at) if self.buffers[at].is_cube());
        self.draw.textures.iter().any(|(name, texture)| name == sampler && is_cube(texture))
    }

    fn texture(&mut self, Sampler { name, kind }: &Sampler) -> Option<Option<(Source, Sampling)>> {
        if kind.texture == TextureKind::Other {
            self.note(format!("`{name}` is a kind of sampler that nothing can fill, so it reads 0"));
            return Some(None);
        }
        let pattern = Texture::from(TextureSource::Image(ImageSource::Pattern));
        let mut texture = self.draw.textures.iter().rfind(|(listed, _)| listed == name).map_or(&pattern, |(_, it)| it);
        let fits = match texture.source {
            TextureSource::Image(_) => true,
            TextureSource::Buffer(index) if self.buffers[index].is_cube() => {
                *kind == SamplerKind { texture: TextureKind::Cube, ..PLAIN }
            }
            TextureSource::Depth(_) => SamplerKind { shadow: false, ..*kind } == PLAIN,
            TextureSource::Audio(_) => {
                SamplerKind { texture: TextureKind::Flat, ..*kind } == PLAIN
                    && kinds_for(&texture.source).contains(&kind.texture)
            }
            // `build` has seen to it that an image of integers is read as such.
            TextureSource::Buffer(_) if SamplerKind { scalar: Scalar::Float, ..*kind } == PLAIN => true,
            _ => *kind == PLAIN,
        };
        if !fits {
            self.note(format!(
                "`{name}` must be a sampler2D to read a buffer, the keyboard or this sound, so it reads a test pattern"
            ));
            texture = &pattern;
        }
        let rectangle = kind.texture == TextureKind::Rectangle;
        let has_levels = matches!(texture.source, TextureSource::Image(_) | TextureSource::Buffer(_));
        let filter = match texture.filter {
            _ if kind.scalar != Scalar::Float => Filter::Nearest,
            filter if rectangle || kind.shadow || !has_levels => filter.within_a_level(),
            filter => filter,
        };
        let source = match &texture.source {
            TextureSource::Image(source) => {
                let image = self.loader.image(self.gl, source, *kind, filter.has_mipmaps())?;
                // A broken file's last good version can only stand still.
                let moves = source.moves() && image.faults.is_empty();
                self.faults.extend(image.faults);
                self.broken |= image.value.is_none();
                let (source, sampler, mipmaps) = (source.clone(), *kind, filter.has_mipmaps());
                image.value.map(|still| match moves {
                    true => Source::Moving(MovingImage { still, source, sampler, mipmaps }.into()),
                    false => Source::Image(still),
                })
            }
            &TextureSource::Buffer(index) => Some(Source::Buffer(index)),
            &TextureSource::Depth(index) => Some(Source::Depth(index)),
            TextureSource::Keyboard => Some(Source::Keyboard),
            source @ TextureSource::Audio(_) => Some(Source::Media(source.clone(), kind.texture)),
        };
        let sampling = Sampling {
            filter,
            wrap: if rectangle { Wrap::Clamp } else { texture.wrap },
            details: texture.details,
            compare: kind.shadow,
        };
        Some(source.map(|source| (source, sampling)))
    }

    fn column(&mut self, shape: &Shape, input: &gpu::VertexInput) -> Option<Option<(Arc<Column>, Option<String>)>> {
        let named = Attribute::Named(input.name.clone());
        let attribute = self.draw.attributes.iter().rfind(|(name, _)| *name == input.name).map_or(&named, |(_, it)| it);
        let Some(column) = self.accept(shape.column(self.gl, attribute, input.kind.scalar)?) else { return Some(None) };
        if let Some(note) = &column.note {
            self.note(note.clone());
        }
        let varying = if let Attribute::Feedback { varying, .. } = attribute { Some(varying.clone()) } else { None };
        Some(Some((column, varying)))
    }
}
