// Fescue's own version of URP's Core.hlsl: the pipeline's values, and the way between spaces.
// There is no fog, and the camera has a perspective.
#ifndef UNIVERSAL_PIPELINE_CORE_INCLUDED
#define UNIVERSAL_PIPELINE_CORE_INCLUDED
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"

#define SHADER_LIBRARY_VERSION_MAJOR 14
#define SHADER_LIBRARY_VERSION_MINOR 0
#define VERSION_GREATER_EQUAL(major, minor) (14 > (major) || (14 == (major) && (minor) == 0))
#define VERSION_LOWER(major, minor) (!VERSION_GREATER_EQUAL(major, minor))
#define SHADER_HINT_NICE_QUALITY 1
#define USE_FORWARD_PLUS 0
#define USE_CLUSTER_LIGHT_LOOP 0
#define MAX_VISIBLE_LIGHTS 7
#define URP_FP_DIRECTIONAL_LIGHTS_COUNT 0u

#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_I_P unity_CameraInvProjection
#define unity_MatrixInvP unity_CameraInvProjection
#define unity_MatrixInvVP UNITY_MATRIX_I_VP
#define _InvCameraViewProj UNITY_MATRIX_I_VP
#define UNITY_PREV_MATRIX_M unity_ObjectToWorld
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) max(((z) + fescue_Clip.x) / (fescue_Clip.x + fescue_Clip.y) * fescue_Clip.y, 0)
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
static float4x4 UNITY_MATRIX_I_VP = mul(UNITY_MATRIX_I_V, unity_CameraInvProjection);
static float4 _TimeParameters = float4(_Time.y, _SinTime.w, _CosTime.w, 0);
static float4 _ScaledScreenParams = _ScreenParams;
static float4 _ScreenSize = float4(fescue_Resolution, 1 / fescue_Resolution);
static const float4 _ScaleBiasRt = float4(1, 0, 1, 1), _RTHandleScale = 1, _GlobalMipBias = float4(0, 1, 0, 0);
static const float4 unity_ProbesOcclusion = 1;
static const float4 unity_SpriteColor = 1, unity_SpriteProps = float4(1, 1, -1, 0), unity_RendererColor = 1;
static float4 _MainLightPosition = float4(_fe_light_direction(0), 0);
static float4 _MainLightColor = float4(_fe_light_colour(0), 1);
static const float4 _MainLightOcclusionProbes = 0;
static float4 _AdditionalLightsCount = float4(max(_fe_light_count() - 1, 0), 0, 0, 0);
static float4 unity_LightData = float4(0, _AdditionalLightsCount.x, 1, 0);
static float4 _GlossyEnvironmentColor = float4(_fe_ambient(), 1);

struct VertexPositionInputs { float3 positionWS; float3 positionVS; float4 positionCS; float4 positionNDC; };
struct VertexNormalInputs { float3 tangentWS; float3 bitangentWS; float3 normalWS; };
struct InputData {
    float3 positionWS; float4 positionCS; float3 normalWS; float3 viewDirectionWS; float4 shadowCoord; float fogCoord;
    float3 vertexLighting; float3 bakedGI; float2 normalizedScreenSpaceUV; float4 shadowMask; float3x3 tangentToWorld;
};
struct SurfaceData {
    float3 albedo; float3 specular; float metallic; float smoothness; float3 normalTS; float3 emission;
    float occlusion; float alpha; float clearCoatMask; float clearCoatSmoothness;
};

float4x4 GetObjectToWorldMatrix() { return unity_ObjectToWorld; }
float4x4 GetWorldToObjectMatrix() { return unity_WorldToObject; }
float4x4 GetWorldToViewMatrix() { return UNITY_MATRIX_V; }
float4x4 GetViewToWorldMatrix() { return UNITY_MATRIX_I_V; }
float4x4 GetWorldToHClipMatrix() { return UNITY_MATRIX_VP; }
float4x4 GetViewToHClipMatrix() { return UNITY_MATRIX_P; }
float GetOddNegativeScale() { return unity_WorldTransformParams.w; }
float3 GetAbsolutePositionWS(float3 position) { return position; }
float3 GetCameraRelativePositionWS(float3 position) { return position; }

