//! HLSL's rules for integers, lists, scopes, keywords and textures.

use super::*;

#[test]
fn intrinsics_of_integers_give_integers() {
    let cases: &[(&str, [i8; 4])] = &[
        ("r = min(k, 3) / 2 * 2;", [0, 2, 2, 2]),
        ("r = max(k, 3) & 1;", [1, 1, 1, 0]),
        ("r = clamp(u, 2, 3) >> 1;", [1; 4]),
        ("r = min(k, 2.5) * 2;", [2, 4, 5, 5]),
        ("r = 2 * float4(dot(k, k) / 4, dot(u.xy, 1) / 2, mul(k.xyz, k.xyz) / 4, dot(k, a) / 4);", [14, 2, 6, 15]),
        ("r = 2 * float4(mad(k.xy, 3, 2) / 2, abs(u.z) / 2, mad(k.x, 0.5, 1));", [4, 8, 2, 3]),
        (
            "r = float4(countbits(u.z * 0x101), reversebits(u.z) >> 30, firstbitlow(u.w * 3), (int)firstbitlow(u.x - 1));",
            [4, 3, 2, -1],
        ),
        ("r = float4(firstbithigh(u.w + 1), firstbithigh(int3(n, 0, 8)));", [2, 2, -1, 3]),
    ];
    let cases: Vec<_> =
        cases.iter().map(|(case, wanted)| (format!("int4 k = a; uint4 u = a; {case}"), *wanted)).collect();
    assert_values("", "", &cases.iter().map(|(case, wanted)| (&**case, *wanted)).collect::<Vec<_>>());
}

#[test]
fn an_integer_variable_drops_the_fraction_of_a_float_property() {
    let properties = r#"_Steps ("", Range(0, 9)) = 2.7 _Low ("", Float) = -1.9 _Cell ("", Vector) = (3.5, 4.5, 0, 0)
        _Old ("", Int) = 5.9"#;
    let cases = [("r = float4(_Steps, _Low, _Cell);", [2, -1, 3, 4]), ("r = _Old;", [5; 4])];
    assert_values(properties, "int _Steps, _Low, _Old; uint2 _Cell;", &cases);
    let folder = folder(properties, &pass("", "int _Steps; float4 frag() : SV_Target { return _Steps / 5.0; }"));
    assert_colour(&folder.render(&["a.shader", "--set", "_Steps=3.9"]), 9, 9, &[0.6; 3]);
}

#[test]
fn structs_with_the_same_types_of_field_convert_to_each_other() {
    let globals = "struct Given { float x; float2 y; }; struct Taken { float first; float2 rest; };
        float sum(Taken t) { return t.first + t.rest.y; } void twice(inout Taken t) { t.rest *= 2; }";
    let case = "Given g = { a.xyz }; twice(g); Taken t = g; r = float4(sum(g), g.y, t.first);";
    assert_values("", globals, &[(case, [7, 4, 6, 1])]);
}

#[test]
fn lists_and_casts_deal_out_their_scalars_in_order() {
    let globals = "struct Ray { float2 from; int steps; float reach; }; struct Two { float x; float2 y; };
        static const float2 PAIRS[] = { 1, 2, 3, 4, 5, 6 };";
    let cases: &[(&str, [i8; 4])] = &[
        ("r = float4(PAIRS[a.x], PAIRS[2]);", [3, 4, 5, 6]),
        ("float2 p[2] = { a.xyz, 9 }; r = float4(p[0], p[1]);", [1, 2, 3, 9]),
        ("float p[] = { a.zw, { a.xy } }; r = float4(p[0], p[1], p[2], p[3]);", [3, 4, 1, 2]),
        ("Ray p[2] = { 1, 2, 3, 4, 5, 6, 7.5, 8 }; r = float4(p[1].from, p[1].steps * 2, p[0].reach);", [5, 6, 14, 4]),
        ("Ray p = { m }; Two t = { p.from, 7 }; r = float4(t.x, t.y, p.reach);", [1, 2, 7, 4]),
        ("float2x2 p[] = { a, a.wzyx }; r = float4(p[1][0], p[0][1]);", [4, 3, 3, 4]),
        ("Ray p = (Ray)a; Two t = (Two)p; r = float4(t.y, (float2)t);", [2, 3, 1, 2]),
        ("Two one[1] = { a.xyz }; Two t = one; r.xy = t.y;", [2, 3, 0, 0]),
        ("Two t = (Two)n; r.xyz = float3(t.x, t.y);", [-7, -7, -7, 0]),
    ];
    assert_values("", globals, cases);
}

