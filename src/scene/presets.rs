//! `presets`: named sets of values that lie over the objects' own, and `preset`, the one in use.

use super::Shaders;
use super::reader::Reader;
use super::syntax::Entry;
use super::value::{Fields, Result};
use crate::plan::{Binding, Plan};
use crate::source::{Diagnostic, Place, likely_spelling};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Presets {
    pub names: Vec<String>,
    pub active: Option<String>,
    /// Each uniform or constant that any of them sets, and where.
    pub variables: Vec<(String, Place)>,
}

/// `"tint@pond"` is `tint`, in the objects called `pond`.
pub fn split_entry(key: &str) -> (&str, Option<&str>) {
    key.split_once('@').map_or((key, None), |(variable, object)| (variable, Some(object)))
}

/// Why a preset of this name cannot be used.
pub fn no_such_preset(wanted: &str, names: &[String]) -> String {
    if names.is_empty() {
        return format!("there is no preset `{wanted}`: presets are named in a scene's `presets`, and here are none");
    }
    let likely = likely_spelling(wanted, names.iter().map(String::as_str));
    let hint = likely.map(|likely| format!("did you mean `{likely}`? ")).unwrap_or_default();
    let list: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    format!(
        "there is no preset `{wanted}`; {hint}{} presets are {}",
        if hint.is_empty() { "the" } else { "The" },
        list.join(", ")
    )
}

impl Reader<'_> {
    /// Reads every preset, and gives the objects the values of one. `wanted` wins over the scene's own choice,
    /// and is empty for none. One that the scene lacks is left for the caller to report.
    pub(super) fn read_presets(
        &mut self,
        fields: &Fields,
        wanted: Option<&str>,
        plan: &mut Plan<Shaders>,
    ) -> Result<Presets> {
        let all = fields.or("presets", &[][..], |it| it.entries(|a, b| a == b))?;
        let mut presets = Presets { names: all.iter().map(|it| it.key.clone()).collect(), ..Presets::default() };
        let chosen = fields.get("preset", |node| match node.text()? {
            name if name.is_empty() || presets.names.iter().any(|it| it == name) => Ok(name),
            name => Err(node.wrong(no_such_preset(name, &presets.names))),
        })?;
        for preset in all {
            if preset.key.is_empty() {
                return Err(preset.value.wrong("a preset needs a name"));
            }
            let is_active = wanted.or(chosen) == Some(&preset.key);
            let mut entries: Vec<_> = preset.value.entries(|a, b| a == b)?.iter().collect();
            // A part's value wins over its object's, and that over the one for all.
            entries.sort_by_key(|entry| split_entry(&entry.key).1.map(str::len));
            for entry in entries {
                let binding = self.binding(&entry.value)?;
                let (variable, object) = split_entry(&entry.key);
                let place = self.place(&entry.key_range);
                if let Some(object) =
                    object.filter(|name| !plan.draws().any(|(_, draw)| is_called(&draw.shaders, name)))
                {
                    self.notes.push(Diagnostic::warning(format!("no object has the name `{object}`")).at(place));
                    continue;
                }
                if is_active {
                    lay_over(plan, entry, &binding, &place);
                }
                presets.variables.push((variable.into(), place));
            }
            if is_active {
                presets.active = Some(preset.key.clone());
            }
        }
        Ok(presets)
    }
}

/// A part of a model is called `object: part`, and answers to its object's name too.
fn is_called(shaders: &Shaders, name: &str) -> bool {
    let rest = shaders.name.as_deref().and_then(|own| own.strip_prefix(name));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
}

/// Which objects declare the name is not known yet, so all get it. The build takes it from the others.
fn lay_over(plan: &mut Plan<Shaders>, entry: &Entry, binding: &Binding, place: &Place) {
    let (variable, object) = split_entry(&entry.key);
    for draw in plan.draws_mut().filter(|draw| object.is_none_or(|name| is_called(&draw.shaders, name))) {
        let shaders = &mut draw.shaders;
        draw.uniforms.retain(|(name, _)| name != variable);
        draw.uniforms.push((variable.into(), binding.clone()));
        shaders.names.retain(|(name, _)| name != variable);
        shaders.names.push((variable.into(), place.clone()));
        shaders.colours.retain(|name| name != variable);
        if entry.value.has_text_colour() {
            shaders.colours.push(variable.into());
        }
    }
}
