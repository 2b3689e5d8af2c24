//! The commands, and the menus that they stand in.

use super::{Command, Groups};
use crate::app::layout::Mode;
use crate::app::panels::{self, Dialog, dock, gallery::Gallery, lesson};
use crate::app::pasting::{BLANK, PAIR};
use crate::app::{App, editor};
use crate::asset::camera::Orbit;
use crate::engine::Point;
use eframe::egui::{Key, Modifiers, ThemePreference, ViewportCommand, gui_zoom};
use std::sync::LazyLock;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
const ALT_SHIFT: Modifiers = Modifiers::ALT.plus(SHIFT);
/// The key marked Control, where [`CTRL`] is Command.
const MAC_CTRL_SHIFT: Modifiers = Modifiers::CTRL.plus(SHIFT);

/// The last is listed in the palette and the docs, but has no menu.
pub static MENUS: LazyLock<[(&str, Groups); 8]> = LazyLock::new(|| {
    let code =
        |group| editor::Action::ALL.iter().filter(|it| it.group() == group).map(|&it| Command::of_code(it)).collect();
    [
        (
            "File",
            vec![
                vec![NEW, NEW_PAIR, OPEN, GALLERY],
                vec![SAVE, SAVE_ALL, SAVE_AS],
                vec![EXPORT, COPY_PICTURE],
                vec![CLOSE_TAB, QUIT],
            ],
        ),
        ("Edit", vec![code("Edit"), code("Find")]),
        ("Code", vec![vec![COMPILE, COMPILE_ON_SAVE, NEXT_PROBLEM], code("Code"), code("Selection")]),
        (
            "Picture",
            vec![
                vec![PLAY, STEP, STEP_BACK, RESET],
                vec![FRAME_ALL, RESET_CAMERA, WIREFRAME, GRID, FULL_SIZE],
                vec![ON_GRASS, STOP, TRY_AGAIN],
            ],
        ),
        (
            "Probe",
            vec![
                vec![GRAYSCALE, GROW, SHRINK, WATCH],
                vec![PIN, PIN_POINT, UNPIN_POINT],
                vec![XRAY, MUTE, UNMUTE, FIND_NAN],
            ],
        ),
        (
            "View",
            vec![
                vec![PICTURE_ONLY, PERFORMANCE],
                vec![GO_CODE, GO_PICTURE, GO_CONTROLS, GO_PROBE, GO_SCENE, GO_GENERATED, NEXT_TAB, PREVIOUS_TAB],
                code("View"),
                vec![LARGER, SMALLER, DARK, LIGHT, SYSTEM_THEME],
            ],
        ),
        ("Help", vec![vec![LESSON, PALETTE]]),
        ("Caret", vec![code("Move")]),
    ]
});

/// For a right click on the picture.
pub const PICTURE_MENU: &[Command] =
    &[PLAY, RESET, GRAYSCALE, FRAME_ALL, RESET_CAMERA, WIREFRAME, GRID, COPY_PICTURE, PICTURE_ONLY];

const NEW: Command = Command::new("New shader", "Start from a few lines, or paste a shader of any kind", |app| {
    app.open(vec![BLANK.into()])
})
.keys(CTRL, Key::N);
const NEW_PAIR: Command =
    Command::new("New pair", "Start from a vertex and a fragment shader on a mesh", |app| app.open(vec![PAIR.into()]));
pub const OPEN: Command =
    Command::new("Open…", "Open a shader, a page, a scene or a folder", |app| app.documents.ask_open())
        .keys(CTRL, Key::O);
pub const GALLERY: Command =
    Command::new("Examples and recent files…", "Choose an example, or a recent project", |app| {
        app.panels.dialog = Some(Dialog::Gallery(Gallery::new(app)));
    })
    .keys(CTRL_SHIFT, Key::O);
const SAVE: Command = Command::new("Save", "Save this file", |app| app.documents.save()).keys(CTRL, Key::S);
const SAVE_ALL: Command = Command::new("Save all", "Save every changed file", |app| app.documents.save_all());
const SAVE_AS: Command = Command::new("Save as…", "Save this file under another name", |app| app.documents.save_as())
    .keys(CTRL_SHIFT, Key::S);
const EXPORT: Command =
    Command::new("Export…", "Write a picture, a film, a web page or code for another API", |app| {
        app.export.get_mut().open()
    })
    .keys(CTRL, Key::E);
const COPY_PICTURE: Command =
    Command::new("Copy the picture", "Put the picture on the clipboard, at full size", App::copy_picture);
const CLOSE_TAB: Command =
    Command::new("Close tab", "Close this file", |app| app.documents.close_tab()).keys(CTRL, Key::W);
