//! The Controls panel: a widget for each uniform, constant and sampler, with no set-up.

mod knobs;
mod list;
mod row;

use super::{presets, value_editor};
use crate::build::{Control, ControlKind, Widget};
use crate::ui::Cx;
use crate::workspace::{Analysis, Notation, ValueCommand, Workspace};
use eframe::egui::{Align, Button, Layout, Popup, RichText, TextEdit, TextStyle, Ui, vec2};
use list::{Group, Line, List};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Rows this far out of view are still laid out, so that Tab can reach the next one.
const BEYOND_VIEW: f32 = 300.0;
/// The width of a colour's picker, numbers and buttons, which a title must leave them.
const COLOUR_ROW: f32 = 240.0;
/// More controls than this get a search field.
const FEW: usize = 8;

#[derive(Default)]
pub struct Controls {
    /// The newest build, unless half-typed text has cost it some sliders.
    build: Option<Arc<Analysis>>,
    list: Arc<List>,
    /// Of each control's title.
    widths: Vec<f32>,
    /// Guessed once, since a range that followed its value would run away from the pointer.
    ranges: HashMap<String, (f64, f64)>,
    /// What a constant was last set to, until the text that says so is built.
    unbuilt: Option<(usize, Vec<f64>)>,
    /// The constant being changed, and the undo step that its changes share.
    gesture: Option<(usize, u64)>,
    held: bool,
    /// Of each control's row, when it was last laid out.
    heights: Vec<f32>,
    search: String,
    only_changed: bool,
    /// By [`Group::key`].
    folded: HashSet<String>,
}

impl Controls {
    fn follow(&mut self, workspace: &Workspace, ui: &Ui) {
        let Some(entry) = workspace.newest_plan() else { return };
        let (old, new) = (self.build.as_ref(), &entry.analysis);
        let is_new = !old.is_some_and(|old| Arc::ptr_eq(old, new));
        if is_new && (entry.is_sound() || old.is_none_or(|old| old.controls.len() <= new.controls.len())) {
            self.list = List::of(&new.controls, new.documents.first().map(AsRef::as_ref)).into();
            let (font, colour) = (TextStyle::Body.resolve(ui.style()), ui.visuals().text_color());
            let width = |it: &Control| ui.painter().layout_no_wrap(it.title.clone(), font.clone(), colour).size().x;
            if !old
                .is_some_and(|old| old.controls.iter().map(|it| &it.title).eq(new.controls.iter().map(|it| &it.title)))
            {
                self.widths = new.controls.iter().map(width).collect();
            }
            self.heights.resize(new.controls.len(), ui.spacing().interact_size.y);
            self.build = Some(new.clone());
        }
        if new.source.version == workspace.files().version() {
            self.unbuilt = None;
        }
    }

    /// Whether the button or the key that has changed a widget is still down.
    pub fn is_held(&self) -> bool {
        self.held
    }

    /// Call it in every frame, since the panel may be out of sight by the time that the user lets go.
    pub fn follow_input(&mut self, context: &eframe::egui::Context) {
        self.held &= context.input(is_anything_down);
    }

    fn range(&mut self, name: &str, shape: &Widget, values: &[f64]) -> (f64, f64) {
        let guess = || value_editor::guess_range(name, values, shape.scalar);
        let range = shape.range.filter(|(low, high)| low != high);
        range.or(shape.colour.then_some((0.0, 1.0))).unwrap_or_else(|| {
            let range = self.ranges.entry(name.to_owned()).or_insert_with(guess);
            if !self.held && values.iter().any(|value| !(range.0..=range.1).contains(value)) {
                *range = guess();
            }
            *range
        })
    }
}

