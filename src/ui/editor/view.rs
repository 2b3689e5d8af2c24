//! Which part of the text is on screen, and where: scrolling, and the way between bytes and points.

use super::layout::{Layout, Row};
use super::{Decorations, Settings};
use crate::text::Buffer;
use eframe::egui::emath::GuiRounding;
use eframe::egui::{Color32, FontId, Id, Pos2, Rect, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use std::ops::Range;

const BAR: f32 = 10.0;
/// Between the gutter and the first column, so that a caret there is not cut.
const INSET: f32 = 4.0;
/// A row with a picture beside it is taller by this many rows.
const STRETCH: f32 = 1.2;
/// Enough for one number after the longest row.
const VALUE_COLUMNS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reveal {
    /// Scroll as little as will do.
    Near,
    /// If it is out of sight, put it in the middle.
    Centre,
    /// Put it this many plain rows below the top.
    At(f32),
}

pub struct View {
    pub layout: Layout,
    pub font: FontId,
    /// Whole pixels, so that every glyph is sharp and evenly spaced.
    pub cell: Vec2,
    pub costs: Rect,
    pub gutter: Rect,
    pub text: Rect,
    pub pictures: Rect,
    /// The rows on screen.
    pub rows: Vec<Row>,
    /// In cells.
    pub scroll: Vec2,
    /// What to do about the caret at the next [`View::settle`].
    pub reveal: Option<Reveal>,
    /// The rows that have pictures, among those on or near the screen. In order.
    tall: Vec<usize>,
    whole: Rect,
    pixels_per_point: f32,
}

impl Default for View {
    fn default() -> Self {
        Self {
            layout: Layout::default(),
            font: FontId::default(),
            cell: Vec2::ONE,
            costs: Rect::ZERO,
            gutter: Rect::ZERO,
            text: Rect::ZERO,
            pictures: Rect::ZERO,
            rows: Vec::new(),
            scroll: Vec2::ZERO,
            reveal: None,
            tall: Vec::new(),
            whole: Rect::ZERO,
            pixels_per_point: 1.0,
        }
    }
}

impl View {
    pub fn arrange(&mut self, ui: &Ui, whole: Rect, buffer: &Buffer, settings: &Settings, decorations: &Decorations) {
        let (caret, before) = (self.caret_on_screen(buffer), (self.cell, self.text.width()));
        self.whole = whole;
        self.pixels_per_point = ui.pixels_per_point();
        self.font = FontId::monospace(settings.font_size);
        let width = ui.ctx().fonts_mut(|fonts| fonts.glyph_width(&self.font, 'm')).max(2.0);
        let height = settings.font_size * 1.45;
        self.cell = vec2(width, height).round_to_pixels(self.pixels_per_point);

        let digits = (buffer.line_count().ilog10() + 1).max(2);
        let gutter = whole.left() + decorations.costs.map_or(0.0, |_| super::costs::COLUMNS * self.cell.x);
        let (left, right) = (gutter + (digits as f32 + 3.0) * self.cell.x, whole.right() - BAR);
        let pictures = right - if decorations.xray { self.cell.y * 3.4 } else { 0.0 };
        let strip = |from: f32, to: f32| Rect::from_x_y_ranges(from..=to.max(from), whole.y_range());
        self.costs = strip(whole.left(), gutter);
        self.gutter = strip(gutter, left);
        self.text = strip(left, pictures);
        self.pictures = strip(pictures, right);

        self.refresh(buffer);
        let spare = if decorations.many_values { VALUE_COLUMNS } else { 1 };
        let wrap = settings.wrap.then(|| (self.size().x as usize).saturating_sub(spare).max(8));
        // When the rows change size under it, the caret stays where the eye is. So does the top of the file.
        if let Some(y) = caret.filter(|_| wrap != self.layout.wrap() || before != (self.cell, self.text.width())) {
            self.reveal.get_or_insert(if self.scroll.y > 0.0 { Reveal::At(y / self.cell.y) } else { Reveal::Near });
        }
        if wrap != self.layout.wrap() {
            let top = self.layout.row(buffer, self.scroll.y as usize).bytes.start;
            self.layout.update(buffer, wrap);
            self.scroll = vec2(0.0, self.layout.row_of(buffer, top).index as f32);
        }
    }

    /// How many points below the top of the pane the caret's row was last drawn, if it was in view.
    fn caret_on_screen(&self, buffer: &Buffer) -> Option<f32> {
        let caret = self.caret_rect(buffer.selections().primary().head)?;
        self.text.y_range().contains(caret.center().y).then(|| caret.top() - self.text.top() - INSET)
    }

    /// Catches up with edits.
    pub fn refresh(&mut self, buffer: &Buffer) {
        self.layout.update(buffer, self.layout.wrap());
    }

    /// In cells.
    pub fn size(&self) -> Vec2 {
        (self.text.size() - Vec2::splat(INSET)) / self.cell
    }

    /// How far it can scroll. The last line can come up to the middle.
    fn limit(&self, buffer: &Buffer) -> Vec2 {
        let widest = self.rows.iter().map(|row| row.column(row.bytes.end)).max().unwrap_or(0) as f32;
        let across = if self.layout.wrap().is_some() { 0.0 } else { widest + 4.0 - self.size().x };
        let height = self.depth(self.layout.row_count(buffer) as f32);
        vec2(across.max(0.0), if height > self.size().y { self.row_at(height - self.size().y / 2.0) } else { 0.0 })
    }

    /// How far down a row begins, in the heights of plain rows. Both may have a fraction.
    fn depth(&self, row: f32) -> f32 {
        row + STRETCH * self.tall.iter().map(|&tall| (row - tall as f32).clamp(0.0, 1.0)).sum::<f32>()
    }

    /// The inverse of [`View::depth`].
    fn row_at(&self, depth: f32) -> f32 {
        let passed = |(above, &tall): (usize, &usize)| (depth - tall as f32 - above as f32 * STRETCH) / (1.0 + STRETCH);
        depth - STRETCH * self.tall.iter().enumerate().map(|tall| passed(tall).clamp(0.0, 1.0)).sum::<f32>()
    }

    /// Scrolls by some points, as far as the eye can tell.
    pub fn scroll_by(&mut self, points: Vec2) {
        let cells = points / self.cell;
        self.scroll = vec2(self.scroll.x + cells.x, self.row_at(self.depth(self.scroll.y) + cells.y));
    }

    /// The bytes within a screenful of what will show after the next [`View::settle`].
    pub fn surroundings(&mut self, buffer: &Buffer) -> Range<usize> {
        self.refresh(buffer);
        let caret = self.reveal.map(|_| self.layout.row_of(buffer, buffer.selections().primary().head).index);
        let (middle, reach) = (caret.unwrap_or(self.scroll.y as usize), 2 * self.size().y as usize + 2);
        self.layout.row(buffer, middle.saturating_sub(reach)).bytes.start
            ..self.layout.row(buffer, middle + reach).bytes.end
    }

    /// Scrolls to the caret if that was asked for, and finds the rows on screen. `pictured` are bytes, in order.
    pub fn settle(&mut self, buffer: &Buffer, pictured: &[usize]) {
        self.refresh(buffer);
        self.tall = pictured.iter().map(|&at| self.layout.row_of(buffer, at).index).collect();
        self.tall.dedup();
        let size = self.size();
        if let Some(reveal) = self.reveal.take() {
            let head = buffer.selections().primary().head;
            let row = self.layout.row_of(buffer, head);
            let start = vec2(row.column(head) as f32, self.depth(row.index as f32));
            let end = vec2(start.x + 1.0, self.depth(row.index as f32 + 1.0));
            let mut corner = vec2(self.scroll.x, self.depth(self.scroll.y));
            let is_hidden = start.y < corner.y || end.y > corner.y + size.y;
            corner.y = match reveal {
                Reveal::Centre if is_hidden => (start.y - size.y / 2.0).round(),
                Reveal::At(rows) => (start.y + end.y - 1.0) / 2.0 - rows,
                _ => corner.y,
            };
            let margin = vec2(3.0, 1.0).min(size / 4.0);
            corner = corner.max(end + margin - size).min(start - margin);
            self.scroll = vec2(corner.x, self.row_at(corner.y));
        }
        self.scroll.y = self.scroll.y.min(self.limit(buffer).y).max(0.0);
        let end = (self.row_at(self.depth(self.scroll.y) + size.y) as usize + 2).min(self.layout.row_count(buffer));
        self.rows = (self.scroll.y as usize..end).map(|index| self.layout.row(buffer, index)).collect();
        self.scroll.x = self.scroll.x.clamp(0.0, self.limit(buffer).x);
    }

    fn on_screen(&self, column: f32, depth: f32) -> Pos2 {
        let cells = vec2(column - self.scroll.x, depth - self.depth(self.scroll.y));
        (self.text.min + Vec2::splat(INSET) + cells * self.cell).round_to_pixels(self.pixels_per_point)
    }

    /// The top left corner of a cell. In a tall row, the cells run along the middle.
    pub fn point(&self, row: &Row, column: usize) -> Pos2 {
        self.on_screen(column as f32, self.depth(row.index as f32 + 0.5) - 0.5)
    }

    /// A row's share of a column of the pane.
    pub fn strip(&self, row: &Row, column: Rect) -> Rect {
        let [top, bottom] = [row.index, row.index + 1].map(|edge| self.on_screen(0.0, self.depth(edge as f32)).y);
        Rect::from_x_y_ranges(column.x_range(), top..=bottom)
    }

    /// In cells from the start of the text.
    pub fn cells(&self, point: Pos2) -> Vec2 {
        let cells = (point - self.text.min - Vec2::splat(INSET)) / self.cell;
        vec2(self.scroll.x + cells.x, self.row_at(self.depth(self.scroll.y) + cells.y))
    }

    /// The nearest place for a caret.
    pub fn caret_at(&mut self, buffer: &Buffer, point: Pos2) -> usize {
        let cells = self.cells(point);
        let row = self.layout.row(buffer, cells.y as usize);
        if cells.y as usize > row.index { row.bytes.end } else { row.caret(buffer.text(), cells.x) }
    }

    /// The character right under a point, if there is one.
    pub fn character_at(&mut self, buffer: &Buffer, point: Pos2) -> Option<usize> {
        let cells = self.cells(point);
        let row = self.layout.row(buffer, cells.y as usize);
        let at = row.offset(cells.x as usize);
        (row.index == cells.y as usize && at < row.bytes.end && row.column(at) as f32 <= cells.x).then_some(at)
    }

    /// The row on screen that shows a caret.
    pub fn row_showing(&self, at: usize) -> Option<&Row> {
        self.rows[..self.rows.partition_point(|row| row.bytes.start <= at)].last().filter(|row| at <= row.bytes.end)
    }

    fn band(&self, row: &Row, columns: Range<usize>) -> Rect {
        Rect::from_min_size(self.point(row, columns.start), vec2(columns.len() as f32, 1.0) * self.cell)
    }

    /// A rectangle of no width, if the caret is on screen.
    pub fn caret_rect(&self, at: usize) -> Option<Rect> {
        self.row_showing(at).map(|row| self.band(row, row.column(at)..row.column(at)))
    }

    /// What a range covers on screen. A line end, and an empty range, take one cell.
    pub fn rects(&self, range: &Range<usize>) -> impl Iterator<Item = Rect> {
        let Range { start, end } = *range;
        let first = self.rows.partition_point(|row| row.bytes.end + usize::from(row.ends_line()) <= start);
        self.rows[first..].iter().take_while(move |row| row.bytes.start < end.max(start + 1)).map(move |row| {
            let extra = usize::from(start == end || (row.ends_line() && end > row.bytes.end));
            self.band(row, row.column(start)..row.column(end) + extra).intersect(self.text.expand(self.cell.y))
        })
    }

    /// The part of a row that is within the pane's width.
    pub fn shown(&self, row: &Row) -> Range<usize> {
        row.offset(self.scroll.x as usize)..row.offset((self.scroll.x + self.size().x) as usize + 3)
    }

    /// From the first byte on screen to the last.
    pub fn visible(&self) -> Range<usize> {
        self.rows
            .first()
            .zip(self.rows.last())
            .map_or(0..0, |(first, last)| self.shown(first).start..self.shown(last).end)
    }

    /// Draws the scroll bars and lets them be dragged. `marks` are lines to point out on the upright one.
    pub fn bars(&mut self, ui: &Ui, id: Id, buffer: &Buffer, marks: &[(usize, Color32)]) {
        let (limit, size) = (self.limit(buffer), self.size());
        let tracks = [self.text.with_min_y(self.text.bottom() - BAR), self.whole.with_min_x(self.whole.right() - BAR)];
        for axis in (0..2).filter(|&axis| limit[axis] > 0.0) {
            let (track, length) = (tracks[axis], tracks[axis].size()[axis]);
            let thumb = (length * size[axis] / (size[axis] + limit[axis])).max(24.0).min(length - 1.0);
            let per_point = limit[axis] / (length - thumb);
            let response = ui.interact(track, id.with(("bar", axis)), Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Scroll the code"));
            if response.dragged()
                && let Some(pointer) = response.interact_pointer_pos()
            {
                let along = pointer[axis] - track.min[axis];
                let is_beside = !(0.0..thumb).contains(&(along - self.scroll[axis] / per_point));
                self.scroll[axis] = match response.drag_started() && is_beside {
                    true => (along - thumb / 2.0) * per_point,
                    false => self.scroll[axis] + response.drag_delta()[axis] * per_point,
                };
                ui.ctx().request_repaint();
            }
            let mut rect = track.shrink(2.0);
            rect.min[axis] = track.min[axis] + self.scroll[axis].clamp(0.0, limit[axis]) / per_point;
            rect.max[axis] = rect.min[axis] + thumb;
            let strength = if response.hovered() || response.dragged() { 0.5 } else { 0.2 };
            ui.painter().rect_filled(rect, BAR / 2.0, ui.visuals().text_color().gamma_multiply(strength));
        }
        for &(line, colour) in marks.iter().filter(|_| limit.y > 0.0) {
            let y = tracks[1].top() + tracks[1].height() * self.layout.first_row(line) as f32 / (size.y + limit.y);
            ui.painter().rect_filled(Rect::from_min_size(pos2(tracks[1].left(), y), vec2(BAR, 2.0)), 0.0, colour);
        }
    }
}
