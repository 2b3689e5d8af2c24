// What every program sees with no #include: the platform, the clock, the camera and the light.
// The platform is Unity's OpenGL one, in gamma colour space but for URP, and its lights are directional.
#define SHADER_API_GLCORE 1
#define SHADER_API_DESKTOP 1
#define UNITY_VERSION 202230
#ifndef FESCUE_URP
#define UNITY_COLORSPACE_GAMMA 1
#endif
#define UNITY_NO_DXT5nm 1
#define UNITY_PBS_USE_BRDF1 1
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define DIRECTIONAL 1
#define USING_DIRECTIONAL_LIGHT 1

#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_UNROLL
#define UNITY_LOOP
#define UNITY_FASTOPT
#define UNITY_CAN_COMPILE_TESSELLATION 1
#define UNITY_domain domain
#define UNITY_partitioning partitioning
#define UNITY_outputtopology outputtopology
#define UNITY_outputcontrolpoints outputcontrolpoints
#define UNITY_patchconstantfunc patchconstantfunc
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_ATTEN_CHANNEL r
#define UNITY_PROJ_COORD(place) place
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define CBUFFER_START(name)
#define CBUFFER_END

#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_DECLARE_TEX2DARRAY(name) Texture2DArray name; SamplerState sampler##name
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_DECLARE_TEXCUBE(name) TextureCube name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(name) Texture2DArray name
#define UNITY_DECLARE_TEX3D_NOSAMPLER(name) Texture3D name
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(name) TextureCube name
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_PASS_TEXCUBE(name) name
#define UNITY_PASS_TEXCUBE_SAMPLER(name, state) name
#define UNITY_ARGS_TEXCUBE(name) TextureCube name
#define UNITY_PASS_TEX2DARRAY(name) name, sampler##name
#define UNITY_ARGS_TEX2DARRAY(name) Texture2DArray name, SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT UNITY_DECLARE_TEX2D_NOSAMPLER
#define UNITY_DECLARE_TEX2D_NOSAMPLER_HALF UNITY_DECLARE_TEX2D_NOSAMPLER
#define UNITY_DECLARE_TEX3D_FLOAT UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D_HALF UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX2D_FLOAT UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_HALF UNITY_DECLARE_TEX2D
#define UNITY_SAMPLE_TEX2D(name, uv) tex2D(name, uv)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, state, uv) name.Sample(sampler##state, uv)
#define UNITY_SAMPLE_TEX2D_LOD(name, uv, level) name.SampleLevel(sampler##name, uv, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(name, state, uv, level) name.SampleLevel(sampler##state, uv, level)
#define UNITY_SAMPLE_TEX2DARRAY(name, uv) name.Sample(sampler##name, uv)
#define UNITY_SAMPLE_TEX2DARRAY_LOD(name, uv, level) name.SampleLevel(sampler##name, uv, level)
#define UNITY_SAMPLE_TEX3D(name, uvw) tex3D(name, uvw)
#define UNITY_SAMPLE_TEX3D_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD
#define UNITY_SAMPLE_TEX3D_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEX3D_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD
#define UNITY_SAMPLE_TEXCUBE_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD
#define UNITY_SAMPLE_TEXCUBE(name, way) texCUBE(name, way)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, way, level) texCUBElod(name, float4((way).xyz, level))
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, uv) tex2D(name, uv)
#define UNITY_SAMPLE_1CHANNEL(name, uv) tex2D(name, uv).a
#define UNITY_DECLARE_SHADOWMAP(name) sampler2D name
#define UNITY_SAMPLE_SHADOW(name, at) float((at).z <= tex2D(name, (at).xy).r)
#define UNITY_SAMPLE_SHADOW_PROJ(name, at) UNITY_SAMPLE_SHADOW(name, (at) / (at).w)
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define SAMPLE_RAW_DEPTH_TEXTURE(name, uv) tex2D(name, uv)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(name, uv) tex2Dproj(name, uv)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, uv) tex2Dlod(name, uv)
#define SAMPLE_DEPTH_TEXTURE(name, uv) tex2D(name, uv).r
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, uv) tex2Dproj(name, uv).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, uv) tex2Dlod(name, uv).r

