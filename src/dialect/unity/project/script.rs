//! The C# script that drives a shader, with what a scene has set its fields to.
//!
//! A script is often joined to its shader only in the inspector, so it is known by the names that it sets.

use super::csharp::{self, Fields};
use super::{field, guid_of, neighbours};
use crate::dialect::unity::cg::Cg;
use crate::dialect::unity::lab::{self, Material, Purpose, Value};
use crate::dialect::{Opening, Shaders};
use crate::plan::{Binding, Draw};
use crate::source::{Diagnostic, Files, extension, file_name};
use crate::syntax::lexer::{Lexeme, lex};
use crate::syntax::{Language, Snippet, Type};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// How much is searched in a build.
const MOST_SCRIPTS: usize = 500;
const MOST_SCENE_BYTES: usize = 16 << 20;
/// Too many shaders have these for them to tell which one is meant.
const COMMON: [&str; 2] = ["_MainTex", "_Color"];

static NAMED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:\.Set\w+|PropertyToID) *\( *"(\w+)""#).expect("the pattern is valid"));

pub struct Script {
    path: PathBuf,
    /// The scene or the prefab that sets its fields.
    scene: Option<PathBuf>,
    /// Each has as many numbers as its uniform.
    values: Vec<(String, Binding)>,
    /// It draws one picture into another.
    blits: bool,
}

impl Script {
    pub fn of(shader: &Snippet, files: &dyn Files) -> Option<Self> {
        let declared = declarations(shader.code());
        let is_script = |path: &PathBuf| extension(path) == "cs" && !path.iter().any(|part| part == "Editor");
        let scripts = neighbours(&shader.path, files).filter(is_script).take(MOST_SCRIPTS);
        let ranked = scripts.filter_map(|path| Some((fit(&path, &files.text(&path).ok()?, shader, &declared)?, path)));
        let (_, path) = ranked.min_by_key(|(fit, _)| std::cmp::Reverse(*fit))?;
        let (code, component) = (files.text(&path).ok()?, component(&path, &shader.path, files));
        let (scene, fields) = component.unzip();
        let mut values: Vec<(String, Binding)> = Vec::new();
        for (name, mut value) in csharp::values(&code, &fields.unwrap_or_default()) {
            let Some(Type::Vector(_, size)) = declared.get(&*name) else { continue };
            if let Binding::Value(numbers) = &mut value {
                numbers.resize(usize::from(*size), 0.0);
            }
            // A script often starts with its effect turned off.
            if value != Binding::Value(vec![0.0; usize::from(*size)]) && values.iter().all(|(other, _)| *other != name)
            {
                values.push((name, value));
            }
        }
        let blits = ["OnRenderImage", ".Blit"].iter().any(|word| code.contains(word));
        Some(Self { path, scene, values, blits })
    }

    /// Sets the uniforms that are no properties. A screen effect with no `.mat` has its material made by the script,
    /// which then sets the properties too.
    pub fn apply(self, material: &mut Material, has_mat: bool, object: &mut Draw<Shaders>, opening: &mut Opening) {
        if self.blits && material.purpose == Purpose::MeshOrScreen {
            material.purpose = Purpose::Screen;
        }
        let mut set = Vec::new();
        for (name, value) in self.values {
            match (material.properties.iter_mut().find(|it| it.hint.name == name), value) {
                (None, value) => object.uniforms.push((name.clone(), value)),
                (Some(property), Binding::Value(mut numbers))
                    if material.purpose == Purpose::Screen && !has_mat && !property.hint.rebuilds =>
                {
                    let Value::Numbers(default) = &mut property.value else { continue };
                    numbers.resize(default.len(), 0.0);
                    *default = numbers;
                    // A slider that wrote the default would change nothing.
                    property.hint.origin = None;
                }
                _ => continue,
            }
            set.push(format!("`{name}`"));
        }
        if !set.is_empty() {
            let mut message = format!("{} sets {}", file_name(&self.path), set.join(", "));
            message.extend(self.scene.iter().map(|scene| format!(", with its fields as in {}", file_name(scene))));
            opening.diagnostics.push(Diagnostic::note(message).at(material.passes.first().map(|it| it.place.clone())));
        }
        opening.dependencies.extend([self.path].into_iter().chain(self.scene));
    }
}

/// The variables that the text declares outside brackets, with their types.
fn declarations(text: &str) -> FxHashMap<&str, Type> {
    let words: Vec<_> = lex(text).filter(|(lexeme, _)| !lexeme.is_blank()).collect();
    let (mut declared, mut ty) = (FxHashMap::default(), None);
    for (lexeme, range) in words {
        let word = &text[range];
        match (Cg.type_named(word), &ty) {
            (Some(named), _) => ty = Some(named),
            (None, Some(ty)) if lexeme == Lexeme::Word => _ = declared.entry(word).or_insert_with(|| Type::clone(ty)),
            _ if word != "," => ty = None,
            _ => {}
        }
    }
    declared
}

/// How surely this script is the shader's: the greater the surer. `None` if it is not.
fn fit(path: &Path, code: &str, shader: &Snippet, declared: &FxHashMap<&str, Type>) -> Option<(bool, usize, bool)> {
    let names = NAMED.captures_iter(code).filter_map(|found| found.get(1)).map(|name| name.as_str());
    let names: FxHashSet<_> = names.filter(|name| !COMMON.contains(name)).collect();
    let shared = names.iter().filter(|name| declared.contains_key(*name)).count();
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

/// The nearest scene or prefab that has the script, and the numbers that it gives the script's fields.
fn component(script: &Path, shader: &Path, files: &dyn Files) -> Option<(PathBuf, Fields)> {
    let (guid, mut bytes) = (guid_of(script, files)?, 0);
    for path in neighbours(shader, files).filter(|path| matches!(&*extension(path), "unity" | "prefab")) {
        let text = files.text(&path).unwrap_or_default();
        let has_script =
            |object: &&str| object.contains(&guid) && field(object, "m_Script").is_some_and(|it| it.contains(&guid));
        if let Some(object) = text.split("--- !u!").find(has_script) {
            return Some((path, object.split(['\n', '\r']).filter_map(numbers_of_field).collect()));
        }
        bytes += text.len();
        if bytes > MOST_SCENE_BYTES {
            break;
        }
    }
    None
}

/// `  gain: 0.5` or `  tint: {r: 1, g: 0, b: 0, a: 1}`
fn numbers_of_field(line: &str) -> Option<(String, Vec<f64>)> {
    let (name, value) = line.strip_prefix("  ")?.split_once(": ").filter(|(_, value)| !value.contains("fileID"))?;
    let parts = value.trim_matches(['{', '}']).split(',').map(|part| part.rsplit(' ').next()?.parse().ok());
    Some((name.into(), parts.collect::<Option<_>>()?))
}
