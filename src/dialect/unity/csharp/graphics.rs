//! UnityEngine's materials, render textures and blits.

use super::engine::screen_side;
use super::recording::{Material, Target};
use super::value::{Number, Value};
use super::{Asset, Blit, DESTINATION, MAIN_TEXTURE, Machine, SOURCE, Settings, TextureValue};
use crate::plan::{Filter, Wrap};

const MOST_BLITS: usize = 64;
/// Of each kind. A frame is copied at each step of the clock, and a material's settings at each blit.
const MOST_OBJECTS: usize = 64;

impl<'a> Machine<'a> {
    /// `None` for a method that is none of these.
    pub(super) fn graphics_call(
        &mut self,
        owner: &Value<'a>,
        name: &str,
        arguments: &[Value<'a>],
    ) -> Option<Value<'a>> {
        match (name, arguments) {
            ("Blit" | "BlitFullscreenTriangle", [source, target, rest @ ..]) => {
                self.frame.is_incomplete |= self.blit(source, target, rest).is_none();
            }
            _ if name.starts_with("Blit") || name == "SetPass" => self.frame.is_incomplete = true,
            ("GetTemporary", _) => return Some(self.new_target(arguments, true)),
            ("GetTemporaryRT", [Value::Text(name), rest @ ..]) if self.named_targets.len() < MOST_OBJECTS => {
                let Value::Target(target) = self.new_target(rest, true) else { return None };
                self.named_targets.insert(name.clone(), target);
                self.frame.globals.textures.insert(name.clone(), TextureValue::Target(target));
            }
            ("ReleaseTemporary" | "ReleaseTemporaryRT", [target]) => {
                let target = self.target(target).filter(|it| *it > DESTINATION && !self.released_targets.contains(it));
                self.released_targets.extend(target);
            }
            ("EnableKeyword" | "EnableShaderKeyword", [Value::Text(keyword)]) => {
                self.settings(owner, false)?.keywords.insert(keyword.clone(), true);
            }
            ("DisableKeyword" | "DisableShaderKeyword", [Value::Text(keyword)]) => {
                self.settings(owner, false)?.keywords.insert(keyword.clone(), false);
            }
            (_, [Value::Text(uniform), value]) if name.starts_with("Set") => self.set(owner, name, uniform, value)?,
            // Whatever is given a shader makes a material of it, as `CheckShaderAndCreateMaterial` does.
            (_, [Value::Asset(shader), rest @ ..]) if name.contains("Material") || name == "Get" => {
                let known =
                    self.frame.materials.iter().position(|it| it.shader == *shader && *shader != Asset::Unknown);
                let given = rest.iter().find(|it| matches!(it, Value::Material(_))).cloned();
                return Some(given.or(known.map(Value::Material)).unwrap_or_else(|| self.new_material(shader.clone())));
            }
            _ => return None,
        }
        Some(Value::UNKNOWN)
    }

    pub(super) fn set_graphics_member(&mut self, owner: &Value<'a>, name: &str, value: &Value<'a>) {
        match (owner, name, value) {
            (Value::Target(target), "filterMode", Value::Unknown(mode)) => {
                self.frame.targets[*target].filter = if *mode == "Point" { Filter::Nearest } else { Filter::Linear };
            }
            (Value::Target(target), "wrapMode", Value::Unknown("Repeat")) => {
                self.frame.targets[*target].wrap = Wrap::Repeat
            }
            (Value::Material(_) | Value::Unknown("material" | "sharedMaterial"), "mainTexture", _) => {
                self.set(owner, "SetTexture", MAIN_TEXTURE, value);
            }
            (Value::Material(_), "color", _) => _ = self.set(owner, "SetColor", "_Color", value),
            _ => {}
        }
    }

