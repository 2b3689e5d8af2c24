//! A stage's statements as a profile sees them: which share a counter, which get a timer, and what calls what.

use super::super::placement::can_pass;
use super::dependence::{self, Arguments, Variability};
use super::work::{self, StatementWork};
use crate::source::Place;
use crate::syntax::{Callee, ExprKind, StmtId, StmtKind, SymbolId, SymbolKind, Unit};
use rustc_hash::FxHashMap;

/// In additions. A timer would misread less work than this, which therefore goes to the one round it.
const WORTH_TIMING: f64 = 60.0;
const MOST_TIMERS: usize = 96;
/// How often a loop is taken to run, in choosing timers.
const LIKELY_ITERATIONS: f64 = 12.0;

#[derive(Debug)]
pub struct Flow {
    /// Callers come before what they call, and a statement before its parts.
    pub nodes: Vec<Node>,
    /// Callers first. The first stands for the invocation, which runs the globals' initialisers and then `main`.
    pub functions: Vec<Function>,
    /// Counter 0 counts invocations.
    pub counters: usize,
    /// Timer 0 is round the whole invocation.
    pub timers: usize,
}

#[derive(Debug, Default)]
pub struct Function {
    pub name: String,
    /// Of its name. `None` for a host's.
    pub place: Option<Place>,
    /// That of its body.
    pub counter: usize,
}

#[derive(Debug, Default)]
pub struct Node {
    /// `None` for the invocation.
    pub(super) statement: Option<StmtId>,
    /// `None` for a function's body.
    pub parent: Option<usize>,
    pub function: usize,
    /// The statement's first token. `None` for a block, and for a host's code.
    pub place: Option<Place>,
    /// Statements that always run together share one.
    pub counter: usize,
    /// The counter goes up here.
    pub(super) is_counted: bool,
    /// For a loop, its body's counter, which tells how often its test and its step run.
    pub iterations: Option<usize>,
    pub timer: Option<usize>,
    pub work: StatementWork,
    /// Those in its own expressions.
    pub calls: Vec<Call>,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub function: usize,
    pub depends: Variability,
    pub arguments: Arguments,
}

impl Flow {
    /// `None` if the stage is not understood, or runs nothing that the user wrote.
    pub fn new(unit: &Unit, muted: &[StmtId]) -> Option<Self> {
        let main = unit.tree.function_named("main").filter(|_| unit.is_understood())?;
        let mut flow = Self::of_statements(unit, main, muted);
        if flow.nodes.iter().all(|node| node.place.is_none()) {
            return None;
        }
        let jumps = flow.jumps(unit);
        flow.place_counters(unit, &jumps);
        let mut least = WORTH_TIMING;
        while flow.place_timers(unit, &jumps, least) > MOST_TIMERS {
            least *= 1.5;
        }
        Some(flow)
    }

