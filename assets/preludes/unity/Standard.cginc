// Fescue's own passes for the Standard shader's properties, under the names of UnityStandardCore.cginc and its kin.
#ifndef UNITY_STANDARD_CORE_INCLUDED
#define UNITY_STANDARD_CORE_INCLUDED
#include "UnityStandardInput.cginc"
#include "AutoLight.cginc"

struct FragmentCommonData {
    float3 diffColor; float3 specColor; float oneMinusReflectivity; float smoothness;
    float3 normalWorld; float3 eyeVec; float3 posWorld; float alpha;
};

FragmentCommonData fescue_FromMetal(float4 uv, float2 metal) {
    FragmentCommonData s;
    s.diffColor = DiffuseAndSpecularFromMetallic(Albedo(uv), metal.x, s.specColor, s.oneMinusReflectivity);
    s.smoothness = metal.y;
    return s;
}
FragmentCommonData MetallicSetup(float4 uv) { return fescue_FromMetal(uv, MetallicGloss(uv.xy)); }
FragmentCommonData RoughnessSetup(float4 uv) { return fescue_FromMetal(uv, MetallicRough(uv.xy)); }
FragmentCommonData SpecularSetup(float4 uv) {
    FragmentCommonData s;
    float4 specular = SpecularGloss(uv.xy);
    s.diffColor = EnergyConservationBetweenDiffuseAndSpecular(Albedo(uv), specular.rgb, s.oneMinusReflectivity);
    s.specColor = specular.rgb;
    s.smoothness = specular.a;
    return s;
}
#ifndef UNITY_SETUP_BRDF_INPUT
#define UNITY_SETUP_BRDF_INPUT SpecularSetup
#endif

// The three rows are the tangent, the bitangent and the normal.
struct VertexOutputForwardBase {
    float4 pos : SV_POSITION; float4 tex : TEXCOORD0; float4 eyeVec : TEXCOORD1;
    float4 tangentToWorldAndPackedData[3] : TEXCOORD2; float4 ambientOrLightmapUV : TEXCOORD5; float3 posWorld : TEXCOORD6;
};
#define VertexOutputForwardAdd VertexOutputForwardBase

VertexOutputForwardBase vertForwardBase(VertexInput mesh) {
    VertexOutputForwardBase corner;
    corner.pos = UnityObjectToClipPos(mesh.vertex);
    corner.tex = TexCoords(mesh);
    corner.posWorld = mul(unity_ObjectToWorld, mesh.vertex);
    corner.eyeVec.xyz = corner.posWorld - _WorldSpaceCameraPos;
    float3 normal = UnityObjectToWorldNormal(mesh.normal);
    float3x3 frame = CreateTangentToWorldPerVertex(normal, UnityObjectToWorldDir(mesh.tangent), mesh.tangent.w);
    for (int row = 0; row < 3; row++) corner.tangentToWorldAndPackedData[row].xyz = frame[row];
    return corner;
}

FragmentCommonData fescue_Surface(float4 uv, float3 fromEye, float4 rows[3], float3 position) {
#ifdef _ALPHATEST_ON
    clip(Alpha(uv.xy) - _Cutoff);
#endif
    FragmentCommonData s = UNITY_SETUP_BRDF_INPUT(uv);
    s.normalWorld = normalize(mul(NormalInTangentSpace(uv), float3x3(rows[0].xyz, rows[1].xyz, rows[2].xyz)));
    s.eyeVec = normalize(fromEye);
    s.posWorld = position;
    s.diffColor = PreMultiplyAlpha(s.diffColor, Alpha(uv.xy), s.oneMinusReflectivity, s.alpha);
    return s;
}
#define FRAGMENT_SETUP(name) \
    FragmentCommonData name = fescue_Surface(i.tex, i.eyeVec, i.tangentToWorldAndPackedData, i.posWorld);
#define FRAGMENT_SETUP_FWDADD FRAGMENT_SETUP
#define IN_LIGHTDIR_FWDADD(from) _WorldSpaceLightPos0.xyz

UnityLight AdditiveLight(float3 toLight, float share) {
    UnityLight light = { _LightColor0.rgb * share, toLight, 0 };
    return light;
}
UnityLight MainLight() { return AdditiveLight(_WorldSpaceLightPos0.xyz, 1); }
UnityIndirect ZeroIndirect() { return (UnityIndirect)0; }
UnityGI FragmentGI(FragmentCommonData s, float occlusion, float4 ambient, float share, UnityLight light, bool mirrors = true) {
    UnityGI gi = { light, { occlusion * fescue_Ambient, mirrors * occlusion * fescue_Ambient } };
    gi.light.color *= share;
    return gi;
}

float4 OutputForward(float4 colour, float alpha) {
#if defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    return float4(colour.rgb, alpha);
#else
    return float4(colour.rgb, 1);
#endif
}

float4 fescue_Lit(FragmentCommonData s, UnityIndirect around) {
    return UNITY_BRDF_PBS(s.diffColor, s.specColor, s.oneMinusReflectivity, s.smoothness, s.normalWorld, -s.eyeVec, MainLight(), around);
}

float4 fragForwardBase(VertexOutputForwardBase i) : SV_Target {
    FRAGMENT_SETUP(s)
    UnityGI gi = FragmentGI(s, Occlusion(i.tex.xy), 0, 1, MainLight());
    return OutputForward(fescue_Lit(s, gi.indirect) + float4(Emission(i.tex.xy), 0), s.alpha);
}

float4 fragForwardAdd(VertexOutputForwardAdd i) : SV_Target {
    FRAGMENT_SETUP(s)
    return OutputForward(fescue_Lit(s, ZeroIndirect()), s.alpha);
}

// A pragma names a function, and no macro can stand for that.
VertexOutputForwardBase vertBase(VertexInput mesh) { return vertForwardBase(mesh); }
VertexOutputForwardAdd vertAdd(VertexInput mesh) { return vertForwardBase(mesh); }
VertexOutputForwardAdd vertForwardAdd(VertexInput mesh) { return vertForwardBase(mesh); }
float4 fragBase(VertexOutputForwardBase i) : SV_Target { return fragForwardBase(i); }
float4 fragAdd(VertexOutputForwardAdd i) : SV_Target { return fragForwardAdd(i); }
#define fragForwardBaseInternal fragForwardBase
#define fragForwardAddInternal fragForwardAdd

// What a lightmapper would be given, shown on the mesh.
VertexOutputForwardBase vert_meta(VertexInput mesh) { return vertForwardBase(mesh); }
float4 frag_meta(VertexOutputForwardBase i) : SV_Target { return float4(Albedo(i.tex) + Emission(i.tex.xy), 1); }

#endif
