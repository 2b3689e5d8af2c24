//! Text is safe: saving, outside changes, the journal and the watcher, on a real disk.

use crate::support::Folder;
use fescue::project::{self, Consent, Disk, Document, Journal, SaveError, Watcher};
use fescue::source::Files;
use fescue::text::{Edit, Keep, Transaction, UndoStep};
use fescue::workspace::{SaveCommand, TextCommand, Workspace};
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

const PLAIN: Consent = Consent { overwrite: false, utf8: false };

fn opened(bytes: impl AsRef<[u8]>) -> (Folder, PathBuf, Document) {
    let folder = Folder::with(&[]);
    let path = folder.write("my 草.FRAG", bytes);
    let document = Document::open(&path).unwrap();
    (folder, path, document)
}

fn replace(document: &mut Document, old: &str, new: &str) {
    let start = document.buffer.text().find(old).unwrap();
    document.buffer.apply(Transaction::new([Edit::new(start..start + old.len(), new)]), UndoStep::Alone);
}

fn text(document: &Document) -> &str {
    document.buffer.text()
}

#[test]
fn a_save_keeps_encoding_mark_and_line_ends() {
    let forms: [&[u8]; 3] = [
        b"\xef\xbb\xbf1\r\nb\nc\r",
        b"\xff\xfe1\0\r\0\n\0\x49\x83",
        b"1 // \x91\x90\x82\xf0\x97\x68\x82\xe7\x82\xb7\r\n",
    ];
    for bytes in forms {
        let (_folder, path, mut document) = opened(bytes);
        replace(&mut document, "1", "2");
        document.save(PLAIN).unwrap();
        let wanted: Vec<_> = bytes.iter().map(|&byte| if byte == b'1' { b'2' } else { byte }).collect();
        assert_eq!(fs::read(path).unwrap(), wanted);
    }
}

#[test]
fn bytes_that_are_not_text_are_replaced_only_by_consent() {
    let bytes = b"\xef\xbb\xbfa // \xff\n";
    let (folder, path, mut document) = opened(bytes);
    document.save(PLAIN).unwrap();
    document.save_as(&folder.path().join("copy.frag"), PLAIN).unwrap();
    assert_eq!([fs::read(&path).unwrap(), fs::read(document.path()).unwrap()], [bytes, bytes]);
    replace(&mut document, "a", "b");
    assert!(matches!(document.save(PLAIN), Err(SaveError::Unread)));
    document.save(Consent { overwrite: true, utf8: false }).unwrap();
    assert_eq!(project::read_text(document.path()).unwrap(), "b // \u{fffd}\n");
}

#[test]
fn a_character_outside_the_encoding_stops_the_save() {
    let bytes = b"// \x91\x90\x82\xf0\x97\x68\x82\xe7\x82\xb7\nx";
    let (_folder, path, mut document) = opened(bytes);
    replace(&mut document, "x", "🌱");
    assert!(matches!(document.save(PLAIN), Err(SaveError::Unencodable { character: '🌱', line: 2, .. })));
    assert_eq!(fs::read(&path).unwrap(), bytes);
    document.save(Consent { overwrite: false, utf8: true }).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), "// 草を揺らす\n🌱");
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions_and_asks_before_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real/a.frag", "old")]);
    let (real, link) = (folder.path().join("real/a.frag"), folder.path().join("link.frag"));
    symlink("real/a.frag", &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    let mut document = Document::open(&link).unwrap();
    replace(&mut document, "old", "new");
    assert!(matches!(document.save(PLAIN), Err(SaveError::ReadOnly)));
    document.save(Consent { overwrite: true, utf8: false }).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o440);
}

#[test]
fn an_outside_change_updates_a_clean_buffer_and_can_be_undone() {
    let (_folder, path, mut document) = opened("a\n");
    fs::write(path, "b\n").unwrap();
    document.reload();
    assert_eq!((text(&document), document.is_unsaved()), ("b\n", false));
    document.buffer.undo();
    assert_eq!((text(&document), document.is_unsaved()), ("a\n", true));
}

#[test]
fn two_windows_on_one_file_keep_each_others_edits() {
    let (_folder, path, mut first) = opened("a\nb\nc\n");
    let mut second = Document::open(&path).unwrap();
    replace(&mut first, "a", "first");
    replace(&mut second, "c", "second");
    first.save(PLAIN).unwrap();
    second.save(PLAIN).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "first\nb\nsecond\n");

    replace(&mut first, "c\n", "late\n");
    assert!(matches!(first.save(PLAIN), Err(SaveError::Conflict)));
    assert_eq!(fs::read_to_string(&path).unwrap(), "first\nb\nsecond\n");
    first.resolve(Keep::Both);
    first.save(PLAIN).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "first\nb\nlate\nsecond\n");
}

