//! From a program's preprocessed Cg to one stage's GLSL.
//!
//! The driver never sees the Cg, so its faults are found here. With any, there are no tokens.

use super::cg::Cg;
use super::entry::Generated;
use super::pragmas::{Pragmas, SETTINGS};
use super::urp::{OTHER_PIPELINES, SHADER_GRAPH};
use super::{Outcome, aliases, entry, intrinsics, lower, restate, samplers, surface, tidy};
use crate::dialect::shading;
use crate::plan::Stage;
use crate::source::Diagnostic;
use crate::syntax::{Preprocessed, Token, Unit};
use std::sync::Arc;

pub fn to_glsl(mut code: Preprocessed, stage: Stage) -> Preprocessed {
    // What is out of scope gets one message, and none for what follows from it.
    let refusal = code.diagnostics.iter().find(|it| [OTHER_PIPELINES, SHADER_GRAPH].contains(&&*it.message));
    if let Some(refusal) = refusal.cloned() {
        code.diagnostics = vec![refusal];
    }
    code.tokens = aliases::expand(&tidy::plain(std::mem::take(&mut code.tokens)));
    samplers::settle_types(&mut code.tokens);
    let mut unit = Unit::parse(code, &Cg, stage);
    let main = if unit.code.diagnostics.iter().any(Diagnostic::is_error) {
        Err(Vec::new())
    } else {
        unit = restate::all(unit);
        main_of(&unit).map_err(|error| vec![*error])
    };
    let mut warnings = Vec::new();
    let lowered = match main {
        Ok(Generated { main, early, warnings: of_semantics }) => {
            warnings = of_semantics;
            if let Some((at, code)) = early {
                unit.code.tokens.splice(at..at, Token::generated(&code));
            }
            unit.code.tokens.extend(Token::generated(&main));
            unit = Unit::parse(unit.code, &Cg, stage);
            lower::lower(&unit, entry::pragma_place(&unit), &mut warnings).and_then(|glsl| {
                let layout = entry::layout(&unit).map_err(|error| vec![*error])?;
                Ok(Token::generated(&layout).chain(with_shading(with_settings(glsl, &unit))).collect())
            })
        }
        Err(errors) => Err(errors),
    };
    let mut code = Preprocessed { tokens: Vec::new(), ..unit.code.clone() };
    unit.code.vocabulary = &intrinsics::VOCABULARY;
    code.diagnostics.append(&mut warnings);
    code.original = Some(Arc::new(unit));
    code.tokens = lowered.unwrap_or_else(|errors| {
        code.diagnostics.extend(errors);
        Vec::new()
    });
    code
}

/// The library calls the functions that it shares with other hosts as if they were intrinsics.
fn with_shading(glsl: Vec<Token>) -> Vec<Token> {
    if glsl.iter().any(|token| token.text.starts_with("_fe_")) {
        Token::generated(shading::prelude()).chain(glsl).collect()
    } else {
        glsl
    }
}

/// Declares the properties that only choose keywords or render state, so that they have widgets and can be set.
fn with_settings(mut glsl: Vec<Token>, unit: &Unit) -> Vec<Token> {
    let settings = Pragmas(&unit.code.directives.pragmas).named(SETTINGS).filter(|_| unit.stage == Stage::Fragment);
    for name in settings.unwrap_or_default().iter().filter(|name| !unit.users_globals().contains(&name.text)) {
        glsl.extend(Token::generated(&format!("uniform float {};", name.text)));
    }
    glsl
}

fn main_of(unit: &Unit) -> Outcome<Generated> {
    if let Some((at, wanted)) = unit.tree.problems.first() {
        let is_buffer =
            |token: &usize| unit.text(*token).ends_with("Buffer") || unit.text(*token).starts_with("RWTexture");
        if let Some(token) = (at.saturating_sub(1)..=*at).find(is_buffer) {
            let message =
                format!("Fescue has no {}, since that is filled by a script or a compute shader", unit.text(token));
            return Err(Box::new(Diagnostic::error(message).at(unit.blame(token))));
        }
        let plain = || Diagnostic::error(format!("syntax error: expected {wanted}")).at(unit.blame(*at));
        return Err(Box::new(unit.syntax_error(*at, wanted).unwrap_or_else(plain)));
    }
    match Pragmas(&unit.code.directives.pragmas).surface() {
        Some(pragma) => surface::main(unit, pragma),
        None => entry::main(unit),
    }
}
