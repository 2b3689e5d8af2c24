//! A window that textures are shown in, without leaving the GPU.
#![allow(unsafe_code)]

use super::platform::{Display, windowed};
use super::{Context, Error, Gpu, Program, Sampling, Texture};
use crate::plan::{Filter, StageMap, Wrap};
use glow::HasContext;
use glutin::config::{ColorBufferType, Config, ConfigTemplateBuilder};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::{ApiPreference, DisplayBuilder, GlWindow};
use std::num::NonZeroU32;
use std::sync::Arc;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowAttributes;

const COVER: &str = "
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}";
const COPY: &str = "
uniform sampler2D picture;
in vec2 uv;
out vec4 colour;
void main() { colour = texture(picture, uv); }";

pub struct Window {
    surface: Surface<WindowSurface>,
    display: windowed::Display,
    size: [u32; 2],
    /// For pictures that are mixed, which a blit cannot do.
    copier: Option<Program>,
}

fn driver_error(error: impl ToString) -> Error {
    Error::Unavailable { reason: error.to_string() }
}

/// Eight bits a colour and nothing else, so that the screen gets the very values that the shader wrote.
fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let bytes = Some(ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 });
    let extras = |it: &Config| {
        let is_see_through = it.supports_transparency() == Some(true);
        (!it.hardware_accelerated(), it.color_buffer_type() != bytes, it.num_samples(), is_see_through, it.alpha_size())
    };
    configs.min_by_key(extras).expect("the driver can draw into a window")
}

