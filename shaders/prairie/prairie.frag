// So many tufts cover each pixel that the colour is worked out for vertices instead.

uniform sampler2D txOpa; // White where there is a blade

varying vec2 vertexUv;
varying vec3 tint;

void main() {
    gl_FragColor = vec4(tint, texture2D(txOpa, vertexUv).r);
}
