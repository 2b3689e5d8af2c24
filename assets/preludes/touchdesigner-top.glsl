struct TDTexInfo { vec4 res, depth; };
TDTexInfo _fe_info(vec2 size) { return TDTexInfo(vec4(1.0 / size, size), vec4(1.0, 1.0, 0.0, 0.0)); }
TDTexInfo uTDOutputInfo = _fe_info(_fe_resolution);
const int uTDPass = 0;
const int uTDCurrentDepth = 0;
#ifdef TD_VERTEX_SHADER
vec4 TDSOPToProj(vec4 point) { return point; }
#elif defined(TD_PIXEL_SHADER)
in vec3 vUV;
#endif
