//! What can be checked with no driver. `$` marks a caret, and two of them a selection.

use super::*;
use crate::plan::{Fault, Pick, PixelPosition, Program, Stage};
use crate::source::MemoryFiles;
use crate::syntax::tests::{seeded, soup};
use crate::syntax::{Token, tests::unit};
use proptest::prelude::*;

fn build(code: &str) -> Build {
    Build::new(&["a.frag".into()], &Options::default(), &MemoryFiles::new([("a.frag", code)]))
}

fn marked(code: &str) -> (Build, Place) {
    let (start, end) = (code.find('$').unwrap(), code.rfind('$').unwrap());
    (build(&code.replace('$', "")), Place::new("a.frag", start..end.saturating_sub(1).max(start)))
}

fn programs(build: &Build, variant: &Variant) -> (Program, Option<Program>) {
    let shaders = build.prepare(variant).unwrap().plan.passes.remove(0).draws.remove(0).shaders;
    (shaders.colour, shaders.probe)
}

fn in_main(body: &str) -> String {
    format!("uniform sampler2D s;\nvoid main() {{\n  vec2 uv = gl_FragCoord.xy;\n  {body}\n}}")
}

#[test]
fn blending_is_left_out_only_where_alpha_is_surely_one() {
    let cases = [
        ("gl_FragColor = vec4(uv, u_time, 1.0);", false),
        ("gl_FragColor.a = 0.5; gl_FragColor = vec4(1);", false),
        ("gl_FragColor = vec4(uv, 1.0, 0.5);", true),
        ("gl_FragColor = vec4(1.0, 1.0, uv);", true),
        ("gl_FragColor = vec4(0.5); gl_FragColor *= vec4(1.0);", true),
        ("gl_FragColor.argb = vec4(0.5, uv, 1.0);", true),
        ("if (uv.x > 1.0) gl_FragColor = vec4(1.0);", true),
        ("gl_FragColor = vec4(0.5); if (uv.x > 1.0) return; gl_FragColor = vec4(1.0);", true),
    ];
    for (body, blends) in cases {
        let build = build(&format!("uniform float u_time;\n{}", in_main(body)));
        let plan = build.prepare(&Variant::default()).unwrap().plan;
        assert_eq!(plan.passes[0].draws[0].state.blend.is_some(), blends, "{body}");
    }
}

#[test]
fn a_caret_or_a_selection_snaps_to_a_whole_expression() {
    let cases = [
        ("float b = u$v.y * 2.0;", "uv"),
        ("float b = uv.y$*2.0;", "uv.y"),
        ("float b = uv.y $* 2.0;", "uv.y * 2.0"),
        ("float b = uv$.y * 2.$0 + 1.0;", "uv.y * 2.0"),
        ("float b = s$in(-2.0);", "sin(-2.0)"),
        ("float b = sin(-2$.0);", "-2.0"),
        ("fl$oat b = 1.0;", "b"),
        ("uv.x += 1.0; // no$te", "uv.x"),
        ("vec4 c = texture2D($s, uv);", "texture2D(s, uv)"),
    ];
    for (body, wanted) in cases {
        let (build, selection) = marked(&in_main(body));
        assert_eq!(build.quote(&build.snap(&selection).unwrap()), wanted, "{body}");
    }
}

#[test]
fn a_selection_grows_and_shrinks() {
    let (build, start) = marked(&in_main("float b = sin($uv$.y * 2.0) + 1.0;"));
    let grown: Vec<_> = std::iter::successors(build.grow(&start), |it| build.grow(it)).collect();
    let texts: Vec<_> = grown.iter().map(|it| build.quote(it)).collect();
    assert_eq!(texts, ["uv.y", "uv.y * 2.0", "sin(uv.y * 2.0)", "sin(uv.y * 2.0) + 1.0"]);
    assert_eq!(build.shrink(&grown[3]).as_ref(), Some(&grown[2]));
}

