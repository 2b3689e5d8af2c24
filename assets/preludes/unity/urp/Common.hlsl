// Fescue's own version of the commonly used parts of the render pipelines' core library: macros, sums and colours.
#ifndef UNITY_COMMON_INCLUDED
#define UNITY_COMMON_INCLUDED

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real2x3 float2x3
#define real3x2 float3x2
#define real3x3 float3x3
#define real3x4 float3x4
#define real4x3 float4x3
#define real4x4 float4x4

#define PI 3.14159265359
#define TWO_PI 6.28318530718
#define FOUR_PI 12.56637061436
#define HALF_PI 1.57079632679
#define INV_PI 0.31830988618
#define INV_TWO_PI 0.15915494309
#define INV_FOUR_PI 0.07957747155
#define INV_HALF_PI 0.63661977237
#define INV_SQRT2 0.70710678119
#define LOG2_E 1.44269504089
#define FLT_EPS 5.960464478e-8
#define FLT_MIN 1.175494351e-38
#define FLT_MAX 3.402823466e+38
#define FLT_INF asfloat(0x7F800000)
#define HALF_EPS 4.8828125e-4
#define HALF_MIN 6.103515625e-5
#define HALF_MIN_SQRT 0.0078125
#define HALF_MAX 65504.0
#define REAL_EPS FLT_EPS
#define REAL_MIN FLT_MIN
#define REAL_MAX FLT_MAX
#define UINT_MAX 0xFFFFFFFFu
#define INT_MAX 0x7FFFFFFF

