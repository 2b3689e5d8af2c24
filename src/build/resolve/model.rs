//! The model that a page's shaders were written for. Its scripts are not run, so this goes by names.

use crate::asset::MODEL_EXTENSIONS;
use crate::dialect::named::holds_named_code;
use crate::dialect::{Clues, Opening};
use crate::plan::{MeshSource, Plan, Stage};
use crate::scene;
use crate::source::{Files, extension, normalize};
use regex::Regex;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)["'`]([^"'`\n:]+\.(?:obj|ply|gltf|glb|js|json))["'`]"#).expect("a valid pattern")
});
/// The loader of a compression that cannot be read.
static COMPRESSION: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?i)meshopt").expect("a valid pattern"));

/// Whether the vertex shader puts a surface in front of a camera, and is no point cloud or pass over a picture.
pub fn is_for_a_model(clues: &Clues) -> bool {
    let Some(vertex) = clues.written.get(Stage::Vertex) else { return false };
    let is_projection = |word: &str| ["proj", "mvp", "pmatrix"].iter().any(|it| word.to_lowercase().contains(it));
    let has_camera = vertex.code.tokens.iter().any(|token| is_projection(&token.text));
    has_camera && !vertex.mentions("gl_PointSize") && !clues.has_uniform("tDiffuse")
}

/// Gives the bare draw the page's model, if it has one.
pub fn put_in_place(opening: &mut Opening) {
    let Some(file) = find(opening).and_then(|path| scene::asset_file(&path, opening.files).ok()) else { return };
    opening.dependencies.extend(scene::buffers_of(&file.path, opening.files));
    opening.dependencies.push(file.path.clone());
    for draw in opening.plan.iter_mut().flat_map(Plan::draws_mut) {
        draw.geometry = MeshSource::File(file.clone()).into();
        draw.shaders.stated.geometry = true;
    }
}

/// The one model that the scripts name, or with none named, the only one beside a page.
fn find(opening: &Opening) -> Option<PathBuf> {
    let (files, main) = (opening.files, opening.documents.first()?);
    let is_page = matches!(&*extension(main), "html" | "htm");
    // With several materials, there is no telling which is the model's.
    if !holds_named_code(main) || !opening.choices.is_empty() {
        return None;
    }
    let folder = main.parent()?;
    let mut found = BTreeSet::new();
    for path in [main].into_iter().chain(opening.dependencies.iter().filter(|path| holds_named_code(path))) {
        let Ok(text) = files.text(path) else { continue };
        if COMPRESSION.is_match(&text) {
            return None;
        }
        found.extend(FILE_NAME.captures_iter(&text).filter_map(|name| named(&name[1], folder, files)));
    }
    if found.is_empty() && is_page {
        found.extend(files.list(folder).ok()?.into_iter().filter(|path| is_model(path, files)));
    }
    if found.len() == 1 { found.pop_first() } else { None }
}

/// An address counts from the page's folder, or from the one that a bundler serves as it is.
fn named(address: &str, folder: &Path, files: &dyn Files) -> Option<PathBuf> {
    let roots = ["", "public", "static", "../public", "../static"];
    let mut paths = roots.iter().map(|root| normalize(&folder.join(root).join(address.trim_start_matches('/'))));
    paths.find(|path| is_model(path, files))
}

fn is_model(path: &Path, files: &dyn Files) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    match &*extension(path) {
        _ if is_hidden => false,
        "js" | "json" => files.stamp(path).is_some() && files.text(path).is_ok_and(|text| is_three_model(&text)),
        other => MODEL_EXTENSIONS.contains(&other) && files.stamp(path).is_some(),
    }
}

/// Not a script, though it may be named like one.
fn is_three_model(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains("\"vertices\"") && text.contains("\"faces\"")
}
