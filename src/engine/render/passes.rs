//! Runs a plan's passes.

use super::guards::watch;
use super::setup::{Canvas, DrawTarget};
use super::{FrameSetup, Guards, Interrupt, Layer, Memory, Renderer, Unfinished, bands};
use crate::engine::load::{Bound, Loaded, PartKind, feedback, start_of};
use crate::gpu::{Call, Format, Stream, Target, Texture, Tile};
use crate::plan::{DrawId, Primitive, Reading, StoreId, TextureSource};
use std::sync::Arc;

/// A finished frame, from which values can be read for as long as it is kept.
#[derive(Clone)]
pub struct Drawn {
    pub setup: FrameSetup,
    /// The buffers, then the picture.
    pub(super) layers: Vec<Option<Layer>>,
    /// The layers as each pass with a probe or a tool found them.
    pub(super) seen: Vec<Vec<Option<Layer>>>,
    pub(super) memory: Memory,
    pub guards: Guards,
    pub(super) footprints: super::footprints::Footprints,
}

impl Drawn {
    /// Only where the picture was asked for.
    pub fn picture(&self) -> Option<&Texture> {
        Some(&self.layers.last()?.as_ref()?.colour)
    }

    pub fn buffer(&self, index: usize) -> Option<&Texture> {
        Some(&self.layers[..self.layers.len() - 1].get(index)?.as_ref()?.colour)
    }

    /// The same frame, for a plan without buffers that [looks like](Loaded::looks_like) its own.
    pub fn for_plan(&self, loaded: Arc<Loaded>) -> Self {
        let mut drawn = self.clone();
        drawn.setup.loaded = loaded;
        drawn
    }

    /// Whether any draw records the reading. One from another plan may name anything.
    pub(super) fn can_read(&self, reading: Reading) -> bool {
        !self.setup.loaded.parts_to_read(reading).is_empty()
    }

    /// What a pass's probes read.
    pub(super) fn layers_for(&self, pass: usize) -> &[Option<Layer>] {
        if self.seen[pass].is_empty() { &self.layers } else { &self.seen[pass] }
    }
}

impl Renderer {
    /// Draws the buffers and, given its format, the picture, or one tile of it.
    pub fn draw(
        &mut self,
        mut setup: FrameSetup,
        picture: Option<Format>,
        tile: Option<Tile>,
        interrupt: Interrupt,
    ) -> Result<Drawn, Unfinished> {
        self.gl.collect();
        self.arrangements.retain(&setup);
        setup.streams = self.before.streams.clone();
        let loaded = setup.loaded.clone();
        let (plan, format) = (&loaded.plan, picture.unwrap_or(Format::Rgba8));
        let name = |layer: usize| plan.buffers.get(layer).map(|buffer| buffer.name.clone());
        let carried: Vec<_> = (0..=plan.buffers.len()).filter(|&layer| is_carried(&setup, layer)).collect();
        let mut layers = vec![None; plan.buffers.len() + 1];
        let mut memory = Memory::default();
        for &layer in &carried {
            let mut old = self.before.layers.get(&name(layer)).cloned();
            let unstretched = plan.buffers.get(layer).filter(|buffer| buffer.stretched_start().is_none());
            if let (None, Some(source)) = (&old, unstretched.and_then(|buffer| buffer.start.as_ref())) {
                old = Some(Layer { colour: Arc::new(start_of(&self.gl, source)?), depth: None });
            }
            let mut cropped = self.before.cropped.get(&name(layer)).cloned();
            let size = setup.layer_size(layer);
            if let Some(old) = old.as_mut().filter(|old| old.colour.size != size) {
                let whole = self.uncrop(&old.colour, cropped.as_ref())?;
                cropped = (whole.size[0] > size[0] || whole.size[1] > size[1]).then(|| whole.clone());
                old.colour = whole;
            }
            memory.cropped.extend(cropped.map(|whole| (name(layer), whole)));
            layers[layer] = Some(self.inherit(&setup, layer, format, old)?);
        }
        self.open_stores(&mut setup, &mut layers)?;
        let mut drawn =
            Drawn { setup, layers, seen: Vec::new(), memory, guards: Guards::default(), footprints: Arc::default() };
        // A trace may go on in any other pass of this frame.
        let has_tools = plan.draws().any(|(_, draw)| !draw.shaders.tools.is_empty());
        for (index, pass) in plan.passes.iter().enumerate() {
            let probed = has_tools || pass.draws.iter().any(|draw| draw.shaders.probe.is_some());
            drawn.seen.push(if probed { drawn.layers.clone() } else { Vec::new() });
            if !loaded.runs(index, picture.is_some()) {
                continue;
            } else if pass.dispatch().is_some() {
                let target = drawn.setup.blank_target(&self.gl, &mut self.pool, index, PartKind::Colour, [1, 1])?;
                let canvas = drawn.setup.canvas(index, None);
                self.draw_one(&mut drawn, DrawId { pass: index, draw: 0 }, (&target, canvas), &mut None, interrupt)?;
            } else {
                self.pass(&mut drawn, index, format, tile.filter(|_| pass.targets.is_empty()), interrupt)?;
            }
        }
        drawn.memory.storage = drawn.setup.kept_storage();
        drawn.memory.layers =
            carried.into_iter().filter_map(|layer| Some((name(layer), drawn.layers[layer].clone()?))).collect();
        Ok(drawn)
    }

