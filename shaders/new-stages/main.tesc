#version 400
layout(vertices = 3) out;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    float level = 4.0;
    gl_TessLevelInner[0] = level;
    gl_TessLevelOuter = float[](level, level, level, level);
}
