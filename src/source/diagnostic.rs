//! Problems to show to the user. Lines and columns are derived only for display.

use super::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A one-click remedy: put `text` in place of `place`.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub label: String,
    pub place: Place,
    pub text: String,
    /// Further edits, made with the first. They may be in other files.
    pub also: Vec<(Place, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// `None` when no text is to blame; the message then names the file.
    pub place: Option<Place>,
    pub fix: Option<Fix>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), place: None, fix: None }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, message)
    }

    pub fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.place = place.into();
        self
    }

    /// Offers `text` in place of what the diagnostic points at.
    pub fn with_fix(mut self, label: impl Into<String>, text: impl Into<String>) -> Self {
        self.fix =
            self.place.clone().map(|place| Fix { label: label.into(), place, text: text.into(), also: Vec::new() });
        self
    }

    /// Asks whether a likely spelling was meant, and offers it as the fix.
    pub fn with_spelling(mut self, likely: Option<&str>) -> Self {
        let Some(likely) = likely else { return self };
        self.message += &did_you_mean(Some(likely));
        self.with_fix(format!("Use {likely}"), likely)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

pub fn without_repeats(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = rustc_hash::FxHashSet::default();
    diagnostics.retain(|it| seen.insert((it.message.clone(), it.place.clone())));
    diagnostics
}

/// The candidate that `word` is most likely a slip for, if any is near enough.
pub fn likely_spelling<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = word.to_lowercase();
    let allowed = word.chars().count() / 3;
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// The end of a message that names a [`likely_spelling`]. Empty where there is none.
pub fn did_you_mean(likely: Option<&str>) -> String {
    likely.map(|likely| format!("; did you mean `{likely}`?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::likely_spelling;

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(likely_spelling("powr", ["speed", "power"]), Some("power"));
        assert_eq!(likely_spelling("UV", ["uv", "p"]), Some("uv"));
        assert_eq!(likely_spelling("q", ["p", "time"]), None);
    }
}
