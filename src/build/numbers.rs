//! The literals of a project, and which of them are in play.

use super::Build;
use crate::plan::Scalar;
use crate::rewrite::{Lifted, literals};
use crate::source::Place;
use crate::syntax::{Callee, ExprId, ExprKind, Type, Unit};
use rustc_hash::{FxHashMap, FxHasher};
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

/// Lifting many literals slows frames down, and a change to so many is no drag.
const MOST_LIVE: usize = 200;

/// A literal, with the minus sign before it. `true` and `false` are literals too.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub place: Place,
    pub scalar: Scalar,
    pub value: f64,
}

/// A vector constructor made of literals alone: a swatch or a pad.
#[derive(Clone, Debug, PartialEq)]
pub struct NumberGroup {
    pub place: Place,
    pub components: usize,
    pub colour: bool,
    /// One for each component, or one for all.
    pub numbers: Vec<Number>,
}

/// Each literal once, however many copies macros and includes make. Its index stays the same
/// while only numbers change.
#[derive(Default)]
pub struct Numbers {
    all: Vec<Number>,
    indices: FxHashMap<Place, u32>,
    /// Those that `--set` or a scene gives to constants, which have no place in the code.
    given: FxHashMap<Given, u32>,
    /// A hash of all the code but these literals' values.
    shape: u64,
}

/// The constant's name, the component, and the bits of its value. Objects may give one constant different values.
type Given = (Place, usize, u64);

fn given(unit: &Unit) -> Vec<(Given, ExprId)> {
    let mut found = Vec::new();
    for (_, symbol) in unit.tree.globals().filter(|(id, it)| it.constant && unit.is_users(*id)) {
        let Some(value) = symbol.initialiser.map(|it| &unit.tree[it]) else { continue };
        let (ExprKind::Call(Callee::Constructor, parts), None) = (&value.kind, unit.user_span(value.tokens.start))
        else {
            continue;
        };
        let Some(name) = unit.spelling(symbol.token) else { continue };
        let each = parts.iter().enumerate();
        found
            .extend(each.filter_map(|(at, part)| Some(((name.clone(), at, unit.tree[*part].value?.to_bits()), *part))));
    }
    found
}

impl Numbers {
    pub fn of<'a>(units: impl Iterator<Item = &'a Unit>) -> Self {
        let (mut numbers, mut shape) = (Self::default(), FxHasher::default());
        for unit in units {
            let mut is_number = vec![false; unit.code.tokens.len()];
            for literal in literals(unit) {
                let Some(place) = unit.code.sources.place(literal.span) else { continue };
                let index = *numbers.indices.entry(place.clone()).or_insert_with(|| {
                    numbers.all.push(Number { place, scalar: literal.scalar, value: literal.value });
                    numbers.all.len() as u32 - 1
                });
                (index, literal.scalar).hash(&mut shape);
                is_number[unit.tree[literal.expression].tokens.clone()].fill(true);
            }
            for (key, expression) in given(unit) {
                let (value, expression) = (f64::from_bits(key.2), &unit.tree[expression]);
                let Some((scalar, _)) = expression.ty.scalars() else { continue };
                let index = *numbers.given.entry(key).or_insert_with(|| {
                    numbers.all.push(Number { place: Place::new("", 0..0), scalar, value });
                    numbers.all.len() as u32 - 1
                });
                (index, scalar).hash(&mut shape);
                is_number[expression.tokens.clone()].fill(true);
            }
            let code = unit.code.tokens.iter().zip(is_number).filter(|(_, is_number)| !is_number);
            code.for_each(|(token, _)| token.text.hash(&mut shape));
        }
        Self { shape: shape.finish(), ..numbers }
    }

    pub fn uniform(index: u32) -> String {
        format!("_fe_number{index}")
    }

    pub fn value(&self, index: u32) -> Option<f64> {
        self.all.get(index as usize).map(|number| number.value)
    }

    /// A unit's copies of the live literals.
    pub fn lifted(&self, unit: &Unit, live: &[u32]) -> Vec<Lifted> {
        let (all, given) = if live.is_empty() { Default::default() } else { (literals(unit), given(unit)) };
        let lifted = all.iter().filter_map(|literal| {
            let index =
                self.indices.get(&unit.code.sources.place(literal.span)?).filter(|index| live.contains(index))?;
            Some(Lifted { expression: literal.expression, uniform: Self::uniform(*index) })
        });
        let given = given.into_iter().filter_map(|(key, expression)| {
            let index = self.given.get(&key).filter(|index| live.contains(index))?;
            Some(Lifted { expression, uniform: Self::uniform(*index) })
        });
        lifted.chain(given).collect()
    }

    /// The literals that an expression consists of: itself, or the arguments of a vector's constructor.
    pub fn in_expression(&self, unit: &Unit, id: ExprId) -> Option<Vec<Number>> {
        let number = |id: ExprId| {
            let tokens = &unit.code.tokens[unit.tree[id].tokens.clone()];
            let place = unit
                .code
                .sources
                .place(tokens.first().filter(|_| tokens.len() <= 2)?.span.join(tokens.last()?.span))?;
            Some(self.all[*self.indices.get(&place)? as usize].clone())
        };
        match (&unit.tree[id].kind, &unit.tree[id].ty) {
            (ExprKind::Call(Callee::Constructor, parts), Type::Vector(_, size))
                if parts.len() == 1 || parts.len() == usize::from(*size) =>
            {
                parts.iter().map(|part| number(*part)).collect()
            }
            _ => number(id).map(|number| vec![number]),
        }
    }

    fn touching(&self, within: &Place) -> impl Iterator<Item = (u32, &Number)> {
        let touches = |place: &Place| {
            place.range.start <= within.range.end && within.range.start <= place.range.end && place.path == within.path
        };
        (0..).zip(&self.all).filter(move |(_, number)| touches(&number.place))
    }
}

