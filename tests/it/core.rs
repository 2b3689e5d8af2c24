//! Shaders run as their authors meant, and mistakes are named at their lines.

use crate::support::{Folder, assert_colour, difference};

const FLAT: &str = "void main() { gl_FragColor = vec4(0.25, 0.5, 0.75, 1.0); }\n";

#[track_caller]
fn draws(code: &str, arguments: &[&str], colour: &[f32]) {
    assert_colour(&Folder::with(&[("a.frag", code)]).render(&[&["a.frag"], arguments].concat()), 15, 31, colour);
}

/// The file, line, column and message of each error.
fn errors(folder: &Folder, path: &str) -> Vec<(String, u64, u64, String)> {
    let ran = folder.run(&["check", path, "--json"]);
    assert_eq!(ran.status, 1, "{}", ran.out);
    let rows: Vec<serde_json::Value> = serde_json::from_str(&ran.out).unwrap();
    let text = |row: &serde_json::Value, key: &str| row[key].as_str().unwrap().to_owned();
    let errors = rows.iter().filter(|row| row["severity"] == "error");
    errors
        .map(|row| {
            (text(row, "file"), row["line"].as_u64().unwrap(), row["column"].as_u64().unwrap(), text(row, "message"))
        })
        .collect()
}

#[test]
fn time_and_resolution_come_under_their_usual_names() {
    for (time, size) in [("t", "r"), ("time", "resolution"), ("u_time", "u_resolution"), ("uTime", "uResolution")] {
        let code = format!(
            "uniform float {time}; uniform vec2 {size}; \
             void main() {{ gl_FragColor = vec4(gl_FragCoord.xy / {size}, {time}, 1.0); }}"
        );
        draws(&code, &["--time", "0.75"], &[15.5 / 64.0, 31.5 / 64.0, 0.75]);
    }
}

#[test]
fn each_version_of_the_language_runs() {
    for head in ["#version 300 es\nprecision highp float;", "#version 330 core", "#version 150", "#version 460"] {
        draws(
            &format!("{head}\nin vec2 vUv; out vec4 o; void main() {{ o = vec4(vUv, 1.0, 1.0); }}"),
            &[],
            &[15.5 / 64.0, 31.5 / 64.0, 1.0],
        );
    }
}

#[test]
fn everything_starts_at_zero() {
    let code = "struct Hit { float near[2]; vec2 uv; }; float total;
        void add(out vec2 sum, out Hit Hit) { sum.x += 0.25; }
        float maybe(bool yes) { if (yes) return 1.0; }
        void main() { Hit h; vec2 s = vec2(9.0); add(s, h);
          for (int i; i < 4; i++) { float each; each += 0.125; total += each; }
          gl_FragColor.rgb += vec3(s.x + s.y, total + h.near[1], maybe(gl_FragCoord.x < 0.0)); gl_FragColor.a = 1.0; }";
    draws(code, &[], &[0.25, 0.5, 0.0]);
}

#[test]
fn large_and_odd_variables_start_at_zero_too() {
    // Each is written after it is read, so that the next turn would find what this one left.
    for (declaration, part) in [
        ("float a[1100];", "a[1099 - i]"),
        ("vec4 a[3][40];", "a[2][39 - i].w"),
        ("float a[max(2, 3)];", "a[2 - i]"),
        ("struct { float x; } a;", "a.x"),
        ("struct S { float x[200]; }; S a;", "a.x[i]"),
        ("float a[200]; fill(a);", "a[i]"),
    ] {
        let code = format!(
            "float shared_by_all[200], open[]; void fill(out float list[200]) {{}}
            void main() {{ int i = int(gl_FragCoord.x < 0.0); float sum = shared_by_all[i]; open[1] = 0.0;
              for (int turn = i; turn < 3; turn++) {{ {declaration} sum += {part}; {part} = 0.25; sum += {part}; }}
              gl_FragColor = vec4(sum, 0.0, 0.0, 1.0); }}"
        );
        draws(&code, &[], &[0.75, 0.0, 0.0]);
    }
}

