//! Completion, names, the outline and swatches.

use super::client::edited;
use super::{serve, toy};
use crate::support::Folder;
use fescue::build::Build;
use fescue::language::{complete, complete_ahead, complete_scene};
use fescue::source::{MemoryFiles, Place};
use serde_json::{Value, json};

const LIBRARY: &str = "// Bends by [t] * 2.\nfloat sway(float t, float by) { return sin(t) * by; }\n";

#[test]
fn names_are_followed_into_an_include_and_renamed_in_all_that_share_it() {
    let user = |body: &str| format!("#include \"lib.glsl\"\n{}", toy(body));
    let other = user("o = vec4(sway(1.0, 2.0));");
    let folder = Folder::with(&[("p/q/lib.glsl", LIBRARY), ("p/q/a.frag", ""), ("p/q/closed.frag", &other)]);
    let (mut client, name) = (serve(&folder), "p/q/a.frag");
    client.open(name, &user("o = vec4(sway(iTime, 3.0) + iTime);"));

    let found = client.ask("textDocument/definition", client.at(name, "sw|ay"));
    assert_eq!(client.name_of(&found["uri"]), "p/q/lib.glsl");
    assert_eq!(found["range"], json!({"start": {"line": 1, "character": 6}, "end": {"line": 1, "character": 10}}));
    let hover = client.ask("textDocument/hover", client.at(name, "sw|ay"));
    assert_eq!(hover["contents"]["value"], "```glsl\nfloat sway(float t, float by)\n```\nBends by \\[t\\] \\* 2.");
    let help = client.ask("textDocument/signatureHelp", client.at(name, "iTime, |"));
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!([20, 28]))
    );
    assert_eq!(client.completions(name, "\"li|b.glsl"), ["lib.glsl"]);

    let mut references = |marked: &str, with_declaration: bool| {
        let mut asked = client.at(name, marked);
        asked["context"] = json!({"includeDeclaration": with_declaration});
        let found = client.ask("textDocument/references", asked);
        found.as_array().unwrap().iter().map(|it| client.name_of(&it["uri"])).collect::<Vec<_>>()
    };
    assert_eq!(references("sw|ay", true), [name, "p/q/closed.frag", "p/q/lib.glsl"]);
    assert_eq!(references("sw|ay", false), [name, "p/q/closed.frag"]);
    assert_eq!(references("iTi|me", true), [name, name]);

    let mut asked = client.at(name, "sw|ay");
    asked["newName"] = json!("bend");
    let changes = client.ask("textDocument/rename", asked.clone())["changes"].clone();
    for (file, text) in [(name, client.text(name)), ("p/q/lib.glsl", LIBRARY), ("p/q/closed.frag", &other)] {
        assert_eq!(edited(text, &changes[client.uri(file)]), text.replace("sway", "bend"));
    }
    asked["newName"] = json!("float");
    assert!(client.try_ask("textDocument/rename", asked).unwrap_err().contains("cannot be a name"));
}

#[test]
fn the_outline_and_the_swatches_are_the_files_own() {
    let head = "#include \"lib.glsl\"\n#define N 3\nstruct Ray { vec3 from; float far; };\nconst vec3 tint = vec3(.2, .50, 1.);\n";
    let folder = Folder::with(&[("lib.glsl", LIBRARY)]);
    let mut client = serve(&folder);
    client.open(
        "a.frag",
        &format!("{head}{}", toy("vec3 dir = vec3(0.0, 0.5, 1.0); vec4 colour = vec4(0.5); o = colour;")),
    );
    let document = json!({"uri": client.uri("a.frag")});
    let outline = client.ask("textDocument/documentSymbol", json!({"textDocument": document}));
    let names = |list: &Value| list.as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Vec<_>>();
    assert_eq!(names(&outline), ["N", "Ray", "tint", "mainImage"]);
    assert_eq!(names(&outline[1]["children"]), ["from", "far"]);
    assert_eq!(outline[3]["range"], json!({"start": {"line": 4, "character": 0}, "end": {"line": 6, "character": 1}}));

    let swatches = client.ask("textDocument/documentColor", json!({"textDocument": document}));
    assert_eq!(swatches.as_array().unwrap().len(), 2, "a direction is no colour: {swatches}");
    assert_eq!(swatches[1]["color"], json!({"red": 0.5, "green": 0.5, "blue": 0.5, "alpha": 0.5}));
    let picked = json!({"red": 1.0, "green": 0.25098, "blue": 0.0, "alpha": 1.0});
    for (swatch, wanted) in [(&swatches[0], "vec3(1.0, .251, 0.)"), (&swatches[1], "vec4(1.0, 0.251, 0.0, 1.0)")] {
        let asked = json!({"textDocument": document, "color": picked, "range": swatch["range"]});
        assert_eq!(client.ask("textDocument/colorPresentation", asked)[0]["textEdit"]["newText"], wanted);
    }
}

