//! ShaderLab files, drawn and probed for real. Each expected value is worked out from Cg's own rules.

mod fixed;
mod hlsl;
mod library;
mod lights;
mod project;
mod screen;
mod scripts;
mod semantics;
mod stages;
mod stand_ins;
mod textures;
mod urp;

use crate::support::{Folder, assert_colour, assert_near, difference};

/// Spreads the Plane over the whole picture.
const COVER: &str = "float4 cover(float4 at : POSITION) : SV_POSITION { return float4(at.xz / 5, 0, 1); }";

fn shader(properties: &str, sub_shader: &str) -> String {
    format!("Shader \"Test\" {{ Properties {{ {properties} }} SubShader {{ {sub_shader} }} }}")
}

/// A pass over the whole picture. `code` starts on its fourth line.
fn pass(state: &str, code: &str) -> String {
    format!(
        "Pass {{ Cull Off {state} CGPROGRAM\n#pragma vertex cover\n#pragma fragment frag\n{code}\n{COVER}\nENDCG }}"
    )
}

fn flat(state: &str, colour: &str) -> String {
    pass(state, &format!("fixed4 frag() : SV_Target {{ return {colour}; }}"))
}

fn folder(properties: &str, sub_shader: &str) -> Folder {
    Folder::with(&[("a.shader", &shader(properties, sub_shader))])
}

#[test]
fn arithmetic_is_that_of_cg() {
    let cases: &[(&str, [i8; 4])] = &[
        ("float f = a.wzyx; r = f;", [4; 4]),
        ("r.xy = a * a.zwx;", [3, 8, 0, 0]),
        ("r = float4(7 / 2, n / 2, n % 3, fmod(n, 4));", [3, -3, -1, -3]),
        ("r = a > 2 && a < 4 ? a : -1;", [-1, -1, 3, -1]),
        ("r = float4(mul(m, a.xy), mul(a.xy, m));", [5, 11, 7, 10]),
        ("r = float4(mul(m, m)[0], (m * m)[1]);", [7, 10, 9, 16]),
        ("r = float4(m[0][1], m._m10, m._11_22);", [2, 3, 1, 4]),
        ("float2x2 z = m; z._m01_m11 = 9; z._11_21 *= a; r = float4(z[0], z[1]);", [1, 9, 6, 9]),
        ("float2x3 h = { 1, 2, 3, 4, 5, 6 }; r = float4(mul(h, a), mul(a, h).yz);", [14, 32, 12, 15]),
        ("float2x2 all = 3; r = float4(all[0], all[1]) + 24 / mul(m, 2)[1].x;", [7; 4]),
        ("int i = 7; i *= a.x / 2; float x = 7; x %= -4; r.xy = float2(i, x);", [3, 3, 0, 0]),
        ("r = float4(round(a.x + 1.5), sign(n) / 2, (bool)n + true, !n);", [2, 0, 2, 0]),
        ("Pair p = (Pair)0; split(a, p.low, r.w); r.xyz = float3(p.low, p.count);", [2, 4, 0, 3]),
        ("for (int i = 0; i < 2.5; i++) r.x += i; r.y = i;", [3, 3, 0, 0]),
        ("r = round(float4(pow(-a.y, 3), pow(-a.xy, 2), pow(-a.x, -1)));", [-8, 1, 4, -1]),
        (
            "matrix w = 2; vector<int, 3> k = a + 0.5; matrix<half, 2, 2> q = m; r = vector(w._44, k.yz, q._21);",
            [2, 2, 3, 3],
        ),
        ("Line l = { a.xy, a.zw }; Box b = { (Point)a.y, 7 }; r = float4(l[1], b.Point.y, b.k);", [3, 4, 2, 7]),
        (
            "{ typedef int Point; Point k = 2.5; r.x = k; } Point p = CORNERS[1];
             Tagged t = { 9 }; r.yzw = float3(p, t.k);",
            [2, 7, 8, 9],
        ),
        ("count(); r.x = count(); r.y = other(); r.z = count();", [3, 11, 4, 0]),
        ("r = round(float4(0xffffffff / 4e9, 3000000000 / 1e9, (int)0xffffffff, -2147483648 / 1e9));", [1, 3, -1, -2]),
        ("r = float4(0x80000000 >> 30, 0x7fffffff > n, 5L, 0xFFFFFFFFUL % 7);", [2, 1, 5, 3]),
        ("r = float4(_Ignored, _AlsoIgnored[1], mul(UNITY_MATRIX_TEXTURE0, a).zw);", [0, 0, 3, 4]),
        (
            "int2x2 k = { 1, 2, 3, 4 }; int whole; r.x = modf(a.y + 0.5, whole) * 2; r.yzw = float3(whole, k[1]);",
            [1, 2, 3, 4],
        ),
        ("float2 grid[2][2] = { 1, 2, 3, 4, 5, 6, 7, 8 }; r = float4(grid[0][1], grid[1][0]);", [3, 4, 5, 6]),
        ("_Gain += 1; r = _Gain * STEPS[a.x] + 1.xxxx;", [19; 4]),
        (
            "float mix = 2, vec2 = 3, input = 1; r.xy = lerp(float2(mix, vec2), fract(input), 0) + fract(a);",
            [3, 4, 0, 0],
        ),
    ];
    let globals = "float _Gain = 7, _Ignored = 5; const float _AlsoIgnored[] = { 1, 2 };
        static const int STEPS[] = { 5, 6 }; struct Pair { half2 low; int count; };
        typedef float2 Point, Line[2]; static const Line CORNERS = { 5, 6, 7, 8 };
        cbuffer Spare : register(b0) { int z; };
        typedef struct { float2 Point; unsigned k; } Box; typedef struct Tag { int k; } Tagged;
        float count() { static float n = 1; return ++n; } float other() { static int n; n += 11; return n; }
        void split(float3 x, out float2 low, inout float rest, float by = 2) { low = x * by; rest += x.z; }
        float fract(float x) { return lerp(x, frac(x), 0); }";
    assert_values("_Gain (\"\", Float) = 2", globals, cases);
}

