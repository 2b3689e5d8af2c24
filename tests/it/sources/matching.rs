//! Each way in which a page makes a shader out of the user's code.

use super::{Captured, PREFIX, VERTEX, first_problem, texts, words};
use crate::support::{Folder, assert_colour, assert_near};
use fescue::build::ControlKind;
use fescue::capture::sources::{Project, find_again, webgl_source};
use fescue::plan::{DrawId, Stage};
use fescue::source::Place;

const WAVE: &str = "// The user's own.
uniform float phase;
void main() {
    float level = 0.5 * 0.5 + phase;
    gl_FragColor = vec4(level, 0.5, 0.75, 1.0);
}
";
const MINIFIED: &str =
    "uniform float phase;void main(){float level=0.5*0.5+phase;gl_FragColor=vec4(level,0.5,0.75,1.0);}";
const TINT: &str = "vec3 tint(float x) { return vec3(0.2, 0.4, 0.6) * x; }\n";
const TINTED: &str = "void main() { gl_FragColor = vec4(tint(0.5), 1.0); }\n";

#[test]
fn the_users_file_is_probed_edited_and_blamed_behind_a_prefix() {
    let captured = Captured::of(&[("src/wave.glsl", WAVE)], &format!("{PREFIX}{MINIFIED}"));
    let project = &captured.project;
    assert_near(&project.probe("shot", 4, "level", &["--file", "src/wave.glsl"])["max"], &[0.25]);
    captured.edit("src/wave.glsl", "0.5 * 0.5", "0.5 + 0.5");
    assert_colour(&project.render(&["shot"]), 3, 3, &[1.0, 0.5, 0.75]);
    captured.edit("src/wave.glsl", "+ phase", "+ faze");
    let (file, line, _) = first_problem(project, "shot");
    assert_eq!((&*file, line), ("src/wave.glsl", 4));
}

#[test]
fn code_that_the_page_left_alone_is_named_by_the_scene() {
    let page = format!("<script id='vs' type='x-shader/x-vertex'>{VERTEX}</script>");
    let captured = Captured::of(&[("index.html", &page), ("my wave#1.frag", WAVE)], WAVE);
    let program = &captured.sources.programs[0];
    assert_eq!(program.stages[Stage::Vertex], "../index.html#vs");
    assert_eq!(program.stages[Stage::Fragment], "../my wave#1.frag");
    assert!(program.is_users && captured.sources.files.is_empty());
}

#[test]
fn a_prefix_may_follow_the_users_version() {
    let body = "precision highp float;\nout vec4 colour;\nvoid main() { colour = vec4(LEVEL, 0.5, 0.5, 1.0); }";
    let extension = "#extension GL_EXT_conservative_depth : enable\n";
    let files = [("a.frag", &*format!("#version 300 es\n{extension}{body}"))];
    let captured = Captured::of(&files, &format!("#version 300 es\n#define LEVEL 0.25\n{extension}{body}"));
    assert_eq!(captured.files(), ["a.frag"]);
    let source = webgl_source(&captured.build(), DrawId { pass: 0, draw: 0 }).unwrap();
    assert!(source[Stage::Fragment].starts_with(&format!("#version 300 es\n{extension}precision")), "{source:?}");
    assert!(source[Stage::Vertex].starts_with("attribute"), "{source:?}");
}

#[test]
fn includes_are_followed_as_the_bundler_did() {
    let config = "export default { plugins: [glsl({ removeDuplicatedImports: true })] }";
    let main = format!("#include ../lib/tint;\n#include /src/lib/tint.glsl\n{TINTED}");
    let files = [("vite.config.js", config), ("src/lib/tint.glsl", TINT), ("src/fx/main.glsl", &main)];
    let captured = Captured::of(&files, &format!("{PREFIX}{TINT}{TINTED}"));
    assert_eq!(captured.files(), ["src/fx/main.glsl", "src/lib/tint.glsl"]);
    captured.edit("src/lib/tint.glsl", "0.4", "0.9");
    assert!(captured.live().contains("0.2 , 0.9 , 0.6"));
}

