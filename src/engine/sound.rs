//! A sound pass's samples: for those who play or write them, and for the audio inputs of its own plan.

use super::load::{Loaded, PartKind};
use super::render::{FrameSetup, Interrupt, Renderer, Unfinished};
use super::{Engine, Inputs, Sample, Show, Values, View};
use crate::media::{self, Extent, RATE, Signal, position_at};
use crate::plan::sound::{BLOCK, BLOCK_SIZE, DRAW, STRIDE};
use crate::plan::{Binding, Fault, Plan, Texture};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// In blocks of 46 ms. Enough for the longest memory of any level or texture.
const KEPT: usize = 400;
/// Drawn before they are asked for, so that a frame need seldom be set up twice.
const AHEAD: i64 = 3;
/// After an edit in the window, so many of the latest are drawn again. Earlier ones stay as they were heard.
const REDRAWN: i64 = 10;

impl Show {
    /// Whether it is the sound pass's block, or a value in that pass.
    pub fn is_sound(self, plan: &Plan) -> bool {
        match self {
            Self::Colour => false,
            Self::Buffer(buffer) => plan.sound == Some(buffer),
            Self::Value(reading) => plan.is_sound_pass(reading.pass),
        }
    }
}

impl Inputs {
    /// For the block that starts at this sample.
    pub fn for_sound(first: i64, values: &BTreeMap<String, Vec<f64>>) -> Self {
        let mut values = values.clone();
        values.remove(STRIDE);
        Self { values, ..Self::at_time([1, 1], first as f64 / f64::from(RATE), 60.0) }
    }
}

impl Values {
    /// Those of a sound pass, the earliest first.
    pub fn in_time(&self) -> Vec<Sample> {
        (0..self.size[0]).flat_map(|x| (0..self.size[1]).map(move |y| self.at([x, y]))).collect()
    }
}

/// Left and right, from what a sound pass wrote.
pub fn stereo(samples: &[Sample]) -> Vec<media::Sample> {
    let sides = |sample: &Sample| sample.value().map_or([0.0; 2], |it| [it.bits[0], it.bits[1]].map(f32::from_bits));
    samples.iter().map(sides).collect()
}

impl Engine {
    /// Of a plan that draws its [sound alone](Plan::sound_alone). Nothing is limited yet.
    pub fn sound_blocks(&mut self, inputs: &Inputs) -> Result<Vec<media::Sample>, Vec<Fault>> {
        let mut drawn = self.render_float(inputs, &View { show: Show::Buffer(0), ..View::default() }, None);
        // The plan that it was made from has one draw for all blocks, and explains the faults.
        for fault in drawn.as_mut().err().into_iter().flatten() {
            if let Fault::Compile { draw, .. } | Fault::Loop { draw, .. } = fault {
                *draw = DRAW;
            }
        }
        let block = drawn?;
        let column = |x| (0..BLOCK_SIZE[1]).rev().map(move |y| (x, y));
        Ok((0..block.width()).flat_map(column).map(|at| [block[at][0], block[at][1]]).collect())
    }
}

/// All that a sound pass's samples depend on.
#[derive(PartialEq)]
struct Key {
    program: u64,
    bindings: Vec<Vec<(usize, Binding)>>,
    values: Vec<(String, Vec<f64>)>,
    textures: Vec<(String, Texture)>,
}

/// A signal that cannot draw, since whoever reads it holds the context. It notes what it lacked, and is read again.
#[derive(Default)]
struct Blocks {
    drawn: Mutex<BTreeMap<i64, Vec<media::Sample>>>,
    lacked: Mutex<BTreeSet<i64>>,
}

impl Signal for Blocks {
    fn read(&self, first: i64, mut out: &mut [media::Sample]) {
        let (drawn, mut position) = (self.drawn.lock(), first);
        while !out.is_empty() {
            let (index, from) = (position.div_euclid(BLOCK as i64), position.rem_euclid(BLOCK as i64) as usize);
            let (part, rest) = out.split_at_mut(out.len().min(BLOCK - from));
            match drawn.get(&index) {
                Some(block) => part.copy_from_slice(&block[from..from + part.len()]),
                None => {
                    part.fill([0.0; 2]);
                    self.lacked.lock().extend((index >= 0).then_some(index));
                }
            }
            position += part.len() as i64;
            out = rest;
        }
    }

    fn extent(&self) -> Extent {
        Extent::Live
    }
}

/// A plan's own sound, as its audio inputs hear it.
#[derive(Default)]
pub struct OwnSound {
    /// Nothing that an earlier shader made is kept.
    pub is_exact: bool,
    key: Option<Key>,
    /// Another signal takes its place whenever what was read of it no longer holds.
    blocks: Arc<Blocks>,
    /// The frame that is being set up has listened to it.
    is_heard: bool,
}

impl OwnSound {
    /// `None` with no sound pass.
    pub fn signal(&mut self, loaded: &Loaded, inputs: &Inputs) -> Option<Arc<dyn Signal>> {
        let bound = loaded.plan.sound.and_then(|_| loaded.bound((DRAW, PartKind::Colour)))?;
        let (draw, uniforms) = (loaded.draw(DRAW), &bound.linked.program.uniforms);
        let is_read = |name: &str| name != STRIDE && uniforms.iter().any(|it| name.starts_with(&it.name));
        let values = draw.own_values(&inputs.values).filter(|(name, _)| is_read(name));
        let values = values.map(|(name, value)| (name.to_owned(), value.clone())).collect();
        let key =
            Key { program: bound.linked.id, bindings: bound.bindings.clone(), values, textures: draw.textures.clone() };
        if self.key.as_ref() != Some(&key) {
            self.key = Some(key);
            self.renew(if self.is_exact { 0 } else { block_at(inputs.time) - REDRAWN });
        }
        self.is_heard = true;
        Some(self.blocks.clone())
    }

    /// Keeps the blocks before this one.
    fn renew(&mut self, end: i64) {
        let mut drawn = std::mem::take(&mut *self.blocks.drawn.lock());
        drawn.retain(|index, _| *index < end);
        self.blocks = Arc::new(Blocks { drawn: drawn.into(), ..Blocks::default() });
    }

    /// Draws what the frame's audio inputs lacked, and a little more. False if they lacked any: the frame must then be
    /// set up again.
    pub fn complete(
        &mut self,
        renderer: &mut Renderer,
        setup: &FrameSetup,
        interrupt: Interrupt,
    ) -> Result<bool, Unfinished> {
        if !std::mem::take(&mut self.is_heard) {
            return Ok(true);
        }
        let lacked = std::mem::take(&mut *self.blocks.lacked.lock());
        if !lacked.is_empty() {
            self.renew(i64::MAX);
        }
        let (now, mut drawn) = (block_at(setup.inputs.time), self.blocks.drawn.lock());
        for index in lacked.iter().copied().chain(now.max(0)..now + AHEAD) {
            if let std::collections::btree_map::Entry::Vacant(place) = drawn.entry(index) {
                let mut setup = setup.clone();
                setup.inputs = Inputs::for_sound(index * BLOCK as i64, &setup.inputs.values);
                let samples = stereo(&renderer.sound_block(&setup, interrupt)?.in_time());
                place.insert(samples.into_iter().map(|it| media::out::safe_sum(it, [0.0; 2])).collect());
            }
        }
        if lacked.is_empty() {
            drawn.retain(|index, _| (now - KEPT as i64..now + AHEAD).contains(index));
        }
        Ok(lacked.is_empty())
    }
}

fn block_at(time: f64) -> i64 {
    position_at(time).div_euclid(BLOCK as i64)
}
