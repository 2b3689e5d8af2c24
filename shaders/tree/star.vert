// A sphere of ten segments and two rows. Every other vertex of its equator is pulled in.

uniform float time;

varying vec3 place;

void main() {
    float arm = 0.71 + 0.29 * cos(uv.x * 5.0 * 6.2831853);
    vec3 p = vec3(position.z * arm, -position.x * arm, position.y * 0.25) * 0.34;

    float angle = 0.6 * sin(time * 0.8);
    p.xz *= mat2(cos(angle), sin(angle), -sin(angle), cos(angle));

    vec4 inView = modelViewMatrix * vec4(p + vec3(0.0, 4.2, 0.0), 1.0);
    place = inView.xyz;
    gl_Position = projectionMatrix * inView;
}
