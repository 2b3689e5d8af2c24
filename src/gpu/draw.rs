//! One draw call, described whole.
#![allow(unsafe_code)]

use super::Error;
use super::{BoundStore, Buffer, Context, Program, Sampling, Target, Texture, Tile, VertexInput};
use crate::plan::{Assembly, Primitive, Raster, RenderState, Scalar};
use glow::HasContext;
use std::borrow::Cow;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::Arc;

/// glow lacks it.
type SetPatchLevels = unsafe extern "system" fn(u32, *const f32);

/// The values of one vertex input. Missing components read as (0, 0, 0, 1).
#[derive(Clone)]
pub enum Stream {
    Constant([f32; 4]),
    /// Of the input's own scalar type. `offset` and `stride` are in bytes.
    Buffer {
        buffer: Arc<Buffer>,
        components: u8,
        offset: usize,
        stride: usize,
        per_instance: bool,
    },
}

impl Stream {
    /// The same values, for each instance or for each vertex.
    pub fn at_rate(mut self, for_instances: bool) -> Self {
        if let Self::Buffer { per_instance, .. } = &mut self {
            *per_instance = for_instances;
        }
        self
    }
}

/// Where a loop guard writes.
#[derive(Clone)]
pub enum Report {
    Storage(Arc<Buffer>),
    /// Of the target's size.
    Target(Arc<Texture>),
}

/// The part of a call that is for one submesh.
#[derive(Clone)]
pub struct Batch {
    /// Follows the program's own list.
    pub uniforms: Vec<Vec<f64>>,
    /// Of indices, or of vertices where there are none.
    pub range: Range<u32>,
    /// Those that the range leads to.
    pub vertices: Range<u32>,
    pub clockwise: bool,
}

/// `textures` and `streams` follow the program's own lists. Each buffer must hold a
/// value for every vertex or instance drawn.
#[derive(Clone)]
pub struct Call {
    pub program: Arc<Program>,
    /// A sampler with no texture reads opaque black.
    pub textures: Vec<Option<(Arc<Texture>, Sampling)>>,
    pub streams: Vec<Stream>,
    pub stores: Vec<BoundStore>,
    pub primitive: Primitive,
    /// Takes the place of the primitive.
    pub assembly: Option<Assembly>,
    /// The work groups of a compute shader, which draws nothing.
    pub groups: Option<[u32; 3]>,
    /// `u32` each.
    pub indices: Option<Arc<Buffer>>,
    pub batches: Vec<Batch>,
    pub instances: u32,
    pub state: RenderState,
    /// Its rectangles are in the target's own pixels.
    pub raster: Raster,
    pub wireframe: bool,
    pub report: Option<Report>,
    /// For the program's [`RECORD_BLOCK`](crate::plan::abi::RECORD_BLOCK), if it has one.
    pub records: Option<Arc<Buffer>>,
    /// Takes the program's captured outputs. Only for points.
    pub capture: Option<Arc<Buffer>>,
    pub rasterise: bool,
    /// First clears all of the target, which costs less here than on its own.
    pub clear: Option<[f32; 4]>,
}

impl Call {
    /// Sets a uniform in every batch, if the program reads it.
    pub fn set(&mut self, name: &str, numbers: &[f64]) {
        let Some(place) = self.program.uniforms.iter().position(|uniform| uniform.name == name) else { return };
        for batch in &mut self.batches {
            batch.uniforms[place].iter_mut().zip(numbers).for_each(|(old, new)| *old = *new);
        }
    }

    /// The same call, run only to capture the outputs of these vertices: batch by batch, then instance by instance.
    pub fn capturing(&self, vertices: Range<u32>, instances: u32, into: Arc<Buffer>) -> Self {
        Self { capture: Some(into), ..self.for_vertices(vertices, instances) }
    }

    /// Leaves only the first primitive, or so, of the first instance.
    pub fn shorten(&mut self) {
        self.batches.retain(|batch| !batch.range.is_empty());
        self.batches.truncate(1);
        let enough = match self.assembly {
            Some(Assembly::Patches { vertices, .. }) => vertices.into(),
            Some(_) => 6,
            None => 3,
        };
        self.batches.iter_mut().for_each(|batch| batch.range.end = batch.range.end.min(batch.range.start + enough));
        self.groups = self.groups.map(|_| [1; 3]);
        self.instances = self.instances.min(1);
    }

