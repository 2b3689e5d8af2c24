//! What the user's code says of itself, before any host is assumed. It comes from tokens, with no parse.

use super::declarations::{Declarations, Global};
use super::hosts::Plain;
use super::{Environment, Host, Recipe, Shaders, Wrapping};
use crate::plan::{Stage, StageMap};
use crate::source::{Files, Place};
use crate::syntax::lexer::{Lexeme, lex};
use crate::syntax::{Preprocessed, Snippet, SymbolKind};
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Clone)]
pub struct Clues {
    pub shaders: Shaders,
    /// The stages that the user wrote.
    pub written: Arc<StageMap<Written>>,
    pub environment: Environment,
}

/// One stage, preprocessed with no prelude.
pub struct Written {
    pub code: Preprocessed,
    declarations: Declarations,
}

impl Written {
    /// A token's text. Empty past the end.
    pub fn text(&self, token: usize) -> &str {
        self.code.tokens.get(token).map_or("", |token| &token.text)
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.code.tokens.iter().any(|token| token.is(word))
    }

    /// Where a token stands in running code: for a macro's body, the whole call.
    pub fn place(&self, token: usize) -> Option<Place> {
        self.code.sources.place(self.code.outer_span(self.code.tokens.get(token)?))
    }

    pub fn globals(&self, kind: SymbolKind) -> impl Iterator<Item = &Global> {
        self.declarations.globals.iter().filter(move |it| it.kind == kind)
    }

    /// Whether it has a function of this name, with a body.
    pub fn defines(&self, function: &str) -> bool {
        self.globals(SymbolKind::Function).any(|it| it.name == function)
    }
}

impl Clues {
    pub fn gather(shaders: &Shaders, environment: &Environment, files: &dyn Files) -> Self {
        Self::read(shaders, &Plain, "", environment, files)
    }

    /// For a host that has learnt more. The code is read as that host reads it, after these directives.
    pub fn read_again(&mut self, directives: &str, files: &dyn Files) {
        *self = Self::read(&self.shaders, self.shaders.host(), directives, &self.environment, files);
    }

    fn read(
        shaders: &Shaders,
        host: &'static dyn Host,
        directives: &str,
        environment: &Environment,
        files: &dyn Files,
    ) -> Self {
        let written = shaders.stages.map(|stage, _| {
            let recipe = Recipe::new(shaders, stage, host, Wrapping::before(directives), environment.clone());
            let code = recipe.preprocess(files, &[]);
            Written { declarations: Declarations::of(&code.tokens, stage), code }
        });
        Self { shaders: shaders.clone(), written: Arc::new(written), environment: environment.clone() }
    }

    /// Whether the code uses this word without declaring it.
    pub fn expects(&self, name: &str) -> bool {
        self.written.values().any(|it| it.declarations.undeclared.contains(name))
    }

    pub fn expected(&self) -> impl Iterator<Item = &str> {
        self.written.values().flat_map(|it| &it.declarations.undeclared).map(SmolStr::as_str)
    }

    pub fn globals(&self, kind: SymbolKind) -> impl Iterator<Item = &Global> {
        self.written.values().flat_map(move |it| it.globals(kind))
    }

    pub fn declares(&self, kind: SymbolKind, name: &str) -> bool {
        self.globals(kind).any(|global| global.name == name)
    }

    pub fn expects_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.expects(name))
    }

    pub fn has_uniform(&self, name: &str) -> bool {
        self.declares(SymbolKind::Uniform, name)
    }

    /// The fragment shader, if the user wrote no other.
    pub fn lone_fragment(&self) -> Option<&Written> {
        if self.written.has(Stage::Vertex) { None } else { self.written.get(Stage::Fragment) }
    }

    /// Whether the word occurs in running code.
    pub fn mentions(&self, word: &str) -> bool {
        self.written.values().any(|it| it.mentions(word))
    }

    pub fn first_place(&self, word: &str) -> Option<Place> {
        self.written.values().find_map(|it| it.place(it.code.tokens.iter().position(|token| token.is(word))?))
    }

    /// The words that `#if` and its kin test.
    pub fn tested(&self) -> impl Iterator<Item = &str> {
        self.written.values().flat_map(|it| &it.code.directives.tested).map(SmolStr::as_str)
    }

    /// The names after `#include`, with where they stand, that lead to no file of the user's.
    pub fn unresolved_includes(&self) -> impl Iterator<Item = (&str, Option<Place>)> {
        self.written.values().flat_map(|it| {
            let missing = it.code.directives.included.iter().filter(|(.., found)| found.is_none());
            missing.map(|(name, span, _)| (name.as_str(), it.code.sources.place(*span)))
        })
    }

    /// Each uniform that has a comment later on its line, with that comment's text.
    pub fn commented_uniforms(&self) -> impl Iterator<Item = (&Global, &str)> {
        self.written.values().flat_map(|it| {
            it.globals(SymbolKind::Uniform).filter_map(|uniform| {
                let span = it.code.outer_span(&it.code.tokens[uniform.token]);
                Some((uniform, comment_on_line(it.code.sources.user_file(span)?.text.get(span.end as usize..)?)?))
            })
        })
    }

    pub fn defines_macro(&self, name: &str) -> bool {
        self.written.values().flat_map(|it| &it.code.directives.macros).any(|it| it.name.is(name))
    }
}

/// The text of the first comment, if it starts on the first line.
pub fn comment_on_line(code: &str) -> Option<&str> {
    let mut line = lex(code).take(256).take_while(|(lexeme, _)| *lexeme != Lexeme::Newline);
    line.find(|(lexeme, _)| lexeme.is_comment()).map(|(_, range)| code[range].trim_matches(['/', '*']).trim())
}

/// Where a file first spells this text, in a comment or anywhere.
pub(super) fn place_of(text: &str, file: &Snippet) -> Option<Place> {
    file.code().find(text).map(|at| file.place(at..at + text.len()))
}
