//! One material of a script: its shaders, values, macros and state.

use super::constants::{BLENDINGS, DEPTHS, ENCODINGS, EQUATIONS, FACTORS, SIDES, TONE_MAPPINGS, keys};
use super::eval::{Outcome, RENDERER};
use super::origins::ScriptLiteral;
use super::uniforms::Uniforms;
use super::value::{Doubt, Kind, Object, Value};
use crate::dialect::formats::Opening;
use crate::dialect::formats::choice::Found;
use crate::dialect::initialisers::{ListForm, UniformList};
use crate::dialect::origin::{Origin, to_srgb};
use crate::dialect::three_project::{COLOUR_MANAGED, macros};
use crate::dialect::{Shaders, host_named};
use crate::plan::{Binding, Blend, BlendOperation, Compare, Cull, Factor, Motif, Primitive, RenderState, Stage};
use crate::scene::Stated;
use crate::source::{Diagnostic, Place};
use crate::syntax::lexer::is_word;

/// Settings that change the picture and are not followed, with what is drawn instead.
const NOT_FOLLOWED: [(&str, &str); 5] = [
    ("lights", "the light is Fescue's own, and casts no shadows"),
    ("clipping", "nothing is clipped"),
    ("stencilWrite", "there is no stencil"),
    ("alphaToCoverage", "alpha does not change coverage"),
    ("onBeforeCompile", "the shaders run without its changes"),
];

/// Settings that three.js turns into macros.
const FLAGS: [(&str, &str); 5] = [
    ("vertexColors", "USE_COLOR"),
    ("premultipliedAlpha", "PREMULTIPLIED_ALPHA"),
    ("dithering", "DITHERING"),
    ("alphaTest", "USE_ALPHATEST"),
    ("alphaHash", "USE_ALPHAHASH"),
];

#[derive(Default)]
pub struct Material {
    /// The best first.
    pub names: Vec<String>,
    stages: Vec<Found>,
    /// `None` leaves the host to be recognised.
    dialect: Option<&'static str>,
    uniforms: Uniforms,
    uniform_list: Option<UniformList>,
    defines: Vec<(String, String)>,
    /// `None` for the material of a library other than three.js.
    state: Option<RenderState>,
    notes: Vec<Diagnostic>,
}

struct Reader<'a> {
    outcome: &'a Outcome,
    object: &'a Object,
    material: Material,
}

pub fn read(outcome: &Outcome, object: &Object, stages: Vec<Found>, revision: u32) -> Material {
    let own_name = object.get("name").string().unwrap_or_default().to_owned();
    let mut names = vec![own_name, object.name.to_string()];
    names.extend(stages.last().map(|it| it.name.clone()));
    names.dedup();
    let mut reader = Reader { outcome, object, material: Material { names, stages, ..Material::default() } };
    let is_three = object.kind != Kind::Plain || object.property("fragmentShader").is_some();
    reader.read_uniforms(!is_three);
    reader.read_defines();
    if is_three {
        reader.read_state();
        reader.note_what_is_left_out();
    }
    let is_raw = object.get("isRawShaderMaterial").truth() == Some(true);
    if is_three && !is_raw {
        reader.read_features();
        reader.read_renderer(revision);
    }
    // three.js fills in chunks and the numbers of lights even for a raw material.
    let is_filled_in = |code: &str| ["#include <", "_LIGHTS", "_LIGHT_SHADOWS"].iter().any(|it| code.contains(it));
    let needs_three = reader.material.stages.iter().flat_map(|it| &it.code).any(|it| is_filled_in(it.code()));
    if object.kind != Kind::Plain {
        reader.material.dialect = Some(if is_raw && !needs_three { "webgl" } else { "three" });
    }
    reader.material
}

