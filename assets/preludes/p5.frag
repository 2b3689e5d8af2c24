#ifdef _FE_FILTER
// A filter is drawn into a framebuffer, whose first row is the picture's top.
uniform vec2 _fe_resolution;
vec4 _fe_fromTop() { return vec4(gl_FragCoord.x, _fe_resolution.y - gl_FragCoord.y, gl_FragCoord.zw); }
#define gl_FragCoord _fe_fromTop()
#endif

#if defined(_FE_PAINT) || defined(_FE_LIT)
varying vec3 _fe_facing;
#endif

#ifdef _FE_LIT
// The columns of each: its colour and kind, its specular colour, its place and cone, its direction and concentration.
// The kinds are ambient, directional, point and spot, from 0.
uniform mat4 _fe_lamps[20];
// The ambient colour and 1 if it is set, the specular colour and the shininess, the emissive colour, and the falloff
// with the number of lamps.
uniform mat4 _fe_surface;
varying vec3 _fe_seen;

vec4 _fe_lit(vec4 colour) {
    vec3 normal = normalize(_fe_facing), total = _fe_surface[2].rgb;
    for (int i = 0; i < 20; i++) {
        if (float(i) >= _fe_surface[3].w) break;
        mat4 lamp = _fe_lamps[i];
        float kind = lamp[0].w, strength = 1.0;
        if (kind == 0.0) {
            total += lamp[0].rgb * mix(colour.rgb, _fe_surface[0].rgb, _fe_surface[0].w);
            continue;
        }
        vec3 aim = mat3(_fe_uViewMatrix) * lamp[3].xyz, ray = aim;
        if (kind > 1.0) {
            vec3 way = _fe_seen - (_fe_uViewMatrix * vec4(lamp[2].xyz, 1.0)).xyz;
            ray = normalize(way);
            strength /= dot(_fe_surface[3].xyz, vec3(1.0, length(way), dot(way, way)));
        }
        if (kind > 2.0) strength *= dot(ray, aim) < lamp[2].w ? 0.0 : pow(max(dot(ray, aim), 0.0), lamp[3].w);
        float glint = pow(max(dot(reflect(ray, normal), -normalize(_fe_seen)), 0.0), _fe_surface[1].w);
        vec3 diffuse = 0.73 * max(dot(-ray, normal), 0.0) * colour.rgb;
        total += strength * lamp[0].rgb * (diffuse + 2.0 * glint * lamp[1].rgb * _fe_surface[1].rgb);
    }
    return vec4(total, colour.a);
}
#elif defined(_FE_PAINT) || defined(_FE_PICTURE)
#define _fe_lit(colour) (colour)
#endif

#if defined(_FE_PAINT)
// For a shape with no shader: its fill and its stroke. The macro names the function that chooses between them.
uniform vec4 _fe_paint[2];
varying vec2 vTexCoord;

#ifdef _FE_COLOURED
varying vec4 _fe_shade;
vec4 _fe_flatColour() { return _fe_lit(_fe_shade); }
#else
vec4 _fe_flatColour() { return _fe_lit(_fe_paint[0]); }
#endif
vec4 _fe_strokeColour() { return _fe_paint[1]; }
vec4 _fe_normalColour() { return vec4(normalize(_fe_facing), 1.0); }

// The shares of the shape that lie within its stroke, and 1 for a round one.
uniform vec3 _fe_border;
vec4 _fe_borderedColour() {
    vec2 outward = abs(2.0 * vTexCoord - 1.0) / _fe_border.xy;
    return mix(max(outward.x, outward.y), length(outward), _fe_border.z) > 1.0 ? _fe_paint[1] : _fe_flatColour();
}

