// Fescue's own version of URP's Lighting.hlsl and the files that it includes.
// Lights are directional and cast no shadows, ambient light is even, and there is no clear coat.
#ifndef UNIVERSAL_LIGHTING_INCLUDED
#define UNIVERSAL_LIGHTING_INCLUDED
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

// Shadows.
struct ShadowSamplingData { float4 shadowOffset0; float4 shadowOffset1; float4 shadowmapSize; float softShadowQuality; };
TEXTURE2D(_MainLightShadowmapTexture); SAMPLER(sampler_MainLightShadowmapTexture);
static const float4 _ShadowBias = 0, _MainLightShadowParams = float4(1, 0, 0, 0), _MainLightShadowmapSize = 1;
TEXTURE2D(_ScreenSpaceShadowmapTexture); SAMPLER(sampler_ScreenSpaceShadowmapTexture);
TEXTURE2D(_AdditionalLightsShadowmapTexture); SAMPLER(sampler_AdditionalLightsShadowmapTexture);
static const float4x4 _MainLightWorldToShadow[5] = {
    fescue_Identity, fescue_Identity, fescue_Identity, fescue_Identity, fescue_Identity
};
float SampleScreenSpaceShadowmap(float4 place) { return 1; }
float4 GetAdditionalLightShadowParams(int light) { return float4(1, 0, 0, -1); }
#define GetAdditionalLightShadowSamplingData(...) GetMainLightShadowSamplingData()
#define SAMPLE_SHADOWMASK(uv) float4(1, 1, 1, 1);
#define REQUIRES_WORLD_SPACE_POS_INTERPOLATOR
#define BEYOND_SHADOW_FAR(place) true
float4 TransformWorldToShadowCoord(float3 position) { return float4(position, 0); }
float4 GetShadowCoord(VertexPositionInputs vertex) { return float4(vertex.positionWS, 0); }
float ComputeCascadeIndex(float3 position) { return 0; }
float3 ApplyShadowBias(float3 position, float3 normal, float3 toLight) { return position; }
float4 ApplyShadowClamping(float4 position) { return position; }
float MainLightRealtimeShadow(float4 place) { return 1; }
float MainLightShadow(float4 place, float3 position, float4 mask, float4 channels) { return 1; }
float AdditionalLightRealtimeShadow(int light, float3 position, float3 toLight = 0) { return 1; }
float AdditionalLightShadow(int light, float3 position, float3 toLight, float4 mask, float4 channels) { return 1; }
float GetMainLightShadowStrength() { return 1; }
float4 GetMainLightShadowParams() { return _MainLightShadowParams; }
float GetMainLightShadowFade(float3 position) { return 0; }
#define GetShadowFade GetMainLightShadowFade
#define GetAdditionalLightShadowFade GetMainLightShadowFade
ShadowSamplingData GetMainLightShadowSamplingData() { return (ShadowSamplingData)0; }
#define SampleShadowmap(...) 1.0
float4 CalculateShadowMask(InputData data) { return 1; }
float3 SampleMainLightCookie(float3 position) { return 1; }

struct AmbientOcclusionFactor { float indirectAmbientOcclusion; float directAmbientOcclusion; };
float SampleAmbientOcclusion(float2 uv) { return 1; }
AmbientOcclusionFactor CreateAmbientOcclusionFactor(float2 uv, float occlusion) {
    AmbientOcclusionFactor factor = { min(occlusion, 1), 1 };
    return factor;
}
AmbientOcclusionFactor CreateAmbientOcclusionFactor(InputData data, SurfaceData surface) {
    return CreateAmbientOcclusionFactor(data.normalizedScreenSpaceUV, surface.occlusion);
}
AmbientOcclusionFactor GetScreenSpaceAmbientOcclusion(float2 uv) { return CreateAmbientOcclusionFactor(uv, 1.0); }

