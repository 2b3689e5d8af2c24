//! Each frame's textures from videos and the camera.
//!
//! Such a picture is loaded as a still one: a video's first frame, or the camera's stand-in. That finds a broken file,
//! and is what a sampler reads until there is a newer frame.

use super::Inputs;
use super::load::{Loaded, MovingImage, upload_image};
use crate::gpu::{Context, Texture};
use crate::media::CameraFrame;
use crate::media::video::{Shown, Video, VideoError, VideoPlayer};
use crate::plan::{AssetFile, ImageSource, VideoFact};
use image::RgbaImage;
use std::sync::Arc;

/// What is kept from frame to frame: a decoder and the last texture of each moving picture in use.
#[derive(Default)]
pub struct Videos(Vec<Playing>);

struct Playing {
    image: Arc<MovingImage>,
    player: Option<VideoPlayer>,
    uploaded: Option<(Uploaded, Arc<Texture>)>,
}

enum Uploaded {
    Video(Arc<RgbaImage>),
    Camera(u64),
}

#[derive(Clone, Default)]
pub struct VideoFrame {
    /// Each with the still texture whose place it takes.
    textures: Vec<(Arc<Texture>, Arc<Texture>)>,
    /// A video's frame for this time has yet to be decoded, so the picture is worth drawing again soon.
    pub is_late: bool,
}

impl VideoFrame {
    pub fn texture(&self, image: &MovingImage) -> Arc<Texture> {
        let newer = self.textures.iter().find(|(still, _)| Arc::ptr_eq(still, &image.still));
        newer.map_or(&image.still, |(_, texture)| texture).clone()
    }
}

/// Of anything but a video, the time is the clock's, and the rest are 0.
pub fn fact(file: Option<&AssetFile>, fact: VideoFact, time: f64) -> f64 {
    match (file.and_then(|file| Video::open(file).ok()), fact) {
        (None, VideoFact::Time) => time,
        (None, _) => 0.0,
        (Some(video), VideoFact::Time) => time.rem_euclid(video.seconds()),
        (Some(video), VideoFact::Seconds) => video.seconds(),
        (Some(video), VideoFact::Frame) => video.number_at(time) as f64,
        (Some(video), VideoFact::Frames) => video.frames as f64,
        (Some(video), VideoFact::Rate) => video.rate,
    }
}

impl Videos {
    /// With `is_exact`, it waits for each video's frame. Otherwise it takes what has been decoded.
    pub fn frame(
        &mut self,
        gl: &Context,
        loaded: &Loaded,
        inputs: &Inputs,
        is_exact: bool,
    ) -> Result<VideoFrame, String> {
        let images = loaded.moving_images();
        // The loader has one still texture for each source and way of sampling it.
        let is_same = |one: &MovingImage, other: &MovingImage| Arc::ptr_eq(&one.still, &other.still);
        self.0.retain(|playing| images.iter().any(|image| is_same(image, &playing.image)));
        for image in images {
            if !self.0.iter().any(|playing| is_same(&image, &playing.image)) {
                self.0.push(Playing { image, player: None, uploaded: None });
            }
        }
        let mut frame = VideoFrame::default();
        for playing in &mut self.0 {
            let image = playing.image.clone();
            match image.source.video() {
                Some(file) => {
                    let shown = playing.decoded(file, inputs.time, is_exact).map_err(|it| it.within(&file.path))?;
                    frame.is_late |= shown.is_late;
                    shown.frame.map_or(Ok(()), |picture| playing.show_video(gl, picture))?;
                }
                None => playing.show_camera(gl, inputs.camera.as_ref())?,
            }
            frame.textures.extend(playing.uploaded.as_ref().map(|(_, it)| (image.still.clone(), it.clone())));
        }
        Ok(frame)
    }
}

impl Playing {
    fn decoded(&mut self, file: &AssetFile, time: f64, is_exact: bool) -> Result<Shown, VideoError> {
        let player = match &mut self.player {
            Some(player) => player,
            none => none.insert(VideoPlayer::new(Video::open(file)?)),
        };
        if is_exact { Ok(Shown { frame: Some(player.exact(time)?), is_late: false }) } else { player.ready(time) }
    }

    fn show_video(&mut self, gl: &Context, picture: Arc<RgbaImage>) -> Result<(), String> {
        if !matches!(&self.uploaded, Some((Uploaded::Video(last), _)) if Arc::ptr_eq(last, &picture)) {
            let texture = self.upload(gl, picture.dimensions().into(), &picture)?;
            tracing::trace!("a video's frame is uploaded");
            self.uploaded = Some((Uploaded::Video(picture), texture));
        }
        Ok(())
    }

    fn show_camera(&mut self, gl: &Context, frame: Option<&CameraFrame>) -> Result<(), String> {
        self.uploaded = match (frame, self.uploaded.take()) {
            (None, _) => None,
            (Some(frame), same @ Some((Uploaded::Camera(last), _))) if last == frame.number => same,
            (Some(frame), _) => Some((Uploaded::Camera(frame.number), self.upload(gl, frame.size, &frame.bytes)?)),
        };
        Ok(())
    }

    fn upload(&self, gl: &Context, size: [u32; 2], top_first: &[u8]) -> Result<Arc<Texture>, String> {
        let MovingImage { source, sampler, mipmaps, .. } = &*self.image;
        let (flip, srgb) = match *source {
            ImageSource::Files { flip, srgb, .. } | ImageSource::Camera { flip, srgb } => (flip, srgb),
            _ => (true, false),
        };
        let image = |kind| crate::asset::Image::from_frame(size, top_first, kind, flip, srgb);
        upload_image(gl, source, *sampler, *mipmaps, image).map(Arc::new)
    }
}