#[test]
fn rare_but_valid_code_runs() {
    let code = "float max(float a, float b, float c) { return a; }
        void main() { gl_FragColor = vec4(max(gl_DepthRange.far, 0.5), 1f / 2F, 0, 1); }";
    draws(code, &[], &[1.0, 0.5, 0.0]);
    let vertex = "out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = vec4(position, 1.0); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", FLAT)]);
    assert_colour(&folder.render(&["a.vert"]), 32, 32, &[0.25, 0.5, 0.75]);
}

#[test]
fn a_message_spells_names_as_the_user_does() {
    for name in ["u_feedback", "santa_fe", "filter", "a__b", "__c_"] {
        let folder = Folder::with(&[("a.frag", &format!("uniform float {name}; void main() {{ {name} = 1.0; }}"))]);
        let message = errors(&folder, "a.frag").remove(0).3;
        assert!(message.split(['`', '\'', '"', ' ']).any(|word| word == name), "{message}");
    }
}

#[test]
fn names_that_desktop_glsl_keeps_are_free() {
    let code =
        "uniform float filter; uniform sampler2D texture; struct Ray { float sample; }; float min = 0.5, char = 1e100;
        float inverse(float x) { return 1.0 - x; }
        void main() { Ray input = Ray(0.25); float flat = texture2D(texture, vec2(0.0)).a;
          gl_FragColor = vec4(inverse(input.sample), filter, min * flat, 1.0); }";
    draws(code, &["--set", "filter=0.5"], &[0.75, 0.5, 0.5]);
}

#[test]
fn a_global_const_may_come_from_a_uniform_or_a_function() {
    let code = "uniform float time; uniform float list[2]; float twice(float x) { return 2.0 * x; }
        const float T = time, U = 0.5; const float V = twice(U * T); const int N = list.length();
        void main() { float a[N]; gl_FragColor = vec4(T, U, V, 1.0); }";
    draws(code, &["--time", "0.25"], &[0.25, 0.5, 0.25]);
}

#[test]
fn a_users_macro_cannot_break_the_wrapper() {
    draws(
        "#define vec2 vec3\n#define main oops\n#define xy z\nvoid mainImage(out vec4 o, highp ivec2 u);\n\
         #undef vec2\nvoid mainImage(out vec4 o, vec2 u) { o = vec4(u / 64., 0, 0); }\n#define vec4 int",
        &[],
        &[15.5 / 64.0, 31.5 / 64.0, 0.0, 1.0],
    );
}

#[test]
fn set_reaches_uniforms_members_and_constants() {
    let code = "struct Light { vec2 tint; }; uniform Light lights[2]; uniform float gain = 0.5; const int N = 1;
        void main() { float a[N]; gl_FragColor = vec4(lights[1].tint * gain, float(a.length()) / 4.0, 1.0); }";
    draws(code, &["--set", "lights[1].tint=1,0.5", "--set", "N=3"], &[0.5, 0.25, 0.75]);
    let folder = Folder::with(&[("a.frag", code)]);
    assert!(folder.fails(&["check", "a.frag", "--set", "gian=1"]).contains("did you mean `gain`"));
    assert!(folder.fails(&["check", "a.frag", "--set", "gain=1,2"]).contains("takes 1"));
    assert_eq!(folder.run(&["check", "a.frag", "--set", "gain"]).status, 2);
}

#[test]
fn a_uniform_blocks_members_are_set_like_any_other() {
    let code = "uniform Bare { float time; float red; }; uniform Named { float green; } named;
        void main() { gl_FragColor = vec4(red, named.green, time, 1.0); }";
    draws(code, &["--set", "red=0.25", "--set", "named.green=0.5", "--time", "0.75"], &[0.25, 0.5, 0.75]);
}

#[test]
fn include_folders_and_defines_apply() {
    let folder = Folder::with(&[
        ("a.frag", "#include <k.glsl>\nvoid main() { gl_FragColor = vec4(K, ON, V, 1); }"),
        ("my lib/k.glsl", "#define K 0.5"),
    ]);
    assert_colour(&folder.render(&["a.frag", "-I", "my lib", "-D", "ON", "-DV=0.25"]), 1, 1, &[0.5, 1.0, 0.25]);
    for slip in ["", "ON 1", "2D"] {
        assert_eq!(folder.run(&["check", "a.frag", "-D", slip]).status, 2, "{slip}");
    }
}

