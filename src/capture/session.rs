//! A page that is open in the browser.
//!
//! ```text
//! let page = Page::find("index.html", folder, None)?;
//! let session = Session::open(&page, Options { is_visible: true, ..Options::default() }, cancel.clone())?;
//! session.wait(None)?;                                  // until the page has loaded and is drawing
//! let captured = session.capture(&to, &stop, &|_| {})?; // as often as the user asks
//! let water = &captured.objects["water"];               // by the name of the scene's object
//! session.swap(water.program, &sources::webgl_source(&build, draw)?)?;
//! session.hold_uniforms(water.program, &[(water.id, [("speed".into(), vec![2.0])].into())])?;
//! ```
//!
//! Every call blocks, so the window makes them from a worker thread. [`Cancel`] ends one from any other thread.
//! Dropping the session closes the browser.

use super::browser::{Browser, find_browser};
use super::connection::{Cancel, Connection};
use super::events::{Listener, Traffic, exception_text};
use super::frame::{Frame, MOST_DATA, MOST_TEXT, ObjectId, ProgramId};
use super::hook::{self, Status};
use super::sources::{Project, Sources};
use super::{Error, Page, folder, printable, scene, server};
use crate::plan::{Stage, StageMap};
use crate::project::absolute;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A page has settled when it has loaded no file and linked no program for this long.
const QUIET: Duration = Duration::from_millis(700);
/// A page with a clock of its own often pauses before it plays.
const QUIET_ON_OWN_CLOCK: Duration = Duration::from_secs(2);
/// For a quiet page to start drawing, and for a drawing page to settle.
const LONGEST_SETTLING: Duration = Duration::from_secs(10);
/// A page that goes on answering gets this many times the timeout to draw the frames of a capture.
const MOST_TIMEOUTS: u32 = 10;
const POLL: Duration = Duration::from_millis(40);
const CHUNK_BYTES: usize = 4 << 20;

#[derive(Clone, Debug)]
pub struct Options {
    /// Of the page, in CSS pixels; of the window, if it is visible.
    pub size: [u32; 2],
    pub is_visible: bool,
    /// How much of the page's motion is recorded. A slow page gets no more than this of real time for it either.
    pub record: Duration,
    /// Whether the page's own colour shows through the canvas. Otherwise the picture is the canvas's pixels over black.
    pub backdrop: bool,
    /// A page that does not answer for this long has hung.
    pub timeout: Duration,
    /// `None` looks for one.
    pub browser: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: [1280, 720],
            is_visible: false,
            record: Duration::from_secs(4),
            backdrop: false,
            timeout: Duration::from_secs(30),
            browser: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Captured {
    /// Its `scene.ron`.
    pub scene: PathBuf,
    /// The canvas's.
    pub size: [u32; 2],
    /// The scene's objects that the page drew, by name.
    pub objects: BTreeMap<String, PageObject>,
    /// What could not be taken. The scene has them too.
    pub notes: Vec<String>,
    /// Where edited files of an earlier capture went, if new ones took their names.
    pub moved_aside: Vec<PathBuf>,
}

impl Captured {
    /// Such as `3 draws`.
    pub fn draws(&self) -> String {
        match self.objects.len() {
            1 => "1 draw".into(),
            count => format!("{count} draws"),
        }
    }
}

/// Values, by the names that the page's shaders have for them.
pub type Uniforms = BTreeMap<String, Vec<f64>>;

#[derive(Clone, Debug)]
pub struct PageObject {
    pub id: ObjectId,
    pub program: ProgramId,
    /// In the captured frame.
    pub values: Uniforms,
}

pub struct Session {
    connection: Arc<Connection>,
    /// The protocol's name for our link to the page's tab.
    tab: String,
    traffic: Arc<Mutex<Traffic>>,
    page: Page,
    options: Options,
    /// The latest that was asked for, which the scene remembers.
    wait: Mutex<Option<Duration>>,
    /// By folder and load. Until it loads again, the page keeps its first shaders while the user edits their files.
    sources: Mutex<BTreeMap<(PathBuf, u64), Sources>>,
    _browser: Browser,
}

impl Session {
    /// Starts the browser, and returns once the page has begun to load.
    pub fn open(page: &Page, options: Options, cancel: Cancel) -> Result<Self, Error> {
        let program = options.browser.clone().map_or_else(find_browser, Ok)?;
        let (browser, pipes) = Browser::start(&program, options.is_visible)?;
        let traffic = Arc::default();
        let listener =
            Listener { server: page.server(), answers_dialogs: !options.is_visible, traffic: Arc::clone(&traffic) };
        let connection = Connection::new(pipes, cancel, move |connection, event| listener.handle(connection, event));
        let tab = match open_tab(&connection, page, &options) {
            Err(Error::Closed | Error::Hung(_)) => return Err(browser.failure_to_start()),
            outcome => outcome?,
        };
        let session = Self {
            connection,
            tab,
            traffic,
            page: page.clone(),
            options,
            wait: Mutex::default(),
            sources: Mutex::default(),
            _browser: browser,
        };
        session.navigate()?;
        Ok(session)
    }

