// Something for a lone shader to see: a checkered floor under its mesh, and three balls that cut through the mesh's edge.
// Lengths are in radii of the mesh, from its middle.
uniform mat4 _fe_unproject;
uniform mat4 _fe_view_to_world;
uniform mat4 _fe_view;
uniform mat4 _fe_project;
uniform vec3 _fe_middle;
uniform float _fe_radius;
in vec2 uv;

const float FLOOR = -0.3;
const float BALL = 0.3;
const vec3 SUN = vec3(0.36, 0.72, 0.6);

struct Hit { float along; vec3 colour; };

float checks(vec2 at) { return mod(floor(at.x) + floor(at.y), 2.0); }

void meet_ball(vec3 eye, vec3 way, vec2 spot, vec3 colour, inout Hit hit) {
    vec3 from = eye - vec3(spot.x, FLOOR + BALL, spot.y);
    float closest = -dot(from, way);
    float within = BALL * BALL - dot(from, from) + closest * closest;
    float along = closest - sqrt(max(within, 0.0));
    if (within > 0.0 && along > 0.0 && along < hit.along) {
        vec3 normal = (from + along * way) / BALL;
        // A bloom needs something bright.
        float glint = pow(max(dot(reflect(way, normal), normalize(SUN)), 0.0), 16.0);
        hit = Hit(along, min(colour * (0.45 + 0.55 * max(dot(normal, SUN), 0.0)) + glint, 1.0));
    }
}

vec3 props() {
    vec4 on_near_plane = _fe_unproject * vec4(uv * 2.0 - 1.0, -1.0, 1.0);
    vec3 way = normalize(mat3(_fe_view_to_world) * (on_near_plane.xyz / on_near_plane.w));
    vec3 eye = (_fe_view_to_world[3].xyz - _fe_middle) / _fe_radius;
    Hit hit = Hit(1e9, vec3(0.16, 0.2, 0.26) + 0.05 * checks(vec2(atan(way.z, way.x), asin(way.y)) * 10.186));

    float to_floor = (FLOOR - eye.y) / way.y;
    vec2 spot = eye.xz + to_floor * way.xz;
    if (way.y < 0.0 && to_floor > 0.0 && max(abs(spot.x), abs(spot.y)) < 2.0) {
        hit = Hit(to_floor, mix(vec3(0.42, 0.42, 0.45), vec3(0.72, 0.7, 0.66), checks(spot * 4.0)));
    }
    meet_ball(eye, way, vec2(0.75, 0.4), vec3(0.9, 0.35, 0.25), hit);
    meet_ball(eye, way, vec2(-0.75, 0.3), vec3(0.35, 0.75, 0.4), hit);
    meet_ball(eye, way, vec2(0.15, -0.85), vec3(0.3, 0.5, 0.95), hit);

    vec4 clip = _fe_project * _fe_view * vec4(_fe_middle + _fe_radius * (eye + hit.along * way), 1.0);
    gl_FragDepth = hit.along < 1e9 ? 0.5 + 0.5 * clip.z / clip.w : 1.0;
    return hit.colour;
}
