// Lights the dish as if the green chemical were a height.

uniform sampler2D dish;
uniform vec2 resolution;

const vec3 waterColour = vec3(0.02, 0.11, 0.18);
const vec3 coralColour = vec3(1.0, 0.45, 0.36);

float height(vec2 uv) {
    return texture2D(dish, uv).g;
}

void main() {
    vec2 uv = gl_FragCoord.xy / resolution;
    vec2 texel = 1.0 / vec2(textureSize(dish, 0));
    vec2 slope = vec2(height(uv + vec2(texel.x, 0.0)) - height(uv - vec2(texel.x, 0.0)),
                      height(uv + vec2(0.0, texel.y)) - height(uv - vec2(0.0, texel.y)));
    float light = max(dot(normalize(vec3(-slope * 5.0, 1.0)), normalize(vec3(-0.5, 0.6, 0.7))), 0.0);

    float coral = smoothstep(0.13, 0.19, height(uv));
    vec3 water = waterColour + vec3(0.0, 0.3, 0.3) * (1.0 - texture2D(dish, uv).r);
    vec3 body = mix(coralColour, vec3(1.0, 0.85, 0.65), smoothstep(0.24, 0.42, height(uv)));
    gl_FragColor = vec4(mix(water, body * (0.4 + 0.75 * light) + pow(light, 30.0) * 0.25, coral), 1.0);
}
