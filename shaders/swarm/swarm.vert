// The vertices have no data of their own. Each looks up its place by its number.

uniform sampler2D places;
uniform vec2 resolution;

varying vec4 tint;

void main() {
    ivec2 size = textureSize(places, 0);
    vec3 p = texelFetch(places, ivec2(gl_VertexID % size.x, gl_VertexID / size.x), 0).xyz;

    float outwards = smoothstep(0.1, 1.3, length(p.xy));
    vec3 colour = mix(vec3(1.0, 0.45, 0.15), mix(vec3(0.7, 0.2, 0.8), vec3(0.1, 0.55, 1.0), outwards), outwards);

    // The same light in all, however many particles and pixels there are.
    tint = vec4(colour, clamp(0.09 * resolution.y * resolution.y / float(size.x * size.y), 0.02, 1.0));
    gl_Position = projectionMatrix * modelViewMatrix * vec4(p.x, p.z - 0.7, p.y, 1.0);
    gl_PointSize = 1.5;
}
