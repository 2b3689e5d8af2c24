//! The syntax tree, in arenas, so that nothing need recurse over it.
//!
//! An expression comes after its operands, and a statement before its parts. Ranges count tokens.

use super::Type;
use smol_str::SmolStr;
use std::ops::{Index, IndexMut, Range};

#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub is_cg: bool,
    pub expressions: Vec<Expr>,
    pub statements: Vec<Stmt>,
    pub symbols: Vec<Symbol>,
    /// For each token.
    pub roles: Vec<Role>,
    /// Where the parser could not follow, and what it wanted there.
    pub problems: Vec<(usize, String)>,
    /// The token at which a limit was passed, with the limit and what it counts.
    pub past_limit: Option<(usize, usize, &'static str)>,
}

macro_rules! arena {
    ($id:ident, $item:ident, $field:ident, $all:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub usize);

        impl Index<$id> for Tree {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0]
            }
        }

        impl IndexMut<$id> for Tree {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0]
            }
        }

        impl Tree {
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = ($id, &$item)> {
                self.$field.iter().enumerate().map(|(at, item)| ($id(at), item))
            }
        }
    };
}

arena!(ExprId, Expr, expressions, all_expressions);
arena!(StmtId, Stmt, statements, all_statements);
arena!(SymbolId, Symbol, symbols, all_symbols);

/// What a word names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    None,
    Symbol(SymbolId),
    /// A variable or function that nothing declares: a built-in, or a mistake.
    Free,
    /// A swizzle, or a member of something unknown.
    Member,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub tokens: Range<usize>,
    pub ty: Type,
    /// The value of a scalar that is plainly constant.
    pub value: Option<f64>,
    pub parent: Option<ExprId>,
    /// The innermost statement that holds it.
    pub statement: StmtId,
}

/// An operator is the token after the left operand, or for a prefix the first token.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal,
    Name(Option<SymbolId>),
    Bracketed(ExprId),
    Prefix(ExprId),
    Postfix(ExprId),
    Binary(ExprId, ExprId),
    Assign(ExprId, ExprId),
    Comma(ExprId, ExprId),
    Choice(ExprId, ExprId, ExprId),
    Call(Callee, Vec<ExprId>),
    /// The member's name is the last token.
    Member(ExprId),
    /// `a.length()`, or in Cg `t.Sample(s, uv)`. The object comes first.
    Method(Vec<ExprId>),
    Index(ExprId, ExprId),
    /// `{a, b}`
    List(Vec<ExprId>),
    /// Cg's `(type) a`
    Cast(ExprId),
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// Of the call's own type.
    Constructor,
    Function(SymbolId),
    /// A built-in or an unknown function. Its name is the first token.
    Free,
}

