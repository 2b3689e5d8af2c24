//! What a declaration says about its control: the widget, the range, the help and the value.

use super::{Control, ControlKind, Widget};
use crate::build::numbers::is_colour_name;
use crate::dialect::{Hint, comment_on_line};
use crate::plan::{Operation, Scalar, by_component};
use crate::source::Place;
use crate::syntax::{Callee, ExprId, ExprKind, Symbol, SymbolId, Type, Unit};

/// Larger arrays get no widget.
const MOST_COMPONENTS: usize = 256;
/// Of the `..` in one comment. Each try may read the whole of it.
const MOST_RANGES_TRIED: usize = 64;

/// What a declaration, its comment and the host's hint say.
pub struct Declared<'a> {
    pub symbol: &'a Symbol,
    name: &'a str,
    place: Option<Place>,
    range: Option<(f64, f64)>,
    help: String,
    hint: Hint,
}

impl<'a> Declared<'a> {
    pub fn new(unit: &'a Unit, id: SymbolId, name: &'a str, hint: Option<&Hint>) -> Self {
        let symbol = &unit.tree[id];
        let comment = unit
            .span_of(symbol.declarator.clone())
            .and_then(|span| comment_on_line(unit.code.sources.user_file(span)?.text.get(span.end as usize..)?));
        let (range, help) = split_range(comment.unwrap_or_default());
        // A capture renames the user's uniforms with macros, where the library did.
        let is_renamed = unit.code.tokens.get(symbol.token).is_some_and(|it| unit.code.is_captured(it.span));
        let place =
            if is_renamed { unit.place_of(symbol.token..symbol.token + 1) } else { unit.spelling(symbol.token) };
        Self { symbol, name, place, range, help, hint: hint.cloned().unwrap_or_default() }
    }

    pub fn widget(&self, ty: &Type) -> Option<Widget> {
        let (scalar, components) = ty.scalars().filter(|(_, count)| *count <= MOST_COMPONENTS)?;
        let is_called_colour = ["colour", "color", "色"].iter().any(|word| self.help.contains(word));
        let colour = matches!(ty, Type::Vector(Scalar::Float, 3 | 4))
            && (self.hint.colour || is_colour_name(self.name) || is_called_colour);
        let can_be_tied = !matches!(ty, Type::Array(..) | Type::Matrix(..))
            && scalar != Scalar::Bool
            && self.hint.menu.is_empty()
            && !self.hint.rebuilds;
        let range = self.hint.range.or(self.range);
        Some(Widget { scalar, components, can_be_tied, colour, range, menu: self.hint.menu.clone() })
    }

    pub fn control(self, kind: ControlKind) -> Control {
        let title = self.hint.label.unwrap_or_else(|| self.name.into());
        Control {
            name: self.name.into(),
            variable: self.name.into(),
            label: title.clone(),
            title,
            object: None,
            heading: self.hint.heading,
            help: self.help,
            place: self.hint.place.or(self.place),
            ty: self.symbol.ty.clone(),
            kind,
            draws: Vec::new(),
            origin: None,
            entries: Vec::new(),
            follows: None,
            rebuilds: self.hint.rebuilds,
            is_constant: self.symbol.constant,
        }
    }
}

/// Takes `[0, 20]` out of a comment, as FragCoord writes a range.
fn split_bracketed_range(comment: &str) -> Option<((f64, f64), String)> {
    let (head, rest) = comment.split_once('[')?;
    let (inside, tail) = rest.split_once(']')?;
    let (low, high) = inside.split_once(',')?;
    let (low, high): (f64, f64) = (low.trim().parse().ok()?, high.trim().parse().ok()?);
    (low < high && (high - low).is_finite())
        .then(|| ((low, high), format!("{} {}", head.trim_end(), tail.trim_start())))
}

fn is_in_decimal(letter: char) -> bool {
    letter.is_ascii_digit() || matches!(letter, '.' | '-' | '+')
}

