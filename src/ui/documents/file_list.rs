//! The project's files in a dialog: open one by a few letters, make one, or rename one.

use crate::asset::{MODEL_EXTENSIONS, is_texture_by_name};
use crate::dialect::{is_code, partner_names};
use crate::source::{extension, normalize};
use crate::ui::widgets::{select_in_field, usual_answer};
use crate::workspace::{Command, FileCommand, ProjectCommand, TextCommand, Workspace, file_name};
use eframe::egui::{Align, Button, Id, Key, Layout, Modifiers, Response, RichText, ScrollArea, TextEdit, Ui};
use std::path::{Path, PathBuf};

const ROW: f32 = 26.0;

pub enum FileDialog {
    List {
        query: String,
        chosen: usize,
    },
    /// For a new file, or with `from` for an old one.
    Name {
        from: Option<PathBuf>,
        typed: String,
        with_partner: bool,
        is_new: bool,
    },
}

fn within(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/")
}

fn field(ui: &mut Ui, text: &mut String, name: &str, hint: &str) -> Response {
    let field = TextEdit::singleline(text).id(Id::unique(name)).hint_text(hint).desired_width(f32::INFINITY);
    let field = ui.add(field.margin(6)).accessible_name(name);
    if !field.has_focus() && ui.memory(|memory| memory.focused().is_none_or(|id| id == crate::ui::editor::Editor::id()))
    {
        field.request_focus();
    }
    field
}

impl FileDialog {
    pub fn list() -> Self {
        Self::List { query: String::new(), chosen: 0 }
    }

    pub fn new_file(typed: &str) -> Self {
        Self::Name { from: None, typed: typed.into(), with_partner: false, is_new: true }
    }

    pub fn rename(workspace: &Workspace, file: &Path) -> Self {
        let typed = within(&workspace.root().unwrap_or_default(), file);
        Self::Name { from: Some(file.into()), typed, with_partner: true, is_new: true }
    }

    /// Gives what to do as it closes.
    pub fn show(&mut self, ui: &mut Ui, workspace: &Workspace, files: &[PathBuf]) -> Option<Command> {
        ui.set_width(520.0_f32.min(ui.ctx().content_rect().width() - 48.0));
        let root = workspace.root().unwrap_or_default();
        match self {
            Self::List { query, chosen } => match list(ui, workspace, &root, files, query, chosen)? {
                Choice::Done(command) => return Some(command),
                Choice::Next(next) => *self = next,
            },
            Self::Name { from, typed, with_partner, is_new } => {
                if std::mem::take(is_new) {
                    let count = |text: &str| text.chars().count();
                    let start = typed.rfind('/').map_or(0, |slash| slash + 1);
                    let end = typed[start..].find('.').map_or(typed.len(), |dot| start + dot);
                    select_in_field(ui.ctx(), Id::unique("File name"), count(&typed[..start])..count(&typed[..end]));
                    ui.memory_mut(|memory| memory.request_focus(Id::unique("File name")));
                }
                return name(ui, &root, files, from.as_deref(), typed, with_partner);
            }
        }
        ui.ctx().request_repaint();
        None
    }
}

/// Lower is better: the name starts with the query, has it, the path has its words, or has its letters in order.
fn rank(query: &str, path: &str) -> Option<usize> {
    let path = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let mut letters = path.chars();
    let fits = [
        name == query,
        name.starts_with(query),
        name.contains(query),
        query.split_whitespace().all(|word| path.contains(word)),
        query.chars().filter(|it| *it != ' ').all(|wanted| letters.any(|it| it == wanted)),
    ];
    fits.into_iter().position(|fits| fits)
}

fn is_asset(path: &Path) -> bool {
    let kind = extension(path);
    !is_code(path) && (is_texture_by_name(path) || MODEL_EXTENSIONS.contains(&&*kind))
}

fn open(path: &Path) -> Command {
    if is_asset(path) {
        ProjectCommand::Open(vec![path.into()]).into()
    } else {
        TextCommand::ShowFile(path.into()).into()
    }
}

enum Choice {
    Done(Command),
    Next(FileDialog),
}

fn list(
    ui: &mut Ui,
    workspace: &Workspace,
    root: &Path,
    files: &[PathBuf],
    query: &mut String,
    chosen: &mut usize,
) -> Option<Choice> {
    let [up, down, enter, rename] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::F2]
        .map(|key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)));
    let field = field(ui, query, "Find a file", "Type a few letters of a file's name");
    let wanted = query.trim().to_lowercase();
    let is_open = |path: &Path| workspace.files().find(path).is_some();
    let mut found: Vec<_> = files.iter().filter_map(|path| Some((rank(&wanted, &within(root, path))?, path))).collect();
    found.sort_by_cached_key(|(rank, path)| (*rank, !is_code(path), path.components().count(), path.to_path_buf()));
    let from = if field.changed() { 0 } else { *chosen };
    *chosen = (from + down).saturating_sub(up).min(found.len().saturating_sub(1));

    let mut choice = match found.get(*chosen) {
        Some((_, path)) if enter > 0 => Some(Choice::Done(open(path))),
        Some((_, path)) if rename > 0 => Some(Choice::Next(FileDialog::rename(workspace, path))),
        None if enter > 0 => Some(Choice::Next(FileDialog::new_file(query.trim()))),
        _ => None,
    };
    let height = (ui.ctx().content_rect().height() - 220.0).clamp(60.0, 14.0 * ROW);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for (index, (_, path)) in found.iter().enumerate() {
                let size = eframe::egui::vec2(ui.available_width(), ROW);
                let rect = eframe::egui::Rect::from_min_size(ui.cursor().min, size);
                if index == *chosen && (up + down > 0 || field.changed()) {
                    ui.scroll_to_rect(rect, None);
                }
                if !ui.is_rect_visible(rect) {
                    ui.allocate_space(size);
                    continue;
                }
                let is_lit = index == *chosen || ui.rect_contains_pointer(rect);
                let row = |ui: &mut Ui| row(ui, workspace, root, path, index == *chosen, is_lit, is_open(path));
                let shown = ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), row);
                choice = choice.take().or(shown.inner);
            }
            if found.is_empty() {
                ui.weak(if wanted.is_empty() {
                    "This folder has no files yet."
                } else {
                    "No file has these letters. Press Enter to make one."
                });
            }
        });
    });
    ui.horizontal(|ui| {
        if ui.button("New file…").on_hover_text("Make a shader, an include or any other text").clicked() {
            choice = Some(Choice::Next(FileDialog::new_file(if found.is_empty() { query.trim() } else { "" })));
        }
        ui.add(eframe::egui::Label::new(RichText::new(root.display().to_string()).small().weak()).truncate());
    });
    choice
}

