//! One draw call, described whole.
#![allow(unsafe_code)]

use super::context::Name;
use super::{Buffer, Context, Program, Target, Texture, Tile, VertexInput};
use crate::plan::{Blend, BlendOperation, Compare, Cull, Factor, Filter, Primitive, RenderState, Scalar, Wrap, abi};
use glow::HasContext;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub filter: Filter,
    pub wrap: Wrap,
    /// For shadow samplers.
    pub compare: bool,
}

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

/// Where a loop guard writes.
#[derive(Clone)]
pub enum Report {
    Storage(Arc<Buffer>),
    /// Of the target's size.
    Target(Arc<Texture>),
}

/// `uniforms`, `textures` and `streams` follow the program's own lists. Each buffer must hold a
/// value for every vertex or instance drawn.
#[derive(Clone)]
pub struct Call {
    pub program: Arc<Program>,
    pub uniforms: Vec<Vec<f64>>,
    /// A sampler with no texture reads opaque black.
    pub textures: Vec<Option<(Arc<Texture>, Sampling)>>,
    pub streams: Vec<Stream>,
    pub primitive: Primitive,
    /// `u32` each.
    pub indices: Option<Arc<Buffer>>,
    /// Of indices, or of vertices where there are none.
    pub range: Range<u32>,
    pub instances: u32,
    pub state: RenderState,
    pub clockwise: bool,
    pub wireframe: bool,
    pub report: Option<Report>,
    /// Takes the program's captured outputs. Only for points.
    pub capture: Option<Arc<Buffer>>,
    pub rasterise: bool,
    /// First clears all of the target, which costs less here than on its own.
    pub clear: Option<[f32; 4]>,
}

impl Call {
    /// The same call, run only to capture the outputs of these vertices: instance by instance, in order.
    pub fn capturing(&self, range: Range<u32>, instances: u32, into: Arc<Buffer>) -> Self {
        let capture = Some(into);
        Self {
            primitive: Primitive::Points,
            indices: None,
            range,
            instances,
            capture,
            rasterise: false,
            clear: None,
            ..self.clone()
        }
    }
}

/// Changes no pixel.
const REPLACE: Blend =
    Blend { colour: (Factor::One, Factor::Zero), alpha: (Factor::One, Factor::Zero), operation: BlendOperation::Add };

