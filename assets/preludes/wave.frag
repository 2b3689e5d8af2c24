uniform sampler2D _fe_wave;
uniform vec2 resolution;

// The left channel above the right, each from -1 to 1.
void main() {
    const ivec2 block = _FE_BLOCK;
    const int count = block.x * block.y;
    vec2 at = gl_FragCoord.xy / resolution;
    int side = at.y > 0.5 ? 0 : 1;
    float height = (fract(at.y * 2.0) - 0.5) * 2.2;
    float pixel = 4.4 / resolution.y;

    int first = int((gl_FragCoord.x - 0.5) / resolution.x * float(count));
    int last = min(first + int(float(count) / resolution.x) + 1, count - 1);
    float low = 1e9;
    float high = -1e9;
    for (int step = 0; step < 32; step++) {
        int index = first + step;
        if (index > last) break;
        float level = clamp(texelFetch(_fe_wave, ivec2(index / block.y, index % block.y), 0)[side], -1.05, 1.05);
        low = min(low, level);
        high = max(high, level);
    }
    float line = 1.0 - smoothstep(0.5 * pixel, 1.5 * pixel, max(low - height, height - high));
    float rule = float(abs(height) < 0.5 * pixel || abs(abs(height) - 1.0) < 0.5 * pixel);
    vec3 ink = side == 0 ? vec3(0.65, 0.9, 0.45) : vec3(0.45, 0.75, 0.95);
    gl_FragColor = vec4(mix(vec3(0.07 + 0.1 * rule), ink, line), 1.0);
}
