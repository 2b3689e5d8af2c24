//! A storage buffer's numbers, a page at a time, as the shown frame left them.

use crate::plan::Scalar;
use crate::ui::Cx;
use crate::ui::cost_bar::grouped;
use crate::workspace::{TABLE_ROWS, Value, Workspace};
use eframe::egui::{Button, ComboBox, DragValue, Grid, Label, RichText, ScrollArea, Ui};

pub const TITLE: &str = "Table";
/// The characters that a float has room for. Numbers that move keep their places.
const WIDTH: usize = 8;

#[derive(Default)]
pub struct State {
    /// Among the build's storage buffers.
    index: usize,
    first: u32,
    /// The last of the window's frames that had the panel.
    shown_in: Option<u64>,
}

impl State {
    /// The buffer and the first row to read, if the panel is in this frame.
    pub fn wanted(&self, frame: u64) -> Option<(usize, u32)> {
        (self.shown_in == Some(frame)).then_some((self.index, self.first))
    }
}

pub fn is_offered(workspace: &Workspace) -> bool {
    workspace.analysis().is_some_and(|build| build.storage().next().is_some())
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (workspace, state) = (cx.workspace, &mut cx.state.panels.table);
    let names: Vec<_> = workspace.analysis().into_iter().flat_map(|build| build.storage()).collect();
    state.index = state.index.min(names.len().saturating_sub(1));
    let Some(&name) = names.get(state.index) else { return };
    state.shown_in = Some(ui.ctx().cumulative_frame_nr());
    let table = workspace.output().table.as_ref().filter(|table| table.storage == name);
    ui.horizontal_wrapped(|ui| {
        let list = ComboBox::from_id_salt("storage").selected_text(name).show_ui(ui, |ui| {
            for (index, name) in names.iter().enumerate() {
                if ui.selectable_value(&mut state.index, index, *name).changed() {
                    state.first = 0;
                }
            }
        });
        list.response.accessible_name("Storage buffer");
        match table {
            Some(table) => pages(ui, &mut state.first, table.length),
            None => _ = ui.weak("Waiting for a frame"),
        }
    });
    let Some(table) = table else { return };
    ScrollArea::horizontal().auto_shrink([false, true]).show(ui, |ui| {
        Grid::new("table").striped(true).spacing([18.0, 1.0]).min_col_width(0.0).min_row_height(0.0).show(ui, |ui| {
            ui.weak("Row");
            for (name, values) in &table.columns {
                let kind = values.first().map(|value| value.kind.glsl_name()).unwrap_or_default();
                ui.add(Label::new(RichText::new(format!("{name}  {kind}")).weak()).extend());
            }
            ui.end_row();
            for row in table.rows() {
                ui.label(RichText::new(row.to_string()).monospace().weak());
                table.row(row).for_each(|value| cell(ui, value));
                ui.end_row();
            }
        });
    });
}

fn pages(ui: &mut Ui, first: &mut u32, length: u32) {
    let last = length.saturating_sub(1);
    if length > TABLE_ROWS {
        if ui.add_enabled(*first > 0, Button::new("Previous")).clicked() {
            *first = first.saturating_sub(TABLE_ROWS);
        }
        if ui.add_enabled(*first + TABLE_ROWS <= last, Button::new("Next")).clicked() {
            *first += TABLE_ROWS;
        }
        ui.add(DragValue::new(first).range(0..=last).prefix("from row ")).accessible_name("First row");
    }
    *first = if length > TABLE_ROWS { last.min(*first) } else { 0 };
    ui.weak(if length == 1 { "1 row".into() } else { format!("{} rows", grouped(length.into())) });
}

fn cell(ui: &mut Ui, value: Option<Value>) {
    let Some(value) = value else { return drop(ui.label("")) };
    let spell = |number: f64| match value.kind.scalar {
        Scalar::Float if number == 0.0 || (1e-3..1e3).contains(&number.abs()) => format!("{number:WIDTH$.3}"),
        Scalar::Float => format!("{number:WIDTH$.1e}"),
        _ => format!("{number:5}"),
    };
    let mut text = RichText::new(value.numbers().map(spell).collect::<Vec<_>>().join(" ")).monospace();
    if !value.numbers().all(f64::is_finite) {
        text = text.color(ui.visuals().error_fg_color);
    }
    ui.add(Label::new(text).extend()).on_hover_ui(|ui| drop(ui.monospace(value.to_string())));
}
