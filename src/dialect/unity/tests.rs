//! Reading and lowering, without a driver.

use super::lab;
use crate::build::{Build, ControlKind, Options, Variant};
use crate::plan::{Blend, BlendOperation, Compare, Cull, Factor, RenderState};
use crate::source::{LineIndex, MemoryFiles, Place};
use crate::syntax::Snippet;
use crate::syntax::tests::seeded;
use proptest::prelude::*;

const PROGRAM: &str = "CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n#include \"UnityCG.cginc\"\n";

fn build(text: &str) -> Build {
    Build::new(&["a.shader".into()], &Options::default(), &MemoryFiles::new([("a.shader", text)]))
}

/// `globals` is line 5, and `body` line 7.
fn shader(globals: &str, body: &str) -> String {
    format!(
        "Shader \"a\" {{ SubShader {{ Pass {{ {PROGRAM}{globals}\nfloat4 frag(v2f_img i) : SV_Target {{\n\
         {body}\nreturn 0; }}\nENDCG }} }} }}"
    )
}

fn try_read(text: &str) -> super::Outcome<lab::Material> {
    let context = lab::Context { given: &|_, _| None, find: &|_| None, further_lights: false, prefers_urp: false };
    lab::read(&Snippet::whole("a.shader", text.into()), &context)
}

fn read(text: &str) -> lab::Material {
    try_read(text).map_err(|error| error.message).unwrap()
}

/// Each error's line and message.
fn errors(text: &str) -> Vec<(usize, String)> {
    let line = |place: &Place| LineIndex::new(text).position(place.range.start).0;
    build(text).diagnostics.iter().map(|it| (it.place.as_ref().map_or(0, line), it.message.clone())).collect()
}

fn fragment_glsl(text: &str) -> String {
    let build = build(text);
    assert_eq!(build.diagnostics, []);
    build.generated().pop().unwrap().1
}

#[test]
fn state_is_inherited_and_can_come_from_properties() {
    let material = read(
        r#"shader "a" { properties { [Enum(UnityEngine.Rendering.BlendMode)] _To ("", Float) = 10 }
        Category { zwrite off subshader { Tags { "Queue" = "Transparent - 1" } Cull Front
            Pass { Blend SrcAlpha [_To], One Zero BlendOp RevSub ColorMask RB ZTest GEqual Offset -1, [_To] }
            Pass { Tags { "LightMode" = "ForwardAdd" } }
            Pass { Cull Off ColorMask 0 Stencil { Ref 1 Comp Always Pass Replace } } } } Fallback Off }"#,
    );
    let blend = Blend::new(
        (Factor::SrcAlpha, Factor::OneMinusSrcAlpha),
        (Factor::One, Factor::Zero),
        BlendOperation::ReverseSubtract,
    );
    let shared = RenderState { depth_write: false, cull: Cull::Front, ..RenderState::SOLID };
    let wanted = [
        RenderState {
            blend: Some(blend),
            depth_test: Compare::GreaterEqual,
            colour_mask: [true, false, true, false],
            ..shared
        },
        RenderState { cull: Cull::Off, colour_mask: [false; 4], ..shared },
    ];
    assert_eq!(material.passes.iter().map(|pass| pass.state).collect::<Vec<_>>(), wanted);
    assert_eq!(material.queue, 2999);
}

#[test]
fn properties_become_widgets() {
    let properties = r#"Properties { [Header(It's here)] _K ("Gain", Range(-1, 3)) = .5 _Glow ("", Color) = (1, 0, 0.25)
        [KeywordEnum(Low, Very High)] _Mode ("Mode", Float) = 1 _Map ("Map", 2D) = "bump" {} } SubShader"#;
    let text = shader("half _K, _Mode; fixed3 _Glow; sampler2D _Map;", "").replace("SubShader", properties);
    assert_eq!(read(&text).properties[2].keyword.as_deref(), Some("_MODE_VERY_HIGH"));
    let controls = build(&text).controls;
    let widget = |label: &str| match &controls.iter().find(|it| it.label == label).unwrap().kind {
        ControlKind::Uniform { shape, default } => (shape.range, shape.colour, shape.menu.len(), default.clone()),
        other => panic!("{other:?}"),
    };
    assert_eq!(widget("Gain"), (Some((-1.0, 3.0)), false, 0, vec![0.5]));
    assert_eq!(widget("_Glow"), (None, true, 0, vec![1.0, 0.0, 0.25]));
    assert_eq!(widget("Mode"), (None, false, 2, vec![1.0]));
    assert!(controls.iter().any(|it| it.label == "Map" && matches!(it.kind, ControlKind::Texture(_))));
}

