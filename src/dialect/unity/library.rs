//! What Unity gives a shader: include files, built-in values and default textures.

use super::lab::LightMode;
use super::pragmas::{FLOATS, PROPERTIES, Pragmas, SETTINGS, SRGB, STAGES, stage_word};
use super::urp;
use crate::dialect::Shaders;
use crate::dialect::hosts::includes;
use crate::dialect::shading::{self, LIGHT_LIMIT};
use crate::plan::{Binding, Blend, Filter, ImageSource, Input, Stage, Texture, TextureSource, Wrap};
use crate::syntax::HostFile;

/// Ends the name of a uniform that holds the width and height of the texture that it starts with.
pub const PIXELS: &str = "_Pixels";

const VERTEX_LIGHT: &str = "fescue_VertexLight";

/// The macro by which a pass's program learns of its `AlphaToMask`.
pub const ALPHA_TO_MASK: &str = "FESCUE_ALPHA_TO_MASK";

/// The macro of a skybox, whose mesh has its directions for uvs.
pub const SKYBOX: &str = "FESCUE_SKYBOX";

/// The Cg that comes before a program.
pub fn prelude(stage: Stage, shaders: &Shaders, pragmas: Pragmas) -> String {
    let stage_name = stage_word(stage).to_uppercase();
    let mut prelude = format!("#define SHADER_STAGE_{stage_name} 1\n#define SHADER_TARGET {}\n", pragmas.target());
    if LightMode::ForwardBase.is_of(shaders) && pragmas.has_light_probes() {
        prelude += "#define LIGHTPROBE_SH 1\n";
    }
    prelude += &includes::pragmas(shaders);
    prelude += prelude!("unity/variables.cginc");
    if LightMode::Vertex.is_of(shaders) {
        prelude += &vertex_lights();
    }
    prelude += &pragmas.choose_keywords(&shaders.defines);
    let settings: Vec<_> = shaders.hints.iter().filter(|hint| hint.rebuilds).map(|hint| &*hint.name).collect();
    prelude += &format!("#pragma {SETTINGS} {}\n", settings.join(" "));
    let properties: Vec<_> = shaders.hints.iter().map(|hint| &*hint.name).collect();
    prelude += &format!("#pragma {PROPERTIES} {}\n", properties.join(" "));
    let floats: Vec<_> = shaders.hints.iter().filter(|hint| hint.is_float).map(|hint| &*hint.name).collect();
    prelude += &format!("#pragma {FLOATS} {}\n", floats.join(" "));
    let stages: Vec<_> = shaders.stages.iter().map(|(stage, _)| stage_word(stage)).collect();
    prelude += &format!("#pragma {STAGES} {}\n", stages.join(" "));
    if shaders.shading.linear {
        prelude += &format!("#pragma {SRGB} {}\n", shaders.shading.srgb.join(" "));
    }
    if let Some(surface) = pragmas.surface() {
        if surface.blend() == Some(Blend::PREMULTIPLIED) {
            prelude += "#define _ALPHAPREMULTIPLY_ON 1\n";
        }
        prelude += "#include \"Lighting.cginc\"\n#include \"AutoLight.cginc\"\n";
    } else if shaders.code(stage).iter().all(|snippet| snippet.range.is_empty()) {
        prelude += prelude!("unity/plain.cginc");
    }
    prelude
}

/// A `Vertex` pass gets all the lights at once, in view space.
fn vertex_lights() -> String {
    let list = |element: fn(u8) -> String| (0..LIGHT_LIMIT).map(element).collect::<Vec<_>>().join(", ");
    let uniforms = list(|light| format!("{VERTEX_LIGHT}Colour{light}, {VERTEX_LIGHT}Direction{light}"));
    let colours = list(|light| format!("float4({VERTEX_LIGHT}Colour{light}, 1)"));
    let directions = list(|light| format!("float4({VERTEX_LIGHT}Direction{light}, 0)"));
    format!(
        "float3 {uniforms};\nstatic float4 unity_LightColor[8] = {{ {colours} }};\n\
         static float4 unity_LightPosition[8] = {{ {directions} }};\n"
    )
}

/// The uniforms that make this light the one that a pass shades with.
pub fn light(index: u8) -> [(String, Binding); 2] {
    let (scale, offset) = ([1.0, 1.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0]);
    [
        ("_LightColor0".into(), Binding::Input { input: Input::LightColour(index), scale, offset }),
        ("fescue_LightPosition".into(), Input::LightPosition(index).into()),
    ]
}

