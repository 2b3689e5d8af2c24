//! `.mat` files: what the inspector has set.
//!
//! They are read by lines, since a slider needs each number's place, and since older ones repeat keys as YAML may not.

use super::pictures::{Picture, textures_of};
use super::{Search, guid_of, neighbours};
use crate::asset::unity_material_as_text;
use crate::dialect::origin::Origin;
use crate::dialect::unity::lab::{Material, Value};
use crate::dialect::unity::pragmas::WISHED;
use crate::dialect::unity::screen::is_from_screen;
use crate::dialect::{Opening, Shaders};
use crate::plan::{Binding, Draw};
use crate::source::{Files, Place, extension, file_name};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// The search is made in each build.
const MOST_READ: usize = 1000;
const MOST_OFFERED: usize = 32;

const TEXTURES: &str = "m_TexEnvs";
const FLOATS: &str = "m_Floats";
const INTEGERS: &str = "m_Ints";
const COLOURS: &str = "m_Colors";
const LISTS: [&str; 4] = [TEXTURES, FLOATS, INTEGERS, COLOURS];

#[derive(Default)]
pub struct Mat {
    pub path: PathBuf,
    /// By list and property: a material keeps a value in each list whose type the property has ever had.
    /// A texture's tiling and offset are under its name with `_ST`.
    numbers: FxHashMap<(&'static str, String), Vec<(f64, Place)>>,
    /// Each texture property that is filled, with its asset's GUID.
    pub textures: Vec<(String, String)>,
    keywords: Vec<String>,
    queue: Option<i32>,
    /// No slider can edit it.
    is_binary: bool,
}

/// Those that use the shader: any that has the shader's own name, and then the nearest. No two have the same name.
pub fn materials_of(shader: &Path, files: &dyn Files) -> Vec<Mat> {
    let Some(guid) = guid_of(shader, files) else { return Vec::new() };
    let mut found: Vec<Mat> = Vec::new();
    for path in neighbours(shader, files).filter(|path| extension(path) == "mat").take(MOST_READ) {
        let written = files.text(&path).ok();
        let is_binary = written.is_none();
        let text = written.or_else(|| unity_material_as_text(&path).map(Into::into)).unwrap_or_default();
        let reference = |key: &str| entries(&text).find(|it| it.key == key).and_then(|it| guid_in(it.value));
        // A variant holds only what differs from its parent.
        let is_whole = reference("m_Shader") == Some(&guid) && reference("m_Parent").is_none();
        // A scene names it after a `#`.
        let name = file_name(&path);
        if is_whole && !name.contains('#') && found.iter().all(|other| other.title() != name) {
            found.push(Mat { is_binary, ..Mat::read(path, &text) });
        }
    }
    found.sort_by_key(|mat| !has_same_stem(&mat.path, shader));
    found.truncate(MOST_OFFERED);
    found
}

fn has_same_stem(a: &Path, b: &Path) -> bool {
    a.file_stem().zip(b.file_stem()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
}

/// `key: value`, or with an empty key a line that has none.
struct Entry<'a> {
    key: &'a str,
    value: &'a str,
    /// The value's first byte in the file.
    start: usize,
}

/// An entry for each line, or for several where Unity has wrapped a `{ }`.
fn entries(text: &str) -> impl Iterator<Item = Entry<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start().trim_start_matches("- ");
        let line = rest.split_terminator(['\n', '\r']).next()?;
        let (key, value) = line.split_once(':').map_or(("", line), |(key, value)| (key, value.trim_start()));
        rest = &rest[line.len() - value.len()..];
        let mut length = value.len();
        if value.starts_with('{') && !value.contains('}') {
            // One that is never closed ends where the next opens.
            let end = rest[1..].find(['{', '}']).map(|at| at + 1).filter(|at| rest[*at..].starts_with('}'));
            length = end.map_or(length, |at| at + 1);
        }
        let entry = Entry { key, value: rest[..length].trim_end(), start: text.len() - rest.len() };
        rest = &rest[length..];
        Some(entry)
    })
}

/// Of `{fileID: 2800000, guid: 5a77, type: 3}`.
pub(super) fn guid_in(reference: &str) -> Option<&str> {
    reference.split_once("guid:")?.1.split([',', '}']).next().map(str::trim)
}

impl Mat {
    pub fn title(&self) -> String {
        file_name(&self.path)
    }

    /// A property's numbers and where they are written, if there are so many.
    pub fn numbers(&self, property: &str, count: usize, is_integer: bool) -> Option<(Vec<f64>, Vec<Place>)> {
        let lists = match (count, is_integer) {
            (1, true) => [INTEGERS, FLOATS],
            (1, false) => [FLOATS, INTEGERS],
            _ => [TEXTURES, COLOURS],
        };
        let mut found = lists.into_iter().filter_map(|list| self.numbers.get(&(list, property.to_owned())));
        found.find(|all| all.len() == count).map(|all| all.iter().cloned().unzip())
    }

