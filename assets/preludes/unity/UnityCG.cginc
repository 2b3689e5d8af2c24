// Fescue's own version of the commonly used parts of UnityCG.cginc.
#ifndef UNITY_CG_INCLUDED
#define UNITY_CG_INCLUDED

#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI 6.28318530718
#define UNITY_FOUR_PI 12.56637061436
#define UNITY_HALF_PI 1.57079632679
#define UNITY_INV_PI 0.31830988618
#define UNITY_INV_TWO_PI 0.15915494309
#define UNITY_INV_FOUR_PI 0.07957747155
#define UNITY_INV_HALF_PI 0.63661977237
#ifdef LIGHTPROBE_SH
#define UNITY_SHOULD_SAMPLE_SH 1
#else
#define UNITY_SHOULD_SAMPLE_SH 0
#endif
static const float4 unity_ColorSpaceGrey = 0.5;
static const float4 unity_ColorSpaceDouble = 2;
static const float4 unity_ColorSpaceDielectricSpec = float4(0.2209, 0.2209, 0.2209, 0.7791);
static const float4 unity_ColorSpaceLuminance = float4(0.22, 0.707, 0.071, 0);

struct appdata_base {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_tan {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_full {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1;
    float4 texcoord2 : TEXCOORD2;
    float4 texcoord3 : TEXCOORD3;
    float4 color : COLOR;
};

struct appdata_img {
    float4 vertex : POSITION;
    float2 texcoord : TEXCOORD0;
};

struct v2f_img {
    float4 pos : SV_POSITION;
    float2 uv : TEXCOORD0;
};

v2f_img vert_img(appdata_img mesh) {
    v2f_img corner = { UnityObjectToClipPos(mesh.vertex), mesh.texcoord };
    return corner;
}

// Spaces.
float4 UnityWorldToClipPos(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1)); }
float4 UnityViewToClipPos(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
float3 UnityObjectToViewPos(float3 position) { return mul(UNITY_MATRIX_MV, float4(position, 1)); }
float3 UnityWorldToViewPos(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1)); }
float3 UnityObjectToWorldDir(float3 way) { return normalize(mul((float3x3)unity_ObjectToWorld, way)); }
float3 UnityWorldToObjectDir(float3 way) { return normalize(mul((float3x3)unity_WorldToObject, way)); }
float3 UnityObjectToWorldNormal(float3 normal) { return normalize(mul(normal, (float3x3)unity_WorldToObject)); }
float3 UnityWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 UnityWorldSpaceLightDir(float3 position) { return _WorldSpaceLightPos0; }
float3 WorldSpaceViewDir(float4 position) { return _WorldSpaceCameraPos - mul(unity_ObjectToWorld, position); }
float3 WorldSpaceLightDir(float4 position) { return _WorldSpaceLightPos0; }
float3 ObjSpaceViewDir(float4 position) { return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1)) - position; }
float3 ObjSpaceLightDir(float4 position) { return mul(unity_WorldToObject, _WorldSpaceLightPos0); }
float2 TransformViewToProjection(float2 way) { return mul((float2x2)UNITY_MATRIX_P, way); }
float3 TransformViewToProjection(float3 way) { return mul((float3x3)UNITY_MATRIX_P, way); }
float4 ComputeScreenPos(float4 position) { return float4((position.xy + position.w) / 2, position.zw); }
#define ComputeGrabScreenPos ComputeScreenPos
#define ComputeNonStereoScreenPos ComputeScreenPos
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define UnityStereoScreenSpaceUVAdjust(uv, tiling) ((uv).xy * (tiling).xy + (tiling).zw)
#define UnityStereoClamp(uv, tiling) (uv)
#define TRANSFORM_TEX(uv, name) (uv.xy * name##_ST.xy + name##_ST.zw)
#define TransformStereoScreenSpaceTex(uv, w) (uv)
#define TRANSFORM_UV(unit) v.texcoord.xy
float2 MultiplyUV(float4x4 by, float2 uv) { return mul(by, float4(uv, 0, 0)); }
#define SCALED_NORMAL v.normal
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = { v.tangent.xyz, binormal, v.normal }

