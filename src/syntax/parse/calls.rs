//! Calls, and the choice among overloads.

use super::*;
use crate::syntax::builtins;

impl Parser<'_> {
    pub(super) fn types_of(&self, expressions: &[ExprId]) -> Vec<Type> {
        expressions.iter().map(|expression| self.tree[*expression].ty.clone()).collect()
    }

    fn arguments(&mut self) -> Vec<ExprId> {
        if !self.expect("(") {
            return Vec::new();
        }
        if self.text(1) == ")" {
            self.eat("void");
        }
        self.list(")")
    }

    pub(super) fn constructor(&mut self) -> ExprId {
        let start = self.at;
        let element = self.type_name();
        let mut ty = self.array_of(element);
        let arguments = self.arguments();
        if let Type::Array(_, length @ None) = &mut ty {
            *length = Some(arguments.len() as u32);
        }
        self.node(start, ExprKind::Call(Callee::Constructor, arguments), ty)
    }

    /// The functions of this name that are in scope, latest first.
    pub(super) fn overloads(&self, name: &str) -> Vec<SymbolId> {
        let all = self.visible.get(name).into_iter().flatten().rev().copied();
        all.filter(|symbol| self.tree[*symbol].kind == SymbolKind::Function).collect()
    }

    pub(super) fn call(&mut self) -> ExprId {
        let (start, name) = (self.at, self.text(0));
        self.at += 1;
        let arguments = self.arguments();
        let types = self.types_of(&arguments);
        let overloads = self.overloads(name);
        let fitting = overloads.iter().filter_map(|function| Some((*function, self.cost(*function, &types)?)));
        let best = fitting.min_by_key(|(_, cost)| *cost);
        let known = !types.contains(&Type::Unknown);
        let (callee, ty) = match (best, self.language.built_in(name, &types)) {
            (Some((_, cost)), Some((ty, lower))) if lower < cost => (Callee::Free, ty),
            // With an unknown argument the overload is a guess, and so would its type be.
            (Some((function, _)), _) if known || overloads.len() == 1 => {
                (Callee::Function(function), self.tree[function].ty.clone())
            }
            (Some((function, _)), _) => (Callee::Function(function), Type::Unknown),
            (None, Some((ty, _))) => (Callee::Free, ty),
            // No overload fits, and with an unknown argument the built-in still may.
            (None, None) if !known && builtins::function(name).is_some() => (Callee::Free, Type::Unknown),
            (None, None) => (overloads.first().copied().map_or(Callee::Free, Callee::Function), Type::Unknown),
        };
        self.tree.roles[start] =
            if let Callee::Function(function) = callee { Role::Symbol(function) } else { Role::Free };
        self.node(start, ExprKind::Call(callee, arguments), ty)
    }

    fn cost(&self, function: SymbolId, arguments: &[Type]) -> Option<u32> {
        let parameters = &self.tree[function].members;
        let defaulted = parameters.get(arguments.len()..)?.iter().all(|it| self.tree[*it].initialiser.is_some());
        let costs =
            parameters.iter().zip(arguments).map(|(parameter, given)| match (given, &self.tree[*parameter].ty) {
                (Type::Unknown, _) | (_, Type::Unknown) => Some(0),
                (Type::Array(given, None), Type::Array(wanted, _))
                | (Type::Array(given, _), Type::Array(wanted, None)) => (given == wanted).then_some(0),
                (given, wanted) => self.language.conversion(given, wanted),
            });
        costs.sum::<Option<u32>>().filter(|_| defaulted)
    }
}