#[test]
fn a_deleted_file_stays_in_the_editor_and_can_be_saved_again() {
    let (_folder, path, mut document) = opened("a");
    fs::remove_dir_all(path.parent().unwrap()).unwrap();
    document.reload();
    assert!(document.is_unsaved() && document.lost().is_some());
    document.save(PLAIN).unwrap();
    assert_eq!(fs::read_to_string(path).unwrap(), "a");
}

#[test]
fn only_regular_files_within_the_limit_are_read() {
    let folder = Folder::with(&[]);
    let large = folder.path().join("large.frag");
    fs::File::create(&large).unwrap().set_len(project::SOURCE_LIMIT + 1).unwrap();
    assert!(project::read_text(&large).unwrap_err().to_string().contains("16 MiB"));
    assert!(project::read_text(folder.path()).unwrap_err().to_string().contains("folder"));
}

#[test]
fn quick_saves_of_the_same_length_change_the_stamp() {
    let folder = Folder::with(&[]);
    for length in [1, 17 << 20] {
        let path = folder.write("a.png", vec![0; length]);
        let stamps = [1, 2].map(|first: u8| {
            std::io::Write::write_all(&mut fs::File::options().write(true).open(&path).unwrap(), &[first]).unwrap();
            Disk.stamp(&path)
        });
        assert!(stamps[0] != stamps[1] && stamps[1] == Disk.stamp(&path), "{length}");
    }
}

#[test]
fn a_stamp_stays_as_its_file_grows_old_and_changes_with_it() {
    let folder = Folder::with(&[("old.obj", "a"), ("new.obj", "a")]);
    let age = |path: &Path| {
        let long_ago = std::time::SystemTime::now() - Duration::from_secs(60);
        fs::File::options().append(true).open(path).unwrap().set_modified(long_ago).unwrap();
    };
    let [old, new] = ["old.obj", "new.obj"].map(|name| folder.path().join(name));
    age(&old);
    let first = [&old, &new].map(|path| Disk.stamp(path));
    age(&new);
    assert_eq!([&old, &new].map(|path| Disk.stamp(path)), first);
    fs::write(&old, "b").unwrap();
    assert_ne!(Disk.stamp(&old), first[0]);
}

#[test]
fn the_journal_of_a_running_editor_is_left_alone_and_that_of_a_dead_one_is_merged() {
    let (folder, path, mut document) = opened("a\nb\nc\n");
    let (first, second) = (Journal::new(folder.path()), Journal::new(folder.path()));
    replace(&mut document, "a", "unsaved");
    first.record(&path, document.unsaved());
    first.receipt().wait();
    assert_eq!(second.recover(&path), None);

    drop(first);
    fs::write(&path, "a\nb\nchanged\n").unwrap();
    let mut document = Document::open(&path).unwrap();
    // Another test's child process may hold a copy of the lock for a moment.
    let unsaved = (0..500).find_map(|_| second.recover(&path).or_else(pause));
    document.recover(&unsaved.unwrap());
    assert_eq!(text(&document), "unsaved\nb\nchanged\n");
}

fn pause<T>() -> Option<T> {
    std::thread::sleep(Duration::from_millis(10));
    None
}

#[test]
fn version_1_of_the_journal_is_read() {
    let entry = "{\"version\":1,\"path\":\"example:grass/grass.vert\",\"text_bytes\":4}\nnew\nold\n";
    let folder = Folder::with(&[("unsaved/editor-a/lock", ""), ("unsaved/editor-a/1.txt", entry)]);
    let unsaved = Journal::new(folder.path()).recover(Path::new("example:grass/grass.vert")).unwrap();
    assert_eq!((&*unsaved.text, &*unsaved.base), ("new\n", "old\n"));
}

#[test]
fn a_journal_that_cannot_write_says_so() {
    let (folder, path, mut document) = opened("a");
    let journal = Journal::new(&folder.write("not a folder", ""));
    replace(&mut document, "a", "b");
    journal.record(&path, document.unsaved());
    journal.receipt().wait();
    assert!(journal.failure().unwrap().contains("not a folder"));
}

/// The text after some number of keystrokes. It is large enough that writing it takes a while.
fn typed(count: usize) -> String {
    format!("// {count}\n{}// {count}\n", "float x; ".repeat(4000) + "\n")
}

