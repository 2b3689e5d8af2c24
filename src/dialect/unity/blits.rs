//! A screen effect's passes in the order that its script blits with them, between that script's render textures.

use super::csharp::{Blit, DESTINATION, Frame, MAIN_TEXTURE, Recording, SOURCE, Settings, TextureValue};
use crate::dialect::shading::{Content, Offscreen, RenderTexture, Transfer};
use rustc_hash::FxHashSet;

/// Of draws. A blit that names no pass draws each.
const MOST_STEPS: usize = 64;
/// Of all the render textures.
const MOST_BYTES: f64 = (512 << 20) as f64;

/// One draw.
pub struct Step<'a> {
    pub pass: usize,
    /// In each frame, from the first.
    pub settings: Vec<&'a Settings>,
    pub offscreen: Offscreen,
}

/// `own` are the script's materials that have the shader, which has so many passes. A blit with another material only
/// copies, and the last result of an own one is then what is shown. `None` if the blits cannot be followed.
pub fn steps<'a>(recording: &'a Recording, own: &[usize], passes: usize) -> Option<Vec<Step<'a>>> {
    let frame = recording.usual_frame();
    let is_own = |blit: &Blit| blit.material.is_some_and(|material| own.contains(&material));
    let last_own = frame.blits.iter().rposition(is_own).filter(|_| !frame.is_incomplete)?;
    let drawn: FxHashSet<_> = frame.blits.iter().map(|blit| blit.target).collect();
    if drawn.into_iter().map(|target| frame.targets[target].bytes()).sum::<f64>() > MOST_BYTES {
        return None;
    }
    let rest = &frame.blits[last_own..];
    let mut chain = Chain { frame, is_screen_drawn: false, waiting: Vec::new() };
    let hands_on = |blit: &Blit| blit.material.is_none() && chain.source_of(blit) != SOURCE;
    let is_shown = rest[1..].iter().all(hands_on) && rest.iter().any(|it| it.target == DESTINATION);

    chain.transfer(Content::Source, Some(render_texture(frame, SOURCE)), false);
    // A texture that gathers frames starts as a copy of the first.
    for blit in recording.frames[0].blits.iter().take_while(|it| it.material.is_none()) {
        if blit.target != DESTINATION && !frame.blits.iter().any(|it| it.material.is_none() && it.target == blit.target)
        {
            chain.copy(blit, true);
        }
    }
    let mut steps = Vec::new();
    for (at, blit) in frame.blits.iter().enumerate().take(if is_shown { usize::MAX } else { last_own + 1 }) {
        if !is_own(blit) {
            chain.copy(blit, false);
            continue;
        }
        for pass in (0..passes).filter(|pass| blit.pass.is_none_or(|only| only == *pass)) {
            steps.push(Step { pass, settings: recording.settings_of_blit(at), offscreen: chain.draw(blit) });
        }
        if blit.pass.is_some_and(|pass| pass >= passes) || steps.len() > MOST_STEPS {
            return None;
        }
    }
    if !is_shown && rest[0].target != DESTINATION {
        chain.transfer(Content::Texture(render_texture(frame, rest[0].target)), None, false);
    }
    steps.last_mut()?.offscreen.after = chain.waiting;
    Some(steps)
}

fn render_texture(frame: &Frame, index: usize) -> RenderTexture {
    let name = match index {
        SOURCE => "source".into(),
        DESTINATION => "destination".into(),
        _ => format!("render texture {}", index - DESTINATION),
    };
    let target = &frame.targets[index];
    RenderTexture { name, bits: target.bits, size: target.size(), filter: target.filter, wrap: target.wrap }
}

struct Chain<'a> {
    frame: &'a Frame,
    is_screen_drawn: bool,
    /// The copies since the last draw.
    waiting: Vec<Transfer>,
}

impl Chain<'_> {
    fn transfer(&mut self, from: Content, to: Option<RenderTexture>, only_in_first_frame: bool) {
        self.waiting.push(Transfer { from, to, only_in_first_frame });
    }

    /// A command buffer reads what the camera drew from the screen itself.
    fn read(&mut self, index: usize) -> RenderTexture {
        if index == DESTINATION && !self.is_screen_drawn {
            return render_texture(self.frame, SOURCE);
        }
        let texture = render_texture(self.frame, index);
        if index == DESTINATION {
            self.transfer(Content::Screen, Some(texture.clone()), false);
        }
        texture
    }

    fn write(&mut self, index: usize) -> Option<RenderTexture> {
        self.is_screen_drawn |= index == DESTINATION;
        (index != DESTINATION).then(|| render_texture(self.frame, index))
    }

    fn copy(&mut self, blit: &Blit, only_in_first_frame: bool) {
        let from = Content::Texture(self.read(self.source_of(blit)));
        let to = self.write(blit.target);
        self.transfer(from, to, only_in_first_frame);
    }

    fn draw(&mut self, blit: &Blit) -> Offscreen {
        let mut reads = vec![(MAIN_TEXTURE.into(), self.read(self.source_of(blit)))];
        for (sampler, texture) in blit.settings.textures.iter().filter(|(sampler, _)| *sampler != MAIN_TEXTURE) {
            if let Some(index) = self.filled(texture) {
                reads.push((sampler.clone(), self.read(index)));
            }
        }
        let (target, before) = (self.write(blit.target), std::mem::take(&mut self.waiting));
        Offscreen { target, reads, source_sampler: MAIN_TEXTURE, before, after: Vec::new() }
    }

    /// A render texture that no blit draws into is another camera's.
    fn filled(&self, texture: &TextureValue) -> Option<usize> {
        let TextureValue::Target(index) = *texture else { return None };
        (index <= DESTINATION || self.frame.blits.iter().any(|it| it.target == index)).then_some(index)
    }

    /// The scene stands in for any other picture.
    fn source_of(&self, blit: &Blit) -> usize {
        blit.settings.textures.get(MAIN_TEXTURE).and_then(|texture| self.filled(texture)).unwrap_or(SOURCE)
    }
}
