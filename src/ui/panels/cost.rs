//! Where the frame's time goes: the Cost panel, the bars for the code, and the heat map over the picture.

use super::overlays::{ramp, swatch};
use crate::source::Place;
use crate::ui::cost_bar::{grouped, milliseconds, percent, share_bar};
use crate::ui::editor::{CostBar, Costs};
use crate::ui::layout::Mode;
use crate::ui::widgets::{WHOLE_TEXTURE, plate};
use crate::ui::{Cx, actions};
use crate::workspace::{Analysis, Cost, Look, Mark, PictureCommand, Show, TextCommand, Workspace};
use eframe::egui::accesskit::Role;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align2, Color32, CursorIcon, Rect, Response, Sense, TextStyle, Ui, WidgetInfo, pos2, vec2};

/// Of functions, and of lines.
const MOST_ROWS: usize = 12;
/// Smaller shares are left out of those lists.
const LEAST_SHARE: f64 = 0.001;
const COLUMN: f32 = 72.0;

pub fn is_in_use(workspace: &Workspace) -> bool {
    workspace.viewpoint().cost
}

fn measured(workspace: &Workspace) -> Option<&Cost> {
    workspace.output().cost.as_ref().filter(|_| is_in_use(workspace))?.as_ref().ok()
}

fn is_behind(workspace: &Workspace, cost: &Cost) -> bool {
    workspace.analysis().is_some_and(|newest| cost.is_behind(newest))
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let workspace = cx.workspace;
    if !is_in_use(workspace) {
        ui.weak("See how long each pass, object, function and line takes, and which pixels are slow.");
        return switch(cx, ui);
    }
    let cost = measured(workspace);
    ui.horizontal_wrapped(|ui| {
        switch(cx, ui);
        let mut shows_heat = !workspace.viewpoint().hides_heat;
        if ui
            .checkbox(&mut shows_heat, "Heat map")
            .on_hover_text("Colour the picture by what each pixel costs")
            .changed()
        {
            cx.send(PictureCommand::ToggleHeat);
        }
        match cost.filter(|cost| !is_behind(workspace, cost)) {
            Some(Cost { profile, .. }) => {
                ui.weak(format!("{} at {} × {}", milliseconds(profile.seconds), profile.size[0], profile.size[1]))
            }
            None if workspace.output().has_errors() => ui.weak("Waiting for the problems to be fixed"),
            None if matches!(workspace.output().cost, Some(Err(_))) => ui.weak("Not measured"),
            None => ui.weak("Measuring…"),
        }
    });
    if let Some(Err(error)) = &workspace.output().cost {
        ui.colored_label(ui.visuals().warn_fg_color, error.to_string());
    }
    let Some(cost) = cost else { return };
    if cost.profile.is_estimate {
        ui.weak("Functions and lines are estimates: this driver has no shader clock. Counts are exact.");
    }
    ui.multiply_opacity(if is_behind(workspace, cost) { 0.5 } else { 1.0 });
    ui.spacing_mut().item_spacing.y = 1.0;
    let mut table = Table { cx, ui, cost };
    table.passes();
    table.functions();
    table.lines();
}

fn switch(cx: &mut Cx, ui: &mut Ui) {
    let mut is_on = is_in_use(cx.workspace);
    actions::COST.attach(cx, ui.checkbox(&mut is_on, "Measure"));
}

struct Table<'a, 'b> {
    cx: &'a mut Cx<'b>,
    ui: &'a mut Ui,
    cost: &'a Cost,
}