pub(super) fn is_colour_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let words = ["color", "colour", "tint", "albedo", "diffuse", "specular", "ambient", "emissi", "rgb"];
    words.iter().any(|word| name.contains(word)) || name.starts_with("col") || name.ends_with("col")
}

fn is_geometry_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let words = ["pos", "dir", "norm", "axis", "offset", "size", "scale", "cent", "cross", "dot", "origin", "target"];
    words.iter().any(|word| name.contains(word))
        || matches!(&*name, "p" | "q" | "n" | "ro" | "rd" | "up" | "eye")
        || name.starts_with("sd")
}

impl Build {
    /// The literals within or touching these bytes of a file.
    pub fn numbers(&self, within: &Place) -> Vec<Number> {
        let mut found: Vec<_> = self.numbers.touching(within).map(|(_, number)| number.clone()).collect();
        found.sort_by_key(|number| number.place.range.start);
        found
    }

    pub fn number_groups(&self, within: &Place) -> Vec<NumberGroup> {
        let mut groups = Vec::new();
        for (unit, within) in self.units().filter_map(|unit| Some((unit, unit.code.sources.span(within)?))) {
            groups.extend(unit.tree.all_expressions().filter_map(|(id, expression)| {
                let (ExprKind::Call(Callee::Constructor, _), Type::Vector(Scalar::Float, size @ 2..)) =
                    (&expression.kind, &expression.ty)
                else {
                    return None;
                };
                let span = unit.expression_spans(id).last().filter(|span| within.covers(*span))?;
                let (place, numbers) = (unit.code.sources.place(span)?, self.numbers.in_expression(unit, id)?);
                let colour = *size > 2 && looks_like_colour(unit, id, &numbers);
                let is_whole = numbers.iter().all(|number| place.covers(&number.place));
                is_whole.then(|| NumberGroup { place, components: usize::from(*size), colour, numbers })
            }));
        }
        groups.sort_by_key(|group| group.place.range.start);
        groups.dedup_by_key(|group| group.place.range.start);
        groups
    }
}

/// By its values, and by the name of what it is given to.
fn looks_like_colour(unit: &Unit, id: ExprId, numbers: &[Number]) -> bool {
    let tree = &unit.tree;
    let receiver = tree.ancestors(id).skip(1).find_map(|outer| match &tree[outer].kind {
        ExprKind::Assign(..) => Some(unit.text(tree[outer].tokens.start)),
        ExprKind::Call(callee, _) if *callee != Callee::Constructor => {
            Some(unit.text(tree[outer].tokens.start)).filter(|it| is_geometry_name(it))
        }
        _ => None,
    });
    let declared = tree
        .variables(tree[id].statement)
        .iter()
        .map(|it| &tree[*it])
        .find(|it| it.declarator.contains(&tree[id].tokens.start));
    let name = receiver.or(declared.map(|it| &*it.name)).unwrap_or_default();
    let in_unit = numbers.iter().all(|number| (0.0..=1.0).contains(&number.value));
    let has_shades = numbers.len() > 1 && numbers.iter().any(|number| number.value.fract() != 0.0);
    in_unit && (is_colour_name(name) || (has_shades && !is_geometry_name(name)))
}

/// Follows which literals are in play, from build to build.
#[derive(Default)]
pub struct LiveNumbers {
    shape: u64,
    values: Vec<f64>,
    live: BTreeSet<u32>,
    only_numbers_changed: bool,
}

impl LiveNumbers {
    /// Call with each new build. True when only numbers differ from the last one: then show
    /// [`LiveNumbers::set`] at once, and the plain program when the user has stopped.
    pub fn follow(&mut self, build: &Build) -> bool {
        // A number passes through broken states as it is typed.
        if build.plan.is_none() || !build.units().all(Unit::is_understood) {
            return false;
        }
        let values: Vec<f64> = build.numbers.all.iter().map(|number| number.value).collect();
        let changed: Vec<u32> = (0..)
            .zip(values.iter().zip(&self.values))
            .filter(|(_, (new, old))| new != old)
            .map(|(index, _)| index)
            .collect();
        if build.numbers.shape != self.shape || changed.len() > MOST_LIVE {
            (self.live, self.only_numbers_changed) = Default::default();
        } else if !changed.is_empty() {
            self.add(changed);
            self.only_numbers_changed = true;
        }
        (self.shape, self.values) = (build.numbers.shape, values);
        self.only_numbers_changed
    }

    /// Adds the literals within these places: under the caret or the pointer, or behind sliders.
    /// True when the set grew, so that its programs are worth compiling ahead.
    pub fn expect(&mut self, build: &Build, places: &[Place]) -> bool {
        let touched = places.iter().flat_map(|place| build.numbers.touching(place)).map(|(index, _)| index);
        let grew = build.numbers.shape == self.shape && self.add(touched.take(MOST_LIVE).collect());
        // The larger program is not on screen, so an edit that changes no number must not ask for it.
        self.only_numbers_changed &= !grew;
        grew
    }

    fn add(&mut self, indices: Vec<u32>) -> bool {
        let grows = indices.iter().any(|index| !self.live.contains(index));
        if grows && self.live.len() + indices.len() > MOST_LIVE {
            self.live.clear();
        }
        self.live.extend(indices);
        grows
    }

    /// The value for [`Variant::live`](super::Variant::live).
    pub fn set(&self) -> Vec<u32> {
        self.live.iter().copied().collect()
    }
}
