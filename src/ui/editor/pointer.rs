//! The pointer in the text: placing carets, selecting, dragging numbers, scrolling.

use super::numbers::Nudge;
use super::{EditAction, Pane};
use crate::text::{Buffer, Selection, Selections, motion};
use crate::ui::widgets::shortcut_text;
use eframe::egui::{
    Button, CursorIcon, Event, Modifiers, OutputCommand, PointerButton, Pos2, Rect, Response, Ui, Vec2,
};
use std::ops::Range;

const MENU: [EditAction; 7] = [
    EditAction::Cut,
    EditAction::Copy,
    EditAction::Paste,
    EditAction::ToggleComment,
    EditAction::SelectOccurrences,
    EditAction::GoToDefinition,
    EditAction::Rename,
];

#[derive(Default)]
pub struct Pointer {
    drag: Option<Drag>,
    /// When and where the last press was, and how many came in a row.
    last_press: (f64, Pos2, u32),
}

enum Drag {
    Select {
        origin: Range<usize>,
        /// 1 selects by character, 2 by word, 3 by line.
        clicks: u32,
        /// The selections that this one is added to.
        kept: Option<Selections>,
        /// Where the pointer was when it last selected.
        last: Option<Pos2>,
        revision: u64,
    },
    /// A caret on each row, from this cell.
    Column(Vec2),
    Number {
        nudge: Nudge,
        x: f32,
    },
}

impl Pointer {
    /// The number that is being dragged.
    pub fn number(&self, buffer: &Buffer) -> Option<Range<usize>> {
        let Some(Drag::Number { nudge, .. }) = &self.drag else { return None };
        nudge.range(buffer)
    }
}

/// Either will do, since many Linux desktops keep Alt and drag for moving windows.
fn grabs_numbers(modifiers: Modifiers) -> bool {
    modifiers.alt || modifiers.command
}

fn unit(buffer: &Buffer, at: usize, clicks: u32) -> Range<usize> {
    match clicks {
        1 => at..at,
        2 => motion::unit_at(buffer.text(), at),
        _ => buffer.line_start(buffer.line_of(at))..buffer.line_start(buffer.line_of(at) + 1),
    }
}

