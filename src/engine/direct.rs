//! The engine in this process.

use super::load::{Loaded, Loader, Part, PartKind};
use super::render::{Drawn, Guards, Unfinished};
use super::stepper::{DrawOptions, InputSource, Stepper};
use super::{Driver, Inputs, Sample, Show, StartError, Statistics, Table, TableQuery, Tile, Values, View};
use crate::gpu::{Download, Format, Gpu};
use crate::plan::{Fault, Plan, Reading};
use image::{Rgba32FImage, RgbaImage};
use std::sync::Arc;

/// Waits for each result. Use it on the thread that made it.
pub struct Engine {
    pub(super) stepper: Stepper,
    loader: Loader,
    pub(super) loaded: Arc<Loaded>,
    /// The inputs that the stepper's feedback was run with, less their clock.
    held: Option<Inputs>,
}

/// A playback that leads up to these inputs: the clock runs from 0 at a steady rate, and all else is held still.
struct Playback<'a>(&'a Inputs);

impl InputSource for Playback<'_> {
    fn is_exact(&self) -> bool {
        true
    }

    fn sample(&self, frame: u32) -> Inputs {
        let last = self.0;
        if frame == last.frame {
            return last.clone();
        }
        let time = f64::from(frame) * last.delta;
        let [year, month, day, seconds] = last.date;
        let date = [year, month, day, (f64::from(seconds - last.time as f32) + time) as f32];
        Inputs { time, frame, date, ..last.clone() }
    }
}

/// A frame on its way back from the GPU.
pub struct Pending(Waiting);

enum Waiting {
    Colour { download: Download, guards: Guards, opaque: bool },
    Painted(RgbaImage),
}

impl From<Unfinished> for Vec<Fault> {
    fn from(stop: Unfinished) -> Self {
        match stop {
            Unfinished::Faults(faults) => faults,
            Unfinished::Interrupted => Vec::new(),
        }
    }
}

impl Engine {
    pub fn new() -> Result<Self, StartError> {
        Self::with(Plan::single(Vec::new()))
    }

    /// Like [`Engine::new`] and [`Engine::load`], but the plan's meshes are read while OpenGL starts.
    pub fn with(plan: Plan) -> Result<Self, StartError> {
        let loader = Loader::new();
        let loaded = Loaded::new(plan);
        let opened = std::thread::scope(|threads| {
            threads.spawn(|| loader.fill_shapes(&loaded));
            Gpu::open()
        });
        let gl = opened.map_err(|error| StartError::NoOpenGl(error.to_string()))?;
        tracing::info!(driver = ?gl.gpu().driver(), "OpenGL is open");
        Ok(Self::from_parts(gl, loader, loaded))
    }

    pub(super) fn from_parts(gl: crate::gpu::Context, loader: Loader, loaded: Arc<Loaded>) -> Self {
        Self { stepper: Stepper::new(gl), loader, loaded, held: None }
    }

    /// Does `work`, which will make an engine, while another thread loads the driver.
    pub fn expected_by<T>(work: impl FnOnce() -> T) -> T {
        super::take_children_along();
        std::thread::scope(|threads| {
            threads.spawn(Gpu::load_driver);
            work()
        })
    }

    pub fn driver(&self) -> &Driver {
        self.stepper.renderer.gl.gpu().driver()
    }

    /// How many textures, buffers, programs and samplers it holds.
    pub fn objects(&self) -> usize {
        self.stepper.renderer.gl.gpu().objects()
    }

    /// Makes this the plan to draw, from frame 0. Programs are compiled when first needed.
    pub fn load(&mut self, plan: Plan) {
        self.loaded = Loaded::new(plan);
        self.held = None;
    }

    /// Loads every asset, and compiles and links every program, but draws nothing. Notes are included.
    pub fn check(&mut self) -> Vec<Fault> {
        self.fill(&self.loaded.all_parts());
        self.loaded.faults()
    }

