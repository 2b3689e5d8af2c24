//! The textures and values that a frame gets from sound.

use super::Inputs;
use super::load::Loaded;
use super::sound::OwnSound;
use super::video::VideoFrame;
use crate::gpu::{Context, Format, Texture, TextureKind};
use crate::media::{Clip, Listener, Live, Pixels, Ring, Signal, position_at, stand_in};
use crate::plan::{AudioValue, TextureSource};
use std::sync::Arc;

/// What is kept from frame to frame, only to save work.
#[derive(Default)]
pub struct Media {
    listener: Option<Listener>,
    ring: Option<Arc<Ring>>,
    pub own_sound: OwnSound,
}

#[derive(Clone, Default)]
pub struct MediaFrame {
    textures: Vec<(TextureSource, TextureKind, Arc<Texture>)>,
    values: Vec<(AudioValue, f32)>,
    /// The stepper fills it in, so that a program's first draw starts no decoder.
    pub video: VideoFrame,
}

impl MediaFrame {
    pub fn texture(&self, source: &TextureSource, kind: TextureKind) -> Option<Arc<Texture>> {
        self.textures.iter().find(|it| it.0 == *source && it.1 == kind).map(|it| it.2.clone())
    }

    /// 0 by 0 for one that the plan lacks.
    pub fn size_of(&self, source: &TextureSource) -> [u32; 2] {
        self.textures.iter().find(|it| it.0 == *source).map_or([0; 2], |it| it.2.size)
    }

    pub fn value(&self, value: AudioValue) -> f32 {
        self.values.iter().find(|it| it.0 == value).map_or(0.0, |it| it.1)
    }
}

/// The kinds of sampler that can read a source which changes with each frame. None, for any other source.
pub fn kinds_for(source: &TextureSource) -> &'static [TextureKind] {
    match source {
        TextureSource::Audio(texture) if texture.size()[1] == 1 => &[TextureKind::Flat, TextureKind::Line],
        TextureSource::Audio(_) => &[TextureKind::Flat],
        _ => &[],
    }
}

impl Media {
    /// It has all that the plan lists, since a probe may yet read what the plain program drops.
    pub fn frame(&mut self, gl: &Context, loaded: &Loaded, inputs: &Inputs) -> Result<MediaFrame, String> {
        let mut frame = MediaFrame::default();
        self.ring.take_if(|ring| inputs.live.as_ref().is_none_or(|live| !ring.is(live)));
        if loaded.plan.hears() {
            self.add_sound(gl, loaded, inputs, &mut frame)?;
        } else {
            self.listener = None;
        }
        Ok(frame)
    }

    fn add_sound(
        &mut self,
        gl: &Context,
        loaded: &Loaded,
        inputs: &Inputs,
        frame: &mut MediaFrame,
    ) -> Result<(), String> {
        let (signal, position) = self.listen(loaded, inputs);
        self.listener.take_if(|listener| !Arc::ptr_eq(listener.signal(), &signal));
        let listener = self.listener.get_or_insert_with(|| Listener::new(signal));
        for value in loaded.draws().flat_map(|(_, draw)| draw.audio_values()) {
            if frame.values.iter().all(|it| it.0 != value) {
                frame.values.push((value, listener.value(value, position)));
            }
        }
        for texture in loaded.draws().flat_map(|(_, draw)| draw.audio_textures()) {
            let source = TextureSource::Audio(texture);
            if frame.textures.iter().any(|it| it.0 == source) {
                continue;
            }
            let pixels = listener.texels(texture, position);
            let (format, texels) = match &pixels {
                Pixels::Bytes(bytes) => (Format::Rgba8, &bytes[..]),
                Pixels::Floats(floats) => (Format::Rgba32Float, bytemuck::cast_slice::<f32, u8>(floats)),
            };
            for &kind in kinds_for(&source) {
                let made = gl.texture(kind, format, texture.size(), 1, Some(texels))?;
                frame.textures.push((source.clone(), kind, made.into()));
            }
        }
        Ok(())
    }

    /// What the frame hears, and up to where: a recording, or else the plan's file, its sound shader, or the stand-in.
    fn listen(&mut self, loaded: &Loaded, inputs: &Inputs) -> (Arc<dyn Signal>, i64) {
        let silence = || -> Arc<dyn Signal> { Arc::new(Clip::default()) };
        let position = position_at(inputs.time);
        match (&inputs.live, &loaded.plan.audio) {
            (Some(live), _) => self.recording(live, inputs.time).unwrap_or_else(|| (silence(), 0)),
            // Each program that hears the file has loaded it.
            (None, Some(file)) => (Clip::ready(file).map_or_else(silence, |clip| clip as Arc<dyn Signal>), position),
            (None, None) => (self.own_sound.signal(loaded, inputs).unwrap_or_else(stand_in), position),
        }
    }

    fn recording(&mut self, live: &Live, time: f64) -> Option<(Arc<dyn Signal>, i64)> {
        if self.ring.is_none() {
            self.ring = Ring::open(live).map(Arc::new);
        }
        let ring = self.ring.clone()?;
        let position = if time == live.time { live.position } else { ring.written() };
        Some((ring as Arc<dyn Signal>, position))
    }
}
