//! A thread for each browser. It makes the session's calls, all of which block.

use super::folder::CaptureFolder;
use super::mirror::Mirror;
use super::{Activity, BrowserId, CaptureRequest, Edits, PageOrder, PageReport};
use crate::capture::{Cancel, Error, Page, Session};
use crate::workspace::runtime::spawn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// How soon a browser that the user has closed, or a page that has loaded again, is noticed.
const POLL: Duration = Duration::from_millis(100);

enum Task {
    Capture(Cancel),
    Show(Box<Edits>),
}

/// Dropping it waits until every browser is gone.
#[derive(Default)]
pub struct Browsers {
    open: Option<(Sender<Task>, Cancel)>,
    /// Of the latest capture that the open browser was asked for.
    capture: Cancel,
    /// Those of closed browsers too, until they have cleared up.
    threads: Vec<JoinHandle<()>>,
}

impl Browsers {
    /// It never waits. `report` is called on another thread.
    pub fn obey(&mut self, order: PageOrder, report: impl Fn(BrowserId, PageReport) + Send + 'static) {
        match order {
            PageOrder::Open { browser, request, state_folder } => {
                self.close();
                let (tasks, inbox) = channel();
                let cancel = Cancel::default();
                self.open = Some((tasks, cancel.clone()));
                self.threads.retain(|thread| !thread.is_finished());
                self.threads.push(spawn("browser", move || {
                    let report = |news| report(browser, news);
                    let run = || run(&request, &state_folder, cancel, &inbox, &report);
                    report(PageReport::Ended(match catch_unwind(AssertUnwindSafe(run)) {
                        Ok(Ok(()) | Err(Error::Cancelled)) => None,
                        Ok(Err(error)) => Some(error.to_string()),
                        Err(_) => Some("a fault in Fescue stopped the capture".into()),
                    }));
                }));
            }
            PageOrder::Capture => {
                self.capture = Cancel::default();
                self.send(Task::Capture(self.capture.clone()));
            }
            PageOrder::CancelCapture => self.capture.cancel(),
            PageOrder::Show(edits) => self.send(Task::Show(edits)),
            PageOrder::Close => self.close(),
        }
    }

    fn send(&self, task: Task) {
        if let Some((tasks, _)) = &self.open {
            // If the thread has ended, its report is on the way.
            drop(tasks.send(task));
        }
    }

    fn close(&mut self) {
        if let Some((_, cancel)) = self.open.take() {
            cancel.cancel();
        }
    }
}

impl Drop for Browsers {
    fn drop(&mut self) {
        self.close();
        for thread in self.threads.drain(..) {
            let _ = thread.join();
        }
    }
}

fn run(
    request: &CaptureRequest,
    state_folder: &Path,
    cancel: Cancel,
    inbox: &Receiver<Task>,
    report: &dyn Fn(PageReport),
) -> Result<(), Error> {
    let page = Page::find(&request.address, &request.root, Some(&request.root))?;
    let chosen = CaptureFolder::choose(&page, request.folder.as_deref(), state_folder)?;
    let session = Session::open(&page, request.options.clone(), cancel)?;
    session.wait(request.wait)?;
    if !request.stays_open {
        report(PageReport::Busy(Activity::Capturing));
        let progress = |share| report(PageReport::Recorded(share));
        report(PageReport::Captured(session.capture(&chosen.folder, &Cancel::default(), &progress)?));
        return Ok(());
    }
    let mut browser = Browser { session, folder: chosen.folder.clone(), mirror: None, report };
    browser.capture(&Cancel::default())?;
    match browser.serve(inbox) {
        // That is one way in which the user ends it.
        Err(Error::Closed) => Ok(()),
        outcome => outcome,
    }
}

/// One that stays open.
struct Browser<'a> {
    session: Session,
    folder: PathBuf,
    /// From the first capture on.
    mirror: Option<Mirror>,
    report: &'a dyn Fn(PageReport),
}

impl Browser<'_> {
    fn serve(&mut self, inbox: &Receiver<Task>) -> Result<(), Error> {
        let mut edits = None;
        loop {
            let first = match inbox.recv_timeout(POLL) {
                Ok(task) => Some(task),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            };
            self.session.check()?;
            let mut is_behind = false;
            // Of the edits that have piled up, only the newest are shown.
            for task in first.into_iter().chain(inbox.try_iter()) {
                match task {
                    Task::Capture(cancel) => {
                        if self.capture(&cancel)? {
                            edits = None;
                        }
                    }
                    Task::Show(newer) => {
                        edits = Some(newer);
                        is_behind = true;
                    }
                }
            }
            is_behind |= self.follow_reload()?;
            if is_behind
                && let Some(edits) = &edits
                && let Some(mirror) = &mut self.mirror
            {
                let refusal = mirror.show(&self.session, edits)?;
                (self.report)(PageReport::Shown(refusal));
            }
        }
    }

    /// Gives whether it worked. A page that has drawn nothing yet stays open, for the user to start it.
    fn capture(&mut self, cancel: &Cancel) -> Result<bool, Error> {
        (self.report)(PageReport::Busy(Activity::Capturing));
        let load = self.session.loads();
        match self.session.capture(&self.folder, cancel, &|share| (self.report)(PageReport::Recorded(share))) {
            Ok(captured) => {
                let (scene, objects) = (captured.scene.clone(), captured.objects.clone());
                (self.report)(PageReport::Captured(captured));
                self.mirror = Some(Mirror::new(scene, objects, load, self.mirror.take()));
                Ok(true)
            }
            Err(error) if self.ends_it(&error) => Err(error),
            Err(error) => {
                let is_failure = !matches!(error, Error::Cancelled);
                (self.report)(PageReport::NotCaptured(is_failure.then(|| error.to_string())));
                Ok(false)
            }
        }
    }

    /// A dev server loads the page again at each save. The scene stays as it is, and the page's new programs are found
    /// by the names of their objects. Gives whether that happened.
    fn follow_reload(&mut self) -> Result<bool, Error> {
        let load = self.session.loads();
        let Some(mirror) = self.mirror.take_if(|it| it.load != load) else { return Ok(false) };
        (self.report)(PageReport::Busy(Activity::Loading));
        let objects = match self.session.wait(None).and_then(|()| self.session.objects(&self.folder)) {
            Ok(objects) => objects,
            Err(error) if self.ends_it(&error) => return Err(error),
            Err(_) => Default::default(),
        };
        self.mirror = Some(mirror.after_load(objects, load));
        (self.report)(PageReport::Busy(Activity::Idle));
        Ok(true)
    }

    fn ends_it(&self, error: &Error) -> bool {
        matches!(error, Error::Hung(_)) || !self.session.is_open()
    }
}