impl Reader<'_> {
    fn note(&mut self, message: String, span: oxc_span::Span) {
        self.material.notes.push(Diagnostic::note(message).at(self.outcome.sources.place(span)));
    }

    fn define(&mut self, name: &str, value: &str) {
        if self.material.defines.iter().all(|(known, _)| known != name) {
            self.material.defines.push((name.into(), value.into()));
        }
    }

    /// A number, a flag or a constant. `None` where three.js's default applies.
    fn setting_of(&mut self, owner: &Object, key: &str) -> Option<f64> {
        let property = owner.property(key).filter(|it| !it.value.is_nullish())?;
        let number = property.value.number();
        let is_doubtful = matches!(&property.value, Value::Guess(guess) if guess.doubt == Doubt::Depends);
        if number.is_none() || is_doubtful {
            let taken = if is_doubtful { "one possible value" } else { "three.js's default" };
            self.note(format!("only running the script could tell `{key}`; {taken} is used"), property.span);
        }
        number
    }

    fn setting(&mut self, key: &str) -> Option<f64> {
        self.setting_of(self.object, key)
    }

    fn flag(&mut self, key: &str, default: bool) -> bool {
        self.setting(key).map_or(default, |it| it != 0.0)
    }

    fn read_uniforms(&mut self, is_bare: bool) {
        let heap = &self.outcome.heap;
        let parameters = self.object.get(keys::PARAMETERS);
        if heap.of(&parameters).is_some_and(|it| it.open)
            || (parameters.is_opaque() && !matches!(parameters, Value::Missing))
        {
            self.note("only running the script could tell some of this material's settings".into(), self.object.span);
        }
        let list = heap.of(&self.object.get("uniforms"));
        if let Some(property) = self.object.property("uniforms").filter(|_| list.is_none_or(|it| it.open)) {
            self.note("only running the script could tell all of these uniforms".into(), property.span);
        }
        self.material.uniforms = list.map(|list| Uniforms::read(self.outcome, list, is_bare)).unwrap_or_default();

        let is_literal = |object: &&Object| {
            let place = self.outcome.sources.place(object.span);
            self.outcome.sources.file_at(object.span.start).1.text[place.range].starts_with('{')
        };
        let (literal, form) = match (heap.of(&self.object.get(keys::BARE_UNIFORMS)), list.filter(is_literal)) {
            (Some(values), _) => (Some(values), ListForm::Values),
            (None, Some(list)) => (Some(list), ListForm::Uniforms),
            (None, None) => (heap.of(&parameters).or(Some(self.object)), ListForm::Parameters),
        };
        let lacks_room = form == ListForm::Parameters && literal.is_some_and(|it| it.property("uniforms").is_some());
        let literal = literal.filter(is_literal).filter(|_| !is_bare && !lacks_room);
        let given = list.map(Object::entries).unwrap_or_default().into_iter().map(|(name, _)| name.into()).collect();
        self.material.uniform_list =
            literal.map(|it| UniformList { place: self.outcome.sources.place(it.span), form, given });
    }

    fn read_defines(&mut self) {
        let Some(property) = self.object.property("defines").filter(|it| !it.value.is_nullish()) else { return };
        let defines = self.outcome.heap.of(&property.value);
        if defines.is_none_or(|it| it.open) {
            self.note(
                "only running the script could tell all of these defines; give one with -D".into(),
                property.span,
            );
        }
        for (name, entry) in
            defines.map(Object::entries).unwrap_or_default().into_iter().filter(|(name, _)| is_word(name))
        {
            let spelled = entry.value.spelled();
            if spelled.is_none() || matches!(&entry.value, Value::Guess(guess) if guess.doubt == Doubt::Depends) {
                let message = format!("only running the script could tell `{name}`; give it with -D {name}=VALUE");
                self.material.uniforms.doubt(&name, message, self.outcome.sources.place(entry.span));
            }
            if let Some(value) =
                spelled.filter(|_| !matches!(entry.value.likely(), Value::Bool(false) | Value::Undefined))
            {
                self.define(&name, &value);
            }
        }
    }

    fn read_state(&mut self) {
        let tests_depth = self.flag("depthTest", true);
        let comparison = self.setting("depthFunc").and_then(|it| DEPTHS.meaning(it)).unwrap_or(Compare::LessEqual);
        let cull = match self.setting("side").and_then(|it| SIDES.member(it)) {
            Some(("Back", _)) => Cull::Front,
            Some(("Double", _)) => Cull::Off,
            _ => Cull::Back,
        };
        let primitive = match self.object.get(keys::DRAWN_AS).string() {
            Some("points") => Some(Primitive::Points),
            Some("line") => Some(Primitive::LineStrip),
            Some("linesegments") => Some(Primitive::Lines),
            Some("lineloop") => Some(Primitive::LineLoop),
            _ => self.flag("wireframe", false).then_some(Primitive::Lines),
        };
        self.material.state = Some(RenderState {
            blend: self.read_blend(),
            depth_test: if tests_depth { comparison } else { Compare::Always },
            // OpenGL writes no depth while its test is off.
            depth_write: self.flag("depthWrite", true) && tests_depth,
            cull,
            primitive,
            colour_mask: [self.flag("colorWrite", true); 4],
        });
    }

    fn read_blend(&mut self) -> Option<Blend> {
        use Factor::{DstColour, One, OneMinusSrcAlpha, OneMinusSrcColour, SrcAlpha, Zero};
        let source = if self.flag("premultipliedAlpha", false) { One } else { SrcAlpha };
        let (mode, _) = self.setting("blending").and_then(|it| BLENDINGS.member(it)).unwrap_or(("Normal", ()));
        let (colour, alpha) = match mode {
            "Normal" if self.flag("transparent", false) => ((source, OneMinusSrcAlpha), (One, OneMinusSrcAlpha)),
            "Additive" => ((source, One), (One, One)),
            "Subtractive" => ((Zero, OneMinusSrcColour), (Zero, One)),
            "Multiply" if source == One => ((DstColour, OneMinusSrcAlpha), (Zero, One)),
            "Multiply" => ((DstColour, Zero), (Zero, One)),
            "Custom" => {
                let mut equation = |key| self.setting(key).and_then(|it| EQUATIONS.meaning(it));
                let operation = equation("blendEquation").unwrap_or(BlendOperation::Add);
                let alpha_operation = equation("blendEquationAlpha").unwrap_or(operation);
                let mut factor = |key, default| self.setting(key).and_then(|it| FACTORS.meaning(it)).unwrap_or(default);
                let colour = (factor("blendSrc", SrcAlpha), factor("blendDst", OneMinusSrcAlpha));
                let alpha = (factor("blendSrcAlpha", colour.0), factor("blendDstAlpha", colour.1));
                return Some(Blend { colour, alpha, operation, alpha_operation });
            }
            _ => return None,
        };
        Some(Blend::new(colour, alpha, BlendOperation::Add))
    }

    fn note_what_is_left_out(&mut self) {
        for (key, instead) in NOT_FOLLOWED {
            if let Some(property) = self.object.property(key).filter(|it| it.value.likely().truth() == Some(true)) {
                self.note(format!("`{key}` is not followed: {instead}"), property.span);
            }
        }
        for (stage, key) in [(Stage::Vertex, "vertexShader"), (Stage::Fragment, "fragmentShader")] {
            let is_read = self.material.stages.iter().any(|it| it.stage == stage);
            if let Some(property) = self.object.property(key).filter(|it| !is_read && it.value.is_opaque()) {
                let message =
                    format!("only running the script could tell this {} shader; a plain one stands in", stage.name());
                self.material.notes.push(Diagnostic::warning(message).at(self.outcome.sources.place(property.span)));
            }
        }
    }

    /// The macros that three.js defines for a ShaderMaterial.
    fn read_features(&mut self) {
        for (key, name) in FLAGS {
            if self.flag(key, false) {
                self.define(name, "");
            }
        }
        let Some(state) = self.material.state else { return };
        match state.cull {
            Cull::Off => self.define("DOUBLE_SIDED", ""),
            Cull::Front => self.define("FLIP_SIDED", ""),
            Cull::Back => {}
        }
        if state.blend.is_none() && self.setting("blending") != Some(0.0) {
            self.define("OPAQUE", "");
        }
    }

    fn read_renderer(&mut self, revision: u32) {
        let renderer = &self.outcome.heap[RENDERER];
        let by_space = renderer.get("outputColorSpace").string().map(|it| it == "srgb");
        let by_encoding = self.setting_of(renderer, "outputEncoding").and_then(|it| ENCODINGS.meaning(it));
        let is_stated = by_space.or(by_encoding).or(renderer.property("gammaOutput").and_then(|it| it.value.truth()));
        if let Some(encodes) = is_stated {
            self.define(macros::SRGB_OUTPUT, if encodes { "1" } else { "0" });
        }
        let tone_mapping = self.setting_of(renderer, "toneMapping").and_then(|it| TONE_MAPPINGS.member(it));
        if let Some((name, _)) = tone_mapping.filter(|(name, _)| *name != "No" && self.flag("toneMapped", true)) {
            self.define(macros::TONE_MAPPING, &format!("{name}ToneMapping"));
        }
        if let Some(exposure) = renderer.property("toneMappingExposure") {
            self.material.uniforms.add(self.outcome, "toneMappingExposure", &exposure.value, exposure.span, 0);
        }
        if let Some(fog) = self.outcome.heap.of(&renderer.get("fog")).filter(|_| self.flag("fog", false)) {
            self.read_fog(fog, is_stated.unwrap_or(revision >= COLOUR_MANAGED) && revision >= COLOUR_MANAGED);
        }
    }

    /// Fog is mixed in after a colour is encoded, so its own is encoded too.
    fn read_fog(&mut self, fog: &Object, encodes: bool) {
        self.define("USE_FOG", "");
        if fog.property("density").is_some() {
            self.define("FOG_EXP2", "");
        }
        let uniforms = &mut self.material.uniforms;
        for (key, name) in [("color", "fogColor"), ("near", "fogNear"), ("far", "fogFar"), ("density", "fogDensity")] {
            uniforms.bindings.retain(|(known, _)| known != name);
            uniforms.hints.retain(|hint| hint.name != name);
            uniforms.add(self.outcome, name, &fog.get(key), fog.span, 0);
        }
        if let Some((_, Binding::Value(colour))) =
            uniforms.bindings.iter_mut().find(|(name, _)| name == "fogColor" && encodes)
        {
            colour.iter_mut().for_each(|it| *it = to_srgb(*it));
            for hint in uniforms.hints.iter_mut().filter(|hint| hint.name == "fogColor") {
                hint.origin = match hint.origin.take() {
                    Some(Origin::Colour { place, is_decoded: true }) => {
                        Some(Origin::Colour { place, is_decoded: false })
                    }
                    _ => None,
                };
            }
        }
    }
}

