// What the blades and the ground must agree on.

float hill(vec2 at) {
    return 0.45 * sin(at.x * 0.5 + 1.0) * cos(at.y * 0.45) + 0.12 * sin(at.x * 1.1 + at.y * 0.9);
}

vec3 in_haze(vec3 colour, float distance) {
    return mix(colour, vec3(0.72, 0.83, 0.9), 0.7 * smoothstep(6.0, 17.0, distance));
}
