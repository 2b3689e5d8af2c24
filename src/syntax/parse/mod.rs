//! A recursive-descent parser that resolves names and types as it goes, since both languages
//! declare before use. It always makes progress, and finds its feet again at `;` and `}`.

mod calls;
mod declaration;
mod expression;
mod statement;
mod value;

pub(super) use expression::precedence;
pub(super) use value::literal;

use super::tree::*;
use super::{NESTING_LIMIT, Preprocessed, Token, Type};
use crate::plan::Stage;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// What differs between GLSL and Cg. `Type::Unknown` is always a safe answer.
pub trait Language: Sync {
    /// Allows casts, semantics, default arguments and `[attributes]`.
    fn is_cg(&self) -> bool;
    fn type_named(&self, word: &str) -> Option<Type>;
    fn is_qualifier(&self, word: &str) -> bool;
    fn variable(&self, name: &str) -> Type;
    fn unary(&self, operator: &str, operand: &Type) -> Type;
    fn binary(&self, operator: &str, left: &Type, right: &Type) -> Type;
    fn choice(&self, condition: &Type, then: &Type, otherwise: &Type) -> Type;
    /// A swizzle.
    fn member(&self, of: &Type, name: &str) -> Type;
    /// An element of a vector or a matrix.
    fn index(&self, of: &Type) -> Type;
    /// The result of a built-in that takes these arguments, and the cost of converting them.
    /// A method's name starts with a dot, and its object is the first argument.
    fn built_in(&self, name: &str, arguments: &[Type]) -> Option<(Type, u32)>;
    /// The cost of an implicit conversion: 0 for the same type.
    fn conversion(&self, from: &Type, to: &Type) -> Option<u32>;
}

pub(super) fn parse(code: &Preprocessed, language: &dyn Language, stage: Stage) -> Tree {
    let tree = Tree { is_cg: language.is_cg(), roles: vec![Role::None; code.tokens.len()], ..Default::default() };
    let mut parser = Parser {
        code,
        language,
        stage,
        tree,
        at: 0,
        depth: 0,
        current: None,
        visible: FxHashMap::default(),
        declared: Vec::new(),
    };
    while !parser.ended() {
        let before = parser.at;
        parser.item();
        parser.at = parser.at.max(before + 1);
    }
    parser.close_scope(0);
    parser.tree
}

struct Parser<'a> {
    code: &'a Preprocessed,
    language: &'a dyn Language,
    stage: Stage,
    tree: Tree,
    at: usize,
    depth: usize,
    current: Option<StmtId>,
    /// For each name, the symbols in scope, innermost last.
    visible: FxHashMap<SmolStr, Vec<SymbolId>>,
    /// The symbols in scope, in order of declaration.
    declared: Vec<SymbolId>,
}

impl<'a> Parser<'a> {
    fn ended(&self) -> bool {
        self.at >= self.code.tokens.len()
    }

    fn token(&self, ahead: usize) -> Option<&'a Token> {
        self.code.tokens.get(self.at + ahead)
    }

    fn text(&self, ahead: usize) -> &'a str {
        self.token(ahead).map_or("", |token| &token.text)
    }

    fn is_word(&self, ahead: usize) -> bool {
        self.token(ahead).is_some_and(Token::is_word)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.text(0) == text;
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> bool {
        let found = self.eat(text);
        if !found {
            self.problem(&format!("`{text}`"));
        }
        found
    }

    fn problem(&mut self, wanted: &str) {
        if self.tree.problems.last().is_none_or(|(at, _)| *at != self.at) {
            self.tree.problems.push((self.at, wanted.into()));
        }
    }

    /// Passes a bracketed group, if one starts here.
    fn skip_group(&mut self, open: &str, close: &str) {
        let mut depth = usize::from(self.eat(open));
        while depth > 0 && !self.ended() && self.text(0) != ";" {
            depth = depth + usize::from(self.text(0) == open) - usize::from(self.text(0) == close);
            self.at += 1;
        }
        if depth > 0 {
            self.problem(&format!("`{close}`"));
        }
    }

    /// Runs `inner` one level deeper. Past the limit, the rest of the text is given up.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            self.give_up(NESTING_LIMIT, "levels of nesting");
        }
        let result = inner(self);
        self.depth -= 1;
        result
    }

    fn give_up(&mut self, limit: usize, what: &'static str) {
        if !self.ended() {
            self.tree.past_limit = Some((self.at, limit, what));
            self.problem("less nesting");
            self.at = self.code.tokens.len();
        }
    }

    fn begin(&mut self) -> StmtId {
        let id = StmtId(self.tree.statements.len());
        let item = self.current.map_or(id, |parent| self.tree[parent].item);
        self.tree.statements.push(Stmt { kind: StmtKind::Other, tokens: self.at..self.at, parent: self.current, item });
        self.current = Some(id);
        id
    }

    fn finish(&mut self, id: StmtId, kind: StmtKind) -> StmtId {
        self.tree[id].kind = kind;
        self.tree[id].tokens.end = self.at;
        self.current = self.tree[id].parent;
        id
    }

    /// Expressions and symbols are only ever made within a statement.
    fn statement_id(&self) -> StmtId {
        self.current.unwrap_or(StmtId(0))
    }

    fn look_up(&self, name: &str) -> Option<SymbolId> {
        self.visible.get(name)?.last().copied()
    }

    fn bring_into_scope(&mut self, symbol: SymbolId) {
        self.visible.entry(self.tree[symbol].name.clone()).or_default().push(symbol);
        self.declared.push(symbol);
    }

    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.declared.len();
        let result = inner(self);
        self.close_scope(mark);
        result
    }

    fn close_scope(&mut self, mark: usize) {
        for symbol in self.declared.split_off(mark) {
            self.tree[symbol].scope_end = self.at;
            self.visible.get_mut(&self.tree[symbol].name).and_then(Vec::pop);
        }
    }

    fn is_users(&self, token: usize) -> bool {
        self.code.sources.user_file(self.code.outer_span(&self.code.tokens[token])).is_some()
    }
}
