varying vec3 place;

void main() {
    // How the place changes from pixel to pixel gives each flat facet's direction.
    vec3 n = normalize(cross(dFdx(place), dFdy(place)));
    float light = 0.6 + 0.8 * dot(n.xy, vec2(-0.6, 0.7));
    gl_FragColor = vec4(mix(vec3(1.0, 0.62, 0.12), vec3(1.0, 0.97, 0.68), light), 1.0);
}