    fn of_statements(unit: &Unit, main: SymbolId, muted: &[StmtId]) -> Self {
        let tree = &unit.tree;
        let mut callees = vec![Vec::new(); tree.statements.len()];
        let dependences = dependence::of_expressions(unit);
        for (expression, dependence) in tree.expressions.iter().zip(&dependences) {
            if let ExprKind::Call(Callee::Function(callee), ref arguments) = expression.kind {
                let arguments = Arguments::new(arguments.iter().map(|it| dependences[it.0].variability()));
                callees[expression.statement.0]
                    .push((callee, Call { function: 0, depends: dependence.variability(), arguments }));
            }
        }
        // By function, where `None` holds the globals' initialisers.
        let mut statements: FxHashMap<Option<SymbolId>, Vec<StmtId>> = FxHashMap::default();
        for (id, statement) in tree.all_statements() {
            let initialises = |it: &SymbolId| tree[*it].kind == SymbolKind::Global && tree[*it].initialiser.is_some();
            let runs = match statement.parent {
                Some(_) => tree.function_of(id).is_some(),
                None => !tree.declares_constants(id) && tree.variables(id).iter().any(initialises),
            };
            if runs && (muted.is_empty() || !tree.enclosing(id).any(|it| muted.contains(&it))) {
                statements.entry(tree.function_of(id)).or_default().push(id);
            }
        }
        let within = |function: Option<SymbolId>| statements.get(&function).map_or(&[][..], Vec::as_slice);
        let order = callers_first(|function| {
            let called = within(function).iter().flat_map(|id| &callees[id.0]).map(|call| call.0);
            called.chain(function.is_none().then_some(main)).collect()
        });
        let index: FxHashMap<_, _> = order.iter().enumerate().map(|(index, function)| (*function, index)).collect();

        let mut work = work::of_statements(unit, &dependences);
        let mut nodes = vec![Node {
            calls: vec![Call {
                function: index[&Some(main)],
                depends: Variability::Varying,
                arguments: Arguments::default(),
            }],
            ..Node::default()
        }];
        let mut node_of = FxHashMap::default();
        for (function, symbol) in order.iter().enumerate() {
            for &id in within(*symbol) {
                let statement = &tree[id];
                let first = statement.tokens.start;
                let is_shown = !matches!(statement.kind, StmtKind::Block(_) | StmtKind::Case);
                let called =
                    callees[id.0].iter().map(|(callee, call)| Call { function: index[&Some(*callee)], ..*call });
                node_of.insert(id, nodes.len());
                nodes.push(Node {
                    statement: Some(id),
                    parent: statement.parent.map_or(Some(0), |parent| node_of.get(&parent).copied()),
                    function,
                    place: if is_shown { unit.place_of(first..first + 1) } else { None },
                    work: std::mem::take(&mut work[id.0]),
                    // No driver takes recursion, and nothing here should follow it.
                    calls: called.filter(|call| call.function > function).collect(),
                    ..Node::default()
                });
            }
        }
        let describe = |symbol: &Option<SymbolId>| match symbol.map(|symbol| &tree[symbol]) {
            Some(it) => {
                Function { name: it.name.to_string(), place: unit.place_of(it.token..it.token + 1), counter: 0 }
            }
            None => Function::default(),
        };
        Self { nodes, functions: order.iter().map(describe).collect(), counters: 1, timers: 1 }
    }

    fn jumps(&self, unit: &Unit) -> Vec<Jumps> {
        let mut jumps = vec![Jumps::default(); self.nodes.len()];
        let mut discards = vec![false; self.functions.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let Some(statement) = node.statement else { continue };
            let own = &mut jumps[index];
            match unit.tree[statement].kind {
                StmtKind::Break => own.breaks = true,
                StmtKind::Continue => own.continues = true,
                StmtKind::Return(_) => own.returns = true,
                StmtKind::Discard => (own.returns, own.discards) = (true, true),
                StmtKind::Loop(_) => (own.breaks, own.continues) = (false, false),
                StmtKind::Switch { .. } => own.breaks = false,
                _ => {}
            }
            own.discards |= node.calls.iter().any(|call| discards[call.function]);
            discards[node.function] |= own.discards;
            let own = *own;
            if let Some(parent) = node.parent {
                jumps[parent].include(own);
            }
        }
        jumps
    }

