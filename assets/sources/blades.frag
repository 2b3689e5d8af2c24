// The grass textures:
//   fescue render blades.frag --size 128x256 -o blades.png
//   fescue render blades.frag --size 256x512 -D OPACITY -o opacity.png

uniform vec2 resolution;

vec4 chance(int n) {
    uvec4 h = uvec4(n) * uvec4(1597334677u, 3812015801u, 2798796415u, 1979697957u) + 12345u;
    h = (h ^ (h >> 15)) * 2246822519u;
    h = (h ^ (h >> 13)) * 3266489917u;
    return vec4(h >> 8) / 16777216.0;
}

vec3 green(float y) {
    return mix(mix(vec3(0.08, 0.18, 0.09), vec3(0.29, 0.49, 0.16), smoothstep(0.0, 0.45, y)),
               vec3(0.62, 0.75, 0.32), smoothstep(0.35, 1.0, y));
}

// The middle of a blade at height t, from 0 to 1.
float spine(float root, float tip, float t) {
    return mix(root, tip, 0.3 * t + 0.7 * t * t * t);
}

vec4 paint(vec2 uv) {
    vec4 picture = vec4(green(uv.y), 0.0);

    // Three stalks gone to seed, behind the blades.
    for (int i = 0; i < 3; i++) {
        float root = 0.42 + 0.09 * float(i), tip = 0.24 + 0.28 * float(i);
        float t = uv.y / (0.99 - 0.05 * float((i + 2) % 3));
        float x = uv.x - spine(root, tip, t);
        float head = clamp((t - 0.84) / 0.16, 0.0, 1.0);
        float grains = 0.35 + 0.65 * fract(t * 62.0 - abs(x) * 55.0 + 0.5 * step(0.0, x));
        if (t < 1.0 && abs(x) < 0.0035 + 0.015 * sqrt(sin(3.14159 * head) + 0.001) * grains * step(0.001, head)) {
            vec3 straw = vec3(0.92, 0.86, 0.62) * (0.8 + 0.2 * grains);
            picture = vec4(mix(green(uv.y), straw, smoothstep(0.6, 0.9, t)), 1.0);
        }
    }

    // Tall blades first, and short ones in front of them.
    for (int i = 0; i < 34; i++) {
        vec4 r = chance(i);
        float side = fract(float(i) * 0.618) - 0.5;
        float height = mix(0.93, 0.24, pow(float(i) / 33.0, 0.8)) * (1.0 - 0.25 * r.x * abs(side));
        float root = 0.5 + side * 0.42 + (r.y - 0.5) * 0.12;
        float tip = clamp(0.5 + side * 0.95 + (r.z - 0.5) * 0.5, 0.03 + 0.05 * r.x, 0.97 - 0.05 * r.x);
        float t = uv.y / height;
        float width = mix(0.014, 0.026, r.w) * (1.0 - t * t * t) * (0.55 + 0.45 * smoothstep(0.0, 0.35, t));
        float across = (uv.x - spine(root, tip, t)) / width;
        if (t < 1.0 && abs(across) < 1.0) {
            vec3 colour = green(0.6 * uv.y + 0.4 * t) * mix(vec3(0.78, 0.90, 1.05), vec3(1.18, 1.08, 0.85), r.y);
            colour *= 1.0 + 0.13 * smoothstep(-0.2, 0.2, across * sign(r.z - 0.5)) - 0.08;
            picture = vec4(colour, smoothstep(0.0, 0.05, uv.y - 0.02 * r.x));
        }
    }
    return picture;
}

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 16; i++) {
        sum += paint((floor(gl_FragCoord.xy) + (vec2(i % 4, i / 4) + 0.5) / 4.0) / resolution) / 16.0;
    }
#ifdef OPACITY
    gl_FragColor = vec4(sum.aaa, 1.0);
#else
    gl_FragColor = vec4(sum.rgb, 1.0);
#endif
}
