uniform vec3 topColour;
uniform vec3 bottomColour;

varying vec2 vUv;

void main() {
    gl_FragColor = vec4(mix(bottomColour, topColour, vUv.y), 1.0);
}
