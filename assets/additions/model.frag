uniform sampler2D map; // Each part's own picture
uniform vec4 baseColorFactor;
uniform vec3 lightPosition;
uniform vec3 lightColor;
uniform vec3 ambientLight;

varying vec2 vUv;
varying vec3 vNormal;
varying vec3 vPlace;

void main() {
    // The picture is in sRGB, and the factor in linear light.
    vec4 paint = texture2D(map, vUv) * vec4(pow(baseColorFactor.rgb, vec3(1.0 / 2.2)), baseColorFactor.a);
    if (paint.a < 0.5) discard;

    vec3 normal = normalize(gl_FrontFacing ? vNormal : -vNormal);
    float facing = 0.45 + 0.45 * dot(normal, normalize(lightPosition));

    gl_FragColor = vec4(paint.rgb * (ambientLight + lightColor * facing), 1.0);
}
