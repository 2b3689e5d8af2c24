//! All that goes into one stage, so that it can be read again with something added.

use super::{Host, Wrapping};
use crate::plan::Stage;
use crate::source::Files;
use crate::syntax::{Glsl, Includes, Injection, Piece, Preprocessed, Snippet, Unit, preprocess};
use std::path::PathBuf;

/// As in a browser, until a `#version` says otherwise.
const PREDEFINED: &str =
    "#define __VERSION__ 100\n#define __FILE__ 0\n#define GL_ES 1\n#define GL_FRAGMENT_PRECISION_HIGH 1
#define GL_OES_standard_derivatives 1\n#define GL_EXT_shader_texture_lod 1\n#define GL_EXT_frag_depth 1
#define GL_EXT_draw_buffers 1\n#define FESCUE 1\n";

#[derive(Clone)]
pub struct Recipe {
    pub stage: Stage,
    pub host: &'static dyn Host,
    pub code: Vec<Snippet>,
    pub wrapping: Wrapping,
    pub defines: Vec<(String, String)>,
    pub include_folders: Vec<PathBuf>,
}

impl PartialEq for Recipe {
    fn eq(&self, other: &Self) -> bool {
        (self.stage, self.host.name(), &self.code, &self.wrapping, &self.defines)
            == (other.stage, other.host.name(), &other.code, &other.wrapping, &other.defines)
    }
}

impl Recipe {
    pub fn preprocess(&self, files: &dyn Files, injections: &[Injection]) -> Preprocessed {
        let one_line = |text: &str| text.replace(['\r', '\n'], " ");
        let defines =
            self.defines.iter().map(|(name, value)| format!("#define {} {}\n", one_line(name), one_line(value)));
        let mut pieces = vec![
            Piece::host(PREDEFINED.to_owned() + &defines.collect::<String>()),
            Piece::host(&*self.wrapping.prelude),
        ];
        pieces.extend(self.code.iter().cloned().map(Piece::User));
        pieces.push(Piece::Host { code: (*self.wrapping.epilogue).into(), sees: self.wrapping.epilogue_sees });
        let mut folders = self.include_folders.clone();
        folders.extend(self.code.last().map(|file| self.host.include_folders(&file.path)).unwrap_or_default());
        let includes = Includes { files, folders: &folders, built_in: &|name| self.host.include(name) };
        preprocess(&pieces, &includes, injections)
    }

    pub fn read(&self, files: &dyn Files, injections: &[Injection]) -> Unit {
        Unit::parse(self.host.translate(self.preprocess(files, injections), self.stage), &Glsl, self.stage)
    }
}