    fn place_counters(&mut self, unit: &Unit, jumps: &[Jumps]) {
        // For each block, the counter that its next statement can share.
        let mut open: Vec<Option<usize>> = vec![None; self.nodes.len()];
        for index in 1..self.nodes.len() {
            let Node { statement: Some(id), parent, function, .. } = self.nodes[index] else { continue };
            let kind = &unit.tree[id].kind;
            let outer = unit.tree[id].parent.map(|outer| &unit.tree[outer].kind);
            let shared = match (parent, outer) {
                (None, _) => None,
                (Some(parent), Some(StmtKind::Block(_))) if !matches!(kind, StmtKind::Case) => open[parent],
                (Some(_), Some(StmtKind::If { .. })) => None,
                (Some(_), Some(StmtKind::Loop(parts))) if parts.body == id => None,
                (Some(parent), _) => Some(self.nodes[parent].counter),
            };
            let counter = shared.unwrap_or(self.counters);
            self.counters += usize::from(shared.is_none());
            (self.nodes[index].counter, self.nodes[index].is_counted) = (counter, shared.is_none());
            open[index] = Some(counter);
            let Some(parent) = parent else {
                self.functions[function].counter = counter;
                continue;
            };
            let is_plain = !jumps[index].leaves() && !jumps[index].discards && !matches!(kind, StmtKind::Case);
            open[parent] = is_plain.then_some(counter);
            if matches!(outer, Some(StmtKind::Loop(parts)) if parts.body == id) {
                self.nodes[parent].iterations = Some(counter);
            }
        }
    }

    /// Times each statement that holds at least this much work that no timer within it covers. Gives their number.
    fn place_timers(&mut self, unit: &Unit, jumps: &[Jumps], least: f64) -> usize {
        let mut untimed = vec![0.0; self.nodes.len()];
        let mut in_function = vec![0.0; self.functions.len()];
        // In a function that never gets a varying value, a timer would keep the compiler from working ahead.
        let mut varies = vec![false; self.functions.len()];
        for node in &self.nodes {
            let caller_varies = node.function == 0 || varies[node.function];
            node.calls
                .iter()
                .for_each(|call| varies[call.function] |= caller_varies && call.depends == Variability::Varying);
        }
        self.timers = 1;
        for (index, node) in self.nodes.iter_mut().enumerate().rev() {
            let Some(statement) = node.statement else { continue };
            let called: f64 =
                node.calls.iter().map(|call| in_function[call.function] * call.depends.remains(true, 1.0)).sum();
            let once = untimed[index] + called + node.work.at_most(true);
            let work = if node.iterations.is_some() { once * LIKELY_ITERATIONS } else { once };
            let is_timed = work >= least
                && node.place.is_some()
                && varies[node.function]
                && can_time(unit, statement, jumps[index]);
            node.timer = is_timed.then_some(self.timers);
            self.timers += usize::from(is_timed);
            let left = if is_timed { 0.0 } else { work.min(f64::from(f32::MAX)) };
            match node.parent {
                Some(parent) => untimed[parent] += left,
                None => in_function[node.function] = left,
            }
        }
        self.timers
    }
}

/// The ways in which a statement may end other than at its end.
#[derive(Clone, Copy, Default)]
struct Jumps {
    breaks: bool,
    continues: bool,
    returns: bool,
    /// Itself, or in a function that it calls.
    discards: bool,
}

impl Jumps {
    fn include(&mut self, part: Self) {
        self.breaks |= part.breaks;
        self.continues |= part.continues;
        self.returns |= part.returns;
        self.discards |= part.discards;
    }

    fn leaves(self) -> bool {
        self.breaks || self.continues || self.returns
    }
}

/// Every invocation that starts a timer must stop it.
fn can_time(unit: &Unit, statement: StmtId, jumps: Jumps) -> bool {
    let tree = &unit.tree;
    let Some(function) = tree.function_of(statement) else { return false };
    match tree[statement].kind {
        StmtKind::Return(value) => value.is_some() && can_pass(unit, &tree[function].ty),
        _ => !jumps.leaves() && !tree.starts_loop(statement) && !tree.declares_constants(statement),
    }
}

/// All that `None` leads to, each before those that it calls.
fn callers_first(callees: impl Fn(Option<SymbolId>) -> Vec<SymbolId>) -> Vec<Option<SymbolId>> {
    let (mut order, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    let mut path = vec![(None, callees(None))];
    while let Some((function, unvisited)) = path.last_mut() {
        match unvisited.pop() {
            Some(callee) if seen.insert(callee) => path.push((Some(callee), callees(Some(callee)))),
            Some(_) => {}
            None => {
                order.push(*function);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
