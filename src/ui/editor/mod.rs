//! The code pane: a text widget that lays out only what is on screen.
//!
//! It edits a [`Buffer`] and knows nothing of files or the engine. What the window wants shown on the code comes in as
//! [`Decorations`], and what the user is doing goes out as a [`Report`]. Places in both are in the build's text.

mod action;
mod bar;
mod cached;
mod colours;
mod completion;
mod costs;
mod help;
mod hover;
mod keyboard;
mod layout;
mod margins;
mod numbers;
mod pads;
mod paint;
mod picker;
mod pointer;
mod scanner;
mod view;

pub use action::EditAction;
pub use costs::{CostBar, Costs};
pub(super) use help::code as coloured_code;
pub(super) use pads::{Pad, on_screen};
pub(super) use paint::severity_colour;

use crate::build::NumberGroup;
use crate::source::{Diagnostic, Place};
use crate::text::Buffer;
use crate::workspace::{Analysis, Link, Tab};
use eframe::egui::{Color32, Id, Rect, Response, Role, Sense, TextureId, Ui, WidgetInfo};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use view::{Reveal, View};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    pub font_size: f32,
    pub wrap: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { font_size: 13.5, wrap: true }
    }
}

impl Settings {
    fn zoom(&mut self, factor: f32) {
        self.font_size = (self.font_size * factor).clamp(6.0, 64.0);
    }
}

/// What to show on the code. Places in other files are passed over.
#[derive(Clone, Copy, Default)]
pub struct Decorations<'a> {
    /// The places refer to its text. Swatches, pads and help come from it too.
    pub build: Option<&'a Arc<Analysis>>,
    pub diagnostics: &'a [Diagnostic],
    pub probe: Option<&'a Place>,
    pub pins: &'a [(Place, Color32)],
    pub muted: &'a [Place],
    /// The step of a trace, and the code that its run never came to.
    pub step: Option<&'a Place>,
    pub unrun: &'a [Place],
    /// Text for the end of each place's line.
    pub values: &'a [(Place, String)],
    /// Most lines will have a value: wrap them early enough to leave room for it.
    pub many_values: bool,
    /// Make room for pictures.
    pub xray: bool,
    pub pictures: &'a [Picture],
    pub costs: Option<&'a Costs>,
    /// The code lies over the picture.
    pub transparent: bool,
}

/// A small picture beside a place's line.
#[derive(Clone, Debug)]
pub struct Picture {
    pub place: Place,
    pub texture: TextureId,
    pub uv: Rect,
    /// Width over height.
    pub aspect: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The primary selection, or the caret as an empty range.
    pub selection: Option<Place>,
    pub visible: Option<Place>,
    /// The literals that are likely to change next: at the caret, under the pointer, or in an open picker.
    pub numbers: Vec<Place>,
    /// A number is being dragged.
    pub dragging: bool,
    /// The gutter was clicked: an empty range where the line's code starts.
    pub mute: Option<Place>,
    /// The place of a picture that was clicked.
    pub picture: Option<Place>,
    pub focused: bool,
}

/// Something that reaches beyond one buffer. Places are in the build's text.
pub(super) enum Navigation {
    GoTo(Place),
    GoBack,
    Rename(Vec<Place>, String),
}

/// What the pane remembers about one buffer.
#[derive(Default)]
pub struct Editor {
    view: View,
    colours: colours::Colours,
    link: Option<Link>,
    queued: Vec<EditAction>,
    wants_focus: bool,
    keyboard: keyboard::Keyboard,
    pointer: pointer::Pointer,
    nudge: Option<numbers::Nudge>,
    picker: Option<picker::Picker>,
    cached_groups: cached::Cached<NumberGroup>,
    cached_assignments: cached::Cached<Place>,
    cached_statement: cached::Cached<Place>,
    bar: bar::Bar,
    completing: Option<completion::Completing>,
    help: help::Help,
    hovered: hover::Hovered,
    pub(super) navigation: Option<Navigation>,
}

