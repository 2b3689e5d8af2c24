//! The column of bars that says what each line costs.

use super::{Editor, Pane};
use crate::source::Place;
use crate::ui::cost_bar::{grouped, percent, share_bar};
use crate::workspace::Link;
use eframe::egui::{Align2, FontId, Sense, Ui, vec2};
use std::collections::BTreeMap;

/// The column's width, in characters.
pub(super) const COLUMNS: f32 = 7.0;
/// A smaller share has no figure, so that the large ones stand out.
const WORTH_A_FIGURE: f64 = 0.005;

#[derive(Clone, Debug, Default)]
pub struct Costs {
    /// Where a function and a statement share a line, the later is shown.
    pub bars: Vec<CostBar>,
    pub is_estimate: bool,
    /// They are of the code before an edit.
    pub is_behind: bool,
}

/// For a line, or for a function at its name. Shares are parts of the frame.
#[derive(Clone, Debug)]
pub struct CostBar {
    pub place: Place,
    pub function: Option<String>,
    pub runs: u64,
    pub own: f64,
    pub with_calls: f64,
}

impl CostBar {
    fn explain(&self, ui: &mut Ui, is_estimate: bool) {
        let (own, with_calls, runs) = (percent(self.own), percent(self.with_calls), grouped(self.runs));
        let times = if self.runs == 1 { "time" } else { "times" };
        match &self.function {
            Some(name) => {
                let part = if own == with_calls { String::new() } else { format!(": {own} in its own lines") };
                ui.label(format!("{name} takes {with_calls} of the frame{part}."));
                ui.label(format!("It was called {runs} {times}."));
            }
            None => {
                let calls =
                    if own == with_calls { String::new() } else { format!(", and {with_calls} with its calls") };
                ui.label(format!("This line takes {own} of the frame{calls}."));
                ui.label(format!("It ran {runs} {times}."));
                if self.runs == 0 && self.own >= WORTH_A_FIGURE {
                    ui.weak("This driver goes through a branch even where no pixel takes it.");
                }
            }
        }
        if is_estimate {
            ui.weak("The share is an estimate: this driver has no shader clock.");
        }
    }
}

impl Pane<'_> {
    pub(super) fn costs(&self, ui: &Ui, link: &Link) {
        let Some(costs) = self.decorations.costs else { return };
        let (view, visuals) = (&self.editor.view, ui.visuals());
        let line_of = |bar: &CostBar| Some(self.buffer.line_of(link.range(&bar.place)?.start));
        let by_line: BTreeMap<_, _> = costs.bars.iter().filter_map(|bar| Some((line_of(bar)?, bar))).collect();
        let mut painter = ui.painter_at(view.costs);
        painter.multiply_opacity(if costs.is_behind { 0.4 } else { 1.0 });
        for row in view.rows.iter().filter(|row| row.starts_line()) {
            let Some(bar) = by_line.get(&row.line) else { continue };
            let strip = view.strip(row, view.costs);
            let room = strip.shrink2(vec2(view.cell.x * 0.4, 2.0));
            // A function's figure is its total. So is that of a line whose time is all in its calls, but faint.
            let (figure, ink) = match bar.function {
                Some(_) => (bar.with_calls, visuals.strong_text_color()),
                None if bar.own >= WORTH_A_FIGURE => (bar.own, visuals.text_color()),
                None => (bar.with_calls, visuals.weak_text_color().gamma_multiply(0.75)),
            };
            share_bar(&painter, visuals, room, [bar.own, bar.with_calls]);
            if figure >= WORTH_A_FIGURE {
                let (sum, about) =
                    (if bar.function.is_some() { "Σ" } else { "" }, if costs.is_estimate { "~" } else { "" });
                let (text, font) =
                    (format!("{sum}{about}{:.0}%", figure * 100.0), FontId::monospace(view.font.size * 0.85));
                painter.text(room.right_center() - vec2(2.0, 0.0), Align2::RIGHT_CENTER, text, font, ink);
            }
            ui.interact(strip.intersect(view.costs), Editor::id().with(("cost", row.index)), Sense::hover())
                .on_hover_ui(|ui| bar.explain(ui, costs.is_estimate));
        }
    }
}
