//! p5.js's shaders and filters. Where there is a sketch, `formats::script::sketch` has placed and filled each draw.

pub mod figure;
pub mod lens;
pub mod lighting;
pub mod model;

use super::guesses::guesses;
use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Host, Shaders, Units, Wrapping, stand_in, usual};
use crate::plan::{
    Binding, Blend, Draw, Geometry, ImageSource, Input, Motif, Plan, RenderState, Scalar, Stage, Texture,
};
use crate::source::Diagnostic;
use crate::syntax::{Preprocessed, SymbolKind, Token, Type, Unit};
use figure::{Figure, SHAPE_MACRO};
use glam::{Mat4, Vec2, Vec3, vec3};
use lighting::Lighting;
use model::Model;
use std::sync::LazyLock;

/// It is defined for a filter of a canvas.
pub const FILTER_MACRO: &str = "_FE_FILTER";

/// It is defined for a shader that the sketch is not seen to draw, and so may give any uniform a value.
pub const GUESS_MACRO: &str = "_FE_GUESS";

/// Before a uniform's name, it names the prelude's variable that has its value.
const COMPUTED: &str = "_fe_computed";

/// So many elements of an unknown array get numbers.
const MOST_GUESSED: u32 = 256;

/// The canvas of shaders that come with no sketch.
const CANVAS: Vec2 = Vec2::splat(600.0);

/// The prelude works each of these out, under its name with `_fe_` before it.
const ATTRIBUTES: [&str; 4] = ["aPosition", "aNormal", "aTexCoord", "aVertexColor"];
const MATRICES: [&str; 7] = [
    "uProjectionMatrix",
    "uModelMatrix",
    "uViewMatrix",
    "uModelViewMatrix",
    "uModelViewProjectionMatrix",
    "uNormalMatrix",
    "uCameraRotation",
];

/// What the prelude's own fragment shader may ask of a vertex.
const PLAIN_VARYINGS: [(&str, &str, &str); 3] = [
    ("vec3", "_fe_facing", "_fe_uNormalMatrix * _fe_aNormal.xyz"),
    ("vec3", "_fe_seen", "(_fe_uModelViewMatrix * _fe_aPosition).xyz"),
    ("vec4", "_fe_shade", "_fe_aVertexColor"),
];

/// For shaders that no sketch is seen to draw: as after `lights()`, with no fill or tint.
static DEFAULTS: LazyLock<Vec<(&str, Vec<f64>)>> = LazyLock::new(|| {
    let mut lighting = Lighting::default();
    lighting.add_usual();
    let colours = [("_fe_tint", 1.0), ("_fe_fill", 1.0), ("uMaterialColor", 1.0), ("uTint", 255.0)];
    colours.map(|(name, level)| (name, vec![level; 4])).into_iter().chain(lighting.uniforms()).collect()
});

/// In p5.js, v is 0 at a picture's top.
pub fn stand_in_picture(motif: Motif) -> ImageSource {
    ImageSource::StandIn { motif, red_only: false, flip: false, srgb: false }
}

fn is_placed(shaders: &Shaders) -> bool {
    shaders.defines.iter().any(|(name, _)| name == SHAPE_MACRO)
}

/// The shape that shaders were most likely written for, and its size.
fn likely_figure(clues: &Clues) -> (Figure, Vec3) {
    let Some(vertex) = clues.written.get(Stage::Vertex) else { return (Figure::Plane(1, 1), CANVAS.extend(1.0)) };
    let uses = |name: &str| vertex.code.tokens.iter().filter(|it| it.is(name)).count() > 1;
    let has_camera = uses("uProjectionMatrix") || uses("uModelViewProjectionMatrix");
    if has_camera && uses("aNormal") {
        (Figure::Sphere(128, 64), Vec3::splat(CANVAS.y / 3.0))
    } else if has_camera {
        (Figure::Plane(1, 1), CANVAS.extend(1.0))
    } else if vertex.code.tokens.iter().any(|it| it.text.parse() == Ok(2.0)) {
        (Figure::Rect, Vec3::ONE)
    } else {
        (Figure::quad([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| vec3(x, y, 0.0))), Vec3::ONE)
    }
}

