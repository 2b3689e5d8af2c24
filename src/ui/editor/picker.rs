//! Swatches for colours and pads for `vec2`s, and the popups that edit their literals.

use super::pads::{Pad, largest, on_screen};
use super::{Pane, numbers};
use crate::build::Build;
use crate::text::Buffer;
use crate::text::number::{Literal, Scrub};
use crate::workspace::Link;
use eframe::egui::{
    Label, Painter, Popup, PopupCloseBehavior, Rect, RectAlign, RichText, Sense, Stroke, StrokeKind, Ui, Visuals, vec2,
};
use std::ops::Range;

/// A constructor made of literals, as it stands in the buffer now.
pub struct Group {
    pub range: Range<usize>,
    literals: Vec<Range<usize>>,
    values: Vec<f64>,
    is_colour: bool,
}

pub struct Picker {
    scrub: Scrub,
    values: Vec<f64>,
    pad: Pad,
    /// Fixed when it opens, so that it does not slide about as the text changes length.
    anchor: Option<Rect>,
    /// After its last edit. Any other edit closes it.
    revision: u64,
    is_by_key: bool,
    wants_focus: bool,
}

impl Group {
    pub fn title(&self) -> &'static str {
        if self.is_colour { "Pick this colour" } else { "Move this point" }
    }

    pub fn paint(&self, painter: &Painter, rect: Rect, visuals: &Visuals, is_hovered: bool) {
        let ink = if is_hovered { visuals.strong_text_color() } else { visuals.weak_text_color() };
        if self.is_colour {
            painter.rect_filled(rect, 3.0, on_screen(std::array::from_fn(|index| self.values[index] as f32)));
        } else {
            let point = vec2(self.values[0] as f32, -self.values[1] as f32) / largest(&self.values) as f32;
            painter.circle_filled(rect.center() + point * rect.width() * 0.25, 1.6, ink);
        }
        painter.rect_stroke(rect, 3.0, Stroke::new(1.0, ink.gamma_multiply(0.7)), StrokeKind::Inside);
    }
}

impl Picker {
    pub fn new(buffer: &mut Buffer, group: &Group, anchor: Option<Rect>) -> Option<Self> {
        let pad = Pad::new(&group.values, group.is_colour);
        let scrub = numbers::begin(buffer, group.literals.iter().cloned())?;
        Some(Self {
            scrub,
            values: group.values.clone(),
            pad,
            anchor,
            revision: buffer.revision(),
            is_by_key: anchor.is_none(),
            wants_focus: anchor.is_none(),
        })
    }
}

impl Pane<'_> {
    /// The colours and points within some bytes.
    pub(super) fn groups(&mut self, link: &Link, within: &Range<usize>) -> Vec<Group> {
        let Some(build) = self.decorations.build else { return Vec::new() };
        let found = self.editor.cached_groups.ask(build, link.place(within), Build::number_groups);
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
            // Towards the code, so as not to cover the picture.
            .align(RectAlign::BOTTOM_END)
            .gap(4.0)
            .show(|ui| {
                // Opened from the keyboard, it takes the keyboard, so that Tab goes on to its fields.
                if picker.is_by_key {
                    let hint = RichText::new("Tab to the fields; Escape closes").weak().small();
                    let hint = ui.add(Label::new(hint).sense(Sense::FOCUSABLE));
                    if std::mem::take(&mut picker.wants_focus) {
                        hint.request_focus();
                    }
                }
                picker.pad.ui(ui, &mut picker.values);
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
        // Undo must still reach the code after a drag in the picker.
        if ui.memory(|memory| memory.focused().is_none()) || !(is_open || ui.input(|input| input.pointer.any_click())) {
            self.editor.focus();
        }
        self.editor.picker = is_open.then_some(picker);
    }
}
