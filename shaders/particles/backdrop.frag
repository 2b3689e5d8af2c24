uniform vec2 resolution;

void main() {
    vec2 p = (gl_FragCoord.xy * 2.0 - resolution) / resolution.y;
    gl_FragColor = vec4(mix(vec3(0.02, 0.02, 0.07), vec3(0.17, 0.08, 0.27), exp(-0.7 * dot(p, p))), 1.0);
}