/// Each case sets `r`, to whole numbers. It may read `a`, which is (1, 2, 3, 4), `n`, which is -7, and `m`, which is `a` by rows.
fn assert_values(properties: &str, globals: &str, cases: &[(&str, [i8; 4])]) {
    let mut code = globals.to_owned();
    code += "\nfloat4 frag(float4 at : SV_POSITION) : SV_Target {
        float4 a = float4(1, 2, 3, 4) * step(0, at.x), r = 0; int n = -7 * a.x; float2x2 m = float2x2(a);\n";
    code.extend(cases.iter().enumerate().map(|(x, (case, _))| format!("if ((int)at.x == {x}) {{ {case} }}\n")));
    code += "return (r + 100) / 255 * (at.y < 1) + (r.wwww + 100) / 255 * (at.y > 1); }";
    let picture = folder(properties, &pass("", &code)).render(&["a.shader", "--size", "64x2"]);
    for (x, (case, wanted)) in (0..).zip(cases) {
        let (first, last) = (picture.get_pixel(x, 1), picture.get_pixel(x, 0));
        assert_eq!(
            [first[0], first[1], first[2], last[0]].map(|it| i16::from(it) - 100),
            wanted.map(i16::from),
            "{case}"
        );
    }
}

#[test]
fn probes_read_what_unity_would_compute() {
    let code = "#define HALF(x) (x / 2)\nfloat4 frag() : SV_Target {\nfloat2x3 m = float2x3(1, 2, 3, 4, 5, 6);\n\
                float t = mul(m, HALF(_Time.yzw));\nreturn t; }";
    let folder = folder("", &pass("", code));
    let at = |line, expression| folder.probe("a.shader", line, expression, &["--time", "2"])["max"].clone();
    assert_near(&at(6, "m[1]"), &[4.0, 5.0, 6.0]);
    assert_near(&at(7, "HALF(_Time.yzw)"), &[1.0, 2.0, 3.0]);
    assert_near(&at(7, "mul(m, HALF(_Time.yzw))"), &[14.0, 32.0]);
    assert_near(&at(7, "t"), &[14.0]);
    assert_near(&at(7, "lerp(m[1], _SinTime.w, float3(0, 0, 1)) + _Time"), &[4.1, 7.0, 4.0 + 2f64.sin()]);
}

