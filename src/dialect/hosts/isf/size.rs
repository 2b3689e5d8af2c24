//! The size of a pass's buffer, from formulas such as `floor($WIDTH / 3.0)`.

use super::header::{Input, Pass};
use crate::plan::BufferSize;
use crate::syntax::{NESTING_LIMIT, Token};
use std::iter::Peekable;

/// Two sides at which a formula is tried. Both divide evenly, so that rounding does not show.
const SIDES: [f64; 2] = [720_720.0 * 256.0, 720_720.0 * 512.0];

/// A picture at which a fitted line is checked.
const USUAL_PICTURE: [u32; 2] = [1280, 720];

/// Inputs count at their defaults.
fn work_out(formula: &str, [width, height]: [f64; 2], inputs: &[Input]) -> Option<f64> {
    let variable = |name: &str| match name {
        "WIDTH" => Some(width),
        "HEIGHT" => Some(height),
        _ => inputs.iter().find(|input| input.name == name)?.default.first().copied(),
    };
    let tokens: Vec<_> = Token::generated(formula).filter(|token| !token.is("$")).collect();
    Formula { tokens: tokens.into_iter().peekable(), variable: &variable, depth: 0 }.operation(0)
}

/// Each side is fitted with a line, in the picture's side.
pub fn of(pass: &Pass, inputs: &[Input]) -> BufferSize {
    let fit = |formula: &Option<String>| {
        let at = |side: f64| work_out(formula.as_ref()?, [side; 2], inputs);
        let (near, far) = (at(SIDES[0])?, at(SIDES[1])?);
        let scale = (far - near) / (SIDES[1] - SIDES[0]);
        let line = [scale as f32, (near - scale * SIDES[0]).round() as f32];
        line.iter().all(|it| it.is_finite()).then_some(line)
    };
    match pass.size.each_ref().map(|formula| fit(formula).unwrap_or([1.0, 0.0])) {
        [[0.0, width], [0.0, height]] => BufferSize::Pixels(width.max(1.0) as u32, height.max(1.0) as u32),
        [width, height] => BufferSize::Mixed { scale: [width[0], height[0]], pixels: [width[1], height[1]] },
    }
}

/// The formulas that their lines do not stand for.
pub fn unfollowed<'a>(pass: &'a Pass, inputs: &[Input]) -> impl Iterator<Item = &'a str> {
    let fitted = of(pass, inputs).beside(USUAL_PICTURE);
    pass.size.iter().zip(fitted).filter_map(|(formula, side)| {
        let (formula, picture) = (formula.as_deref()?, USUAL_PICTURE.map(f64::from));
        work_out(formula, picture, inputs).is_none_or(|exact| (exact - f64::from(side)).abs() > 1.0).then_some(formula)
    })
}

struct Formula<'a> {
    tokens: Peekable<std::vec::IntoIter<Token>>,
    variable: &'a dyn Fn(&str) -> Option<f64>,
    depth: usize,
}

impl Formula<'_> {
    fn eat(&mut self, text: &str) -> bool {
        self.tokens.next_if(|token| token.is(text)).is_some()
    }

    /// A sum at level 0, and a product at level 1.
    fn operation(&mut self, level: usize) -> Option<f64> {
        let Some(operators) = [["+", "-"], ["*", "/"]].get(level) else { return self.operand() };
        let mut value = self.operation(level + 1)?;
        while let Some(operator) = self.tokens.next_if(|token| operators.contains(&&*token.text)) {
            let right = self.operation(level + 1)?;
            value = match &*operator.text {
                "+" => value + right,
                "-" => value - right,
                "*" => value * right,
                _ => value / right,
            };
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<f64> {
        // Every operand counts, which bounds the length as well as the depth.
        self.depth += 1;
        let first = self.tokens.next().filter(|_| self.depth < NESTING_LIMIT)?;
        if first.is("-") {
            return Some(-self.operand()?);
        } else if !first.is("(") && !self.eat("(") {
            return if first.is_word() { (self.variable)(&first.text) } else { first.text.parse().ok() };
        }
        let a = self.operation(0)?;
        let b = if self.eat(",") { self.operation(0)? } else { a };
        self.eat(")").then_some(())?;
        Some(match &*first.text {
            "(" => a,
            "floor" => a.floor(),
            "ceil" => a.ceil(),
            "round" => a.round(),
            "abs" => a.abs(),
            "sqrt" => a.sqrt(),
            "min" => a.min(b),
            "max" => a.max(b),
            "pow" => a.powf(b),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_lines() {
        let size =
            |size: [&str; 2]| of(&Pass { target: None, is_float: false, size: size.map(|it| Some(it.into())) }, &[]);
        assert_eq!(size(["2 * (3 + 1)", "1"]), BufferSize::Pixels(8, 1));
        let mixed = BufferSize::Mixed { scale: [0.25, 0.0], pixels: [-2.0, 5.0] };
        assert_eq!(size(["max(floor($WIDTH / 4.0), 1) - 2", "5"]), mixed);
        assert_eq!(size(["$nothing", &"(".repeat(9999)]), BufferSize::Mixed { scale: [1.0; 2], pixels: [0.0; 2] });
    }
}
