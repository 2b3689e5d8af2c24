//! Geometry, hull and domain functions, and tessellated surfaces.

use super::*;

/// Each of the Plane's 200 triangles becomes one square of its own size in the middle of the picture.
const SQUARES: &str = "Pass { Cull Off CGPROGRAM
#pragma vertex vert
#pragma geometry grow
#pragma fragment frag
float _Size; static const int SIDES = 2;
struct Corner { float4 place : POSITION; float shade : TEXCOORD0; };
struct Grown { float4 clip : SV_POSITION; float2 colour : COLOR; };
Corner vert(float4 place : POSITION) { Corner o; o.place = place; o.shade = 0.6; return o; }
void add(inout TriangleStream<Grown> stream, float2 at, float2 colour) {
    Grown o = { float4(at, 0, 1), colour }; stream.Append(o); }
[maxvertexcount(SIDES * 2)]
void grow(triangle Corner corners[3], uint id : SV_PrimitiveID, inout TriangleStream<Grown> stream) {
    float east = (corners[0].place.x + corners[1].place.x + corners[2].place.x) / 3;
    for (int i = 0; i < 4; i++) {
        float2 at = (float2(i % 2, i / 2) * 2 - 1) * _Size;
        add(stream, at, float2(corners[2].shade, id / 398.0));
    }
    stream.RestartStrip();
}
float4 frag(Grown i) : SV_Target { return float4(i.colour, 0, 1); }
ENDCG }";

#[test]
fn a_geometry_function_draws_and_is_probed_and_traced_at_its_lines() {
    let folder = folder("_Size (\"\", Float) = 0.25", SQUARES);
    let picture = folder.render(&["a.shader"]);
    assert_colour(&picture, 38, 26, &[0.6, 0.5, 0.0]);
    assert_colour(&picture, 42, 26, &[0.16, 0.2, 0.26]);
    assert_colour(&folder.render(&["a.shader", "--set", "_Size=0.5"]), 42, 26, &[0.6, 0.5, 0.0]);
    assert_near(&folder.probe("a.shader", 13, "east", &[])["max"], &[14.0 / 3.0]);
    assert_near(&folder.probe("a.shader", 15, "at", &["--iteration", "2"])["max"], &[0.25, -0.25]);
    assert_near(&folder.probe("a.shader", 8, "o.shade", &[])["max"], &[0.6]);
    let trace = folder.ok(&["trace", "a.shader", "--at", "32,32", "--size", "64x64", "--stage", "geometry"]);
    assert!(trace.contains("a.shader:15") && trace.contains("at = (0.25, -0.25)"), "{trace}");
}

#[test]
fn what_a_geometry_function_lacks_is_told_at_its_line() {
    for (from, to, line, words) in [
        ("[maxvertexcount(SIDES * 2)]", "", 12, "this function needs `[maxvertexcount(3)]`"),
        ("SIDES * 2)]", "_Size)]", 12, "`maxvertexcount` takes a constant"),
        ("triangle Corner", "Corner", 12, "a geometry function takes the vertices"),
        ("clip : SV_POSITION", "clip : TEXCOORD3", 12, "a geometry function needs an output"),
        ("stream.Append(o)", "stream.Append(at)", 10, "Append"),
        ("geometry grow", "geometry gorw", 3, "there is no function `gorw`"),
    ] {
        let told = folder("", &SQUARES.replace(from, to)).fails(&["check", "a.shader"]);
        assert!(told.contains(&format!("a.shader:{line}:")) && told.contains(words), "{told}");
        assert!(told.matches("error:").count() == 1, "{told}");
    }
}

