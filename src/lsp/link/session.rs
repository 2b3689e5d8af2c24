//! The server's side: finds the window that has a file, or starts one, and listens to it.

use super::socket::{self, Inbox};
use super::{Opening, Order, RELEASE, Report};
use crate::project::state_folder;
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

/// A window that takes longer to answer a greeting is taken to be stopped.
const GREETING: Duration = Duration::from_secs(5);
/// It is to stand beside the editor.
const FIRST_SIZE: &str = "640x720";
const STARTING: Duration = Duration::from_secs(60);
/// How often a new window's socket is looked for.
const POLLING: Duration = Duration::from_millis(10);

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("Fescue's window cannot be started: {0}")]
    Start(#[from] io::Error),
    /// With what it printed.
    #[error("Fescue has ended: {0}")]
    Ended(String),
    #[error("Fescue's window cannot be reached. Is the path of its state folder too long for a socket?")]
    Silent,
}

pub enum News {
    Joined(Session),
    Failed(LinkError),
    Report(Report),
    Closed,
}

pub struct Session(Sender<Order>);

impl Session {
    /// A window that has gone is noticed where its reports end.
    pub fn send(&self, order: Order) {
        _ = self.0.send(order);
    }
}

/// Returns at once. The first news is [`News::Joined`] or [`News::Failed`].
pub fn seek(opening: Opening, tell: impl Fn(News) + Clone + Send + 'static) {
    std::thread::spawn(move || {
        let entries = socket::entries(&state_folder());
        let open = entries.iter().filter_map(|entry| greet(entry, &opening.file)).find(|it| it.has_file);
        let Greeted { mut inbox, session, .. } = match open.map_or_else(|| start(&opening, tell.clone()), Ok) {
            Ok(greeted) => greeted,
            Err(error) => return tell(News::Failed(error)),
        };
        session.send(Order::Join);
        tell(News::Joined(session));
        while let Some(report) = inbox.take::<Report>().filter(|it| !matches!(it, Report::Replaced)) {
            tell(News::Report(report));
        }
        tell(News::Closed);
    });
}

struct Greeted {
    inbox: Inbox,
    session: Session,
    has_file: bool,
}

fn greet(entry: &Path, file: &Path) -> Option<Greeted> {
    let stream = socket::connect_or_remove(entry)?;
    let (mut inbox, orders) = socket::split(stream).ok()?;
    let session = Session(orders);
    session.send(Order::Hello { release: RELEASE.into(), file: file.to_owned() });
    // Windows has no time limit for reading a pipe.
    let (answer, answers) = channel();
    std::thread::spawn(move || _ = answer.send((inbox.take::<Report>(), inbox)));
    let (Some(Report::Welcome { has_file }), inbox) = answers.recv_timeout(GREETING).ok()? else { return None };
    Some(Greeted { inbox, session, has_file })
}

/// The window is a process apart, and outlives the server. It listens before it opens, so it may yet fail.
fn start(opening: &Opening, tell: impl Fn(News) + Send + 'static) -> Result<Greeted, LinkError> {
    let printed = tempfile::tempfile()?;
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(["--view-only", "--size", FIRST_SIZE])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(printed.try_clone()?);
    opening.include_folders.iter().for_each(|folder| _ = command.arg("-I").arg(folder));
    command.args(opening.defines.iter().map(|(name, value)| format!("-D{name}={value}")));
    command.args(opening.dialect.iter().map(|name| format!("--dialect={name}"))).args(&opening.paths);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (mut window, since) = (command.spawn()?, Instant::now());
    let mut greeted = None;
    while greeted.is_none() && since.elapsed() < STARTING {
        std::thread::sleep(POLLING);
        if window.try_wait()?.is_some() {
            return Err(ended(printed));
        }
        let entry = socket::entries(&state_folder()).into_iter().find(|it| socket::is_of_process(it, window.id()));
        greeted = entry.and_then(|entry| greet(&entry, &opening.file));
    }
    std::thread::spawn(move || {
        if window.wait().is_ok_and(|status| status.code() == Some(1)) {
            tell(News::Failed(ended(printed)));
        }
    });
    greeted.ok_or(LinkError::Silent)
}

fn ended(mut printed: File) -> LinkError {
    let text = printed.rewind().and_then(|()| io::read_to_string(printed)).unwrap_or_default();
    LinkError::Ended(text.rsplit("error: ").next().unwrap_or_default().trim().into())
}
