//! The dialog's fields.

use crate::export::{FORMATS, Format, Kind, SIDE_LIMIT, SUPERSAMPLE_LIMIT, Settings, Shown, USUAL_SIZE};
use crate::project::{absolute, is_example};
use crate::ui::chooser::Chooser;
use crate::ui::widgets::{joined, typed_path};
use crate::workspace::{ExportSource, Inputs, file_name};
use eframe::egui::{ComboBox, DragValue, Grid, Label, Response, RichText, TextEdit, Ui};
use std::path::PathBuf;

const SIZES: [(&str, [u32; 2]); 5] = [
    ("HD, 1280 × 720", [1280, 720]),
    ("Full HD, 1920 × 1080", [1920, 1080]),
    ("4K, 3840 × 2160", [3840, 2160]),
    ("Square, 1080 × 1080", [1080, 1080]),
    ("Upright, 1080 × 1920", [1080, 1920]),
];
const NUMBER: &str = "-%04d";

#[derive(Clone, PartialEq)]
struct Fields {
    file: String,
    size: [u32; 2],
    /// A still format writes a file for each frame.
    sequence: bool,
    /// In seconds.
    start: f64,
    length: f64,
    rate: f64,
    alpha: bool,
    supersample: u32,
    quality: u8,
}

pub struct Form {
    pub project: Vec<PathBuf>,
    pub format: &'static Format,
    /// Where a file with no folder of its own goes.
    folder: PathBuf,
    fields: Fields,
    /// The clock's loop, as it was when the clip last took its time from it.
    looped: Option<[f64; 2]>,
    chooser: Chooser,
}

impl Form {
    pub fn new(source: &ExportSource) -> Self {
        let folder = match source.build.documents.first().filter(|document| !is_example(document)) {
            Some(document) => absolute(document).with_file_name(""),
            None => directories::UserDirs::new()
                .map(|it| it.picture_dir().unwrap_or(it.home_dir()).into())
                .unwrap_or_default(),
        };
        let format = FORMATS[0];
        let fields = Fields {
            file: format!("{}.{}", crate::export::title(&source.build), format.extensions[0]),
            size: source.build.size().unwrap_or(USUAL_SIZE).map(|side| side.clamp(1, SIDE_LIMIT)),
            sequence: false,
            start: 0.0,
            length: 5.0,
            rate: format.usual_rate,
            alpha: false,
            supersample: 1,
            quality: Settings::QUALITY,
        };
        Self { project: source.paths.clone(), format, folder, fields, looped: None, chooser: Chooser::default() }
    }

    /// A clip is one turn of the clock's loop, until the user gives it another time.
    pub fn follow_loop(&mut self, span: [f64; 2]) {
        if self.looped.replace(span) != Some(span) {
            self.fields.start = span[0];
            self.fields.length = span[1] - span[0];
        }
    }

    fn moves(&self) -> bool {
        matches!(self.format.kind(), Kind::Video | Kind::Sound)
            || (self.format.kind() == Kind::Still && self.fields.sequence)
    }

    pub fn settings(&self, source: &ExportSource) -> Settings {
        let Fields { ref file, size, start, length, rate, alpha, supersample, quality, .. } = self.fields;
        let mut output = self.folder.join(typed_path(file));
        if !self.format.extensions.contains(&&*crate::source::extension(&output)) {
            output.add_extension(self.format.extensions[0]);
        }
        let (first, count) = ((start * rate).round() as u32, (length * rate).round() as u32);
        let still = Settings::new(self.format, output, Inputs { size, ..source.inputs.clone() });
        Settings {
            frames: self.moves().then(|| first..first.saturating_add(count.max(1))),
            rate: if self.moves() { rate } else { still.rate },
            alpha: alpha && self.format.has_alpha,
            supersample,
            quality,
            look: source.look,
            ..still
        }
    }

