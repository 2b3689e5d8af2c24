//! The file store: outside saves, our own saves, and recovered text.

use super::rig::*;
use crate::support::Folder;
use fescue::build::Subject;
use fescue::project::{SaveError, Writing};
use fescue::source::Place;
use fescue::text::Buffer;
use fescue::workspace::{ProbeCommand, Prompt, RunCommand, SaveCommand, TextCommand, Workspace};
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

#[test]
fn an_outside_save_is_merged_and_drawn_with_no_call_from_a_window() {
    let shader = |colour| format!("#define LEVEL 0.0\n\n{}", solid(colour).replace("0.0, 1.0);", "LEVEL, 1.0);"));
    let folder = Folder::with(&[("a.frag", &shader(RED))]);
    let mut live = Live::open(&folder, "a.frag");
    live.until_colour(RED);
    live.edit(replace("LEVEL 0.0", "LEVEL sign(1.0)"));
    live.until_colour([255, 0, 255]);
    while live.wakes.recv_timeout(Duration::from_millis(1500)).is_ok() {
        live.present();
    }

    folder.write("a.frag", shader(GREEN));
    // Only a frame cannot wait.
    while !live.wakes.recv_timeout(PATIENCE).unwrap().is_zero() {}
    assert_eq!(live.present(), Some([0, 255, 255]));
}

#[test]
fn an_outside_save_is_read_once_for_the_editor_and_the_build() {
    let folder = Folder::with(&[("a.frag", "// 1")]);
    let mut manual = Manual::open(&folder, "a.frag");
    let path = folder.write("a.frag", "// 2");
    manual.report(path.clone(), Writing::Done);
    folder.write("a.frag", "// 3");
    manual.work();
    let built = manual.workspace.analysis().unwrap().text(&path).unwrap();
    assert!(&*built == "// 2" && Arc::ptr_eq(&built, &manual.workspace.files().text(&path).unwrap()));
}

#[test]
fn a_saved_file_is_read_again_only_when_it_is_reported_or_the_user_asks() {
    let includes: String = (0..9).map(|index| format!("#include \"{index}.glsl\"\n")).collect();
    let folder = Folder::with(&[("a.frag", &includes)]);
    let paths: Vec<_> = (0..9).map(|index| folder.write(&format!("{index}.glsl"), "// old")).collect();
    let mut manual = Manual::open(&folder, "a.frag");
    assert!(paths.iter().all(|path| manual.watched.contains(path) && manual.workspace.files().find(path).is_none()));
    paths.iter().for_each(|path| std::fs::write(path, "// new").unwrap());
    let new = |manual: &Manual| {
        paths.iter().filter(|path| &*manual.workspace.analysis().unwrap().text(path).unwrap() == "// new").count()
    };

    manual.edit(replace("#", "\n#"));
    assert_eq!(new(&manual), 0);
    manual.report(paths[3].clone(), Writing::Done);
    manual.work();
    assert_eq!(new(&manual), 1);
    manual.apply(RunCommand::Compile);
    assert_eq!(new(&manual), 9);
}

#[test]
fn nothing_is_built_again_for_our_own_save_or_a_file_that_was_only_touched() {
    let folder = Folder::with(&[("a.frag", &solid(RED))]);
    let mut manual = Manual::open(&folder, "a.frag");
    manual.edit(replace("void", "\nvoid"));
    let before = manual.workspace.analysis().unwrap().clone();
    manual.apply(SaveCommand::Save);
    manual.report(folder.path().join("a.frag"), Writing::Done);
    manual.work();
    assert!(Arc::ptr_eq(&before, manual.workspace.analysis().unwrap()));
}