    fn navigate(&self) -> Result<(), Error> {
        for domain in ["Inspector", "Page", "Runtime"] {
            self.call(&format!("{domain}.enable"), json!({}))?;
        }
        self.call(
            "Network.enable",
            json!({"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 1}),
        )?;
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": hook::script()}))?;
        if !self.options.is_visible {
            let [width, height] = self.options.size;
            let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
            self.call("Emulation.setDeviceMetricsOverride", metrics)?;
        }
        let address = self.page.url();
        match self.call("Page.navigate", json!({"url": address}))?["errorText"].as_str() {
            Some(reason) if !reason.is_empty() => {
                // A crash aborts the loading too, and is told of only afterwards. A crashed page cannot answer this.
                if let Err(Error::Crashed) = self.call("Runtime.evaluate", json!({"expression": "0"})) {
                    return Err(Error::Crashed);
                }
                Err(Error::Unreachable { address, reason: printable(reason) })
            }
            _ => Ok(()),
        }
    }

    /// False once the user has closed the page, it has crashed, or the session is cancelled. It does not block.
    pub fn is_open(&self) -> bool {
        self.check().is_ok()
    }

    /// Why the page is no longer open, if it is not. It does not block.
    pub fn check(&self) -> Result<(), Error> {
        self.connection.check()
    }

    /// Grows when the page loads again, as a dev server makes it do. Edits and [`ProgramId`]s are then void. It does not block.
    pub fn loads(&self) -> u64 {
        self.traffic.lock().loads
    }

    /// Lets the page run: for `time` after it has loaded, or with `None` until it draws and has stopped loading things.
    pub fn wait(&self, time: Option<Duration>) -> Result<(), Error> {
        *self.wait.lock() = time;
        let start = Instant::now();
        let mut loaded_at = None;
        let mut drawn_at = None;
        let mut busy_at = start;
        let mut programs = 0;
        loop {
            let status = self.status()?;
            let now = Instant::now();
            // One file that never comes keeps a page from ever counting as loaded.
            if !status.is_loaded && start.elapsed() < self.options.timeout {
                loaded_at = None;
                drawn_at = None;
                busy_at = now;
            } else {
                if status.programs != programs {
                    programs = status.programs;
                    busy_at = now;
                }
                busy_at = busy_at.max(self.traffic.lock().busy_at().unwrap_or(start));
                let since_load = now - *loaded_at.get_or_insert(now);
                let is_over = if let Some(time) = time {
                    since_load >= time
                } else if status.has_draws {
                    let quiet = if status.keeps_own_clock { QUIET_ON_OWN_CLOCK } else { QUIET };
                    now - *drawn_at.get_or_insert(now) >= LONGEST_SETTLING || busy_at.elapsed() >= quiet
                } else {
                    busy_at.elapsed() >= LONGEST_SETTLING || since_load >= self.options.timeout
                };
                if is_over {
                    tracing::debug!(since_first_frame = ?drawn_at.map(|it| now - it), "the page has settled");
                    return Ok(());
                }
            }
            std::thread::sleep(POLL);
        }
    }

    /// Writes the page's latest frame into `folder` as a scene, and records the motion after it. The page then runs on.
    /// `cancel` gives up this capture alone, and leaves the folder as it was. `progress` is told how much of the
    /// recording is done, from 0 to 1.
    pub fn capture(&self, folder: &Path, cancel: &Cancel, progress: &dyn Fn(f32)) -> Result<Captured, Error> {
        let folder = absolute(folder);
        folder::check_folder(&folder)?;
        let (written, size) = self.take_scene(&folder, self.options.record, cancel, progress)?;
        if let Err(Error::Cancelled) = cancel.check().and(self.check()) {
            return Err(Error::Cancelled);
        }
        let moved_aside = folder::write(&folder, written.files)?;
        Ok(Captured {
            scene: folder.join(scene::FILE),
            size,
            objects: written.objects,
            notes: written.notes,
            moved_aside,
        })
    }

    /// The [`Captured::objects`] that a capture into `folder` would give now. It writes nothing.
    pub fn objects(&self, folder: &Path) -> Result<BTreeMap<String, PageObject>, Error> {
        Ok(self.take_scene(&absolute(folder), Duration::ZERO, &Cancel::default(), &|_| {})?.0.objects)
    }

    /// With the canvas's size. The page stands still from its recording until this is done.
    fn take_scene(
        &self,
        folder: &Path,
        record: Duration,
        cancel: &Cancel,
        progress: &dyn Fn(f32),
    ) -> Result<(scene::Written, [u32; 2]), Error> {
        let taken = self.take_frame(record, cancel, progress).and_then(|frame| {
            tracing::debug!(operations = frame.operations.len(), "read the frame");
            Ok((self.scene_of(&frame, folder)?, frame.surfaces[frame.canvas].size))
        });
        tracing::debug!("made the scene");
        if !matches!(taken, Err(Error::Hung(_))) {
            // A page that has gone or loaded again needs no answer, and its capture is good.
            _ = self.evaluate("resume", &json!([]));
        }
        taken
    }

    fn scene_of(&self, frame: &Frame, folder: &Path) -> Result<scene::Written, Error> {
        let Traffic { loads, paths, faults, .. } = self.traffic.lock().clone();
        let origin = scene::Origin {
            page: &self.page,
            project: Project { root: self.page.root(), folder, loaded: &paths },
            wait: *self.wait.lock(),
            backdrop: self.options.backdrop,
            faults: &faults,
        };
        let mut sources = self.sources.lock();
        sources.retain(|(_, load), _| *load == loads);
        scene::write(frame, &origin, sources.entry((folder.into(), loads)).or_default())
    }

    /// From its next frame the page draws with these shaders, behind its own handle and with its own uniforms' values.
    /// On [`Error::Shader`] it goes on with the last good ones.
    pub fn swap(&self, program: ProgramId, shaders: &StageMap<String>) -> Result<(), Error> {
        let arguments = json!([program.0, shaders.get(Stage::Vertex), shaders.get(Stage::Fragment)]);
        match self.evaluate("swap", &arguments)?.as_str() {
            Some(log) => Err(Error::Shader(log.lines().take(20).map(printable).collect::<Vec<_>>().join("\n"))),
            None => Ok(()),
        }
    }

    /// Holds uniforms of a program's objects at these values, whatever the page sets, and gives all others back to it.
    /// The objects are of one capture.
    pub fn hold_uniforms(&self, program: ProgramId, objects: &[(ObjectId, Uniforms)]) -> Result<(), Error> {
        let objects: Vec<_> = objects.iter().map(|(id, values)| (id.0, values)).collect();
        self.evaluate("hold", &json!([program.0, objects])).map(drop)
    }

    fn call(&self, method: &str, parameters: Value) -> Result<Value, Error> {
        self.connection.call(Some(&self.tab), method, parameters, self.options.timeout)
    }

    /// Calls the hook, and gives the protocol's description of the result.
    fn run(&self, method: &str, arguments: &Value, by_value: bool) -> Result<Value, Error> {
        let parameters =
            json!({"expression": hook::call(method, arguments), "awaitPromise": true, "returnByValue": by_value});
        let mut answer = self.call("Runtime.evaluate", parameters)?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(Error::Page(exception_text(details).trim_start_matches("Error: ").into())),
            None => Ok(answer["result"].take()),
        }
    }

    fn evaluate(&self, method: &str, arguments: &Value) -> Result<Value, Error> {
        Ok(self.run(method, arguments, true)?["value"].take())
    }

    fn status(&self) -> Result<Status, Error> {
        match self.evaluate("status", &json!([])) {
            Ok(status) => Ok(serde_json::from_value(status).unwrap_or_default()),
            // The page is being replaced by another.
            Err(Error::Browser(_)) => Ok(Status::default()),
            Err(error) => Err(error),
        }
    }

    fn take_frame(&self, record: Duration, cancel: &Cancel, progress: &dyn Fn(f32)) -> Result<Frame, Error> {
        let status = self.status()?;
        if !status.has_frame {
            return Err(self.nothing_drawn(&status));
        }
        let Options { is_visible, timeout, .. } = self.options;
        // Nobody sees a hidden page's frames, and leaving them undrawn makes recording quick with no GPU.
        let request = json!([{"seconds": record.as_secs_f64(), "skipsDraws": !is_visible, "limit": MOST_DATA}]);
        self.evaluate("capture", &request)?;
        let start = Instant::now();
        let blob = loop {
            let outcome = self.run("outcome", &json!([]), false)?;
            cancel.check()?;
            if outcome["objectId"].is_string() {
                progress(1.0);
                break outcome;
            }
            progress(outcome["value"].as_f64().unwrap_or(0.0).clamp(0.0, 1.0) as f32);
            if start.elapsed() > MOST_TIMEOUTS * timeout + record {
                return Err(Error::Hung(start.elapsed().as_secs()));
            }
        };
        tracing::debug!("recorded the page");
        let object = json!({"objectId": blob["objectId"]});
        let bytes = self.read_blob(object.clone());
        self.connection.send(Some(&self.tab), "Runtime.releaseObject", object);
        Frame::read(bytes?)
    }

    fn read_blob(&self, object: Value) -> Result<Vec<u8>, Error> {
        let handle = format!("blob:{}", self.call("IO.resolveBlob", object)?["uuid"].as_str().unwrap_or_default());
        let mut bytes = Vec::new();
        loop {
            let chunk = self.call("IO.read", json!({"handle": handle, "size": CHUNK_BYTES}))?;
            let data = chunk["data"].as_str().unwrap_or_default();
            BASE64_STANDARD.decode_vec(data, &mut bytes).map_err(|error| Error::Malformed(error.to_string()))?;
            if bytes.len() > MOST_DATA + MOST_TEXT {
                return Err(Error::Malformed("it is too large".into()));
            }
            if chunk["eof"] != false {
                self.call("IO.close", json!({"handle": handle}))?;
                return Ok(bytes);
            }
        }
    }

    fn nothing_drawn(&self, status: &Status) -> Error {
        let mut reasons = self.traffic.lock().faults.clone();
        if status.has_lost_context {
            reasons.push("It lost its WebGL context.".into());
        }
        if status.has_worker_canvas {
            reasons.push("It gave a canvas to a worker, and what workers draw is not captured.".into());
        }
        if self.page.server().is_some() && self.page.root().join("package.json").is_file() {
            reasons
                .push("If it needs a bundler, build it first, or start its dev server and give that address.".into());
        }
        Error::NothingDrawn(reasons.iter().map(|reason| format!("\n  {reason}")).collect())
    }
}

fn open_tab(connection: &Connection, page: &Page, options: &Options) -> Result<String, Error> {
    // However impatient the user is with the page, the browser gets time to start.
    let timeout = options.timeout.max(Options::default().timeout);
    let call = |method, parameters| connection.call(None, method, parameters, timeout);
    if page.server().is_some() {
        // The browser's own interception covers workers too.
        call("Fetch.enable", json!({"patterns": [{"urlPattern": format!("{}/*", server::origin())}]}))?;
    }
    // It answers once the GPU process has settled. One that fails and starts again would take the page's context along.
    _ = call("SystemInfo.getInfo", json!({}));
    call("Browser.setDownloadBehavior", json!({"behavior": "deny"}))?;
    let [width, height] = options.size;
    let window = json!({"url": "about:blank", "newWindow": true, "width": width, "height": height});
    let target = call("Target.createTarget", window)?["targetId"].take();
    let attached = call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))?;
    Ok(attached["sessionId"].as_str().unwrap_or_default().into())
}