float4 UnityPixelSnap(float4 position) {
    float2 pixels = _ScreenParams.xy / (2 * position.w);
    return float4(round(position.xy * pixels) / pixels, position.zw);
}

float2 ParallaxOffset(float sampled, float depth, float3 toEye) {
    float3 way = normalize(toEye);
    return (sampled - 0.5) * depth * way.xy / (way.z + 0.42);
}

// Depth.
float Linear01Depth(float depth) { return 1 / (depth * _ZBufferParams.x + _ZBufferParams.y); }
float LinearEyeDepth(float depth) { return 1 / (depth * _ZBufferParams.z + _ZBufferParams.w); }
#define DECODE_EYEDEPTH(depth) LinearEyeDepth(depth)
#define COMPUTE_EYEDEPTH(to) to = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define UNITY_TRANSFER_DEPTH(to)
#define UNITY_OUTPUT_DEPTH(from) return 0
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(depth) (depth)

// Colours, and numbers kept in them. A normal map is read as the image that it is.
float Luminance(float3 colour) { return dot(colour, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 colour) { return dot(colour, float3(0.2126729, 0.7151522, 0.072175)); }
bool IsGammaSpace() { return true; }
// Unity's usual conversions are quick ones: a cubic, and a curve with no straight part near black.
float3 GammaToLinearSpace(float3 c) { return 0.012522878 * c + 0.682171111 * c * c + 0.305306011 * c * c * c; }
float3 LinearToGammaSpace(float3 c) { return max(pow(max(c, 0), 1 / 2.4) * 1.055 - 0.055, 0); }
float GammaToLinearSpaceExact(float c) {
    return c <= 0.04045 ? c / 12.92 : c < 1 ? pow((c + 0.055) / 1.055, 2.4) : pow(c, 2.2);
}
float LinearToGammaSpaceExact(float c) {
    return c <= 0.0031308 ? max(c, 0) * 12.92 : c < 1 ? LinearToGammaSpace(c).x : pow(c, 1 / 2.2);
}
float3 DecodeHDR(float4 texel, float4 scale) { return texel.rgb * scale.x * lerp(1, texel.a, scale.w); }
float3 UnpackNormal(float4 texel) { return texel.xyz * 2 - 1; }
float3 UnpackNormalWithScale(float4 texel, float scale) {
    float2 slope = UnpackNormal(texel).xy * scale;
    return float3(slope, sqrt(saturate(1 - dot(slope, slope))));
}
float3 UnpackNormalDXT5nm(float4 texel) { return UnpackNormalWithScale(texel.agba, 1); }
float3 UnpackNormalmapRGorAG(float4 texel) { return UnpackNormalWithScale(texel * float4(texel.a, 1, 1, 1), 1); }
float3 DecodeLightmap(float4 texel) { return 2 * texel.rgb; }
float3 DecodeLightmapDoubleLDR(float4 texel, float4 scale = 2) { return scale.x * texel.rgb; }
float3 DecodeLightmapRGBM(float4 texel, float4 scale = 5) { return scale.x * texel.a * texel.rgb; }
#define DecodeRealtimeLightmap DecodeLightmap
#define DecodeDirectionalLightmap(colour, way, normal) (colour)
float UnpackHeightmap(float4 texel) { return texel.r; }
float4 PackHeightmap(float height) { return height; }
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }
float DecodeFloatRGBA(float4 digits) { return DecodeFloatRG(digits.xy) + DecodeFloatRG(digits.zw) / 65025; }
float4 EncodeFloatRGBA(float number) {
    float4 tails = frac(number * float4(1, 255, 65025, 16581375));
    return tails - tails.yzww / 255;
}
float2 EncodeFloatRG(float number) {
    float2 tails = frac(number * float2(1, 255));
    return tails - tails.y / 255;
}
float2 EncodeViewNormalStereo(float3 normal) { return 0.5 + normal.xy / (2 * 1.7777 * (normal.z + 1)); }
float4 EncodeDepthNormal(float depth, float3 normal) {
    return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth));
}
float3 DecodeViewNormalStereo(float4 texel) {
    float2 onPlane = (texel.xy * 2 - 1) * 1.7777;
    return float3(onPlane, 1) * 2 / (dot(onPlane, onPlane) + 1) - float3(0, 0, 1);
}
void DecodeDepthNormal(float4 texel, out float depth, out float3 normal) {
    depth = DecodeFloatRG(texel.zw);
    normal = DecodeViewNormalStereo(texel);
}

