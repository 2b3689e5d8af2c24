// Lights are directional and cast no shadows, so all of their light reaches every point.
#ifndef AUTOLIGHT_INCLUDED
#define AUTOLIGHT_INCLUDED

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#define SHADOW_COORDS(slot)
#define UNITY_SHADOW_COORDS(slot)
#define LIGHTING_COORDS(light, shadow)
#define UNITY_LIGHTING_COORDS(light, shadow)
#define DECLARE_LIGHT_COORDS(slot)
#define COMPUTE_LIGHT_COORDS(to)
#define TRANSFER_SHADOW(to)
#define UNITY_TRANSFER_SHADOW(to, uv)
#define UNITY_TRANSFER_LIGHTING(to, uv)
#define TRANSFER_VERTEX_TO_FRAGMENT(to)
#define SHADOW_ATTENUATION(from) 1.0
#define UNITY_SHADOW_ATTENUATION(from, position) 1.0
#define LIGHT_ATTENUATION(from) 1.0
#define UNITY_LIGHT_ATTENUATION(name, from, position) float name = 1.0;

#endif
