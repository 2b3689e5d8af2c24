#define pc_fragColor gl_FragColor
uniform float toneMappingExposure;
float luminance(vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }
vec4 LinearTransferOETF(vec4 colour) { return colour; }
vec4 sRGBTransferOETF(vec4 linear) {
    vec3 curved = 1.055 * pow(max(linear.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return vec4(mix(12.92 * linear.rgb, curved, step(0.0031308, linear.rgb)), linear.a);
}
vec4 sRGBTransferEOTF(vec4 encoded) {
    vec3 curved = pow(max(encoded.rgb + 0.055, 0.0) / 1.055, vec3(2.4));
    return vec4(mix(encoded.rgb / 12.92, curved, step(0.04045, encoded.rgb)), encoded.a);
}
vec4 LinearTosRGB(vec4 linear) { return sRGBTransferOETF(linear); }
vec4 sRGBToLinear(vec4 encoded) { return sRGBTransferEOTF(encoded); }
vec4 linearToOutputTexel(vec4 linear) { return sRGBTransferOETF(linear); }
vec4 mapTexelToLinear(vec4 texel) { return texel; }
vec4 envMapTexelToLinear(vec4 texel) { return texel; }
vec3 toneMapping(vec3 colour) { return colour; }
