//! `$` marks the caret, in the first file.

use super::*;
use crate::build::Options;
use crate::source::MemoryFiles;
use crate::syntax::tests::{seeded, soup};
use proptest::prelude::*;

fn at(files: &[(&str, &str)]) -> (Build, Place) {
    let (name, marked) = files[0];
    let (offset, text) = (marked.find('$').unwrap(), marked.replace('$', ""));
    let files = MemoryFiles::new([(name, &*text)].into_iter().chain(files[1..].iter().copied()));
    (Build::new(&[name.into()], &Options::default(), &files), Place::new(name, offset..offset))
}

fn offered(code: &str) -> Vec<String> {
    let (build, caret) = at(&[("a.frag", code)]);
    complete(&build, &caret).map(|it| it.items.into_iter().map(|item| item.label).collect()).unwrap_or_default()
}

#[test]
fn names_in_scope_come_nearest_first() {
    let code = "uniform float spin; void f() { float spent; }\n\
                void main() { { float spare; } float speed = 1.; x = sp$\n float spot; }";
    assert_eq!(offered(code), ["speed", "spin"]);
    assert_eq!(offered("void main() { float a = smoo$")[0], "smoothstep");
    assert_eq!(offered("void mainImage(out vec4 o, vec2 u) { o = iRes$ }"), ["iResolution"]);
    assert_eq!(offered("void main() { float depth; if (dep$"), ["depth", "gl_FragDepth", "gl_FragDepthEXT"]);
}

#[test]
fn members_follow_the_type() {
    let head = "struct Hit { vec2 uv; float depth; }; Hit trace(); void main() { ";
    assert_eq!(offered(&format!("{head}trace().$\n float next; }}")), ["uv", "depth"]);
    assert_eq!(offered(&format!("{head}trace().uv.y$ }}")), ["y", "yx", "yy"]);
}

#[test]
fn nothing_is_offered_in_comments_numbers_or_new_names() {
    for code in ["void main() { // si$\n }", "void main() { float a = 1.$ }", "void main() { float si$ }"] {
        assert_eq!(offered(code), [""; 0], "{code}");
    }
}

#[test]
fn signature_help_counts_the_arguments_of_the_open_call() {
    let (build, caret) = at(&[("a.frag", "void main() { float a = smoothstep(min(0., 1.), (2. + $")]);
    let help = signature_help(&build, &caret).unwrap();
    let signature = &help.signatures[help.active];
    assert_eq!(&signature.label[signature.parameters[help.argument].clone()], "floatN high");
}

#[test]
fn hover_gives_types_help_and_graphs() {
    let (build, caret) = at(&[("a.frag", "void main() { vec2 a = st$ep(.5, vec2(1)); }")]);
    let shown = hover(&build, &caret).unwrap();
    assert_eq!(shown.code, "vec2 step(float edge, vec2 x)");
    assert!(shown.graph.unwrap().points().iter().all(|[x, y]| *y == if *x < 0.5 { 0.0 } else { 1.0 }));
    let (build, caret) = at(&[("a.frag", "uniform float gust; // how hard it blows\nvoid main() { gu$st; }")]);
    let shown = hover(&build, &caret).unwrap();
    assert_eq!((&*shown.code, &*shown.help), ("uniform float gust", "how hard it blows"));
}

#[test]
fn definitions_are_found_across_includes() {
    let library = ("lib/n.glsl", "#define TAU 6.28\nfloat n(int a) { return 0.; }\nfloat n(float a) { return a; }");
    let (build, caret) = at(&[("a.frag", "#include \"lib/n.glsl\"\nvoid main() { $n(TAU); }"), library]);
    assert_eq!(definition(&build, &caret), Some(Place::new("lib/n.glsl", 53..54)));
    let (build, caret) = at(&[("a.frag", "#include \"lib/n.glsl\"\nvoid main() { n(T$AU); }"), library]);
    assert_eq!(definition(&build, &caret), Some(Place::new("lib/n.glsl", 8..11)));
}

