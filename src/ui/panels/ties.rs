//! A value that follows the clock, the mouse or a sound: the menu that ties it, and its row in Controls while it is tied.

use super::value_editor;
use crate::build::Widget;
use crate::plan::{AudioValue, Scalar};
use crate::scene::tracks::sized;
use crate::ui::icons::Icon;
use crate::ui::widgets::icon_button;
use crate::workspace::{Tie, Tuned};
use eframe::egui::{Label, Popup, RichText, Ui};

/// Each with its menu entry, and the words for its top.
const LEVELS: [(AudioValue, &str, &str); 4] = [
    (AudioValue::Low, "Follow the low sounds", "with loud lows"),
    (AudioValue::Middle, "Follow the middle sounds", "with a loud middle"),
    (AudioValue::High, "Follow the high sounds", "with loud highs"),
    (AudioValue::Beat, "Follow the beat", "on the beat"),
];

/// Gives the user's new choice, in which `None` unties. `range` is that of the uniform's slider.
pub fn menu(ui: &mut Ui, label: &str, shape: &Widget, range: (f64, f64), tuned: &Tuned) -> Option<Option<Tie>> {
    let icon = match tuned.tie {
        Some(Tie::Mouse { .. }) => Icon::Pointer,
        Some(Tie::Sound { .. }) => Icon::Levels,
        Some(Tie::Clock { .. }) | None => Icon::Clock,
    };
    let button = icon_button(ui, icon, &format!("Move {label}"), tuned.tie.is_some());
    let button = button.on_hover_text("Make it follow the clock, the mouse or the sound");
    let menu = Popup::menu(&button).show(|ui| {
        let all = |number: f64| vec![number; shape.components];
        let value = sized(tuned.value.clone(), shape.components);
        let rate = if value == all(0.0) { all(1.0) } else { value.clone() };
        let mut choices = vec![("Stay still", None), ("Follow the clock", Some(Tie::Clock { rate }))];
        if shape.scalar == Scalar::Float && shape.components <= 2 {
            choices.push(("Follow the mouse", Some(Tie::Mouse { from: all(range.0), to: all(range.1) })));
        }
        let (from, to) = match &tuned.tie {
            Some(Tie::Sound { from, to, .. }) => (from.clone(), to.clone()),
            // In silence it stays as it is, unless it has no room to rise.
            _ if value.iter().all(|part| *part >= range.1) => (all(range.0), value),
            _ => (value, all(range.1)),
        };
        let levels =
            LEVELS.map(|(level, title, _)| (title, Some(Tie::Sound { level, from: from.clone(), to: to.clone() })));
        choices.extend(levels);
        let level = |tie: &Tie| if let Tie::Sound { level, .. } = tie { Some(*level) } else { None };
        let kind = |tie: &Option<Tie>| tie.as_ref().map(|tie| (std::mem::discriminant(tie), level(tie)));
        let mut chosen = None;
        for (title, tie) in choices {
            // Picking the present choice again would throw away its numbers.
            let is_now = kind(&tie) == kind(&tuned.tie);
            if ui.selectable_label(is_now, title).clicked() && !is_now {
                chosen = Some(tie);
            }
        }
        chosen
    });
    menu?.inner
}

/// Shows a tie's numbers, each list above the words that say what it is.
/// `range` gives the ends of a named list's slider.
pub fn edit(
    ui: &mut Ui,
    label: &str,
    shape: &Widget,
    mut tie: Tie,
    mut range: impl FnMut(&str, &Widget, &[f64]) -> (f64, f64),
) -> Tie {
    let is_one = shape.components == 1;
    let lists = match &mut tie {
        Tie::Clock { rate } => vec![("rate", rate, "more each second")],
        Tie::Mouse { from, to } => vec![
            ("from", from, if is_one { "with the mouse at the left" } else { "with the mouse at bottom left" }),
            ("to", to, if is_one { "at the right" } else { "at top right" }),
        ],
        Tie::Sound { level, from, to } => {
            let top = LEVELS.iter().find(|(it, ..)| it == level).map_or("at its loudest", |(.., top)| top);
            vec![("from", from, "in silence"), ("to", to, top)]
        }
    };
    ui.vertical(|ui| {
        for (part, values, caption) in lists {
            // A rate is no colour, need not be whole, and has nothing to do with the value's own range.
            let own_range = shape.range.filter(|_| part != "rate");
            let shape = Widget {
                scalar: Scalar::Float,
                colour: shape.colour && part != "rate",
                range: own_range,
                ..shape.clone()
            };
            let range = range(part, &shape, values);
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.horizontal(|ui| value_editor::show(ui, &format!("{label} {part}"), &shape, range, values));
            ui.add(Label::new(RichText::new(caption).weak()).truncate());
        }
    });
    tie
}