// Instances get their matrices without these, and there is one eye.
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO_EYE_INDEX
#define UNITY_INITIALIZE_OUTPUT_STEREO_EYE_INDEX(to)
#define UNITY_SETUP_INSTANCE_ID(from)
#define DEFAULT_UNITY_VERTEX_INPUT_INSTANCE_ID
#define DEFAULT_UNITY_SETUP_INSTANCE_ID(from)
#define UNITY_TRANSFER_INSTANCE_ID(from, to)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(to)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(from, to)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(from)
#define UNITY_INSTANCING_BUFFER_START(buffer)
#define UNITY_INSTANCING_BUFFER_END(buffer)
#define UNITY_INSTANCING_CBUFFER_START(buffer)
#define UNITY_INSTANCING_CBUFFER_END
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
// Before Unity 2017.3, it took no buffer.
#define FESCUE_SECOND(first, second, ...) second
#define UNITY_ACCESS_INSTANCED_PROP(...) FESCUE_SECOND(__VA_ARGS__, __VA_ARGS__)
static const int unity_StereoEyeIndex = 0;
static const uint unity_InstanceID = 0;

float4 _Time;
float fescue_Delta;
float fescue_PaintsVertices;
float2 fescue_Resolution;
float2 fescue_Clip;
static float4 _SinTime = sin(_Time.y / float4(8, 4, 2, 1));
static float4 _CosTime = cos(_Time.y / float4(8, 4, 2, 1));
static float4 unity_DeltaTime = float2(fescue_Delta, 1 / max(fescue_Delta, 1e-6)).xyxy;
static float4 _ScreenParams = float4(fescue_Resolution, 1 + 1 / fescue_Resolution);
static float4 _ProjectionParams = float4(1, fescue_Clip, 1 / fescue_Clip.y);
static float2 fescue_Depth = float2(1 - fescue_Clip.y / fescue_Clip.x, fescue_Clip.y / fescue_Clip.x);
static float4 _ZBufferParams = float4(fescue_Depth, fescue_Depth / fescue_Clip.y);
static const float4 unity_OrthoParams = float4(1, 1, 0, 0);

