// Lighting that the engines' hosts share. Unity reads it as Cg, so it keeps to what both languages take.
vec3 _fe_to_linear(vec3 colour) {
    vec3 curve = pow(max(colour + 0.055, 0.0) / 1.055, vec3(2.4));
    return mix(colour / 12.92, curve, step(0.04045, colour));
}

vec3 _fe_to_srgb(vec3 light) {
    vec3 curve = 1.055 * pow(max(light, 1e-9), vec3(1.0 / 2.4)) - 0.055;
    return mix(light * 12.92, curve, step(0.0031308, light));
}

// The GGX distribution. `alpha` is the square of the roughness that artists set.
float _fe_ggx(float n_h, float alpha) {
    float spread = alpha / mix(1.0, alpha * alpha, n_h * n_h);
    return spread * spread / 3.14159265;
}

// Smith's masking over 4 n_l n_v, in Hammon's short form.
float _fe_smith(float n_l, float n_v, float alpha) {
    return 0.5 / (mix(2.0 * n_l * n_v, n_l + n_v, alpha) + 1e-5);
}

float _fe_schlick(float cosine) {
    float away = 1.0 - cosine;
    return away * away * away * away * away;
}

// Burley's diffuse, as a factor on Lambert's.
float _fe_burley(float n_l, float n_v, float l_h, float roughness) {
    float grazing = 2.0 * roughness * l_h * l_h - 0.5;
    return (1.0 + grazing * _fe_schlick(n_l)) * (1.0 + grazing * _fe_schlick(n_v));
}

// In place of a reflection probe: a pale sky over dark ground, so that metal shows its shape.
vec3 _fe_surroundings(vec3 way, float roughness) {
    float blur = 0.02 + roughness;
    return mix(vec3(0.08, 0.075, 0.07), vec3(0.3, 0.36, 0.45), smoothstep(-blur, blur, normalize(way).y));
}