#[test]
fn a_property_that_sets_state_gets_a_menu_though_no_code_declares_it() {
    let text = shader("", "").replace("SubShader {", "Properties { _Side (\"\", Float) = 2 } SubShader { Cull [_Side]");
    let ControlKind::Uniform { shape, default } = build(&text).controls.remove(0).kind else { panic!("no widget") };
    assert_eq!((&*shape.menu[1].0, shape.menu.len(), default), ("Front", 3, vec![2.0]));

    let options = Options { tuned: vec![("_Side".into(), vec![1.0])], ..Options::default() };
    let tuned = Build::new(&["a.shader".into()], &options, &MemoryFiles::new([("a.shader", &*text)]));
    assert!(tuned.controls[0].rebuilds && tuned.controls == build(&text).controls);
    assert_eq!(tuned.prepare(&Variant::default()).unwrap().plan.passes[0].draws[0].state.cull, Cull::Front);
}

#[test]
fn what_is_out_of_scope_gets_one_message_at_its_line() {
    let hdrp = "#include \"Packages/com.unity.render-pipelines.high-definition/Runtime/ShaderVariables.hlsl\"";
    let within = |commands: &str| shader("", "").replace("SubShader { ", &format!("SubShader {{\n{commands}\n"));
    let cases = [
        (shader(&format!("{hdrp}\n{hdrp}"), "TEXTURE2D(x);"), 5, "for HDRP"),
        (within("Tags { \"RenderPipeline\" = \"HDRenderPipeline\" }"), 2, "for HDRP"),
        (shader("AppendStructuredBuffer<float> _Data;", ""), 5, "no AppendStructuredBuffer"),
        (within("ZClip False"), 2, "does not follow ZClip"),
        (shader("", "return texCUBE(unity_SpecCube0, 1);"), 7, "a sample picture"),
        (within("Stencil { Ref 1 Compare Equal }"), 2, "a stencil setting is"),
        (within("UsePass \"Toon/Basic/BASE\""), 2, "UsePass"),
        (within("Pass { SetTexture [_A] { combine texture * last } }"), 2, "expected previous, primary"),
    ];
    for (text, line, words) in cases {
        let found = errors(&text);
        assert!(matches!(&found[..], [(at, message)] if *at == line && message.contains(words)), "{words}: {found:?}");
    }
}

#[test]
fn faults_are_told_once_in_the_words_of_cg() {
    let cases = [
        (shader("", "float3 c = i.uv;"), 7, "a float2 cannot become a float3"),
        (shader("", "float c = lerpp(0, 1, 2) * 2;"), 7, "`lerpp` is not declared; did you mean `lerp`?"),
        (shader("", "flaot c = 1; c += 1;"), 7, "`flaot` is not declared; did you mean `float`?"),
        (shader("", "float c = i.uv.z + 1;"), 7, "a float2 has no member `z`"),
        (shader("", "float4 c = float4(i.uv, 1);"), 7, "a float4 needs 4 numbers, not 3"),
        (shader("", "float c = dot(i.uv);"), 7, "`dot` does not take (float2)"),
        (shader("", "float2(1, 2) = i.uv;"), 7, "only a variable, or a part of one, can be assigned to"),
        (shader("", "float c; c = 1.0lf;"), 7, "`1.0lf` is not a number that fits in 32 bits"),
        (shader("", "float c = 1"), 7, "syntax error: expected `;` after `1`"),
        (shader("float unused() { return nothing; }", ""), 5, "`nothing` is not declared"),
        (
            shader("", "").replace("fragment frag", "fragment farg"),
            3,
            "there is no function `farg`; did you mean `frag`?",
        ),
        (
            shader("", "").replace("Pass {", "Pass { Culll Off"),
            1,
            "ShaderLab has no command `Culll` here; did you mean `Cull`?",
        ),
        (shader("", "").replace("ENDCG", ""), 1, "this CGPROGRAM has no ENDCG"),
    ];
    for (text, line, message) in cases {
        assert_eq!(errors(&text), [(line, message.into())]);
    }
}

