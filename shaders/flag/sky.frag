uniform vec2 resolution;

void main() {
    vec2 uv = gl_FragCoord.xy / resolution;
    gl_FragColor = vec4(mix(vec3(0.86, 0.9, 0.92), vec3(0.3, 0.56, 0.86), sqrt(0.75 * uv.y + 0.25 * uv.x)), 1.0);
    gl_FragDepth = 1.0; // behind everything
}
