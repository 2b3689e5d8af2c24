//! The strip above the code, for find and replace, going to a line, and renaming.

use super::{EditAction, Editor, Navigation, Pane};
use crate::language;
use crate::text::{Buffer, PatternError, Query, Selection, UndoStep, motion};
use crate::ui::widgets::select_in_field;
use eframe::egui::{Button, Event, Frame, Id, Key, Margin, Modifiers, Response, TextEdit, Ui};
use std::ops::Range;

#[derive(Default)]
pub struct Bar {
    open: Option<Purpose>,
    /// Its first field is to take the keyboard, with its text selected.
    pub wants_focus: bool,
    keys: Keys,
    query: Query,
    replacement: String,
    line: String,
    name: String,
    /// Why the name cannot be changed to that.
    refusal: Option<String>,
    /// Enter was pressed, and the rename waits for a build of the present text.
    wants_rename: bool,
    found: Vec<Range<usize>>,
    bad_pattern: Option<PatternError>,
    /// What `found` is the answer to.
    searched: Option<(u64, Query)>,
}

/// Keeps each key with the field or the code that it was typed for, when several come in one frame.
#[derive(Default)]
struct Keys {
    /// For the next frame.
    waiting: Vec<Event>,
    /// The field that had the keyboard in the last frame.
    holder: Option<Id>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Find,
    Replace,
    GoToLine,
    Rename,
}

impl Bar {
    /// Whether it was open.
    pub fn close(&mut self) -> bool {
        self.wants_focus = false;
        self.keys.holder = None;
        self.open.take().is_some()
    }

    fn show(&mut self, purpose: Purpose) {
        self.open = Some(purpose);
        self.wants_focus = true;
        self.refusal = None;
        self.wants_rename = false;
    }

    /// Keeps a key for the field that is about to open.
    pub fn defer(&mut self, event: &Event) -> bool {
        self.keys.waiting.extend(is_key(event).then(|| event.clone()));
        is_key(event)
    }

    fn search(&mut self, buffer: &Buffer) -> &[Range<usize>] {
        let wanted = Some((buffer.revision(), self.query.clone()));
        if self.searched != wanted {
            let found = self.query.find(buffer.text());
            self.bad_pattern = found.as_ref().err().cloned();
            self.found = found.unwrap_or_default();
            self.searched = wanted;
        }
        &self.found
    }

    /// What to mark in the text.
    pub fn matches(&mut self, buffer: &Buffer) -> &[Range<usize>] {
        if matches!(self.open, Some(Purpose::Find | Purpose::Replace)) { self.search(buffer) } else { &[] }
    }
}

/// One of the bar's text fields.
struct Field {
    response: Response,
    /// With these held.
    entered: Option<Modifiers>,
    escaped: bool,
}

impl Keys {
    /// Takes Enter or Escape from the frame's events. What follows it may be meant for the code, and waits a frame.
    fn field(&mut self, ui: &mut Ui, name: &str, text: &mut String, take_focus: bool) -> Field {
        let id = Editor::id().with(name);
        if take_focus {
            select_in_field(ui.ctx(), id, 0..text.chars().count());
        }
        // egui drops the focus at the start of a frame that has an Escape anywhere in it.
        let is_escaping = self.holder == Some(id) && ui.input(|input| input.key_pressed(Key::Escape));
        if take_focus || is_escaping {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        self.holder = if has_focus { Some(id) } else { self.holder.filter(|&holder| holder != id) };
        let ending = ui.input_mut(|input| {
            let ends = |event: &Event| matches!(event, Event::Key { key: Key::Enter | Key::Escape, pressed: true, .. });
            let at = input.events.iter().position(ends).filter(|_| has_focus)?;
            self.waiting.extend(input.events.extract_if(at + 1.., |event| is_key(event)));
            let Event::Key { key, modifiers, .. } = input.events.remove(at) else { return None };
            Some((key, modifiers))
        });
        let width = (ui.available_width() - 365.0).clamp(70.0, 260.0);
        let response =
            ui.add(TextEdit::singleline(text).id(id).hint_text(name).desired_width(width)).accessible_name(name);
        if ending.is_some() {
            // A text field leaves the keys that it has read, and the code may get the keyboard within this frame.
            ui.input_mut(|input| input.events.retain(|event| !is_key(event)));
        }
        let entered = ending.filter(|(key, _)| *key == Key::Enter).map(|(_, modifiers)| modifiers);
        Field { response, entered, escaped: ending.is_some() && entered.is_none() }
    }
}

fn is_key(event: &Event) -> bool {
    matches!(event, Event::Key { .. } | Event::Text(_) | Event::Cut | Event::Copy | Event::Paste(_))
}

fn button(ui: &mut Ui, button: Button, name: &str) -> bool {
    ui.add(button).accessible_name(name).on_hover_text(name).clicked()
}

impl Pane<'_> {
    pub(super) fn open_find(&mut self, replace: bool) {
        let (text, primary) = (self.buffer.text(), self.buffer.selections().primary());
        let seed = &text[if primary.is_empty() { motion::word_at(text, primary.head) } else { primary.range() }];
        if (1..200).contains(&seed.len()) && !seed.contains(['\r', '\n']) {
            let query = &mut self.editor.bar.query;
            query.text = if query.is_pattern { regex::escape(seed) } else { seed.into() };
        }
        self.editor.bar.show(if replace { Purpose::Replace } else { Purpose::Find });
    }