#[test]
fn an_initialiser_that_unity_ignores_gets_a_warning_and_a_fix() {
    for (declaration, mended) in [
        ("float k = 2;", "static float k = 2;"),
        ("const half2 k = { 1, 2 };", "static const half2 k = { 1, 2 };"),
        ("uniform float k = sin(_Time.y);", "static float k = sin(_Time.y);"),
    ] {
        let mut text = shader(declaration, "return k.x;");
        let found = build(&text).diagnostics;
        assert!(matches!(&errors(&text)[..], [(5, message)] if message.contains("`k` starts at 0")), "{found:?}");
        let fix = found[0].fix.clone().unwrap();
        text.replace_range(fix.place.range, &fix.text);
        assert_eq!(text, shader(mended, "return k.x;"));
        assert_eq!(errors(&text), []);
    }
    let harmless = shader("float zero = 0, unread = 1, _K = 2;", "return zero + _K;");
    assert_eq!(errors(&harmless.replace("SubShader", "Properties { _K (\"\", Float) = 3 } SubShader")), []);
}

#[test]
fn the_glsl_is_short_and_holds_only_its_own_stage() {
    let text = shader("float2x2 _Turn;", "half3 c = lerp(1, mul(_Turn, i.uv).xyx, saturate(0.5f)); clip(c.x);");
    let glsl = fragment_glsl(&text);
    assert!(glsl.contains("vec3 c = mix(vec3(1.0), (i.uv * _Turn).xyx, clamp(0.5, 0.0, 1.0));"), "{glsl}");
    assert!(!glsl.contains("vert_img") && glsl.lines().count() < 50, "{glsl}");
    assert!(!build(&text).generated()[0].1.contains("discard"));
}

#[test]
fn places_lead_to_values_of_the_type_that_cg_gives_them() {
    let globals = "static int K = 2; float4x4 _M;\n#define SCALE(x) (K * x)";
    let text = shader(globals, "float a = SCALE(i.uv) + mul(_M, 1 - _Time) + lerp(0, K, i.uv.xyx);");
    let build = build(&text);
    let line = text.find("float a").unwrap();
    let types: Vec<_> = (build.values(&Place::new("a.shader", line..text.find("\nreturn").unwrap())).into_iter())
        .map(|place| {
            format!(
                "{}: {}",
                &text[place.range.clone()],
                build.describe(&crate::build::Subject::Code(place)).unwrap().type_name
            )
        })
        .collect();
    for wanted in ["SCALE(i.uv): vec2", "mul(_M, 1 - _Time): vec4", "lerp(0, K, i.uv.xyx): vec3", "K: int", "a: float"]
    {
        assert!(types.iter().any(|it| it == wanted), "{wanted} is not among {types:?}");
    }
    // The operands of `mul` change places, which must not make a value of the text between them.
    assert!(!types.iter().any(|it| it.starts_with("_M, ")), "{types:?}");
}

#[test]
fn a_changed_number_keeps_the_shape_of_the_code() {
    let text = shader("", "float3 c = float3(1, 0.5f, 2) * 3;");
    let (build, start) = (build(&text), text.find("float3 c").unwrap());
    let numbers = build.numbers(&Place::new("a.shader", start..text.find("\nreturn").unwrap()));
    assert_eq!(
        numbers.iter().map(|it| (&text[it.place.range.clone()], it.value)).collect::<Vec<_>>(),
        [("1", 1.0), ("0.5f", 0.5), ("2", 2.0), ("3", 3.0)]
    );
    let live = build.prepare(&Variant { live: (0..8).collect(), ..Variant::default() }).unwrap();
    assert!(!live.plan.passes[0].draws[0].shaders.colour.stages[crate::plan::Stage::Fragment].contains("0.5"));
}

#[test]
fn half_typed_code_is_completed_and_renamed_as_cg() {
    let text = shader("float idle(v2f_img a) { return a.uv.x; }", "half3 c = i.; c = ler");
    let (build, after) = (build(&text), |code: &str| text.find(code).map(|at| at + code.len()).unwrap());
    let offered = |at: usize| {
        let items = crate::language::complete(&build, &Place::new("a.shader", at..at)).unwrap().items;
        items.into_iter().map(|it| it.detail).collect::<Vec<_>>()
    };
    assert_eq!(offered(after("= i.")), ["float4 pos", "float2 uv"]);
    assert_eq!(offered(after("= ler"))[0], "floatN lerp(floatN a, floatN b, floatN t)");
    let at = after("return a");
    assert_eq!(crate::language::rename(&build, &Place::new("a.shader", at..at), "b").unwrap().len(), 2);
}

