// Fescue's own reading of the Standard shader's properties, without detail maps and parallax.
#ifndef UNITY_STANDARD_INPUT_INCLUDED
#define UNITY_STANDARD_INPUT_INCLUDED
#include "Lighting.cginc"

sampler2D _MainTex, _BumpMap, _SpecGlossMap, _MetallicGlossMap, _OcclusionMap, _EmissionMap;
float4 _MainTex_ST, _Color, _EmissionColor;
float _Cutoff, _BumpScale, _Metallic, _Glossiness, _GlossMapScale, _OcclusionStrength;

struct VertexInput {
    float4 vertex : POSITION; float3 normal : NORMAL; float4 tangent : TANGENT; float2 uv0 : TEXCOORD0; float2 uv1 : TEXCOORD1;
};

float4 TexCoords(VertexInput mesh) { return TRANSFORM_TEX(mesh.uv0, _MainTex).xyxy; }
float4 Parallax(float4 uv, float3 toEye) { return uv; }
float3 Albedo(float4 uv) { return tex2D(_MainTex, uv.xy).rgb * _Color.rgb; }
float Alpha(float2 uv) { return tex2D(_MainTex, uv).a * _Color.a; }
float Occlusion(float2 uv) { return LerpOneTo(tex2D(_OcclusionMap, uv).g, _OcclusionStrength); }

#ifdef _NORMALMAP
float3 NormalInTangentSpace(float4 uv) { return UnpackScaleNormal(tex2D(_BumpMap, uv.xy), _BumpScale); }
#else
float3 NormalInTangentSpace(float4 uv) { return float3(0, 0, 1); }
#endif

#ifdef _EMISSION
float3 Emission(float2 uv) { return tex2D(_EmissionMap, uv).rgb * _EmissionColor.rgb; }
#else
float3 Emission(float2 uv) { return 0; }
#endif

#ifdef _METALLICGLOSSMAP
float2 MetallicGloss(float2 uv) { return tex2D(_MetallicGlossMap, uv).ra * float2(1, _GlossMapScale); }
#else
float2 MetallicGloss(float2 uv) { return float2(_Metallic, _Glossiness); }
#endif

#ifdef _SPECGLOSSMAP
float4 SpecularGloss(float2 uv) { return tex2D(_SpecGlossMap, uv) * float4(1, 1, 1, _GlossMapScale); }
float2 MetallicRough(float2 uv) { return float2(MetallicGloss(uv).x, 1 - tex2D(_SpecGlossMap, uv).r); }
#else
float4 SpecularGloss(float2 uv) { return float4(_SpecColor.rgb, _Glossiness); }
float2 MetallicRough(float2 uv) { return float2(MetallicGloss(uv).x, 1 - _Glossiness); }
#endif

#endif