#[test]
fn an_include_that_only_the_bundler_can_find_is_found_by_its_code() {
    let main = format!("uniform float phase;\n#include \"@lib/tint.glsl\"\n{TINTED}");
    let compiled = format!("uniform float phase;\n{TINT}{TINTED}");
    let captured = Captured::of(&[("src/lib/tint.glsl", TINT), ("src/main.glsl", &main)], &compiled);
    assert_eq!(captured.files(), ["src/lib/tint.glsl", "src/main.glsl"]);
}

#[test]
fn an_include_that_has_changed_since_the_build_is_noted() {
    let main = format!("uniform float phase;\n#include \"tint.glsl\"\n{TINTED}");
    let files = [("tint.glsl", &*TINT.replace("* x", "+ x")), ("main.glsl", &main)];
    let captured = Captured::of(&files, &format!("uniform float phase;\n{TINT}{TINTED}"));
    assert_eq!(captured.files(), ["main.glsl"]);
    assert!(captured.sources.notes[0].starts_with("tint.glsl is not as the page"), "{:?}", captured.sources.notes);
}

#[test]
fn a_shader_that_the_page_changed_beyond_matching_is_noted() {
    let ripple = "uniform float phase;\nfloat ripple(vec2 place) { return sin(length(place) * 12.0 - phase); }
        void main() { gl_FragColor = vec4(vec3(0.5 + 0.5 * ripple(gl_FragCoord.xy / 64.0)), 1.0); }";
    let renamed = "uniform float phase;float a(vec2 b){return sin(length(b)*12.-phase);}\
        void main(){gl_FragColor=vec4(vec3(.5+.5*a(gl_FragCoord.xy/64.)),1.);}";
    let script = format!("const water = `{ripple}`;");
    for (file, text, name) in [("src/water.frag", ripple, "src/water.frag"), ("main.js", &script, "main.js#water")] {
        for compiled in [renamed, &ripple.replace("sin", "cos")] {
            let captured = Captured::of(&[(file, text), ("wave.glsl", WAVE)], &format!("{PREFIX}{compiled}"));
            let ([note], copy) = (&captured.sources.notes[..], &captured.sources.programs[0].stages[Stage::Fragment])
            else {
                panic!("{:?}", captured.sources.notes)
            };
            assert!(note.contains(&format!("like {name},")) && note.contains(copy), "{note}");
        }
    }
    // A page that is served as it was written cannot have had a file that it never asked for.
    let files = [("index.html", ""), ("water.frag", ripple)];
    for (loaded, notes) in [(&["/"][..], 0), (&["/", "/water.frag"], 1)] {
        assert_eq!(Captured::of_programs(&files, loaded, &[(VERTEX, renamed)]).sources.notes.len(), notes);
    }
    // Neither a library's own shader nor the user's, matched, is like the others.
    for compiled in [format!("{TINT}{TINTED}"), ripple.into()] {
        let files = [("water.frag", ripple), ("older.frag", &ripple.replace("12.0", "9.0"))];
        assert_eq!(Captured::of(&files, &compiled).sources.notes, [""; 0]);
    }
}

#[test]
fn of_a_copy_of_three_only_what_the_page_loaded_is_searched() {
    let script = format!("export const shader = `{WAVE}`;");
    let (addon, unused) = ("lib/three/examples/jsm/Wave.js", "lib/three/src/renderers/wave.glsl.js");
    let files = [("lib/three/build/three.module.js", ""), (addon, &script), (unused, &script)];
    assert_eq!(Captured::of(&files, WAVE).files(), [""; 0]);
    assert_eq!(
        Captured::of_programs(&files, &["/index.html", &format!("/{addon}")], &[(VERTEX, WAVE)]).files(),
        [addon]
    );
}

