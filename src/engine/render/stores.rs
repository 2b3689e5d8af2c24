//! Images and storage buffers through a frame.
//!
//! A draw never writes to what it found. The frame's own draw writes to copies, which then take the place of the
//! originals. Every other, such as a probe's, starts from the same originals, and its copies are dropped.

use super::setup::{DrawTarget, FrameSetup};
use super::{Drawn, Layer, Renderer, Unfinished};
use crate::engine::load::{Bound, keeps_found_stores, start_of};
use crate::engine::{Table, TableQuery, Value};
use crate::gpu::{BoundStore, Buffer, Call, Content, Stream, Target, Texture, Tile};
use crate::plan::{
    Access, BlockLayout, DrawId, ImageSource, Plan, Storage, StorageColumn, StoreId, StoredAttribute, abi,
};
use std::collections::HashMap;
use std::sync::Arc;

/// By name.
pub(super) type KeptStorage = HashMap<String, (BlockLayout, Arc<Buffer>)>;

/// Those that images start from, at their own sizes.
pub(super) type Pictures = HashMap<ImageSource, Arc<Texture>>;

/// By the plan's indices.
#[derive(Clone, Default)]
struct Contents {
    images: Vec<Option<Arc<Texture>>>,
    storage: Vec<Arc<Buffer>>,
}

#[derive(Clone, Default)]
pub(super) struct Stores {
    /// As the last frame left them.
    previous: Contents,
    latest: Contents,
    /// Only for the draws that are studied.
    found: HashMap<DrawId, Contents>,
}

fn colours(layers: &[Option<Layer>]) -> Vec<Option<Arc<Texture>>> {
    layers.iter().map(|layer| Some(layer.as_ref()?.colour.clone())).collect()
}

impl Stores {
    fn found_by(&self, id: DrawId) -> &Contents {
        self.found.get(&id).unwrap_or(&self.latest)
    }
}

impl FrameSetup {
    /// Notes what a draw is about to find.
    pub(super) fn arrive_at(&mut self, id: DrawId, bound: &Bound, layers: &[Option<Layer>]) -> Result<(), String> {
        let draw = self.loaded.draw(id);
        if !draw.uses_stores() {
            return Ok(());
        }
        self.stores.latest.images = colours(layers);
        if keeps_found_stores(&self.loaded.plan, draw) {
            self.stores.found.insert(id, self.stores.latest.clone());
        }
        let is_short = |stored| self.stored_stream(id, bound, stored).is_none();
        match draw.stored_attributes().find(|(_, stored)| is_short(stored)) {
            Some((name, StoredAttribute { storage, .. })) => {
                Err(format!("`{storage}` has too few elements to give `{name}` to every vertex or instance."))
            }
            None => Ok(()),
        }
    }

    /// What the frame leaves for the next.
    pub(super) fn kept_storage(&self) -> KeptStorage {
        let all = self.loaded.plan.storage.iter().zip(&self.stores.latest.storage);
        all.map(|(storage, buffer)| (storage.name.clone(), (storage.layout.clone(), buffer.clone()))).collect()
    }

    /// As the draw found them. The call owns none.
    pub(super) fn bound_stores(&self, id: DrawId) -> Vec<BoundStore> {
        self.bind(id, self.stores.found_by(id), false)
    }

    fn bind(&self, id: DrawId, contents: &Contents, is_owner: bool) -> Vec<BoundStore> {
        let bound = self.loaded.draw(id).stores.iter().filter_map(|(name, store)| {
            let contents = if store.previous { &self.stores.previous } else { contents };
            let content = match store.target {
                StoreId::Image(index) => Content::Image(contents.images.get(index)?.clone()?),
                StoreId::Storage(index) => Content::Buffer(contents.storage.get(index)?.clone()),
            };
            Some(BoundStore {
                name: name.clone(),
                content,
                access: store.access,
                is_owned: is_owner && !store.previous,
            })
        });
        bound.collect()
    }

    /// `None` where the column is too short.
    pub(super) fn stored_stream(&self, id: DrawId, bound: &Bound, stored: &StoredAttribute) -> Option<Stream> {
        let all = &self.loaded.plan.storage;
        let index = all.iter().position(|it| it.name == stored.storage)?;
        let column = all[index].column(&stored.column)?;
        let per_instance = stored.per_instance.unwrap_or(self.loaded.draw(id).instances.is_some());
        let wanted = if per_instance { bound.shape.instances() } else { bound.shape.vertices() };
        let buffer = self.stores.found_by(id).storage.get(index)?.clone();
        let (components, offset, stride) = (column.kind.components, column.offset as usize, column.stride as usize);
        let stream = Stream::Buffer { buffer, components, offset, stride, per_instance };
        (all[index].rows_of(column, self.size) >= wanted).then_some(stream)
    }