/// An arrow key that repeats is one gesture, as a drag is.
fn is_anything_down(input: &eframe::egui::InputState) -> bool {
    use eframe::egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
    input.pointer.any_down() || [ArrowLeft, ArrowRight, ArrowUp, ArrowDown].iter().any(|key| input.key_down(*key))
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let state = &mut cx.state.panels.controls;
    state.follow(cx.workspace, ui);
    let (Some(build), list) = (state.build.clone(), state.list.clone()) else { return };
    state.gesture.take_if(|_| ui.input(|input| input.pointer.any_pressed()));

    let is_changed = |control| cx.workspace.is_changed(control) || cx.workspace.controlled(control).is_some();
    let changed: Vec<bool> = build.controls.iter().map(is_changed).collect();
    let is_many = build.controls.len() > FEW;
    if !is_many {
        state.search.clear();
    }
    state.only_changed &= is_many && (state.held || changed.contains(&true));
    let shown = list.matching(&state.search, |index| changed[index] || !state.only_changed);
    let is_filtered = state.only_changed || !state.search.trim().is_empty();
    let lines = list.lines(&shown, |group| !is_filtered && state.folded.contains(&group.key));
    // A longer title gets a line of its own.
    let most = (ui.available_width() * 0.36).min(ui.available_width() - COLOUR_ROW).max(44.0);
    let label_width = state.widths.iter().copied().filter(|width| *width <= most).fold(44.0, f32::max);

    let set = Subset { build: &build, changed: &changed, indices: &shown };
    presets::strip(cx, ui);
    if is_many {
        tools(cx, ui, &set);
    }
    for line in lines {
        let is_near = ui.clip_rect().y_range().expand(BEYOND_VIEW).contains(ui.cursor().top());
        match line {
            Line::Control(index) if is_near => {
                let show = |ui: &mut Ui| row::show(cx, ui, &Subset { indices: &[index], ..set }, label_width);
                let height = ui.push_id((&build.controls[index].name, index), show).response.rect.height();
                cx.state.panels.controls.heights[index] = height;
            }
            Line::Control(index) => _ = ui.allocate_space(vec2(0.0, cx.state.panels.controls.heights[index])),
            Line::Group(group, indices, is_folded) if is_near => {
                ui.push_id(&group.key, |ui| heading(cx, ui, group, &Subset { indices: &indices, ..set }, is_folded));
            }
            Line::Group(..) => _ = ui.allocate_space(vec2(0.0, ui.spacing().interact_size.y)),
        }
    }
    if build.controls.iter().all(|control| control.kind == ControlKind::Time) {
        ui.weak("Declare a uniform or a global constant, and its slider appears here:");
        ui.label(RichText::new("const float size = 0.5; // 0..2").monospace().weak());
    } else if shown.is_empty() {
        ui.weak("No control has these words in its name, its group or its comment.");
    } else if !is_many && set.controls().any(|control| control.shape().is_some()) {
        ui.spacing_mut().button_padding.x = 0.0;
        let button = Button::new(RichText::new("Copy values").weak()).frame_when_inactive(false);
        ui.horizontal(|ui| {
            Popup::menu(&ui.add(button).on_hover_text("As JavaScript, JSON or GLSL")).show(|ui| set.menu(cx, ui));
            presets::save_button(cx, ui);
        });
    }
}

/// Some of a build's controls.
#[derive(Clone, Copy)]
struct Subset<'a> {
    build: &'a Arc<Analysis>,
    /// For each of the build's.
    changed: &'a [bool],
    indices: &'a [usize],
}

impl Subset<'_> {
    fn controls(&self) -> impl Iterator<Item = &Control> {
        self.indices.iter().map(|index| &self.build.controls[*index])
    }

    fn changed(&self) -> impl Iterator<Item = &Control> {
        self.indices.iter().filter(|index| self.changed[**index]).map(|index| &self.build.controls[*index])
    }

    fn menu(&self, cx: &mut Cx, ui: &mut Ui) {
        let count = self.controls().filter(|control| control.shape().is_some()).count();
        for (notation, title) in Notation::ALL {
            if ui.add_enabled(count > 0, Button::new(format!("Copy as {title}"))).clicked() {
                ui.ctx().copy_text(cx.workspace.copy_values(self.controls(), notation));
                cx.notify(format!("Copied {count} value{} as {title}.", if count == 1 { "" } else { "s" }));
            }
        }
        ui.separator();
        if ui.add_enabled(self.changed().next().is_some(), Button::new("Reset to what is saved")).clicked() {
            self.changed().for_each(|control| cx.send(ValueCommand::Reset(control.name.clone())));
        }
    }
}

fn tools(cx: &mut Cx, ui: &mut Ui, shown: &Subset) {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let copy = ui.add(Button::new("Copy").frame_when_inactive(false)).accessible_name("Copy values");
        let copy = copy.on_hover_text("Copy the listed values as JavaScript, JSON or GLSL, or reset them");
        Popup::menu(&copy).show(|ui| shown.menu(cx, ui));
        presets::save_button(cx, ui);

        let (state, count) = (&mut cx.state.panels.controls, shown.changed.iter().filter(|it| **it).count());
        if count > 0 {
            let toggle = ui.toggle_value(&mut state.only_changed, format!("{count} changed"));
            toggle.on_hover_text("List only what differs from the saved files");
        }
        let hint = format!("Search {} controls", shown.changed.len());
        let field = TextEdit::singleline(&mut state.search).id_salt("search").hint_text(hint);
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search controls");
    });
}

fn heading(cx: &mut Cx, ui: &mut Ui, group: &Group, members: &Subset, is_folded: bool) {
    let response = row::heading(ui, &group.title, group.is_object, is_folded, members.changed().next().is_some());
    let response = response.on_hover_text("Click to fold or unfold. Right click to copy or reset its values");
    let folded = &mut cx.state.panels.controls.folded;
    if response.clicked() && !folded.remove(&group.key) {
        folded.insert(group.key.clone());
    }
    response.context_menu(|ui| members.menu(cx, ui));
}
