uniform sampler2D picture; // All that was drawn before

varying vec2 vUv;

void main() {
    vec4 colour = texture2D(picture, vUv);

    gl_FragColor = colour;
}