/// The list that does not wait for a build is the one that the build would give.
#[test]
fn completion_ahead_of_the_build_agrees_with_it() {
    const HEAD: &str = "struct Ray { vec3 from; };\nfloat sway(float t) { return t; }\nvoid mainImage(out vec4 o, vec2 p) {\nRay ray; vec3 pos;\n";
    const LINES: [&str; 4] = [
        "o.xy = ray.from.xy * sway(iTime",
        "float first = pos.z + si",
        "o.x = normalize(pos).y",
        "o = 1.5; // s\np.x = ray.from.y;\nsw",
    ];
    let build = |text: &str| Build::new(&["a.frag".into()], &Default::default(), &MemoryFiles::new([("a.frag", text)]));
    let mut answered = 0;
    for line in LINES {
        let texts: Vec<_> = (0..=line.len()).map(|typed| format!("{HEAD}{};\n}}\n", &line[..typed])).collect();
        let builds: Vec<_> = texts.iter().map(|text| build(text)).collect();
        for (typed, behind) in (1..=line.len()).flat_map(|typed| (1..=typed.min(3)).map(move |behind| (typed, behind)))
        {
            let at = Place::new("a.frag", HEAD.len() + typed..HEAD.len() + typed);
            let Some(early) = complete_ahead(&builds[typed - behind], &at, &texts[typed]) else { continue };
            let late = complete(&builds[typed], &at).map(|list| list.items).unwrap_or_default();
            let labels = [early.items, late].map(|items| {
                // The variable that the line declares may be unknown yet, or half spelled.
                items
                    .into_iter()
                    .map(|it| it.label)
                    .filter(|label| !"first".starts_with(label.as_str()))
                    .take(150)
                    .collect::<Vec<_>>()
            });
            assert_eq!(labels[0], labels[1], "{:?}, {behind} behind", &line[..typed]);
            answered += 1;
        }
    }
    assert!(answered > 230, "{answered}");
    let (old, new) = (format!("{HEAD}}}"), format!("{HEAD}float a; a}}"));
    assert_eq!(complete_ahead(&build(&old), &Place::new("a.frag", new.len() - 1..new.len() - 1), &new), None);
}

#[test]
fn a_scene_is_completed_from_its_reader() {
    let shader = format!("uniform float power;\nuniform sampler2D map;\n{}", toy("o = texture(map, p) * power;"));
    let scene = "(objects: [(fragment: \"a.frag\")])";
    let files = MemoryFiles::new([("a.frag", &*shader), ("a.vert", ""), ("scene.ron", scene)]);
    let sound = Build::new(
        &["scene.ron".into()],
        &Default::default(),
        &MemoryFiles::new([("a.frag", &*shader), ("scene.ron", scene)]),
    );
    let cases = [
        ("(obj|", "objects"),
        ("(objects: [(fragment: \"a.frag\")],\n  cam|\n  size: 4)", "camera"),
        ("(objects: [(frag|)])", "fragment"),
        ("(objects: [(fragment: \"a.f|\")])", "a.frag"),
        ("(objects: [(fragment: \"a.frag\", mesh: to|", "torus"),
        ("(objects: [(fragment: \"a.frag\", // (草\n ble|nd: Add)])", "blend"),
        ("(objects: [(fragment: \"a.frag\", blend: Ad|\n cull: Off)])", "Add"),
        ("(objects: [(fragment: \"a.frag\", dialect: \"shadert|", "shadertoy"),
        ("(objects: [(fragment: \"a.frag\", uniforms: {|})])", "\"power\""),
        ("(objects: [(fragment: \"a.frag\", uniforms: {\"power\": Tim|})])", "Time"),
        ("(objects: [(fragment: \"a.frag\", textures: {\"|\"})])", "map"),
        ("(objects: [(fragment: \"a.frag\", textures: {\"map\": Noise(wrap: Mi|)})])", "Mirror"),
        ("(objects: [(fragment: \"a.frag\", name: \"sky\"), (fragment: \"a.frag\", like: \"|\")])", "sky"),
    ];
    for (marked, wanted) in cases {
        let at = marked.find('|').unwrap();
        let list = complete_scene(&Place::new("scene.ron", at..at), &marked.replace('|', ""), &files, Some(&sound));
        let first = list.and_then(|list| list.items.into_iter().next()).map(|item| item.label.to_lowercase());
        assert_eq!(first, Some(wanted.to_lowercase()), "{marked}");
        // Any start of it is half typed, and must not panic.
        for end in (0..at).filter(|end| marked.is_char_boundary(*end)) {
            complete_scene(&Place::new("scene.ron", end..end), &marked[..end], &files, None);
        }
    }

    let folder = Folder::with(&[("a.frag", &shader)]);
    let mut client = serve(&folder);
    client.open("scene.ron", scene);
    client.problems("scene.ron");
    client.replace("scene.ron", ")])", ", uniforms: {\"po");
    assert_eq!(client.completions("scene.ron", "\"po|"), ["power"]);
}