#[test]
fn moving_among_a_statements_parts_keeps_the_program() {
    let (build, caret) = marked(&in_main("float b = sin(u$v.y) + 1.0;"));
    let mut probes: Vec<Probe> = build.statement_parts(&caret).into_iter().map(|it| Subject::Code(it).into()).collect();
    assert_eq!(probes.len(), 6);
    let first = programs(&build, &Variant { probes: probes.clone(), ..Variant::default() });
    probes.reverse();
    probes.push(Probe { pick: Pick::Count, ..probes[2].clone() });
    assert_eq!(programs(&build, &Variant { probes, ..Variant::default() }), first);
    assert_eq!(first.0, programs(&build, &Variant::default()).0, "the colour program is the plain one");
}

#[test]
fn what_cannot_be_probed_says_why() {
    let (build, place) = marked(&in_main("float $b$ = 1.0;"));
    let watch = |text: &str| build.describe(&Subject::Watch(place.clone(), text.into()));
    assert_eq!(watch("vec2(b, uv.x)").unwrap().type_name, "vec2");
    assert_eq!(watch("mat2(b)").unwrap().members, ["[0]", "[1]"]);
    for (text, reason) in [
        ("nosuch", "not declared"),
        ("b +", "not a whole"),
        ("b); discard; (b", "not a whole"),
        ("s", "sampler"),
        ("uv * vec3(1)", "types"),
    ] {
        assert!(watch(text).unwrap_err().contains(reason), "{text}");
    }
}

#[test]
fn a_value_that_hangs_on_the_order_of_evaluation_is_refused() {
    let cases = [
        ("vec2($uv.x * 2.0$, uv.x += 1.0);", false),
        ("$uv.x$ + uv.y++;", false),
        ("$vec2(uv.x, uv.x += 1.0)$;", true),
        ("$uv.x$ > 0.0 ? uv.x++ : 0.0;", true),
        ("uv = $uv$ * 2.0, uv.x++;", true),
    ];
    for (body, allowed) in cases {
        let (build, place) = marked(&in_main(body));
        assert_eq!(build.describe(&Subject::Code(place)).is_ok(), allowed, "{body}");
    }
}

#[test]
fn the_default_value_is_test_value_then_uv_then_brightness() {
    let default = |code: &str| build(code).variables().remove(0);
    let variable = |name: &str| Subject::Variable(Stage::Fragment, name.into());
    assert_eq!(default(&in_main("float testValue = 1.0;")), variable("testValue"));
    assert_eq!(default(&in_main("float testValue;")), variable("uv.y"));
    assert_eq!(default("void main() { float a = 1.0; }"), Subject::Brightness);
}

#[test]
fn only_a_shader_that_cannot_be_told_a_smaller_size_is_drawn_sparsely() {
    let variant = Variant { sparse: true, probes: vec![Subject::Brightness.into()], ..Variant::default() };
    let of = |divisor: &str| {
        programs(
            &build(&format!("uniform vec2 r; void main() {{ gl_FragColor.xy = gl_FragCoord.xy / {divisor}; }}")),
            &variant,
        )
    };
    let (told, probe) = of("r");
    let reads = [told, probe.unwrap(), of("512.0").0].map(|program| program.resources.pixel_position);
    assert_eq!(reads, [PixelPosition::Plain, PixelPosition::Sparse, PixelPosition::Sparse]);
}

#[test]
fn drawing_sparsely_calls_nothing_that_a_local_may_hide() {
    let build = build("void main() { float floor = 1.0; gl_FragColor = gl_FragCoord * floor; }");
    let code = programs(&build, &Variant { sparse: true, ..Variant::default() }).0;
    let users = code.stages[Stage::Fragment].split_once("_fe_main").unwrap().1;
    assert!(code.resources.pixel_position == PixelPosition::Sparse && users.matches("floor").count() == 2, "{users}");
}