#[test]
fn a_static_that_starts_from_a_local_constant_keeps_its_value() {
    let globals = "float next() { const float half_step = 1; const float by = 2 * half_step; static float n = by; n += by; return n; }";
    assert_values("", globals, &[("next(); r.x = next();", [6, 0, 0, 0])]);
}

#[test]
fn counters_outlive_their_loops_and_prototypes_give_defaults() {
    let globals = "static const float BY = 3; float scaled(float x, float by = BY, float plus = 1);
        float early(float x) { return scaled(x); }
        float scaled(float x, float by, float plus) { return x * by + plus; }";
    let cases: &[(&str, [i8; 4])] = &[
        ("for (int i = 0; i < 2; i++) {} r.x = i; [unroll] for (int i = 0; i < 5; i++) r.z++; r.y = i;", [2, 5, 5, 0]),
        (
            "int i = 9; r.x = i; for (int i = 0; i < a.z; i++) {} r.y = i; for (i = 1; i < 3; i++) r.z += i;",
            [9, 3, 3, 0],
        ),
        ("r.xyz = float3(early(a.y), scaled(a.z), scaled(a.z, 2));", [7, 10, 7, 0]),
    ];
    assert_values("", globals, cases);
}

#[test]
fn written_arguments_are_converted_and_matrices_go_through_intrinsics() {
    let globals =
        "void add(inout float x) { x += 1.5; } int fill(out float4 v, out bool b) { v = 5.5; b = true; return 6; }";
    let cases: &[(&str, [i8; 4])] = &[
        ("int k = n; add(k); r.x = k; add(k); r.y = k;", [-5, -3, 0, 0]),
        ("int2 k; r.w = 1 + fill(k, r.z); r.xy = k * 2;", [10, 10, 1, 7]),
        ("float2x2 t = abs(-m) + saturate(m) + lerp(m, 3 * m, 0.5); r = float4(t[0], t[1]);", [4, 7, 10, 13]),
        ("float2x3 t = fmod(float2x3(a, 5, 6), 4); r = float4(t[1], t[0].z);", [0, 1, 2, 3]),
        ("float4 sum = (float4)sum + a, more = more.x + sum; r = more;", [1, 2, 3, 4]),
        ("for (int i = 0; i < 2; i++) {} r.x = i; float i = 4; r.y = i;", [2, 4, 0, 0]),
    ];
    assert_values("", globals, cases);
}

#[test]
fn floats_come_apart_into_their_bits() {
    let cases: &[(&str, [i8; 4])] = &[
        ("r.xy = 4 * frexp(float2(-12, 0) * a.x, r.zw);", [-3, 0, 4, 0]),
        ("r = f16tof32(uint4(0x3c00, 0xc200, 0, 3 * a.x)) * float4(1, 1, 1, 16777216);", [1, -3, 0, 3]),
        ("r = f32tof16(a.x * float4(1, -3, 0, 3 / 16777216.0)) == uint4(0x3c00, 0xc200, 0, 3);", [1; 4]),
        ("r = float4(min(1.#INF, a.y), max(-1.#INF, n), 0, 0);", [2, -7, 0, 0]),
    ];
    assert_values("", "", cases);
}