/// Laid out from the right.
fn row(
    ui: &mut Ui,
    workspace: &Workspace,
    root: &Path,
    path: &Path,
    is_chosen: bool,
    is_lit: bool,
    is_open: bool,
) -> Option<Choice> {
    let (mut choice, name) = (None, file_name(path));
    ui.spacing_mut().item_spacing.x = 4.0;
    if is_lit {
        let rename = ui.button("Rename").accessible_name(format!("Rename {name}"));
        if rename.on_hover_text("Scenes, includes and imports follow\nF2").clicked() {
            choice = Some(Choice::Next(FileDialog::rename(workspace, path)));
        }
        let runnable = workspace.runnables().iter().find(|it| it.paths.iter().any(|own| own == path));
        if let Some(runnable) = runnable.filter(|it| Some(&it.paths) != workspace.tuning().entry.as_ref())
            && ui.button("Run").on_hover_text("Give it the picture").clicked()
        {
            choice = Some(Choice::Done(ProjectCommand::Choose(runnable.paths.clone()).into()));
        }
    }
    let note = if workspace.files().is_unsaved(path) {
        "unsaved"
    } else if is_open {
        "open"
    } else if is_asset(path) && is_lit {
        "put it on the project"
    } else {
        ""
    };
    let folder = RichText::new(path.parent().map(|folder| within(root, folder)).unwrap_or_default()).small().weak();
    let entry = Button::selectable(is_chosen, (name.as_str(), " ", folder)).shortcut_text(RichText::new(note).small());
    let entry = entry.truncate().min_size((ui.available_width(), ROW).into());
    let entry = ui.with_layout(Layout::top_down_justified(Align::Min), |ui| ui.add(entry)).inner;
    if entry.accessible_name(within(root, path)).clicked() {
        choice = Some(Choice::Done(open(path)));
    }
    choice
}

/// The other half of a pair, and the name that it needs to stay so.
fn partner(from: &Path, to: &Path, files: &[PathBuf]) -> Option<[PathBuf; 2]> {
    let names = partner_names(from).into_iter().zip(partner_names(to));
    names
        .map(|(old, new)| [from.with_file_name(old), to.with_file_name(new)])
        .find(|[old, new]| files.contains(old) && old != new && new != from)
}

fn name(
    ui: &mut Ui,
    root: &Path,
    files: &[PathBuf],
    from: Option<&Path>,
    typed: &mut String,
    with_partner: &mut bool,
) -> Option<Command> {
    let enter = ui.memory(|memory| memory.has_focus(Id::unique("File name")))
        && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
    ui.spacing_mut().item_spacing.y = 8.0;
    ui.strong(from.map_or("New file".into(), |from| format!("Rename {}", file_name(from))));
    field(ui, typed, "File name", "water.frag, or lib/noise.glsl");
    let to = normalize(&root.join(typed.trim().replace('\\', "/")));
    let partner = from.and_then(|from| partner(from, &to, files));
    let is_unchanged = typed.trim().is_empty() || from == Some(&to);
    let trouble = if is_unchanged {
        None
    } else if files.contains(&to) {
        Some("There is a file of that name already.")
    } else if extension(&to).is_empty() || typed.trim().ends_with('/') {
        Some("End the name with its kind, such as .frag, .vert or .glsl.")
    } else {
        None
    };
    match trouble {
        Some(trouble) => ui.colored_label(ui.visuals().warn_fg_color, trouble),
        None if from.is_some() => ui.weak("Scenes, includes and imports that name it are changed to match."),
        None => ui.weak("A name with a / puts it in a folder."),
    };
    if let Some([old, new]) = &partner {
        ui.checkbox(with_partner, format!("And {} to {}", file_name(old), file_name(new)));
    }
    let is_ready = trouble.is_none() && !is_unchanged;
    let clicked = ui.horizontal(|ui| {
        let button = usual_answer(ui, Button::new(if from.is_some() { "Rename" } else { "Create" }));
        let clicked = ui.add_enabled(is_ready, button).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        clicked
    });
    (is_ready && (enter || clicked.inner)).then(|| {
        Command::File(match from {
            Some(from) => FileCommand::Rename { from: from.into(), to, partner: partner.filter(|_| *with_partner) },
            None => FileCommand::Create(to),
        })
    })
}
