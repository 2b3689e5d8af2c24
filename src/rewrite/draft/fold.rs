//! Folds a block's repeated calls of one function into a loop, so that a driver makes one copy of it.
//!
//! The code between two calls runs at the start of the second one's iteration, so a call may depend on the last:
//!
//! ```text
//! float a = f(p);           float a, x = p, r, r0, r1;
//! p *= 2.0;                 for (int iteration = nought; iteration < 2; iteration++) {
//! return a + f(p);              if (iteration == 1) { r0 = r; a = r0; p *= 2.0; x = p; }
//!                               r = f(x);
//!                           }
//!                           r1 = r; return a + r1;
//! ```

use super::access::Access;
use super::sizes::Survey;
use super::{NOUGHT, Tokens};
use crate::syntax::{Callee, ExprId, ExprKind, Role, StmtId, StmtKind, SymbolId, SymbolKind, Type, Unit};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// What a fold adds: for its loop, for each call, and for each number that a call passes. Smaller values fold small
/// functions too, which then compile no sooner and run several times slower.
const FOLD_SIZE: u64 = 100;
const CALL_SIZE: u64 = 20;
const ARGUMENT_SIZE: u64 = 5;

pub struct Fold {
    function: SymbolId,
    /// In the order in which they run, each with the first token of its step.
    calls: Vec<(ExprId, usize)>,
    /// From the first call's to the last call's.
    statements: Vec<StmtId>,
    pub saving: u64,
}

/// A statement of a block, or one variable of a declaration.
struct Step {
    /// Its statement's index in the block.
    index: usize,
    start: usize,
    /// What it evaluates first.
    expression: Option<ExprId>,
    size: u64,
    /// It means the same inside a loop.
    can_be_enclosed: bool,
}

/// Calls that one call can stand for: a sampler cannot be held in a variable, so theirs must be the same.
type Callable = (SymbolId, Vec<Option<SymbolId>>);

/// Calls that may become a fold.
struct Run {
    function: SymbolId,
    calls: Vec<(ExprId, usize)>,
    steps: RangeInclusive<usize>,
    /// The size of the code between the calls.
    between: u64,
}

/// The folds of one block, which do not overlap.
pub fn choose(survey: &Survey, block: &[StmtId]) -> Vec<Fold> {
    let steps = steps(survey, block);
    let mut calls: BTreeMap<Callable, Vec<(usize, Vec<ExprId>)>> = BTreeMap::new();
    for (at, step) in steps.iter().enumerate() {
        for (callable, found) in step.expression.map(|it| movable_calls(survey, it)).unwrap_or_default() {
            calls.entry(callable).or_default().push((at, found));
        }
    }
    let mut runs: Vec<_> =
        calls.into_iter().flat_map(|((function, _), it)| runs(survey, &steps, function, it)).collect();
    runs.sort_by_cached_key(|run| std::cmp::Reverse(run.saving(survey)));

    let mut is_taken = vec![false; block.len()];
    let mut folds = Vec::new();
    for run in runs {
        let (saving, statements) =
            (run.saving(survey), steps[*run.steps.start()].index..=steps[*run.steps.end()].index);
        if saving > 0 && !is_taken[statements.clone()].contains(&true) {
            is_taken[statements.clone()].fill(true);
            folds.push(Fold { function: run.function, calls: run.calls, statements: block[statements].into(), saving });
        }
    }
    folds
}

impl Run {
    fn saving(&self, survey: &Survey) -> u64 {
        let tree = &survey.unit.tree;
        let function = &tree[self.function];
        let numbers = function.members.iter().map(|it| tree[*it].ty.scalars().map_or(8, |(_, count)| count as u64));
        let calls = self.calls.len() as u64;
        let added = FOLD_SIZE + calls * (CALL_SIZE + ARGUMENT_SIZE * numbers.sum::<u64>());
        ((calls - 1) * survey.size(function.statement).draft).saturating_sub(added)
    }
}

/// Splits a function's calls, given by step, where the code between them cannot or should not go into a loop.
fn runs(survey: &Survey, steps: &[Step], function: SymbolId, calls: Vec<(usize, Vec<ExprId>)>) -> Vec<Run> {
    let size = survey.size(survey.unit.tree[function].statement).draft;
    let mut runs: Vec<Run> = Vec::new();
    for (at, found) in calls {
        let rest_of_step = steps[at].size.saturating_sub(size * found.len() as u64);
        let found = found.into_iter().map(|call| (call, steps[at].start));
        // llvmpipe runs every branch in every iteration, so what lies between the calls must be small beside them.
        let between_with = |run: &Run| {
            let last = *run.steps.end();
            let between = run.between + rest_of_step + steps[last + 1..at].iter().map(|step| step.size).sum::<u64>();
            (between <= size && steps[last..at].iter().all(|step| step.can_be_enclosed)).then_some(between)
        };
        if let Some(run) = runs.last_mut()
            && let Some(between) = between_with(run)
        {
            run.calls.extend(found);
            run.steps = *run.steps.start()..=at;
            run.between = between;
        } else {
            runs.push(Run { function, calls: found.collect(), steps: at..=at, between: rest_of_step });
        }
    }
    runs
}

