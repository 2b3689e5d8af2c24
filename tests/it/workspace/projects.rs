//! Opening a project, and leaving it for another.

use super::rig::*;
use crate::support::Folder;
use fescue::workspace::{Answer, ProjectCommand, Prompt, SaveCommand, TextCommand, Workspace, file_name};
use std::path::PathBuf;

const ANIMATED: &str = "uniform float time;\nvoid main() { gl_FragColor = vec4(1.0, time * 1e-9, 0.0, 1.0); }";

fn tabs(workspace: &Workspace) -> Vec<String> {
    workspace.documents().tabs().map(|tab| file_name(tab.document.path())).collect()
}

#[test]
fn a_project_that_follows_an_animated_one_starts_at_frame_0() {
    let seed = "void mainImage(out vec4 o, in vec2 p) {
        o = iFrame == 0 ? vec4(0.0, 1.0, 0.0, 1.0) : texelFetch(iChannel0, ivec2(p), 0);\n}";
    let show = "void mainImage(out vec4 o, in vec2 p) { o = texelFetch(iChannel0, ivec2(p), 0); }";
    let scene = r#"(version: 1,
        passes: [(buffer: "state", objects: [(fragment: "seed.frag", textures: {"iChannel0": Buffer("state")})])],
        objects: [(fragment: "show.frag", textures: {"iChannel0": Buffer("state")})])"#;
    let folder =
        Folder::with(&[("a.frag", ANIMATED), ("b/seed.frag", seed), ("b/show.frag", show), ("b/scene.ron", scene)]);
    let mut live = Live::open(&folder, "a.frag");
    for _ in 0..3 {
        live.until("frames have passed", |it| it.output().frame.as_ref().is_some_and(|frame| frame.number > 5));
        live.apply(open(&folder, "b"));
        live.until_colour(GREEN);
        live.apply(open(&folder, "a.frag"));
        live.until_colour(RED);
    }
}

#[test]
fn a_broken_project_shows_nothing_of_the_last_one() {
    let folder =
        Folder::with(&[("a.frag", ANIMATED), ("b.frag", "#include \"nowhere\""), ("c.frag", "void main() { oops; }")]);
    for broken in ["b.frag", "c.frag"] {
        let mut live = Live::open(&folder, "a.frag");
        live.until_colour(RED);
        live.apply(open(&folder, broken));
        live.until("its error shows", |it| it.output().has_errors());
        live.idle();
        assert_eq!(live.present(), None, "{broken}");
    }
}

#[test]
fn a_folder_keeps_its_chosen_shader_and_its_undo_whatever_is_copied_in() {
    let folder = Folder::with(&[("f/m.frag", &solid(RED)), ("f/n.frag", &solid(GREEN))]);
    let mut live = Live::open(&folder, "f");
    live.until_colour(RED);
    live.edit(replace("1.0, 0.0, 0.0", "0.0, 0.0, 1.0"));
    live.apply(SaveCommand::Save);
    live.until_colour(BLUE);

    folder.write("f/a.frag", solid([255; 3]));
    live.until("it is listed", |it| it.runnables().len() == 3);
    assert_eq!((live.ask(tabs), live.present()), (vec!["m.frag".into()], Some(BLUE)));
    live.edit(|buffer| assert!(buffer.undo()));
    live.until_colour(RED);

    live.apply(ProjectCommand::Choose(live.ask(|it| it.runnables()[2].paths.clone())));
    live.until_colour(GREEN);
    assert_eq!(live.ask(|it| (tabs(it), text(it))), (vec!["m.frag".into(), "n.frag".into()], solid(GREEN)));
    assert!(live.ask(|it| it.files().any_unsaved()), "the undone edit is still there");
    drop(live);
    Live::open(&folder, "f").until_colour(GREEN);

    std::fs::remove_file(folder.path().join("f/n.frag")).unwrap();
    Live::open(&folder, "f").until_colour([255; 3]);
}

#[test]
fn an_empty_folder_runs_the_first_shader_that_comes() {
    let folder = Folder::with(&[("f/notes.txt", "")]);
    let mut live = Live::open(&folder, "f");
    live.until("it is known to be empty", |it| it.empty_folder().is_some() && it.analysis().is_some());
    folder.write("f/a.frag", solid(RED));
    live.until_colour(RED);
    assert_eq!(live.ask(tabs), ["a.frag"]);
}

#[test]
fn open_puts_a_model_or_a_picture_on_the_project_and_leaves_it_for_nothing_unreadable() {
    let shader = "uniform sampler2D photo;\nvoid main() { gl_FragColor = texture2D(photo, vec2(0.5)); }";
    let folder = Folder::with(&[("a.frag", shader), ("tree.GLB", "glTF\u{2}\0\0\0x"), ("a.zip", "PK\u{3}\u{4}\0\0x")]);
    let picture = folder.path().join("blue.png");
    image::RgbImage::from_pixel(2, 2, BLUE.into()).save(&picture).unwrap();
    let mut manual = Manual::open(&folder, "a.frag");
    manual.edit(replace("void", "\nvoid"));
    let epoch = manual.workspace.epoch();
    for (name, said) in [
        ("tree.GLB", "The mesh is now tree.GLB."),
        ("blue.png", "photo now reads blue.png."),
        ("a.zip", "a.zip is not a shader"),
    ] {
        manual.apply(ProjectCommand::Visit(folder.path().join(name)));
        let workspace = &manual.workspace;
        assert!(workspace.notice().unwrap().text.starts_with(said), "{}", workspace.notice().unwrap().text);
        assert!(workspace.epoch() == epoch && workspace.prompt().is_none() && workspace.files().any_unsaved());
    }
    let options = &manual.workspace.analysis().unwrap().source.options;
    assert_eq!(options.mesh.as_ref().map(PathBuf::from), Some(folder.path().join("tree.GLB")));
    assert_eq!(options.textures, [("photo".into(), picture)]);
}