#[test]
fn only_factors_of_time_set_the_pace() {
    let cases = [
        ("x = sin(time * k) * 2.0;", true),
        ("x = sin(time * 2.0) * k; // time * k", false),
        ("x = (time + 1.0) * 2.0 / (k + 1.0);", true),
        ("x = time + k;", false),
        ("float t = time * 0.5; x = cos(k * t);", true),
        ("float wave = sin(time); x = wave * k;", false),
        ("x = swing(time);", true),
    ];
    for (body, wanted) in cases {
        let code = format!(
            "uniform float time; const float k = $3.0$; float swing(float t) {{ return t * k; }} \
             void main() {{ float x; {body} }}"
        );
        let (build, number) = marked(&code);
        assert_eq!((build.name_sets_pace("k"), build.number_sets_pace(&number)), (wanted, wanted), "{body}");
    }
}

#[test]
fn a_fault_in_the_hosts_code_still_has_a_place() {
    let options = Options { defines: vec![("gl_FragColor".into(), "@".into())], ..Options::default() };
    let files = MemoryFiles::new([("a.frag", "void mainImage(out vec4 o, vec2 u) {}")]);
    assert_eq!(Build::new(&["a.frag".into()], &options, &files).diagnostics[0].place, Some(Place::new("a.frag", 0..0)));
}

#[test]
fn a_file_that_changes_during_a_build_is_read_once() {
    struct Growing(std::cell::Cell<usize>);
    impl Files for Growing {
        fn text(&self, path: &Path) -> std::io::Result<Arc<str>> {
            let main = "#include \"b\"\nvoid main() {}";
            Ok(if path.ends_with("b") { " ".repeat(self.0.replace(self.0.get() + 1)).into() } else { main.into() })
        }
        fn list(&self, _: &Path) -> std::io::Result<Vec<PathBuf>> {
            Err(std::io::ErrorKind::NotFound.into())
        }
        fn stamp(&self, path: &Path) -> Option<u64> {
            (path.ends_with("a.frag") || path.ends_with("b")).then_some(0)
        }
    }
    let build = Build::new(&["a.frag".into()], &Options::default(), &Growing(0.into()));
    assert_eq!(build.text("b".as_ref()).as_deref(), Some(""));
}

#[test]
fn comments_and_spacing_change_no_program() {
    let plain = |code: &str| programs(&build(code), &Variant::default());
    assert_eq!(
        plain("void main(){gl_FragColor=vec4(1.);}"),
        plain("// 色\r\nvoid main ( ) {\n\tgl_FragColor = /**/ vec4(1.);\n}\n")
    );
}

#[test]
fn a_live_number_costs_one_program_unless_it_must_be_constant() {
    let code = |number: &str, length: u32| {
        format!(
            "const int N = {length}; const float K = {number}, L = K * 2.; \
             void main() {{ float a[N]; gl_FragColor = vec4(L); }}"
        )
    };
    let mut live = LiveNumbers::default();
    assert!(!live.follow(&build(&code("1.0", 2))));
    let mut step = |number: &str, length: u32| {
        let build = build(&code(number, length));
        assert!(live.follow(&build));
        programs(&build, &Variant { live: live.set(), ..Variant::default() }).0
    };
    let first = step("1.5", 2);
    assert_eq!(step("-.25", 2), first);
    assert_ne!(step("-.25", 3), first);
    assert!(!live.follow(&build(&code("sin(1.0)", 3))));
}

#[test]
fn only_loops_without_small_constant_bounds_are_guarded() {
    let cases = [
        ("for (int i = 0; i < 100; i++) for (float j = 8.; j >= 1.; j /= 2.) x++;", false),
        ("for (int i = 0; i < N && x < 9.; ++i) x++;", false),
        ("for (float i; i++ < 50.;) x++;", false),
        ("for (int i = 0; i < 300; i++) for (int j = 0; j < 300; j++) x++;", true),
        ("for (int i = 0; i < 9; i++) i--;", true),
        ("for (int i = 0; i < 9; i++) reset(i);", true),
        ("for (int i = 0; i != 9; i += 2) x++;", true),
        ("for (uint i = 9u; i >= 0u; i--) x++;", true),
        ("for (float i = 1e9; i < 2e9; i++) x++;", true),
        ("for (int i = 0; i < 9; x > 1. ? i++ : 0) x++;", true),
        ("for (int i = 0; i < 9 || x > 0.; i++) x++;", true),
        ("do x++; while (x > 0.);", true),
    ];
    for (body, guarded) in cases {
        let code = format!("const int N = 4 * 8; void reset(out int i) {{ i = 0; }} void main() {{ float x; {body} }}");
        let wanted = Vec::from_iter(guarded.then_some(Stage::Fragment));
        assert_eq!(programs(&build(&code), &Variant::default()).0.resources.guarded, wanted, "{body}");
    }
}

