//! How many iterations loops can take, where their text settles it.

use super::SAFE_TOTAL;
use crate::plan::Scalar;
use crate::syntax::{Callee, ExprId, ExprKind, Loop, StmtId, StmtKind, SymbolId, SymbolKind, Type, Unit};
use rustc_hash::FxHashMap;

/// For each statement that is a counted loop, the most iterations that it can take.
pub fn iterations(unit: &Unit, varies: &[bool]) -> Vec<Option<u64>> {
    let mut writers: FxHashMap<SymbolId, Vec<ExprId>> = FxHashMap::default();
    for (writer, target) in unit.writes() {
        unit.tree.root_symbol(target).into_iter().for_each(|symbol| writers.entry(symbol).or_default().push(writer));
    }
    let counter = Counter { unit, varies, writers };
    let iterations_of = |(id, statement): (StmtId, &crate::syntax::Stmt)| {
        let StmtKind::Loop(parts) = &statement.kind else { return None };
        counter.joined(parts.condition?, "&&").into_iter().filter_map(|test| counter.iterations(id, parts, test)).min()
    };
    unit.tree.all_statements().map(iterations_of).collect()
}

struct Counter<'a> {
    unit: &'a Unit,
    varies: &'a [bool],
    writers: FxHashMap<SymbolId, Vec<ExprId>>,
}

impl Counter<'_> {
    fn constant(&self, expression: ExprId) -> Option<f64> {
        self.unit.tree[expression].value.filter(|_| !self.varies[expression.0])
    }

    /// The parts of `a && b && c`, or of `a, b, c`.
    fn joined(&self, expression: ExprId, by: &str) -> Vec<ExprId> {
        let (mut parts, mut pending) = (Vec::new(), vec![expression]);
        while let Some(id) = pending.pop() {
            let part = &self.unit.tree[id];
            match part.kind {
                ExprKind::Bracketed(inner) => pending.push(inner),
                ExprKind::Comma(left, right) if by == "," => pending.extend([left, right]),
                ExprKind::Binary(left, right) if self.unit.operator(part) == by => pending.extend([left, right]),
                _ => parts.push(id),
            }
        }
        parts
    }

    /// Runs a loop of the form `i = a; i < b; i += c`, in which nothing else writes to `i`.
    fn iterations(&self, id: StmtId, parts: &Loop, test: ExprId) -> Option<u64> {
        let tree = &self.unit.tree;
        let ExprKind::Binary(left, right) = tree[test].kind else { return None };
        let (tested, bound, flipped) = match self.constant(right) {
            Some(bound) => (left, bound, false),
            None => (right, self.constant(left)?, true),
        };
        let (name, stepped_in_test) = match tree[tested].kind {
            ExprKind::Prefix(name) | ExprKind::Postfix(name) if !self.unit.targets(tested).is_empty() => (name, true),
            _ => (tested, false),
        };
        let ExprKind::Name(Some(counter)) = tree[name].kind else { return None };
        let Type::Vector(scalar, 1) = tree[counter].ty else { return None };
        let start = &tree[parts.start?];
        let within = |writer: &&ExprId| tree[id].tokens.contains(&tree[**writer].tokens.start);
        let writers = self.writers.get(&counter)?.iter().filter(within);
        let (starts, steps): (Vec<ExprId>, Vec<ExprId>) =
            writers.partition(|it| start.tokens.contains(&tree[**it].tokens.start));
        let [step] = steps[..] else { return None };
        let always_steps = if stepped_in_test { step == tested } else { self.joined(parts.step?, ",").contains(&step) };
        let mut value = match (&start.kind, &starts[..]) {
            (StmtKind::Declaration { variables, .. }, []) if variables.contains(&counter) => {
                tree[counter].initialiser.map_or(Some(0.0), |initialiser| self.constant(initialiser))?
            }
            (StmtKind::Expression(whole), [assignment]) if self.joined(*whole, ",").contains(assignment) => {
                self.change(*assignment).filter(|(operator, _)| *operator == "=")?.1
            }
            _ => return None,
        };
        let (operator, amount) =
            self.change(step).filter(|_| always_steps && tree[counter].kind == SymbolKind::Local)?;
        for iteration in 0..SAFE_TOTAL {
            let (a, b) = if flipped { (bound, value) } else { (value, bound) };
            let holds = match self.unit.operator(&tree[test]) {
                "<" => a < b,
                "<=" => a <= b,
                ">" => a > b,
                ">=" => a >= b,
                "!=" if scalar != Scalar::Float && !stepped_in_test => a != b,
                _ => return None,
            };
            // A counter stepped before its test might jump from failing to holding.
            if !holds {
                return (iteration > 0 || !stepped_in_test).then_some(iteration + 1);
            }
            value = scalar.hold(match operator {
                "++" | "+=" => value + amount,
                "--" | "-=" => value - amount,
                "*=" => value * amount,
                "/=" => value / amount,
                _ => return None,
            })?;
        }
        None
    }

    /// The operator and the amount of `i++` or `i += 2`.
    fn change(&self, writer: ExprId) -> Option<(&str, f64)> {
        let writer = &self.unit.tree[writer];
        let amount = if let ExprKind::Assign(_, amount) = writer.kind { self.constant(amount)? } else { 1.0 };
        Some((self.unit.operator(writer), amount))
    }
}

/// The loop iterations that each statement takes in all, with those of the functions that it calls.
pub struct Costs(Vec<u64>);

impl Costs {
    pub fn new(unit: &Unit, added: &[(StmtId, u64)], iterations: impl Fn(StmtId) -> u64) -> Self {
        let tree = &unit.tree;
        let mut callees = vec![Vec::new(); tree.statements.len()];
        for expression in &tree.expressions {
            if let ExprKind::Call(Callee::Function(function), _) = expression.kind {
                callees[expression.statement.0].push(tree[function].statement);
            }
        }
        // Functions in order, and within each its parts first.
        let mut order: Vec<StmtId> = tree.all_statements().map(|(id, _)| id).collect();
        order.sort_by_key(|id| (tree[*id].item, std::cmp::Reverse(*id)));
        let mut whole = vec![0_u64; order.len()];
        // A function that is called before its definition needs another round.
        for _ in 0..16 {
            let before = whole.clone();
            let mut parts = vec![0_u64; order.len()];
            for &(id, iterations) in added {
                parts[id.0] = parts[id.0].saturating_add(iterations);
            }
            for &id in &order {
                let inside = callees[id.0].iter().fold(parts[id.0], |sum, callee| sum.saturating_add(whole[callee.0]));
                let is_loop = matches!(tree[id].kind, StmtKind::Loop(_));
                whole[id.0] = if is_loop { iterations(id).saturating_mul(inside.saturating_add(1)) } else { inside };
                if let Some(parent) = tree[id].parent {
                    parts[parent.0] = parts[parent.0].saturating_add(whole[id.0]);
                }
            }
            if whole == before {
                break;
            }
        }
        Self(whole)
    }

    pub fn whole(&self, statement: StmtId) -> u64 {
        self.0[statement.0]
    }
}
