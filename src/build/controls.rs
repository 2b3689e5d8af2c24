//! The widgets that a project's uniforms and constants get.

use super::bindings::{Slot, slots};
use super::numbers::{Number, is_colour_name};
use super::{Build, Pair};
use crate::dialect::{Hint, comment_on_line};
use crate::plan::{Binding, Draw, Input, Scalar, Texture, TextureSource};
use crate::source::Place;
use crate::syntax::{Callee, ExprId, ExprKind, Glsl, SymbolId, SymbolKind, Token, Type, Unit};

/// Larger arrays get no widget.
const MOST_COMPONENTS: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// The uniform's name in the plan, or the constant's name.
    pub name: String,
    pub label: String,
    /// The declaration's comment, less its range.
    pub help: String,
    pub place: Option<Place>,
    pub kind: ControlKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ControlKind {
    /// Bound to the clock.
    Time,
    /// Set by name through the engine's inputs.
    Uniform { shape: Widget, default: Vec<f64> },
    /// Set by editing these literals, one for each component (or one for all).
    Constant { shape: Widget, numbers: Vec<Number> },
    /// Set through [`Options::textures`](super::Options::textures).
    Texture(Texture),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Widget {
    pub scalar: Scalar,
    /// Matrices and arrays have more than four.
    pub components: usize,
    /// A uniform that is one number or one vector, which is all that [`Options::tied`](super::Options::tied) can set.
    pub can_be_tied: bool,
    pub colour: bool,
    /// From a comment or the host. Otherwise guess one.
    pub range: Option<(f64, f64)>,
    /// Named values to choose among.
    pub menu: Vec<(String, f64)>,
}

impl Build {
    pub(super) fn find_controls(&self) -> Vec<Control> {
        let mut controls: Vec<Control> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let draws = self.plan.iter().flat_map(|plan| plan.draws());
        for (draw, stage) in draws.flat_map(|(_, draw)| draw.shaders.stages.map(|stage| (draw, stage))) {
            let (unit, own_files) = (&*self.shaders[stage].unit, &self.shaders[stage].recipe.code);
            let used = unit.reachable();
            let uniforms = slots(unit).into_iter().filter_map(|slot| {
                Some((slot.symbol, self.uniform_control(draw, unit, &slot, used.contains(&slot.symbol))?))
            });
            // A library's constants would bury the user's own.
            let is_own = |control: &Control| {
                own_files.iter().any(|file| control.place.as_ref().is_some_and(|it| it.path == file.path))
            };
            let constants = unit.tree.globals().filter_map(|(id, _)| Some((id, self.constant_control(unit, id)?)));
            let mut found: Vec<_> =
                uniforms.chain(constants.filter(|(id, control)| used.contains(id) || is_own(control))).collect();
            found.sort_by_key(|(symbol, _)| *symbol);
            for (_, control) in found {
                let place = control.place.clone().filter(|_| matches!(control.kind, ControlKind::Constant { .. }));
                let name = if control.kind == ControlKind::Time { String::new() } else { control.name.clone() };
                controls.extend(seen.insert((name, place)).then_some(control));
            }
        }
        // A host that lists its inputs gives their order.
        let hints: Vec<_> = self.hints().collect();
        controls.sort_by_cached_key(|control| {
            hints.iter().position(|hint| hint.name == control.name).unwrap_or(usize::MAX)
        });
        controls
    }

    fn hints(&self) -> impl Iterator<Item = &Hint> {
        self.plan.iter().flat_map(|plan| plan.draws()).flat_map(|(_, draw)| &draw.shaders.source.hints)
    }

    /// Whether a uniform chooses code or render state, and so must be among [`tuned`](super::Options::tuned).
    pub fn value_rebuilds(&self, name: &str) -> bool {
        self.hints().any(|hint| hint.rebuilds && hint.name == name)
    }

    fn uniform_control(&self, draw: &Draw<Pair>, unit: &Unit, slot: &Slot, is_used: bool) -> Option<Control> {
        let hint = draw.shaders.source.hints.iter().find(|hint| hint.name == slot.name);
        let (mut control, shape) = self.sketch(unit, slot.symbol, &slot.name, &slot.ty, hint);
        let is_offered = unit.is_users(slot.symbol) || hint.is_some();
        control.kind = match (&slot.ty, self.untied_binding(draw, slot)) {
            (Type::Opaque(_), _) => {
                let texture = self.texture(draw, &slot.name);
                // A host's own plumbing between passes is not the user's to change.
                let is_image = matches!(texture.source, TextureSource::Image(_));
                let control = Control { kind: ControlKind::Texture(texture), ..control };
                return (is_offered || (is_used && is_image)).then_some(control);
            }
            (_, Some(Binding::Input { input: Input::Time, .. })) if is_offered || is_used => ControlKind::Time,
            (_, Some(Binding::Input { .. })) => return None,
            (_, value) => {
                let shape = shape.filter(|_| is_offered)?;
                let mut default = match value {
                    Some(Binding::Value(numbers)) => numbers,
                    _ => unit.tree[slot.symbol]
                        .initialiser
                        .and_then(|it| constant_value(unit, it, 2))
                        .unwrap_or_default(),
                };
                default.resize(shape.components, 0.0);
                ControlKind::Uniform { shape, default }
            }
        };
        Some(Control { name: slot.glsl.clone(), ..control })
    }

    fn constant_control(&self, unit: &Unit, id: SymbolId) -> Option<Control> {
        let symbol = &unit.tree[id];
        let initialiser =
            symbol.initialiser.filter(|_| symbol.constant && unit.is_users(id) && symbol.ty.value_kind().is_some())?;
        let numbers = self.numbers_of(unit, initialiser)?;
        let (control, shape) = self.sketch(unit, id, &symbol.name, &symbol.ty, None);
        Some(Control { kind: ControlKind::Constant { shape: shape?, numbers }, ..control })
    }

    /// What the declaration, its comment and the host's hint say.
    fn sketch(
        &self,
        unit: &Unit,
        symbol: SymbolId,
        name: &str,
        ty: &Type,
        hint: Option<&Hint>,
    ) -> (Control, Option<Widget>) {
        let declared = &unit.tree[symbol];
        let comment =
            unit.place_of(declared.declarator.clone()).map(|place| self.comment_after(&place)).unwrap_or_default();
        let (range, help) = split_range(comment);
        let hint = hint.cloned().unwrap_or_default();
        let shape = ty.scalars().filter(|(_, count)| *count <= MOST_COMPONENTS).map(|(scalar, components)| {
            let could_be_colour = matches!(ty, Type::Vector(Scalar::Float, 3 | 4));
            let colour = could_be_colour
                && (hint.colour
                    || is_colour_name(name)
                    || ["colour", "color", "色"].iter().any(|it| help.contains(it)));
            let can_be_tied = !declared.constant
                && !matches!(ty, Type::Array(..) | Type::Matrix(..))
                && scalar != Scalar::Bool
                && hint.menu.is_empty()
                && !hint.rebuilds;
            Widget { scalar, components, can_be_tied, colour, range: hint.range.or(range), menu: hint.menu }
        });
        let place = hint.place.or_else(|| unit.spelling(declared.token));
        (
            Control {
                name: name.into(),
                label: hint.label.unwrap_or(name.into()),
                help,
                place,
                kind: ControlKind::Time,
            },
            shape,
        )
    }

    /// The text of the first comment on the rest of the line.
    fn comment_after(&self, place: &Place) -> &str {
        let rest = self.texts.0.get(&place.path).and_then(|text| text.get(place.range.end..)).unwrap_or_default();
        comment_on_line(rest).unwrap_or_default()
    }

    /// The uniforms that nothing sets, and so are 0.
    pub fn unset_uniforms(&self) -> Vec<String> {
        let is_zero = |control: &&Control| match &control.kind {
            ControlKind::Uniform { default, .. } => default.iter().all(|it| *it == 0.0),
            _ => false,
        };
        self.controls.iter().filter(is_zero).map(|control| control.name.clone()).collect()
    }
}

/// Takes `0..20` out of a comment.
fn split_range(comment: &str) -> (Option<(f64, f64)>, String) {
    let is_numeric = |it: char| it.is_ascii_digit() || matches!(it, '.' | '-' | '+');
    let found = comment.match_indices("..").find_map(|(at, _)| {
        // In `0...5` the spare dot belongs to the 5.
        let (before, after) = (comment[..at].trim_end(), comment[at + 2..].trim_start());
        let (head, tail) = (before.trim_end_matches(is_numeric), after.trim_start_matches(is_numeric));
        let low: f64 = before[head.len()..].parse().ok()?;
        let high: f64 = after[..after.len() - tail.len()].trim_end_matches('.').parse().ok()?;
        let edge = |it: char| it.is_whitespace() || "()[],:;".contains(it);
        (low < high)
            .then(|| ((low, high), format!("{} {}", head.trim_end_matches(edge), tail.trim_start_matches(edge))))
    });
    found.map_or((None, comment.into()), |(range, rest)| (Some(range), rest.trim().into()))
}

/// The components of a scalar, or of constructors of scalars, through so many constants' names.
fn constant_value(unit: &Unit, id: ExprId, names: u8) -> Option<Vec<f64>> {
    let expression = &unit.tree[id];
    let parts = match &expression.kind {
        _ if expression.value.is_some() => return expression.value.map(|value| vec![value]),
        ExprKind::Name(Some(symbol)) => {
            return constant_value(unit, unit.tree[*symbol].initialiser?, names.checked_sub(1)?);
        }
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

/// Gives the global constants that `--set` names their new values.
pub(super) fn set_constants(unit: Unit, set: &[(String, Vec<f64>)]) -> Unit {
    let constants = unit
        .tree
        .globals()
        .rev()
        .filter(|(_, it)| it.constant && it.kind == SymbolKind::Global && it.ty.scalars().is_some());
    let changes: Vec<_> = constants
        .filter_map(|(_, symbol)| {
            let (_, numbers) = set.iter().rev().find(|(name, _)| *name == symbol.name)?;
            let spell = |number: &f64| match symbol.ty.scalars() {
                Some((Scalar::Int, _)) => format!("{}", *number as i32),
                Some((Scalar::Uint, _)) => format!("{}u", *number as u32),
                _ => format!("{:?}", *number as f32),
            };
            let code = format!(
                "{}({})",
                unit.tree.type_name(&symbol.ty),
                numbers.iter().map(spell).collect::<Vec<_>>().join(", ")
            );
            Some((unit.tree[symbol.initialiser?].tokens.clone(), code))
        })
        .collect();
    if changes.is_empty() {
        return unit;
    }
    let Unit { stage, mut code, .. } = unit;
    for (tokens, value) in changes {
        code.tokens.splice(tokens, Token::generated(&value));
    }
    Unit::parse(code, &Glsl, stage)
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
}
