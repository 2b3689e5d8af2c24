//! Draws the text, and what lies under and over it.
//!
//! Each character is put in its own cell from a small table of glyphs, so an edit shapes no text again.

use super::colours::colour;
use super::scanner::Kind;
use super::view::View;
use super::{Editor, Pane};
use crate::source::Severity;
use crate::workspace::Link;
use eframe::egui::output::IMEOutput;
use eframe::egui::{
    Color32, Galley, IMEPurpose, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Ui, Visuals, pos2, vec2,
};
use std::ops::Range;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

pub fn severity_colour(severity: Severity, visuals: &Visuals) -> Color32 {
    match severity {
        Severity::Error => visuals.error_fg_color,
        Severity::Warning => visuals.warn_fg_color,
        Severity::Note => visuals.weak_text_color(),
    }
}

struct Glyphs<'a> {
    painter: &'a Painter,
    view: &'a View,
    ascii: Vec<Option<Arc<Galley>>>,
    shapes: Vec<Shape>,
}

impl Glyphs<'_> {
    /// In the middle of some cells that start at `corner`.
    fn put(&mut self, character: &str, corner: Pos2, cells: usize, colour: Color32) {
        let lay_out =
            |text: &str| self.painter.layout_no_wrap(text.into(), self.view.font.clone(), Color32::PLACEHOLDER);
        let galley = match *character.as_bytes() {
            [b' ' | b'\t'] => return,
            [byte] if byte.is_ascii_control() => lay_out("¤"),
            [byte] => self.ascii[usize::from(byte)].get_or_insert_with(|| lay_out(character)).clone(),
            _ => lay_out(character),
        };
        let spare = vec2(cells as f32, 1.0) * self.view.cell - galley.size();
        let offset = vec2(if character.len() == 1 { 0.0 } else { spare.x }, spare.y) / 2.0;
        self.shapes.push(Shape::galley(corner + offset, galley, colour));
    }
}

fn wave(rect: Rect, colour: Color32) -> Shape {
    let point = |step: usize| {
        pos2(rect.left() + 2.0 * step as f32, rect.bottom() - if step.is_multiple_of(2) { 1.0 } else { 3.0 })
    };
    Shape::line((0..=(rect.width() / 2.0) as usize).map(point).collect(), Stroke::new(1.1, colour))
}

/// Those of some ordered ranges that touch `visible`.
fn among<'a, T>(all: &'a [T], visible: &Range<usize>, range: impl Fn(&T) -> Range<usize>) -> &'a [T] {
    let all = &all[all.partition_point(|item| range(item).end < visible.start)..];
    &all[..all.partition_point(|item| range(item).start <= visible.end)]
}