fn renamed(files: &[(&str, &str)], new: &str) -> Result<Vec<String>, String> {
    let (build, caret) = at(files);
    let places = rename(&build, &caret, new)?;
    let apply = |path: &str| {
        let mut text = build.text(path.as_ref()).unwrap().to_string();
        places
            .iter()
            .rev()
            .filter(|it| it.path == std::path::Path::new(path))
            .for_each(|it| text.replace_range(it.range.clone(), new));
        text
    };
    Ok(files.iter().map(|(path, _)| apply(path)).collect())
}

#[test]
fn rename_follows_scopes_stages_and_skipped_branches() {
    let vertex = "varying float $v;\nvoid main() { v = 1.; { float v; v++; }\n#if 0\nv = 2.; // v\n#endif\n}";
    let files = [("a.vert", vertex), ("a.frag", "varying float v; void main() { gl_FragColor = vec4(v); }")];
    assert_eq!(
        renamed(&files, "bend").unwrap(),
        [
            "varying float bend;\nvoid main() { bend = 1.; { float v; v++; }\n#if 0\nbend = 2.; // v\n#endif\n}",
            "varying float bend; void main() { gl_FragColor = vec4(bend); }"
        ]
    );
    let local = [("a.frag", "void main() { float $a = 1., b = sin(a); }")];
    for taken in ["b", "sin", "vec3", "2x"] {
        assert!(renamed(&local, taken).is_err(), "{taken}");
    }
}

#[test]
fn a_renamed_constant_keeps_its_value_in_the_scene() {
    let scene = r#"(objects: [(fragment: "a.frag", uniforms: {"gain": 2})])"#;
    let files = MemoryFiles::new([("scene.ron", scene), ("a.frag", "const float gain = 1.;\nvoid main() {}")]);
    let build = Build::new(&["scene.ron".into()], &Options::default(), &files);
    let key = scene.find("gain").unwrap();
    let places = rename(&build, &Place::new("a.frag", 13..13), "level").unwrap();
    assert_eq!(places, [Place::new("a.frag", 12..16), Place::new("scene.ron", key..key + 4)]);
}

#[test]
fn rename_leaves_file_names_alone_and_keeps_within_a_module() {
    let files = [("a.frag", "#include ./tint;\nvoid main() { $tint(); }"), ("tint.glsl", "void tint() {}")];
    assert_eq!(renamed(&files, "dye").unwrap(), ["#include ./tint;\nvoid main() { dye(); }", "void dye() {}"]);

    let shader = "#pragma glslify: paint = require(./m)\nfloat k;\nvoid main() { paint(); }";
    let module = "float k;\nvoid tint() { k++; }\n#pragma glslify: export(tint)";
    let (build, _) = at(&[("a.frag", &format!("{shader}$")), ("m.glsl", module)]);
    let places = [6..7, 23..24].map(|range| Place::new("m.glsl", range));
    assert_eq!(rename(&build, &Place::new("m.glsl", 6..6), "n").unwrap(), places);
    assert!(renamed(&[("a.frag", &shader.replace("paint()", "$paint()")), ("m.glsl", module)], "dye").is_err());
}

proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn answers_stay_within_half_typed_text(before in soup(), after in soup()) {
        let (build, caret) = at(&[("a.frag", &format!("void main() {{ vec3 a; {before}${after}"))]);
        let text = build.text(&caret.path).unwrap();
        let mut places = rename(&build, &caret, "other").unwrap_or_default();
        places.extend(complete(&build, &caret).map(|it| it.replace));
        places.extend(hover(&build, &caret).map(|it| it.place).into_iter().chain(definition(&build, &caret)));
        prop_assert!(places.iter().all(|place| text.get(place.range.clone()).is_some()));
        prop_assert!(signature_help(&build, &caret).is_none_or(|it| it.active < it.signatures.len()));
    }
}