#[test]
fn glslify_may_number_its_names_otherwise() {
    let module = |factor: &str, suffix: &str, name: &str| {
        format!(
            "float half{suffix}(float x) {{ return x * {factor}; }}\nfloat {name}(float x) {{ return half{suffix}(x); }}\n"
        )
    };
    let (dim, lift) = (module("0.5", "", "dim"), module("2.0", "", "lift"));
    let main = "#pragma glslify: a = require(./dim)\n#pragma glslify: b = require('lift')\n";
    let files = [
        ("dim.glsl", &*format!("{dim}#pragma glslify: export(dim)")),
        ("node_modules/lift/index.glsl", &format!("{lift}#pragma glslify: export(lift)")),
        ("main.frag", &format!("{main}void main() {{ gl_FragColor = vec4(a(1.0), b(0.1), 0.0, 1.0); }}")),
    ];
    let modules = module("0.5", "_1117569599", "dim") + &module("2.0", "_529295689", "lift");
    let compiled =
        format!("#define GLSLIFY 1\n{modules}void main() {{ gl_FragColor = vec4(dim(1.0), lift(0.1), 0.0, 1.0); }}");
    let captured = Captured::unchecked(Folder::with(&files), &[], &[(VERTEX, &format!("{PREFIX}{compiled}"))]);
    assert_eq!(captured.files(), ["dim.glsl", "main.frag", "node_modules/lift/index.glsl"]);
    assert_colour(&captured.project.render(&["shot"]), 3, 3, &[0.5, 0.2, 0.0]);
}

#[test]
fn a_module_that_is_not_installed_is_kept_as_the_page_had_it() {
    let main =
        format!("uniform float phase;\n#pragma glslify: dye = require(@some/tint)\n{}", TINTED.replace("tint", "dye"));
    let captured =
        Captured::of(&[("a.fs", &main)], &format!("#define GLSLIFY 1\nuniform float phase;\n{TINT}{TINTED}"));
    captured.edit("a.fs", "dye(0.5)", "dye(0.5) + dye(0.5)");
    assert_colour(&captured.project.render(&["shot"]), 3, 3, &[0.2, 0.4, 0.6]);
}

#[test]
fn holes_keep_what_the_page_put_in_them() {
    let script = "import { tint } from './tint.js';
export const make = (size, kind) => new Material({ fragmentShader: /* glsl */ `
    #define SIZE ${size}
    // ${ not + code }
    ${tint}
    void main() {
        float a${kind.id} = ${size}.0 + ${next()} + ${next()};
        #if SIZE > 2
        ${kind.code}
        #endif
        gl_FragColor = vec4(tint(a${kind.id}), 1.0);
    }` });";
    let files = [("main.js", script), ("tint.js", &format!("export const tint = `{TINT}`;"))];
    let compiled = format!(
        "{PREFIX}#define SIZE 3\n{TINT}void main() {{\nfloat a7 = 3.0 + 0.25 + -(0.5);\n#if SIZE > 2\n\
         #ifdef SHADER_NAME\na7 *= 0.1;\n#endif\n#endif\ngl_FragColor = vec4(tint(a7), 1.0); }}"
    );
    let captured = Captured::of(&files, &compiled);
    assert_eq!(captured.files(), ["main.js", "tint.js"]);
    assert_near(&captured.project.probe("shot", 7, "a7", &["--file", "main.js"])["max"], &[2.75]);

    captured.edit("main.js", "export const make", "const other = `void main() {}`;\n\nexport const make");
    captured.edit("main.js", "${size}.0 +", "${size}.5 *");
    assert!(captured.live().contains("a7 = 3.5 * 0.25 + - ( 0.5 ) ; a7 *= 0.1 ;"), "{}", captured.live());
    captured.edit("main.js", "1.0);", "${kind.alpha});");
    let (file, line, message) = first_problem(&captured.project, "shot");
    assert_eq!((&*file, line), ("main.js", 13));
    assert!(message.contains("capture the page again"), "{message}");
}

