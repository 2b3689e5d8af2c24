in vec3 _fe_position;
in vec3 _fe_normal;
in vec4 _fe_tangent;
in vec2 _fe_second_uv;
in vec4 _fe_vertex_colour;
mat4 MAIN_CAM_INV_VIEW_MATRIX = _fe_inverse_view_matrix;
mat4 MODELVIEW_MATRIX = _fe_view * _fe_model;
mat3 MODELVIEW_NORMAL_MATRIX = mat3(_fe_view) * MODEL_NORMAL_MATRIX;
vec3 VERTEX = _fe_position;
vec3 NORMAL = _fe_normal;
vec3 TANGENT = _fe_tangent.xyz;
vec3 BINORMAL = cross(_fe_normal, _fe_tangent.xyz) * _fe_tangent.w;
vec2 UV = vec2(_fe_uv.x, 1.0 - _fe_uv.y);
vec2 UV2 = vec2(_fe_second_uv.x, 1.0 - _fe_second_uv.y);
vec4 COLOR = _fe_vertex_colour;
vec4 POSITION;
float Z_CLIP_SCALE = 1.0;
vec4 CUSTOM2 = vec4(0.0);
vec4 CUSTOM3 = vec4(0.0);
uvec4 BONE_INDICES = uvec4(0u);
vec4 BONE_WEIGHTS = vec4(0.0);

void _fe_move(mat4 points, mat3 normals) {
    VERTEX = (points * vec4(VERTEX, 1.0)).xyz;
    NORMAL = normals * NORMAL;
#ifdef _FE_TANGENTS
    TANGENT = mat3(points) * TANGENT;
    BINORMAL = mat3(points) * BINORMAL;
#endif
}

void _fe_begin() {
#if defined(_FE_world_vertex_coords) && !defined(_FE_skip_vertex_transform)
    _fe_move(MODEL_MATRIX, MODEL_NORMAL_MATRIX);
#endif
}

void _fe_finish() {
#if defined(_FE_skip_vertex_transform)
#elif defined(_FE_world_vertex_coords)
    _fe_move(VIEW_MATRIX, mat3(VIEW_MATRIX));
#else
    _fe_move(MODELVIEW_MATRIX, MODELVIEW_NORMAL_MATRIX);
#endif
    _fe_passed_vertex = VERTEX;
    _fe_passed_normal = normalize(NORMAL);
    _fe_passed_uv = UV;
#ifdef _FE_TANGENTS
    _fe_passed_tangent = normalize(TANGENT);
    _fe_passed_binormal = normalize(BINORMAL);
#endif
#ifdef _FE_UV2
    _fe_passed_uv2 = UV2;
#endif
#ifdef _FE_COLOR
    _fe_passed_colour = COLOR;
#endif
#ifndef _FE_POSITION
    POSITION = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
#endif
#ifdef _FE_Z_CLIP_SCALE
    POSITION.z = mix(POSITION.w, POSITION.z, Z_CLIP_SCALE);
#endif
#ifdef _FE_POINT_SIZE
    gl_PointSize = POINT_SIZE;
#endif
    gl_Position = _fe_to_gl * POSITION;
}
