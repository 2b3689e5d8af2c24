//! Help that floats by the caret: the signature of the call that it is in, and short answers to commands.

use super::colours::colour;
use super::scanner::{Kind, Mode, scan};
use super::{Editor, Navigation, Pane};
use crate::language::{self, Hover, SignatureHelp};
use crate::text::{Selection, motion};
use crate::workspace::Link;
use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, FontId, Popup, Rect, RectAlign, Stroke, TextFormat, Ui, pos2, vec2};
use std::ops::Range;

#[derive(Default)]
pub struct Help {
    signature: Option<OpenSignature>,
    /// It stays while the revision and the selection are these.
    remark: Option<(Remark, u64, Selection)>,
    /// Waits for a build of the present text.
    wants_definition: bool,
}

struct OpenSignature {
    line: usize,
    /// The revision and the caret that `help` is for.
    answered: Option<(u64, usize)>,
    help: Option<SignatureHelp>,
}

enum Remark {
    Words(&'static str),
    About(Hover),
}

pub fn float<'a>(ui: &Ui, name: &str, anchor: Rect, align: RectAlign) -> Popup<'a> {
    Popup::new(Editor::id().with(name), ui.ctx().clone(), anchor, ui.layer_id())
        .accessible_name(name)
        .align(align)
        .gap(3.0)
}

/// Coloured code, with some of its bytes picked out.
pub fn code(ui: &Ui, text: &str, size: f32, marked: Range<usize>) -> LayoutJob {
    let (mut job, mut at) = (LayoutJob::default(), 0);
    while at < text.len() {
        let (length, kind, _) = scan(&text[at..], Mode::Shader);
        // Signatures write `floatN` for a float or any vector of them.
        let kind = if kind == Kind::Plain && text[at..at + length].ends_with('N') {
            scan(&text[at..at + length.max(2) - 1], Mode::Shader).1
        } else {
            kind
        };
        let mut format = TextFormat::simple(FontId::monospace(size), colour(kind, ui.visuals()));
        if marked.contains(&at) {
            format.background = ui.visuals().hyperlink_color.gamma_multiply(0.2);
            format.underline = Stroke::new(1.0, ui.visuals().hyperlink_color);
        }
        job.append(&text[at..at + length], 0.0, format);
        at += length;
    }
    job
}

/// What a name is, what it does, and for a shaping function its graph.
pub fn explain(ui: &mut Ui, about: &Hover, size: f32) {
    ui.label(code(ui, &about.code, size, 0..0));
    if !about.help.is_empty() {
        ui.label(&about.help);
    }
    let Some(graph) = about.graph else { return };
    let points: Vec<_> = graph.points().into_iter().map(|[x, y]| pos2(x as f32, y as f32)).collect();
    let bounds = Rect::from_points(&points);
    let (_, frame) = ui.allocate_space(vec2(260.0, 136.0));
    let plot = Rect::from_min_max(frame.min + vec2(36.0, 28.0), frame.max - vec2(16.0, 22.0));
    let place = |x: f32, y: f32| plot.lerp_inside(vec2(x - bounds.left(), bounds.bottom() - y) / bounds.size());
    let (painter, visuals) = (ui.painter(), ui.visuals());
    painter.rect_filled(frame, 4.0, visuals.extreme_bg_color);
    let (font, weak) = (FontId::monospace(10.5), visuals.weak_text_color());
    let rule = |value: f32| Stroke::new(1.0, weak.gamma_multiply(if value == 0.0 { 0.6 } else { 0.2 }));
    for x in ticks(bounds.left(), bounds.right()) {
        painter.vline(place(x, 0.0).x, plot.y_range(), rule(x));
        painter.text(pos2(place(x, 0.0).x, plot.bottom() + 4.0), Align2::CENTER_TOP, x, font.clone(), weak);
    }
    for y in ticks(bounds.top(), bounds.bottom()) {
        painter.hline(plot.x_range(), place(0.0, y).y, rule(y));
        painter.text(pos2(plot.left() - 6.0, place(0.0, y).y), Align2::RIGHT_CENTER, y, font.clone(), weak);
    }
    painter
        .line(points.iter().map(|point| place(point.x, point.y)).collect(), Stroke::new(1.8, visuals.hyperlink_color));
    painter.text(
        frame.center_top() + vec2(0.0, 6.0),
        Align2::CENTER_TOP,
        format!("y = {}", graph.label),
        font,
        visuals.text_color(),
    );
}

/// A few round values within a range.
fn ticks(low: f32, high: f32) -> impl Iterator<Item = f32> {
    let step = [0.5, 1.0, 2.0].into_iter().find(|step| (high - low) / step <= 4.0).unwrap_or(5.0);
    // A curve that only nears a round value still gets its line.
    ((low / step - 0.05).ceil() as i32..=(high / step + 0.05).floor() as i32).map(move |count| count as f32 * step)
}

impl Pane<'_> {
    pub(super) fn offer_signature(&mut self) {
        let help = self.editor.help.signature.take().and_then(|last| last.help);
        let line = self.buffer.line_of(self.buffer.selections().primary().head);
        self.editor.help.signature = Some(OpenSignature { line, answered: None, help });
    }

