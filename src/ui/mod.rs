//! The window. It draws a [`Workspace`], and gives back commands. All that it keeps itself is about looks.
//!
//! Each frame runs the shortcuts, draws the panels, and applies what they sent. It is painted only when something
//! has changed.

mod actions;
mod chooser;
mod cost_bar;
pub mod documents;
pub mod editor;
pub mod export_dialog;
mod icons;
mod key_order;
mod layout;
mod outside;
mod page;
mod panels;
mod settings;
mod textures;
mod theme;
mod widgets;

use crate::build::Options;
use crate::project::state_folder;
use crate::workspace::{
    Builder, Command, ControllerCommand, Epoch, Ports, ProjectCommand, RunCommand, Runtime, ScreenCommand, Workspace,
};
use eframe::egui::{self, Context, Rect, Ui, ViewportBuilder, ViewportCommand};
use layout::Mode;
use parking_lot::Mutex;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What the command line asked for.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Empty means the grass field.
    pub paths: Vec<PathBuf>,
    pub options: Options,
    /// A device to record from the start.
    pub listen: Option<crate::media::Device>,
    pub size: Option<[u32; 2]>,
    /// Give the whole window to the picture.
    pub view_only: bool,
    pub ports: Ports,
    /// Open the second screen, on this monitor if one is named.
    pub second_screen: Option<Option<String>>,
}

const WHAT_TO_INSTALL: &str = if cfg!(target_os = "linux") {
    " (on Debian or Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri libxkbcommon-x11-0). `fescue render` needs no display."
} else if cfg!(windows) {
    ". Install the one from your graphics card's maker."
} else {
    "."
};

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error("cannot find Fescue's own program: {0}")]
    NoBinary(std::io::Error),
    #[error("cannot open a window: {0}\nThe editor needs a display and an OpenGL driver{WHAT_TO_INSTALL}")]
    NoWindow(String),
}

/// Opens the window, and returns when it closes.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    let binary = std::env::current_exe().map_err(WindowError::NoBinary)?;
    let (context, state) = (Context::default(), state_folder());
    // Made first, so that the engine starts and compiles while the window opens.
    let app = App::new(context.clone(), &launch, binary, state.clone());
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).unwrap_or_default();
    let smallest = if launch.view_only { [64.0, 64.0] } else { [640.0, 400.0] };
    let viewport = ViewportBuilder::default().with_app_id("fescue").with_icon(icon).with_title(&app.window.title);
    let size = first_size(&launch, &app.window.state.settings, &context);
    let options = eframe::NativeOptions {
        viewport: viewport
            .with_inner_size(size)
            .with_min_inner_size(size.min(smallest.into()))
            .with_maximized(app.window.state.settings.maximized && app.window.saver.remembers_size),
        persist_window: false,
        persistence_path: Some(state.join("egui.ron")),
        // The picture must reach the screen with the very values that the shader wrote.
        dithering: false,
        ..Default::default()
    };
    let create: eframe::AppCreator = Box::new(|creation| {
        // eframe shows a window after its first frame, which X11 then has to paint again.
        if let (Some(window), true) = (creation.winit_window(), cfg!(target_os = "linux")) {
            window.set_visible(true);
        }
        Ok(Box::new(app))
    });
    eframe::run_native_ext("Fescue", options, Some(context), create).map_err(|error| {
        let error = error.to_string();
        // winit starts with the place in its own source.
        match error.rsplit_once(": ") {
            Some((_, reason)) if error.contains("os error at ") => WindowError::NoWindow(reason.into()),
            _ => WindowError::NoWindow(error),
        }
    })
}

fn first_size(launch: &Launch, settings: &settings::Settings, context: &Context) -> egui::Vec2 {
    launch.size.map_or(settings.window_size, |size| size.map(|side| side as f32 / context.zoom_factor())).into()
}

/// What the window keeps from frame to frame.
struct UiState {
    settings: settings::Settings,
    mode: Mode,
    drawer: layout::Drawer,
    /// Another editor holds the text and the caret.
    is_linked: bool,
    code: documents::CodePane,
    export: export_dialog::ExportDialog,
    /// These start afresh with each project.
    panels: panels::State,
    textures: textures::Textures,
}

