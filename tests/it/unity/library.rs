//! The less usual parts of ShaderLab and of URP's library. Expected values are worked out from each one's definition.

use super::urp::urp_pass;
use super::*;

#[test]
fn models_packing_and_geometry_give_their_formulas_values() {
    let cases: [(&str, [f64; 4]); 8] = [
        (
            "ShiftTangent(float3(3, 0, 0), float3(0, 1, 0), 4), D_KajiyaKay(float3(1, 0, 0), float3(0.6, 0.8, 0), 2).x",
            [0.6, 0.8, 0.0, 0.4074],
        ),
        (
            "D_Charlie(0.6, 0.5), V_Ashikhmin(0.5, 0.5), D_GGXAniso(0.6, 0, 0.8, 0.5, 0.5) / D_GGX(0.8, 0.5), IorToFresnel0(1.5)",
            [0.4074, 0.3333, 1.0, 0.04],
        ),
        (
            "UnpackNormalOctQuadEncode(Unpack888ToFloat2(PackFloat2To888(PackNormalOctQuadEncode(WAY) / 2 + 0.5)) * 2 - 1), 0",
            [0.36, -0.48, -0.8, 0.0],
        ),
        (
            "UnpackNormalOctRectEncode(PackNormalOctRectEncode(WAY)), UnpackUIntToFloat(PackFloatToUInt(0.5, 3, 2), 3, 2)",
            [0.36, -0.48, -0.8, 0.6667],
        ),
        ("YCoCgToRGB(RGBToYCoCg(WAY)), SoftLight(0.25, 1).x", [0.36, -0.48, -0.8, 0.5]),
        ("Rotate(1, float3(2, 1, 5), float3(0, 0, 2), PI), DistanceAttenuation(2, 0.25)", [0.0, 1.0, 5.0, 0.28125]),
        (
            "mul(Inverse(UNITY_MATRIX_V), float4(0, 0, 0, 1)).xyz - _WorldSpaceCameraPos, dot(unity_CameraWorldClipPlanes[0], float4(_WorldSpaceCameraPos, 1))",
            [0.0; 4],
        ),
        ("mul(turned(float4(1, 2, 3, 4)), float2(1, 10)), GetQuadVertexPosition(3).xy", [21.0, 43.0, 1.0, 1.0]),
    ];
    let lines: String =
        cases.iter().enumerate().map(|(at, (call, _))| format!("float4 r{at} = float4({call});\n")).collect();
    let code = format!(
        "#define WAY float3(0.36, -0.48, -0.8)\nfloat2x2 turned(float4 all) {{ return all; }} float4 frag() : SV_Target {{\n{lines}return 1; }}"
    );
    let folder = folder("", &urp_pass("", &code));
    for (at, (_, wanted)) in cases.iter().enumerate() {
        assert_near(&folder.probe("a.shader", 7 + at, &format!("r{at}"), &[])["max"], wanted);
    }
}

#[test]
fn a_sampler_is_a_state_or_a_texture_as_it_is_used() {
    let code = "TEXTURE2D(_A); sampler my_point_clamp; SAMPLER(_B); sampler _C;
        float3 ShiftTangent(float3 a, float3 b, float c) { return c; }
        float4 frag() : SV_Target {
        return float4(_A.Sample(my_point_clamp, 0).r, tex2D(_B, 0).g * ShiftTangent(0, 0, 0).x, tex2D(_C, 0).b, 1); }";
    let properties = ["_A", "_B", "_C"].map(|name| format!("{name} (\"\", 2D) = \"white\" {{}}")).concat();
    assert_colour(&folder(&properties, &urp_pass("", code)).render(&["a.shader"]), 32, 32, &[1.0, 0.0, 1.0]);
}

#[test]
fn blending_for_another_target_leaves_the_first_alone() {
    let state = "Blend 0 One One Blend 1 Zero Zero BlendOp 0 Add BlendOp 1 Min";
    assert_colour(&folder("", &flat(state, "0.5")).render(&["a.shader"]), 32, 32, &[0.66, 0.7, 0.76]);
}

#[test]
fn the_stages_of_urps_own_materials_can_be_borrowed() {
    let borrowing = |file: &str, vertex: &str, fragment: &str| {
        let package = "Packages/com.unity.render-pipelines.universal@14.0.9";
        let pass = format!(
            "Pass {{ HLSLPROGRAM\n#pragma vertex {vertex}\n#pragma fragment {fragment}\n#include \"{package}/Shaders/UnlitInput.hlsl\"
            #include \"Packages/com.unity.shadergraph/ShaderGraphLibrary/ShaderVariablesFunctions.hlsl\"
            #include \"{package}/Shaders/{file}.hlsl\"\nENDHLSL }}"
        );
        folder("_BaseColor (\"\", Color) = (0.6, 0, 0, 1) _BaseMap (\"\", 2D) = \"white\" {}", &pass)
            .render(&["a.shader"])
    };
    assert_colour(&borrowing("UnlitForwardPass", "UnlitPassVertex", "UnlitPassFragment"), 32, 32, &[0.6, 0.0, 0.0]);
    assert_colour(
        &borrowing("DepthNormalsPass", "DepthNormalsVertex", "DepthNormalsFragment"),
        32,
        32,
        &[0.0, 1.0, 0.0],
    );
    let lit = borrowing("SimpleLitForwardPass", "LitPassVertexSimple", "LitPassFragmentSimple").get_pixel(32, 32).0;
    assert!(lit[0] > 60 && lit[1..3] == [0, 0], "{lit:?}");
}

