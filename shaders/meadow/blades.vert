#version 400
// The corners of the coarse ground. Later stages put them in the picture.

in vec3 position;
out vec2 corner;

void main() {
    corner = position.xz;
}
