// The design of the flag example:
//   fescue render flag.frag --size 768x512 -o design.png

uniform vec2 resolution;

float cover(float inside) {
    return clamp(0.5 + inside * resolution.y, 0.0, 1.0);
}

void main() {
    vec2 p = gl_FragCoord.xy / resolution.y;
    vec3 colour = mix(vec3(0.98, 0.95, 0.88), vec3(0.95, 0.42, 0.2), cover(0.23 - distance(p, vec2(0.52, 0.55))));
    colour = mix(colour, vec3(0.55, 0.74, 0.3), cover(0.42 + 0.06 * sin(p.x * 4.0 - 3.0) - p.y));
    colour = mix(colour, vec3(0.18, 0.52, 0.33), cover(0.29 + 0.06 * sin(p.x * 4.0 - 0.9) - p.y));
    colour = mix(colour, vec3(0.07, 0.29, 0.28), cover(0.15 + 0.05 * sin(p.x * 4.0 + 1.6) - p.y));
    gl_FragColor = vec4(colour, 1.0);
}
