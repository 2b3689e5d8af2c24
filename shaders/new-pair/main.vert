uniform float time;

varying float swell;

void main() {
    // From 0 to 1, in bands that climb the mesh.
    swell = 0.5 + 0.5 * sin(uv.y * 20.0 - time * 2.0);

    vec3 p = position * (1.0 + swell * 0.1);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1.0);
}
