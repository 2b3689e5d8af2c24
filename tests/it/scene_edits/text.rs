//! Edits to a scene's text keep its comments and its layout.

use fescue::scene::edit::{Address, Edit, EditError, Outline, apply, numbers};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const SCENE: &str = r#"(
    // The pond.
    objects: [
        // Water.
        (fragment: "a.frag", uniforms: { "k": 1, "j": 2 }), // still
        (
            vertex: "b.vert", /* a, b */
            mesh: Torus
        ),
    ],
)
"#;

#[track_caller]
fn check(edit: Edit, old: &str, new: &str) {
    assert_eq!(SCENE.matches(old).count(), 1, "{old}");
    let (edits, wanted) = ([edit], SCENE.replace(old, new));
    assert_eq!(apply(SCENE, &edits).unwrap(), wanted);
    let other_style = |text: &str| text.replace('\n', "\r\n").replace("    ", "\t");
    assert_eq!(apply(&other_style(SCENE), &edits).unwrap(), other_style(&wanted));
}

#[test]
fn what_is_new_follows_its_neighbours() {
    let (first, second, root) = (Address::object(0), Address::object(1), Address::root());
    let uniform = |object: &Address, name| object.field("uniforms").key(name);
    check(Edit::Set(uniform(&first, "j"), "0.5".into()), "2 }", "0.5 }");
    check(Edit::Set(uniform(&first, "J"), "3".into()), "2 }", "2, \"J\": 3 }");
    check(Edit::Set(uniform(&second, "k"), "3".into()), "Torus\n", "Torus,\n            uniforms: { \"k\": 3 },\n");
    check(Edit::Set(second.field("MESH").field("size"), "2".into()), "Torus", "Torus(size: 2)");
    check(
        Edit::Push(root.field("lights"), "(position: 1)".into()),
        "    ],\n",
        "    ],\n    lights: [(position: 1)],\n",
    );
    let long = "(\n    fragment: \"c\",\n)";
    let laid_out = "        (\n            fragment: \"c\",\n        ),\n";
    check(Edit::Insert(first.clone(), long.into()), "        // Water", &format!("{laid_out}        // Water"));
    check(Edit::Insert(second.clone(), long.into()), "// still\n", &format!("// still\n{laid_out}"));
    let copy = "        (\n            vertex: \"b.vert\", /* a, b */\n            mesh: Torus\n        ),\n";
    check(Edit::Copy(second), copy, &copy.repeat(2));
    check(Edit::Rename(uniform(&first, "k"), "m".into()), "\"k\"", "\"m\"");
}

#[test]
fn a_removal_takes_its_comma_and_its_line_but_no_comment() {
    let (first, second) = (Address::object(0), Address::object(1));
    check(Edit::Remove(first.field("uniforms").key("k")), "\"k\": 1, ", "");
    check(Edit::Remove(first.field("uniforms").key("j")), ", \"j\": 2", "");
    check(Edit::Remove(second.field("mesh")), "            mesh: Torus\n", "");
    check(Edit::Remove(second.field("blend")), "Torus", "Torus");
    check(Edit::Remove(first), "(fragment: \"a.frag\", uniforms: { \"k\": 1, \"j\": 2 }), ", "");
}

#[test]
fn what_cannot_be_done_is_refused() {
    let first = Address::object(0);
    let set = |address: Address, value: &str| apply(SCENE, &[Edit::Set(address, value.into())]);
    assert_eq!(set(first.field("scale"), "(1,"), Err(EditError::BadValue));
    assert_eq!(set(first.field("fragment").field("a"), "1"), Err(EditError::NoRoom(first.field("fragment"))));
    assert_eq!(set(Address::object(5), "1"), Err(EditError::Missing(Address::object(5))));
    assert_eq!(apply("(a: ", &[Edit::Remove(first.clone())]), Err(EditError::Unreadable));
    let rename = Edit::Rename(first.field("uniforms").key("k"), "j".into());
    assert_eq!(apply(SCENE, &[rename]), Err(EditError::Taken("j".into())));
}

#[test]
fn values_are_found_by_address_and_by_offset() {
    let (outline, j) = (Outline::new(SCENE).unwrap(), Address::object(0).field("uniforms").key("j"));
    assert_eq!(outline.numbers(&j), Some(vec![2.0]));
    for start in ["\"j\"", "2 }"] {
        assert_eq!(outline.address_at(SCENE.find(start).unwrap()), Some(j.clone()));
    }
    assert_eq!(numbers(&[1.0, f64::from(0.1_f32), -16_777_217.0, 1e-7]), "(1, 0.1, -16777217, 1e-7)");
}

const GAPS: [&str; 8] = ["", " ", "\n", "\r\n\t", " // a, ] \"\n  ", "/* , /* ) */ \n */", "\n\n// 草\n", "\r"];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(18), failure_persistence: None, ..Config::default() })]

    /// A list that is written in any way changes as a `Vec` does, and keeps each of its comments.
    #[test]
    fn a_list_changes_as_a_vector_does(
        gaps in prop::collection::vec(0..GAPS.len(), 12),
        count in 0..5usize,
        has_last_comma: bool,
        steps in prop::collection::vec((0..6u8, 0..100usize, 0..100usize), 1..6),
    ) {
        let item = |number: usize| format!("(n: {number}, t: \"a, ]\")");
        let mut model: Vec<usize> = (0..count).collect();
        let mut text = format!("(list: [{}", GAPS[gaps[11]]);
        for at in 0..count {
            let comma = if at + 1 < count || has_last_comma { "," } else { "" };
            text += &format!("{}{}{comma}{}", item(at), GAPS[gaps[2 * at]], GAPS[gaps[2 * at + 1]]);
        }
        text += "], after: 7)";
        let comments = |text: &str| [text.matches("// a, ] \"").count(), text.matches("/* , /* ) */").count(), text.matches("// 草").count()];
        let (before, list) = (comments(&text), Address::root().field("list"));
        for (new, (kind, a, b)) in (10..).zip(steps) {
            let (gap, at, to) = (a % (model.len() + 1), a % model.len().max(1), b % model.len().max(1));
            let edit = match if model.is_empty() { kind % 2 } else { kind } {
                0 => { model.insert(gap, new); Edit::Insert(list.item(gap), item(new).replace(", t", ",\n    t")) }
                1 => { model.push(new); Edit::Push(list.clone(), item(new)) }
                2 => { model.remove(at); Edit::Remove(list.item(at)) }
                3 => { model.insert(at, model[at]); Edit::Copy(list.item(at)) }
                4 => { model[at] = new; Edit::Set(list.item(at).field("n"), new.to_string()) }
                _ => { let moved = model.remove(at); model.insert(to, moved); Edit::Move { from: list.item(at), to: list.item(to) } }
            };
            text = apply(&text, std::slice::from_ref(&edit)).unwrap_or_else(|error| panic!("{error}: {edit:?} on {text:?}"));
            let outline = Outline::new(&text).unwrap();
            let read = (0..outline.count(&list)).map(|at| outline.numbers(&list.item(at).field("n")).unwrap()[0] as usize);
            prop_assert_eq!(&read.collect::<Vec<_>>(), &model, "{:?}", text);
            prop_assert_eq!(comments(&text), before, "{:?}", text);
            prop_assert_eq!(outline.get(&Address::root().field("after")), Some("7"));
        }
    }
}
