//! Includes of a part of a file, such as `page.html#name`, and the pragmas in the shaders that a capture writes.
//!
//! - `#pragma fescue captured`: this file holds a library's code.
//! - `#pragma fescue fill "KEY" text "..."` or `file "NAME"`: what the page had for a string's hole, or for an include.
//! - `#pragma fescue chunks "FOLDER"`: where the page's three.js has the chunks that the page did not use.
//! - `#pragma fescue include "NAME" "FILE"`, which users write too: the file for an include. With no file, it is left out.

use super::{Fatal, Preprocessed, Reader};
use crate::source::{Diagnostic, normalize, split_part};
use crate::syntax::lexer::is_word;
use crate::syntax::{Snippet, Span, Token, TokenKind};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// Gives what a capture has for a hole's key, or for a count such as `NUM_DIR_LIGHTS`.
pub type Fills<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Takes a whole file, the name of a part (empty for all of it), and the fills if this is a capture.
pub type Selector<'a> = &'a dyn Fn(&Snippet, &str, Option<Fills>) -> Selection;

/// The code that a part's name stands for.
#[derive(Default)]
pub struct Selection {
    /// To be read one after the other.
    pub code: Vec<Snippet>,
    /// Those with no place are about the name.
    pub diagnostics: Vec<Diagnostic>,
    /// Other files that it was worked out from.
    pub dependencies: Vec<PathBuf>,
}

#[derive(Clone)]
enum Fill {
    Text(String),
    File(PathBuf),
}

#[derive(Default)]
pub(super) struct Captured {
    fills: FxHashMap<String, Fill>,
    chunks: Option<PathBuf>,
    /// The files that includes of these names were pointed at. `None` leaves one out.
    pub pointed: FxHashMap<String, Option<PathBuf>>,
}

impl Captured {
    pub fn has_fill(&self, key: &str) -> bool {
        self.fills.contains_key(key)
    }
}

impl Preprocessed {
    /// Whether a span lies in a library's code that a capture has saved.
    pub fn is_captured(&self, span: Span) -> bool {
        self.sources.user_file(span).is_some_and(|file| self.directives.captured.contains(&file.path))
    }
}

fn beside(file: &Snippet, name: &str) -> PathBuf {
    normalize(&file.path.with_file_name("").join(name))
}

fn unquoted(token: &Token) -> Option<&str> {
    (token.kind == TokenKind::Text).then(|| token.text.trim_matches('"'))
}

impl Reader<'_> {
    /// `tokens` come after `#pragma fescue`.
    pub(super) fn own_pragma(&mut self, tokens: &[Token], span: Span, within: &Snippet) {
        let words: Vec<_> = tokens.iter().map(|token| unquoted(token).unwrap_or(&token.text)).collect();
        match words[..] {
            ["captured"] => {
                self.out.directives.captured.insert(within.path.clone());
                // The page had no such macro.
                self.macros.undefine("FESCUE");
            }
            ["fill", key, "text", text] => drop(self.captured.fills.insert(key.into(), Fill::Text(text.into()))),
            ["fill", key, "file", name] => {
                drop(self.captured.fills.insert(key.into(), Fill::File(beside(within, name))))
            }
            ["chunks", folder] => self.captured.chunks = Some(beside(within, folder)),
            ["include", name, file] => {
                let file = (!file.is_empty()).then(|| beside(within, &file.replace('\\', "/")));
                self.captured.pointed.insert(name.replace('\\', "/"), file);
            }
            _ => self.error(
                span,
                "#pragma fescue takes `include \"NAME\" \"FILE\"`, or `captured`, `fill` or `chunks`, as a capture writes them",
            ),
        }
    }

    /// Reads an include that a capture has a say in, or that names a part of a file. Gives whether it was one.
    pub(super) fn include_part(&mut self, name: &str, span: Span, within: &Snippet) -> Result<bool, Fatal> {
        let files = self.options.files;
        let chunk =
            self.captured.chunks.as_ref().filter(|_| is_word(name)).map(|it| it.join(format!("{name}.glsl.js")));
        let (path, part) = match self.captured.fills.get(name).cloned() {
            Some(Fill::Text(text)) => {
                self.waiting.extend(Token::generated(&text).map(|token| Token { span, ..token }));
                return Ok(true);
            }
            Some(Fill::File(path)) => (path, ""),
            None if let Some(chunk) = chunk.filter(|it| files.stamp(it).is_some() && self.is_angled(span, within)) => {
                self.out.directives.captured.insert(chunk.clone());
                (chunk, "default")
            }
            None => match split_part(name, |whole| files.stamp(&beside(within, whole)).is_some()) {
                (file, part) if self.out.is_captured(span) => (beside(within, file), part),
                (_, "") => return Ok(false),
                (file, part) => (self.find(file, &within.path, false).unwrap_or_else(|| beside(within, file)), part),
            },
        };
        match files.text(&path) {
            Ok(text) => {
                self.out.directives.included.push((name.into(), span, Some(path.clone())));
                let code = self.select(&Snippet::whole(path, text), part, span);
                self.out.directives.parts.extend(code.iter().map(|code| (span, code.clone())));
                code.iter().try_for_each(|code| self.enter_snippet(code, true, span))?;
            }
            Err(error) => {
                self.error(span, format!("cannot read {name}: {error}"));
                self.out.directives.missing.push(path);
            }
        }
        Ok(true)
    }

    fn is_angled(&self, include: Span, within: &Snippet) -> bool {
        within.text.get(include.range()).is_some_and(|text| text.contains('<'))
    }

    /// In a capture, even a whole file is not quite as it is written: three.js unrolls its loops.
    pub(super) fn select(&mut self, file: &Snippet, part: &str, span: Span) -> Vec<Snippet> {
        let is_capture = !self.out.directives.captured.is_empty();
        if part.is_empty() && !is_capture {
            return vec![file.clone()];
        }
        let fills = |key: &str| match self.captured.fills.get(key) {
            Some(Fill::Text(text)) => Some(text.clone()),
            Some(Fill::File(_)) => Some(format!(" #include \"{key}\" ")),
            None => Some(self.out.directives.macros.iter().rfind(|it| it.name.is(key))?.body.first()?.text.to_string()),
        };
        let selection = (self.options.select)(file, part, is_capture.then_some(&fills));
        for diagnostic in selection.diagnostics {
            let place = diagnostic.place.clone().or_else(|| self.out.sources.place(span));
            self.out.diagnostics.push(diagnostic.at(place));
        }
        // So that the file is among the build's, though none of it may be read.
        self.file_id(file, true);
        self.out.directives.missing.extend(selection.dependencies);
        selection.code
    }

    pub(super) fn is_captured(&self, path: &Path) -> bool {
        self.out.directives.captured.contains(path)
    }
}
