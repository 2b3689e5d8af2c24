// Fescue's own version of UnitySprites.cginc. The renderer neither tints nor flips.
#ifndef UNITY_SPRITES_INCLUDED
#define UNITY_SPRITES_INCLUDED
#include "UnityCG.cginc"

static const float4 _RendererColor = 1;
static const float2 _Flip = 1;
float4 _Color;
sampler2D _MainTex, _AlphaTex;
static const float _EnableExternalAlpha = 0;

struct appdata_t { float4 vertex : POSITION; float4 color : COLOR; float2 texcoord : TEXCOORD0; };
struct v2f { float4 vertex : SV_POSITION; float4 color : COLOR; float2 texcoord : TEXCOORD0; };

float4 UnityFlipSprite(float3 position, float2 flip) { return float4(position * float3(flip, 1), 1); }
float4 SampleSpriteTexture(float2 uv) { return tex2D(_MainTex, uv); }

v2f SpriteVert(appdata_t mesh) {
    v2f corner = { UnityObjectToClipPos(mesh.vertex), mesh.color * _Color, mesh.texcoord };
    return corner;
}

float4 SpriteFrag(v2f pixel) : SV_Target {
    float4 colour = SampleSpriteTexture(pixel.texcoord) * pixel.color;
    return float4(colour.rgb * colour.a, colour.a);
}

#endif
