uniform float progress;
uniform vec2 _fe_resolution;
float ratio = _fe_resolution.x / _fe_resolution.y;
uniform sampler2D from;
uniform sampler2D to;
in vec2 _fe_uv;
vec4 getFromColor(vec2 uv) { return texture(from, uv); }
vec4 getToColor(vec2 uv) { return texture(to, uv); }