// The engine's matrices come by column, and Cg's are held by row.
float4x4 fescue_Model;
float4x4 fescue_ModelInverse;
float4x4 fescue_View;
float4x4 fescue_ViewInverse;
float4x4 fescue_Projection;
float4x4 fescue_ProjectionInverse;
float4x4 fescue_ModelView;
float4x4 fescue_ModelViewProjection;
float3 _WorldSpaceCameraPos;
static const float4x4 fescue_Identity = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
static const float4x4 fescue_MirrorZ = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1);
static float4x4 unity_ObjectToWorld = transpose(fescue_Model);
static float4x4 unity_WorldToObject = transpose(fescue_ModelInverse);
static float4x4 UNITY_MATRIX_V = transpose(fescue_View);
static float4x4 UNITY_MATRIX_P = transpose(fescue_Projection);
static float4x4 UNITY_MATRIX_MV = transpose(fescue_ModelView);
#if defined(FESCUE_BLIT) && defined(SHADER_STAGE_VERTEX)
static const float4x4 fescue_Flatten = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
static float4x4 UNITY_MATRIX_MVP = fescue_Flatten, UNITY_MATRIX_VP = fescue_Flatten;
#else
static float4x4 UNITY_MATRIX_MVP = transpose(fescue_ModelViewProjection);
static float4x4 UNITY_MATRIX_VP = mul(UNITY_MATRIX_P, UNITY_MATRIX_V);
#endif
static float4x4 UNITY_MATRIX_I_V = transpose(fescue_ViewInverse);
static float4x4 UNITY_MATRIX_T_MV = fescue_ModelView;
static float4x4 UNITY_MATRIX_IT_MV = fescue_inverse(fescue_ModelView);
static float4x4 unity_CameraInvProjection = transpose(fescue_ProjectionInverse);
// The camera's own space looks along +z, and view space along -z.
static float4x4 unity_WorldToCamera = mul(fescue_MirrorZ, UNITY_MATRIX_V);
static float4x4 unity_CameraToWorld = mul(UNITY_MATRIX_I_V, fescue_MirrorZ);
static float4 unity_WorldTransformParams = float4(0, 0, 0, determinant(fescue_Model) < 0 ? -1 : 1);
#define UNITY_MATRIX_M unity_ObjectToWorld
#define unity_MatrixV UNITY_MATRIX_V
#define unity_MatrixVP UNITY_MATRIX_VP
#define unity_MatrixInvV UNITY_MATRIX_I_V
#define unity_CameraProjection UNITY_MATRIX_P
#define glstate_matrix_projection UNITY_MATRIX_P
#define glstate_matrix_mvp UNITY_MATRIX_MVP
#define glstate_matrix_modelview0 UNITY_MATRIX_MV
#define glstate_matrix_transpose_modelview0 UNITY_MATRIX_T_MV
#define glstate_matrix_invtrans_modelview0 UNITY_MATRIX_IT_MV
#define glstate_lightmodel_ambient (UNITY_LIGHTMODEL_AMBIENT / 2)
#define _World2Camera unity_WorldToCamera
#define _CameraToWorld unity_CameraToWorld
static const float4 unity_Scale = 1;
#define UNITY_MATRIX_TEXTURE0 fescue_Identity
#define UNITY_MATRIX_TEXTURE1 fescue_Identity
#define UNITY_MATRIX_TEXTURE2 fescue_Identity
#define UNITY_MATRIX_TEXTURE3 fescue_Identity
// Unity replaces these older names when it imports a shader.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define unity_LightColor0 unity_LightColor[0]
#define unity_World2Shadow unity_WorldToShadow

float3 fescue_LightPosition;
float3 fescue_Ambient;
static float4 _WorldSpaceLightPos0 = float4(fescue_LightPosition / max(length(fescue_LightPosition), 1e-6), 0);
#ifdef FESCUE_URP
static float4 UNITY_LIGHTMODEL_AMBIENT = float4(_fe_ambient(), 1);
#else
static float4 UNITY_LIGHTMODEL_AMBIENT = float4(fescue_Ambient, 1);
#endif
#define unity_AmbientSky UNITY_LIGHTMODEL_AMBIENT
#define unity_AmbientEquator UNITY_LIGHTMODEL_AMBIENT
#define unity_AmbientGround UNITY_LIGHTMODEL_AMBIENT
// The harmonics hold linear light. ShadeSH9 turns this back into the ambient colour.
static float3 fescue_LinearAmbient = pow((max(fescue_Ambient, 0) + 0.055) / 1.055, 2.4);
static float4 unity_SHAr = float4(0, 0, 0, fescue_LinearAmbient.r);
static float4 unity_SHAg = float4(0, 0, 0, fescue_LinearAmbient.g);
static float4 unity_SHAb = float4(0, 0, 0, fescue_LinearAmbient.b);
static const float4 unity_SHBr = 0, unity_SHBg = 0, unity_SHBb = 0, unity_SHC = 0;
static const float4 unity_LightmapST = float4(1, 1, 0, 0);
static const float4 unity_DynamicLightmapST = float4(1, 1, 0, 0);
static const float4 unity_FogColor = 0;
static const float4 unity_FogParams = 0;
Texture2D unity_Lightmap, unity_LightmapInd, unity_ShadowMask;
SamplerState samplerunity_Lightmap, samplerunity_ShadowMask;
static const float4 unity_Lightmap_HDR = float4(1, 1, 0, 0);
static const float4x4 unity_WorldToShadow[4] = { fescue_Identity, fescue_Identity, fescue_Identity, fescue_Identity };
TextureCube unity_SpecCube0;
SamplerState samplerunity_SpecCube0;
static const float4 unity_SpecCube0_HDR = float4(1, 1, 0, 0), unity_SpecCube1_HDR = float4(1, 1, 0, 0);
// There is one probe, and it has no box.
static const float4 unity_SpecCube0_ProbePosition = 0, unity_SpecCube0_BoxMin = 1, unity_SpecCube0_BoxMax = 0;
static const float4 unity_SpecCube1_ProbePosition = 0, unity_SpecCube1_BoxMin = 1, unity_SpecCube1_BoxMax = 0;
#define unity_SpecCube1 unity_SpecCube0
#define UNITY_SPECCUBE_LOD_STEPS 6
static const float4 unity_LODFade = float4(1, 1, 0, 0), unity_LightShadowBias = 0, _LightShadowData = 0;

