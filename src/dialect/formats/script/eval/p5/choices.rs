//! An `if` whose answer changes from frame to frame, as one on the clock does.
//!
//! Each branch is followed as if it were taken, and what it assigns is then undone. A number that the two leave
//! different gets a formula that chooses between them. All else is as the test's first answer has it, with a note.

use crate::dialect::formats::script::eval::assignment::Slot;
use crate::dialect::formats::script::eval::statement::Flow;
use crate::dialect::formats::script::eval::{Chance, Evaluator, Moment, Timing};
use crate::dialect::formats::script::formula;
use crate::dialect::formats::script::live::Source;
use crate::dialect::formats::script::value::{Doubt, Kind, Value};
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

/// A branch that is being followed.
pub struct Choice {
    condition: Span,
    began: Moment,
    changed: FxHashSet<Slot>,
    /// What each of those held before, in the order of their first changes. A uniform may have held nothing.
    before: Vec<(Slot, Option<(Value, Span)>)>,
}

/// What a branch has left in a slot, and what gave it that.
struct Change {
    slot: Slot,
    value: Value,
    span: Span,
}

impl Evaluator<'_> {
    pub(in super::super) fn changes_answer(&self, test: &Value) -> bool {
        let Value::Guess(guess) = test else { return false };
        let is_in_frame = self.p5.is_some() && self.timing == Timing::EachFrame && !self.tries_every_branch;
        is_in_frame && guess.value.truth().is_some() && (guess.doubt == Doubt::Changes || guess.formula.is_some())
    }

    pub(in super::super) fn is_choosing(&self) -> bool {
        self.p5.as_ref().is_some_and(|state| !state.choices.is_empty())
    }

    fn is_uniform(&self, slot: &Slot) -> bool {
        let (Slot::Property(list, _), Some(state)) = (slot, &self.p5) else { return false };
        state.record.programs.iter().any(|it| it.uniforms == *list)
    }

    fn content(&self, slot: &Slot) -> Option<(Value, Span)> {
        match slot {
            Slot::Variable { frame, symbol } => {
                Some((self.frames[*frame].variables.get(symbol)?.clone(), Span::default()))
            }
            Slot::Property(object, key) => self.out.heap[*object].property(key).map(|it| (it.value.clone(), it.span)),
        }
    }

    fn put(&mut self, slot: &Slot, content: Option<(Value, Span)>) {
        match (slot, content) {
            (Slot::Variable { frame, symbol }, content) => {
                self.frames[*frame].variables.insert(*symbol, content.unwrap_or_default().0);
            }
            (Slot::Property(object, key), Some((value, span))) => self.out.heap[*object].set(key, value, span),
            (Slot::Property(object, key), None) => self.out.heap[*object].remove(key),
        }
    }

    /// Whether the value has been stored. If not, the caller does that, and it is still undone after the branch.
    pub(in super::super) fn put_within_choice(&mut self, slot: &Slot, value: &Value, span: Span) -> bool {
        let (old, branch) = (self.content(slot), self.branch);
        // An element, a setter and a new property each have their own rules.
        if old.is_none() && !self.is_uniform(slot) {
            return false;
        }
        let Some(choice) = self.p5.as_mut().and_then(|it| it.choices.last_mut()) else { return false };
        if !choice.began.is_after(slot.holder()) {
            return false;
        }
        if choice.changed.insert(slot.clone()) {
            choice.before.push((slot.clone(), old));
        }
        let is_direct = branch.is_some_and(|it| it.condition == choice.condition);
        if is_direct {
            self.put(slot, Some((value.clone(), span)));
        }
        is_direct
    }

    /// As an assignment or a `setUniform()` would here.
    pub(super) fn give(&mut self, slot: &Slot, value: Value, span: Span) {
        if self.is_choosing() && self.put_within_choice(slot, &value, span) {
            return;
        }
        let old = self.content(slot);
        match slot {
            _ if self.is_uniform(slot) => {
                if old.is_none() || self.is_sure() && self.out.sketch.is_none() {
                    self.put(slot, Some((value, span)));
                }
            }
            Slot::Property(object, key) => self.set_own(*object, key, value, span),
            Slot::Variable { .. } => {
                let merged = self.merge(slot.holder(), old.unwrap_or_default().0, value, span).value();
                self.put(slot, Some((merged, span)));
            }
        }
    }

    /// Follows one branch, and undoes its assignments.
    fn try_branch(
        &mut self,
        condition: Span,
        chance: Chance,
        follow: impl FnOnce(&mut Self) -> Flow,
    ) -> (Flow, Vec<Change>) {
        let choice = Choice { condition, began: self.now(), changed: FxHashSet::default(), before: Vec::new() };
        if let Some(state) = &mut self.p5 {
            state.choices.push(choice);
        }
        let flow = self.in_branch(condition, chance, follow);
        let mut changes = Vec::new();
        for (slot, old) in self.p5.as_mut().and_then(|it| it.choices.pop()).map(|it| it.before).unwrap_or_default() {
            let (value, span) = self.content(&slot).unwrap_or_default();
            self.put(&slot, old);
            changes.push(Change { slot, value, span });
        }
        (flow, changes)
    }

    /// `test ? values[0] : values[1]`, for numbers and for lists of them.
    fn chosen(&mut self, test: &Value, values: [Value; 2], span: Span) -> Option<Value> {
        if values.iter().all(|it| self.out.heap.kind(it) == Some(Kind::Array)) {
            let (these, those) = (self.elements(&values[0])?, self.elements(&values[1])?);
            let are_flat = these.len() == those.len() && these.iter().all(|it| it.object().is_none());
            let pairs = are_flat.then(|| these.into_iter().zip(those))?;
            let parts = pairs.map(|pair| self.chosen(test, pair.into(), span)).collect::<Option<_>>()?;
            return Some(self.array(parts, span));
        }
        if values.iter().any(|it| it.string().is_some() || it.is_nullish()) {
            return None;
        }
        let first = self.frozen(&values[usize::from(!test.likely().truth()?)], span)?;
        let [this, that] = values;
        let first = Value::from(first.number()?).doubted_like(test);
        Some(formula::of_choice(first, [test.clone(), this, that])).filter(formula::is_carried_by)
    }

    /// What a slot holds after both branches, if a formula can say it.
    fn after_both(&mut self, test: &Value, slot: &Slot, left: [Option<Value>; 2], span: Span) -> Option<Value> {
        // What one frame leaves to the next depends on all the answers so far.
        let adds_up =
            |it: &Value| matches!(it, Value::Live(live) if live.source == Source::Time) && !self.is_uniform(slot);
        if self.is_from_last_frame(slot) && left.iter().any(|it| it.as_ref().is_none_or(adds_up)) {
            return None;
        }
        let (old, _) = self.content(slot).unwrap_or_default();
        self.chosen(test, left.map(|it| it.unwrap_or_else(|| old.clone())), span)
    }

    /// `ways` are the answers, true first, each with its chance.
    pub(in super::super) fn choose_in_each_frame(
        &mut self,
        test: &Value,
        condition: Span,
        ways: [(bool, Chance); 2],
        follow: impl Fn(&mut Self, bool) -> Flow,
    ) -> [Flow; 2] {
        let pen_calls = |this: &Self| this.p5.as_ref().map(|it| it.pen_calls);
        let calls_before = pen_calls(self);
        let ways =
            ways.map(|(holds, chance)| (holds, if chance == Chance::Unknown { Chance::Unlikely } else { chance }));
        let [(first_flow, first), (second_flow, second)] =
            ways.map(|(holds, chance)| self.try_branch(condition, chance, |this| follow(this, holds)));
        let mut is_whole =
            pen_calls(self) == calls_before && matches!([&first_flow, &second_flow], [Flow::Next, Flow::Next]);
        let left: [FxHashMap<_, _>; 2] =
            [&first, &second].map(|changes| changes.iter().map(|it| (&it.slot, &it.value)).collect());
        let mut chosen = FxHashSet::default();
        for (changes, (_, chance)) in [&first, &second].into_iter().zip(ways) {
            for Change { slot, value, span } in changes {
                if chosen.contains(slot) {
                    continue;
                }
                let values = left.each_ref().map(|it| it.get(slot).copied().cloned());
                if let Some(value) = self.after_both(test, slot, values, *span) {
                    chosen.insert(slot);
                    self.give(slot, value, *span);
                } else {
                    is_whole = false;
                    self.in_branch(condition, chance, |this| this.give(slot, value.clone(), *span));
                }
            }
        }
        if !is_whole && matches!(test, Value::Guess(guess) if guess.doubt == Doubt::Changes) {
            self.note(
                "the answer to this changes as the sketch runs, but some of what it decides stays as it starts",
                condition,
            );
        }
        [first_flow, second_flow]
    }
}