impl Context {
    /// Draws the part of the call that falls within `area`.
    pub fn draw(&self, call: &Call, target: &Target, area: Tile) -> Result<(), String> {
        let gl = self.gl();
        let report = if let Some(Report::Target(texture)) = &call.report { Some(&**texture) } else { None };
        self.aim(target, report, call.clear, area);
        self.set_state(call, target);
        // SAFETY: the context is current, and `call` keeps every object alive. Attributes and indices
        // come from buffers, never from our own memory.
        unsafe {
            gl.use_program(Some(call.program.name));
            let _blocks = self.set_uniforms(&call.program, &call.uniforms)?;
            self.bind_textures(call)?;
            call.program.inputs.iter().zip(&call.streams).for_each(|(input, stream)| self.feed(input, stream));
            if let Some(Report::Storage(buffer)) = &call.report {
                gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, abi::GUARD_BINDING, Some(buffer.name));
            }
            if let Some(capture) = &call.capture {
                gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, Some(capture.name));
                gl.begin_transform_feedback(glow::POINTS);
            }
            self.switch(glow::RASTERIZER_DISCARD, !call.rasterise);
            let (mode, first, count) = (primitive(call.primitive), call.range.start as i32, call.range.len() as i32);
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, call.indices.as_ref().map(|indices| indices.name));
            match call.indices {
                Some(_) => {
                    gl.draw_elements_instanced(mode, count, glow::UNSIGNED_INT, first * 4, call.instances as i32)
                }
                None => gl.draw_arrays_instanced(mode, first, count, call.instances as i32),
            }
            gl.disable(glow::RASTERIZER_DISCARD);
            if call.capture.is_some() {
                gl.end_transform_feedback();
                gl.bind_buffer_base(glow::TRANSFORM_FEEDBACK_BUFFER, 0, None);
            }
            self.unbind(call);
        }
        self.check(|| "a draw".into())
    }

    /// A context keeps alive whatever it has bound, and a texture left bound may be the next target.
    fn unbind(&self, call: &Call) {
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe {
            call.program.inputs.iter().for_each(|input| gl.disable_vertex_attrib_array(input.location));
            for (unit, sampler) in (glow::TEXTURE0..).zip(&call.program.samplers) {
                gl.active_texture(unit);
                gl.bind_texture(sampler.kind.texture.target(), None);
            }
            gl.use_program(None);
        }
    }

    fn switch(&self, feature: u32, on: bool) {
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe { if on { gl.enable(feature) } else { gl.disable(feature) } }
    }

    fn set_state(&self, call: &Call, target: &Target) {
        let (gl, state) = (self.gl(), &call.state);
        // llvmpipe compiles an opaque shader twice, for whole tiles and for edges, but a blended one only once.
        let spare_a_compile = self.gpu.driver().software && !target.colours[0].format.is_integer();
        let blend = state.blend.or(spare_a_compile.then_some(REPLACE));
        self.switch(glow::BLEND, blend.is_some());
        self.switch(glow::DEPTH_TEST, state.uses_depth());
        self.switch(glow::CULL_FACE, state.cull != Cull::Off);
        let [red, green, blue, alpha] = state.colour_mask;
        // SAFETY: the context is current.
        unsafe {
            if let Some(Blend { colour, alpha, operation }) = blend {
                gl.blend_func_separate(factor(colour.0), factor(colour.1), factor(alpha.0), factor(alpha.1));
                gl.blend_equation(equation(operation));
            }
            gl.depth_func(compare(state.depth_test));
            gl.depth_mask(state.depth_write);
            gl.cull_face(if state.cull == Cull::Front { glow::FRONT } else { glow::BACK });
            gl.front_face(if call.clockwise { glow::CW } else { glow::CCW });
            gl.polygon_mode(glow::FRONT_AND_BACK, if call.wireframe { glow::LINE } else { glow::FILL });
            gl.color_mask(red, green, blue, alpha);
            if matches!(call.report, Some(Report::Target(_))) {
                gl.color_mask_draw_buffer(abi::GUARD_LOCATION as u32, true, true, true, true);
            }
        }
    }

    fn bind_textures(&self, call: &Call) -> Result<(), String> {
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

    fn sampler(&self, sampling: Sampling) -> Result<glow::Sampler, String> {
        if let Some((name, _)) = self.samplers.borrow().get(&sampling) {
            return Ok(*name);
        }
        let (shrink, enlarge) = match sampling.filter {
            Filter::Nearest => (glow::NEAREST, glow::NEAREST),
            Filter::Linear => (glow::LINEAR, glow::LINEAR),
            Filter::Mipmap => (glow::LINEAR_MIPMAP_LINEAR, glow::LINEAR),
        };
        let wrap = match sampling.wrap {
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
            Wrap::Repeat => glow::REPEAT,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
        };
        let settings = [
            (glow::TEXTURE_MIN_FILTER, shrink),
            (glow::TEXTURE_MAG_FILTER, enlarge),
            (glow::TEXTURE_WRAP_S, wrap),
            (glow::TEXTURE_WRAP_T, wrap),
            (glow::TEXTURE_WRAP_R, wrap),
            (glow::TEXTURE_COMPARE_MODE, if sampling.compare { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE }),
        ];
        let gl = self.gl();
        // SAFETY: the context is current.
        unsafe {
            let name = gl.create_sampler()?;
            settings.into_iter().for_each(|(setting, value)| gl.sampler_parameter_i32(name, setting, value as i32));
            self.samplers.borrow_mut().insert(sampling, (name, self.own(Name::Sampler(name))));
            Ok(name)
        }
    }

    fn feed(&self, input: &VertexInput, stream: &Stream) {
        let (gl, location) = (self.gl(), input.location);
        // SAFETY: the context is current, and a buffer is bound before its offset is given.
        unsafe {
            match (stream, input.kind.scalar) {
                // No source gives a matrix: it reads as the identity.
                _ if input.kind.columns > 1 => (0..u32::from(input.kind.columns)).for_each(|column| {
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
                    let (size, stride, offset) = (i32::from(*components), *stride as i32, *offset as i32);
                    gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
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

fn compare(compare: Compare) -> u32 {
    match compare {
        Compare::Never => glow::NEVER,
        Compare::Less => glow::LESS,
        Compare::Equal => glow::EQUAL,
        Compare::LessEqual => glow::LEQUAL,
        Compare::Greater => glow::GREATER,
        Compare::NotEqual => glow::NOTEQUAL,
        Compare::GreaterEqual => glow::GEQUAL,
        Compare::Always => glow::ALWAYS,
    }
}

fn factor(factor: Factor) -> u32 {
    match factor {
        Factor::Zero => glow::ZERO,
        Factor::One => glow::ONE,
        Factor::SrcColour => glow::SRC_COLOR,
        Factor::OneMinusSrcColour => glow::ONE_MINUS_SRC_COLOR,
        Factor::SrcAlpha => glow::SRC_ALPHA,
        Factor::OneMinusSrcAlpha => glow::ONE_MINUS_SRC_ALPHA,
        Factor::DstColour => glow::DST_COLOR,
        Factor::OneMinusDstColour => glow::ONE_MINUS_DST_COLOR,
        Factor::DstAlpha => glow::DST_ALPHA,
        Factor::OneMinusDstAlpha => glow::ONE_MINUS_DST_ALPHA,
        Factor::SrcAlphaSaturate => glow::SRC_ALPHA_SATURATE,
    }
}

fn equation(operation: BlendOperation) -> u32 {
    match operation {
        BlendOperation::Add => glow::FUNC_ADD,
        BlendOperation::Subtract => glow::FUNC_SUBTRACT,
        BlendOperation::ReverseSubtract => glow::FUNC_REVERSE_SUBTRACT,
        BlendOperation::Min => glow::MIN,
        BlendOperation::Max => glow::MAX,
    }
}
