//! Where a probe's recording goes, so that it reads the right value and disturbs nothing.

use crate::syntax::{ExprId, ExprKind, StmtId, StmtKind, SymbolId, SymbolKind, Type, Unit};

/// One moment at which a value is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tap {
    /// Its value; or if it is written to, its new value.
    Expression(ExprId),
    /// A variable's first value. For a stage's output, its last.
    Declared(SymbolId),
    /// A variable, after this expression has written to it.
    Written(SymbolId, ExprId),
    /// An expression that stands as a statement of its own, and runs only when it is being read.
    Watch(ExprId),
}

/// Something that can be evaluated once more, to no effect.
#[derive(Clone, Copy)]
pub(super) enum Read {
    Copy(ExprId),
    Variable(SymbolId),
}

pub(super) enum Placement {
    /// The value passes through a function that records it.
    Through(ExprId),
    Before(ExprId, Read),
    After(ExprId, Read),
    /// By one more variable in the same declaration, which works within `for (...)` too.
    NextDeclarator(SymbolId),
    AfterStatement(StmtId, Read),
    BlockStart(StmtId, Read),
    MainStart(Read),
    MainEnd(Read),
}

impl Tap {
    pub fn ty(self, unit: &Unit) -> &Type {
        match self {
            Self::Expression(expression) | Self::Watch(expression) => &unit.tree[expression].ty,
            Self::Declared(symbol) | Self::Written(symbol, _) => &unit.tree[symbol].ty,
        }
    }

    pub fn statement(self, unit: &Unit) -> StmtId {
        match self {
            Self::Expression(expression) | Self::Watch(expression) | Self::Written(_, expression) => {
                unit.tree[expression].statement
            }
            Self::Declared(symbol) => unit.tree[symbol].statement,
        }
    }

    /// Why it cannot be recorded, if it cannot.
    pub fn check(self, unit: &Unit) -> Result<(), String> {
        self.place(unit).map(drop).map_err(String::from)
    }

    pub(super) fn place(self, unit: &Unit) -> Result<Placement, &'static str> {
        match self {
            Self::Expression(expression) | Self::Watch(expression) => place_expression(unit, expression),
            Self::Written(symbol, writer) => after_write(unit, writer, Read::Variable(symbol)),
            Self::Declared(symbol) => place_declaration(unit, symbol),
        }
    }
}

/// Whether a function declared at the top level can take and return this type.
pub(super) fn can_pass(unit: &Unit, ty: &Type) -> bool {
    match ty {
        Type::Vector(..) | Type::Matrix(..) => true,
        Type::Array(element, Some(_)) => can_pass(unit, element),
        Type::Struct(id) => {
            let symbol = &unit.tree[*id];
            let is_plain = symbol.kind == SymbolKind::Struct && !symbol.name.is_empty();
            is_plain
                && unit.tree[symbol.statement].parent.is_none()
                && symbol.members.iter().all(|it| !matches!(unit.tree[*it].ty, Type::Opaque(_)))
        }
        _ => false,
    }
}

/// Whether nothing uses an expression's value.
pub(super) fn is_discarded(unit: &Unit, expression: ExprId) -> bool {
    let tree = &unit.tree;
    for id in tree.ancestors(expression) {
        match tree[id].parent.map(|parent| &tree[parent].kind) {
            Some(ExprKind::Comma(left, _)) if *left == id => return true,
            Some(ExprKind::Comma(..) | ExprKind::Bracketed(_)) => {}
            Some(_) => return tree[expression].ty == Type::Void,
            None => {
                let statement = &tree[tree[id].statement].kind;
                return matches!(statement, StmtKind::Expression(_))
                    || matches!(statement, StmtKind::Loop(it) if it.step == Some(id));
            }
        }
    }
    false
}

