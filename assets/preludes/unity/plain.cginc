// A pass with no program of its own. Its fixed-function commands, if it has any, give the FESCUE_FIXED_ macros.
#pragma vertex plainVertex
#pragma fragment plainFragment
#include "UnityCG.cginc"
FESCUE_FIXED_UNIFORMS
float4 _LightColor0;

struct PlainPixel {
    float4 position : SV_POSITION; float4 primary : COLOR0; float3 highlight : COLOR1; float2 uv : TEXCOORD0;
};

PlainPixel plainVertex(appdata_full mesh) {
    float4 colour = 1, diffuse = 0, ambient = 0, specular = 0, emission = 0;
    float shininess = 0, isLit = 0, isSeparate = 0;
#ifdef FESCUE_FIXED_COLOUR
    colour = FESCUE_FIXED_COLOUR;
#endif
#ifdef FESCUE_FIXED_DIFFUSE
    diffuse = FESCUE_FIXED_DIFFUSE;
#endif
#ifdef FESCUE_FIXED_AMBIENT
    ambient = FESCUE_FIXED_AMBIENT;
#endif
#ifdef FESCUE_FIXED_SCATTERED
    ambient = diffuse = colour = FESCUE_FIXED_SCATTERED;
#endif
#ifdef FESCUE_FIXED_SPECULAR
    specular = FESCUE_FIXED_SPECULAR;
#endif
#ifdef FESCUE_FIXED_SHININESS
    shininess = FESCUE_FIXED_SHININESS;
#endif
#ifdef FESCUE_FIXED_EMISSION
    emission = FESCUE_FIXED_EMISSION;
#endif
#ifdef FESCUE_FIXED_SEPARATE
    isSeparate = FESCUE_FIXED_SEPARATE;
#endif
    PlainPixel corner = { UnityObjectToClipPos(mesh.vertex), saturate(colour), 0, mesh.texcoord.xy };
#ifdef FESCUE_FIXED_LIGHTING
    isLit = FESCUE_FIXED_LIGHTING;
    if (isLit) {
        // Lights count half, which is why such shaders say `double`.
        float3 normal = UnityObjectToWorldNormal(mesh.normal), light = _LightColor0.rgb / 2;
        float facing = saturate(dot(normal, _WorldSpaceLightPos0.xyz));
        float3 halfway = normalize(_WorldSpaceLightPos0.xyz + normalize(WorldSpaceViewDir(mesh.vertex)));
        float3 highlight = light * specular * (facing > 0) * pow(max(dot(normal, halfway), 1e-6), 128 * shininess);
        float3 lit = emission.rgb + ambient.rgb * fescue_Ambient / 2 + diffuse.rgb * light * facing;
        corner.primary = saturate(float4(lit + !isSeparate * highlight, diffuse.a));
        corner.highlight = isSeparate * highlight;
    }
#endif
    return corner;
}

float4 plainFragment(PlainPixel pixel) : SV_Target {
    float4 primary = pixel.primary, previous = primary, texel, constant;
    FESCUE_FIXED_COMBINE
#ifdef FESCUE_FIXED_KEEPS
    if (!(FESCUE_FIXED_KEEPS)) discard;
#endif
    return previous + float4(pixel.highlight, 0);
}
