// For every stage of a Godot shader. `_FE_` and a word is defined where the shader has that render mode or built-in.
const float PI = 3.14159265359;
const float TAU = 6.28318530718;
const float E = 2.71828182846;
uniform float TIME;
uniform vec2 _fe_resolution;

#ifdef _FE_VERTEX_STAGE
#define _FE_VARYING out
in vec2 _fe_uv;
in float _fe_instance_index;
int INSTANCE_ID = int(_fe_instance_index);
int VERTEX_ID = gl_VertexID;
vec4 INSTANCE_CUSTOM = vec4(0.0);
vec4 CUSTOM0 = vec4(0.0);
vec4 CUSTOM1 = vec4(0.0);
float POINT_SIZE = 1.0;
#else
#define _FE_VARYING in
out vec4 _fe_output;
// Godot counts the screen's rows from the top, and its depth from the far plane.
vec4 FRAGCOORD = vec4(gl_FragCoord.x, _fe_resolution.y - gl_FragCoord.y, 1.0 - gl_FragCoord.z, gl_FragCoord.w);
vec2 SCREEN_UV = FRAGCOORD.xy / _fe_resolution;
#define POINT_COORD gl_PointCoord
#define dFdy(value) (-dFdy(value))
#define dFdyCoarse(value) (-dFdyCoarse(value))
#define dFdyFine(value) (-dFdyFine(value))
#endif
_FE_VARYING vec2 _fe_passed_uv;
_FE_VARYING vec4 _fe_passed_colour;
