// Each blade is as tall as one pitch of song.glsl is loud: the bass on the left, the treble on the right.
uniform vec2 resolution;
uniform float time;
uniform sampler2D spectrum;
uniform sampler2D wave;
uniform float low;
uniform float high;
uniform float beat;

const float BLADES = 44.0;   // 8..120
const float GROWTH = 0.5;    // 0..1
const vec3 SKY_COLOUR = vec3(0.1, 0.12, 0.3);
const vec3 GLOW_COLOUR = vec3(1.0, 0.55, 0.3);

float random(float seed) {
    return fract(sin(seed * 91.7) * 4375.85);
}

// From 40 Hz to 10,000, with the same room for each octave.
float loudness(float across) {
    float hertz = 40.0 * pow(250.0, across);
    return texture(spectrum, vec2(hertz / 22050.0, 0.5)).r;
}

// How much of the pixel a row of blades covers. A blade may lean over its neighbours.
float blades(vec2 at, float count, float size, float seed) {
    float cover = 0.0;
    if (at.y > size * (0.12 + GROWTH)) return cover;
    for (int neighbour = -3; neighbour <= 3; neighbour++) {
        float blade = floor(at.x * count) + float(neighbour);
        float root = (blade + random(blade + seed)) / count;
        float level = loudness(clamp(root, 0.0, 1.0));
        float height = size * (0.12 + GROWTH * level * level * (0.6 + 0.4 * random(blade - seed)));
        float along = at.y / height;
        float lean = 1.4 * random(blade * 1.3 + seed) - 0.7 + 0.7 * sin(3.1416 * time + 5.0 * root) + 0.8 * low;
        float away = abs(at.x - root - lean * along * along / count);
        float width = 0.42 / count * (1.0 - along * along);
        cover = max(cover, clamp((width - away) * resolution.x, 0.0, 1.0));
    }
    return cover;
}

void main() {
    vec2 at = gl_FragCoord.xy / resolution;
    vec2 fromSun = (at - vec2(0.68, 0.6)) * vec2(resolution.x / resolution.y, 1.0);
    vec3 colour = mix(GLOW_COLOUR, SKY_COLOUR, smoothstep(-0.2, 1.0, at.y));

    // The wave runs round the sun, and the drum swells it.
    float ripple = texture(wave, vec2(abs(atan(fromSun.x, fromSun.y)) / 3.1416, 0.5)).r - 0.5;
    float outside = length(fromSun) - 0.13 - 0.025 * beat;
    colour += GLOW_COLOUR * (0.25 + 0.3 * low) * exp(-7.0 * max(outside, 0.0));
    colour = mix(colour, vec3(1.0, 0.95, 0.8), clamp(-outside * resolution.y, 0.0, 1.0));
    float ring = abs(outside - 0.07 - 0.09 * ripple) * resolution.y;
    colour += (0.25 + 0.4 * high) * (1.0 - smoothstep(0.0, 2.0, ring));

    colour = mix(colour, mix(vec3(0.2, 0.2, 0.22), GLOW_COLOUR, 0.25), blades(at, 1.6 * BLADES, 1.25, 7.0));
    colour = mix(colour, mix(vec3(0.02, 0.07, 0.06), vec3(0.3, 0.5, 0.2), 1.6 * at.y), blades(at, BLADES, 1.0, 3.0));
    gl_FragColor = vec4(colour, 1.0);
}
