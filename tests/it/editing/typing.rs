use super::pane::{CTRL, NONE, Pane};
use eframe::egui::{Event, ImeEvent, Key, Modifiers, OutputCommand, PointerButton, Rect, TextureId};
use fescue::source::Diagnostic;
use fescue::ui::editor::Picture;
use fescue::workspace::TextCommand;

#[test]
fn the_keyboard_starts_in_the_text_and_code_is_indented_as_it_is_typed() {
    let mut pane = Pane::with("");
    pane.write("void main() {\nf(1);");
    assert_eq!(pane.text(), "void main() {\n    f(1);\n}");
    pane.key(NONE, Key::Tab);
    assert!(pane.report().focused && pane.text().contains(";   \n"));
    assert!(pane.shows("a.frag, unsaved"));
}

#[test]
fn escape_and_tab_leave_the_pane() {
    let mut pane = Pane::with("a");
    pane.key(NONE, Key::Escape);
    pane.key(NONE, Key::Tab);
    assert_eq!((pane.report().focused, pane.text()), (false, "a"));
}

#[test]
fn line_commands_have_their_usual_keys() {
    let mut pane = Pane::with("a\r\nb\r\nc");
    pane.key(Modifiers::ALT, Key::ArrowDown);
    pane.key(CTRL | Modifiers::SHIFT, Key::D);
    pane.key(CTRL, Key::Slash);
    assert_eq!(pane.text(), "b\r\na\r\n// a\r\nc");
    pane.key(CTRL | Modifiers::SHIFT, Key::K);
    assert_eq!(pane.text(), "b\r\na\r\nc");
    (0..4).for_each(|_| pane.key(CTRL, Key::Z));
    assert!(!pane.tab().document.is_unsaved());
}

#[test]
fn a_shortcut_with_alt_types_no_letter() {
    let mut pane = Pane::with("");
    let key = Event::Key { key: Key::Z, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::ALT };
    pane.send([key, Event::Text("z".into())]);
    assert!(pane.text().is_empty() && !pane.window().code.settings.wrap);
}

#[test]
fn a_composed_character_after_enter_in_the_same_frame_is_typed() {
    let mut pane = Pane::with("");
    let key = Event::Key { key: Key::Enter, physical_key: None, pressed: true, repeat: false, modifiers: NONE };
    pane.send([key, Event::Text("é".into())]);
    assert_eq!(pane.text(), "\né");
}

#[test]
fn carets_are_added_by_key_and_by_pointer() {
    let mut pane = Pane::with("p = p + q;\nr;\n");
    pane.key(CTRL, Key::D);
    pane.key(CTRL, Key::D);
    pane.click(Modifiers::ALT, "r");
    pane.write("x");
    assert_eq!(pane.text(), "x = x + q;\nxr;\n");
    pane.key(NONE, Key::Escape);
    pane.key(CTRL | Modifiers::ALT, Key::ArrowUp);
    pane.write("y");
    assert_eq!(pane.text(), "xy = x + q;\nxyr;\n");
}

#[test]
fn clicks_select_by_character_word_and_line() {
    let mut pane = Pane::with("float speed = 1.25;\nnext");
    pane.drag(NONE, &[pane.point("next"), pane.point("= 1")]);
    assert_eq!(pane.selected(), "= 1.25;\n");
    let pos = pane.point("25");
    let click = [true, false].map(|pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: NONE,
    });
    pane.send([Event::PointerMoved(pos)]);
    for wanted in ["", "1.25", "float speed = 1.25;\n"] {
        pane.send(click.clone());
        assert_eq!(pane.selected(), wanted);
    }
}

#[test]
fn a_line_copied_with_no_selection_is_pasted_as_a_line() {
    let mut pane = Pane::with("one\ntwo");
    pane.harness.input_mut().events.push(Event::Copy);
    pane.harness.step();
    assert_eq!(pane.harness.output().platform_output.commands, [OutputCommand::CopyText("one\n".into())]);
    pane.click(NONE, "wo");
    pane.send([Event::Paste("one\n".into())]);
    assert_eq!(pane.text(), "one\none\ntwo");
}