#[test]
fn sums_and_joined_lists_are_strings_too() {
    let script = "var Old = { fragmentShader: [
        'uniform float phase;',
        THREE.ShaderChunk['tint'],
        'void main() {',
        '  gl_FragColor = vec4(tint(' + level + '.0), 1.0);',
        '}'
    ].join('\\n') };";
    let compiled =
        format!("{PREFIX}uniform float phase;\n{TINT}void main() {{\ngl_FragColor = vec4(tint(2.0), 1.0);\n}}");
    let captured = Captured::of(&[("old.js", script)], &compiled);
    assert_near(
        &captured.project.probe("shot", 5, "gl_FragColor", &["--file", "old.js"])["max"],
        &[0.4, 0.8, 1.2, 1.0],
    );
    assert_eq!(captured.sources.programs[0].name, "old");
    let later = Captured::of(&[("old.js", &script.replace(".join('\\n')", ""))], &compiled);
    assert_eq!(later.sources.files, captured.sources.files);
}

const CHUNKS: [(&str, &str); 3] = [
    ("node_modules/three/src/renderers/shaders/ShaderChunk/halve.glsl.js", "export default `gl_FragColor *= 0.5;`;"),
    ("node_modules/three/src/renderers/shaders/ShaderChunk/lift.glsl.js", "export default `gl_FragColor += 0.1;`;"),
    (
        "node_modules/three/src/renderers/shaders/ShaderChunk/swap.glsl.js",
        "export default `gl_FragColor.rg = gl_FragColor.gr;`;",
    ),
];

#[test]
fn chunks_are_those_of_the_page() {
    let own = "#include <common>\nvoid main() {\ngl_FragColor = vec4(PI, 1.0, 0.0, 1.0);\n#include <halve>\n#include <lift>\n}";
    let compiled = format!(
        "{PREFIX}#define PI 3.0\nvoid main() {{\ngl_FragColor = vec4(PI, 1.0, 0.0, 1.0);\n\
         gl_FragColor *= 0.5;\ngl_FragColor += 0.1;\n}}"
    );
    assert_eq!(Captured::of(&[("a.frag", own)], &compiled).files(), ["a.frag"]);

    let captured = Captured::of(&[&[("a.frag", own)], &CHUNKS[..]].concat(), &compiled);
    captured.edit("a.frag", "<halve>", "<swap>");
    assert!(captured.live().ends_with("1.0 ) ; gl_FragColor . rg = gl_FragColor . gr ; gl_FragColor += 0.1 ; }"));
}

#[test]
fn loops_are_unrolled_for_the_pages_lights() {
    let own = "uniform float lights[NUM_DIR_LIGHTS];
void main() {
    float sum = 0.0;
    #pragma unroll_loop_start
    for (int i = 0; i < NUM_DIR_LIGHTS; i ++) {
        sum += lights[ i ] + float(UNROLLED_LOOP_INDEX);
    }
    #pragma unroll_loop_end
    gl_FragColor = vec4(sum);
}";
    let turns: String = (0..3).map(|turn| format!("sum += lights[ {turn} ] + float({turn});\n")).collect();
    let compiled = format!(
        "{PREFIX}uniform float lights[3];\nvoid main() {{\nfloat sum = 0.0;\n{turns}gl_FragColor = vec4(sum);\n}}"
    );
    let captured = Captured::of(&[("a.frag", own)], &compiled);
    captured.edit("a.frag", "sum +=", "sum -=");
    assert_eq!(captured.live(), words(&compiled.replace("sum +=", "sum -=")));
}

/// A library's material, with room for the user's declarations and statements.
fn library(declarations: &str, statements: &str) -> String {
    format!(
        "{PREFIX}uniform vec3 diffuse;\nuniform float unused;\nconst float BIAS = 0.5;\n{declarations}\n\
         void main() {{\nvec4 colour = vec4(diffuse, BIAS);\n{statements}\ngl_FragColor = colour;\n}}"
    )
}