#[test]
fn controls_take_ranges_colours_and_defaults() {
    let build = build(
        "uniform float time;\nuniform vec2 resolution;\nuniform vec3 tint = vec3(0.5); \n\
         const float power = -1.5; // sway, -2..20\nvoid main() {}",
    );
    let [time, tint, power] = &build.controls[..] else { panic!("{:?}", build.controls) };
    assert_eq!(time.kind, ControlKind::Time);
    assert!(matches!(&tint.kind, ControlKind::Uniform { shape, default } if shape.colour && *default == [0.5; 3]));
    let ControlKind::Constant { shape, numbers } = &power.kind else { panic!("{power:?}") };
    assert_eq!((shape.range, &*power.help, build.quote(&numbers[0].place)), (Some((-2.0, 20.0)), "sway", "-1.5"));
}

#[test]
fn a_default_may_be_worked_out() {
    let build = build("const float K = 4.;\nuniform vec3 v = -(vec3(1, 2, 3) * 0.5 + 1.) / K;\nvoid main() {}");
    let control = build.controls.iter().find(|it| it.name == "v").unwrap();
    assert!(matches!(&control.kind, ControlKind::Uniform { default, .. } if *default == [-0.375, -0.5, -0.625]));
}

#[test]
fn a_constant_array_of_arrays_is_set_row_by_row() {
    let code = "#version 430\nconst int k[2][3] = {{0, 0, 0}, {0, 0, 0}};\nvoid main() {}";
    let options = Options { set: vec![("k".into(), vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0])], ..Options::default() };
    let build = Build::new(&["a.frag".into()], &options, &MemoryFiles::new([("a.frag", code)]));
    let text: String = build.units().flat_map(|unit| &unit.code.tokens).map(|token| token.text.as_str()).collect();
    assert!(text.contains("=int[2][3](int[3](int(1),int(2),int(3)),int[3](int(4),int(5),int(6)));"), "{text}");
}

#[test]
fn an_array_of_structs_is_split_into_as_many_members_as_the_limit() {
    for length in [64, 65] {
        let code = format!("struct L {{ float a, b, c, d; }}; uniform L lights[{length}]; void main() {{}}");
        let slots = super::slots::slots(&unit(&code));
        assert_eq!((slots.len(), slots[255].name.as_str()), (256, "lights[63].d"));
    }
}

#[test]
fn swatches_go_to_colours_and_not_to_directions() {
    let build = build(
        "void main() { vec3 sky = vec3(0.2, 0.5, 0.9), sunDir = vec3(0.2, 0.5, 0.9), far = vec3(1.5, 2., 0.); \
         vec2 p = vec2(-1., 2.); }",
    );
    let groups = build.number_groups(&Place::new("a.frag", 0..200));
    assert_eq!(
        groups.iter().map(|it| (it.components, it.colour)).collect::<Vec<_>>(),
        [(3, true), (3, false), (3, false), (2, false)]
    );
}

#[test]
fn an_error_with_a_line_alone_is_narrowed_to_its_token() {
    let build = build("uniform float power;\nvoid main() { gl_FragColor = vec4(powr * 2.0); }");
    let prepared = build.prepare(&Variant::default()).unwrap();
    let (draw, shaders) = prepared.plan.draws().next().map(|(id, it)| (id, &it.shaders)).unwrap();
    // NVIDIA blames the line after.
    let line = shaders.colour.stages[Stage::Fragment].lines().position(|it| it == "powr").unwrap() + 3;
    let log = format!(
        "0({line}) : error C1503: undefined variable \"powr\"\n\
         0({line}) : error C1035: assignment of incompatible types"
    );
    let [error] = &prepared.explain(&[Fault::Compile { draw, probe: false, stage: Some(Stage::Fragment), log }])[..]
    else {
        panic!()
    };
    assert_eq!((build.quote(error.place.as_ref().unwrap()), &*error.fix.as_ref().unwrap().text), ("powr", "power"));
}

