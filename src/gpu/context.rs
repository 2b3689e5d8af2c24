//! The share group, its contexts, and the life of its objects.
#![allow(unsafe_code)]

use super::Error;
use super::platform::{Display, Native};
use glow::HasContext;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// Asked for in turn, before 3.3: NVIDIA gives exactly the version that is named.
const NEWER_VERSIONS: [[u8; 2]; 7] = [[4, 6], [4, 5], [4, 4], [4, 3], [4, 2], [4, 1], [4, 0]];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Driver {
    pub renderer: String,
    /// As in `#version`.
    pub glsl: u32,
    /// It draws on the CPU.
    pub software: bool,
    /// The longest side of a texture or a target.
    pub max_size: u32,
    /// In alphabetical order.
    pub extensions: Arc<[String]>,
}

impl Driver {
    pub fn has_storage_buffers(&self) -> bool {
        self.glsl >= 430
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.binary_search_by(|known| known.as_str().cmp(name)).is_ok()
    }
}

/// One share group on the best device that there is.
pub struct Gpu {
    gl: glow::Context,
    driver: Driver,
    /// The parent of every context. It is never current, which some drivers ask of a parent.
    root: Mutex<Native>,
    display: Display,
    version: [u8; 2],
    garbage: Arc<Garbage>,
    objects: AtomicUsize,
    /// Whether `gl_PointCoord` is off in a multisampled target, once that is known.
    pub(super) shifts_points: OnceLock<bool>,
}

#[derive(Clone, Copy)]
pub(super) enum Name {
    Texture(glow::Texture),
    Buffer(glow::Buffer),
    Program(glow::Program),
    Sampler(glow::Sampler),
}

/// Dropped objects, which wait for a context to delete them.
type Garbage = Mutex<Vec<Name>>;

/// Keeps a shared object alive.
pub(super) struct Owner {
    garbage: Arc<Garbage>,
    name: Name,
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.garbage.lock().push(self.name);
    }
}

/// A context, which makes itself current when it is used. [`Context::release`] it before it goes to another thread.
pub struct Context {
    pub(super) native: Native,
    id: usize,
    /// Where the objects that it makes go: the group's own, unless it is [`Context::private`].
    garbage: Arc<Garbage>,
    pub(super) gpu: Arc<Gpu>,
    pub(super) framebuffers: [glow::Framebuffer; 2],
    pub(super) samplers: RefCell<HashMap<super::Sampling, (glow::Sampler, Owner)>>,
}

thread_local! {
    /// The id of this thread's current context, or 0.
    static CURRENT: Cell<usize> = const { Cell::new(0) };
}

impl Gpu {
    /// Does the slowest part of [`Gpu::open`] ahead of it. The process must not exit during the call.
    pub fn load_driver() {
        // Only EGL gives the same display to the next caller.
        if cfg!(target_os = "linux") {
            _ = Display::all().map(|mut displays| displays.next());
        }
    }

    /// Gives the group's first context. With no usable OpenGL, the error says what to install.
    pub fn open() -> Result<Context, Error> {
        let mut reason = String::from("no device was found");
        match Display::all() {
            Ok(displays) => {
                for display in displays {
                    match display.and_then(Self::on) {
                        Ok(context) => return Ok(context),
                        Err(error) => reason = error,
                    }
                }
            }
            Err(error) => reason = error,
        }
        Err(Error::Unavailable { reason })
    }

