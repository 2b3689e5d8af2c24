#undef __VERSION__
#define __VERSION__ 300
uniform vec2 u_resolution;
uniform float u_time;
uniform float u_time_delta;
uniform int u_frame;
uniform vec4 u_date;
uniform vec4 u_mouse;
uniform float u_scroll;
uniform sampler2D u_pass1;
uniform sampler2D u_pass2;
uniform sampler2D u_pass3;
uniform sampler2D u_pass4;
uniform sampler2D u_audio;
uniform sampler2D u_keyboard;
uniform sampler2D u_webcam;
uniform mat4 _fe_inverseViewMatrix;
vec3 u_camera_pos = _fe_inverseViewMatrix[3].xyz;
vec3 u_camera_dir = -_fe_inverseViewMatrix[2].xyz;
uniform mat4 u_camera_view;
const int u_recursion = 0;
out vec4 fragColor;
