// Bloom, 2 of 3: spread it.

uniform sampler2D bright;
uniform float bloomRadius; // 0.01..0.3 How far it spreads, as a share of the picture's height

varying vec2 vUv;

void main() {
    vec2 size = vec2(textureSize(bright, 0));
    vec3 sum = vec3(0.0);
    float total = 0.0;
    for (int i = 0; i < 48; i++) {
        // Along a spiral. The farther out, the wider the gaps, and a coarser mipmap fills them.
        float away = (float(i) + 0.5) / 48.0;
        float angle = float(i) * 2.39996;
        vec2 offset = vec2(cos(angle) * size.y / size.x, sin(angle)) * away * bloomRadius;
        float level = log2(max(0.4 * sqrt(away) * bloomRadius * size.y, 2.0));
        float weight = exp(-2.5 * away * away);
        sum += textureLod(bright, vUv + offset, level).rgb * weight;
        total += weight;
    }
    gl_FragColor = vec4(sum / total, 1.0);
}
