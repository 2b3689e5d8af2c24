// One small sphere, drawn many times. Each copy finds its own branch from its number.

#include "fir.glsl"

attribute float instanceIndex;
attribute vec4 instanceRandom;

varying vec3 facing;
varying vec3 tint;
varying float glow;

void main() {
    // The golden ratio spreads them evenly round; lower tiers are wider, and get more.
    float turn = fract(instanceIndex * 0.618);
    float tier = floor(tiers * (1.0 - sqrt((instanceIndex + 1.0) / 64.5)));
    vec3 branch = fir(turn, (max(tier, 0.0) + 0.25) / tiers).xyz;

    float size = 0.06 + 0.035 * instanceRandom.x;
    vec3 p = branch * vec3(1.05, 1.0, 1.05) + (position - vec3(0.0, 0.6, 0.0)) * size;

    facing = normalMatrix * normal;
    tint = mod(instanceIndex, 2.0) < 1.0 ? vec3(0.95, 0.12, 0.14) : vec3(1.0, 0.7, 0.2);
    glow = 0.5 + 0.5 * sin(time * 2.5 + instanceRandom.y * TAU);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}
