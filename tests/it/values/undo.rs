//! One order of undo across files, sliders and the scene.

use super::SHOW;
use crate::support::Folder;
use crate::workspace::rig::*;
use fescue::scene::edit::{Address, Edit};
use fescue::workspace::{Command, SceneCommand, TextCommand, ValueCommand};

#[test]
fn any_run_of_edits_is_undone_and_redone_in_its_own_order() {
    for seed in 0..12 {
        let scene = "(objects: [(fragment: \"a.frag\", uniforms: { \"k\": 0.5 })])\n// ";
        let folder = Folder::with(&[("scene.ron", scene), ("a.frag", &format!("{SHOW}// "))]);
        let (mut manual, mut random) = (Manual::open(&folder, "scene.ron"), fastrand::Rng::with_seed(seed));
        let state = |manual: &Manual| ["scene.ron", "a.frag"].map(|name| manual.text_of(&folder, name));
        let (mut states, mut last) = (vec![state(&manual)], None);
        for step in 1..=10 {
            let kind = random.usize(..5);
            match kind {
                0 | 1 => {
                    manual.apply(TextCommand::ShowFile(folder.path().join(["scene.ron", "a.frag"][kind])));
                    manual.edit(|buffer| {
                        buffer.select(buffer.text().len()..buffer.text().len());
                        buffer.type_character('x');
                    });
                }
                2 | 3 => manual.set(["k", "j"][kind - 2], &[f64::from(step)]),
                _ => {
                    for part in 0..3 {
                        let edits = vec![Edit::Set(Address::root().field("ambient"), format!("{step}.{part}"))];
                        manual.apply(SceneCommand::Edit { edits, gesture: Some(step as u64) });
                    }
                }
            }
            // A word is one step, unless something else was done in the middle of it.
            if kind < 2 && last == Some(kind) {
                states.pop();
            }
            states.push(state(&manual));
            last = Some(kind);
        }
        for wanted in states.iter().rev().skip(1).chain(&states[..1]) {
            manual.apply(Command::Undo);
            assert_eq!(state(&manual), *wanted, "seed {seed}");
        }
        for wanted in &states[1..] {
            manual.apply(Command::Redo);
            assert_eq!(state(&manual), *wanted, "seed {seed}");
        }
    }
}

#[test]
fn a_value_with_no_place_a_mesh_and_a_fix_to_the_code_are_undone_in_turn() {
    let folder = Folder::with(&[("a.frag", SHOW)]);
    let mut manual = Manual::open(&folder, "a.frag");
    manual.edit(replace("k, j", "j, k"));
    manual.set("k", &[0.5]);
    manual.apply(ValueCommand::Mesh(Some("torus".into())));
    let state = |it: &Manual| (it.text().contains("j, k"), it.value("k")[0], it.workspace.tuning().mesh.is_some());
    for wanted in [(true, 0.5, false), (true, 0.0, false), (false, 0.0, false)] {
        manual.apply(Command::Undo);
        assert_eq!(state(&manual), wanted);
    }
    assert!(!manual.workspace.is_unsaved());
    (0..2).for_each(|_| manual.apply(Command::Redo));
    assert_eq!(state(&manual), (true, 0.5, false));
    manual.set("j", &[1.0]);
    manual.apply(Command::Redo);
    assert_eq!(state(&manual), (true, 0.5, false), "a new step ends redo");
}

#[test]
fn typing_is_undone_in_sight_and_a_slider_is_named() {
    let folder = Folder::with(&[("scene.ron", "(objects: [(fragment: \"a.frag\")])"), ("a.frag", SHOW)]);
    let mut manual = Manual::open(&folder, "scene.ron");
    manual.apply(TextCommand::ShowFile(folder.path().join("scene.ron")));
    manual.edit(replace("(objects", "( objects"));
    manual.apply(TextCommand::ShowFile(folder.path().join("a.frag")));
    manual.set("k", &[0.5]);
    manual.apply(Command::Undo);
    assert_eq!((&*manual.text(), &*manual.workspace.notice().unwrap().text), (SHOW, "Undid a change to scene.ron."));
    manual.apply(Command::Undo);
    assert_eq!(manual.text(), read(&folder, "scene.ron"));
}