    /// The same call, which runs each of these vertices once for each instance, and draws nothing.
    /// Not for a program with middle stages.
    pub fn for_vertices(&self, vertices: Range<u32>, instances: u32) -> Self {
        let first = self.batches.partition_point(|batch| batch.vertices.end <= vertices.start);
        let batches = self.batches[first..].iter().take_while(|batch| batch.vertices.start < vertices.end);
        let within = |batch: &Batch| Batch {
            range: batch.vertices.start.max(vertices.start)..batch.vertices.end.min(vertices.end),
            ..batch.clone()
        };
        Self {
            program: self.program.clone(),
            textures: self.textures.clone(),
            streams: self.streams.clone(),
            stores: self.stores.clone(),
            primitive: Primitive::Points,
            assembly: None,
            indices: None,
            batches: batches.map(within).collect(),
            instances,
            report: self.report.clone(),
            records: self.records.clone(),
            capture: None,
            rasterise: false,
            clear: None,
            ..*self
        }
    }
}

impl Context {
    /// Draws the part of the call that falls within `area`.
    pub fn draw(&self, call: &Call, target: &Target, area: Tile) -> Result<(), Error> {
        if call.needs_copies() {
            let mut call = call.clone();
            self.give_copies(&mut call)?;
            return self.draw(&call, target, area);
        } else if let Some(groups) = call.groups {
            return self.dispatch(call, groups);
        }
        let point_shift = self.point_shift(call, target);
        let gl = self.gl();
        let report = if let Some(Report::Target(texture)) = &call.report { Some(&**texture) } else { None };
        self.aim(target, report, call.clear, area, &call.raster);
        self.set_state(call, target);
        // SAFETY: the context is current, and `call` keeps every object alive. Attributes and indices
        // come from buffers, never from our own memory.
        unsafe {
            gl.use_program(Some(call.program.name));
            self.bind_textures(call)?;
            call.program.inputs.iter().zip(&call.streams).for_each(|(input, stream)| self.feed(input, stream));
            self.bind_stores(call, true);
            if let Some(capture) = &call.capture {
                gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, Some(capture.name));
                gl.begin_transform_feedback(glow::POINTS);
            }
            self.switch(glow::RASTERIZER_DISCARD, !call.rasterise);
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, call.indices.as_ref().map(|indices| indices.name));
            let drawn = call.batches.iter().try_for_each(|batch| self.draw_batch(call, batch, point_shift));
            gl.disable(glow::RASTERIZER_DISCARD);
            if call.capture.is_some() {
                gl.end_transform_feedback();
                gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, None);
            }
            self.unbind(call);
            drawn?;
        }
        self.check(|| "a draw".into())
    }

    fn dispatch(&self, call: &Call, [x, y, z]: [u32; 3]) -> Result<(), Error> {
        let gl = self.gl();
        // SAFETY: the context is current, and `call` keeps every object alive.
        unsafe { gl.use_program(Some(call.program.name)) };
        self.bind_textures(call)?;
        let _blocks = self.set_uniforms(&call.program, call.batches.first().map_or(&[], |batch| &batch.uniforms))?;
        self.bind_stores(call, true);
        // SAFETY: as above. A compute shader links only with OpenGL 4.3.
        unsafe { gl.dispatch_compute(x, y, z) };
        self.unbind(call);
        self.check(|| "a dispatch".into())
    }

    /// GL's name for what the call draws. For patches, it sets their size and levels too.
    fn mode(&self, call: &Call) -> u32 {
        match call.assembly {
            None => primitive(call.primitive),
            Some(Assembly::LinesAdjacency) => glow::LINES_ADJACENCY,
            Some(Assembly::LineStripAdjacency) => glow::LINE_STRIP_ADJACENCY,
            Some(Assembly::TrianglesAdjacency) => glow::TRIANGLES_ADJACENCY,
            // SAFETY: a tessellation stage links only with OpenGL 4.0, which has the function with this signature.
            // It reads four numbers at most.
            Some(Assembly::Patches { vertices, level }) => unsafe {
                self.gl().patch_parameter_i32(glow::PATCH_VERTICES, vertices.into());
                let set =
                    std::mem::transmute::<*const c_void, SetPatchLevels>(self.gpu.function(c"glPatchParameterfv"));
                let levels = [level; 4];
                set(glow::PATCH_DEFAULT_OUTER_LEVEL, levels.as_ptr());
                set(glow::PATCH_DEFAULT_INNER_LEVEL, levels.as_ptr());
                glow::PATCHES
            },
        }
    }

    fn draw_batch(&self, call: &Call, batch: &Batch, point_shift: Option<usize>) -> Result<(), Error> {
        let gl = self.gl();
        let mut uniforms = Cow::from(&batch.uniforms);
        if let Some(place) = point_shift {
            uniforms.to_mut()[place] = vec![0.5];
        }
        let _blocks = self.set_uniforms(&call.program, &uniforms)?;
        let (first, count, instances) = (batch.range.start as i32, batch.range.len() as i32, call.instances as i32);
        let mode = self.mode(call);
        // SAFETY: the context is current, with the call's program and buffers bound.
        unsafe {
            gl.front_face(if batch.clockwise != call.raster.clockwise { glow::CW } else { glow::CCW });
            match call.indices {
                Some(_) => gl.draw_elements_instanced(mode, count, glow::UNSIGNED_INT, first * 4, instances),
                None => gl.draw_arrays_instanced(mode, first, count, instances),
            }
        }
        Ok(())
    }

    /// A context keeps alive whatever it has bound, and a texture left bound may be the next target.
    fn unbind(&self, call: &Call) {
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe {
            for input in &call.program.inputs {
                (0..u32::from(input.kind.columns))
                    .for_each(|column| gl.disable_vertex_attrib_array(input.location + column));
            }
            for (unit, sampler) in (glow::TEXTURE0..).zip(&call.program.samplers) {
                gl.active_texture(unit);
                gl.bind_texture(sampler.kind.texture.target(), None);
            }
            self.bind_stores(call, false);
            gl.use_program(None);
        }
    }

    fn bind_textures(&self, call: &Call) -> Result<(), Error> {
        let gl = self.gl();
        for (unit, texture) in (0..).zip(&call.textures) {
            let Some((texture, sampling)) = texture else { continue };
            // SAFETY: the context is current, and the objects are alive.
            unsafe {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(texture.kind.target(), Some(texture.name));
                gl.bind_sampler(unit, Some(self.sampler(*sampling)?));
            }
        }
        Ok(())
    }

    fn feed(&self, input: &VertexInput, stream: &Stream) {
        let (gl, location) = (self.gl(), input.location);
        let is_whole =
            matches!(stream, Stream::Buffer { components, .. } if usize::from(*components) == input.kind.components());
        // SAFETY: the context is current, and a buffer is bound before its offset is given.
        unsafe {
            match (stream, input.kind.scalar) {
                // A matrix that is not given whole reads as the identity.
                _ if input.kind.columns > 1 && !is_whole => (0..u32::from(input.kind.columns)).for_each(|column| {
                    gl.vertex_attrib_4_f32_slice(location + column, &[0, 1, 2, 3].map(|row| f32::from(row == column)));
                }),
                (Stream::Constant(value), Scalar::Float) => gl.vertex_attrib_4_f32_slice(location, value),
                (Stream::Constant(value), scalar) => {
                    let [x, y, z, w] = value.map(|number| scalar.encode(number.into()));
                    match scalar {
                        Scalar::Int => gl.vertex_attrib_4_i32(location, x as i32, y as i32, z as i32, w as i32),
                        _ => gl.vertex_attrib_4_u32(location, x, y, z, w),
                    }
                }
                (Stream::Buffer { buffer, components, offset, stride, per_instance }, scalar) => {
                    let size = i32::from(*components / input.kind.columns).min(4);
                    let stride = *stride as i32;
                    gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
                    for column in 0..input.kind.columns {
                        let location = location + u32::from(column);
                        let offset = *offset as i32 + 4 * size * i32::from(column);
                        match scalar {
                            Scalar::Float => {
                                gl.vertex_attrib_pointer_f32(location, size, glow::FLOAT, false, stride, offset)
                            }
                            Scalar::Int => gl.vertex_attrib_pointer_i32(location, size, glow::INT, stride, offset),
                            _ => gl.vertex_attrib_pointer_i32(location, size, glow::UNSIGNED_INT, stride, offset),
                        }
                        gl.vertex_attrib_divisor(location, (*per_instance).into());
                        gl.enable_vertex_attrib_array(location);
                    }
                }
            }
        }
    }
}

fn primitive(primitive: Primitive) -> u32 {
    match primitive {
        Primitive::Points => glow::POINTS,
        Primitive::Lines => glow::LINES,
        Primitive::LineStrip => glow::LINE_STRIP,
        Primitive::LineLoop => glow::LINE_LOOP,
        Primitive::Triangles => glow::TRIANGLES,
        Primitive::TriangleStrip => glow::TRIANGLE_STRIP,
        Primitive::TriangleFan => glow::TRIANGLE_FAN,
    }
}
