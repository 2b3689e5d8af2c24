//! How costs are drawn and written, in the code, the Cost panel and the status bar.

use super::theme;
use eframe::egui::{Painter, Rect, Visuals};

/// A bar for a share of the frame, and a fainter one for the share with calls.
pub fn share_bar(painter: &Painter, visuals: &Visuals, room: Rect, [own, with_calls]: [f64; 2]) {
    for (share, opacity) in [(with_calls, 0.13), (own, 0.3)] {
        let width = room.width() * share.clamp(0.0, 1.0) as f32;
        if width >= 0.1 {
            let bar = room.with_max_x(room.left() + width.max(1.0));
            painter.rect_filled(bar, 1.0, theme::accent(visuals).gamma_multiply(opacity));
        }
    }
}

pub fn percent(share: f64) -> String {
    let percent = share * 100.0;
    if percent < 9.95 { format!("{percent:.1}%") } else { format!("{percent:.0}%") }
}

/// With two figures, or all of the whole ones.
pub fn milliseconds(seconds: f64) -> String {
    match seconds * 1e3 {
        number @ ..0.995 => format!("{number:.2} ms"),
        number @ ..9.95 => format!("{number:.1} ms"),
        number => format!("{number:.0} ms"),
    }
}

/// With commas between the thousands.
pub fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
