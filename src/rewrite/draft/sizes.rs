//! How large code grows once a driver has copied its functions and unrolled its loops, and where a draft prevents that.

use super::access::Access;
use super::fold::{self, Fold};
use crate::rewrite::guard::iterations;
use crate::syntax::{Callee, Expr, ExprId, ExprKind, StmtId, StmtKind, SymbolId, SymbolKind, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

/// Mesa unrolls no loop of more iterations, and none that would grow by more.
const MOST_UNROLLED_ITERATIONS: u64 = 33;
const MOST_UNROLLED_SIZE: u64 = 3000;
/// What a loop adds to its body.
const LOOP_SIZE: u64 = 40;
const BRANCH_SIZE: u64 = 6;
const LOOK_UP_SIZE: u64 = 60;
/// llvmpipe writes to a storage buffer in a loop over its lanes.
const STORE_SIZE: u64 = 45;
/// Built-in functions that a driver writes out as a polynomial.
const TRANSCENDENTAL: [&str; 14] =
    ["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "pow", "exp", "log", "exp2", "log2"];
/// Sizes stop here, so that their sums and small multiples cannot overflow.
const LARGEST: u64 = 1 << 32;

/// In scalar operations.
#[derive(Clone, Copy, Default)]
pub struct Size {
    pub plain: u64,
    pub draft: u64,
}

impl Size {
    fn both(size: u64) -> Self {
        Self { plain: size, draft: size }
    }

    fn plus(self, other: Self) -> Self {
        Self { plain: LARGEST.min(self.plain + other.plain), draft: LARGEST.min(self.draft + other.draft) }
    }
}

pub struct Survey<'a> {
    pub unit: &'a Unit,
    /// By statement, with all that is in it.
    sizes: Vec<Size>,
    /// By statement: whether a `return`, `break`, `continue` or `case` in it leads across its edge.
    pub jumps: Vec<bool>,
    pub functions: FxHashMap<SymbolId, Access>,
    pub folds: Vec<Fold>,
    /// Those that a driver would unroll, and should not.
    pub kept_loops: Vec<StmtId>,
}

impl<'a> Survey<'a> {
    /// `None` if a function calls itself, which no driver allows.
    pub fn of(unit: &'a Unit, unused: &FxHashSet<StmtId>) -> Option<Self> {
        let tree = &unit.tree;
        let mut own_expressions = vec![Vec::new(); tree.statements.len()];
        tree.all_expressions().for_each(|(id, it)| own_expressions[it.statement.0].push(id));
        let mut parts = vec![Vec::new(); tree.statements.len()];
        tree.all_statements().rev().for_each(|(id, it)| parts[it.item.0].push(id));
        let iterations = iterations(unit, &vec![false; tree.expressions.len()]);

        let sizes = vec![Size::default(); tree.statements.len()];
        let (functions, folds, kept_loops) = Default::default();
        let mut survey = Self { unit, sizes, jumps: jumps(unit), functions, folds, kept_loops };
        for item in callees_first(unit, unused)? {
            for &id in &parts[item.0] {
                survey.measure(id, &own_expressions[id.0], iterations[id.0]);
            }
            if let StmtKind::Function { symbol, body: Some(_) } = tree[item].kind {
                let body = parts[item.0].iter().flat_map(|id| &own_expressions[id.0]).copied();
                let access = Access::of(unit, body, &survey.functions).outside(unit);
                survey.functions.insert(symbol, access);
            }
        }
        Some(survey)
    }

    pub fn size(&self, statement: StmtId) -> Size {
        self.sizes[statement.0]
    }

    /// Not counting their operands.
    pub fn size_of(&self, expressions: impl Iterator<Item = ExprId>) -> Size {
        let tree = &self.unit.tree;
        let sizes = expressions.map(|id| match tree[id].kind {
            ExprKind::Call(Callee::Function(function), _) => self.size(tree[function].statement),
            _ => Size::both(operations(self.unit, &tree[id])),
        });
        sizes.fold(Size::default(), Size::plus)
    }

    /// The statement's parts, and the functions that it calls, have been measured.
    fn measure(&mut self, id: StmtId, own: &[ExprId], iterations: Option<u64>) {
        let statement = &self.unit.tree[id];
        let mut size = self.size(id).plus(self.size_of(own.iter().copied()));
        match &statement.kind {
            StmtKind::Block(statements) => {
                let folds = fold::choose(self, statements);
                size.draft = size.draft.saturating_sub(folds.iter().map(|fold| fold.saving).sum());
                self.folds.extend(folds);
            }
            StmtKind::Loop(_) => size = self.measure_loop(id, size, iterations),
            StmtKind::If { .. } => size = size.plus(Size::both(BRANCH_SIZE)),
            _ => {}
        }
        self.sizes[id.0] = size;
        if let Some(parent) = statement.parent {
            self.sizes[parent.0] = self.size(parent).plus(size);
        }
    }

    /// `tests` is how often its condition is tested, where that is known.
    fn measure_loop(&mut self, id: StmtId, body: Size, tests: Option<u64>) -> Size {
        let rolled = body.plus(Size::both(LOOP_SIZE));
        let Some(iterations) = tests.filter(|tests| *tests <= MOST_UNROLLED_ITERATIONS).map(|tests| tests - 1) else {
            return rolled;
        };
        let unrolled = |size: u64| (size * iterations).min(size + MOST_UNROLLED_SIZE);
        let is_kept = unrolled(body.draft) > rolled.draft;
        if is_kept {
            self.kept_loops.push(id);
        }
        Size { plain: unrolled(body.plain), draft: if is_kept { rolled.draft } else { unrolled(body.draft) } }
    }
}

/// Of an expression that calls none of the code's own functions, not counting its operands.
fn operations(unit: &Unit, expression: &Expr) -> u64 {
    let tree = &unit.tree;
    let width = |it: &Expr| it.ty.scalars().map_or(4, |(_, count)| count.min(64) as u64);
    let widest = || expression.operands().into_iter().map(|id| width(&tree[id])).max().unwrap_or(1);
    let is_in_a_buffer = |id| tree.root_symbol(id).is_some_and(|it| tree[it].kind == SymbolKind::BlockMember);
    match expression.kind {
        _ if expression.value.is_some() => 0,
        ExprKind::Index(_, index) if tree[index].value.is_none() => 4 * width(expression),
        ExprKind::Call(Callee::Free, _) => match unit.text(expression.tokens.start) {
            name if name.starts_with("tex") => LOOK_UP_SIZE,
            name if TRANSCENDENTAL.contains(&name) => 12 * widest(),
            _ => 2 * widest(),
        },
        ExprKind::Assign(target, _) if is_in_a_buffer(target) => STORE_SIZE,
        ExprKind::Assign(..) if unit.operator(expression) == "=" => 1,
        ExprKind::Assign(..) | ExprKind::Binary(..) | ExprKind::Choice(..) => widest(),
        ExprKind::Prefix(_) | ExprKind::Postfix(_) => 1,
        _ => 0,
    }
}

fn jumps(unit: &Unit) -> Vec<bool> {
    let tree = &unit.tree;
    let mut jumps = vec![false; tree.statements.len()];
    for (id, statement) in tree.all_statements() {
        let is_target = |outer: &StmtId| match tree[*outer].kind {
            StmtKind::Loop(_) => matches!(statement.kind, StmtKind::Break | StmtKind::Continue),
            StmtKind::Switch { .. } => matches!(statement.kind, StmtKind::Break | StmtKind::Case),
            _ => false,
        };
        if matches!(statement.kind, StmtKind::Break | StmtKind::Continue | StmtKind::Case | StmtKind::Return(_)) {
            tree.enclosing(id).take_while(|outer| !is_target(outer)).for_each(|outer| jumps[outer.0] = true);
        }
    }
    jumps
}

/// The top-level statements that are used, each after the functions that it calls.
fn callees_first(unit: &Unit, unused: &FxHashSet<StmtId>) -> Option<Vec<StmtId>> {
    let tree = &unit.tree;
    let mut callers = vec![Vec::new(); tree.statements.len()];
    let mut calls_left = vec![0_usize; tree.statements.len()];
    for expression in &tree.expressions {
        let caller = tree[expression.statement].item;
        if let ExprKind::Call(Callee::Function(function), _) = expression.kind
            && !unused.contains(&caller)
        {
            callers[tree[tree[function].statement].item.0].push(caller);
            calls_left[caller.0] += 1;
        }
    }
    let items = tree.all_statements().filter(|(id, it)| it.parent.is_none() && !unused.contains(id));
    let mut ready: Vec<StmtId> = items.map(|(id, _)| id).filter(|id| calls_left[id.0] == 0).collect();
    let mut order = Vec::new();
    while let Some(item) = ready.pop() {
        order.push(item);
        for caller in &callers[item.0] {
            calls_left[caller.0] -= 1;
            if calls_left[caller.0] == 0 {
                ready.push(*caller);
            }
        }
    }
    calls_left.iter().all(|left| *left == 0).then_some(order)
}