static const float4 unity_OcclusionMaskSelector = 0, unity_ProbesOcclusion = 1, unity_ShadowFadeCenterAndType = 0;
static const float4 unity_IndirectSpecColor = 0, unity_ShadowColor = 0;

// There are no point lights.
static const float4 _LightPositionRange = 0;
static const float4 unity_4LightPosX0 = 0;
static const float4 unity_4LightPosY0 = 0;
static const float4 unity_4LightPosZ0 = 0;
static const float4 unity_4LightAtten0 = 0;
#ifndef FESCUE_PASS_VERTEX
static float4 unity_LightColor[8];
static float4 unity_LightPosition[8];
#endif
static const float4 fescue_NoFalloff = float4(-1, 1, 0, 0), fescue_NoSpot = float4(0, 0, 1, 0);
static const float4 unity_LightAtten[8] = {
    fescue_NoFalloff, fescue_NoFalloff, fescue_NoFalloff, fescue_NoFalloff,
    fescue_NoFalloff, fescue_NoFalloff, fescue_NoFalloff, fescue_NoFalloff
};
static const float4 unity_SpotDirection[8] = {
    fescue_NoSpot, fescue_NoSpot, fescue_NoSpot, fescue_NoSpot,
    fescue_NoSpot, fescue_NoSpot, fescue_NoSpot, fescue_NoSpot
};

// Left, right, bottom, top, near and far, each facing inwards.
float4 fescue_ClipPlane(int axis, float side) {
    float4 plane = UNITY_MATRIX_VP[3] + side * UNITY_MATRIX_VP[axis];
    return plane / length(plane.xyz);
}
static float4 unity_CameraWorldClipPlanes[6] = {
    fescue_ClipPlane(0, 1), fescue_ClipPlane(0, -1), fescue_ClipPlane(1, 1),
    fescue_ClipPlane(1, -1), fescue_ClipPlane(2, 1), fescue_ClipPlane(2, -1)
};

// To each corner of the view at a depth of 1: anticlockwise from the bottom left, or in the order of the quad's z.
float4x4 fescue_FrustumRaysInView() {
    float2 edge = 1 / UNITY_MATRIX_P._11_22;
#ifdef FESCUE_CORNER_IN_Z
    edge.y = -edge.y;
#endif
    return float4x4(-edge, -1, 0, edge.x, -edge.y, -1, 0, edge, -1, 0, -edge.x, edge.y, -1, 0);
}
float4x4 fescue_FrustumRays() { return mul(fescue_FrustumRaysInView(), transpose(UNITY_MATRIX_I_V)); }
// 0.02 radians about y.
static const float4x4 fescue_SmallTurn = float4x4(0.9998, 0, 0.02, 0, 0, 1, 0, 0, -0.02, 0, 0.9998, 0, 0, 0, 0, 1);

float4 UnityObjectToClipPos(float3 position) { return mul(UNITY_MATRIX_MVP, float4(position, 1)); }
#define UnityObjectToClipPosODS UnityObjectToClipPos