    /// A layer's content, over what it held when it was larger.
    fn uncrop(&mut self, content: &Arc<Texture>, larger: Option<&Arc<Texture>>) -> Result<Arc<Texture>, String> {
        let Some(larger) = larger else { return Ok(content.clone()) };
        let size = [0, 1].map(|axis| content.size[axis].max(larger.size[axis]));
        let whole = self.start(content.format, size, Some(larger))?;
        self.gl.copy(content, &whole);
        Ok(whole)
    }

    /// The last frame's layer at today's size and format. A resize keeps the pixels that both sizes have.
    fn inherit(
        &mut self,
        setup: &FrameSetup,
        layer: usize,
        picture: Format,
        old: Option<Layer>,
    ) -> Result<Layer, String> {
        let (format, size) = (setup.layer_format(layer, picture), setup.layer_size(layer));
        let fits = old.as_ref().filter(|old| (old.colour.format, old.colour.size) == (format, size));
        let depth_is_read = reads(setup, |source| *source == TextureSource::Depth(layer), ..);
        let new = match fits {
            Some(old) if old.depth.as_ref().map_or(!depth_is_read, |depth| depth.size == size) => old.clone(),
            _ => Layer {
                colour: self.start(format, size, old.as_ref().map(|old| &old.colour))?,
                depth: depth_is_read.then(|| self.start(Format::DepthStencil, size, None)).transpose()?,
            },
        };
        setup.fold_cube(&self.gl, layer, &new.colour)?;
        if setup.needs_mipmaps(layer) {
            self.gl.ensure_mipmaps(&new.colour);
        }
        Ok(new)
    }

    /// A texture to draw into, holding `content`, and cleared where that does not reach.
    fn start(
        &mut self,
        format: Format,
        size: [u32; 2],
        content: Option<&Arc<Texture>>,
    ) -> Result<Arc<Texture>, String> {
        let texture = self.pool.texture(&self.gl, format, size)?;
        if content.is_none_or(|content| content.size != size) {
            self.gl.clear(&texture, [0.0; 4], Tile::whole(size));
        }
        if let Some(content) = content {
            self.gl.copy(content, &texture);
        }
        Ok(texture)
    }

    fn pass(
        &mut self,
        drawn: &mut Drawn,
        index: usize,
        picture: Format,
        tile: Option<Tile>,
        interrupt: Interrupt,
    ) -> Result<(), Unfinished> {
        let (setup, layers) = (&drawn.setup, &drawn.layers);
        let (loaded, targets) = (setup.loaded.clone(), setup.targets(index));
        let pass = &loaded.plan.passes[index];
        let canvas = setup.canvas(index, tile);
        let kept = |layer: usize| layers[layer].as_ref().filter(|_| pass.clear.is_none());
        // The first draw does any clearing.
        let mut clear = loaded.plan.clear_at(index, setup.inputs.time);
        let mut start = |format, size, content: Option<&Arc<Texture>>| match clear {
            Some(_) => Ok(self.pool.texture(&self.gl, format, size)?),
            None => self.start(format, size, content),
        };
        let mut target = Target { colours: Vec::new(), depth: None };
        for &layer in &targets {
            let size = if layer == targets[0] { canvas.pixels } else { setup.layer_size(layer) };
            target.colours.push(start(setup.layer_format(layer, picture), size, kept(layer).map(|it| &it.colour))?);
        }
        let mut depth = kept(targets[0]).and_then(|layer| layer.depth.clone());
        let is_its_depth =
            |source: &TextureSource| matches!(source, TextureSource::Depth(layer) if targets.contains(layer));
        if pass.uses_depth() {
            target.depth = Some(start(Format::DepthStencil, canvas.pixels, depth.as_ref())?);
            depth = target.depth.clone();
        } else if depth.is_none() && reads(setup, is_its_depth, ..) {
            depth = Some(self.start(Format::DepthStencil, canvas.pixels, None)?);
        }

        // The draws go to `target`, which is then averaged into `resolved`.
        let mut resolved = None;
        if setup.multisamples(&self.gl, index) && !pass.draws.is_empty() {
            let samples = self.pool.multisampled_like(&self.gl, &target)?;
            if clear.is_none() {
                target.textures().zip(samples.textures()).for_each(|(from, to)| self.gl.copy(from, to));
            }
            resolved = Some(std::mem::replace(&mut target, samples));
        }

        for id in setup.draw_order(index) {
            self.draw_one(drawn, id, (&target, canvas), &mut clear, interrupt)?;
        }

        if let Some(colour) = clear {
            target.textures().for_each(|it| self.gl.clear(it, colour, Tile::whole(it.size)));
        }
        if let Some(resolved) = resolved {
            target.textures().zip(resolved.textures()).for_each(|(from, to)| self.gl.copy(from, to));
            target = resolved;
        }
        for (layer, colour) in targets.into_iter().zip(target.colours) {
            drawn.setup.fold_cube(&self.gl, layer, &colour).map_err(String::from)?;
            if drawn.setup.needs_mipmaps(layer) {
                self.gl.make_mipmaps(&colour);
            }
            drawn.layers[layer] = Some(Layer { colour, depth: depth.clone() });
        }
        Ok(())
    }

