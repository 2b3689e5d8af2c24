#version 430
// Makes two wings of each point.

layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform float span; // 0.01..0.3

in vec3 forward[];
in float flap[];
out float distanceAway;

void corner(vec3 offset) {
    vec4 inView = viewMatrix * vec4(gl_in[0].gl_Position.xyz + offset * span, 1.0);
    distanceAway = -inView.z;
    gl_Position = projectionMatrix * inView;
    EmitVertex();
}

void main() {
    vec3 right = normalize(cross(forward[0], vec3(0.0, 1.0, 0.001)));
    vec3 lift = cross(right, forward[0]) * flap[0] * 0.8 - forward[0] * 0.5;
    corner(lift - right);
    corner(forward[0] * 0.5);
    corner(forward[0] * -0.25);
    corner(lift + right);
}
