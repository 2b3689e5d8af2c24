// Fescue's own version of what effects for the Post Processing package start from.
#ifndef UNITY_POSTFX_STDLIB
#define UNITY_POSTFX_STDLIB
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"

#define EPSILON 1e-4
#define TEXTURE2D_SAMPLER2D(name, state) Texture2D name; SamplerState state
#define TEXTURE3D_SAMPLER3D(name, state) Texture3D name; SamplerState state
// These two have each other's meaning here.
#undef TEXTURE2D_ARGS
#undef TEXTURE2D_PARAM
#define TEXTURE2D_ARGS(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_PARAM(name, state) name, state
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define TransformStereoScreenSpaceTex(uv, w) (uv)
float Linear01Depth(float depth) { return Linear01Depth(depth, _ZBufferParams); }
float LinearEyeDepth(float depth) { return LinearEyeDepth(depth, _ZBufferParams); }
float2 TransformTriangleVertexToUV(float2 corner) { return corner / 2 + 0.5; }

struct AttributesDefault { float3 vertex : POSITION; };
struct VaryingsDefault { float4 vertex : SV_POSITION; float2 texcoord : TEXCOORD0; float2 texcoordStereo : TEXCOORD1; };

VaryingsDefault VertDefault(uint index : SV_VertexID) {
    float2 uv = GetFullScreenTriangleTexCoord(index);
    VaryingsDefault corner = { GetFullScreenTriangleVertexPosition(index), uv, uv };
    return corner;
}

#endif