    /// Puts its values in the place of the shader's defaults. What the object states still comes first.
    pub fn apply(
        &self,
        material: &mut Material,
        object: &mut Draw<Shaders>,
        search: &mut Search,
        opening: &mut Opening,
    ) {
        opening.dependencies.push(self.path.clone());
        material.queue = self.queue.unwrap_or(material.queue);
        let properties = &mut material.properties;
        // A keyword that a property chooses follows that property's widget.
        let free = self.keywords.iter().filter(|keyword| properties.iter().all(|it| !it.keywords.contains(keyword)));
        object.shaders.defines.splice(0..0, free.map(|keyword| (format!("{WISHED}{keyword}"), "1".into())));
        for property in properties.iter_mut() {
            let tiling = format!("{}_ST", property.hint.name);
            if let Value::Numbers(default) = &mut property.value
                && let Some((numbers, places)) = self.numbers(&property.hint.name, default.len(), property.is_integer)
            {
                *default = numbers;
                property.hint.origin = (!self.is_binary).then_some(Origin::Numbers(places));
            } else if let Some((numbers, places)) = self.numbers(&tiling, 4, false) {
                object.uniforms.push((tiling, Binding::Value(numbers)));
                property.tiling_origin = (!self.is_binary).then_some(Origin::Numbers(places));
            }
        }
        let is_slot = |name: &str| {
            !is_from_screen(name)
                && properties.iter().any(|it| it.hint.name == name && matches!(it.value, Value::Texture(_)))
        };
        for Picture { property: name, texture, is_srgb } in textures_of(self, is_slot, search, opening) {
            for property in properties.iter_mut().filter(|it| it.hint.name == name) {
                property.is_srgb = is_srgb.unwrap_or(property.is_srgb);
            }
            object.textures.push((name, texture));
        }
    }

    fn read(path: PathBuf, text: &str) -> Self {
        let mut mat = Self { path, ..Self::default() };
        let (mut section, mut property) = ("", "");
        for Entry { key, value, start } in entries(text) {
            let list = LISTS.into_iter().find(|list| *list == section);
            match key {
                // Another object of the same file.
                "" if value.starts_with("---") => section = "",
                "m_CustomRenderQueue" => (section, mat.queue) = (key, value.parse().ok().filter(|queue| *queue >= 0)),
                "m_ShaderKeywords" | "m_ValidKeywords" => {
                    section = key;
                    mat.add_keywords(value);
                }
                "" if matches!(section, "m_ShaderKeywords" | "m_ValidKeywords") => mat.add_keywords(value),
                "m_Texture" => mat.textures.extend(guid_in(value).map(|guid| (property.into(), guid.into()))),
                "m_Scale" | "m_Offset" => {
                    let numbers = mat.numbers_in(value, start);
                    mat.numbers.entry((TEXTURES, format!("{property}_ST"))).or_default().extend(numbers);
                }
                _ if list.is_none() || LISTS.contains(&key) || key == "m_BuildTextureStacks" => section = key,
                // Before Unity 2017, an entry was `first:` with a `name:`, and then `second:`.
                "data" | "first" if value.is_empty() => {}
                "name" if value.parse::<f64>().is_err() && !value.starts_with('{') => property = value,
                _ => {
                    // A value may stand on the line after its name.
                    if !matches!(key, "second" | "") {
                        property = key;
                    }
                    let numbers = mat.numbers_in(value, start);
                    if let Some(list) = list.filter(|_| !numbers.is_empty()) {
                        mat.numbers.insert((list, property.into()), numbers);
                    }
                }
            }
        }
        mat
    }

    fn add_keywords(&mut self, words: &str) {
        let words = words.split_whitespace().filter(|word| crate::syntax::lexer::is_word(word));
        self.keywords.extend(words.map(String::from));
    }

    /// `value` is `0.5` or `{r: 1, g: 0, b: 0, a: 1}`, and stands at the byte `start`.
    fn numbers_in(&self, value: &str, mut start: usize) -> Vec<(f64, Place)> {
        let mut numbers = Vec::new();
        for word in value.split([' ', ',', '{', '}', '\n', '\r']) {
            if let Some(number) = word.parse::<f64>().ok().filter(|number| number.is_finite()) {
                numbers.push((number, Place::new(&self.path, start..start + word.len())));
            }
            start += word.len() + 1;
        }
        numbers
    }
}
