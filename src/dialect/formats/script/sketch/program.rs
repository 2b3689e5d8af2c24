//! A `p5.Shader`, and what its words tell of how it draws. Of code that is not known, the best is assumed.

use crate::dialect::formats::script::value::{ObjectId, Value};
use crate::syntax::lexer::token_texts;

/// p5.js takes a shader with any of these for one that shows the lights.
const SIGNS_OF_LIGHT: [&str; 5] = ["aNormal", "uUseLighting", "uAmbient", "uDirectional", "uPointLight"];

pub struct Program {
    pub object: ObjectId,
    /// `None` for a filter, and where it is not known.
    pub vertex: Option<Value>,
    pub fragment: Value,
    pub uniforms: ObjectId,
    /// It places its shape with p5.js's matrices.
    pub has_camera: bool,
    pub has_sampler: bool,
    pub shows_lights: bool,
    /// What lies under its shape may show through.
    pub is_translucent: bool,
}

fn words(code: Option<&Value>) -> Option<Vec<&str>> {
    code?.string().map(token_texts)
}

/// Whether a statement discards, or gives the output an alpha that is neither 1 nor a texture's own.
fn lets_through(statement: &[&str], output: &str) -> bool {
    let from_output = statement.iter().position(|it| *it == output).map(|at| &statement[at + 1..]);
    match from_output.unwrap_or_default() {
        ["=", "vec4", "(", .., ",", alpha, ")"] => !alpha.parse::<f32>().is_ok_and(|it| it >= 1.0),
        _ => statement.contains(&"discard"),
    }
}

impl Program {
    pub fn new(object: ObjectId, vertex: Option<Value>, fragment: Value, uniforms: ObjectId) -> Self {
        let (of_vertex, of_fragment) = (words(vertex.as_ref()), words(Some(&fragment)));
        let has = |words: &Option<Vec<&str>>, part: &str| {
            words.as_ref().is_none_or(|it| it.iter().any(|word| word.contains(part)))
        };
        let has_camera = has(&of_vertex, "ProjectionMatrix");
        let has_sampler = has(&of_fragment, "sampler2D");
        let shows_lights = SIGNS_OF_LIGHT.iter().any(|it| has(&of_vertex, it) || has(&of_fragment, it));
        let of_fragment = of_fragment.unwrap_or_default();
        let declared = of_fragment.windows(4).find(|it| it[..2] == ["out", "vec4"] && it[3] == ";");
        let output = declared.map_or("gl_FragColor", |it| it[2]);
        let is_translucent = of_fragment.split(|it| *it == ";").any(|it| lets_through(it, output));
        Self { object, vertex, fragment, uniforms, has_camera, has_sampler, shows_lights, is_translucent }
    }
}
