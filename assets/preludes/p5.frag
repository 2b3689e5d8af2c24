#ifdef _FE_FILTER
// A filter is drawn into a framebuffer, whose first row is the picture's top.
uniform vec2 _fe_resolution;
vec4 _fe_fromTop() { return vec4(gl_FragCoord.x, _fe_resolution.y - gl_FragCoord.y, gl_FragCoord.zw); }
#define gl_FragCoord _fe_fromTop()
#endif

#ifdef _FE_PICTURE
// For `image()`, and a shape with a `texture()`.
uniform sampler2D _fe_picture;
varying vec2 vTexCoord;
void main() {
#ifdef _FE_FROM_CANVAS
    gl_FragColor = texture(_fe_picture, vec2(vTexCoord.x, 1.0 - vTexCoord.y));
#else
    gl_FragColor = texture(_fe_picture, vTexCoord);
#endif
}
#endif
