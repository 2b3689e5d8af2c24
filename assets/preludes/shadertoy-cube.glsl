// Cube A is drawn as three faces by two, from the bottom left: +x -x +y, then -y +z -z.
vec3 _fe_way() {
    ivec2 cell = ivec2(gl_FragCoord.xy / iResolution.xy);
    vec2 at = 2.0 * fract(gl_FragCoord.xy / iResolution.xy) - 1.0;
    vec3 ways[6] = vec3[6](
        vec3(1.0, -at.y, -at.x), vec3(-1.0, -at.y, at.x), vec3(at.x, 1.0, at.y),
        vec3(at.x, -1.0, -at.y), vec3(at.x, -at.y, 1.0), vec3(-at.x, -at.y, -1.0));
    return normalize(ways[cell.x + 3 * cell.y]);
}
vec4 _fe_onFace() { return vec4(mod(gl_FragCoord.xy, iResolution.xy), gl_FragCoord.zw); }
#define gl_FragCoord _fe_onFace()
