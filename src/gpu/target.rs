//! Textures as places to draw: clearing, copying and reading back.
#![allow(unsafe_code)]

use super::Error;
use super::{Buffer, Context, Format, Texture};
use crate::plan::{Raster, Rectangle, abi};
use glow::{HasContext, PixelPackData};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// A block of pixels, from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

impl Tile {
    pub fn whole(size: [u32; 2]) -> Self {
        Self { origin: [0, 0], size }
    }

    pub fn pixels(self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    fn rectangle(self) -> Rectangle {
        Rectangle { origin: self.origin.map(u32::cast_signed), size: self.size.map(u32::cast_signed) }
    }

    fn signed(self) -> [i32; 4] {
        [self.origin[0], self.origin[1], self.size[0], self.size[1]].map(u32::cast_signed)
    }
}

/// Textures of one size, by output location. There is at least one.
#[derive(Clone)]
pub struct Target {
    pub colours: Vec<Arc<Texture>>,
    pub depth: Option<Arc<Texture>>,
}

impl Target {
    pub fn size(&self) -> [u32; 2] {
        self.colours[0].size
    }

    pub fn textures(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.colours.iter().chain(&self.depth)
    }
}

/// 8-bit pixels on their way back from the GPU.
pub struct Download {
    pub buffer: Buffer,
    pub size: [u32; 2],
}

/// Every OpenGL 3.3 has at least this many colour outputs.
const OUTPUTS: usize = 8;

impl Context {
    /// Binds the target for drawing within `area`, after clearing all of it if asked to.
    pub(super) fn aim(
        &self,
        target: &Target,
        report: Option<&Texture>,
        clear: Option<[f32; 4]>,
        area: Tile,
        raster: &Raster,
    ) {
        let (colours, depth) = (target.colours.iter().map(Arc::as_ref), target.depth.as_deref());
        let output = |at| colours.clone().nth(at).or(report.filter(|_| at == abi::GUARD_LOCATION));
        self.attach(glow::DRAW_FRAMEBUFFER, std::array::from_fn(output), depth);
        if let Some(colour) = clear {
            for (output, texture) in (0..).zip(colours.chain(depth)) {
                self.clear_attached(output, texture, colour, Tile::whole(texture.size));
            }
        }
        let viewport = raster.viewport.unwrap_or(Tile::whole(target.size()).rectangle());
        let scissor = raster.scissor.map_or(area.rectangle(), |scissor| scissor.overlap(area.rectangle()));
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe {
            gl.viewport(viewport.origin[0], viewport.origin[1], viewport.size[0], viewport.size[1]);
            gl.scissor(scissor.origin[0], scissor.origin[1], scissor.size[0], scissor.size[1]);
        }
    }

    fn attach(&self, side: u32, colours: [Option<&Texture>; OUTPUTS], depth: Option<&Texture>) {
        let gl = self.gl();
        let reading = side == glow::READ_FRAMEBUFFER;
        let mut outputs = [glow::NONE; OUTPUTS];
        let kind = |texture: Option<&Texture>| match texture {
            Some(Texture { multisampled: true, .. }) => glow::TEXTURE_2D_MULTISAMPLE,
            _ => glow::TEXTURE_2D,
        };
        // SAFETY: the context is current, and the textures are alive.
        unsafe {
            gl.bind_framebuffer(side, Some(self.framebuffers[usize::from(reading)]));
            for ((attachment, output), colour) in (glow::COLOR_ATTACHMENT0..).zip(&mut outputs).zip(colours) {
                let name = colour.map(|texture| texture.name);
                gl.framebuffer_texture_2d(side, attachment, kind(colour), name, 0);
                *output = name.map_or(glow::NONE, |_| attachment);
            }
            gl.framebuffer_texture_2d(side, glow::DEPTH_STENCIL_ATTACHMENT, kind(depth), depth.map(|it| it.name), 0);
            if reading {
                gl.read_buffer(outputs[0]);
            } else {
                let last = outputs.iter().rposition(|&output| output != glow::NONE).unwrap_or(0);
                gl.draw_buffers(&outputs[..=last]);
            }
        }
    }

    pub(super) fn attach_alone(&self, side: u32, texture: &Texture) {
        let depth = Some(texture).filter(|texture| texture.format == Format::DepthStencil);
        self.attach(side, std::array::from_fn(|at| (at == 0 && depth.is_none()).then_some(texture)), depth);
    }

