//! The clock bar's second row, for a scene with keys: a ruler to scrub on, with a diamond at each time that has any.

use super::keys::diamond;
use crate::plan::Ease;
use crate::scene::edit::Address;
use crate::scene::tracks::{Track, key_time};
use crate::ui::widgets::round_up;
use crate::ui::{Cx, actions, theme};
use crate::workspace::{ClockCommand, KeyChange, MotionCommand};
use eframe::egui::accesskit::Role;
use eframe::egui::emath::remap_clamp;
use eframe::egui::{
    Align2, Button, CursorIcon, DragValue, FontId, Popup, Rect, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2,
};
use std::collections::BTreeMap;

const HEIGHT: f32 = 31.0;
/// Room for half a diamond at each end.
const INSET: f32 = 8.0;
/// The least that the ruler shows, in seconds.
const SHORTEST: f64 = 10.0;
const EASINGS: [(Ease, &str); 5] = [
    (Ease::Linear, "Straight"),
    (Ease::In, "Start slowly"),
    (Ease::Out, "End slowly"),
    (Ease::InOut, "Start and end slowly"),
    (Ease::Hold, "Hold, then jump"),
];

#[derive(Default)]
pub struct Timeline {
    pub is_shown: bool,
    /// The one value whose keys are shown.
    only: Option<Address>,
    /// The time of the keys that are being dragged, and where they would land.
    dragged: Option<(f64, f64)>,
}

impl Timeline {
    /// What it adds to the clock bar's.
    pub fn height(&self) -> f32 {
        if self.is_shown { HEIGHT } else { 0.0 }
    }
}

/// The keys at one time.
struct Moment {
    time: f64,
    keys: Vec<KeyOf>,
}

struct KeyOf {
    address: Address,
    title: String,
    /// `None` for a last key, from which no way leads.
    ease: Option<Ease>,
    loops: bool,
}

impl Moment {
    fn change(&self, cx: &mut Cx, change: KeyChange) {
        let keys = self.keys.iter().filter(|key| key.ease.is_some() || !matches!(change, KeyChange::Ease(_)));
        let tracks = keys.map(|key| key.address.clone()).collect();
        cx.send(MotionCommand::Change { tracks, time: self.time, change });
    }

    fn titles(&self) -> String {
        const MOST: usize = 6;
        let mut titles: Vec<_> = self.keys.iter().take(MOST).map(|key| key.title.clone()).collect();
        titles.extend((self.keys.len() > MOST).then(|| format!("and {} more", self.keys.len() - MOST)));
        titles.join("\n")
    }
}

/// Of the values that are shown, in order of time.
fn moments(cx: &Cx) -> Vec<Moment> {
    let tracks = cx.workspace.tracks();
    let mut shown = cx.workspace.tracks_in_use(&tracks);
    if let Some(only) = shown.iter().find(|track| Some(&track.address) == cx.state.panels.timeline.only.as_ref()) {
        shown = vec![only];
    }
    let mut moments = BTreeMap::new();
    for Track { address, title, curve, .. } in shown {
        for (index, key) in curve.keys.iter().enumerate() {
            let (time, next) = (key_time(key.time), curve.keys.get(index + 1));
            // Of the two keys of a jump, the later stands for both.
            if next.is_none_or(|next| key_time(next.time) != time) {
                let moment = moments.entry((time * 100.0).round() as i64).or_insert(Moment { time, keys: Vec::new() });
                let ease = next.map(|_| key.ease);
                moment.keys.push(KeyOf { address: address.clone(), title: title.clone(), ease, loops: curve.loops });
            }
        }
    }
    moments.into_values().collect()
}

pub fn go_to_neighbour(cx: &mut Cx, forwards: bool) {
    let now = key_time(cx.workspace.clock().time);
    let mut times = moments(cx).into_iter().map(|moment| moment.time);
    match if forwards { times.find(|time| *time > now) } else { times.rfind(|time| *time < now) } {
        Some(time) => go_to(cx, time),
        None => cx.notify(if forwards { "There is no later key." } else { "There is no earlier key." }),
    }
}

fn go_to(cx: &mut Cx, time: f64) {
    if !cx.workspace.clock().paused {
        cx.send(ClockCommand::TogglePause);
    }
    cx.send(ClockCommand::SetTime(time));
}

