// For every stage of a TouchDesigner MAT or TOP.
#version 330
// Vulkan's words.
#define nonuniformEXT(index) (index)
#define gl_VertexIndex gl_VertexID
#define gl_InstanceIndex gl_InstanceID
uniform vec2 _fe_resolution;
uniform sampler2D sTDNoiseMap;
uniform sampler1D sTDSineLookup;
uniform sampler2D sTDWhite2D;
uniform sampler3D sTDWhite3D;
uniform sampler2DArray sTDWhite2DArray;
uniform samplerCube sTDWhiteCube;

vec4 TDOutputSwizzle(vec4 colour) { return colour; }
uvec4 TDOutputSwizzle(uvec4 colour) { return colour; }
vec4 TDDither(vec4 colour) { return colour; }
float TDSineLookup(float x) { return 0.5 - 0.5 * cos(3.14159265 * clamp(x, 0.0, 1.0)); }
float TDLuminance(vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }
#define _FE_FOR(T) \
    T TDRemap(T x, T low, T high, T new_low, T new_high) { return mix(new_low, new_high, (x - low) / (high - low)); }
_FE_FOR(float) _FE_FOR(vec2) _FE_FOR(vec3) _FE_FOR(vec4)
#undef _FE_FOR
#define _FE_FOR(T) \
    float TDSimplexNoise(T p) { return _fe_simplex(p); } \
    float TDPerlinNoise(T p) { return 0.8 * _fe_simplex(0.7 * p); }
_FE_FOR(vec2) _FE_FOR(vec3) _FE_FOR(vec4)
#undef _FE_FOR
float TDLoop(float x, float low, float high) { return low + mod(x - low, high - low); }
float TDZigZag(float x, float low, float high) { return high - abs(TDLoop(x, low, 2.0 * high - low) - high); }

vec3 TDHSVToRGB(vec3 hsv) { return _fe_hsv(hsv.x, hsv.y, hsv.z); }
vec3 TDRGBToHSV(vec3 rgb) {
    float most = max(rgb.r, max(rgb.g, rgb.b)), spread = most - min(rgb.r, min(rgb.g, rgb.b));
    if (spread <= 0.0) return vec3(0.0, 0.0, most);
    vec3 sixths = vec3(0.0, 2.0, 4.0) + (rgb.gbr - rgb.brg) / spread;
    return vec3(fract((most == rgb.r ? sixths.r : most == rgb.g ? sixths.g : sixths.b) / 6.0), spread / most, most);
}

mat4 TDTranslate(float x, float y, float z) { mat4 moved = mat4(1.0); moved[3].xyz = vec3(x, y, z); return moved; }
mat3 TDScale(float x, float y, float z) { return mat3(x, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, z); }
mat4 TDTranslate(vec3 by) { return TDTranslate(by.x, by.y, by.z); }
mat3 TDScale(vec3 by) { return TDScale(by.x, by.y, by.z); }
mat3 TDRotateOnAxis(float angle, vec3 axis) { return _fe_turn(angle, axis); }
mat3 TDRotateX(float angle) { return _fe_turn(angle, vec3(1.0, 0.0, 0.0)); }
mat3 TDRotateY(float angle) { return _fe_turn(angle, vec3(0.0, 1.0, 0.0)); }
mat3 TDRotateZ(float angle) { return _fe_turn(angle, vec3(0.0, 0.0, 1.0)); }
mat3 TDRotateToVector(vec3 forward, vec3 up) {
    vec3 z = normalize(forward), x = normalize(cross(up, z));
    return mat3(x, cross(z, x), z);
}
mat3 TDCreateRotMatrix(vec3 start, vec3 end) {
    vec3 axis = cross(start, end);
    return length(axis) < 1e-6 ? mat3(1.0) : _fe_turn(atan(length(axis), dot(start, end)), normalize(axis));
}
mat3 TDCreateTBNMatrix(vec3 normal, vec3 tangent, float hand) {
    return mat3(tangent, hand * cross(normal, tangent), normal);
}

vec3 TDEquirectangularToCubeMap(vec2 uv) {
    vec2 angles = 3.14159265 * vec2(2.0 * uv.x, uv.y - 0.5);
    return vec3(cos(angles.x) * cos(angles.y), sin(angles.y), sin(angles.x) * cos(angles.y));
}
vec2 TDCubeMapToEquirectangular(vec3 to) {
    return vec2(fract(atan(to.z, to.x) / 6.28318531), 0.5 + asin(to.y) / 3.14159265);
}
vec2 TDCubeMapToEquirectangular(vec3 to, out float bias) { bias = 0.0; return TDCubeMapToEquirectangular(to); }

#ifdef TD_VERTEX_SHADER
in vec3 P;
in vec3 N;
in vec4 Cd;
in vec3 _fe_uv;
vec3 uv[8] = vec3[8](_fe_uv, _fe_uv, _fe_uv, _fe_uv, _fe_uv, _fe_uv, _fe_uv, _fe_uv);
vec3 TDPos() { return P; }
vec3 TDNormal() { return N; }
vec4 TDColor() { return Cd; }
vec4 TDPointColor() { return Cd; }
vec3 TDTexCoord(uint layer) { return _fe_uv; }
vec3 TDTexCoord(int layer) { return _fe_uv; }
in vec4 _fe_tangent;
vec4 TDAttrib_T() { return _fe_tangent; }
vec3 TDTexAttrib_Tex(uint layer) { return _fe_uv; }
vec3 TDUVUnwrapCoord() { return _fe_uv; }
#endif
