//! The widgets that a project's uniforms and constants get.

use super::declared::{Declared, constant_value};
use super::headings::Headings;
use super::maths::is_constant_of_maths;
use super::origins::{SceneEntry, Search};
use super::{Shader, own_controls};
use crate::build::numbers::{Number, Numbers};
use crate::build::slots::Slot;
use crate::build::{Material, Options};
use crate::dialect::Opening;
use crate::dialect::origin::Origin;
use crate::plan::{Binding, DrawId, Input, Plan, Scalar, Texture, TextureSource, control_for};
use crate::source::{Files, Place, file_name};
use crate::syntax::{SymbolId, Type, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    /// The constant's name, or the uniform's in the plan. Where objects differ, see [`Draw::controls`](crate::plan::Draw::controls).
    pub name: String,
    /// What the user's code calls it.
    pub variable: String,
    /// The title, with the object's name where the uniform has several controls.
    pub label: String,
    /// The variable, or the host's label for it.
    pub title: String,
    /// The scene's object, if there are several and it belongs to one.
    pub object: Option<String>,
    /// The comment over its run of declarations.
    pub heading: Option<String>,
    /// The declaration's comment, less its range.
    pub help: String,
    pub place: Option<Place>,
    pub ty: Type,
    pub kind: ControlKind,
    /// Those that it sets. There is at least one.
    pub draws: Vec<DrawId>,
    /// Where its value is written, unless that is the scene.
    pub origin: Option<Origin>,
    /// The scene's objects that it sets.
    pub entries: Vec<SceneEntry>,
    /// The clock, the mouse or a sound level, where the scene has the value follow it.
    pub follows: Option<Binding>,
    /// It chooses code or render state, so a new value needs a new build.
    pub rebuilds: bool,
    /// It is a `const`, which only its text can change. One that the scene sets is otherwise like a uniform.
    pub is_constant: bool,
}

impl Control {
    /// `None` for the clock and for samplers.
    pub fn shape(&self) -> Option<&Widget> {
        match &self.kind {
            ControlKind::Uniform { shape, .. } | ControlKind::Constant { shape, .. } => Some(shape),
            ControlKind::Time | ControlKind::Texture(_) => None,
        }
    }

    /// A place in the file that takes its value.
    pub fn written_in(&self) -> Option<&Place> {
        let entry = self.entries.first().map(|entry| entry.key.as_ref().unwrap_or(&entry.object));
        self.origin.as_ref().map(|origin| &origin.places()[0]).or(entry)
    }

