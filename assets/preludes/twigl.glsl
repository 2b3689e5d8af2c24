#define FC gl_FragCoord
uniform vec2 r;
uniform vec2 m;
uniform float t;
uniform float f;
uniform float s;
uniform sampler2D b;
uniform sampler2D b0;
uniform sampler2D b1;
const float PI = 3.141592653589793;
const float PI2 = 6.283185307179586;
float snoise2D(vec2 p) { return _fe_simplex(p); }
float snoise3D(vec3 p) { return _fe_simplex(p); }
float snoise4D(vec4 p) { return _fe_simplex(p); }
vec4 grad4(float hash, vec4 digits) { return _fe_slope(hash, digits); }
#define _FE_FOR(T) \
    T mod289(T n) { return n - 289.0 * floor(n * (1.0 / 289.0)); } \
    T permute(T n) { return mod289((34.0 * n + 1.0) * n); } \
    T taylorInvSqrt(T squared) { return 1.79284291400159 - 0.85373472095314 * squared; }
_FE_FOR(float) _FE_FOR(vec2) _FE_FOR(vec3) _FE_FOR(vec4)
#undef _FE_FOR
float _fe_hash(vec2 p, vec2 weights, float gain) { return fract(gain * sin(dot(p, weights))); }
float fsnoise(vec2 p) { return _fe_hash(p, vec2(12.9898, 78.233), 43758.5453); }
float fsnoiseDigits(vec2 p) { return _fe_hash(p, vec2(0.129898, 0.78233), 437.585453); }
vec3 hsv(float hue, float saturation, float value) { return _fe_hsv(hue, saturation, value); }
mat2 rotate2D(float angle) { vec2 x = vec2(cos(angle), sin(angle)); return mat2(x, vec2(-x.y, x.x)); }
mat3 rotate3D(float angle, vec3 axis) { return _fe_turn(angle, normalize(axis)); }
