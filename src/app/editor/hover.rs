//! What the resting pointer is told about the code under it.

use super::colours::colour;
use super::paint::severity_colour;
use super::scanner::Kind;
use super::{Link, Pane};
use eframe::egui::{Response, Stroke, Ui};

impl Pane<'_> {
    pub(super) fn hover(&mut self, ui: &Ui, response: &Response, link: &Link) {
        let Some(point) = response.hover_pos() else { return };
        let Some(at) = self.editor.view.character_at(self.buffer, point) else { return };
        self.report.hovered = Some(link.place(&(at..at)));
        let number = self.editor.pointer.number(self.buffer).or_else(|| self.literal_under(point));
        self.report.numbers.extend(number.iter().map(|range| link.place(range)));
        for rect in number.iter().flat_map(|range| self.editor.view.rects(range)) {
            let stroke = Stroke::new(1.0, colour(Kind::Number, ui.visuals()));
            ui.painter_at(self.editor.view.text).hline(rect.x_range(), rect.bottom() - 1.5, stroke);
        }

        let covers = |place| link.near(place).is_some_and(|range| range.start == at || range.contains(&at));
        let problems: Vec<_> =
            self.decorations.diagnostics.iter().filter(|found| found.place.as_ref().is_some_and(covers)).collect();
        if (problems.is_empty() && number.is_none()) || ui.input(|input| input.modifiers.any()) {
            return;
        }
        response.clone().on_hover_ui_at_pointer(|ui| {
            ui.set_max_width(420.0);
            for problem in problems {
                ui.colored_label(severity_colour(problem.severity, ui.visuals()), &problem.message);
            }
            if number.is_some() {
                let keys = if ui.ctx().os().is_mac() { "Option or Command" } else { "Alt or Ctrl" };
                ui.label(format!("Hold {keys} and drag to change this number."));
                ui.weak("Shift takes finer steps. Alt and the wheel work too.");
            }
        });
    }
}
