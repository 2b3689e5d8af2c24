//! The render textures that the steps of a screen effect draw into, read, and copy between.

use super::segments::new_buffer;
use crate::dialect::Shaders;
use crate::dialect::passes::own_draw;
use crate::plan::{BufferSize, Draw, Filter, Input, Pass, Plan, Texture, TextureSource, Wrap};

/// One draw's part in such an effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Offscreen {
    /// `None` is the screen.
    pub target: Option<RenderTexture>,
    /// By sampler. One that is given a texture reads that.
    pub reads: Vec<(String, RenderTexture)>,
    /// A texture that is given to this sampler takes the place of [`Content::Source`], and not of what it reads here.
    pub source_sampler: &'static str,
    pub before: Vec<Transfer>,
    pub after: Vec<Transfer>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RenderTexture {
    pub name: String,
    pub bits: u8,
    pub size: BufferSize,
    pub filter: Filter,
    pub wrap: Wrap,
}

/// A copy, stretched to fit.
#[derive(Clone, Debug, PartialEq)]
pub struct Transfer {
    pub from: Content,
    /// `None` is the screen.
    pub to: Option<RenderTexture>,
    pub only_in_first_frame: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// What the effect is applied to: the screen before its first step.
    Source,
    Screen,
    Texture(RenderTexture),
}

/// The buffer of each render texture so far, by its name.
#[derive(Default)]
pub(super) struct RenderTextures(Vec<(String, usize)>);

impl RenderTextures {
    /// The draw and its copies, a pass each. `screen` is the buffer that the draw would otherwise go into.
    pub fn passes(
        &mut self,
        plan: &mut Plan<Shaders>,
        screen: usize,
        mut draw: Draw<Shaders>,
        step: Offscreen,
    ) -> Vec<Pass<Shaders>> {
        let given = draw.textures.extract_if(.., |(name, _)| name == step.source_sampler).next();
        let whole_screen = Texture::from(TextureSource::Buffer(screen));
        let source = given.map_or(whole_screen.clone(), |(_, texture)| texture);
        for (sampler, texture) in &step.reads {
            draw.textures.push((sampler.clone(), self.texture(plan, texture)));
        }
        let mut copy = |transfer: Transfer| {
            let from = match &transfer.from {
                Content::Source => source.clone(),
                Content::Screen => whole_screen.clone(),
                Content::Texture(texture) => self.texture(plan, texture),
            };
            (transfer.to, copying(from, transfer.only_in_first_frame), transfer.only_in_first_frame)
        };
        let keeps_content = draw.state.blend.is_some() || draw.state.colour_mask != [true; 4];
        let mut draws: Vec<_> = step.before.into_iter().map(&mut copy).collect();
        draws.push((step.target, draw, keeps_content));
        draws.extend(step.after.into_iter().map(copy));

        let mut passes = Vec::new();
        for (target, draw, keeps_content) in draws {
            // The screen keeps its depth for the later steps.
            let clear = (target.is_some() && !keeps_content).then_some([0.0; 4]);
            let buffer = target.map_or(screen, |texture| self.buffer(plan, &texture));
            passes.push(Pass { targets: vec![buffer], clear, draws: vec![draw] });
        }
        passes
    }

    fn buffer(&mut self, plan: &mut Plan<Shaders>, texture: &RenderTexture) -> usize {
        if let Some((_, buffer)) = self.0.iter().find(|(name, _)| *name == texture.name) {
            return *buffer;
        }
        let buffer = new_buffer(plan, &texture.name, texture.bits, texture.size.clone());
        self.0.push((texture.name.clone(), buffer));
        buffer
    }

    fn texture(&mut self, plan: &mut Plan<Shaders>, texture: &RenderTexture) -> Texture {
        let source = TextureSource::Buffer(self.buffer(plan, texture));
        Texture { filter: texture.filter, wrap: texture.wrap, ..source.into() }
    }
}

fn copying(from: Texture, only_in_first_frame: bool) -> Draw<Shaders> {
    let guard = if only_in_first_frame { "if (_fe_first_frame == 0.0) discard;" } else { "" };
    let mut draw = own_draw(format!(
        "uniform sampler2D _fe_source;\nuniform float _fe_first_frame;\nin vec2 uv;\n\
         void main() {{ {guard} gl_FragColor = texture(_fe_source, uv); }}\n"
    ));
    draw.uniforms.push(("_fe_first_frame".into(), Input::FirstFrame.into()));
    draw.textures.push(("_fe_source".into(), from));
    draw
}
