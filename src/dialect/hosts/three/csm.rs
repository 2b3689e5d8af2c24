//! three-custom-shader-material: a `main` that sets `csm_` variables, which a standard material then lights.

use super::Three;
use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Hint, Host, Shaders, Units, Wrapping, stand_in, usual};
use crate::plan::{Attribute, Binding, Blend, Draw, Input, MeshSource, Primitive, RenderState, Shape, Stage};
use crate::source::Diagnostic;
use crate::syntax::{HostFile, Preprocessed, Type, Unit};

/// The base material's settings, with three.js's defaults.
const SETTINGS: [(&str, &[f64]); 5] = [
    ("diffuse", &[1.0; 3]),
    ("emissive", &[0.0; 3]),
    ("roughness", &[1.0]),
    ("metalness", &[0.0]),
    ("opacity", &[1.0]),
];

const NOT_DRAWN: [&str; 6] = [
    "csm_Iridescence",
    "csm_Clearcoat",
    "csm_ClearcoatRoughness",
    "csm_ClearcoatNormal",
    "csm_Transmission",
    "csm_Thickness",
];

/// What the prelude's varyings hold where the user has no vertex shader.
const VARYINGS: [(&str, &str); 2] =
    [("_fe_viewNormal", "_fe_normalMatrix * a_normal"), ("_fe_toEye", "-(_fe_modelView * vec4(a_position, 1.0))")];

pub struct Csm;

impl Host for Csm {
    fn name(&self) -> &'static str {
        "csm"
    }

    fn title(&self) -> &'static str {
        "CustomShaderMaterial"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let is_declared = |name: &str| prelude!("csm.glsl").contains(&format!(" {name};"));
        clues.expected().any(|name| name.starts_with("csm_") && is_declared(name))
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let macros = [
            ("IS_VERTEX", stage == Stage::Vertex),
            ("_FE_RAW", clues.expects("csm_PositionRaw")),
            ("_FE_POINTS", clues.expects("csm_PointSize")),
            ("_FE_UNLIT", clues.expects("csm_FragColor")),
        ];
        let mut prelude = Three.wrap(stage, clues).prelude;
        prelude.extend(macros.iter().filter(|(_, is_on)| *is_on).map(|(name, _)| format!("#define {name}\n")));
        let custom = if clues.written.get(stage).is_some_and(|it| it.defines("main")) { "csm_main();" } else { "" };
        let epilogue = format!("void main() {{ _fe_begin(); {custom} _fe_end(); }}");
        Wrapping { epilogue, ..Wrapping::before(prelude + prelude!("csm.glsl")) }
    }

    fn stand_in(&self, written: &Unit, full_screen: bool) -> String {
        if written.stage == Stage::Fragment {
            let helpers = "uniform mat4 _fe_modelView;\nuniform mat3 _fe_normalMatrix;\n";
            return stand_in::vertex_for(written, full_screen, helpers, &VARYINGS);
        }
        let main = "void main() { _fe_begin(); _fe_end(); }";
        format!("#define _FE_SRGB_OUTPUT 1\n{}{main}", prelude!("three.glsl", "three.frag", "csm.glsl"))
    }

    fn include(&self, name: &str) -> Option<HostFile> {
        Three.include(name)
    }

    fn translate(&self, mut code: Preprocessed, _: Stage) -> Preprocessed {
        for token in code.tokens.iter_mut().filter(|it| it.is("main") && code.sources.user_file(it.span).is_some()) {
            token.text = "csm_main".into();
        }
        code
    }

    fn furnish(&self, clues: &Clues, _: &Units, draw: &mut Draw<Shaders>) {
        let primitive = clues.expects("csm_PointSize").then_some(Primitive::Points);
        draw.geometry = MeshSource::from(Shape::Sphere).into();
        draw.state = RenderState { blend: Some(Blend::ALPHA), primitive, ..RenderState::SOLID };
        draw.attributes.push(("color".into(), Attribute::LinearColour));
        for (name, value) in SETTINGS.iter().filter(|(name, _)| !clues.has_uniform(name)) {
            let (colour, heading) = (value.len() == 3, Some("Base material".into()));
            let range = (!colour).then_some((0.0, 1.0));
            draw.shaders.hints.push(Hint { name: (*name).into(), colour, range, heading, ..Hint::default() });
        }
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        match (name, SETTINGS.iter().find(|(known, _)| *known == name)) {
            (_, Some((_, value))) => Some(Binding::Value(value.to_vec())),
            ("size", _) => Some(Binding::Value(vec![1.0])),
            ("_fe_toLight", _) => Some(Input::LightDirectionInView(0).into()),
            _ => Three.uniform(name, ty),
        }
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        Three.attribute(name)
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Platform::Web)
    }

    fn review(&self, clues: &Clues, _: &Draw<Shaders>) -> Vec<Diagnostic> {
        usual::notes(
            clues,
            &[(&NOT_DRAWN, "needs a physical material, so it changes nothing; capture the page to see it")],
        )
    }
}
