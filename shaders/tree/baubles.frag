varying vec3 facing;
varying vec3 tint;
varying float glow;

void main() {
    vec3 n = normalize(facing);
    float light = max(dot(n, normalize(vec3(-0.4, 0.5, 0.8))), 0.0);
    vec3 colour = tint * (0.25 + 0.5 * light + 0.7 * glow * n.z * n.z) + pow(light, 40.0) * 0.8;
    gl_FragColor = vec4(colour, 1.0);
}
