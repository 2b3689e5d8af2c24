uniform float time;

attribute vec4 instanceRandom;

varying vec3 tint;

void main() {
    vec3 root = modelMatrix[3].xyz;
    float wave = 0.5 + 0.5 * sin(length(root.xz) * 0.9 - time * 1.5);
    float top = wave * 1.1 + instanceRandom.x * 0.25;
    vec3 p = position * vec3(0.6, 2.0, 0.6) + vec3(0.0, top - 1.6, 0.0);

    vec3 paint = mix(vec3(0.15, 0.45, 0.7), vec3(1.0, 0.6, 0.45), wave * wave);
    float light = 0.55 + 0.5 * dot(normal, vec3(0.45, 0.85, -0.1));
    tint = paint * light * (position.y + 0.5);

    // A few are lamps, brighter than white: a 16-bit buffer keeps that for the lens.
    if (instanceRandom.y > 0.985) tint = vec3(3.0, 2.2, 1.1) * light * (position.y + 0.5);

    vec4 inView = modelViewMatrix * vec4(p, 1.0);
    tint = mix(tint, vec3(0.1, 0.11, 0.2), smoothstep(14.0, 34.0, -inView.z));
    gl_Position = projectionMatrix * inView;
}
