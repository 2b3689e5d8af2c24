#version 400
// Swaps each small triangle for one blade. Put the caret on `gust` or `lean` to see it painted on the blades.
#include "land.glsl"

layout(triangles) in;
layout(triangle_strip, max_vertices = 7) out;

uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform float time;
uniform float height; // 0.1..1.5
uniform float wind; // 0..2

in vec2 plot[];
out float along;
out float sheen;
out float dryness;
out float distanceAway;

vec3 random(vec2 at) {
    uvec2 cell = uvec2(ivec2(floor(at * 97.0 + 0.31)));
    uvec3 bits = (cell.x * 1597u + cell.y * 51749u) * uvec3(2654435761u, 2246822519u, 3266489917u);
    bits = (bits ^ bits >> 15) * 668265263u;
    return vec3(bits >> 8) / 16777216.0;
}

void main() {
    vec2 middle = (plot[0] + plot[1] + plot[2]) / 3.0;
    vec3 luck = random(middle);
    vec2 root = middle + (luck.xy - 0.5) * 0.25;

    float gust = 0.5 + 0.5 * sin(root.x * 0.9 + sin(root.y * 0.7) - time * 2.0);
    float flutter = sin(time * 5.0 + luck.y * 40.0) * 0.08;
    vec2 facing = vec2(cos(luck.z * 6.28), sin(luck.z * 6.28));
    vec2 lean = facing * 0.3 + vec2(1.0, 0.2) * wind * (gust + flutter);
    float tall = height * (0.6 + 0.6 * luck.x);

    // Two vertices for each of three levels, and one for the tip.
    for (int i = 0; i < 7; i++) {
        float up = float(i / 2) / 3.0;
        float side = (float(i % 2) - 0.5) * 0.045 * (1.0 - up * up);
        vec2 across = root + vec2(facing.y, -facing.x) * side + lean * tall * up * up;
        float rise = tall * up * (1.0 - 0.25 * dot(lean, lean) * up);
        vec4 inView = viewMatrix * vec4(across.x, hill(root) + rise, across.y, 1.0);

        along = up;
        sheen = gust * wind;
        dryness = luck.y;
        distanceAway = length(inView.xyz);
        gl_Position = projectionMatrix * inView;
        EmitVertex();
    }
}