/// Takes out the range whose `..` is at this offset, and whose ends are made of such letters.
fn split_range_at(comment: &str, at: usize, is_numeric: fn(char) -> bool) -> Option<((f64, f64), String)> {
    // In `0...5` the spare dot belongs to the 5.
    let (before, after) = (comment[..at].trim_end(), comment[at + 2..].trim_start());
    let (head, tail) = (before.trim_end_matches(is_numeric), after.trim_start_matches(is_numeric));
    let low: f64 = before[head.len()..].parse().ok()?;
    let high: f64 = after[..after.len() - tail.len()].trim_end_matches('.').parse().ok()?;
    let edge = |it: char| it.is_whitespace() || "()[],:;".contains(it);
    (low < high && (high - low).is_finite())
        .then(|| ((low, high), format!("{} {}", head.trim_end_matches(edge), tail.trim_start_matches(edge))))
}

/// Takes `0..20` out of a comment.
fn split_range(comment: &str) -> (Option<(f64, f64)>, String) {
    let found = comment.match_indices("..").take(MOST_RANGES_TRIED).find_map(|(at, _)| {
        // An `e` is an exponent's, or else a word's, as in `0..1each`.
        split_range_at(comment, at, |it| is_in_decimal(it) || matches!(it, 'e' | 'E'))
            .or_else(|| split_range_at(comment, at, is_in_decimal))
    });
    found
        .or_else(|| split_bracketed_range(comment))
        .map_or((None, comment.into()), |(range, rest)| (Some(range), rest.trim().into()))
}

/// The components of a scalar, or of constructors of scalars and arithmetic on them, through so many constants' names.
pub fn constant_value(unit: &Unit, id: ExprId, names: u8) -> Option<Vec<f64>> {
    let expression = &unit.tree[id];
    let parts = match &expression.kind {
        _ if expression.value.is_some() => return expression.value.map(|value| vec![value]),
        ExprKind::Name(Some(symbol)) => {
            return constant_value(unit, unit.tree[*symbol].initialiser?, names.checked_sub(1)?);
        }
        ExprKind::Bracketed(inner) => return constant_value(unit, *inner, names),
        ExprKind::Prefix(inner) if unit.operator(expression) == "-" => {
            return Some(constant_value(unit, *inner, names)?.iter().map(|number| -number).collect());
        }
        ExprKind::Binary(left, right) => return constant_arithmetic(unit, id, [*left, *right], names),
        ExprKind::Call(Callee::Constructor, parts) | ExprKind::List(parts) => parts,
        _ => return None,
    };
    let numbers = parts.iter().map(|part| constant_value(unit, *part, names)).collect::<Option<Vec<_>>>()?.concat();
    Some(match (&expression.ty, &numbers[..]) {
        (Type::Vector(_, size), [one]) => vec![*one; usize::from(*size)],
        (Type::Matrix(columns, rows), [one]) => {
            (0..columns * rows).map(|at| if at / rows == at % rows { *one } else { 0.0 }).collect()
        }
        _ => numbers,
    })
}

/// On vectors of floats, by component.
fn constant_arithmetic(unit: &Unit, id: ExprId, operands: [ExprId; 2], names: u8) -> Option<Vec<f64>> {
    /// Bounds the depth, and the work through names.
    const MOST_TOKENS: usize = 64;
    let Type::Vector(Scalar::Float, _) = unit.tree[id].ty else { return None };
    if unit.tree[id].tokens.len() > MOST_TOKENS {
        return None;
    }
    let operation = Operation::of_sign(unit.operator(&unit.tree[id]))?;
    let vector = |id: ExprId| matches!(unit.tree[id].ty, Type::Vector(..)).then(|| constant_value(unit, id, names))?;
    let (left, right) = (vector(operands[0])?, vector(operands[1])?);
    Some(by_component(&left, &right, |a, b| operation.of(a, b)))
}

#[cfg(test)]
mod tests {
    use super::split_range;

    #[test]
    fn ranges_are_found_among_words() {
        assert_eq!(split_range("0..20"), (Some((0.0, 20.0)), String::new()));
        assert_eq!(split_range("揺れ (-1.5 .. 2) in metres"), (Some((-1.5, 2.0)), "揺れ in metres".into()));
        assert_eq!(split_range("and so on... 5..1"), (None, "and so on... 5..1".into()));
    }

    #[test]
    fn a_range_may_have_exponents() {
        assert_eq!(split_range("1e-3..2E2 bias"), (Some((0.001, 200.0)), "bias".into()));
        assert_eq!(split_range("size0..1each"), (Some((0.0, 1.0)), "size each".into()));
    }
}
