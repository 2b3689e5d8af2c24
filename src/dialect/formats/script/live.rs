//! Numbers that a script takes from a clock, the window or the pointer, and the inputs that give the same.

use super::value::Value;
use crate::plan::{Binding, Formula, Input};
use oxc_syntax::operator::BinaryOperator;

/// A step that is added at each frame is taken to be added this often in a second.
pub const FRAME_RATE: f64 = 60.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Time,
    Delta,
    /// The window's width for axis 0, and its height for axis 1.
    Size(usize),
    InverseSize(usize),
    Aspect,
    /// In pixels from the bottom left.
    Pointer(usize),
    /// In pixels, as a browser's events count them.
    PointerFromTop,
    /// From 0 to 1, from the bottom left.
    UnitPointer(usize),
}

/// `source * scale + offset`.
#[derive(Clone, Copy, PartialEq)]
pub struct Live {
    pub source: Source,
    pub scale: f64,
    pub offset: f64,
}

impl Source {
    pub fn scaled(self, scale: f64, offset: f64) -> Value {
        Value::Live(Live { source: self, scale, offset })
    }

    pub fn value(self) -> Value {
        self.scaled(1.0, 0.0)
    }

    /// The input that has it as this component.
    fn input(self, component: usize) -> Option<Input> {
        match self {
            Self::Time => Some(Input::Time),
            Self::Delta => Some(Input::Delta),
            Self::Aspect => Some(Input::Aspect),
            Self::Size(axis) if axis == component => Some(Input::Resolution),
            Self::Size(1) => Some(Input::Formula(Formula::Height)),
            Self::InverseSize(axis) if axis == component => Some(Input::PixelSize),
            Self::Pointer(axis) if axis == component => Some(Input::Mouse),
            Self::UnitPointer(axis) if axis == component => Some(Input::MouseCentred),
            Self::UnitPointer(1) => Some(Input::MouseHeight),
            Self::PointerFromTop if component == 1 => Some(Input::MouseFromTop),
            _ => None,
        }
    }
}

/// The result of an operation on at least one live number, where that is live too.
pub fn combine(operator: BinaryOperator, left: &Value, right: &Value) -> Option<Value> {
    use BinaryOperator::{Addition, Division, Multiplication, Subtraction};
    match (left, right) {
        (Value::Live(left), Value::Live(right)) => combine_both(operator, *left, *right),
        (Value::Live(Live { source, scale, offset }), other) => {
            let number = other.number().filter(|it| it.is_finite())?;
            match operator {
                Addition => Some(source.scaled(*scale, offset + number)),
                Subtraction => Some(source.scaled(*scale, offset - number)),
                Multiplication => Some(source.scaled(scale * number, offset * number)),
                Division if number != 0.0 => Some(source.scaled(scale / number, offset / number)),
                _ => None,
            }
        }
        (other, Value::Live(live)) => match (operator, live.source) {
            (Addition | Multiplication, _) => combine(operator, right, left),
            (Subtraction, source) => Some(source.scaled(-live.scale, other.number()? - live.offset)),
            (Division, Source::Size(axis)) if live.offset == 0.0 => {
                Some(Source::InverseSize(axis).scaled(other.number()? / live.scale, 0.0))
            }
            _ => None,
        },
        _ => None,
    }
}

fn combine_both(operator: BinaryOperator, left: Live, right: Live) -> Option<Value> {
    use BinaryOperator::{Addition, Division, Subtraction};
    let ratio = left.scale / right.scale;
    let are_plain = left.offset == 0.0 && right.offset == 0.0;
    Some(match (operator, left.source, right.source) {
        // Of two readings of a clock, the second was kept from the start.
        (Subtraction, Source::Time, Source::Time) => left.source.scaled(left.scale, left.offset - right.offset),
        (Subtraction, Source::Size(1), Source::PointerFromTop) if ratio == 1.0 => {
            Source::Pointer(1).scaled(left.scale, left.offset - right.offset)
        }
        (Addition, Source::PointerFromTop, Source::Size(1)) if ratio == -1.0 => {
            Source::Pointer(1).scaled(right.scale, left.offset + right.offset)
        }
        (Addition | Subtraction, first, second) if first == second => {
            let sign = if operator == Addition { 1.0 } else { -1.0 };
            let (scale, offset) = (left.scale + sign * right.scale, left.offset + sign * right.offset);
            if scale == 0.0 { offset.into() } else { first.scaled(scale, offset) }
        }
        (Division, first, second) if first == second && are_plain => ratio.into(),
        (Division, Source::Size(0), Source::Size(1)) if are_plain => Source::Aspect.scaled(ratio, 0.0),
        (Division, Source::PointerFromTop, Source::Size(1)) if are_plain => {
            Source::UnitPointer(1).scaled(-ratio, ratio)
        }
        (Division, Source::Pointer(axis), Source::Size(side)) if are_plain && axis == side => {
            Source::UnitPointer(axis).scaled(ratio, 0.0)
        }
        _ => return None,
    })
}

/// What `total += step` amounts to when it is done `frequency` times a second.
pub fn accumulate(total: &Value, step: &Value, frequency: f64) -> Option<Value> {
    let rate = match step.likely() {
        Value::Number(step, _) => step * frequency,
        // The time since the last frame may be told by subtracting two readings of a clock.
        Value::Live(Live { source: Source::Delta | Source::Time, scale, offset }) => scale + offset * frequency,
        _ => return None,
    };
    match total.likely() {
        Value::Number(start, _) => Some(Source::Time.scaled(rate, *start)),
        Value::Live(Live { source: Source::Time, offset, .. }) => Some(Source::Time.scaled(rate, *offset)),
        _ => None,
    }
}

/// The binding for a vector whose components are constants, or follow one input.
pub fn binding(components: &[Value]) -> Option<Binding> {
    let (mut input, mut scale, mut offset) = (None::<Input>, [0.0; 4], [0.0; 4]);
    for (at, component) in components.iter().enumerate() {
        if let Value::Live(live) = component {
            let own = live.source.input(at)?;
            // The pointer's x is the same from the top and from the bottom.
            let agrees = |known: &Input| *known == own || (*known == Input::Mouse && own == Input::MouseFromTop);
            if !input.as_ref().is_none_or(agrees) {
                return None;
            }
            input = Some(own);
            *scale.get_mut(at)? = live.scale as f32;
            offset[at] = live.offset as f32;
        } else {
            *offset.get_mut(at)? = component.number()? as f32;
        }
    }
    // An input that is taken as it is must compare equal to a plain one.
    scale[components.len()..].fill(1.0);
    Some(Binding::Input { input: input?, scale, offset })
}
