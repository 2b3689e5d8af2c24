//! The traced points on the picture. Each can be dragged.

use crate::plan::Stage;
use crate::ui::panels::{overlays, picture};
use crate::ui::{Cx, theme};
use crate::workspace::{TraceCommand, TracePoint};
use eframe::egui::{Color32, CursorIcon, Id, Rect, Sense, Ui, Vec2, Visuals};

/// Of the second point's mark and values.
pub fn second_colour(visuals: &Visuals) -> Color32 {
    theme::component_colours(visuals)[2]
}

/// What a click on the picture does while there is a trace.
pub fn click(cx: &mut Cx, ui: &Ui, shares: [f32; 2]) {
    cx.send(command(ui.input(|input| input.modifiers.shift), shares));
}

fn command(is_second: bool, shares: [f32; 2]) -> TraceCommand {
    let shares = shares.map(|share| share.clamp(0.0, 1.0 - f32::EPSILON));
    if is_second { TraceCommand::Second(Some(shares)) } else { TraceCommand::Point(shares) }
}

pub fn show(cx: &mut Cx, ui: &Ui, rect: Rect) {
    let tracing = cx.workspace.tracing();
    let Some(query) = tracing.query() else { return };
    let first = tracing.view().and_then(|view| view.recording.position);
    let second = tracing.view().and_then(|view| view.second.as_ref()?.recording.position);
    let points = [(Some(query.point), first, false), (tracing.second_point(), second, true)];
    for (point, recorded, is_second) in points {
        // A pixel's mark follows the pointer at once, and a vertex's follows the vertex.
        let shares = match point {
            None => None,
            Some(TracePoint::Picture(shares) | TracePoint::Uv(shares)) => Some(shares),
            Some(TracePoint::NearestVertex(shares)) => recorded.or(Some(shares)),
            Some(TracePoint::Texel(_) | TracePoint::Vertex(_)) => recorded,
        };
        let Some(centre) = shares.map(|shares| picture::position(rect, shares)).filter(|it| rect.contains(*it)) else {
            continue;
        };
        let colour = if is_second { second_colour(&Visuals::dark()) } else { overlays::POINT_COLOUR };
        overlays::point_mark(ui, centre, query.point.stage() == Stage::Vertex, colour);
        let grip = ui.interact(
            Rect::from_center_size(centre, Vec2::splat(18.0)),
            Id::unique(("traced", is_second)),
            Sense::DRAG,
        );
        let grip = grip.on_hover_cursor(CursorIcon::Crosshair);
        if let Some(at) = grip.interact_pointer_pos().filter(|_| grip.drag_delta() != Vec2::ZERO) {
            cx.send(command(is_second, [(at.x - rect.left()) / rect.width(), (rect.bottom() - at.y) / rect.height()]));
        }
    }
}
