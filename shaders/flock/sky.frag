#version 430

in vec2 uv;
out vec4 colour;

void main() {
    vec3 sky = mix(vec3(1.0, 0.72, 0.45), vec3(0.42, 0.5, 0.76), smoothstep(0.0, 1.0, uv.y));
    sky += vec3(0.5, 0.35, 0.15) * exp(-9.0 * length((uv - vec2(0.72, 0.13)) * vec2(1.0, 0.7)));
    float ridge = 0.09 + 0.025 * sin(uv.x * 7.0 + 1.0) + 0.008 * sin(uv.x * 23.0);
    colour = vec4(mix(vec3(0.17, 0.12, 0.2), sky, smoothstep(ridge, ridge + 0.004, uv.y)), 1.0);
}
