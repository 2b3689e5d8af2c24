// The names of OpenGL 2 that core GLSL has dropped.
uniform mat4 _fe_modelView;
uniform mat4 _fe_projection;
uniform mat4 _fe_modelViewProjection;
uniform mat3 _fe_normalMatrix;
const mat4 _fe_textureMatrix[8] = mat4[8](
    mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0), mat4(1.0));
#define gl_ModelViewMatrix _fe_modelView
#define gl_ModelViewMatrixInverse inverse(_fe_modelView)
#define gl_ModelViewMatrixTranspose transpose(_fe_modelView)
#define gl_ModelViewMatrixInverseTranspose transpose(inverse(_fe_modelView))
#define gl_ProjectionMatrix _fe_projection
#define gl_ProjectionMatrixInverse inverse(_fe_projection)
#define gl_ProjectionMatrixTranspose transpose(_fe_projection)
#define gl_ProjectionMatrixInverseTranspose transpose(inverse(_fe_projection))
#define gl_ModelViewProjectionMatrix _fe_modelViewProjection
#define gl_ModelViewProjectionMatrixInverse inverse(_fe_modelViewProjection)
#define gl_ModelViewProjectionMatrixTranspose transpose(_fe_modelViewProjection)
#define gl_ModelViewProjectionMatrixInverseTranspose transpose(inverse(_fe_modelViewProjection))
#define gl_TextureMatrix _fe_textureMatrix
#define gl_TextureMatrixInverse _fe_textureMatrix
#define gl_TextureMatrixTranspose _fe_textureMatrix
#define gl_TextureMatrixInverseTranspose _fe_textureMatrix
#define gl_NormalMatrix _fe_normalMatrix
#define gl_NormalScale (1.0 / length(_fe_normalMatrix[2]))
#define gl_MaxLights 8
#define gl_MaxTextureCoords 8
#define gl_MaxTextureUnits 8

// Both faces have one material.
uniform vec4 frontMaterialEmission;
uniform vec4 frontMaterialAmbient;
uniform vec4 frontMaterialDiffuse;
uniform vec4 frontMaterialSpecular;
uniform float frontMaterialShininess;
struct _fe_Material { vec4 emission, ambient, diffuse, specular; float shininess; };
_fe_Material _fe_material = _fe_Material(
    frontMaterialEmission, frontMaterialAmbient, frontMaterialDiffuse, frontMaterialSpecular, frontMaterialShininess);
#define gl_MaterialParameters _fe_Material
#define gl_FrontMaterial _fe_material
#define gl_BackMaterial _fe_material

// Light 0 is the scene's first, as a point in eye space. The others are black.
uniform mat4 _fe_view;
uniform vec3 _fe_lightPosition;
uniform vec3 _fe_lightColour;
uniform vec3 _fe_ambient;
struct _fe_Light {
    vec4 ambient, diffuse, specular, position, halfVector;
    vec3 spotDirection;
    float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation, linearAttenuation, quadraticAttenuation;
};
_fe_Light _fe_light(vec3 colour) {
    vec4 place = _fe_view * vec4(_fe_lightPosition, 1.0), shine = vec4(colour, 1.0);
    vec4 between = vec4(normalize(normalize(place.xyz) + vec3(0.0, 0.0, 1.0)), 0.0);
    return _fe_Light(
        vec4(0.0, 0.0, 0.0, 1.0), shine, shine, place, between, vec3(0.0, 0.0, -1.0), 0.0, 180.0, -1.0, 1.0, 0.0, 0.0);
}
_fe_Light _fe_dark = _fe_light(vec3(0.0));
_fe_Light _fe_lights[8] = _fe_Light[8](
    _fe_light(_fe_lightColour), _fe_dark, _fe_dark, _fe_dark, _fe_dark, _fe_dark, _fe_dark, _fe_dark);
#define gl_LightSourceParameters _fe_Light
#define gl_LightSource _fe_lights

struct _fe_Product { vec4 ambient, diffuse, specular; };
_fe_Product _fe_product(_fe_Light light) {
    return _fe_Product(
        light.ambient * frontMaterialAmbient, light.diffuse * frontMaterialDiffuse, light.specular * frontMaterialSpecular);
}
_fe_Product _fe_unlit = _fe_product(_fe_dark);
_fe_Product _fe_products[8] = _fe_Product[8](
    _fe_product(_fe_lights[0]), _fe_unlit, _fe_unlit, _fe_unlit, _fe_unlit, _fe_unlit, _fe_unlit, _fe_unlit);
