//! Sorts a frame's operations into passes. A buffer goes by the index of the surface that it stands for.
//!
//! In WebGL, depth is an attachment of its own; in a scene it belongs to a pass's first buffer. So the buffer that holds
//! each depth surface is followed, and depth is copied when the page moves it to another.

use crate::capture::frame::{Action, Blit, Clear, Draw, Frame, Operation, State, Surface};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// What a sampler reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Sampled {
    Buffer(usize),
    Depth(usize),
    /// A surface's texels, which never change.
    Texels(usize),
    Black,
}

impl Sampled {
    pub fn buffer(self) -> Option<usize> {
        match self {
            Self::Buffer(buffer) | Self::Depth(buffer) => Some(buffer),
            Self::Texels(_) | Self::Black => None,
        }
    }
}

pub enum Kind<'a> {
    /// `index` is the operation's.
    Draw { index: usize, operation: &'a Operation, draw: &'a Draw },
    /// What a pass's own `clear` cannot do.
    Clear { state: &'a State, clear: Clear },
    /// Spreads a depth over red, green and blue.
    Grey,
    /// Resets the channels that the page's target lacks.
    Trim,
    /// With no `part`, of the whole buffer.
    Copy { is_depth: bool, part: Option<(&'a State, &'a Blit)> },
}

pub struct Step<'a> {
    pub kind: Kind<'a>,
    /// For each of a draw's samplers, or the one that a copy reads.
    pub sources: Vec<Sampled>,
}

pub struct Pass<'a> {
    pub buffers: Vec<usize>,
    pub clear: Option<[f32; 4]>,
    pub steps: Vec<Step<'a>>,
    /// The buffers of whose earlier colour nothing is left.
    pub replaces: Vec<usize>,
}

pub struct Passes<'a> {
    pub list: Vec<Pass<'a>>,
    /// The frame's, and after them our own.
    pub surfaces: Vec<Surface>,
}

impl<'a> Passes<'a> {
    pub fn of(frame: &'a Frame) -> Self {
        let mut sorter = Sorter {
            passes: Self { list: Vec::new(), surfaces: frame.surfaces.clone() },
            changing: frame.operations.iter().flat_map(|it| it.colour.iter().flatten().copied()).collect(),
            begun: FxHashSet::default(),
            holders: FxHashMap::default(),
            fresh_depth: FxHashSet::default(),
            fresh_stencil: FxHashSet::default(),
            fillers: FxHashMap::default(),
            overfilled: FxHashSet::default(),
            greys: frame.has_grey_depth.then(FxHashMap::default),
        };
        let steps_of_simulations = frame.surfaces.iter().enumerate().filter(|(_, it)| it.successor.is_some());
        sorter.changing.extend(steps_of_simulations.map(|(index, _)| index));
        for (index, operation) in frame.operations.iter().enumerate() {
            sorter.add(index, operation);
        }
        sorter.passes
    }

    pub fn buffers(&self) -> BTreeSet<usize> {
        let sources = self.list.iter().flat_map(|pass| &pass.steps).flat_map(|step| &step.sources);
        let written = self.list.iter().flat_map(|pass| pass.buffers.iter().copied());
        written.chain(sources.filter_map(|it| it.buffer())).collect()
    }
}

struct Sorter<'a> {
    passes: Passes<'a>,
    /// The surfaces that need a buffer.
    changing: FxHashSet<usize>,
    /// The buffers that a pass has written.
    begun: FxHashSet<usize>,
    /// For each depth surface, the buffer that has its latest content.
    holders: FxHashMap<usize, usize>,
    /// The buffers whose depth is all 1, and those whose stencil is all 0.
    fresh_depth: FxHashSet<usize>,
    fresh_stencil: FxHashSet<usize>,
    /// By the surface beside the gap, and the gap's place.
    fillers: FxHashMap<(usize, usize), usize>,
    /// The buffers that were drawn together with one of more channels, and so under its colour mask.
    overfilled: FxHashSet<usize>,
    /// Where depth reads as grey: for each buffer, the one that has its present depth so.
    greys: Option<FxHashMap<usize, usize>>,
}

