//! Everything that is fixed for one frame, and the draw calls that follow from it.

use super::guards::watch;
use super::pool::Pool;
use super::stores::Stores;
use super::{Layer, Streams};
use crate::asset::camera::{Orbit, View};
use crate::engine::load::{Bound, Loaded, Part, PartKind, Poses, Source};
use crate::engine::media::{Media, MediaFrame};
use crate::engine::{Inputs, Keys};
use crate::gpu::{Batch, Call, Context, Format, Stream, Target, Texture, TextureKind, Tile};
use crate::plan::{
    Camera, Compare, DrawId, Geometry, Lights, Raster, Reading, RenderState, Scalar, Stage, TextureSource, Tool,
};
use std::sync::Arc;

/// As they were in the frame before.
#[derive(Clone, Debug, Default)]
pub struct PreviousInputs {
    pub keys: Keys,
    pub clicks: u32,
}

#[derive(Clone)]
pub struct FrameSetup {
    pub loaded: Arc<Loaded>,
    pub inputs: Inputs,
    pub previous: PreviousInputs,
    /// Of the picture as it is drawn, which may be smaller than the inputs say.
    pub size: [u32; 2],
    /// Draws the picture sparsely, with only so many pixels.
    pub sparse: Option<[u32; 2]>,
    pub view: View,
    /// As the plan's camera has it, before any key, turn or orbit.
    pub(super) view_at_rest: View,
    pub(super) lights: Lights,
    pub(super) streams: Streams,
    pub(super) stores: Stores,
    keyboard: Option<Arc<Texture>>,
    pub media: MediaFrame,
    poses: Poses,
}

/// What a real target holds of the one that the shaders are told of.
#[derive(Clone, Copy)]
pub(super) struct Canvas {
    /// As the shaders are told.
    pub size: [u32; 2],
    /// The part that is drawn.
    pub tile: Tile,
    /// The real target's size: the tile's, unless it is drawn sparsely.
    pub pixels: [u32; 2],
}

impl Canvas {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { size, tile: Tile::whole(size), pixels: size }
    }
}

/// Where a draw happens.
pub(super) struct DrawTarget<'a> {
    pub canvas: Canvas,
    /// What the buffers hold, by index.
    pub layers: &'a [Option<Layer>],
    pub reading: Option<Reading>,
}

impl FrameSetup {
    pub fn new(
        gl: &Context,
        loaded: Arc<Loaded>,
        inputs: Inputs,
        previous: PreviousInputs,
        size: [u32; 2],
        media: &mut Media,
    ) -> Result<Self, String> {
        let boxes = loaded.draws().filter_map(|(id, draw)| Some(loaded.shape(id)?.bounds?.along_keys(draw)));
        let aspect = inputs.size[0].max(1) as f32 / inputs.size[1].max(1) as f32;
        let bounds = boxes.reduce(|all, next| all.union(next));
        let view = inputs.orbit.view(&loaded.plan.camera_at(inputs.time), bounds, aspect);
        let view_at_rest = Orbit::default().view(&Camera { turn: 0.0, ..loaded.plan.camera }, bounds, aspect);
        let listens =
            loaded.draws().any(|(_, draw)| draw.textures.iter().any(|it| it.1.source == TextureSource::Keyboard));
        let keyboard = listens.then(|| {
            gl.texture(
                TextureKind::Flat,
                Format::Red8,
                [256, 3],
                1,
                Some(inputs.keys.texels(&previous.keys).as_flattened()),
            )
        });
        Ok(Self {
            keyboard: keyboard.transpose()?.map(Arc::new),
            media: media.frame(gl, &loaded, &inputs)?,
            poses: Poses::at(gl, &loaded, inputs.time)?,
            lights: loaded.plan.lights_at(inputs.time),
            loaded,
            inputs,
            previous,
            size,
            sparse: None,
            view,
            view_at_rest,
            streams: Streams::new(),
            stores: Stores::default(),
        })
    }

    /// The layers that a pass draws into. The picture comes after the buffers.
    pub(super) fn targets(&self, pass: usize) -> Vec<usize> {
        let plan = &self.loaded.plan;
        if plan.passes[pass].targets.is_empty() { vec![plan.buffers.len()] } else { plan.passes[pass].targets.clone() }
    }

