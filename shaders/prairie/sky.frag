#include "land.glsl"

uniform vec2 resolution;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform sampler2D clouds; // Smooth noise that tiles

void main() {
    vec2 lens = vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
    vec3 ray = normalize(vec3((gl_FragCoord.xy / resolution * 2.0 - 1.0) / lens, -1.0) * mat3(viewMatrix));
    vec3 noise = texture2D(clouds, ray.xz / (abs(ray.y) + 0.16) * 0.16 - vec2(time * speed * 0.003, 0.4)).rgb;

    vec3 sky = mix(hazeColour, vec3(0.24, 0.5, 0.86), sqrt(smoothstep(0.0, 0.55, ray.y)));
    vec3 cloud = mix(vec3(0.74, 0.8, 0.9), vec3(1.0), clamp(0.6 + 6.0 * (noise.g - noise.r), 0.0, 1.0));
    float cover = smoothstep(0.5, 0.62, noise.r) * smoothstep(0.0, 0.12, ray.y);
    gl_FragColor = vec4(mix(sky, cloud, cover), 1.0);
}