/// Lifts the middles of the Plane's triangles, which only new vertices can show.
const LIFTED: &str = "Pass { CGPROGRAM
#pragma vertex vert
#pragma hull hull
#pragma domain domain
#pragma fragment frag
float _Level;
struct Point { float3 place : INTERNALTESSPOS; };
struct Factors { float edge[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float tint : TINT; };
struct Pixel { float4 clip : SV_POSITION; float2 colour : TEXCOORD0; };
Point vert(float4 place : POSITION) { Point o = { place.xyz }; return o; }
Factors factors(InputPatch<Point, 3> patch) {
    Factors f; f.edge[0] = f.edge[1] = f.edge[2] = f.inside = _Level; f.tint = 0.4; return f; }
[UNITY_domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")]
[outputcontrolpoints(3)] [patchconstantfunc(\"factors\")]
Point hull(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
[domain(\"tri\")]
Pixel domain(Factors f, const OutputPatch<Point, 3> patch, float3 weights : SV_DomainLocation) {
    float3 place = weights.x * patch[0].place + weights.y * patch[1].place + weights.z * patch[2].place;
    float lift = 27 * weights.x * weights.y * weights.z;
    Pixel o = { UnityObjectToClipPos(place + float3(0, lift / 9, 0)), float2(f.tint, f.edge[1] / 10) }; return o;
}
float4 frag(Pixel i) : SV_Target { return float4(i.colour, 0, 1); }
ENDCG }";

#[test]
fn hull_and_domain_functions_divide_a_patch_and_keep_its_front() {
    let lifted = folder("_Level (\"\", Float) = 2", LIFTED);
    assert_colour(&lifted.render(&["a.shader"]), 32, 32, &[0.4, 0.2, 0.0]);
    assert_near(&lifted.probe("a.shader", 19, "lift", &[])["max"], &[1.0]);
    assert_near(&lifted.probe("a.shader", 19, "lift", &["--set", "_Level=1"])["max"], &[0.0]);
    assert_near(&lifted.probe("a.shader", 12, "f.tint", &[])["max"], &[0.4]);
    let turned = folder("_Level (\"\", Float) = 1", &LIFTED.replace("triangle_cw", "triangle_ccw"));
    assert_colour(&turned.render(&["a.shader"]), 32, 32, &[0.16, 0.2, 0.26]);
    let dots = "#pragma geometry dots
        [maxvertexcount(1)] void dots(point Pixel one[1], inout PointStream<Pixel> stream) { stream.Append(one[0]); }
        ENDCG";
    let dotted = folder("_Level (\"\", Float) = 9", &LIFTED.replace("ENDCG", dots));
    assert_colour(&dotted.render(&["a.shader"]), 32, 32, &[0.4, 0.9, 0.0]);
    let told = folder("", &LIFTED.replace("integer", "whole")).fails(&["check", "a.shader"]);
    assert!(told.contains("a.shader:13:") && told.contains("one of integer, pow2"), "{told}");
}

#[test]
fn a_tessellated_surface_moves_its_new_vertices() {
    let program = "CGPROGRAM\n#pragma surface surf Lambert vertex:move tessellate:divide tessphong:_Phong
        #include \"Tessellation.cginc\"\nfloat _Level; struct Input { float2 uv_MainTex; };
        float4 divide(appdata_full a, appdata_full b, appdata_full c) {
            return UnityDistanceBasedTess(a.vertex, b.vertex, c.vertex, 100, 200, _Level); }
        void move(inout appdata_full v) {
            float between = abs(v.vertex.x - round(v.vertex.x)); v.vertex.y += between / 100; }
        void surf(Input IN, inout SurfaceOutput o) { o.Emission = float3(0.2, 0.4, 0.6); }\nENDCG";
    let folder = folder("_Level (\"\", Float) = 3", program);
    assert_colour(&folder.render(&["a.shader"]), 32, 32, &[0.2, 0.4, 0.6]);
    assert!(folder.probe("a.shader", 8, "between", &[])["max"][0].as_f64().unwrap() > 0.33);
    assert_near(&folder.probe("a.shader", 8, "between", &["--set", "_Level=1"])["max"], &[0.0]);
}
