//! The places at which a trace records a step.

use super::values::{Base, Leaf, Target, leaves};
use crate::plan::Scalar;
use crate::rewrite::placement::{can_pass, is_discarded};
use crate::syntax::{Callee, ExprId, ExprKind, Loop, StmtId, StmtKind, SymbolId, SymbolKind, Type, Unit, builtins};
use rustc_hash::FxHashSet;
use std::ops::Range;

const BUILT_IN_INPUTS: [&str; 12] = [
    "gl_FragCoord",
    "gl_FrontFacing",
    "gl_PointCoord",
    "gl_VertexID",
    "gl_InstanceID",
    "gl_InvocationID",
    "gl_TessCoord",
    "gl_PrimitiveIDIn",
    "gl_GlobalInvocationID",
    "gl_LocalInvocationID",
    "gl_LocalInvocationIndex",
    "gl_WorkGroupID",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// An input or a uniform. It has a value, but is no step of the run.
    Given,
    /// An assignment, an initialiser, or what a call left in an `out` argument.
    Assign,
    /// It has no record of its own: the function's first one names it.
    Call(ExprId),
    /// A function starts, with its arguments.
    Enter,
    Return,
    /// The condition of an `if`, a `?:` or a `do`, or what a `switch` is on.
    Branch,
    /// A loop starts an iteration, or ends. Its two words are whether it goes on, and the iterations so far.
    Iteration,
    Break,
    Continue,
    Discard,
    /// A texture is read. Its values are the coordinate and the result.
    Read(ExprId),
    /// A part of the statement that is [looked into](Coverage::detail). It is no step of the run.
    Operand(ExprId),
}

/// Where the recording goes.
#[derive(Debug)]
pub(super) enum Spot {
    /// After the expression, whose value is kept in a variable of this type, if it is needed.
    After(ExprId, Option<Type>),
    NextDeclarator(SymbolId),
    BeforeStatement,
    AfterStatement,
    BlockStart(StmtId),
    MainStart,
    Condition(ExprId),
    /// In a loop's condition, or where none comes before each iteration, in its body.
    Iteration(Option<ExprId>, StmtId),
    /// A call's number is passed as an argument, and a `discard` is replaced whole.
    Elsewhere,
}

#[derive(Debug)]
pub struct Site {
    pub kind: StepKind,
    /// The code that it stands for.
    pub tokens: Range<usize>,
    pub statement: StmtId,
    pub function: Option<SymbolId>,
    /// Of its first record.
    pub number: usize,
    /// Its first words: one for each `[]` in its leaves' paths.
    pub indices: Vec<ExprId>,
    pub leaves: Vec<Leaf>,
    pub(super) spot: Spot,
}

impl Site {
    pub fn words(&self) -> usize {
        match self.kind {
            StepKind::Iteration => 2,
            _ => self.indices.len() + self.leaves.iter().map(|leaf| leaf.count).sum::<usize>(),
        }
    }

    pub fn records(&self) -> usize {
        self.words().div_ceil(3).max(1)
    }
}

/// What is recorded besides the steps that every trace has.
#[derive(Default)]
pub struct Coverage {
    /// Reads of flat textures.
    pub reads: bool,
    /// Statements of which every part is recorded.
    pub detail: Vec<StmtId>,
}

/// Every site of the user's code that can run. An inner one comes before one round it.
pub fn sites(unit: &Unit, coverage: &Coverage) -> Vec<Site> {
    let tree = &unit.tree;
    let is_traced = |function: &SymbolId| {
        tree[*function].kind == SymbolKind::Function
            && tree.body_of(*function).is_some_and(|body| unit.span_of(tree[body].tokens.clone()).is_some())
    };
    let functions = unit.reachable().iter().copied().filter(is_traced).collect();
    let mut finder = Finder { unit, coverage, functions, found: Vec::new(), next_number: 1 };
    finder.given();
    for (id, _) in tree.all_expressions() {
        if finder.runs(tree[id].statement) && !tree.ancestors(id).any(|it| unit.is_fixed(it)) {
            finder.expression(id);
        }
    }
    for (id, _) in tree.all_statements() {
        finder.statement(id);
    }
    finder.found
}

struct Finder<'a> {
    unit: &'a Unit,
    coverage: &'a Coverage,
    /// Those that run and that hold some of the user's code.
    functions: FxHashSet<SymbolId>,
    found: Vec<Site>,
    next_number: usize,
}

