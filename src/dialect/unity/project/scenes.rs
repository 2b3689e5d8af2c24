//! The scripts on the objects of scenes and prefabs, with the fields that the inspector has set.

use super::mat::guid_in;
use super::{field, neighbours};
use crate::dialect::unity::csharp::{Field, Fields};
use crate::source::{Files, extension};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// How much is searched in a build.
const MOST_SCENE_BYTES: usize = 16 << 20;
/// What a binary scene counts as, since it gives no text.
const UNREAD_SCENE_BYTES: usize = 1 << 20;

/// A script on an object of a scene or a prefab.
pub struct Component {
    pub scene: PathBuf,
    pub script_guid: String,
    pub fields: Fields,
}

/// Those that name one of these assets, from the nearest scenes and prefabs.
pub fn components<'a>(
    shader: &Path,
    guids: &'a [String],
    files: &'a dyn Files,
) -> impl Iterator<Item = Component> + use<'a> {
    let mut bytes = 0;
    let is_scene = move |path: &PathBuf| !guids.is_empty() && matches!(&*extension(path), "unity" | "prefab");
    let scenes = neighbours(shader, files).filter(is_scene).map_while(move |scene| {
        let text = (bytes <= MOST_SCENE_BYTES).then(|| files.text(&scene))?;
        bytes += text.as_ref().map_or(UNREAD_SCENE_BYTES, |text| text.len());
        Some((scene, text.unwrap_or_default()))
    });
    scenes.flat_map(move |(scene, text)| {
        // 114 is the class of a MonoBehaviour.
        let scripts = text.split("--- !u!").filter(|object| object.starts_with("114 "));
        let component = |object: &str| {
            let script_guid = guid_in(field(object, "m_Script")?)?.into();
            Some(Component { scene: scene.clone(), script_guid, fields: saved_fields(object) })
        };
        let naming = scripts.filter(|object| guids.iter().any(|guid| object.contains(guid)));
        naming.filter_map(component).collect::<Vec<_>>()
    })
}

/// The fields of inner classes count as the script's own, unless it has one of that name.
fn saved_fields(object: &str) -> Fields {
    let mut fields: FxHashMap<String, (usize, Field)> = FxHashMap::default();
    for line in object.split(['\n', '\r']) {
        let Some((name, field)) = saved_field(line) else { continue };
        let indent = line.len() - line.trim_start().len();
        let known = fields.entry(name).or_insert((indent, field.clone()));
        if indent < known.0 {
            *known = (indent, field);
        } else if indent == known.0 && field != known.1 {
            known.1 = Field::Ambiguous;
        }
    }
    fields.into_iter().map(|(name, (_, field))| (name, field)).collect()
}

/// `gain: 0.5`, `tint: {r: 1, g: 0, b: 0, a: 1}` or `noise: {fileID: 2800000, guid: 5a77, type: 3}`
fn saved_field(line: &str) -> Option<(String, Field)> {
    let (name, value) = line.trim().split_once(": ")?;
    let field = if value == "{fileID: 0}" {
        Field::Empty
    } else if value.contains("fileID") {
        Field::Guid(guid_in(value)?.into())
    } else {
        let parts = value.trim_matches(['{', '}']).split(',').map(|part| part.rsplit(' ').next()?.parse().ok());
        Field::Numbers(parts.collect::<Option<_>>()?)
    };
    Some((name.into(), field))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_saved_twice_is_the_outer_one_or_in_doubt() {
        let fields = saved_fields("  near:\n    gain: 1\n    lift: 2\n  far:\n    lift: 3\n  gain: 4\n");
        assert_eq!([&fields["gain"], &fields["lift"]], [&Field::Numbers(vec![4.0]), &Field::Ambiguous]);
    }
}
