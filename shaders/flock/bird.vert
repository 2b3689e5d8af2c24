#version 430
// One vertex for each bird. The scene takes these attributes from the storage buffer.

in vec3 place;
in vec3 velocity;
in float beat;
out vec3 forward;
out float flap;

void main() {
    forward = normalize(velocity);
    flap = sin(beat);
    gl_Position = vec4(place, 1.0);
}
