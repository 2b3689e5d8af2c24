//! Swatches for colours and pads for `vec2`s, and the popups that edit their literals.

use super::{Link, Pane, numbers};
use crate::build::{Build, NumberGroup};
use crate::source::Place;
use crate::text::Buffer;
use crate::text::number::{Literal, Scrub};
use eframe::egui::color_picker::{Alpha, color_picker_hsva_2d};
use eframe::egui::ecolor::Hsva;
use eframe::egui::{
    Color32, CursorIcon, DragValue, Label, Painter, Popup, PopupCloseBehavior, Rect, RichText, Role, Sense, Stroke,
    StrokeKind, Ui, Vec2, Visuals, WidgetInfo, vec2,
};
use std::ops::Range;
use std::sync::Arc;

/// A constructor made of literals, as it stands in the buffer now.
pub struct Group {
    pub range: Range<usize>,
    literals: Vec<Range<usize>>,
    values: Vec<f64>,
    is_colour: bool,
}

/// The build's last answer, since finding it takes a walk over the whole shader.
#[derive(Default)]
pub struct KnownGroups(Option<(Arc<str>, Place, Vec<NumberGroup>)>);

impl KnownGroups {
    fn within(&mut self, build: &Build, place: Place) -> &[NumberGroup] {
        let Some(text) = build.text(&place.path) else { return &[] };
        self.0.take_if(|(known, asked, _)| !Arc::ptr_eq(known, &text) || *asked != place);
        &self.0.get_or_insert_with(|| (text, place.clone(), build.number_groups(&place))).2
    }
}

pub struct Picker {
    scrub: Scrub,
    values: Vec<f64>,
    form: Form,
    /// Fixed when it opens, so that it does not slide about as the text changes length.
    anchor: Option<Rect>,
    /// After its last edit. Any other edit closes it.
    revision: u64,
    wants_focus: bool,
}

enum Form {
    /// Hue is kept here, since gray and black have none. `scale` is for colours brighter than white.
    Colour { hsva: Hsva, scale: f64 },
    /// The pad runs this far from zero.
    Pad { reach: f64 },
}

/// A shader's output goes to the screen unchanged, so its values are taken as sRGB.
fn bytes(values: &[f64], scale: f64) -> [u8; 4] {
    let part = |index: usize| values.get(index).map_or(1.0, |value| if index < 3 { value / scale } else { *value });
    std::array::from_fn(|index| (part(index) * 255.0).round() as u8)
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(1.0, |largest, value| value.abs().max(largest))
}

impl Group {
    pub fn title(&self) -> &'static str {
        if self.is_colour { "Pick this colour" } else { "Move this point" }
    }

    pub fn paint(&self, painter: &Painter, rect: Rect, visuals: &Visuals, is_hovered: bool) {
        let ink = if is_hovered { visuals.strong_text_color() } else { visuals.weak_text_color() };
        if self.is_colour {
            let [red, green, blue, _] = bytes(&self.values, 1.0);
            painter.rect_filled(rect, 3.0, Color32::from_rgb(red, green, blue));
        } else {
            let point = vec2(self.values[0] as f32, -self.values[1] as f32) / largest(&self.values) as f32;
            painter.circle_filled(rect.center() + point * rect.width() * 0.25, 1.6, ink);
        }
        painter.rect_stroke(rect, 3.0, Stroke::new(1.0, ink.gamma_multiply(0.7)), StrokeKind::Inside);
    }
}

impl Picker {
    pub fn new(buffer: &mut Buffer, group: &Group, anchor: Option<Rect>) -> Option<Self> {
        let form = if group.is_colour {
            let scale = largest(&group.values[..3]);
            Form::Colour { hsva: Hsva::from_srgba_unmultiplied(bytes(&group.values, scale)), scale }
        } else {
            Form::Pad { reach: 2f64.powf(largest(&group.values).log2().ceil()) }
        };
        let scrub = numbers::begin(buffer, group.literals.iter().cloned())?;
        Some(Self {
            scrub,
            values: group.values.clone(),
            form,
            anchor,
            revision: buffer.revision(),
            wants_focus: anchor.is_none(),
        })
    }

    fn ui(&mut self, ui: &mut Ui) {
        match &mut self.form {
            Form::Colour { hsva, scale } => {
                let before = hsva.to_srgba_unmultiplied();
                ui.spacing_mut().slider_width = 240.0;
                color_picker_hsva_2d(ui, hsva, if self.values.len() == 4 { Alpha::OnlyBlend } else { Alpha::Opaque });
                let changes = before.into_iter().zip(hsva.to_srgba_unmultiplied());
                for (index, (value, (old, new))) in self.values.iter_mut().zip(changes).enumerate() {
                    if old != new {
                        *value = (f64::from(new) / 2.55 * if index < 3 { *scale } else { 1.0 }).round() / 100.0;
                    }
                }
            }
            Form::Pad { reach } => pad(ui, &mut self.values, *reach),
        }
    }
}

