//! The user's own browser, in a throw-away profile.

use super::server::HOST;
use super::{Error, printable, process};
use std::env;
use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

const ON_THE_PATH: [&str; 6] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "microsoft-edge-stable",
];
const MACOS_APPLICATIONS: [&str; 3] = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_PROGRAMS: [&str; 3] = [
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    // Only the page may use the network.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-client-side-phishing-detection",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--no-pings",
    "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying",
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-component-extensions-with-background-pages",
    // The profile must not ask for the user's key ring.
    "--password-store=basic",
    "--use-mock-keychain",
    // The page goes on drawing behind the editor's window.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    // Without it, a machine with no GPU has no WebGL.
    "--enable-unsafe-swiftshader",
];
const HEADLESS_FLAGS: &[&str] =
    &["--headless", "--mute-audio", "--hide-scrollbars", "--autoplay-policy=no-user-gesture-required"];

const PROFILE_PREFIX: &str = "fescue-browser-";
const LOG: &str = "log";
/// In a profile. Its owner holds a lock on it.
const LOCK: &str = "fescue-lock";

/// `FESCUE_BROWSER`, or else an installed Chrome, Chromium or Edge. It starts nothing.
pub fn find_browser() -> Result<PathBuf, Error> {
    if let Some(chosen) = env::var_os("FESCUE_BROWSER").filter(|it| !it.is_empty()) {
        return Ok(chosen.into());
    }
    usual_places().into_iter().find(|it| it.is_file()).ok_or(Error::NoBrowser)
}

fn usual_places() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = Vec::new();
    let mut programs: Vec<String> = Vec::new();
    if cfg!(windows) {
        let variables = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"];
        folders.extend(variables.into_iter().filter_map(env::var_os).map(PathBuf::from));
        programs.extend(WINDOWS_PROGRAMS.map(String::from));
    } else if cfg!(target_os = "macos") {
        folders.push("/Applications".into());
        folders.extend(env::home_dir().map(|home| home.join("Applications")));
        programs.extend(MACOS_APPLICATIONS.map(|name| format!("{name}.app/Contents/MacOS/{name}")));
    } else {
        // A relative entry could find a program inside the project that is being captured.
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|it| it.is_absolute()));
        programs.extend(ON_THE_PATH.map(String::from));
    }
    programs.iter().flat_map(|program| folders.iter().map(move |folder| folder.join(program))).collect()
}

/// Dropping it ends the browser and removes the profile. If Fescue itself is killed, the closed pipe ends the browser,
/// and the next one to start removes the profile.
pub struct Browser {
    program: PathBuf,
    child: Child,
    lock: Option<File>,
    profile: TempDir,
}

/// Our ends of the debugging pipe.
pub struct Pipes {
    pub orders: PipeWriter,
    pub replies: PipeReader,
}

impl Browser {
    pub fn start(program: &Path, is_visible: bool) -> Result<(Self, Pipes), Error> {
        Self::try_start(program, is_visible).map_err(|error| Error::Start {
            program: program.into(),
            reason: format!("{error}. Capturing needs Chrome, Chromium or Edge"),
        })
    }

    fn try_start(program: &Path, is_visible: bool) -> io::Result<(Self, Pipes)> {
        remove_abandoned_profiles();
        let profile = tempfile::Builder::new().prefix(PROFILE_PREFIX).tempdir()?;
        // Where a file system has no locks, the profile is only never taken for abandoned.
        let lock = lock(profile.path()).ok();
        let mut command = Command::new(program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        // Our files come through the pipe, so nothing that listens on this machine is ever asked for them.
        command.arg(format!("--host-resolver-rules=MAP {HOST} ~NOTFOUND"));
        if !is_visible {
            command.args(HEADLESS_FLAGS);
        }
        if process::is_root() {
            command.arg("--no-sandbox");
        }
        // Crash reports would otherwise go to the user's own profile.
        command.env("BREAKPAD_DUMP_LOCATION", profile.path());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(profile.path().join(LOG))?);
        let (their_orders, orders) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        let child = process::spawn(command, their_orders, their_replies)?;
        Ok((Self { program: program.into(), child, lock, profile }, Pipes { orders, replies }))
    }

    /// For a browser that ended before it answered.
    pub fn failure_to_start(&self) -> Error {
        let log = fs::read(self.profile.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let last = log.lines().rfind(|it| it.contains("FATAL")).or(log.lines().next_back());
        let reason = last.map_or("it ended at once. Is it Chrome, Chromium or Edge?".into(), printable);
        Error::Start { program: self.program.clone(), reason }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        process::end(&mut self.child);
        self.lock = None;
        // A browser that is killed leaves its socket behind, in a folder of its own outside the profile.
        if let Ok(socket) = self.profile.path().join("SingletonSocket").read_link() {
            _ = fs::remove_file(socket.with_file_name("SingletonCookie"));
            _ = fs::remove_file(&socket);
            _ = socket.parent().map(fs::remove_dir);
        }
        // Its children may write for a moment longer.
        for _ in 0..20 {
            if fs::remove_dir_all(self.profile.path()).is_ok() {
                break;
            }
            std::thread::sleep(Duration::from_millis(25));
        }
    }
}

/// Locked before it gets its name, so that nobody sees it free.
fn lock(profile: &Path) -> io::Result<File> {
    let new = profile.join(LOCK).with_extension("new");
    let file = File::create(&new)?;
    file.lock()?;
    fs::rename(new, profile.join(LOCK))?;
    Ok(file)
}

fn remove_abandoned_profiles() {
    let entries = fs::read_dir(env::temp_dir()).into_iter().flatten().flatten();
    for entry in entries.filter(|it| it.file_name().to_string_lossy().starts_with(PROFILE_PREFIX)) {
        let lock = entry.path().join(LOCK);
        if lock.is_file() && File::open(lock).is_ok_and(|file| file.try_lock_shared().is_ok()) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}
