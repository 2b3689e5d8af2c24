//! The names of a sequence's files.

use std::path::{Path, PathBuf};

/// A file name that holds `%d` or `%04d`. Any other `%`, and one in a folder's name, is plain text.
pub struct Pattern<'a> {
    path: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Pattern<'a> {
    pub fn within(path: &'a Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.rmatch_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let is_width = width.len() <= 3 && width.bytes().all(|byte| byte.is_ascii_digit());
            is_width.then(|| Self { path, before: &name[..at], digits: width.parse().unwrap_or(0), after })
        })
    }

    /// A bare `%d` may be an accident, as in `100%done.png`.
    pub fn is_padded(&self) -> bool {
        self.digits > 0
    }

    pub fn path(&self, number: u32) -> PathBuf {
        let Self { path, before, digits, after } = *self;
        path.with_file_name(format!("{before}{number:0digits$}{after}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_number_is_replaced() {
        let named = |path: &str| Pattern::within(Path::new(path)).map(|pattern| pattern.path(12));
        assert_eq!(named("a%d/f%04d.png"), Some("a%d/f0012.png".into()));
        assert_eq!(named("50% red %d.png"), Some("50% red 12.png".into()));
        assert_eq!(named("%d/50% red.png"), None);
    }
}
