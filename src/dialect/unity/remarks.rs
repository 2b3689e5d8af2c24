//! What to tell about code that runs, but may not do what its author expects.

use super::cg::{is_unbound, is_uniform};
use super::entry::MAIN;
use super::pragmas::{PROPERTIES, Pragmas};
use crate::source::{Diagnostic, Fix};
use crate::syntax::{Symbol, Unit};

/// A warning for each uniform that the stage reads, and whose author gave it a value that it does not get.
pub fn ignored_initialisers(cg: &Unit) -> Vec<Diagnostic> {
    let reached = cg.needed_by(cg.tree.function_named(MAIN).map(|main| cg.tree[main].statement));
    let properties = Pragmas(&cg.code.directives.pragmas).named(PROPERTIES).unwrap_or_default();
    let mut found = Vec::new();
    for (id, global) in cg.tree.globals().filter(|(id, _)| reached.contains(id) && is_uniform(cg, *id)) {
        let has_value = global.initialiser.is_some_and(|value| cg.tree[value].value != Some(0.0));
        if !has_value || !cg.is_users(id) || properties.iter().any(|it| it.is(&global.name)) {
            continue;
        }
        let message =
            format!("`{}` starts at 0: Unity ignores the initialiser of a global that is not `static`", global.name);
        let warning = Diagnostic::warning(message).at(cg.blame(global.token));
        found.push(Diagnostic { fix: make_static(cg, global.specifier.start), ..warning });
    }
    found
}

/// A warning for each `StructuredBuffer` that the stage reads.
pub fn unbound_buffers(cg: &Unit) -> Vec<Diagnostic> {
    let reached = cg.needed_by(cg.tree.function_named(MAIN).map(|main| cg.tree[main].statement));
    let warning = |global: &Symbol| {
        let message = format!("in Unity a script fills `{}`; here it is one plain element, at any index", global.name);
        Diagnostic::warning(message).at(cg.blame(global.token))
    };
    cg.tree.globals().filter(|(id, _)| reached.contains(id) && is_unbound(cg, *id)).map(|(_, it)| warning(it)).collect()
}

/// `first` is the declaration's first token.
fn make_static(cg: &Unit, first: usize) -> Option<Fix> {
    let mut place = cg.blame(first)?;
    let mut text = String::from("static");
    if cg.text(first) != "uniform" {
        place.range.end = place.range.start;
        text.push(' ');
    }
    Some(Fix { label: "Make it static".into(), place, text, also: Vec::new() })
}
