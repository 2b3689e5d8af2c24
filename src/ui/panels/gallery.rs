//! The gallery: the examples with their thumbnails, and recent projects.

use super::{Outcome, lesson, textures};
use crate::dialect::{is_code, project_files};
use crate::project::{Disk, example_names, read_bytes, read_text};
use crate::ui::widgets::{cover, project_name, region};
use crate::ui::{Cx, actions, theme};
use crate::workspace::ProjectCommand;
use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align, Image, Label, Layout, Margin, RichText, ScrollArea, Sense, StrokeKind, TextureHandle, Ui, WidgetInfo, vec2,
};
use std::path::{Path, PathBuf};

const GAP: f32 = 12.0;

struct Card {
    name: &'static str,
    title: String,
    description: String,
    thumbnail: Option<TextureHandle>,
}

pub struct Gallery {
    cards: Vec<Card>,
    recent: Vec<Vec<PathBuf>>,
    /// An empty folder that was opened: the chosen example is copied into it.
    destination: Option<PathBuf>,
}

/// The folder that was opened, if it is nobody's project yet: it has no code, in any folder within it.
pub fn vacant_folder(cx: &Cx) -> Option<PathBuf> {
    let is_vacant = |folder: &&Path| !project_files(folder, &Disk).iter().any(|file| is_code(file));
    cx.workspace.empty_folder().filter(is_vacant).map(Path::to_owned)
}

impl Gallery {
    pub fn new(cx: &Cx) -> Self {
        let destination = vacant_folder(cx);
        let steps = lesson::steps();
        let mut names = example_names();
        names.retain(|name| !steps.iter().skip(1).any(|step| step == name));
        // Whoever fills an empty folder most often wants a blank page, and should not scroll for it.
        let first = if destination.is_some() { "blank" } else { "grass" };
        names.sort_by_key(|name| (*name != first, *name != "grass", !steps.contains(name), *name == "blank"));
        let card = |name: &'static str| {
            let file = |file: &str| PathBuf::from(format!("example:{name}/{file}"));
            let scene = read_text(&file("scene.ron")).unwrap_or_default();
            let heading = scene.lines().next().unwrap_or_default().trim_start_matches('/').trim();
            let (title, description) = match heading.split_once(": ") {
                _ if steps.contains(&name) && destination.is_none() => (actions::LESSON.title, actions::LESSON.help),
                parts => parts.unwrap_or((name, heading)),
            };
            let thumbnail =
                read_bytes(&file("thumbnail.jpg")).ok().and_then(|bytes| image::load_from_memory(&bytes).ok());
            let thumbnail = thumbnail.map(|image| textures::load(cx.egui, &image.into_rgba8()));
            Card { name, title: title.into(), description: description.into(), thumbnail }
        };
        let recent = cx
            .workspace
            .state_folder()
            .recent()
            .into_iter()
            .filter(|paths| *paths != cx.workspace.tuning().paths)
            .collect();
        let cards = names.into_iter().map(card).collect();
        Self { cards, recent, destination }
    }

    pub fn show(&self, ui: &mut Ui) -> Outcome {
        let window = ui.ctx().content_rect();
        ui.set_width(1040.0_f32.min(window.width() - 64.0));
        let mut outcome: Outcome = None;
        ui.horizontal(|ui| {
            ui.heading(if self.destination.is_some() { "Start with an example" } else { "Examples" });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Close").clicked() {
                    ui.close();
                }
                if ui.button(actions::OPEN.title).clicked() {
                    outcome = Some(Box::new(|cx| actions::OPEN.run(cx)));
                }
                if self.destination.is_some() && ui.button("Build a scene instead").clicked() {
                    outcome = Some(Box::new(|cx| super::dock::go_to(cx, "Scene")));
                }
            });
        });
        ui.weak(match &self.destination {
            Some(folder) => {
                format!("{} has no shaders yet. The one that you choose is copied into it.", folder.display())
            }
            None => "Change anything you like. The first save asks where to keep your copy.".into(),
        });
        ui.add_space(4.0);
        let height = window.height() - 190.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).content_margin(2).show(ui, |ui| {
            outcome = self.recent(ui).or(self.examples(ui)).or(outcome.take());
        });
        outcome
    }

    fn examples(&self, ui: &mut Ui) -> Outcome {
        let columns = ((ui.available_width() + GAP) / 180.0).floor().max(1.0);
        let width = ((ui.available_width() + GAP) / columns - GAP).floor();
        let mut chosen = None;
        ui.spacing_mut().item_spacing = vec2(GAP, 6.0);
        for row in self.cards.chunks(columns as usize) {
            ui.horizontal(|ui| {
                row.iter().filter(|card| card.show(ui, width)).for_each(|card| chosen = Some(card.name))
            });
        }
        let name = chosen?;
        let command = match self.destination.clone() {
            Some(folder) => ProjectCommand::CopyExample { name: name.into(), folder },
            None => ProjectCommand::Open(vec![format!("example:{name}").into()]),
        };
        Some(Box::new(|cx| cx.send(command)))
    }

    fn recent(&self, ui: &mut Ui) -> Outcome {
        if self.recent.is_empty() {
            return None;
        }
        let chosen = ui.horizontal_wrapped(|ui| {
            ui.weak("Recent");
            let clicked = |paths: &&Vec<PathBuf>| {
                ui.button(project_name(paths)).on_hover_text(paths[0].display().to_string()).clicked()
            };
            self.recent.iter().filter(clicked).collect::<Vec<_>>().pop()
        });
        ui.add_space(6.0);
        let paths = chosen.inner?.clone();
        Some(Box::new(|cx| cx.send(ProjectCommand::Open(paths))))
    }
}

impl Card {
    /// True when it is chosen.
    fn show(&self, ui: &mut Ui, width: f32) -> bool {
        let picture_height = (width * 9.0 / 16.0).round();
        let (rect, response) = ui.allocate_exact_size(vec2(width, picture_height + 68.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{} example", self.title)));
        let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + picture_height);
        match &self.thumbnail {
            Some(it) => Image::new(it).uv(cover(it.aspect_ratio(), picture)).corner_radius(5).paint_at(ui, picture),
            None => drop(ui.painter().rect_filled(picture, 5.0, ui.visuals().extreme_bg_color)),
        }
        if response.hovered() || response.has_focus() {
            ui.painter().rect_stroke(picture, 5.0, (2.0, theme::accent(ui.visuals())), StrokeKind::Outside);
        }
        region(ui, self.name, caption, Margin { top: 5, ..Margin::ZERO }, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.add(Label::new(RichText::new(&self.title).strong()).truncate());
            ui.add(Label::new(RichText::new(&self.description).small().weak()).wrap());
        });
        response.clicked()
    }
}
