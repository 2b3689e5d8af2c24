uniform vec2 RENDERSIZE;
uniform float TIME;
uniform float TIMEDELTA;
uniform int PASSINDEX;
uniform int FRAMEINDEX;
uniform vec4 DATE;
varying vec2 isf_FragNormCoord;
#define vv_FragNormCoord isf_FragNormCoord
#define isf_FragCoord floor(isf_FragNormCoord * RENDERSIZE)
vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv) { return textureLod(image, uv, 0.0); }
// Shaders converted from Shadertoy keep its mipmap bias, which players drop.
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 uv, float bias) { return IMG_NORM_PIXEL(image, uv); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return IMG_NORM_PIXEL(image, pixel / IMG_SIZE(image)); }
vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return IMG_NORM_PIXEL(image, isf_FragNormCoord); }
vec4 IMG_THIS_PIXEL(sampler2D image) { return IMG_THIS_NORM_PIXEL(image); }
