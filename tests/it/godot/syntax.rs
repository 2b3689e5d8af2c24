//! Widgets, errors and traces, at the user's lines.

use super::{FILE, build, folder, problems};
use fescue::build::{ControlKind, Variant};
use fescue::dialect::origin::Origin;
use proptest::prelude::*;

#[test]
fn hints_make_the_widgets() {
    let build = build(
        "shader_type spatial;\ngroup_uniforms Water.Waves;\nuniform float height : hint_range(-1, TAU, 0.1) = 0.5;
        instance uniform int kind : hint_enum(\"Calm\", \"Rough:5\", \"Storm\") = 5;\ngroup_uniforms;
        uniform highp vec4 deep : source_color;\nuniform mat2 turn;",
    );
    let found: Vec<_> = build.controls.iter().filter(|it| it.shape().is_some()).collect();
    let [height, kind, deep, turn] = found[..] else { panic!("{found:?}") };
    assert_eq!((height.shape().unwrap().range, height.value()), (Some((-1.0, std::f64::consts::TAU)), vec![0.5]));
    assert_eq!(kind.shape().unwrap().menu, [("Calm".into(), 0.0), ("Rough".into(), 5.0), ("Storm".into(), 6.0)]);
    assert_eq!((kind.heading.as_deref(), deep.heading.as_deref()), (Some("Water: Waves"), None));
    assert_eq!((deep.shape().unwrap().colour, deep.value()), (true, vec![0.0, 0.0, 0.0, 1.0]));
    assert_eq!(turn.value(), [1.0, 0.0, 0.0, 1.0]);
    assert!(build.controls.iter().all(|it| it.kind != ControlKind::Time));
}

#[test]
fn a_slider_is_written_as_the_default() {
    let cases: [(&str, &[f64], &str); 7] = [
        ("float x : hint_range(0, 1) = 0.50", &[0.7], "float x : hint_range(0, 1) = 0.70"),
        ("float x : hint_range(0, 1)", &[0.7], "float x : hint_range(0, 1) = 0.7"),
        ("float x = PI / 2.0", &[0.7], "float x = 0.7"),
        ("bool x", &[1.0], "bool x = true"),
        ("vec2 x = vec2(1.0)", &[1.0, -2.5], "vec2 x = vec2(1.0, -2.5)"),
        ("vec3 x : source_color", &[0.5, 0.25, 0.75], "vec3 x : source_color = vec3(0.5, 0.25, 0.75)"),
        ("vec3 x = vec3(vec2(1.0), 0.0)", &[0.5, 0.25, 0.75], "vec3 x = vec3(0.5, 0.25, 0.75)"),
    ];
    for (before, value, after) in cases {
        let file = |declaration: &str| format!("shader_type spatial;\nuniform {declaration}; // kept\n");
        let mut text = file(before);
        let control = build(&text).controls.remove(0);
        let origin: &Origin = control.origin.as_ref().unwrap();
        let now: Vec<String> = origin.places().iter().map(|place| text[place.range.clone()].into()).collect();
        let written = origin.rewrite(value, control.shape().unwrap().scalar, &now, &now).texts;
        origin
            .places()
            .iter()
            .zip(written)
            .rev()
            .for_each(|(place, new)| text.replace_range(place.range.clone(), &new));
        assert_eq!(text, file(after));
        let read = build(&text).controls[0].value();
        assert!(read.len() == value.len() && read.iter().zip(value).all(|(a, b)| (a - b).abs() < 1e-6), "{read:?}");
    }
}

#[test]
fn problems_stand_at_the_users_lines() {
    for (code, severity, line, words) in [
        ("shader_type spatial;\nvoid vertex() {\nVERTEX.y += slip; }", "error", 3, "slip"),
        ("shader_type spatial;\nvoid fragment() {\nALBEDO = vec3(ROUGHNES); }", "error", 3, "`ROUGHNESS`?"),
        ("shader_type spatial;\nvoid light() {\nDIFFUSE_LIGHT = 1.0; }", "error", 3, "vec3"),
        ("shader_type spatial;\nrender_mode unshaded\nvoid fragment() {}", "error", 2, "`;`"),
        ("shader_type spatial;\nuniform float a : hint_range(0, 1)\nuniform float b;", "error", 2, "`;`"),
        ("\nshader_type particles;\nvoid process() {}", "error", 2, "particles"),
        ("\nvoid fragment() {}", "error", 2, "shader_type"),
        ("shader_type spatial;\nrender_mode unshadded;", "warning", 2, "`unshaded`?"),
        ("shader_type canvas_item;\nuniform vec4 a : hint_color;", "warning", 2, "source_color"),
        (
            "shader_type canvas_item;\nvoid fragment() { COLOR = texture(SCREEN_TEXTURE, UV); }",
            "warning",
            2,
            "hint_screen",
        ),
        ("shader_type canvas_item;\nfloat f() { return UV.x; }", "warning", 2, "argument"),
        ("shader_type canvas_item;\nvoid fragment() { UV.x = 1.0; }", "warning", 2, "change `UV`"),
    ] {
        let found = problems(&folder(code), FILE);
        assert!(
            matches!(&found[..], [it, ..] if it.0 == severity && it.1 == line && it.2.contains(words)),
            "{code}: {found:?}"
        );
    }
}

#[test]
fn a_pixel_is_traced_through_fragment_and_light() {
    let code =
        "shader_type spatial;\nvoid fragment() {\nALBEDO = vec3(0.25); }\nvoid light() {\nfloat k = ALBEDO.r * 2.0; }";
    let answer = folder(code).ok(&["trace", FILE, "--at", "32,32", "--size", "64x64", "--json"]);
    let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
    let step = |name: &str| {
        let found = answer["steps"].as_array().unwrap().iter().find(|it| it["name"] == name);
        found.map(|it| (it["line"].clone(), it["value"][0].clone(), it["depth"].clone()))
    };
    assert_eq!(step("ALBEDO"), Some((3.into(), 0.25.into(), 0.into())), "{answer}");
    assert_eq!(step("k"), Some((5.into(), 0.5.into(), 0.into())), "{answer}");
}

#[test]
fn a_changed_number_is_live_in_either_stage() {
    let code = "shader_type spatial;\nuniform vec3 c : source_color;\nvoid vertex() { VERTEX *= 1.5; }\nvoid fragment() { ALBEDO = c * 2.5; }";
    let mut live = fescue::build::LiveNumbers::default();
    live.follow(&build(code));
    let programs = ["1.25", "1.75"].map(|number| {
        let build = build(&code.replace("1.5", number).replace("2.5", number));
        assert!(live.follow(&build));
        let plan = build.prepare(&Variant { live: live.set(), ..Variant::default() }).unwrap().plan;
        plan.passes[0].draws[0].shaders.colour.clone()
    });
    assert_eq!(programs[0], programs[1]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
    #[test]
    fn half_typed_code_is_blamed_within_the_file(
        words in "((uniform|varying|flat|global|render_mode|group_uniforms|float|vec3|a|vertex|source_color|hint_range|1|[(){},;.=:]|\\[|\\]) ){0,24}"
    ) {
        let code = format!("shader_type spatial;\n{words}");
        let build = build(&code);
        let origins = build.controls.iter().filter_map(|it| it.origin.as_ref()).flat_map(Origin::places);
        for place in build.diagnostics.iter().filter_map(|it| it.place.as_ref()).chain(origins) {
            prop_assert!(code.get(place.range.clone()).is_some(), "{place:?}");
        }
    }
}