/// What takes the place of the clock's slider: the time, and the menu for the keys at it.
pub fn controls(cx: &mut Cx, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 4.0;
    let before = key_time(cx.workspace.clock().time);
    let mut time = before;
    let field = DragValue::new(&mut time).speed(0.02).fixed_decimals(2).suffix(" s").update_while_editing(false);
    let field = ui.add_sized(vec2(66.0, ui.spacing().interact_size.y), field).accessible_name("Clock value");
    if field.dragged() || field.has_focus() {
        hold_clock(cx, ui);
    }
    if field.on_hover_text("Drag, or click to type any time").changed() && time != before && time.is_finite() {
        cx.send(ClockCommand::SetTime(time.max(0.0)));
    }
    let is_narrowed = cx.state.panels.timeline.only.as_ref().is_some_and(|it| cx.workspace.tracks().at(it).is_some());
    let button = ui.add(Button::new("Keys").selected(is_narrowed));
    Popup::menu(&button.on_hover_text("Ease or delete the keys at this time, and choose whose keys show")).show(|ui| {
        ScrollArea::vertical().max_height(ui.ctx().content_rect().height() - 60.0).show(ui, |ui| {
            match moments(cx).iter().find(|moment| moment.time == before) {
                Some(moment) => key_menu(cx, ui, moment),
                None => _ = ui.weak("Click a diamond to go to its keys."),
            }
            ui.separator();
            actions::menus::entries(cx, ui, &actions::motion::ON_THE_CLOCK);
            ui.separator();
            choose_track(cx, ui, is_narrowed);
        });
    });
}

fn choose_track(cx: &mut Cx, ui: &mut Ui, is_narrowed: bool) {
    let (tracks, only) = (cx.workspace.tracks(), &mut cx.state.panels.timeline.only);
    ui.weak("Show the keys of");
    if ui.selectable_label(!is_narrowed, "Everything").clicked() {
        *only = None;
    }
    for track in cx.workspace.tracks_in_use(&tracks) {
        ui.selectable_value(only, Some(track.address.clone()), &track.title);
    }
}

fn key_menu(cx: &mut Cx, ui: &mut Ui, moment: &Moment) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let eases: Vec<_> = moment.keys.iter().filter_map(|key| key.ease).collect();
    if !eases.is_empty() {
        ui.weak(format!("From {} s to the next key", moment.time));
        for (ease, title) in EASINGS {
            if ui.selectable_label(eases.iter().all(|it| *it == ease), title).clicked() {
                moment.change(cx, KeyChange::Ease(ease));
            }
        }
        ui.separator();
    }
    let loops = moment.keys.iter().all(|key| key.loops);
    let repeat = ui.selectable_label(loops, "Repeat after the last key");
    if repeat.on_hover_text(moment.titles()).clicked() {
        moment.change(cx, KeyChange::Loop(!loops));
    }
    let title = if let [_] = moment.keys[..] {
        "Delete this key".into()
    } else {
        format!("Delete these {} keys", moment.keys.len())
    };
    if ui.button(title).on_hover_text(moment.titles()).clicked() {
        moment.change(cx, KeyChange::Delete);
    }
}

/// The clock waits, and the ruler keeps its ends.
fn hold_clock(cx: &mut Cx, ui: &Ui) {
    cx.state.panels.clock_held = Some((ui.ctx().cumulative_frame_nr(), range(cx)));
}

/// A playing clock runs off the end, so that the keys stay where they are.
fn range(cx: &Cx) -> (f64, f64) {
    let (clock, tempo) = (cx.workspace.clock(), cx.workspace.tuning().tempo);
    let last_key = cx.workspace.key_span().map_or(0.0, |[_, last]| last);
    let sound_end = cx.workspace.audio().clip().map_or(0.0, |clip| clip.seconds());
    let shown = [
        last_key * 1.1,
        sound_end,
        if clock.paused { clock.time } else { 0.0 },
        if tempo.looping { tempo.span[1] } else { 0.0 },
    ];
    let end = (shown.into_iter().fold(SHORTEST, f64::max) / 5.0).ceil() * 5.0;
    cx.state.panels.clock_held.map_or((0.0, end), |(_, held)| held)
}

/// Maps seconds to points along the row.
struct Ruler {
    rect: Rect,
    end: f64,
}

impl Ruler {
    fn x(&self, time: f64) -> f32 {
        remap_clamp((time / self.end) as f32, 0.0..=1.0, self.rect.left()..=self.rect.right())
    }

    /// To a round number that the pointer can aim at.
    fn time(&self, x: f32) -> f64 {
        let step = round_up((2.0 * self.end / f64::from(self.rect.width().max(1.0))).max(0.01));
        let time = f64::from(remap_clamp(x, self.rect.left()..=self.rect.right(), 0.0..=1.0)) * self.end;
        key_time((time / step).round() * step)
    }

