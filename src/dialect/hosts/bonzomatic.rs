//! Bonzomatic, and its forks, whose spectrum is scaled otherwise. The shader declares everything.

use crate::dialect::{Clues, Host, Shaders, Units, passes, usual};
use crate::plan::{
    AudioTexture, Binding, BonzomaticFft, BonzomaticTexture, Draw, Filter, HashableFloat, ImageSource, Input, Motif,
    Plan, Texture, TextureSource, Wrap,
};
use crate::source::Diagnostic;
use crate::syntax::{SymbolKind, Type};
use rustc_hash::{FxHashMap, FxHashSet};

pub const OWN_UNIFORMS: [&str; 2] = ["fGlobalTime", "v2Resolution"];
const SPECTRA: [(&str, BonzomaticTexture); 3] = [
    ("texFFT", BonzomaticTexture::Raw),
    ("texFFTSmoothed", BonzomaticTexture::Smoothed),
    ("texFFTIntegrated", BonzomaticTexture::Integrated),
];
const LAST_FRAME: &str = "texPreviousFrame";

/// As the host loads a picture: top row first, decoded from sRGB, and with no mipmaps.
pub fn picture(motif: Motif) -> Texture {
    let image = ImageSource::StandIn { motif, red_only: false, flip: false, srgb: true };
    Texture { filter: Filter::Linear, ..usual::repeating(image) }
}

/// The spectra that a `config.json` asks for, which may be null. Only the forks have a network or `computeTex`.
pub fn configured_spectra(config: &serde_json::Value, code: &str) -> Vec<(String, Texture)> {
    let (usual, rendering) = (BonzomaticFft::default(), &config["rendering"]);
    let factor = |key: &str, usual: HashableFloat, least: f64, most: f64| {
        rendering[key].as_f64().map_or(usual, |given| HashableFloat::new(given.clamp(least, most) as f32))
    };
    let is_fork = config["network"].is_object() || code.contains("computeTex");
    let settings = BonzomaticFft {
        smoothing: factor("fftSmoothFactor", usual.smoothing, 0.0, 0.99),
        amplification: factor("fftAmplification", usual.amplification, 0.0, 1e6),
        normalised: rendering["fftPeakNormalization"].as_bool().unwrap_or(is_fork),
        least_peak: factor("fftPeakMinValue", usual.least_peak, 1e-6, 1e6),
        peak_smoothing: factor("fftPeakSmoothing", usual.peak_smoothing, 0.0, 0.999),
    };
    let declared = SPECTRA.into_iter().filter(|(name, _)| settings != usual && code.contains(name));
    declared.map(|(name, which)| (name.into(), AudioTexture::Bonzomatic(which, settings).into())).collect()
}

pub struct Bonzomatic {
    /// A fork's shader looks like any other, so this one is only ever chosen by name.
    pub is_fork: bool,
}

impl Host for Bonzomatic {
    fn name(&self) -> &'static str {
        if self.is_fork { "bonzomatic-fork" } else { "bonzomatic" }
    }

    fn title(&self) -> &'static str {
        if self.is_fork { "Bonzomatic fork" } else { "Bonzomatic" }
    }

    fn recognise(&self, clues: &Clues) -> bool {
        !self.is_fork && OWN_UNIFORMS.iter().any(|name| clues.has_uniform(name))
    }

    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        usual::furnish(clues, units, draw);
        for (_, texture) in &mut draw.textures {
            if let TextureSource::Audio(AudioTexture::Bonzomatic(_, settings)) = &mut texture.source {
                settings.normalised |= self.is_fork;
            }
        }
    }

    fn arrange(&self, clues: &Clues, plan: &mut Plan<Shaders>) {
        plan.opaque = true;
        // Every shader declares all the inputs, whether it uses them or not.
        if usual::uniforms_in_use(clues).iter().any(|(name, _)| *name == LAST_FRAME) {
            // The last frame has no alpha, so it keeps the 1 that it is cleared to.
            plan.passes[0].draws[0].state.colour_mask[3] = false;
            passes::feed_back(plan, &[LAST_FRAME], 8, Filter::Linear);
            for (_, texture) in &mut plan.passes[0].draws[0].textures {
                texture.wrap = Wrap::Repeat;
            }
        }
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        if name == "fFrameTime" { Some(Input::Elapsed.into()) } else { usual::uniform(name, ty) }
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        if let Some((_, which)) = SPECTRA.into_iter().find(|(known, _)| *known == name) {
            let settings = BonzomaticFft { normalised: self.is_fork, ..BonzomaticFft::default() };
            return Some(AudioTexture::Bonzomatic(which, settings).into());
        }
        Some(match name {
            "texChecker" => picture(Motif::Pattern),
            _ => picture(Motif::Clouds { seed: name.bytes().last()?, size: [256; 2] }),
        })
    }

    /// The two sets swap after each frame.
    fn image(&self, name: &str) -> Option<crate::dialect::HostImage> {
        let buffer = name.replacen("computeTexBack", "computeTex", 1);
        name.starts_with("computeTex").then(|| crate::dialect::HostImage { previous: buffer != name, buffer })
    }

    fn review(&self, clues: &Clues, draw: &Draw<Shaders>) -> Vec<Diagnostic> {
        let is_stand_in = |it: &Texture| matches!(it.source, TextureSource::Image(ImageSource::StandIn { .. }));
        let given: FxHashSet<_> =
            draw.textures.iter().filter(|(_, it)| !is_stand_in(it)).map(|(name, _)| &**name).collect();
        let types: FxHashMap<_, _> =
            clues.globals(SymbolKind::Uniform).map(|it| (&*it.name, it.ty.element())).collect();
        let note = |(name, place): (&str, _)| {
            let Type::Opaque(kind) = types.get(name)? else { return None };
            let lack = match &**kind {
                _ if name == LAST_FRAME || given.contains(name) => return None,
                _ if SPECTRA.iter().any(|(known, _)| *known == name) => return None,
                "sampler2D" => "reads a generated stand-in; name its picture in a config.json beside this file",
                _ => return None,
            };
            Some(Diagnostic::note(format!("`{name}` {lack}")).at(place))
        };
        usual::uniforms_in_use(clues).into_iter().filter_map(note).collect()
    }
}
