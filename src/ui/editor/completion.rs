//! The list of what can be written at the caret.
//!
//! Only a build of the very text in the buffer can answer. Until one comes, the last list is narrowed by what is typed.

use super::Pane;
use super::colours::colour;
use super::help::{code, float};
use super::scanner::Kind;
use crate::language::{self, Completion, CompletionKind};
use crate::workspace::Link;
use eframe::egui::{Align2, Key, Modifiers, Rect, RectAlign, Role, Sense, Ui, WidgetInfo, vec2};

const ROWS: usize = 8;
const WIDTH: f32 = 340.0;

#[derive(Default)]
pub struct Completing {
    /// Where the word starts.
    start: usize,
    items: Vec<Completion>,
    /// The revision that `items` is for.
    answered: Option<u64>,
    chosen: usize,
    /// The first row in view.
    top: f32,
}

fn kind_of(item: &Completion) -> Kind {
    match item.kind {
        CompletionKind::Variable | CompletionKind::Member | CompletionKind::Path => Kind::Plain,
        CompletionKind::Function => Kind::Function,
        CompletionKind::Macro => Kind::Directive,
        CompletionKind::Keyword => Kind::Keyword,
    }
}

impl Pane<'_> {
    fn word_start(&self) -> usize {
        self.buffer.selections().primary().head - self.buffer.word_before_caret().len()
    }

    /// Opens the list, or narrows it after a keystroke.
    pub(super) fn offer_completion(&mut self) {
        let (start, typed) = (self.word_start(), self.buffer.word_before_caret().to_lowercase());
        let is_code = self.editor.colours.mode(self.buffer, start).is_shader();
        let mut items = self.editor.completing.take().filter(|last| last.start == start).unwrap_or_default().items;
        items.retain(|item| item.label.to_lowercase().contains(&typed));
        let word = self.buffer.word_before_caret();
        items.sort_by_key(|item| (item.label != word, !item.label.starts_with(word)));
        self.editor.completing = is_code.then(|| Completing { start, items, ..Completing::default() });
    }

    /// Whether the list used the key.
    pub(super) fn completion_key(&mut self, key: Key, modifiers: Modifiers) -> bool {
        let Some(list) = self.editor.completing.as_mut().filter(|list| !list.items.is_empty() && modifiers.is_none())
        else {
            return false;
        };
        let count = list.items.len();
        list.chosen = match key {
            Key::ArrowDown => (list.chosen + 1) % count,
            Key::ArrowUp => (list.chosen + count - 1) % count,
            Key::PageDown => (list.chosen + ROWS).min(count - 1),
            Key::PageUp => list.chosen.saturating_sub(ROWS),
            // After a word that is whole already, Enter means a new line.
            Key::Enter if list.items[list.chosen].label == self.buffer.word_before_caret() => return false,
            Key::Enter | Key::Tab => {
                self.accept_completion();
                return true;
            }
            _ => return false,
        };
        list.top = list.top.clamp((list.chosen + 1).saturating_sub(ROWS) as f32, list.chosen as f32);
        true
    }

    /// Whether there was a list to see.
    pub(super) fn close_completion(&mut self) -> bool {
        self.editor.completing.take().is_some_and(|list| !list.items.is_empty())
    }

    fn accept_completion(&mut self) {
        if let Some(list) = self.editor.completing.take() {
            self.buffer.complete(self.buffer.word_before_caret().len(), &list.items[list.chosen].label);
        }
    }

    pub(super) fn completion(&mut self, ui: &Ui, link: &Link) {
        let Some(mut list) = self.editor.completing.take().filter(|list| list.start == self.word_start()) else {
            return;
        };
        let head = self.buffer.selections().primary().head;
        if let Some(build) =
            self.decorations.build.filter(|_| list.answered != Some(self.buffer.revision()) && link.is_fresh())
        {
            let Some(answer) = language::complete(build, &link.place(&(head..head))) else { return };
            let picked = list.items.get(list.chosen).filter(|_| list.chosen > 0);
            list.chosen =
                picked.and_then(|picked| answer.items.iter().position(|item| item.label == picked.label)).unwrap_or(0);
            list.items = answer.items;
            list.answered = Some(self.buffer.revision());
            list.top = (list.chosen + 1).saturating_sub(ROWS) as f32;
        }
        let anchor = self.editor.view.caret_rect(list.start).filter(|_| !list.items.is_empty());
        let shown = anchor.and_then(|anchor| {
            float(ui, "Completions", anchor.translate(vec2(-12.0, 0.0)), RectAlign::BOTTOM_START)
                .show(|ui| self.completion_list(ui, &mut list))
        });
        let is_clicked = shown.is_some_and(|shown| shown.inner);
        self.editor.completing = (self.report.focused || is_clicked).then_some(list);
        if is_clicked {
            self.accept_completion();
            self.editor.focus();
        }
    }

    /// Whether an item was clicked.
    fn completion_list(&self, ui: &mut Ui, list: &mut Completing) -> bool {
        let font = self.editor.view.font.clone();
        let size = vec2(WIDTH * font.size / 13.5, (font.size * 1.5).round());
        ui.set_width(size.x);
        ui.spacing_mut().item_spacing.y = 0.0;
        if ui.rect_contains_pointer(ui.max_rect()) {
            list.top -= ui.input(|input| input.smooth_scroll_delta.y) / size.y;
        }
        list.top = list.top.clamp(0.0, list.items.len().saturating_sub(ROWS) as f32);
        let mut is_clicked = false;
        for (index, item) in list.items.iter().enumerate().skip(list.top as usize).take(ROWS) {
            let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
            response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, index == list.chosen, &item.label));
            let (painter, visuals) = (ui.painter_at(rect), ui.visuals());
            if index == list.chosen || response.hovered() {
                painter.rect_filled(
                    rect,
                    3.0,
                    visuals.hyperlink_color.gamma_multiply(if index == list.chosen { 0.22 } else { 0.08 }),
                );
            }
            let inner = rect.shrink2(vec2(6.0, 0.0));
            let label = painter.text(
                inner.left_center(),
                Align2::LEFT_CENTER,
                &item.label,
                font.clone(),
                colour(kind_of(item), visuals),
            );
            // The type alone: the whole declaration is shown below.
            let before_name =
                item.detail.split_once(&format!(" {}", item.label)).map_or(&*item.detail, |(before, _)| before);
            let room = Rect::from_min_max(label.right_top() + vec2(8.0, -4.0), rect.max);
            painter.with_clip_rect(room).text(
                inner.right_center(),
                Align2::RIGHT_CENTER,
                before_name,
                font.clone(),
                visuals.weak_text_color(),
            );
            if response.clicked() {
                list.chosen = index;
                is_clicked = true;
            }
        }
        let chosen = &list.items[list.chosen];
        if chosen.kind == CompletionKind::Function || chosen.kind == CompletionKind::Macro || !chosen.help.is_empty() {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.add_space(4.0);
            ui.separator();
            ui.label(code(ui, &chosen.detail, font.size * 0.92, 0..0));
            if !chosen.help.is_empty() {
                ui.label(&chosen.help);
            }
        }
        is_clicked
    }
}
