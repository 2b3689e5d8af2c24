//! From a program's preprocessed Cg to one stage's GLSL.
//!
//! The driver never sees the Cg, so its faults are found here. With any, there are no tokens.

use super::cg::Cg;
use super::library::{OTHER_PIPELINES, TESSELLATION};
use super::pragmas::Pragmas;
use super::{entry, lower, surface};
use crate::plan::Stage;
use crate::source::{Diagnostic, Place};
use crate::syntax::{Preprocessed, Span, Token, TokenKind, Unit};

pub fn to_glsl(mut code: Preprocessed, stage: Stage) -> Preprocessed {
    // What is out of scope gets one message, and none for what follows from it.
    let by_pragma = Pragmas(&code.directives.pragmas).refusal();
    let by_pragma = by_pragma.map(|(span, reason)| Diagnostic::error(reason).at(code.sources.place(span)));
    let by_include = code.diagnostics.iter().find(|it| [OTHER_PIPELINES, TESSELLATION].contains(&&*it.message));
    if let Some(refusal) = by_include.cloned().or(by_pragma) {
        code.diagnostics = vec![refusal];
    }
    code.tokens = tidy(std::mem::take(&mut code.tokens));
    let mut unit = Unit::parse(code, &Cg, stage);
    let main = match &unit.code.diagnostics[..] {
        [] => main_of(&unit).map_err(|error| vec![*error]),
        _ => Err(Vec::new()),
    };
    let lowered = match main {
        Ok(main) => {
            unit.code.tokens.extend(Token::generated(&main));
            unit = Unit::parse(unit.code, &Cg, stage);
            lower::lower(&unit, entry::pragma_place(&unit))
        }
        Err(errors) => Err(errors),
    };
    let mut code = unit.code;
    code.tokens = lowered.unwrap_or_else(|errors| {
        code.diagnostics.extend(errors);
        Vec::new()
    });
    code
}

fn main_of(unit: &Unit) -> Result<String, Box<Diagnostic>> {
    if let Some((at, wanted)) = unit.tree.problems.first() {
        return Err(Box::new(syntax_error(unit, *at, wanted)));
    }
    match Pragmas(&unit.code.directives.pragmas).surface() {
        Some(pragma) => surface::main(unit, pragma),
        None => entry::main(unit),
    }
}

/// Where the user spelled a token, or else the macro call that it comes from.
pub fn blame(unit: &Unit, token: usize) -> Option<Place> {
    unit.spelling(token).or_else(|| unit.place_of(token..token + 1))
}

fn syntax_error(unit: &Unit, at: usize, wanted: &str) -> Diagnostic {
    let last = (0..at).rev().find_map(|token| Some((token, unit.place_of(token..token + 1)?)));
    match last {
        // A missing `;` belongs to the line before.
        Some((token, place)) if ["`;`", "`)`", "`]`"].contains(&wanted) => {
            let (written, closer) = (unit.text(token), wanted.trim_matches('`'));
            let error = Diagnostic::error(format!("syntax error: expected {wanted} after `{written}`")).at(place);
            let is_plain = unit.code.tokens[token].expansion == 0;
            if is_plain { error.with_fix(format!("Add {closer}"), format!("{written}{closer}")) } else { error }
        }
        _ => {
            let found = unit.code.tokens.get(at).map_or("the end".into(), |token| format!("`{}`", token.text));
            let place = blame(unit, at).or(last.map(|(_, place)| place));
            Diagnostic::error(format!("syntax error: expected {wanted}, but found {found}")).at(place)
        }
    }
}

/// Says in plainer Cg the few things that the parser has no rule for.
fn tidy(tokens: Vec<Token>) -> Vec<Token> {
    let mut tidied: Vec<Token> = Vec::with_capacity(tokens.len());
    // For each open brace, the word that it belongs to, if that is `struct` or `cbuffer`.
    let mut braces: Vec<&str> = Vec::new();
    for token in tokens {
        let back = |steps: usize| tidied.len().checked_sub(steps).map_or("", |at| &*tidied[at].text);
        match &*token.text {
            "{" if back(2) == "cbuffer" => {
                braces.push("cbuffer");
                tidied.truncate(tidied.len() - 2);
                continue;
            }
            "{" => braces.push(if back(2) == "struct" { "struct" } else { "" }),
            "}" if braces.pop() == Some("cbuffer") => continue,
            // What is left of a macro that stands for nothing.
            ";" if braces.last() == Some(&"struct") && matches!(back(1), ";" | "{") => continue,
            word if back(1) == "unsigned" && word.starts_with("int") => {
                let span = tidied.pop().map_or(token.span, |it| it.span.join(token.span));
                tidied.push(Token { text: format!("u{word}").into(), span, ..token });
                continue;
            }
            _ => {}
        }
        // The lexer gives the dot of `1.xxx` to the number.
        if let Some(number) = tidied.last_mut().filter(|it| it.kind == TokenKind::Number && it.text.ends_with('.'))
            && token.is_word()
            && number.span != Span::NONE
            && number.span.end == token.span.start
        {
            let mut dot = Token { kind: TokenKind::Punctuation, text: ".".into(), ..number.clone() };
            number.text = number.text.trim_end_matches('.').into();
            number.span.end -= 1;
            dot.span.start = number.span.end;
            tidied.push(dot);
        }
        tidied.push(token);
    }
    tidied
}