fn pad(ui: &mut Ui, values: &mut [f64], reach: f64) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(176.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Pad"));
    let per_unit = vec2(1.0, -1.0) * rect.width() / 2.0 / reach as f32;
    let grain = 10f64.powf(reach.log10().floor() - 2.0);
    // A drag may run on past the edge.
    if let Some(pointer) = response.on_hover_cursor(CursorIcon::Crosshair).interact_pointer_pos() {
        let point = (pointer - rect.center()) / per_unit;
        values.copy_from_slice(&[point.x, point.y].map(|part| (f64::from(part) / grain).round() * grain));
    }
    let (painter, visuals) = (ui.painter(), ui.visuals());
    let line = visuals.widgets.noninteractive.bg_stroke;
    painter.rect(rect, 4.0, visuals.extreme_bg_color, line, StrokeKind::Inside);
    painter.hline(rect.x_range(), rect.center().y, line);
    painter.vline(rect.center().x, rect.y_range(), line);
    let point = rect.clamp(rect.center() + vec2(values[0] as f32, values[1] as f32) * per_unit);
    painter.line_segment([rect.center(), point], Stroke::new(1.0, visuals.hyperlink_color));
    painter.circle_filled(point, 4.5, visuals.hyperlink_color);
    ui.horizontal(|ui| {
        for (value, name) in values.iter_mut().zip(["x", "y"]) {
            let label = ui.label(name);
            ui.add(DragValue::new(value).speed(grain)).labelled_by(label.id);
        }
        ui.weak(format!("±{reach}"));
    });
}

impl Pane<'_> {
    /// The colours and points within some bytes.
    pub(super) fn groups(&mut self, link: &Link, within: &Range<usize>) -> Vec<Group> {
        let Some(build) = self.decorations.build else { return Vec::new() };
        let found = self.editor.known_groups.within(build, link.place(within));
        let wanted =
            found.iter().filter(|group| if group.colour { group.components >= 3 } else { group.components == 2 });
        let current = wanted.filter_map(|group| {
            let literals: Vec<_> =
                group.numbers.iter().map(|number| link.range(&number.place)).collect::<Option<_>>()?;
            let value = |range: &Range<usize>| Some(Literal::parse(&self.buffer.text()[range.clone()])?.value);
            let mut values: Vec<_> = literals.iter().map(value).collect::<Option<_>>()?;
            values.resize(group.components, *values.first()?);
            Some(Group { range: link.range(&group.place)?, literals, values, is_colour: group.colour })
        });
        current.collect()
    }

    pub(super) fn pick_at_caret(&mut self) {
        let (link, head) = (self.link(), self.buffer.selections().primary().head);
        let groups = self.groups(&link, &self.buffer.line(self.buffer.line_of(head)));
        let distance = |group: &&Group| head.abs_diff(head.clamp(group.range.start, group.range.end));
        self.editor.picker = groups.iter().min_by_key(distance).and_then(|group| Picker::new(self.buffer, group, None));
        if groups.is_empty() {
            self.say("This line has no colour or vec2 made of plain numbers.");
        }
    }

    pub(super) fn picked_ranges(&self) -> Vec<Range<usize>> {
        self.editor.picker.as_ref().and_then(|picker| picker.scrub.ranges(self.buffer)).unwrap_or_default()
    }

    pub(super) fn picker(&mut self, ui: &Ui) {
        let Some(mut picker) = self.editor.picker.take().filter(|picker| picker.revision == self.buffer.revision())
        else {
            return;
        };
        let view = &self.editor.view;
        let caret = || view.caret_rect(self.buffer.selections().primary().head).unwrap_or(view.text);
        let anchor = *picker.anchor.get_or_insert_with(caret);
        let (before, mut is_open) = (picker.values.clone(), true);
        Popup::new(super::Editor::id().with("picker"), ui.ctx().clone(), anchor, ui.layer_id())
            .accessible_name("Picker")
            .open_bool(&mut is_open)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .gap(4.0)
            .show(|ui| {
                // Opened from the keyboard, it takes the keyboard, so that Tab goes on to its fields.
                let title = ui.add(Label::new(RichText::new("Escape closes").weak().small()).sense(Sense::FOCUSABLE));
                if std::mem::take(&mut picker.wants_focus) {
                    title.request_focus();
                }
                picker.ui(ui);
            });
        let (is_pressed, is_down) = ui.input(|input| (input.pointer.primary_pressed(), input.pointer.primary_down()));
        if is_pressed {
            self.buffer.end_step();
        }
        if picker.values != before {
            picker.scrub.set(self.buffer, &picker.values, 2);
        }
        self.report.dragging |= is_down;
        picker.revision = self.buffer.revision();
        if is_open {
            self.editor.picker = Some(picker);
        } else if !ui.input(|input| input.pointer.any_click()) {
            self.editor.focus();
        }
    }
}