#[test]
fn a_pattern_finds_and_replaces_with_its_groups() {
    let mut pane = Pane::with("\r\npow(a, 2.0);\r\nPOW(bc, 2.0);\r\npow(d, 3.0);");
    pane.key(CTRL, Key::H);
    pane.write(r"^pow\((\w+), 2\.0\);$");
    assert!(pane.shows("No matches"));
    pane.press("Regular expression");
    assert!(pane.shows("1 of 2"));
    pane.press("Replace with");
    pane.write("$1 * $1;");
    pane.press("Replace all");
    assert_eq!(pane.text(), "\r\na * a;\r\nbc * bc;\r\npow(d, 3.0);");
}

#[test]
fn a_broken_pattern_says_why_and_an_empty_match_is_passed() {
    let mut pane = Pane::with(" a\n b\n c");
    pane.key(CTRL, Key::F);
    pane.press("Regular expression");
    pane.press("Find");
    pane.write("(");
    assert!(pane.shows("Not a pattern: unclosed group."));
    pane.write("$)");
    assert_eq!(pane.position(), (1, 3));
    pane.key(NONE, Key::Enter);
    assert_eq!(pane.position(), (2, 3));
}

#[test]
fn find_replace_and_go_to_line() {
    let mut pane = Pane::with("\nuv + UV\nuvw + uv\n");
    pane.key(CTRL, Key::H);
    pane.write("uv");
    assert!(pane.shows("1 of 4"));
    pane.key(NONE, Key::Enter);
    assert_eq!(pane.selected(), "UV");
    pane.press("Match case");
    pane.press("Whole words only");
    pane.press("Replace with");
    pane.write("st");
    pane.press("Replace all");
    assert_eq!(pane.text(), "\nst + UV\nuvw + st\n");

    pane.press("Close (Escape)");
    pane.key(CTRL, Key::J);
    pane.write("3:5\n");
    assert_eq!((pane.position(), pane.report().focused), ((3, 5), true));
    pane.key(CTRL, Key::F);
    pane.key(NONE, Key::Escape);
    assert!(pane.report().focused && !pane.shows("Match case"));
}

#[test]
fn keys_go_where_they_were_meant_to_however_the_frames_fall() {
    let key = |modifiers, key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let text = |text: &str| Event::Text(text.into());
    let keys = [key(CTRL, Key::F), text("spe"), key(NONE, Key::Enter), key(NONE, Key::Escape), text("X")];
    for split in 0..keys.len() {
        let mut pane = Pane::with("\nspeed speed");
        pane.send(keys[..split].to_vec());
        pane.send(keys[split..].to_vec());
        assert_eq!(pane.text(), "\nspeed Xed", "split at {split}");
    }
    let keys = [key(CTRL, Key::J), text("2"), key(NONE, Key::Enter), text("X")];
    for split in 0..keys.len() {
        let mut pane = Pane::with("\nspeed");
        pane.send(keys[..split].to_vec());
        pane.send(keys[split..].to_vec());
        assert_eq!(pane.text(), "\nXspeed", "split at {split}");
    }
}

#[test]
fn japanese_is_composed_outside_the_text_and_takes_two_cells() {
    let mut pane = Pane::with("// old;\n// 12345");
    let preedit = |text: &str| Event::Ime(ImeEvent::Preedit { text: text.into(), active_range_chars: None });
    pane.drag(NONE, &[pane.point("old"), pane.point(";")]);
    pane.send([preedit(""), Event::Ime(ImeEvent::Commit(String::new())), preedit("くさ")]);
    pane.key(NONE, Key::Enter);
    assert_eq!((pane.selected(), pane.tab().document.is_unsaved()), ("old", false));
    pane.send([preedit(""), Event::Ime(ImeEvent::Commit("草原".into()))]);
    assert_eq!(pane.text(), "// 草原;\n// 12345");

    let semicolon = pane.rect(";").unwrap();
    assert_eq!(semicolon.left(), pane.rect("5").unwrap().left());
    assert_eq!(pane.harness.output().platform_output.ime.unwrap().cursor_rect.left(), semicolon.left());
    pane.key(NONE, Key::ArrowDown);
    assert_eq!(pane.position(), (2, 8));
}

