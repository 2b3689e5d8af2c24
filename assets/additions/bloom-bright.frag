// Bloom, 1 of 3: keep what is bright.

uniform sampler2D picture;
uniform float bloomThreshold; // 0..2 How bright a colour must be to glow

varying vec2 vUv;

void main() {
    vec3 colour = clamp(texture2D(picture, vUv).rgb, 0.0, 64.0);
    float brightness = max(colour.r, max(colour.g, colour.b));

    gl_FragColor = vec4(colour * smoothstep(bloomThreshold, bloomThreshold + 0.25, brightness), 1.0);
}