fn steps(survey: &Survey, block: &[StmtId]) -> Vec<Step> {
    let (unit, tree) = (survey.unit, &survey.unit.tree);
    let mut steps = Vec::new();
    for (index, &id) in block.iter().enumerate() {
        let whole = |expression, can_be_enclosed: bool| Step {
            index,
            start: tree[id].tokens.start,
            expression,
            size: survey.size(id).draft,
            can_be_enclosed: can_be_enclosed && !survey.jumps[id.0],
        };
        match tree[id].kind {
            StmtKind::Declaration { ref variables, .. } if can_be_hoisted(unit, id) => {
                steps.extend(variables.iter().map(|variable| {
                    let expression = tree[*variable].initialiser;
                    let size = survey.size_of(expression.into_iter().flat_map(|it| tree.descendants(it))).draft;
                    Step { index, start: tree[*variable].token, expression, size, can_be_enclosed: true }
                }));
            }
            StmtKind::Declaration { .. } | StmtKind::Function { .. } => steps.push(whole(None, false)),
            StmtKind::Expression(first) | StmtKind::Return(Some(first)) | StmtKind::If { condition: first, .. } => {
                steps.push(whole(Some(first), true));
            }
            _ => steps.push(whole(None, true)),
        }
    }
    steps
}

/// Whether a type is one that our own variables may have.
fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::Vector(..) | Type::Matrix(..) | Type::Struct(_))
}

/// Whether a declaration can be split into one before the loop, and assignments.
fn can_be_hoisted(unit: &Unit, declaration: StmtId) -> bool {
    let tree = &unit.tree;
    let is_simple = |id: &SymbolId| {
        let variable = &tree[*id];
        let is_list = variable.initialiser.is_some_and(|it| matches!(tree[it].kind, ExprKind::List(_)));
        let is_qualified = variable.specifier.clone().any(|at| matches!(unit.text(at), "const" | "precise" | "struct"));
        is_plain(&variable.ty) && !is_list && !is_qualified
    };
    !tree.variables(declaration).is_empty() && tree.variables(declaration).iter().all(is_simple)
}

/// The calls in an expression that may be made before the rest of it.
fn movable_calls(survey: &Survey, whole: ExprId) -> BTreeMap<Callable, Vec<ExprId>> {
    let (unit, tree) = (survey.unit, &survey.unit.tree);
    let mut calls: BTreeMap<Callable, Vec<ExprId>> = BTreeMap::new();
    // From the last to the first, and so each before its own arguments.
    for id in tree.descendants(whole) {
        let Some(callable) = callable(unit, id).filter(|_| always_runs(unit, id)) else { continue };
        let found = calls.entry(callable).or_default();
        if found.last().is_none_or(|later| tree[id].tokens.start < tree[*later].tokens.start) {
            found.push(id);
        }
    }
    calls.retain(|(function, _), found| {
        found.reverse();
        survey.size(tree[*function].statement).draft > CALL_SIZE && may_go_first(survey, whole, found)
    });
    calls
}

/// Whether nothing that runs before one of the calls would notice if it ran after.
fn may_go_first(survey: &Survey, whole: ExprId, calls: &[ExprId]) -> bool {
    let tree = &survey.unit.tree;
    let moved: FxHashSet<ExprId> = calls.iter().flat_map(|call| tree.descendants(*call)).collect();
    let overtaken = tree.descendants(whole).filter(|id| Some(id) < calls.last() && !moved.contains(id));
    let overtaken = Access::of(survey.unit, overtaken, &survey.functions);
    !overtaken.conflicts_with(&Access::of(survey.unit, moved.into_iter(), &survey.functions))
}

fn callable(unit: &Unit, call: ExprId) -> Option<Callable> {
    let tree = &unit.tree;
    let ExprKind::Call(Callee::Function(function), arguments) = &tree[call].kind else { return None };
    let symbol = &tree[*function];
    let has_plain_result = is_plain(&symbol.ty) || (symbol.ty == Type::Void && tree[call].parent.is_none());
    if !has_plain_result || symbol.members.len() != arguments.len() {
        return None;
    }
    let mut samplers = Vec::new();
    for (parameter, &argument) in symbol.members.iter().map(|it| &tree[*it]).zip(arguments) {
        // What is written to is named twice, so it must be a variable or a member of one.
        let is_named = |id: ExprId| matches!(tree[id].kind, ExprKind::Name(_) | ExprKind::Member(_));
        match (&parameter.ty, &tree[argument].kind) {
            (Type::Opaque(_), ExprKind::Name(sampler)) => samplers.push(*sampler),
            (ty, _) if !is_plain(ty) || !is_plain(&tree[argument].ty) => return None,
            _ if is_written(parameter.kind) && !tree.descendants(argument).all(is_named) => return None,
            _ => {}
        }
    }
    Some((*function, samplers))
}