impl Pane<'_> {
    pub(super) fn paint(&mut self, ui: &Ui, whole: Rect, link: &Link) {
        let painter = ui.painter_at(self.editor.view.text);
        self.backdrop(&ui.painter_at(whole), whole, ui.visuals());
        self.underlay(&painter, ui.visuals(), link);
        let muted: Vec<_> = self.decorations.muted.iter().filter_map(|place| link.range(place)).collect();
        let visible = self.editor.view.visible();
        let unrun = self.decorations.unrun.iter().filter_map(|place| link.range(place));
        let unrun = unrun.filter(|range| range.start <= visible.end && visible.start <= range.end);
        self.glyphs(&painter, ui.visuals(), &unrun.chain(muted.iter().cloned()).collect::<Vec<_>>());

        let view = &self.editor.view;
        for rect in muted.iter().flat_map(|range| view.rects(range)) {
            painter.hline(rect.x_range(), rect.center().y, Stroke::new(1.0, ui.visuals().weak_text_color()));
        }
        for diagnostic in self.decorations.diagnostics.iter().rev() {
            let range = diagnostic.place.as_ref().and_then(|place| link.near(place));
            let colour = severity_colour(diagnostic.severity, ui.visuals());
            painter.extend(range.iter().flat_map(|range| view.rects(range)).map(|rect| wave(rect, colour)));
        }
        self.carets(ui, &painter);
    }

    fn backdrop(&self, painter: &Painter, whole: Rect, visuals: &Visuals) {
        let view = &self.editor.view;
        if self.decorations.transparent {
            // Only behind the code itself, so that it can be read over any picture.
            for row in view.rows.iter().filter(|row| !row.bytes.is_empty()) {
                let strip = view.strip(row, whole).with_max_x(view.point(row, row.column(row.bytes.end) + 1).x);
                painter.rect_filled(strip, 0.0, visuals.extreme_bg_color.gamma_multiply(0.88));
            }
            return;
        }
        painter.rect_filled(whole, 0.0, visuals.extreme_bg_color);
        let primary = self.buffer.selections().primary();
        if primary.is_empty()
            && let Some(row) = view.row_showing(primary.head)
        {
            painter.rect_filled(view.strip(row, whole), 0.0, visuals.text_color().gamma_multiply(0.05));
        }
    }

    fn underlay(&mut self, painter: &Painter, visuals: &Visuals, link: &Link) {
        let brackets = self.editor.colours.brackets(self.buffer, self.buffer.selections().primary().head);
        let (view, visible) = (&self.editor.view, self.editor.view.visible());
        let fill = |range: &Range<usize>, colour: Color32, outline: Color32| {
            for rect in view.rects(range).filter(|rect| rect.is_positive()) {
                painter.rect(rect, 2.0, colour, Stroke::new(1.0, outline), StrokeKind::Inside);
            }
        };
        let (none, ink, accent) = (Color32::TRANSPARENT, visuals.text_color(), visuals.hyperlink_color);
        if let Some(step) = self.decorations.step.and_then(|place| link.range(place)) {
            if let Some(row) = view.row_showing(step.start) {
                painter.rect_filled(view.strip(row, view.text), 0.0, accent.gamma_multiply(0.08));
            }
            fill(&step, accent.gamma_multiply(0.2), none);
        }
        for found in among(self.editor.bar.matches(self.buffer), &visible, Range::clone) {
            fill(found, visuals.warn_fg_color.gamma_multiply(0.22), none);
        }
        let selected =
            if visuals.dark_mode { Color32::from_rgb(44, 74, 112) } else { Color32::from_rgb(184, 214, 250) };
        for selection in among(self.buffer.selections().all(), &visible, |selection| selection.range()) {
            if !selection.is_empty() {
                fill(&selection.range(), selected.gamma_multiply(if self.report.focused { 1.0 } else { 0.7 }), none);
            }
        }
        for at in brackets.into_iter().flatten().filter(|_| self.report.focused) {
            fill(&(at..at + 1), ink.gamma_multiply(0.08), ink.gamma_multiply(0.35));
        }
        for (place, colour) in self.decorations.pins {
            link.range(place).inspect(|range| fill(range, colour.gamma_multiply(0.12), colour.gamma_multiply(0.7)));
        }
        let probe = self.decorations.probe.and_then(|place| link.range(place));
        probe.inspect(|range| fill(range, accent.gamma_multiply(0.16), accent));
        for range in self.editor.pointer.number(self.buffer).iter().chain(&self.picked_ranges()) {
            fill(range, colour(Kind::Number, visuals).gamma_multiply(0.2), none);
        }
    }

    fn glyphs(&mut self, painter: &Painter, visuals: &Visuals, dimmed: &[Range<usize>]) {
        let Editor { view, colours, keyboard, .. } = &mut *self.editor;
        let (text, head) = (self.buffer.text(), self.buffer.selections().primary().head);
        let mut glyphs = Glyphs { painter, view, ascii: vec![None; 128], shapes: Vec::new() };
        for row in &view.rows {
            let (shown, origin) = (view.shown(row), view.point(row, 0));
            let mut pieces = colours.pieces(self.buffer, &shown);
            // Text that is being composed pushes the rest of its row aside.
            let composing = keyboard
                .composing
                .as_ref()
                .filter(|_| view.row_showing(head).is_some_and(|own| own.index == row.index));
            let pushed = composing.map_or(0, |(text, _)| text.width());
            for (bytes, columns) in row.characters(shown) {
                while pieces.len() > 1 && pieces[0].end <= bytes.start {
                    pieces = &pieces[1..];
                }
                let kind = pieces.first().map_or(Kind::Plain, |piece| piece.kind);
                let is_dim = dimmed.iter().any(|range| range.contains(&bytes.start));
                let ink = if is_dim { colour(kind, visuals).gamma_multiply(0.4) } else { colour(kind, visuals) };
                let column = columns.start + if bytes.start >= head { pushed } else { 0 };
                let corner = origin + vec2(column as f32 * view.cell.x, 0.0);
                if kind == Kind::Odd && bytes.len() > 1 {
                    let cells = Rect::from_min_size(corner, vec2(columns.len() as f32, 1.0) * view.cell);
                    painter.rect_stroke(
                        cells.shrink(1.0),
                        2.0,
                        Stroke::new(1.0, ink.gamma_multiply(0.6)),
                        StrokeKind::Inside,
                    );
                }
                glyphs.put(&text[bytes], corner, columns.len(), ink);
            }
            let Some((composed, active)) = composing else { continue };
            let mut corner = view.point(row, row.column(head));
            for (index, character) in composed.chars().map(String::from).enumerate() {
                let (width, ink) = (character.width() as f32 * view.cell.x, colour(Kind::Plain, visuals));
                let weight = if active.as_ref().is_some_and(|active| active.contains(&index)) { 2.5 } else { 1.0 };
                painter.hline(corner.x..=corner.x + width, corner.y + view.cell.y - 1.5, Stroke::new(weight, ink));
                glyphs.put(&character, corner, character.width(), ink);
                corner.x += width;
            }
        }
        painter.extend(glyphs.shapes);
    }

    /// They do not blink, so that a still window draws nothing.
    fn carets(&self, ui: &Ui, painter: &Painter) {
        let (view, selections) = (&self.editor.view, self.buffer.selections());
        let composed = self.editor.keyboard.composing.as_ref().map_or(0, |(text, _)| text.width());
        let colour = ui.visuals().strong_text_color().gamma_multiply(if self.report.focused { 1.0 } else { 0.3 });
        for selection in among(selections.all(), &view.visible(), |selection| selection.range()) {
            let pushed = if *selection == selections.primary() { composed as f32 * view.cell.x } else { 0.0 };
            if let Some(rect) = view.caret_rect(selection.head) {
                painter.rect_filled(rect.translate(vec2(pushed, 0.0)).expand2(vec2(1.0, -1.0)), 0.0, colour);
            }
        }
        if ui.memory(|memory| memory.owns_ime_events(Editor::id())) {
            let cursor_rect = view.caret_rect(selections.primary().head).unwrap_or(view.text);
            // The list of candidates opens by `rect`, so that is the caret too.
            let ime = IMEOutput {
                purpose: IMEPurpose::Normal,
                rect: cursor_rect,
                cursor_rect,
                should_interrupt_composition: false,
            };
            ui.output_mut(|output| output.ime = Some(ime));
        }
    }
}