    pub(super) fn open_go_to_line(&mut self) {
        self.editor.bar.show(Purpose::GoToLine);
    }

    pub(super) fn open_rename(&mut self) {
        let word = motion::word_at(self.buffer.text(), self.buffer.selections().primary().head);
        if word.is_empty() {
            return self.say("Put the caret on a name first.");
        }
        self.editor.bar.name = self.buffer.text()[word.clone()].into();
        self.editor.bar.show(Purpose::Rename);
        self.buffer.select(word);
    }

    pub(super) fn find_next(&mut self, forward: bool) {
        let Range { start, end } = self.buffer.selections().primary().range();
        if self.editor.bar.query.text.is_empty() {
            self.open_find(false);
        } else {
            // A pattern can match nothing, and Next must still move on from there.
            let is_on_empty = start == end && self.editor.bar.search(self.buffer).contains(&(start..end));
            self.find_from(if forward { end + usize::from(is_on_empty) } else { start }, forward);
        }
    }

    /// Selects the nearest match that way, going round the end of the file.
    fn find_from(&mut self, at: usize, forward: bool) {
        let found = self.editor.bar.search(self.buffer);
        let (before, after) = found.split_at(found.partition_point(|found| found.start < at));
        if let Some(next) =
            if forward { after.first().or(found.first()) } else { before.last().or(found.last()) }.cloned()
        {
            self.buffer.select(next);
            self.editor.scroll_to_caret();
        }
    }

