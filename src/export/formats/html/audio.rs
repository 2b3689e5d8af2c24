//! The sound of a page, and the audio inputs that its player works out. assets/player/audio.js does those sums.

use super::Blobs;
use crate::media::{Clip, Extent, stand_in};
use crate::plan::{AudioTexture, Plan};
use serde_json::{Value as Json, json};

/// Each once, in the order of [`describe`].
pub fn textures(plan: &Plan) -> Vec<AudioTexture> {
    let mut textures = Vec::new();
    for texture in plan.draws().flat_map(|(_, draw)| draw.audio_textures()) {
        if !textures.contains(&texture) {
            textures.push(texture);
        }
    }
    textures
}

/// Null for a plan with neither a sound file nor an audio input.
pub fn describe(plan: &Plan, blobs: &mut Blobs) -> Result<Json, String> {
    let source = match &plan.audio {
        Some(file) => {
            // It goes in as it is, which is many times smaller than its samples. So it had better be a sound.
            Clip::open(file).map_err(|error| error.to_string())?;
            let bytes = crate::project::read_bytes(&file.path);
            json!({"file": blobs.add(&bytes.map_err(|error| format!("{}: {error}", file.path.display()))?)})
        }
        None if plan.hears() => stand_in_loop(blobs),
        None => return Ok(Json::Null),
    };
    let mut values: Vec<_> =
        plan.draws().flat_map(|(_, draw)| draw.audio_values()).map(|it| format!("{it:?}")).collect();
    values.sort();
    values.dedup();
    let textures: Vec<_> = textures(plan).into_iter().map(texture).collect();
    Ok(json!({"source": source, "textures": textures, "values": values}))
}

fn stand_in_loop(blobs: &mut Blobs) -> Json {
    let signal = stand_in();
    let Extent::Loop { start, period } = signal.extent() else { return Json::Null };
    let mut samples = vec![[0.0; 2]; period as usize];
    signal.read(0, &mut samples);
    let mono: Vec<_> = samples.into_iter().map(|[left, _]| (left * 32_767.0).round() as i16).collect();
    json!({"loop": blobs.add(&mono), "start": start})
}

fn texture(texture: AudioTexture) -> Json {
    let mut described = match texture {
        AudioTexture::Spectrum { .. } => json!({"kind": "Spectrum"}),
        AudioTexture::Wave { .. } => json!({"kind": "Wave"}),
        AudioTexture::Shadertoy => json!({"kind": "Shadertoy"}),
        AudioTexture::GlslViewer => json!({"kind": "GlslViewer"}),
        AudioTexture::History(which) => json!({"kind": "History", "which": which}),
        AudioTexture::Bonzomatic(which, fft) => json!({"kind": "Bonzomatic", "which": which, "settings": {
            "smoothing": fft.smoothing.get(),
            "amplification": fft.amplification.get(),
            "normalised": fft.normalised,
            "leastPeak": fft.least_peak.get(),
            "peakSmoothing": fft.peak_smoothing.get(),
        }}),
    };
    described["size"] = json!(texture.size());
    described
}
