//! The bindings of a linked program's storage blocks.
#![allow(unsafe_code)]

use super::{Buffer, Context, Program};
use crate::plan::abi;
use glow::HasContext;
use std::ffi::c_void;

/// glow lacks the first, and its form of the second asks the driver for no values.
type GetInterface = unsafe extern "system" fn(u32, u32, u32, *mut i32);
type GetResource = unsafe extern "system" fn(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);

impl Context {
    /// Moves the loop guard's block off any binding that the user's blocks have, and gives its binding.
    pub(super) fn place_guard(&self, program: glow::Program) -> u32 {
        self.place_block(program, abi::GUARD_BLOCK, abi::GUARD_BINDING).unwrap_or(abi::GUARD_BINDING)
    }

    /// Binds a buffer to the program's [`abi::RECORD_BLOCK`], and gives the binding. `None` if it has no such block.
    pub(super) fn bind_records(&self, program: &Program, buffer: &Buffer) -> Option<u32> {
        let binding = self.place_block(program.name, abi::RECORD_BLOCK, abi::GUARD_BINDING - 1)?;
        // SAFETY: the context is current, and the buffer is alive.
        unsafe { self.gl().bind_buffer_base(glow::SHADER_STORAGE_BUFFER, binding, Some(buffer.name)) };
        Some(binding)
    }

    /// Gives one of our blocks a binding that no other block has: the preferred one, if that is free.
    fn place_block(&self, program: glow::Program, name: &str, preferred: u32) -> Option<u32> {
        if !self.gpu.driver().has_storage_buffers() {
            return None;
        }
        let gl = self.gl();
        // SAFETY: the context is current and has OpenGL 4.3, and the program is linked.
        unsafe {
            let block = gl.get_shader_storage_block_index(program, name)?;
            let mut taken = self.storage_bindings(program);
            taken.remove(block as usize);
            // A program may have fewer blocks than there are bindings, so one is free.
            let binding = [preferred].into_iter().chain(0..).find(|binding| !taken.contains(binding))?;
            gl.shader_storage_block_binding(program, block, binding);
            Some(binding)
        }
    }

    /// By the blocks' indices.
    ///
    /// # Safety
    /// The context must be current and have OpenGL 4.3, and the program must be linked.
    unsafe fn storage_bindings(&self, program: glow::Program) -> Vec<u32> {
        let (name, blocks) = (program.0.get(), glow::SHADER_STORAGE_BLOCK);
        // SAFETY: OpenGL 4.3 has both functions, with these signatures. Each call writes one number.
        unsafe {
            let get_interface =
                std::mem::transmute::<*const c_void, GetInterface>(self.gpu.function(c"glGetProgramInterfaceiv"));
            let get_resource =
                std::mem::transmute::<*const c_void, GetResource>(self.gpu.function(c"glGetProgramResourceiv"));
            let mut count = 0;
            get_interface(name, blocks, glow::ACTIVE_RESOURCES, &mut count);
            let binding_of = |index| {
                let mut binding = 0;
                get_resource(name, blocks, index, 1, &glow::BUFFER_BINDING, 1, std::ptr::null_mut(), &mut binding);
                binding as u32
            };
            (0..count as u32).map(binding_of).collect()
        }
    }
}