/// What a panel is given: the workspace to read, the window's own state, and a way to send commands.
struct Cx<'a> {
    egui: &'a Context,
    workspace: &'a Workspace,
    state: &'a mut UiState,
    commands: Vec<Command>,
}

impl Cx<'_> {
    /// It is applied once the frame has been laid out.
    fn send(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Names the present press of the pointer. All that one press changes is one undo step.
    fn gesture(&self) -> Option<u64> {
        self.egui.input(|input| input.pointer.press_start_time()).map(f64::to_bits)
    }

    /// Says something in the status bar, for a few seconds.
    fn notify(&mut self, text: impl Into<String>) {
        self.send(Command::Notify(Some(text.into())));
    }
}

pub struct App {
    outside: outside::Outside,
    runtime: Arc<Runtime>,
    window: Window,
}

struct Window {
    context: Context,
    state: UiState,
    saver: settings::Saver,
    /// Of the project that the panels' state belongs to.
    epoch: Epoch,
    title: String,
    /// While the picture moves, a frame that comes early is shown no sooner than this.
    not_before: Arc<Mutex<Option<Instant>>>,
}

impl App {
    /// `binary` runs the engine. Settings and unsaved text are kept in `state`.
    pub fn new(context: Context, launch: &Launch, binary: PathBuf, state: PathBuf) -> Self {
        let not_before = Arc::<Mutex<Option<Instant>>>::default();
        let (waking, earliest) = (context.clone(), not_before.clone());
        let wake = move |can_wait: Duration| {
            let early = earliest.lock().map(|moment| moment.saturating_duration_since(Instant::now()));
            // With no delay at all, egui would paint twice.
            waking.request_repaint_after(can_wait.max(early.unwrap_or_default()).max(Duration::from_nanos(1)));
        };
        let workspace = Workspace::new(&state, binary.clone());
        let settings: settings::Settings = workspace.state_folder().settings();
        let runtime = Arc::new(Runtime::start(workspace, Builder::default(), binary, wake.clone()));
        let state_folder = state;

        theme::install(&context);
        context.add_plugin(key_order::KeyOrder::default());
        context.set_theme(settings.theme);
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            options.zoom_factor = settings.zoom.clamp(0.5, 3.0);
            options.quit_shortcuts.clear();
        });
        let mut state = UiState {
            mode: if launch.view_only { Mode::Picture } else { Mode::Editor },
            drawer: Default::default(),
            is_linked: false,
            code: documents::CodePane::new(settings.editor),
            export: Default::default(),
            panels: Default::default(),
            textures: Default::default(),
            settings,
        };
        let whole = Rect::from_min_size(egui::Pos2::ZERO, first_size(launch, &state.settings, &context));
        let size = panels::picture::size_in_pixels(layout::Areas::new(&state, whole).picture, 1.0);
        state.panels.picture_size = size;
        let saver = settings::Saver::new(&state.settings, launch.size.is_none() && !launch.view_only);
        let mut window = Window { context, state, saver, epoch: Epoch::default(), title: String::new(), not_before };
        runtime.with(|workspace| {
            let paths = if launch.paths.is_empty() { vec!["example:grass".into()] } else { launch.paths.clone() };
            workspace.apply(RunCommand::CompileOnSave(window.state.settings.compile_on_save));
            workspace.apply(crate::workspace::AudioCommand::Record(launch.listen.clone()));
            workspace.apply(ProjectCommand::Launch(paths, launch.options.clone().into()));
            workspace.apply(ControllerCommand::Midi(launch.ports.midi));
            workspace.apply(ControllerCommand::Osc(launch.ports.osc));
            if let Some(monitor) = launch.second_screen.clone() {
                workspace.apply(ScreenCommand::Open { monitor, editor: None });
            }
            window.title = title(workspace);
            window.present(workspace);
        });
        let outside = outside::Outside::new(&runtime, &state_folder, launch.view_only, wake);
        Self { outside, runtime, window }
    }

    /// The engine's process, while there is one.
    pub fn engine_process(&self) -> Option<u32> {
        self.runtime.engine_process()
    }

    /// The text of the tab in front, as the user sees it.
    pub fn text(&self) -> Option<Arc<str>> {
        self.runtime.with(|workspace| workspace.documents().active().map(|tab| tab.buffer.text().clone()))
    }
}