#[test]
fn a_pair_that_a_page_lacks_is_an_error() {
    let folder = Folder::with(&[("p.html", &format!("<script type='x-shader/x-fragment'>{FLAT}</script>").repeat(2))]);
    folder.ok(&["check", "p.html", "--pair", "2"]);
    assert!(folder.fails(&["check", "p.html", "--pair", "3"]).contains("no pair 3: it has 2"));
}

#[test]
fn a_lone_stage_finds_its_partner() {
    let vertex = "varying vec3 c; void main() { c = vec3(0.0, 1.0, 0.5);
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }";
    for (one, other) in
        [("A.VERT", "a.Frag"), ("sky.vs", "sky.fs"), ("vertex.glsl", "fragment.glsl"), ("x.vert.glsl", "x.frag.glsl")]
    {
        let folder =
            Folder::with(&[(one, vertex), (other, "varying vec3 c; void main() { gl_FragColor = vec4(c, 0.5); }")]);
        let picture = folder.render(&[one]);
        assert_colour(&picture, 32, 32, &[0.0, 0.5, 0.25]);
        assert_colour(&picture, 0, 0, &[0.0, 0.0, 0.0]);
        assert_eq!(difference(&picture, &folder.render(&[other])), 0.0);
    }
}

#[test]
fn errors_point_at_their_token_through_includes() {
    let folder = Folder::with(&[
        ("a.frag", "#include \"lib/a.glsl\"\nvoid main() { gl_FragColor = vec4(b()); }"),
        ("lib/a.glsl", "uniform float power;\r\n#include \"b.glsl\""),
        ("lib/b.glsl", "// 揺れ\n/* 草 */ float b() { return 2.0 * powr + powr; }\nfloat c() { return powr; }"),
    ]);
    let [(file, line, column, message)] = &errors(&folder, "a.frag")[..] else { panic!("follow-on errors are shown") };
    assert_eq!((&**file, *line, *column), ("lib/b.glsl", 2, 34));
    assert!(message.contains("did you mean `power`"), "{message}");
    let printed = folder.fails(&["check", "a.frag"]);
    assert!(
        printed.contains("lib/b.glsl:2:34") && printed.contains("return 2.0 * powr") && printed.contains("^^^^"),
        "{printed}"
    );
}

#[test]
fn each_kind_of_mistake_has_its_line() {
    let cases = [
        ("void main() {\n  float a = 1.0\n\n  gl_FragColor = vec4(a);\n}", 2, "`;`"),
        ("void main() {\n  if (true) {\n}\n", 3, "`}`"),
        ("void main() {\n  float a = 1.0 +;\n}", 2, "an expression"),
        ("void main() {\n\n  vec3 a = vec2(1.0);\n}", 3, "type"),
        ("void main() {\n  float a = 1.0；\n}", 2, "；"),
        ("\n#include \"gone.glsl\"\nvoid main() {}", 2, "gone.glsl"),
        ("\n#if 1\nvoid main() {}", 2, "#endif"),
        ("void mian() {}", 1, "main"),
        ("void main() {}\n/* open", 2, "never closed"),
    ];
    for (code, wanted, word) in cases {
        let (_, line, _, message) = errors(&Folder::with(&[("a.frag", code)]), "a.frag").remove(0);
        assert!(line == wanted && message.contains(word), "{code}: line {line}: {message}");
    }
}

#[test]
fn link_errors_and_pages_have_lines_too() {
    let page = "<html>\n<script type='x-shader/x-vertex'>\n\
        varying vec2 lost; void main() { lost = uv; gl_Position = vec4(position, 1.0); }\n</script>\n\
        <!-- <script type='x-shader/x-fragment'>no</script> -->\n\
        <SCRIPT type=\"x-shader/x-fragment\">\nvarying float lost;\n\
        void main() { gl_FragColor = vec4(lost < 1.0); }\n</SCRIPT>";
    let (file, line, _, message) = errors(&Folder::with(&[("p.html", page)]), "p.html").remove(0);
    assert!(file == "p.html" && line == 7 && message.contains("lost"), "{line}: {message}");
}