float3 TransformObjectToWorld(float3 position) { return mul(unity_ObjectToWorld, float4(position, 1)); }
float3 TransformWorldToObject(float3 position) { return mul(unity_WorldToObject, float4(position, 1)); }
float3 TransformWorldToView(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1)); }
float3 TransformViewToWorld(float3 position) { return mul(UNITY_MATRIX_I_V, float4(position, 1)); }
float4 TransformWorldToHClip(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1)); }
float4 TransformWViewToHClip(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
// By way of the world, so that passes which take either way agree on the depth.
float4 TransformObjectToHClip(float3 position) { return TransformWorldToHClip(TransformObjectToWorld(position)); }

#define FESCUE_TURNS(name, usually, turned) \
    float3 name(float3 way, bool normalises = usually) { way = turned; return normalises ? SafeNormalize(way) : way; }
FESCUE_TURNS(TransformObjectToWorldDir, true, mul((float3x3)unity_ObjectToWorld, way))
FESCUE_TURNS(TransformWorldToObjectDir, true, mul((float3x3)unity_WorldToObject, way))
FESCUE_TURNS(TransformObjectToWorldNormal, true, mul(way, (float3x3)unity_WorldToObject))
FESCUE_TURNS(TransformWorldToObjectNormal, true, mul(way, (float3x3)unity_ObjectToWorld))
FESCUE_TURNS(TransformWorldToViewDir, false, mul((float3x3)UNITY_MATRIX_V, way))
FESCUE_TURNS(TransformViewToWorldDir, false, mul((float3x3)UNITY_MATRIX_I_V, way))
FESCUE_TURNS(TransformWorldToHClipDir, false, mul((float3x3)UNITY_MATRIX_VP, way))
#define TransformWorldToViewNormal TransformWorldToViewDir
#define TransformViewToWorldNormal TransformViewToWorldDir

// A frame's rows are the tangent, the bitangent and the normal.
float3x3 CreateTangentToWorld(float3 normal, float3 tangent, float side) {
    return float3x3(tangent, cross(normal, tangent) * side * GetOddNegativeScale(), normal);
}
float3 TransformTangentToWorld(float3 way, float3x3 frame, bool normalises = false) {
    return normalises ? SafeNormalize(mul(way, frame)) : mul(way, frame);
}
float3 TransformWorldToTangent(float3 way, float3x3 frame, bool normalises = true) {
    way = mul(way, fescue_inverse(frame));
    return normalises ? SafeNormalize(way) : way;
}
float3 TransformWorldToTangentDir(float3 way, float3x3 frame, bool normalises = false) {
    return normalises ? SafeNormalize(mul(frame, way)) : mul(frame, way);
}
#define TransformTangentToWorldDir TransformTangentToWorld
float3 TransformTangentToObject(float3 way, float3x3 frame) { return TransformWorldToObjectNormal(mul(way, frame)); }
float3 TransformObjectToTangent(float3 way, float3x3 frame) {
    return TransformWorldToTangent(TransformObjectToWorldNormal(way), frame);
}

float4 ComputeScreenPos(float4 position) { return float4((position.xy + position.w) / 2, position.zw); }

VertexPositionInputs GetVertexPositionInputs(float3 position) {
    float3 inWorld = TransformObjectToWorld(position);
    float4 inClip = TransformWorldToHClip(inWorld);
    VertexPositionInputs all = { inWorld, TransformWorldToView(inWorld), inClip, ComputeScreenPos(inClip) };
    return all;
}

VertexNormalInputs GetVertexNormalInputs(float3 normal) {
    VertexNormalInputs all = { float3(1, 0, 0), float3(0, 1, 0), TransformObjectToWorldNormal(normal) };
    return all;
}

VertexNormalInputs GetVertexNormalInputs(float3 normal, float4 tangent) {
    float3x3 frame =
        CreateTangentToWorld(TransformObjectToWorldNormal(normal), TransformObjectToWorldDir(tangent.xyz), tangent.w);
    VertexNormalInputs all = { frame[0], frame[1], frame[2] };
    return all;
}

bool IsPerspectiveProjection() { return true; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetCurrentViewPosition() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -UNITY_MATRIX_V[2].xyz; }
float3 GetWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 GetWorldSpaceNormalizeViewDir(float3 position) { return normalize(_WorldSpaceCameraPos - position); }
float3 GetObjectSpaceNormalizeViewDir(float3 position) {
    return normalize(TransformWorldToObject(_WorldSpaceCameraPos) - position);
}
float4 GetScaledScreenParams() { return _ScreenParams; }
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / fescue_Resolution; }
float LinearDepthToEyeDepth(float depth) { return lerp(fescue_Clip.x, fescue_Clip.y, depth); }
float3 NormalizeNormalPerVertex(float3 normal) { return normalize(normal); }
float3 NormalizeNormalPerPixel(float3 normal) { return normalize(normal); }
#define TransformScreenUV(...)
#define TransformNormalizedScreenUV(uv)
#define LODFadeCrossFade(pixel)
#define LODDitheringTransition(pixel, share)
#define ApplyDecalToSurfaceData(pixel, surface, data)
#define ApplyDecal(...)
#define ApplyDecalToBaseColorAndNormal(pixel, colour, normal)
#define ApplyDecalToBaseColor(pixel, colour)
#define IsOnlyAOLightingFeatureEnabled() false
#define IsLightingFeatureEnabled(feature) true
#define SetUpSpriteInstanceProperties()
#define UNITY_SKINNED_VERTEX_INPUTS
#define UNITY_SKINNED_VERTEX_COMPUTE(vertex)
#define UNITY_TEXTURE_STREAMING_DEBUG_VARS
#define UNITY_TEXTURE_STREAMING_DEBUG_VARS_FOR_TEX(name)
#define SETUP_DEBUG_TEXTURE_DATA(...)
float3 UnityFlipSprite(float3 position, float2 flip) { return float3(position.xy * flip, position.z); }

