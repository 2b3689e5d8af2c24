//! The web page behind a project: capturing it, and keeping it in step with the editor while its browser is open.
//!
//! This is only the state. [`PageOrder`]s go out to the threads of [`Browsers`], and [`PageReport`]s come back.

mod browser;
mod folder;
mod mirror;
mod offer;

pub(super) use browser::Browsers;
pub use offer::{Offer, OfferKind};

use super::{PlanEntry, Tuning};
use crate::capture::{self, Captured};
use crate::plan::Plan;
use crate::project::absolute;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub enum PageCommand {
    /// Starts a browser, in place of any that is open.
    Capture(Box<CaptureRequest>),
    /// From the browser that is open, as the page now stands.
    CaptureAgain,
    /// Gives up a capture that is under way. A browser that was open before it stays so.
    Cancel,
    /// Closes the browser, and gives up any capture that is under way.
    Disconnect,
    DismissFailure,
}

#[derive(Clone, Debug)]
pub struct CaptureRequest {
    /// A server's address, or a file or a folder from `root`.
    pub address: String,
    pub root: PathBuf,
    /// `None` chooses a place in the project.
    pub folder: Option<PathBuf>,
    pub wait: Option<Duration>,
    pub options: capture::Options,
    pub stays_open: bool,
}

/// Tells a browser from those before it, whose reports may still come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BrowserId(u64);

pub enum PageOrder {
    Open { browser: BrowserId, request: Box<CaptureRequest>, state_folder: PathBuf },
    Capture,
    CancelCapture,
    Show(Box<Edits>),
    Close,
}

/// What the page should show in place of its own shaders and values.
#[derive(Clone)]
pub struct Edits {
    pub entry: Arc<PlanEntry>,
    /// By their controls' names.
    pub values: BTreeMap<String, Vec<f64>>,
}

pub enum PageReport {
    Busy(Activity),
    /// This share of the capture that is under way.
    Recorded(f32),
    Captured(Captured),
    /// The browser stays open. With the reason, unless the user cancelled it.
    NotCaptured(Option<String>),
    /// With the reason, if the page did not take all of the last edits.
    Shown(Option<String>),
    /// The browser is gone. With the reason, if that is a failure.
    Ended(Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Loading,
    Capturing,
    Idle,
}

/// A browser that is open.
pub struct Connection {
    browser: BrowserId,
    pub address: String,
    pub activity: Activity,
    /// While it is capturing: how much has been recorded, from 0 to 1.
    pub progress: f32,
    /// Why the page does not show the edits.
    pub refusal: Option<String>,
    /// It was open before the capture that is under way, if any.
    pub is_established: bool,
    /// The scene of its latest capture.
    scene: Option<PathBuf>,
    shown: Option<Edits>,
}

impl Connection {
    pub fn has_captured(&self) -> bool {
        self.scene.is_some()
    }
}

/// For the status bar.
pub(super) fn summary(captured: &Captured) -> String {
    let draws = captured.draws();
    let notes = if captured.notes.is_empty() { "" } else { " Problems lists what could not be taken." };
    format!("Captured {draws}.{notes}")
}

#[derive(Default)]
pub struct PageState {
    connection: Option<Connection>,
    failure: Option<String>,
    last_browser: BrowserId,
    /// The first version of the files that holds the latest capture.
    captured_version: u64,
    /// No sound build has read that capture yet.
    has_new_defaults: bool,
    orders: Vec<PageOrder>,
}

impl PageState {
    pub fn connection(&self) -> Option<&Connection> {
        self.connection.as_ref()
    }

