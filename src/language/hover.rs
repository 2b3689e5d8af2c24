//! What is under the pointer: its type, and a line about it.

use super::signature::built_in_signatures;
use super::{Caret, Graph, comment_on, declaration};
use crate::build::Build;
use crate::source::Place;
use crate::syntax::{ExprKind, Macro, Role, Type, Unit, builtins};

#[derive(Clone, Debug)]
pub struct Hover {
    /// The word that it is about.
    pub place: Place,
    /// A declaration, as code.
    pub code: String,
    pub help: String,
    pub graph: Option<Graph>,
}

pub(super) fn definition_of(defined: &Macro) -> String {
    let parameters = defined.parameters.as_ref().map(|all| format!("({})", all.join(", "))).unwrap_or_default();
    let body: Vec<_> = defined.body.iter().take(40).map(|token| &*token.text).collect();
    format!("#define {}{parameters} {}", defined.name.text, crate::rewrite::readable(&body.join(" ")).trim_end())
}

pub fn hover(build: &Build, at: &Place) -> Option<Hover> {
    let caret = Caret::new(build, at)?;
    let (unit, directives) = (caret.unit, &caret.unit.code.directives);
    if let Some((used, defined)) = directives.macro_uses.iter().find(|(used, _)| used.covers(caret.span)) {
        let code = definition_of(directives.macros.iter().find(|it| it.name.span == *defined)?);
        return Some(Hover { place: unit.code.sources.place(*used)?, code, help: String::new(), graph: None });
    }
    let word = caret.word()?;
    let name = unit.text(word);
    let (code, help, graph) = match (unit.tree.roles[word], builtins::function(name), builtins::variable(name)) {
        (Role::Symbol(symbol), ..) => {
            let mut help = comment_on(unit, symbol);
            if help.is_empty() && !unit.is_users(symbol) {
                help = format!("Given by {}.", build.host);
            }
            (declaration(unit, symbol), help, None)
        }
        (Role::Member, ..) => {
            let mut members = unit.tree.expressions.iter().filter(|it| matches!(it.kind, ExprKind::Member(_)));
            let member = members.find(|it| it.tokens.end == word + 1)?;
            (format!("{} {name}", unit.tree.type_name(&member.ty)), String::new(), None)
        }
        (_, None, _) if unit.tree.is_cg => {
            let known = unit.code.vocabulary.iter().find(|(word, detail)| *word == name && !detail.is_empty());
            (known?.1.clone(), String::new(), None)
        }
        (_, Some(function), _) => (
            as_called(unit, word).unwrap_or_else(|| built_in_signatures(function).remove(0).label),
            function.help.into(),
            Graph::of(name),
        ),
        (_, _, Some(variable)) => (format!("{} {name}", unit.tree.type_name(&variable.ty)), variable.help.into(), None),
        _ => return None,
    };
    Some(Hover { place: unit.spelling(word)?, code, help, graph })
}

/// A built-in with the types of this very call.
fn as_called(unit: &Unit, name: usize) -> Option<String> {
    let (tree, function) = (&unit.tree, builtins::function(unit.text(name))?);
    let (result, arguments) = tree.expressions.iter().find_map(|call| match &call.kind {
        ExprKind::Call(_, arguments) if call.tokens.start == name && call.ty != Type::Unknown => {
            Some((tree.type_name(&call.ty), arguments))
        }
        _ => None,
    })?;
    let long_enough = function.signatures.iter().filter(|it| it.parameters.len() >= arguments.len());
    let parameters = &long_enough.min_by_key(|it| it.parameters.len())?.parameters;
    let names = parameters.iter().filter_map(|it| it.trim_end_matches('?').rsplit(' ').next());
    let types = arguments.iter().map(|argument| tree.type_name(&tree[*argument].ty));
    let typed: Vec<_> = types.zip(names).map(|(ty, name)| format!("{ty} {name}")).collect();
    Some(format!("{result} {}({})", function.name, typed.join(", ")))
}