    pub(super) fn new_material(&mut self, shader: Asset) -> Value<'a> {
        if self.frame.materials.len() >= MOST_OBJECTS {
            return Value::UNKNOWN;
        }
        self.frame.materials.push(Material { shader, settings: Settings::default() });
        Value::Material(self.frame.materials.len() - 1)
    }

    /// From a width and a height, or another's descriptor, and then any format and filter.
    pub(super) fn new_target(&mut self, arguments: &[Value<'a>], is_temporary: bool) -> Value<'a> {
        let side = |axis: usize| match (arguments.first(), arguments.get(axis).and_then(Value::number)) {
            (Some(Value::Target(like)), _) => self.frame.targets[*like].size[axis],
            (_, Some(side)) if side.value.is_finite() && side.value >= 1.0 => side,
            // For a command buffer, -2 is half of the screen.
            (_, Some(side)) if side.value <= -1.0 => {
                Number { value: screen_side(axis).value / -side.value, ..screen_side(axis) }
            }
            _ => screen_side(axis),
        };
        let says = |part: &str| arguments.iter().any(|it| matches!(it, Value::Unknown(word) if word.contains(part)));
        let bits = [("Half", 16), ("HDR", 16), ("Float", 32)].iter().find(|it| says(it.0)).map_or(8, |it| it.1);
        let filter = if says("Point") { Filter::Nearest } else { Filter::Linear };
        let target = Target { size: [side(0), side(1)], bits, filter, wrap: Wrap::Clamp };
        // The lowest that fits, so that each frame gets the same ones.
        self.released_targets.sort_unstable();
        let free = self.released_targets.iter().position(|it| is_temporary && self.frame.targets[*it] == target);
        if let Some(free) = free {
            Value::Target(self.released_targets.remove(free))
        } else if self.frame.targets.len() < MOST_OBJECTS {
            self.frame.targets.push(target);
            Value::Target(self.frame.targets.len() - 1)
        } else {
            Value::UNKNOWN
        }
    }

    fn target(&self, value: &Value) -> Option<usize> {
        match value {
            Value::Target(target) => Some(*target),
            Value::Text(name) => self.named_targets.get(name).copied(),
            _ => None,
        }
    }

    fn texture(&self, value: &Value) -> Option<TextureValue> {
        match (value, self.target(value)) {
            (Value::Asset(Asset::Guid(guid)), _) => Some(TextureValue::Guid(guid.clone())),
            (_, target) => target.map(TextureValue::Target),
        }
    }

    /// All materials that the script gets from elsewhere count as the first.
    fn settings(&mut self, owner: &Value, is_global: bool) -> Option<&mut Settings> {
        let settings = match owner {
            _ if is_global => &mut self.frame.globals,
            Value::Unknown("Shader" | "CommandBuffer") => &mut self.frame.globals,
            Value::Material(material) => &mut self.frame.materials[*material].settings,
            Value::Unknown(_) => &mut self.frame.materials[0].settings,
            _ => return None,
        };
        (settings.values.len() + settings.textures.len() + settings.keywords.len() < 2 * MOST_OBJECTS)
            .then_some(settings)
    }

    fn set(&mut self, owner: &Value, method: &str, uniform: &str, value: &Value) -> Option<()> {
        let is_texture = method.ends_with("Texture") && *value != Value::Null;
        let texture = self.texture(value).or(is_texture.then_some(TextureValue::Unknown));
        let numbers = self.numbers(value, method.ends_with("VectorArray"));
        let settings = self.settings(owner, method.starts_with("SetGlobal"))?;
        // What was set before does not hold on.
        settings.values.remove(uniform);
        settings.textures.remove(uniform);
        settings.textures.extend(texture.map(|texture| (uniform.into(), texture)));
        settings.values.extend(numbers.map(|numbers| (uniform.into(), numbers)));
        Some(())
    }

    /// An array's follow each other.
    fn numbers(&mut self, value: &Value, are_vectors: bool) -> Option<Vec<Number>> {
        let numbers = match value {
            Value::Numbers(numbers) => numbers.clone(),
            Value::List(list) => {
                let each = |element: &Value| match element.clone().converted(if are_vectors { "Vector4" } else { "" }) {
                    Value::Numbers(numbers) => Some(numbers),
                    _ => None,
                };
                self.lists[*list].iter().map(each).collect::<Option<Vec<_>>>()?.concat()
            }
            _ => return None,
        };
        self.steps += numbers.len();
        (!numbers.is_empty() && numbers.iter().all(|it| it.value.is_finite())).then_some(numbers)
    }

    /// `None` if it cannot be followed.
    fn blit(&mut self, source: &Value, target: &Value, mut rest: &[Value]) -> Option<()> {
        let target = match target {
            Value::Null => DESTINATION,
            // `Blit(source, material)` draws to the screen.
            Value::Material(_) => {
                return self.blit(source, &Value::Null, &[std::slice::from_ref(target), rest].concat());
            }
            _ => self.target(target)?,
        };
        let material = match rest.split_off_first() {
            None | Some(Value::Null) => None,
            Some(Value::Material(material)) => Some(*material),
            Some(Value::Unknown(_)) => Some(0),
            Some(_) => return None,
        };
        let pass = match rest.first() {
            Some(pass) => pass.number().map(|_| pass.index())?,
            None => None,
        };
        let mut settings = self.frame.settings_of(material.as_slice());
        match self.texture(source) {
            Some(texture) => _ = settings.textures.insert(MAIN_TEXTURE.into(), texture),
            None if *source == Value::Null => {}
            None => _ = settings.textures.insert(MAIN_TEXTURE.into(), TextureValue::Target(SOURCE)),
        }
        self.steps += settings.weight();
        (self.frame.blits.len() < MOST_BLITS).then(|| self.frame.blits.push(Blit { target, material, pass, settings }))
    }
}