#[test]
fn a_varying_that_nothing_writes_is_zero_and_one_that_nothing_declares_is_named() {
    let fragment = "\nvarying float lone; void main() { gl_FragColor = vec4(lone, 1.0, 0.0, 1.0); }";
    let vertex = "void main() { gl_Position = vec4(position, 1.0); }";
    let folder = Folder::with(&[("a.vert", vertex), ("a.frag", fragment)]);
    assert!(folder.run(&["check", "a.vert"]).err.contains("a.frag:2"));
    folder.write("a.vert", format!("varying float lone; {vertex}"));
    assert_colour(&folder.render(&["a.vert"]), 32, 32, &[0.0, 1.0, 0.0]);
}

#[test]
fn an_endless_loop_of_any_shape_is_an_error_at_its_line() {
    let shapes = [
        "while (s > -1.0) s = abs(sin(s));",
        "do { s = abs(sin(s)); } while (s > -1.0);",
        "for (;;) { s = sin(s); if (s > 2.0) break; }",
        "for (int i = 0; i < 9; i++) { s += sin(s); if (s > -9.0) i = 0; }",
        "SPIN(s)",
        "if (gl_FragCoord.xy == vec2(3.5, 5.5)) while (s < 2.0) s = sin(s); if (s < 9.0) discard;",
        "while (s < 99.0) {\n for (int i = 0; i < 500; i++) s = sin(s); }",
    ];
    for shape in shapes {
        let code = format!(
            "void main() {{ float s = fract(gl_FragCoord.x); for (float i = 0.0; i < s * 9.0; i++) s *= 0.9;\n\
             #define SPIN(v) while (v < 2.0) v = sin(v);\n{shape}\ngl_FragColor = vec4(s); }}"
        );
        let said = Folder::with(&[("a.frag", &code)]).fails(&["render", "a.frag", "--size", "32x32", "-o", "a.png"]);
        let line = if shape == "SPIN(s)" { "a.frag:2" } else { "a.frag:3" };
        assert!(said.contains(line) && said.contains("does not end"), "{shape}: {said}");
    }
    let vertex = "void main() { vec3 p = position;\nwhile (p.y > 0.99) p.x = sin(p.x);\ngl_Position = vec4(p, 1.0); }";
    assert!(
        Folder::with(&[("a.vert", vertex)])
            .fails(&["render", "a.vert", "--size", "8x8", "-o", "a.png"])
            .contains("a.vert:2")
    );
}

#[test]
fn honest_loops_run_whole_or_are_reported() {
    let code = "void main() { int n = 0, m = 0; while (true) { if (++n >= 50000 + int(gl_FragCoord.x < 0.0)) break; }
        do { switch (m) { case 1: break; default: m++; } if (m++ < 3) continue; } while (m < 7);
        gl_FragColor = vec4(n == 50000, m == 8, 0, 1); }";
    draws(code, &[], &[1.0, 1.0, 0.0]);
    // On llvmpipe the turns run out in the second loop, which needs no guard of its own.
    let code = "void main() { float s = 0.0; while (s < 60000.0 + step(gl_FragCoord.x, 0.0)) s++;
        for (int i = 0; i < 20000; i++) s += step(0.0, s);\n gl_FragColor = vec4(s / 80000.0, 0, 0, 1); }";
    // And here they run out in the loop that clears the array.
    let clearing = "void main() { float s = 0.0; for (int i = 0; i < 500; i++) { float a[200]; a[i % 200] = 1.0;
        s += a[i % 200] + a[(i + 1) % 200]; } gl_FragColor = vec4(s / 500.0, 0, 0, 1); }";
    for code in [code, clearing] {
        let folder = Folder::with(&[("a.frag", code)]);
        let ran = folder.run(&["render", "a.frag", "--size", "4x4", "-o", "a.png"]);
        match ran.status {
            0 => assert_colour(&image::open(folder.path().join("a.png")).unwrap().to_rgba8(), 1, 1, &[1.0, 0.0, 0.0]),
            _ => assert!(ran.err.contains("a.frag:1"), "{}", ran.err),
        }
    }
}

