//! All that goes into one stage, so that it can be read again with something added.

use super::{Host, Shaders, Wrapping, branches_by_stage};
use crate::plan::Stage;
use crate::source::Files;
use crate::syntax::{Glsl, Injection, Piece, PreprocessOptions, Preprocessed, Snippet, Unit, preprocess};
use std::path::PathBuf;
use std::sync::Arc;

/// What lies round every stage of a build.
#[derive(Clone, Default)]
pub struct Environment {
    pub include_folders: Vec<PathBuf>,
    /// The driver's, which desktop code sees as macros.
    pub extensions: Arc<[String]>,
}

#[derive(Clone)]
pub struct Recipe {
    pub stage: Stage,
    pub host: &'static dyn Host,
    pub code: Vec<Snippet>,
    pub wrapping: Wrapping,
    pub defines: Vec<(String, String)>,
    pub environment: Environment,
    pub installation: Option<PathBuf>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        (self.stage, self.host.name(), &self.code, &self.wrapping, &self.defines)
            == (other.stage, other.host.name(), &other.code, &other.wrapping, &other.defines)
    }
}

impl Recipe {
    pub fn new(
        shaders: &Shaders,
        stage: Stage,
        host: &'static dyn Host,
        wrapping: Wrapping,
        environment: Environment,
    ) -> Self {
        let mut defines = shaders.defines.clone();
        // One text for both stages tells them apart by `VERTEX` and `FRAGMENT`.
        if let [file] = shaders.code(Stage::Vertex)
            && shaders.code(Stage::Fragment).first() == Some(file)
            && branches_by_stage(file.code())
        {
            defines.push((stage.name().to_uppercase(), "1".into()));
        }
        Self {
            stage,
            host,
            code: shaders.code(stage).to_vec(),
            wrapping,
            defines,
            environment,
            installation: shaders.installation.clone(),
        }
    }

    pub fn preprocess(&self, files: &dyn Files, injections: &[Injection]) -> Preprocessed {
        let one_line = |text: &str| text.replace(['\r', '\n'], " ");
        let defines =
            self.defines.iter().map(|(name, value)| format!("#define {} {}\n", one_line(name), one_line(value)));
        let mut pieces = vec![
            Piece::host("#define FESCUE 1\n"),
            Piece::Given(defines.collect::<String>().into()),
            Piece::host(&*self.wrapping.prelude),
        ];
        pieces
            .extend(self.code.iter().map(|code| Piece::User(self.host.rewrite(code).unwrap_or_else(|| code.clone()))));
        pieces.push(Piece::Host { code: (*self.wrapping.epilogue).into(), sees: self.wrapping.epilogue_sees });
        let mut folders = self.environment.include_folders.clone();
        folders.extend(self.code.last().map(|file| self.host.include_folders(&file.path)).unwrap_or_default());
        let built_in = |name: &str| {
            let installed = self.installation.as_ref().and_then(|it| self.host.installed_include(name, it, files));
            installed.or_else(|| self.host.include(name))
        };
        let options = PreprocessOptions {
            files,
            folders: &folders,
            built_in: &built_in,
            select: &|file, part, fills| super::named::select(file, part, fills, files),
            includes_once: self.host.includes_once(),
            extensions: &self.environment.extensions,
        };
        preprocess(&pieces, &options, injections)
    }

    pub fn read(&self, files: &dyn Files, injections: &[Injection]) -> Unit {
        Unit::parse(self.host.translate(self.preprocess(files, injections), self.stage), &Glsl, self.stage)
    }
}