#[test]
fn the_plane_faces_up_in_a_left_handed_world() {
    let code = |cull: &str| {
        format!(
            "Pass {{ Cull {cull} CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n\
             #include \"UnityCG.cginc\"\nfixed4 frag(v2f_img i, fixed side : VFACE) : SV_Target {{\n\
             return float4(i.uv > 0.5, side, 1); }}\nENDCG }}"
        )
    };
    let folder = folder("", &code("Back"));
    let picture = folder.render(&["a.shader"]);
    // u grows to the right and v upwards, so a texture reads as it should.
    assert_colour(&picture, 22, 26, &[0.0, 0.0, 1.0]);
    assert_colour(&picture, 42, 38, &[1.0, 1.0, 1.0]);
    // The camera's right is -x, as it looks along -z.
    assert_near(&folder.probe("a.shader", 6, "sign(UNITY_MATRIX_V[0].x)", &[])["max"], &[-1.0]);
    // The last column of a view matrix holds its translation.
    assert_near(
        &folder.probe("a.shader", 6, "mul(UNITY_MATRIX_V, float4(_WorldSpaceCameraPos, 1))", &[])["max"],
        &[0.0, 0.0, 0.0, 1.0],
    );
    folder.write("a.shader", shader("", &code("Front")));
    let culled = folder.render(&["a.shader", "--mesh", "unity-plane"]);
    assert_eq!(culled.get_pixel(32, 32), culled.get_pixel(0, 0));
}

#[test]
fn passes_run_in_order_with_their_state() {
    let passes = [
        flat("", "float4(0.2, 0.2, 0.2, 1)"),
        flat("Blend One One ColorMask RG", "0.4"),
        flat("Blend DstColor Zero", "float4(1, 0.5, 1, 1)"),
        flat("ZTest Less", "1"),
        flat("Tags { \"LightMode\" = \"ShadowCaster\" }", "1"),
        "Pass { ColorMask 0 }".into(),
    ];
    assert_colour(&folder("", &passes.concat()).render(&["a.shader"]), 32, 32, &[0.6, 0.3, 0.2, 1.0]);
}

#[test]
fn properties_includes_and_keywords_reach_the_code() {
    let properties =
        "_Tint (\"\", Color) = (0.5, 1, 1, 1) _Map (\"\", 2D) = \"bump\" {} [Toggle] _Dim (\"\", Float) = 1";
    let code =
        "#pragma shader_feature _DIM_ON\n#pragma multi_compile ONE TWO\nfixed4 frag() : SV_Target { return shade(); }";
    let folder = folder(properties, &(pass("", code) + " CGINCLUDE\n#include \"lib/a.cginc\"\nENDCG"));
    let library = "fixed4 _Tint; sampler2D _Map; float4 _Map_ST, _Map_TexelSize;\nfloat4 shade() {\n\
                   #if _DIM_ON && ONE\nreturn _Tint * tex2D(_Map, 0) * _Map_ST.x;\n\
                   #else\nreturn _Map_TexelSize.xyzw;\n#endif\n}";
    folder.write("lib/a.cginc", library);
    assert_colour(&folder.render(&["a.shader"]), 9, 9, &[0.25, 0.5, 1.0]);
    assert_colour(&folder.render(&["a.shader", "--set", "_Tint=1,0,0.5,1"]), 9, 9, &[0.5, 0.0, 0.5]);
    image::RgbImage::new(4, 2).save(folder.path().join("t.png")).unwrap();
    assert_colour(&folder.render(&["a.shader", "-D", "TWO", "--texture", "_Map=t.png"]), 9, 9, &[0.25, 0.5, 1.0]);
    folder.write("Assets/deep/b.shader", shader("", &pass("", "#include \"Assets/b.cginc\"")));
    folder.write("Assets/b.cginc", "fixed4 frag() : SV_Target { return 0.5; }");
    assert_colour(&folder.render(&["Assets/deep/b.shader"]), 9, 9, &[0.5; 3]);
    folder.write("lib/a.cginc", library.replace("_Tint *", "_Tnit *"));
    assert!(folder.fails(&["check", "a.shader"]).contains("a.cginc:4"));
}