const QUIT: Command = Command::new("Quit", "Close the window, after asking about unsaved text", |app| {
    app.context.send_viewport_cmd(ViewportCommand::Close);
})
.keys(CTRL, Key::Q);

pub const COMPILE: Command =
    Command::new("Compile now", "Run the text as it stands", App::rebuild).keys(CTRL, Key::Enter);
pub const COMPILE_ON_SAVE: Command =
    Command::new("Compile on save only", "Leave the picture alone while you type", |app| {
        app.settings.compile_on_save ^= true
    })
    .lit(|app| app.settings.compile_on_save);
const NEXT_PROBLEM: Command =
    Command::new("Next problem", "Go to the next error or warning", App::next_problem).keys(PLAIN, Key::F8);

pub const PLAY: Command =
    Command::new("Play or pause", "Start or stop the clock", |app| app.clock.paused ^= true).keys(PLAIN, Key::F5);
pub const STEP: Command =
    Command::new("Step", "Pause, and go one frame on", |app| app.clock.step(1.0, app.tuning.tempo))
        .keys(CTRL, Key::Period);
const STEP_BACK: Command =
    Command::new("Step back", "Pause, and put the clock one frame back", |app| app.clock.step(-1.0, app.tuning.tempo))
        .keys(CTRL, Key::Comma);
pub const RESET: Command =
    Command::new("Reset", "Start the clock again, and clear all feedback", |app| app.clock.reset(app.tuning.tempo))
        .keys(SHIFT, Key::F5);
const FRAME_ALL: Command =
    Command::new("Frame all", "Move the camera to see every mesh", |app| app.viewpoint.orbit = Orbit::framing())
        .keys(PLAIN, Key::F6);
const RESET_CAMERA: Command =
    Command::new("Reset camera", "Go back to the scene's own camera", |app| app.viewpoint.orbit = Orbit::default())
        .keys(SHIFT, Key::F6);
const WIREFRAME: Command = Command::new("Wireframe", "Draw the meshes' edges", |app| app.viewpoint.wireframe ^= true)
    .lit(|app| app.viewpoint.wireframe);
const GRID: Command =
    Command::new("Grid", "Draw a grid on the ground", |app| app.viewpoint.grid ^= true).lit(|app| app.viewpoint.grid);
const FULL_SIZE: Command = Command::new("Lock full resolution", "Never lower the resolution of a slow shader", |app| {
    app.viewpoint.scale = (app.viewpoint.scale != Some(1.0)).then_some(1.0);
})
.lit(|app| app.viewpoint.scale == Some(1.0));
pub const ON_GRASS: Command =
    Command::new("Put it on the grass field", "Run this pair of shaders on a field of tufts", |app| {
        if app.tuning.on_grass || app.build().is_some_and(|build| build.fits_grass) {
            app.tuning.on_grass ^= true;
            app.viewpoint.orbit = Orbit::default();
            app.rebuild();
        } else {
            app.notify("Only a three.js vertex and fragment pair with no scene can go on the grass field.");
        }
    })
    .lit(|app| app.tuning.on_grass);
pub const STOP: Command = Command::new("Stop", "Give up on a slow compile or frame", |app| {
    app.exchange.cancelled = true;
    app.pipeline.engine().cancel();
});
pub const TRY_AGAIN: Command = Command::new("Try again", "Run a shader that was stopped", App::try_again);

pub const GRAYSCALE: Command = Command::new("Grayscale", "Show the value at the caret in black and white", |app| {
    app.set_grayscale(!app.probing.grayscale)
})
.keys(CTRL, Key::G)
.lit(|app| app.probing.grayscale);
pub const GROW: Command =
    Command::new("Grow the probe", "Probe the next larger expression", |app| app.resize_probe(true))
        .keys(ALT_SHIFT, Key::ArrowRight)
        .on_mac(MAC_CTRL_SHIFT);
pub const SHRINK: Command =
    Command::new("Shrink the probe", "Probe the next smaller expression", |app| app.resize_probe(false))
        .keys(ALT_SHIFT, Key::ArrowLeft)
        .on_mac(MAC_CTRL_SHIFT);
const WATCH: Command = Command::new("Watch an expression", "Type any expression, to be read at the caret", |app| {
    app.set_grayscale(true);
    dock::go_to(app, "Probe");
    app.panels.focus = Some(panels::probe::watch_id());
})
.keys(CTRL_SHIFT, Key::W);
pub const PIN: Command =
    Command::new("Pin the probe", "Keep this value in view as a small live picture", App::pin_probe)
        .keys(PLAIN, Key::F9)
        .lit(|app| app.build().is_some_and(|build| app.probing.focused_pin(&build).is_some()));
