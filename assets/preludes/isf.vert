in vec2 _fe_position;
void isf_vertShaderInit() {
    gl_Position = vec4(_fe_position, 0.0, 1.0);
    isf_FragNormCoord = 0.5 * _fe_position + 0.5;
}
#define vv_vertShaderInit isf_vertShaderInit