#define UNITY_RAW_FAR_CLIP_VALUE (1.0)
#define UNITY_UNROLLX(count)
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(side, front, back) ((side) ? (front) : (back))
#define VERTEXID_SEMANTIC SV_VertexID
#define INSTANCEID_SEMANTIC SV_InstanceID
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define TRANSFORM_TEX(uv, name) ((uv).xy * name##_ST.xy + name##_ST.zw)
#define GET_TEXELSIZE_NAME(name) (name##_TexelSize)

#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_ARRAY(name) Texture2DArray name
#define TEXTURE3D(name) Texture3D name
#define TEXTURECUBE(name) TextureCube name
#define TEXTURE2D_FLOAT TEXTURE2D
#define TEXTURE2D_HALF TEXTURE2D
#define TEXTURE2D_SHADOW TEXTURE2D
#define TEXTURE2D_ARRAY_FLOAT TEXTURE2D_ARRAY
#define TEXTURE2D_ARRAY_HALF TEXTURE2D_ARRAY
#define TEXTURE3D_FLOAT TEXTURE3D
#define TEXTURE3D_HALF TEXTURE3D
#define TEXTURECUBE_FLOAT TEXTURECUBE
#define TEXTURECUBE_HALF TEXTURECUBE
#define SAMPLER(name) SamplerState name
#define SAMPLER_CMP SAMPLER
#define TEXTURE2D_PARAM(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_ARRAY_PARAM(name, state) Texture2DArray name, SamplerState state
#define TEXTURE3D_PARAM(name, state) Texture3D name, SamplerState state
#define TEXTURECUBE_PARAM(name, state) TextureCube name, SamplerState state
#define TEXTURE2D_SHADOW_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_ARGS(name, state) name, state
#define TEXTURE2D_ARRAY_ARGS TEXTURE2D_ARGS
#define TEXTURE3D_ARGS TEXTURE2D_ARGS
#define TEXTURECUBE_ARGS TEXTURE2D_ARGS
#define TEXTURE2D_SHADOW_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D(name, state, uv) name.Sample(state, uv)
#define SAMPLE_TEXTURE2D_LOD(name, state, uv, level) name.SampleLevel(state, uv, level)
#define SAMPLE_TEXTURE2D_BIAS(name, state, uv, bias) name.SampleBias(state, uv, bias)
#define SAMPLE_TEXTURE2D_GRAD(name, state, uv, dx, dy) name.SampleGrad(state, uv, dx, dy)
#define SAMPLE_TEXTURE2D_ARRAY(name, state, uv, layer) name.Sample(state, float3(uv, layer))
#define SAMPLE_TEXTURE2D_ARRAY_LOD(name, state, uv, layer, level) name.SampleLevel(state, float3(uv, layer), level)
#define SAMPLE_TEXTURE2D_ARRAY_BIAS(name, state, uv, layer, bias) name.SampleBias(state, float3(uv, layer), bias)
#define SAMPLE_TEXTURE2D_ARRAY_GRAD(name, state, uv, layer, dx, dy) name.SampleGrad(state, float3(uv, layer), dx, dy)
#define SAMPLE_TEXTURE2D_SHADOW(name, state, place) 1.0
#define SAMPLE_TEXTURE3D SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE3D_LOD SAMPLE_TEXTURE2D_LOD
#define SAMPLE_TEXTURECUBE SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURECUBE_LOD SAMPLE_TEXTURE2D_LOD
#define SAMPLE_TEXTURECUBE_BIAS SAMPLE_TEXTURE2D_BIAS
#define LOAD_TEXTURE2D(name, texel) name.Load(int3((texel).xy, 0))
#define LOAD_TEXTURE2D_LOD(name, texel, level) name.Load(int3((texel).xy, level))
#define LOAD_TEXTURE2D_ARRAY(name, texel, layer) name.Load(int4((texel).xy, layer, 0))
#define LOAD_TEXTURE3D(name, texel) name.Load(int4((texel).xyz, 0))
#define LOAD_TEXTURE2D_ARRAY_LOD(name, texel, layer, level) name.Load(int4((texel).xy, layer, level))
#define LOAD_TEXTURE3D_LOD(name, texel, level) name.Load(int4((texel).xyz, level))
#define PLATFORM_SAMPLE_TEXTURE2D SAMPLE_TEXTURE2D
#define PLATFORM_SAMPLE_TEXTURE2D_LOD SAMPLE_TEXTURE2D_LOD
#define DYNAMIC_SCALING_APPLY_SCALEBIAS(uv) (uv)
#define DYNAMIC_SCALING_REMOVE_SCALEBIAS(uv) (uv)
#define GATHER_TEXTURE2D(name, state, uv) name.Gather(state, uv)
#define GATHER_RED_TEXTURE2D GATHER_TEXTURE2D
#define GATHER_GREEN_TEXTURE2D(name, state, uv) name.GatherGreen(state, uv)
#define GATHER_BLUE_TEXTURE2D(name, state, uv) name.GatherBlue(state, uv)
#define GATHER_ALPHA_TEXTURE2D(name, state, uv) name.GatherAlpha(state, uv)
#undef SAMPLE_DEPTH_TEXTURE
#undef SAMPLE_DEPTH_TEXTURE_LOD
#define SAMPLE_DEPTH_TEXTURE(name, state, uv) name.Sample(state, uv).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, state, uv, level) name.SampleLevel(state, uv, level).r
// There is one eye.
#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD
#define GATHER_TEXTURE2D_X GATHER_TEXTURE2D
#define GATHER_RED_TEXTURE2D_X GATHER_TEXTURE2D
#define GATHER_GREEN_TEXTURE2D_X GATHER_GREEN_TEXTURE2D
#define GATHER_BLUE_TEXTURE2D_X GATHER_BLUE_TEXTURE2D
#define GATHER_ALPHA_TEXTURE2D_X GATHER_ALPHA_TEXTURE2D
SamplerState sampler_PointClamp, sampler_LinearClamp, sampler_TrilinearClamp;
SamplerState sampler_PointRepeat, sampler_LinearRepeat, sampler_TrilinearRepeat;

#define FESCUE_SUMS(T) \
    T Sq(T x) { return x * x; } \
    T Min3(T a, T b, T c) { return min(a, min(b, c)); } \
    T Max3(T a, T b, T c) { return max(a, max(b, c)); } \
    T Avg3(T a, T b, T c) { return (a + b + c) / 3; } \
    T PositivePow(T base, T power) { return pow(abs(base), power); } \
    T SafePositivePow(T base, T power) { return pow(max(abs(base), FLT_EPS), power); } \
    T SafeSqrt(T x) { return sqrt(max(x, 0)); } \
    T Remap(T from, T to, T low, T high, T x) { return lerp(low, high, (x - from) / (to - from)); } \
    void Swap(inout T a, inout T b) { T kept = a; a = b; b = kept; }
FESCUE_SUMS(float)
FESCUE_SUMS(float2)
FESCUE_SUMS(float3)
FESCUE_SUMS(float4)
#define IsNaN isnan
#define IsInf isinf
#define IsFinite isfinite
#define AnyIsNaN(x) any(isnan(x))
#define AnyIsInf(x) any(isinf(x))
#define FastACos acos
#define FastACosPos acos
#define FastASin asin
#define FastATan atan
#define FastAtan2 atan2
#define DegToRad radians
#define RadToDeg degrees
float Pow4(float x) { return Sq(Sq(x)); }
float FastSign(float x) { return x < 0 ? -1 : 1; }
float CopySign(float size, float like) { return abs(size) * FastSign(like); }
float Length2(float3 way) { return dot(way, way); }
float SafeDiv(float above, float below) { return above == below ? 1 : above / below; }
float SinFromCos(float cosine) { return sqrt(saturate(1 - cosine * cosine)); }
float Smoothstep01(float x) { return x * x * (3 - 2 * x); }
float Smootherstep01(float x) { return x * x * x * (10 + x * (6 * x - 15)); }
float Smootherstep(float low, float high, float x) { return Smootherstep01(saturate((x - low) / (high - low))); }
float RangeRemap(float low, float high, float x) { return saturate((x - low) / (high - low)); }
float Remap01(float x, float scale, float start) { return saturate(x * scale - start); }
float Remap10(float x, float scale, float end) { return saturate(end - x * scale); }
float LerpWhiteTo(float to, float amount) { return lerp(1, to, amount); }
float3 LerpWhiteTo(float3 to, float amount) { return lerp(1, to, amount); }
float3 SafeNormalize(float3 way) { return way * rsqrt(max(dot(way, way), FLT_MIN)); }
float3 Orthonormalize(float3 tangent, float3 normal) { return normalize(tangent - normal * dot(tangent, normal)); }
float InterleavedGradientNoise(float2 pixel, int frame) {
    return frac(52.9829189 * frac(dot(pixel + frame * float2(2.083, 4.867), float2(0.06711056, 0.00583715))));
}
float Hash(uint seed) {
    for (int round = 0; round < 3; round++) seed = (seed ^ (round == 0 ? 2747636419u : seed >> 16)) * 2654435769u;
    return seed / 4294967296.0;
}
// Bob Jenkins's one-at-a-time hash, for one word.
uint JenkinsHash(uint seed) {
    seed *= 1025u;
    seed = (seed ^ seed >> 6) * 9u;
    return (seed ^ seed >> 11) * 32769u;
}
uint JenkinsHash(uint2 seed) { return JenkinsHash(seed.x ^ JenkinsHash(seed.y)); }
uint JenkinsHash(uint3 seed) { return JenkinsHash(seed.x ^ JenkinsHash(seed.yz)); }
#define GenerateHashedRandomFloat(seed) (JenkinsHash(seed) % 8388608u / 8388608.0)

// Depth, and the way back from it.
float Linear01Depth(float depth, float4 planes) { return 1 / (depth * planes.x + planes.y); }
float LinearEyeDepth(float depth, float4 planes) { return 1 / (depth * planes.z + planes.w); }
float LinearEyeDepth(float3 position, float4x4 view) { return abs(mul(view, float4(position, 1)).z); }
float4 ComputeClipSpacePosition(float2 uv, float depth) { return float4(uv * 2 - 1, depth, 1); }
float4 ComputeClipSpacePosition(float3 position, float4x4 toClip) { return mul(toClip, float4(position, 1)); }
float3 ComputeWorldSpacePosition(float4 inClip, float4x4 fromClip) {
    float4 position = mul(fromClip, inClip);
    return position.xyz / position.w;
}
float3 ComputeWorldSpacePosition(float2 uv, float depth, float4x4 fromClip) {
    return ComputeWorldSpacePosition(ComputeClipSpacePosition(uv, depth), fromClip);
}
float3 ComputeViewSpacePosition(float2 uv, float depth, float4x4 fromClip) {
    return ComputeWorldSpacePosition(uv, depth, fromClip) * float3(1, 1, -1);
}
float3 ComputeNormalizedDeviceCoordinatesWithZ(float3 position, float4x4 toClip = fescue_Identity) {
    float4 inClip = ComputeClipSpacePosition(position, toClip);
    return inClip.xyz / inClip.w * float3(0.5, 0.5, 1) + float3(0.5, 0.5, 0);
}
float2 ComputeNormalizedDeviceCoordinates(float3 position, float4x4 toClip = fescue_Identity) {
    return ComputeNormalizedDeviceCoordinatesWithZ(position, toClip);
}

float2 GetFullScreenTriangleTexCoord(uint vertex) { return float2(vertex == 1, vertex == 2) * 2; }
float4 GetFullScreenTriangleVertexPosition(uint vertex, float depth = UNITY_NEAR_CLIP_VALUE) {
    return ComputeClipSpacePosition(GetFullScreenTriangleTexCoord(vertex), depth);
}

// Normals. A normal map is read as the image that it is.
float3 UnpackNormalRGB(float4 texel, float scale = 1) { return (texel.xyz * 2 - 1) * float3(scale, scale, 1); }
float3 UnpackNormalAG(float4 texel, float scale = 1) {
    float2 slope = texel.ag * 2 - 1;
    return float3(slope * scale, sqrt(max(1 - dot(slope, slope), 1e-16)));
}
float3 UnpackNormalmapRGorAG(float4 texel, float scale = 1) { return UnpackNormalAG(texel.rgbr * texel.a, scale); }
float3 UnpackNormal(float4 texel) { return UnpackNormalRGB(texel); }
float3 UnpackNormalScale(float4 texel, float scale) { return UnpackNormalRGB(texel, scale); }
#define UnpackNormalRGBNoScale UnpackNormal
#define UnpackNormalMapRGorAG UnpackNormalmapRGorAG
float3 BlendNormal(float3 a, float3 b) { return normalize(float3(a.xy * b.z + b.xy * a.z, a.z * b.z)); }
float3 BlendNormalRNM(float3 base, float3 detail) {
    base.z += 1;
    detail.xy = -detail.xy;
    return base * dot(base, detail) / base.z - detail;
}
float3 BlendNormalWorldspaceRNM(float3 detail, float3 base, float3 flat) {
    float3 sum = flat + base;
    return reflect(reflect(detail, flat), sum * rsqrt(dot(sum, sum)));
}
float2 ParallaxOffset1Step(float height, float depth, float3 toEye) {
    float3 way = normalize(toEye);
    return (height - 0.5) * depth * way.xy / (way.z + 0.42);
}
float2 ParallaxMapping(Texture2D heights, SamplerState state, float3 toEye, float depth, float2 uv) {
    return ParallaxOffset1Step(heights.Sample(state, uv).g, depth, toEye);
}
float3 GetViewDirectionTangentSpace(float4 tangent, float3 normal, float3 toEye) {
    float3 bitangent = sign(tangent.w) * cross(normal, tangent.xyz);
    return mul(float3x3(tangent.xyz, bitangent, normal), toEye) / length(normal);
}

// Colours.
float3 SRGBToLinear(float3 colour) { return _fe_to_linear(colour); }
float4 SRGBToLinear(float4 colour) { return float4(_fe_to_linear(colour.rgb), colour.a); }
float SRGBToLinear(float colour) { return _fe_to_linear(colour); }
float3 LinearToSRGB(float3 light) { return _fe_to_srgb(light); }
float4 LinearToSRGB(float4 light) { return float4(_fe_to_srgb(light.rgb), light.a); }
float LinearToSRGB(float light) { return _fe_to_srgb(light); }
#define FastSRGBToLinear SRGBToLinear
#define FastLinearToSRGB LinearToSRGB
#define FESCUE_POWER_CURVE(name, power) \
    float name(float c) { return PositivePow(c, power); } \
    float3 name(float3 c) { return PositivePow(c, power); } \
    float4 name(float4 c) { return float4(PositivePow(c.rgb, power), c.a); }
FESCUE_POWER_CURVE(Gamma22ToLinear, 2.2)
FESCUE_POWER_CURVE(LinearToGamma22, 1 / 2.2)
FESCUE_POWER_CURVE(Gamma20ToLinear, 2.0)
FESCUE_POWER_CURVE(LinearToGamma20, 0.5)
float Luminance(float3 light) { return dot(light, float3(0.2126729, 0.7151522, 0.072175)); }
float3 Desaturate(float3 colour, float kept) { return lerp(Avg3(colour.r, colour.g, colour.b), colour, kept); }
float3 HsvToRgb(float3 hsv) {
    return hsv.z * lerp(1, saturate(abs(6 * frac(hsv.x + float3(3, 2, 1) / 3) - 3) - 1), hsv.y);
}
float3 RgbToHsv(float3 c) {
    float most = Max3(c.r, c.g, c.b), range = most - Min3(c.r, c.g, c.b);
    float3 sixths = (c.gbr - c.brg) / max(range, 1e-9) + float3(0, 2, 4);
    return float3(frac((most == c.r ? sixths.r : most == c.g ? sixths.g : sixths.b) / 6), range / max(most, 1e-9), most);
}
static const float kRGBMRange = 8;
float3 DecodeRGBM(float4 texel) { return texel.rgb * texel.a * kRGBMRange; }
float3 DecodeHDREnvironment(float4 texel, float4 scale) {
    return texel.rgb * scale.x * PositivePow(lerp(1, texel.a, scale.w), scale.y);
}

// Materials.
float PerceptualRoughnessToRoughness(float perceptual) { return perceptual * perceptual; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float PerceptualSmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToPerceptualSmoothness(float perceptual) { return 1 - perceptual; }
float PerceptualSmoothnessToRoughness(float smoothness) { return Sq(1 - smoothness); }
float RoughnessToPerceptualSmoothness(float roughness) { return 1 - sqrt(roughness); }
float ClampRoughnessForAnalyticalLights(float roughness) { return max(roughness, 1.0 / 1024); }
float ClampNdotV(float facingEye) { return max(facingEye, 1e-4); }
float3 ComputeDiffuseColor(float3 albedo, float metallic) { return albedo * (1 - metallic); }
float3 ConvertF0ForAirInterfaceToF0ForClearCoat15(float3 headOn) {
    return Sq((5 * sqrt(headOn) - 1) / (5 - sqrt(headOn)));
}
float3 ComputeFresnel0(float3 albedo, float metallic, float dielectric) { return lerp(dielectric, albedo, metallic); }
#define CLEAR_COAT_F0 0.04
#define DEFAULT_SPECULAR_VALUE 0.04
float PerceptualRoughnessToMipmapLevel(float perceptual, uint levels = UNITY_SPECCUBE_LOD_STEPS) {
    return perceptual * (1.7 - 0.7 * perceptual) * levels;
}
float F_Schlick(float headOn, float grazing, float cosine) { return lerp(headOn, grazing, _fe_schlick(cosine)); }
float3 F_Schlick(float3 headOn, float grazing, float cosine) { return lerp(headOn, grazing, _fe_schlick(cosine)); }
float F_Schlick(float headOn, float cosine) { return F_Schlick(headOn, 1.0, cosine); }
float3 F_Schlick(float3 headOn, float cosine) { return F_Schlick(headOn, 1.0, cosine); }
float D_GGX(float aligned, float roughness) { return _fe_ggx(aligned, roughness); }
float D_GGXNoPI(float aligned, float roughness) { return PI * _fe_ggx(aligned, roughness); }
float V_SmithJointGGXApprox(float facingLight, float facingEye, float roughness) {
    return _fe_smith(facingLight, facingEye, roughness);
}
float V_SmithJointGGX(float facingLight, float facingEye, float roughness) {
    float2 cosines = float2(facingLight, facingEye);
    return 0.5 / max(dot(cosines.yx, sqrt(lerp(Sq(cosines), 1, Sq(roughness)))), FLT_MIN);
}
float DV_SmithJointGGX(float aligned, float facingLight, float facingEye, float roughness) {
    return D_GGX(aligned, roughness) * V_SmithJointGGX(facingLight, facingEye, roughness);
}
float Lambert() { return INV_PI; }
float DisneyDiffuseNoPI(float facingEye, float facingLight, float lightToEye, float perceptual) {
    return _fe_burley(facingLight, facingEye, sqrt(0.5 + 0.5 * lightToEye), perceptual) / 1.03571;
}
float DisneyDiffuse(float facingEye, float facingLight, float lightToEye, float perceptual) {
    return INV_PI * DisneyDiffuseNoPI(facingEye, facingLight, lightToEye, perceptual);
}

#endif