impl Pane<'_> {
    pub(super) fn pointer(&mut self, ui: &Ui, response: &Response, whole: Rect) {
        let is_ours = response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped();
        let time = ui.input(|input| input.time);
        // Event by event, since a quick click or drag can come whole within one frame.
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers } if is_ours => {
                    response.request_focus();
                    self.report.focused = true;
                    if self.editor.keyboard.composing.take().is_some() {
                        ui.memory_mut(|memory| memory.interrupt_ime());
                    }
                    self.press(pos, modifiers, time);
                }
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, modifiers } => {
                    self.drag(pos, modifiers);
                    let selected = self.buffer.selections().primary().range();
                    if matches!(self.editor.pointer.drag.take(), Some(Drag::Select { .. })) && !selected.is_empty() {
                        // For the middle button, on the desktops that have that.
                        ui.ctx().send_cmd(OutputCommand::TextSelectionSettled(self.buffer.text()[selected].into()));
                    }
                }
                Event::MiddleClickPaste { pos, text } if response.contains_pointer() => {
                    let at = self.editor.view.caret_at(self.buffer, pos);
                    self.buffer.select(Selection::caret(at));
                    self.buffer.paste(&text, false);
                    self.editor.view.refresh(self.buffer);
                    response.request_focus();
                }
                _ => {}
            }
        }
        let (position, modifiers, is_down) =
            ui.input(|input| (input.pointer.latest_pos(), input.modifiers, input.pointer.primary_down()));
        if !is_down {
            self.editor.pointer.drag = None;
        } else if let Some(position) = position {
            self.scroll_towards(ui, position);
            self.drag(position, modifiers);
        }
        if ui.rect_contains_pointer(whole) && !self.wheel_number(ui) {
            let (scroll, zoom) =
                ui.input_mut(|input| (std::mem::take(&mut input.smooth_scroll_delta), input.zoom_delta()));
            self.editor.view.scroll_by(-scroll);
            self.settings.zoom(zoom);
        }

        self.report.dragging = matches!(self.editor.pointer.drag, Some(Drag::Number { .. }));
        let can_grab = grabs_numbers(modifiers) && response.hover_pos().and_then(|at| self.literal_under(at)).is_some();
        if self.report.dragging || can_grab {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        } else if response.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::Text);
        }
        self.context_menu(response);
    }

    fn press(&mut self, position: Pos2, modifiers: Modifiers, time: f64) {
        let (last_time, last_position, count) = self.editor.pointer.last_press;
        let clicks = if time - last_time < 0.4 && last_position.distance(position) < 4.0 { count % 3 + 1 } else { 1 };
        self.editor.pointer.last_press = (time, position, clicks);
        self.editor.picker = None;
        self.editor.keyboard.escaped = false;
        self.close_completion();
        self.close_help();

        let number = self.literal_under(position).filter(|_| grabs_numbers(modifiers));
        self.editor.pointer.drag = Some(if let Some(nudge) = number.and_then(|range| Nudge::new(self.buffer, range)) {
            Drag::Number { nudge, x: position.x }
        } else if modifiers.alt && modifiers.shift {
            Drag::Column(self.editor.view.cells(position))
        } else {
            let at = self.editor.view.caret_at(self.buffer, position);
            let anchor = self.buffer.selections().primary().anchor;
            let origin = if modifiers.shift { anchor..anchor } else { unit(self.buffer, at, clicks) };
            if modifiers.command_only() {
                self.go_to_definition();
            }
            let kept = modifiers.alt.then(|| self.buffer.selections().clone());
            Drag::Select { origin, clicks, kept, last: None, revision: self.buffer.revision() }
        });
        self.drag(position, modifiers);
    }

    fn drag(&mut self, position: Pos2, modifiers: Modifiers) {
        let (view, buffer) = (&mut self.editor.view, &mut *self.buffer);
        match &mut self.editor.pointer.drag {
            Some(Drag::Select { origin, clicks, kept, last, revision }) => {
                let here = view.cells(position).to_pos2();
                if last.replace(here) == Some(here) || *revision != buffer.revision() {
                    return;
                }
                let reached = unit(buffer, view.caret_at(buffer, position), *clicks);
                let selection = match reached.start < origin.start {
                    true => Selection { anchor: origin.end, head: reached.start },
                    false => Selection { anchor: origin.start, head: reached.end.max(origin.end) },
                };
                buffer.select(kept.as_ref().map_or(selection.into(), |kept| kept.with(selection)));
            }
            Some(Drag::Column(from)) => {
                let to = view.cells(position);
                let rows = (from.y.min(to.y) as usize..=from.y.max(to.y) as usize).map(|index| {
                    let row = view.layout.row(buffer, index);
                    Selection { anchor: row.caret(buffer.text(), from.x), head: row.caret(buffer.text(), to.x) }
                });
                buffer.select(Selections::new(rows, 0));
            }
            Some(Drag::Number { nudge, x }) => {
                nudge.drag(buffer, position.x - std::mem::replace(x, position.x), modifiers.shift);
                view.refresh(buffer);
            }
            None => {}
        }
    }

    /// Scrolls while a selection is dragged past an edge.
    fn scroll_towards(&mut self, ui: &Ui, position: Pos2) {
        let view = &mut self.editor.view;
        let beyond = position - view.text.clamp(position);
        if beyond != Vec2::ZERO && matches!(self.editor.pointer.drag, Some(Drag::Select { .. } | Drag::Column(_))) {
            view.scroll_by(beyond * 12.0 * ui.input(|input| input.stable_dt.min(0.1)));
            ui.ctx().request_repaint();
        }
    }

    fn context_menu(&mut self, response: &Response) {
        if response.secondary_clicked()
            && let Some(position) = response.interact_pointer_pos()
        {
            let at = self.editor.view.caret_at(self.buffer, position);
            if !self.buffer.selections().all().iter().any(|selection| selection.range().contains(&at)) {
                self.buffer.select(Selection::caret(at));
            }
        }
        response.context_menu(|ui| {
            for action in MENU {
                let mac = ui.ctx().os().is_mac();
                let keys = action.shortcuts(mac).first().map(|&keys| shortcut_text(keys, mac));
                if ui.add(Button::new(action.title()).shortcut_text(keys.unwrap_or_default())).clicked() {
                    self.editor.run(action);
                }
            }
        });
    }
}
