//! The window's side. Orders are applied on the link's own thread, so no window frame comes between a key and its build.

use super::socket::{self, Inbox};
use super::{LineValues, Opening, Order, RELEASE, Report};
use crate::project::absolute;
use crate::source::LineIndex;
use crate::workspace::{Command, EditorCommand, ProjectCommand, Runtime, ValueCommand, Workspace};
use interprocess::local_socket::Stream;
use interprocess::local_socket::prelude::*;
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// Values that change in every frame are sent no oftener than this.
const VALUES_EVERY: Duration = Duration::from_millis(200);
/// An order that changes the picture brings a frame, which wakes the window. To paint before then would only delay that.
const NEWS_CAN_WAIT: Duration = Duration::from_millis(80);

/// Dropping it stops the listening, and lets go of the runtime.
pub struct Host {
    shared: Arc<Shared>,
    entry: PathBuf,
}

struct Shared {
    /// Taken before the workspace's lock. `None` once the window has closed.
    state: Mutex<Option<State>>,
    wake: Box<dyn Fn(Duration) + Send + Sync>,
}

struct State {
    runtime: Arc<Runtime>,
    editor: Option<Editor>,
}

struct Editor {
    /// Of its connection.
    number: u64,
    reports: Sender<Report>,
    /// Of each text that it has lent.
    versions: BTreeMap<PathBuf, i32>,
    /// What it points at before the project's first build.
    held: Vec<EditorCommand>,
    /// The files that it has been asked to open.
    asked_for: BTreeSet<PathBuf>,
    values: LineValues,
    values_due: Instant,
}

impl Host {
    /// `wake` is called, on other threads, with how long something new can wait to be shown.
    pub fn listen(
        runtime: Arc<Runtime>,
        state_folder: &Path,
        wake: impl Fn(Duration) + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let others = socket::entries(state_folder);
        let (listener, entry) = socket::listen(state_folder)?;
        // A window that is stopped could keep a caller waiting.
        let sweep = move || others.iter().for_each(|entry| drop(socket::connect_or_remove(entry)));
        std::thread::Builder::new().name("link sweeper".into()).spawn(sweep)?;
        let shared =
            Arc::new(Shared { state: Mutex::new(Some(State { runtime, editor: None })), wake: Box::new(wake) });
        let theirs = shared.clone();
        std::thread::Builder::new().name("link".into()).spawn(move || {
            let streams = listener.incoming().map_while(Result::ok).take_while(|_| theirs.state.lock().is_some());
            for (number, stream) in (0..).zip(streams) {
                let shared = theirs.clone();
                crate::workspace::spawn("link reader", move || _ = shared.converse(number, stream));
            }
        })?;
        Ok(Self { shared, entry })
    }

    pub fn is_linked(&self) -> bool {
        self.shared.state.lock().as_ref().is_some_and(|state| state.editor.is_some())
    }

    /// Tells the editor what is new. Gives how soon to call again, if something had to wait.
    pub fn report(&self) -> Option<Duration> {
        let mut state = self.shared.state.lock();
        let State { runtime, editor } = state.as_mut()?;
        let editor = editor.as_mut()?;
        runtime.with(|workspace| editor.report(workspace))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let state = self.shared.state.lock().take();
        if let Some(editor) = state.and_then(|state| state.editor) {
            editor.send(Report::Replaced);
        }
        // The listener's thread ends at its next caller.
        drop(socket::connect(&self.entry));
        _ = std::fs::remove_file(&self.entry);
    }
}

impl Shared {
    fn with<R>(&self, work: impl FnOnce(&mut Option<Editor>, &mut Workspace) -> R) -> Option<R> {
        let mut state = self.state.lock();
        let State { runtime, editor } = state.as_mut()?;
        Some(runtime.with(|workspace| work(editor, workspace)))
    }

    fn converse(&self, number: u64, stream: Stream) -> Option<()> {
        let (mut inbox, reports) = socket::split(stream).ok()?;
        let Order::Hello { release, file } = inbox.take::<Order>()? else { return None };
        if release != RELEASE {
            return None;
        }
        reports.send(Report::Welcome { has_file: self.with(|_, workspace| has_file(workspace, &file))? }).ok()?;
        let Order::Join = inbox.take::<Order>()? else { return None };
        self.with(|editor, workspace| {
            if let Some(other) = editor.replace(Editor::new(number, reports)) {
                other.send(Report::Replaced);
                other.leave(workspace);
            }
        });
        (self.wake)(Duration::ZERO);
        self.obey(number, &mut inbox);
        self.with(|editor, workspace| {
            if let Some(gone) = editor.take_if(|editor| editor.number == number) {
                gone.leave(workspace);
                workspace.apply(Command::Notify(Some("Your editor has gone. The saved files are shown.".into())));
            }
        });
        (self.wake)(Duration::ZERO);
        Some(())
    }

