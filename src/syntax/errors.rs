//! The front end's own words for what is wrong.

use super::Unit;
use crate::source::{Diagnostic, Place};

impl Unit {
    /// Where to point for a token: at its spelling, or at the call of the host's macro that made it.
    pub fn blame(&self, token: usize) -> Option<Place> {
        self.spelling(token).or_else(|| self.place_of(token..token + 1))
    }

    /// Where to point for the whole stage: at the user's first token.
    pub fn top(&self) -> Option<Place> {
        (0..self.code.tokens.len()).find_map(|token| self.blame(token))
    }

    /// One of the parser's problems, in words. A missing `;` belongs to the line before.
    pub fn syntax_error(&self, at: usize, wanted: &str) -> Option<Diagnostic> {
        let last_written = (0..at).rev().find(|token| self.user_span(*token).is_some())?;
        let Some(closer) = ["`;`", "`)`", "`]`", "`}`"].contains(&wanted).then(|| wanted.trim_matches('`')) else {
            let (found, place) = self.blame(at).map_or(("the end".into(), self.blame(last_written)), |place| {
                (format!("`{}`", self.text(at)), Some(place))
            });
            return Some(Diagnostic::error(format!("syntax error: expected {wanted}, but found {found}")).at(place));
        };
        let place = self.place_of(last_written..last_written + 1)?;
        let written = self.code.sources.user_file(self.user_span(last_written)?)?.text.get(place.range.clone())?;
        let error = Diagnostic::error(format!("syntax error: expected {wanted} after `{}`", self.text(last_written)));
        Some(error.at(place).with_fix(format!("Add {closer}"), format!("{written}{closer}")))
    }
}

pub(super) fn stray_error(text: &str, place: Option<Place>) -> Diagnostic {
    if text == "\\" {
        return Diagnostic::error("`\\` joins two lines only where nothing follows it, not even a space").at(place);
    }
    let error = Diagnostic::error(format!("`{text}` cannot stand in code, outside a comment")).at(place);
    // Japanese input and word processors swap these in for the plain characters.
    let plain = match text.chars().next() {
        Some(wide @ '！'..='～') => char::from_u32(u32::from(wide) - 0xFEE0),
        Some('−' | '–' | '—') => Some('-'),
        Some('×') => Some('*'),
        Some('、') => Some(','),
        _ => None,
    };
    plain.into_iter().fold(error, |error, plain| error.with_fix(format!("Use {plain}"), plain))
}
