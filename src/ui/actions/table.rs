//! The actions, and the menus that they stand in.

use super::{Action, Groups};
use crate::asset::camera::Orbit;
use crate::ui::editor::EditAction;
use crate::ui::layout::{Mode, toggle_drawer, toggle_mode};
use crate::ui::panels::{self, Dialog, dock, gallery::Gallery, lesson};
use crate::ui::{Cx, export_dialog, page};
use crate::workspace::{
    BLANK, ClockCommand, PAIR, PageCommand, PictureCommand, ProbeCommand, ProjectCommand, RunCommand, SaveCommand,
    TextCommand, ValueCommand,
};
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
pub static MENUS: LazyLock<[(&str, Groups); 10]> = LazyLock::new(|| {
    let code = |group| EditAction::ALL.iter().filter(|it| it.group() == group).map(|&it| Action::of_code(it)).collect();
    [
        (
            "File",
            vec![
                vec![NEW, NEW_PAIR, OPEN, GALLERY],
                super::project::ON_FILES.into(),
                super::project::ON_SCENE.into(),
                vec![CAPTURE, CAPTURE_ADDRESS, DISCONNECT],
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
                vec![PLAY, SOUND, STEP, STEP_BACK, RESET],
                vec![FRAME_ALL, RESET_CAMERA, WIREFRAME, GRID, FULL_SIZE],
                super::compare::ALL.into(),
                vec![ON_GRASS, STOP, TRY_AGAIN],
            ],
        ),
        ("Motion", [super::motion::menu(), super::audio::groups()].concat()),
        (
            "Probe",
            vec![
                vec![GRAYSCALE, GROW, SHRINK, WATCH],
                vec![PIN, PIN_POINT, UNPIN_POINT],
                vec![XRAY, MUTE, UNMUTE, FIND_NAN],
                vec![super::COST, super::MARK_COLOUR],
            ],
        ),
        ("Trace", super::trace::menu()),
        (
            "View",
            vec![
                vec![PICTURE_ONLY, PICTURE_AND_PANELS, PERFORMANCE],
                super::live::ON_SCREEN.into(),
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
pub const PICTURE_MENU: &[Action] = &[
    PLAY,
    SOUND,
    RESET,
    GRAYSCALE,
    FRAME_ALL,
    RESET_CAMERA,
    WIREFRAME,
    GRID,
    COPY_PICTURE,
    PICTURE_ONLY,
    PICTURE_AND_PANELS,
];

const NEW: Action = Action::new("New shader", "Start from a few lines, or paste a shader of any kind", |cx| {
    cx.send(ProjectCommand::Open(vec![BLANK.into()]))
})
.keys(CTRL, Key::N);
const NEW_PAIR: Action = Action::new("New pair", "Start from a vertex and a fragment shader on a mesh", |cx| {
    cx.send(ProjectCommand::Open(vec![PAIR.into()]))
});
pub const OPEN: Action =
    Action::new("Open…", "Open a shader, a page, a scene or a folder", |cx| cx.state.code.ask_open(cx.workspace))
        .keys(CTRL, Key::O);
pub const GALLERY: Action =
    Action::new("Examples and recent files…", "Choose an example, or a recent project", |cx| {
        cx.state.panels.dialog = Some(Dialog::Gallery(Gallery::new(cx)));
    })
    .keys(CTRL_SHIFT, Key::O);
pub const CAPTURE: Action = Action::new(
    "Capture the page",
    "Run the page in your browser and open what it draws, or capture it again",
    page::capture,
)
.keys(PLAIN, Key::F4);
const CAPTURE_ADDRESS: Action =
    Action::new("Capture another page…", "Give the page's file, or a dev server's address", |cx| {
        cx.send(PageCommand::Disconnect);
        page::ask(cx);
    })
    .keys(SHIFT, Key::F4);
pub const DISCONNECT: Action =
    Action::new("Disconnect", "Close the page's browser. The capture stays", |cx| cx.send(PageCommand::Disconnect));
const SAVE: Action =
    Action::new("Save", "Save this file, and those that controls have changed", |cx| cx.send(SaveCommand::Save))
        .keys(CTRL, Key::S);
const SAVE_ALL: Action = Action::new("Save all", "Save every changed file", |cx| cx.send(SaveCommand::SaveAll));
const SAVE_AS: Action =
    Action::new("Save as…", "Save this file under another name", |cx| cx.send(SaveCommand::SaveAs))
        .keys(CTRL_SHIFT, Key::S);
const EXPORT: Action = Action::new("Export…", "Write a picture, a video, a web page or code for another API", |cx| {
    cx.state.export.open()
})
.keys(CTRL, Key::E);
const COPY_PICTURE: Action =
    Action::new("Copy the picture", "Put the picture on the clipboard, at full size", copy_picture);
const CLOSE_TAB: Action =
    Action::new("Close tab", "Close this file", |cx| cx.send(SaveCommand::Close(None))).keys(CTRL, Key::W);
const QUIT: Action = Action::new("Quit", "Close the window, after asking about unsaved text", |cx| {
    cx.egui.send_viewport_cmd(ViewportCommand::Close);
})
.keys(CTRL, Key::Q);

pub const COMPILE: Action = Action::new("Compile now", "Read the files again, and run the text as it stands", |cx| {
    cx.send(RunCommand::Compile)
})
.keys(CTRL, Key::Enter);
pub const COMPILE_ON_SAVE: Action =
    Action::new("Compile on save only", "Leave the picture alone while you type", |cx| {
        cx.send(RunCommand::CompileOnSave(!cx.workspace.compiles_on_save()))
    })
    .lit(|cx| cx.workspace.compiles_on_save());
const NEXT_PROBLEM: Action =
    Action::new("Next problem", "Go to the next error or warning", panels::problems::go_to_next).keys(PLAIN, Key::F8);

pub const PLAY: Action =
    Action::new("Play or pause", "Start or stop the clock", |cx| cx.send(ClockCommand::TogglePause))
        .keys(PLAIN, Key::F5);
pub const SOUND: Action = Action::new("Sound", "Play or mute the sound shader and the sound file", |cx| {
    cx.send(crate::workspace::PlaybackCommand::ToggleSound)
})
.keys(CTRL, Key::F5)
.lit(|cx| cx.workspace.playback().is_sound_on());
pub const STEP: Action =
    Action::new("Step", "Pause, and go one frame on", |cx| cx.send(ClockCommand::Advance(1.0))).keys(CTRL, Key::Period);
const STEP_BACK: Action =
    Action::new("Step back", "Pause, and put the clock one frame back", |cx| cx.send(ClockCommand::Advance(-1.0)))
        .keys(CTRL, Key::Comma);
pub const RESET: Action =
    Action::new("Reset", "Start the clock again, and clear all feedback", |cx| cx.send(ClockCommand::Reset))
        .keys(SHIFT, Key::F5);
const FRAME_ALL: Action = Action::new("Frame all", "Move the camera to see every mesh", |cx| {
    cx.send(PictureCommand::Orbit(Orbit::framing()))
})
.keys(PLAIN, Key::F6);
const RESET_CAMERA: Action = Action::new("Reset camera", "Go back to the scene's own camera", |cx| {
    cx.send(PictureCommand::Orbit(Orbit::default()))
})
.keys(SHIFT, Key::F6);
const WIREFRAME: Action =
    Action::new("Wireframe", "Draw the meshes' edges", |cx| cx.send(PictureCommand::ToggleWireframe))
        .lit(|cx| cx.workspace.viewpoint().wireframe);
const GRID: Action = Action::new("Grid", "Draw a grid on the ground", |cx| cx.send(PictureCommand::ToggleGrid))
    .lit(|cx| cx.workspace.viewpoint().grid);
const FULL_SIZE: Action = Action::new("Lock full resolution", "Never lower the resolution of a slow shader", |cx| {
    cx.send(PictureCommand::LockScale((cx.workspace.viewpoint().scale != Some(1.0)).then_some(1.0)));
})
.lit(|cx| cx.workspace.viewpoint().scale == Some(1.0));
pub const ON_GRASS: Action =
    Action::new("Put it on the grass field", "Run this pair of shaders on a field of tufts", |cx| {
        cx.send(ValueCommand::ToggleGrass)
    })
    .lit(|cx| cx.workspace.tuning().on_grass);
pub const STOP: Action = Action::new("Stop", "Give up on a slow compile or frame", |cx| cx.send(RunCommand::Stop));
pub const TRY_AGAIN: Action =
    Action::new("Try again", "Run a shader that was stopped", |cx| cx.send(RunCommand::Resume));

pub const GRAYSCALE: Action = Action::new("Grayscale", "Show the value at the caret in black and white", |cx| {
    cx.send(ProbeCommand::Grayscale(!cx.workspace.probing().grayscale))
})
.keys(CTRL, Key::G)
.lit(|cx| cx.workspace.probing().grayscale);
pub const GROW: Action =
    Action::new("Grow the probe", "Probe the next larger expression", |cx| cx.send(ProbeCommand::Grow))
        .keys(ALT_SHIFT, Key::ArrowRight)
        .on_mac(MAC_CTRL_SHIFT);
pub const SHRINK: Action =
    Action::new("Shrink the probe", "Probe the next smaller expression", |cx| cx.send(ProbeCommand::Shrink))
        .keys(ALT_SHIFT, Key::ArrowLeft)
        .on_mac(MAC_CTRL_SHIFT);
const WATCH: Action = Action::new("Watch an expression", "Type any expression, to be read at the caret", |cx| {
    cx.send(ProbeCommand::Grayscale(true));
    dock::go_to(cx, "Probe");
    cx.state.panels.focus = Some(panels::probe::watch_id());
})
.keys(CTRL_SHIFT, Key::W);
pub const PIN: Action = Action::new("Pin the probe", "Keep this value in view as a small live picture", |cx| {
    cx.send(ProbeCommand::TogglePin)
})
.keys(PLAIN, Key::F9)
.lit(|cx| cx.workspace.analysis().is_some_and(|build| cx.workspace.probing().focused_pin(build).is_some()));
const PIN_POINT: Action =
    Action::new("Pin a pixel", "Show each line's value at the pixel under the pointer, or in the middle", |cx| {
        let middle = cx.state.panels.picture_size.map(|side| side / 2);
        cx.send(ProbeCommand::PinPixel { pixel: cx.workspace.viewpoint().hover.unwrap_or(middle), or_vertex: false });
    })
    .keys(SHIFT, Key::F9);
pub const UNPIN_POINT: Action =
    Action::new("Unpin the point", "Stop showing values beside the lines", |cx| cx.send(ProbeCommand::UnpinPoint));
pub const XRAY: Action =
    Action::new("X-ray", "Show a small live picture beside every assignment", |cx| cx.send(ProbeCommand::ToggleXray))
        .keys(PLAIN, Key::F7)
        .lit(|cx| cx.workspace.probing().xray);
const MUTE: Action =
    Action::new("Mute the statement", "Leave this statement out, or put it back, with no edit", |cx| {
        cx.send(ProbeCommand::ToggleMute(None))
    })
    .keys(CTRL_SHIFT, Key::M);
pub const UNMUTE: Action =
    Action::new("Unmute all", "Put every muted statement back", |cx| cx.send(ProbeCommand::UnmuteAll));
pub const FIND_NAN: Action =
    Action::new("Find first NaN", "Go to the step that first makes a NaN", |cx| cx.send(ProbeCommand::FindNan))
        .keys(SHIFT, Key::F8);

pub const PICTURE_ONLY: Action =
    Action::new("Picture only", "Give the whole window to the picture", |cx| toggle_mode(cx, Mode::Picture))
        .keys(PLAIN, Key::F10)
        .lit(|cx| cx.state.mode == Mode::Picture);
const PICTURE_AND_PANELS: Action =
    Action::new("Picture and panels", "Show the sliders and the probe under the picture, with no code", toggle_drawer)
        .keys(SHIFT, Key::F10)
        .lit(|cx| cx.state.mode == Mode::Picture && cx.state.drawer.is_open);
pub const PERFORMANCE: Action =
    Action::new("Performance mode", "Put the code over a full-screen picture", |cx| toggle_mode(cx, Mode::Performance))
        .keys(PLAIN, Key::F11)
        .lit(|cx| cx.state.mode == Mode::Performance);
const GO_CODE: Action =
    Action::new("Go to the code", "Give the keyboard to the code", |cx| cx.state.code.focus()).keys(CTRL, Key::Num1);
const GO_PICTURE: Action = Action::new("Go to the picture", "Give the keyboard to the picture and its shader", |cx| {
    cx.state.panels.focus = Some(panels::picture::id());
})
.keys(CTRL, Key::Num2);
const GO_CONTROLS: Action =
    Action::new("Go to Controls", "Show the sliders", |cx| dock::go_to(cx, "Controls")).keys(CTRL, Key::Num3);
const GO_PROBE: Action =
    Action::new("Go to Probe", "Show the probe's looks and plots", |cx| dock::go_to(cx, "Probe")).keys(CTRL, Key::Num4);
const GO_SCENE: Action = Action::new("Go to Scene", "Show the objects, the passes, the camera and the lights", |cx| {
    dock::go_to(cx, "Scene")
})
.keys(CTRL, Key::Num5);
const GO_GENERATED: Action = Action::new("Generated GLSL…", "Read the shaders as the driver gets them", |cx| {
    cx.state.panels.dialog =
        cx.workspace.analysis().map(|build| Dialog::Generated(panels::generated::Generated::new(build)));
})
.keys(CTRL, Key::Num6);
const NEXT_TAB: Action = Action::new("Next tab", "Show the next file", |cx| cx.send(TextCommand::NextTab(1)))
    .keys(Modifiers::CTRL, Key::Tab);
const PREVIOUS_TAB: Action =
    Action::new("Previous tab", "Show the previous file", |cx| cx.send(TextCommand::NextTab(-1)))
        .keys(MAC_CTRL_SHIFT, Key::Tab);
const LARGER: Action =
    Action::new("Larger interface", "Enlarge the whole window's content", |cx| gui_zoom::zoom_in(cx.egui));
const SMALLER: Action =
    Action::new("Smaller interface", "Shrink the whole window's content", |cx| gui_zoom::zoom_out(cx.egui));
const DARK: Action =
    Action::new("Dark theme", "Light text on dark panels", |cx| cx.state.settings.theme = ThemePreference::Dark)
        .lit(|cx| cx.state.settings.theme == ThemePreference::Dark);
const LIGHT: Action =
    Action::new("Light theme", "Dark text on light panels", |cx| cx.state.settings.theme = ThemePreference::Light)
        .lit(|cx| cx.state.settings.theme == ThemePreference::Light);
const SYSTEM_THEME: Action = Action::new("System theme", "Light or dark, as the desktop is", |cx| {
    cx.state.settings.theme = ThemePreference::System
})
.lit(|cx| cx.state.settings.theme == ThemePreference::System);

pub const LESSON: Action =
    Action::new("Grass lesson", "Make grass sway, in six short steps", lesson::start).keys(PLAIN, Key::F1);
pub const PALETTE: Action = Action::new("All commands…", "Find any command by name, with its shortcut", |cx| {
    cx.state.panels.dialog = Some(Dialog::Palette(Default::default()));
})
.keys(CTRL_SHIFT, Key::P);

/// While an export runs, it shows that instead.
fn copy_picture(cx: &mut Cx) {
    if cx.workspace.exporter().progress().is_some() {
        cx.state.export.open();
    } else if let Some(source) = cx.workspace.export_source() {
        cx.send(export_dialog::copy_picture(source));
    }
}