    /// Until the editor has gone, or another has taken its place.
    fn obey(&self, number: u64, inbox: &mut Inbox) -> Option<()> {
        loop {
            let order = inbox.take()?;
            self.with(|editor, workspace| {
                editor.as_mut().filter(|it| it.number == number).map(|editor| editor.take(order, workspace))
            })??;
            (self.wake)(NEWS_CAN_WAIT);
        }
    }
}

fn has_file(workspace: &Workspace, file: &Path) -> bool {
    workspace.tuning().main_paths().iter().any(|path| path == file)
        || workspace.analysis().is_some_and(|analysis| analysis.has_document(file))
}

fn open(opening: &Opening, workspace: &mut Workspace) {
    if *workspace.tuning().main_paths() == opening.paths {
        if workspace.tuning().choice != opening.choice {
            workspace.apply(ValueCommand::Choice(opening.choice));
        }
    } else if !has_file(workspace, &opening.file) {
        workspace.apply(ProjectCommand::Launch(opening.paths.clone(), opening.options().into()));
    }
}

impl Editor {
    fn new(number: u64, reports: Sender<Report>) -> Self {
        Self {
            number,
            reports,
            versions: BTreeMap::new(),
            held: Vec::new(),
            asked_for: BTreeSet::new(),
            values: LineValues::new(),
            values_due: Instant::now(),
        }
    }

    fn send(&self, report: Report) {
        _ = self.reports.send(report);
    }

    fn take(&mut self, order: Order, workspace: &mut Workspace) {
        match order {
            Order::Text { path, version, text } => {
                self.versions.insert(path.clone(), version);
                workspace.apply(Command::Editor(EditorCommand::Borrow(path, text)));
            }
            Order::Open(opening) => open(&opening, workspace),
            Order::Command(
                command @ (EditorCommand::Select(..) | EditorCommand::View(..) | EditorCommand::Probe(_)),
            ) => {
                self.held.push(command);
                self.point(workspace);
            }
            Order::Command(command) => workspace.apply(Command::Editor(command)),
            Order::Hello { .. } | Order::Join => {}
        }
    }

    fn point(&mut self, workspace: &mut Workspace) {
        // A probe is chosen in the text that the caret is in, and that may only just have been lent.
        let is_choosing = self.held.iter().any(|command| matches!(command, EditorCommand::Probe(_)));
        if workspace.analysis().is_some() && (!is_choosing || workspace.is_built() || workspace.compiles_on_save()) {
            self.held.drain(..).for_each(|command| workspace.apply(Command::Editor(command)));
        }
    }

    fn leave(self, workspace: &mut Workspace) {
        self.versions.into_keys().for_each(|path| workspace.apply(Command::Editor(EditorCommand::GiveBack(path))));
    }

    fn report(&mut self, workspace: &mut Workspace) -> Option<Duration> {
        self.point(workspace);
        for (path, text) in workspace.take_offers() {
            let version = self.versions.get(&path).copied().unwrap_or_default();
            self.send(Report::Edit { path, version, text });
        }
        for path in workspace.changed_aside() {
            if self.asked_for.insert(path.to_owned()) {
                self.send(Report::Wants(path.to_owned()));
            }
        }
        if workspace.probing().point.is_none() && self.values.is_empty() {
            return None;
        }
        let now = Instant::now();
        if now < self.values_due {
            return Some(self.values_due - now);
        }
        let values = line_values(workspace);
        if values != self.values {
            self.values = values.clone();
            self.values_due = now + VALUES_EVERY;
            self.send(Report::Values(values));
        }
        None
    }
}

fn line_values(workspace: &Workspace) -> LineValues {
    let (mut values, mut indices) = (LineValues::new(), BTreeMap::new());
    let Some(build) = workspace.analysis() else { return values };
    for (place, value) in workspace.pinned_values(build) {
        let index = || LineIndex::new(build.text_ref(&place.path).unwrap_or_default());
        let (line, _) = indices.entry(place.path.clone()).or_insert_with(index).position(place.range.start);
        let text = values.entry(absolute(&place.path)).or_default().entry(line as u32 - 1).or_default();
        *text += if text.is_empty() { "" } else { "  " };
        *text += &value;
    }
    values
}
