// What the postprocessing library gives an effect.
uniform vec2 resolution;
uniform vec2 texelSize;
uniform float aspect;
uniform float time;
const float cameraNear = 0.3;
const float cameraFar = 1000.0;
varying vec2 vUv;
#define PERSPECTIVE_CAMERA 1

#ifndef _FE_VERTEX
#include <common>
#include <packing>
#define packFloatToRGBA packDepthToRGBA
#define unpackRGBAToFloat unpackRGBAToDepth
uniform sampler2D inputBuffer;
uniform sampler2D depthBuffer;
float readDepth(vec2 at) { return texture(depthBuffer, at).r; }
float getViewZ(float depth) { return perspectiveDepthToViewZ(depth, cameraNear, cameraFar); }

// Hue in turns, chroma and value.
vec3 RGBToHCV(vec3 rgb) {
    float most = max3(rgb), chroma = most + max3(-rgb);
    vec3 across = (rgb.gbr - rgb.brg) / max(chroma, EPSILON) + vec3(0.0, 2.0, 4.0);
    return vec3(fract((most == rgb.r ? across.r : most == rgb.g ? across.g : across.b) / 6.0), chroma, most);
}
vec3 RGBToHSL(vec3 rgb) {
    vec3 hcv = RGBToHCV(rgb);
    float lightness = hcv.z - 0.5 * hcv.y;
    return vec3(hcv.x, hcv.y / max(1.0 - abs(2.0 * lightness - 1.0), EPSILON), lightness);
}
vec3 HueToRGB(float hue) { return _fe_hsv(saturate(hue), 1.0, 1.0); }
vec3 HSLToRGB(vec3 hsl) { return hsl.z + hsl.y * (1.0 - abs(2.0 * hsl.z - 1.0)) * (HueToRGB(hsl.x) - 0.5); }
#endif
