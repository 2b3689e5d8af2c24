// Noise that tiles. Green is red moved a little, for lighting clouds, and blue is finer.
//   fescue render clouds.frag --size 256x256 -o clouds.png

uniform vec2 resolution;

float slope(vec2 cell, vec2 p, float cells) {
    uvec2 c = uvec2(mod(cell, cells));
    uint h = c.x * 1597334677u ^ c.y * 3812015801u ^ uint(cells) * 2798796415u;
    h = (h ^ (h >> 15)) * 2246822519u;
    float angle = float(h >> 8) / 16777216.0 * 6.2832;
    return dot(vec2(cos(angle), sin(angle)), p - cell);
}

float layers(vec2 uv, float cells) {
    float sum = 0.5;
    for (float weight = 0.5; cells < 129.0; cells *= 2.0, weight *= 0.56) {
        vec2 p = uv * cells, c = floor(p), f = smoothstep(0.0, 1.0, fract(p));
        sum += weight * mix(mix(slope(c, p, cells), slope(c + vec2(1, 0), p, cells), f.x),
                            mix(slope(c + vec2(0, 1), p, cells), slope(c + 1.0, p, cells), f.x), f.y);
    }
    return sum;
}

void main() {
    vec2 uv = gl_FragCoord.xy / resolution;
    gl_FragColor = vec4(layers(uv, 6.0), layers(uv + vec2(0.004, -0.012), 6.0), layers(uv, 32.0), 1.0);
}
