uniform sampler2D design;

varying vec2 vertexUv;
varying vec3 facing;

void main() {
    vec3 n = normalize(gl_FrontFacing ? facing : -facing);
    float sun = dot(n, normalize(vec3(-0.6, 0.45, 0.65)));

    // Thin cloth glows a little where the sun is behind it.
    vec3 light = vec3(0.46, 0.5, 0.6) + vec3(0.66, 0.6, 0.46) * (max(sun, 0.0) + 0.3 * max(-sun, 0.0));
    float sheen = pow(max(sun, 0.0), 16.0) * 0.07;
    gl_FragColor = vec4(texture2D(design, vertexUv).rgb * light + sheen, 1.0);
}
