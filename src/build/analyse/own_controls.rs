//! Gives objects a control each. Those whose value is written in one place share one.

use super::{Control, ControlKind, Shader};
use crate::build::Material;
use crate::dialect::Shaders;
use crate::plan::{DrawId, Plan, Texture, control_for};
use crate::source::{Place, file_name};
use rustc_hash::{FxHashMap, FxHashSet};

/// What the draws that share a control have in common.
#[derive(PartialEq, Eq, Hash)]
enum Sharing {
    /// Where the value is written, or would be.
    Place(Place),
    /// The value's bits, and the user's declaration. A capture has a draw for each object, where its page has one material.
    Value(Vec<u64>, Option<Place>),
}

/// The controls that one uniform has.
#[derive(Default)]
struct Group {
    by_sharing: FxHashMap<Sharing, String>,
    names: FxHashSet<String>,
    /// A sampler's, each once.
    textures: Vec<Texture>,
}

impl Group {
    /// `None` for a control that all draws share.
    fn sharing(&mut self, control: &Control, is_capture: bool, is_librarys: bool) -> Option<Sharing> {
        let bits = match &control.kind {
            ControlKind::Uniform { default, .. } => default.iter().map(|it| it.to_bits()).collect(),
            // With no scene, a picture is given to every sampler of its name.
            ControlKind::Texture(texture) if !control.entries.is_empty() => {
                let index = self.textures.iter().position(|it| it == texture).unwrap_or_else(|| {
                    self.textures.push(texture.clone());
                    self.textures.len() - 1
                });
                vec![index as u64]
            }
            _ => return None,
        };
        Some(match control.written_in() {
            Some(place) if !is_capture && !is_librarys => Sharing::Place(place.clone()),
            _ => Sharing::Value(bits, control.place.clone().filter(|_| is_capture && !is_librarys)),
        })
    }
}

/// Renames the controls, and tells each material which are its own. A uniform's first control keeps the uniform's name.
/// Each control is that of one draw so far. A captured library's are put last.
pub fn separate(controls: &mut [Control], plan: &mut Plan<Material>, shaders: &[Shader], is_capture: bool) {
    let captured: FxHashSet<_> = shaders.iter().flat_map(|it| &it.unit.code.directives.captured).collect();
    let is_librarys = |control: &Control| control.place.as_ref().is_some_and(|place| captured.contains(&place.path));
    controls.sort_by_key(is_librarys);
    let numbers: FxHashMap<DrawId, usize> = plan.draws().map(|(id, _)| id).zip(1..).collect();
    let mut groups = FxHashMap::<String, Group>::default();
    let (mut objects, mut with_control) = (Vec::new(), FxHashSet::default());
    for control in controls {
        let id = control.draws[0];
        let material = &mut plan.passes[id.pass].draws[id.draw].shaders;
        let uniform = control.name.clone();
        let object = material.source.name.clone().unwrap_or_else(|| format!("object {}", numbers[&id]));
        let group = groups.entry(uniform.clone()).or_default();
        let Some(sharing) = group.sharing(control, is_capture, is_librarys(control)) else { continue };
        let name = group.by_sharing.entry(sharing).or_insert_with(|| {
            let choices = [uniform.clone(), control_for(&uniform, &object)];
            let free = choices.into_iter().find(|name| group.names.insert(name.clone()));
            free.unwrap_or_else(|| control_for(&uniform, &format!("{object} {}", numbers[&id])))
        });
        if *name != uniform {
            material.controls.extend(control.shape().map(|_| (uniform.clone(), Some(name.clone()))));
            control.name = name.clone();
        }
        with_control.insert((id, uniform.clone()));
        objects.push((control, uniform, object));
    }
    for (control, uniform, object) in objects {
        if groups[&uniform].by_sharing.len() > 1 {
            control.label = format!("{} ({object})", control.title);
        }
    }
    // Another object's slider must not stop a uniform that follows an input.
    for id in numbers.into_keys() {
        let material = &mut plan.passes[id.pass].draws[id.draw].shaders;
        let slots = material.stages.values().flat_map(|at| &shaders[*at].slots);
        let driven = slots
            .filter(|slot| groups.get(&slot.glsl).is_some_and(|it| !it.names.is_empty()) && material.is_driven(slot));
        let driven = driven.filter(|slot| !with_control.contains(&(id, slot.glsl.clone())));
        let driven: Vec<_> = driven.map(|slot| (slot.glsl.clone(), None)).collect();
        material.controls.extend(driven);
    }
}

/// Where a scene has several objects, names the one that each control belongs to.
pub fn name_objects(controls: &mut [Control], plan: &Plan<Material>, is_capture: bool) {
    let (mut titles, mut taken) = (FxHashMap::<&Place, String>::default(), FxHashSet::default());
    let mut of_draw = FxHashMap::default();
    for (id, draw) in plan.draws() {
        let source = &draw.shaders.source;
        let Some(object) = &source.scene_object else { continue };
        let title = titles.entry(object).or_insert_with(|| {
            let title = source.name.clone().unwrap_or_else(|| title_by_files(source));
            let numbered = (2..).map(|number| format!("{title} {number}"));
            std::iter::once(title.clone()).chain(numbered).find(|it| taken.insert(it.clone())).unwrap_or_default()
        });
        of_draw.insert(id, title.clone());
    }
    for control in controls.iter_mut().filter(|it| titles.len() > 1 && it.kind != ControlKind::Time) {
        let objects: FxHashSet<_> = control.draws.iter().map(|id| of_draw.get(id)).collect();
        control.object = of_draw.get(&control.draws[0]).and_then(|first| match objects.len() {
            1 => Some(first.clone()),
            // There would be so many at the top that the first object's could not be found.
            count if is_capture => Some(format!("{first} and {} more", count - 1)),
            _ => None,
        });
    }
}

/// `sea` for sea.vert and sea.frag, and otherwise each file's name: a control may be declared in any of them.
fn title_by_files(shaders: &Shaders) -> String {
    let mut files: Vec<_> = shaders.stages.values().filter_map(|code| Some(&code.last()?.path)).collect();
    files.dedup();
    match files[..] {
        [first, _, ..] if files.iter().all(|file| file.file_stem() == first.file_stem()) => {
            first.file_stem().unwrap_or_default().to_string_lossy().into()
        }
        _ => files.iter().map(|file| file_name(file)).collect::<Vec<_>>().join(" + "),
    }
}