#[test]
fn keywords_and_state_follow_their_properties() {
    let properties = r#"[Toggle] _Red ("", Float) = 1 [KeywordEnum(Low, High)] _Green ("", Float) = 0
        [Toggle(UNLISTED)] _Blue ("", Float) = 1 _Mask ("", Float) = 15"#;
    let code = "#pragma shader_feature _RED_ON\n#pragma multi_compile _GREEN_LOW _GREEN_HIGH
        fixed4 frag() : SV_Target { fixed4 c = 0;
        #ifdef _RED_ON\nc.r = 1;\n#endif
        #ifdef _GREEN_HIGH\nc.g = 1;\n#endif
        #ifdef UNLISTED\nc.b = 1;\n#endif
        return c; }";
    let folder = folder(properties, &pass("ColorMask [_Mask]", code));
    folder.write("scene.ron", r#"(objects: [(fragment: "a.shader", uniforms: { "_Green": 1 })])"#);
    for (arguments, wanted) in [
        ("a.shader", [1.0, 0.0, 0.0]),
        ("a.shader --set _Red=0 --set _Green=1", [0.0, 1.0, 0.0]),
        ("a.shader -D _GREEN_HIGH", [1.0, 1.0, 0.0]),
        ("scene.ron", [1.0, 1.0, 0.0]),
        ("scene.ron --set _Green=0", [1.0, 0.0, 0.0]),
        ("scene.ron --set _Mask=4", [0.0, 1.0, 0.0]),
    ] {
        println!("{arguments}");
        assert_colour(&folder.render(&arguments.split(' ').collect::<Vec<_>>()), 9, 9, &wanted);
    }
    assert_eq!(folder.run(&["check", "scene.ron"]).err, "");
}

/// The colour of a surface on the Plane, in a scene whose one light stands at 60 degrees from its normal.
fn lit(pragma: &str, code: &str) -> image::RgbaImage {
    let program = format!(
        "CGPROGRAM\n#pragma surface surf {pragma}\nstruct Input {{ float2 uv_MainTex; float extra; }};\n{code}\nENDCG"
    );
    let folder = folder("_SpecColor (\"\", Color) = (1, 0, 0, 1) _Cutoff (\"\", Float) = 0.5", &program);
    let scene = "(version: 1, objects: [(fragment: \"a.shader\")], background: (0, 0, 1), ambient: 0.1,
        lights: [(position: (0, 1, 1.7320508), colour: 1)],
        camera: (position: (0, 100, -173.20508), look_at: (0, 0, 0), fov: 1, left_handed: true))";
    folder.write("scene.ron", scene);
    folder.render(&["scene.ron", "--size", "9x9"])
}

#[test]
fn surfaces_are_lit_by_their_model() {
    let surf = |body: &str| format!("void surf(Input IN, inout SurfaceOutput o) {{ o.Albedo = 0.5; {body} }}");
    let custom = "half4 LightingFlat(SurfaceOutput s, half3 light, half atten) {
        return half4(light.yzx * atten * s.Albedo, 1); }";
    let moves = "void vert(inout appdata_full v, out Input o) {
        UNITY_INITIALIZE_OUTPUT(Input, o); o.extra = 0.25; v.normal *= -1; }";
    let last = "void last(Input IN, SurfaceOutput o, inout fixed4 c) { c.r = 1; }";
    let cases = [
        ("Lambert", surf("o.Emission.g = 0.5;"), [0.3, 0.8, 0.3]),
        ("Lambert noambient finalcolor:last", surf("") + last, [1.0, 0.25, 0.25]),
        // The eye stands where the light is mirrored to.
        ("BlinnPhong", surf("o.Specular = 0.1; o.Gloss = 0.5;"), [0.8, 0.3, 0.3]),
        ("Flat", surf("") + custom, [0.3, 0.483, 0.05]),
        ("Lambert vertex:vert", surf("o.Emission.r = IN.extra;") + moves, [0.3, 0.05, 0.05]),
        // The Plane's bitangent is -z, so this normal points at the light.
        ("Lambert", surf("o.Normal = float3(0, -1.732, 1);"), [0.55; 3]),
        ("Lambert alpha:fade", surf("o.Alpha = 0.5;"), [0.15, 0.15, 0.65]),
        ("Lambert alphatest:_Cutoff", surf("o.Alpha = 0.4;"), [0.0, 0.0, 1.0]),
    ];
    for (pragma, code, wanted) in cases {
        println!("{pragma}");
        assert_colour(&lit(pragma, &code), 4, 4, &wanted);
    }
}

