varying vec2 vUv;
varying vec3 vNormal;
varying vec3 vPlace;

void main() {
    // Move `place` to bend the mesh. It is in the world's units.
    vec4 place = modelMatrix * vec4(position, 1.0);

    vUv = uv;
    vNormal = transpose(inverse(mat3(modelMatrix))) * normal;
    vPlace = place.xyz;
    gl_Position = projectionMatrix * viewMatrix * place;
}
