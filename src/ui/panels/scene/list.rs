//! The scene's passes and objects, in the order in which they are drawn.

use super::{Item, Scene, adding, choose, pass};
use crate::scene::edit::{Address, Outline};
use crate::ui::Cx;
use eframe::egui::accesskit::Role;
use eframe::egui::{ComboBox, Label, Margin, Rect, RichText, ScrollArea, Sense, TextEdit, Ui, WidgetInfo, vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// With more objects than this, the list gets a search field, and objects that share their shaders are folded.
const FEW: usize = 12;
const INDENT: f32 = 10.0;

#[derive(Default)]
pub struct List {
    search: String,
    /// Each fold that is open, by its first object.
    unfolded: FxHashSet<Address>,
    /// `None` when they have to be worked out again.
    rows: Option<Arc<[Row]>>,
    objects: usize,
    /// The frame in which a row was chosen from elsewhere. It is listed from the next.
    reveals: Option<u64>,
    /// The running plan's, when the rows were worked out.
    buffers: Vec<String>,
}

struct Row {
    item: Item,
    title: String,
    depth: u8,
    /// It stands for several objects, of which its item is the first.
    is_fold: bool,
    is_library: bool,
}

pub fn title(outline: &Outline, object: &Address) -> String {
    let named = outline.word(&object.field("name")).map(String::from);
    named.unwrap_or_else(|| {
        shaders(outline, object).last().map(|file| file.rsplit('/').next().unwrap_or(file)).unwrap_or_default().into()
    })
}

fn shaders<'a>(outline: &'a Outline, object: &Address) -> Vec<&'a str> {
    let fields = crate::plan::Stage::ALL.map(|stage| stage.field());
    fields.iter().chain(&["from"]).flat_map(|field| outline.words(&object.field(field))).collect()
}

impl List {
    pub fn outdate(&mut self) {
        self.rows = None;
    }

    /// Scrolls to the chosen row.
    pub fn reveal(&mut self, frame: u64) {
        self.reveals = Some(frame);
    }

    fn rows(&mut self, scene: &Scene, buffers: &[String]) -> Arc<[Row]> {
        if let Some(rows) = &self.rows {
            return rows.clone();
        }
        let outline = &scene.outline;
        self.objects = outline.objects().len();
        if self.objects <= FEW {
            self.search.clear();
        }
        let row = |item, title: &str| Row { item, title: title.into(), depth: 0, is_fold: false, is_library: false };
        let (mut rows, named) = (Vec::new(), outline.buffers());
        let of_hosts = buffers.iter().filter(|name| !named.contains(&&***name) && self.search.is_empty());
        rows.extend(of_hosts.map(|name| row(Item::Buffer(name.clone()), name)));
        for pass in (0..outline.pass_count()).map(Some).chain([None]) {
            let mut objects = self.objects_of(scene, &Address::target(pass).field("objects"));
            if self.search.is_empty() || !objects.is_empty() {
                rows.push(row(
                    Item::Target(pass),
                    &pass.map_or("Picture".into(), |pass| super::pass::title(outline, pass)),
                ));
                rows.append(&mut objects);
            }
        }
        self.rows.insert(rows.into()).clone()
    }

    fn objects_of(&self, scene: &Scene, list: &Address) -> Vec<Row> {
        let (outline, search) = (&scene.outline, self.search.trim().to_lowercase());
        let is_library = |object: &Address| scene.facts.get(object).is_some_and(|facts| facts.is_library);
        let all = (0..outline.count(list)).map(|at| list.item(at));
        let mut groups: Vec<Vec<Address>> = Vec::new();
        let mut by_shaders = FxHashMap::default();
        for object in all.filter(|object| search.is_empty() || title(outline, object).to_lowercase().contains(&search))
        {
            let at = if self.objects > FEW {
                *by_shaders.entry(shaders(outline, &object)).or_insert(groups.len())
            } else {
                groups.len()
            };
            groups.resize_with(groups.len().max(at + 1), Vec::new);
            groups[at].push(object);
        }
        groups.sort_by_key(|group| self.objects > FEW && is_library(&group[0]));
        let mut rows = Vec::new();
        for group in groups {
            let row =
                |item, title, depth| Row { item, title, depth, is_fold: false, is_library: is_library(&group[0]) };
            let is_folded = group.len() > 1;
            if is_folded {
                let title = format!("{} and {} more", title(outline, &group[0]), group.len() - 1);
                rows.push(Row { is_fold: true, ..row(Item::Object(group[0].clone()), title, 1) });
            }
            let depth = 1 + u8::from(is_folded);
            for object in group.iter().filter(|_| !is_folded || self.unfolded.contains(&group[0])) {
                rows.push(row(Item::Object(object.clone()), title(outline, object), depth));
                let parts = outline.keys(&object.field("parts")).into_iter();
                rows.extend(parts.map(|name| row(Item::Part(object.clone(), name.into()), name.into(), depth + 1)));
            }
        }
        rows
    }
}

pub fn running_buffers(cx: &Cx) -> Vec<String> {
    let prepared = cx.workspace.running_plan().and_then(|entry| entry.prepared.as_ref());
    prepared.iter().flat_map(|it| &it.plan.buffers).map(|buffer| buffer.name.clone()).collect()
}