#[test]
fn a_probe_follows_the_edits_that_were_made_and_not_a_guess_at_them() {
    let line = "    x += sin(x);\n";
    let shader = format!("void main() {{\n    float x = 1.0;\n{line}    gl_FragColor = vec4(x);\n}}\n");
    let folder = Folder::with(&[("a.frag", &shader)]);
    let mut manual = Manual::open(&folder, "a.frag");
    let (path, at) = (folder.path().join("a.frag"), shader.find("sin(x)").unwrap());
    let analysis = manual.workspace.analysis().unwrap().clone();
    manual.apply(ProbeCommand::Choose(analysis, Subject::Code(Place::new(&path, at..at + 6))));
    let probed = |manual: &Manual| {
        let anchor = manual.workspace.probing().focus().unwrap().anchor().unwrap();
        anchor.in_build(manual.workspace.analysis().unwrap()).unwrap().range.start
    };
    // By the texts alone, the copy could as well have gone below.
    manual.edit(|buffer| {
        let start = shader.find(line).unwrap();
        buffer.select(start..start);
        buffer.paste(line, false);
    });
    assert_eq!(probed(&manual), at + line.len());
    manual.report(folder.write("a.frag", format!("// top\n{shader}")), Writing::Done);
    manual.work();
    assert_eq!(probed(&manual), at + line.len() + "// top\n".len());
    let pasted = format!("\n{}", manual.text());
    manual.edit(replace(&manual.text(), &pasted));
    assert_eq!(probed(&manual), at + line.len() + "\n// top\n".len());
}

#[test]
fn a_save_waits_for_another_programs_slow_write() {
    let lines = |range: std::ops::Range<usize>| range.map(|line| format!("// {line}\n")).collect::<String>();
    // At once, before the watcher has spoken; and after it has. Only Linux tells that a file is still open.
    for pause in [0, if cfg!(target_os = "linux") { 2500 } else { 300 }] {
        let folder = Folder::with(&[("a.frag", &lines(0..40))]);
        let mut live = Live::open(&folder, "a.frag");
        live.until_built();
        live.idle();
        live.edit(replace("// 1\n", "// mine\n"));
        let mut other = std::fs::File::create(folder.path().join("a.frag")).unwrap();
        other.write_all(lines(0..20).as_bytes()).unwrap();
        std::thread::sleep(Duration::from_millis(pause));
        live.apply(SaveCommand::Save);
        assert!(live.ask(|it| matches!(it.prompt(), Some(Prompt::Refused(_, SaveError::BeingWritten)))));
        assert_eq!(read(&folder, "a.frag"), lines(0..20));
        // Elsewhere the half may show until the rest comes.
        assert!(!cfg!(target_os = "linux") || live.ask(text).ends_with("// 39\n"), "half a file was merged");

        other.write_all(lines(20..45).as_bytes()).unwrap();
        drop(other);
        live.until("it is saved", |it: &Workspace| it.prompt().is_none() && !it.files().any_unsaved());
        assert_eq!(read(&folder, "a.frag"), lines(0..45).replace("// 1\n", "// mine\n"));
    }
}

#[test]
fn discarding_recovered_text_keeps_what_was_typed_since() {
    let saved = "float a = 1.0;\n// and\nfloat b = 2.0;\nfloat c = 3.0;\n";
    let recovered = "// old\nfloat a = 5.0;\n// and\nfloat c = 3.0;\n";
    for (old, new, left) in [
        ("3.0", "4.0", "float a = 1.0;\n// and\nfloat b = 2.0;\nfloat c = 4.0;\n"),
        ("a =", "a2 =", "float a2 = 1.0;\n// and\nfloat b = 2.0;\nfloat c = 3.0;\n"),
        ("5.0", "7.0", "float a = 7.0;\n// and\nfloat b = 2.0;\nfloat c = 3.0;\n"),
        ("float a", "int z;\nfloat a", "int z;\nfloat a = 1.0;\n// and\nfloat b = 2.0;\nfloat c = 3.0;\n"),
    ] {
        let folder = Folder::with(&[("a.frag", saved)]);
        Manual::open(&folder, "a.frag").edit(replace(saved, recovered));
        await_journal(&folder);
        let mut manual = Manual::open(&folder, "a.frag");
        let typed = recovered.replace(old, new);
        manual.edit(|buffer: &mut Buffer| {
            buffer.apply(fescue::text::Transaction::least_between(recovered, &typed), fescue::text::UndoStep::Alone);
        });
        manual.apply(TextCommand::DiscardRecovered);
        assert_eq!(manual.text(), left);
        manual.edit(|buffer| assert!(buffer.undo()));
        assert_eq!(manual.text(), typed);
    }
}

#[test]
fn an_edit_that_crosses_an_outside_save_loses_neither() {
    let folder = Folder::with(&[("a.frag", "a\nb\n")]);
    let mut manual = Manual::open(&folder, "a.frag");
    let late = edit(&manual.workspace, replace("a", "A"));
    manual.report(folder.write("a.frag", "a\nB\n"), Writing::Done);
    manual.apply(late);
    assert_eq!(manual.text(), "A\nB\n");
}
