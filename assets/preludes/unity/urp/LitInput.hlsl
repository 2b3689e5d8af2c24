// The properties of URP's Lit, Simple Lit and Unlit materials, less details, parallax and clear coat.
#ifndef UNIVERSAL_LIT_INPUT_INCLUDED
#define UNIVERSAL_LIT_INPUT_INCLUDED
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceInput.hlsl"

float4 _BaseMap_ST, _DetailAlbedoMap_ST, _BaseColor, _SpecColor, _EmissionColor;
float _Cutoff, _Smoothness, _Metallic, _BumpScale, _Parallax, _OcclusionStrength, _Surface;
float _ClearCoatMask, _ClearCoatSmoothness, _DetailAlbedoMapScale, _DetailNormalMapScale;
TEXTURE2D(_OcclusionMap); SAMPLER(sampler_OcclusionMap);
TEXTURE2D(_MetallicGlossMap); SAMPLER(sampler_MetallicGlossMap);
TEXTURE2D(_SpecGlossMap); SAMPLER(sampler_SpecGlossMap);
TEXTURE2D(_ParallaxMap); SAMPLER(sampler_ParallaxMap);
TEXTURE2D(_DetailMask); SAMPLER(sampler_DetailMask);
TEXTURE2D(_DetailAlbedoMap); SAMPLER(sampler_DetailAlbedoMap);
TEXTURE2D(_DetailNormalMap); SAMPLER(sampler_DetailNormalMap);
#define ApplyPerPixelDisplacement(toEye, uv)

float4 SampleMetallicSpecGloss(float2 uv, float baseAlpha) {
#if defined(_METALLICSPECGLOSSMAP) && defined(_SPECULAR_SETUP)
    float4 finish = _SpecGlossMap.Sample(sampler_SpecGlossMap, uv);
#elif defined(_METALLICSPECGLOSSMAP)
    float4 finish = _MetallicGlossMap.Sample(sampler_MetallicGlossMap, uv);
#elif defined(_SPECULAR_SETUP)
    float4 finish = float4(_SpecColor.rgb, 1);
#else
    float4 finish = float4(_Metallic.rrr, 1);
#endif
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    finish.a = baseAlpha;
#endif
    return float4(finish.rgb, finish.a * _Smoothness);
}

#ifdef _OCCLUSIONMAP
float SampleOcclusion(float2 uv) { return lerp(1, _OcclusionMap.Sample(sampler_OcclusionMap, uv).g, _OcclusionStrength); }
#else
float SampleOcclusion(float2 uv) { return 1; }
#endif

void InitializeStandardLitSurfaceData(float2 uv, out SurfaceData surface) {
    float4 base = _BaseMap.Sample(sampler_BaseMap, uv);
    float4 finish = SampleMetallicSpecGloss(uv, base.a);
    float alpha = Alpha(base.a, _BaseColor, _Cutoff);
    SurfaceData all = {
        AlphaModulate(base.rgb * _BaseColor.rgb, alpha), finish.rgb, finish.r, finish.a,
        SampleNormal(uv, _BumpMap, sampler_BumpMap, _BumpScale),
        SampleEmission(uv, _EmissionColor.rgb, _EmissionMap, sampler_EmissionMap),
        SampleOcclusion(uv), alpha, 0, 0
    };
    surface = all;
}

float4 SampleSpecularSmoothness(float2 uv, float alpha, float4 colour, Texture2D map, SamplerState state) {
#if defined(_SPECGLOSSMAP)
    return colour * map.Sample(state, uv);
#elif defined(_SPECULAR_COLOR)
    return colour;
#else
    return float4(0, 0, 0, 1);
#endif
}

void InitializeSimpleLitSurfaceData(float2 uv, out SurfaceData surface) {
    InitializeStandardLitSurfaceData(uv, surface);
    float4 finish = SampleSpecularSmoothness(uv, surface.alpha, _SpecColor, _SpecGlossMap, sampler_SpecGlossMap);
    surface.specular = finish.rgb;
    surface.smoothness = finish.a;
    surface.metallic = 0;
}

#endif