#[test]
fn patches_are_found_within_a_librarys_shader() {
    let script = "material.onBeforeCompile = (shader) => {
        shader.vertexShader = shader.vertexShader.replace('void main() {', 'uniform float time; void main() {');
        shader.fragmentShader = shader.fragmentShader
            .replace('#include <common>', `#include <common>
                uniform float time;`)
            .replace('vec4 colour = vec4(diffuse, BIAS);', 'vec4 colour = vec4(diffuse, BIAS); colour.g = time + 0.25;');
    };";
    let captured = Captured::of(&[("main.js", script)], &library("uniform float time;", "colour.g = time + 0.25;"));
    assert_near(&captured.project.probe("shot", 6, "time + 0.25", &["--file", "main.js"])["max"], &[0.25]);
    captured.edit("main.js", "time;`", "time;\nconst float LIFT = 0.5;`");
    captured.edit("main.js", "+ 0.25", "+ LIFT");
    assert_colour(&captured.project.render(&["shot"]), 3, 3, &[0.0, 0.5, 0.0]);
}

#[test]
fn a_main_that_the_library_took_apart_stays_one_file() {
    let body = "float level = 0.25; colour = vec4(level, 0.5, 0.75, 1.0);";
    for head in ["", "uniform float phase;\n"] {
        let captured = Captured::of(&[("a.glsl", &format!("{head}void main() {{\n{body}\n}}"))], &library(head, body));
        captured.edit("a.glsl", "void main()", "float twice(float x) { return 2.0 * x; }\nvoid main(void)");
        captured.edit("a.glsl", "= 0.25;", "= twice(0.25); if (false) { level = 0.0; }");
        assert_colour(&captured.project.render(&["shot"]), 3, 3, &[0.5, 0.5, 0.75]);
    }
}

#[test]
fn an_effect_keeps_the_names_that_the_library_gave_it() {
    let own = "uniform float gain;\nvoid mainImage(out vec4 result) {\n  result = vec4(gain + 0.25, 0.5, 0.5, 1.0);\n}";
    let renamed = own.replace("gain", "e0Gain").replace("mainImage", "e0MainImage");
    let captured = Captured::of(&[("fx.glsl", own)], &library(&renamed, "e0MainImage(colour);"));
    let arguments = ["--file", "fx.glsl", "--set", "e0Gain=0.5"];
    assert_near(&captured.project.probe("shot", 3, "gain", &arguments)["max"], &[0.5]);
    assert_near(&captured.project.probe("shot", 3, "gain * 4.0", &arguments)["max"], &[2.0]);
    let control = &captured.build().controls[0];
    assert_eq!((&*control.name, captured.name(&control.place.as_ref().unwrap().path)), ("e0Gain", "fx.glsl".into()));
}

