// This is drawn into a buffer. Choose that for a sampler in the Scene panel.

uniform float time;

varying vec2 vUv;

void main() {
    float rings = 0.5 + 0.5 * sin(length(vUv - 0.5) * 40.0 - time * 2.0);

    gl_FragColor = vec4(vec3(rings), 1.0);
}
