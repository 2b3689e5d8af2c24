// For the uniforms that a sketch works out in each frame, as JavaScript would.
uniform float _fe_time;
uniform float _fe_delta;
uniform vec2 _fe_canvas;
uniform vec2 _fe_pointer;
uniform float _fe_pressed;
float _fe_remainder(float x, float y) { return x - y * trunc(x / y); }
float _fe_power(float x, float y) { return pow(abs(x), y) * (x < 0.0 && mod(y, 2.0) == 1.0 ? -1.0 : 1.0); }
#ifdef _FE_COMPUTED
_FE_COMPUTED
#endif

// p5.js's matrices, from Fescue's. Its y axis points down, in the world and in the view.
uniform mat4 _fe_model;
uniform mat4 _fe_view;
uniform mat4 _fe_projection;
const mat4 _fe_mirror = mat4(1.0, 0.0, 0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
#ifdef _FE_FRAMEBUFFER
mat4 _fe_uProjectionMatrix = _fe_projection;
#else
mat4 _fe_uProjectionMatrix = _fe_projection * _fe_mirror;
#endif
#ifdef _FE_MOVES
// The macro is a product of these functions, with a factor for each move. A move is made within its own frame.
uniform mat4 _fe_moveFrames[8];
uniform vec3 _fe_moveVectors[8];
mat4 _fe_within(int i, mat4 move) { return _fe_moveFrames[i] * move * inverse(_fe_moveFrames[i]); }
mat4 _fe_turned(int i, float share) {
    vec3 axis = _fe_moveVectors[i];
    return _fe_within(i, mat4(_fe_turn(length(axis) * share, normalize(axis))));
}
mat4 _fe_shifted(int i, vec3 place) {
    mat4 move = mat4(1.0);
    move[3].xyz = place - _fe_moveVectors[i];
    return _fe_within(i, move);
}
mat4 _fe_scaled(int i, vec3 size) {
    vec3 share = size / _fe_moveVectors[i];
    return _fe_within(i, mat4(mat3(share.x, 0.0, 0.0, 0.0, share.y, 0.0, 0.0, 0.0, share.z)));
}
mat4 _fe_placed = _FE_MOVES * _fe_mirror * _fe_model;
#else
mat4 _fe_placed = _fe_mirror * _fe_model;
#endif
#ifdef _FE_FOLLOWS
uniform vec3 _fe_travel[2];
vec3 _fe_moved = _fe_travel[0] * (_fe_pointer.x - 0.5) + _fe_travel[1] * (0.5 - _fe_pointer.y);
mat4 _fe_uModelMatrix = mat4(_fe_placed[0], _fe_placed[1], _fe_placed[2], _fe_placed[3] + vec4(_fe_moved, 0.0));
#else
mat4 _fe_uModelMatrix = _fe_placed;
#endif
mat4 _fe_uViewMatrix = _fe_mirror * _fe_view * _fe_mirror;
mat4 _fe_uModelViewMatrix = _fe_uViewMatrix * _fe_uModelMatrix;
mat4 _fe_uModelViewProjectionMatrix = _fe_uProjectionMatrix * _fe_uModelViewMatrix;
mat3 _fe_uNormalMatrix = transpose(inverse(mat3(_fe_uModelViewMatrix)));
mat3 _fe_uCameraRotation = mat3(_fe_uViewMatrix);