    /// Tells whether anything was changed.
    pub fn show(&mut self, ui: &mut Ui, source: &ExportSource) -> bool {
        let before = (self.format, self.fields.clone());
        Grid::new("export").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            self.format_rows(ui, source);
            match self.format.kind() {
                Kind::Still | Kind::Video => self.picture_rows(ui, source),
                Kind::Sound => time_row(ui, &mut self.fields, false),
                Kind::Code => {}
            }
            self.file_row(ui);
        });
        ui.weak(match (self.format.kind(), &source.shown) {
            (Kind::Code, _) if self.format.embeds_assets => {
                "One file that plays the scene with your values and camera."
            }
            (Kind::Code, _) => "The shaders as they are now. Their bindings are listed in the file.",
            (Kind::Sound, _) => "The sound shader and the sound file, with your unsaved text and values.",
            (_, Shown::Colour) => "The picture, with your unsaved text, values and camera.",
            (_, Shown::Buffer(_)) => "The buffer that is being shown, at its own size.",
            (_, Shown::Probe(_)) => "The value that is being shown, in place of the colour.",
        });
        if self.format.name != before.0.name && self.fields.rate == before.0.usual_rate {
            self.fields.rate = self.format.usual_rate;
        }
        if (self.format.name, self.fields.sequence) != (before.0.name, before.1.sequence) {
            self.rename(before.0);
        }
        (self.format.name, &self.fields) != (before.0.name, &before.1)
    }

    /// Keeps the file's ending in step with the format.
    fn rename(&mut self, old: &Format) {
        let file = self.fields.file.trim();
        let is_old = |(_, ending): &(&str, &str)| old.extensions.contains(&&*ending.to_lowercase());
        let stem = file.rsplit_once('.').filter(is_old).map_or(file, |(stem, _)| stem).trim_end_matches(NUMBER);
        let number = if self.format.kind() == Kind::Still && self.fields.sequence { NUMBER } else { "" };
        self.fields.file = format!("{stem}{number}.{}", self.format.extensions[0]);
    }

    fn format_rows(&mut self, ui: &mut Ui, source: &ExportSource) {
        let kinds = [
            (Kind::Still, "Picture", "One frame, or a file for each"),
            (Kind::Video, "Video", "A stretch of time, in one file"),
            (Kind::Sound, "Sound", "What the speakers play, with no picture"),
            (Kind::Code, "Code", "To run the shaders somewhere else"),
        ];
        let has_sound = source.build.sound_file().is_some() || source.build.audio().is_some();
        for (kind, title, help) in kinds.into_iter().filter(|(kind, ..)| *kind != Kind::Sound || has_sound) {
            choices(ui, title, help, |ui| {
                for format in FORMATS.iter().filter(|format| format.kind() == kind) {
                    let button = ui.selectable_label(format.name == self.format.name, format.title);
                    if button.on_hover_text(format!("A .{} file", format.extensions[0])).clicked() {
                        self.format = format;
                    }
                }
            });
        }
    }

    fn picture_rows(&mut self, ui: &mut Ui, source: &ExportSource) {
        let (format, moves, fields) = (self.format, self.moves(), &mut self.fields);
        row(ui, "Size", "In pixels", |ui| {
            for (side, name) in fields.size.iter_mut().zip(["Width", "Height"]) {
                named(ui.add(DragValue::new(side).range(1..=SIDE_LIMIT)), name);
            }
            let sizes = ComboBox::from_id_salt("sizes").selected_text("Usual sizes").show_ui(ui, |ui| {
                for (name, size) in [("As in the window", source.inputs.size)].into_iter().chain(SIZES) {
                    ui.selectable_value(&mut fields.size, size, name);
                }
            });
            named(sizes.response, "Usual sizes");
        });
        if format.kind() == Kind::Still {
            choices(ui, "Frames", "One picture, or a numbered file for each frame", |ui| {
                ui.selectable_value(&mut fields.sequence, false, "This moment");
                ui.selectable_value(&mut fields.sequence, true, "A sequence");
            });
        }
        if moves {
            time_row(ui, fields, true);
        }
        if source.shown == Shown::Colour {
            choices(ui, "Smoothing", "Draws so many times as large each way, and averages", |ui| {
                for factor in (0..=SUPERSAMPLE_LIMIT.ilog2()).map(|doublings| 1 << doublings) {
                    let name = if factor == 1 { "Off".into() } else { format!("{factor}×") };
                    ui.selectable_value(&mut fields.supersample, factor, name);
                }
            });
        }
        if format.has_alpha && source.shown == Shown::Colour {
            row(ui, "Alpha", "A black background becomes transparent too", |ui| {
                ui.checkbox(&mut fields.alpha, "Keep transparency");
            });
        }
        if format.is_lossy {
            row(ui, "Quality", "Higher makes a larger file", |ui| {
                named(ui.add(DragValue::new(&mut fields.quality).range(1..=100)), "Quality")
            });
        }
    }

    fn file_row(&mut self, ui: &mut Ui) {
        let now = self.folder.join(typed_path(&self.fields.file));
        let folder = now.parent().unwrap_or(&self.folder).to_owned();
        let label = ui.label("File").on_hover_text(format!("A plain name goes in {}", self.folder.display()));
        ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(&mut self.fields.file).desired_width(220.0)).labelled_by(label.id);
            if ui.button("Choose…").on_hover_text("Pick the folder and the name").clicked() {
                let picker = rfd::FileDialog::new()
                    .add_filter(self.format.title, self.format.extensions)
                    .set_directory(&folder)
                    .set_file_name(file_name(&now));
                self.chooser.open(ui.ctx(), || picker.save_file());
            }
            if let Some(chosen) = self.chooser.chosen() {
                self.fields.file = file_name(&chosen);
                self.folder = chosen.with_file_name("");
            }
        });
        ui.end_row();
        ui.label("");
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(format!("in {}", folder.display())).weak()).truncate());
            self.chooser.excuse(ui);
        });
        ui.end_row();
    }
}

fn time_row(ui: &mut Ui, fields: &mut Fields, has_frames: bool) {
    row(ui, "Time", "The last moment is left out, so one whole period loops cleanly", |ui| {
        let parts = [
            ("from", &mut fields.start, 0.0..=1e6, 0.05, " s", "Start"),
            ("for", &mut fields.length, 0.0..=1e6, 0.05, " s", "Length"),
            ("at", &mut fields.rate, 1.0..=240.0, 1.0, " fps", "Frames a second"),
        ];
        for (word, value, range, speed, unit, name) in parts.into_iter().take(if has_frames { 3 } else { 2 }) {
            ui.weak(word);
            named(ui.add(DragValue::new(value).range(range).speed(speed).suffix(unit)), name);
        }
    });
}

fn row(ui: &mut Ui, label: &str, help: &str, fields: impl FnOnce(&mut Ui)) {
    ui.label(label).on_hover_text(help);
    ui.horizontal(fields);
    ui.end_row();
}

fn choices(ui: &mut Ui, label: &str, help: &str, buttons: impl FnOnce(&mut Ui)) {
    row(ui, label, help, |ui| joined(ui, buttons));
}

/// For screen readers, and as the tooltip.
fn named(field: Response, name: &str) {
    field.accessible_name(name).on_hover_text(name);
}
