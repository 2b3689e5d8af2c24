bool FRONT_FACING = gl_FrontFacing;
vec3 VERTEX = _fe_passed_vertex;
vec3 LIGHT_VERTEX = VERTEX;
vec3 VIEW = -normalize(VERTEX);
vec3 NORMAL = normalize(_fe_passed_normal) * (gl_FrontFacing ? 1.0 : -1.0);
vec3 TANGENT = normalize(_fe_passed_tangent);
vec3 BINORMAL = normalize(_fe_passed_binormal);
vec2 UV = _fe_passed_uv;
vec2 UV2 = _fe_passed_uv2;
vec4 COLOR = _fe_passed_colour;

vec3 ALBEDO = vec3(1.0);
float ALPHA = 1.0;
float METALLIC = 0.0;
float SPECULAR = 0.5;
vec3 EMISSION = vec3(0.0);
vec3 NORMAL_MAP = vec3(0.5);
float NORMAL_MAP_DEPTH = 1.0;
vec3 BENT_NORMAL_MAP = vec3(0.5);
float AO = 1.0;
float AO_LIGHT_AFFECT = 0.0;
float RIM = 0.0;
float RIM_TINT = 0.0;
float CLEARCOAT = 0.0;
float CLEARCOAT_ROUGHNESS = 0.0;
float ANISOTROPY = 0.0;
vec2 ANISOTROPY_FLOW = vec2(1.0, 0.0);
vec3 BACKLIGHT = vec3(0.0);
float SSS_STRENGTH = 0.0;
vec4 SSS_TRANSMITTANCE_COLOR = vec4(0.0, 0.0, 0.0, 1.0);
float SSS_TRANSMITTANCE_DEPTH = 0.0;
float SSS_TRANSMITTANCE_BOOST = 0.0;
float ALPHA_SCISSOR_THRESHOLD = 1.0;
float ALPHA_HASH_SCALE = 1.0;
float ALPHA_ANTIALIASING_EDGE = 0.0;
vec2 ALPHA_TEXTURE_COORDINATE = vec2(0.0);
float PREMUL_ALPHA_FACTOR = 1.0;
float DEPTH = FRAGCOORD.z;
vec4 FOG = vec4(0.0);
vec4 RADIANCE = vec4(0.0);
vec4 IRRADIANCE = vec4(0.0);

vec3 LIGHT;
vec3 LIGHT_COLOR;
float ATTENUATION = 1.0;
float SPECULAR_AMOUNT = 1.0;
const bool LIGHT_IS_DIRECTIONAL = true;
vec3 DIFFUSE_LIGHT = vec3(0.0);
vec3 SPECULAR_LIGHT = vec3(0.0);

void _fe_begin() {}

// Between fragment() and the lights.
void _fe_surface() {
#ifdef _FE_ALPHA_SCISSOR_THRESHOLD
    if (ALPHA < ALPHA_SCISSOR_THRESHOLD) discard;
#endif
#ifdef _FE_ALPHA_HASH_SCALE
    if (ALPHA <= fract(1e4 * sin(dot(floor(FRAGCOORD.xy / ALPHA_HASH_SCALE), vec2(17.3, 0.71))))) discard;
#endif
#if defined(_FE_OPAQUE) || defined(_FE_ALPHA_SCISSOR_THRESHOLD) || defined(_FE_ALPHA_HASH_SCALE)
    ALPHA = 1.0;
#endif
#ifdef _FE_LIGHT_VERTEX
    VIEW = -normalize(LIGHT_VERTEX);
#endif
#ifdef _FE_NORMAL_MAP
    vec2 slope = NORMAL_MAP.xy * 2.0 - 1.0;
    vec3 bent = mat3(TANGENT, BINORMAL, NORMAL) * vec3(slope, sqrt(max(0.0, 1.0 - dot(slope, slope))));
    NORMAL = mix(NORMAL, bent, NORMAL_MAP_DEPTH);
#endif
    NORMAL = normalize(NORMAL);
}

void _fe_face_light(int light) {
    LIGHT = mat3(_fe_view) * _fe_light_direction(light);
    LIGHT_COLOR = PI * _fe_light_colour(light);
}

vec3 _fe_reflectance() { return mix(vec3(0.16 * SPECULAR * SPECULAR), ALBEDO, METALLIC); }

