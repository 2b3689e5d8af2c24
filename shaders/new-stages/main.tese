#version 400
layout(triangles) in;

void main() {
    vec3 weight = gl_TessCoord;
    gl_Position = weight.x * gl_in[0].gl_Position + weight.y * gl_in[1].gl_Position + weight.z * gl_in[2].gl_Position;
}
