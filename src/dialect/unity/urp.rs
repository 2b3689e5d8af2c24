//! What sets the Universal Render Pipeline apart: its include files, and linear light.

use super::pragmas::WISHED;
use crate::dialect::Shaders;
use crate::syntax::HostFile;

pub const OTHER_PIPELINES: &str = "this shader is for HDRP or another pipeline that Fescue does not run; \
                                   it runs shaders for URP and for the built-in pipeline";
pub const SHADER_GRAPH: &str = "this code was made by Shader Graph, whose own passes Fescue does not have";

/// The macro by which the library learns of the pipeline.
const MACRO: &str = "FESCUE_URP";

/// Among the choices of a shader for both pipelines.
pub const TITLE: &str = "URP";

const PACKAGES: &str = "com.unity.render-pipelines.";

/// The files that each of ours stands for, by their stems in lower case.
const FILES: [(&str, &str); 9] = [
    (
        prelude!("unity/urp/Common.hlsl", "unity/urp/Models.hlsl"),
        "common macros color packing commonmaterial commonlighting bsdf random texture texturestack version \
         unityinstancing unitydotsinstancing globalsamplers parallaxmapping filtering entitylighting imagebasedlighting \
         geometrictools tessellation functions dots foveatedrendering foveatedrenderingkeywords renderinglayers probevolumevariants \
         fog dynamicscalingclamping debugmipmapstreamingmacros particlesinstancing \
         sampling sampleuvmapping normalsurfacegradient commonshadow shadowsamplingtent volumerendering refraction \
         sphericalharmonics dynamicscaling debug aces universaldotsinstancing shadervariables",
    ),
    (
        prelude!("unity/urp/Core.hlsl"),
        "core core2d input unityinput spacetransforms shadervariablesfunctions surfacedata declaredepthtexture \
         declareopaquetexture declarenormalstexture lodcrossfade dbuffer debugging3d debugging2d \
         normalreconstruction deprecated declarerenderinglayertexture shadertypes.cs",
    ),
    (
        prelude!("unity/urp/Lighting.hlsl"),
        "lighting shadows realtimelights brdf globalillumination ambientocclusion unlit shadergraphfunctions \
         metainput unitygbuffer lightcookie clustering",
    ),
    (prelude!("unity/urp/SurfaceInput.hlsl"), "surfaceinput"),
    (prelude!("unity/urp/LitInput.hlsl"), "litinput simplelitinput unlitinput bakedlitinput"),
    (prelude!("unity/urp/LitForwardPass.hlsl"), "litforwardpass simplelitforwardpass unlitforwardpass"),
    (
        prelude!("unity/urp/DepthPasses.hlsl"),
        "shadowcasterpass depthonlypass depthnormalspass litdepthnormalspass simplelitdepthnormalspass unlitdepthnormalspass",
    ),
    (prelude!("unity/urp/Blit.hlsl"), "blit"),
    (prelude!("unity/urp/Fullscreen.hlsl"), "fullscreen postprocessing"),
];

pub fn is_of_a_pipeline(path: &str) -> bool {
    path.contains(PACKAGES)
}

/// `path` is in lower case. `None` for a file of no pipeline.
pub fn include(path: &str) -> Option<HostFile> {
    // Shaders that were begun in Shader Graph often keep the includes of its library.
    if path.contains("shadergraph/shadergraphlibrary/") || path.ends_with("shadergraph/includes/shaderpass.hlsl") {
        return include("com.unity.render-pipelines.universal/lighting.hlsl");
    } else if path.contains("shadergraph/") {
        return Some(Err(SHADER_GRAPH.into()));
    }
    let (package, within) = path.split_once(PACKAGES)?.1.split_once('/')?;
    // A folder of the package cache ends with its version.
    if !["core", "universal", "lightweight"].contains(&package.split('@').next()?) {
        return Some(Err(OTHER_PIPELINES.into()));
    }
    let name = within.rsplit('/').next()?;
    // Two files are called Common.hlsl.
    let stem =
        if within.ends_with("postprocessing/common.hlsl") { "postprocessing" } else { name.trim_end_matches(".hlsl") };
    let found = FILES.iter().find(|(_, stems)| stems.split_whitespace().any(|it| it == stem));
    Some(
        found
            .map(|(text, _)| (*text).into())
            .ok_or_else(|| format!("{name} is not among the files of URP that Fescue has")),
    )
}

/// Makes a draw one of URP's.
pub fn adopt(shaders: &mut Shaders) {
    if !shaders.shading.linear {
        shaders.shading.linear = true;
        // As in a new project, further lights are worked out for each pixel.
        let macros = [MACRO.to_owned(), format!("{WISHED}_ADDITIONAL_LIGHTS")];
        shaders.defines.splice(0..0, macros.map(|name| (name, "1".to_owned())));
    }
}
