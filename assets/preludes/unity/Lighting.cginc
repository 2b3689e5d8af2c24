// Fescue's own lighting models, under the names of Lighting.cginc and the files that it includes.
// Standard is an approximation: GGX highlights and Burley's diffuse, in surroundings of the ambient colour.
#ifndef LIGHTING_INCLUDED
#define LIGHTING_INCLUDED
#include "UnityCG.cginc"

float4 _LightColor0;
float4 _SpecColor;

struct SurfaceOutput { float3 Albedo; float3 Normal; float3 Emission; float Specular; float Gloss; float Alpha; };
struct SurfaceOutputStandard {
    float3 Albedo; float3 Normal; float3 Emission; float Metallic; float Smoothness; float Occlusion; float Alpha;
};
struct SurfaceOutputStandardSpecular {
    float3 Albedo; float3 Specular; float3 Normal; float3 Emission; float Smoothness; float Occlusion; float Alpha;
};
struct UnityLight { float3 color; float3 dir; float ndotl; };
struct UnityIndirect { float3 diffuse; float3 specular; };
struct UnityGI { UnityLight light; UnityIndirect indirect; };
struct UnityGIInput {
    UnityLight light; float3 worldPos; float3 worldViewDir; float atten; float3 ambient; float4 lightmapUV;
    float4 boxMin[2]; float4 boxMax[2]; float4 probePosition[2]; float4 probeHDR[2];
};
#ifndef FESCUE_TESSELLATION_FACTORS
#define FESCUE_TESSELLATION_FACTORS
struct UnityTessellationFactors { float edge[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
#endif
struct Unity_GlossyEnvironmentData { float roughness; float3 reflUVW; };

float DotClamped(float3 a, float3 b) { return saturate(dot(a, b)); }
float LambertTerm(float3 normal, float3 toLight) { return DotClamped(normal, toLight); }
float Pow4(float x) { return x * x * x * x; }
float Pow5(float x) { return Pow4(x) * x; }
float3 Unity_SafeNormalize(float3 way) { return way * rsqrt(max(dot(way, way), 0.001)); }
float3 FresnelTerm(float3 headOn, float cosine) { return lerp(headOn, 1, Pow5(1 - cosine)); }
float3 FresnelLerp(float3 headOn, float3 grazing, float cosine) { return lerp(headOn, grazing, Pow5(1 - cosine)); }
float3 BlendNormals(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }
float LerpOneTo(float to, float amount) { return lerp(1, to, amount); }
float3 LerpWhiteTo(float3 to, float amount) { return lerp(1, to, amount); }
#define UnpackScaleNormal UnpackNormalWithScale
#define NormalizePerPixelNormal normalize
#define NormalizePerVertexNormal normalize
#define BoxProjectedCubemapDirection(way, position, middle, low, high) (way)
float2 ParallaxOffset1Step(float sampled, float depth, float3 toEye) { return ParallaxOffset(sampled, depth, toEye); }
float3 FresnelLerpFast(float3 headOn, float3 grazing, float cosine) { return lerp(headOn, grazing, Pow4(1 - cosine)); }
float BlinnTerm(float3 normal, float3 halfway) { return DotClamped(normal, halfway); }
float SpecularStrength(float3 specular) { return max(specular.r, max(specular.g, specular.b)); }
float OneMinusReflectivityFromMetallic(float metallic) { return unity_ColorSpaceDielectricSpec.a * (1 - metallic); }
float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToRoughness(float perceptual) { return perceptual * perceptual; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float SmoothnessToRoughness(float smoothness) { return (1 - smoothness) * (1 - smoothness); }
float PerceptualRoughnessToSpecPower(float perceptual) { return max(2 / max(Pow4(perceptual), 1e-4) - 2, 1e-4); }
#define RoughnessToSpecPower PerceptualRoughnessToSpecPower
float perceptualRoughnessToMipmapLevel(float perceptual) { return perceptual * UNITY_SPECCUBE_LOD_STEPS; }
float GGXTerm(float aligned, float roughness) { return _fe_ggx(aligned, max(roughness, 1e-4)); }
float NDFBlinnPhongNormalizedTerm(float aligned, float power) { return pow(aligned, power) * (power + 2) / UNITY_TWO_PI; }
float SmithJointGGXVisibilityTerm(float facingLight, float facingEye, float roughness) {
    return _fe_smith(facingLight, facingEye, roughness);
}
float SmithVisibilityTerm(float facingLight, float facingEye, float k) {
    return 1 / (lerp(facingLight, 1, k) * lerp(facingEye, 1, k) + 1e-5);
}
float SmithBeckmannVisibilityTerm(float facingLight, float facingEye, float roughness) {
    return SmithVisibilityTerm(facingLight, facingEye, roughness * sqrt(2 / UNITY_PI)) / 4;
}
float3x3 CreateTangentToWorldPerVertex(float3 normal, float3 tangent, float side) {
    return float3x3(tangent, cross(normal, tangent) * side * unity_WorldTransformParams.w, normal);
}
float DisneyDiffuse(float facingEye, float facingLight, float lightHalfway, float perceptual) {
    return _fe_burley(facingLight, facingEye, lightHalfway, perceptual);
}

float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 specular, out float unreflected) {
    unreflected = 1 - SpecularStrength(specular);
    return albedo * unreflected;
}

float3 DiffuseAndSpecularFromMetallic(float3 albedo, float metallic, out float3 specular, out float unreflected) {
    specular = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    unreflected = OneMinusReflectivityFromMetallic(metallic);
    return albedo * unreflected;
}

float4 UNITY_BRDF_PBS(float3 diffuse, float3 specular, float unreflected, float smoothness, float3 normal,
                      float3 toEye, UnityLight light, UnityIndirect around) {
    float3 halfway = Unity_SafeNormalize(light.dir + toEye);
    float facingLight = DotClamped(normal, light.dir);
    float facingEye = abs(dot(normal, toEye));
    float aligned = DotClamped(normal, halfway);
    float rough = max((1 - smoothness) * (1 - smoothness), 0.002);
    float lobe = UNITY_PI * _fe_ggx(aligned, rough) * _fe_smith(facingLight, facingEye, rough);
    // The root takes the highlight to gamma space.
    float highlight = any(specular) * sqrt(lobe);
    float scattered = _fe_burley(facingLight, facingEye, DotClamped(light.dir, halfway), 1 - smoothness);
    float3 direct = diffuse * scattered + highlight * FresnelTerm(specular, DotClamped(light.dir, halfway));
    float3 mirrored = FresnelLerp(specular, saturate(smoothness + 1 - unreflected), facingEye);
    mirrored *= 1 - 0.28 * rough * (1 - smoothness);
    return float4(direct * light.color * facingLight + diffuse * around.diffuse + mirrored * around.specular, 1);
}

// One of the two adds the ambient light: which, depends on the shader model.
float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return ambient + (SHADER_TARGET < 30) * fescue_Ambient; }
float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 position) {
    return ambient + (SHADER_TARGET >= 30) * fescue_Ambient;
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal) {
    float3 around = UNITY_SHOULD_SAMPLE_SH * occlusion * ShadeSHPerPixel(normal, data.ambient, data.worldPos);
    UnityGI gi = { data.light, { around, around } };
    gi.light.color *= data.atten;
    return gi;
}

