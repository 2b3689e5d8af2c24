//! How a texture is read.
#![allow(unsafe_code)]

use super::Context;
use super::Error;
use super::context::Name;
use super::state::compare;
use crate::plan::{Compare, Filter, SamplingDetails, Wrap};
use glow::HasContext;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub filter: Filter,
    pub wrap: Wrap,
    pub details: SamplingDetails,
    /// For shadow samplers.
    pub compare: bool,
}

impl Context {
    pub(super) fn sampler(&self, sampling: Sampling) -> Result<glow::Sampler, Error> {
        if let Some((name, _)) = self.samplers.borrow().get(&sampling) {
            return Ok(*name);
        }
        let (gl, details) = (self.gl(), sampling.details);
        let [wrap_t, wrap_r] = details.other_wraps.unwrap_or([sampling.wrap; 2]);
        let mut settings = vec![
            (glow::TEXTURE_MIN_FILTER, filter(sampling.filter)),
            (glow::TEXTURE_MAG_FILTER, filter(details.magnify.unwrap_or(sampling.filter).within_a_level())),
            (glow::TEXTURE_WRAP_S, wrap(sampling.wrap)),
            (glow::TEXTURE_WRAP_T, wrap(wrap_t)),
            (glow::TEXTURE_WRAP_R, wrap(wrap_r)),
            (glow::TEXTURE_COMPARE_MODE, if sampling.compare { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE }),
            (glow::TEXTURE_COMPARE_FUNC, compare(details.compare.unwrap_or(Compare::LessEqual))),
        ];
        // llvmpipe's filter can take minutes over a frame of many small triangles.
        let is_anisotropic = details.anisotropy > 1 && !self.gpu.driver().software;
        if is_anisotropic && gl.supported_extensions().contains("GL_EXT_texture_filter_anisotropic") {
            settings.push((glow::TEXTURE_MAX_ANISOTROPY, details.anisotropy.into()));
        }
        // SAFETY: the context is current.
        unsafe {
            let name = gl.create_sampler()?;
            settings.into_iter().for_each(|(setting, value)| gl.sampler_parameter_i32(name, setting, value as i32));
            self.samplers.borrow_mut().insert(sampling, (name, self.own(Name::Sampler(name))));
            Ok(name)
        }
    }
}

fn filter(filter: Filter) -> u32 {
    match filter {
        Filter::Nearest => glow::NEAREST,
        Filter::Linear => glow::LINEAR,
        Filter::Mipmap => glow::LINEAR_MIPMAP_LINEAR,
        Filter::NearestMipmapNearest => glow::NEAREST_MIPMAP_NEAREST,
        Filter::NearestMipmapLinear => glow::NEAREST_MIPMAP_LINEAR,
        Filter::LinearMipmapNearest => glow::LINEAR_MIPMAP_NEAREST,
    }
}

fn wrap(wrap: Wrap) -> u32 {
    match wrap {
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
        Wrap::Repeat => glow::REPEAT,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
    }
}