#[test]
fn the_users_files_and_values_come_before_the_librarys() {
    let own = "uniform float gain;\nconst float LIFT = 0.1;\nvoid main() { colour.g = gain + LIFT; }";
    let patched = library("uniform float gain;\nconst float LIFT = 0.1;", "colour.g = gain + LIFT;");
    let captured = Captured::of_programs(&[("a.glsl", own)], &[], &[(VERTEX, &library("", "")), (VERTEX, &patched)]);
    let build = captured.build();
    assert_eq!(captured.name(&build.documents[0]), "a.glsl");
    assert_eq!(build.controls.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["gain", "LIFT", "diffuse"]);
    assert!(matches!(build.controls[1].kind, ControlKind::Constant { .. }));
    assert_eq!(build.numbers(&Place::new(&build.documents[0], 0..own.len())).len(), 1);
    assert_eq!(captured.sources.programs.iter().map(|it| it.is_users).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn of_equal_files_the_likeliest_is_taken() {
    let chosen = |names: &[&str], loaded: &[&str]| {
        let files: Vec<_> = names.iter().map(|name| (*name, WAVE)).collect();
        Captured::of_programs(&files, loaded, &[(VERTEX, WAVE)]).files()
    };
    assert_eq!(chosen(&["dist/a.glsl", "src/deep/a.glsl"], &["/dist/a.glsl"]), ["src/deep/a.glsl"]);
    assert_eq!(chosen(&["a.glsl", "src/fx/b c.glsl"], &["/", "/fx/b%20c.glsl?import"]), ["src/fx/b c.glsl"]);
    assert_eq!(chosen(&["src/fire/a.glsl", "src/sea/a.glsl"], &["/pages/sea.html"]), ["src/sea/a.glsl"]);
    assert!(chosen(&["node_modules/x/a.glsl", ".cache/a.glsl"], &["/node_modules/x/a.glsl"]).is_empty());

    let files = [("fire/vertex.glsl", VERTEX), ("water/vertex.glsl", VERTEX), ("water/fragment.glsl", WAVE)];
    let captured = Captured::of_programs(&files, &[], &[(VERTEX, WAVE), (VERTEX, &library("", ""))]);
    assert_eq!(captured.files_of(0, Stage::Vertex), ["water/vertex.glsl"]);
    assert_eq!(captured.sources.programs[0].name, "water");
    assert!(captured.files_of(1, Stage::Vertex).is_empty(), "a library's pass has the same words");

    let page = format!("<script id='fs' type='x-shader/x-fragment'>{WAVE}</script>");
    assert_eq!(
        Captured::of_programs(&[("a.html", &page), ("b.html", &page)], &["/b.html"], &[(VERTEX, WAVE)]).files(),
        ["b.html"]
    );
}

#[test]
fn code_that_only_looks_alike_is_not_the_source() {
    for other in [WAVE.replace("0.75", "0.7"), WAVE.replace("level", "height"), format!("#define phase 1.0\n{WAVE}")] {
        let captured = Captured::of(&[("a.glsl", &other)], &format!("{PREFIX}{WAVE}"));
        assert!(captured.files().is_empty(), "{other}");
    }
    let script = "code.replace(a, 'uniform float unused;'); const lines = ['uniform vec3 diffuse;', `uniform ${type} ${name};`, `void main() { ${body} }`];";
    assert!(Captured::of(&[("a.js", script)], &library("", "")).files().is_empty());
}

#[test]
fn a_librarys_shader_is_kept_readable_under_a_safe_name() {
    let crowded =
        format!("#define SHADER_NAME ../../Con\n#define F(x) x\n{}", library("", &"colour.r+=F(0.1);".repeat(8)));
    let captured = Captured::of(&[], &crowded.replace(PREFIX, ""));
    let (name, text) = &captured.sources.files[1];
    assert_eq!(name, std::path::Path::new("shaders/Con_.frag"));
    assert_eq!(text.lines().filter(|line| *line == "    colour.r += F(0.1);").count(), 8, "{text}");
}

#[test]
fn a_page_cannot_make_fescue_read_a_file() {
    let lines = "#pragma include ../../other.txt\n#pragma fescue fill \"a\" file \"../../other.txt\"\n\
                 #ifdef FESCUE\n#include ../../other.txt\nfloat a; #include ../../other.txt\n#endif\n";
    let project = Folder::with(&[("other.txt", "float unrelated;")]);
    let captured = Captured::unchecked(project, &[], &[(VERTEX, &format!("{lines}{WAVE}"))]);
    assert_eq!(captured.live(), words(WAVE));
    assert!(captured.sources.files.iter().all(|(_, text)| !text.contains("other")));
}

#[test]
fn another_capture_keeps_what_the_first_found() {
    let compiled = format!("{PREFIX}{WAVE}");
    let captured = Captured::of(&[("wave.glsl", WAVE)], &compiled);
    captured.edit("wave.glsl", "0.75", "0.1");
    let (root, folder) = (captured.project.path(), captured.project.path().join("shot"));
    let programs = texts(&[(VERTEX, &library("", "")), (VERTEX, &compiled)]);
    let again = find_again(&programs, &Project { root, folder: &folder, loaded: &[] }, &captured.sources);
    assert_eq!(again.programs[1].stages, captured.sources.programs[0].stages);
    assert!(again.files.starts_with(&captured.sources.files) && !again.programs[0].is_users);
}