#[test]
fn a_vertex_input_that_nothing_reads_may_have_any_semantic() {
    let code = "#pragma vertex vert\nstruct Mesh { float4 at : POSITION; float2 uv : TEXCOOD0; };
        float4 vert(Mesh mesh) : SV_POSITION { return float4(mesh.at.xz / 5, 0, 1); } float4 frag() : SV_Target { return 0.6; }";
    assert_colour(&folder("", &pass("", code)).render(&["a.shader"]), 32, 32, &[0.6; 3]);
    let reading = folder("", &pass("", &code.replace("mesh.at.xz", "mesh.uv")));
    assert!(reading.fails(&["render", "a.shader", "-o", "out.png"]).contains("needs one of the semantics"));
}

#[test]
fn a_texture_is_indexed_by_texel() {
    let code = "#include \"UnityCG.cginc\"\nTexture2D _Map;
        float4 frag() : SV_Target { return _Map[uint2(1, 0)] + UnityComputeShadowFade(5); }";
    let folder = folder("_Map (\"\", 2D) = \"black\" {}", &pass("", code));
    let picture = image::RgbImage::from_fn(3, 1, |x, _| image::Rgb([102 * x as u8, 0, 0]));
    picture.save(folder.path().join("p.png")).unwrap();
    assert_colour(&folder.render(&["a.shader", "--texture", "_Map=p.png"]), 32, 32, &[0.4, 0.0, 0.0]);
}

#[test]
fn a_transparent_surface_shows_after_one_that_only_writes_depth() {
    let surface = |options: &str| {
        format!(
            "CGPROGRAM\n#pragma surface surf Lambert {options}\nstruct Input {{ float3 worldPos; }};
            void surf(Input i, inout SurfaceOutput o) {{ o.Emission = 1; o.Alpha = 0.5; }}\nENDCG\n"
        )
    };
    let passes = format!("ColorMask 0 {} ZWrite Off {}", surface(""), surface("alpha:fade"));
    assert_colour(&folder("", &passes).render(&["a.shader"]), 32, 32, &[0.58, 0.6, 0.63]);
}

#[test]
fn the_standard_passes_light_as_a_standard_surface_does() {
    let properties = "_Color (\"\", Color) = (0.8, 0.4, 0.2, 1) _MainTex (\"\", 2D) = \"white\" {}
        _Metallic (\"\", Float) = 0.3 _Glossiness (\"\", Float) = 0.6 _OcclusionStrength (\"\", Float) = 0";
    let passes =
        "Pass { Tags { \"LightMode\" = \"ForwardBase\" } CGPROGRAM\n#define UNITY_SETUP_BRDF_INPUT MetallicSetup
        #pragma vertex vertBase\n#pragma fragment fragBase\n#include \"UnityStandardCoreForward.cginc\"\nENDCG }";
    let surface = "CGPROGRAM\n#pragma surface surf Standard\nstruct Input { float2 uv_MainTex; };
        void surf(Input i, inout SurfaceOutputStandard o) { o.Albedo = float3(0.8, 0.4, 0.2); o.Metallic = 0.3; o.Smoothness = 0.6; }
        ENDCG";
    let [own, wanted] =
        [passes, surface].map(|code| folder(properties, code).render(&["a.shader", "--mesh", "sphere"]));
    assert!(own.pixels().zip(wanted.pixels()).all(|(a, b)| (0..3).all(|at| a[at].abs_diff(b[at]) <= 2)));
    assert!(own.get_pixel(32, 32)[0] > own.get_pixel(32, 32)[2] + 40);
}

#[test]
fn a_copy_of_unitys_includes_is_read_only_for_what_fescue_lacks() {
    let code = "#include \"UnityRare.cginc\"\nint three(out int n) { n = 3; return 0; }
        float4 frag() : SV_Target { float n; three(n); return float4(RARE, n / 5, SmoothTriangleWave(0.25).x, 1); }";
    let folder = Folder::with(&[
        ("a.shader", &shader("", &pass("", code)).replace("} } }", "} } Fallback \"Diffuse\", 1 }")),
        ("CGIncludes/UnityRare.cginc", "#include \"TerrainEngine.cginc\"\n#define RARE 0.2\n"),
        ("CGIncludes/TerrainEngine.cginc", "#error only within Unity\n"),
        ("CGIncludes/HLSLSupport.cginc", ""),
    ]);
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.2, 0.6, 0.5]);
}
