//! What stands beside the code: the gutter, swatches, values and messages at the ends of lines, and X-ray's pictures.

use super::layout::Row;
use super::paint::severity_colour;
use super::picker::{Group, Picker};
use super::view::View;
use super::{Editor, Pane, Picture};
use crate::build::Build;
use crate::source::{Place, Severity};
use crate::text::motion::indentation;
use crate::workspace::Link;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, pos2, vec2,
};
use std::collections::BTreeMap;

/// More swatches than this on one row would crowd out the code.
const MOST_SWATCHES: usize = 4;

/// A button that the keyboard passes over, as there is one on every line. Commands do the same things at the caret.
fn spot(ui: &Ui, rect: Rect, key: (&str, usize, usize), label: &str) -> Response {
    let response = ui.interact(rect, Editor::id().with(key), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    response.on_hover_cursor(CursorIcon::PointingHand)
}

fn draw(painter: &Painter, picture: &Picture, room: Rect) -> Rect {
    let shape = vec2(picture.aspect.max(0.01), 1.0);
    let rect = Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem());
    painter.image(picture.texture, rect, picture.uv, Color32::WHITE);
    rect
}

/// The size of a swatch, and the space between things at the end of a row.
fn side_and_gap(view: &View) -> (f32, f32) {
    (view.font.size * 0.9, view.cell.x * 0.6)
}

/// Words after the end of a line.
enum Note<'a> {
    Problem(Severity, &'a str),
    Values(String),
}

impl Note<'_> {
    fn show(&self, ui: &Ui, view: &View, row: &Row, left: f32) {
        let (painter, visuals, (side, gap)) = (ui.painter_at(view.text), ui.visuals(), side_and_gap(view));
        let strip = view.strip(row, view.text);
        let room = (strip.right() - left - 2.0 * gap).max(side);
        let (text, font, colour) = match self {
            // A message is in the list of problems too. A value is nowhere else, so at least its ellipsis shows.
            Self::Problem(..) if room < 4.0 * side => return,
            Self::Problem(severity, text) => (*text, FontId::proportional(side), severity_colour(*severity, visuals)),
            Self::Values(text) => (&**text, FontId::monospace(side), visuals.hyperlink_color),
        };
        let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
        job.wrap = TextWrapping::truncate_at_width(room);
        let galley = painter.layout_job(job);
        let size = galley.size();
        let corner = pos2((left + gap).min(strip.right() - size.x - gap), strip.center().y - size.y / 2.0);
        let plate = Rect::from_min_size(corner, size).expand2(vec2(gap, 1.0));
        painter.rect_filled(plate, 3.0, visuals.extreme_bg_color.blend(colour.gamma_multiply(0.12)));
        if galley.elided {
            ui.interact(plate, Editor::id().with(("note", row.index)), Sense::hover()).on_hover_text(text);
        }
        painter.galley(corner, galley, colour);
    }
}

