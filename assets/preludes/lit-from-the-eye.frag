// For a vertex shader that gives no colour. Depth changes fastest where a surface turns away.
void main() {
    float w = 1.0 / gl_FragCoord.w;
    float slope = length(vec2(dFdx(w), dFdy(w))) / w * 600.0;
    gl_FragColor = vec4(vec3(0.25 + 0.7 * inversesqrt(1.0 + slope * slope)), 1.0);
}
