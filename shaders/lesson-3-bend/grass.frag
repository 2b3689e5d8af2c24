uniform sampler2D txDef; // The blades' colour
uniform sampler2D txOpa; // White where there is a blade

varying vec2 vertexUv;

void main() {
    gl_FragColor = vec4(texture2D(txDef, vertexUv).rgb, texture2D(txOpa, vertexUv).r);
}
