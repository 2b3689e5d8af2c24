//! The shown value in figures: its extremes, a histogram, and plots along a row and over time.

use crate::ui::icons::Icon;
use crate::ui::widgets::{brief, round_up, tab, tuple};
use crate::ui::{Cx, actions, theme};
use crate::workspace::readout::sample_text;
use crate::workspace::{Channel, Histogram, Point, Sample, Statistics};
use eframe::egui::{Align, Color32, Label, Layout, RichText, TextStyle, Ui, vec2};
use egui_plot::{Bar, BarChart, GridInput, GridMark, Line, Plot, PlotUi};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlotKind {
    #[default]
    Histogram,
    Row,
    Time,
}

pub fn show(cx: &mut Cx, ui: &mut Ui, components: u8) {
    ui.spacing_mut().item_spacing.y = 4.0;
    figures(ui, cx.workspace.output().measures.statistics.as_ref().map(|(statistics, _)| statistics), components);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for (kind, title) in [(PlotKind::Histogram, "Histogram"), (PlotKind::Row, "Row"), (PlotKind::Time, "Time")] {
            if tab(ui, title, cx.state.panels.plot == kind).clicked() {
                cx.state.panels.plot = kind;
            }
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| pinned_value(cx, ui));
    });

    let (measures, channel) = (&cx.workspace.output().measures, cx.workspace.probing().look.channel);
    match (cx.state.panels.plot, &measures.statistics, &measures.row) {
        (PlotKind::Histogram, Some((_, histogram)), _) => bars(ui, histogram),
        (PlotKind::Row, _, Some((_, samples))) => {
            let pixels = f64::from(cx.state.panels.picture_size[0]) / samples.len() as f64;
            curves(ui, channel, samples.iter().enumerate().map(|(x, sample)| (x as f64 * pixels, *sample)));
        }
        (PlotKind::Time, ..) if cx.workspace.probing().point.is_some() => {
            curves(ui, channel, measures.series.iter().copied())
        }
        (PlotKind::Time, ..) => {
            drop(ui.weak("Click the picture to pin a pixel or a vertex, and see its value over time."))
        }
        _ => {}
    }
}

/// The lines keep their room, so that nothing jumps while figures are on their way.
fn figures(ui: &mut Ui, statistics: Option<&Statistics>, components: u8) {
    /// What a component's minimum and maximum take, in points.
    const WIDTH: f32 = 145.0;
    let text = statistics.map(|statistics| extremes(statistics, brief)).unwrap_or_default();
    let lines = match text.split_once("  ").unwrap_or((&text, "")) {
        (min, rest) if f32::from(components) * WIDTH > ui.available_width() => vec![min, rest],
        _ => vec![&*text],
    };
    // Whole numbers may have more digits than a float holds.
    let exact = |number: f64| if number.fract() == 0.0 { brief(number) } else { (number as f32).to_string() };
    for line in lines {
        let line = ui.add(Label::new(RichText::new(line).monospace()).truncate().show_tooltip_when_elided(false));
        if let Some(statistics) = statistics {
            line.on_hover_ui(|ui| _ = ui.monospace(extremes(statistics, exact).replace("  ", "\n")));
        }
    }
}

fn extremes(statistics: &Statistics, spell: impl Fn(f64) -> String) -> String {
    let list = |ends: &[Option<f64>]| tuple(ends.iter().map(|end| end.map_or("-".into(), &spell)));
    let mut text = match statistics.reached {
        0 => "Never reached".to_owned(),
        _ => format!("min {}  max {}", list(&statistics.min), list(&statistics.max)),
    };
    if statistics.nan > 0 {
        text += &format!("  {} NaN", statistics.nan);
    }
    if (1..statistics.covered).contains(&statistics.reached) {
        text += &format!("  {:.1}% reached", 100.0 * statistics.reached_share());
    }
    text
}

fn pinned_value(cx: &mut Cx, ui: &mut Ui) {
    let Some(point) = cx.workspace.probing().point else { return };
    actions::icon(cx, ui, &actions::UNPIN_POINT, Icon::Close);
    let name = match point {
        Point::Pixel([x, y]) => format!("pixel {x}, {y}"),
        Point::Vertex(vertex) => format!("vertex {}", vertex.index),
    };
    let value =
        cx.workspace.output().measures.series.back().map(|(_, sample)| sample_text(*sample)).unwrap_or_default();
    ui.add(Label::new(RichText::new(name).small().weak()).truncate()).on_hover_text(value);
}

fn colour(ui: &Ui, component: usize, of: usize) -> Color32 {
    if of == 1 { theme::accent(ui.visuals()) } else { theme::component_colours(ui.visuals())[component % 4] }
}

