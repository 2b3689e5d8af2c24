#define mTDComputeOutputs sTDComputeOutputs
layout(rgba32f) uniform image2D sTDComputeOutputs[TD_NUM_COLOR_BUFFERS];
void TDImageStoreOutput(uint index, ivec3 at, vec4 colour) { imageStore(sTDComputeOutputs[index], at.xy, colour); }
void TDImageStoreOutput(uint index, uvec3 at, vec4 colour) { TDImageStoreOutput(index, ivec3(at), colour); }
vec4 TDImageLoadOutput(uint index, ivec3 at) { return imageLoad(sTDComputeOutputs[index], at.xy); }
vec4 TDImageLoadOutput(uint index, uvec3 at) { return TDImageLoadOutput(index, ivec3(at)); }
