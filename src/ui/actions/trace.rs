//! The Trace menu.

use super::{Action, Groups};
use crate::build::trace::Move;
use crate::ui::Cx;
use crate::workspace::TraceCommand;
use eframe::egui::{Key, Modifiers};

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);

pub(super) fn menu() -> Groups {
    vec![vec![TRACE], vec![OVER, INTO, OUT, BACK, BACK_INTO, TO_CARET], vec![SECOND, TO_PARTING, FOLLOW_READ, RETURN]]
}

fn go(cx: &mut Cx, way: Move) {
    cx.send(TraceCommand::Move(way));
}

pub const TRACE: Action = Action::new("Trace", "Step through the run of one pixel or vertex", |cx| {
    let size = cx.state.panels.picture_size;
    cx.send(if cx.workspace.tracing().is_on() { TraceCommand::Stop } else { TraceCommand::Start(size) });
})
.keys(CTRL, Key::T)
.lit(|cx| cx.workspace.tracing().is_on());
pub const OVER: Action = Action::new("Step over", "Go to the next step, passing over calls", |cx| go(cx, Move::Over))
    .keys(CTRL_SHIFT, Key::N);
pub const INTO: Action =
    Action::new("Step into", "Go to the very next step, into a call", |cx| go(cx, Move::Into)).keys(CTRL_SHIFT, Key::J);
pub const OUT: Action =
    Action::new("Step out", "Go on until this function has returned", |cx| go(cx, Move::Out)).keys(CTRL_SHIFT, Key::R);
pub const BACK: Action =
    Action::new("Step backwards", "Go to the step before, passing over calls", |cx| go(cx, Move::BackOver))
        .keys(CTRL_SHIFT, Key::H);
pub const BACK_INTO: Action =
    Action::new("Step backwards into", "Go to the very step before, into a call", |cx| go(cx, Move::Back))
        .keys(CTRL_SHIFT, Key::Y);
pub const TO_CARET: Action =
    Action::new("Step to the caret", "Go to the next step on the caret's line", |cx| cx.send(TraceCommand::ToCaret))
        .keys(CTRL_SHIFT, Key::T);
pub const SECOND: Action = Action::new(
    "Second point",
    "Trace a second point beside the first. Shift+click the picture to put it there",
    |cx| {
        let tracing = cx.workspace.tracing();
        let [x, y] = tracing.view().and_then(|view| view.recording.position).unwrap_or([0.5; 2]);
        let beside = [if x < 0.9 { x + 0.05 } else { x - 0.05 }, y];
        cx.send(TraceCommand::Second(tracing.second_point().is_none().then_some(beside)));
    },
)
.lit(|cx| cx.workspace.tracing().second_point().is_some());
pub const TO_PARTING: Action =
    Action::new("Go to where they part", "Go to the first step at which the two points go different ways", |cx| {
        cx.send(TraceCommand::ToParting)
    });
pub const FOLLOW_READ: Action =
    Action::new("Follow the read", "Go on in the pass that wrote the texel which is read here", |cx| {
        cx.send(TraceCommand::FollowRead)
    });
pub const RETURN: Action =
    Action::new("Back to the read", "Return to the read that was followed", |cx| cx.send(TraceCommand::Return));
