//! An object's `parts` and `animation`, which choose among what a glTF model holds.

use super::Shaders;
use super::reader::Reader;
use super::syntax::{Entry, Node, Value};
use super::value::{Result, same_word, unknown};
use crate::asset::Outline;
use crate::plan::{Draw, Geometry, Playback};
use std::sync::Arc;

/// A part adds to these, name by name.
const LISTS: [&str; 4] = ["uniforms", "textures", "attributes", "defines"];
/// A part replaces these.
const SETTINGS: [&str; 8] = ["vertex", "fragment", "blend", "depth", "cull", "primitive", "dialect", "colour_mask"];

/// `None` for a broken model, which the engine reports.
fn outline_for(field: &Node, what: &str, geometry: &Geometry) -> Result<Option<Arc<Outline>>> {
    match geometry.model() {
        Some(_) if matches!(geometry, Geometry::Mesh { target: Some(_), .. }) => {
            Err(field.wrong(format!("a model with `morph_to` is in one still piece, and has no {what}")))
        }
        Some(model) => Ok(Outline::of(&model.file)),
        None => Err(field.wrong(format!("only a glTF model has {what}"))),
    }
}

pub fn animate(node: &Node, geometry: &mut Geometry) -> Result<()> {
    let Some(outline) = outline_for(node, "animations", geometry)? else { return Ok(()) };
    let usual = geometry.model().map(|model| model.playback).unwrap_or_default();
    let playback = if matches!(node.value, Value::Entries(_)) {
        let fields = node.fields("an animation", &["name", "speed", "start", "repeat"])?;
        Playback {
            animations: fields.get("name", |names| animations(names, &outline))?.or(usual.animations),
            speed: fields.or("speed", usual.speed, Node::exact)?,
            start: fields.or("start", usual.start, Node::exact)?,
            repeat: fields.or("repeat", usual.repeat, Node::flag)?,
        }
    } else {
        Playback { animations: Some(animations(node, &outline)?), ..usual }
    };
    geometry.change_model(|model| model.playback = playback);
    Ok(())
}

#[derive(Debug, thiserror::Error)]
pub enum NoAnimation {
    #[error("only a glTF model has animations such as `{0}`")]
    NotAModel(String),
    #[error("the model has no animation `{name}`; the choices are {}", choices.join(", "))]
    Unknown { name: String, choices: Vec<String> },
}

/// Plays the animation that follows a model's `#`, if one does. `Off` plays none.
pub fn play_named(geometry: &mut Geometry, name: &str) -> std::result::Result<(), NoAnimation> {
    if name.is_empty() {
        return Ok(());
    }
    let model = geometry.model().ok_or_else(|| NoAnimation::NotAModel(name.into()))?;
    let Some(outline) = Outline::of(&model.file) else { return Ok(()) };
    let chosen = outline.animations.iter().position(|it| it == name);
    if chosen.is_none() && !same_word(name, "Off") {
        let choices = outline.animations.iter().cloned().chain(["Off".into()]).collect();
        return Err(NoAnimation::Unknown { name: name.into(), choices });
    }
    let animations = chosen.map(|index| index as u32).into_iter().collect();
    geometry.change_model(|model| model.playback.animations = Some(animations));
    Ok(())
}

fn animations(node: &Node, outline: &Outline) -> Result<Vec<u32>> {
    let known = || outline.animations.iter().map(String::as_str);
    let index = |node: &Node| {
        let name = node.text()?;
        let found = known().position(|it| it == name).map(|index| index as u32);
        found.ok_or_else(|| unknown(name, &node.range, "an animation of this model", known()))
    };
    match node.value {
        Value::Word if node.is_off() => Ok(Vec::new()),
        Value::Word if node.is("All") => Ok((0..outline.animations.len() as u32).collect()),
        _ => node.items().iter().map(index).collect(),
    }
}

/// `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((first, others)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = others.rsplit_once('*').unwrap_or(("", others));
    let between = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between
        .and_then(|between| middle.split('*').try_fold(between, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

/// The object as it would be written with the part's fields over its own. All keep their places in the text.
fn merged(object: &Node, part: &Node) -> Node {
    let has_shader = part.field("vertex").or(part.field("fragment")).is_some();
    let left_out: &[&str] = if has_shader { &["parts", "name", "from"] } else { &["parts", "name"] };
    let is_shared = |entry: &&Entry| !left_out.iter().any(|name| same_word(name, &entry.key));
    let mut fields: Vec<Entry> = object.written().iter().filter(is_shared).cloned().collect();
    for own in part.written() {
        let mut field = own.clone();
        let inherited = fields.extract_if(.., |it| same_word(&it.key, &own.key)).next();
        if let (Some(inherited), Value::Entries(entries)) = (inherited, &mut field.value.value)
            && LISTS.iter().any(|name| same_word(name, &own.key))
        {
            let is_kept = |it: &&Entry| own.value.written().iter().all(|entry| entry.key != it.key);
            entries.extend(inherited.value.written().iter().filter(is_kept).cloned());
        }
        fields.push(field);
    }
    Node { range: part.range.clone(), name: String::new(), value: Value::Entries(fields) }
}

impl Reader<'_> {
    /// One draw for what its `parts` leave to the object, and one for each of them.
    pub(super) fn object_in_parts(&mut self, node: &Node) -> Result<Vec<Draw<Shaders>>> {
        let object = self.object(node)?;
        let Some(listed) = node.field("parts") else { return Ok(vec![object]) };
        let entries = listed.entries(|a, b| a == b)?;
        let outline = outline_for(listed, "parts", &object.geometry)?;
        let Some(outline) = outline.filter(|_| !entries.is_empty()) else { return Ok(vec![object]) };

        // For each of the model's parts, the last entry that names it.
        let mut owners = vec![None; outline.parts.len()];
        let mut draws = vec![(None, object.clone())];
        for (index, entry) in entries.iter().enumerate() {
            let named = outline.parts_named(|name| !entry.key.is_empty() && fits(&entry.key, name));
            if !named.contains(&true) {
                return Err(unknown(&entry.key, &entry.key_range, "a part of this model", outline.part_names()));
            }
            owners.iter_mut().zip(named).filter(|(_, is_named)| *is_named).for_each(|(owner, _)| *owner = Some(index));
            if entry.value.is_off() {
                continue;
            }
            if !matches!(&entry.value.value, Value::List(items) if items.is_empty()) {
                entry.value.fields("a part", &[&SETTINGS[..], &LISTS].concat())?;
            }
            if matches!(entry.value.value, Value::Word) {
                return Err(entry
                    .value
                    .wrong("a part is `Off`, or is written like an object: `(vertex: \"leaf.vert\")`"));
            }
            let mut draw = self.object(&merged(node, &entry.value))?;
            let within = object.shaders.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
            draw.shaders.name = Some(within + &entry.key);
            draw.shaders.inherited = object.shaders.vertex.clone().xor(object.shaders.fragment.clone());
            draws.push((Some(index), draw));
        }
        let with_parts = |(owner, mut draw): (Option<usize>, Draw<Shaders>)| {
            let parts: Vec<u32> = (0..).zip(&owners).filter(|(_, it)| **it == owner).map(|(part, _)| part).collect();
            (!parts.is_empty()).then(|| {
                draw.geometry.change_model(|model| model.parts = Some(parts));
                draw
            })
        };
        Ok(draws.into_iter().filter_map(with_parts).collect())
    }
}
