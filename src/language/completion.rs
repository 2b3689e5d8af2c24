//! What can be written at the caret.

use super::hover::definition_of;
use super::signature::built_in_signatures;
use super::{Caret, comment_on, declaration};
use crate::build::Build;
use crate::source::{Place, extension};
use crate::syntax::lexer::{Lexeme, lex};
use crate::syntax::{ExprKind, Glsl, Language, SymbolId, SymbolKind, Type, Unit, builtins};
use rustc_hash::FxHashSet;

const MOST_ITEMS: usize = 200;
const COMMON_KEYWORDS: &str =
    "float vec2 vec3 vec4 int bool mat2 mat3 mat4 void uniform varying const if else for return true false";
/// These come after the functions.
const OTHER_KEYWORDS: &str = "uint ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 sampler2D sampler3D \
    samplerCube attribute in out inout struct while do switch case default break continue discard precision highp \
    mediump lowp flat layout";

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
    /// A file's name, or a folder's with its slash.
    Path,
}

pub(super) fn item(
    label: &str,
    kind: CompletionKind,
    detail: impl Into<String>,
    help: impl Into<String>,
) -> Completion {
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
    complete_in(Caret::new(build, at)?, at, build.text_ref(&at.path)?)
}

/// For a caret in `text`, which is newer than the build, so that the list need not wait for the next one.
/// `None` where it must: the names in scope, or the type before a dot, may have changed.
pub fn complete_ahead(build: &Build, at: &Place, text: &str) -> Option<Completions> {
    let (built, (head, tail)) = (build.text_ref(&at.path)?, text.split_at_checked(at.range.start)?);
    let known = head.floor_char_boundary(head.bytes().zip(built.bytes()).take_while(|(now, then)| now == then).count());
    let same_end = tail.bytes().rev().zip(built[known..].bytes().rev()).take_while(|(now, then)| now == then).count();
    // A declaration that has changed may start two words earlier.
    let start = head[..known].trim_end_matches(is_in_name).trim_end().trim_end_matches(is_in_name).len();
    for version in [built, text] {
        let end = version.ceil_char_boundary(version.len() - same_end);
        if version[known..end].contains(['{', '}', '#']) || ends_declaration(&version[start..end]) {
            return None;
        }
    }
    match complete_in(Caret::new(build, &Place::new(&at.path, known..known))?, at, text) {
        Some(list) if list.items.is_empty() && text[..list.replace.range.start].ends_with('.') => None,
        Some(list) => Some(list),
        None => Some(Completions { replace: at.clone(), items: Vec::new() }),
    }
}

/// Whether two words stand side by side in a statement that has ended.
fn ends_declaration(code: &str) -> bool {
    let ended = &code[..code.rfind(';').unwrap_or(0)];
    let lexemes: Vec<_> = lex(ended).map(|(lexeme, _)| lexeme).filter(|lexeme| !lexeme.is_blank()).collect();
    lexemes.windows(2).any(|pair| pair == [Lexeme::Word; 2])
}

/// How well a label fits the word so far. The lowest is best.
pub(super) fn rank(label: &str, typed: &str) -> Option<usize> {
    let is_typed = |part: &[u8]| part.eq_ignore_ascii_case(typed.as_bytes());
    let fits = [
        label == typed,
        label.starts_with(typed),
        label.as_bytes().get(..typed.len()).is_some_and(is_typed),
        typed.len() > 2 && label.as_bytes().windows(typed.len()).any(is_typed),
    ];
    fits.iter().position(|fits| *fits)
}

