//! Files that hold shaders: exports, scripts and pages.

use super::{build, build_with, draw, first_error, fourth_frame};
use crate::support::{Folder, assert_colour, assert_near};
use fescue::build::Options;
use serde_json::json;

/// In the form of the site's API. B is listed first, but must run after A.
fn export(image: &str) -> String {
    let input = |channel: u8, kind: &str, id: u32| {
        let sampler = json!({"filter": "nearest"});
        json!({"channel": channel, "ctype": kind, "id": id, "sampler": sampler})
    };
    let buffer = |id: u32, step: &str| {
        let code = format!("void mainImage(out vec4 o, vec2 u) {{\r\n\to = LAST {step}; // \"草\"\r\n}}");
        json!({"type": "buffer", "code": code, "inputs": [input(0, "buffer", 257)], "outputs": [{"id": id}]})
    };
    let inputs = [input(0, "buffer", 258), input(1, "music", 1), input(2, "cubemap", 2), input(3, "keyboard", 3)];
    let passes = json!([
        {"type": "image", "code": image, "inputs": inputs},
        buffer(258, "* 2."),
        buffer(257, "+ 1."),
        {"type": "common", "code": "#define LAST texelFetch(iChannel0, ivec2(u), 0)"},
    ]);
    serde_json::to_string_pretty(&json!({"Shader": {"info": {"name": "Count"}, "renderpass": passes}})).unwrap()
}

const IMAGE: &str = "void mainImage(out vec4 o, vec2 u) {\n  float wave = texture(iChannel1, vec2(.3, .75)).a / 2.;\n  \
                     o = vec4(LAST.x / 10., wave, texture(iChannel2, vec3(1)).a \
                     - texelFetch(iChannel3, ivec2(32, 0), 0).x, 0);\n}";

fn line_of(text: &str, part: &str) -> usize {
    text.lines().position(|line| line.contains(part)).unwrap() + 1
}

#[test]
fn an_export_runs_its_buffers_in_order() {
    assert_colour(&fourth_frame("toy.json", &export(IMAGE)), 3, 3, &[0.8, 0.5, 1.0, 1.0]);
    let notes = build(&[("toy.json", &export(IMAGE))]).diagnostics;
    assert!(notes.iter().any(|it| it.message.contains("`iChannel1` is an audio input")), "{notes:?}");
}

#[test]
fn an_export_is_probed_and_blamed_within_its_strings() {
    let text = export(IMAGE);
    let probed =
        Folder::with(&[("toy.json", &text)]).probe("toy.json", line_of(&text, "float wave"), "LAST.x / 10.", &[]);
    assert_near(&probed["max"], &[0.2]);
    let broken = text.replace("+ 1.;", "+ slip;");
    assert_eq!(first_error(&Folder::with(&[("toy.json", &broken)]), "toy.json").0 as usize, line_of(&broken, "slip"));
    let unplugged = text.replace("\"channel\": 3", "\"channel\": null");
    assert!(first_error(&Folder::with(&[("toy.json", &unplugged)]), "toy.json").1.contains("channel"));
    let cut = text.replacen("\"Count\"", "Count", 1);
    assert_eq!(first_error(&Folder::with(&[("toy.json", &cut)]), "toy.json").0 as usize, line_of(&cut, "Count"));
}

#[test]
fn a_buffer_that_the_export_lacks_is_named() {
    let said = build(&[("toy.json", &export(IMAGE).replacen("258", "260", 1))]).diagnostics;
    assert!(said.iter().any(|it| it.message.starts_with("`iChannel0` names a buffer")), "{said:?}");
}

#[test]
fn a_list_of_exports_gives_choices() {
    let text = format!("[{}, {}]", export(IMAGE), export(&IMAGE.replace("wave", "ripple")).replace("Count", "Other"));
    let built = build_with(&[("all.json", &text)], &Options { choice: 1, ..Options::default() });
    assert_eq!(built.choices, ["Count", "Other"]);
    assert!(built.generated().iter().any(|(_, code)| code.contains("ripple")));
}

#[test]
fn vertex_art_keeps_its_settings() {
    let shader = "void main() {\n vec2 p = vec2(vertexId == 1., vertexId == 2.);\n gl_Position = vec4(p, 0, 1);\n \
                  v_color = vec4(vertexCount / 12., 0, 0, .5);\n}";
    for (count, colour) in [(json!(3), json!([0, 1, 0, 1])), (json!("3"), json!(["0", "1", "0"]))] {
        let art = json!({"settings": {"num": count, "mode": "TRIANGLES", "backgroundColor": colour, "shader": shader}});
        let picture = draw("art.json", &art.to_string(), &[]);
        assert_colour(&picture, 40, 40, &[0.25, 0.5, 0.0]);
        assert_colour(&picture, 20, 20, &[0.0, 1.0, 0.0]);
    }
}