#define UnityGI_Base UnityGlobalIllumination
#define BRDF1_Unity_PBS UNITY_BRDF_PBS
#define BRDF2_Unity_PBS UNITY_BRDF_PBS
#define BRDF3_Unity_PBS UNITY_BRDF_PBS

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal, Unity_GlossyEnvironmentData gloss) {
    return UnityGlobalIllumination(data, occlusion, normal);
}
UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float smoothness, float3 normal) {
    return UnityGlobalIllumination(data, occlusion, normal);
}
float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, Unity_GlossyEnvironmentData gloss) {
    return occlusion * fescue_Ambient;
}
Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 toEye, float3 normal, float3 headOn) {
    Unity_GlossyEnvironmentData gloss = { 1 - smoothness, reflect(-toEye, normal) };
    return gloss;
}
float3 Unity_GlossyEnvironment(TextureCube probe, float4 scale, Unity_GlossyEnvironmentData gloss) {
    float level = perceptualRoughnessToMipmapLevel(gloss.roughness * (1.7 - 0.7 * gloss.roughness));
    return DecodeHDR(texCUBElod(probe, float4(gloss.reflUVW, level)), scale);
}
float3 Unity_GlossyEnvironment(TextureCube probe, float4 scale, float3 way, float roughness) {
    Unity_GlossyEnvironmentData gloss = { roughness, way };
    return Unity_GlossyEnvironment(probe, scale, gloss);
}

float4 UnityLambertLight(SurfaceOutput s, UnityLight light) {
    return float4(s.Albedo * light.color * max(dot(s.Normal, light.dir), 0), s.Alpha);
}

float4 UnityBlinnPhongLight(SurfaceOutput s, float3 toEye, UnityLight light) {
    float aligned = max(dot(s.Normal, normalize(light.dir + toEye)), 1e-6);
    float3 highlight = light.color * _SpecColor.rgb * s.Gloss * pow(aligned, 128 * s.Specular);
    return UnityLambertLight(s, light) + float4(highlight, 0);
}