impl Material {
    pub fn looks_like(&self, other: &Self) -> bool {
        let has_same_code = self.stages.iter().map(|it| &it.code).eq(other.stages.iter().map(|it| &it.code));
        has_same_code && self.uniforms == other.uniforms && self.defines == other.defines && self.state == other.state
    }

    pub fn literal(&self, name: &str) -> Option<ScriptLiteral> {
        let hint = self.uniforms.hints.iter().find(|hint| hint.name == name)?;
        let (_, Binding::Value(value)) = self.uniforms.bindings.iter().find(|(own, _)| own == name)? else {
            return None;
        };
        let code = self.stages.iter().flat_map(|stage| &stage.code).map(|it| Place::new(&it.path, it.range.clone()));
        Some(ScriptLiteral {
            code: code.collect(),
            value: value.clone(),
            origin: hint.origin.clone()?,
            is_colour: hint.colour,
        })
    }

    /// Makes it the opening's plan.
    pub fn open(mut self, opening: &mut Opening) {
        let mut textures = self.uniforms.take_textures(Motif::Pattern, opening);
        let is_stated = self.state.is_some();
        let primitive = self.state.is_some_and(|it| it.primitive.is_some());
        let mut shaders = Shaders {
            host: self.dialect.and_then(|name| host_named(name).ok()),
            defines: self.defines,
            stated: Stated { blend: is_stated, depth: is_stated, cull: is_stated, primitive, ..Stated::default() },
            hints: self.uniforms.hints,
            doubts: self.uniforms.doubts,
            uniform_list: self.uniform_list,
            ..Shaders::default()
        };
        for found in self.stages {
            shaders.stages.insert(found.stage, found.code);
            opening.diagnostics.extend(found.problem);
        }
        opening.diagnostics.extend(self.notes);
        opening.take_bare(shaders);
        let Some(plan) = &mut opening.plan else { return };
        // three.js clears its canvas to opaque black.
        plan.opaque = is_stated;
        for draw in plan.draws_mut() {
            draw.state = self.state.unwrap_or(draw.state);
            draw.uniforms.append(&mut self.uniforms.bindings);
            draw.textures.splice(..0, textures.drain(..));
        }
    }
}
