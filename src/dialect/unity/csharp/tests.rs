use super::*;
use crate::plan::{Binding, BufferSize, Input};
use proptest::prelude::*;

const WHOLE: BufferSize = BufferSize::Scale(1.0, 1.0);

fn binding_in(recording: &Recording, name: &str) -> Option<Binding> {
    let frames: Vec<_> = recording.frames.iter().map(|frame| frame.settings_of(&[0])).collect();
    let bindings = Settings::bindings(&Vec::from_iter(&frames), &WHOLE);
    bindings.into_iter().find(|(own, _)| own == name).map(|(_, binding)| binding)
}

fn value(expression: &str) -> Option<Binding> {
    let code = format!(
        "namespace N {{ public class A : MonoBehaviour {{
        public float gain = 1.5f, other; [Range(0, 4)] int steps = 3; bool on = true; float ring = ring + 1;
        public Vector2 middle = new Vector2(.25f, 2); public float tuned = 1;
        [Range(1, 4)] public int rounds; [SerializeField, Range(-1f, 2f)] float lift; enum Mode {{ Low, High = 4, Top }}
        FloatParameter blend = new FloatParameter {{ value = 0.5f }}; float Twice => 2 * gain; float sum;
        float Sum(int count = 3) {{ float all = 0; for (int i = 1; i <= count; i++) {{ if (i == 2) continue; all += i; }} return all; }}
        int Pick(Mode mode) {{ switch (mode) {{ case Mode.Low: return 1; case Mode.Top: return 2; default: return 3; }} }}
        static readonly int Id = Shader.PropertyToID(\"_A\"); // m.SetFloat(\"_A\", 9);
        void Update() {{ sum += Time.deltaTime; m.SetVector(Id, {expression}); }} }} }}"
    );
    binding_in(&record(&code, &[("tuned".into(), Field::Numbers(vec![7.0]))].into_iter().collect()), "_A")
}

#[test]
fn expressions_have_the_values_that_c_sharp_gives_them() {
    let cases: [(&str, &[f64]); 13] = [
        ("rounds + lift", &[2.5]),
        ("1.0f + steps * this.gain", &[5.5]),
        ("-(tuned - 1) / (float)steps", &[-2.0]),
        ("7 / 2 + (1 << steps) + 7 % 4", &[14.0]),
        ("on && steps > 2 ? (int)gain : 0", &[1.0]),
        ("new Color(middle.y, middle.x, 0) * 2", &[4.0, 0.5, 0.0, 2.0]),
        ("Color.cyan", &[0.0, 1.0, 1.0, 1.0]),
        ("settings.blend.value", &[0.5]),
        ("Twice + other", &[3.0]),
        ("Sum() + Sum(4)", &[12.0]),
        ("Pick(Mode.Top) * 10 + Pick(Mode.High)", &[23.0]),
        ("Mathf.Lerp(2, 4, 0.25f) + Mathf.Clamp(9, 0, 1)", &[3.5]),
        ("new float[] { 1, 2, 3 }[1]", &[2.0]),
    ];
    for (expression, wanted) in cases {
        assert_eq!(value(expression), Some(Binding::Value(wanted.into())), "{expression}");
    }
}

#[test]
fn each_name_and_element_keeps_its_own_meaning() {
    for (members, body, wanted) in [
        ("enum Quality { Low, High } enum Pass { All = -1, Pre, Low }", "g = (int)Pass.Low;", Some(1.0)),
        ("class Inner { public float own = 1; } float own = 2;", "g = own;", Some(2.0)),
        ("float[] weights = { 1, 4, 6 };", "g = weights[1] / 8 + new int[] { 4 }[0] / 8;", Some(0.5)),
        ("", "float other = 0x10; (g, other) = (other, g); g += other;", Some(19.0)),
        ("", "do { g++; } while (g < 5);", None),
    ] {
        let code = format!("class A {{ {members} void Update() {{ float g = 3; {body} m.SetFloat(\"_A\", g); }} }}");
        let binding = binding_in(&record(&code, &Fields::default()), "_A");
        assert_eq!(binding, wanted.map(|it| Binding::Value(vec![it])), "{members} {body}");
    }
}

#[test]
fn what_only_a_run_would_tell_is_left_out() {
    for expression in ["unset", "ring", "gain / 0", "transform.position", "Noise(gain)", "new", "(((("] {
        assert_eq!(value(expression), None, "{expression}");
    }
    assert_eq!(value(&"-(".repeat(100_000)), None);
}

