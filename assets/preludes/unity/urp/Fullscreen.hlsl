// The vertex stage of screen effects before URP 14, which were drawn on a mesh.
#ifndef UNIVERSAL_FULLSCREEN_INCLUDED
#define UNIVERSAL_FULLSCREEN_INCLUDED
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

struct Attributes { float4 positionOS : POSITION; float2 uv : TEXCOORD0; };
struct Varyings { float4 positionCS : SV_POSITION; float2 uv : TEXCOORD0; };

Varyings FullscreenVert(Attributes mesh) {
    Varyings corner = { TransformObjectToHClip(mesh.positionOS.xyz), mesh.uv };
    return corner;
}
Varyings Vert(Attributes mesh) { return FullscreenVert(mesh); }
float GetLuminance(float3 light) { return Luminance(light); }

#endif