/// Well-formed statements over a few variables.
fn statements() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(vec!["a", "v.x", "v[1]", "1.5", "-2.", "K", "a++", "m[0].y", "TWICE(a)"])
        .prop_map(String::from);
    let expression = leaf.prop_recursive(3, 12, 2, |inner| {
        let forms =
            vec!["(A + B)", "(A * B)", "f(A, a)", "pow(A, B)", "(A < 0. ? A : B)", "(a = A)", "(A, B)", "vec2(A, B).y"];
        (prop::sample::select(forms), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', "§").replace('B', &b).replace('§', &a))
    });
    let forms = vec![
        "a = E;",
        "v.y += E;",
        "{ float b = E, c; }",
        "if (E > 0.) discard; else a--;",
        "while (a < E) if (a > 3.) break;",
        "for (float i = E;; i++) return;",
    ];
    prop::collection::vec(
        (prop::sample::select(forms), expression).prop_map(|(form, it)| form.replacen('E', &it, 1)),
        1..4,
    )
    .prop_map(|all| all.join("\n"))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn rewrites_keep_every_token_in_order_and_stay_well_formed(body in statements()) {
        let code = format!(
            "#define TWICE(x) (x + x)\nconst float K = 3.; float f(float x, out float y) {{ return x; }}\n\
             void main() {{ float a; vec2 v; mat2 m; {body} }}"
        );
        let (build, whole) = (build(&code), Place::new("a.frag", 0..code.len()));
        let probes: Vec<Probe> = build.values(&whole).into_iter().map(|it| Subject::Code(it).into()).collect();
        let variant = Variant { probes, ..Variant::default() };
        for reason in build.prepare(&variant).unwrap().readings.into_iter().filter_map(Result::err) {
            prop_assert!(reason.contains("comes first"), "{reason}");
        }
        let probed = programs(&build, &variant).1.unwrap().stages[Stage::Fragment].clone();
        let mut emitted = Token::generated(&probed);
        let tokens = &build.units().next().unwrap().code.tokens;
        let written = tokens.iter().filter(|it| !matches!(&*it.text, "main" | "discard"));
        prop_assert!(written.into_iter().all(|token| emitted.any(|it| it.text == token.text)));

        let mut live = LiveNumbers::default();
        live.follow(&build);
        live.expect(&build, &[whole]);
        for text in [probed.clone(), programs(&build, &Variant { live: live.set(), ..variant }).1.unwrap().stages[Stage::Fragment].clone()] {
            let again = unit(&format!("#version 450\n{text}"));
            prop_assert!(again.is_understood(), "{:?} in {}", again.tree.problems, crate::rewrite::readable(&text));
        }
    }

    #[test]
    fn any_text_builds_and_each_probe_gets_an_answer(before in soup(), within in soup(), watch in soup()) {
        let code = format!("{before}\nvoid main() {{ float a; vec3 b; {within} ; }}");
        let (build, whole) = (build(&code), Place::new("a.frag", 0..code.len()));
        let mut subjects = build.variables();
        subjects.extend([Subject::Watch(whole.clone(), watch), Subject::FirstNan { pass: 0, stage: Stage::Fragment }]);
        subjects.extend(build.values(&whole).into_iter().chain(build.snap(&whole)).map(Subject::Code));
        let muted = build.statement(&whole).into_iter().collect();
        let probes = subjects.into_iter().map(Probe::from).collect();
        let variant = Variant { probes, muted, live: (0..9).collect(), tiled: true, ..Variant::default() };
        match build.prepare(&variant) {
            Some(prepared) => prop_assert_eq!(prepared.readings.len(), variant.probes.len()),
            None => prop_assert!(build.diagnostics.iter().any(Diagnostic::is_error)),
        }
    }
}