    fn layer_size_for(&self, layer: usize, picture: [u32; 2]) -> [u32; 2] {
        self.loaded.plan.buffers.get(layer).map_or(picture, |buffer| buffer.size.beside(picture))
    }

    pub(super) fn layer_size(&self, layer: usize) -> [u32; 2] {
        self.layer_size_for(layer, self.size)
    }

    /// The size of a pass's target, were the picture of this size.
    fn pass_size(&self, pass: usize, picture: [u32; 2]) -> [u32; 2] {
        match self.loaded.plan.passes[pass].dispatch() {
            Some(dispatch) => dispatch.grid(picture),
            None => self.layer_size_for(self.targets(pass)[0], picture),
        }
    }

    /// For a pass of this frame, or for one tile of it.
    pub(super) fn canvas(&self, pass: usize, tile: Option<Tile>) -> Canvas {
        let size = self.pass_size(pass, self.size);
        let (tile, to_picture) = (tile.unwrap_or(Tile::whole(size)), self.loaded.plan.passes[pass].is_picture());
        Canvas { size, tile, pixels: self.sparse.filter(|_| to_picture).unwrap_or(tile.size) }
    }

    /// The size at which to read single values of a pass: the full one, unless it reads buffers drawn smaller.
    pub(super) fn exact_size(&self, pass: usize) -> [u32; 2] {
        self.pass_size(pass, if self.loaded.stands_alone(pass) { self.inputs.size } else { self.size })
    }

    pub(super) fn layer_format(&self, layer: usize, picture: Format) -> Format {
        if let Some(image) = self.loaded.plan.buffers.get(layer).and_then(|buffer| buffer.image) {
            return Format::Image(image);
        }
        match self.loaded.plan.buffers.get(layer).map(|buffer| (buffer.bits, buffer.srgb)) {
            Some((8, true)) => Format::Srgba8,
            Some((8, false)) => Format::Rgba8,
            Some((16, _)) => Format::Rgba16Float,
            Some(_) => Format::Rgba32Float,
            None => picture,
        }
    }

    /// Below OpenGL 4.3 a loop guard reports through one more target, which has one sample.
    pub(super) fn multisamples(&self, gl: &Context, pass: usize) -> bool {
        let (plan, pass) = (&self.loaded.plan, &self.loaded.plan.passes[pass]);
        let is_guarded = || pass.draws.iter().any(|it| it.shaders.colour.resources.guarded.contains(&Stage::Fragment));
        pass.targets.first().is_some_and(|&buffer| plan.buffers[buffer].multisampled)
            && (gl.gpu().driver().has_storage_buffers() || !is_guarded())
    }

    fn is_cube(&self, layer: usize) -> bool {
        self.loaded.plan.buffers.get(layer).is_some_and(|buffer| buffer.is_cube())
    }

    /// Makes a cube buffer's faces ready to be read. It does nothing for any other layer.
    pub(super) fn fold_cube(&self, gl: &Context, layer: usize, faces: &Texture) -> Result<(), crate::gpu::Error> {
        if self.is_cube(layer) { gl.fold_into_cube(faces, self.is_read_with_mipmaps(layer)) } else { Ok(()) }
    }

    pub(super) fn needs_mipmaps(&self, layer: usize) -> bool {
        !self.is_cube(layer) && self.is_read_with_mipmaps(layer)
    }

    fn is_read_with_mipmaps(&self, layer: usize) -> bool {
        let mut textures = self.loaded.draws().flat_map(|(_, draw)| &draw.textures);
        textures.any(|(_, texture)| texture.source == TextureSource::Buffer(layer) && texture.filter.has_mipmaps())
    }

    pub(super) fn size_of(&self, source: &Source) -> [u32; 2] {
        match *source {
            Source::Image(ref texture) => texture.size,
            Source::Buffer(layer) | Source::Depth(layer) => self.layer_size(layer),
            Source::Keyboard => [256, 3],
            Source::Media(ref source, _) => self.media.size_of(source),
            Source::Moving(ref image) => self.media.video.texture(image).size,
        }
    }

