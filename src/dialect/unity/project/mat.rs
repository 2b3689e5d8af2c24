//! `.mat` files: what the inspector has set.
//!
//! They are read by lines, since a slider needs each number's place, and since older ones repeat keys as YAML may not.

use super::pictures::{Picture, textures_of};
use super::{Search, field, guid_of, neighbours};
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

#[derive(Default)]
pub struct Mat {
    pub path: PathBuf,
    /// By property. A texture's tiling and offset are under its name with `_ST`.
    numbers: FxHashMap<String, Vec<(f64, Place)>>,
    /// Each texture property that is filled, with its asset's GUID.
    pub textures: Vec<(String, String)>,
    keywords: Vec<String>,
    queue: Option<i32>,
}

/// Those that use the shader: any that has the shader's own name, and then the nearest. No two have the same name.
pub fn materials_of(shader: &Path, files: &dyn Files) -> Vec<Mat> {
    let Some(guid) = guid_of(shader, files) else { return Vec::new() };
    let mut found: Vec<Mat> = Vec::new();
    for path in neighbours(shader, files).filter(|path| extension(path) == "mat").take(MOST_READ) {
        let text = files.text(&path).unwrap_or_default();
        let reference = |key| field(&text, key).and_then(guid_in);
        // A variant holds only what differs from its parent.
        let is_whole = reference("m_Shader") == Some(&guid) && reference("m_Parent").is_none();
        // A scene names it after a `#`.
        let name = file_name(&path);
        if is_whole && !name.contains('#') && found.iter().all(|other| other.title() != name) {
            found.push(Mat::read(path, &text));
        }
    }
    found.sort_by_key(|mat| !has_same_stem(&mat.path, shader));
    found.truncate(MOST_OFFERED);
    found
}

fn has_same_stem(a: &Path, b: &Path) -> bool {
    a.file_stem().zip(b.file_stem()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
}

/// Of `{fileID: 2800000, guid: 5a77, type: 3}`.
fn guid_in(reference: &str) -> Option<&str> {
    reference.split_once("guid:")?.1.split([',', '}']).next().map(str::trim)
}

impl Mat {
    pub fn title(&self) -> String {
        file_name(&self.path)
    }

    /// A property's numbers and where they are written, if there are so many.
    pub fn numbers(&self, property: &str, count: usize) -> Option<(Vec<f64>, Vec<Place>)> {
        self.numbers.get(property).filter(|all| all.len() == count).map(|all| all.iter().cloned().unzip())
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
                && let Some((numbers, places)) = self.numbers(&property.hint.name, default.len())
            {
                *default = numbers;
                property.hint.origin = Some(Origin::Numbers(places));
            } else if let Some((numbers, places)) = self.numbers(&tiling, 4) {
                object.uniforms.push((tiling, Binding::Value(numbers)));
                property.tiling_origin = Some(Origin::Numbers(places));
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
        let (mut section, mut property, mut end) = ("", "", 0);
        for whole_line in text.split_inclusive(['\n', '\r']) {
            let line = whole_line.trim_end();
            let line_end = end + line.len();
            end += whole_line.len();
            if line.is_empty() {
                continue;
            }
            let entry = line.trim_start().trim_start_matches("- ");
            let (key, value) = entry.split_once(':').map_or(("", entry), |(key, value)| (key, value.trim_start()));
            let start = line_end - value.len();
            let is_in_list = matches!(section, "m_TexEnvs" | "m_Floats" | "m_Ints" | "m_Colors");
            match key {
                // Another object of the same file.
                _ if line.starts_with("---") => section = "",
                "m_CustomRenderQueue" => (section, mat.queue) = (key, value.parse().ok().filter(|queue| *queue >= 0)),
                "m_ShaderKeywords" | "m_ValidKeywords" => {
                    section = key;
                    mat.add_keywords(value);
                }
                "" if matches!(section, "m_ShaderKeywords" | "m_ValidKeywords") => mat.add_keywords(value),
                "m_Texture" => mat.textures.extend(guid_in(value).map(|guid| (property.into(), guid.into()))),
                "m_Scale" | "m_Offset" => mat.add_numbers(&format!("{property}_ST"), value, start),
                "m_TexEnvs" | "m_Floats" | "m_Ints" | "m_Colors" | "m_BuildTextureStacks" => section = key,
                _ if !is_in_list => section = key,
                // Before Unity 2017, an entry was `first:` with a `name:`, and then `second:`.
                "data" | "first" | "" => {}
                "name" => property = value,
                "second" => mat.add_numbers(property, value, start),
                _ => {
                    property = key;
                    mat.add_numbers(property, value, start);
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
    fn add_numbers(&mut self, property: &str, value: &str, mut start: usize) {
        for word in value.split([' ', ',', '{', '}']) {
            if let Some(number) = word.parse::<f64>().ok().filter(|number| number.is_finite()) {
                let place = Place::new(&self.path, start..start + word.len());
                self.numbers.entry(property.into()).or_default().push((number, place));
            }
            start += word.len() + 1;
        }
    }
}
