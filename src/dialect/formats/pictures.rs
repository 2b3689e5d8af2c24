//! Pictures that come with a shader: ISF's `IMPORTED`, glslCanvas's comment after a sampler, and those of
//! Bonzomatic's `config.json`.

use super::Opening;
use crate::asset::IMAGE_EXTENSIONS;
use crate::dialect::clues::place_of;
use crate::dialect::hosts::bonzomatic;
use crate::dialect::hosts::isf::{Header, tidy_json};
use crate::dialect::{Shaders, comment_on_line};
use crate::plan::{Filter, ImageSource, Motif, Stage, Texture, TextureSource, Wrap};
use crate::scene::asset_file;
use crate::source::{Diagnostic, Place, extension, normalize};
use crate::syntax::Snippet;
use crate::syntax::lexer::lex;
use std::path::Path;

/// A sampler's file, or a cube's six.
struct Named {
    sampler: String,
    paths: Vec<String>,
    wrap: Wrap,
    /// Where the sampler is declared, unless a header does that.
    place: Option<Place>,
}

/// Each `sampler2D name; // picture.png`.
fn commented(file: &Snippet) -> Vec<Named> {
    let code = file.code();
    let words: Vec<_> = lex(code).filter(|(lexeme, _)| !lexeme.is_blank()).map(|(_, range)| range).collect();
    let samplers = words.windows(3).filter(|it| &code[it[0].clone()] == "sampler2D" && &code[it[2].clone()] == ";");
    let is_picture = |path: &&str| IMAGE_EXTENSIONS.contains(&&*extension(Path::new(path))) && !path.contains(' ');
    let named = samplers.filter_map(|it| {
        let path = comment_on_line(&code[it[2].end..]).filter(is_picture)?;
        let place = Some(file.place(it[1].clone()));
        Some(Named { sampler: code[it[1].clone()].into(), paths: vec![path.into()], wrap: Wrap::Repeat, place })
    });
    named.collect()
}

/// The spectra and `textures` of the `config.json` beside a Bonzomatic shader. A missing picture keeps its stand-in and its note.
fn configured(file: &Snippet, opening: &mut Opening) -> Vec<(String, Texture)> {
    if !bonzomatic::OWN_UNIFORMS.iter().any(|name| file.code().contains(name)) {
        return Vec::new();
    }
    let path = file.path.with_file_name("config.json");
    opening.dependencies.push(path.clone());
    let Ok(text) = opening.files.text(&path) else {
        return bonzomatic::configured_spectra(&serde_json::Value::Null, file.code());
    };
    // Its reader takes comments.
    let bare: String = lex(&text).filter(|(it, _)| !it.is_comment()).map(|(_, range)| &text[range]).collect();
    let json: serde_json::Value = serde_json::from_str(&tidy_json(&bare)).unwrap_or_else(|error| {
        let message =
            format!("{} is not valid JSON, so its pictures and settings are left out: {error}", path.display());
        opening.diagnostics.push(Diagnostic::warning(message).at(file.place(0..0)));
        serde_json::Value::Null
    });
    super::knobs::configured(&json, file, opening);
    let mut textures = bonzomatic::configured_spectra(&json, file.code());
    for (name, written) in json["textures"].as_object().into_iter().flatten() {
        let Some(written) = written.as_str().filter(|_| file.code().contains(name)) else { continue };
        let path = normalize(&path.with_file_name("").join(written.replace('\\', "/")));
        if let Ok(found) = asset_file(&path, opening.files) {
            textures.push((name.clone(), bonzomatic::picture(Motif::Pattern).with_file(found)));
        }
        opening.dependencies.push(path);
    }
    textures
}

/// One that is missing, or on the web, is only noted: the shader runs with a test pattern.
pub fn named_by(shaders: &Shaders, opening: &mut Opening) -> Vec<(String, Texture)> {
    let Some(file) = shaders.code(Stage::Fragment).first() else { return Vec::new() };
    let imported = Header::of(shaders).unwrap_or_default().imported.into_iter();
    let imported = imported.map(|(sampler, paths)| Named { sampler, paths, wrap: Wrap::Clamp, place: None });
    let mut textures = configured(file, opening);
    for Named { sampler: name, paths, wrap, place } in imported.chain(commented(file)) {
        let found = paths.iter().map(|written| {
            if written.contains("://") {
                return Err("Fescue fetches nothing from the web".to_owned());
            }
            let path = normalize(&file.path.parent().unwrap_or(Path::new("")).join(written));
            opening.dependencies.push(path.clone());
            asset_file(&path, opening.files)
        });
        match found.collect::<Result<Vec<_>, _>>() {
            Ok(files) if files.is_empty() => {}
            Ok(files) => {
                let source = TextureSource::Image(ImageSource::Files { files, flip: true, srgb: false });
                textures.push((name, Texture { filter: Filter::Linear, wrap, ..source.into() }));
            }
            Err(reason) => {
                let note = Diagnostic::note(format!("{reason}, so `{name}` has no picture of its own"));
                opening.diagnostics.push(note.at(place.or_else(|| place_of(&paths[0], file))));
            }
        }
    }
    textures
}
