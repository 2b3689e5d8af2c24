//! The first NaN of a run, and the operation that made it.

use super::{Shown, StepKind, Trace};
use crate::source::Place;
use crate::syntax::{ExprId, ExprKind, StmtId, Type};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub struct NanCause {
    pub place: Place,
    /// Its text, on one line.
    pub code: String,
    /// An operator or a function. It is empty where the NaN was only read from a variable.
    pub operation: String,
    /// Each operand's text, with its value unless it is a literal.
    pub inputs: Vec<(String, Option<Shown>)>,
    /// The operation reads a texture.
    pub is_read: bool,
}

impl fmt::Display for NanCause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { code, operation, .. } = self;
        let inputs = self.inputs.iter().filter_map(|(text, value)| Some(format!("{text} = {}", value.as_ref()?)));
        let inputs = inputs.collect::<Vec<_>>().join(" and ");
        let with = if inputs.is_empty() { String::new() } else { format!(", with {inputs}") };
        match (operation.is_empty(), self.is_read) {
            (true, _) => write!(out, "`{code}` is NaN already"),
            (_, true) => write!(out, "`{code}` reads a NaN from its texture{with}"),
            _ => write!(out, "`{operation}` makes the NaN in `{code}`{with}"),
        }
    }
}

impl Trace {
    /// The first step that has a NaN. One that is passed to a function is the call's.
    pub fn first_nan(&self) -> Option<usize> {
        let step = self.steps().find(|step| self.has_nan(*step))?;
        let call = self.frame(step).call.filter(|call| self.kind(step) == StepKind::Enter && *call >= self.start);
        Some(call.unwrap_or(step))
    }

    fn has_nan(&self, step: usize) -> bool {
        let site = self.site(step);
        let scalars = site.leaves.iter().flat_map(|leaf| std::iter::repeat_n(leaf.scalar, leaf.count));
        let words = &self.words_of(self.steps[step])[site.indices.len()..];
        scalars.zip(words).any(|(scalar, bits)| scalar.decode(*bits).is_nan())
    }

    /// `None` unless the step's statement was the trace's [detail](super::Traced::detail).
    pub fn nan_cause(&self, step: usize) -> Option<NanCause> {
        let (unit, site, frame) = (&self.map.unit, self.site(step), self.steps[step].frame);
        let operands = self.operands_before(step, site.statement);
        let made = operands.iter().find(|(_, value)| value.has_nan()).map(|(id, _)| *id);
        // Otherwise it is the step's own operation, as in `a /= b`.
        let own = || {
            let is_own = |id: &ExprId| unit.tree[*id].tokens == site.tokens && !unit.targets(*id).is_empty();
            let has_detail = self
                .map
                .sites
                .iter()
                .any(|it| it.statement == site.statement && matches!(it.kind, StepKind::Operand(_)));
            let read = if let StepKind::Read(read) = site.kind { Some(read) } else { None };
            read.or_else(|| unit.tree.all_expressions().map(|(id, _)| id).find(is_own)).filter(|_| has_detail)
        };
        let id = made.or_else(own)?;
        let expression = &unit.tree[id];
        let text = |id: ExprId| self.spelling(id);
        let value = |operand: ExprId| {
            let recorded = operands.iter().rfind(|(it, _)| *it == operand).map(|(_, value)| value.clone());
            recorded.map(|value| (text(operand), Some(value))).or_else(|| {
                let before = (0..step).rfind(|it| self.steps[*it].frame == frame)?;
                let written = self.values(step).into_iter().next().filter(|_| unit.writer_of(operand) == Some(id))?;
                let old = self.variables(before).into_iter().find(|it| it.value.key == written.key)?.value;
                Some((old.key.label.clone(), Some(old)))
            })
        };
        let is_texture = |operand: &ExprId| matches!(unit.tree[*operand].ty, Type::Opaque(_));
        let operation = match expression.kind {
            ExprKind::Call(..) => crate::rewrite::users_name(unit.text(expression.tokens.start)),
            _ => unit.operator(expression).into(),
        };
        Some(NanCause {
            place: unit.place_of(expression.tokens.clone())?,
            code: text(id),
            operation,
            inputs: expression.operands().into_iter().map(|it| value(it).unwrap_or_else(|| (text(it), None))).collect(),
            is_read: expression.operands().iter().any(is_texture),
        })
    }

    /// The user's text for an expression, or for one in a macro, the text that it expands to.
    fn spelling(&self, id: ExprId) -> String {
        let unit = &self.map.unit;
        match unit.expression_spans(id).last().and_then(|span| unit.code.sources.place(span)) {
            Some(place) => self.map.quote(&place),
            None => unit.tree[id].tokens.clone().map(|token| unit.text(token)).collect::<Vec<_>>().join(" "),
        }
    }

    /// The operations of the run of a statement that leads to this step, in order.
    fn operands_before(&self, step: usize, statement: StmtId) -> Vec<(ExprId, Shown)> {
        let frame = self.steps[step].frame;
        // Within a statement, only its calls, reads and choices come between its operations.
        let ends_earlier_run = |it: &usize| {
            let is_within =
                matches!(self.kind(*it), StepKind::Call(_) | StepKind::Read(_) | StepKind::Branch | StepKind::Assign);
            self.steps[*it].frame == frame && !(is_within && self.site(*it).statement == statement)
        };
        let start = (0..step).rfind(ends_earlier_run).map_or(0, |it| it + 1);
        let own = self.operands.iter().filter(|(next, it)| (start..=step).contains(next) && it.frame == frame);
        let value = |(_, operand): &(usize, super::Step)| match self.map.sites[operand.site].kind {
            StepKind::Operand(id) => Some((id, self.values_of(*operand).pop()?)),
            _ => None,
        };
        own.filter_map(value).collect()
    }
}