// Lights. The scene's first is the main one.
struct Light { float3 direction; float3 color; float distanceAttenuation; float shadowAttenuation; uint layerMask; };
#define DEFAULT_LIGHT_LAYERS 255u
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; lightIndex++) {
#define LIGHT_LOOP_END }
#define FORWARD_PLUS_SUBTRACTIVE_LIGHT_CHECK
#define CLUSTER_LIGHT_LOOP_SUBTRACTIVE_LIGHT_CHECK
uint GetMeshRenderingLayer() { return DEFAULT_LIGHT_LAYERS; }
#define GetMeshRenderingLightLayer GetMeshRenderingLayer
bool IsMatchingLightLayer(uint lights, uint meshes) { return (lights & meshes) != 0; }
Light fescue_Light(int index) {
    Light light = { _fe_light_direction(index), _fe_light_colour(index), 1, 1, DEFAULT_LIGHT_LAYERS };
    return light;
}
Light GetMainLight(float4 place = 0, float3 position = 0, float4 mask = 1) { return fescue_Light(0); }
Light GetMainLight(InputData data, float4 mask, AmbientOcclusionFactor occlusion) { return fescue_Light(0); }
int GetAdditionalLightsCount() { return _AdditionalLightsCount.x; }
int GetPerObjectLightIndex(uint index) { return index; }
Light GetAdditionalLight(uint index, float3 position, float4 mask = 1) { return fescue_Light(index + 1); }
Light GetAdditionalLight(uint index, InputData data, float4 mask, AmbientOcclusionFactor occlusion) {
    return fescue_Light(index + 1);
}
#define GetAdditionalPerObjectLight GetAdditionalLight
float DistanceAttenuation(float squared, float2 range) { return Sq(saturate(1 - Sq(squared * range.x))) / squared; }
float AngleAttenuation(float3 spot, float3 toLight, float2 cone) { return Sq(saturate(dot(spot, toLight) * cone.x + cone.y)); }

// Surfaces.
#define kDielectricSpec float4(0.04, 0.04, 0.04, 0.96)
#define kDieletricSpec kDielectricSpec
struct BRDFData {
    float3 albedo; float3 diffuse; float3 specular; float reflectivity; float perceptualRoughness; float roughness;
    float roughness2; float grazingTerm; float normalizationTerm; float roughness2MinusOne;
};
float ReflectivitySpecular(float3 specular) { return Max3(specular.r, specular.g, specular.b); }
float OneMinusReflectivityMetallic(float metallic) { return 0.96 * (1 - metallic); }
float MetallicFromReflectivity(float reflectivity) { return (reflectivity - 0.04) / 0.96; }

void InitializeBRDFDataDirect(float3 albedo, float3 diffuse, float3 specular, float reflected, float unreflected,
                              float smoothness, float alpha, out BRDFData brdf) {
    float rough = max(Sq(1 - smoothness), HALF_MIN_SQRT);
    BRDFData all = {
        albedo, AlphaPremultiply(diffuse, alpha), specular, reflected, 1 - smoothness, rough,
        Sq(rough), saturate(smoothness + reflected), 4 * rough + 2, Sq(rough) - 1
    };
    brdf = all;
}

void InitializeBRDFData(float3 albedo, float metallic, float3 specular, float smoothness, float alpha,
                        out BRDFData brdf) {
#ifdef _SPECULAR_SETUP
    float unreflected = 1 - ReflectivitySpecular(specular);
#else
    float unreflected = OneMinusReflectivityMetallic(metallic);
    specular = lerp(0.04, albedo, metallic);
#endif
    InitializeBRDFDataDirect(albedo, albedo * unreflected, specular, 1 - unreflected, unreflected, smoothness, alpha, brdf);
}

void InitializeBRDFData(SurfaceData surface, out BRDFData brdf) {
    InitializeBRDFData(surface.albedo, surface.metallic, surface.specular, surface.smoothness, surface.alpha, brdf);
}
BRDFData CreateClearCoatBRDFData(SurfaceData surface, BRDFData base) { return (BRDFData)0; }

// GGX, with one rational term for masking and Fresnel together.
float DirectBRDFSpecular(BRDFData brdf, float3 normal, float3 toLight, float3 toEye) {
    float3 halfway = SafeNormalize(toLight + toEye);
    float lobe = PI * _fe_ggx(saturate(dot(normal, halfway)), brdf.roughness);
    return lobe / (brdf.normalizationTerm * max(Sq(saturate(dot(toLight, halfway))), 0.1));
}

float3 DirectBDRF(BRDFData brdf, float3 normal, float3 toLight, float3 toEye, bool isMatte = false) {
#ifdef _SPECULARHIGHLIGHTS_OFF
    isMatte = true;
#endif
    return brdf.diffuse + (isMatte ? 0 : DirectBRDFSpecular(brdf, normal, toLight, toEye)) * brdf.specular;
}
#define DirectBRDF DirectBDRF

float3 EnvironmentBRDFSpecular(BRDFData brdf, float fresnel) {
    return lerp(brdf.specular, brdf.grazingTerm, fresnel) / (1 + brdf.roughness2);
}
float3 EnvironmentBRDF(BRDFData brdf, float3 scattered, float3 mirrored, float fresnel) {
    return scattered * brdf.diffuse + mirrored * EnvironmentBRDFSpecular(brdf, fresnel);
}

// The surroundings.
#define DECLARE_LIGHTMAP_OR_SH(uv, harmonics, slot) float3 harmonics : TEXCOORD##slot
#define OUTPUT_LIGHTMAP_UV(uv, tiling, to)
#define OUTPUT_SH(normal, to) to.xyz = _fe_ambient()
#define OUTPUT_SH4(position, normal, toEye, to, ...) to.xyz = _fe_ambient()
#define SAMPLE_GI(...) _fe_ambient()
#define SHADERGRAPH_AMBIENT_SKY unity_AmbientSky
float3 SampleSH(float3 normal) { return _fe_ambient(); }
float3 SampleSHVertex(float3 normal) { return _fe_ambient(); }
float3 SampleSHPixel(float3 fromVertex, float3 normal) { return _fe_ambient(); }
float3 SampleSH9(float4 harmonics[7], float3 normal) { return float3(harmonics[0].w, harmonics[1].w, harmonics[2].w); }
float3 SHEvalLinearL0L1(float3 normal, float4 red, float4 green, float4 blue) {
    return mul(float3x4(red, green, blue), float4(normal, 1));
}
float3 SHEvalLinearL2(float3 normal, float4 red, float4 green, float4 blue, float4 last) {
    return mul(float3x4(red, green, blue), normal.xyzz * normal.yzzx) + last.rgb * (Sq(normal.x) - Sq(normal.y));
}
#define LIGHTMAP_HDR_MULTIPLIER 1.0
#define LIGHTMAP_HDR_EXPONENT 1.0
float3 DecodeLightmap(float4 texel, float4 scale) { return texel.rgb * scale.x; }
#define SampleSingleLightmap(...) _fe_ambient()
#define SubtractDirectMainLightFromLightmap(light, normal, baked) (baked)
float3 BoxProjectedCubemapDirection(float3 way, float3 position, float4 middle, float4 low, float4 high) { return way; }
#define CalculateIrradianceFromReflectionProbes(way, position, perceptual, ...) _fe_surroundings(way, perceptual)
#define SHADERGRAPH_REFLECTION_PROBE(toEye, normal, level) _fe_surroundings(reflect(-(toEye), normal), (level) / 6.0)
#define SHADERGRAPH_BAKED_GI(...) _fe_ambient()
#define SampleLightmap(...) float3(0, 0, 0)
#define MixRealtimeAndBakedGI(...)

float3 GlossyEnvironmentReflection(float3 way, float perceptual, float occlusion) {
    return _fe_surroundings(way, perceptual) * occlusion;
}
float3 GlossyEnvironmentReflection(float3 way, float3 position, float perceptual, float occlusion, float2 uv = 0) {
    return GlossyEnvironmentReflection(way, perceptual, occlusion);
}

float3 GlobalIllumination(BRDFData brdf, float3 ambient, float occlusion, float3 normal, float3 toEye) {
    float3 mirrored = _fe_surroundings(reflect(-toEye, normal), brdf.perceptualRoughness);
    return EnvironmentBRDF(brdf, ambient, mirrored, Pow4(1 - saturate(dot(normal, toEye)))) * occlusion;
}
float3 GlobalIllumination(BRDFData brdf, float3 ambient, float occlusion, float3 position, float3 normal, float3 toEye) {
    return GlobalIllumination(brdf, ambient, occlusion, normal, toEye);
}
float3 GlobalIllumination(BRDFData brdf, BRDFData coat, float coated, float3 ambient, float occlusion, float3 normal,
                          float3 toEye) {
    return GlobalIllumination(brdf, ambient, occlusion, normal, toEye);
}
float3 GlobalIllumination(BRDFData brdf, BRDFData coat, float coated, float3 ambient, float occlusion, float3 position,
                          float3 normal, float3 toEye, float2 uv = 0) {
    return GlobalIllumination(brdf, ambient, occlusion, normal, toEye);
}

// One light.
float3 fescue_Arriving(Light light) { return light.color * light.distanceAttenuation * light.shadowAttenuation; }
float3 LightingLambert(float3 colour, float3 toLight, float3 normal) { return colour * saturate(dot(normal, toLight)); }
float3 LightingSpecular(float3 colour, float3 toLight, float3 normal, float3 toEye, float4 specular, float power) {
    return colour * specular.rgb * pow(max(dot(normal, SafeNormalize(toLight + toEye)), 1e-6), power);
}
float3 LightingPhysicallyBased(BRDFData brdf, float3 colour, float3 toLight, float reaches, float3 normal, float3 toEye,
                               bool isMatte = false) {
    return LightingLambert(colour * reaches, toLight, normal) * DirectBDRF(brdf, normal, toLight, toEye, isMatte);
}
float3 LightingPhysicallyBased(BRDFData brdf, Light light, float3 normal, float3 toEye, bool isMatte = false) {
    return LightingPhysicallyBased(brdf, fescue_Arriving(light), light.direction, 1.0, normal, toEye, isMatte);
}
float3 LightingPhysicallyBased(BRDFData brdf, BRDFData coat, Light light, float3 normal, float3 toEye, float coated,
                               bool isMatte) {
    return LightingPhysicallyBased(brdf, light, normal, toEye, isMatte);
}
float3 CalculateBlinnPhong(Light light, InputData data, SurfaceData surface) {
    float3 lit = surface.albedo * LightingLambert(fescue_Arriving(light), light.direction, data.normalWS);
#if defined(_SPECGLOSSMAP) || defined(_SPECULAR_COLOR)
    lit += LightingSpecular(fescue_Arriving(light), light.direction, data.normalWS, data.viewDirectionWS,
                            float4(surface.specular, 1), exp2(1 + 10 * surface.smoothness));
#endif
    return lit;
}

// All the lights. As in URP, these add the further ones only where a pragma lists the keyword.
#ifdef _ADDITIONAL_LIGHTS
#define FESCUE_PIXEL_LIGHTS _fe_light_count()
#else
#define FESCUE_PIXEL_LIGHTS 1
#endif

float3 VertexLighting(float3 position, float3 normal) {
    float3 sum = 0;
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    for (int index = 1; index < _fe_light_count(); index++) {
        sum += LightingLambert(_fe_light_colour(index), _fe_light_direction(index), normal);
    }
#endif
    return sum;
}

struct LightingData {
    float3 giColor; float3 mainLightColor; float3 additionalLightsColor; float3 vertexLightingColor; float3 emissionColor;
};
LightingData CreateLightingData(InputData data, SurfaceData surface) {
    LightingData lighting = { data.bakedGI, 0, 0, 0, surface.emission };
    return lighting;
}
float3 CalculateLightingColor(LightingData parts, float3 albedo) {
    float3 light = parts.giColor + parts.mainLightColor + parts.additionalLightsColor + parts.vertexLightingColor;
    return light * albedo + parts.emissionColor;
}
float4 CalculateFinalColor(LightingData parts, float alpha) { return float4(CalculateLightingColor(parts, 1), alpha); }
float4 CalculateFinalColor(LightingData parts, float3 albedo, float alpha, float fog) {
    return float4(CalculateLightingColor(parts, albedo), alpha);
}

float4 UniversalFragmentPBR(InputData data, SurfaceData surface) {
    BRDFData brdf;
    InitializeBRDFData(surface, brdf);
    float3 sum = GlobalIllumination(brdf, data.bakedGI, min(surface.occlusion, 1), data.normalWS, data.viewDirectionWS);
    for (int index = 0; index < FESCUE_PIXEL_LIGHTS; index++) {
        sum += LightingPhysicallyBased(brdf, fescue_Light(index), data.normalWS, data.viewDirectionWS);
    }
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    sum += data.vertexLighting * brdf.diffuse;
#endif
    return float4(sum + surface.emission, surface.alpha);
}

float4 UniversalFragmentBlinnPhong(InputData data, SurfaceData surface) {
    float3 sum = data.bakedGI * surface.albedo;
    for (int index = 0; index < FESCUE_PIXEL_LIGHTS; index++) {
        sum += CalculateBlinnPhong(fescue_Light(index), data, surface);
    }
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    sum += data.vertexLighting * surface.albedo;
#endif
    return float4(sum + surface.emission, surface.alpha);
}

float4 UniversalFragmentBakedLit(InputData data, SurfaceData surface) {
    return float4(data.bakedGI * AlphaPremultiply(surface.albedo, surface.alpha) + surface.emission, surface.alpha);
}

float4 UniversalFragmentPBR(InputData data, float3 albedo, float metallic, float3 specular, float smoothness,
                            float occlusion, float3 emission, float alpha) {
    SurfaceData surface = { albedo, specular, metallic, smoothness, float3(0, 0, 1), emission, occlusion, alpha, 0, 1 };
    return UniversalFragmentPBR(data, surface);
}

float4 UniversalFragmentBlinnPhong(InputData data, float3 albedo, float4 specular, float smoothness, float3 emission,
                                   float alpha, float3 normal = 0) {
    SurfaceData surface = { albedo, specular.rgb, 0, smoothness, normal, emission, 1, alpha, 0, 1 };
    return UniversalFragmentBlinnPhong(data, surface);
}
#define LightweightFragmentPBR UniversalFragmentPBR
#define LightweightFragmentBlinnPhong UniversalFragmentBlinnPhong

float4 UniversalFragmentUnlit(InputData data, SurfaceData surface) {
    return float4(surface.albedo + surface.emission, surface.alpha);
}
float4 UniversalFragmentUnlit(InputData data, float3 colour, float alpha) { return float4(colour, alpha); }

#endif
