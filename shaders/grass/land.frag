// Sky, hills and ground, painted by the direction in which each pixel looks.

#include "light.glsl"

uniform vec2 resolution;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform vec3 cameraPosition;
uniform sampler2D clouds; // Smooth noise that tiles

// A ridge's height all round the horizon.
float ridge(float angle, float seed) {
    float swell = sin(angle * 5.0 + seed);
    return 0.55 + 0.28 * swell + 0.13 * sin(angle * 12.0 + seed * 3.0) + 0.04 * sin(angle * 37.0 + swell * 5.0);
}

void main() {
    vec2 screen = gl_FragCoord.xy / resolution * 2.0 - 1.0;
    vec2 lens = vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
    vec3 ray = normalize(vec3(screen / lens, -1.0) * mat3(viewMatrix));
    float glare = towardsSun(ray);
    float pixel = 2.0 / (resolution.y * lens.y);

    // One look at the noise serves the clouds above and the fields below.
    float far = abs(cameraPosition.y) / max(-ray.y, 0.001);
    vec2 ground = cameraPosition.xz + ray.xz * far;
    vec2 overhead = ray.xz / (abs(ray.y) + 0.12) * 0.15 + vec2(0.3, 0.1);
    vec3 noise = texture2D(clouds, ray.y > 0.0 ? overhead : ground * 0.004).rgb;

    vec3 colour = mix(air(glare), vec3(0.27, 0.52, 0.8), smoothstep(0.0, 0.42, ray.y) * (1.0 - 0.6 * glare));
    float sunny = clamp(0.6 + 5.0 * (noise.r - noise.g) + glare * 0.5, 0.0, 1.0);
    vec3 cloudColour = mix(vec3(0.66, 0.69, 0.78), sunColour * 0.4 + 0.62, sunny);
    colour = mix(colour, cloudColour, smoothstep(0.5, 0.68, noise.r) * smoothstep(0.04, 0.2, ray.y) * 0.9);
    colour += sunColour * pow(glare, 9.0) * 0.16 + pow(glare, 220.0) * 0.7;

    // Three ridges, the farthest first.
    float angle = atan(ray.x, -ray.z);
    for (int i = 3; i > 0; i--) {
        float layer = float(i);
        float top = ridge(angle, layer * 2.0) * (layer * 0.028 + 0.004);
        float mist = 1.0 + 0.9 * smoothstep(0.0, 0.05, top - ray.y);
        vec3 hill = hazy(vec3(0.1, 0.24, 0.16 + 0.06 * layer), 75.0 * layer * layer * mist, glare * 0.8);
        colour = mix(colour, hill, smoothstep(-pixel, pixel, top - ray.y));
    }

    // The fields are in the shade where the tufts stand.
    vec3 field = mix(vec3(0.2, 0.38, 0.12), vec3(0.55, 0.62, 0.2), noise.r) * (0.75 + 0.5 * noise.b);
    float open = smoothstep(-4.0, 7.0, length(max(abs(ground) - vec2(15.0, 7.0), 0.0)) - 5.0);
    field = mix(vec3(0.05, 0.12, 0.06), field, open);
    colour = mix(colour, hazy(field, min(far * 0.7, 130.0), glare), smoothstep(0.0, 2.0 * pixel, -ray.y - 0.004));

    gl_FragColor = vec4(colour, 1.0);
}
