//! Lets the user point at the file for an include that was not found.

use super::Build;
use crate::source::{Fix, Place, normalize, relative};
use std::path::Path;

impl Build {
    /// The name in the `#include` at this place, if it leads to no file of the user's.
    pub fn missing_include(&self, place: &Place) -> Option<&str> {
        self.units().find_map(|unit| {
            let (span, mut included) = (unit.code.sources.span(place)?, unit.code.directives.included.iter());
            included.find(|(_, at, found)| *at == span && found.is_none()).map(|(name, ..)| name.as_str())
        })
    }

    /// Puts a pragma above that include, which other compilers ignore. `None` where no pragma can say it.
    pub fn point_include_at(&self, place: &Place, file: &Path) -> Option<Fix> {
        let (name, text) = (self.missing_include(place)?, self.text_ref(&place.path)?);
        let whole = |path: &Path| std::path::absolute(path).ok().map(|path| normalize(&path));
        let way = relative(whole(&place.path)?.parent()?, &whole(file)?);
        let before = text.get(..place.range.start)?.rsplit(['\n', '\r']).next()?;
        if !before.trim().is_empty() || [name, &way].iter().any(|it| it.contains(['"', '\n', '\r'])) {
            return None;
        }
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let text = format!("#pragma fescue include \"{name}\" \"{way}\"{line_end}{before}{}", self.quote(place));
        Some(Fix { label: format!("Use {way}"), place: place.clone(), text, also: Vec::new() })
    }
}
