//! Turns the engine's faults into diagnostics at the token that is to blame.

use super::log::{self, Entry};
use super::{Prepared, PrintedStage};
use crate::plan::{Fault, Stage, StageMap};
use crate::rewrite::{loop_keyword, reported_loop, users_name};
use crate::source::{Diagnostic, Severity, likely_spelling, without_repeats};
use crate::syntax::{Glsl, Language, Role, StmtId, SymbolKind, Token, Type, Unit, builtins};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Of one compile. Nobody reads more, and each costs a search of every name for its likely spelling.
const MOST_ERRORS: usize = 100;

impl Prepared {
    /// The engine's faults for this plan, at their places in the user's files.
    pub fn explain(&self, faults: &[Fault]) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let colour_fails = faults.iter().any(|fault| matches!(fault, Fault::Compile { probe: false, .. }));
        for fault in faults {
            match fault {
                Fault::Compile { probe: true, .. } if colour_fails => {}
                Fault::Compile { draw, probe, stage, log } => match self.printed.get(&(*draw, *probe)) {
                    Some(printed) => found.extend(explain_log(&printed.stages, *stage, log)),
                    None => found.push(Diagnostic::error(log)),
                },
                Fault::Loop { draw, number } => {
                    let (stage, index) = reported_loop(*number);
                    let unit = self.printed.get(&(*draw, false)).and_then(|it| Some(&*it.stages.get(stage)?.unit));
                    let keyword = unit.and_then(|unit| Some((unit, loop_keyword(unit, index)?)));
                    let message =
                        "this loop does not end, or takes more iterations than one pixel or vertex is allowed";
                    found.push(
                        Diagnostic::error(message)
                            .at(keyword.and_then(|(unit, token)| unit.blame(token).or_else(|| unit.top()))),
                    );
                }
                Fault::Asset { message } => found.push(Diagnostic::error(message)),
                Fault::Engine { message } => found.push(Diagnostic::error(format!("{}: {message}", self.title))),
                Fault::Note { message } => found.push(Diagnostic::note(users_name(message))),
            }
        }
        without_repeats(found)
    }
}

/// The names that a message quotes.
fn quoted(message: &str) -> impl Iterator<Item = &str> {
    message.split(['`', '\'', '"']).skip(1).step_by(2).map(|it| it.split('(').next().unwrap_or(it))
}

fn explain_log(stages: &StageMap<PrintedStage>, stage: Option<Stage>, log: &str) -> Vec<Diagnostic> {
    let mut entries = log::read(&users_name(log));
    if entries.iter().any(|entry| entry.severity == Severity::Error) {
        entries.retain(|entry| entry.severity == Severity::Error);
    } else {
        entries = vec![Entry {
            severity: Severity::Error,
            stage: None,
            line: None,
            message: format!("the driver refused this shader. {}", log.trim()),
        }];
    }
    let (mut found, mut statements, mut names) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    let count = entries.len();
    for (done, entry) in entries.into_iter().enumerate() {
        if found.len() == MOST_ERRORS {
            found.push(Diagnostic::note(format!("the driver has {} more errors to tell of", count - done)));
            break;
        }
        let stage = stage.or(entry.stage.filter(|it| stages.has(*it)));
        // The engine puts one line of its own before ours.
        let located =
            stage.map(|stage| &stages[stage]).and_then(|it| Some((&*it.unit, it.emitted.token_on(entry.line? - 1)?)));
        let Some((unit, near)) = located else {
            // Code that is left open runs on into ours.
            let unit = stage.map(|stage| &*stages[stage].unit);
            let unfinished = unit
                .and_then(|unit| unit.tree.problems.first().and_then(|(at, wanted)| unit.syntax_error(*at, wanted)));
            found.push(unfinished.unwrap_or_else(|| without_line(stages, stage, entry.message)));
            continue;
        };
        // What follows the first error of a statement, or of a name, follows from it.
        let statement = statement_round(unit, near);
        if statements.insert(statement.clone()) {
            let (token, message) = match unknown_type(unit, near) {
                // A driver blames the name after it, in its parser's own terms.
                Some(token) if entry.message.contains("syntax") => {
                    (token, format!("`{}` is not a type or a keyword", unit.text(token)))
                }
                _ => (narrow(unit, near, &statement, &entry.message), entry.message),
            };
            if !is_undeclared(unit, token) || names.insert(unit.text(token)) {
                found.push(at_token(unit, token, message));
            }
        }
        // After a syntax error, a driver only guesses.
        if unit.tree.problems.first().is_some_and(|(problem, _)| *problem <= near) {
            break;
        }
    }
    found
}