fn rows(cx: &mut Cx, scene: &Scene) -> Arc<[Row]> {
    let buffers = running_buffers(cx);
    let list = &mut cx.state.panels.scene.list;
    if list.buffers != buffers {
        list.outdate();
    }
    let rows = list.rows(scene, &buffers);
    list.buffers = buffers;
    rows
}

/// What is chosen. If that is gone, it is the first object.
pub fn settle(cx: &mut Cx, scene: &Scene) -> Item {
    let rows = rows(cx, scene);
    let state = &mut cx.state.panels.scene;
    let is_there = |item: &Item| match item {
        Item::Camera | Item::Lights => true,
        // It may be within a fold.
        Item::Object(object) if state.list.search.is_empty() => scene.outline.get(object).is_some(),
        _ => rows.iter().any(|row| row.item == *item),
    };
    let first = || rows.iter().map(|row| &row.item).find(|item| matches!(item, Item::Object(_))).cloned();
    state.chosen.clone().filter(is_there).or_else(first).unwrap_or(Item::Target(None))
}

pub fn show(cx: &mut Cx, ui: &mut Ui, scene: &Scene, chosen: &Item, is_narrow: bool) {
    let rows = rows(cx, scene);
    ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
    ui.horizontal(|ui| {
        adding::menu(cx, ui);
        for (item, title, help) in
            [(Item::Camera, "Camera", "Where the scene is seen from"), (Item::Lights, "Lights", "What lights it")]
        {
            if ui.selectable_label(*chosen == item, title).on_hover_text(help).clicked() {
                choose(cx, item);
            }
        }
        if is_narrow {
            let now = rows.iter().find(|row| row.item == *chosen).map_or("Objects", |row| &row.title);
            let menu =
                ComboBox::from_id_salt("objects").selected_text(now).width(ui.available_width() - 8.0).truncate();
            let menu = menu.show_ui(ui, |ui| rows.iter().for_each(|it| row(cx, ui, it, chosen)));
            menu.response.accessible_name("Objects and passes");
        }
    });
    if is_narrow {
        return;
    }
    let list = &mut cx.state.panels.scene.list;
    if list.objects > FEW {
        let field = TextEdit::singleline(&mut list.search).hint_text(format!("Find among {} objects", list.objects));
        if ui.add(field.desired_width(f32::INFINITY)).accessible_name("Find an object").changed() {
            list.outdate();
            cx.egui.request_repaint();
        }
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        rows.iter().for_each(|it| row(cx, ui, it, chosen));
        if rows.is_empty() {
            ui.weak("No object has that in its name.");
        }
    });
}

fn row(cx: &mut Cx, ui: &mut Ui, row: &Row, chosen: &Item) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let has_thumbnail = matches!(row.item, Item::Target(Some(_)) | Item::Buffer(_));
    let size = vec2(ui.available_width(), if has_thumbnail { 34.0 } else { 22.0 });
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let is_chosen = row.item == *chosen && !row.is_fold;
    let list = &mut cx.state.panels.scene.list;
    if response.gained_focus()
        || (is_chosen && list.reveals.take_if(|frame| *frame < cx.egui.cumulative_frame_nr()).is_some())
    {
        response.scroll_to_me(None);
    }
    if !ui.is_rect_visible(rect) {
        return;
    }
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, &row.title));
    let visuals = ui.visuals();
    if is_chosen || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(
            rect,
            4.0,
            if is_chosen { visuals.selection.bg_fill } else { visuals.widgets.hovered.bg_fill },
        );
    }
    let text = RichText::new(&row.title);
    let text = if row.depth == 0 {
        text.strong()
    } else if row.is_library {
        text.weak()
    } else {
        text
    };
    let mut room = rect - Margin { left: 6 + (INDENT * f32::from(row.depth)) as i8, ..Margin::ZERO };
    if has_thumbnail {
        let picture = Rect::from_center_size(rect.right_center() - vec2(34.0, 0.0), vec2(50.0, 28.0));
        pass::paint_thumbnail(cx, ui, row.title.split(", ").next().unwrap_or_default(), picture);
        room.max.x = picture.left() - 4.0;
    }
    let galley = eframe::egui::WidgetText::from(text).into_galley(
        ui,
        Some(eframe::egui::TextWrapMode::Truncate),
        room.width(),
        eframe::egui::TextStyle::Body,
    );
    let is_cut = galley.elided;
    ui.painter().galley(room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, ui.visuals().text_color());
    let help = match row.item {
        Item::Target(Some(_)) => "A pass. The objects below it are drawn into this buffer",
        Item::Target(None) => "The objects below are drawn on screen, after the passes",
        _ if row.is_library => "Its code is not in your files",
        _ => "",
    };
    let tip = [if is_cut { &row.title } else { "" }, help].join("\n");
    let response =
        if tip.trim().is_empty() { response } else { response.on_hover_ui(|ui| drop(ui.add(Label::new(tip.trim())))) };
    let list = &mut cx.state.panels.scene.list;
    match &row.item {
        _ if !response.clicked() => {}
        Item::Object(first) if row.is_fold => {
            if !list.unfolded.remove(first) {
                list.unfolded.insert(first.clone());
            }
            list.outdate();
        }
        item => cx.state.panels.scene.chosen = Some(item.clone()),
    }
}
