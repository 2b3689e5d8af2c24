//! The window's dialog, with its real child process.

use super::*;
use crate::support::{BINARY, assert_colour};
use eframe::egui::{ColorImage, OutputCommand};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use fescue::build::{Build, Options, Subject};
use fescue::engine::{Inputs, Look};
use fescue::export::Shown;
use fescue::project::Overlay;
use fescue::ui::export_dialog::ExportDialog;
use fescue::workspace::{ExportSource, Exporter};
use std::sync::Arc;
use std::time::{Duration, Instant};

const TUNED: &str = "uniform float time, level;\nvoid main() { gl_FragColor = vec4(time, level, 0.75, 1.0); }\n";

struct Dialog {
    harness: Harness<'static, Exporter>,
    copied: Option<ColorImage>,
}

impl Dialog {
    /// The file on disk is the clock, and `unsaved` is what the editor holds.
    fn open(folder: &Folder, unsaved: &str, shown: Shown) -> Self {
        let (paths, mut files) = (vec![folder.write("a.frag", CLOCK)], Overlay::default());
        files.insert(&paths[0], unsaved);
        let (options, mut inputs) = (Options::default(), Inputs::at_time([64, 32], 0.25, 60.0));
        inputs.values.insert("level".into(), vec![0.5]);
        let build = Arc::new(Build::new(&paths, &options, &files));
        let source = ExportSource { build, paths, options, inputs, shown, look: Look::default(), muted: Vec::new() };
        let mut dialog = ExportDialog::default();
        dialog.open();
        let show = move |ui: &mut eframe::egui::Ui, exporter: &mut Exporter| {
            dialog.follow(ui.ctx(), exporter);
            if let Some(command) = dialog.show(ui.ctx(), exporter, || Some(source.clone())) {
                exporter.apply(command);
            }
        };
        Self {
            harness: Harness::builder().with_size([800.0, 600.0]).build_ui_state(show, Exporter::new(BINARY.into())),
            copied: None,
        }
    }

    fn click(&mut self, label: &str) {
        self.harness.run_steps(3);
        self.harness.get_by_role_and_label(eframe::egui::accesskit::Role::Button, label).click_accesskit();
        self.harness.step();
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            // Only a guard against a hang: a loaded machine may be very slow.
            assert!(start.elapsed() < Duration::from_secs(600), "{:?}", self.harness);
            std::thread::sleep(Duration::from_millis(10));
            self.harness.step();
            for command in &self.harness.output().platform_output.commands {
                if let OutputCommand::CopyImage(picture) = command {
                    self.copied = Some(picture.clone());
                }
            }
        }
    }

    #[track_caller]
    fn until_says(&mut self, text: &str) {
        self.until(|dialog| dialog.harness.query_all_by_label_contains(text).next().is_some());
    }
}

#[test]
fn it_exports_unsaved_text_and_values_and_asks_before_replacing() {
    let folder = Folder::with(&[("a.png", "old")]);
    let mut dialog = Dialog::open(&folder, TUNED, Shown::Colour);
    dialog.click("Export");
    dialog.until_says("exists already");
    assert_eq!(read(&folder, "a.png"), b"old");
    dialog.click("Replace");
    dialog.until_says("Exported");
    assert_colour(&open(&folder, "a.png"), 63, 31, &[0.25, 0.5, 0.75]);

    dialog.click("WGSL");
    dialog.click("Export");
    dialog.until_says("a.wgsl");
    assert!(String::from_utf8_lossy(&read(&folder, "a.wgsl")).contains("level: f32 = 0.5"));
}

#[test]
fn it_copies_the_probe_that_is_shown() {
    let folder = Folder::with(&[]);
    let shader =
        "uniform float level;\nvoid main() { float part = level * 0.4; gl_FragColor = vec4(1.0, part, 0.0, 1.0); }";
    let part = Subject::Variable(fescue::plan::Stage::Fragment, "part".into());
    let mut dialog = Dialog::open(&folder, shader, Shown::Probe(part.into()));
    dialog.click("Copy to the clipboard");
    dialog.until(|dialog| dialog.copied.is_some());
    let copied = dialog.copied.unwrap();
    assert_eq!((copied.resolution(), copied[(0, 0)].to_array()), ([1280, 720], [51, 51, 51, 255]));
    assert_eq!(listing(&folder), ["a.frag"]);
}

#[test]
fn a_cancelled_or_crashed_export_leaves_nothing() {
    let folder = Folder::with(&[]);
    let mut dialog = Dialog::open(&folder, &SLOW.replace("300", "20000"), Shown::Colour);
    dialog.click("GIF");
    dialog.click("Export");
    dialog.until(|_| listing(&folder).len() == 2);
    dialog.click("Cancel");
    dialog.until_says("was cancelled");
    assert_eq!(listing(&folder), ["a.frag"]);

    #[cfg(unix)]
    {
        dialog.click("Export");
        dialog.until(|_| listing(&folder).len() == 2);
        // The unfinished file is named after the process that the dialog started.
        let process = listing(&folder)[0].split('-').nth(1).unwrap().to_owned();
        std::process::Command::new("sh").args(["-c", &format!("kill -KILL {process}")]).status().unwrap();
        dialog.until_says("The export failed");
        assert_eq!(listing(&folder), ["a.frag"]);
    }
}

#[test]
fn a_fault_is_shown_at_its_line() {
    let folder = Folder::with(&[]);
    let mut dialog = Dialog::open(&folder, "void main() {\n  gl_FragColor = vec3(1.0);\n}", Shown::Colour);
    dialog.click("Export");
    dialog.until_says("a.frag:2:");
    assert_eq!(listing(&folder), ["a.frag"]);
}