    pub(super) fn on(display: Display) -> Result<Context, String> {
        let create = |version| display.create(version, None).map(|root| (version, root));
        let (version, root) =
            NEWER_VERSIONS.into_iter().find_map(|it| create(it).ok()).map_or_else(|| create([3, 3]), Ok)?;
        let native = display.create(version, Some(&root))?;
        CURRENT.set(0);
        display.make_current(&native)?;
        // SAFETY: a context is current, and the loader gives its functions.
        let (gl, driver) = unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| display.function(name));
            let renderer = gl.get_parameter_string(glow::RENDERER);
            let mut extensions: Vec<String> = gl.supported_extensions().iter().cloned().collect();
            extensions.sort();
            let driver = Driver {
                extensions: extensions.into(),
                glsl: gl.version().major * 100 + gl.version().minor * 10,
                software: renderer.contains("llvmpipe"),
                max_size: gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32,
                renderer,
            };
            (gl, driver)
        };
        if driver.glsl < 330 {
            display.release(&native);
            return Err(format!("{} has only OpenGL {}.{}", driver.renderer, gl.version().major, gl.version().minor));
        }
        let (garbage, objects, shifts_points) = Default::default();
        let gpu = Self { gl, driver, root: Mutex::new(root), display, version, garbage, objects, shifts_points };
        Ok(Context::set_up(Arc::new(gpu), native)?)
    }

    pub fn driver(&self) -> &Driver {
        &self.driver
    }

    /// The address of a GL function, for the few that glow lacks. A context must be current.
    pub(super) fn function(&self, name: &std::ffi::CStr) -> *const std::ffi::c_void {
        self.display.function(name)
    }

    /// Another context of the group, current on this thread.
    pub fn context(self: &Arc<Self>) -> Result<Context, Error> {
        let native = self.display.create(self.version, Some(&self.root.lock()))?;
        CURRENT.set(0);
        self.display.make_current(&native)?;
        Context::set_up(self.clone(), native)
    }

    /// How many textures, buffers, programs and samplers exist.
    pub fn objects(&self) -> usize {
        self.objects.load(Relaxed)
    }
}

impl Context {
    /// `native` must be current.
    fn set_up(gpu: Arc<Gpu>, native: Native) -> Result<Self, Error> {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let id = NEXT.fetch_add(1, Relaxed);
        CURRENT.set(id);
        let gl = &gpu.gl;
        // SAFETY: the context is current. These objects end with it.
        let framebuffers = unsafe {
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            gl.enable(glow::PROGRAM_POINT_SIZE);
            gl.enable(glow::TEXTURE_CUBE_MAP_SEAMLESS);
            gl.enable(glow::SCISSOR_TEST);
            // It touches only targets that are sRGB.
            gl.enable(glow::FRAMEBUFFER_SRGB);
            gl.disable(glow::DITHER);
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            [gl.create_framebuffer()?, gl.create_framebuffer()?]
        };
        Ok(Self { native, id, garbage: gpu.garbage.clone(), gpu, framebuffers, samplers: RefCell::default() })
    }

    /// What this context makes from now on, it alone will delete.
    ///
    /// A program must be deleted by the context that draws it. Otherwise Mesa 22 later unbinds that
    /// context's shaders behind its back, and its next draw crashes.
    pub fn private(mut self) -> Self {
        self.garbage = Arc::default();
        self
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        &self.gpu
    }

    /// GL's functions, with this context current.
    ///
    /// # Panics
    /// When the driver has lost the context. The engine's process is then started again.
    pub fn gl(&self) -> &glow::Context {
        if CURRENT.get() != self.id {
            self.gpu.display.make_current(&self.native).expect("the OpenGL context is lost");
            CURRENT.set(self.id);
        }
        &self.gpu.gl
    }

    /// Waits for this context's work, after which every context sees it.
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.gl().finish() }
    }

    /// Finishes, and leaves the context free for any thread.
    pub fn release(&self) {
        if CURRENT.get() == self.id {
            self.finish();
            self.gpu.display.release(&self.native);
            CURRENT.set(0);
        }
    }

    pub(super) fn own(&self, name: Name) -> Owner {
        self.gpu.objects.fetch_add(1, Relaxed);
        Owner { garbage: self.garbage.clone(), name }
    }

    /// Deletes the objects that have been dropped.
    pub fn collect(&self) {
        let names = std::mem::take(&mut *self.garbage.lock());
        self.gpu.objects.fetch_sub(names.len(), Relaxed);
        for name in names {
            let gl = self.gl();
            // SAFETY: each name is of this group, and its one owner is gone.
            unsafe {
                match name {
                    Name::Texture(name) => gl.delete_texture(name),
                    Name::Buffer(name) => gl.delete_buffer(name),
                    Name::Program(name) => gl.delete_program(name),
                    Name::Sampler(name) => gl.delete_sampler(name),
                }
            }
        }
    }

    /// Reports, and forgets, any error since the last check.
    pub(super) fn check(&self, doing: impl FnOnce() -> String) -> Result<(), Error> {
        // SAFETY: the context is current.
        match unsafe { self.gl().get_error() } {
            glow::NO_ERROR => Ok(()),
            glow::OUT_OF_MEMORY => Err(Error::OutOfMemory(doing())),
            code => Err(Error::Refused { doing: doing(), code }),
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.release();
    }
}
