//! The C# script that drives a shader, with what a scene has set its fields to.
//!
//! A script is often joined to its shader only in the inspector. It is known by a scene that does so, or else by the
//! names that it sets.

use super::scenes::{Component, components};
use super::{Search, guid_of, neighbours};
use crate::dialect::unity::cg::Cg;
use crate::dialect::unity::csharp::{self, Asset, Recording};
use crate::dialect::unity::lab::{self, Purpose};
use crate::source::{Files, extension};
use crate::syntax::lexer::{Lexeme, lex};
use crate::syntax::{Language, Snippet, Type};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// How much is searched in a build.
const MOST_SCRIPTS: usize = 500;
const MOST_BASES: usize = 3;
/// Too many shaders have these for them to tell which one is meant.
const COMMON: [&str; 2] = ["_MainTex", "_Color"];

static NAMED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:\.Set\w+|PropertyToID) *\( *"(\w+)""#).expect("the pattern is valid"));
static BASE_CLASS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bclass\s+\w+\s*:\s*(?:\w+\.)*(\w+)").expect("the pattern is valid"));

pub struct Script {
    pub path: PathBuf,
    /// The files of the classes that it derives from.
    pub bases: Vec<PathBuf>,
    /// The scene or the prefab that sets its fields.
    pub scene: Option<PathBuf>,
    pub recording: Recording,
    /// The ways in which a script can name the shader or one of its materials.
    pub assets: Vec<Asset>,
    /// The shader's variables.
    pub declared: FxHashMap<String, Declaration>,
    /// Its text speaks of drawing one picture into another.
    pub mentions_blit: bool,
}

pub struct Declaration {
    /// Of an element, if it is an array.
    pub ty: Type,
    pub is_array: bool,
}

impl Script {
    pub fn of(shader: &Snippet, purpose: Purpose, search: &mut Search) -> Option<Self> {
        let (files, declared) = (search.files, declarations(shader.code()));
        let is_script = |path: &PathBuf| extension(path) == "cs" && !path.iter().any(|part| part == "Editor");
        let scripts: Vec<_> = neighbours(&shader.path, files).filter(is_script).take(MOST_SCRIPTS).collect();
        let mats = search.materials_of(&shader.path);
        let own_files = mats.iter().map(|mat| &mat.path).chain([&shader.path]);
        let guids: Vec<_> = own_files.filter_map(|path| guid_of(path, files)).collect();

        let may_blit = matches!(purpose, Purpose::Screen | Purpose::MeshOrScreen);
        let joined = if may_blit { joined_effect(&shader.path, &scripts, &guids, files) } else { None };
        let (path, component) = match joined {
            Some((path, component)) => (path, Some(component)),
            None => {
                let fit_of = |path| Some((fit(path, &files.text(path).ok()?, shader, &declared)?, path));
                let ranked = scripts.iter().map(PathBuf::as_path).filter_map(fit_of);
                let (_, path) = ranked.min_by_key(|(fit, _)| std::cmp::Reverse(*fit))?;
                let guid = Vec::from_iter(guid_of(path, files));
                let component = components(&shader.path, &guid, files).find(|it| guid.contains(&it.script_guid));
                (path, component)
            }
        };
        let (code, bases) = with_bases(path, &scripts, files);
        let (scene, fields) = component.map(|it| (it.scene, it.fields)).unzip();
        let name = lab::shader_name(shader.code()).map(|name| Asset::Named(name.into()));
        Some(Self {
            path: path.to_owned(),
            bases,
            scene,
            recording: csharp::record(&code, &fields.unwrap_or_default()),
            assets: guids.into_iter().map(Asset::Guid).chain(name).collect(),
            declared,
            mentions_blit: mentions_blit(&code),
        })
    }
}

fn mentions_blit(code: &str) -> bool {
    code.contains("OnRenderImage") || code.contains(".Blit")
}

/// A script that blits, and that a scene gives one of these assets.
fn joined_effect<'a>(
    shader: &Path,
    scripts: &'a [PathBuf],
    assets: &[String],
    files: &dyn Files,
) -> Option<(&'a Path, Component)> {
    let effects = scripts.iter().filter(|path| files.text(path).is_ok_and(|code| mentions_blit(&code)));
    let effects: FxHashMap<_, _> = effects.filter_map(|path| Some((guid_of(path, files)?, path.as_path()))).collect();
    if effects.is_empty() {
        return None;
    }
    components(shader, assets, files).find_map(|it| Some((*effects.get(&it.script_guid)?, it)))
}

/// The script's text and then its base classes', with the files of those. Unity names a class's file after it.
fn with_bases(script: &Path, scripts: &[PathBuf], files: &dyn Files) -> (String, Vec<PathBuf>) {
    let mut text = files.text(script).unwrap_or_default();
    let (mut code, mut bases) = (text.to_string(), Vec::new());
    while bases.len() < MOST_BASES
        && let Some(found) = BASE_CLASS.captures(&text)
        && let Some(base) = scripts.iter().find(|path| path.file_stem().is_some_and(|stem| stem == &found[1]))
    {
        text = files.text(base).unwrap_or_default();
        code = code + "\n" + &text;
        bases.push(base.clone());
    }
    (code, bases)
}

/// The variables that the text declares.
fn declarations(text: &str) -> FxHashMap<String, Declaration> {
    let (mut declared, mut ty) = (FxHashMap::default(), None);
    for (lexeme, range) in lex(text).filter(|(lexeme, _)| !lexeme.is_blank()) {
        let word = &text[range.clone()];
        match (Cg.type_named(word), &ty) {
            (Some(named), _) => ty = Some(named),
            (None, Some(ty)) if lexeme == Lexeme::Word => {
                let is_array = text[range.end..].trim_start_matches(' ').starts_with('[');
                declared.entry(word.into()).or_insert_with(|| Declaration { ty: Type::clone(ty), is_array });
            }
            _ if word != "," => ty = None,
            _ => {}
        }
    }
    declared
}

/// How surely this script is the shader's: the greater the surer. `None` if it is not.
fn fit(
    path: &Path,
    code: &str,
    shader: &Snippet,
    declared: &FxHashMap<String, Declaration>,
) -> Option<(bool, usize, bool)> {
    let names = NAMED.captures_iter(code).filter_map(|found| found.get(1)).map(|name| name.as_str());
    let names: FxHashSet<_> = names.filter(|name| !COMMON.contains(name)).collect();
    let shared = names.iter().filter(|name| declared.contains_key(**name)).count();
    let finds_it = lab::shader_name(shader.code()).is_some_and(|name| code.contains(&format!("\"{name}\"")));
    let (own, shaders) = (letters(path), letters(&shader.path));
    let is_alike = own.len().min(shaders.len()) > 2 && (own.contains(&shaders) || shaders.contains(&own));
    let sets_most = 4 * shared >= 3 * names.len();
    let fits = finds_it || (sets_most && (shared >= 2 || is_alike)) || (is_alike && shared >= 2);
    fits.then_some((finds_it, shared, is_alike))
}

/// `Shader_12_Bloom.shader` and `Bloom.cs` are both `bloom`.
fn letters(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    stem.replace("shader", "").chars().filter(|it| it.is_alphabetic()).collect()
}
