//! The window: a file for each panel, and one table of commands. It makes no GL call.
//!
//! Each frame takes the pipeline's news, draws the panels, and then tells the pipeline what is
//! wanted now. The window is painted only when something has changed.

mod anchor;
mod assets;
mod chooser;
mod clock;
mod commands;
pub mod documents;
mod dropped;
pub mod editor;
mod exchange;
pub mod export_dialog;
mod exporting;
mod feed;
mod hunt;
mod icons;
mod layout;
mod memory;
mod panels;
mod pasting;
mod pipeline;
mod pointing;
mod probing;
mod saved_as;
mod session;
mod theme;
mod widgets;

use crate::build::{Build, Options};
use crate::project::state_folder;
use eframe::egui::{self, Context, Rect, Ui, ViewportBuilder};
use layout::Mode;
use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// What the command line asked for.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// Empty means the grass field.
    pub paths: Vec<PathBuf>,
    pub options: Options,
    pub size: Option<[u32; 2]>,
    /// Give the whole window to the picture.
    pub view_only: bool,
}

/// Opens the window, and returns when it closes.
pub fn run(launch: Launch) -> Result<(), String> {
    let binary = std::env::current_exe().map_err(|error| format!("cannot find Fescue's own program: {error}"))?;
    // Made first, so that the engine starts and compiles while the window opens.
    let app = App::new(Context::default(), &launch, binary, state_folder());
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png")).unwrap_or_default();
    let smallest = if launch.view_only { [64.0, 64.0] } else { [640.0, 400.0] };
    let viewport = ViewportBuilder::default().with_app_id("fescue").with_icon(icon).with_title(&app.session.title);
    let size = app.first_size(&launch);
    let options = eframe::NativeOptions {
        viewport: viewport
            .with_inner_size(size)
            .with_min_inner_size(size.min(smallest.into()))
            .with_maximized(app.settings.maximized && app.remembers_size),
        persist_window: false,
        persistence_path: Some(app.memory.0.join("egui.ron")),
        // The picture must reach the screen with the very values that the shader wrote.
        dithering: false,
        ..Default::default()
    };
    let context = app.context.clone();
    let create: eframe::AppCreator = Box::new(|creation| {
        // eframe shows a window after its first frame, which X11 then has to paint again.
        if let Some(window) = creation.winit_window().filter(|_| cfg!(target_os = "linux")) {
            window.set_visible(true);
        }
        Ok(Box::new(app))
    });
    eframe::run_native_ext("Fescue", options, Some(context), create).map_err(|error| {
        // winit starts with the place in its own source.
        let error = error.to_string();
        let reason = error.rsplit(": ").next().filter(|_| error.contains("os error at ")).unwrap_or(&error);
        format!(
            "cannot open a window: {reason}\nThe editor needs a display and an OpenGL driver (on Debian or Ubuntu: \
             apt install libegl1 libgl1 libgl1-mesa-dri libxkbcommon-x11-0). `fescue render` needs no display."
        )
    })
}

pub struct App {
    context: Context,
    memory: memory::Memory,
    settings: memory::Settings,
    tuning: memory::Tuning,
    session: session::Session,
    documents: documents::Documents,
    pipeline: pipeline::Pipeline,
    exchange: exchange::Exchange,
    /// The newest result of the pipeline.
    built: Option<Arc<pipeline::Built>>,
    /// While text is compiled only on save: a build of it as it stands, for the code widget's help.
    draft: Option<(u64, Arc<Build>)>,
    feed: feed::Feed,
    clock: clock::Clock,
    probing: probing::Probing,
    viewpoint: panels::picture::Viewpoint,
    /// What the code widget last said of the caret and the view, in the newest build's text.
    report: editor::Report,
    panels: panels::State,
    /// It asks for a snapshot of the rest while it is being shown.
    export: RefCell<export_dialog::ExportDialog>,
    /// Keys that came after a shortcut, in the same frame.
    waiting_keys: Vec<egui::Event>,
    mode: Mode,
    /// Not when the command line chose the size.
    remembers_size: bool,
    notice: Option<(String, Instant)>,
}

impl App {
    /// `binary` runs the engine. Settings and unsaved text are kept in `state`.
    pub fn new(context: Context, launch: &Launch, binary: PathBuf, state: PathBuf) -> Self {
        let exchange = exchange::Exchange::default();
        let pipeline = pipeline::Pipeline::start(binary.clone(), exchange.waker(context.clone()));
        let mut documents = documents::Documents::new(&state);
        let memory = memory::Memory(state);
        let settings = memory.settings();
        documents.settings = settings.editor;

        theme::install(&context);
        context.set_theme(settings.theme);
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            options.zoom_factor = settings.zoom.clamp(0.5, 3.0);
            options.quit_shortcuts.clear();
        });
        let mut app = Self {
            session: session::Session::new(&settings),
            mode: if launch.view_only { Mode::Picture } else { Mode::Editor },
            remembers_size: launch.size.is_none() && !launch.view_only,
            tuning: Default::default(),
            built: None,
            feed: Default::default(),
            clock: Default::default(),
            probing: Default::default(),
            viewpoint: Default::default(),
            report: Default::default(),
            panels: Default::default(),
            export: export_dialog::ExportDialog::new(binary).into(),
            draft: None,
            waiting_keys: Vec::new(),
            notice: None,
            context,
            memory,
            settings,
            documents,
            pipeline,
            exchange,
        };
        let grass = [PathBuf::from("example:grass")];
        app.switch_to(if launch.paths.is_empty() { &grass } else { &launch.paths }, launch.options.clone());
        let window = Rect::from_min_size(egui::Pos2::ZERO, app.first_size(launch));
        app.viewpoint.size = panels::picture::size_in_pixels(layout::Areas::new(&app, window).picture, 1.0);
        app.send();
        app
    }

    fn first_size(&self, launch: &Launch) -> egui::Vec2 {
        launch
            .size
            .map_or(self.settings.window_size, |size| size.map(|side| side as f32 / self.context.zoom_factor()))
            .into()
    }

    /// Says something in the status bar, for a few seconds.
    fn notify(&mut self, text: impl Into<String>) {
        self.notice = Some((text.into(), Instant::now()));
    }

    /// The engine's process, while there is one.
    pub fn engine_process(&self) -> Option<u32> {
        self.pipeline.engine().process_id()
    }

    /// The text of the tab in front, as the user sees it.
    pub fn text(&self) -> Option<&str> {
        self.documents.active().map(|document| &**document.buffer.text())
    }
}

impl eframe::App for App {
    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.receive();
        self.guard_closing();
        if self.is_hidden() {
            self.send();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        commands::follow_keys(self);
        dropped::accept(self);
        pasting::accept(self);
        self.context.set_theme(self.settings.theme);
        layout::show(self, ui);
        self.follow_documents();
        self.send();
        self.remember_later();
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.remember();
    }

    /// The code's background: it is the largest area, and clearing is cheaper than filling.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.extreme_bg_color.to_normalized_gamma_f32()
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}
