#define SHADER_TOY
#define iGlobalFrame iFrame
uniform float _fe_mouseDown;
vec4 iMouseButton = vec4(_fe_mouseDown, 0.0, 0.0, 0.0);
uniform mat4 iViewMatrix;
uniform sampler2D iKeyboard;

bool _fe_key(int key, int row) { return texelFetch(iKeyboard, ivec2(key, row), 0).r > 0.0; }
bool isKeyDown(int key) { return _fe_key(key, 0); }
bool isKeyPressed(int key) { return _fe_key(key, 1); }
bool isKeyToggled(int key) { return _fe_key(key, 2); }
bool isKeyReleased(int key) { return false; }

#ifdef _FE_VERTEX
in vec3 position;
in vec2 uv;
#endif
