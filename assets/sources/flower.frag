// The picture of the particles example:
//   fescue render flower.frag --size 256x256 -o flower.png

uniform vec2 resolution;

void main() {
    vec2 p = gl_FragCoord.xy / resolution * 2.0 - 1.0;
    float radius = length(p), turn = atan(p.y, p.x) / 6.2832;
    vec4 colour = vec4(0.0);

    // Rings of petals, the outermost first.
    for (float ring = 0.0; ring < 5.0; ring++) {
        float across = abs(fract(turn * 12.0 + ring * 0.5) * 2.0 - 1.0);
        float reach = 0.99 - 0.15 * ring;
        float edge = reach * (1.0 - 0.3 * pow(across, 1.7));
        vec3 tint = mix(vec3(0.62, 0.25, 0.95), vec3(1.0, 0.35, 0.5), smoothstep(0.0, 2.0, ring));
        tint = mix(tint, vec3(1.0, 0.68, 0.3), smoothstep(2.0, 4.0, ring));
        float along = smoothstep(reach - 0.34, reach, radius);
        if (radius < edge) {
            colour = vec4(tint * (0.3 + 0.8 * along) + 0.3 * smoothstep(-0.035, 0.0, radius - edge), 1.0);
        }
    }
    if (radius < 0.17) {
        float spirals = sin(turn * 50.27 + radius * 70.0) * sin(turn * 81.68 - radius * 70.0);
        colour.rgb = vec3(1.0, 0.88, 0.45) * (0.85 + 0.25 * spirals);
    }
    gl_FragColor = colour;
}
