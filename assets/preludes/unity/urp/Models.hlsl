// The core library's less usual parts: models for hair, cloth and brushed metal, packing, geometry and tone mapping.
// It follows Common.hlsl.
#ifndef FESCUE_MODELS_INCLUDED
#define FESCUE_MODELS_INCLUDED

float3 ShiftTangent(float3 tangent, float3 normal, float shift) { return normalize(tangent + shift * normal); }
float3 D_KajiyaKay(float3 tangent, float3 halfway, float power) {
    float along = dot(tangent, halfway);
    return saturate(along + 1) * (power + 2) * INV_TWO_PI * PositivePow(saturate(1 - along * along), power / 2);
}
float D_Charlie(float aligned, float roughness) {
    return (2 + 1 / roughness) * INV_TWO_PI * PositivePow(1 - aligned * aligned, 0.5 / roughness);
}
float V_Ashikhmin(float facingLight, float facingEye) { return 0.25 / (facingLight + facingEye - facingLight * facingEye); }
float FabricLambertNoPI(float roughness) { return 1 - 0.5 * roughness; }
float FabricLambert(float roughness) { return INV_PI * FabricLambertNoPI(roughness); }
float D_GGXAniso(float alongT, float alongB, float aligned, float roughT, float roughB) {
    return INV_PI / (roughT * roughB * Sq(Length2(float3(alongT / roughT, alongB / roughB, aligned))));
}
float V_SmithJointGGXAniso(float eyeT, float eyeB, float facingEye, float lightT, float lightB, float facingLight,
                           float roughT, float roughB) {
    return 0.5 / (facingLight * length(float3(roughT * eyeT, roughB * eyeB, facingEye))
                  + facingEye * length(float3(roughT * lightT, roughB * lightB, facingLight)));
}
float ComputeWrappedDiffuseLighting(float facingLight, float wrap) { return saturate((facingLight + wrap) / Sq(1 + wrap)); }
float IorToFresnel0(float inside, float outside = 1) { return Sq((inside - outside) / (inside + outside)); }

// A direction, as a place on an octahedron that is unfolded into a square.
float2 fescue_Fold(float2 place) { return (1 - abs(place.yx)) * (place >= 0 ? 1 : -1); }
float2 PackNormalOctQuadEncode(float3 normal) {
    float2 place = normal.xy / max(dot(abs(normal), 1), 1e-6);
    return normal.z < 0 ? fescue_Fold(place) : place;
}
float3 UnpackNormalOctQuadEncode(float2 place) {
    float height = 1 - dot(abs(place), 1);
    return normalize(float3(height < 0 ? fescue_Fold(place) : place, height));
}
// The two halves side by side, each turned to fill a square.
float2 PackNormalOctRectEncode(float3 normal) {
    float2 place = normal.xy / max(dot(abs(normal), 1), 1e-6);
    return float2(CopySign(saturate(0.5 - 0.5 * place.x + 0.5 * place.y), normal.z), place.x + place.y);
}
float3 UnpackNormalOctRectEncode(float2 packed) {
    float x = 0.5 + 0.5 * packed.y - abs(packed.x), y = packed.y - x;
    return normalize(float3(x, y, CopySign(max(1 - abs(x) - abs(y), FLT_EPS), packed.x)));
}
float3 PackFloat2To888(float2 pair) {
    uint2 whole = pair * 4095.5;
    return float3(whole & 255u, (whole.x >> 8) + (whole.y >> 8) * 16u) / 255;
}
float2 Unpack888ToFloat2(float3 bytes) {
    uint3 whole = bytes * 255.5;
    return (whole.xy + 256u * uint2(whole.z & 15u, whole.z >> 4)) / 4095.0;
}
uint PackFloatToUInt(float share, uint offset, uint bits) { return uint(share * ((1u << bits) - 1u) + 0.5) << offset; }
float UnpackUIntToFloat(uint packed, uint offset, uint bits) {
    uint most = (1u << bits) - 1u;
    return float(packed >> offset & most) / most;
}
float4 UnpackFromR8G8B8A8(uint packed) { return (packed >> uint4(0, 8, 16, 24) & 255u) / 255.0; }
float UnpackHeightmap(float4 texel) { return texel.r; }

float4x4 Inverse(float4x4 of) { return fescue_inverse(of); }
float3 Rotate(float3 pivot, float3 position, float3 axis, float angle) {
    axis = normalize(axis);
    float3 middle = pivot + axis * dot(position - pivot, axis);
    return middle + (position - middle) * cos(angle) + cross(position - middle, axis) * sin(angle);
}
float3 ProjectPointOnPlane(float3 position, float3 onPlane, float3 normal) {
    return position - normal * dot(position - onPlane, normal);
}
float2 GetQuadTexCoord(uint vertex) { return float2(vertex >= 2, vertex == 1 || vertex == 2); }
float4 GetQuadVertexPosition(uint vertex, float depth = UNITY_NEAR_CLIP_VALUE) {
    return float4(vertex >= 2, vertex == 0 || vertex == 3, depth, 1);
}

float3 RGBToYCoCg(float3 c) {
    return float3(dot(c, float3(1, 2, 1)), dot(c, float3(2, 0, -2)), dot(c, float3(-1, 2, -1))) / 4 + float3(0, 128, 128) / 255;
}
float3 YCoCgToRGB(float3 c) {
    float2 chroma = c.yz - 128.0 / 255;
    return c.x + float3(chroma.x - chroma.y, chroma.y, -chroma.x - chroma.y);
}
float3 SoftLight(float3 base, float3 over) {
    return over < 0.5 ? lerp(base * base, base, 2 * over) : lerp(base, sqrt(base), 2 * over - 1);
}
float RotateHue(float hue, float low, float high) { return hue < low ? hue + high : hue > high ? hue - high : hue; }
float3 FastTonemap(float3 light) { return light / (1 + Max3(light.r, light.g, light.b)); }
float3 FastTonemapInvert(float3 colour) { return colour / (1 - Max3(colour.r, colour.g, colour.b)); }

#endif
