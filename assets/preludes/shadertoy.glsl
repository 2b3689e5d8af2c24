#undef __VERSION__
#define __VERSION__ 300
#define HW_PERFORMANCE 1
uniform vec3 iResolution;
uniform float iTime;
uniform float iGlobalTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
const float iSampleRate = 44100.0;
float iChannelTime[4] = float[4](iTime, iTime, iTime, iTime);
uniform vec3 _fe_size0;
uniform vec3 _fe_size1;
uniform vec3 _fe_size2;
uniform vec3 _fe_size3;
vec3 iChannelResolution[4] = vec3[4](_fe_size0, _fe_size1, _fe_size2, _fe_size3);
