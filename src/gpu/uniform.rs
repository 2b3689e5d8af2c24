//! Uniforms of every 32-bit type, loose or in blocks, all set from lists of `f64`.
#![allow(unsafe_code)]

use super::Error;
use super::program::{element_name, plain_name};
use super::{Buffer, Context, Numeric, Program};
use crate::plan::Scalar;
use glow::HasContext;

pub struct Uniform {
    pub name: String,
    pub kind: Numeric,
    /// Every component of every element, as the shader initialises them.
    pub initial: Vec<f64>,
    storage: Storage,
}

enum Storage {
    Loose(glow::UniformLocation),
    /// Steps are in bytes.
    Block {
        index: usize,
        offset: usize,
        element_step: usize,
        column_step: usize,
        row_step: usize,
    },
}

/// A uniform block. Its binding is its index.
pub(super) struct Block {
    bytes: usize,
}

impl Context {
    pub(super) fn blocks(&self, program: glow::Program) -> Vec<Block> {
        let gl = self.gl();
        // SAFETY: the context is current, and the program is linked.
        unsafe {
            let block = |index| {
                gl.uniform_block_binding(program, index, index);
                let bytes = gl.get_active_uniform_block_parameter_i32(program, index, glow::UNIFORM_BLOCK_DATA_SIZE);
                Block { bytes: bytes as usize }
            };
            (0..gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) as u32).map(block).collect()
        }
    }

    /// None for a built-in uniform, which cannot be set, and one for each element of an array of blocks.
    pub(super) fn uniform(
        &self,
        program: glow::Program,
        index: u32,
        active: &glow::ActiveUniform,
        kind: Numeric,
    ) -> Vec<Uniform> {
        let (gl, name) = (self.gl(), plain_name(&active.name));
        let mut initial = vec![0.0; kind.components() * active.size as usize];
        // SAFETY: the context is current, and the program is linked.
        unsafe {
            let ask = |what| gl.get_active_uniforms_parameter(program, &[index], what)[0];
            if let Ok(index) = usize::try_from(ask(glow::UNIFORM_BLOCK_INDEX)) {
                let [offset, element_step, matrix_step] =
                    [glow::UNIFORM_OFFSET, glow::UNIFORM_ARRAY_STRIDE, glow::UNIFORM_MATRIX_STRIDE]
                        .map(|it| ask(it) as usize);
                let by_row = ask(glow::UNIFORM_IS_ROW_MAJOR) != 0;
                let (column_step, row_step) =
                    if by_row { (Numeric::BYTES, matrix_step) } else { (matrix_step, Numeric::BYTES) };
                let member = |(index, name)| {
                    let storage = Storage::Block { index, offset, element_step, column_step, row_step };
                    Uniform { name, kind, initial: initial.clone(), storage }
                };
                self.member_in_each_block(program, index, name).into_iter().map(member).collect()
            } else {
                for (element, numbers) in initial.chunks_mut(kind.components()).enumerate() {
                    if let Some(location) = gl.get_uniform_location(program, &element_name(name, element)) {
                        numbers.copy_from_slice(&self.get_uniform(program, &location, kind)[..numbers.len()]);
                    }
                }
                let storage = gl.get_uniform_location(program, name).map(Storage::Loose);
                Vec::from_iter(storage.map(|storage| Uniform { name: name.into(), kind, initial, storage }))
            }
        }
    }

    /// GL lists `Light.colour` once for the blocks `Light[0]` and `Light[1]`. This gives each block's index, with a
    /// name such as `Light[1].colour`.
    fn member_in_each_block(&self, program: glow::Program, block: usize, member: &str) -> Vec<(usize, String)> {
        let gl = self.gl();
        // SAFETY: the context is current, and the program is linked.
        let name_of = |index: usize| unsafe { gl.get_active_uniform_block_name(program, index as u32) };
        let own = name_of(block);
        let (Some((array, _)), Some((_, field))) = (own.split_once('['), member.split_once('.')) else {
            return vec![(block, member.into())];
        };
        // SAFETY: as above.
        let count = unsafe { gl.get_program_parameter_i32(program, glow::ACTIVE_UNIFORM_BLOCKS) };
        let blocks = (0..count as usize).map(|index| (index, name_of(index)));
        let elements = blocks.filter(|(_, name)| name.split('[').next() == Some(array));
        elements.map(|(index, name)| (index, format!("{name}.{field}"))).collect()
    }

    fn get_uniform(&self, program: glow::Program, location: &glow::UniformLocation, kind: Numeric) -> [f64; 16] {
        let gl = self.gl();
        let mut bits = [0_u32; 16];
        // SAFETY: no type has more than 16 components.
        unsafe {
            match kind.scalar {
                Scalar::Float => gl.get_uniform_f32(program, location, bytemuck::cast_slice_mut(&mut bits)),
                Scalar::Uint => gl.get_uniform_u32(program, location, &mut bits),
                Scalar::Int | Scalar::Bool => {
                    gl.get_uniform_i32(program, location, bytemuck::cast_slice_mut(&mut bits))
                }
            }
        }
        bits.map(|bits| kind.scalar.decode(bits))
    }

    /// Sets every uniform of the program in use, dropping extra numbers and padding with 0.
    /// The buffers behind its blocks must be kept until the draw is issued.
    pub(super) fn set_uniforms(&self, program: &Program, values: &[Vec<f64>]) -> Result<Vec<Buffer>, Error> {
        let mut blocks: Vec<_> = program.blocks.iter().map(|block| vec![0_u8; block.bytes]).collect();
        for (Uniform { kind, initial, storage, .. }, value) in program.uniforms.iter().zip(values) {
            let numbers = value.iter().copied().chain(std::iter::repeat(0.0)).take(initial.len());
            match *storage {
                Storage::Loose(ref location) => self.set_loose(location, *kind, numbers),
                Storage::Block { index, offset, element_step, column_step, row_step } => {
                    for (place, number) in numbers.enumerate() {
                        let (element, within) = (place / kind.components(), place % kind.components());
                        let (column, row) = (within / usize::from(kind.rows), within % usize::from(kind.rows));
                        let start = offset + element * element_step + column * column_step + row * row_step;
                        if let Some(bytes) = blocks[index].get_mut(start..start + Numeric::BYTES) {
                            bytes.copy_from_slice(&kind.scalar.encode(number).to_ne_bytes());
                        }
                    }
                }
            }
        }
        let bind = |(binding, bytes): (u32, &Vec<u8>)| {
            let buffer = self.buffer(bytes)?;
            // SAFETY: the buffer is alive.
            unsafe { self.gl().bind_buffer_base(glow::UNIFORM_BUFFER, binding, Some(buffer.name)) };
            Ok(buffer)
        };
        (0..).zip(&blocks).map(bind).collect()
    }

    fn set_loose(&self, location: &glow::UniformLocation, kind: Numeric, numbers: impl Iterator<Item = f64>) {
        let bits: Vec<u32> = numbers.map(|number| kind.scalar.encode(number)).collect();
        let (floats, ints): (&[f32], &[i32]) = (bytemuck::cast_slice(&bits), bytemuck::cast_slice(&bits));
        let (gl, at) = (self.gl(), Some(location));
        // SAFETY: each call takes its count from its slice.
        unsafe {
            match (kind.scalar, kind.columns, kind.rows) {
                (Scalar::Float, 1, 1) => gl.uniform_1_f32_slice(at, floats),
                (Scalar::Float, 1, 2) => gl.uniform_2_f32_slice(at, floats),
                (Scalar::Float, 1, 3) => gl.uniform_3_f32_slice(at, floats),
                (Scalar::Float, 1, _) => gl.uniform_4_f32_slice(at, floats),
                (Scalar::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, floats),
                (Scalar::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, floats),
                (Scalar::Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, floats),
                (Scalar::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, floats),
                (Scalar::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, floats),
                (Scalar::Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, floats),
                (Scalar::Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, floats),
                (Scalar::Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, floats),
                (Scalar::Float, ..) => gl.uniform_matrix_4_f32_slice(at, false, floats),
                (Scalar::Uint, _, 1) => gl.uniform_1_u32_slice(at, &bits),
                (Scalar::Uint, _, 2) => gl.uniform_2_u32_slice(at, &bits),
                (Scalar::Uint, _, 3) => gl.uniform_3_u32_slice(at, &bits),
                (Scalar::Uint, ..) => gl.uniform_4_u32_slice(at, &bits),
                (_, _, 1) => gl.uniform_1_i32_slice(at, ints),
                (_, _, 2) => gl.uniform_2_i32_slice(at, ints),
                (_, _, 3) => gl.uniform_3_i32_slice(at, ints),
                _ => gl.uniform_4_i32_slice(at, ints),
            }
        }
    }
}
