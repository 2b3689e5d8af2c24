//! What code writes, calls and needs constant.

use super::{Callee, ExprId, ExprKind, Role, StmtId, StmtKind, Symbol, SymbolId, SymbolKind, Type, Unit, builtins};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

impl Unit {
    /// The operands that this expression itself writes to.
    pub fn targets(&self, expression: ExprId) -> Vec<ExprId> {
        let expression = &self.tree[expression];
        let written = |arguments: &[ExprId], writes: &dyn Fn(usize) -> bool| {
            arguments.iter().enumerate().filter(|(at, _)| writes(*at)).map(|(_, argument)| *argument).collect()
        };
        match &expression.kind {
            ExprKind::Assign(target, _) | ExprKind::Postfix(target) => vec![*target],
            ExprKind::Prefix(target) if matches!(self.operator(expression), "++" | "--") => vec![*target],
            ExprKind::Call(Callee::Function(function), arguments) => written(arguments, &|at| {
                let parameter = self.tree[*function].members.get(at);
                parameter.is_some_and(|it| matches!(self.tree[*it].kind, SymbolKind::Parameter { writes: true, .. }))
            }),
            ExprKind::Call(Callee::Free, arguments) => {
                let function = builtins::function(self.text(expression.tokens.start));
                written(arguments, &|at| function.is_some_and(|it| it.writes(at)))
            }
            _ => Vec::new(),
        }
    }

    /// Each write, as the expression that writes and what it writes to.
    pub fn writes(&self) -> impl Iterator<Item = (ExprId, ExprId)> {
        self.tree
            .all_expressions()
            .flat_map(|(writer, _)| self.targets(writer).into_iter().map(move |target| (writer, target)))
    }

    /// The expression that writes to this one, or to a part of it.
    pub fn writer_of(&self, expression: ExprId) -> Option<ExprId> {
        let mut target = expression;
        loop {
            let parent = self.tree[target].parent?;
            match self.tree[parent].kind {
                ExprKind::Member(base) | ExprKind::Index(base, _) | ExprKind::Bracketed(base) if base == target => {
                    target = parent
                }
                _ => return self.targets(parent).contains(&target).then_some(parent),
            }
        }
    }

    /// Whether evaluating it once more changes nothing, as far as its own text shows.
    pub fn is_pure(&self, expression: ExprId) -> bool {
        let calls = |id: ExprId| match self.tree[id].kind {
            ExprKind::Call(Callee::Function(_), _) => true,
            ExprKind::Call(Callee::Free, _) => self.text(self.tree[id].tokens.start).starts_with("imageAtomic"),
            _ => false,
        };
        self.tree.descendants(expression).all(|id| !calls(id) && self.targets(id).is_empty())
    }

    /// The variables that its own text writes to.
    fn written_in(&self, expression: ExprId) -> impl Iterator<Item = SymbolId> {
        self.tree.descendants(expression).flat_map(|it| self.targets(it)).filter_map(|it| self.tree.root_symbol(it))
    }

    /// The variables that evaluating it may change, itself or through the functions that it calls.
    pub fn changed_by(&self, expression: ExprId) -> BTreeSet<SymbolId> {
        let tree = &self.tree;
        let called = self.needed_by(tree.descendants(expression).filter_map(|id| match tree[id].kind {
            ExprKind::Call(Callee::Function(function), _) => Some(tree[function].statement),
            _ => None,
        }));
        let in_callees = (!called.is_empty()).then(|| self.writes()).into_iter().flatten();
        let in_callees = in_callees
            .filter(|(writer, _)| tree.function_of(tree[*writer].statement).is_some_and(|it| called.contains(&it)))
            .filter_map(|(_, target)| tree.root_symbol(target).filter(|symbol| tree[*symbol].is_shared()));
        self.written_in(expression).chain(in_callees).collect()
    }