    /// The frame's own making of a draw or a dispatch. If it is made, it takes the clearing.
    fn draw_one(
        &mut self,
        drawn: &mut Drawn,
        id: DrawId,
        (target, canvas): (&Target, Canvas),
        clear: &mut Option<[f32; 4]>,
        interrupt: Interrupt,
    ) -> Result<(), Unfinished> {
        let Drawn { setup, layers, memory, guards, .. } = drawn;
        let loaded = setup.loaded.clone();
        let wanted = Some(id) != loaded.grid || setup.inputs.grid;
        let Some(bound) = loaded.bound((id, PartKind::Colour)).filter(|_| wanted) else { return Ok(()) };
        setup.arrive_at(id, bound, layers)?;
        let mut call = setup.call((id, PartKind::Colour), bound, &DrawTarget { canvas, layers, reading: None });
        let area = Tile::whole(canvas.pixels);
        guards.add(id, watch(&self.gl, &mut self.pool, bound, &mut call, target, area)?);
        call.clear = clear.take();
        if feedback(loaded.draw(id)).next().is_some() {
            self.feed_back(id, bound, &mut call, target, memory)?;
        }
        self.arrangements.apply(&self.gl, setup, id, bound, &mut call)?;
        self.own_stores(setup, id, layers, &mut call)?;
        bands::draw(&self.gl, &bound.linked, call, target, area, interrupt)?;
        self.finish_stores(setup, id);
        Ok(())
    }

    /// Captures the outputs that the next frame's attributes will read.
    fn feed_back(
        &mut self,
        id: DrawId,
        bound: &Bound,
        call: &mut Call,
        target: &Target,
        memory: &mut Memory,
    ) -> Result<(), String> {
        let (program, count) = (&bound.linked.program, bound.shape.vertices());
        if count == 0 {
            return Ok(());
        }
        let stride = program.capture_stride;
        let buffer = self.pool.buffer(&self.gl, stride * count as usize)?;
        for output in &program.captured {
            let (components, offset) = (output.kind.rows, output.offset);
            let stream = Stream::Buffer { buffer: buffer.clone(), components, offset, stride, per_instance: false };
            memory.streams.insert((id, output.name.clone()), (stream, output.kind.scalar, count));
        }
        let drawn: usize = call.batches.iter().map(|batch| batch.range.len()).sum();
        let is_whole = call.indices.is_none() && drawn == count as usize && bound.shape.placement.is_none();
        if call.primitive == Primitive::Points && call.instances == 1 && is_whole {
            call.capture = Some(buffer);
            return Ok(());
        }
        let capture = call.capturing(0..count, 1, buffer);
        Ok(bound.linked.in_context(&self.gl, |gl| gl.draw(&capture, target, Tile::whole([0, 0])))?)
    }
}

/// Whether any of these passes lists such a texture.
fn reads(setup: &FrameSetup, test: impl Fn(&TextureSource) -> bool, passes: impl std::ops::RangeBounds<usize>) -> bool {
    let draws = setup.loaded.draws().filter(|(id, _)| passes.contains(&id.pass));
    draws.flat_map(|(_, draw)| &draw.textures).any(|(_, texture)| test(&texture.source))
}

/// Whether a frame may look at the layer before it has drawn it.
fn is_carried(setup: &FrameSetup, layer: usize) -> bool {
    let passes = &setup.loaded.plan.passes;
    let writes_it = |pass: &usize| passes[*pass].dispatch().is_none() && setup.targets(*pass).contains(&layer);
    let Some(writer) = (0..passes.len()).find(writes_it) else { return true };
    let mut stores = setup.loaded.draws().flat_map(|(_, draw)| &draw.stores);
    if stores.any(|(_, store)| store.target == StoreId::Image(layer)) {
        return true;
    }
    let is_layer =
        |source: &TextureSource| matches!(*source, TextureSource::Buffer(it) | TextureSource::Depth(it) if it == layer);
    passes[writer].clear.is_none() || reads(setup, is_layer, ..=writer)
}
