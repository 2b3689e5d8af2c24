// Simplex noise after McEwan, Sheets, Gustavson and Richardson, "Efficient computational noise in
// GLSL" (2012). Pictures depend on its exact values, so the paper's constants are kept.
float _fe_wrap(float n) { return n - 289.0 * floor(n * (1.0 / 289.0)); }
float _fe_shuffle(float n) { return _fe_wrap((34.0 * n + 1.0) * n); }
float _fe_unit(float squared) { return 1.79284291400159 - 0.85373472095314 * squared; }
float _fe_fade(float left) { float squared = max(left, 0.0) * max(left, 0.0); return squared * squared; }

float _fe_corner(vec2 cell, vec2 offset, vec2 within) {
    float hash = _fe_shuffle(_fe_shuffle(_fe_wrap(cell.y) + offset.y) + _fe_wrap(cell.x) + offset.x);
    float along = 2.0 * fract(hash * 0.024390243902439) - 1.0;
    vec2 slope = vec2(along - floor(along + 0.5), abs(along) - 0.5);
    vec2 away = within - offset + (offset.x + offset.y) * 0.211324865405187;
    return _fe_fade(0.5 - dot(away, away)) * _fe_unit(dot(slope, slope)) * dot(slope, away);
}

float _fe_simplex(vec2 p) {
    vec2 cell = floor(p + dot(p, vec2(0.366025403784439)));
    vec2 within = p - cell + dot(cell, vec2(0.211324865405187));
    float right = float(within.x > within.y);
    return 130.0 * (_fe_corner(cell, vec2(0.0), within) + _fe_corner(cell, vec2(right, 1.0 - right), within)
        + _fe_corner(cell, vec2(1.0), within));
}

float _fe_corner(vec3 cell, vec3 offset, vec3 within) {
    float hash = _fe_shuffle(_fe_wrap(cell.z) + offset.z);
    hash = _fe_shuffle(_fe_shuffle(hash + _fe_wrap(cell.y) + offset.y) + _fe_wrap(cell.x) + offset.x);
    // One of 7 by 7 points of a square, folded onto an octahedron.
    const float seventh = 0.142857142857;
    float point = hash - 49.0 * floor(hash * seventh * seventh), row = floor(point * seventh);
    vec2 square = vec2(row, floor(point - 7.0 * row)) * (2.0 * seventh) + (0.5 * seventh - 1.0);
    vec3 slope = vec3(square, 1.0 - abs(square.x) - abs(square.y));
    slope.xy -= (2.0 * floor(square) + 1.0) * step(slope.z, 0.0);
    vec3 away = within - offset + dot(offset, vec3(1.0 / 6.0));
    return _fe_fade(0.6 - dot(away, away)) * _fe_unit(dot(slope, slope)) * dot(slope, away);
}

float _fe_simplex(vec3 p) {
    vec3 cell = floor(p + dot(p, vec3(1.0 / 3.0)));
    vec3 within = p - cell + dot(cell, vec3(1.0 / 6.0));
    vec3 leads = step(within.yzx, within);
    vec3 rank = leads + 1.0 - leads.zxy;
    return 42.0 * (_fe_corner(cell, vec3(0.0), within) + _fe_corner(cell, step(1.5, rank), within)
        + _fe_corner(cell, step(0.5, rank), within) + _fe_corner(cell, vec3(1.0), within));
}

vec4 _fe_slope(float hash, vec4 digits) {
    vec3 cube = floor(7.0 * fract(hash * digits.xyz)) * digits.z - 1.0;
    float last = 1.5 - dot(abs(cube), vec3(1.0));
    return vec4(last < 0.0 ? cube + 1.0 - 2.0 * step(0.0, cube) : cube, last);
}

float _fe_corner(vec4 cell, vec4 offset, vec4 within) {
    float hash = _fe_shuffle(_fe_shuffle(_fe_wrap(cell.w) + offset.w) + _fe_wrap(cell.z) + offset.z);
    hash = _fe_shuffle(_fe_shuffle(hash + _fe_wrap(cell.y) + offset.y) + _fe_wrap(cell.x) + offset.x);
    vec4 slope = _fe_slope(hash, vec4(1.0 / 294.0, 1.0 / 49.0, 1.0 / 7.0, 0.0));
    vec4 away = within - offset + dot(offset, vec4(0.138196601125011));
    return _fe_fade(0.6 - dot(away, away)) * _fe_unit(dot(slope, slope)) * dot(slope, away);
}

float _fe_simplex(vec4 p) {
    vec4 cell = floor(p + dot(p, vec4(0.309016994374947)));
    vec4 within = p - cell + dot(cell, vec4(0.138196601125011));
    // How many of the other components each one beats. The earlier wins a tie.
    vec3 x = step(within.yzw, within.xxx), rest = step(within.zww, within.yyz);
    vec4 rank = vec4(x.x + x.y + x.z, 1.0 - x.x + rest.x + rest.y, 2.0 - x.y - rest.x + rest.z,
        3.0 - x.z - rest.y - rest.z);
    return 49.0 * (_fe_corner(cell, vec4(0.0), within) + _fe_corner(cell, step(2.5, rank), within)
        + _fe_corner(cell, step(1.5, rank), within) + _fe_corner(cell, step(0.5, rank), within)
        + _fe_corner(cell, vec4(1.0), within));
}