    /// Whether it reads a variable that a later operand writes, as `g` does in `vec2(g, g += 1.0)`, or in
    /// `vec2(g, next())` where `next` changes it. Drivers differ on which comes first.
    pub fn depends_on_order(&self, expression: ExprId) -> bool {
        let tree = &self.tree;
        let names = tree.descendants(expression).filter_map(|id| match tree[id].kind {
            ExprKind::Name(symbol) => symbol,
            _ => None,
        });
        let read: FxHashSet<SymbolId> = names.collect();
        // Following calls costs a walk over all the code, and no function can change a local.
        let calls_matter = read.iter().any(|symbol| tree[*symbol].is_shared());
        let changes_it = |operand: ExprId| {
            self.written_in(operand).any(|symbol| read.contains(&symbol))
                || (calls_matter && self.changed_by(operand).iter().any(|symbol| read.contains(symbol)))
        };
        let is_ordered = |id: ExprId| {
            matches!(tree[id].kind, ExprKind::Comma(..) | ExprKind::Choice(..))
                || matches!(self.operator(&tree[id]), "&&" | "||")
        };
        let operands =
            tree.ancestors(expression).skip(1).filter(|it| !is_ordered(*it)).flat_map(|it| tree[it].operands());
        operands.filter(|it| tree[*it].tokens.start >= tree[expression].tokens.end).any(changes_it)
    }

    /// The symbols that these top-level statements name, directly or through others.
    pub fn needed_by(&self, items: impl IntoIterator<Item = StmtId>) -> FxHashSet<SymbolId> {
        let mut pending: Vec<StmtId> = items.into_iter().collect();
        let mut seen: FxHashSet<StmtId> = pending.iter().copied().collect();
        let mut needed = FxHashSet::default();
        while let Some(item) = pending.pop() {
            for token in self.tree[item].tokens.clone() {
                let Role::Symbol(symbol) = self.tree.roles[token] else { continue };
                let home = self.tree[self.tree[symbol].statement].item;
                let declares = token == self.tree[symbol].token && self.tree[symbol].kind != SymbolKind::Function;
                if !declares && needed.insert(symbol) && seen.insert(home) {
                    pending.push(home);
                }
            }
        }
        needed
    }

    /// The symbols that `main` and the user's global initialisers use, directly or through others.
    pub fn reachable(&self) -> &FxHashSet<SymbolId> {
        self.reachable.get_or_init(|| {
            let runs =
                |(id, it): &(SymbolId, &Symbol)| it.kind == SymbolKind::Global && !it.constant && self.is_users(*id);
            let roots = self.tree.globals().filter(runs).map(|(id, _)| id).chain(self.tree.function_named("main"));
            self.needed_by(roots.map(|root| self.tree[root].statement))
        })
    }

    /// Whether the language wants this very expression to be constant, or otherwise left as written.
    /// The same then holds for everything in it. A `const`'s initialiser is left to the caller.
    pub fn is_fixed(&self, id: ExprId) -> bool {
        let expression = &self.tree[id];
        let Some(parent) = expression.parent else {
            let initialises = |symbol: &SymbolId| {
                self.tree[*symbol].initialiser == Some(id) && self.tree[*symbol].kind != SymbolKind::Uniform
            };
            let measures = self.text(expression.tokens.start.wrapping_sub(1)) == "[";
            return measures
                || match &self.tree[expression.statement].kind {
                    StmtKind::Declaration { variables, .. } => !variables.iter().any(initialises),
                    kind => matches!(kind, StmtKind::Case | StmtKind::Function { .. }),
                };
        };
        match &self.tree[parent].kind {
            ExprKind::Index(base, index) if *index == id => {
                let kind = self.tree.root_symbol(*base).map(|symbol| self.tree[symbol].kind);
                match &self.tree[*base].ty {
                    Type::Array(element, length) => {
                        length.is_none()
                            || matches!(**element, Type::Opaque(_))
                            || kind == Some(SymbolKind::Output)
                            || self.is_block(element)
                    }
                    _ => false,
                }
            }
            ExprKind::Call(Callee::Free, arguments) => {
                let function = builtins::function(self.text(self.tree[parent].tokens.start));
                function
                    .zip(arguments.iter().position(|it| *it == id))
                    .is_some_and(|(function, at)| function.needs_as_written(at))
            }
            ExprKind::Method(_) => true,
            _ => false,
        }
    }

    /// An interface block is not a value: only its members are.
    pub fn is_block(&self, ty: &Type) -> bool {
        matches!(ty.element(), Type::Struct(symbol) if self.tree[*symbol].kind == SymbolKind::Block)
    }
}