impl Expr {
    /// In source order.
    pub fn operands(&self) -> Vec<ExprId> {
        use ExprKind::*;
        match &self.kind {
            Literal | Name(_) | Missing => Vec::new(),
            Bracketed(a) | Prefix(a) | Postfix(a) | Member(a) | Cast(a) => vec![*a],
            Binary(a, b) | Assign(a, b) | Comma(a, b) | Index(a, b) => vec![*a, *b],
            Choice(a, b, c) => vec![*a, *b, *c],
            Call(_, all) | Method(all) | List(all) => all.clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub tokens: Range<usize>,
    /// `None` at the top level.
    pub parent: Option<StmtId>,
    /// The top-level statement that holds it, or itself.
    pub item: StmtId,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Block(Vec<StmtId>),
    /// Variables, a struct or an interface block.
    Declaration {
        qualifiers: Range<usize>,
        variables: Vec<SymbolId>,
    },
    /// A prototype has no body.
    Function {
        symbol: SymbolId,
        body: Option<StmtId>,
    },
    Expression(ExprId),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Loop(Loop),
    Switch {
        on: ExprId,
        body: StmtId,
    },
    Case,
    Return(Option<ExprId>),
    Break,
    Continue,
    Discard,
    Precision,
    /// Empty, qualifiers alone, or not understood.
    Other,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub start: Option<StmtId>,
    /// Where the condition declares a variable, its initialiser.
    pub condition: Option<ExprId>,
    /// The `go` of `while (bool go = ...)`.
    pub declared: Option<SymbolId>,
    pub step: Option<ExprId>,
    pub body: StmtId,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: SmolStr,
    pub kind: SymbolKind,
    /// For a function, what it returns.
    pub ty: Type,
    pub constant: bool,
    /// Its name in the declaration; for a function, in the definition if there is one.
    pub token: usize,
    /// From the name to the end of the initialiser.
    pub declarator: Range<usize>,
    /// The qualifiers and the type before it.
    pub specifier: Range<usize>,
    pub statement: StmtId,
    /// The first token at which it is out of scope.
    pub scope_end: usize,
    pub initialiser: Option<ExprId>,
    /// A function's parameters, or a struct's fields.
    pub members: Vec<SymbolId>,
    /// Cg's `: TEXCOORD0`.
    pub semantic: Option<SmolStr>,
}

impl Symbol {
    /// Whether any function may write to it.
    pub fn is_shared(&self) -> bool {
        matches!(self.kind, SymbolKind::Global | SymbolKind::Output) && !self.constant
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Local,
    Global,
    Uniform,
    /// A stage's input: an attribute, or a varying in a fragment shader.
    Input,
    Output,
    /// Of a storage buffer, or of a block with no instance name.
    BlockMember,
    Parameter {
        reads: bool,
        writes: bool,
    },
    Field,
    Function,
    Struct,
    /// The type of an interface block.
    Block,
}

impl SymbolKind {
    pub fn is_variable(self) -> bool {
        !matches!(self, Self::Field | Self::Function | Self::Struct | Self::Block)
    }
}

impl Tree {
    /// The expression and those that hold it, innermost first.
    pub fn ancestors(&self, expression: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(expression), |id| self[*id].parent)
    }

    /// The statement and those that hold it, innermost first.
    pub fn enclosing(&self, statement: StmtId) -> impl Iterator<Item = StmtId> {
        std::iter::successors(Some(statement), |id| self[*id].parent)
    }

    /// The expression and everything in it.
    pub fn descendants(&self, expression: ExprId) -> impl Iterator<Item = ExprId> {
        let start = self[expression].tokens.start;
        (0..=expression.0).rev().map(ExprId).take_while(move |id| self[*id].tokens.start >= start)
    }

    /// Whether a statement is the first clause of a `for`.
    pub fn starts_loop(&self, statement: StmtId) -> bool {
        self[statement]
            .parent
            .is_some_and(|it| matches!(&self[it].kind, StmtKind::Loop(parts) if parts.start == Some(statement)))
    }

    /// The function whose body holds a statement.
    pub fn function_of(&self, statement: StmtId) -> Option<SymbolId> {
        match self[self[statement].item].kind {
            StmtKind::Function { symbol, .. } if self[statement].parent.is_some() => Some(symbol),
            _ => None,
        }
    }

    pub fn body_of(&self, function: SymbolId) -> Option<StmtId> {
        match self[self[function].statement].kind {
            StmtKind::Function { body, .. } => body,
            _ => None,
        }
    }

    /// Top-level symbols: not fields, parameters or locals.
    pub fn globals(&self) -> impl DoubleEndedIterator<Item = (SymbolId, &Symbol)> {
        self.all_symbols().filter(|(_, symbol)| self.is_global(symbol))
    }

    /// Whether it is one of the [`globals`](Self::globals).
    pub fn is_global(&self, symbol: &Symbol) -> bool {
        self[symbol.statement].parent.is_none()
            && !matches!(symbol.kind, SymbolKind::Field | SymbolKind::Parameter { .. })
    }

    /// The last function of this name that has a body.
    pub fn function_named(&self, name: &str) -> Option<SymbolId> {
        let defined = |(id, symbol): &(SymbolId, &Symbol)| {
            symbol.kind == SymbolKind::Function && symbol.name == name && self.body_of(*id).is_some()
        };
        self.all_symbols().rev().find(defined).map(|(id, _)| id)
    }

    /// The variables that a statement declares.
    pub fn variables(&self, statement: StmtId) -> &[SymbolId] {
        match &self[statement].kind {
            StmtKind::Declaration { variables, .. } => variables,
            _ => &[],
        }
    }

    pub fn declares(&self, statement: StmtId, kind: SymbolKind) -> bool {
        self.variables(statement).iter().any(|variable| self[*variable].kind == kind)
    }

    pub fn declares_constants(&self, statement: StmtId) -> bool {
        self.variables(statement).first().is_some_and(|variable| self[*variable].constant)
    }

    pub fn field(&self, of: SymbolId, name: &str) -> Option<SymbolId> {
        self[of].members.iter().copied().find(|field| self[*field].name == name)
    }

    /// The variable that `a.b[i].c` is part of.
    pub fn root(&self, mut expression: ExprId) -> ExprId {
        while let ExprKind::Member(inner) | ExprKind::Index(inner, _) | ExprKind::Bracketed(inner) =
            self[expression].kind
        {
            expression = inner;
        }
        expression
    }

    pub fn root_symbol(&self, expression: ExprId) -> Option<SymbolId> {
        match self[self.root(expression)].kind {
            ExprKind::Name(symbol) => symbol,
            _ => None,
        }
    }

    /// A type's name, as the user wrote it.
    pub fn type_name(&self, ty: &Type) -> String {
        let glsl = |ty: &Type| ty.spell(&|symbol| self[symbol].name.to_string());
        let element = match ty.element() {
            Type::Vector(scalar, size @ 2..) if self.is_cg => format!("{}{size}", glsl(&Type::Vector(*scalar, 1))),
            Type::Matrix(rows, columns) if self.is_cg => format!("float{rows}x{columns}"),
            _ => return glsl(ty),
        };
        glsl(ty).replacen(&glsl(ty.element()), &element, 1)
    }
}
