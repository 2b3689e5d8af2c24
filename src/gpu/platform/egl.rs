//! EGL devices, surfaceless: Mesa's and NVIDIA's need no display server.
#![allow(unsafe_code)]

use glutin::api::egl::{config::Config, context::PossiblyCurrentContext, device::Device, display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::prelude::*;
use std::ffi::{CStr, c_void};
use std::mem::ManuallyDrop;

pub const ADVICE: &str = "Install your graphics card's driver, or Mesa: `sudo apt install libegl1 libgl1-mesa-dri` on \
    Debian and Ubuntu, `sudo dnf install mesa-libEGL mesa-dri-drivers` on Fedora.";

pub struct Display {
    /// Never closed: EGL hands every caller in the process the same one.
    display: ManuallyDrop<display::Display>,
    config: ManuallyDrop<Config>,
}

pub struct Native(PossiblyCurrentContext);

// SAFETY: EGL is thread-safe. It refuses to make a context current while another thread has it.
unsafe impl Send for Native {}
// SAFETY: as above.
unsafe impl Sync for Native {}

impl Display {
    pub fn all() -> Result<impl Iterator<Item = Result<Self, String>>, String> {
        let mut devices: Vec<_> = Device::query_devices().map_err(|error| format!("EGL: {error}"))?.collect();
        let software = |device: &Device| device.extensions().contains("EGL_MESA_device_software");
        devices.sort_by_key(software);
        // Mesa's own switch, which it does not apply to a device that is chosen by name.
        if std::env::var("LIBGL_ALWAYS_SOFTWARE").is_ok_and(|value| value == "1" || value == "true") {
            devices.retain(software);
        }
        Ok(devices.into_iter().map(|device| Self::open(&device)))
    }

    fn open(device: &Device) -> Result<Self, String> {
        // SAFETY: no native display is passed.
        let display = unsafe { display::Display::with_device(device, None) }.map_err(|error| error.to_string())?;
        let display = ManuallyDrop::new(display);
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_depth_size(0)
            .with_stencil_size(0);
        // SAFETY: the template names no native window.
        let config = unsafe { display.find_configs(template.build()) }.map_err(|error| error.to_string())?.next();
        Ok(Self { config: ManuallyDrop::new(config.ok_or("the driver has no desktop OpenGL")?), display })
    }

    pub fn create(&self, version: [u8; 2], share: Option<&Native>) -> Result<Native, String> {
        let mut attributes = super::windowed::core(version);
        if let Some(share) = share {
            attributes = attributes.with_sharing(&share.0);
        }
        // SAFETY: the attributes name no native window.
        let context = unsafe { self.display.create_context(&self.config, &attributes.build(None)) };
        Ok(Native(context.map_err(|error| error.to_string())?.treat_as_possibly_current()))
    }

    pub fn make_current(&self, context: &Native) -> Result<(), String> {
        context.0.make_current_surfaceless().map_err(|error| error.to_string())
    }

    pub fn release(&self, context: &Native) {
        // On failure it stays current, and the next thread to want it is told so.
        let _ = context.0.make_not_current_in_place();
    }

    pub fn function(&self, name: &CStr) -> *const c_void {
        self.display.get_proc_address(name)
    }
}
