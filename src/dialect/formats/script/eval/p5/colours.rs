//! p5.js's colours, and the modes in which their numbers are read.

use super::constant;
use crate::dialect::formats::script::eval::Evaluator;
use crate::dialect::formats::script::eval::calls::Call;
use crate::dialect::formats::script::sketch::record::CANVAS;
use crate::dialect::formats::script::value::{Kind, Value};
use csscolorparser::Color;
use glam::Vec4;
use oxc_span::Span;
use oxc_syntax::operator::BinaryOperator::Multiplication;

#[derive(Clone, Copy, PartialEq)]
enum Space {
    Rgb,
    Hsb,
    Hsl,
}

/// What `colorMode()` sets.
#[derive(Clone, Copy)]
pub struct ColourMode {
    space: Space,
    most: Vec4,
}

impl Default for ColourMode {
    fn default() -> Self {
        Self { space: Space::Rgb, most: Vec4::splat(255.0) }
    }
}

impl ColourMode {
    /// `given` are the arguments of `colorMode()`.
    pub fn new(space: &Value, given: &[Option<f32>]) -> Option<Self> {
        let (space, usual) = match &*constant(space) {
            "RGB" => (Space::Rgb, Vec4::splat(255.0)),
            "HSB" => (Space::Hsb, Vec4::new(360.0, 100.0, 100.0, 1.0)),
            "HSL" => (Space::Hsl, Vec4::new(360.0, 100.0, 100.0, 1.0)),
            _ => return None,
        };
        let most = match *given.get(1..)? {
            [Some(all)] => Vec4::splat(all),
            [Some(x), Some(y), Some(z)] => Vec4::new(x, y, z, usual.w),
            [Some(x), Some(y), Some(z), Some(alpha)] => Vec4::new(x, y, z, alpha),
            _ => usual,
        };
        Some(Self { space, most })
    }

    fn read(self, numbers: &[f32]) -> Option<[f32; 4]> {
        let alpha = numbers.last().filter(|_| matches!(numbers.len(), 2 | 4)).map_or(1.0, |it| it / self.most.w);
        let (space, shares) = match *numbers {
            [gray] | [gray, _] => (Space::Rgb, glam::Vec3::splat(gray / self.most.z)),
            [x, y, z] | [x, y, z, _] => (self.space, glam::vec3(x, y, z) / self.most.truncate()),
            _ => return None,
        };
        let shares = Some(shares.extend(alpha)).filter(|it| it.is_finite())?;
        let [x, y, z, alpha] = shares.clamp(Vec4::ZERO, Vec4::ONE).to_array();
        Some(match space {
            Space::Rgb => [x, y, z, alpha],
            Space::Hsb => Color::from_hsva(360.0 * x, y, z, alpha).to_array(),
            Space::Hsl => Color::from_hsla(360.0 * x, y, z, alpha).to_array(),
        })
    }
}

impl Evaluator<'_> {
    /// The colour that a call's arguments give, from 0 to 1.
    pub(super) fn colour_of(&self, call: &Call) -> Option<[f32; 4]> {
        let (state, first) = (self.p5.as_ref()?, call.argument(0));
        if let Some(text) = first.string() {
            let [red, green, blue, alpha] = csscolorparser::parse(text).ok()?.to_array();
            let given = call.arguments.get(1).and_then(|it| self.at_start(it)).map(|it| it as f32 / 255.0);
            return Some([red, green, blue, given.map_or(alpha, |it| it.clamp(0.0, 1.0))]);
        }
        let mode = state.pens[state.surface_of(&call.receiver).unwrap_or(CANVAS)].style.colour_mode;
        self.made_colour(&first).or_else(|| {
            let parts = self.elements(&first).unwrap_or_else(|| call.arguments.clone());
            mode.read(&parts.iter().map(|it| Some(self.at_start(it)? as f32)).collect::<Option<Vec<_>>>()?)
        })
    }

    /// That of a `p5.Color`.
    fn made_colour(&self, colour: &Value) -> Option<[f32; 4]> {
        let shares = self.elements(&self.out.heap.of(colour)?.get("_array"))?;
        shares.iter().map(|it| Some(it.number()? as f32)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// A whole number from 0 to 255.
    fn level_of(&mut self, share: Value, span: Span) -> Option<Value> {
        let level = self.binary(Multiplication, share, 255.0.into(), [span; 2]);
        self.maths("round", &[level], span)
    }

    fn make_colour(&mut self, shares: Vec<Value>, span: Span) -> Option<Value> {
        let levels = shares.iter().map(|share| self.level_of(share.clone(), span)).collect::<Option<_>>()?;
        let (levels, shares) = (self.array(levels, span), self.array(shares, span));
        Some(self.object(Kind::Plain, [("levels", levels), ("_array", shares)], span).into())
    }

    /// Those of a `p5.Color`, which may move, or else those that a call's arguments give.
    fn shares_of(&self, call: &Call) -> Option<Vec<Value>> {
        let own = self.out.heap.of(&call.argument(0)).and_then(|it| self.elements(&it.get("_array")));
        own.filter(|it| it.len() == 4).or_else(|| Some(self.colour_of(call)?.map(|it| f64::from(it).into()).into()))
    }

    pub(super) fn p5_colour(&mut self, name: &str, call: &Call) -> Option<Value> {
        Some(match name {
            "color" => self.make_colour(self.shares_of(call)?, call.span)?,
            "lerpColor" => {
                let (receiver, span) = (&call.receiver, call.span);
                let alone = |at| Call { receiver: receiver.clone(), arguments: vec![call.argument(at)], span };
                let (from, to) = (self.shares_of(&alone(0))?, self.shares_of(&alone(1))?);
                let share = self.maths("clamp", &[call.argument(2), 0.0.into(), 1.0.into()], span)?;
                let mixed =
                    from.into_iter().zip(to).map(|(from, to)| self.lerp([from, to, share.clone()], span)).collect();
                self.make_colour(mixed, span)?
            }
            _ => {
                let channel = ["red", "green", "blue", "alpha"].iter().position(|it| *it == name)?;
                let mode = self.p5.as_ref()?.pens[CANVAS].style.colour_mode;
                let most = if mode.space == Space::Rgb || name == "alpha" { mode.most[channel] } else { 255.0 };
                let share = self.shares_of(call)?.swap_remove(channel);
                let level = self.level_of(share, call.span)?;
                self.binary(Multiplication, level, (f64::from(most) / 255.0).into(), [call.span; 2])
            }
        })
    }
}
