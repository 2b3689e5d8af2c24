uniform float time;
uniform vec2 resolution;

void main() {
    // From (0, 0) at the bottom left to (1, 1) at the top right.
    vec2 uv = gl_FragCoord.xy / resolution;
    float wave = 0.5 + 0.5 * sin(uv.x * 6.0 + time);

    gl_FragColor = vec4(uv, wave, 1.0);
}
