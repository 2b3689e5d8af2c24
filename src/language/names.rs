//! Where a name is declared, and everywhere that it is used.

use super::{Caret, units};
use crate::build::Build;
use crate::source::Place;
use crate::syntax::lexer::{is_word, lex};
use crate::syntax::{Glsl, Role, SymbolId, SymbolKind, Unit};
use rustc_hash::FxHashSet;

/// The declaration of the name at the caret, or the start of an included file.
pub fn definition(build: &Build, at: &Place) -> Option<Place> {
    let caret = Caret::new(build, at)?;
    let (unit, directives) = (caret.unit, &caret.unit.code.directives);
    if let Some((.., path)) = directives.included.iter().find(|(_, span, _)| span.covers(caret.span)) {
        return Some(Place::new(path.as_ref()?, 0..0));
    }
    let defined = directives.macros.iter().map(|it| (it.name.span, it.name.span));
    if let Some((_, defined)) =
        directives.macro_uses.iter().copied().chain(defined).find(|(used, _)| used.covers(caret.span))
    {
        return unit.code.sources.place(defined);
    }
    let Role::Symbol(symbol) = unit.tree.roles[caret.word()?] else { return None };
    unit.spelling(unit.tree[symbol].token)
}

/// Every place to put the new name, in order; or why it cannot be done.
pub fn rename(build: &Build, at: &Place, new: &str) -> Result<Vec<Place>, String> {
    let declared = definition(build, at).filter(|it| !it.range.is_empty());
    let declared = declared.ok_or("only a name that your own code declares can be renamed")?;
    if !can_be_name(new) {
        return Err(format!("`{new}` cannot be a name in GLSL"));
    }
    uses(build, &declared, Some(new))
}

/// Every place where the name at the caret stands, its declaration among them, in order.
pub fn references(build: &Build, at: &Place) -> Vec<Place> {
    if let Some(declared) = definition(build, at).filter(|it| !it.range.is_empty()) {
        return uses(build, &declared, None).unwrap_or_default();
    }
    // The host's or the language's own.
    let Some((unit, word)) = Caret::new(build, at).and_then(|caret| Some((caret.unit, caret.word()?))) else {
        return Vec::new();
    };
    let is_same =
        |token: &usize| unit.tree.roles[*token] == unit.tree.roles[word] && unit.text(*token) == unit.text(word);
    in_order((0..unit.tree.roles.len()).filter(is_same).filter_map(|token| unit.spelling(token)).collect())
}

fn in_order(mut places: Vec<Place>) -> Vec<Place> {
    places.sort_by(|a, b| (&a.path, a.range.start).cmp(&(&b.path, b.range.start)));
    places.dedup();
    places
}

/// It fails only where there is a `new` name, and that cannot take the old one's place.
fn uses(build: &Build, declared: &Place, new: Option<&str>) -> Result<Vec<Place>, String> {
    let text = build.text(&declared.path).unwrap_or_default();
    let old = text.get(declared.range.clone()).unwrap_or_default();
    let is_declared = |unit: &Unit, id: SymbolId| {
        // glslify adds a number to a name that clashes.
        unit.tree[id].name.starts_with(old) && unit.spelling(unit.tree[id].token).as_ref() == Some(declared)
    };
    // `None` for a macro.
    let symbol = units(build).find_map(|unit| {
        unit.tree.all_symbols().find(|(id, _)| is_declared(unit, *id)).map(|(_, symbol)| (unit, symbol))
    });
    let shared = symbol.is_some_and(|(_, it)| is_shared(it.kind));

    let mut places = Vec::new();
    for unit in units(build) {
        let is_twin = |id: SymbolId| shared && unit.tree[id].name == old && is_shared(unit.tree[id].kind);
        let is_meant = |id: SymbolId| is_declared(unit, id) || (is_twin(id) && unit.is_users(id));
        let is_use = |token: &usize| matches!(unit.tree.roles[*token], Role::Symbol(id) if is_meant(id));
        let uses: Vec<_> = (0..unit.tree.roles.len()).filter(is_use).collect();
        let is_macro_here = symbol.is_none() && unit.code.sources.find(&declared.path).is_some();
        let meant = unit.tree.all_symbols().find(|(id, _)| is_meant(*id));
        let scope = meant.map(|(_, it)| (it.kind, it.token..it.scope_end));
        if let Some(new) = new
            && new != old
            && (is_macro_here || !uses.is_empty())
            && is_taken(unit, new, scope)
        {
            return Err(format!("`{new}` is in use here already"));
        }
        places.extend(uses.into_iter().filter_map(|token| unit.spelling(token)));
    }
    // Skipped branches and unused macros have no tree, so a global's name is followed there by its spelling.
    let is_global = symbol.is_none_or(|(unit, it)| unit.tree.is_global(it));
    if is_global {
        let unparsed = unparsed_uses(build, old);
        if new.is_some() && unparsed.iter().any(|place| is_in_glslify_pragma(build, place)) {
            return Err(format!("`{old}` passes between glslify modules, where it may have other names"));
        }
        places.extend(unparsed);
    }
    // A scene sets global constants too.
    if shared || symbol.is_some_and(|(unit, it)| it.constant && unit.tree.is_global(it)) {
        places.extend(uses_in_scene(build, old));
    }
    Ok(in_order(places))
}