float AlphaDiscard(float alpha, float cutoff, float offset = 0) {
#ifdef _ALPHATEST_ON
    clip(alpha - cutoff + offset);
#endif
    return alpha;
}
float AlphaClip(float alpha, float cutoff) { clip(alpha - cutoff); return alpha; }
float OutputAlpha(float alpha, float isTransparent = 0) { return isTransparent == 1 ? alpha : 1; }
bool IsSurfaceTypeTransparent(float surface) { return surface == 1; }
bool IsSurfaceTypeOpaque(float surface) { return surface == 0; }
float3 AlphaModulate(float3 albedo, float alpha) {
#ifdef _ALPHAMODULATE_ON
    albedo = lerp(1, albedo, alpha);
#endif
    return albedo;
}
float3 AlphaPremultiply(float3 albedo, float alpha) {
#ifdef _ALPHAPREMULTIPLY_ON
    albedo *= alpha;
#endif
    return albedo;
}

float ComputeFogFactor(float depth) { return 0; }
float ComputeFogFactorZ0ToFar(float depth) { return 0; }
float ComputeFogIntensity(float factor) { return 0; }
float InitializeInputDataFog(float4 position, float factor) { return 0; }
float3 MixFog(float3 colour, float factor) { return colour; }
float3 MixFogColor(float3 colour, float3 fog, float factor) { return colour; }

// The camera's copies of the screen.
TEXTURE2D(_CameraDepthTexture); SAMPLER(sampler_CameraDepthTexture);
TEXTURE2D(_CameraOpaqueTexture); SAMPLER(sampler_CameraOpaqueTexture);
TEXTURE2D(_CameraNormalsTexture); SAMPLER(sampler_CameraNormalsTexture);
float4 _CameraDepthTexture_TexelSize, _CameraOpaqueTexture_TexelSize, _CameraNormalsTexture_TexelSize;
float SampleSceneDepth(float2 uv) { return _CameraDepthTexture.SampleLevel(sampler_CameraDepthTexture, uv, 0).r; }
float SampleSceneDepth(float2 uv, SamplerState state) { return _CameraDepthTexture.SampleLevel(state, uv, 0).r; }
float3 SampleSceneColor(float2 uv) { return _CameraOpaqueTexture.SampleLevel(sampler_CameraOpaqueTexture, uv, 0); }
float3 SampleSceneNormals(float2 uv) { return _CameraNormalsTexture.SampleLevel(sampler_CameraNormalsTexture, uv, 0); }
float LoadSceneDepth(uint2 pixel) { return LOAD_TEXTURE2D(_CameraDepthTexture, pixel).r; }
float3 LoadSceneColor(uint2 pixel) { return LOAD_TEXTURE2D(_CameraOpaqueTexture, pixel); }
float3 LoadSceneNormals(uint2 pixel) { return LOAD_TEXTURE2D(_CameraNormalsTexture, pixel); }
float3 ReconstructNormalDerivative(float2 pixel) { return LoadSceneNormals(pixel); }
#define ReconstructNormalTap3 ReconstructNormalDerivative
#define ReconstructNormalTap4 ReconstructNormalDerivative
#define ReconstructNormalTap5 ReconstructNormalDerivative
#define ReconstructNormalTap9 ReconstructNormalDerivative
#define SHADERGRAPH_OBJECT_POSITION UNITY_MATRIX_M._m03_m13_m23
#define SHADERGRAPH_SAMPLE_SCENE_DEPTH SampleSceneDepth
#define SHADERGRAPH_SAMPLE_SCENE_COLOR SampleSceneColor

#endif