    fn rail(&self) -> f32 {
        self.rect.top() + 9.0
    }

    fn paint(&self, cx: &Cx, ui: &Ui) {
        let (painter, visuals, y) = (ui.painter(), ui.visuals(), self.rail());
        let band = Rect::from_x_y_ranges(self.rect.x_range(), y - 9.0..=y + 9.0);
        painter.add(super::audio::wave(cx, ui, band, (0.0, self.end)));
        painter.hline(self.rect.x_range(), y, (3.0, visuals.widgets.hovered.bg_fill));
        let tempo = cx.workspace.tuning().tempo;
        if tempo.looping {
            let [from, to] = tempo.span.map(|time| self.x(time));
            painter.hline(from..=to, y, (3.0, theme::accent(visuals).gamma_multiply(0.4)));
        }
        let step = round_up((44.0 * self.end / f64::from(self.rect.width().max(44.0))).max(1.0));
        for time in (0..).map(|count| f64::from(count) * step).take_while(|time| *time <= self.end) {
            let (x, colour) = (self.x(time), visuals.weak_text_color());
            painter.vline(x, y + 3.0..=y + 6.0, (1.0, colour.gamma_multiply(0.6)));
            painter.text(pos2(x, y + 7.0), Align2::CENTER_TOP, time, FontId::proportional(10.5), colour);
        }
        let x = self.x(cx.workspace.clock().time);
        painter.vline(x, y - 9.0..=y + 9.0, (2.0, theme::accent(visuals)));
    }
}

pub fn ruler(cx: &mut Cx, ui: &mut Ui) {
    let (row, rail) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    let ruler = Ruler { rect: row.shrink2(vec2(INSET, 0.0)), end: range(cx).1.max(0.01) };
    rail.widget_info(|| WidgetInfo::slider(true, cx.workspace.clock().time, "Clock"));
    if let Some(pointer) = rail.interact_pointer_pos() {
        hold_clock(cx, ui);
        cx.send(ClockCommand::SetTime(ruler.time(pointer.x)));
    }
    ruler.paint(cx, ui);
    let dragged = cx.state.panels.timeline.dragged.take();
    let mut last_x = f32::MIN;
    for moment in moments(cx) {
        // Thousands of keys would be a solid bar, and a slow one.
        if ruler.x(moment.time) - last_x >= 2.0 {
            last_x = ruler.x(moment.time);
            marker(cx, ui, &ruler, &moment, dragged.filter(|(from, _)| *from == moment.time).map(|(_, to)| to));
        }
    }
}

/// `landing` is where it was dragged to in the last frame.
fn marker(cx: &mut Cx, ui: &mut Ui, ruler: &Ruler, moment: &Moment, mut landing: Option<f64>) {
    let grip = Rect::from_center_size(pos2(ruler.x(moment.time), ruler.rail()), vec2(14.0, 18.0));
    let response = ui.interact(grip, ui.make_persistent_id(("key", moment.time.to_bits())), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Keys at {} s", moment.time)));
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped()) {
        landing = Some(ruler.time(pointer.x));
    }
    if response.dragged() {
        hold_clock(cx, ui);
        cx.state.panels.timeline.dragged = landing.map(|to| (moment.time, to));
        landing.into_iter().for_each(|to| cx.send(ClockCommand::SetTime(to)));
    } else if let Some(to) = landing.filter(|to| response.drag_stopped() && *to != moment.time) {
        moment.change(cx, KeyChange::Move(to));
    } else if response.clicked() || response.secondary_clicked() {
        go_to(cx, moment.time);
    }
    let visuals = ui.visuals();
    let is_current = landing.is_some() || key_time(cx.workspace.clock().time) == moment.time;
    let fill = if is_current { theme::accent(visuals) } else { visuals.text_color() };
    let radius = if response.hovered() || response.has_focus() { 7.5 } else { 6.0 };
    diamond(
        ui.painter(),
        pos2(ruler.x(landing.unwrap_or(moment.time)), ruler.rail()),
        radius,
        fill,
        visuals.panel_fill,
    );
    response.context_menu(|ui| key_menu(cx, ui, moment));
    response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_ui(|ui| {
        ui.label(format!("{} s\n{}", moment.time, moment.titles()));
        ui.weak("Drag to move. Right-click to ease or delete.");
    });
}