fn can_be_name(word: &str) -> bool {
    const KEYWORDS: [&str; 12] =
        ["if", "else", "for", "while", "do", "return", "break", "continue", "discard", "struct", "true", "false"];
    is_word(word) && !Glsl::reserves(word) && !KEYWORDS.contains(&word) && !word.starts_with("gl_")
}

/// A uniform or a varying is one thing with its namesake in the other stage.
fn is_shared(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Uniform | SymbolKind::Input | SymbolKind::Output)
}

fn uses_in_scene(build: &Build, name: &str) -> impl Iterator<Item = Place> {
    build.scene_names().filter(move |(it, _)| it == name).filter_map(move |(_, place)| {
        let start = place.range.start + build.text(&place.path)?.get(place.range.clone())?.find(name)?;
        Some(Place::new(&place.path, start..start + name.len()))
    })
}

/// Whether the new name already stands anywhere that the renamed one is visible. A macro has no scope.
fn is_taken(unit: &Unit, new: &str, scope: Option<(SymbolKind, std::ops::Range<usize>)>) -> bool {
    let (kind, scope) = scope.unwrap_or((SymbolKind::Global, 0..usize::MAX));
    let is_field = |role: Role| {
        role == Role::Member || matches!(role, Role::Symbol(id) if unit.tree[id].kind == SymbolKind::Field)
    };
    let clashes =
        |token: usize| unit.text(token) == new && is_field(unit.tree.roles[token]) == (kind == SymbolKind::Field);
    let visible = unit.tree.all_symbols().any(|(id, it)| {
        it.name == new
            && unit.is_users(id)
            && it.kind != SymbolKind::Field
            && (it.token..it.scope_end).contains(&scope.start)
    });
    let from = if kind == SymbolKind::Field { 0 } else { scope.start };
    (visible && kind != SymbolKind::Field)
        || (from..scope.end.min(unit.tree.roles.len())).any(clashes)
        || unit.code.directives.macros.iter().any(|it| it.name.is(new))
}

fn is_in_glslify_pragma(build: &Build, place: &Place) -> bool {
    let before = build.text_ref(&place.path).and_then(|text| text.get(..place.range.start)).unwrap_or_default();
    before.rsplit(['\r', '\n']).next().is_some_and(|line| line.contains("#pragma glslify"))
}

/// Each place at which a word is part of an included file's name.
fn in_file_names(build: &Build, word: &str) -> Vec<Place> {
    let mut found = Vec::new();
    for unit in units(build) {
        for (name, span, _) in unit.code.directives.included.iter().filter(|(name, ..)| name.contains(word)) {
            let Some(file) = unit.code.sources.user_file(*span) else { continue };
            let Some(at) = file.text.get(span.range()).and_then(|directive| directive.rfind(name)) else { continue };
            let starts = name.match_indices(word).map(|(within, _)| span.start as usize + at + within);
            found.extend(starts.map(|start| Place::new(&file.path, start..start + word.len())));
        }
    }
    found
}

fn unparsed_uses(build: &Build, name: &str) -> Vec<Place> {
    let words = units(build).flat_map(|unit| {
        (0..unit.code.tokens.len()).filter(move |it| unit.text(*it) == name).filter_map(|it| unit.spelling(it))
    });
    let passed_over: FxHashSet<Place> = words.chain(in_file_names(build, name)).collect();
    let mut found = Vec::new();
    for snippet in build.snippets() {
        let code = snippet.code();
        let mut last = "";
        for (_, range) in lex(code).filter(|(lexeme, _)| !lexeme.is_blank()) {
            if &code[range.clone()] == name && last != "." {
                found.extend(Some(snippet.place(range.clone())).filter(|place| !passed_over.contains(place)));
            }
            last = &code[range];
        }
    }
    found
}
