//! `#include`, as C, glslViewer and vite-plugin-glsl write it.

use super::{Fatal, Reader, as_spaced};
use crate::syntax::{NESTING_LIMIT, Snippet, Span, Token, TokenKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// How much text all includes together may bring in, in bytes.
const INCLUDED_LIMIT: usize = 64 << 20;
/// What even an empty file is charged.
const BYTES_PER_INCLUDE: usize = 256;

/// A file's name after `#include`, and the code that follows it on its line.
fn written_name(tokens: &[Token]) -> Option<(String, &[Token])> {
    let first = tokens.first()?;
    let until = |closer: &str| {
        let end = 1 + tokens[1..].iter().position(|token| token.is(closer))?;
        Some((as_spaced(&tokens[1..end]), &tokens[end + 1..]))
    };
    let (name, rest) = match &*first.text {
        quoted if first.kind == TokenKind::Text => (quoted.trim_matches('"').to_owned(), &tokens[1..]),
        "<" => until(">")?,
        "'" => until("'")?,
        "\"" => return None,
        _ => {
            // A bare name ends at a space or a `;`.
            let goes_on = |pair: &&[Token]| pair[0].span.end == pair[1].span.start && !pair[1].is(";");
            let (name, rest) = tokens.split_at(1 + tokens.windows(2).take_while(goes_on).count());
            (as_spaced(name), rest)
        }
    };
    let rest = if rest.first().is_some_and(|token| token.is(";")) { &rest[1..] } else { rest };
    (!name.is_empty()).then(|| (name.replace('\\', "/"), rest))
}

impl Reader<'_> {
    /// Whether the word after a `#` includes a file.
    pub(super) fn is_include(&self, word: &Token) -> bool {
        let is_projects = || self.search.project(self.shader()).keywords.contains(&format!("#{}", word.text));
        // The second is Unity's.
        word.text.eq_ignore_ascii_case("include")
            || word.is("include_with_pragmas")
            || (!super::DIRECTIVES.contains(&&*word.text) && is_projects())
    }

    /// The file that is being compiled. In a capture, it is the user's that the library's code includes.
    fn shader(&self) -> &Path {
        self.open.iter().find(|path| !self.is_captured(path)).or(self.open.first()).map_or(Path::new(""), |path| path)
    }

    /// Reads the file that `tokens` name, and gives those of them that come after the name.
    pub(super) fn include<'t>(
        &mut self,
        tokens: &'t [Token],
        span: Span,
        within: &Snippet,
    ) -> Result<&'t [Token], Fatal> {
        self.flush()?;
        let expanded = match tokens {
            [only] if self.macros.has(&only.text) => Some(self.macros.expand(tokens.to_vec(), &mut self.out)?),
            _ => None,
        };
        let written = match &expanded {
            Some(expanded) => written_name(expanded).map(|(name, _)| (name, &tokens[1..])),
            None => written_name(tokens),
        };
        match written {
            Some((name, rest)) => self.include_named(&name, span, within).map(|()| rest),
            None => {
                self.error(span, "#include needs a file's name");
                Ok(&[])
            }
        }
    }

    pub(super) fn include_named(&mut self, name: &str, span: Span, within: &Snippet) -> Result<(), Fatal> {
        if self.include_part(name, span, within)? {
            return Ok(());
        }
        let built_in = (self.options.built_in)(name);
        // A host's own file includes only its siblings.
        let is_from_user = self.out.sources.user_file(span).is_some();
        // A project's copy of Unity's packages, or of its CGIncludes, runs only within Unity.
        let is_in_copy = || self.options.files.stamp(&within.path.with_file_name("HLSLSupport.cginc")).is_some();
        let is_from_user =
            is_from_user && !(built_in.is_some() && (name.starts_with("Packages/com.unity.") || is_in_copy()));
        let found = match self.captured.pointed.get(name) {
            _ if !is_from_user => None,
            Some(Some(pointed)) => Some(pointed.clone()),
            Some(None) => return Ok(()),
            None => self.find(name, &within.path, built_in.is_some()),
        };
        self.out.directives.included.push((name.into(), span, found.clone()));
        let (path, user) = (found.clone().unwrap_or_else(|| name.into()), found.is_some());
        if self.once.contains(path.as_os_str()) || (user && self.drops_repeat(&path)) {
            return Ok(());
        }
        let text = match built_in {
            _ if user => self.options.files.text(&path).map_err(|error| format!("cannot read {name}: {error}")),
            Some(text) => text,
            None => Err(format!("cannot find {name} beside this file or in an include folder")),
        };
        match text {
            Ok(text) => self.enter(path, text, user, span),
            Err(message) => {
                self.error(span, message);
                Ok(())
            }
        }
    }

    /// A host's own file comes after the user's of exactly that name, and before any guess.
    pub(super) fn find(&mut self, name: &str, file: &Path, is_built_in: bool) -> Option<PathBuf> {
        let mut endings = vec![String::new()];
        if !is_built_in && Path::new(name).extension().is_none() {
            let projects = &self.search.project(self.shader()).default_extension;
            endings.extend(projects.iter().map(|extension| format!(".{extension}")));
            endings.extend([".glsl".into(), ".frag".into()]);
        }
        let candidates = self.search.candidates(name, &endings, file, self.shader());
        let exact = self.search.exactly(&candidates);
        if exact.is_some() || is_built_in {
            return exact;
        }
        let found = self.search.in_any_case(&candidates).or_else(|| self.search.in_packages(name, &endings, file));
        if found.is_none() {
            self.out.directives.missing.extend(candidates);
        }
        found
    }

    fn drops_repeat(&self, path: &Path) -> bool {
        self.file_ids.contains_key(path.as_os_str())
            && (self.options.includes_once || self.search.project(self.shader()).drops_repeats)
    }

    pub(super) fn enter(&mut self, path: PathBuf, text: Arc<str>, user: bool, span: Span) -> Result<(), Fatal> {
        let file = Snippet::whole(path, text);
        let code = if user { self.select(&file, "", span) } else { vec![file] };
        code.iter().try_for_each(|code| self.enter_snippet(code, user, span))
    }

    /// Reads code within the file that is being read, as far as the limits allow.
    pub(super) fn enter_snippet(&mut self, code: &Snippet, user: bool, span: Span) -> Result<(), Fatal> {
        let path = &code.path;
        // A guarded file is entered a second time and then skips itself; an unguarded one never does.
        let is_same = |open: &PathBuf| open.as_os_str() == path.as_os_str();
        if self.open.iter().filter(|open| is_same(open)).count() >= 4 {
            let start = self.open.iter().rposition(is_same).unwrap_or(0);
            let chain: Vec<_> = self.open[start..].iter().chain([path]).map(|it| it.display().to_string()).collect();
            return Err((span, format!("these files include each other without a guard: {}", chain.join(" > "))));
        }
        self.included_bytes += code.text.len() + BYTES_PER_INCLUDE;
        if self.open.len() >= NESTING_LIMIT || self.included_bytes > INCLUDED_LIMIT {
            let limits = format!("{NESTING_LIMIT} deep and {} MiB in all", INCLUDED_LIMIT >> 20);
            return Err((span, format!("includes pass their limit of {limits}")));
        }
        self.read(code, user)
    }
}
