// A MeshInstance3D, in the conventions of Forward+ from Godot 4.3 on.
uniform mat4 _fe_model;
uniform mat4 _fe_view;
uniform mat4 _fe_projection;
uniform mat4 _fe_inverse_view_matrix;
uniform mat4 _fe_inverse_projection_matrix;

// Godot's clip space has y down, and z from 1 at the near plane to 0 at the far one.
const mat4 _fe_from_gl = mat4(1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, -0.5, 0.0, 0.0, 0.0, 0.5, 1.0);
const mat4 _fe_to_gl = mat4(1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, -2.0, 0.0, 0.0, 0.0, 1.0, 1.0);
mat3 _fe_for_normals(mat3 model) {
    vec3 scale = vec3(length(model[0]), length(model[1]), length(model[2]));
    return distance(scale, scale.yzx) < 1e-4 * scale.x ? model : transpose(inverse(model));
}

const bool OUTPUT_IS_SRGB = false;
const bool IN_SHADOW_PASS = false;
const float CLIP_SPACE_FAR = 0.0;
const float EXPOSURE = 1.0;
const int VIEW_INDEX = 0;
const int VIEW_MONO_LEFT = 0;
const int VIEW_RIGHT = 1;
const vec3 EYE_OFFSET = vec3(0.0);
const uint CAMERA_VISIBLE_LAYERS = 0xFFFFFu;
vec2 VIEWPORT_SIZE = _fe_resolution;
mat4 MODEL_MATRIX = _fe_model;
mat3 MODEL_NORMAL_MATRIX = _fe_for_normals(mat3(_fe_model));
mat4 VIEW_MATRIX = _fe_view;
mat4 INV_VIEW_MATRIX = _fe_inverse_view_matrix;
mat4 PROJECTION_MATRIX = _fe_from_gl * _fe_projection;
mat4 INV_PROJECTION_MATRIX = _fe_inverse_projection_matrix * _fe_to_gl;
vec3 NODE_POSITION_WORLD = _fe_model[3].xyz;
vec3 NODE_POSITION_VIEW = (_fe_view * _fe_model[3]).xyz;
vec3 CAMERA_POSITION_WORLD = _fe_inverse_view_matrix[3].xyz;
vec3 CAMERA_DIRECTION_WORLD = _fe_inverse_view_matrix[2].xyz;
float ROUGHNESS = 1.0;

_FE_VARYING vec3 _fe_passed_vertex;
_FE_VARYING vec3 _fe_passed_normal;
_FE_VARYING vec3 _fe_passed_tangent;
_FE_VARYING vec3 _fe_passed_binormal;
_FE_VARYING vec2 _fe_passed_uv2;
