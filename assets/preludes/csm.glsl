// CustomShaderMaterial, over a MeshStandardMaterial. Its `main` calls the user's, which has become `csm_main`.
#include <common>
#define STANDARD
#define IS_MESHSTANDARDMATERIAL
varying vec3 _fe_viewNormal;
varying vec3 _fe_toEye;

#ifdef IS_VERTEX
uniform float size;
vec3 vNormal;
vec3 vViewPosition;
vec3 csm_Position;
vec4 csm_PositionRaw;
vec3 csm_Normal;
float csm_PointSize;

void _fe_begin() {
    csm_Position = position;
    csm_PositionRaw = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    csm_Normal = normal;
#ifdef _FE_POINTS
    csm_PointSize = size;
#endif
}

void _fe_end() {
    vec3 transformed = csm_Position, objectNormal = csm_Normal;
#include <defaultnormal_vertex>
#include <project_vertex>
    _fe_viewNormal = normalize(transformedNormal);
    _fe_toEye = -mvPosition.xyz;
#ifdef _FE_RAW
    gl_Position = csm_PositionRaw;
#endif
#ifdef _FE_POINTS
    gl_PointSize = csm_PointSize;
#endif
}
#else
#include <packing>
uniform vec3 diffuse;
uniform vec3 emissive;
uniform float opacity;
uniform float roughness;
uniform float metalness;
uniform mat4 _fe_modelView;
uniform vec3 _fe_toLight;
uniform vec3 _fe_lightColour;
uniform vec3 _fe_ambient;
vec3 vNormal = _fe_viewNormal;
vec3 vViewPosition = _fe_toEye;
vec4 csm_DiffuseColor;
vec4 csm_FragColor;
float csm_UnlitFac;
vec3 csm_Emissive;
float csm_Roughness;
float csm_Metalness;
float csm_AO;
vec3 csm_Bump;
vec3 csm_FragNormal;
// These can be set and probed, and change nothing.
float csm_Iridescence;
float csm_Clearcoat;
float csm_ClearcoatRoughness;
vec3 csm_ClearcoatNormal;
float csm_Transmission;
float csm_Thickness;
float csm_DepthAlpha;

void _fe_begin() {
    csm_DiffuseColor = csm_FragColor = vec4(diffuse, opacity);
    csm_Emissive = emissive;
    csm_Roughness = roughness;
    csm_Metalness = metalness;
    csm_FragNormal = normalize(vNormal) * (gl_FrontFacing ? 1.0 : -1.0);
    csm_DepthAlpha = 1.0;
#ifdef _FE_UNLIT
    csm_UnlitFac = 1.0;
#endif
}

// GGX with Smith's height-correlated masking, times pi, so that a light of 1 shows white as white.
float _fe_highlight(float rough, float lit, float seen, float aligned) {
    float squared = pow4(rough);
    float spread = squared / pow2(aligned * aligned * (squared - 1.0) + 1.0);
    float masking = lit * sqrt(mix(seen * seen, 1.0, squared)) + seen * sqrt(mix(lit * lit, 1.0, squared));
    return spread * 0.5 / max(masking, 0.000001);
}

void _fe_end() {
    vec3 facing = csm_FragNormal;
    if (csm_Bump != vec3(0.0)) {
        facing = normalize(facing - mat3(_fe_modelView) * (csm_Bump - dot(csm_Bump, facing) * facing));
    }
    vec3 toEye = normalize(_fe_toEye), between = normalize(toEye + _fe_toLight);
    float lit = saturate(dot(facing, _fe_toLight));
    vec3 base = csm_DiffuseColor.rgb;
    float glaze = F_Schlick(0.04, 1.0, saturate(dot(toEye, between)));
    vec3 matte = base * (1.0 - csm_Metalness) * (1.0 - glaze);
    vec3 mirrored = F_Schlick(mix(vec3(0.04), base, csm_Metalness), 1.0, saturate(dot(toEye, between)));
    mirrored *= _fe_highlight(
        clamp(csm_Roughness, 0.0525, 1.0), lit, saturate(dot(facing, toEye)), saturate(dot(facing, between)));
    vec3 light = (matte + mirrored) * _fe_lightColour * lit + base * _fe_ambient * (1.0 - csm_AO) + csm_Emissive;
    gl_FragColor = linearToOutputTexel(mix(vec4(light, csm_DiffuseColor.a), csm_FragColor, csm_UnlitFac));
}
#endif
