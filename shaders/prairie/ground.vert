#include "land.glsl"

varying vec3 tint;

void main() {
    vec3 p = vec3(position.x, hills(position.xz), position.z);
    float far = distance(p, cameraPosition);

    // Dark between the near tufts, and like them where they end.
    vec3 colour = meadow(p.xz) * mix(vec3(0.3, 0.42, 0.35), vec3(0.92), smoothstep(20.0, 380.0, far));
    tint = mix(colour, hazeColour, haze(far));
    gl_Position = projectionMatrix * viewMatrix * vec4(p, 1.0);
}
