// Bloom, 1 of 3: keep what is bright.

uniform sampler2D picture;
uniform float bloomThreshold; // 0..2 How bright a colour must be to glow

varying vec2 vUv;

void main() {
    vec3 colour = clamp(texture2D(picture, vUv).rgb, 0.0, 64.0);
    float brightness = dot(colour, vec3(0.3, 0.59, 0.11));

    gl_FragColor = vec4(colour * max(brightness - bloomThreshold, 0.0) / max(brightness, 0.001), 1.0);
}
