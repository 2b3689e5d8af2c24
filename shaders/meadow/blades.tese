#version 400
// Runs for each corner of the small triangles.

layout(triangles, equal_spacing) in;

in vec2 patchCorner[];
out vec2 plot;

void main() {
    vec3 weight = gl_TessCoord;
    plot = weight.x * patchCorner[0] + weight.y * patchCorner[1] + weight.z * patchCorner[2];
}