#[test]
fn leaving_a_project_asks_about_its_unsaved_text() {
    let folder = Folder::with(&[("a.frag", "a"), ("b.frag", "b")]);
    let mut manual = Manual::open(&folder, "a.frag");
    for (answer, shown, saved) in [(Answer::Cancel, "1a", "a"), (Answer::SaveFirst, "b", "11a")] {
        manual.edit(replace("a", "1a"));
        manual.apply(open(&folder, "b.frag"));
        assert!(
            matches!(manual.workspace.prompt(), Some(Prompt::Close(paths)) if *paths == [folder.path().join("a.frag")])
        );
        manual.apply(SaveCommand::Answer(answer));
        assert_eq!((&*manual.text(), &*read(&folder, "a.frag")), (shown, saved));
    }
    manual.edit(replace("b", "2"));
    manual.apply(open(&folder, "b.frag"));
    manual.apply(SaveCommand::Answer(Answer::DoNotSave));
    assert_eq!((&*manual.text(), tabs(&manual.workspace).len()), ("b", 1));
}

#[test]
fn a_fix_is_made_in_all_of_its_files_or_in_none() {
    use fescue::source::{Fix, Place};
    let folder = Folder::with(&[("a.frag", "#include \"b.glsl\"\n// one two"), ("b.glsl", "// three")]);
    let mut manual = Manual::open(&folder, "a.frag");
    let analysis = manual.workspace.analysis().unwrap().clone();
    let [a, b] = ["a.frag", "b.glsl"].map(|name| folder.path().join(name));
    let also = vec![(Place::new(&b, 3..8), "3".into()), (Place::new(&a, 25..28), "2".into())];
    let fix = Fix { label: String::new(), place: Place::new(&a, 21..24), text: "1".into(), also };
    let texts = |manual: &Manual| [&a, &b].map(|path| manual.workspace.files().text(path).unwrap().to_string());
    manual.apply(TextCommand::ApplyFix(analysis.clone(), fix.clone()));
    assert_eq!(texts(&manual), ["#include \"b.glsl\"\n// 1 2", "// 3"]);
    manual.edit(|buffer| assert!(buffer.undo()));
    manual.apply(TextCommand::ApplyFix(analysis, fix));
    assert_eq!(texts(&manual), ["#include \"b.glsl\"\n// one two", "// 3"]);
}

/// The state folder is as release 0.2.0 writes it, file names included.
#[test]
fn the_state_folder_of_0_2_0_opens_whole_and_its_values_go_into_the_scene() {
    let mut tuning = serde_json::json!({
        "version": 1,
        "paths": ["example:grass"],
        "values": {
            "power": { "value": [27.3], "default": [10.0], "rebuilds": false, "tie": null },
            "speed": { "value": [2.0], "default": [2.0], "rebuilds": false, "tie": { "Clock": { "rate": [0.5] } } }
        },
        "tempo": { "rate": 2.0, "looping": true, "span": [1.0, 4.0] },
        "textures": {},
        "mesh": "torus",
        "dialect": null,
        "choice": 0,
        "on_grass": false,
        "crashed": true
    });
    let saved = fescue::project::read_text("example:grass/grass.vert".as_ref()).unwrap();
    let unsaved = format!("// 草\n{saved}");
    let entry = format!(
        "{{\"version\":1,\"path\":\"example:grass/grass.vert\",\"text_bytes\":{}}}\n{unsaved}{saved}",
        unsaved.len()
    );
    let file = ".state/projects/8f466df70109b3a9.json";
    let folder = Folder::with(&[
        (file, &tuning.to_string()),
        (".state/unsaved/editor-a/lock", ""),
        (".state/unsaved/editor-a/1.txt", &entry),
    ]);

    let manual = Manual::open(&folder, "example:grass");
    let (workspace, options) = (&manual.workspace, &manual.workspace.analysis().unwrap().source.options);
    assert_eq!(manual.text(), unsaved);
    let (_, scene) = workspace.scene().unwrap();
    assert!(scene.contains(r#""power": 27.3"#) && scene.contains(r#""speed": Time(scale: 0.5)"#), "{scene}");
    assert_eq!((options.mesh.as_deref(), workspace.tuning().tempo.span), (Some("torus"), [1.0, 4.0]));
    assert_ne!(*workspace.run_state(), fescue::workspace::RunState::Running);
    std::fs::remove_file(folder.path().join(file)).unwrap();
    drop(manual);
    tuning["values"] = serde_json::json!({});
    tuning["has_own_controls"] = true.into();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&read(&folder, file)).unwrap(), tuning);
}
