//! Images and storage blocks: their bindings, and the copies that take a repeated draw's writes.
#![allow(unsafe_code)]

use super::{Buffer, Call, Context, Error, Report, Texture, TextureKind};
use crate::plan::{Access, abi};
use glow::HasContext;
use std::ffi::c_void;
use std::sync::Arc;

/// glow lacks it.
type GetInterface = unsafe extern "system" fn(u32, u32, u32, *mut i32);

#[derive(Clone)]
pub enum Content {
    Image(Arc<Texture>),
    Buffer(Arc<Buffer>),
}

/// What one image uniform or storage block of a call is bound to.
#[derive(Clone)]
pub struct BoundStore {
    pub name: String,
    pub content: Content,
    pub access: Access,
    /// Only then do the call's writes reach it. Otherwise they go to a copy, which is dropped.
    pub is_owned: bool,
}

impl BoundStore {
    fn needs_copy(&self) -> bool {
        self.access != Access::Read && !self.is_owned
    }
}

impl Call {
    pub(super) fn needs_copies(&self) -> bool {
        self.stores.iter().any(BoundStore::needs_copy)
    }
}

impl Context {
    /// Gives a call its own copy of all that it writes and does not own.
    pub fn give_copies(&self, call: &mut Call) -> Result<(), Error> {
        if call.needs_copies() {
            // The last call's copies, which may be large.
            self.collect();
        }
        for store in call.stores.iter_mut().filter(|store| store.needs_copy()) {
            store.content = match &store.content {
                Content::Image(image) => {
                    let copy = self.texture(TextureKind::Flat, image.format, image.size, 1, None)?;
                    self.copy(image, &copy);
                    Content::Image(copy.into())
                }
                Content::Buffer(buffer) => {
                    let copy = self.empty_buffer(buffer.bytes(), false)?;
                    self.copy_buffer(buffer, 0, &copy);
                    Content::Buffer(copy.into())
                }
            };
            store.is_owned = true;
        }
        Ok(())
    }

    /// Gives each storage block its index as its binding, whatever the code says, so that no two share one.
    pub(super) fn place_blocks(&self, program: glow::Program) {
        if !self.gpu.driver().has_storage_buffers() {
            return;
        }
        let (gl, mut count) = (self.gl(), 0);
        // SAFETY: the context is current and has OpenGL 4.3, which has the function with this signature. It writes one
        // number. The program is linked.
        unsafe {
            let get = std::mem::transmute::<*const c_void, GetInterface>(self.gpu.function(c"glGetProgramInterfaceiv"));
            get(program.0.get(), glow::SHADER_STORAGE_BLOCK, glow::ACTIVE_RESOURCES, &mut count);
            (0..count.cast_unsigned()).for_each(|block| gl.shader_storage_block_binding(program, block, block));
        }
    }

    /// Binds the call's stores, its guard's buffer and its records; or, with `on` false, lets go of them.
    pub(super) fn bind_stores(&self, call: &Call, on: bool) {
        if !self.gpu.driver().has_storage_buffers() {
            return;
        }
        let gl = self.gl();
        // SAFETY: the context is current and has OpenGL 4.3, and the call keeps every object alive.
        let bind_block = |name: &str, buffer: &Buffer| unsafe {
            if let Some(block) = gl.get_shader_storage_block_index(call.program.name, name) {
                gl.bind_buffer_base(glow::SHADER_STORAGE_BUFFER, block, on.then_some(buffer.name));
            }
        };
        if let Some(Report::Storage(buffer)) = &call.report {
            bind_block(abi::GUARD_BLOCK, buffer);
        }
        if let Some(buffer) = &call.records {
            bind_block(abi::RECORD_BLOCK, buffer);
        }
        for store in &call.stores {
            match &store.content {
                Content::Buffer(buffer) => bind_block(&store.name, buffer),
                Content::Image(image) => {
                    let Some(unit) = call.program.images.iter().position(|name| *name == store.name) else { continue };
                    let (name, format) = (on.then_some(image.name), image.format.layout().0);
                    // SAFETY: as above.
                    unsafe { gl.bind_image_texture(unit as u32, name, 0, false, 0, glow::READ_WRITE, format) };
                }
            }
        }
        if !on && call.stores.iter().any(|store| store.access != Access::Read) {
            // SAFETY: as above.
            unsafe { gl.memory_barrier(glow::ALL_BARRIER_BITS) };
        }
    }
}