/// An editor and all that it works on, for one frame.
struct Pane<'a> {
    editor: &'a mut Editor,
    buffer: &'a mut Buffer,
    settings: &'a mut Settings,
    decorations: &'a Decorations<'a>,
    path: &'a Path,
    section: Option<usize>,
    report: Report,
}

impl Editor {
    /// The same for every buffer, so that the keyboard stays in the code from tab to tab.
    pub fn id() -> Id {
        Id::unique("code")
    }

    /// Done when the pane is next shown.
    pub fn run(&mut self, action: EditAction) {
        self.queued.push(action);
        self.focus();
    }

    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// For when the caret or the text has been changed from outside the pane.
    pub fn scroll_to_caret(&mut self) {
        self.completing = None;
        self.view.reveal = Some(Reveal::Centre);
    }

    /// Where the start of some bytes was last drawn, if it was on screen.
    pub fn rect_of(&self, range: &Range<usize>) -> Option<Rect> {
        self.view.rects(range).next()
    }

    /// Fills the space that is left in `ui`. `buffer` is a copy of the tab's.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        tab: &Tab,
        buffer: &mut Buffer,
        settings: &mut Settings,
        decorations: &Decorations,
    ) -> Report {
        let (path, section) = (tab.document.path(), tab.id.section);
        let mode = if section.is_some() { scanner::Mode::Shader } else { scanner::Mode::of(path) };
        if self.colours.start() != mode {
            self.colours = colours::Colours::new(mode);
        }
        settings.zoom(1.0);
        Pane { editor: self, buffer, settings, decorations, path, section, report: Report::default() }.show(ui)
    }
}

impl Pane<'_> {
    fn show(mut self, ui: &mut Ui) -> Report {
        self.bar(ui);
        let whole = ui.available_rect_before_wrap();
        ui.advance_cursor_after_rect(whole);
        self.editor.view.arrange(ui, whole, self.buffer, self.settings, self.decorations);
        let response = ui.interact(self.editor.view.text, Editor::id(), Sense::click_and_drag());
        if ui.memory(|memory| memory.allows_interaction(ui.layer_id())) && std::mem::take(&mut self.editor.wants_focus)
        {
            response.request_focus();
        }
        self.report.focused = ui.memory(|memory| memory.has_focus(response.id));

        self.pointer(ui, &response, whole);
        self.keyboard(ui);
        self.picker(ui);
        let link = self.link();
        let pictured = self.pictured(&link);
        self.editor.view.settle(self.buffer, &pictured);

        self.paint(ui, whole, &link);
        self.margins(ui, &link);
        self.hover(ui, &response, &link);
        self.describe(ui, &response);
        self.help(ui, &link);

        let selection = self.buffer.selections().primary();
        // A drag changes only what is under the pointer or in the picker.
        let at_caret = self.literal_at(selection.head).filter(|_| !self.report.dragging);
        self.report.numbers.extend(at_caret.iter().chain(&self.picked_ranges()).map(|range| link.place(range)));
        self.report.selection = Some(link.place(&selection.range()));
        self.report.visible = Some(link.place(&self.editor.view.visible()));
        // Last, since a click in it edits the text.
        self.completion(ui, &link);
        self.report
    }

    fn link(&mut self) -> Link {
        let link = Link::new(
            self.editor.link.take(),
            self.decorations.build.map(Arc::as_ref),
            self.path,
            self.section,
            self.buffer,
        );
        self.editor.link.insert(link).clone()
    }

    /// For screen readers, which are given the caret's row.
    fn describe(&mut self, ui: &Ui, response: &Response) {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        response.widget_info(|| WidgetInfo::labeled(Role::MultilineTextInput, true, format!("Code of {name}")));
        let (view, head) = (&self.editor.view, self.buffer.selections().primary().head);
        let row = view.row_showing(head).map_or("", |row| &self.buffer.text()[view.shown(row)]);
        ui.ctx().accesskit_node_builder(response.id, |node| {
            let (line, column) = self.buffer.position();
            node.set_value(row);
            node.set_description(format!("Line {line}, column {column}"));
        });
    }
}