float4 LightingLambert(SurfaceOutput s, UnityGI gi) {
    return UnityLambertLight(s, gi.light) + float4(s.Albedo * gi.indirect.diffuse, 0);
}

float4 LightingBlinnPhong(SurfaceOutput s, float3 toEye, UnityGI gi) {
    return UnityBlinnPhongLight(s, toEye, gi.light) + float4(s.Albedo * gi.indirect.diffuse, 0);
}

// Glass lets less of its own colour through, and reflects as much as ever.
float3 PreMultiplyAlpha(float3 diffuse, float alpha, float unreflected, out float covers) {
#ifdef _ALPHAPREMULTIPLY_ON
    covers = lerp(1, alpha, unreflected);
    return diffuse * alpha;
#else
    covers = alpha;
    return diffuse;
#endif
}

float4 fescue_Shade(float3 diffuse, float3 specular, float unreflected, float smoothness, float alpha,
                    float3 normal, float3 toEye, UnityGI gi) {
    diffuse = PreMultiplyAlpha(diffuse, alpha, unreflected, alpha);
    normal = normalize(normal);
    float3 shaded = UNITY_BRDF_PBS(diffuse, specular, unreflected, smoothness, normal, toEye, gi.light, gi.indirect);
    return float4(shaded, alpha);
}

float4 LightingStandard(SurfaceOutputStandard s, float3 toEye, UnityGI gi) {
    float3 specular;
    float unreflected;
    float3 diffuse = DiffuseAndSpecularFromMetallic(s.Albedo, s.Metallic, specular, unreflected);
    return fescue_Shade(diffuse, specular, unreflected, s.Smoothness, s.Alpha, s.Normal, toEye, gi);
}

float4 LightingStandardSpecular(SurfaceOutputStandardSpecular s, float3 toEye, UnityGI gi) {
    float unreflected;
    float3 diffuse = EnergyConservationBetweenDiffuseAndSpecular(s.Albedo, s.Specular, unreflected);
    return fescue_Shade(diffuse, s.Specular, unreflected, s.Smoothness, s.Alpha, s.Normal, toEye, gi);
}

void LightingLambert_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, 1, s.Normal);
}
void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, 1, s.Normal);
}
void LightingStandard_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, s.Occlusion, s.Normal);
}
void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, s.Occlusion, s.Normal);
}

void ResetUnityLight(out UnityLight light) { light = (UnityLight)0; light.dir.y = 1; }
void ResetUnityGI(out UnityGI gi) { ResetUnityLight(gi.light); gi.indirect = (UnityIndirect)0; }
#define UNITY_GLOSSY_ENV_FROM_SURFACE(name, s, data) \
    Unity_GlossyEnvironmentData name = UnityGlossyEnvironmentSetup(s.Smoothness, data.worldViewDir, s.Normal, 0)
#define UNITY_GI(to, s, data) to = UnityGlobalIllumination(data, s.Occlusion, s.Smoothness, s.Normal);
// Only directional lightmaps add anything here.
#define UNITY_BRDF_GI(diffuse, specular, unreflected, smoothness, normal, toEye, occlusion, gi) float3(0, 0, 0)

// What deferred shading keeps of a surface, and what a lightmapper asks of one.
struct UnityStandardData { float3 diffuseColor; float occlusion; float3 specularColor; float smoothness; float3 normalWorld; };
void UnityStandardDataToGbuffer(UnityStandardData s, out float4 diffuse, out float4 specular, out float4 normal) {
    diffuse = float4(s.diffuseColor, s.occlusion);
    specular = float4(s.specularColor, s.smoothness);
    normal = float4((s.normalWorld + 1) / 2, 1);
}
UnityStandardData UnityStandardDataFromGbuffer(float4 diffuse, float4 specular, float4 normal) {
    UnityStandardData s = { diffuse.rgb, diffuse.a, specular.rgb, specular.a, normalize(2 * normal.xyz - 1) };
    return s;
}
struct UnityMetaInput { float3 Albedo; float3 Emission; float3 SpecularColor; };
float4 UnityMetaFragment(UnityMetaInput s) { return float4(s.Albedo + s.Emission, 1); }
#define UnityMetaVertexPosition(position, uv1, uv2, tiling1, tiling2) UnityObjectToClipPos(position)

// For a surface shader's Input. The rows are the tangent, the bitangent and the normal.
#define INTERNAL_DATA float3x3 fescue_frame;
#define WorldNormalVector(from, normal) mul(normal, from.fescue_frame)
#define WorldReflectionVector(from, normal) reflect(from.worldRefl, WorldNormalVector(from, normal))

#endif