    /// The [`Fault::Note`]s of what has been drawn so far.
    pub fn notes(&self) -> Vec<Fault> {
        self.loaded.faults().into_iter().filter(Fault::is_note).collect()
    }

    pub fn render(&mut self, inputs: &Inputs, view: &View) -> Result<RgbaImage, Vec<Fault>> {
        let pending = self.begin(inputs, view, None)?;
        self.finish(pending)
    }

    /// Starts a frame, or a tile of one. Begin the next before finishing this one, and the two overlap.
    /// A tile needs a plan that was built for tiles.
    pub fn begin(&mut self, inputs: &Inputs, view: &View, tile: Option<Tile>) -> Result<Pending, Vec<Fault>> {
        if view.show != Show::Colour {
            let values = self.numbers(inputs, view.show, tile)?;
            let picture = view.look.paint(&values, view.look.range(&values));
            let bytes = bytemuck::cast_slice(&picture.pixels).to_vec();
            return Ok(Pending(Waiting::Painted(whole(RgbaImage::from_raw(picture.size[0], picture.size[1], bytes)))));
        }
        let (drawn, area) = self.frame(inputs, Show::Colour, Format::Rgba8, tile)?;
        let download = self.stepper.renderer.gl.download(whole(drawn.picture()), area).map_err(Unfinished::from)?;
        Ok(Pending(Waiting::Colour { download, guards: drawn.guards, opaque: self.loaded.plan.opaque }))
    }

    pub fn finish(&mut self, pending: Pending) -> Result<RgbaImage, Vec<Fault>> {
        match pending.0 {
            Waiting::Painted(picture) => Ok(picture),
            Waiting::Colour { download, guards, opaque } => {
                guards.check(&self.stepper.renderer.gl)?;
                Ok(self.read_upright(download, opaque)?)
            }
        }
    }

    fn read_upright(&self, download: Download, opaque: bool) -> Result<RgbaImage, Unfinished> {
        let Download { buffer, size: [width, height] } = download;
        let read = self.stepper.renderer.gl.read_buffer(&buffer, |pixels| {
            let mut bytes = Vec::with_capacity(pixels.len() * 4);
            for row in pixels.chunks(width as usize).rev() {
                let start = bytes.len();
                bytes.extend_from_slice(bytemuck::cast_slice(row));
                if opaque {
                    bytes[start..].as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
                }
            }
            bytes
        });
        Ok(whole(RgbaImage::from_raw(width, height, read?)))
    }

    /// Unclamped colour, or a buffer's or a value's own numbers with no look.
    /// A lone number is gray, and where there is no value, alpha is 0.
    pub fn render_float(
        &mut self,
        inputs: &Inputs,
        view: &View,
        tile: Option<Tile>,
    ) -> Result<Rgba32FImage, Vec<Fault>> {
        let values = self.numbers(inputs, view.show, tile)?;
        let opaque = view.show == Show::Colour && self.loaded.plan.opaque;
        Ok(Rgba32FImage::from_fn(values.size[0], values.size[1], |x, y| {
            let Sample::Reached(value) = values.at([x, values.size[1] - 1 - y]) else { return [0.0; 4].into() };
            let [red, green, blue, alpha] = value.bits.map(|bits| value.kind.scalar.decode(bits) as f32);
            match value.kind.components {
                1 => [red, red, red, 1.0],
                4 if !opaque => [red, green, blue, alpha],
                _ => [red, green, blue, 1.0],
            }
            .into()
        }))
    }

    /// At the size of the reading's pass. A vertex reading is interpolated.
    pub fn values(&mut self, inputs: &Inputs, reading: Reading, tile: Option<Tile>) -> Result<Values, Vec<Fault>> {
        self.numbers(inputs, Show::Value(reading), tile)
    }