fn count_of(text: &str) -> usize {
    let count = text.lines().next().and_then(|line| line.strip_prefix("// ")?.parse().ok()).unwrap();
    assert!(text == typed(count), "the text of keystroke {count} is not whole");
    count
}

/// Opens the file as the window does, and tells which keystroke it is at.
fn resume(folder: &Path) -> (Workspace, usize) {
    let mut workspace = Workspace::new(folder, PathBuf::new());
    workspace.apply(TextCommand::ShowFile(folder.join("a.frag")));
    let document = workspace.documents().active().unwrap().document;
    assert!(document.collisions().is_empty());
    let count = count_of(text(document));
    (workspace, count)
}

/// Types and saves until it is killed, and prints each text that the GPU would be given, and each that is saved.
fn type_for_ever(folder: &Path) {
    let (mut workspace, start) = resume(folder);
    let path = folder.join("a.frag");
    for count in start + 1.. {
        workspace.apply(crate::workspace::rig::edit(&workspace, |it| _ = it.set_text(&typed(count), UndoStep::Alone)));
        if count % 3 == 0 {
            workspace.apply(SaveCommand::Save);
            println!("\nsaved {count}");
        }
        workspace.files().overlay().text(&path).unwrap();
        println!("\nran {count}");
    }
}

#[test]
fn two_hundred_kills_lose_nothing() {
    if let Some(folder) = std::env::var_os("FESCUE_TEST_TYPIST") {
        return type_for_ever(folder.as_ref());
    }
    let folder = Folder::with(&[("a.frag", &typed(0))]);
    let mut random = fastrand::Rng::with_seed(10);
    let mut recoveries = 0;
    for _ in 0..200 {
        let mut typist = Command::new(std::env::current_exe().unwrap())
            .args(["files::two_hundred_kills_lose_nothing", "--exact", "--nocapture"])
            .env("FESCUE_TEST_TYPIST", folder.path())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(typist.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut said = vec![lines.find(|line| line.starts_with("ran ")).unwrap()];
        std::thread::sleep(Duration::from_micros(random.u64(..15_000)));
        typist.kill().unwrap();
        typist.wait().unwrap();
        said.extend(lines);
        let last = |word| said.iter().filter_map(|line| line.strip_prefix(word)?.parse().ok()).max().unwrap_or(0);

        let on_disk = count_of(&fs::read_to_string(folder.path().join("a.frag")).unwrap());
        assert!(on_disk >= last("saved ") && on_disk.is_multiple_of(3));
        let recovered = resume(folder.path()).1;
        assert!(recovered >= last("ran "), "keystroke {} ran, but {recovered} came back", last("ran "));
        recoveries += usize::from(recovered > on_disk);
    }
    assert!(recoveries > 0, "no kill came while text was unsaved");
}

/// Watches one file, and reads it whenever it is reported, as the editor does.
struct Watched {
    watcher: Watcher,
    events: mpsc::Receiver<notify::Result<notify::Event>>,
}

impl Watched {
    fn new(path: &Path) -> Self {
        Self::by::<notify::RecommendedWatcher>(path)
    }

    fn by<System: notify::Watcher + Send + 'static>(path: &Path) -> Self {
        let (sender, events) = mpsc::channel();
        let mut watcher = Watcher::with_system::<System>(move |event| drop(sender.send(event)));
        watcher.set_paths(&[path.to_owned()]);
        Self { watcher, events }
    }

    #[track_caller]
    fn expect(&mut self, wanted: Option<&str>) {
        let give_up = Instant::now() + Duration::from_secs(20);
        loop {
            let changes = self.watcher.take_changes(Instant::now());
            if changes.iter().any(|change| fs::read_to_string(&change.path).ok().as_deref() == wanted) {
                return;
            }
            assert!(Instant::now() < give_up, "the change was not reported");
            let wait = self.watcher.deadline().unwrap_or(give_up).saturating_duration_since(Instant::now());
            for event in self.events.recv_timeout(wait).into_iter().chain(self.events.try_iter()) {
                self.watcher.notice(event);
            }
        }
    }
}

/// A system that is at its limit.
struct Full;

impl notify::Watcher for Full {
    fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Self> {
        Ok(Self)
    }

    fn watch(&mut self, _: &Path, _: notify::RecursiveMode) -> notify::Result<()> {
        Err(notify::Error::new(notify::ErrorKind::MaxFilesWatch))
    }

    fn unwatch(&mut self, _: &Path) -> notify::Result<()> {
        Err(notify::Error::watch_not_found())
    }