uniform vec2 _fe_path[128];
// How many points there are, and how many edges have a stroke.
uniform vec2 _fe_pathCounts;
// The rectangle's width and height, and half the stroke's.
uniform vec3 _fe_pathSizes;
vec4 _fe_pathColour() {
    vec2 here = vTexCoord * _fe_pathSizes.xy;
    int count = int(_fe_pathCounts.x), winding = 0;
    for (int i = 0; i < 128; i++) {
        if (i >= count) break;
        vec2 from = _fe_path[i], to = _fe_path[(i + 1) % count], edge = to - from, toHere = here - from;
        float along = clamp(dot(toHere, edge) / max(dot(edge, edge), 1e-12), 0.0, 1.0);
        if (float(i) < _fe_pathCounts.y && distance(toHere, along * edge) <= _fe_pathSizes.z) return _fe_paint[1];
        bool isCrossed = (from.y <= here.y) != (to.y <= here.y);
        if (isCrossed && toHere.x < edge.x * toHere.y / edge.y) winding += edge.y > 0.0 ? 1 : -1;
    }
    return winding == 0 ? vec4(0.0) : _fe_flatColour();
}

void main() {
    vec4 colour = _FE_PAINT();
    gl_FragColor = vec4(colour.rgb * colour.a, colour.a);
}
#elif defined(_FE_PICTURE)
// For `image()`, a shape with a `texture()`, and p5.js's own filters. Colours are multiplied by their alpha.
uniform sampler2D _fe_picture;
uniform vec4 _fe_tint;
// A pixel's width and height in uvs, and the filter's amount.
uniform vec3 _fe_effect;
varying vec2 vTexCoord;

// So many pixels from here.
vec4 _fe_read(vec2 away) {
    vec2 uv = vTexCoord + away * _fe_effect.xy;
#ifdef _FE_FROM_CANVAS
    uv.y = 1.0 - uv.y;
#endif
    vec4 colour = texture(_fe_picture, uv);
#ifdef _FE_FROM_FILE
    colour.rgb *= colour.a;
#endif
    return colour;
}

float _fe_luminance(vec4 colour) { return dot(colour.rgb, vec3(0.2126, 0.7152, 0.0722)); }
vec4 _fe_gray(vec4 colour) { return vec4(vec3(_fe_luminance(colour)), colour.a); }
vec4 _fe_invert(vec4 colour) { return vec4(colour.a - colour.rgb, colour.a); }
vec4 _fe_opaque(vec4 colour) { return vec4(colour.rgb / max(colour.a, 1e-6), 1.0); }
vec4 _fe_threshold(vec4 colour) {
    return colour.a * vec4(vec3(step(_fe_effect.z, _fe_luminance(_fe_opaque(colour)))), 1.0);
}
vec4 _fe_posterize(vec4 colour) {
    float levels = max(_fe_effect.z, 2.0);
    return colour.a * vec4(min(floor(_fe_opaque(colour).rgb * levels) / (levels - 1.0), 1.0), 1.0);
}
vec4 _fe_blur(vec4 colour) {
    vec4 total = vec4(0.0);
    float weights = 0.0;
    for (int i = 0; i < 81; i++) {
        vec2 away = vec2(i % 9 - 4, i / 9 - 4) / 4.0;
        float weight = exp(-2.0 * dot(away, away));
        total += weight * _fe_read(away * _fe_effect.z);
        weights += weight;
    }
    return total / weights;
}
// Of a pixel and the four beside it, the lightest for a `sense` of 1, and the darkest for -1.
vec4 _fe_spread(vec4 colour, float sense) {
    for (int i = 0; i < 4; i++) {
        vec4 beside = _fe_read(float(2 * (i % 2) - 1) * vec2(i / 2, 1 - i / 2));
        if (sense * _fe_luminance(beside) > sense * _fe_luminance(colour)) colour = beside;
    }
    return colour;
}
vec4 _fe_erode(vec4 colour) { return _fe_spread(colour, -1.0); }
vec4 _fe_dilate(vec4 colour) { return _fe_spread(colour, 1.0); }

void main() {
#ifdef _FE_EFFECT
    gl_FragColor = _FE_EFFECT(_fe_read(vec2(0.0)));
#else
    gl_FragColor = _fe_lit(_fe_read(vec2(0.0)) * vec4(_fe_tint.rgb * _fe_tint.a, _fe_tint.a));
#endif
}
#endif