#[test]
fn a_standard_metal_shines_in_its_own_colour() {
    let centre = |metallic: f32, smoothness: f32| {
        let body = format!("o.Albedo = float3(0.8, 0, 0); o.Metallic = {metallic}; o.Smoothness = {smoothness};");
        lit("Standard", &format!("void surf(Input IN, inout SurfaceOutputStandard o) {{ {body} }}")).get_pixel(4, 4).0
    };
    let (chalk, plastic, metal) = (centre(0.0, 0.0), centre(0.0, 0.5), centre(1.0, 0.5));
    assert!(chalk[0] > 90 && chalk[1] < 40, "{chalk:?}");
    assert!(plastic[1] > chalk[1] + 40, "{plastic:?}");
    assert!(metal[0] > 240 && metal[1] < plastic[1] / 2, "{metal:?}");
}

#[test]
fn a_scene_draws_materials_by_their_queues() {
    let material =
        |queue: &str, colour: &str| shader("", &format!("Tags {{ \"Queue\" = \"{queue}\" }} {}", flat("", colour)));
    let scene = "(version: 1, objects: [(fragment: \"late.shader\"), (fragment: \"early.shader\")])";
    let folder = Folder::with(&[
        ("late.shader", &material("Overlay", "float4(0, 1, 0, 1)")),
        ("early.shader", &material("Background", "1")),
        ("scene.ron", scene),
    ]);
    assert_colour(&folder.render(&["scene.ron"]), 9, 9, &[0.0, 1.0, 0.0]);
}

#[test]
fn an_endless_loop_is_an_error_at_its_line() {
    let code = "float4 frag(float4 at : SV_POSITION) : SV_Target { float s = 0;\n\
                [loop] while (at.x > 0)\ns += sin(s + 1);\nreturn s; }";
    let said = folder("", &pass("", code)).fails(&["render", "a.shader", "--size", "8x8", "-o", "a.png"]);
    assert!(said.contains("a.shader:5") && said.contains("does not end"), "{said}");
}

