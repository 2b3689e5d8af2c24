//! Values at pixels: a pass drawn again with its probe programs, or a buffer's own numbers.

use super::guards::watch;
use super::setup::{Canvas, DrawTarget};
use super::stencil::StencilReplay;
use super::{Drawn, Guards, Interrupt, Renderer, Unfinished, bands};
use crate::engine::load::PartKind;
use crate::engine::{Show, Values};
use crate::gpu::{Format, Target, Texture, Tile};
use crate::plan::{Reading, Scalar, ValueKind, abi};

impl Renderer {
    /// The values of a buffer or a reading, or of one tile.
    pub fn shown_values(
        &mut self,
        drawn: &Drawn,
        show: Show,
        tile: Option<Tile>,
        interrupt: Interrupt,
        values: &mut Values,
    ) -> Result<(), Unfinished> {
        let (setup, gone) = (&drawn.setup, || String::from("What was to be shown is no longer in the scene."));
        match show {
            Show::Value(reading) if reading.pass < setup.loaded.plan.passes.len() => {
                let canvas = setup.canvas(reading.pass, tile);
                let target = self.probe(drawn, reading, canvas, Tile::whole(canvas.pixels), interrupt)?;
                values.kind = reading.kind;
                self.read_values(&target, Tile::whole(canvas.pixels), values);
            }
            Show::Buffer(index) => {
                let texture = drawn.buffer(index).ok_or_else(gone)?;
                self.read_floats(texture, tile.unwrap_or(Tile::whole(texture.size)), values);
            }
            _ => return Err(gone().into()),
        }
        Ok(())
    }

    /// Draws `area` of a new target.
    pub(super) fn probe(
        &mut self,
        drawn: &Drawn,
        reading: Reading,
        canvas: Canvas,
        area: Tile,
        interrupt: Interrupt,
    ) -> Result<Target, Unfinished> {
        let (gl, setup) = (&self.gl, &drawn.setup);
        let mut target = setup.blank_target(gl, &mut self.pool, reading.pass, PartKind::Probe, canvas.pixels)?;
        // The values themselves mean nothing where the state is 0.
        target.colours[1..].iter().chain(&target.depth).for_each(|texture| gl.clear(texture, [0.0; 4], area));
        let draw_target = DrawTarget { canvas, layers: drawn.layers_for(reading.pass), reading: Some(reading) };
        let mut guards = Guards::default();
        let mut stencil = StencilReplay::new(gl, setup, &draw_target, area);
        for part in setup.loaded.parts_to_read(reading) {
            let Some(bound) = setup.loaded.bound(part) else { continue };
            let mut call = setup.call(part, bound, &draw_target);
            super::stores::report_into(&target, &mut call);
            stencil.apply(&mut self.pool, part.0, &mut call, &mut target, interrupt)?;
            guards.add(part.0, watch(gl, &mut self.pool, bound, &mut call, &target, area)?);
            let order = self.arrangements.apply(gl, setup, part.0, bound, &mut call)?;
            super::footprints::narrow(gl, drawn, (part, bound), (canvas, area), order, &mut call)?;
            bands::draw(gl, &bound.linked, call, &target, area, interrupt)?;
        }
        guards.check(gl).map(|()| target)
    }

    /// Reads an area of what [`Renderer::probe`] drew. `values` gives its memory, and its kind stays.
    pub fn read_values(&self, target: &Target, area: Tile, values: &mut Values) {
        values.resize(area.size);
        self.gl.read(&target.colours[0], area, Format::Rgba32Uint, bytemuck::cast_slice_mut(&mut values.bits));
        self.gl.read(&target.colours[1], area, Format::Red8Uint, &mut values.states);
    }

    /// The same for a buffer or a picture, all of whose pixels hold four floats, or four of an image's integers.
    pub fn read_floats(&self, texture: &Texture, area: Tile, values: &mut Values) {
        let (scalar, format) = match texture.format {
            Format::Image(image) => (image.scalar, texture.format),
            _ => (Scalar::Float, Format::Rgba32Float),
        };
        values.kind = ValueKind { scalar, components: 4 };
        values.resize(area.size);
        values.states.fill(abi::REACHED as u8);
        self.gl.read(texture, area, format, bytemuck::cast_slice_mut(&mut values.bits));
    }

    /// The depth, -1..1, of what a probe drew at a pixel.
    pub fn read_depth(&self, target: &Target, pixel: [u32; 2]) -> Option<f32> {
        let mut depth = [0.0_f32];
        let area = Tile { origin: pixel, size: [1, 1] };
        self.gl.read(target.depth.as_ref()?, area, Format::Depth, bytemuck::cast_slice_mut(&mut depth));
        (depth[0] < 1.0).then_some(depth[0] * 2.0 - 1.0)
    }
}
