//! GLSL 1.10 and 1.20 with OpenGL 2's own attributes, matrices, lights, material and fog.

use super::Plain;
use crate::dialect::{Clues, Hint, Host, Shaders, Units, Wrapping, usual};
use crate::plan::{Binding, Draw, Stage};
use crate::syntax::Type;

const PRELUDE: &str = prelude!("fixed-function.glsl");

/// What the program would set: the uniform, what the shader calls it, and its value.
type Setting = (&'static str, &'static str, &'static [f64]);

/// OpenGL's own, but with a highlight: a shininess of 0 makes `pow` undefined.
const MATERIAL: [Setting; 5] = [
    ("frontMaterialEmission", "emission", &[0.0, 0.0, 0.0, 1.0]),
    ("frontMaterialAmbient", "ambient", &[0.2, 0.2, 0.2, 1.0]),
    ("frontMaterialDiffuse", "diffuse", &[0.8, 0.8, 0.8, 1.0]),
    ("frontMaterialSpecular", "specular", &[0.5, 0.5, 0.5, 1.0]),
    ("frontMaterialShininess", "shininess", &[32.0]),
];

/// OpenGL's own would hide everything that is more than 1 from the eye.
const FOG: [Setting; 4] = [
    ("fixedFogColor", "color", &[0.0, 0.0, 0.0, 1.0]),
    ("fixedFogDensity", "density", &[0.1]),
    ("fixedFogStart", "start", &[1.0]),
    ("fixedFogEnd", "end", &[20.0]),
];

/// Whether the code uses a name that only the prelude has.
pub fn is_needed(clues: &Clues) -> bool {
    let defined = PRELUDE.lines().filter_map(|line| line.strip_prefix("#define ")?.split(' ').next());
    defined.chain(["ftransform"]).any(|name| clues.expects(name))
}

pub struct FixedFunction;

impl Host for FixedFunction {
    fn name(&self) -> &'static str {
        "opengl2"
    }

    fn title(&self) -> &'static str {
        "OpenGL 2"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        is_needed(clues)
    }

    fn wrap(&self, stage: Stage, _: &Clues) -> Wrapping {
        let define = if stage == Stage::Vertex { "#define _FE_VERTEX\n" } else { "" };
        Wrapping::before(define.to_owned() + PRELUDE)
    }

    fn furnish(&self, clues: &Clues, units: &Units, draw: &mut Draw<Shaders>) {
        usual::furnish(clues, units, draw);
        let has_material = clues.expected().any(|name| name.ends_with("Material") || name.ends_with("Product"));
        for (title, is_used, settings) in
            [("gl_FrontMaterial", has_material, &MATERIAL[..]), ("gl_Fog", clues.expects("gl_Fog"), &FOG[..])]
        {
            draw.shaders.hints.extend(settings.iter().filter(|_| is_used).map(|(name, label, value)| Hint {
                name: (*name).into(),
                label: Some((*label).into()),
                heading: Some(title.into()),
                colour: value.len() == 4,
                ..Hint::default()
            }));
        }
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        let setting = MATERIAL.iter().chain(&FOG).find(|(known, ..)| *known == name);
        setting.map(|(.., value)| Binding::Value(value.to_vec())).or_else(|| Plain.uniform(name, ty))
    }
}
