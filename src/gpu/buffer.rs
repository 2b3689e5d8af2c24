//! Buffers of bytes: vertices, indices, captured values and pixels on their way back.
#![allow(unsafe_code)]

use super::Context;
use super::Error;
use super::context::{Name, Owner};
use glow::HasContext;

pub struct Buffer {
    pub(super) name: glow::Buffer,
    bytes: usize,
    _owner: Owner,
}

impl Buffer {
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Context {
    pub fn buffer<T: bytemuck::NoUninit>(&self, content: &[T]) -> Result<Buffer, Error> {
        let content: &[u8] = bytemuck::cast_slice(content);
        // SAFETY: the slice gives its own length.
        self.new_buffer(content.len(), |gl| unsafe {
            gl.buffer_data_u8_slice(glow::COPY_WRITE_BUFFER, content, glow::STATIC_DRAW);
        })
    }

    /// For the GPU to fill. With `for_reading`, the driver keeps it where the CPU reads it quickly.
    pub fn empty_buffer(&self, bytes: usize, for_reading: bool) -> Result<Buffer, Error> {
        let usage = if for_reading { glow::STREAM_READ } else { glow::DYNAMIC_COPY };
        // SAFETY: no memory is passed.
        self.new_buffer(bytes, |gl| unsafe { gl.buffer_data_size(glow::COPY_WRITE_BUFFER, bytes as i32, usage) })
    }

    fn new_buffer(&self, bytes: usize, fill: impl FnOnce(&glow::Context)) -> Result<Buffer, Error> {
        let describe = || format!("a buffer of {} MB", bytes >> 20);
        if i32::try_from(bytes).is_err() {
            return Err(Error::TooLarge(describe()));
        }
        let gl = self.gl();
        // SAFETY: the context is current.
        let name = unsafe { gl.create_buffer() }?;
        let buffer = Buffer { name, bytes, _owner: self.own(Name::Buffer(name)) };
        // SAFETY: the buffer is alive.
        unsafe { gl.bind_buffer(glow::COPY_WRITE_BUFFER, Some(name)) };
        fill(gl);
        self.check(describe).map(|()| buffer)
    }

    /// Copies as many of the bytes from `start` on as there are, and as fit.
    pub fn copy_buffer(&self, from: &Buffer, start: usize, to: &Buffer) {
        let (gl, bytes) = (self.gl(), from.bytes.saturating_sub(start).min(to.bytes));
        let (read, write) = (glow::COPY_READ_BUFFER, glow::COPY_WRITE_BUFFER);
        // SAFETY: both buffers are alive, and the range lies within each.
        unsafe {
            gl.bind_buffer(read, Some(from.name));
            gl.bind_buffer(write, Some(to.name));
            gl.copy_buffer_sub_data(read, write, start.min(from.bytes) as i32, 0, bytes as i32);
        }
    }

    /// Waits for whatever writes the buffer, and lends its content.
    pub fn read_buffer<R>(&self, buffer: &Buffer, read: impl FnOnce(&[u32]) -> R) -> Result<R, Error> {
        let gl = self.gl();
        // SAFETY: the mapping is checked, is as long as the buffer, is aligned (GL promises 64 bytes),
        // and outlives the slice.
        unsafe {
            if self.gpu.driver().glsl >= 420 {
                gl.memory_barrier(glow::BUFFER_UPDATE_BARRIER_BIT);
            }
            gl.bind_buffer(glow::COPY_READ_BUFFER, Some(buffer.name));
            let start = gl.map_buffer_range(glow::COPY_READ_BUFFER, 0, buffer.bytes as i32, glow::MAP_READ_BIT);
            if start.is_null() {
                self.check(|| "reading a buffer".into())?;
                return Err(Error::Unmapped);
            }
            let result = read(std::slice::from_raw_parts(start.cast(), buffer.bytes / 4));
            self.gl().bind_buffer(glow::COPY_READ_BUFFER, Some(buffer.name));
            gl.unmap_buffer(glow::COPY_READ_BUFFER);
            Ok(result)
        }
    }
}
