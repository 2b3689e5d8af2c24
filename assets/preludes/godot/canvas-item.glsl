// A centred Sprite2D, scaled to fill the picture.
uniform sampler2D TEXTURE;
vec2 TEXTURE_PIXEL_SIZE = 1.0 / vec2(textureSize(TEXTURE, 0));
const bool AT_LIGHT_PASS = false;
_FE_VARYING vec2 _fe_passed_vertex;

#ifdef _FE_VERTEX_STAGE
mat4 _fe_placing(vec2 scale, vec2 origin) {
    return mat4(vec4(scale.x, 0.0, 0.0, 0.0), vec4(0.0, scale.y, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0),
        vec4(origin, 0.0, 1.0));
}
mat4 MODEL_MATRIX = _fe_placing(_fe_resolution * TEXTURE_PIXEL_SIZE, 0.5 * _fe_resolution);
mat4 CANVAS_MATRIX = mat4(1.0);
mat4 SCREEN_MATRIX = _fe_placing(2.0 / _fe_resolution, vec2(-1.0));
vec2 UV = vec2(_fe_uv.x, 1.0 - _fe_uv.y);
vec2 VERTEX = (UV - 0.5) / TEXTURE_PIXEL_SIZE;
vec4 COLOR = vec4(1.0);

void _fe_begin() {
#if defined(_FE_world_vertex_coords) && !defined(_FE_skip_vertex_transform)
    VERTEX = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
#endif
}

void _fe_finish() {
#if !defined(_FE_world_vertex_coords) && !defined(_FE_skip_vertex_transform)
    VERTEX = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
#endif
    _fe_passed_vertex = VERTEX;
    _fe_passed_uv = UV;
    _fe_passed_colour = COLOR;
    gl_Position = SCREEN_MATRIX * vec4(VERTEX, 0.0, 1.0) * vec4(1.0, -1.0, 1.0, 1.0);
}
#else
uniform sampler2D NORMAL_TEXTURE;
uniform sampler2D SPECULAR_SHININESS_TEXTURE;
vec2 SCREEN_PIXEL_SIZE = 1.0 / _fe_resolution;
vec4 REGION_RECT = vec4(0.0, 0.0, 1.0, 1.0);
vec2 UV = _fe_passed_uv;
vec2 VERTEX = _fe_passed_vertex;
vec2 SHADOW_VERTEX = VERTEX;
vec3 LIGHT_VERTEX = vec3(VERTEX, 0.0);
vec4 COLOR;
vec3 NORMAL = vec3(0.0, 0.0, 1.0);
vec3 NORMAL_MAP = vec3(0.0, 0.0, 1.0);
float NORMAL_MAP_DEPTH = 1.0;
vec4 SPECULAR_SHININESS = vec4(1.0);

// There are no occluders, so everything is far from one.
float texture_sdf(vec2 at) { return 16384.0; }
vec2 texture_sdf_normal(vec2 at) { return vec2(0.0); }
vec2 screen_uv_to_sdf(vec2 uv) { return uv * _fe_resolution; }
vec2 sdf_to_screen_uv(vec2 at) { return at / _fe_resolution; }

// One white PointLight2D, which follows the pointer.
uniform vec2 _fe_pointer;
vec3 LIGHT_POSITION = vec3(_fe_pointer.x, 1.0 - _fe_pointer.y, 0.25) * _fe_resolution.xyy;
const bool LIGHT_IS_DIRECTIONAL = false;
float LIGHT_ENERGY = 1.0;
vec3 LIGHT_DIRECTION;
vec4 LIGHT_COLOR;
vec4 SHADOW_MODULATE = vec4(1.0);
vec4 LIGHT;

void _fe_begin() {
    COLOR = _fe_passed_colour * texture(TEXTURE, UV);
#if defined(_FE_NORMAL) || defined(_FE_NORMAL_MAP)
    NORMAL.xy = (texture(NORMAL_TEXTURE, UV).xy * 2.0 - 1.0) * vec2(1.0, -1.0);
    NORMAL.z = sqrt(max(0.0, 1.0 - dot(NORMAL.xy, NORMAL.xy)));
#endif
#ifdef _FE_SPECULAR_SHININESS
    SPECULAR_SHININESS = texture(SPECULAR_SHININESS_TEXTURE, UV);
#endif
}

void _fe_face_light() {
#ifdef _FE_NORMAL_MAP
    NORMAL = mix(vec3(0.0, 0.0, 1.0), vec3((NORMAL_MAP.xy * 2.0 - 1.0) * vec2(1.0, -1.0), NORMAL_MAP.z), NORMAL_MAP_DEPTH);
#endif
    NORMAL = normalize(NORMAL);
    LIGHT_DIRECTION = normalize(LIGHT_POSITION - LIGHT_VERTEX);
    LIGHT_COLOR = vec4(vec3(1.0), max(0.0, 1.0 - distance(LIGHT_POSITION.xy, VERTEX) / (0.75 * _fe_resolution.y)));
}

void _fe_light() {
    LIGHT = LIGHT_COLOR * vec4(COLOR.rgb, 1.0);
#if defined(_FE_NORMAL) || defined(_FE_NORMAL_MAP)
    LIGHT.rgb *= max(0.0, dot(NORMAL, LIGHT_DIRECTION));
#endif
}

void _fe_finish() {
    _fe_output = vec4(COLOR.rgb + LIGHT.rgb * LIGHT.a, COLOR.a);
#ifdef _FE_light_only
    _fe_output.a *= LIGHT.a;
#endif
}
#endif