#[test]
fn a_value_may_follow_the_clock_or_the_size_of_the_picture() {
    let Some(Binding::Input { input: Input::Time, scale, offset }) = value("1 + 2 * Time.time") else { panic!() };
    assert_eq!((scale[0], offset[0]), (2.0, 1.0));
    assert!(matches!(value("sum"), Some(Binding::Input { input: Input::Time, scale: [1.0, ..], .. })));
    let Some(Binding::Input { input: Input::Keyed(curve), .. }) = value("Mathf.Sin(Time.time)") else { panic!() };
    assert!([1.3f64, 20.0].iter().all(|time| (curve.at(*time)[0] - time.sin()).abs() < 1e-3));
    let Some(Binding::Input { input: Input::Keyed(curve), .. }) = value("Time.time > 1 ? 4 : 2") else { panic!() };
    assert_eq!([0.5, 2.0].map(|time| curve.at(time)[0]), [2.0, 4.0]);
    let Some(Binding::Input { input: Input::Formula(formula), scale, .. }) = value("8f / Screen.width") else {
        panic!()
    };
    assert!((formula.at([32, 10]) * f64::from(scale[0]) - 0.25).abs() < 1e-6);
}

#[test]
fn blits_are_recorded_with_their_passes_targets_and_values() {
    let code = "public class Blur : Effect { public Shader shader; Material made; public int rounds = 2;
        Material material { get { made = Check(shader, made); return made; } }
        void OnRenderImage(RenderTexture from, RenderTexture to) {
            if (material == null) { Graphics.Blit(from, to); return; }
            var small = RenderTexture.GetTemporary(from.width / 4, from.height / 2, 0, RenderTextureFormat.ARGBHalf);
            Graphics.Blit(from, small);
            for (int i = 0; i < rounds; i++) {
                material.SetFloat(\"_Reach\", 1 + i);
                var next = RenderTexture.GetTemporary(small.descriptor);
                Graphics.Blit(small, next, material, i);
                RenderTexture.ReleaseTemporary(small); small = next;
            }
            Graphics.Blit(small, to); RenderTexture.ReleaseTemporary(small);
        } }
        public class Effect : MonoBehaviour { protected Material Check(Shader s, Material m) {
            if (s.isSupported && m && m.shader == s) return m;
            return new Material(s); } }";
    let recording = record(code, &Fields::default());
    let frame = recording.usual_frame();
    let reach = |blit: &Blit| blit.settings.values.get("_Reach").map(|it| it[0].value);
    let blits: Vec<_> = frame.blits.iter().map(|it| (it.material, it.pass, reach(it))).collect();
    let copy = (None, None, None);
    assert_eq!(blits, [copy, (Some(1), Some(0), Some(1.0)), (Some(1), Some(1), Some(2.0)), copy]);
    for pair in frame.blits.windows(2) {
        assert_eq!(pair[1].settings.textures[MAIN_TEXTURE], TextureValue::Target(pair[0].target));
    }
    let small = &frame.targets[frame.blits[0].target];
    assert_eq!((small.size(), small.bits, frame.blits[3].target), (BufferSize::Scale(0.25, 0.5), 16, DESTINATION));
    assert!(!frame.is_incomplete && recording.frames.len() == 2);
}

#[test]
fn a_blit_that_cannot_be_followed_leaves_the_frame_incomplete() {
    for body in
        ["Graphics.Blit(a, elsewhere, m);", "for (int i = 0; i < unknown; i++) Graphics.Blit(a, b);", "m.SetPass(0);"]
    {
        let code = format!("void OnRenderImage(RenderTexture a, RenderTexture b) {{ {body} }}");
        assert!(record(&code, &Fields::default()).usual_frame().is_incomplete, "{body}");
    }
}

#[test]
fn endless_code_ends_and_keeps_what_came_before() {
    for endless in
        ["while (true) { }", "Update(); Update();", "string s = \"a\"; for (; true; ) s += s;", &"{".repeat(200_000)]
    {
        let recording = record(&format!("void Update() {{ m.SetFloat(\"_A\", 2); {endless} }}"), &Fields::default());
        assert_eq!(binding_in(&recording, "_A"), Some(Binding::Value(vec![2.0])));
    }
}

const WORDS: &str = "( ) ( ) { } [ ] ; ; ; , . = => ? : < > + - / ++ << ! a b m x 0 1 2.5f \"_A\" new null this if else for \
    foreach in while switch case default return class enum get set float Vector2 Material Update Time.time a.width \
    Graphics.Blit( Graphics.Blit(a,b,m); m.SetVector(\"_A\", RenderTexture.GetTemporary( #if\n #else\n 草";

proptest! {
    #![proptest_config(crate::syntax::tests::seeded())]
    #[test]
    fn any_words_give_a_recording_whose_indices_hold(
        words in prop::collection::vec(prop::sample::select(Vec::from_iter(WORDS.split(' '))), 0..60),
    ) {
        let words = words.join(" ");
        let code = format!("public Material m; void OnRenderImage(RenderTexture a, RenderTexture b) {{ {words} }} {words}");
        let recording = record(&code, &Fields::default());
        binding_in(&recording, "_A");
        let frame = recording.usual_frame();
        for blit in &frame.blits {
            prop_assert!(blit.target < frame.targets.len() && blit.material.is_none_or(|it| it < frame.materials.len()));
        }
    }
}
