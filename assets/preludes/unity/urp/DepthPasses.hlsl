// The stages of URP's passes for shadows, depth and normals, for shaders that have no other.
#ifndef FESCUE_DEPTH_PASSES_INCLUDED
#define FESCUE_DEPTH_PASSES_INCLUDED
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

struct Attributes { float4 positionOS : POSITION; float3 normalOS : NORMAL; float2 texcoord : TEXCOORD0; };
struct Varyings { float2 uv : TEXCOORD0; float3 normalWS : TEXCOORD1; float4 positionCS : SV_POSITION; };

float4 GetShadowPositionHClip(Attributes mesh) { return TransformObjectToHClip(mesh.positionOS.xyz); }
Varyings ShadowPassVertex(Attributes mesh) {
    Varyings corner = { mesh.texcoord, TransformObjectToWorldNormal(mesh.normalOS), GetShadowPositionHClip(mesh) };
    return corner;
}
Varyings DepthOnlyVertex(Attributes mesh) { return ShadowPassVertex(mesh); }
Varyings DepthNormalsVertex(Attributes mesh) { return ShadowPassVertex(mesh); }
float4 ShadowPassFragment(Varyings pixel) : SV_Target { return 0; }
float4 DepthOnlyFragment(Varyings pixel) : SV_Target { return pixel.positionCS.z; }
float4 DepthNormalsFragment(Varyings pixel) : SV_Target { return float4(normalize(pixel.normalWS), 0); }

#endif