impl<'a> Sorter<'a> {
    fn add(&mut self, index: usize, operation: &'a Operation) {
        let buffers = self.buffers_of(operation);
        let state = &operation.state;
        match &operation.action {
            Action::Draw(draw) => {
                let sources = draw.textures.iter().map(|it| self.source(it.surface)).collect();
                if state.depth_test || state.stencil_test {
                    self.fetch_depth(operation, buffers[0]);
                }
                self.push(&buffers, Step { kind: Kind::Draw { index, operation, draw }, sources }, &operation.replaces);
                let channels = |buffer: &usize| self.passes.surfaces[*buffer].channels;
                let most = buffers.iter().map(channels).max().unwrap_or(0);
                self.overfilled.extend(buffers.iter().filter(|it| channels(it) < most));
                if operation.depth.is_some() {
                    self.spoil(buffers[0], state.depth_test, state.stencil_test);
                }
            }
            Action::Clear(clear) => self.add_clear(operation, buffers[0], *clear),
            Action::Copy(blit) => {
                let sources = vec![self.source(Some(blit.source))];
                if blit.is_depth && sources[0] == Sampled::Black {
                    return;
                }
                if blit.is_depth {
                    self.fetch_depth(operation, buffers[0]);
                }
                let kind = Kind::Copy { is_depth: blit.is_depth, part: Some((state, blit)) };
                self.push(&buffers, Step { kind, sources }, &operation.replaces);
                self.spoil(buffers[0], blit.is_depth, false);
            }
        }
    }

    /// A depth surface with no colour beside it is a buffer itself.
    fn buffers_of(&mut self, operation: &Operation) -> Vec<usize> {
        let Some(&first) = operation.colour.iter().flatten().next() else {
            return Vec::from_iter(operation.depth);
        };
        let surfaces = &mut self.passes.surfaces;
        let mut filler = |place| {
            *self.fillers.entry((first, place)).or_insert_with(|| {
                surfaces.push(Surface { texels: None, successor: None, ..surfaces[first].clone() });
                surfaces.len() - 1
            })
        };
        operation.colour.iter().enumerate().map(|(place, it)| it.unwrap_or_else(|| filler(place))).collect()
    }

    fn source(&mut self, surface: Option<usize>) -> Sampled {
        let Some(surface) = surface else { return Sampled::Black };
        if self.overfilled.remove(&surface) {
            self.push(&[surface], Step { kind: Kind::Trim, sources: Vec::new() }, &[]);
        }
        if let Some(&holder) = self.holders.get(&surface) {
            self.depth_source(holder)
        } else if self.changing.contains(&surface) {
            Sampled::Buffer(surface)
        } else if self.passes.surfaces[surface].texels.is_some() {
            Sampled::Texels(surface)
        } else {
            Sampled::Black
        }
    }

    fn depth_source(&mut self, holder: usize) -> Sampled {
        let Some(greys) = &mut self.greys else { return Sampled::Depth(holder) };
        if let Some(&grey) = greys.get(&holder) {
            return Sampled::Buffer(grey);
        }
        let surfaces = &mut self.passes.surfaces;
        let grey = surfaces.len();
        let plain = Surface { texels: None, successor: None, ..surfaces[holder].clone() };
        surfaces.push(Surface { bits: 32, channels: 4, samples: 0, srgb: false, depth: false, ..plain });
        greys.insert(holder, grey);
        self.push(&[grey], Step { kind: Kind::Grey, sources: vec![Sampled::Depth(holder)] }, &[grey]);
        Sampled::Buffer(grey)
    }

    fn spoil(&mut self, buffer: usize, depth: bool, stencil: bool) {
        if depth {
            self.fresh_depth.remove(&buffer);
            if let Some(greys) = &mut self.greys {
                greys.remove(&buffer);
            }
        }
        if stencil {
            self.fresh_stencil.remove(&buffer);
        }
    }

