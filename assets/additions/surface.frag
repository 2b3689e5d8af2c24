uniform vec3 colour;
uniform vec3 lightPosition;
uniform vec3 lightColor;
uniform vec3 ambientLight;

varying vec2 vUv;
varying vec3 vNormal;
varying vec3 vPlace;

void main() {
    vec3 normal = normalize(gl_FrontFacing ? vNormal : -vNormal);
    float facing = 0.45 + 0.45 * dot(normal, normalize(lightPosition));

    gl_FragColor = vec4(colour * (ambientLight + lightColor * facing), 1.0);
}
