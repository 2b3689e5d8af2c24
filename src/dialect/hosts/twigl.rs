//! twigl, in all its modes: classic, geek, geeker and geekest, each also as 300 es and MRT.

use crate::dialect::browser::{self, Platform};
use crate::dialect::{Clues, Host, Shaders, Wrapping, passes, usual};
use crate::plan::{AudioValue, Binding, Filter, Input, Plan, Stage};
use crate::source::Diagnostic;
use crate::syntax::{SymbolKind, Type, Unit};

pub struct Twigl;

impl Host for Twigl {
    fn name(&self) -> &'static str {
        "twigl"
    }

    fn title(&self) -> &'static str {
        "twigl"
    }

    fn recognise(&self, clues: &Clues) -> bool {
        let Some(unit) = clues.lone_fragment().filter(|unit| unit.code.directives.version.is_none()) else {
            return false;
        };
        if clues.globals(SymbolKind::Uniform).next().is_none() {
            // From geeker on, the host declares the uniforms.
            let writes = clues.expects_any(&["o", "o0", "gl_FragColor"]);
            let is_bare = !unit.defines("main") && !clues.mentions("void");
            return writes && (is_bare || clues.expects_any(&["FC", "r", "t", "o", "o0"]));
        }
        let has_output = |names: [&str; 2]| names.iter().any(|name| clues.declares(SymbolKind::Output, name));
        let is_geek = clues.has_uniform("r")
            && (has_output(["o", "o0"]) || ["b", "f", "s"].iter().any(|name| clues.has_uniform(name)));
        is_geek || (clues.has_uniform("resolution") && has_output(["outColor", "outColor0"]))
    }

    fn wrap(&self, stage: Stage, clues: &Clues) -> Wrapping {
        if stage == Stage::Vertex {
            return Wrapping::default();
        }
        let mut wrapping = Wrapping::before(prelude!("simplex.glsl", "common.glsl", "twigl.glsl"));
        for (name, location) in [("o", 0), ("o0", 0), ("o1", 1)] {
            // A golfed `o0` may be a variable of a shader that has one output.
            let is_output = name == "o" || !clues.expects_any(&["o", "gl_FragColor"]);
            if is_output && clues.mentions(name) && !clues.expects("gl_FragColor") {
                wrapping.prelude += &format!("layout(location = {location}) out vec4 {name};\n");
            }
        }
        if !clues.mentions("main") {
            wrapping.prelude += "void main() {\n";
            wrapping.epilogue = "}".into();
        }
        wrapping
    }

    fn arrange(&self, clues: &Clues, plan: &mut Plan<Shaders>) {
        plan.opaque = true;
        let is_given = |name: &&str| clues.has_uniform(name) || (clues.expects(name) && is_sampled(clues, name));
        let modes: [&[&str]; 4] = [&["b0", "b1"], &["backbuffer0", "backbuffer1"], &["b"], &["backbuffer"]];
        if let Some(samplers) = modes.iter().find(|samplers| samplers.iter().any(is_given)) {
            passes::feed_back(plan, samplers, 32, Filter::Linear);
        }
    }

    fn uniform(&self, name: &str, ty: &Type) -> Option<Binding> {
        match name {
            "f" | "frame" => Some(usual::scaled(Input::Frame, 1.0, 1.0)),
            "s" | "sound" if *ty == Type::FLOAT => Some(Input::Audio(AudioValue::Twigl).into()),
            _ => usual::uniform(name, ty),
        }
    }

    fn remarks(&self, unit: &Unit) -> Vec<Diagnostic> {
        browser::remarks(unit, if unit.mentions("gl_FragColor") { Platform::WebGl1 } else { Platform::WebGl2 })
    }
}

/// Without its `main`, the code has no scopes to tell a local `b` from the back buffer.
fn is_sampled(clues: &Clues, name: &str) -> bool {
    let tokens = || clues.written.values().flat_map(|unit| unit.code.tokens.windows(3));
    clues.mentions("main") || tokens().any(|it| it[0].text.starts_with("tex") && it[1].is("(") && it[2].is(name))
}
