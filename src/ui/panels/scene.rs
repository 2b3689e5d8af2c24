//! The Scene tab: a list of the scene's passes and objects, and beside it the fields of the one that is chosen.
//!
//! The scene's text is the only state. Each control sends an edit to it.

mod adding;
mod fields;
mod list;
mod object;
mod pass;
mod surroundings;

use crate::build::{Build, ObjectFacts};
use crate::plan::Shape;
use crate::scene::edit::{Address, Edit, Outline, Parsed};
use crate::ui::chooser::Chooser;
use crate::ui::widgets::region;
use crate::ui::{Cx, actions, theme};
use crate::workspace::{SceneCommand, ValueCommand, file_name};
use eframe::egui::{ComboBox, Margin, Rect, ScrollArea, Ui};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

pub use adding::{add, follow_chooser};

/// The height of a buffer's picture, in points.
pub const THUMBNAIL: f32 = 64.0;
/// Any narrower, and the list folds into a menu above the fields.
const SIDE_BY_SIDE: f32 = 470.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Camera,
    Lights,
    /// A pass by its index, or the picture.
    Target(Option<usize>),
    Object(Address),
    /// Of an object's model, by its name.
    Part(Address, String),
    /// One that a host makes, and that the scene does not name.
    Buffer(String),
}

#[derive(Default)]
pub struct State {
    /// The newest text that could be read.
    parsed: Option<Parsed>,
    /// The newest text, if it could not.
    unreadable: Option<Arc<str>>,
    /// The build that the facts are of.
    build: Weak<Build>,
    facts: Arc<FxHashMap<Address, ObjectFacts>>,
    list: list::List,
    chosen: Option<Item>,
    /// It answers long after its menu has closed.
    chooser: Chooser,
    awaited: Option<adding::Awaited>,
    /// The model of the object that was last shown, as of this build.
    model: Option<(PathBuf, Option<Arc<crate::asset::Outline>>)>,
    /// The last frame in which buffers' thumbnails were in view.
    pub shown_in: Option<u64>,
}

/// What the panel's parts read.
struct Scene<'a> {
    path: &'a Path,
    outline: Outline<'a>,
    facts: &'a FxHashMap<Address, ObjectFacts>,
}

impl State {
    fn follow_text(&mut self, text: &Arc<str>) {
        let known = self.unreadable.as_ref().or(self.parsed.as_ref().map(Parsed::text));
        if !known.is_some_and(|known| Arc::ptr_eq(known, text)) {
            let parsed = Parsed::new(text.clone());
            self.unreadable = parsed.is_none().then(|| text.clone());
            self.parsed = parsed.or(self.parsed.take());
            self.list.outdate();
        }
    }

    fn follow_build(&mut self, build: &Arc<Build>) {
        if self.build.as_ptr() == Arc::as_ptr(build) {
            return;
        }
        self.build = Arc::downgrade(build);
        self.model = None;
        let (facts, Some(text)) = (build.object_facts(), build.scene.as_ref().and_then(|it| build.text(it))) else {
            return;
        };
        // Through a slip in the scene, the rows stay as they were.
        if facts.is_empty() {
            return;
        }
        let is_current = |parsed: &Parsed| **parsed.text() == *text;
        let Some(parsed) = self.parsed.clone().filter(is_current).or_else(|| Parsed::new(text.clone())) else { return };
        let outline = parsed.outline();
        let owners = outline.objects().into_iter().flat_map(|object| outline.with_parts(&object));
        let known = owners.filter_map(|owner| Some((owner.clone(), facts.get(&outline.range(&owner)?.start)?.clone())));
        self.facts = Arc::new(known.collect());
        self.list.outdate();
    }
}

fn edit(cx: &mut Cx, edits: Vec<Edit>) {
    cx.send(SceneCommand::Edit { edits, gesture: cx.gesture() });
}

