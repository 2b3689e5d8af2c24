// The top half of a sphere makes the knob, and the rest is stretched into the pole.

varying vec3 facing;

void main() {
    vec3 outwards = vec3(-cos(uv.x * 6.2832), 0.0, sin(uv.x * 6.2832));
    float latitude = (uv.y - 0.75) * 6.2832;
    facing = uv.y < 0.5 ? outwards : outwards * cos(latitude) + vec3(0.0, sin(latitude), 0.0);

    vec3 p = uv.y < 0.5 ? outwards * 0.035 + vec3(0.0, (uv.y - 0.48) * 20.0 + 1.0, 0.0) : facing * 0.08 + vec3(0.0, 1.16, 0.0);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p - vec3(0.03, 0.0, 0.0), 1.0);
}
