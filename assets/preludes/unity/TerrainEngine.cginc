// Fescue's own version of what Unity gives grass and trees. No terrain sets the wind, so they stand still.
#ifndef TERRAIN_ENGINE_INCLUDED
#define TERRAIN_ENGINE_INCLUDED
#include "UnityCG.cginc"

static const float4 _WavingTint = 0.5, _TreeInstanceColor = 1, _TreeInstanceScale = 1, _Wind = 0;
static const float _SquashAmount = 1;

struct appdata_tree {
    float4 vertex : POSITION; float4 tangent : TANGENT; float3 normal : NORMAL; float4 color : COLOR; float4 texcoord : TEXCOORD0;
};
struct appdata_tree_billboard {
    float4 vertex : POSITION; float4 color : COLOR; float4 texcoord : TEXCOORD0; float2 texcoord1 : TEXCOORD1;
};

float4 SmoothCurve(float4 x) { return x * x * (3 - 2 * x); }
float4 TriangleWave(float4 x) { return 2 * abs(x - round(x)); }
float4 SmoothTriangleWave(float4 x) { return SmoothCurve(TriangleWave(x)); }
float4 Squash(float4 position) { return position; }
float4 AnimateVertex(float4 position, float3 normal, float4 weights) { return position; }
void WavingGrassVert(inout appdata_full mesh) {}
void WavingGrassBillboardVert(inout appdata_full mesh) {}
void TerrainAnimateTree(inout float4 position, float bend) {}
void TerrainBillboardTree(inout float4 position, float2 offset, float height) {}
void ExpandBillboard(float4x4 view, inout float4 position, inout float3 normal, inout float4 tangent) {}

#endif
