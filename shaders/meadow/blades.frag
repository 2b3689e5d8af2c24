#version 400
#include "land.glsl"

in float along;
in float sheen;
in float dryness;
in float distanceAway;
out vec4 colour;

void main() {
    vec3 tip = mix(vec3(0.33, 0.62, 0.14), vec3(0.72, 0.76, 0.27), dryness * dryness);
    vec3 green = mix(vec3(0.04, 0.14, 0.05), tip, along);
    green += vec3(0.25, 0.22, 0.14) * sheen * along * along;
    colour = vec4(in_haze(green, distanceAway), 1.0);
}
