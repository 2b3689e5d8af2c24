//! A draft: finished GLSL, rewritten so that it compiles sooner and runs a little slower.
//!
//! Drivers copy a function into each of its calls and a short loop's body into each of its iterations, and then take
//! time in proportion to the result. So a draft folds repeated calls into a loop, hides the lengths of loops, makes
//! uniforms of large tables, and leaves out what nothing uses. It computes the same, but for the roundings that
//! a driver's optimiser chooses.
//!
//! It starts from the text that the driver would get, so every variant has one. A draft's errors are never shown.

mod access;
mod fold;
mod sizes;

use crate::plan::Stage;
use crate::source::MemoryFiles;
use crate::syntax::{ExprKind, Glsl, Piece, PreprocessOptions, Snippet, StmtId, StmtKind, Type, Unit, preprocess};
use rustc_hash::FxHashSet;
use sizes::Survey;
use std::borrow::Cow;
use std::ops::Range;

/// A uniform that is always 0, which the compiler cannot know.
const NOUGHT: &str = "_fe_nought";
/// Reading a token costs a driver about as much as this share of an operation.
const TOKENS_PER_OPERATION: u64 = 3;
/// A constant array of this many numbers is a table, which Mesa copies whole for each use in each of its passes.
const TABLE_LENGTH: usize = 128;
const MOST_UNIFORM_NUMBERS: usize = 1 << 14;
const TABLE_NUMBER_SIZE: u64 = 4;

pub struct Draft {
    pub text: String,
    /// Estimates of the driver's work on the plain text and on this one, in scalar operations.
    pub plain_size: u64,
    pub size: u64,
}

/// `text` has no `#version`: the driver's is given, with its extensions. `None` if the code cannot be followed.
pub fn draft(text: &str, stage: Stage, version: u32, extensions: &[String]) -> Option<Draft> {
    let files = MemoryFiles::default();
    let options = PreprocessOptions { extensions, ..PreprocessOptions::of(&files) };
    let whole = Snippet::whole("", format!("#version {version} core\n{text}").into());
    let unit = Unit::parse(preprocess(&[Piece::User(whole)], &options, &[]), &Glsl, stage);
    if !unit.is_understood() || !unit.code.diagnostics.is_empty() {
        return None;
    }
    let main = unit.tree[unit.tree.function_named("main")?].statement;
    let unused = unused_items(&unit, main);
    let survey = Survey::of(&unit, &unused)?;

    let mut tokens = Tokens(unit.code.tokens.iter().map(|token| Cow::from(&*token.text)).collect());
    fold::apply(&unit, &survey.folds, &mut tokens);
    survey.kept_loops.iter().for_each(|id| hide_length(&unit, *id, &mut tokens));
    let table_numbers = hide_tables(&unit, &unused, &mut tokens);
    unused.iter().for_each(|id| tokens.cut(unit.tree[*id].tokens.clone(), String::new()));

    let extensions = unit.code.directives.extensions.iter();
    let mut text: String = extensions.map(|name| format!("#extension {name} : enable\n")).collect();
    text += &format!("uniform int {NOUGHT} = 0;\n");
    let kept = tokens.0.iter().filter(|token| !token.is_empty());
    kept.clone().for_each(|token| text.extend([token, "\n"]));
    let reading = |tokens: usize| tokens as u64 / TOKENS_PER_OPERATION;
    let size = survey.size(main);
    Some(Draft {
        text,
        plain_size: size.plain + reading(tokens.0.len()) + table_numbers * TABLE_NUMBER_SIZE,
        size: size.draft + reading(kept.count()),
    })
}

/// The text in each token's place.
struct Tokens<'a>(Vec<Cow<'a, str>>);

impl Tokens<'_> {
    fn copy(&self, tokens: Range<usize>) -> String {
        self.0[tokens].join(" ")
    }

    fn cut(&mut self, tokens: Range<usize>, text: String) {
        self.0[tokens.clone()].fill(Cow::default());
        self.0[tokens.start] = text.into();
    }

    fn put_before(&mut self, token: usize, text: &str) {
        self.0[token] = format!("{text} {}", self.0[token]).into();
    }
}

/// The functions and constants that nothing else at the top level leads to.
fn unused_items(unit: &Unit, main: StmtId) -> FxHashSet<StmtId> {
    let tree = &unit.tree;
    let items = || tree.all_statements().filter(|(_, it)| it.parent.is_none()).map(|(id, _)| id);
    let is_optional = |id: &StmtId| {
        *id != main && (matches!(tree[*id].kind, StmtKind::Function { .. }) || tree.declares_constants(*id))
    };
    let needed = unit.needed_by(items().filter(|id| !is_optional(id)));
    let homes: FxHashSet<StmtId> = needed.iter().map(|symbol| tree[tree[*symbol].statement].item).collect();
    let is_used = |id: &StmtId| match tree[*id].kind {
        StmtKind::Function { symbol, .. } => needed.contains(&symbol),
        _ => homes.contains(id),
    };
    items().filter(|id| is_optional(id) && !is_used(id)).collect()
}

/// Makes uniforms of the tables at the top level. Gives how many numbers they hold.
fn hide_tables(unit: &Unit, unused: &FxHashSet<StmtId>, tokens: &mut Tokens) -> u64 {
    let mut total = 0;
    for (_, symbol) in unit.tree.globals().filter(|(_, it)| !unused.contains(&it.statement)) {
        if let Some(keyword) = symbol.specifier.clone().find(|token| unit.text(*token) == "const")
            && let Some((_, numbers @ TABLE_LENGTH..=MOST_UNIFORM_NUMBERS)) = symbol.ty.scalars()
            && unit.tree.variables(symbol.statement).len() == 1
        {
            tokens.0[keyword] = "uniform".into();
            total += numbers as u64;
        }
    }
    total
}

/// Adds nought to each bound in a loop's condition.
fn hide_length(unit: &Unit, id: StmtId, tokens: &mut Tokens) {
    let tree = &unit.tree;
    let StmtKind::Loop(parts) = &tree[id].kind else { return };
    for test in parts.condition.into_iter().flat_map(|condition| tree.descendants(condition)) {
        let ExprKind::Binary(left, right) = tree[test].kind else { continue };
        let bound = [right, left].into_iter().map(|side| &tree[side]).find(|side| side.value.is_some());
        if let (Some(bound), "<" | "<=" | ">" | ">=" | "!=") = (bound, unit.operator(&tree[test]))
            && matches!(bound.ty, Type::Vector(_, 1))
            && bound.ty != Type::BOOL
        {
            let hidden = format!("(({}) + {}({NOUGHT}))", tokens.copy(bound.tokens.clone()), tree.type_name(&bound.ty));
            tokens.cut(bound.tokens.clone(), hidden);
        }
    }
}
