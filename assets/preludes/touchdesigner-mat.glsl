// One camera and one point light, with no shadows, fog, skinning or picking.
#define TD_NUM_LIGHTS 1
#define TD_NUM_ENV_LIGHTS 0
#define TD_NUM_CAMERAS 1
uniform mat4 _fe_model;
uniform mat4 _fe_view;
uniform mat4 _fe_projection;
uniform vec2 _fe_clip;
uniform vec3 _fe_light_position;
uniform vec3 _fe_light_colour;
uniform vec3 _fe_ambient;
uniform int uTDNumInstances;
const int uTDInstanceIDOffset = 0;

struct TDMatrix {
    mat4 world, worldInverse, cam, camInverse, proj, projInverse;
    mat4 worldCam, worldCamInverse, camProj, camProjInverse, worldCamProj, worldCamProjInverse;
    mat3 worldForNormals, camForNormals, worldCamForNormals;
};
mat3 _fe_for_normals(mat4 matrix) { return transpose(inverse(mat3(matrix))); }
TDMatrix _fe_matrices(mat4 m, mat4 v, mat4 p) {
    return TDMatrix(m, inverse(m), v, inverse(v), p, inverse(p), v * m, inverse(v * m), p * v, inverse(p * v),
        p * v * m, inverse(p * v * m), _fe_for_normals(m), mat3(v), _fe_for_normals(v * m));
}
TDMatrix uTDMats[1] = TDMatrix[1](_fe_matrices(_fe_model, _fe_view, _fe_projection));
#define uTDMat uTDMats[0]
struct TDGeneral { vec4 ambientColor, viewport; };
TDGeneral uTDGeneral = TDGeneral(vec4(_fe_ambient, 1.0), vec4(0.0, 0.0, 1.0 / _fe_resolution));
struct TDCameraInfo { vec4 nearFar, fog, fogColor; int renderTOPCameraIndex; };
TDCameraInfo uTDCamInfos[1] = TDCameraInfo[1](
    TDCameraInfo(vec4(_fe_clip, _fe_clip.y - _fe_clip.x, 1.0 / (_fe_clip.y - _fe_clip.x)), vec4(0.0), vec4(0.0), 0));
struct TDLight {
    vec4 position;
    vec3 direction, diffuse;
    vec4 nearFar, lightSize, misc, coneLookupScaleBias, attenScaleBiasRoll, shadowMapRes;
    mat4 shadowMapMatrix, shadowMapCamMatrix, projMapMatrix;
};
TDLight uTDLights[1] = TDLight[1](TDLight(vec4(_fe_light_position, 1.0), -normalize(_fe_light_position), _fe_light_colour,
    uTDCamInfos[0].nearFar, vec4(1.0), vec4(0.0), vec4(0.0), vec4(0.0), vec4(1.0), mat4(1.0), mat4(1.0), mat4(1.0)));
struct TDEnvLight { vec3 color; mat3 rotate; };
TDEnvLight uTDEnvLights[1] = TDEnvLight[1](TDEnvLight(vec3(0.0), mat3(1.0)));

struct TDPhongResult { vec3 diffuse, specular, specular2; float shadowStrength; };
TDPhongResult TDLighting(int light, vec3 at, vec3 normal, float shadow, vec3 shade, vec3 to_eye, float power,
                         float power2) {
    vec3 to_light = normalize(_fe_light_position - at);
    float facing = max(dot(normal, to_light), 0.0), aligned = max(dot(normal, normalize(to_light + to_eye)), 1e-6);
    vec3 lit = _fe_light_colour * sign(facing);
    return TDPhongResult(lit * facing, lit * pow(aligned, power), lit * pow(aligned, power2), 0.0);
}
void TDLighting(out vec3 diffuse, out vec3 specular, out vec3 specular2, int light, vec3 at, vec3 normal,
                float shadow, vec3 shade, vec3 to_eye, float power, float power2) {
    TDPhongResult result = TDLighting(light, at, normal, shadow, shade, to_eye, power, power2);
    diffuse = result.diffuse, specular = result.specular, specular2 = result.specular2;
}
void TDLighting(out vec3 diffuse, out vec3 specular, out vec3 specular2, int light, vec3 at, vec3 normal,
                vec3 to_eye, float power, float power2) {
    TDLighting(diffuse, specular, specular2, light, at, normal, 0.0, vec3(0.0), to_eye, power, power2);
}
void TDLighting(out vec3 diffuse, out vec3 specular, int light, vec3 at, vec3 normal, float shadow, vec3 shade,
                vec3 to_eye, float power) {
    vec3 unused;
    TDLighting(diffuse, specular, unused, light, at, normal, to_eye, power, 1.0);
}
void TDLighting(out vec3 diffuse, out vec3 specular, int light, vec3 at, vec3 normal, vec3 to_eye, float power) {
    TDLighting(diffuse, specular, light, at, normal, 0.0, vec3(0.0), to_eye, power);
}
void TDLighting(out vec3 diffuse, int light, vec3 at, vec3 normal, float shadow, vec3 shade) {
    diffuse = TDLighting(light, at, normal, shadow, shade, normal, 1.0, 1.0).diffuse;
}
void TDLighting(out vec3 diffuse, int light, vec3 at, vec3 normal) {
    TDLighting(diffuse, light, at, normal, 0.0, vec3(0.0));
}

