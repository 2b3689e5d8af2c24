//! From a read of a buffer to the pass that wrote the texel.

use super::{StepKind, Trace};
use crate::plan::{DrawId, Plan, Scalar, TextureSource, Wrap};
use crate::rewrite::glsl_name;
use crate::source::Place;
use crate::syntax::{ExprId, ExprKind, SymbolId, SymbolKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coordinate {
    /// After the sampler's wrapping: from 0, and below 1.
    Uv([f32; 2]),
    Texel([u32; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct BufferRead {
    pub buffer: String,
    /// The last pass to draw into the buffer before it was read.
    pub pass: usize,
    /// That was in the frame before.
    pub is_last_frame: bool,
    pub at: Coordinate,
}

impl Trace {
    /// `None` unless the step reads a texel that a pass has written. `draw` is the one that was traced.
    pub fn buffer_read(&self, step: usize, plan: &Plan, draw: DrawId) -> Option<BufferRead> {
        let StepKind::Read(call) = self.kind(step) else { return None };
        let name = glsl_name(&self.map.unit, self.uniform_passed(step, call, 0)?);
        let (_, texture) = plan.passes.get(draw.pass)?.draws.get(draw.draw)?.textures.iter().find(|it| it.0 == name)?;
        let TextureSource::Buffer(buffer) = texture.source else { return None };
        let writes = |pass: &usize| plan.passes[*pass].targets.contains(&buffer);
        let pass = (0..draw.pass).rfind(writes).or_else(|| (0..plan.passes.len()).rfind(writes))?;
        let coordinate = self.values(step).into_iter().next()?;
        let [x, y] = coordinate.numbers[..] else { return None };
        let at = match coordinate.scalar {
            Scalar::Float if x.is_finite() && y.is_finite() => {
                Coordinate::Uv([x, y].map(|it| wrap(it as f32, texture.wrap)))
            }
            Scalar::Int if x >= 0.0 && y >= 0.0 => Coordinate::Texel([x as u32, y as u32]),
            _ => return None,
        };
        Some(BufferRead { buffer: plan.buffers[buffer].name.clone(), pass, is_last_frame: pass >= draw.pass, at })
    }

    /// Of the steps of the innermost read round a place, the last up to `near`, or else the first.
    pub fn read_at(&self, place: &Place, near: usize) -> Option<usize> {
        let sites = self.map.sites.iter().zip(&self.map.places).enumerate();
        let round = sites.filter(|(_, (site, own))| matches!(site.kind, StepKind::Read(_)) && own.covers(place));
        let (site, _) = round.min_by_key(|(_, (_, own))| own.range.len())?;
        (self.start..=near).rev().chain(near + 1..self.steps.len()).find(|step| self.steps[*step].site == site)
    }

    /// The uniform that an argument of a call is, however many functions have handed it on.
    fn uniform_passed(&self, step: usize, call: ExprId, argument: usize) -> Option<SymbolId> {
        let tree = &self.map.unit.tree;
        let ExprKind::Call(_, arguments) = &tree[call].kind else { return None };
        let symbol = tree.root_symbol(*arguments.get(argument)?)?;
        if tree[symbol].kind == SymbolKind::Uniform {
            return Some(symbol);
        }
        let frame = self.frame(step);
        let parameter = tree[frame.function?].members.iter().position(|it| *it == symbol)?;
        let StepKind::Call(outer) = self.kind(frame.call?) else { return None };
        self.uniform_passed(frame.call?, outer, parameter)
    }
}

fn wrap(share: f32, wrap: Wrap) -> f32 {
    let wrapped = match wrap {
        Wrap::Clamp => share,
        Wrap::Repeat => share.rem_euclid(1.0),
        Wrap::Mirror => 1.0 - (share.rem_euclid(2.0) - 1.0).abs(),
    };
    wrapped.clamp(0.0, 1.0 - f32::EPSILON)
}