    /// Makes `buffer` the holder of the operation's depth.
    fn fetch_depth(&mut self, operation: &Operation, buffer: usize) {
        let Some(depth) = operation.depth else { return };
        let source = match self.holders.insert(depth, buffer) {
            Some(holder) if holder != buffer => Sampled::Depth(holder),
            // The page never cleared what earlier frames left there.
            None if self.passes.surfaces[depth].texels.is_some() => Sampled::Texels(depth),
            _ => return,
        };
        if !operation.replaces.contains(&depth) {
            self.push(&[buffer], Step { kind: Kind::Copy { is_depth: true, part: None }, sources: vec![source] }, &[]);
            self.spoil(buffer, true, false);
        }
    }

    fn add_clear(&mut self, operation: &'a Operation, buffer: usize, mut clear: Clear) {
        if clear.depth.is_some() || clear.stencil.is_some() {
            self.fetch_depth(operation, buffer);
        }
        let replaces_depth = operation.depth.is_some_and(|it| operation.replaces.contains(&it));
        let clears_stencil = replaces_depth && clear.stencil.is_some();
        let is_unused = !self.begun.contains(&buffer);
        let may_lose_depth = is_unused || replaces_depth || self.fresh_depth.contains(&buffer);
        let may_lose_stencil = is_unused || clears_stencil || self.fresh_stencil.contains(&buffer);
        if operation.replaces.contains(&buffer) && may_lose_depth && may_lose_stencil {
            self.begin_cleared(buffer, clear.colour.take().unwrap_or_default());
        } else {
            self.begin(buffer);
        }
        if clear.depth == Some(1.0) && self.fresh_depth.contains(&buffer) {
            clear.depth = None;
        }
        if clear.stencil == Some(0.0) && self.fresh_stencil.contains(&buffer) {
            clear.stencil = None;
        }
        if clear.colour.is_some() || clear.depth.is_some() || clear.stencil.is_some() {
            let step = Step { kind: Kind::Clear { state: &operation.state, clear }, sources: Vec::new() };
            self.push(&[buffer], step, &operation.replaces);
            self.spoil(buffer, clear.depth.is_some(), clear.stencil.is_some());
        }
    }

    fn begin_cleared(&mut self, buffer: usize, mut colour: [f32; 4]) {
        let channels = self.passes.surfaces[buffer].channels.min(4);
        colour[channels..].copy_from_slice(&[0.0, 0.0, 0.0, 1.0][channels..]);
        let list = &mut self.passes.list;
        list.pop_if(|last| last.buffers == [buffer] && last.steps.is_empty());
        list.push(Pass { buffers: vec![buffer], clear: Some(colour), steps: Vec::new(), replaces: vec![buffer] });
        self.begun.insert(buffer);
        self.spoil(buffer, true, true);
        self.fresh_depth.insert(buffer);
        self.fresh_stencil.insert(buffer);
    }

    /// A buffer that takes nothing over from the frame before starts each frame empty, as a canvas does.
    fn begin(&mut self, buffer: usize) {
        let surface = &self.passes.surfaces[buffer];
        let is_carried = surface.texels.is_some() && !surface.depth;
        if self.begun.insert(buffer) && !is_carried {
            self.begin_cleared(buffer, [0.0; 4]);
        }
    }

    fn push(&mut self, buffers: &[usize], step: Step<'a>, replaces: &[usize]) {
        for &buffer in buffers {
            self.begin(buffer);
        }
        // A pass that reads its own buffer sees it as it was before the pass.
        let reads_itself = step.sources.iter().any(|it| it.buffer().is_some_and(|it| buffers.contains(&it)));
        match self.passes.list.last_mut() {
            Some(last) if last.buffers == buffers && !reads_itself => last.steps.push(step),
            _ => {
                let replaces = replaces.to_vec();
                self.passes.list.push(Pass { buffers: buffers.to_vec(), clear: None, steps: vec![step], replaces });
            }
        }
    }
}
