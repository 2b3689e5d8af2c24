//! `{}` lists and casts of structs. To Cg both are a row of scalars, however those are grouped.

use super::Lowering;
use super::code::{Code, place};
use crate::dialect::unity::cg::{Cg, components, components_given};
use crate::syntax::{ExprId, ExprKind, Language, Type};

/// The most scalars that are dealt out one by one.
const MOST_COMPONENTS: usize = 1 << 14;

/// What is left of a row, last first.
struct Row {
    parts: Vec<Piece>,
    /// The token to blame.
    at: usize,
}

struct Piece {
    code: Code,
    /// It may be worked out more than once.
    is_pure: bool,
}

impl Lowering<'_> {
    /// An initialiser, which may be a list, as a value of this type.
    pub fn initialiser(&mut self, id: ExprId, ty: &Type) -> Code {
        let tree = &self.unit.tree;
        let (ExprKind::List(items), at) = (&tree[id].kind, tree[id].tokens.start) else { return self.take_as(id, ty) };
        let types: Vec<_> = match ty {
            Type::Array(element, length) if length.is_none_or(|it| it as usize == items.len()) => {
                vec![&**element; items.len()]
            }
            Type::Struct(id) if tree[*id].members.len() == items.len() => {
                tree[*id].members.iter().map(|it| &tree[*it].ty).collect()
            }
            _ => Vec::new(),
        };
        let (given, wanted) = (components_given(tree, id), components(tree, ty));
        let adds_up = given == wanted && wanted.is_some_and(|count| count <= MOST_COMPONENTS);
        let fits = |item: ExprId, ty: &Type| {
            let is_list = matches!(tree[item].kind, ExprKind::List(_));
            components_given(tree, item) == components(tree, ty)
                && (is_list || Cg.conversion(&tree[item].ty, ty).is_some())
        };
        let lines_up = items.iter().zip(&types).all(|(item, ty)| fits(*item, ty));
        let mut code = if !types.is_empty() && (lines_up || !adds_up) {
            let parts: Vec<_> = items.iter().zip(&types).map(|(item, ty)| self.initialiser(*item, ty)).collect();
            if parts.iter().any(Code::is_faulty) {
                return Code::default();
            }
            self.construct(ty, parts)
        } else {
            let parts = self.flattened(id);
            match (ty, given.zip(wanted)) {
                _ if parts.iter().any(|part| part.code.is_faulty()) => return Code::default(),
                _ if adds_up => self.dealt(ty, &mut Row { parts: parts.into_iter().rev().collect(), at }),
                (Type::Vector(..) | Type::Matrix(..), _) => {
                    self.numbers(ty, parts.into_iter().map(|part| part.code).collect(), at)
                }
                (_, Some((given, wanted))) if given != wanted => {
                    self.fault(at, format!("a {} needs {wanted} numbers, not {given}", self.cg_name(ty)))
                }
                _ => self.fault(at, format!("a {} is not made of {} values", self.cg_name(ty), items.len())),
            }
        };
        place(&mut code.tokens, self.ends(&tree[id]));
        code
    }

    /// A cast to or from a struct or an array. It repeats a scalar, and takes the first scalars of anything else.
    pub fn regrouped(&mut self, operand: ExprId, code: Code, ty: &Type, at: usize) -> Code {
        let (tree, is_pure) = (&self.unit.tree, self.unit.is_pure(operand));
        let parts = match (components(tree, &code.ty), components(tree, ty)) {
            (Some(given @ ..=MOST_COMPONENTS), Some(wanted)) if given >= wanted => vec![Piece { code, is_pure }],
            (Some(1), Some(..=MOST_COMPONENTS)) if !is_pure => return self.not_repeatable(at),
            (Some(1), Some(wanted @ ..=MOST_COMPONENTS)) => {
                let mut copies = vec![code.echo(); wanted - 1];
                copies.push(code);
                copies.into_iter().map(|code| Piece { code, is_pure }).collect()
            }
            _ => return self.fault(at, format!("a {} cannot become a {}", self.cg_name(&code.ty), self.cg_name(ty))),
        };
        self.dealt(ty, &mut Row { parts, at })
    }

    /// Two structs whose fields have the same types convert to each other unasked.
    pub fn are_alike(&self, a: &Type, b: &Type) -> bool {
        let (tree, Type::Struct(a), Type::Struct(b)) = (&self.unit.tree, a, b) else { return false };
        tree[*a].members.iter().map(|field| &tree[*field].ty).eq(tree[*b].members.iter().map(|field| &tree[*field].ty))
    }

    /// A struct as one that [is alike](Self::are_alike), field by field.
    pub fn as_alike(&mut self, code: Code, ty: &Type, at: usize) -> Code {
        if !code.tokens.iter().all(|token| token.is_word() || token.is(".")) {
            return self.not_repeatable(at);
        }
        let parts = self.split(code);
        self.construct(ty, parts)
    }

    fn not_repeatable(&mut self, at: usize) -> Code {
        self.fault(at, "put this value in a variable: to fill several parts, it would be worked out for each")
    }

    fn flattened(&mut self, id: ExprId) -> Vec<Piece> {
        match &self.unit.tree[id].kind {
            ExprKind::List(items) => items.iter().flat_map(|item| self.flattened(*item)).collect(),
            _ => vec![Piece { code: self.take(id), is_pure: self.unit.is_pure(id) }],
        }
    }

    /// A value of this type, from the start of the row.
    fn dealt(&mut self, ty: &Type, row: &mut Row) -> Code {
        if let Some(whole) = row.parts.pop_if(|next| next.code.ty == *ty) {
            return whole.code;
        }
        let tree = &self.unit.tree;
        let types: Vec<_> = match ty {
            Type::Array(element, Some(length @ 1..)) if components(tree, element) > Some(0) => {
                vec![&**element; *length as usize]
            }
            Type::Struct(id) => tree[*id].members.iter().map(|field| &tree[*field].ty).collect(),
            _ => return self.dealt_numbers(ty, row),
        };
        let mut parts = Vec::new();
        for ty in types {
            parts.push(self.dealt(ty, row));
            if parts.last().is_some_and(Code::is_faulty) {
                return Code::default();
            }
        }
        self.construct(ty, parts)
    }

    fn dealt_numbers(&mut self, ty: &Type, row: &mut Row) -> Code {
        let (mut parts, mut wanted) = (Vec::new(), ty.scalars().map_or(0, |(_, count)| count));
        while wanted > 0
            && let Some(Piece { code, is_pure }) = row.parts.pop()
        {
            match code.ty {
                Type::Vector(_, size) if usize::from(size) <= wanted => {
                    wanted -= usize::from(size);
                    parts.push(code);
                }
                _ if !is_pure => return self.not_repeatable(row.at),
                _ => row.parts.extend(self.split(code).into_iter().rev().map(|code| Piece { code, is_pure })),
            }
        }
        self.numbers(ty, parts, row.at)
    }

    /// A value's fields, elements, rows or components.
    fn split(&self, whole: Code) -> Vec<Code> {
        let tree = &self.unit.tree;
        let indexed = |count: u32, ty: Type| (0..count).map(|at| (format!("[{at}]"), ty.clone())).collect();
        let parts: Vec<(String, Type)> = match &whole.ty {
            Type::Struct(id) => {
                tree[*id].members.iter().map(|it| (format!(".{}", self.names[it.0]), tree[*it].ty.clone())).collect()
            }
            Type::Array(element, Some(length)) if components(tree, element) > Some(0) => {
                indexed(*length, (**element).clone())
            }
            Type::Matrix(rows, columns) => indexed((*rows).into(), Type::vec(*columns)),
            Type::Vector(scalar, size) => indexed((*size).into(), Type::Vector(*scalar, 1)),
            _ => Vec::new(),
        };
        let echo = whole.echo();
        let copies = [whole].into_iter().chain(std::iter::repeat(echo));
        parts.into_iter().zip(copies).map(|((suffix, ty), copy)| copy.suffixed(&suffix, ty)).collect()
    }
}
