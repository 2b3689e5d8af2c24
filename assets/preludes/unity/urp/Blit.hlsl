// For effects over the whole screen: one triangle, and the picture so far.
#ifndef UNITY_CORE_BLIT_INCLUDED
#define UNITY_CORE_BLIT_INCLUDED
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

TEXTURE2D(_BlitTexture);
float4 _BlitTexture_TexelSize;
static float2 _BlitTextureSize = _BlitTexture_TexelSize.zw;
static const float4 _BlitScaleBias = float4(1, 1, 0, 0), _BlitScaleBiasRt = float4(1, 1, 0, 0);
static const float _BlitMipLevel = 0;

struct Attributes { uint vertexID : SV_VertexID; };
struct Varyings { float4 positionCS : SV_POSITION; float2 texcoord : TEXCOORD0; };

Varyings Vert(Attributes mesh) {
    Varyings corner = { GetFullScreenTriangleVertexPosition(mesh.vertexID), GetFullScreenTriangleTexCoord(mesh.vertexID) };
    return corner;
}

float4 FragBlit(Varyings pixel, SamplerState state) { return _BlitTexture.SampleLevel(state, pixel.texcoord, 0); }
float4 FragNearest(Varyings pixel) : SV_Target { return FragBlit(pixel, sampler_PointClamp); }
float4 FragBilinear(Varyings pixel) : SV_Target { return FragBlit(pixel, sampler_LinearClamp); }

#endif