/// Those that fit, each name once and the best first.
pub(super) fn best<T>(all: impl IntoIterator<Item = T>, typed: &str, name: impl Fn(&T) -> &str) -> Vec<T> {
    let mut ranked: Vec<_> = all.into_iter().filter_map(|it| Some((rank(name(&it), typed)?, it))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut seen = FxHashSet::default();
    ranked.into_iter().map(|(_, it)| it).filter(|it| seen.insert(name(it).to_owned())).take(MOST_ITEMS).collect()
}

/// `at` is in `file`, which reads as the build's own text does as far as `caret`.
fn complete_in(caret: Caret, at: &Place, file: &str) -> Option<Completions> {
    let unit = caret.unit;
    let since_token = caret.before.map_or(0, |token| unit.code.tokens[token].span.start as usize);
    let head = file.get(since_token..at.range.start)?;
    // In JSON, the `n` of a line's end is no letter, and ends a comment.
    let is_json = extension(&at.path) == "json";
    let head = if is_json { head.replace("\\n", " \n").replace("\\t", "  ").replace("\\/", "/") } else { head.into() };
    let before_word = head.trim_end_matches(is_in_name);
    let typed = &head[before_word.len()..];
    let start = at.range.start - typed.len();
    let last = lex(&head).last();
    let is_silent = |(lexeme, _): &(Lexeme, _)| lexeme.is_comment() || *lexeme == Lexeme::Number;
    let is_declared = caret.word().is_some_and(|word| {
        unit.code.tokens[word].span.start as usize == start
            && unit.tree.symbols.iter().any(|it| it.token == word && it.ty != Type::Unknown)
    });
    let follows_type = Glsl.type_named(last_word(before_word.trim_end_matches(' '))).is_some();
    if last.as_ref().is_some_and(is_silent) || (!typed.is_empty() && (is_declared || follows_type)) {
        return None;
    }
    let items = match file[..start].strip_suffix('.') {
        Some(before_dot) => members(unit, owner_type(caret, before_dot), typed),
        None => names(caret, start, typed),
    };
    let items = best(items, typed, |it| it.label.as_str());
    Some(Completions { replace: Place::new(&at.path, start..at.range.start), items })
}

pub(super) fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(super) fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_name).len()..]
}

/// The symbols that a word at `start` could name, the latest first.
fn in_scope(Caret { unit, before, .. }: Caret<'_>, start: usize) -> impl Iterator<Item = SymbolId> {
    let tokens = &unit.code.tokens;
    let here = match before {
        Some(token) => token + usize::from(tokens[token].span.start as usize != start),
        None => (0..tokens.len()).find(|token| unit.user_span(*token).is_some()).unwrap_or(tokens.len()),
    };
    let visible = unit.tree.all_symbols().rev().filter(move |(_, symbol)| {
        let is_generated = symbol.name.starts_with("_fe") || symbol.name.starts_with("fescue_");
        let is_member = matches!(symbol.kind, SymbolKind::Field | SymbolKind::Block);
        let is_global = unit.tree[symbol.statement].parent.is_none();
        // In half-typed code, a block may run to the end of the file.
        let runs_on = symbol.scope_end >= tokens.len() && (is_global || !unit.is_understood());
        let is_open = symbol.token < here && (symbol.scope_end > here || runs_on);
        is_open && !is_generated && !is_member && !matches!(&*symbol.name, "" | "main")
    });
    visible.map(|(id, _)| id)
}