fn is_written(parameter: SymbolKind) -> bool {
    matches!(parameter, SymbolKind::Parameter { writes: true, .. })
}

fn always_runs(unit: &Unit, expression: ExprId) -> bool {
    let tree = &unit.tree;
    tree.ancestors(expression).all(|id| {
        let Some(parent) = tree[id].parent.map(|parent| &tree[parent]) else { return true };
        match parent.kind {
            ExprKind::Choice(condition, ..) => id == condition,
            ExprKind::Binary(left, _) if matches!(unit.operator(parent), "&&" | "||") => id == left,
            // `f().length()` makes no call.
            ExprKind::Method(_) => false,
            _ => true,
        }
    })
}

pub fn apply(unit: &Unit, folds: &[Fold], tokens: &mut Tokens) {
    // A hoisted variable is in scope sooner, where its own name might hide another.
    let statements = folds.iter().flat_map(|fold| &fold.statements);
    let hoisted: FxHashSet<_> = statements.flat_map(|id| unit.tree.variables(*id)).collect();
    for (token, role) in unit.tree.roles.iter().enumerate() {
        if let Role::Symbol(symbol) = role
            && hoisted.contains(symbol)
        {
            tokens.0[token] = format!("_fe_hoisted{}", symbol.0).into();
        }
    }
    for (number, fold) in folds.iter().enumerate() {
        fold.write(unit, &format!("_fe_fold{number}"), tokens);
    }
}

impl Fold {
    /// Its variables' names begin with `name`.
    fn write(&self, unit: &Unit, name: &str, tokens: &mut Tokens) {
        let (tree, function) = (&unit.tree, &unit.tree[self.function]);
        let arguments: Vec<_> = self.calls.iter().map(|(call, _)| tree[*call].operands()).collect();
        let mut declarations = String::new();
        // By call: the code that comes before it, and after it.
        let mut before = vec![String::new(); self.calls.len()];
        let mut after = before.clone();
        let mut passed = Vec::new();
        for (index, parameter) in function.members.iter().map(|it| &tree[*it]).enumerate() {
            let given = || arguments.iter().map(|arguments| &tree[arguments[index]]);
            let first = &tree[arguments[0][index]];
            // A constant that all the calls share is still there for the compiler to work with.
            let is_shared = first.value.is_some() && given().all(|it| it.value == first.value);
            if is_shared || matches!(parameter.ty, Type::Opaque(_)) {
                passed.extend(given().next_back().map(|last| tokens.copy(last.tokens.clone())));
                continue;
            }
            let variable = format!("{name}_argument{index}");
            declarations += &format!("{} {variable}; ", tree.type_name(&parameter.ty));
            for (call, argument) in given().map(|it| tokens.copy(it.tokens.clone())).enumerate() {
                if matches!(parameter.kind, SymbolKind::Parameter { reads: true, .. }) {
                    before[call] += &format!("{variable} = ({argument}); ");
                }
                if is_written(parameter.kind) {
                    after[call] += &format!("{argument} = {variable}; ");
                }
            }
            passed.push(variable);
        }
        let mut one_call = format!("{}({});", function.name, passed.join(", "));
        let mut results = vec![String::new(); self.calls.len()];
        if function.ty != Type::Void {
            one_call = format!("{name} = {one_call}");
            for (call, result) in results.iter_mut().enumerate() {
                *result = format!("{name}_result{call}");
                after[call] += &format!("{result} = {name}; ");
            }
            declarations += &format!("{} {name}, {}; ", tree.type_name(&function.ty), results.join(", "));
        }
        for ((call, _), result) in self.calls.iter().zip(results) {
            tokens.cut(tree[*call].tokens.clone(), result);
        }
        declarations += &self.hoist(unit, tokens);

        let (iteration, count) = (format!("{name}_iteration"), self.calls.len());
        for (call, (_, step)) in self.calls.iter().enumerate().rev() {
            let close = match call {
                0 => format!("for (int {iteration} = {NOUGHT}; {iteration} < {count}; {iteration}++) {{"),
                _ => "}".into(),
            };
            let open = match call + 1 {
                next if next < count => format!("if ({iteration} == {next}) {{"),
                _ => format!("{one_call} }}"),
            };
            tokens.put_before(*step, &format!("{}{close} {open} {}", before[call], after[call]));
        }
        tokens.put_before(tree[self.statements[0]].tokens.start, &declarations);
    }

    /// Turns the declarations into assignments. Gives the declarations that must come before.
    fn hoist(&self, unit: &Unit, tokens: &mut Tokens) -> String {
        let mut declarations = String::new();
        for &statement in &self.statements {
            for (index, variable) in unit.tree.variables(statement).iter().map(|it| &unit.tree[*it]).enumerate() {
                declarations += &format!("{} {}; ", unit.tree.type_name(&variable.ty), tokens.0[variable.token]);
                match index {
                    0 => tokens.cut(unit.tree[statement].tokens.start..variable.token, String::new()),
                    _ => tokens.0[variable.token - 1] = ";".into(),
                }
            }
        }
        declarations
    }
}
