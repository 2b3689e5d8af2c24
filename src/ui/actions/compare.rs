//! The actions that hold a moment as A, and compare with it.

use super::Action;
use crate::ui::Cx;
use crate::workspace::{Arrangement, CompareCommand};
use eframe::egui::{Key, Modifiers};

pub const HOLD: Action = Action::new("Hold as A", "Keep the code and values as they are now, to compare with", |cx| {
    cx.send(CompareCommand::Hold)
})
.keys(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::B);
pub const COMPARE: Action =
    Action::new("Compare with A", "Start or stop comparing with what was held", |cx| cx.send(CompareCommand::Toggle))
        .keys(Modifiers::COMMAND, Key::B)
        .lit(|cx| cx.workspace.comparison().is_on());
pub const SIDE_BY_SIDE: Action =
    Action::new("Compare side by side", "Show A on the left, and now on the right", |cx| {
        cx.send(CompareCommand::Arrange(Arrangement::SideBySide))
    })
    .lit(|cx| is_shown(cx, Arrangement::SideBySide));
pub const WIPE: Action = Action::new("Compare by a wipe", "Show A to the left of a line that you drag", |cx| {
    cx.send(CompareCommand::Arrange(Arrangement::Wipe))
})
.lit(|cx| is_shown(cx, Arrangement::Wipe));
pub const DIFFERENCE: Action =
    Action::new("Compare as a difference", "Show where A and now differ, and black where they agree", |cx| {
        cx.send(CompareCommand::Arrange(Arrangement::Difference))
    })
    .lit(|cx| is_shown(cx, Arrangement::Difference));

pub const ALL: [Action; 5] = [HOLD, COMPARE, SIDE_BY_SIDE, WIPE, DIFFERENCE];

fn is_shown(cx: &Cx, arrangement: Arrangement) -> bool {
    let comparison = cx.workspace.comparison();
    comparison.is_on() && comparison.arrangement == arrangement
}