impl Finder<'_> {
    fn runs(&self, statement: StmtId) -> bool {
        self.unit.tree.function_of(statement).is_some_and(|function| self.functions.contains(&function))
    }

    fn add(&mut self, kind: StepKind, tokens: Range<usize>, statement: StmtId, spot: Spot, target: Target) {
        // A call by the host's code is no step, but tells which function the next one was called from.
        if self.unit.span_of(tokens.clone()).is_none() && !matches!(kind, StepKind::Call(_)) {
            return;
        }
        let (function, number) = (self.unit.tree.function_of(statement), self.next_number);
        let Target { indices, leaves } = target;
        let site = Site { kind, tokens, statement, function, number, indices, leaves, spot };
        self.next_number += site.records();
        self.found.push(site);
    }

    fn add_at(&mut self, kind: StepKind, expression: ExprId, spot: Spot, target: Target) {
        let expression = &self.unit.tree[expression];
        self.add(kind, expression.tokens.clone(), expression.statement, spot, target);
    }

    /// The inputs and uniforms that the user's running code names.
    fn given(&mut self) {
        let (unit, mut seen) = (self.unit, FxHashSet::default());
        for (id, expression) in unit.tree.all_expressions() {
            let ExprKind::Name(symbol) = expression.kind else { continue };
            let name = unit.text(expression.tokens.start);
            let base = match symbol {
                Some(symbol) if matches!(unit.tree[symbol].kind, SymbolKind::Uniform | SymbolKind::Input) => {
                    Base::Variable(symbol)
                }
                None if BUILT_IN_INPUTS.contains(&name) => Base::BuiltIn,
                _ => continue,
            };
            if self.runs(expression.statement) && unit.user_span(expression.tokens.start).is_some() && seen.insert(name)
            {
                let leaves = leaves(unit, &expression.ty, base, symbol, name);
                if !leaves.is_empty() {
                    self.add_at(StepKind::Given, id, Spot::MainStart, leaves.into());
                }
            }
        }
    }

    /// The value of an expression, which passes through a variable.
    fn held(&self, id: ExprId, ty: &Type) -> Option<(Spot, Target)> {
        let spot = Spot::After(id, Some(ty.clone()));
        can_pass(self.unit, ty).then(|| (spot, leaves(self.unit, ty, Base::Held, None, "").into()))
    }

    fn expression(&mut self, id: ExprId) {
        let (unit, tree) = (self.unit, &self.unit.tree);
        let expression = &tree[id];
        if matches!(expression.kind, ExprKind::Call(Callee::Function(it), _) if self.functions.contains(&it)) {
            self.add_at(StepKind::Call(id), id, Spot::Elsewhere, Target::default());
        }
        if self.coverage.reads {
            self.texture_read(id);
        }
        // A constant's value must stay constant.
        let is_constant = tree.declares_constants(expression.statement);
        if self.coverage.detail.contains(&expression.statement) && !is_constant {
            self.operand(id);
        }
        let keeps_value = !is_discarded(unit, id);
        if !keeps_value || can_pass(unit, &expression.ty) {
            for written in unit.targets(id) {
                let Some(target) = Target::written(unit, written) else { continue };
                let shown = if matches!(expression.kind, ExprKind::Call(..)) { written } else { id };
                let spot = Spot::After(id, keeps_value.then(|| expression.ty.clone()));
                self.add_at(StepKind::Assign, shown, spot, target);
            }
        }
        if let ExprKind::Choice(condition, ..) = expression.kind
            && !is_constant
        {
            self.condition(condition);
        }
    }

    fn texture_read(&mut self, id: ExprId) {
        let (unit, tree) = (self.unit, &self.unit.tree);
        let ExprKind::Call(Callee::Free, arguments) = &tree[id].kind else { return };
        let coordinate = match builtins::modern_name(unit.text(tree[id].tokens.start)) {
            "texture" | "textureLod" | "textureGrad" => Type::vec(2),
            "texelFetch" => Type::Vector(Scalar::Int, 2),
            _ => return,
        };
        if let [sampler, at, ..] = arguments[..]
            && matches!(&tree[sampler].ty, Type::Opaque(name) if name == "sampler2D")
            && let Some((spot, result)) = self.held(id, &Type::vec(4))
        {
            let mut both = leaves(unit, &coordinate, Base::Argument(at), None, "at");
            both.extend(result.leaves);
            self.add_at(StepKind::Read(id), id, spot, both.into());
        }
    }

    fn operand(&mut self, id: ExprId) {
        let (unit, expression) = (self.unit, &self.unit.tree[id]);
        let is_plain = matches!(expression.ty, Type::Vector(..) | Type::Matrix(..))
            && !matches!(expression.kind, ExprKind::Literal | ExprKind::List(_) | ExprKind::Comma(..));
        if is_plain
            && unit.writer_of(id).is_none()
            && !is_discarded(unit, id)
            && !unit.depends_on_order(id)
            && let Some((spot, target)) = self.held(id, &expression.ty)
        {
            self.add_at(StepKind::Operand(id), id, spot, target);
        }
    }

    fn condition(&mut self, condition: ExprId) {
        let outcome = leaves(self.unit, &Type::BOOL, Base::Held, None, "");
        self.add_at(StepKind::Branch, condition, Spot::Condition(condition), outcome.into());
    }

    fn statement(&mut self, id: StmtId) {
        let tree = &self.unit.tree;
        let tokens = tree[id].tokens.clone();
        match &tree[id].kind {
            &StmtKind::Function { symbol, body: Some(body) } if self.functions.contains(&symbol) => {
                self.entry(symbol, body);
            }
            StmtKind::Declaration { variables, .. } if tree[id].parent.is_none() || self.runs(id) => {
                variables.iter().for_each(|variable| self.initialiser(*variable, variables.last() == Some(variable)));
            }
            _ if !self.runs(id) => {}
            &StmtKind::If { condition, .. } => self.condition(condition),
            StmtKind::Loop(parts) => self.iterations(id, parts),
            &StmtKind::Switch { on, .. } => {
                if let Some((spot, target)) = self.held(on, &tree[on].ty) {
                    self.add_at(StepKind::Branch, on, spot, target);
                }
            }
            StmtKind::Return(value) => {
                let held = value.zip(tree.function_of(id)).and_then(|(it, function)| self.held(it, &tree[function].ty));
                let (spot, target) = held.unwrap_or((Spot::BeforeStatement, Target::default()));
                self.add(StepKind::Return, tokens, id, spot, target);
            }
            StmtKind::Break => self.add(StepKind::Break, tokens, id, Spot::BeforeStatement, Target::default()),
            StmtKind::Continue => self.add(StepKind::Continue, tokens, id, Spot::BeforeStatement, Target::default()),
            StmtKind::Discard => self.add(StepKind::Discard, tokens, id, Spot::Elsewhere, Target::default()),
            _ => {}
        }
    }

    fn variable(&self, id: SymbolId) -> Vec<Leaf> {
        let symbol = &self.unit.tree[id];
        leaves(self.unit, &symbol.ty, Base::Variable(id), Some(id), &symbol.name)
    }

    fn entry(&mut self, function: SymbolId, body: StmtId) {
        let (unit, tree) = (self.unit, &self.unit.tree);
        let is_passed_in = |parameter: &&SymbolId| {
            let symbol = &tree[**parameter];
            !symbol.name.is_empty() && matches!(symbol.kind, SymbolKind::Parameter { reads: true, .. })
        };
        let arguments: Vec<_> =
            tree[function].members.iter().filter(is_passed_in).flat_map(|it| self.variable(*it)).collect();
        // The function may be the host's, with only its body the user's.
        let mut candidates = [tree[function].token].into_iter().chain(tree[body].tokens.clone());
        if let Some(token) = candidates.find(|token| unit.user_span(*token).is_some()) {
            self.add(StepKind::Enter, token..token + 1, body, Spot::BlockStart(body), arguments.into());
        }
    }

    fn initialiser(&mut self, id: SymbolId, is_last: bool) {
        let (unit, symbol) = (self.unit, &self.unit.tree[id]);
        let can_follow = !symbol.constant && !matches!(symbol.ty, Type::Array(..) | Type::Unknown);
        let starts_loop = unit.tree.starts_loop(symbol.statement);
        let spot = match symbol.kind {
            _ if symbol.initialiser.is_none() => return,
            SymbolKind::Global if unit.reachable().contains(&id) => Spot::MainStart,
            SymbolKind::Local if can_follow && (starts_loop || !is_last) => Spot::NextDeclarator(id),
            SymbolKind::Local if !starts_loop => Spot::AfterStatement,
            _ => return,
        };
        let mut leaves = self.variable(id);
        if leaves.is_empty() {
            leaves.push(Leaf::unrecorded(Some(id), &symbol.name, String::new()));
        }
        self.add(StepKind::Assign, symbol.declarator.clone(), symbol.statement, spot, leaves.into());
    }

    fn iterations(&mut self, id: StmtId, parts: &Loop) {
        let tree = &self.unit.tree;
        let keyword = tree[id].tokens.start;
        let (before, after) =
            if self.unit.text(keyword) == "do" { (None, parts.condition) } else { (parts.condition, None) };
        let tokens = before.map_or(keyword..keyword + 1, |condition| tree[condition].tokens.clone());
        self.add(StepKind::Iteration, tokens, id, Spot::Iteration(before, parts.body), Target::default());
        if let Some(condition) = after {
            self.condition(condition);
        }
    }
}