const SCRIPT: &str = r#"import tint from './tint.glsl?raw';
const quote = /["'`]/g, half = 4 / 8; // a ` in a comment
const STEPS = 4;
const helpers = /* glsl */ `
  float third(float x) { return x / 3.0; }
`;
export const material = {
  defines: { GAIN: 3 },
  uniforms: { level: { value: 0.75 }, time: { value: 0.25 } },
  vertexShader: ["void main() {", "gl_Position = projectionMatrix*modelViewMatrix*vec4(position, 1.);", "}"].join("\n"),
  fragmentShader: `uniform float level, time;
    ${helpers} ${tint}
    void main() {
      float k = third(level) * float(GAIN);
      gl_FragColor = vec4(k, 1.0 / ${STEPS}.0, TINT + time, 1.0);
    }`,
};"#;

fn with_script(name: &str, text: &str) -> Folder {
    Folder::with(&[(name, text), ("tint.glsl", "#define TINT 0.25")])
}

#[test]
fn a_script_runs_with_its_pieces_and_values() {
    for (name, text) in [
        ("m.js", SCRIPT.into()),
        ("m.ts", SCRIPT.replace('\n', "\r")),
        ("M.HTML", format!("<p>`<script type=module>{SCRIPT}</script>").replace('\n', "\r\n")),
    ] {
        let folder = with_script(name, &text);
        assert_colour(&folder.render(&[name]), 32, 32, &[0.75, 0.25, 0.5]);
        assert_near(&folder.probe(name, 5, "x / 3.0", &[])["max"], &[0.25]);
        assert_eq!(first_error(&with_script(name, &text.replace("third(level)", "third(slip)")), name).0, 14);
    }
}

#[test]
fn what_only_running_could_tell_is_an_error_there() {
    for change in ["STEPS = count();", "STEPS = 4 * Math.random();", "other = { STEPS: 4 };"] {
        let (line, message) = first_error(&with_script("m.js", &SCRIPT.replace("STEPS = 4;", change)), "m.js");
        assert!(line == 15 && message.contains("running the script"), "{change}: {line}: {message}");
    }
    let chosen = with_script("m.js", &SCRIPT.replace("${STEPS}", "${fast() ? '2' : '8'}"));
    assert_colour(&chosen.render(&["m.js"]), 32, 32, &[0.75, 0.5]);
    assert!(chosen.run(&["check", "m.js"]).err.contains("the first is used"));
}

#[test]
fn a_shader_is_found_whole_whatever_its_name() {
    for script in [
        "const vertigo = 'void main() { gl_FragColor = vec4(0.5); }';",
        "const K = -0.5, fs = `void main() { gl_FragColor = vec4(1.0 + ${K}); }`;",
        "const head = 'const float K = 0.5;'; compile(gl, head + `void main() { gl_FragColor = vec4(K); }`);",
    ] {
        assert_colour(&draw("m.js", script, &[]), 0, 0, &[0.5; 3]);
    }
}

#[test]
fn a_partner_is_awaited_under_the_name_that_it_would_get() {
    for (name, partner) in [("Wave.frag", "Wave.vert"), ("A.FS", "A.VS"), ("seaFragment.glsl", "seaVertex.glsl")] {
        assert!(build(&[(name, "void main() {}")]).dependencies.contains(&partner.into()), "{name}");
    }
}

#[test]
fn pasted_text_tells_its_kind_of_file() {
    for (text, extension) in [
        ("\n<!doctype html><SCRIPT>", Some("html")),
        ("// Mine\nShader \"a\" {}", Some("shader")),
        ("void main() { gl_Position = vec4(1); }", Some("vert")),
        ("void mainImage(out vec4 o, vec2 u) {}", Some("frag")),
        ("float half_of(float x) { return x / 2.; }", None),
    ] {
        assert_eq!(fescue::dialect::extension_for(text), extension, "{text}");
    }
}

#[test]
fn strings_that_double_are_refused() {
    let doubling: String = (0..60).map(|at| format!("const s{} = `${{s{at}}} ${{s{at}}}`;\n", at + 1)).collect();
    let text = format!("const s0 = ' ';\n{doubling}const fs = `${{s60}} void main() {{}}`;");
    assert!(build(&[("m.js", &text)]).diagnostics[0].message.contains("limit"));
}

#[test]
fn a_script_cut_anywhere_never_panics() {
    for end in 0..SCRIPT.len() {
        let built = build(&[("m.js", &SCRIPT[..end])]);
        let mut places = built.diagnostics.iter().filter_map(|it| it.place.as_ref());
        assert!(places.all(|place| place.range.start <= place.range.end && place.range.end <= end), "{end}");
    }
}

#[test]
fn a_pages_pairs_are_matched_by_name() {
    let script = |kind: &str, id: &str, body: &str| {
        format!("<script type='x-shader/x-{kind}' id={id}>void main() {{ {body}; }}</script>")
    };
    let page = [
        script("vertex", "seaVs", "gl_Position = vec4(position, 11.0)"),
        script("vertex", "skyVs", "gl_Position = vec4(position, 22.0)"),
        script("fragment", "skyFs", "gl_FragColor = vec4(22.0)"),
        script("fragment", "seaFs", "gl_FragColor = vec4(11.0)"),
    ];
    for (choice, number) in ["22.0", "11.0"].into_iter().enumerate() {
        let built = build_with(&[("a.html", &page.concat())], &Options { choice, ..Options::default() });
        assert_eq!(built.choices, ["skyFs", "seaFs"]);
        assert_eq!(built.generated().iter().filter(|(_, code)| code.contains(number)).count(), 2);
    }
}

#[test]
fn a_fix_stays_inside_its_string() {
    let text = "fs = 'precision highp float; void main() { float a = 1' + '; gl_FragColor = vec' + '4(a); }';";
    let fix = build(&[("m.js", text)]).diagnostics.remove(0).fix.unwrap();
    assert_eq!((&text[fix.place.range], &*fix.text), ("1", "1.0"));
}
