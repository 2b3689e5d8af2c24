// The sky, the snow on the ground, and the star's halo.

uniform vec2 resolution;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform vec3 cameraPosition;

void main() {
    vec2 screen = (gl_FragCoord.xy / resolution * 2.0 - 1.0) / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
    vec3 ray = normalize(vec3(screen, -1.0) * mat3(viewMatrix));
    vec3 colour = mix(vec3(0.13, 0.19, 0.36), vec3(0.02, 0.03, 0.1), sqrt(clamp(ray.y * 2.0 + 0.2, 0.0, 1.0)));

    if (ray.y < 0.0) {
        float fromTrunk = length(cameraPosition.xz - ray.xz * cameraPosition.y / ray.y);
        vec3 snow = mix(vec3(0.16, 0.22, 0.38), vec3(0.85, 0.82, 0.85), smoothstep(0.3, 2.0, fromTrunk));
        colour = mix(colour, snow, exp(-fromTrunk * 0.2));
    }

    float fromStar = length(cross(ray, vec3(0.0, 4.2, 0.0) - cameraPosition));
    colour += vec3(1.0, 0.68, 0.3) * 0.75 / (1.0 + 14.0 * fromStar * fromStar);

    gl_FragColor = vec4(colour, 1.0);
    gl_FragDepth = 1.0; // behind everything
}