fn after_write(unit: &Unit, writer: ExprId, read: Read) -> Result<Placement, &'static str> {
    if is_discarded(unit, writer) || can_pass(unit, &unit.tree[writer].ty) {
        Ok(Placement::After(writer, read))
    } else {
        Err("it is written in the middle of an expression whose type Fescue cannot work out")
    }
}

fn place_expression(unit: &Unit, id: ExprId) -> Result<Placement, &'static str> {
    let tree = &unit.tree;
    let copy = || unit.is_pure(id).then_some(Read::Copy(id)).ok_or("reading it here would repeat its side effects");
    if let Some(writer) = unit.writer_of(id) {
        let has_its_value =
            matches!(tree[writer].kind, ExprKind::Assign(target, _) | ExprKind::Prefix(target) if target == id);
        return if has_its_value && can_pass(unit, &tree[id].ty) {
            Ok(Placement::Through(writer))
        } else {
            after_write(unit, writer, copy()?)
        };
    }
    if unit.depends_on_order(id) {
        return Err("this statement also changes what it reads, and a probe could change which comes first; \
                    split the statement");
    }
    let statement = tree[id].statement;
    let root = tree.ancestors(id).last().unwrap_or(id);
    let initialises_constant = tree.declares_constants(statement) && unit.is_pure(root);
    let outermost_fixed =
        if initialises_constant { Some(root) } else { tree.ancestors(id).filter(|it| unit.is_fixed(*it)).last() };
    // Passing a whole array would copy it.
    let is_cheap = !matches!(tree[id].ty, Type::Array(..)) || !unit.is_pure(id);
    if outermost_fixed.is_none() && can_pass(unit, &tree[id].ty) && is_cheap {
        return Ok(Placement::Through(id));
    }
    let read = copy()?;
    // The nearest expression round it that is an ordinary value.
    let host = tree.ancestors(outermost_fixed.unwrap_or(id)).skip(1).find(|it| {
        let ty = &tree[*it].ty;
        unit.writer_of(*it).is_none()
            && (is_discarded(unit, *it) || (can_pass(unit, ty) && !matches!(ty, Type::Array(..))))
    });
    match host {
        Some(host) => Ok(Placement::Before(host, read)),
        None if is_discarded(unit, id) && outermost_fixed.is_none() => Ok(Placement::Before(id, read)),
        None => after_statement(unit, statement, read),
    }
}

fn after_statement(unit: &Unit, statement: StmtId, read: Read) -> Result<Placement, &'static str> {
    let tree = &unit.tree;
    match (tree[statement].parent, &tree[statement].kind) {
        (None, _) => Ok(Placement::MainStart(read)),
        _ if tree.starts_loop(statement) => Err("a constant at the start of a `for` has no place after it"),
        (_, StmtKind::Declaration { .. } | StmtKind::Case) => Ok(Placement::AfterStatement(statement, read)),
        _ => Err("this value cannot be passed to a function here"),
    }
}

fn place_declaration(unit: &Unit, id: SymbolId) -> Result<Placement, &'static str> {
    let (symbol, read) = (&unit.tree[id], Read::Variable(id));
    match symbol.kind {
        SymbolKind::Parameter { .. } => match unit.tree[symbol.statement].kind {
            StmtKind::Function { body: Some(body), .. } => Ok(Placement::BlockStart(body, read)),
            _ => Err("a prototype's parameter has no value"),
        },
        SymbolKind::Output => Ok(Placement::MainEnd(read)),
        // A loop's condition declares just one variable.
        SymbolKind::Local
            if let (StmtKind::Loop(_), Some(value)) = (&unit.tree[symbol.statement].kind, symbol.initialiser) =>
        {
            Ok(Placement::Through(value))
        }
        SymbolKind::Local
            if !symbol.constant && can_pass(unit, &symbol.ty) && !matches!(symbol.ty, Type::Array(..)) =>
        {
            Ok(Placement::NextDeclarator(id))
        }
        kind if kind.is_variable() => after_statement(unit, symbol.statement, read),
        _ => Err("this names a type or a function, not a value"),
    }
}