// The Phong highlight whose width matches the roughness.
struct TDPBRResult { vec3 diffuse, specular; float shadowStrength; };
TDPBRResult TDLightingPBR(int light, vec3 albedo, vec3 tint, vec3 at, vec3 normal, float shadow, vec3 shade,
                          vec3 to_eye, float roughness) {
    float power = 2.0 / pow(clamp(roughness, 0.05, 0.99), 4.0) - 2.0;
    TDPhongResult phong = TDLighting(light, at, normal, shadow, shade, to_eye, power, 1.0);
    return TDPBRResult(albedo * phong.diffuse, tint * phong.specular * (power + 2.0) / 8.0, 0.0);
}
void TDLightingPBR(out vec3 diffuse, out vec3 specular, int light, vec3 albedo, vec3 tint, vec3 at, vec3 normal,
                   float shadow, vec3 shade, vec3 to_eye, float roughness) {
    TDPBRResult result = TDLightingPBR(light, albedo, tint, at, normal, shadow, shade, to_eye, roughness);
    diffuse = result.diffuse, specular = result.specular;
}
TDPBRResult TDEnvLightingPBR(int light, vec3 albedo, vec3 tint, vec3 normal, vec3 to_eye, float roughness,
                             float occlusion) {
    return TDPBRResult(vec3(0.0), vec3(0.0), 0.0);
}
void TDEnvLightingPBR(out vec3 diffuse, out vec3 specular, int light, vec3 albedo, vec3 tint, vec3 normal, vec3 to_eye,
                      float roughness, float occlusion) {
    diffuse = specular = vec3(0.0);
}
vec4 TDEnvLightTextureLod(int light, vec2 at, float level) { return vec4(0.0); }
vec4 TDEnvLightTextureLod(int light, vec3 to, float level) { return vec4(0.0); }
float TDHardShadow(int light, vec3 at) { return 0.0; }
float TDShadow(int light, vec3 at) { return 0.0; }
float TDSoftShadow(int light, vec3 at) { return 0.0; }
float TDSoftShadow(int light, vec3 at, int samples, int steps) { return 0.0; }
vec4 TDProjMap(int light, vec3 at, vec4 otherwise) { return otherwise; }
float TDAttenuateLight(int light, float far) { return 1.0; }
float TDConeLookup(int light, float at) { return 1.0; }

vec4 TDInstanceTexture(uint index, vec2 uv) { return vec4(1.0); }
vec4 TDInstanceTexture(uint index, vec3 uv) { return vec4(1.0); }
vec4 TDInstanceColor(vec4 colour) { return colour; }
vec4 TDInstanceColor(int instance, vec4 colour) { return colour; }
vec3 TDInstanceTexCoord(vec3 uv) { return uv; }
vec3 TDInstanceTexCoord(int instance, vec3 uv) { return uv; }