#[test]
fn code_that_doubles_at_each_step_is_refused() {
    let doubling =
        (1..60).map(|n| format!("float f{n}(float a = f{0}(), float b = f{0}()) {{ return a + b; }} ", n - 1));
    let found = errors(&shader(&format!("float f0() {{ return 1; }} {}", doubling.collect::<String>()), ""));
    assert!(matches!(&found[..], [(5, message)] if message.contains("limit")), "{found:?}");
}

const RICH: &str = r#"Shader "a" { Properties { [Toggle(ON)] _K ("K", Range(0, 1)) = 1 _T ("T", 2D) = "" {} }
CGINCLUDE
#define TWICE(x) (x * 2)
typedef struct Tag { vector<int, 2> k; } Pair; typedef const Pair Row[2]; static Row g = { { 1 }, { 2 } };
struct Input { float2 uv_T; float3 viewDir; INTERNAL_DATA }; sampler2D _T; float _K; static const int N[2] = { 1, 2 };
Texture2D<half> _H; SamplerState sampler_H; static float2 P[] = { 1, N, 4 }; float h(inout float x, float y = 2);
float h(inout float x, float y) { Texture2D<half> t = _H; Pair p = (Pair)P; float z = z; return t.Sample(sampler_H, p.k); }
float3 f(float3 a, out float b, float c = 1) {
    static float s = 2; s += c; [unroll] for (int i = 0; i < N[1]; i++) a.x %= TWICE(c); b = i; return a > 0 ? a : -a; }
ENDCG
SubShader { Tags { "Queue" = "Geometry+1" } Blend One [_K]
CGPROGRAM
#pragma surface s Standard vertex:v alpha
void v(inout appdata_full d, out Input o) {
    o = (Input)0; int k; float b = h(k); d.vertex.xyz += f(mul((float3x3)UNITY_MATRIX_M, d.normal), b); }
void s(Input IN, inout SurfaceOutputStandard o) { float2x2 m = { 1, 2, _K, 4 };
    switch (_K) { case 1: o.Albedo = m._m00_m11.x; } o.Normal = tex2D(_T, IN.uv_T); }
ENDCG } }"#;

/// A valid shader with some of its lexemes dropped, or replaced by others of its own.
fn damaged() -> impl Strategy<Value = String> {
    let lexemes: Vec<&str> = crate::syntax::lexer::lex(RICH).map(|(_, range)| &RICH[range]).collect();
    let edit = (0..lexemes.len(), prop::option::of(0..lexemes.len()));
    prop::collection::vec(edit, 1..4).prop_map(move |edits| {
        let mut text = lexemes.clone();
        edits.into_iter().for_each(|(at, with)| text[at] = with.map_or("", |with| lexemes[with]));
        text.concat()
    })
}

#[test]
fn a_value_that_differs_between_blits_has_a_labelled_slider_for_each() {
    let script = "void OnRenderImage(RenderTexture a, RenderTexture b) { var m = new Material(Shader.Find(\"a\"));
        m.SetFloat(\"_Gain\", 3); for (int i = 1; i <= 2; i++) { m.SetFloat(\"_Reach\", i); Graphics.Blit(a, b, m); } }";
    let files = MemoryFiles::new([("a.shader", &*shader("float _Gain, _Reach;", "")), ("a.cs", script)]);
    let build = Build::new(&["a.shader".into()], &Options::default(), &files);
    let sliders: Vec<_> = build.controls.iter().map(|it| (&*it.title, it.value()[0])).collect();
    assert_eq!(sliders, [("_Reach, blit 1", 1.0), ("_Reach, blit 2", 2.0), ("_Gain", 3.0)]);
}

#[test]
fn the_shader_that_is_damaged_starts_valid() {
    assert_eq!(errors(RICH), []);
    assert_eq!(errors(&RICH.replace("Toggle(ON)", "Toggle({)")), []);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_is_read_or_refused_at_a_place(
        start in prop::sample::select(vec!["", "Shader \"a\" { Properties {", "Shader \"a\" { SubShader { Pass {"]),
        rest in "\\PC{0,40}",
    ) {
        let text = format!("{start}{rest}");
        if let Err(error) = try_read(&text) {
            prop_assert!(error.place.is_some_and(|place| text.get(place.range).is_some()));
        }
    }

    #[test]
    fn a_damaged_shader_gives_placed_errors_or_glsl_that_parses(text in damaged()) {
        let build = build(&text);
        prop_assert!(build.diagnostics.iter().all(|it| it.place.is_some()), "{:?}", build.diagnostics);
        if build.prepare(&Variant::default()).is_some() {
            prop_assert!(build.units().all(|unit| unit.is_understood()));
        }
    }
}