#[test]
fn input_past_a_limit_is_refused_with_its_file() {
    let doubling: String = (0..40).map(|n| format!("#define A{} (A{n} + A{n})\n", n + 1)).collect();
    let twice: Vec<_> = (0..40)
        .map(|n| (format!("i{n}.glsl"), format!("#include \"i{0}.glsl\"\n#include \"i{0}.glsl\"\n", n + 1)))
        .collect();
    let folder = Folder::with(&[
        ("wide.frag", &format!("{doubling}void main() {{ gl_FragColor = vec4(A40); }}")),
        ("deep.frag", &format!("void main() {{ {}{} }}", "{".repeat(50_000), "}".repeat(50_000))),
        ("cycle.frag", &format!("#include \"cycle.frag\"\n{FLAT}")),
        ("i40.glsl", &"// padding\n".repeat(10_000)),
    ]);
    twice.iter().for_each(|(name, text)| drop(folder.write(name, text)));
    for (name, word) in
        [("wide.frag", "limit"), ("deep.frag", "limit"), ("cycle.frag", "without a guard"), ("i0.glsl", "limit")]
    {
        let said = folder.fails(&["check", name]);
        assert!(said.contains(word) && said.contains(&name[name.len() - 5..]) && said.len() < 2000, "{name}: {said}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_opengl_the_error_says_what_to_install() {
    let folder = Folder::with(&[("a.frag", FLAT)]);
    let output =
        folder.command().env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json").args(["check", "a.frag"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("install"));
}

#[test]
fn a_misspelt_type_or_keyword_is_named() {
    for (code, wrong, right) in [
        ("uniform flaot t;\nvoid main() {}", "flaot", "float"),
        ("unifrom float t;\nvoid main() {}", "unifrom", "uniform"),
        ("void main() { vce3 a = vec3(1); }", "vce3", "vec3"),
        ("float half_of(flaot a) { return a; }\nvoid main() {}", "flaot", "float"),
        ("float one(float a) { retrun a; }\nvoid main() {}", "retrun", "return"),
    ] {
        let said = Folder::with(&[("a.frag", code)]).fails(&["check", "a.frag"]);
        let column = code.find(wrong).unwrap() + 1;
        assert!(said.contains(&format!("`{wrong}`")) && said.contains(&format!("a.frag:1:{column}")), "{said}");
        assert!(said.contains(&format!("did you mean `{right}`")), "{said}");
    }
}

#[test]
fn a_built_in_that_is_declared_again_keeps_its_meaning_and_takes_its_layout() {
    let code = "#version 420\nlayout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
        layout(depth_any) out float gl_FragDepth;\nout vec4 colour;
        void main() { vec2 at = gl_FragCoord.xy;\ngl_FragDepth = 0.5; colour = vec4(at / 64.0, 0.0, 1.0); }";
    let folder = Folder::with(&[("a.frag", code)]);
    for options in [&["a.frag"][..], &["a.frag", "--tile", "24"]] {
        assert_colour(&folder.render(options), 48, 7, &[0.75, 0.875, 0.0]);
    }
    let read = folder.probe("a.frag", 5, "at", &["--at", "48,7"]);
    assert_eq!(read["value"], serde_json::json!([48.0, 56.0]));
}

#[test]
fn a_name_with_two_underscores_never_reaches_the_driver() {
    let code = "uniform float a__b; void main() { float __c = 0.5; gl_FragColor = vec4(a__b, __c, 0, 1); }";
    draws(code, &["--set", "a__b=0.25"], &[0.25, 0.5, 0.0]);
    let files = fescue::source::MemoryFiles::new([("a.frag", code)]);
    let generated = fescue::build::Build::new(&["a.frag".into()], &Default::default(), &files).generated();
    assert!(generated[0].1.contains("uniform float a") && !generated[0].1.contains("__"), "{generated:?}");
}