/// The nearest first: locals, the user's globals, the host's inputs, then the language's own.
/// A library has thousands, so only the best are described.
fn names(caret: Caret, start: usize, typed: &str) -> Vec<Completion> {
    let unit = caret.unit;
    let symbols = best(in_scope(caret, start).map(|id| (id, &unit.tree[id].name)), typed, |it| it.1.as_str());
    let mut items: Vec<_> = symbols.into_iter().map(|(id, _)| symbol_item(unit, id)).collect();

    let is_offered = |name: &str| !name.starts_with("__") && !name.starts_with("GL_");
    let macros = unit.code.directives.macros.iter().rev().filter(|it| is_offered(&it.name.text));
    let macros = best(macros, typed, |it| it.name.text.as_str()).into_iter();
    items.extend(macros.map(|it| item(&it.name.text, CompletionKind::Macro, definition_of(it), "")));
    if unit.tree.is_cg {
        let kind = |detail: &str| if detail.is_empty() { CompletionKind::Keyword } else { CompletionKind::Function };
        items.extend(unit.code.vocabulary.iter().map(|(word, detail)| item(word, kind(detail), detail, "")));
        return items;
    }

    let keywords = |all: &'static str| all.split_whitespace().map(|word| item(word, CompletionKind::Keyword, "", ""));
    items.extend(keywords(COMMON_KEYWORDS));
    let mut functions: Vec<_> = builtins::functions().filter(|it| rank(it.name, typed).is_some()).collect();
    functions.sort_by_key(|it| (it.name.len(), it.name));
    for function in functions {
        let signature = built_in_signatures(function).remove(0);
        items.push(item(function.name, CompletionKind::Function, signature.label, function.help));
    }
    for variable in builtins::variables() {
        items.push(item(variable.name, CompletionKind::Variable, unit.tree.type_name(&variable.ty), variable.help));
    }
    items.extend(keywords(OTHER_KEYWORDS));
    items
}

/// Of what stands before a dot. The build may not have seen the dot, or the whole of a variable's name.
fn owner_type<'a>(caret: Caret<'a>, before_dot: &str) -> Option<&'a Type> {
    use ExprKind::{Bracketed, Call, Index, Member, Name};
    let (unit, dot) = (caret.unit, before_dot.len());
    let ends_at = |token: usize, end: usize| {
        let span = unit.code.tokens.get(token).map(|token| token.span);
        span.is_some_and(|it| it.file == caret.span.file && it.end as usize == end && it.end <= caret.span.start)
    };
    let parsed = unit.tree.expressions.iter().rev().find_map(|expression| match expression.kind {
        Member(owner) if ends_at(unit.tree[owner].tokens.end, dot + 1) => Some(&unit.tree[owner].ty),
        Name(_) | Member(_) | Call(..) | Index(..) | Bracketed(_) => {
            ends_at(expression.tokens.end.checked_sub(1)?, dot).then_some(&expression.ty)
        }
        _ => None,
    });
    parsed.or_else(|| {
        let name = last_word(before_dot);
        let is_member = before_dot[..dot - name.len()].ends_with('.');
        let mut symbols = in_scope(caret, dot).map(|id| &unit.tree[id]);
        symbols.find(|it| !is_member && it.name == name && it.kind.is_variable()).map(|it| &it.ty)
    })
}

fn members(unit: &Unit, owner: Option<&Type>, typed: &str) -> Vec<Completion> {
    match owner {
        Some(Type::Struct(id)) => unit.tree[*id].members.iter().map(|field| symbol_item(unit, *field)).collect(),
        Some(Type::Array(..)) => {
            vec![item("length", CompletionKind::Function, "int length()", "How many elements the array has.")]
        }
        Some(&Type::Vector(scalar, size)) => {
            let type_of = |swizzle: &str| unit.tree.type_name(&Type::Vector(scalar, swizzle.len() as u8));
            swizzles(size.into(), typed).iter().map(|it| item(it, CompletionKind::Member, type_of(it), "")).collect()
        }
        _ => Vec::new(),
    }
}

/// The usual ones of a vector; then what is typed so far, if it is one, and each way to go on from it.
fn swizzles(size: usize, typed: &str) -> Vec<String> {
    let sets = ["xyzw", "rgba"].map(|set| &set[..size]);
    let mut found = Vec::new();
    for set in sets {
        found.extend(set.chars().map(String::from));
        found.extend((2..=size).map(|length| set[..length].to_owned()));
    }
    if let Some(set) = sets.iter().find(|set| !typed.is_empty() && typed.chars().all(|letter| set.contains(letter))) {
        found.push(typed.to_owned());
        found.extend(set.chars().map(|letter| format!("{typed}{letter}")));
    }
    found.retain(|swizzle| swizzle.len() <= 4);
    found
}
