#version 400
// Chooses how finely each triangle of the ground is split: most, near the camera.

layout(vertices = 3) out;

uniform vec3 cameraPosition;
uniform float density; // 1..32

in vec2 corner[];
out vec2 patchCorner[];

void main() {
    patchCorner[gl_InvocationID] = corner[gl_InvocationID];

    vec2 middle = (corner[0] + corner[1] + corner[2]) / 3.0;
    float away = distance(middle, cameraPosition.xz);
    float level = density * mix(1.0, 0.45, smoothstep(3.0, 12.0, away));
    gl_TessLevelInner[0] = level;
    gl_TessLevelOuter[0] = level;
    gl_TessLevelOuter[1] = level;
    gl_TessLevelOuter[2] = level;
}