    /// Whether there was any to see.
    pub(super) fn close_help(&mut self) -> bool {
        let Help { signature, remark, .. } = std::mem::take(&mut self.editor.help);
        remark.is_some() || signature.is_some_and(|open| open.help.is_some())
    }

    fn remark(&mut self, remark: Remark) {
        self.editor.help.remark = Some((remark, self.buffer.revision(), self.buffer.selections().primary()));
    }

    /// A few words by the caret, until it moves.
    pub(super) fn say(&mut self, words: &'static str) {
        self.remark(Remark::Words(words));
    }

    pub(super) fn explain_at_caret(&mut self) {
        let (link, head) = (self.link(), self.buffer.selections().primary().head);
        match self.decorations.build.and_then(|build| language::hover(build, &link.place(&(head..head)))) {
            Some(about) => self.remark(Remark::About(about)),
            None => self.say("Put the caret on a name to read about it."),
        }
    }

    pub(super) fn go_to_definition(&mut self) {
        self.editor.help.wants_definition = true;
    }

    pub(super) fn help(&mut self, ui: &Ui, link: &Link) {
        let Some(build) = self.decorations.build else { return };
        let (revision, primary) = (self.buffer.revision(), self.buffer.selections().primary());
        let caret = link.place(&(primary.head..primary.head));
        if link.is_fresh() && std::mem::take(&mut self.editor.help.wants_definition) {
            match language::definition(build, &caret) {
                Some(place) => self.editor.navigation = Some(Navigation::GoTo(place)),
                None if motion::word_at(self.buffer.text(), primary.head).is_empty() => {
                    self.say("Put the caret on a name first.")
                }
                None => self.explain_at_caret(),
            }
        }

        let (help, line) = (&mut self.editor.help, self.buffer.line_of(primary.head));
        help.remark.take_if(|(_, then, there)| (*then, *there) != (revision, primary) || !self.report.focused);
        help.signature.take_if(|open| open.line != line || !self.report.focused);
        help.signature.take_if(|open| {
            let is_due =
                link.is_fresh() && open.answered.replace((revision, primary.head)) != Some((revision, primary.head));
            if is_due {
                open.help = language::signature_help(build, &caret);
            }
            is_due && open.help.is_none()
        });

        let (view, size) = (&self.editor.view, self.editor.view.font.size * 0.95);
        let Some(anchor) = view.caret_rect(primary.head) else { return };
        if let Some((remark, ..)) = &help.remark {
            float(ui, "Remark", anchor, RectAlign::BOTTOM_START).interactable(false).show(|ui| {
                ui.set_max_width(420.0);
                match remark {
                    Remark::Words(words) => _ = ui.label(*words),
                    Remark::About(about) => explain(ui, about, size),
                }
            });
        }
        if let Some(found) = help.signature.as_ref().and_then(|open| open.help.as_ref()) {
            // At the start of the row's code, so that it stands still while the arguments are typed.
            let code_start = view.row_showing(primary.head).map_or(0, |row| {
                let shown = view.shown(row);
                shown.start + motion::indentation(&self.buffer.text()[shown]).len()
            });
            let anchor = view.caret_rect(code_start).unwrap_or(anchor);
            float(ui, "Signature", anchor, RectAlign::TOP_START)
                .interactable(false)
                .show(|ui| signatures(ui, found, size));
        }
    }
}

fn signatures(ui: &mut Ui, found: &SignatureHelp, size: f32) {
    const MOST_SHOWN: usize = 4;
    ui.set_max_width(520.0);
    ui.spacing_mut().item_spacing.y = 3.0;
    for signature in found.signatures.iter().skip((found.active + 1).saturating_sub(MOST_SHOWN)).take(MOST_SHOWN) {
        ui.label(code(
            ui,
            &signature.label,
            size,
            signature.parameters.get(found.argument).cloned().unwrap_or_default(),
        ));
    }
    if !found.help.is_empty() {
        ui.label(&found.help);
    }
}
