uniform float time;
uniform vec2 resolution;

attribute vec4 start;

void main() {
    float height = fract(start.y - time * (0.04 + 0.04 * start.w));
    vec3 p = vec3(start.x * 14.0 - 7.0, height * 6.5, start.z * 12.0 - 6.0);
    p.x += 0.15 * sin(time + start.w * 40.0);

    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
    gl_PointSize = resolution.y * (0.025 + 0.04 * start.w) / max(gl_Position.w, 1.0);
}