#[test]
fn textures_are_renamed_compared_and_measured() {
    let globals = "sampler2D _White; SamplerComparisonState sampler_Red;
        SamplerState my_point_clamp { Filter = MIN_MAG_MIP_POINT; }; class Point { sample float2 uv : TEXCOORD0; };
        struct Map { Texture2D image; SamplerState state; float gain; };
        float4 read(inout Map map) { return ++map.gain * map.image.Sample(map.state, 0); } Texture2D _Red;
        float4 layer(UNITY_ARGS_TEX2DARRAY(all)) { return UNITY_SAMPLE_TEX2DARRAY(all, 0); }";
    let cases: &[(&str, [i8; 4])] = &[
        ("Map map = (Map)1; map.image = _Red; map.state = my_point_clamp; r = read(map);", [2, 0, 0, 0]),
        ("sampler2D first = _White; sampler2D second = first; r = tex2D(second, 0);", [1; 4]),
        ("Point p = { 0, 0 }; Texture2D red = _Red; r = red.Sample(my_point_clamp, p.uv);", [1, 0, 0, 0]),
        (
            "r.xy = float2(_Red.SampleCmp(sampler_Red, 0, 0.5), _Red.SampleCmpLevelZero(sampler_Red, 0, 2));",
            [1, 0, 0, 0],
        ),
        ("uint3 size; _Red.GetDimensions(0, size.x, size.y, size.z); r.xyz = size;", [1, 1, 1, 0]),
    ];
    assert_values(r#"_Red ("", 2D) = "red" {} _White ("", 2D) = "white" {}"#, globals, cases);
}

#[test]
fn a_probe_reads_a_texel_and_a_call_as_hlsl_types_them() {
    let code = "Texture2D<float2> _Red; SamplerState sampler_Red; float twice(inout float x) { return x *= 2; }
        float4 frag() : SV_Target { int k = 3;\nfloat4 c = _Red.Sample(sampler_Red, 0).x + twice(k);\nreturn c; }";
    let folder = folder(r#"_Red ("", 2D) = "red" {}"#, &pass("", code));
    assert_near(&folder.probe("a.shader", 6, "_Red.Sample(sampler_Red, 0)", &[])["max"], &[1.0, 0.0]);
    assert_near(&folder.probe("a.shader", 6, "twice(k)", &[])["max"], &[6.0]);
}

#[test]
fn a_property_may_have_the_name_of_a_function() {
    let properties =
        r#"mix ("", Float) = 2 select ("", Float) = 3 texture ("", 2D) = "white" {} fract ("", Float) = 4"#;
    let case = "r = lerp(0, float4(mix, select, tex2D(texture, 0).r, fract + frac(a.x)), a.x) + (a > 9 ? n : 0);";
    assert_values(properties, "float mix, select; int fract; sampler2D texture;", &[(case, [2, 3, 1, 4])]);
}

#[test]
fn a_texture_gives_the_type_that_it_is_declared_with() {
    let globals = "Texture2D<float> _One; Texture2D<half2> _Two; SamplerState sampler_One;
        float4 spread(inout Texture2D<float> image) { return image[int2(0, 0)]; }";
    let cases: &[(&str, [i8; 4])] = &[
        ("r = _One.Sample(sampler_One, 0.5);", [1; 4]),
        ("r = float4(_Two.Load(0), _One.SampleLevel(sampler_One, 0.5, 0), 5);", [1, 0, 1, 5]),
        ("r = spread(_One) + _One.Gather(sampler_One, 0.5) + _Two.GatherGreen(sampler_One, 0.5);", [2; 4]),
    ];
    assert_values(r#"_One ("", 2D) = "red" {} _Two ("", 2D) = "red" {}"#, globals, cases);
}

#[test]
fn keywords_can_be_tested_by_if() {
    let code = "#pragma multi_compile LOW HIGH\n#pragma dynamic_branch_local _ _BLUE_ON
        float4 frag() : SV_Target { float4 c = float4(LOW ? 1 : 0, 0, 0, 1); if (HIGH) c.g = 1; if (_BLUE_ON) c.b = 1;
        #ifdef _BLUE_ON\nc = 0.5;\n#endif\nreturn c; }";
    let folder = folder("[Toggle] _Blue (\"\", Float) = 0", &pass("", code));
    for (options, wanted) in [
        (&[][..], [1.0, 0.0, 0.0]),
        (&["-D", "HIGH", "--set", "_Blue=1"], [0.0, 1.0, 1.0]),
        (&["-D", "_BLUE_ON"], [1.0, 0.0, 1.0]),
    ] {
        assert_colour(&folder.render(&[&["a.shader"], options].concat()), 9, 9, &wanted);
    }
}

#[test]
fn a_colour_mask_may_name_its_render_target() {
    let passes = [flat("", "0"), flat("ColorMask RG 0 ColorMask 0 1 ColorMask [_Mask] 2", "1")];
    assert_colour(&folder("", &passes.concat()).render(&["a.shader"]), 9, 9, &[1.0, 1.0, 0.0]);
}

#[test]
fn a_normal_that_is_written_only_by_dead_code_leaves_a_surface_in_world_space() {
    let code = "#pragma shader_feature BUMPS\nvoid spare(inout SurfaceOutput o) { o.Normal = 1; }
        void surf(Input IN, inout SurfaceOutput o) { // o.Normal = 1;
        #ifdef BUMPS\nspare(o);\n#endif\nif (BUMPS) o.Normal = 1; o.Emission = o.Normal; }";
    assert_colour(&lit("Lambert", code), 4, 4, &[0.0, 1.0, 0.0]);
}

#[test]
fn a_uniform_is_guessed_by_whole_words() {
    let code = "float4 _PrimaryColor, _RimColor; float _UserScale;
        float4 frag() : SV_Target { return float4(_PrimaryColor.r, _RimColor.r, _UserScale, 1); }";
    assert_colour(&folder("", &pass("", code)).render(&["a.shader"]), 9, 9, &[1.0, 0.0, 1.0]);
}

#[test]
fn a_lone_stencil_test_that_fails_at_zero_gets_a_disc() {
    for stencil in
        ["Ref 0 Comp NotEqual", "Ref 0 Comp NotEqual Pass Zero", "Ref 4 ReadMask 2 Comp NotEqual", "Ref 0 Comp Less"]
    {
        println!("{stencil}");
        let picture = folder("", &flat(&format!("Stencil {{ {stencil} }}"), "1")).render(&["a.shader"]);
        assert_colour(&picture, 32, 32, &[1.0; 3]);
        assert_colour(&picture, 2, 2, &[0.16, 0.2, 0.26]);
    }
}

#[test]
fn a_material_may_hold_a_name_in_several_lists_and_wrap_its_lines() {
    let properties =
        r#"_Tint ("", Color) = (0, 0, 0, 1) _Gain ("", Float) = 0 _Count ("", Integer) = 0 _Map ("", 2D) = "" {}"#;
    let code = "float4 _Tint, _Map_ST; float _Gain; int _Count;
        float4 frag() : SV_Target { return float4(_Tint.a * _Map_ST.x, _Gain, _Count / 5.0, 1); }";
    let folder = folder(properties, &pass("", code));
    folder.write("a.shader.meta", "guid: a1\n");
    let mat = "Material:\n  m_Shader: {fileID: 4800000,\n    guid: a1, type: 3}\n  m_SavedProperties:\n    m_TexEnvs:
    - _Map:\n        m_Texture: {fileID: 0,\n          type: 3}\n        m_Scale: {x: 0.5, y: 1}\n        m_Offset: {x: 0, y: 0}
    m_Ints:\n    - _Count: 3\n    - _Gain: 9\n    m_Floats:\n    - _Count: 1\n    - _Gain: 0.4\n    - _Tint: 1
    m_Colors:\n    - _Gain: {r: 1, g: 1, b: 1, a: 1}\n    - _Tint: {r: 0, g: 0, b: 0,\r\n        a: 0.4}\n";
    folder.write("a.mat", mat);
    assert_colour(&folder.render(&["a.shader"]), 9, 9, &[0.2, 0.4, 0.6]);
}

#[test]
fn older_names_of_the_lighting_library_and_printf_are_taken() {
    let globals = "#include \"Lighting.cginc\"\n#include \"Tessellation.cginc\"";
    let cases: &[(&str, [i8; 4])] = &[
        (
            "UnityTessellationFactors f = { a }; printf(\"%f\", f.inside); r.xy = float2(f.edge[2], f.inside);",
            [3, 4, 0, 0],
        ),
        (
            "UnityGIInput data = (UnityGIInput)2; UnityGI gi; UNITY_GI(gi, ((SurfaceOutputStandard)1), data); r.xyz = gi.light.color;",
            [4, 4, 4, 0],
        ),
        ("r.xyz = round(3 * Unity_GlossyEnvironment(_Sky, float4(1, 1, 0, 0), a.xyz, 0.5));", [3, 3, 3, 0]),
    ];
    assert_values("_Sky (\"\", Cube) = \"white\" {}", &format!("{globals}\nTextureCube _Sky;"), cases);
}