impl Window {
    /// Call it on the main thread. Any one thread may then draw.
    pub fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes) -> Result<Self, Error> {
        let template = ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
        // On Windows, EGL is most likely another program's, and has only OpenGL ES.
        let api = if cfg!(windows) { ApiPreference::FallbackEgl } else { ApiPreference::PreferEgl };
        let builder = DisplayBuilder::new().with_preference(api);
        let built = builder.with_window_attributes(Some(attributes)).build(event_loop, template, plainest);
        let (window, config) = built.map_err(driver_error)?;
        let window = Arc::new(window.expect("a window was asked for"));
        let attributes = window.build_surface_attributes(SurfaceAttributesBuilder::new()).map_err(driver_error)?;
        // SAFETY: the surface is dropped before the window.
        let surface = unsafe { config.display().create_window_surface(&config, &attributes) }.map_err(driver_error)?;
        Ok(Self {
            surface,
            size: window.inner_size().into(),
            display: windowed::Display { config, window },
            copier: None,
        })
    }

    pub fn handle(&self) -> Arc<winit::window::Window> {
        self.display.window.clone()
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The first context of a group whose textures can be shown here. The other methods take this one.
    pub fn context(&mut self) -> Result<Context, Error> {
        let gl = Gpu::on(Display::Windowed(self.display.clone())).map_err(driver_error)?;
        self.enter(&gl)?;
        if let Err(error) =
            self.surface.set_swap_interval(&gl.native.windowed().context, SwapInterval::Wait(NonZeroU32::MIN))
        {
            tracing::info!(%error, "frames are not in step with the display");
        }
        let linked = gl.link(&StageMap::pair(COVER.into(), COPY.into()), &[Vec::new()]);
        self.copier = Some(linked.map_err(|_| driver_error("the driver refused a plain shader"))?);
        Ok(gl)
    }

    fn enter(&self, gl: &Context) -> Result<(), Error> {
        gl.gl();
        gl.native.windowed().context.make_current(&self.surface).map_err(driver_error)
    }

    pub fn resize(&mut self, gl: &Context, size: [u32; 2]) -> Result<(), Error> {
        if let [Some(width), Some(height)] = size.map(NonZeroU32::new) {
            self.enter(gl)?;
            self.surface.resize(&gl.native.windowed().context, width, height);
            self.size = size;
        }
        Ok(())
    }

    /// Shows the sum of the pictures, each times its weight, and each as large as fits. It waits for the display.
    pub fn present(&self, context: &Context, pictures: &[(&Texture, f32)]) -> Result<(), Error> {
        self.enter(context)?;
        let gl = context.gl();
        if let [(picture, _)] = pictures {
            context.attach_alone(glow::READ_FRAMEBUFFER, picture);
        }
        // SAFETY: the context is current, with the window's surface.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, None);
            // On macOS, a window that is not yet on a screen has nothing to draw into.
            if gl.check_framebuffer_status(glow::DRAW_FRAMEBUFFER) != glow::FRAMEBUFFER_COMPLETE {
                return Ok(());
            }
            // A context that first had no surface draws to nothing.
            gl.draw_buffer(glow::BACK);
            gl.disable(glow::FRAMEBUFFER_SRGB);
            gl.disable(glow::SCISSOR_TEST);
            gl.color_mask(true, true, true, true);
            gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0, 0.0, 0.0, 1.0]);
        }
        match pictures {
            [(picture, 1.0)] => self.blit(context, picture),
            _ => pictures.iter().try_for_each(|(picture, weight)| self.add(context, picture, *weight))?,
        }
        context.switch(glow::FRAMEBUFFER_SRGB, true);
        context.switch(glow::SCISSOR_TEST, true);
        context.check(|| "the window's picture".into())?;
        self.surface.swap_buffers(&context.native.windowed().context).map_err(driver_error)
    }

    /// The origin and size of the largest box of a picture's shape in the middle of the window.
    fn fitted(&self, picture: &Texture) -> [i32; 4] {
        let ([width, height], [across, up]) = (self.size.map(f64::from), picture.size.map(f64::from));
        let scale = (width / across).min(height / up);
        let (across, up) = ((across * scale).round(), (up * scale).round());
        [(width - across) / 2.0, (height - up) / 2.0, across, up].map(|pixels| pixels as i32)
    }

    fn blit(&self, context: &Context, picture: &Texture) {
        let ([x, y, width, height], [across, up]) = (self.fitted(picture), picture.size.map(u32::cast_signed));
        let filter = if [width, height] == [across, up] { glow::NEAREST } else { glow::LINEAR };
        // SAFETY: the context is current, and reads the picture.
        unsafe {
            context.gl().blit_framebuffer(
                0,
                0,
                across,
                up,
                x,
                y,
                x + width,
                y + height,
                glow::COLOR_BUFFER_BIT,
                filter,
            );
        }
    }

    fn add(&self, context: &Context, picture: &Texture, weight: f32) -> Result<(), Error> {
        let (gl, [x, y, width, height]) = (context.gl(), self.fitted(picture));
        let smooth =
            Sampling { filter: Filter::Linear, wrap: Wrap::Clamp, details: Default::default(), compare: false };
        for feature in [glow::DEPTH_TEST, glow::STENCIL_TEST, glow::CULL_FACE, glow::SAMPLE_ALPHA_TO_COVERAGE] {
            context.switch(feature, false);
        }
        // SAFETY: the context is current, and the objects are alive. The program reads no attribute.
        unsafe {
            gl.viewport(x, y, width, height);
            gl.polygon_mode(glow::FRONT_AND_BACK, glow::FILL);
            gl.enable(glow::BLEND);
            gl.blend_color(weight, weight, weight, 0.0);
            gl.blend_equation(glow::FUNC_ADD);
            gl.blend_func(glow::CONSTANT_COLOR, glow::ONE);
            gl.use_program(self.copier.as_ref().map(|program| program.name));
            gl.active_texture(glow::TEXTURE0);
            gl.bind_texture(glow::TEXTURE_2D, Some(picture.name));
            gl.bind_sampler(0, Some(context.sampler(smooth)?));
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            gl.bind_texture(glow::TEXTURE_2D, None);
            gl.use_program(None);
        }
        Ok(())
    }
}