/// The tokens of the innermost statement that holds this one.
fn statement_round(unit: &Unit, token: usize) -> Range<usize> {
    // Statements are in the order of their starts.
    let latest = unit.tree.statements.partition_point(|it| it.tokens.start <= token).checked_sub(1);
    let mut candidates = latest.into_iter().flat_map(|at| unit.tree.enclosing(StmtId(at)));
    let holder = candidates.find(|id| unit.tree[*id].tokens.contains(&token));
    holder.map_or(token..token + 1, |id| unit.tree[id].tokens.clone())
}

/// A link error goes to the declaration of what it names.
fn without_line(stages: &StageMap<PrintedStage>, stage: Option<Stage>, message: String) -> Diagnostic {
    let named = Stage::MIDDLE.into_iter().find(|it| stages.has(*it) && message.to_lowercase().contains(it.name()));
    let units =
        || stages.values().rev().map(|it| &*it.unit).filter(|unit| stage.is_none_or(|stage| unit.stage == stage));
    let declaration = |name: &str| {
        units().find_map(|unit| {
            unit.tree.globals().filter(|(_, it)| it.name == name).find_map(|(_, it)| unit.blame(it.token))
        })
    };
    let place = quoted(&message)
        .find_map(declaration)
        .or_else(|| stages[named?].unit.top())
        .or_else(|| units().find_map(Unit::top))
        .or_else(|| stages.values().find_map(|it| it.unit.top()));
    Diagnostic::error(message).at(place)
}

fn is_undeclared(unit: &Unit, token: usize) -> bool {
    let name = unit.text(token);
    unit.tree.roles[token] == Role::Free && builtins::function(name).is_none() && Glsl.variable(name) == Type::Unknown
}

/// A word that nothing declares and that another word follows, at this token or just before it.
fn unknown_type(unit: &Unit, near: usize) -> Option<usize> {
    let is_word = |token: usize| unit.code.tokens.get(token).is_some_and(Token::is_word);
    (near.saturating_sub(3)..=near).rfind(|&token| is_undeclared(unit, token) && is_word(token + 1))
}

/// Drivers point at the start of an expression, or past its end. The name that they quote is better.
fn narrow(unit: &Unit, near: usize, statement: &Range<usize>, message: &str) -> usize {
    let names: Vec<&str> = quoted(message).collect();
    let named =
        statement.clone().filter(|token| unit.code.tokens[*token].is_word() && names.contains(&unit.text(*token)));
    named.min_by_key(|token| token.abs_diff(near)).unwrap_or(near)
}

fn at_token(unit: &Unit, token: usize, message: String) -> Diagnostic {
    if let Some((at, wanted)) =
        unit.tree.problems.first().filter(|(at, _)| *at <= token + 1 && message.contains("syntax"))
        && let Some(diagnostic) = unit.syntax_error(*at, wanted)
    {
        return diagnostic;
    }
    let Some(place) = unit.blame(token) else {
        // Generated code stands for the user's code beside it.
        let beside =
            (1..8).flat_map(|step| [token + step, token.wrapping_sub(step)]).find_map(|token| unit.blame(token));
        return Diagnostic::error(message).at(beside.or_else(|| unit.top()));
    };
    let name = unit.text(token);
    let in_scope = unit.tree.symbols.iter().filter(|it| it.token < token && token < it.scope_end).map(|it| &*it.name);
    let types = ["float", "vec2", "vec3", "vec4", "mat2", "mat3", "mat4", "int", "bool", "void", "sampler2D", "return"];
    let built_in = builtins::functions()
        .map(|it| it.name)
        .chain(builtins::variables().iter().map(|it| it.name))
        .chain(types)
        .chain(Glsl::QUALIFIERS.iter().copied());
    let macros = unit.code.directives.macros.iter().map(|it| &*it.name.text);
    let near = match unit.tree.roles[token] {
        _ if is_undeclared(unit, token) => likely_spelling(name, in_scope.rev().chain(macros).chain(built_in)),
        Role::Member => likely_spelling(
            name,
            unit.tree.symbols.iter().filter(|it| it.kind == SymbolKind::Field).map(|it| &*it.name),
        ),
        _ => None,
    };
    Diagnostic::error(message).at(place).with_spelling(near)
}