    fn watched_paths(&self) -> notify::Result<Vec<notify::WatchedPath>> {
        Ok(Vec::new())
    }

    fn kind() -> notify::WatcherKind {
        notify::WatcherKind::NullWatcher
    }
}

#[test]
fn past_the_systems_limit_the_watcher_says_so_and_still_sees_saves() {
    let folder = Folder::with(&[("lib/a.frag", "0")]);
    let mut watched = Watched::by::<Full>(&folder.path().join("lib/a.frag"));
    assert!(watched.watcher.take_error().unwrap().to_string().contains("limit"));
    watched.expect(Some("0"));
    for content in ["1", "2"] {
        folder.write("lib/a.frag", content);
        watched.expect(Some(content));
    }
}

#[test]
fn a_change_is_seen_under_a_name_in_another_case() {
    let folder = Folder::with(&[]);
    let real = folder.path().canonicalize().unwrap();
    let mut watcher = Watcher::new(|_| {});
    watcher.set_paths(&[real.join("Noise.GLSL")]);
    let mut reported = |name: &str| {
        watcher.notice(Ok(notify::Event::new(notify::EventKind::Any).add_path(real.join(name))));
        watcher.take_changes(Instant::now() + Duration::from_secs(1)).len()
    };
    assert_eq!([reported("other.glsl"), reported("noise.glsl")], [0, 1]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_keeps_extended_attributes_and_the_access_list() {
    // Version 2, and then a tag, permissions and an id each for the owner, one more user, the group, the mask and others.
    let entries = [(1u16, 6u16, u32::MAX), (2, 4, 0), (4, 0, u32::MAX), (16, 4, u32::MAX), (32, 0, u32::MAX)];
    let entry =
        |(tag, may, id): (u16, u16, u32)| [&tag.to_le_bytes()[..], &may.to_le_bytes(), &id.to_le_bytes()].concat();
    let list = [2u32.to_le_bytes().to_vec(), entries.map(entry).concat()].concat();
    for (name, value) in [("user.xdg.tags", b"grass".to_vec()), ("system.posix_acl_access", list)] {
        let (_folder, path, mut document) = opened("old");
        match xattr::set(&path, name, &value) {
            Err(error) if error.kind() == std::io::ErrorKind::Unsupported => {
                eprintln!("skipped: this file system has no {name}");
                continue;
            }
            set => set.unwrap(),
        }
        replace(&mut document, "old", "new");
        document.save(PLAIN).unwrap();
        assert_eq!((fs::read(&path).unwrap(), xattr::get(&path, name).unwrap()), (b"new".to_vec(), Some(value)));
    }
}

#[test]
fn every_way_of_saving_ends_on_the_last_content() {
    let folder = Folder::with(&[("a.frag", "0")]);
    let path = folder.path().join("a.frag");
    let mut watched = Watched::new(&path);
    for round in 0..25 {
        for save in ["first", "second"] {
            let content = format!("{save} {round}");
            match round % 3 {
                0 => fs::write(&path, content).unwrap(),
                1 => fs::rename(folder.write("a.tmp", content), &path).unwrap(),
                _ => fs::rename(&path, folder.path().join("a.frag~")).and_then(|()| fs::write(&path, content)).unwrap(),
            }
        }
        watched.expect(Some(&format!("second {round}")));
    }
    fs::write(&path, "").unwrap();
    watched.expect(Some(""));
    fs::remove_file(&path).unwrap();
    watched.expect(None);
}

#[test]
fn folders_may_come_later_and_be_replaced() {
    let folder = Folder::with(&[]);
    let mut watched = Watched::new(&folder.path().join("lib/deep/a.glsl"));
    for round in ["one", "two"] {
        for content in [round, "edited"] {
            folder.write("lib/deep/a.glsl", content);
            watched.expect(Some(content));
        }
        fs::rename(folder.path().join("lib/deep"), folder.path().join(round)).unwrap();
        watched.expect(None);
        fs::remove_dir(folder.path().join("lib")).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_watched_at_both_ends() {
    let folder = Folder::with(&[("x/y/one.frag", "1"), ("z/w/two.frag", "2")]);
    let link = folder.path().join("a.frag");
    std::os::unix::fs::symlink("x/y/one.frag", &link).unwrap();
    let mut watched = Watched::new(&link);
    folder.write("x/y/one.frag", "edited");
    watched.expect(Some("edited"));
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink("z/w/two.frag", &link).unwrap();
    watched.expect(Some("2"));
    folder.write("z/w/two.frag", "edited again");
    watched.expect(Some("edited again"));
}
