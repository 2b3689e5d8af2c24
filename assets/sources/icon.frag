// The icon:
//   fescue render icon.frag --size 256x256 -o icon.png

uniform vec2 resolution;

// How far inside a blade that rises from `root` and leans to `tip`.
float blade(vec2 p, float root, vec2 tip, float width) {
    float t = (p.y + 0.95) / (tip.y + 0.95);
    float x = mix(root, tip.x, 0.15 * t + 0.85 * t * t * t);
    float slope = (tip.x - root) * (0.15 + 2.55 * t * t) / (tip.y + 0.95);
    return (width * (1.0 - t * t * t) - abs(p.x - x)) / sqrt(1.0 + slope * slope);
}

float cover(float inside) {
    return clamp(0.5 + inside * resolution.y / 2.0, 0.0, 1.0);
}

void main() {
    vec2 p = gl_FragCoord.xy / resolution * 2.0 - 1.0;
    vec3 colour = mix(vec3(0.04, 0.11, 0.11), vec3(0.09, 0.24, 0.25), p.y * 0.5 + 0.5);
    colour = mix(colour, vec3(1.0, 0.83, 0.48), cover(0.2 - distance(p, vec2(-0.42, 0.42))));
    float up = smoothstep(-0.95, 0.6, p.y);
    colour = mix(colour, mix(vec3(0.1, 0.36, 0.22), vec3(0.3, 0.72, 0.4), up),
        cover(blade(p, -0.26, vec2(-0.66, 0.04), 0.15)));
    colour = mix(colour, mix(vec3(0.12, 0.42, 0.22), vec3(0.45, 0.82, 0.4), up),
        cover(blade(p, 0.22, vec2(0.74, 0.12), 0.16)));
    colour = mix(colour, mix(vec3(0.24, 0.6, 0.24), vec3(0.8, 0.96, 0.46), up),
        cover(blade(p, -0.04, vec2(0.46, 0.76), 0.19)));
    gl_FragColor = vec4(colour, cover(0.4 - length(max(abs(p) - 0.54, 0.0))));
}
