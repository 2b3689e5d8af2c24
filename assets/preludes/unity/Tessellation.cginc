// Fescue's own version of Tessellation.cginc. Factors are for the edges opposite each corner, and then the inside.
#ifndef TESSELLATION_CGINC_INCLUDED
#define TESSELLATION_CGINC_INCLUDED

#ifndef FESCUE_TESSELLATION_FACTORS
#define FESCUE_TESSELLATION_FACTORS
struct UnityTessellationFactors { float edge[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
#endif

float3 fescue_InWorld(float4 position) { return mul(unity_ObjectToWorld, position); }

float UnityCalcDistanceTessFactor(float4 position, float near, float far, float most) {
    return most * clamp((far - distance(fescue_InWorld(position), _WorldSpaceCameraPos)) / (far - near), 0.01, 1);
}

float4 UnityCalcTriEdgeTessFactors(float3 corners) { return float4((corners.yzx + corners.zxy) / 2, dot(corners, 1) / 3); }

float4 UnityDistanceBasedTess(float4 a, float4 b, float4 c, float near, float far, float most) {
    return UnityCalcTriEdgeTessFactors(float3(UnityCalcDistanceTessFactor(a, near, far, most),
        UnityCalcDistanceTessFactor(b, near, far, most), UnityCalcDistanceTessFactor(c, near, far, most)));
}

float UnityCalcEdgeTessFactor(float3 from, float3 to, float pixels) {
    return max(distance(from, to) / distance((from + to) / 2, _WorldSpaceCameraPos) * _ScreenParams.y / pixels, 1);
}

float4 UnityEdgeLengthBasedTess(float4 a, float4 b, float4 c, float pixels) {
    float3 edges = {
        UnityCalcEdgeTessFactor(fescue_InWorld(b), fescue_InWorld(c), pixels),
        UnityCalcEdgeTessFactor(fescue_InWorld(c), fescue_InWorld(a), pixels),
        UnityCalcEdgeTessFactor(fescue_InWorld(a), fescue_InWorld(b), pixels)
    };
    return float4(edges, dot(edges, 1) / 3);
}

// Culling only saves time.
#define UnityWorldViewFrustumCull(a, b, c, margin) false
#define UnityEdgeLengthBasedTessCull(a, b, c, pixels, margin) UnityEdgeLengthBasedTess(a, b, c, pixels)

#endif
