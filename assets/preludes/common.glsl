// Helpers that several hosts offer under names of their own.
vec3 _fe_hsv(float hue, float saturation, float value) {
    vec3 pure = clamp(abs(6.0 * fract(hue + vec3(3.0, 2.0, 1.0) / 3.0) - 3.0) - 1.0, 0.0, 1.0);
    return value * mix(vec3(1.0), pure, saturation);
}

// Right-handed, about an axis of length 1.
mat3 _fe_turn(float angle, vec3 axis) {
    mat3 across = mat3(0.0, axis.z, -axis.y, -axis.z, 0.0, axis.x, axis.y, -axis.x, 0.0);
    return mat3(cos(angle)) + sin(angle) * across + (1.0 - cos(angle)) * outerProduct(axis, axis);
}