// For a shader that has no light().
void _fe_light() {
    vec3 between = normalize(VIEW + LIGHT);
    float facing = dot(NORMAL, LIGHT), n_l = max(facing, 0.0), n_v = max(dot(NORMAL, VIEW), 1e-4);
    float n_h = clamp(dot(NORMAL, between), 0.0, 1.0), l_h = clamp(dot(LIGHT, between), 0.0, 1.0);
    float roughness = clamp(ROUGHNESS, 0.0, 1.0);
#if defined(_FE_diffuse_lambert_wrap)
    float diffuse = max(0.0, facing + roughness) / ((1.0 + roughness) * (1.0 + roughness));
#elif defined(_FE_diffuse_toon)
    float diffuse = smoothstep(-roughness, max(roughness, 0.01), facing);
#elif defined(_FE_diffuse_burley)
    float diffuse = n_l * _fe_burley(n_l, n_v, l_h, roughness);
#else
    float diffuse = n_l;
#endif
    DIFFUSE_LIGHT += LIGHT_COLOR / PI * mix(vec3(diffuse), vec3(1.0), BACKLIGHT);
#ifdef _FE_RIM
    DIFFUSE_LIGHT += LIGHT_COLOR * RIM * mix(vec3(1.0), ALBEDO, RIM_TINT) * pow(max(1.0 - n_v, 1e-4), 16.0 - 16.0 * roughness);
#endif
    if (roughness <= 0.0) return;
#if defined(_FE_specular_toon)
    float middle = (1.0 - roughness) * (1.0 - roughness), mirrored = dot(reflect(-LIGHT, NORMAL), VIEW);
    DIFFUSE_LIGHT += LIGHT_COLOR * middle * smoothstep(middle - 0.5 * roughness, middle + 0.5 * roughness, mirrored);
#elif !defined(_FE_specular_disabled)
    vec3 head_on = _fe_reflectance();
    vec3 fresnel = mix(head_on, vec3(clamp(dot(head_on, vec3(16.5)), METALLIC, 1.0)), _fe_schlick(l_h));
    float alpha = roughness * roughness;
    SPECULAR_LIGHT += LIGHT_COLOR * n_l * fresnel * _fe_ggx(n_h, alpha) * _fe_smith(n_l, n_v, alpha);
#endif
#ifdef _FE_CLEARCOAT
    float coat = _fe_ggx(n_h, mix(0.001, 0.1, CLEARCOAT_ROUGHNESS)) * mix(0.04, 1.0, _fe_schlick(l_h));
    SPECULAR_LIGHT += LIGHT_COLOR * n_l * CLEARCOAT * coat * 0.25 / max(l_h * l_h, 1e-4);
#endif
}

// The surroundings in the surface, by Lazarov's fit of the split sum.
vec3 _fe_reflection() {
    vec3 way = mat3(_fe_inverse_view_matrix) * reflect(-VIEW, NORMAL), head_on = _fe_reflectance();
    vec4 fit = ROUGHNESS * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float edge = min(fit.x * fit.x, exp2(-9.28 * clamp(dot(NORMAL, VIEW), 0.0, 1.0))) * fit.x + fit.y;
    vec3 share = (fit.z - 1.04 * edge) * head_on + (fit.w + 1.04 * edge) * clamp(50.0 * head_on.g, METALLIC, 1.0);
    return share * mix(_fe_surroundings(way, ROUGHNESS), RADIANCE.rgb, RADIANCE.a);
}

void _fe_finish() {
#ifdef _FE_unshaded
    vec3 colour = ALBEDO;
#else
    vec3 colour = mix(1.0, AO, AO_LIGHT_AFFECT) * (DIFFUSE_LIGHT * ALBEDO * (1.0 - METALLIC) + SPECULAR_LIGHT) + EMISSION;
#ifndef _FE_ambient_light_disabled
    colour += AO * mix(_fe_ambient(), IRRADIANCE.rgb, IRRADIANCE.a) * ALBEDO * (1.0 - METALLIC) + _fe_reflection();
#endif
#endif
#ifndef _FE_fog_disabled
    colour = mix(colour, FOG.rgb, FOG.a);
#endif
#ifdef _FE_DEPTH
    gl_FragDepth = 1.0 - DEPTH;
#endif
    _fe_output = vec4(colour * PREMUL_ALPHA_FACTOR, clamp(ALPHA, 0.0, 1.0));
}