fn vertex_light(name: &str) -> Option<Input> {
    let rest = name.strip_prefix(VERTEX_LIGHT)?;
    match rest.strip_prefix("Colour") {
        Some(light) => light.parse().ok().map(Input::LightColour),
        None => rest.strip_prefix("Direction")?.parse().ok().map(Input::LightDirectionInView),
    }
}

pub fn include(name: &str) -> Option<HostFile> {
    let name = name.to_lowercase();
    if let Some(file) = urp::include(&name) {
        return Some(file);
    }
    if name.ends_with("postprocessing/shaders/stdlib.hlsl") || name.ends_with("postprocessing/shaders/colors.hlsl") {
        return Some(Ok(prelude!("unity/StdLib.hlsl").into()));
    }
    let text = match name.strip_suffix(".cginc")? {
        "unitysprites" => prelude!("unity/UnitySprites.cginc"),
        "unitycg" | "unityshadowlibrary" => prelude!("unity/UnityCG.cginc"),
        "terrainengine" => prelude!("unity/TerrainEngine.cginc"),
        "unitystandardinput" => prelude!("unity/StandardInput.cginc"),
        "unitystandardcore" | "unitystandardcoreforward" | "unitystandardmeta" => prelude!("unity/Standard.cginc"),
        "autolight" => prelude!("unity/AutoLight.cginc"),
        "unityui" => prelude!("unity/UnityUI.cginc"),
        "lighting"
        | "unitylightingcommon"
        | "unitypbslighting"
        | "unitystandardbrdf"
        | "unitystandardutils"
        | "unityimagebasedlighting"
        | "unitydeprecated"
        | "unitymetapass"
        | "unitygbuffer"
        | "unityglobalillumination" => prelude!("unity/Lighting.cginc"),
        // Every program starts with these.
        "hlslsupport" | "unityshadervariables" | "unityshaderutilities" | "unityinstancing" | "unitystandardconfig" => {
            ""
        }
        "tessellation" => prelude!("unity/Tessellation.cginc"),
        _ => return None,
    };
    Some(Ok(text.into()))
}

pub fn uniform(name: &str) -> Option<Binding> {
    let input = match name {
        "_Time" => return Some(Binding::Input { input: Input::Time, scale: [0.05, 1.0, 2.0, 3.0], offset: [0.0; 4] }),
        "_WorldSpaceCameraPos" => Input::CameraPosition,
        "fescue_Delta" => Input::Delta,
        "fescue_Resolution" => Input::Resolution,
        "fescue_Clip" => Input::CameraClip,
        "fescue_Model" => Input::Model,
        "fescue_ModelInverse" => Input::ModelInverse,
        "fescue_View" => Input::View,
        "fescue_ViewInverse" => Input::ViewInverse,
        "fescue_ProjectionInverse" => Input::ProjectionInverse,
        "fescue_Projection" => Input::Projection,
        "fescue_ModelView" => Input::ModelView,
        "fescue_ModelViewProjection" => Input::ModelViewProjection,
        "fescue_Ambient" => Input::Ambient,
        super::meshes::PAINTS => return Some(Binding::Value(vec![0.0])),
        _ if name.starts_with("_fe_") => return shading::uniform(name),
        _ if name.starts_with(VERTEX_LIGHT) => vertex_light(name)?,
        _ if name.ends_with("_ST") || name.ends_with("_HDR") => return Some(Binding::Value(vec![1.0, 1.0, 0.0, 0.0])),
        _ => Input::TextureSize(name.strip_prefix("fescue")?.strip_suffix(PIXELS)?.into()),
    };
    Some(input.into())
}

/// One of the textures that a property can name. An image put in its place is sampled the same way.
pub fn plain_texture(name: &str) -> Texture {
    let colour = match &*name.to_lowercase() {
        "white" => [255; 4],
        "black" => [0; 4],
        "bump" => [128, 128, 255, 255],
        "red" => [255, 0, 0, 0],
        _ => [128; 4],
    };
    Texture { filter: Filter::Mipmap, wrap: Wrap::Repeat, ..TextureSource::Image(ImageSource::Solid(colour)).into() }
}
