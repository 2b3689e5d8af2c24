varying vec3 facing;

void main() {
    float sun = max(dot(normalize(facing), normalize(vec3(-0.6, 0.45, 0.65))), 0.0);
    gl_FragColor = vec4(vec3(0.3, 0.33, 0.4) + vec3(0.55, 0.5, 0.42) * sun + pow(sun, 30.0) * 0.3, 1.0);
}