    /// Why the last capture failed, or its browser ended.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub(super) fn apply(&mut self, command: PageCommand, state_folder: &Path) {
        self.failure = None;
        match command {
            PageCommand::Capture(request) => {
                self.close();
                self.last_browser.0 += 1;
                self.connection = Some(Connection {
                    browser: self.last_browser,
                    address: request.address.clone(),
                    activity: Activity::Loading,
                    progress: 0.0,
                    refusal: None,
                    is_established: false,
                    scene: None,
                    shown: None,
                });
                let state_folder = state_folder.to_owned();
                self.orders.push(PageOrder::Open { browser: self.last_browser, request, state_folder });
            }
            PageCommand::CaptureAgain => {
                if let Some(connection) = self.connection.as_mut().filter(|it| it.activity == Activity::Idle) {
                    connection.activity = Activity::Capturing;
                    connection.progress = 0.0;
                    connection.is_established = true;
                    self.orders.push(PageOrder::Capture);
                }
            }
            PageCommand::Cancel if self.connection.as_ref().is_some_and(|it| it.is_established) => {
                self.orders.push(PageOrder::CancelCapture);
            }
            PageCommand::Cancel | PageCommand::Disconnect => self.close(),
            PageCommand::DismissFailure => {}
        }
    }

    /// For when the project is left.
    pub(super) fn leave(&mut self) {
        self.close();
        self.failure = None;
        self.has_new_defaults = false;
    }

    fn close(&mut self) {
        if self.connection.take().is_some() {
            self.orders.push(PageOrder::Close);
        }
    }

    /// Gives a capture that is to be opened.
    pub(super) fn take_report(&mut self, browser: BrowserId, report: PageReport) -> Option<Captured> {
        let connection = self.connection.as_mut().filter(|it| it.browser == browser)?;
        match report {
            PageReport::Busy(activity) => connection.activity = activity,
            PageReport::Recorded(share) => connection.progress = share,
            PageReport::Captured(captured) => {
                connection.activity = Activity::Idle;
                connection.scene = Some(captured.scene.clone());
                connection.refusal = None;
                connection.shown = None;
                return Some(captured);
            }
            PageReport::NotCaptured(reason) => {
                connection.activity = Activity::Idle;
                self.failure = reason;
            }
            PageReport::Shown(refusal) => connection.refusal = refusal,
            PageReport::Ended(failure) => {
                self.close();
                self.failure = failure.or(self.failure.take());
            }
        }
        None
    }

    /// For a capture that has been written, and is in the files from this version on.
    pub(super) fn await_version(&mut self, version: u64) {
        self.captured_version = version;
        self.has_new_defaults = true;
    }

    /// Whether a uniform's new default may be a capture's doing. The watcher can see its files before its report comes.
    pub(super) fn is_renewing(&self) -> bool {
        self.has_new_defaults || self.connection.as_ref().is_some_and(|it| it.activity == Activity::Capturing)
    }

    pub(super) fn follow_plan(&mut self, entry: &PlanEntry) {
        if self.has_new_defaults && entry.analysis.source.version >= self.captured_version && entry.is_sound() {
            self.has_new_defaults = false;
        }
    }

    /// Whether the plan has a draw with a loop guard that the page has not been given as it now is.
    pub(super) fn lacks_guarded_draw_of(&self, plan: &Plan) -> bool {
        let shown = self.connection.as_ref().and_then(|it| it.shown.as_ref()?.entry.prepared.as_ref());
        let mut guarded = plan.draws().filter(|(_, draw)| !draw.shaders.colour.resources.guarded.is_empty());
        guarded.any(|(id, draw)| shown.and_then(|it| it.plan.passes.get(id.pass)?.draws.get(id.draw)) != Some(draw))
    }

    /// `safe` is the newest plan whose code the page may be given.
    pub(super) fn take_orders(&mut self, safe: Option<&Arc<PlanEntry>>, tuning: &Tuning) -> Vec<PageOrder> {
        if let Some(connection) = self.connection.as_mut().filter(|it| it.activity != Activity::Capturing)
            && let Some(entry) = safe.or(connection.shown.as_ref().map(|shown| &shown.entry))
            && entry.analysis.source.version >= self.captured_version
            && connection.scene.is_some()
            && entry.analysis.scene.as_deref().map(absolute) == connection.scene
        {
            let edits = Edits { entry: entry.clone(), values: tuning.untied().collect() };
            let is_same = |shown: &Edits| Arc::ptr_eq(&shown.entry, entry) && shown.values == edits.values;
            if !connection.shown.as_ref().is_some_and(is_same) {
                self.orders.push(PageOrder::Show(edits.clone().into()));
                connection.shown = Some(edits);
            }
        }
        std::mem::take(&mut self.orders)
    }
}
