//! Expressions, by precedence climbing.

use super::*;

/// The most operators in one unbracketed chain. Drivers recurse over such chains.
const CHAIN_LIMIT: usize = 25 * NESTING_LIMIT;

pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "^^" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" => 7,
        "<" | ">" | "<=" | ">=" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Adds an expression that runs from `start` to here.
    pub(super) fn node(&mut self, start: usize, kind: ExprKind, ty: Type) -> ExprId {
        let id = ExprId(self.tree.expressions.len());
        let mut expression =
            Expr { kind, tokens: start..self.at, ty, value: None, parent: None, statement: self.statement_id() };
        expression.value = value::fold(&expression, &self.tree, &self.code.tokens);
        for operand in expression.operands() {
            self.tree[operand].parent = Some(id);
        }
        self.tree.expressions.push(expression);
        id
    }

    fn ty(&self, expression: ExprId) -> Type {
        self.tree[expression].ty.clone()
    }

    pub(super) fn expression(&mut self) -> ExprId {
        let start = self.at;
        let mut left = self.assignment();
        while self.eat(",") {
            let right = self.assignment();
            left = self.node(start, ExprKind::Comma(left, right), self.ty(right));
        }
        left
    }

    pub(super) fn initialiser(&mut self) -> ExprId {
        let start = self.at;
        if !self.eat("{") {
            return self.assignment();
        }
        let items = self.nested(|parser| parser.list("}"));
        self.node(start, ExprKind::List(items), Type::Unknown)
    }

    /// Reads `a, b` and the closing bracket.
    pub(super) fn list(&mut self, close: &str) -> Vec<ExprId> {
        let mut items = Vec::new();
        while self.text(0) != close {
            items.push(if close == "}" { self.initialiser() } else { self.assignment() });
            if !self.eat(",") {
                break;
            }
        }
        self.expect(close);
        items
    }

    fn assignment(&mut self) -> ExprId {
        self.nested(|parser| {
            let start = parser.at;
            let left = parser.binary(0);
            if parser.eat("?") {
                let then = parser.expression();
                parser.expect(":");
                let otherwise = parser.assignment();
                let ty =
                    parser.language.choice(&parser.tree[left].ty, &parser.tree[then].ty, &parser.tree[otherwise].ty);
                parser.node(start, ExprKind::Choice(left, then, otherwise), ty)
            } else if matches!(
                parser.text(0),
                "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>=" | "&=" | "|=" | "^="
            ) {
                parser.at += 1;
                let right = parser.assignment();
                parser.node(start, ExprKind::Assign(left, right), parser.ty(left))
            } else {
                left
            }
        })
    }

    fn binary(&mut self, lowest: u8) -> ExprId {
        let start = self.at;
        let mut left = self.unary();
        for _ in 0..CHAIN_LIMIT {
            let operator = self.text(0);
            let Some(level) = precedence(operator).filter(|level| *level >= lowest) else { return left };
            self.at += 1;
            let right = self.nested(|parser| parser.binary(level + 1));
            let ty = self.language.binary(operator, &self.tree[left].ty, &self.tree[right].ty);
            left = self.node(start, ExprKind::Binary(left, right), ty);
        }
        self.give_up(CHAIN_LIMIT, "operators in one chain");
        left
    }

    fn unary(&mut self) -> ExprId {
        let start = self.at;
        let operator = self.text(0);
        if matches!(operator, "+" | "-" | "!" | "~" | "++" | "--") {
            self.at += 1;
            let operand = self.nested(Self::unary);
            let ty = self.language.unary(operator, &self.tree[operand].ty);
            return self.node(start, ExprKind::Prefix(operand), ty);
        }
        if self.language.is_cg() && operator == "(" && self.text(2) == ")" && self.named_type(self.text(1)).is_some() {
            self.at += 1;
            let ty = self.type_name();
            self.at += 1;
            let operand = self.nested(Self::unary);
            return self.node(start, ExprKind::Cast(operand), ty);
        }
        let mut left = self.primary();
        for _ in 0..NESTING_LIMIT {
            left = if self.eat("++") || self.eat("--") {
                self.node(start, ExprKind::Postfix(left), self.ty(left))
            } else if self.eat("[") {
                let index = self.expression();
                self.expect("]");
                let ty = match &self.tree[left].ty {
                    Type::Array(element, _) => (**element).clone(),
                    other => self.language.index(other),
                };
                self.node(start, ExprKind::Index(left, index), ty)
            } else if self.eat(".") {
                self.member(start, left)
            } else {
                return left;
            };
        }
        self.give_up(NESTING_LIMIT, "levels of nesting");
        left
    }

    fn member(&mut self, start: usize, of: ExprId) -> ExprId {
        if !self.is_word(0) {
            self.problem("a member's name");
            return self.node(start, ExprKind::Member(of), Type::Unknown);
        }
        let (name, token) = (self.text(0), self.at);
        self.tree.roles[token] = Role::Member;
        self.at += 1;
        if self.eat("(") {
            let operands = [vec![of], self.list(")")].concat();
            let found = self.language.built_in(&format!(".{name}"), &self.types_of(&operands));
            return self.node(start, ExprKind::Method(operands), found.unwrap_or_default().0);
        }
        let ty = match &self.tree[of].ty {
            Type::Struct(symbol) => self.tree.field(*symbol, name).map_or(Type::Unknown, |field| {
                self.tree.roles[token] = Role::Symbol(field);
                self.tree[field].ty.clone()
            }),
            other => self.language.member(other, name),
        };
        self.node(start, ExprKind::Member(of), ty)
    }

    fn primary(&mut self) -> ExprId {
        let start = self.at;
        if self.eat("(") {
            let inner = self.expression();
            self.expect(")");
            return self.node(start, ExprKind::Bracketed(inner), self.ty(inner));
        }
        if let Some((ty, _)) = self.token(0).and_then(literal) {
            self.at += 1;
            return self.node(start, ExprKind::Literal, ty);
        }
        let name = self.text(0);
        let is_type = self.is_word(0) && self.named_type(name).is_some();
        let is_keyword =
            matches!(name, "if" | "else" | "for" | "while" | "do" | "return" | "break" | "continue" | "discard");
        if !self.is_word(0) || is_keyword || (is_type && !matches!(self.text(1), "(" | "[")) {
            self.problem("an expression");
            return self.node(start, ExprKind::Missing, Type::Unknown);
        } else if is_type {
            return self.constructor();
        } else if self.text(1) == "(" {
            return self.call();
        }
        let symbol =
            self.visible.get(name).and_then(|all| all.iter().rfind(|it| self.tree[**it].kind.is_variable())).copied();
        self.tree.roles[start] = symbol.map_or(Role::Free, Role::Symbol);
        self.at += 1;
        let ty = symbol.map_or_else(|| self.language.variable(name), |symbol| self.tree[symbol].ty.clone());
        self.node(start, ExprKind::Name(symbol), ty)
    }
}