/// The worked example, as the manual prints it.
#[test]
fn the_manuals_two_waves_differ_as_it_says() {
    let manual = include_str!("../../docs/unity.md");
    let text = manual.split("```hlsl\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let folder = Folder::with(&[("ripple.shader", text)]);
    let line = |code: &str| text.lines().position(|line| line.contains(code)).unwrap() + 1;
    let most =
        |code: &str, expression: &str, more: &[&str]| folder.probe("ripple.shader", line(code), expression, more);
    assert_near(&most("float lift", "lift", &[])["max"], &[0.6 * (-5f64).sin()]);
    let w = most("o.position =", "o.position.w", &[]);
    assert!(w["min"][0].as_f64().unwrap() > 10.0, "{w}");
    let late = folder.render(&["ripple.shader", "--set", "_InClipSpace=1"]);
    assert!(difference(&folder.render(&["ripple.shader"]), &late) > 0.002);
}

#[test]
fn a_texture_reads_from_left_to_right_on_the_built_in_shapes() {
    let code = "struct V { float4 at : SV_POSITION; float2 uv : TEXCOORD0; };
        V vert(float4 at : POSITION, float2 uv : TEXCOORD0) {
            V o; o.at = UnityObjectToClipPos(at); o.uv = uv; return o; }
        fixed4 frag(V i) : SV_Target {
            return fixed4(ddx(i.uv.x) * ddy(i.uv.y) > ddy(i.uv.x) * ddx(i.uv.y), 1, 0, 1); }";
    let folder =
        folder("", &format!("Pass {{ CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n{code}\nENDCG }}"));
    for mesh in ["unity-plane", "sphere", "box", "plane"] {
        // Yellow where u and v turn as x and y do, and green for a mirror image.
        assert_eq!(folder.render(&["a.shader", "--mesh", mesh]).get_pixel(32, 32).0, [255, 255, 0, 255], "{mesh}");
    }
}

#[test]
fn transparent_objects_are_drawn_from_far_to_near() {
    let code = "float4 _Tint; float4 frag() : SV_Target { return _Tint; }";
    let state = "Blend SrcAlpha OneMinusSrcAlpha ZWrite Off";
    let glass = |queue: &str| shader("", &format!("Tags {{ \"Queue\" = \"{queue}\" }} {}", pass(state, code)));
    let object = |file: &str, z: i32, tint: &str| {
        format!("(fragment: \"{file}\", position: (0, 0, {z}), uniforms: {{ \"_Tint\": ({tint}, 0.5) }})")
    };
    let folder = Folder::with(&[("a.shader", &glass("Transparent")), ("late.shader", &glass("Transparent+1"))]);
    for (far_file, wanted) in [("a.shader", [0.5, 0.25, 0.0]), ("late.shader", [0.25, 0.5, 0.0])] {
        let objects = [object("a.shader", 1, "1, 0, 0"), object(far_file, -1, "0, 1, 0")].join(", ");
        folder.write("scene.ron", format!("(camera: (position: (0, 0, 20)), objects: [{objects}])"));
        assert_colour(&folder.render(&["scene.ron"]), 9, 9, &wanted);
    }
}

#[test]
fn offset_decides_between_surfaces_in_one_plane() {
    let sloping = |state: &str, colour: &str| flat(state, colour).replace("at.xz / 5, 0", "at.xz / 5, at.x / 9");
    for (state, wanted) in
        [("ZTest Less", 0.0), ("ZTest Less Offset 0, -1", 1.0), ("Offset 0, 1", 0.0), ("Offset -1, 100", 1.0)]
    {
        println!("{state}");
        assert_colour(&folder("", &(sloping("", "0") + &sloping(state, "1"))).render(&["a.shader"]), 9, 9, &[wanted]);
    }
}

#[test]
fn alpha_to_mask_cuts_at_a_half() {
    let passes =
        [flat("", "0"), flat("AlphaToMask On", "float4(1, 0, 0, 0.6)"), flat("AlphaToMask On", "float4(0, 1, 0, 0.4)")];
    assert_colour(&folder("", &passes.concat()).render(&["a.shader"]), 9, 9, &[1.0, 0.0, 0.0]);
}

#[test]
fn shader_target_follows_its_pragma() {
    for (pragma, wanted) in [("", 25.0), ("#pragma target 4.5", 45.0), ("#pragma target es3.0", 35.0)] {
        let code = format!("{pragma}\nfloat4 frag() : SV_Target {{ return SHADER_TARGET / 50.0; }}");
        assert_colour(&folder("", &pass("", &code)).render(&["a.shader"]), 9, 9, &[wanted / 50.0]);
    }
}

#[test]
fn a_structured_buffer_reads_one_element_with_a_warning() {
    let code = "struct Item { float3 place; }; RWStructuredBuffer<Item> _Unread : register(u1);
        uniform StructuredBuffer<Item> _Items;
        float4 frag(float4 at : SV_POSITION) : SV_Target { return _Items[(uint)at.x + 900].place.y + 0.4; }";
    let folder = folder("", &pass("", code));
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.4; 3]);
    let told = folder.run(&["check", "a.shader"]).err;
    assert!(
        told.contains("a script fills `_Items`") && told.contains("a.shader:5") && !told.contains("`_Unread`"),
        "{told}"
    );
}
