//! The actions that show what a frame costs, and where its colour is lost.

use super::Action;
use crate::workspace::PictureCommand;
use eframe::egui::{Key, Modifiers};

pub const COST: Action = Action::new("Cost", "Show the time of each pass, function, line and pixel", |cx| {
    cx.send(PictureCommand::ToggleCost)
})
.keys(Modifiers::SHIFT, Key::F7)
.lit(|cx| cx.workspace.viewpoint().cost);
pub const MARK_COLOUR: Action =
    Action::new("Mark bad colour", "Paint over colour that is NaN, infinite, below 0 or above 1", |cx| {
        cx.send(PictureCommand::ToggleMarks)
    })
    .keys(Modifiers::COMMAND, Key::F8)
    .lit(|cx| cx.workspace.viewpoint().marks);