    pub(super) fn bar(&mut self, ui: &mut Ui) {
        ui.input_mut(|input| drop(input.events.splice(..0, self.editor.bar.keys.waiting.drain(..))));
        let Some(purpose) = self.editor.bar.open else { return };
        let take_focus = std::mem::take(&mut self.editor.bar.wants_focus);
        let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(8, 4));
        frame.show(ui, |ui| {
            ui.set_min_width(ui.available_width());
            ui.horizontal(|ui| {
                let field = match purpose {
                    Purpose::Find | Purpose::Replace => self.find_row(ui, take_focus),
                    Purpose::GoToLine => self.line_row(ui, take_focus),
                    Purpose::Rename => self.rename_row(ui, take_focus),
                };
                if button(ui, Button::new("×").frame(false), "Close (Escape)") {
                    self.leave_bar();
                }
                self.bar_keys(ui, &field);
            });
            if let Some(refusal) = &self.editor.bar.refusal {
                ui.colored_label(ui.visuals().warn_fg_color, format!("Not renamed: {refusal}."));
            }
            if purpose == Purpose::Replace {
                ui.horizontal(|ui| self.replace_row(ui));
            }
            if let (Purpose::Find | Purpose::Replace, Some(error)) = (purpose, &self.editor.bar.bad_pattern) {
                ui.colored_label(ui.visuals().warn_fg_color, error.to_string());
            }
        });
    }

    fn leave_bar(&mut self) {
        self.editor.bar.close();
        self.editor.focus();
    }

    /// The keys that still work while one of the bar's fields has the keyboard.
    fn bar_keys(&mut self, ui: &Ui, field: &Field) {
        if field.escaped {
            self.leave_bar();
        }
        if !self.editor.bar.keys.waiting.is_empty() {
            ui.ctx().request_repaint();
        }
        let actions = [
            EditAction::FindPrevious,
            EditAction::FindNext,
            EditAction::Replace,
            EditAction::Find,
            EditAction::GoToLine,
        ];
        for action in actions.into_iter().filter(|_| field.response.has_focus()) {
            let keys = action.shortcuts(ui.ctx().os().is_mac());
            if keys.iter().any(|keys| ui.input_mut(|input| input.consume_shortcut(keys))) {
                self.editor.queued.push(action);
            }
        }
    }

    fn find_row(&mut self, ui: &mut Ui, take_focus: bool) -> Field {
        let query = &mut self.editor.bar.query;
        let before = query.clone();
        let field = self.editor.bar.keys.field(ui, "Find", &mut query.text, take_focus);
        query.match_case ^= button(ui, Button::selectable(query.match_case, "Aa"), "Match case");
        query.whole_word ^= button(ui, Button::selectable(query.whole_word, "Word"), "Whole words only");
        query.is_pattern ^= button(ui, Button::selectable(query.is_pattern, ".*"), "Regular expression");
        if *query != before {
            self.find_from(self.buffer.selections().primary().range().start, true);
        }
        let back = button(ui, Button::new("Previous"), "Previous match (Shift+Enter)")
            || field.entered.is_some_and(|held| held.shift);
        if button(ui, Button::new("Next"), "Next match (Enter)") || field.entered.is_some() || back {
            self.find_next(!back);
        }
        let (selected, is_blank) = (self.buffer.selections().primary().range(), self.editor.bar.query.text.is_empty());
        let found = self.editor.bar.search(self.buffer);
        match found.binary_search_by_key(&(selected.start, selected.end), |found| (found.start, found.end)) {
            Ok(index) => _ = ui.weak(format!("{} of {}", index + 1, found.len())),
            Err(_) if is_blank => {}
            Err(_) if found.is_empty() => _ = ui.colored_label(ui.visuals().warn_fg_color, "No matches"),
            Err(_) => _ = ui.weak(format!("{} found", found.len())),
        }
        field
    }

    fn replace_row(&mut self, ui: &mut Ui) {
        let field = self.editor.bar.keys.field(ui, "Replace with", &mut self.editor.bar.replacement, false);
        let (one, all) =
            (ui.button("Replace").clicked() || field.entered.is_some(), ui.button("Replace all").clicked());
        if one || all {
            let (selected, bar) = (self.buffer.selections().primary().range(), &mut self.editor.bar);
            let wanted: Vec<_> = bar.search(self.buffer).iter().filter(|it| all || **it == selected).cloned().collect();
            if let Ok(edits) = bar.query.replace(self.buffer.text(), &wanted, &bar.replacement) {
                self.buffer.apply(edits, UndoStep::Alone);
            }
            if one {
                self.find_next(true);
            }
        }
        self.bar_keys(ui, &field);
    }

    fn rename_row(&mut self, ui: &mut Ui, take_focus: bool) -> Field {
        let field = self.editor.bar.keys.field(ui, "New name", &mut self.editor.bar.name, take_focus);
        let (link, start) = (self.link(), self.buffer.selections().primary().range().start);
        let bar = &mut self.editor.bar;
        bar.wants_rename |= ui.button("Rename").on_hover_text("In every file that uses it (Enter)").clicked()
            || field.entered.is_some();
        bar.refusal.take_if(|_| field.response.changed());
        if let Some(build) = self.decorations.build.filter(|_| link.is_fresh() && std::mem::take(&mut bar.wants_rename))
        {
            match language::rename(build, &link.place(&(start..start)), bar.name.trim()) {
                Ok(places) => {
                    self.editor.navigation = Some(Navigation::Rename(places, bar.name.trim().into()));
                    self.leave_bar();
                }
                Err(why) => bar.refusal = Some(why),
            }
        }
        field
    }

    fn line_row(&mut self, ui: &mut Ui, take_focus: bool) -> Field {
        let field = self.editor.bar.keys.field(ui, "Go to line", &mut self.editor.bar.line, take_focus);
        ui.weak(format!("1 to {}, or line:column", self.buffer.line_count()));
        let mut numbers = self.editor.bar.line.split([':', ',']).map(|number| number.trim().parse::<usize>().ok());
        if let Some(line) = numbers.next().flatten().filter(|_| field.entered.is_some() || field.response.changed()) {
            let line = self.buffer.line(line.clamp(1, self.buffer.line_count()) - 1);
            let text = &self.buffer.text()[line.clone()];
            let within = match numbers.next().flatten() {
                Some(column) => text.chars().take(column.saturating_sub(1)).map(char::len_utf8).sum(),
                None => motion::indentation(text).len(),
            };
            self.buffer.select(Selection::caret(line.start + within));
            self.editor.scroll_to_caret();
        }
        if field.entered.is_some() {
            self.leave_bar();
        }
        field
    }
}
