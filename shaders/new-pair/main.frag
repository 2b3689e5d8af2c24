varying float swell;

void main() {
    vec3 colour = mix(vec3(0.1, 0.3, 0.2), vec3(0.7, 0.9, 0.4), swell);
    gl_FragColor = vec4(colour, 1.0);
}