#define gl_LightProducts _fe_Product
#define gl_FrontLightProduct _fe_products
#define gl_BackLightProduct _fe_products

struct _fe_LightModel { vec4 ambient; };
struct _fe_ModelProduct { vec4 sceneColor; };
_fe_LightModel _fe_lightModel = _fe_LightModel(vec4(_fe_ambient, 1.0));
_fe_ModelProduct _fe_modelProduct = _fe_ModelProduct(
    vec4(frontMaterialEmission.rgb + frontMaterialAmbient.rgb * _fe_ambient, frontMaterialDiffuse.a));
#define gl_LightModel _fe_lightModel
#define gl_FrontLightModelProduct _fe_modelProduct
#define gl_BackLightModelProduct _fe_modelProduct

uniform vec4 fixedFogColor;
uniform float fixedFogDensity;
uniform float fixedFogStart;
uniform float fixedFogEnd;
struct _fe_Fog { vec4 color; float density, start, end, scale; };
_fe_Fog _fe_fog = _fe_Fog(fixedFogColor, fixedFogDensity, fixedFogStart, fixedFogEnd, 1.0 / (fixedFogEnd - fixedFogStart));
#define gl_Fog _fe_fog

struct _fe_Point {
    float size, sizeMin, sizeMax, fadeThresholdSize;
    float distanceConstantAttenuation, distanceLinearAttenuation, distanceQuadraticAttenuation;
};
const _fe_Point _fe_point = _fe_Point(1.0, 0.0, 64.0, 1.0, 1.0, 0.0, 0.0);
#define gl_Point _fe_point

varying vec4 _fe_texCoords[8];
varying vec4 _fe_frontColour;
varying vec4 _fe_secondary;
varying float _fe_fogDepth;
#define gl_TexCoord _fe_texCoords
#define gl_FogFragCoord _fe_fogDepth

#ifdef _FE_VERTEX
in vec4 _fe_position;
in vec3 _fe_normal;
in vec4 _fe_color;
in vec4 _fe_uv;
in vec4 _fe_uv1;
in vec4 _fe_uv2;
in vec4 _fe_uv3;
#define gl_Vertex _fe_position
#define gl_Normal _fe_normal
#define gl_Color _fe_color
#define gl_SecondaryColor vec4(0.0, 0.0, 0.0, 1.0)
#define gl_FogCoord 0.0
#define gl_MultiTexCoord0 _fe_uv
#define gl_MultiTexCoord1 _fe_uv1
#define gl_MultiTexCoord2 _fe_uv2
#define gl_MultiTexCoord3 _fe_uv3
#define gl_MultiTexCoord4 vec4(0.0, 0.0, 0.0, 1.0)
#define gl_MultiTexCoord5 vec4(0.0, 0.0, 0.0, 1.0)
#define gl_MultiTexCoord6 vec4(0.0, 0.0, 0.0, 1.0)
#define gl_MultiTexCoord7 vec4(0.0, 0.0, 0.0, 1.0)
#define gl_FrontColor _fe_frontColour
#define gl_FrontSecondaryColor _fe_secondary
// Two-sided colour and clip planes are off, so nothing reads these.
vec4 _fe_backColour;
vec4 _fe_backSecondary;
vec4 _fe_clipVertex;
#define gl_BackColor _fe_backColour
#define gl_BackSecondaryColor _fe_backSecondary
#define gl_ClipVertex _fe_clipVertex
vec4 ftransform() { return _fe_modelViewProjection * _fe_position; }
#else
// OpenGL 2 holds both colours to 0..1 on their way here.
#define gl_Color clamp(_fe_frontColour, 0.0, 1.0)
#define gl_SecondaryColor clamp(_fe_secondary, 0.0, 1.0)
#endif

// These gave their result in every colour channel.
#define shadow2D(map, at) vec4(vec3(texture(map, at)), 1.0)
#define shadow2DProj(map, at) vec4(vec3(textureProj(map, at)), 1.0)
