//! The variables that a step can see, each with its latest value.

use super::{Shown, StepKind, Trace, VariableKey};
use crate::syntax::{StmtKind, SymbolId, SymbolKind};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// With the function's parameters.
    Local,
    /// With the stage's outputs.
    Global,
    /// Inputs and uniforms.
    Given,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub value: Shown,
    pub group: Group,
    /// The step that set it.
    pub step: Option<usize>,
}

impl Trace {
    pub(super) fn is_local(&self, symbol: SymbolId) -> bool {
        matches!(self.map.unit.tree[symbol].kind, SymbolKind::Local | SymbolKind::Parameter { .. })
    }

    /// The last step at each place that the functions on the stack have passed, in the present iteration of each loop.
    pub fn recent(&self, at: usize) -> Vec<usize> {
        let tree = &self.map.unit.tree;
        let (mut found, mut visited) = (Vec::new(), vec![false; self.map.sites.len()]);
        for from in self.stack(at) {
            let frame = self.steps[from].frame;
            // The loops whose latest iteration has been passed.
            let mut earlier_iterations: Vec<std::ops::Range<usize>> = Vec::new();
            let within = (0..=from).rev().take_while(|step| self.steps[*step].frame >= frame);
            for step in within.filter(|step| self.steps[*step].frame == frame) {
                let site = self.site(step);
                if earlier_iterations.iter().any(|tokens| tokens.contains(&site.tokens.start)) {
                    continue;
                }
                if !std::mem::replace(&mut visited[self.steps[step].site], true) {
                    found.push(step);
                }
                if self.iteration(step).is_some_and(|(begins, _)| begins) {
                    earlier_iterations.push(tree[site.statement].tokens.clone());
                }
            }
        }
        found.reverse();
        found
    }

    /// As they are after the step, the last declared first. One that nothing has set is left out.
    pub fn variables(&self, at: usize) -> Vec<Variable> {
        let tree = &self.map.unit.tree;
        let (frame, here) = (self.steps[at].frame, self.site(at).tokens.start);
        // A variable that is declared from this token on is made anew in each iteration of a loop that has been passed.
        let mut renewed_from = usize::MAX;
        let mut visited = vec![false; self.map.sites.len()];
        let (mut found, mut known) = (Vec::new(), FxHashSet::default());
        let mut unrecorded: Vec<VariableKey> = Vec::new();
        for (index, step) in self.steps[..=at].iter().enumerate().rev() {
            let site = &self.map.sites[step.site];
            if let (StepKind::Iteration, StmtKind::Loop(parts)) = (site.kind, &tree[site.statement].kind)
                && step.frame == frame
                && tree[site.statement].tokens.contains(&here)
            {
                renewed_from = renewed_from.min(tree[parts.body].tokens.start);
            }
            let is_repeat = std::mem::replace(&mut visited[step.site], true) && site.indices.is_empty();
            if is_repeat || !matches!(site.kind, StepKind::Assign | StepKind::Enter) {
                continue;
            }
            let group_of = |symbol: Option<SymbolId>| match symbol.filter(|symbol| self.is_local(*symbol)) {
                Some(local) => {
                    let (token, end) = (tree[local].token, tree[local].scope_end);
                    let is_declared = token <= here || tree[local].kind != SymbolKind::Local;
                    (step.frame == frame && is_declared && here < end && token < renewed_from).then_some(Group::Local)
                }
                None => Some(Group::Global),
            };
            let Some(group) = site.leaves.first().and_then(|leaf| group_of(leaf.variable)) else { continue };
            for value in self.values(index) {
                let overwrites = |whole: &VariableKey| {
                    let within = value.key.label.strip_prefix(&*whole.label);
                    whole.symbol == value.key.symbol
                        && within.is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']))
                };
                if !unrecorded.iter().any(overwrites) && known.insert(value.key.clone()) {
                    if value.numbers.is_empty() {
                        unrecorded.push(value.key.clone());
                    }
                    found.push(Variable { value, group, step: Some(index) });
                }
            }
        }
        // The shorter label comes first, so that `a[2]` is before `a[10]`.
        found.sort_by_cached_key(|it| {
            let VariableKey { symbol, label } = &it.value.key;
            let index_digits = label.contains('[').then_some(label.len());
            (it.group, symbol.map(|symbol| std::cmp::Reverse(tree[symbol].token)), index_digits, label.clone())
        });
        let given = self.given.iter().flat_map(|step| self.values_of(*step));
        found.extend(given.map(|value| Variable { value, group: Group::Given, step: None }));
        found
    }
}