    /// What this draw wrote to a varying in the last frame, or else what the first other draw did.
    fn fed_back(&self, id: DrawId, varying: &str) -> Option<&(Stream, Scalar, u32)> {
        let mut draws = [id].into_iter().chain(self.loaded.draws().map(|(other, _)| other));
        draws.find_map(|draw| self.streams.get(&(draw, varying.to_owned())))
    }

    /// With the instances in their own order, and no guard yet.
    pub(super) fn call(&self, (id, kind): Part, bound: &Bound, draw_target: &DrawTarget) -> Call {
        let (draw, program) = (self.loaded.draw(id), &bound.linked.program);
        let texture = |source: &Source| match *source {
            Source::Image(ref texture) => Some(texture.clone()),
            Source::Buffer(layer) if self.is_cube(layer) => draw_target.layers[layer].as_ref()?.colour.cube().cloned(),
            Source::Buffer(layer) => Some(draw_target.layers[layer].as_ref()?.colour.clone()),
            Source::Depth(layer) => draw_target.layers[layer].as_ref()?.depth.clone(),
            Source::Keyboard => self.keyboard.clone(),
            Source::Media(ref source, kind) => self.media.texture(source, kind),
            Source::Moving(ref image) => Some(self.media.video.texture(image)),
        };
        let streams = bound.columns.iter().zip(&program.inputs).map(|((column, varying), input)| {
            if let Some((_, stored)) = draw.stored_attributes().find(|(name, _)| *name == input.name) {
                return self.stored_stream(id, bound, stored).unwrap_or(column.stream.clone());
            }
            let fed = varying.as_ref().and_then(|varying| self.fed_back(id, varying));
            // Placed instances are sorted, so what they feed back belongs to their vertices.
            let per_instance =
                column.per_instance.is_none() && matches!(column.stream, Stream::Buffer { per_instance: true, .. });
            let elements = if per_instance { bound.shape.instances() } else { bound.shape.vertices() };
            let fits = fed.filter(|(_, scalar, count)| (*scalar, *count) == (input.kind.scalar, elements));
            fits.map_or_else(|| self.poses.stream(id, column), |(stream, ..)| stream.clone().at_rate(per_instance))
        });
        let flat = draw.geometry == Geometry::FullScreen;
        let state = match kind {
            PartKind::Probe | PartKind::Tool(Tool::Trace) if flat => RenderState::FLAT,
            PartKind::Tool(Tool::Trace) => RenderState { cull: draw.state.cull, ..RenderState::FLAT },
            PartKind::Probe => RenderState {
                cull: draw.state.cull,
                depth_test: Compare::LessEqual,
                depth_write: true,
                ..RenderState::FLAT
            },
            PartKind::Tool(tool @ (Tool::Count | Tool::Clock)) => super::profile::metered_state(draw, tool),
            _ => draw.state,
        };
        let Raster { viewport, scissor, clockwise, .. } = draw.raster;
        let [viewport, scissor] = [viewport, scissor]
            .map(|it| Some(it?.resized(self.pass_size(id.pass, self.inputs.size), draw_target.canvas.pixels)));
        let is_reading = matches!(kind, PartKind::Probe | PartKind::Tool(Tool::Trace));
        let rest = if is_reading { Raster::default() } else { draw.raster };
        let submeshes = self.poses.submeshes(id, &bound.shape);
        let batches = submeshes.iter().zip(&bound.elements.ranges).map(|(submesh, range)| Batch {
            uniforms: self.uniforms(id, bound, draw_target, submesh.matrix),
            range: range.clone(),
            vertices: submesh.vertices.clone(),
            clockwise: draw.is_clockwise(submesh.matrix, &self.loaded.plan.camera, self.inputs.time),
        });
        let mut call = Call {
            raster: Raster { viewport, scissor, clockwise, ..rest },
            program: program.clone(),
            textures: bound
                .textures
                .iter()
                .map(|it| it.as_ref().and_then(|it| Some((texture(&it.0)?, it.1))))
                .collect(),
            streams: streams.collect(),
            stores: self.bound_stores(id),
            primitive: bound.primitive,
            assembly: draw.assembly,
            groups: None,
            indices: bound.elements.indices.clone(),
            batches: batches.collect(),
            instances: bound.shape.instances(),
            state,
            wireframe: self.inputs.wireframe && !flat,
            report: None,
            records: None,
            capture: None,
            rasterise: true,
            clear: None,
        };
        self.aim_dispatch(id, bound, draw_target, &mut call);
        call
    }

