// What the passes that copy the screen call. Each reads `_fe_source`, a colour or a depth buffer.
uniform sampler2D _fe_source;
uniform mat4 _fe_unproject;
uniform mat4 _fe_view_to_world;
uniform vec2 _fe_clip;
uniform float _fe_premultiplied;
in vec2 uv;
// The place in the source that this pixel copies.
vec2 here;

vec4 source() { return texture(_fe_source, here); }

// An infinity stays one, where the curves would make NaN of it.
vec4 decoded() { return vec4(mix(_fe_to_linear(source().rgb), source().rgb, isinf(source().rgb)), source().a); }
vec4 encoded() {
    float covers = _fe_premultiplied > 0.0 ? max(source().a, 1e-6) : 1.0;
    return vec4(mix(_fe_to_srgb(source().rgb / covers) * covers, source().rgb, isinf(source().rgb)), source().a);
}

vec3 in_view(vec2 at) {
    vec4 place = _fe_unproject * vec4(vec3(at, texture(_fe_source, at).r) * 2.0 - 1.0, 1.0);
    return place.xyz / place.w;
}

// Towards the neighbour that is nearer in depth, so that an outline does not bend the surface behind it.
vec3 slope(vec2 by) {
    vec3 ahead = in_view(here + by) - in_view(here);
    vec3 behind = in_view(here) - in_view(here - by);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

vec3 view_normal() {
    vec2 texel = 1.0 / vec2(textureSize(_fe_source, 0));
    return normalize(cross(slope(vec2(texel.x, 0.0)), slope(vec2(0.0, texel.y))));
}

vec4 world_normal() { return source().r < 1.0 ? vec4(mat3(_fe_view_to_world) * view_normal(), 0.0) : vec4(0.0); }

// The normal in stereographic projection, then the share of the far plane's distance as two digits.
vec4 depth_and_normal() {
    if (source().r == 1.0) return vec4(0.5, 0.5, 1.0, 1.0);
    vec3 normal = view_normal();
    float depth = -in_view(here).z / _fe_clip.y * 255.0;
    return vec4(0.5 + normal.xy / (3.5554 * (normal.z + 1.0)), floor(depth) / 255.0, fract(depth));
}
