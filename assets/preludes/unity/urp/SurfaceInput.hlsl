// The pictures that URP's own materials share.
#ifndef UNIVERSAL_INPUT_SURFACE_INCLUDED
#define UNIVERSAL_INPUT_SURFACE_INCLUDED
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

TEXTURE2D(_BaseMap); SAMPLER(sampler_BaseMap);
TEXTURE2D(_BumpMap); SAMPLER(sampler_BumpMap);
TEXTURE2D(_EmissionMap); SAMPLER(sampler_EmissionMap);
float4 _BaseMap_TexelSize;

float Alpha(float sampled, float4 colour, float cutoff) {
#if defined(_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A) || defined(_GLOSSINESS_FROM_BASE_ALPHA)
    sampled = 1;
#endif
    return AlphaDiscard(sampled * colour.a, cutoff);
}

float4 SampleAlbedoAlpha(float2 uv, Texture2D map, SamplerState state) { return map.Sample(state, uv); }

#ifdef _NORMALMAP
float3 SampleNormal(float2 uv, Texture2D map, SamplerState state, float scale = 1) {
    return UnpackNormalScale(map.Sample(state, uv), scale);
}
#else
float3 SampleNormal(float2 uv, Texture2D map, SamplerState state, float scale = 1) { return float3(0, 0, 1); }
#endif

#ifdef _EMISSION
float3 SampleEmission(float2 uv, float3 colour, Texture2D map, SamplerState state) {
    return colour * map.Sample(state, uv);
}
#else
float3 SampleEmission(float2 uv, float3 colour, Texture2D map, SamplerState state) { return 0; }
#endif

#endif