    /// Over covered pixels; for a vertex reading, over all vertices of all instances.
    pub fn statistics(&mut self, inputs: &Inputs, reading: Reading) -> Result<Statistics, Vec<Fault>> {
        if !reading.stage.makes_vertices() {
            return Ok(self.values(inputs, reading, None)?.statistics());
        }
        let (drawn, _) = self.frame(inputs, Show::Value(reading), Format::Rgba8, None)?;
        drawn.guards.check(&self.stepper.renderer.gl)?;
        let mut statistics = Statistics::new(reading.kind);
        self.stepper.renderer.read_vertices(&drawn, reading, None, |captured| statistics.add(captured.sample))?;
        Ok(statistics)
    }

    /// Some rows of a storage buffer, as the frame leaves it.
    pub fn table(&mut self, inputs: &Inputs, query: &TableQuery) -> Result<Option<Table>, Vec<Fault>> {
        let (drawn, _) = self.frame(inputs, Show::Colour, Format::Rgba8, None)?;
        drawn.guards.check(&self.stepper.renderer.gl)?;
        Ok(self.stepper.renderer.table(&drawn, query)?)
    }

    fn numbers(&mut self, inputs: &Inputs, show: Show, tile: Option<Tile>) -> Result<Values, Vec<Fault>> {
        let (drawn, area) = self.frame(inputs, show, Format::Rgba32Float, tile)?;
        drawn.guards.check(&self.stepper.renderer.gl)?;
        let mut values = Values::default();
        match show {
            Show::Colour => self.stepper.renderer.read_floats(whole(drawn.picture()), area, &mut values),
            _ => self.stepper.renderer.shown_values(&drawn, show, tile, None, &mut values)?,
        }
        Ok(values)
    }

    pub(super) fn fill(&self, parts: &[Part]) {
        self.loaded.fill_each(parts, |part| {
            self.loader.fill(&self.stepper.renderer.gl, &self.loaded, part, |_| {});
            tracing::debug!(?part, "loaded");
        });
    }

    /// Draws the frame, after those that lead up to it. Gives the area of its picture that is the tile.
    pub(super) fn frame(
        &mut self,
        inputs: &Inputs,
        show: Show,
        format: Format,
        tile: Option<Tile>,
    ) -> Result<(Drawn, Tile), Unfinished> {
        let mut parts = self.loaded.parts_to_show(show);
        if inputs.grid {
            parts.extend(self.loaded.grid.map(|id| (id, PartKind::Colour)));
        }
        self.fill(&parts);
        let faults = self.loaded.faults();
        if !self.loaded.usable(&parts) || faults.iter().any(|fault| matches!(fault, Fault::Asset { .. })) {
            return Err(Unfinished::Faults(faults));
        }
        let picture = (show == Show::Colour).then_some(format);
        let (options, area) = match tile {
            None => (DrawOptions::new(picture), Tile::whole(inputs.size)),
            Some(tile) if self.loaded.picture_is_indivisible() => (DrawOptions::new(picture), tile),
            Some(tile) => (DrawOptions { tile: Some(tile), ..DrawOptions::new(picture) }, Tile::whole(tile.size)),
        };

        // Feedback goes on from where it is, if only the clock has changed.
        let held = Inputs { time: 0.0, frame: 0, date: [0.0; 4], ..inputs.clone() };
        if self.held.take().as_ref() != Some(&held) {
            self.stepper.reset();
        }
        self.stepper.seek(inputs.frame, &self.loaded, &Playback(inputs), picture)?;
        self.held = Some(held);

        let drawn = self.stepper.draw(&self.loaded, &Playback(inputs), options)?;
        // A moment between two frames is no part of the playback.
        let off_the_beat = (inputs.time - f64::from(inputs.frame) * inputs.delta).abs();
        if off_the_beat < inputs.delta * 1e-6 {
            self.stepper.keep(&drawn);
        }
        Ok((drawn, area))
    }
}

fn whole<T>(picture: Option<T>) -> T {
    picture.expect("the picture was drawn at this size")
}