fn title(workspace: &Workspace) -> String {
    let mark = if workspace.is_unsaved() { "• " } else { "" };
    format!("{mark}{} - Fescue", widgets::project_name(&workspace.tuning().paths))
}

impl Window {
    fn frame(&mut self, workspace: &mut Workspace, ui: &mut Ui) {
        let had_quit = workspace.has_quit();
        for action in actions::take_shortcuts(&self.context) {
            self.pass(workspace, |cx| action.run(cx));
        }
        self.pass(workspace, panels::take_files_and_pastes);
        if let Some((picture, frame)) = workspace.take_picture().zip(workspace.output().frame.as_ref()) {
            let is_exact = frame.scale >= 1.0 && !matches!(frame.show, crate::workspace::Show::Buffer(_));
            // A scene with a size of its own is scaled to fit.
            let is_exact = is_exact && workspace.fixed_size().is_none();
            self.state.textures.set_picture(&self.context, picture, is_exact);
        }
        self.context.set_theme(self.state.settings.theme);
        self.pass(workspace, |cx| layout::show(cx, ui));
        self.state.textures.drop_unused();
        self.present(workspace);

        if workspace.has_quit() && !had_quit {
            self.context.send_viewport_cmd(ViewportCommand::Close);
        }
        let title = title(workspace);
        if title != self.title {
            self.context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        if let Err(error) = self.saver.save_later(&self.context, &mut self.state, workspace) {
            workspace.apply(Command::Notify(Some(error.to_string())));
        }
    }

    /// Lets `work` read the workspace, and then applies the commands that it sent.
    fn pass(&mut self, workspace: &mut Workspace, work: impl FnOnce(&mut Cx)) {
        let mut cx = Cx { egui: &self.context, workspace, state: &mut self.state, commands: Vec::new() };
        work(&mut cx);
        for command in cx.commands {
            // What these change shows in a new picture, which will wake the window.
            if !matches!(command, Command::Edit(_) | Command::Picture(_)) {
                self.context.request_repaint();
            }
            workspace.apply(command);
        }
        if self.epoch != workspace.epoch() {
            self.epoch = workspace.epoch();
            self.state.panels = panels::State { picture_size: self.state.panels.picture_size, ..Default::default() };
            self.state.textures = Default::default();
        }
    }

    fn present(&mut self, workspace: &mut Workspace) {
        workspace.apply(Command::Present(panels::presentation(&self.context, &mut self.state)));
        *self.not_before.lock() = workspace.clock().next_tick();
    }

    fn guard_closing(&mut self, workspace: &mut Workspace) {
        workspace.apply(ProjectCommand::Quit);
        if !workspace.has_quit() {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            // The question cannot be answered in a minimised window.
            self.context.send_viewport_cmd(ViewportCommand::Minimized(false));
            if workspace.exporter().progress().is_some() {
                self.state.export.open();
            }
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        if context.input(|input| input.viewport().close_requested()) {
            self.runtime.with(|workspace| self.window.guard_closing(workspace));
        }
        // A hidden window gets no frame.
        if panels::is_hidden(context) {
            self.runtime.with(|workspace| self.window.present(workspace));
            self.outside.follow(&self.runtime, &mut self.window.state, context);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.runtime.with(|workspace| self.window.frame(workspace, ui));
        self.outside.follow(&self.runtime, &mut self.window.state, ui.ctx());
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        let Window { saver, state, .. } = &mut self.window;
        if let Err(error) = self.runtime.with(|workspace| saver.save(&state.settings, workspace)) {
            tracing::warn!(%error);
        }
    }

    /// The code's background: it is the largest area, and clearing is cheaper than filling.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.extreme_bg_color.to_normalized_gamma_f32()
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}