impl Table<'_, '_> {
    fn passes(&mut self) {
        let profile = &self.cost.profile;
        // One pass with one object would only repeat the frame's time.
        if matches!(&profile.passes[..], [pass] if matches!(&pass.objects[..], [object] if object.has_lines)) {
            return;
        }
        self.heading("Pass", ["Time", "Share"]);
        let row = |table: &mut Self, name: &str, seconds: f64, place| {
            let share = seconds / profile.seconds.max(f64::MIN_POSITIVE);
            table.row(name, [milliseconds(seconds), percent(share)], [share; 2], place)
        };
        for pass in &profile.passes {
            let only = if let [only] = &pass.objects[..] { only.place.as_ref() } else { None };
            row(self, &pass.name, pass.seconds, only);
            let mut objects: Vec<_> =
                pass.objects.iter().filter(|it| pass.objects.len() > 1 || !it.has_lines).collect();
            objects.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
            for object in objects {
                let remark = if object.has_lines { "" } else { " (its lines could not be measured)" };
                row(self, &format!("    {}{remark}", object.name), object.seconds, object.place.as_ref());
            }
        }
    }

    fn functions(&mut self) {
        let cost = self.cost;
        self.heading("Function", ["Own", "With calls"]);
        for function in cost.profile.functions.iter().filter(|it| it.total >= LEAST_SHARE).take(MOST_ROWS) {
            let at = format!("{}:{}", cost.name_of(&function.place), function.line);
            let has_namesake = cost.profile.functions.iter().filter(|it| it.name == function.name).count() > 1;
            let name = if has_namesake { format!("{} ({at})", function.name) } else { function.name.clone() };
            let shares = [function.share, function.total];
            self.row(&name, shares.map(|share| self.figure(share)), shares, Some(&function.place))
                .on_hover_ui(|ui| _ = ui.label(format!("{at}\nCalls: {}", grouped(function.calls))));
        }
        let rest = cost.profile.rest();
        self.row("Outside your code", [percent(rest), String::new()], [0.0; 2], None)
            .on_hover_text("Filling and blending pixels, and the host's own code");
    }

    fn lines(&mut self) {
        let cost = self.cost;
        let mut lines: Vec<_> = cost.profile.lines.iter().filter(|line| line.share >= LEAST_SHARE).collect();
        lines.sort_by(|a, b| b.share.total_cmp(&a.share));
        self.heading("Line", ["Own", "With calls"]);
        for line in lines.into_iter().take(MOST_ROWS) {
            let (name, shares) = (format!("{}:{}", cost.name_of(&line.place), line.number), [line.share, line.total]);
            self.row(&name, shares.map(|share| self.figure(share)), shares, Some(&line.place))
                .on_hover_text(format!("Runs: {}", grouped(line.runs)));
        }
    }

    fn figure(&self, share: f64) -> String {
        format!("{}{}", if self.cost.profile.is_estimate { "~" } else { "" }, percent(share))
    }

    fn heading(&mut self, title: &str, columns: [&str; 2]) {
        self.ui.add_space(5.0);
        let (_, rect) = self.ui.allocate_space(vec2(self.ui.available_width(), 17.0));
        cells(self.ui, rect, title, columns, TextStyle::Small, self.ui.visuals().weak_text_color());
    }

    /// A click goes to its code.
    fn row(&mut self, name: &str, figures: [String; 2], shares: [f64; 2], place: Option<&Place>) -> Response {
        let ui = &mut *self.ui;
        let sense = if place.is_some() { Sense::click() } else { Sense::hover() };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 19.0), sense);
        let role = if place.is_some() { Role::Button } else { Role::Label };
        response.widget_info(|| WidgetInfo::labeled(role, true, format!("{}: {}", name.trim(), figures.join(", "))));
        if place.is_some() && (response.hovered() || response.has_focus()) {
            ui.painter().rect_filled(rect, 2.0, ui.visuals().widgets.inactive.weak_bg_fill);
        }
        share_bar(ui.painter(), ui.visuals(), rect, shares);
        cells(ui, rect, name, [&figures[0], &figures[1]], TextStyle::Body, ui.visuals().text_color());
        let Some(place) = place else { return response };
        if response.clicked() {
            let start = place.range.start;
            self.cx.send(TextCommand::GoTo(self.cost.analysis.clone(), Place::new(&place.path, start..start)));
        }
        response.on_hover_cursor(CursorIcon::PointingHand)
    }
}

