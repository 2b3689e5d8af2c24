#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) uniform image2D picture;
uniform float time;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = vec2(at) / vec2(imageSize(picture));
    imageStore(picture, at, vec4(uv, 0.5 + 0.5 * sin(time), 1.0));
}
