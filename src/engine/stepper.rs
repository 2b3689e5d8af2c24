//! Takes a plan through its frames, for the command line and the child alike.
//!
//! The stepper owns the frame number: how many steps feedback has taken since it was cleared. It asks an
//! [`InputSource`] for that frame's inputs. A frame may be drawn any number of times, at any size, or be abandoned;
//! the next one starts from the drawing that was last kept.

use super::load::Loaded;
use super::media::Media;
use super::render::{Drawn, Feedback, FrameSetup, Interrupt, PreviousInputs, Renderer, Unfinished};
use super::video::Videos;
use super::{Inputs, Keys, Tile};
use crate::gpu::{Context, Format};
use std::sync::Arc;

pub trait InputSource {
    /// The inputs of this frame, with [`Inputs::frame`] set to it.
    fn sample(&self, frame: u32) -> Inputs;

    /// Whether a frame must be the very one for its inputs, however long that takes. Otherwise it must be soon.
    fn is_exact(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub struct DrawOptions<'a> {
    /// With `None`, only the passes that leave something behind are run.
    pub picture: Option<Format>,
    pub tile: Option<Tile>,
    pub resolution: Resolution,
    pub interrupt: Interrupt<'a>,
}

impl DrawOptions<'_> {
    /// All of the frame, at its full size and in one go.
    pub fn new(picture: Option<Format>) -> Self {
        Self { picture, tile: None, resolution: Resolution::Full, interrupt: None }
    }
}

#[derive(Clone, Copy)]
pub enum Resolution {
    Full,
    /// The picture and its buffers shrink to this size, and the shaders are told so.
    Reduced([u32; 2]),
    /// Only so many of the full picture's pixels are drawn.
    Sparse([u32; 2]),
}

/// The presses and clicks that a frame has seen. Any more than the frame before saw are new.
#[derive(Clone)]
struct Presses {
    keys: Keys,
    clicks: u32,
}

impl Presses {
    fn of(inputs: &Inputs) -> Self {
        Self { keys: inputs.keys.clone(), clicks: inputs.mouse.clicks }
    }
}

pub struct Stepper {
    pub renderer: Renderer,
    media: Media,
    videos: Videos,
    frame: u32,
    /// Of the frame before, and of the drawing that was last kept.
    previous: Option<Presses>,
    kept: Option<Presses>,
}

/// What a second plan needs to take turns with the stepper's own.
pub struct Aside {
    feedback: Feedback,
    /// Its sound and its decoders, unless it shares the stepper's.
    players: Option<(Media, Videos)>,
}

impl Stepper {
    /// A copy of the feedback so far. With `takes_players`, the stepper's own plan starts new ones.
    pub fn set_aside(&mut self, takes_players: bool) -> Aside {
        let players = takes_players.then(|| (std::mem::take(&mut self.media), std::mem::take(&mut self.videos)));
        Aside { feedback: self.renderer.feedback(), players }
    }

    pub fn swap(&mut self, aside: &mut Aside) {
        self.renderer.swap_feedback(&mut aside.feedback);
        if let Some((media, videos)) = &mut aside.players {
            std::mem::swap(&mut self.media, media);
            std::mem::swap(&mut self.videos, videos);
        }
    }

    pub fn new(gl: Context) -> Self {
        Self {
            renderer: Renderer::new(gl),
            media: Media::default(),
            videos: Videos::default(),
            frame: 0,
            previous: None,
            kept: None,
        }
    }

    /// Clears all feedback, and goes back to frame 0.
    pub fn reset(&mut self) {
        self.renderer.reset();
        self.frame = 0;
        self.previous = None;
        self.kept = None;
    }

    /// Draws the present frame.
    pub fn draw(
        &mut self,
        loaded: &Arc<Loaded>,
        source: &dyn InputSource,
        options: DrawOptions,
    ) -> Result<Drawn, Unfinished> {
        let inputs = source.sample(self.frame);
        let Presses { keys, clicks } = self.previous.get_or_insert_with(|| Presses::of(&inputs)).clone();
        let previous = PreviousInputs { keys, clicks };
        let (size, sparse) = match options.resolution {
            Resolution::Full => (inputs.size, None),
            Resolution::Reduced(size) => (size, None),
            Resolution::Sparse(pixels) => (inputs.size, Some(pixels)),
        };
        self.media.own_sound.is_exact = source.is_exact();
        let mut setup = loop {
            let (inputs, previous) = (inputs.clone(), previous.clone());
            let setup = FrameSetup::new(&self.renderer.gl, loaded.clone(), inputs, previous, size, &mut self.media)?;
            if self.media.own_sound.complete(&mut self.renderer, &setup, options.interrupt)? {
                break setup;
            }
        };
        setup.media.video = self.videos.frame(&self.renderer.gl, loaded, &inputs, source.is_exact())?;
        setup.sparse = sparse;
        self.renderer.draw(setup, options.picture, options.tile, options.interrupt)
    }

    /// Makes this the drawing that the next frame starts from.
    pub fn keep(&mut self, drawn: &Drawn) {
        self.renderer.keep(drawn);
        self.kept = Some(Presses::of(&drawn.setup.inputs));
    }

    /// Moves on to the next frame. False, and nothing changes, if no drawing of this one has been kept:
    /// so a shader sees every frame number, and 0 first.
    pub fn advance(&mut self) -> bool {
        if !self.renderer.advance() {
            return false;
        }
        self.frame = self.frame.wrapping_add(1);
        self.age_presses();
        true
    }

    /// Makes the presses and clicks that have been drawn count as old. Each step does so by itself.
    pub fn age_presses(&mut self) {
        if self.kept.is_some() {
            self.previous = self.kept.clone();
        }
    }

    /// Goes to a frame. A plan that keeps state is run through all those before it, from here if it can be.
    /// `picture` is the format that the frame itself will be drawn in.
    pub fn seek(
        &mut self,
        frame: u32,
        loaded: &Arc<Loaded>,
        source: &dyn InputSource,
        picture: Option<Format>,
    ) -> Result<(), Unfinished> {
        if !loaded.behaviour().stateful {
            self.reset();
            self.frame = frame;
        } else if frame < self.frame {
            self.reset();
        }
        let options = DrawOptions::new(if loaded.picture_accumulates() { picture } else { None });
        while self.frame < frame {
            if !self.advance() {
                let drawn = self.draw(loaded, source, options)?;
                drawn.guards.check(&self.renderer.gl)?;
                self.keep(&drawn);
            }
        }
        Ok(())
    }
}
