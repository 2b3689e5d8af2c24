// From each pixel, step along a ray by the distance to the nearest shape, until it touches.
// Look at `gap` inside the loop, one iteration at a time, to watch the rays close in.

uniform float time;
uniform float melt; // 0.01..1 How readily the shapes join
uniform vec2 resolution;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform vec3 cameraPosition;

const vec3 skyColour = vec3(0.5, 0.64, 0.76);

// min(), with the corner rounded off.
float blend(float a, float b) {
    float overlap = max(melt - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * melt);
}

// `swing` holds the sines that move the shapes, worked out once for each pixel.
float shapes(vec3 p, vec4 swing) {
    p.y -= 1.12;
    float ring = length(vec2(length(p.xy) - 0.95, p.z)) - 0.17;
    float cube = length(max(abs(p - vec3(0.0, 0.55 * swing.w, 0.0)) - 0.2, 0.0)) - 0.08;
    float large = distance(p, vec3(1.35 * swing.z, 0.45 * swing.x, 0.7 * swing.y)) - 0.34;
    float small = distance(p, vec3(-1.7 * swing.z, -0.5 * swing.x, -0.8 * swing.y)) - 0.26;
    return blend(blend(ring, cube), blend(large, small));
}

// How narrowly a ray towards the sun misses the shapes.
float sunlight(vec3 p, vec3 sun, vec4 swing) {
    float light = 1.0, far = 0.05;
    for (int i = 0; i < 24; i++) {
        float gap = shapes(p + sun * far, swing);
        light = min(light, 6.0 * gap / far);
        far += clamp(gap, 0.05, 0.4);
    }
    return smoothstep(0.0, 1.0, light);
}

void main() {
    vec2 screen = gl_FragCoord.xy / resolution * 2.0 - 1.0;
    vec3 ray = normalize(vec3(screen.x / projectionMatrix[0][0], screen.y / projectionMatrix[1][1], -1.0) * mat3(viewMatrix));
    vec4 swing = sin(time * vec4(1.1, 0.8, 0.8, 1.7) + vec4(0.0, 1.5708, 0.0, 0.0));

    // The floor is flat, so it needs no marching.
    float floorFar = ray.y < 0.0 ? min(abs(cameraPosition.y / ray.y), 60.0) : 60.0;
    float far = 0.0;
    for (int i = 0; i < 80; i++) {
        float gap = shapes(cameraPosition + ray * far, swing);
        far += gap;
        if (gap < 0.001 || far > floorFar) break;
    }

    vec3 p = cameraPosition + ray * min(far, floorFar);
    vec3 n = vec3(0.0, 1.0, 0.0);
    vec3 paint = mix(vec3(0.2, 0.27, 0.33), vec3(0.3, 0.38, 0.44), smoothstep(-0.04, 0.04, sin(p.x * 3.0) * sin(p.z * 3.0)));
    float gloss = 0.0;
    if (far < floorFar) {
        vec2 e = vec2(0.002, 0.0);
        n = normalize(vec3(shapes(p + e.xyy, swing), shapes(p + e.yxy, swing), shapes(p + e.yyx, swing)) - shapes(p, swing));
        paint = mix(vec3(0.8, 0.05, 0.12), vec3(1.0, 0.5, 0.06), smoothstep(0.3, 2.0, p.y));
        gloss = 1.0;
    }

    vec3 sun = normalize(vec3(-0.5, 0.8, 0.45));
    float direct = max(dot(n, sun), 0.0) * sunlight(p + n * 0.01, sun, swing);
    float open = clamp(shapes(p + n * 0.35, swing) / 0.7 + 0.5, 0.0, 1.0);
    vec3 colour = paint * (vec3(1.0, 0.88, 0.7) * direct + skyColour * open * (0.4 + 0.15 * n.y));
    colour += gloss * pow(max(dot(reflect(ray, n), sun), 0.0), 50.0) * direct;
    colour += gloss * pow(clamp(1.0 + dot(ray, n), 0.0, 1.0), 4.0) * skyColour * open * 0.6;
    colour = mix(colour, skyColour, smoothstep(2.0, 14.0, length(p.xz)));

    gl_FragColor = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
