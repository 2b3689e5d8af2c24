//! The rows that objects, passes, the camera and the lights share.

use super::adding::{Awaited, ask_for_file};
use super::{Scene, edit};
use crate::build::Widget;
use crate::plan::Scalar;
use crate::scene::edit::{self, Address, Edit};
use crate::source::normalize;
use crate::ui::Cx;
use crate::ui::panels::{keys, value_editor};
use crate::workspace::{Keyable, SceneCommand};
use eframe::egui::{Align, ComboBox, Label, Layout, RichText, Ui, vec2};
use std::path::{Path, PathBuf};

const CAPTION: f32 = 72.0;
/// More than this are a library of assets, and the chooser is better for those.
const MOST_FILES: usize = 40;

/// A title, which may be empty, with buttons that are laid out from the right.
pub fn heading(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        buttons(ui);
        if title.is_empty() {
            return;
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(title).strong()).truncate())
        });
    });
}

pub fn row<R>(ui: &mut Ui, caption: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let shown = ui.horizontal(|ui| {
        let size = vec2(CAPTION, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(caption).truncate());
        });
        control(ui)
    });
    shown.inner
}

/// A row with a drop-down list.
pub fn menu(ui: &mut Ui, name: &str, help: &str, now: &str, items: impl FnOnce(&mut Ui)) {
    row(ui, name, |ui| {
        let menu = ComboBox::from_id_salt(name).selected_text(now).width(ui.available_width()).truncate();
        menu.show_ui(ui, items).response.accessible_name(name).on_hover_text(help);
    });
}

/// True when another than the present choice is picked. Picking that again would throw away its settings.
pub fn choice(ui: &mut Ui, title: &str, is_now: bool) -> bool {
    ui.selectable_label(is_now, title).clicked() && !is_now
}

/// A field that is one of a few values, each with its title. The first is what it has when it is left out.
pub fn choices(
    cx: &mut Cx,
    ui: &mut Ui,
    scene: &Scene,
    address: &Address,
    [name, help]: [&str; 2],
    all: &[(&str, &str)],
) {
    let written = scene.outline.get(address);
    let now = written.map_or(Some(0), |written| all.iter().position(|(_, value)| value.eq_ignore_ascii_case(written)));
    menu(ui, name, help, now.map_or(written.unwrap_or_default(), |now| all[now].0), |ui| {
        for (at, (title, value)) in all.iter().enumerate() {
            if choice(ui, title, now == Some(at)) {
                edit(
                    cx,
                    vec![if at == 0 {
                        Edit::Remove(address.clone())
                    } else {
                        Edit::Set(address.clone(), (*value).into())
                    }],
                );
            }
        }
    });
}

/// Menu items for the project's files that fit, and one that leads to any other.
pub fn files(
    cx: &mut Cx,
    ui: &mut Ui,
    fits: fn(&Path) -> bool,
    now: Option<&Path>,
    awaited: Awaited,
) -> Option<PathBuf> {
    let picked = project_files(cx, ui, fits, now);
    if ui.button("Other file…").clicked() {
        ask_for_file(cx, awaited);
    }
    picked
}

pub fn project_files(cx: &mut Cx, ui: &mut Ui, fits: impl Fn(&Path) -> bool, now: Option<&Path>) -> Option<PathBuf> {
    let (root, all) = (cx.workspace.root().unwrap_or_default(), cx.state.code.listing.files(cx.egui, cx.workspace));
    let mut picked = None;
    for file in all.into_iter().filter(|file| fits(file)).take(MOST_FILES) {
        if choice(ui, &file.strip_prefix(&root).unwrap_or(&file).to_string_lossy(), now == Some(&file)) {
            picked = Some(file);
        }
    }
    picked
}

impl Scene<'_> {
    /// The file that is named at an address.
    pub fn file(&self, address: &Address) -> Option<PathBuf> {
        self.outline.get(address).filter(|written| written.ends_with('"') && written.contains('.'))?;
        Some(normalize(&self.path.with_file_name("").join(self.outline.word(address)?.replace('\\', "/"))))
    }
}

/// For a file that would not go along with the project's folder.
pub fn offer_import(cx: &mut Cx, ui: &mut Ui, scene: &Scene, address: &Address) {
    let is_outside = |file: &PathBuf| !cx.workspace.root().is_some_and(|root| file.starts_with(root));
    if scene.file(address).is_some_and(|file| is_outside(&file)) {
        let help = "The file lies outside this folder, so a copy of the folder would lack it";
        if row(ui, "", |ui| ui.button("Copy it into the project")).on_hover_text(help).clicked() {
            cx.send(SceneCommand::Import(address.clone()));
        }
    }
}

/// A field of numbers.
pub struct Numbers<'a> {
    pub caption: &'a str,
    pub address: Address,
    /// What it has when it is left out.
    pub usual: &'a [f64],
    /// Of a slider. For a vector, it only sets how fast a drag is.
    pub range: (f64, f64),
    pub is_colour: bool,
    /// What the scene needs before the field can be set.
    pub first: &'a [Edit],
}

impl<'a> Numbers<'a> {
    pub fn new(caption: &'a str, address: Address, usual: &'a [f64], range: (f64, f64)) -> Self {
        Self { caption, address, usual, range, is_colour: false, first: &[] }
    }

    pub fn colour(caption: &'a str, address: Address, usual: &'a [f64]) -> Self {
        Self { is_colour: true, ..Self::new(caption, address, usual, (0.0, 1.0)) }
    }

    pub fn show(self, cx: &mut Cx, ui: &mut Ui, scene: &Scene) {
        let count = self.usual.len();
        let target = Keyable::Field(self.address.clone());
        let keyed = cx.workspace.keyed(&target, count).map(|keyed| keyed.value);
        let written = match keyed.clone().or_else(|| scene.outline.numbers(&self.address)) {
            Some(gray) if gray.len() == 1 && count == 4 => vec![gray[0], gray[0], gray[0], 1.0],
            Some(one) if one.len() == 1 => one.repeat(count),
            Some(numbers) => numbers,
            None if scene.outline.get(&self.address).is_none() => self.usual.to_vec(),
            None => return row(ui, self.caption, |ui| drop(ui.weak("Set in the scene's text"))),
        };
        let mut before = written.clone();
        before.resize(count, 1.0);
        let mut values = before.clone();
        let shape = Widget {
            scalar: Scalar::Float,
            components: count,
            can_be_tied: false,
            colour: self.is_colour,
            range: Some(self.range),
            menu: Vec::new(),
        };
        let toggle = row(ui, self.caption, |ui| {
            keys::before_button(ui, |ui| value_editor::show(ui, self.caption, &shape, self.range, &mut values));
            keys::button(cx, ui, target.clone(), self.caption, &before)
        });
        if let Some(toggle) = toggle {
            if !self.first.is_empty() {
                edit(cx, self.first.into());
            }
            cx.send(toggle);
        } else if values != before && keyed.is_some() {
            keys::set(cx, target, values);
        } else if values != before {
            // A colour keeps the alpha that it was written with.
            values.extend(written.get(count..).unwrap_or_default());
            edit(cx, [self.first, &[Edit::Set(self.address, edit::numbers(&values))]].concat());
        }
    }
}
