// The light and the air, shared by the grass and the land.

const vec3 sunColour = vec3(1.0, 0.78, 0.45);
const vec3 hazeColour = vec3(0.76, 0.82, 0.82);
const float haze = 0.5;       // 0..2 How thick the air is
const float sunHeight = 0.12; // 0..0.6

// 1 when looking at the sun, and 0 when looking well away from it.
float towardsSun(vec3 ray) {
    vec3 sun = normalize(vec3(0.24, sunHeight, -1.0));
    return 1.0 / (1.0 + 14.0 * (1.0 - dot(ray, sun)));
}

vec3 air(float glare) {
    return mix(hazeColour, sunColour * 0.55 + 0.48, glare);
}

vec3 hazy(vec3 colour, float far, float glare) {
    float depth = haze * far * (0.004 + 0.02 * glare);
    return mix(colour, air(glare), depth / (1.0 + depth));
}