const PIN_POINT: Command =
    Command::new("Pin a pixel", "Show each line's value at the pixel under the pointer, or in the middle", |app| {
        app.probing.point = Some(Point::Pixel(app.viewpoint.hover.unwrap_or(app.viewpoint.size.map(|side| side / 2))));
    })
    .keys(SHIFT, Key::F9);
pub const UNPIN_POINT: Command =
    Command::new("Unpin the point", "Stop showing values beside the lines", |app| app.probing.point = None);
pub const XRAY: Command =
    Command::new("X-ray", "Show a small live picture beside every assignment", |app| app.probing.xray ^= true)
        .keys(PLAIN, Key::F7)
        .lit(|app| app.probing.xray);
const MUTE: Command =
    Command::new("Mute the statement", "Leave this statement out, or put it back, with no edit", |app| {
        app.mute(app.report.selection.clone())
    })
    .keys(CTRL_SHIFT, Key::M);
pub const UNMUTE: Command =
    Command::new("Unmute all", "Put every muted statement back", |app| app.probing.muted.clear());
pub const FIND_NAN: Command =
    Command::new("Find first NaN", "Go to the code that first makes a NaN", App::find_nan).keys(SHIFT, Key::F8);

pub const PICTURE_ONLY: Command =
    Command::new("Picture only", "Give the whole window to the picture", |app| app.toggle_mode(Mode::Picture))
        .keys(PLAIN, Key::F10)
        .lit(|app| app.mode == Mode::Picture);
pub const PERFORMANCE: Command = Command::new("Performance mode", "Put the code over a full-screen picture", |app| {
    app.toggle_mode(Mode::Performance)
})
.keys(PLAIN, Key::F11)
.lit(|app| app.mode == Mode::Performance);
const GO_CODE: Command =
    Command::new("Go to the code", "Give the keyboard to the code", |app| app.documents.focus()).keys(CTRL, Key::Num1);
const GO_PICTURE: Command =
    Command::new("Go to the picture", "Give the keyboard to the picture and its shader", |app| {
        app.panels.focus = Some(panels::picture::id());
    })
    .keys(CTRL, Key::Num2);
const GO_CONTROLS: Command =
    Command::new("Go to Controls", "Show the sliders", |app| dock::go_to(app, "Controls")).keys(CTRL, Key::Num3);
const GO_PROBE: Command =
    Command::new("Go to Probe", "Show the probe's looks and plots", |app| dock::go_to(app, "Probe"))
        .keys(CTRL, Key::Num4);
const GO_SCENE: Command =
    Command::new("Go to Scene", "Show the mesh, the count and the textures", |app| dock::go_to(app, "Scene"))
        .keys(CTRL, Key::Num5);
const GO_GENERATED: Command = Command::new("Generated GLSL…", "Read the shaders as the driver gets them", |app| {
    app.panels.dialog = app.build().map(|build| Dialog::Generated(panels::generated::Generated::new(&build)));
})
.keys(CTRL, Key::Num6);
const NEXT_TAB: Command =
    Command::new("Next tab", "Show the next file", |app| app.documents.next_tab(1)).keys(Modifiers::CTRL, Key::Tab);
const PREVIOUS_TAB: Command = Command::new("Previous tab", "Show the previous file", |app| app.documents.next_tab(-1))
    .keys(MAC_CTRL_SHIFT, Key::Tab);
const LARGER: Command =
    Command::new("Larger interface", "Enlarge the whole window's content", |app| gui_zoom::zoom_in(&app.context));
const SMALLER: Command =
    Command::new("Smaller interface", "Shrink the whole window's content", |app| gui_zoom::zoom_out(&app.context));
const DARK: Command =
    Command::new("Dark theme", "Light text on dark panels", |app| app.settings.theme = ThemePreference::Dark)
        .lit(|app| app.settings.theme == ThemePreference::Dark);
const LIGHT: Command =
    Command::new("Light theme", "Dark text on light panels", |app| app.settings.theme = ThemePreference::Light)
        .lit(|app| app.settings.theme == ThemePreference::Light);
const SYSTEM_THEME: Command = Command::new("System theme", "Light or dark, as the desktop is", |app| {
    app.settings.theme = ThemePreference::System
})
.lit(|app| app.settings.theme == ThemePreference::System);

pub const LESSON: Command =
    Command::new("Grass lesson", "Make grass sway, in six short steps", lesson::start).keys(PLAIN, Key::F1);
pub const PALETTE: Command = Command::new("All commands…", "Find any command by name, with its shortcut", |app| {
    app.panels.dialog = Some(Dialog::Palette(Default::default()));
})
.keys(CTRL_SHIFT, Key::P);
