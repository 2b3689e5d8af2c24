//! What can be written at the caret.

use super::signature::built_in_signatures;
use super::{Caret, comment_on, declaration};
use crate::build::Build;
use crate::source::Place;
use crate::syntax::lexer::{Lexeme, lex};
use crate::syntax::{ExprKind, SymbolId, SymbolKind, Type, Unit, builtins};
use rustc_hash::FxHashSet;

const MOST_ITEMS: usize = 200;
const COMMON_KEYWORDS: &str =
    "float vec2 vec3 vec4 int bool mat2 mat3 mat4 void uniform varying const if else for return true false";
/// These come after the functions.
const OTHER_KEYWORDS: &str = "uint ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 sampler2D sampler3D samplerCube attribute in \
    out inout struct while do switch case default break continue discard precision highp mediump lowp flat layout";

#[derive(Clone, Debug, PartialEq)]
pub struct Completions {
    /// The word so far, which a choice replaces.
    pub replace: Place,
    /// The best first.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// Its declaration or type.
    pub detail: String,
    pub help: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Variable,
    Member,
    Function,
    Macro,
    Keyword,
}

fn item(label: &str, kind: CompletionKind, detail: impl Into<String>, help: impl Into<String>) -> Completion {
    Completion { label: label.into(), kind, detail: detail.into(), help: help.into() }
}

fn symbol_item(unit: &Unit, id: SymbolId) -> Completion {
    let kind = match unit.tree[id].kind {
        SymbolKind::Function => CompletionKind::Function,
        SymbolKind::Field => CompletionKind::Member,
        SymbolKind::Struct => CompletionKind::Keyword,
        _ => CompletionKind::Variable,
    };
    item(&unit.tree[id].name, kind, declaration(unit, id), comment_on(unit, id))
}

/// `None` in a comment or a number, and where a new name is being declared.
pub fn complete(build: &Build, at: &Place) -> Option<Completions> {
    let (caret, text) = (Caret::new(build, at)?, build.text(&at.path)?);
    let unit = caret.unit;
    let head = text.get(..at.range.start)?;
    let start = head.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_').len();
    let typed = &head[start..];
    let since_token = caret.before.map_or(0, |token| unit.code.tokens[token].span.start as usize);
    let last = lex(&head[since_token..]).last();
    let is_silent = |(lexeme, _): &(Lexeme, _)| lexeme.is_comment() || *lexeme == Lexeme::Number;
    let declares = caret.word().is_some_and(|word| {
        !typed.is_empty() && unit.tree.symbols.iter().any(|it| it.token == word && it.ty != Type::Unknown)
    });
    if last.as_ref().is_some_and(is_silent) || declares {
        return None;
    }
    let candidates = if head[..start].ends_with('.') { members(caret, start, typed) } else { names(caret, start) };

    let lower = typed.to_lowercase();
    let rank = |label: &str| {
        let folded = label.to_lowercase();
        [label.starts_with(typed), folded.starts_with(&lower), lower.len() > 2 && folded.contains(&lower)]
            .iter()
            .position(|fits| *fits)
    };
    let mut seen = FxHashSet::default();
    let mut items: Vec<_> =
        candidates.into_iter().filter(|it| rank(&it.label).is_some() && seen.insert(it.label.clone())).collect();
    items.sort_by_key(|it| (it.label != typed, rank(&it.label)));
    items.truncate(MOST_ITEMS);
    Some(Completions { replace: Place::new(&at.path, start..at.range.start), items })
}

/// The nearest first: locals, the user's globals, the host's inputs, then the language's own.
fn names(caret: Caret, start: usize) -> Vec<Completion> {
    let unit = caret.unit;
    let first_users =
        || (0..unit.code.tokens.len()).find(|token| unit.user_span(*token).is_some()).unwrap_or(unit.code.tokens.len());
    let here = caret
        .before
        .map_or_else(first_users, |token| token + usize::from(unit.code.tokens[token].span.start as usize != start));
    let in_scope = unit.tree.all_symbols().rev().filter(|(_, it)| {
        let is_named = !matches!(it.kind, SymbolKind::Field | SymbolKind::Block)
            && !it.name.is_empty()
            && !it.name.starts_with("_fe")
            && !it.name.starts_with("fescue_");
        let is_open = it.scope_end > here
            || it.scope_end >= unit.code.tokens.len()
                && (unit.tree[it.statement].parent.is_none() || !unit.is_understood());
        is_named && it.token < here && is_open && it.name != "main"
    });
    let mut items: Vec<_> = in_scope.map(|(id, _)| symbol_item(unit, id)).collect();
    let macros = unit
        .code
        .directives
        .macros
        .iter()
        .rev()
        .filter(|it| !it.name.text.starts_with("__") && !it.name.text.starts_with("GL_"));
    items.extend(macros.map(|it| item(&it.name.text, CompletionKind::Macro, super::hover::definition_of(it), "")));
    if unit.tree.is_cg {
        let kind = |detail: &str| if detail.is_empty() { CompletionKind::Keyword } else { CompletionKind::Function };
        items.extend(unit.code.vocabulary.iter().map(|(word, detail)| item(word, kind(detail), detail, "")));
        return items;
    }
    let keywords = |all: &'static str| all.split_whitespace().map(|word| item(word, CompletionKind::Keyword, "", ""));
    items.extend(keywords(COMMON_KEYWORDS));
    let mut functions: Vec<_> = builtins::functions().collect();
    functions.sort_by_key(|it| (it.name.len(), it.name));
    items.extend(
        functions
            .iter()
            .map(|it| item(it.name, CompletionKind::Function, built_in_signatures(it).remove(0).label, it.help)),
    );
    items.extend(
        builtins::variables()
            .iter()
            .map(|it| item(it.name, CompletionKind::Variable, unit.tree.type_name(&it.ty), it.help)),
    );
    items.extend(keywords(OTHER_KEYWORDS));
    items
}

fn members(caret: Caret, start: usize, typed: &str) -> Vec<Completion> {
    let unit = caret.unit;
    let owner = unit.tree.expressions.iter().find_map(|expression| match expression.kind {
        ExprKind::Member(owner) => {
            let dot = unit.code.tokens[unit.tree[owner].tokens.end].span;
            (dot.file == caret.span.file && dot.end as usize == start).then(|| &unit.tree[owner].ty)
        }
        _ => None,
    });
    match owner {
        Some(Type::Struct(id)) => unit.tree[*id].members.iter().map(|field| symbol_item(unit, *field)).collect(),
        Some(Type::Array(..)) => {
            vec![item("length", CompletionKind::Function, "int length()", "How many elements the array has.")]
        }
        Some(&Type::Vector(scalar, size)) => {
            let sets = ["xyzw", "rgba"].map(|set| &set[..size.into()]);
            let usual = sets.iter().flat_map(|set| {
                set.chars().map(String::from).chain((2..=set.len()).map(|length| set[..length].into()))
            });
            // What is typed so far, if it is a swizzle, and each way to go on from it.
            let fitting = sets
                .iter()
                .filter(|set| (1..=4).contains(&typed.len()) && typed.chars().all(|letter| set.contains(letter)));
            let longer = fitting.flat_map(|set| {
                [typed.to_owned()].into_iter().chain(set.chars().map(|letter| format!("{typed}{letter}")))
            });
            let swizzles = usual.chain(longer).filter(|it| it.len() <= 4);
            swizzles
                .map(|it| {
                    item(&it, CompletionKind::Member, unit.tree.type_name(&Type::Vector(scalar, it.len() as u8)), "")
                })
                .collect()
        }
        _ => Vec::new(),
    }
}
