// The two stages of URP's Lit, Simple Lit and Unlit materials, for shaders that borrow them.
#ifndef UNIVERSAL_FORWARD_LIT_PASS_INCLUDED
#define UNIVERSAL_FORWARD_LIT_PASS_INCLUDED
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

struct Attributes {
    float4 positionOS : POSITION; float3 normalOS : NORMAL; float4 tangentOS : TANGENT; float2 texcoord : TEXCOORD0;
    float2 staticLightmapUV : TEXCOORD1; float2 dynamicLightmapUV : TEXCOORD2;
};
struct Varyings {
    float2 uv : TEXCOORD0; float3 positionWS : TEXCOORD1; float3 normalWS : TEXCOORD2; float4 tangentWS : TEXCOORD3;
    float fogFactor : TEXCOORD5; float3 vertexSH : TEXCOORD8; float4 positionCS : SV_POSITION;
};

Varyings LitPassVertex(Attributes mesh) {
    float3 position = TransformObjectToWorld(mesh.positionOS.xyz);
    Varyings corner = {
        TRANSFORM_TEX(mesh.texcoord, _BaseMap), position, TransformObjectToWorldNormal(mesh.normalOS),
        float4(TransformObjectToWorldDir(mesh.tangentOS.xyz), mesh.tangentOS.w * GetOddNegativeScale()),
        0, _fe_ambient(), TransformWorldToHClip(position)
    };
    return corner;
}

void InitializeInputData(Varyings pixel, float3 normal, out InputData data) {
    data = (InputData)0;
    data.positionWS = pixel.positionWS;
    float3 bitangent = cross(pixel.normalWS, pixel.tangentWS.xyz) * pixel.tangentWS.w;
    data.tangentToWorld = float3x3(pixel.tangentWS.xyz, bitangent, pixel.normalWS);
    data.normalWS = normalize(mul(normal, data.tangentToWorld));
    data.viewDirectionWS = GetWorldSpaceNormalizeViewDir(pixel.positionWS);
    data.bakedGI = pixel.vertexSH;
    data.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(pixel.positionCS.xy);
    data.shadowMask = 1;
}

float4 LitPassFragment(Varyings pixel) : SV_Target {
    SurfaceData surface;
    InputData data;
    InitializeStandardLitSurfaceData(pixel.uv, surface);
    InitializeInputData(pixel, surface.normalTS, data);
    return float4(UniversalFragmentPBR(data, surface).rgb, OutputAlpha(surface.alpha, _Surface));
}

Varyings LitPassVertexSimple(Attributes mesh) { return LitPassVertex(mesh); }
float4 LitPassFragmentSimple(Varyings pixel) : SV_Target {
    SurfaceData surface;
    InputData data;
    InitializeSimpleLitSurfaceData(pixel.uv, surface);
    InitializeInputData(pixel, surface.normalTS, data);
    return float4(UniversalFragmentBlinnPhong(data, surface).rgb, OutputAlpha(surface.alpha, _Surface));
}

Varyings UnlitPassVertex(Attributes mesh) { return LitPassVertex(mesh); }
float4 UnlitPassFragment(Varyings pixel) : SV_Target {
    float4 colour = _BaseMap.Sample(sampler_BaseMap, pixel.uv) * _BaseColor;
    return float4(AlphaModulate(colour.rgb, colour.a), OutputAlpha(AlphaDiscard(colour.a, _Cutoff), _Surface));
}

#endif