#[test]
fn the_caret_keeps_its_column_across_short_and_wrapped_lines() {
    let mut pane = Pane::with(&format!("abcdef\n\n{}\nlast line", "word ".repeat(30)));
    pane.click(NONE, "ef");
    (0..4).for_each(|_| pane.key(NONE, Key::ArrowDown));
    assert_eq!(pane.position(), (4, 5));
    let wrapped = pane.point("last");
    pane.key(Modifiers::ALT, Key::Z);
    assert!(pane.point("last").y < wrapped.y);
    let width = pane.rect("last").unwrap().width();
    (0..3).for_each(|_| pane.key(CTRL, Key::Plus));
    assert!(pane.rect("last").unwrap().width() > width);
}

#[test]
fn only_what_is_on_screen_is_laid_out_and_the_view_follows_the_caret() {
    for text in ["// a line\n".repeat(10_000), format!("//{}", "a=b*2.;".repeat(15_000))] {
        let mut pane = Pane::with(&format!("//first\n{text}END"));
        for _ in 0..2 {
            pane.key(CTRL, Key::End);
            let screen = Rect::from_min_size([0.0, 0.0].into(), [720.0, 480.0].into());
            assert!(screen.contains(pane.point("END")));
            assert!(pane.harness.output().shapes.len() < 4000);
            pane.key(CTRL, Key::Home);
            assert!(screen.contains(pane.point("//first")));
            pane.key(Modifiers::ALT, Key::Z);
        }
    }
}

const SHADER: &str = "void main() {\n    float a = 0.5;\n    a *= 2.0;\n    gl_FragColor = vec4(a);\n}\n";

#[test]
fn places_stay_on_their_code_while_the_build_is_behind() {
    let mut pane = Pane::with(SHADER);
    let place = pane.place("2.0");
    pane.window().diagnostics = vec![Diagnostic::error("too bright").at(place.clone())];
    pane.window().frozen = true;
    pane.write("// 草\n");
    pane.send([Event::PointerMoved(pane.point("2.0"))]);
    pane.harness.run_steps(60);
    assert!(pane.shows("too bright"));
    assert_eq!(pane.report().numbers, std::slice::from_ref(&place));
    pane.apply(TextCommand::Reveal(pane.build(), place.clone()));
    assert_eq!((pane.selected(), &pane.report().selection), ("2.0", &Some(place)));
}

#[test]
fn the_gutter_mutes_and_a_picture_probes() {
    let mut pane = Pane::with(SHADER);
    let place = pane.place("a *= 2.0");
    pane.window().pictures =
        vec![Picture { place: place.clone(), texture: TextureId::default(), uv: Rect::ZERO, aspect: 1.5 }];
    pane.settle();
    let rows = ["void", "float", "a *=", "gl_", "}"].map(|code| pane.point(code).y);
    assert!(rows[2] - rows[1] > 40.0 && rows[1] - rows[0] < 35.0, "only rows with pictures are tall: {rows:?}");
    pane.click(NONE, "gl_");
    assert_eq!(pane.position(), (4, 5));
    pane.drag(NONE, &[[20.0, pane.point("a *=").y].into()]);
    pane.press("Probe a *= 2.0 on line 3");
    let reports = &pane.window().reports;
    assert_eq!(reports.iter().find_map(|report| report.mute.clone()).unwrap().range.start, place.range.start);
    assert_eq!(reports.iter().find_map(|report| report.picture.clone()), Some(place));
}

#[test]
fn the_caret_keeps_its_place_on_screen_when_xray_or_wrapping_changes_the_rows() {
    let long = format!("    a += 1.0; // {}\n", "and so on ".repeat(10));
    let mut pane = Pane::with(&format!("void main() {{\n    float a;\n{0}    a *= 7.0;\n{0}}}", long.repeat(40)));
    let caret = pane.place("7.0");
    pane.apply(TextCommand::Reveal(pane.build(), caret.clone()));
    let height = |pane: &Pane| pane.rect("7.0").map(|rect| rect.top().round());
    let before = height(&pane);
    assert!(before.is_some());

    pane.key(Modifiers::ALT, Key::Z);
    assert_eq!(height(&pane), before);
    pane.window().pictures = vec![Picture { place: caret, texture: TextureId::default(), uv: Rect::ZERO, aspect: 1.0 }];
    pane.settle();
    assert_eq!(height(&pane), before);
}
