// Bloom, 3 of 3: add it to the picture.

uniform sampler2D picture;
uniform sampler2D glow;
uniform float bloomStrength; // 0..3

varying vec2 vUv;

void main() {
    vec4 colour = texture2D(picture, vUv);

    gl_FragColor = vec4(colour.rgb + texture2D(glow, vUv).rgb * bloomStrength, colour.a);
}