    /// Makes the call a compute shader's, if its draw is one.
    pub(super) fn aim_dispatch(&self, id: DrawId, bound: &Bound, draw_target: &DrawTarget, call: &mut Call) {
        let Some(dispatch) = &self.loaded.draw(id).dispatch else { return };
        call.groups = Some(dispatch.groups(self.size));
        if dispatch.is_line() {
            // Its grid is no picture, so the resolution and the mouse are the real picture's.
            let canvas = super::setup::Canvas::whole(self.size);
            let uniforms = self.uniforms(id, bound, &DrawTarget { canvas, ..*draw_target }, glam::Mat4::IDENTITY);
            call.batches.iter_mut().for_each(|batch| batch.uniforms = uniforms.clone());
        }
        let ([x, y, z], [width, _]) = (dispatch.invocations(self.size), dispatch.grid(self.size));
        call.set(abi::GRID, &[x, y, z, width].map(f64::from));
    }
}

/// Lets a compute shader's probe write its values to the target.
pub(super) fn report_into(target: &Target, call: &mut Call) {
    if call.groups.is_none() {
        return;
    }
    for (name, texture) in abi::PROBE_IMAGES.into_iter().zip(&target.colours) {
        let content = Content::Image(texture.clone());
        call.stores.push(BoundStore { name: name.into(), content, access: Access::Write, is_owned: true });
    }
}

impl Renderer {
    /// Starts a frame from what the last one left, which `layers` has of the images.
    pub(super) fn open_stores(&mut self, setup: &mut FrameSetup, layers: &mut [Option<Layer>]) -> Result<(), String> {
        let (plan, mut stores) = (&setup.loaded.plan, Stores::default());
        self.fill_images(plan, layers)?;
        if plan.draws().any(|(_, draw)| draw.stores.iter().any(|(_, store)| store.previous)) {
            stores.previous.images = colours(layers);
        }
        for (layer, _) in layers.iter_mut().zip(&plan.buffers).filter(|(_, buffer)| buffer.cleared) {
            let Some(Layer { colour, .. }) = layer else { continue };
            *colour = self.pool.texture(&self.gl, colour.format, colour.size)?;
            self.gl.clear(colour, [0.0; 4], Tile::whole(colour.size));
        }
        // Those that have just been filled or cleared have lost theirs.
        for (index, (layer, buffer)) in layers.iter().zip(&plan.buffers).enumerate() {
            let is_renewed = buffer.cleared || buffer.stretched_start().is_some();
            if let Some(layer) = layer.as_ref().filter(|_| is_renewed && setup.needs_mipmaps(index)) {
                self.gl.ensure_mipmaps(&layer.colour);
            }
        }
        for storage in &plan.storage {
            let inherited = self.inherit_storage(storage, setup.size)?;
            let start = if storage.cleared { self.zeroed(inherited.bytes())? } else { inherited.clone() };
            stores.previous.storage.push(inherited);
            stores.latest.storage.push(start);
        }
        setup.stores = stores;
        Ok(())
    }

    /// Gives images their pictures: as they start, or in every frame where nothing writes them, so that they follow
    /// a new picture or a new size.
    fn fill_images(&mut self, plan: &Plan, layers: &mut [Option<Layer>]) -> Result<(), String> {
        self.pictures.retain(|source, _| plan.buffers.iter().any(|it| it.stretched_start() == Some(source)));
        for (index, (buffer, layer)) in plan.buffers.iter().zip(layers).enumerate() {
            let (Some(source), Some(Layer { colour, .. })) = (buffer.stretched_start(), layer) else { continue };
            if self.before.layers.contains_key(&Some(buffer.name.clone())) && plan.writes(StoreId::Image(index)) {
                continue;
            }
            if !self.pictures.contains_key(source) {
                self.pictures.insert(source.clone(), start_of(&self.gl, source)?.into());
            }
            *colour = self.pool.texture(&self.gl, colour.format, colour.size)?;
            self.gl.stretch(&self.pictures[source], colour);
        }
        Ok(())
    }

    fn zeroed(&self, bytes: usize) -> Result<Arc<Buffer>, String> {
        Ok(self.gl.buffer(&vec![0_u8; bytes])?.into())
    }