/// A name, cut to fit, and two figures at the right.
fn cells(ui: &Ui, rect: Rect, name: &str, figures: [&str; 2], style: TextStyle, ink: Color32) {
    let (font, inner) = (style.resolve(ui.style()), rect.shrink2(vec2(4.0, 0.0)));
    let mut job = LayoutJob::simple_singleline(name.into(), font.clone(), ink);
    job.wrap = TextWrapping::truncate_at_width((inner.width() - 2.0 * COLUMN + 12.0).max(20.0));
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(pos2(inner.left(), inner.center().y - galley.size().y / 2.0), galley, ink);
    for (figure, inset) in figures.into_iter().zip([COLUMN, 0.0]) {
        ui.painter().text(inner.right_center() - vec2(inset, 0.0), Align2::RIGHT_CENTER, figure, font.clone(), ink);
    }
}

/// For the code, at places in `build`. It is there before the first profile, so that the code moves only once.
pub fn bars(workspace: &Workspace, build: &Analysis) -> Option<Costs> {
    let Some(cost) = measured(workspace) else { return is_in_use(workspace).then(Costs::default) };
    let bar = |place: &Place, function: Option<&String>, runs, [own, with_calls]: [f64; 2]| {
        Some(CostBar { place: cost.place_in(place, build)?, function: function.cloned(), runs, own, with_calls })
    };
    let lines = cost.profile.lines.iter().filter_map(|it| bar(&it.place, None, it.runs, [it.share, it.total]));
    let functions = cost.profile.functions.iter();
    let functions = functions.filter_map(|it| bar(&it.place, Some(&it.name), it.calls, [it.share, it.total]));
    let (is_estimate, is_behind) = (cost.profile.is_estimate, cost.is_behind(build));
    Some(Costs { bars: lines.chain(functions).collect(), is_estimate, is_behind })
}

fn shows_colour(workspace: &Workspace) -> bool {
    workspace.output().frame.as_ref().is_some_and(|frame| frame.show == Show::Colour)
}

/// The map of other code would hide what an edit has just done, and that of another size would not fit the picture.
fn mapped<'a>(cx: &Cx<'a>) -> Option<&'a Cost> {
    let workspace = cx.workspace;
    let has_picture = shows_colour(workspace) && workspace.comparison().difference().is_none();
    if !has_picture || workspace.viewpoint().hides_heat || cx.state.mode == Mode::Performance {
        return None;
    }
    let fits = |cost: &Cost| cost.profile.size == cx.state.panels.picture_size && !is_behind(workspace, cost);
    measured(workspace).filter(|cost| cost.hottest > 0.0 && fits(cost))
}

pub fn heat_map(cx: &mut Cx, ui: &Ui, picture: Rect) {
    if let Some(cost) = mapped(cx) {
        let texture = cx.state.textures.miniature(cx.egui, &cost.heat);
        ui.painter().image(texture.id(), picture, WHOLE_TEXTURE, Color32::WHITE.gamma_multiply(0.8));
    }
}

/// Of the heat map, and of the marks on bad colour.
pub fn legends(cx: &Cx, ui: &mut Ui) {
    let legend = |ui: &mut Ui, content: &dyn Fn(&mut Ui)| {
        let row = plate(ui).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 16.0;
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.horizontal(content);
        });
        row.response
    };
    if let Some(cost) = mapped(cx) {
        let content = |ui: &mut Ui| {
            ui.small(if cost.profile.is_estimate { "Estimated cost" } else { "Cost" });
            ui.add_space(4.0);
            ui.small("0");
            ramp(ui, Look::heat());
            ui.small(milliseconds(cost.hottest.into()));
        };
        legend(ui, &content).on_hover_text("How long the fragment shaders would take if every pixel cost as much");
    }
    if cx.workspace.viewpoint().marks && shows_colour(cx.workspace) {
        legend(ui, &|ui| {
            let marks =
                [(Mark::Nan, "NaN"), (Mark::Infinity, "infinite"), (Mark::Below, "below 0"), (Mark::Above, "above 1")];
            for (mark, label) in marks {
                swatch(ui, mark);
                ui.small(label);
                ui.add_space(2.0);
            }
        });
    }
}