    /// What the files say. `vec3(0.5)` is one number to a constant.
    pub fn value(&self) -> Vec<f64> {
        match &self.kind {
            ControlKind::Uniform { default, .. } => default.clone(),
            ControlKind::Constant { numbers, .. } => numbers.iter().map(|number| number.value).collect(),
            ControlKind::Time | ControlKind::Texture(_) => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ControlKind {
    /// Bound to the clock.
    Time,
    /// Set by name through the engine's inputs.
    Uniform { shape: Widget, default: Vec<f64> },
    /// Set by editing these literals, one for each component (or one for all).
    Constant { shape: Widget, numbers: Vec<Number> },
    /// Set through [`Options::textures`](crate::build::Options::textures).
    Texture(Texture),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Widget {
    pub scalar: Scalar,
    /// Matrices and arrays have more than four.
    pub components: usize,
    /// It is one number or one vector, which is all that [`Options::tied`](crate::build::Options::tied) can set.
    pub can_be_tied: bool,
    pub colour: bool,
    /// From a comment or the host. Otherwise guess one.
    pub range: Option<(f64, f64)>,
    /// Named values to choose among.
    pub menu: Vec<(String, f64)>,
}

/// What the controls of a build are found from.
pub struct Finder<'a> {
    shaders: &'a [Shader],
    numbers: &'a Numbers,
    options: &'a Options,
    files: &'a dyn Files,
    has_scene: bool,
    is_capture: bool,
}

impl<'a> Finder<'a> {
    pub fn new(shaders: &'a [Shader], numbers: &'a Numbers, options: &'a Options, opening: &Opening<'a>) -> Self {
        let (has_scene, is_capture) = (opening.scene.is_some(), opening.page.is_some());
        Self { shaders, numbers, options, files: opening.files, has_scene, is_capture }
    }

    /// In source order, vertex shader first, unless a host lists its inputs. A captured library's come last.
    pub fn find(&self, plan: &mut Plan<Material>) -> Vec<Control> {
        let mut by_draw = Vec::new();
        for (id, draw) in plan.draws() {
            let stages = draw.shaders.stages.values();
            let controls = stages.flat_map(|at| self.controls_of(&self.shaders[*at], &draw.shaders));
            by_draw.extend(controls.map(|control| Control { draws: vec![id], ..control }));
        }
        own_controls::separate(&mut by_draw, plan, self.shaders, self.is_capture);
        let mut controls = merged(by_draw);
        if self.has_scene {
            own_controls::name_objects(&mut controls, plan, self.is_capture);
        }
        let mut headings = FxHashMap::default();
        for Control { heading, place, .. } in controls.iter_mut().filter(|control| control.heading.is_none()) {
            let Some(Place { path, range }) = place else { continue };
            let read = || Headings::of(&self.files.text(path).unwrap_or_default());
            *heading = headings.entry(path.clone()).or_insert_with(read).above(range.start).map(String::from);
        }
        let hints: Vec<_> = plan.draws().flat_map(|(_, draw)| &draw.shaders.source.hints).collect();
        controls.sort_by_cached_key(|it| hints.iter().position(|hint| hint.name == it.variable).unwrap_or(usize::MAX));
        controls
    }

    fn controls_of(&self, shader: &Shader, material: &Material) -> Vec<Control> {
        let unit = &*shader.unit;
        let mut found = Vec::new();
        for slot in &shader.slots {
            found.extend(self.uniform(material, unit, slot).map(|control| (slot.symbol, control)));
        }
        for (id, _) in unit.tree.globals() {
            let Some(control) = self.constant(material, unit, id) else { continue };
            // A library's unused constants would bury the user's own.
            let is_own =
                shader.recipe.code.iter().any(|file| control.place.as_ref().is_some_and(|it| it.path == file.path));
            if is_own || unit.reachable().contains(&id) {
                found.push((id, control));
            }
        }
        found.sort_by_key(|(symbol, _)| *symbol);
        found.into_iter().map(|(_, control)| control).collect()
    }

    fn entry(&self, material: &Material, name: &str) -> Option<SceneEntry> {
        SceneEntry::of(&material.source, name).filter(|_| self.has_scene)
    }

    fn uniform(&self, material: &Material, unit: &Unit, slot: &Slot) -> Option<Control> {
        let hint = material.source.hints.iter().find(|hint| hint.name == slot.name);
        let is_used = unit.reachable().contains(&slot.symbol);
        let is_users = unit.is_users(slot.symbol) && !is_captured(unit, slot.symbol);
        let is_offered = hint.is_some() || is_users || (is_used && is_captured(unit, slot.symbol));
        let declared = Declared::new(unit, slot.symbol, &slot.name, hint);
        let entry = self.entry(material, &slot.name);
        let mut given = material.untied(slot);
        let is_stated = entry.as_ref().is_some_and(|entry| entry.key.is_some()) && !self.is_capture;
        // A clock by its name stays the clock.
        let is_clock = |binding: &Binding| {
            matches!(binding, Binding::Input { input: Input::Time, .. })
                && material.source.host().uniform(&slot.name, &slot.ty).as_ref() == Some(binding)
        };
        let follows =
            given.take_if(|binding| is_stated && is_offered && is_tie(binding, &slot.ty) && !is_clock(binding));
        let kind = match (&slot.ty, &given) {
            (Type::Opaque(_), _) => {
                let texture = material.texture(&slot.name);
                // A host's own plumbing between passes is not the user's to change.
                let is_image = matches!(texture.source, TextureSource::Image(_) | TextureSource::Audio(_));
                (is_offered || (is_used && is_image)).then_some(ControlKind::Texture(texture))?
            }
            _ if slot.name.starts_with(crate::rewrite::PREFIX) => return None,
            (_, Some(Binding::Input { input: Input::Time, .. })) if is_offered || is_used => ControlKind::Time,
            (_, Some(Binding::Input { .. })) => return None,
            _ if !is_offered => return None,
            // A host's and a page's matrices place things, and nobody tunes them number by number.
            (ty, _) if matches!(ty.element(), Type::Matrix(..)) && (self.is_capture || !is_users) => return None,
            (_, value) => {
                let shape = declared.widget(&slot.ty)?;
                let mut default = match value {
                    Some(Binding::Value(numbers)) => numbers.clone(),
                    _ => declared.symbol.initialiser.and_then(|it| constant_value(unit, it, 2)).unwrap_or_default(),
                };
                default.resize(shape.components, 0.0);
                ControlKind::Uniform { shape, default }
            }
        };
        let mut control = Control { name: slot.glsl.clone(), ty: slot.ty.clone(), follows, ..declared.control(kind) };
        if control.kind != ControlKind::Time {
            control.entries.extend(entry);
        }
        if control.shape().is_some() {
            let is_set = self.options.set.iter().any(|(name, _)| *name == slot.name);
            let search =
                Search { unit, slot, shaders: &material.source, hint, numbers: self.numbers, files: self.files };
            control.origin = search.origin(given.is_some() && !is_set);
        }
        Some(control)
    }

    fn constant(&self, material: &Material, unit: &Unit, id: SymbolId) -> Option<Control> {
        let symbol = &unit.tree[id];
        if !symbol.constant || !unit.is_users(id) || is_captured(unit, id) || symbol.ty.value_kind().is_none() {
            return None;
        }
        let declared = Declared::new(unit, id, &symbol.name, None);
        let shape = declared.widget(&symbol.ty)?;
        let entry = self.entry(material, &symbol.name);
        let mut control = if entry.as_ref().is_some_and(|entry| entry.key.is_some()) {
            let default = constant_value(unit, symbol.initialiser?, 0)?;
            let name = symbol.name.to_string();
            let slot = Slot { symbol: id, glsl: name.clone(), name, ty: symbol.ty.clone() };
            let follows = material.untied(&slot).filter(|binding| is_tie(binding, &slot.ty));
            Control { follows, ..declared.control(ControlKind::Uniform { shape, default }) }
        } else {
            let numbers = self.numbers.in_expression(unit, symbol.initialiser?)?;
            if matches!(&numbers[..], [one] if is_constant_of_maths(&symbol.name, one.value)) {
                return None;
            }
            let origin = Some(Origin::Numbers(numbers.iter().map(|number| number.place.clone()).collect()));
            Control { origin, ..declared.control(ControlKind::Constant { shape, numbers }) }
        };
        control.entries.extend(entry);
        Some(control)
    }
}

/// Whether a scene's binding is one that the control itself can make.
pub(super) fn is_tie(binding: &Binding, ty: &Type) -> bool {
    match binding {
        _ if !matches!(ty, Type::Vector(Scalar::Float | Scalar::Int | Scalar::Uint, _)) => false,
        Binding::Input { input: Input::Time, offset, .. } => *offset == [0.0; 4],
        Binding::Input { input, .. } => matches!(input, Input::MouseCentred | Input::Audio(_)),
        Binding::Value(_) => false,
    }
}

/// Joins the draws' controls. All clocks share one, and two files may each have a constant of one name.
fn merged(by_draw: Vec<Control>) -> Vec<Control> {
    let is_constant = |control: &Control| matches!(control.kind, ControlKind::Constant { .. });
    let mut names: FxHashSet<_> = by_draw.iter().filter(|it| !is_constant(it)).map(|it| it.name.clone()).collect();
    let (mut controls, mut indices) = (Vec::<Control>::new(), FxHashMap::<_, usize>::default());
    for mut control in by_draw {
        let key = match control.kind {
            ControlKind::Time => (String::new(), None),
            ControlKind::Constant { .. } => (control.name.clone(), control.place.clone()),
            _ => (control.name.clone(), None),
        };
        if let Some(first) = indices.get(&key).map(|index| &mut controls[*index]) {
            first.draws.extend(control.draws);
            first.draws.dedup();
            first.entries.extend(control.entries);
            first.entries.dedup();
            continue;
        }
        if is_constant(&control) && !names.insert(control.name.clone()) {
            let file = control.place.as_ref().map(|place| file_name(&place.path)).unwrap_or_default();
            let choices = (1..).map(|number| control_for(&control.variable, &format!("{file} {number}")));
            control.name = choices.into_iter().find(|name| names.insert(name.clone())).unwrap_or_default();
        }
        indices.insert(key, controls.len());
        controls.push(control);
    }
    controls
}

/// Whether it is declared in a library's code that a capture has saved.
fn is_captured(unit: &Unit, symbol: SymbolId) -> bool {
    unit.user_span(unit.tree[symbol].token).is_some_and(|span| unit.code.is_captured(span))
}
