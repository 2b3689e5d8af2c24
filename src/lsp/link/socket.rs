//! Where windows listen, and how messages travel.
//!
//! On Unix, a window's entry in the folder is its socket. On Windows it is an empty file, whose name is that of a pipe,
//! and a pipe takes writes only from its own user and administrators.

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{Listener, ListenerOptions, Name, Stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

fn folder(state_folder: &Path) -> PathBuf {
    state_folder.join("windows")
}

#[cfg(unix)]
fn name(entry: &Path) -> io::Result<Name<'_>> {
    entry.to_fs_name::<interprocess::local_socket::GenericFilePath>()
}

#[cfg(not(unix))]
fn name(entry: &Path) -> io::Result<Name<'_>> {
    entry.file_name().unwrap_or_default().to_ns_name::<interprocess::local_socket::GenericNamespaced>()
}

/// Gives the entry too, for its owner to remove.
pub fn listen(state_folder: &Path) -> io::Result<(Listener, PathBuf)> {
    let folder = folder(state_folder);
    std::fs::create_dir_all(&folder)?;
    #[cfg(unix)]
    std::fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    let entry = folder.join(format!("{}-{:08x}", std::process::id(), fastrand::u32(..)));
    let listener = ListenerOptions::new().name(name(&entry)?).create_sync()?;
    #[cfg(unix)]
    std::fs::set_permissions(&entry, std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    #[cfg(not(unix))]
    std::fs::write(&entry, "")?;
    Ok((listener, entry))
}

/// The newest first.
pub fn entries(state_folder: &Path) -> Vec<PathBuf> {
    let mut found: Vec<_> = std::fs::read_dir(folder(state_folder)).into_iter().flatten().flatten().collect();
    found.sort_by_cached_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|it| it.modified()).ok()));
    found.iter().map(std::fs::DirEntry::path).collect()
}

pub fn is_of_process(entry: &Path, process: u32) -> bool {
    crate::source::file_name(entry).starts_with(&format!("{process}-"))
}

pub fn connect(entry: &Path) -> io::Result<Stream> {
    Stream::connect(name(entry)?)
}

/// Removes the entry of a window that was killed.
pub fn connect_or_remove(entry: &Path) -> Option<Stream> {
    /// A newer entry may be that of a window which is about to listen.
    const OLD: Duration = Duration::from_secs(5);
    let is_refusal = |error: &io::Error| matches!(error.kind(), ErrorKind::ConnectionRefused | ErrorKind::NotFound);
    let age = entry.metadata().and_then(|it| it.modified()).ok().and_then(|time| time.elapsed().ok());
    let outcome = connect(entry);
    if outcome.as_ref().is_err_and(is_refusal) && age.is_some_and(|age| age > OLD) {
        _ = std::fs::remove_file(entry);
    }
    outcome.ok()
}

struct Reader(Arc<Stream>);

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self.0).read(buffer)
    }
}

pub struct Inbox(BufReader<Reader>);

impl Inbox {
    /// `None` once the other end has gone, or has said something that is no message.
    pub fn take<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = String::new();
        self.0.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }
}

/// The stream closes once both halves have been dropped, and all that was sent has been written.
pub fn split<T: Serialize + Send + 'static>(stream: Stream) -> io::Result<(Inbox, Sender<T>)> {
    let (stream, (outbox, messages)) = (Arc::new(stream), channel::<T>());
    let reading = Reader(stream.clone());
    std::thread::Builder::new().name("link writer".into()).spawn(move || {
        // A path that is not Unicode has no JSON.
        for line in messages.iter().filter_map(|message| serde_json::to_string(&message).ok()) {
            if (&*stream).write_all((line + "\n").as_bytes()).is_err() {
                break;
            }
        }
    })?;
    Ok((Inbox(BufReader::new(reading)), outbox))
}
