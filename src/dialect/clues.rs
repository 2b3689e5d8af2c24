//! What the user's code says of itself, before any host is assumed.

use super::hosts::Plain;
use super::{Recipe, Shaders, Wrapping};
use crate::plan::Stage;
use crate::source::Files;
use crate::syntax::{Role, Symbol, SymbolKind, Unit};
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

    pub fn defines_macro(&self, name: &str) -> bool {
        self.units.iter().flat_map(|unit| &unit.code.directives.macros).any(|it| it.name.is(name))
    }
}