/// Makes `attribute vec3 aPosition;` into a variable that starts as the prelude's. `None` for any other statement.
fn given_by_prelude(statement: &[Token]) -> Option<Vec<Token>> {
    let storage = statement.iter().position(|it| it.is("uniform") || it.is("attribute") || it.is("in"))?;
    let known: &[&str] = if statement[storage].is("uniform") { &MATRICES } else { &ATTRIBUTES };
    let first = statement.iter().position(|it| known.contains(&&*it.text)).filter(|first| *first > storage + 1)?;
    let ty = &statement[first - 1];
    let mut tokens = vec![ty.clone()];
    for declarator in statement[first..].chunks(2) {
        let [name, end] = declarator else { return None };
        if !ty.is_word() || !known.contains(&&*name.text) || !(end.is(",") || end.is(";")) {
            return None;
        }
        tokens.push(name.clone());
        tokens.extend(Token::generated(&format!("= {}(_fe_{})", ty.text, name.text)));
        tokens.push(end.clone());
    }
    Some(tokens)
}

/// The macro with which the prelude works out these uniforms, each from a formula for a `vec4`.
pub fn computed_uniforms(formulas: &[(String, String)]) -> (String, String) {
    let variables = formulas.iter().map(|(name, formula)| format!("vec4 {COMPUTED}{name} = {formula};"));
    ("_FE_COMPUTED".into(), variables.collect())
}

/// Makes `uniform float wave;` into a variable, if `names` has `wave`. `None` for any other statement.
fn given_by_formula(statement: &[Token], names: &[&str]) -> Option<Vec<Token>> {
    let is_computed = |name: &Token| names.contains(&&*name.text);
    let (end, rest) = statement.split_last().filter(|(end, _)| end.is(";"))?;
    if !rest.first()?.is("uniform") || !rest.iter().any(is_computed) {
        return None;
    }
    let type_at = 1 + usize::from(matches!(&*rest.get(1)?.text, "lowp" | "mediump" | "highp"));
    let (qualified, declarators) = rest.split_at_checked(type_at + 1)?;
    let ty = &qualified[type_at];
    let mut tokens = Vec::new();
    for declarator in declarators.split(|it| it.is(",")) {
        match declarator {
            [name] if is_computed(name) && !ty.text.contains("sampler") => {
                tokens.extend([ty.clone(), name.clone()]);
                tokens.extend(Token::generated(&format!("= {}({COMPUTED}{})", ty.text, name.text)));
            }
            _ => tokens.extend(qualified.iter().chain(declarator).cloned()),
        }
        tokens.push(end.clone());
    }
    Some(tokens)
}

/// For each uniform that the sketch sets to something unknown. What it gives has come first, and so wins.
fn give_guesses(clues: &Clues, draw: &mut Draw<Shaders>) {
    let guesses_all = clues.shaders.defines.iter().any(|(name, _)| name == GUESS_MACRO);
    if clues.shaders.doubts.is_empty() && !guesses_all {
        return;
    }
    let is_in_doubt = |name: &str| guesses_all || clues.shaders.doubts.iter().any(|(doubted, _)| doubted == name);
    let by_name = guesses(clues, &P5).into_iter().filter(|(uniform, _)| is_in_doubt(&uniform.name));
    draw.uniforms.extend(by_name.map(|(uniform, guess)| (uniform.name.to_string(), guess)));
    let mut random = fastrand::Rng::with_seed(5);
    for uniform in
        clues.globals(SymbolKind::Uniform).filter(|it| is_in_doubt(&it.name) && P5.uniform(&it.name, &it.ty).is_none())
    {
        let name = uniform.name.to_string();
        match (&uniform.ty, uniform.ty.element()) {
            (Type::Array(_, length), Type::Vector(Scalar::Float, size)) => {
                let count = length.unwrap_or(MOST_GUESSED).min(MOST_GUESSED) * u32::from(*size);
                draw.uniforms.push((name, Binding::Value((0..count).map(|_| random.f64()).collect())));
            }
            (Type::Opaque(_), _) => draw.textures.push((name, usual::linear(stand_in_picture(Motif::Sample)))),
            _ => {}
        }
    }
}

pub struct P5;

