#version 400
#include "land.glsl"

in float distanceAway;
out vec4 colour;

void main() {
    colour = vec4(in_haze(vec3(0.04, 0.13, 0.05), distanceAway), 1.0);
}
