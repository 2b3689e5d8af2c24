// A grid to judge the movement by.

varying vec2 vUv;

void main() {
    vec2 cell = vUv * 24.0;
    vec2 line = 1.0 - min(abs(fract(cell) - 0.5) / fwidth(cell), 1.0);
    vec3 colour = mix(vec3(0.72, 0.79, 0.68), vec3(0.5, 0.6, 0.5), max(line.x, line.y));
    gl_FragColor = vec4(mix(colour, vec3(0.87, 0.91, 0.9), smoothstep(0.15, 0.5, length(vUv - 0.5))), 1.0);
}