#ifndef TD_PIXEL_SHADER
uniform mat4 _fe_instanceMatrix;
int TDCameraIndex() { return 0; }
int TDTrueCameraIndex() { return 0; }
vec4 TDDeform(vec4 point) { return _fe_model * (_fe_instanceMatrix * point); }
vec4 TDDeform(vec3 point) { return TDDeform(vec4(point, 1.0)); }
vec3 TDDeformVec(vec3 direction) { return mat3(_fe_model) * (mat3(_fe_instanceMatrix) * direction); }
vec3 TDDeformNorm(vec3 normal) { return _fe_for_normals(_fe_model * _fe_instanceMatrix) * normal; }
vec4 TDDeform(int instance, vec3 point) { return TDDeform(point); }
vec4 TDDeform(int instance, vec4 point) { return TDDeform(point); }
vec3 TDDeformVec(int instance, vec3 direction) { return TDDeformVec(direction); }
vec3 TDDeformNorm(int instance, vec3 normal) { return TDDeformNorm(normal); }
vec4 TDSkinnedDeform(vec4 point) { return point; }
vec3 TDSkinnedDeformVec(vec3 direction) { return direction; }
vec3 TDSkinnedDeformNorm(vec3 normal) { return normal; }
mat4 TDBoneMat(int bone) { return mat4(1.0); }
vec4 TDInstanceDeform(vec4 point) { return TDDeform(point); }
vec3 TDInstanceDeformVec(vec3 direction) { return TDDeformVec(direction); }
vec3 TDInstanceDeformNorm(vec3 normal) { return TDDeformNorm(normal); }
// An instance is only moved, turned and evenly scaled.
#define _FE_FOR(T, name, value) T name() { return value; } T name(int instance) { return value; }
_FE_FOR(bool, TDInstanceActive, true)
_FE_FOR(uint, TDInstanceTextureIndex, 0u)
_FE_FOR(mat4, TDInstanceMat, _fe_instanceMatrix)
_FE_FOR(mat3, TDInstanceMat3, mat3(_fe_instanceMatrix))
_FE_FOR(mat3, TDInstanceMat3ForNorm, _fe_for_normals(_fe_instanceMatrix))
_FE_FOR(mat3, TDInstanceRotateMat, mat3(_fe_instanceMatrix) / length(_fe_instanceMatrix[0]))
_FE_FOR(vec3, TDInstanceTranslate, _fe_instanceMatrix[3].xyz)
_FE_FOR(vec3, TDInstanceScale, vec3(length(_fe_instanceMatrix[0])))
_FE_FOR(vec3, TDInstancePivot, vec3(0.0))
#ifdef TD_VERTEX_SHADER
in float _fe_instance_index;
in vec4 _fe_instance_random;
int TDInstanceID() { return int(_fe_instance_index); }
_FE_FOR(vec4, TDInstanceCustomAttrib0, _fe_instance_random)
_FE_FOR(vec4, TDInstanceCustomAttrib1, _fe_instance_random.yzwx)
_FE_FOR(vec4, TDInstanceCustomAttrib2, _fe_instance_random.zwxy)
_FE_FOR(vec4, TDInstanceCustomAttrib3, _fe_instance_random.wxyz)
#endif
#undef _FE_FOR
vec4 TDWorldToProj(vec3 point) { return _fe_projection * (_fe_view * vec4(point, 1.0)); }
vec4 TDWorldToProj(vec4 point) { return TDWorldToProj(point.xyz); }
vec4 TDWorldToProj(vec3 point, vec3 uv) { return TDWorldToProj(point); }
vec4 TDWorldToProj(vec4 point, vec3 uv) { return TDWorldToProj(point); }
vec4 TDCamToProj(vec4 point) { return _fe_projection * point; }
vec4 TDCamToProj(vec3 point) { return TDCamToProj(vec4(point, 1.0)); }
// A geometry shader names the camera.
vec4 TDWorldToProj(vec3 point, int camera) { return TDWorldToProj(point); }
vec4 TDWorldToProj(vec4 point, int camera) { return TDWorldToProj(point); }
vec4 TDWorldToProj(vec3 point, vec3 uv, int camera) { return TDWorldToProj(point); }
vec4 TDWorldToProj(vec4 point, vec3 uv, int camera) { return TDWorldToProj(point); }
vec4 TDCamToProj(vec3 point, int camera) { return TDCamToProj(point); }
vec4 TDCamToProj(vec4 point, int camera) { return TDCamToProj(point); }
vec4 TDSOPToProj(vec4 point) { return TDWorldToProj(TDDeform(point)); }
vec4 TDQuadReproject(vec4 point, int camera) { return point; }
vec4 TDPickAdjust(vec4 point, int camera) { return point; }
void TDWritePickingValues() {}
#else
void TDCheckDiscard() {}
void TDCheckOrderIndTrans() {}
void TDAlphaTest(float alpha) {}
bool TDFrontFacing(vec3 at, vec3 normal) { return gl_FrontFacing; }
vec2 TDPointCoord() { return vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y); }
vec2 TDScreenSpaceCoord() { return gl_FragCoord.xy / _fe_resolution; }
vec4 TDPixelColor(vec4 colour) { return colour; }
vec4 TDConvertColorSpace(vec4 colour) { return colour; }
vec4 TDFog(vec4 colour, vec3 at) { return colour; }
vec4 TDFog(vec4 colour, vec3 at, int camera) { return colour; }
#endif
