//! A slider for each loop that the step is in, and a variable's plot over the iterations of one.

use crate::ui::Cx;
use crate::ui::panels::plots;
use crate::ui::widgets::region;
use crate::workspace::{Course, Stop, TraceCommand};
use eframe::egui::{Align2, Label, Margin, RichText, Sense, TextStyle, Ui, vec2};
use egui_plot::{Points, VLine};

const LEAST_PLOT: f32 = 92.0;

/// The plot grows to fill `height`.
pub fn show(cx: &mut Cx, ui: &mut Ui, stop: &Stop, height: f32) {
    let top = ui.cursor().top();
    for (of_loop, run) in stop.loops.iter().enumerate() {
        let (first, last, now) =
            (run.iterations[0].0, run.iterations[run.iterations.len() - 1].0, run.iterations[run.current].0);
        let is_plotted = stop.course.as_ref().is_some_and(|course| course.of_loop == of_loop);
        let row = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y)).1;
        let (title, rest) = row.split_left_right_at_fraction(0.36);
        let (slider, count) = rest.split_left_right_at_x(rest.right() - 16.0 * last.to_string().len() as f32 - 26.0);
        let clicked =
            region(ui, &format!("loop {of_loop}"), title, Margin { top: 3, right: 6, ..Margin::ZERO }, |ui| {
                let text = RichText::new(&run.title).monospace();
                let label = Label::new(if is_plotted { text } else { text.weak() }).truncate().sense(Sense::click());
                ui.add(label).on_hover_text("Click to plot over this loop's iterations").clicked()
            });
        let moved = region(ui, &format!("iteration {of_loop}"), slider, Margin::ZERO, |ui| {
            let name = format!("Iteration of {}", run.title);
            super::count_slider(ui, (&name, "The same step in another iteration"), first..=last, now)
        });
        region(ui, &format!("count {of_loop}"), count, Margin { top: 3, ..Margin::ZERO }, |ui| {
            ui.add(Label::new(format!("{now} of {last}")).extend());
        });
        if let Some(iteration) = moved.or(clicked.then_some(now)) {
            cx.send(TraceCommand::Iteration { of_loop, iteration });
        }
    }
    if let Some(course) = &stop.course {
        let left = height - (ui.cursor().top() - top) - ui.spacing().item_spacing.y;
        let rect = ui.allocate_space(vec2(ui.available_width(), left.max(LEAST_PLOT))).1;
        region(ui, "course", rect, Margin::ZERO, |ui| plot(cx, ui, stop, course));
        let font = TextStyle::Monospace.resolve(ui.style());
        let name = ui.painter().layout_no_wrap(course.label.clone(), font, ui.visuals().strong_text_color());
        let plate = Align2::CENTER_TOP.anchor_size(rect.center_top() + vec2(14.0, 1.0), name.size());
        ui.painter().rect_filled(plate.expand2(vec2(4.0, 0.0)), 3.0, ui.visuals().extreme_bg_color);
        ui.painter().galley(plate.min, name, ui.visuals().text_color());
    }
}

/// A click or a drag in it chooses the iteration.
fn plot(cx: &mut Cx, ui: &mut Ui, stop: &Stop, course: &Course) {
    let run = &stop.loops[course.of_loop];
    let components = course.values.iter().flatten().map(|value| value.numbers.len().min(4)).max().unwrap_or(0);
    let series = |component: usize| {
        let number = |index: usize| course.values.get(index)?.as_ref()?.numbers.get(component).copied();
        run.iterations
            .iter()
            .enumerate()
            .map(|(index, (iteration, _))| [(*iteration).into(), number(index).unwrap_or(f64::NAN)])
            .collect()
    };
    let series: Vec<Vec<[f64; 2]>> = (0..components).map(series).collect();
    let lines = plots::lines(ui, &series);
    let now = series.iter().map(|points| points[run.current]).filter(|[_, y]| y.is_finite()).collect::<Vec<_>>();
    let (iteration, ink, faint) =
        (run.iterations[run.current].0, ui.visuals().strong_text_color(), ui.visuals().weak_text_color());
    let mut pointed = None;
    plots::plot(ui, true, |plot| {
        plot.vline(VLine::new("", iteration).color(faint.gamma_multiply(0.6)));
        lines.into_iter().for_each(|line| plot.line(line));
        plot.points(Points::new("", now).color(ink).radius(2.5));
        pointed = plot.pointer_coordinate().filter(|_| plot.response().is_pointer_button_down_on());
    });
    if let Some(pointed) = pointed.map(|point| point.x.round() as u32).filter(|pointed| *pointed != iteration) {
        cx.send(TraceCommand::Iteration { of_loop: course.of_loop, iteration: pointed });
    }
}