pub(super) fn plot<'a>(ui: &mut Ui, y_axis: bool, content: impl FnOnce(&mut PlotUi<'a>) + 'a) {
    ui.style_mut().override_text_style = Some(TextStyle::Small);
    let grid = ui.visuals().widgets.hovered.bg_fill;
    let still = Plot::new("plot").allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = still.allow_axis_zoom_drag(false).height(ui.available_height().max(56.0)).min_size(vec2(64.0, 48.0));
    let plot = plot.show_axes([true, y_axis]).show_grid([false, y_axis]).grid_spacing(4.0..=8.0).y_axis_min_width(28.0);
    let plot = plot.x_grid_spacer(|axis| marks(axis, 5.0)).y_grid_spacer(|axis| marks(axis, 3.0)).grid_color(grid);
    let plot = plot.x_axis_formatter(|mark, _| label(mark)).y_axis_formatter(|mark, _| label(mark));
    plot.set_margin_fraction(vec2(0.03, 0.08)).show(ui, content).response.accessible_name("Plot");
}

/// At most so many steps, at round values. The plots are too small for the usual powers of ten.
fn marks(GridInput { bounds: (low, high), .. }: GridInput, most: f64) -> Vec<GridMark> {
    let step_size = round_up((high - low) / most);
    let values = (0..=most as u8).map(|step| ((low / step_size).ceil() + f64::from(step)) * step_size);
    values.filter(|&value| value <= high).map(|value| GridMark { value, step_size }).collect()
}

/// With as many decimals as the step has.
fn label(GridMark { value, step_size }: GridMark) -> String {
    let decimals = (-step_size.log10() - 1e-6).ceil().max(0.0) as usize;
    // Adding zero takes the sign off -0.
    format!("{:.decimals$}", value + 0.0)
}

fn bars(ui: &mut Ui, Histogram { range: [low, high], counts }: &Histogram) {
    // A constant fills the first bin, and stands in the middle of the plot.
    let span = if high > low { high - low } else { low.abs().max(1.0) };
    let width = span / Histogram::BINS as f64;
    let (first, turn) = if high > low { (0.5, 0) } else { (0.0, Histogram::BINS / 2) };
    let chart = |(component, bins): (usize, &Vec<u32>)| {
        // The square root keeps rare values visible beside a flat background's.
        let fill = colour(ui, component, counts.len()).gamma_multiply(if counts.len() > 1 { 0.5 } else { 0.85 });
        let bar = |(bin, &count)| {
            let along = ((bin + turn) % Histogram::BINS) as f64 - turn as f64 + first;
            Bar::new(low + along * width, f64::from(count).sqrt()).width(width * 0.85).fill(fill)
        };
        let bars = bins.iter().enumerate().map(bar).collect();
        BarChart::new("", bars).allow_hover(false)
    };
    let charts: Vec<_> = counts.iter().enumerate().map(chart).collect();
    plot(ui, false, |plot| charts.into_iter().for_each(|chart| plot.bar_chart(chart)));
}

/// A curve for each component shown.
fn curves(ui: &mut Ui, channel: Channel, samples: impl Iterator<Item = (f64, Sample)>) {
    let lines = lines(ui, &points(channel, samples));
    plot(ui, true, |plot| lines.into_iter().for_each(|line| plot.line(line)));
}

/// For each component shown. Where there is no value, it is NaN.
pub(super) fn points(channel: Channel, samples: impl Iterator<Item = (f64, Sample)>) -> Vec<Vec<[f64; 2]>> {
    let selected: Vec<_> = samples.map(|(x, sample)| (x, sample.value().map(|value| channel.select(value)))).collect();
    let components = selected.iter().find_map(|(_, numbers)| Some(numbers.as_ref()?.1)).unwrap_or(0);
    let points =
        |component: usize| selected.iter().map(|&(x, it)| [x, it.map_or(f64::NAN, |it| it.0[component])]).collect();
    (0..components).map(points).collect()
}

/// From the points of each component. A line is broken wherever there is no finite value.
pub(super) fn lines<'a>(ui: &Ui, components: &[Vec<[f64; 2]>]) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    for (component, points) in components.iter().enumerate() {
        let runs = points.split(|[_, y]| !y.is_finite()).filter(|run| !run.is_empty());
        lines.extend(
            runs.map(|run| Line::new("", run.to_vec()).color(colour(ui, component, components.len())).width(1.5)),
        );
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_are_labelled_at_round_values() {
        let labels =
            |bounds| marks(GridInput { bounds, base_step_size: 0.0 }, 5.0).into_iter().map(label).collect::<Vec<_>>();
        assert_eq!(labels((-0.03, 1.03)), ["0.0", "0.5", "1.0"]);
        assert_eq!(labels((0.18, 0.62)), ["0.2", "0.3", "0.4", "0.5", "0.6"]);
        assert_eq!(labels((-20.0, 700.0)), ["0", "200", "400", "600"]);
    }
}
