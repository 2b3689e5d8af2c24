//! One stage's code, preprocessed and parsed.

use super::{
    Expr, ExprKind, Language, Preprocessed, Span, StmtId, Symbol, SymbolId, SymbolKind, Token, TokenKind, Tree, parse,
};
use crate::plan::Stage;
use crate::source::{Diagnostic, Place};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::ops::Range;
use std::sync::OnceLock;

#[derive(Debug)]
pub struct Unit {
    pub stage: Stage,
    pub code: Preprocessed,
    pub tree: Tree,
    pub(super) spans: OnceLock<Vec<[Span; 2]>>,
    users_globals: OnceLock<FxHashSet<SmolStr>>,
    pub(super) reachable: OnceLock<FxHashSet<SymbolId>>,
}

impl Unit {
    pub fn parse(mut code: Preprocessed, language: &dyn Language, stage: Stage) -> Self {
        let tree = parse::parse(&code, language, stage);
        // No driver accepts these, and a `#` at the start of an emitted line would be a directive.
        let stray = code
            .tokens
            .iter()
            .find(|it| matches!(it.kind, TokenKind::Stray | TokenKind::Text) || it.text.starts_with('#'));
        let place =
            |token: &Token| code.sources.place(token.span).or_else(|| code.sources.place(code.outer_span(token)));
        let stray = stray.map(|token| super::errors::stray_error(&token.text, place(token)));
        let deep = tree.past_limit.map(|(at, limit, what)| {
            Diagnostic::error(format!("the code passes its limit of {limit} {what} here")).at(place(&code.tokens[at]))
        });
        code.diagnostics.extend(stray.into_iter().chain(deep));
        Self { stage, code, tree, spans: OnceLock::new(), users_globals: OnceLock::new(), reachable: OnceLock::new() }
    }

    /// Whether the tree can be trusted for rewriting.
    pub fn is_understood(&self) -> bool {
        self.tree.problems.is_empty()
    }

    /// A token's text. Empty past the end.
    pub fn text(&self, token: usize) -> &str {
        self.code.tokens.get(token).map_or("", |token| &token.text)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.code.tokens.iter().any(|token| token.is(word))
    }

    pub fn operator(&self, expression: &Expr) -> &str {
        match expression.kind {
            ExprKind::Prefix(_) => self.text(expression.tokens.start),
            ExprKind::Postfix(left) | ExprKind::Binary(left, _) | ExprKind::Assign(left, _) => {
                self.text(self.tree[left].tokens.end)
            }
            _ => "",
        }
    }

    /// Where a token stands in the user's running code, if it does.
    pub fn user_span(&self, token: usize) -> Option<Span> {
        let span = self.code.outer_span(self.code.tokens.get(token)?);
        self.code.sources.user_file(span).map(|_| span)
    }

    /// The user's code that a run of tokens comes from.
    pub fn span_of(&self, tokens: Range<usize>) -> Option<Span> {
        let first = tokens.clone().find_map(|token| self.user_span(token))?;
        Some(first.join(tokens.rev().find_map(|token| self.user_span(token))?))
    }

    pub fn place_of(&self, tokens: Range<usize>) -> Option<Place> {
        self.code.sources.place(self.span_of(tokens)?)
    }

    /// Where the user spelled a token, which may be in a `#define`.
    pub fn spelling(&self, token: usize) -> Option<Place> {
        self.code.sources.place(self.code.tokens.get(token)?.span)
    }

    pub fn is_users(&self, symbol: SymbolId) -> bool {
        self.user_span(self.tree[symbol].token).is_some()
    }

    /// Whether its declaration has a `[]` with no length in it.
    pub fn has_open_length(&self, variable: &Symbol) -> bool {
        let mut tokens = variable.specifier.clone().chain(variable.declarator.clone());
        tokens.any(|token| self.text(token) == "[" && self.text(token + 1) == "]")
    }

    /// The inputs that come from the mesh.
    pub fn attributes(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        self.tree.globals().filter(|(_, it)| self.stage == Stage::Vertex && it.kind == SymbolKind::Input)
    }

    /// The names that the user declares at the top level.
    pub fn users_globals(&self) -> &FxHashSet<SmolStr> {
        self.users_globals.get_or_init(|| {
            self.tree.globals().filter(|(id, _)| self.is_users(*id)).map(|(_, it)| it.name.clone()).collect()
        })
    }

    /// The innermost statement round a span.
    pub fn statement_at(&self, span: Span) -> Option<StmtId> {
        let holds = |tokens: &Range<usize>| self.span_of(tokens.clone()).is_some_and(|it| it.covers(span));
        let all = self.tree.all_statements().filter(|(_, statement)| holds(&statement.tokens));
        all.min_by_key(|(_, statement)| statement.tokens.len()).map(|(id, _)| id)
    }
}
