//! What the user's code says of itself, before any host is assumed.

use super::hosts::Plain;
use super::{Recipe, Shaders, Wrapping};
use crate::plan::Stage;
use crate::source::{Files, Place};
use crate::syntax::lexer::{Lexeme, lex};
use crate::syntax::{Role, Snippet, Symbol, SymbolKind, Unit};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::path::PathBuf;

pub struct Clues {
    pub shaders: Shaders,
    /// The stages that the user wrote, parsed with no prelude.
    pub units: Vec<Unit>,
    undeclared: FxHashSet<SmolStr>,
}

impl Clues {
    pub fn gather(shaders: &Shaders, include_folders: &[PathBuf], files: &dyn Files) -> Self {
        let stages = [Stage::Vertex, Stage::Fragment].into_iter().filter(|stage| !shaders.code(*stage).is_empty());
        let read = |stage| {
            let (code, defines, include_folders) =
                (shaders.code(stage).to_vec(), shaders.defines.clone(), include_folders.to_vec());
            Recipe { stage, host: &Plain, code, wrapping: Wrapping::default(), defines, include_folders }
                .read(files, &[])
        };
        let units: Vec<Unit> = stages.map(read).collect();
        let words = units.iter().flat_map(|unit| unit.code.tokens.iter().zip(&unit.tree.roles));
        let free = words.filter(|(token, role)| token.is_word() && matches!(role, Role::Free | Role::None));
        Self { undeclared: free.map(|(token, _)| token.text.clone()).collect(), shaders: shaders.clone(), units }
    }

    pub fn unit(&self, stage: Stage) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.stage == stage)
    }

    /// Whether the code uses this word without declaring it.
    pub fn expects(&self, name: &str) -> bool {
        self.undeclared.contains(name)
    }

    pub fn expected(&self) -> impl Iterator<Item = &str> {
        self.undeclared.iter().map(SmolStr::as_str)
    }

    pub fn globals(&self, kind: SymbolKind) -> impl Iterator<Item = &Symbol> {
        self.units
            .iter()
            .flat_map(|unit| unit.tree.globals())
            .map(|(_, symbol)| symbol)
            .filter(move |it| it.kind == kind)
    }

    pub fn declares(&self, kind: SymbolKind, name: &str) -> bool {
        self.globals(kind).any(|symbol| symbol.name == name)
    }

    pub fn expects_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.expects(name))
    }

    pub fn has_uniform(&self, name: &str) -> bool {
        self.declares(SymbolKind::Uniform, name)
    }

    /// The fragment shader, if the user wrote no other.
    pub fn lone_fragment(&self) -> Option<&Unit> {
        self.unit(Stage::Fragment).filter(|_| self.units.len() == 1)
    }

    /// Whether the word occurs in running code, even where that is too broken to parse.
    pub fn mentions(&self, word: &str) -> bool {
        self.units.iter().any(|unit| unit.mentions(word))
    }

    pub fn first_place(&self, word: &str) -> Option<Place> {
        self.units.iter().find_map(|unit| first_token(unit, word).and_then(|at| unit.place_of(at..at + 1)))
    }

    /// The words that `#if` and its kin test.
    pub fn tested(&self) -> impl Iterator<Item = &str> {
        self.units.iter().flat_map(|unit| &unit.code.directives.tested).map(SmolStr::as_str)
    }

    /// The names after `#include`, with where they stand, that lead to no file of the user's.
    pub fn unresolved_includes(&self) -> impl Iterator<Item = (&str, Option<Place>)> {
        self.units.iter().flat_map(|unit| {
            let missing = unit.code.directives.included.iter().filter(|(.., found)| found.is_none());
            missing.map(|(name, span, _)| (name.as_str(), unit.code.sources.place(*span)))
        })
    }

    /// Each uniform that has a comment later on its line, with that comment's text.
    pub fn commented_uniforms(&self) -> impl Iterator<Item = (&Symbol, &str)> {
        self.units.iter().flat_map(|unit| {
            let uniforms = unit.tree.globals().filter(|(_, it)| it.kind == SymbolKind::Uniform);
            uniforms.filter_map(|(_, uniform)| {
                let span = unit.user_span(uniform.token)?;
                Some((uniform, comment_on_line(unit.code.sources.user_file(span)?.text.get(span.end as usize..)?)?))
            })
        })
    }

    pub fn defines_macro(&self, name: &str) -> bool {
        self.units.iter().flat_map(|unit| &unit.code.directives.macros).any(|it| it.name.is(name))
    }
}

pub(super) fn first_token(unit: &Unit, word: &str) -> Option<usize> {
    unit.code.tokens.iter().position(|token| token.is(word))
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
