//! Gives a plan the sound that the options name, and finds the audio inputs that its code reads.

use super::analyse::Shader;
use super::{Build, Material, Options};
use crate::dialect::{Opening, Shaders};
use crate::plan::{AssetFile, AudioTexture, Plan};
use crate::scene;
use crate::source::{Diagnostic, Place};
use crate::syntax::{ExprKind, SymbolId, Unit};
use rustc_hash::FxHashSet;

impl Build {
    /// The sound file that goes with the picture.
    pub fn audio(&self) -> Option<&AssetFile> {
        self.plan.as_ref()?.audio.as_ref()
    }

    /// What this sampler's host makes of a sound.
    pub fn audio_texture_for(&self, sampler: &str) -> AudioTexture {
        let declares = |stage: &usize| self.shaders[*stage].slots.iter().any(|slot| slot.name == sampler);
        let material = self.materials().find(|material| material.stages.values().any(declares));
        material.map_or(AudioTexture::SPECTRUM, |material| material.source.host().audio_texture())
    }
}

pub fn apply(plan: &mut Plan<Shaders>, options: &Options, opening: &mut Opening) {
    if let Some(path) = &options.audio {
        opening.dependencies.push(path.clone());
        match scene::asset_file(path, opening.files) {
            Ok(file) => plan.audio = Some(file),
            Err(reason) => opening.diagnostics.push(Diagnostic::error(reason)),
        }
    }
    let is_for_no_sampler = (plan.audio.is_some() || options.records) && options.audio_samplers.is_empty();
    for draw in plan.draws_mut() {
        let host = draw.shaders.host();
        let spare = if is_for_no_sampler && !draw.hears() { host.spare_sampler(draw) } else { None };
        for name in options.audio_samplers.iter().chain(&spare) {
            let listed = draw.textures.iter().find(|(it, _)| it == name).map(|(_, texture)| texture.clone());
            if listed.or_else(|| host.texture(name)).is_none_or(|it| it.audio().is_none()) {
                draw.textures.retain(|(it, _)| it != name);
                draw.textures.push((name.clone(), host.audio_texture().into()));
            }
        }
    }
}

/// Hosts' templates declare every audio input, and working one out takes time.
pub fn is_read(unit: &Unit, symbol: SymbolId) -> bool {
    !unit.is_understood() || unit.reachable().contains(&symbol)
}

/// A note at the first use of each audio input, where no sound is chosen.
pub fn stand_in_notes(plan: &Plan<Material>, shaders: &[Shader], options: &Options) -> Vec<Diagnostic> {
    if plan.audio.is_some() || plan.sound.is_some() || options.records {
        return Vec::new();
    }
    let (mut notes, mut seen) = (Vec::new(), FxHashSet::default());
    for material in plan.draws().map(|(_, draw)| &draw.shaders) {
        for &stage in material.stages.values() {
            let Shader { unit, slots, .. } = &shaders[stage];
            for slot in slots.iter().filter(|slot| is_read(unit, slot.symbol) && material.hears(slot)) {
                if seen.insert((stage, slot.symbol)) {
                    let advice = "choose a sound on the clock bar, or with --audio";
                    let message = format!("`{}` is an audio input, which hears a stand-in beat; {advice}", slot.name);
                    notes.extend(first_use(unit, slot.symbol).map(|place| Diagnostic::note(message).at(place)));
                }
            }
        }
    }
    notes
}

fn first_use(unit: &Unit, symbol: SymbolId) -> Option<Place> {
    let mut uses =
        unit.tree.expressions.iter().filter(|it| matches!(it.kind, ExprKind::Name(Some(id)) if id == symbol));
    uses.find_map(|it| unit.place_of(it.tokens.clone()))
}