fn choose(cx: &mut Cx, item: Item) {
    cx.state.panels.scene.chosen = Some(item);
    cx.state.panels.scene.list.reveal(cx.egui.cumulative_frame_nr());
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (workspace, state) = (cx.workspace, &mut cx.state.panels.scene);
    state.shown_in = Some(cx.egui.cumulative_frame_nr());
    let Some((path, text)) = workspace.scene() else { return without_scene(cx, ui) };
    state.follow_text(&text);
    workspace.analysis().inspect(|analysis| state.follow_build(&analysis.build));
    let (is_readable, facts) = (state.unreadable.is_none(), state.facts.clone());
    let Some(parsed) = state.parsed.clone() else {
        ui.weak("The scene's objects show here once its text can be read. Problems says what is wrong.");
        return;
    };
    let scene = Scene { path, outline: parsed.outline(), facts: &facts };
    if !is_readable {
        ui.disable();
    }
    let chosen = list::settle(cx, &scene);
    let room = Rect::from_min_max(ui.cursor().min - theme::MARGIN.left_top(), ui.clip_rect().max);
    let (first, second) = if room.width() < SIDE_BY_SIDE {
        room.split_top_bottom_at_y(room.top() + 34.0)
    } else {
        room.split_left_right_at_x(room.left() + (room.width() * 0.36).clamp(196.0, 260.0).round())
    };
    let margin = Margin { left: 8, right: 4, top: 6, bottom: 0 };
    region(ui, "list", first, margin, |ui| list::show(cx, ui, &scene, &chosen, room.width() < SIDE_BY_SIDE));
    if room.width() >= SIDE_BY_SIDE {
        ui.painter().vline(first.right() + 0.5, first.y_range().shrink(6.0), ui.visuals().window_stroke);
    }
    region(ui, "fields", second, Margin::ZERO, |ui| {
        let area = ScrollArea::vertical().id_salt(&chosen).auto_shrink(false);
        area.content_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            match &chosen {
                Item::Camera => surroundings::camera(cx, ui, &scene),
                Item::Lights => surroundings::lights(cx, ui, &scene),
                Item::Target(None) => pass::picture(cx, ui, &scene),
                Item::Target(Some(index)) => pass::show(cx, ui, &scene, *index),
                Item::Object(address) => object::show(cx, ui, &scene, address),
                Item::Part(object, name) => object::part(cx, ui, &scene, object, name),
                Item::Buffer(name) => pass::preview(cx, ui, name),
            }
            super::dock::follow_keyboard(ui);
        });
    });
}

fn without_scene(cx: &mut Cx, ui: &mut Ui) {
    let workspace = cx.workspace;
    let Some(build) = workspace.analysis() else { return };
    if workspace.empty_folder().is_some() {
        ui.weak("Add a shape, a model or a backdrop. It comes with shaders of its own, and starts a scene.");
        return adding::menu(cx, ui);
    }
    ui.weak("A scene holds more objects, passes, a camera and lights. It starts with the picture as it is now.");
    ui.horizontal_wrapped(|ui| {
        actions::button(cx, ui, &actions::MAKE_SCENE);
        adding::menu(cx, ui);
        if build.fits_grass || workspace.tuning().on_grass {
            actions::button(cx, ui, &actions::ON_GRASS);
        }
    });
    if workspace.output().frame.as_ref().is_some_and(|frame| frame.uses.camera) || workspace.tuning().mesh.is_some() {
        ui.horizontal(|ui| mesh_list(cx, ui));
    }
    ui.horizontal_wrapped(|ui| {
        for name in list::running_buffers(cx) {
            ui.allocate_ui([120.0, 90.0].into(), |ui| ui.vertical(|ui| pass::card(cx, ui, &name, THUMBNAIL)));
        }
    });
}

fn mesh_list(cx: &mut Cx, ui: &mut Ui) {
    let mut mesh = cx.workspace.tuning().mesh.clone();
    let title = mesh.as_ref().map_or("default".into(), |mesh| file_name(mesh.as_ref()));
    let label = ui.label("Mesh");
    let list = ComboBox::from_id_salt("mesh").selected_text(title).show_ui(ui, |ui| {
        ui.selectable_value(&mut mesh, None, "default");
        for (name, _) in Shape::NAMED {
            ui.selectable_value(&mut mesh, Some(name.into()), name);
        }
        let models = fields::files(cx, ui, adding::is_model, None, adding::Awaited::Mesh(None));
        models.inspect(|file| mesh = Some(file.to_string_lossy().into()));
    });
    list.response.labelled_by(label.id).on_hover_text("Or drop an OBJ, PLY or glTF file on the window");
    if mesh != cx.workspace.tuning().mesh {
        cx.send(ValueCommand::Mesh(mesh));
    }
}