impl Pane<'_> {
    pub(super) fn margins(&mut self, ui: &Ui, link: &Link) {
        // The gravest problem on each line.
        let mut problems: BTreeMap<usize, (Severity, &str)> = BTreeMap::new();
        for diagnostic in self.decorations.diagnostics {
            if let Some(range) = diagnostic.place.as_ref().and_then(|place| link.near(place)) {
                let problem = (diagnostic.severity, diagnostic.message.lines().next().unwrap_or_default());
                let known = problems.entry(self.buffer.line_of(range.start)).or_insert(problem);
                *known = if problem.0 < known.0 { problem } else { *known };
            }
        }
        let marks: Vec<_> =
            problems.iter().map(|(&line, problem)| (line, severity_colour(problem.0, ui.visuals()))).collect();
        self.gutter(ui, link, &marks);
        self.costs(ui, link);
        self.pictures(ui, link);
        self.line_ends(ui, link, &problems);
        self.editor.view.bars(ui, Editor::id(), self.buffer, &marks);
    }

    fn gutter(&mut self, ui: &Ui, link: &Link, marks: &[(usize, Color32)]) {
        let (view, visuals) = (&self.editor.view, ui.visuals());
        let painter = ui.painter_at(view.gutter);
        let response = spot(ui, view.gutter, ("gutter", 0, 0), "Gutter: click a line's number to mute it");
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let is_pointed_at = |row: &&Row| pointer.is_some_and(|at| view.strip(row, view.gutter).contains(at));
        let can_mute = |row: &Row| {
            let line = self.buffer.line(row.line);
            let start = line.start + indentation(&self.buffer.text()[line]).len();
            let at = link.place(&(start..start));
            let statement = |build: &Build, at: &Place| build.statement(at).into_iter().collect();
            let known =
                self.decorations.build.map(|build| self.editor.cached_statement.ask(build, at.clone(), statement));
            known.is_none_or(|statements| !statements.is_empty()).then_some((row.line, at))
        };
        let pointed = view.rows.iter().find(is_pointed_at).and_then(can_mute);

        let line_of = |place| link.range(place).map(|range| self.buffer.line_of(range.start));
        let muted: Vec<_> = self.decorations.muted.iter().filter_map(line_of).collect();
        let pins: Vec<_> = self.decorations.pins.iter().map(|(place, colour)| (line_of(place), *colour)).collect();
        let caret_line = self.buffer.line_of(self.buffer.selections().primary().head);
        for row in view.rows.iter().filter(|row| row.starts_line()) {
            let strip = view.strip(row, view.gutter);
            let plain = if row.line == caret_line {
                visuals.text_color()
            } else {
                visuals.weak_text_color().gamma_multiply(0.75)
            };
            let ink = marks.iter().find(|mark| mark.0 == row.line).map_or(plain, |mark| mark.1);
            painter.text(
                strip.right_center() - vec2(view.cell.x, 0.0),
                Align2::RIGHT_CENTER,
                row.line + 1,
                view.font.clone(),
                ink,
            );

            let (centre, radius) = (strip.left_center() + vec2(view.cell.x * 1.1, 0.0), view.cell.x * 0.55);
            let is_muted = muted.contains(&row.line);
            if is_muted || pointed.as_ref().is_some_and(|pointed| pointed.0 == row.line) {
                let stroke = Stroke::new(1.2, if is_muted { visuals.warn_fg_color } else { visuals.weak_text_color() });
                painter.circle_stroke(centre, radius, stroke);
                painter.line_segment([centre + vec2(-0.7, 0.7) * radius, centre + vec2(0.7, -0.7) * radius], stroke);
            } else if let Some(&(_, colour)) = pins.iter().find(|pin| pin.0 == Some(row.line)) {
                painter.circle_filled(centre, radius * 0.8, colour);
            }
        }
        match pointed {
            Some((line, place)) => {
                let hint = if muted.contains(&line) {
                    "Run this statement again"
                } else {
                    "Mute this statement, with no edit"
                };
                if response.on_hover_text_at_pointer(hint).clicked() {
                    self.report.mute = Some(place);
                    self.editor.focus();
                }
            }
            None if response.hovered() => ui.ctx().set_cursor_icon(CursorIcon::Default),
            None => {}
        }
    }

    fn line_ends(&mut self, ui: &Ui, link: &Link, problems: &BTreeMap<usize, (Severity, &str)>) {
        let groups = self.groups(link, &self.editor.view.visible());
        let mut values: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
        for (place, value) in self.decorations.values {
            link.range(place).inspect(|range| values.entry(self.buffer.line_of(range.start)).or_default().push(value));
        }
        let composed = self.editor.keyboard.composing.as_ref().map(|_| self.buffer.position().0 - 1);
        for row in self.editor.view.rows.clone().iter().filter(|row| Some(row.line) != composed) {
            let left = self.swatches(ui, link, row, &groups);
            let note = match (problems.get(&row.line), values.get(&row.line)) {
                (Some(&(severity, message)), _) => Note::Problem(severity, message),
                (None, Some(values)) => Note::Values(values.join("  ")),
                (None, None) => continue,
            };
            if row.ends_line() {
                note.show(ui, &self.editor.view, row, left);
            }
        }
    }

    /// As many of a row's swatches as fit after its code. Gives where the free room starts.
    fn swatches(&mut self, ui: &Ui, link: &Link, row: &Row, groups: &[Group]) -> f32 {
        let (view, visuals) = (&self.editor.view, ui.visuals());
        let (painter, (side, gap)) = (ui.painter_at(view.text), side_and_gap(view));
        let (strip, shown) = (view.strip(row, view.text), view.shown(row));
        let end = view.point(row, row.column(row.bytes.end)).x;
        let mut left = end + view.cell.x;
        let own = groups.iter().filter(|group| shown.contains(&(group.range.end - 1)));
        for (index, group) in own.take(MOST_SWATCHES).enumerate() {
            // On a full row, the first squeezes into the one spare column.
            let from = if index == 0 { left.min(strip.right() - side).max(end + 1.0) } else { left };
            let rect =
                Rect::from_min_size(pos2(from, strip.center().y - side / 2.0), Vec2::splat(side)).intersect(strip);
            if rect.width() < if index == 0 { side / 3.0 } else { side - 0.5 } {
                break;
            }
            let response = spot(ui, rect.expand(2.0), ("swatch", row.index, index), group.title());
            painter.rect_filled(rect.expand(1.0), 3.0, visuals.extreme_bg_color);
            group.paint(&painter, rect, visuals, response.hovered());
            if response.hovered() {
                self.report.numbers.push(link.place(&group.range));
                for rect in view.rects(&group.range) {
                    painter.rect_filled(rect, 2.0, visuals.text_color().gamma_multiply(0.1));
                }
            }
            if response.on_hover_text(group.title()).clicked() {
                self.editor.picker = Picker::new(self.buffer, group, Some(rect));
                self.editor.wants_focus = true;
            }
            left = from + side + gap;
        }
        left
    }

    /// Where X-ray's pictures will be, on and near the screen. It is known before they come, so that rows do not jump.
    pub(super) fn pictured(&mut self, link: &Link) -> Vec<usize> {
        let Some(build) = self.decorations.build.filter(|_| self.decorations.xray) else { return Vec::new() };
        let near = link.place(&self.editor.view.surroundings(self.buffer));
        let all = self.editor.cached_assignments.ask(build, link.whole(), Build::assignments);
        let from = all.partition_point(|place| place.range.start < near.range.start);
        let places = all[from..].iter().take_while(|place| place.range.start <= near.range.end);
        let mut starts: Vec<_> = places.filter_map(|place| Some(link.near(place)?.start)).collect();
        starts.sort_unstable();
        starts
    }

    fn pictures(&mut self, ui: &Ui, link: &Link) {
        let view = &self.editor.view;
        let painter = ui.painter_at(view.pictures);
        let mut rows: BTreeMap<usize, (&Row, Vec<_>)> = BTreeMap::new();
        for picture in self.decorations.pictures.iter().filter(|_| self.decorations.xray) {
            if let Some((row, range)) =
                link.range(&picture.place).and_then(|range| Some((view.row_showing(range.start)?, range)))
            {
                rows.entry(row.index).or_insert((row, Vec::new())).1.push((picture, range));
            }
        }
        for (row, pictures) in rows.into_values() {
            let strip = view.strip(row, view.pictures);
            let (end, faint) =
                (view.point(row, row.column(row.bytes.end) + 1).x, ui.visuals().weak_text_color().gamma_multiply(0.18));
            ui.painter_at(view.text).hline(
                end.min(strip.left())..=strip.left(),
                strip.center().y,
                Stroke::new(1.0, faint),
            );
            let width = strip.width() / pictures.len() as f32;
            for (index, (picture, range)) in pictures.into_iter().enumerate() {
                let room =
                    Rect::from_min_size(strip.min + vec2(width * index as f32, 0.0), vec2(width, strip.height()));
                let rect = draw(&painter, picture, room.shrink(1.0));
                let code = &self.buffer.text()[range];
                let label = format!("Probe {} on line {}", &code[..code.floor_char_boundary(40)], row.line + 1);
                let response = spot(ui, room.intersect(view.pictures), ("picture", row.index, index), &label);
                let is_lit = response.hovered() || self.decorations.probe == Some(&picture.place);
                let edge = if is_lit {
                    ui.visuals().hyperlink_color
                } else {
                    ui.visuals().weak_text_color().gamma_multiply(0.3)
                };
                painter.rect_stroke(rect, 0.0, Stroke::new(1.0, edge), StrokeKind::Inside);
                let response = response.on_hover_ui(|ui| {
                    let (_, room) = ui.allocate_space(vec2(200.0, 200.0 / picture.aspect.max(0.5)));
                    draw(ui.painter(), picture, room);
                    ui.label(&label);
                });
                if response.clicked() {
                    self.report.picture = Some(picture.place.clone());
                    self.editor.wants_focus = true;
                }
            }
        }
    }
}