// Ambient light is even, and there are no point lights.
float3 SHEvalLinearL0L1(float4 normal) { return fescue_LinearAmbient * normal.w; }
float3 SHEvalLinearL2(float4 normal) { return 0; }
float3 ShadeSH9(float4 normal) { return LinearToGammaSpace(SHEvalLinearL0L1(normal)); }
#define ShadeSH12Order ShadeSH9
float3 ShadeVertexLightsFull(float4 position, float3 normal, int count, bool spots) {
    float3 inView = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, normal));
    float3 sum = fescue_Ambient;
    for (int light = 0; light < count; light++) {
        sum += unity_LightColor[light].rgb * saturate(dot(inView, unity_LightPosition[light].xyz));
    }
    return sum;
}
float3 ShadeVertexLights(float4 position, float3 normal) { return ShadeVertexLightsFull(position, normal, 4, false); }
#define Shade4PointLights(x, y, z, colour0, colour1, colour2, colour3, falloff, position, normal) float3(0, 0, 0)

// There is no fog, and nothing casts a shadow.
#define UNITY_FOG_COORDS(slot)
#define UNITY_TRANSFER_FOG(to, position)
#define UNITY_FOG_COORDS_PACKED(slot, type)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_TSPACE(to, position)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(to, position)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(to, position)
#define UNITY_EXTRACT_FOG(from)
#define UNITY_EXTRACT_FOG_FROM_TSPACE(from)
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(from)
#define UNITY_EXTRACT_FOG_FROM_EYE_VEC(from)
#define UNITY_DITHER_CROSSFADE_COORDS
#define UNITY_DITHER_CROSSFADE_COORDS_IDX(slot)
#define UNITY_TRANSFER_DITHER_CROSSFADE(to, position)
#define UNITY_TRANSFER_DITHER_CROSSFADE_HPOS(to, position)
#define UNITY_APPLY_FOG(depth, colour)
#define UNITY_APPLY_FOG_COLOR(depth, colour, fog)
#define UNITY_CALC_FOG_FACTOR(depth) float unityFogFactor = 1
#define UNITY_CALC_FOG_FACTOR_RAW UNITY_CALC_FOG_FACTOR
#define UNITY_APPLY_DITHER_CROSSFADE(pixel)
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER(to) to.pos = UnityObjectToClipPos(v.vertex);
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(to) TRANSFER_SHADOW_CASTER(to)
#define V2F_SHADOW_CASTER_NOPOS
#define TRANSFER_SHADOW_CASTER_NOPOS(to, position) position = UnityObjectToClipPos(v.vertex);
#define UnityEncodeCubeShadowDepth(depth) (depth)
#define SHADOW_CASTER_FRAGMENT(from) return 0;
float UnityComputeShadowFadeDistance(float3 position, float depth) { return depth; }
float UnityComputeShadowFade(float away) { return 0; }
float UnitySampleBakedOcclusion(float2 uv, float3 position) { return 1; }
float UnityMixRealtimeAndBakedShadows(float realtime, float baked, float fade) { return min(saturate(realtime + fade), baked); }
#define UnityApplyLinearShadowBias(position) (position)
#define UnityClipSpaceShadowCasterPos(position, normal) UnityObjectToClipPos(position)

#endif
