#ifdef _FE_FILTER
// A filter is drawn into a framebuffer, whose first row is the picture's top.
uniform vec2 _fe_resolution;
vec4 _fe_fromTop() { return vec4(gl_FragCoord.x, _fe_resolution.y - gl_FragCoord.y, gl_FragCoord.zw); }
#define gl_FragCoord _fe_fromTop()
#endif

#if defined(_FE_PAINT)
// For a shape with no shader: its fill, its stroke, and the shares of it within the stroke, with 1 for a round one.
uniform vec4 _fe_paint[3];
varying vec2 vTexCoord;
void main() {
    vec2 outward = abs(2.0 * vTexCoord - 1.0) / _fe_paint[2].xy;
    vec4 colour = mix(max(outward.x, outward.y), length(outward), _fe_paint[2].z) > 1.0 ? _fe_paint[1] : _fe_paint[0];
    gl_FragColor = vec4(colour.rgb * colour.a, colour.a);
}
#elif defined(_FE_PICTURE)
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
