//! What the resting pointer is told about the code under it.

use super::Pane;
use super::colours::colour;
use super::help::explain;
use super::paint::severity_colour;
use super::scanner::Kind;
use crate::language::{self, Hover};
use crate::text::motion;
use crate::ui::widgets::command_key;
use crate::workspace::Link;
use eframe::egui::{Event, Response, Stroke, Tooltip, Ui};

#[derive(Default)]
pub struct Hovered {
    /// The revision, the start of the word, and whether the build was up to date.
    question: Option<(u64, usize, bool)>,
    answer: Option<Hover>,
    /// The pointer has moved since the last key. Until it does, it is only lying there.
    pub is_pointing: bool,
}

impl Pane<'_> {
    pub(super) fn hover(&mut self, ui: &Ui, response: &Response, link: &Link) {
        self.editor.hovered.is_pointing |=
            ui.input(|input| input.events.iter().any(|event| matches!(event, Event::PointerMoved(_))));
        let Some(point) = response.hover_pos() else { return };
        let Some(at) = self.editor.view.character_at(self.buffer, point) else { return };
        let number = self.editor.pointer.number(self.buffer).or_else(|| self.literal_under(point));
        self.report.numbers.extend(number.iter().map(|range| link.place(range)));
        for rect in number.iter().flat_map(|range| self.editor.view.rects(range)) {
            let stroke = Stroke::new(1.0, colour(Kind::Number, ui.visuals()));
            ui.painter_at(self.editor.view.text).hline(rect.x_range(), rect.bottom() - 1.5, stroke);
        }

        let covers = |place| link.near(place).is_some_and(|range| range.start == at || range.contains(&at));
        let problems: Vec<_> =
            self.decorations.diagnostics.iter().filter(|found| found.place.as_ref().is_some_and(covers)).collect();
        let is_resting = !ui.input(|input| input.modifiers.any()) && Tooltip::should_show_tooltip(response, false);
        if !is_resting || self.editor.completing.is_some() || !self.editor.hovered.is_pointing {
            return;
        }
        let about = self.about(link, at);
        if problems.is_empty() && number.is_none() && about.is_none() {
            return;
        }
        response.clone().on_hover_ui_at_pointer(|ui| {
            ui.set_max_width(420.0);
            for problem in problems {
                ui.colored_label(severity_colour(problem.severity, ui.visuals()), &problem.message);
            }
            if let Some(about) = about {
                explain(ui, &about, self.editor.view.font.size * 0.95);
            }
            if number.is_some() {
                ui.label(format!("Hold {} and drag to change this number.", command_key(ui.ctx())));
                ui.weak("Shift takes finer steps. Alt and the wheel work too.");
            }
        });
    }

    /// The name under the pointer. The build is asked once for each word.
    fn about(&mut self, link: &Link, at: usize) -> Option<Hover> {
        let word = Some(motion::word_at(self.buffer.text(), at)).filter(|word| word.contains(&at))?;
        let question = Some((self.buffer.revision(), word.start, link.is_fresh()));
        if self.editor.hovered.question != question {
            let answer = language::hover(self.decorations.build?, &link.place(&(word.start..word.start)));
            self.editor.hovered.question = question;
            self.editor.hovered.answer =
                answer.filter(|about| link.range(&about.place).is_some_and(|range| range.contains(&at)));
        }
        self.editor.hovered.answer.clone()
    }
}