impl Host for P5 {
    fn name(&self) -> &'static str {
        "p5"
    }

    fn title(&self) -> &'static str {
        "p5.js"
    }

    /// Raw WebGL has `aPosition` too, so it takes one more name that is p5.js's own, or that of its tutorials.
    fn recognise(&self, clues: &Clues) -> bool {
        if clues.lone_fragment().is_some() {
            let has_inputs = clues.has_uniform("tex0") || clues.has_uniform("canvasSize");
            return has_inputs && clues.declares(SymbolKind::Input, "vTexCoord");
        }
        let signs = ["positionVec4", "uMaterialColor", "canvasSize"];
        clues.declares(SymbolKind::Input, "aPosition") && signs.iter().any(|it| clues.mentions(it))
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        let shaders = &clues.shaders;
        let mut prelude = String::new();
        if stage == Stage::Vertex {
            if shaders.stated.geometry || !is_placed(shaders) {
                let shape = if shaders.stated.geometry { Figure::Box } else { likely_figure(clues).0 };
                prelude += &format!("#undef {SHAPE_MACRO}\n#define {SHAPE_MACRO} {}\n", shape.function());
            }
            return Wrapping::before(prelude + prelude!("common.glsl", "p5.glsl", "p5.vert"));
        }
        if !clues.written.has(stage) {
            prelude += "#define _FE_PICTURE\n";
        } else if clues.lone_fragment().is_some() && !is_placed(shaders) {
            prelude += &format!("#define {FILTER_MACRO}\n");
        }
        Wrapping::before(prelude + prelude!("common.glsl", "p5.glsl", "p5.frag"))
    }

    fn stand_in(&self, written: &Unit, full_screen: bool) -> String {
        if written.stage != Stage::Fragment {
            return stand_in::for_partner_of(written, full_screen);
        }
        let shape = if full_screen { Figure::Plane(1, 1) } else { Figure::Box }.function();
        let mut code = format!("#define {SHAPE_MACRO} {shape}\n{}", prelude!("common.glsl", "p5.glsl", "p5.vert"));
        let mut body = String::from("gl_Position = _fe_uModelViewProjectionMatrix * _fe_aPosition;");
        for (_, input) in written.tree.globals().filter(|(_, it)| it.kind == SymbolKind::Input && it.ty == Type::vec(2))
        {
            code += &format!("out vec2 {};\n", input.name);
            body += &format!("{} = _fe_aTexCoord.xy;", input.name);
        }
        for (ty, name, value) in PLAIN_VARYINGS {
            if written.tree.globals().any(|(_, it)| it.name == name) {
                code += &format!("out {ty} {name};\n");
                body += &format!("{name} = {value};");
            }
        }
        format!("{code}void main() {{ {body}\n#ifdef _FE_TEXT\ngl_PointSize = _fe_dotSize(gl_Position);\n#endif\n}}")
    }

    fn translate(&self, mut code: Preprocessed, _: Stage) -> Preprocessed {
        let statements = code.tokens.split_inclusive(|it| it.is(";") || it.is("}") || it.is("{"));
        let computed: Vec<_> = code.tokens.iter().filter_map(|it| it.text.strip_prefix(COMPUTED)).collect();
        let given = |statement| given_by_prelude(statement).or_else(|| given_by_formula(statement, &computed));
        code.tokens = statements.flat_map(|it| given(it).unwrap_or_else(|| it.to_vec())).collect();
        code
    }

    fn furnish(&self, clues: &Clues, _: &Units, draw: &mut Draw<Shaders>) {
        give_guesses(clues, draw);
        if draw.shaders.stated.geometry && draw.geometry != Geometry::FullScreen {
            draw.state = RenderState { blend: Some(Blend::PREMULTIPLIED), ..RenderState::SOLID };
        } else if !is_placed(&draw.shaders) {
            let (figure, size) = likely_figure(clues);
            draw.state = RenderState { blend: Some(Blend::PREMULTIPLIED), ..RenderState::FLAT };
            figure.place(draw, &Model::default().times(Mat4::from_scale(size)), CANVAS);
            // A host's transform is not taken from here.
            if draw.state.uses_depth() {
                let model = draw.transform.to_cols_array().map(f64::from);
                draw.uniforms.push(("_fe_model".into(), Binding::Value(model.into())));
            }
        }
    }

    fn arrange(&self, clues: &Clues, plan: &mut Plan<Shaders>) {
        if !clues.shaders.stated.geometry {
            plan.camera = lens::camera(CANVAS.y, lens::EYE);
        }
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        match (name, DEFAULTS.iter().find(|(known, _)| *known == name)) {
            (_, Some((_, value))) => Some(Binding::Value(value.clone())),
            ("_fe_pointer", _) => Some(Input::MouseCentred.into()),
            ("_fe_pressed", _) => Some(Input::MouseDown.into()),
            ("canvasSize", _) => Some(Input::Resolution.into()),
            ("texelSize", _) => Some(Input::PixelSize.into()),
            _ => usual::uniform(name, ty),
        }
    }

    fn texture(&self, name: &str) -> Option<Texture> {
        let motif = if matches!(name, "tex0" | "uSampler") { Motif::Sample } else { Motif::Pattern };
        Some(usual::linear(stand_in_picture(motif)))
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, Platform::Web)
    }
}
