//! Diagnostics and their fixes, for each kind of file.

use super::client::{Client, edited};
use super::{serve, toy};
use crate::support::Folder;
use serde_json::{Value, json};

const NONE: [&str; 0] = [];

fn fixes(client: &mut Client, name: &str, code: &str) -> Vec<Value> {
    let context = json!({"diagnostics": [], "only": ["quickfix"]});
    let asked =
        json!({"textDocument": {"uri": client.uri(name)}, "range": client.range(name, code), "context": context});
    client.ask("textDocument/codeAction", asked).as_array().unwrap().clone()
}

#[test]
fn the_drivers_error_is_found_in_unsaved_text_and_its_fix_mends_it() {
    let folder = Folder::with(&[("my 草.FRAG", "")]);
    let (mut client, name) = (serve(&folder), "my 草.FRAG");
    client.open(name, &toy("/*🌿*/ o = vec4(iTiime);").replace('\n', "\r\n"));
    let found = client.until_problems(name, |_| true);
    assert_eq!(found[0]["range"], json!({"start": {"line": 1, "character": 16}, "end": {"line": 1, "character": 22}}));
    assert_eq!(found[0]["severity"], 1);

    let fix = fixes(&mut client, name, "iTiime").remove(0);
    let mended = edited(client.text(name), &fix["edit"]["changes"][client.uri(name)]);
    assert!(mended.contains("vec4(iTime);\r\n"), "{mended}");
    client.set(name, &mended);
    assert_eq!(client.problems(name), NONE);
    assert_eq!(std::fs::read(folder.path().join(name)).unwrap(), b"");

    assert_eq!(client.ask("shutdown", Value::Null), Value::Null);
    client.tell("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
    assert!(!folder.path().join(".state").exists(), "the server keeps nothing");
}

#[test]
fn what_webgl_would_refuse_is_a_warning() {
    let folder = Folder::with(&[]);
    let mut client = serve(&folder);
    client.open("a.frag", "precision mediump float;\nvoid main() {\nfloat a = 1;\ngl_FragColor = vec4(a);\n}\n");
    let found = client.until_problems("a.frag", |_| true);
    assert_eq!((&found[0]["severity"], &found[0]["range"]["start"]["line"]), (&json!(2), &json!(2)), "{found:?}");
    let fix = fixes(&mut client, "a.frag", "a = 1").remove(0);
    assert!(edited(client.text("a.frag"), &fix["edit"]["changes"][client.uri("a.frag")]).contains("a = 1.0;"));
}

#[test]
fn an_include_is_checked_within_its_shader_and_a_lone_one_by_itself() {
    let main = format!("uniform float gust;\n#include \"lib/wind.glsl\"\n{}", toy("o = vec4(wind());"));
    let folder = Folder::with(&[("p/q/a.frag", &main), ("p/q/lib/wind.glsl", "float wind() { return 1.0; }")]);
    let (mut client, wind) = (serve(&folder), "p/q/lib/wind.glsl");
    client.open(wind, "float wind() { return gust * iTime; }\nfloat unused() { return 1.0; }");
    assert_eq!(client.problems(wind), NONE);
    client.replace(wind, "return 1.0", "return gale");
    assert!(client.problems(wind)[0].contains("gale"));

    client.open("p/q/lone.glsl", "float twice(float x) { return 2.0 * iTime; }");
    assert_eq!(client.problems("p/q/lone.glsl"), NONE);
    client.replace("p/q/lone.glsl", "2.0", "gust");
    assert!(client.problems("p/q/lone.glsl")[0].contains("gust"));
    // Once a shader includes it, that is where it is checked.
    client.open("p/q/a.frag", &main.replace("#include", "#include \"lone.glsl\"\n#include"));
    client.until_problems("p/q/lone.glsl", <[_]>::is_empty);

    client.close(wind);
    client.until_problems(wind, <[_]>::is_empty);
    folder.write(wind, "\n\nfloat wind() { return oops; }");
    let found = client.until_problems(wind, |list| !list.is_empty());
    assert_eq!(found[0]["range"]["start"], json!({"line": 2, "character": 22}));
}

#[test]
fn a_shader_is_checked_within_the_scene_that_runs_it() {
    let scene = "(objects: [(fragment: \"a.frag\", defines: {\"LEVEL\": 0.5})])";
    let folder = Folder::with(&[("scene.ron", scene), ("a.frag", "")]);
    let mut client = serve(&folder);
    client.open("a.frag", &toy("o = vec4(LEVEL);"));
    assert_eq!(client.problems("a.frag"), NONE);
    client.open("scene.ron", &scene.replace("defines", "defnes"));
    assert!(client.problems("scene.ron")[0].contains("did you mean `defines`"));
    client.set("scene.ron", &scene.replace("LEVEL", "OTHER"));
    client.until_problems("a.frag", |list| list.len() == 1);
}

#[test]
fn every_pair_of_a_page_is_checked_and_completed() {
    let shader = |id: &str, body: &str| {
        let code = format!(
            "precision mediump float;\nuniform float {id}Level;\nvoid main() {{ gl_FragColor = vec4({body}); }}"
        );
        format!("<script type=\"x-shader/x-fragment\" id=\"{id}\">\n{code}\n</script>\n")
    };
    let page =
        format!("<p>sea</p>\n{}{}<script>var sea = 1;</script>", shader("sky", "skyLevel"), shader("sea", "seaLevl"));
    let folder = Folder::with(&[]);
    let mut client = serve(&folder);
    client.open("index.html", &page);
    let found = client.until_problems("index.html", |_| true);
    assert_eq!((found.len(), &found[0]["range"]), (1, &client.range("index.html", "seaLevl")));
    assert_eq!(client.completions("index.html", "vec4(sea|Levl"), ["seaLevel"]);
    assert_eq!(client.completions("index.html", "vec4(sky|"), ["skyLevel"]);
    assert_eq!(client.completions("index.html", "var sea|"), NONE);
    client.replace("index.html", "seaLevl", "seaLevel");
    assert_eq!(client.problems("index.html"), NONE);
}

#[test]
fn scripts_and_shaderlab_are_served_and_other_files_are_left_alone() {
    let script = "import * as THREE from 'three';\nconst material = new THREE.ShaderMaterial({\n\
        vertexShader: `void main() { gl_Position = projectionMatrix * modelViewMatrx * vec4(position, 1.0); }`,\n\
        fragmentShader: `void main() { gl_FragColor = vec4(1.0); }`,\n});\n";
    let lab = "Shader \"A\" { SubShader { Pass {\nCGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n\
        #include \"UnityCG.cginc\"\nfloat4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }\n\
        fixed4 frag() : SV_Target { float3 tint = 0.5; return fixed4(tnt, 1); }\nENDCG\n} } }\n";
    let folder = Folder::with(&[]);
    let mut client = serve(&folder);
    let others = [("app.js", "let vec3 = ("), ("tsconfig.json", "{/**/}"), ("keys.ron", "(up: 1)"), ("b.html", "<p>")];
    for (name, text) in [("main.js", script), ("a.shader", lab)].into_iter().chain(others) {
        client.open(name, text);
    }
    assert_eq!(client.until_problems("main.js", |_| true)[0]["range"], client.range("main.js", "modelViewMatrx"));
    assert_eq!(client.completions("main.js", "* modelView|")[0], "modelViewMatrix");
    assert_eq!(client.until_problems("a.shader", |_| true)[0]["range"], client.range("a.shader", "tnt"));
    assert_eq!(client.completions("a.shader", "fixed4(t|nt")[0], "tint");
    for (name, _) in others {
        assert_eq!(client.problems(name), NONE, "{name}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_opengl_all_else_still_works() {
    let folder = Folder::with(&[]);
    let mut client = Client::start(folder.command().env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json"), folder.path());
    client.open("a.frag", &toy("o = vec4(iTime);"));
    assert_eq!(client.problems("a.frag"), NONE);
    assert_eq!(client.completions("a.frag", "iTime|"), ["iTime", "iTimeDelta"]);
    client.replace("a.frag", "iTime);", "iTime)");
    assert!(client.problems("a.frag")[0].contains("expected `;`"));
    client.set("a.frag", &format!("#include \"gone.glsl\"\n{}", toy("")));
    assert!(client.problems("a.frag")[0].contains("gone.glsl"));
    assert_eq!(client.heard.iter().filter(|(method, _)| method == "window/showMessage").count(), 1);
}

#[test]
fn bad_messages_get_errors_and_the_server_goes_on() {
    let folder = Folder::with(&[]);
    let mut client = serve(&folder);
    client.write(b"Content-Length: 5\r\n\r\n{oops");
    client.tell("textDocument/didChange", json!({"textDocument": 3}));
    assert!(client.try_ask("textDocument/formatting", json!({})).unwrap_err().contains("no such method"));
    assert!(client.try_ask("textDocument/hover", json!({})).unwrap_err().contains("textDocument"));
    assert!(
        client.try_ask("workspace/executeCommand", json!({"command": "fescue.show"})).unwrap_err().contains("nothing")
    );

    let untitled =
        json!({"uri": "untitled:Untitled-1", "languageId": "glsl", "version": 1, "text": toy("o = nothing;")});
    client.tell("textDocument/didOpen", json!({"textDocument": untitled}));
    let far = json!({"textDocument": {"uri": "untitled:Untitled-1"}, "position": {"line": 900, "character": 900}});
    assert_eq!(client.ask("textDocument/hover", far), Value::Null);
    let list =
        client.until("a list", |it| it.heard.iter().find(|(_, it)| it["uri"] == "untitled:Untitled-1").cloned()).1;
    assert_eq!(list["diagnostics"][0]["range"]["start"], json!({"line": 1, "character": 4}));
}

#[test]
fn any_run_of_edits_leaves_the_server_with_the_editors_text() {
    const PIECES: [&str; 8] = ["a", " ", "\n", "\r\n", "草", "🌿", "é", ""];
    let folder = Folder::with(&[]);
    let (mut client, mut random) = (serve(&folder), fastrand::Rng::with_seed(7));
    client.open("a.frag", &format!("/**/ const vec3 tint = vec3(0.1, 0.2, 0.3);\n{}", toy("o = vec4(tint, 1.0);")));
    for round in 0..300 {
        let text = client.text("a.frag");
        let stops =
            (2..=text.find("*/").unwrap()).filter(|at| text.is_char_boundary(*at) && !text[..*at].ends_with('\r'));
        let stops: Vec<_> = stops.collect();
        let first = random.usize(..stops.len());
        let last = (first + random.usize(..3)).min(stops.len() - 1);
        let new = [0, 1].map(|_| PIECES[random.usize(..PIECES.len())]).concat();
        client.splice("a.frag", stops[first]..stops[last], &new);
        if round % 10 == 9 {
            let swatches =
                client.ask("textDocument/documentColor", json!({"textDocument": {"uri": client.uri("a.frag")}}));
            assert_eq!(swatches[0]["range"], client.range("a.frag", "vec3(0.1, 0.2, 0.3)"), "round {round}");
        }
    }
}

#[test]
fn an_include_that_reads_a_hosts_inputs_needs_no_entry_point() {
    let folder = Folder::with(&[
        ("p/q/wind.glsl", "float wind() { return sin(iTime); }"),
        ("p/q/a.frag", "float f() { return iTime; }"),
    ]);
    folder.ok(&["check", "p/q/wind.glsl"]);
    assert!(folder.fails(&["check", "p/q/a.frag"]).contains("mainImage"));
}

/// Each file has a mistake, in place of a name that its host gives.
#[test]
fn other_engines_and_stages_are_known() {
    let vertex = "#version 330\nin vec3 position;\nvoid main() { gl_Position = vec4(position, 1.0); }\n";
    let fragment = "#version 330\nout vec4 colour;\nvoid main() { colour = vec4(1.0); }\n";
    let geometry = "#version 330\nlayout(triangles) in;\nlayout(points, max_vertices = 1) out;\n\
        void main() { gl_Position = gl_in[0].gl_Position; EmitVertx(); }\n";
    let compute = "#version 430\nlayout(local_size_x = 8) in;\nlayout(rgba8) uniform image2D picture;\n\
        void main() { imageStore(picture, ivec2(gl_GlobalInvocatonID.xy), vec4(1.0)); }\n";
    let godot = "shader_type canvas_item;\n#include \"sway.gdshaderinc\"\nvoid fragment() { COLOR = vec4(SCREN_UV, sway(), 1.0); }\n";
    let lab = "Shader \"A\" { SubShader { Pass {\nCGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n\
        #include \"UnityCG.cginc\"\n#include \"glow.cginc\"\nfixed4 frag() : SV_Target { return glow(); }\nENDCG\n} } }\n";
    let folder = Folder::with(&[
        ("p/q/a.vert", vertex),
        ("p/q/a.frag", fragment),
        ("p/q/a.shader", lab),
        ("p/q/sway.gdshaderinc", "float sway() { return 0.5; }"),
    ]);
    let mut client = serve(&folder);
    let cases = [
        ("p/q/a.geom", geometry, "EmitVert|x", "EmitVertex"),
        ("p/q/b.comp", compute, "gl_GlobalInv|ocatonID", "gl_GlobalInvocationID"),
        ("p/q/c.gdshader", godot, "SCRE|N_UV", "SCREEN_UV"),
        ("p/q/sway.gdshaderinc", "float sway() { return sin(TIMEE); }", "TIME|E", "TIME"),
        ("p/q/glow.cginc", "float4 glow() { return _SinTme; }", "_SinT|me", "_SinTime"),
    ];
    for (name, text, marked, meant) in cases {
        let mistake = marked.replace('|', "");
        client.open(name, text);
        assert_eq!(client.until_problems(name, |_| true)[0]["range"], client.range(name, &mistake), "{name}");
        assert!(client.completions(name, marked).contains(&meant.into()), "{name}");
        client.replace(name, &mistake, meant);
        assert_eq!(client.problems(name), NONE, "{name}");
    }
}

#[test]
fn a_module_that_a_script_imports_is_followed() {
    let main = "import * as THREE from 'three';\nimport { code } from './code.js';\n\
        new THREE.ShaderMaterial({ fragmentShader: code + `void main() { gl_FragColor = vec4(glow()); }` });\n";
    let module = "export const code = `float glow() { return vec2(0.5).x; }`;\n";
    let folder = Folder::with(&[("main.js", main), ("code.js", module)]);
    let mut client = serve(&folder);
    client.open("code.js", module);
    assert_eq!(client.problems("code.js"), NONE);
    client.replace("code.js", "0.5", "dim");
    assert_eq!(client.until_problems("code.js", |_| true)[0]["range"], client.range("code.js", "dim"));
}
