in float vertexId;
out vec4 v_color;
uniform float vertexCount;
uniform float time;
uniform vec2 resolution;
uniform vec2 mouse;
uniform vec2 soundRes;
uniform vec4 background;
uniform sampler2D sound;
uniform sampler2D floatSound;
uniform sampler2D volume;
uniform sampler2D touch;
// The point size is preset before the user's entry point runs.
#define main main_fe