    /// A target of the formats that a pass's programs of this kind draw into. Its content is undefined.
    pub(super) fn blank_target(
        &self,
        gl: &Context,
        pool: &mut Pool,
        pass: usize,
        kind: PartKind,
        size: [u32; 2],
    ) -> Result<Target, String> {
        let within = &self.loaded.plan.passes[pass];
        let (formats, depth) = match kind {
            PartKind::Tool(Tool::Trace) if gl.gpu().driver().has_storage_buffers() => (vec![Format::Red8Uint], false),
            PartKind::Tool(Tool::Trace) => (vec![Format::Rgba32Uint; crate::plan::trace::OUTPUTS], false),
            PartKind::Tool(Tool::Count | Tool::Clock) => (vec![Format::Rgba32Float], within.uses_depth()),
            PartKind::Probe => (
                vec![Format::Rgba32Uint, Format::Red8Uint],
                within.draws.iter().any(|draw| draw.geometry != Geometry::FullScreen),
            ),
            _ => (
                self.targets(pass).into_iter().map(|layer| self.layer_format(layer, Format::Rgba8)).collect(),
                within.uses_depth(),
            ),
        };
        Ok(Target {
            colours: formats.into_iter().map(|format| pool.texture(gl, format, size)).collect::<Result<_, _>>()?,
            depth: depth.then(|| pool.texture(gl, Format::DepthStencil, size)).transpose()?,
        })
    }
}

/// Makes a program's first draw, of no pixels, amid stand-ins for its real surroundings.
/// Drivers leave much of their compiling until then. A failure here comes again in the real draw.
pub fn warm(gl: &Context, loaded: &Arc<Loaded>, part: Part, bound: &Bound) -> Result<(), String> {
    const SIZE: [u32; 2] = [3, 3];
    // Stores have no stand-ins.
    if loaded.draw(part.0).uses_stores() {
        return Ok(());
    }
    let inputs = Inputs::at_frame(SIZE, 0, 60.0);
    let setup = FrameSetup::new(gl, loaded.clone(), inputs, PreviousInputs::default(), SIZE, &mut Media::default())?;
    let mut pool = Pool::default();
    let mut stand_in = |(layer, buffer): (usize, &crate::plan::Buffer)| {
        // llvmpipe's code depends on whether each side is a power of two, which a window's seldom are.
        let size = buffer.size.beside([1000, 700]).map(|side| if side.is_power_of_two() { 2 } else { 3 });
        let colour = pool.texture(gl, setup.layer_format(layer, Format::Rgba8), size)?;
        let colour = if buffer.is_cube() { pool.texture(gl, colour.format, [6, 4])? } else { colour };
        setup.fold_cube(gl, layer, &colour)?;
        if setup.needs_mipmaps(layer) {
            gl.make_mipmaps(&colour);
        }
        Ok(Some(Layer { colour, depth: Some(pool.texture(gl, Format::DepthStencil, size)?) }))
    };
    let layers: Vec<_> = loaded.plan.buffers.iter().enumerate().map(&mut stand_in).collect::<Result<_, String>>()?;
    let mut target = setup.blank_target(gl, &mut pool, part.0.pass, part.1, SIZE)?;
    if matches!(part.1, PartKind::Colour | PartKind::Tool(Tool::Blank)) && setup.multisamples(gl, part.0.pass) {
        target = pool.multisampled_like(gl, &target)?;
    }
    let mut call = setup.call(part, bound, &DrawTarget { canvas: Canvas::whole(SIZE), layers: &layers, reading: None });
    call.shorten();
    if matches!(part.1, PartKind::Tool(_)) {
        call.records = Some(pool.buffer(gl, 64)?);
    }
    watch(gl, &mut pool, bound, &mut call, &target, Tile::whole(SIZE))?;
    Ok(bound.linked.in_context(gl, |gl| gl.draw(&call, &target, Tile::whole([0, 0])).map(|()| gl.finish()))?)
}