    /// A new count keeps the elements that both have. A new layout starts from zero.
    fn inherit_storage(&self, storage: &Storage, picture: [u32; 2]) -> Result<Arc<Buffer>, String> {
        let bytes = storage.bytes(picture).max(4);
        if bytes > Storage::MOST_BYTES {
            let (name, most) = (&storage.name, Storage::MOST_BYTES >> 20);
            return Err(format!(
                "`{name}` would take {} MB, past the limit of {most}. Give it a smaller `count` in a scene's `storage`.",
                bytes.div_ceil(1 << 20)
            ));
        }
        let old = self.before.storage.get(&storage.name).filter(|(layout, _)| *layout == storage.layout);
        if let Some((_, old)) = old.filter(|(_, old)| old.bytes() == bytes as usize) {
            return Ok(old.clone());
        }
        let new = self.zeroed(bytes as usize)?;
        if let Some((_, old)) = old {
            self.gl.copy_buffer(old, 0, &new);
        }
        Ok(new)
    }

    /// Makes a call the frame's own: what it writes is kept.
    pub(super) fn own_stores(
        &mut self,
        setup: &mut FrameSetup,
        id: DrawId,
        layers: &mut [Option<Layer>],
        call: &mut Call,
    ) -> Result<(), String> {
        let latest = &mut setup.stores.latest;
        for (_, store) in setup.loaded.draw(id).stores.iter().filter(|(_, store)| store.changes_target()) {
            match store.target {
                StoreId::Image(index) => {
                    let Some(Layer { colour, .. }) = &mut layers[index] else { continue };
                    let copy = self.pool.texture(&self.gl, colour.format, colour.size)?;
                    self.gl.copy(colour, &copy);
                    latest.images[index] = Some(copy.clone());
                    *colour = copy;
                }
                StoreId::Storage(index) => {
                    let copy = self.pool.buffer(&self.gl, latest.storage[index].bytes())?;
                    self.gl.copy_buffer(&latest.storage[index], 0, &copy);
                    latest.storage[index] = copy;
                }
            }
        }
        call.stores = setup.bind(id, &setup.stores.latest, true);
        Ok(())
    }

    /// After the frame's own draw.
    pub(super) fn finish_stores(&self, setup: &FrameSetup, id: DrawId) {
        for (_, store) in setup.loaded.draw(id).stores.iter().filter(|(_, store)| store.changes_target()) {
            if let StoreId::Image(index) = store.target
                && let Some(image) = &setup.stores.latest.images[index]
                && setup.needs_mipmaps(index)
            {
                self.gl.make_mipmaps(image);
            }
        }
    }

    /// `None` where the plan has no such storage buffer.
    pub fn table(&self, drawn: &Drawn, query: &TableQuery) -> Result<Option<Table>, Unfinished> {
        let setup = &drawn.setup;
        let mut all = setup.loaded.plan.storage.iter().zip(&setup.stores.latest.storage);
        let Some((storage, buffer)) = all.find(|(storage, _)| storage.name == query.storage) else { return Ok(None) };
        let (first, mut columns) = (query.rows.start, Vec::new());
        for column in &storage.layout.columns {
            let count = query.rows.end.min(storage.rows_of(column, setup.size)).saturating_sub(first);
            let values = if count == 0 { Vec::new() } else { self.read_column(buffer, column, first, count)? };
            columns.push((column.name.clone(), values));
        }
        self.gl.collect();
        Ok(Some(Table { storage: storage.name.clone(), length: storage.rows(setup.size), first, columns }))
    }

    /// Through a copy, since a driver moves a buffer that is mapped to slower memory.
    fn read_column(
        &self,
        buffer: &Buffer,
        column: &StorageColumn,
        first: u32,
        count: u32,
    ) -> Result<Vec<Value>, String> {
        let (kind, stride) = (column.kind, column.stride as usize);
        let copy = self.gl.empty_buffer((count as usize - 1) * stride + 16, true)?;
        self.gl.copy_buffer(buffer, column.offset as usize + first as usize * stride, &copy);
        let read = |words: &[u32]| {
            let word = |row: usize, at: usize| {
                if at < usize::from(kind.components) { words[row * stride / 4 + at] } else { 0 }
            };
            (0..count as usize).map(|row| Value { kind, bits: [0, 1, 2, 3].map(|at| word(row, at)) }).collect()
        };
        Ok(self.gl.read_buffer(&copy, read)?)
    }
}
