#version 400
#include "land.glsl"

uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;

in vec3 position;
out float distanceAway;

void main() {
    vec4 inView = viewMatrix * vec4(position.x, hill(position.xz), position.z, 1.0);
    distanceAway = length(inView.xyz);
    gl_Position = projectionMatrix * inView;
}
