#version 430

in float distanceAway;
out vec4 colour;

void main() {
    float haze = smoothstep(6.0, 14.0, distanceAway);
    colour = vec4(mix(vec3(0.05, 0.04, 0.1), vec3(0.42, 0.3, 0.42), haze), 1.0);
}
