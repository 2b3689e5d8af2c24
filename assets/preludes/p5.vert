// p5.js's shapes before any matrix, as a position, a normal and a uv for each point of a grid.
in vec3 _fe_position;
in vec3 _fe_normal;
in vec2 _fe_uv;
uniform vec4 _fe_fill;
uniform float _fe_tube;
// A quad's corners, in order round it.
uniform mat4 _fe_corners;
uniform mat4 _fe_cornerUvs;
uniform vec2 _fe_resolution;

vec2 _fe_circle(float turns) { return vec2(cos(6.2831853 * fract(turns)), sin(6.2831853 * fract(turns))); }
mat3 _fe_flat(vec2 place, vec2 uv) { return mat3(place, 0.0, 0.0, 0.0, 1.0, uv, 0.0); }

mat3 _fe_mesh(vec2 at) { return mat3(_fe_position, _fe_normal, at, 0.0); }
mat3 _fe_rect(vec2 at) { return _fe_flat(at, at); }
mat3 _fe_plane(vec2 at) { return _fe_flat(at - 0.5, at); }
mat3 _fe_ellipse(vec2 at) {
    vec2 place = 0.5 + 0.5 * at.y * _fe_circle(at.x);
    return _fe_flat(place, place);
}
mat3 _fe_quad(vec2 at) {
    vec4 weights = vec4(1.0 - at.x, at.x, at.x, 1.0 - at.x) * vec4(1.0 - at.y, 1.0 - at.y, at.y, at.y);
    return mat3((_fe_corners * weights).xyz, 0.0, 0.0, 1.0, (_fe_cornerUvs * weights).xyz);
}
mat3 _fe_sphere(vec2 at) {
    vec2 around = _fe_circle(at.x), down = _fe_circle(0.5 * at.y);
    vec3 place = vec3(down.y * around.y, -down.x, down.y * around.x);
    return mat3(place, place, at, 0.0);
}
mat3 _fe_torus(vec2 at) {
    vec2 ring = _fe_circle(at.x), tube = _fe_circle(at.y);
    vec3 outward = vec3(ring * tube.x, tube.y);
    return mat3(vec3(ring, 0.0) + _fe_tube * outward, outward, at, 0.0);
}
// A cylinder or a cone, whose radius goes from 1 to `_fe_tube`. Of five rows, two at each end are its caps.
mat3 _fe_cylinder(vec2 at) {
    float row = floor(5.0 * at.y + 0.5), along = step(2.5, row);
    vec2 around = _fe_circle(at.x).yx;
    float radius = row == 0.0 || row == 5.0 ? 0.0 : mix(1.0, _fe_tube, along);
    vec3 outward = abs(row - 2.5) < 1.0 ? vec3(around.x, 1.0 - _fe_tube, around.y) : vec3(0.0, row - 2.5, 0.0);
    return mat3(radius * around.x, along - 0.5, radius * around.y, normalize(outward), at.x, along, 0.0);
}

// The points of a text are a unit apart, and have to meet.
float _fe_dotSize(vec4 place) {
    vec2 steps = abs(_fe_uModelViewProjectionMatrix[0].xy) + abs(_fe_uModelViewProjectionMatrix[1].xy);
    vec2 pixels = 0.5 * _fe_resolution * steps / place.w;
    return max(1.0, max(pixels.x, pixels.y));
}

#ifdef _FE_BAKED
uniform mat4 _fe_baked;
// p5.js does not bring the normal back to length 1 either.
mat3 _fe_bake(mat3 vertex) {
    vec3 normal = transpose(inverse(mat3(_fe_baked))) * vertex[1];
    return mat3((_fe_baked * vec4(vertex[0], 1.0)).xyz, normal, vertex[2]);
}
mat3 _fe_vertex = _fe_bake(_FE_SHAPE(_fe_uv));
#else
mat3 _fe_vertex = _FE_SHAPE(_fe_uv);
#endif
#ifdef _FE_GATED
// While this is 0, the shape shrinks to a point, and so draws nothing.
uniform float _fe_gate;
vec4 _fe_aPosition = vec4(_fe_vertex[0] * _fe_gate, 1.0);
#else
vec4 _fe_aPosition = vec4(_fe_vertex[0], 1.0);
#endif
vec4 _fe_aNormal = vec4(_fe_vertex[1], 1.0);
vec4 _fe_aTexCoord = vec4(_fe_vertex[2], 1.0);
#ifdef _FE_COLOURED
in vec4 _fe_color;
vec4 _fe_aVertexColor = _fe_color;
#else
vec4 _fe_aVertexColor = _fe_fill;
#endif