    /// Integer textures and the stencil are cleared to 0, and depth to the far plane.
    pub fn clear(&self, texture: &Texture, colour: [f32; 4], area: Tile) {
        self.attach_alone(glow::DRAW_FRAMEBUFFER, texture);
        self.clear_attached(0, texture, colour, area);
    }

    fn clear_attached(&self, output: u32, texture: &Texture, colour: [f32; 4], area: Tile) {
        texture.has_levels.store(false, Relaxed);
        let (gl, [x, y, width, height]) = (self.gl(), area.signed());
        // SAFETY: each value has as many components as its kind of texture reads.
        unsafe {
            gl.scissor(x, y, width, height);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(true);
            gl.stencil_mask(u32::MAX);
            match texture.format {
                Format::DepthStencil => gl.clear_buffer_depth_stencil(glow::DEPTH_STENCIL, 0, 1.0, 0),
                format if format.is_integer() => gl.clear_buffer_u32_slice(glow::COLOR, output, &[0; 4]),
                _ => gl.clear_buffer_f32_slice(glow::COLOR, output, &colour),
            }
        }
    }

    /// Copies the pixels that both textures have, unscaled. Samples are averaged or repeated, as need be.
    pub fn copy(&self, from: &Texture, to: &Texture) {
        self.copy_area(from, to, Tile::whole([0, 1].map(|axis| from.size[axis].min(to.size[axis]))));
    }

    pub fn copy_area(&self, from: &Texture, to: &Texture, area: Tile) {
        let is_depth = from.format == Format::DepthStencil;
        let what = if is_depth { glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT } else { glow::COLOR_BUFFER_BIT };
        self.blit(from, to, area, what);
    }

    /// Fills `to` with all of `from`, smoothly. Neither holds integers.
    pub fn stretch(&self, from: &Texture, to: &Texture) {
        self.attach_alone(glow::READ_FRAMEBUFFER, from);
        self.attach_alone(glow::DRAW_FRAMEBUFFER, to);
        to.has_levels.store(false, Relaxed);
        let [[from_x, from_y], [x, y]] = [from.size, to.size].map(|size| size.map(u32::cast_signed));
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe {
            gl.scissor(0, 0, x, y);
            gl.blit_framebuffer(0, 0, from_x, from_y, 0, 0, x, y, glow::COLOR_BUFFER_BIT, glow::LINEAR);
        }
    }

    /// Leaves the depth alone.
    pub fn copy_stencil(&self, from: &Texture, to: &Texture, area: Tile) {
        self.blit(from, to, area, glow::STENCIL_BUFFER_BIT);
    }

    fn blit(&self, from: &Texture, to: &Texture, area: Tile, what: u32) {
        self.attach_alone(glow::READ_FRAMEBUFFER, from);
        self.attach_alone(glow::DRAW_FRAMEBUFFER, to);
        to.has_levels.store(false, Relaxed);
        let [x, y, width, height] = area.signed();
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe {
            gl.scissor(x, y, width, height);
            gl.blit_framebuffer(x, y, x + width, y + height, x, y, x + width, y + height, what, glow::NEAREST);
        }
    }

    /// Reads `area` as pixels of `format`, bottom row first.
    pub fn read(&self, texture: &Texture, area: Tile, format: Format, into: &mut [u8]) {
        assert!(into.len() >= area.pixels() * format.layout().3);
        // SAFETY: the assertion shows that the pixels fit.
        unsafe { self.read_into(texture, area, format, PixelPackData::Slice(Some(into))) }
    }

    /// Starts reading `area`, and does not wait.
    pub fn download(&self, texture: &Texture, area: Tile) -> Result<Download, Error> {
        let buffer = self.empty_buffer(area.pixels() * 4, true)?;
        let gl = self.gl();
        // SAFETY: the pixels go to the buffer, whose size GL checks.
        unsafe {
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, Some(buffer.name));
            self.read_into(texture, area, Format::Rgba8, PixelPackData::BufferOffset(0));
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            gl.flush();
        }
        Ok(Download { buffer, size: area.size })
    }

    /// # Safety
    /// `into` must have room for the area.
    unsafe fn read_into(&self, texture: &Texture, area: Tile, format: Format, into: PixelPackData) {
        self.attach_alone(glow::READ_FRAMEBUFFER, texture);
        let ((_, layout, scalar, _), [x, y, width, height]) = (format.layout(), area.signed());
        // SAFETY: the caller's promise.
        unsafe { self.gl().read_pixels(x, y, width, height, layout, scalar, into) }
    }
}
