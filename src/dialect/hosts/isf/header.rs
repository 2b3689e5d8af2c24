//! The JSON comment that opens an ISF shader. Editors write numbers and flags in several ways.

use crate::dialect::Shaders;
use crate::dialect::formats::json_error;
use crate::dialect::origin::{Origin, value_after};
use crate::plan::Stage;
use crate::source::{Diagnostic, Place};
use crate::syntax::lexer::{Lexeme, lex};
use crate::syntax::{Snippet, Token};
use serde_json::Value;
use std::ops::Range;

/// Of inputs, and of passes.
const MOST: usize = 256;

#[derive(Default)]
pub struct Header {
    pub is_found: bool,
    pub inputs: Vec<Input>,
    pub passes: Vec<Pass>,
    /// Each sampler's name, with its file or a cube's six.
    pub imported: Vec<(String, Vec<String>)>,
}

pub struct Input {
    pub name: String,
    pub kind: String,
    pub label: Option<String>,
    pub place: Option<Place>,
    pub default: Vec<f64>,
    pub origin: Option<Origin>,
    pub range: Option<(f64, f64)>,
    pub menu: Vec<(String, f64)>,
    /// For audio: how many samples or bins are wanted.
    pub width: Option<u32>,
}

pub struct Pass {
    pub target: Option<String>,
    pub is_float: bool,
    /// Its target keeps its content from one frame to the next.
    pub is_persistent: bool,
    /// The formulas for the width and the height.
    pub size: [Option<String>; 2],
}

impl Header {
    pub fn of(shaders: &Shaders) -> Result<Self, Box<Diagnostic>> {
        let found = shaders.code(Stage::Fragment).first().and_then(|file| Some((file, find(file.code())?)));
        let Some((file, range)) = found else { return Ok(Self::default()) };
        let tidy = tidy_json(&file.code()[range.clone()]);
        let json: Value =
            serde_json::from_str(&tidy).map_err(|error| json_error(file, range.clone(), &error, "the ISF header"))?;
        let list = |key: &str| json[key].as_array().map(Vec::as_slice).unwrap_or_default();
        if list("INPUTS").len().max(list("PASSES").len()) > MOST {
            let message = format!("the ISF header passes its limit of {MOST} inputs or passes");
            return Err(Diagnostic::error(message).at(file.place(range.start..range.start + 1)).into());
        }
        let imported = match &json["IMPORTED"] {
            Value::Object(named) => named.iter().filter_map(|(name, it)| import(name, it)).collect(),
            _ => list("IMPORTED").iter().filter_map(|it| import(it["NAME"].as_str()?, it)).collect(),
        };
        let spans = default_spans(&tidy);
        let inputs = list("INPUTS").iter().filter(|it| it.is_object()).enumerate().filter_map(|(index, json)| {
            let mut input = input(json, file, &range)?;
            input.origin = spans.get(index).and_then(|span| origin(&input.kind, span, file, range.start));
            Some(input)
        });
        Ok(Self {
            is_found: true,
            inputs: inputs.collect(),
            passes: list("PASSES").iter().map(|it| pass(it, &json["PERSISTENT_BUFFERS"])).collect(),
            imported,
        })
    }

    /// The type and the name of each uniform that it declares.
    pub fn uniforms(&self) -> Vec<(&'static str, &str)> {
        let inputs = self.inputs.iter().filter_map(|it| Some((glsl_type(&it.kind)?, &*it.name)));
        let targets = self.passes.iter().filter_map(|it| Some(("sampler2D", it.target.as_deref()?)));
        let imported = self
            .imported
            .iter()
            .map(|(name, files)| (if files.len() == 6 { "samplerCube" } else { "sampler2D" }, &**name));
        let mut seen = rustc_hash::FxHashSet::default();
        inputs.chain(targets).chain(imported).filter(|(_, name)| is_name(name) && seen.insert(*name)).collect()
    }
}

/// The inside of the first comment that holds an object.
fn find(code: &str) -> Option<Range<usize>> {
    let comments = lex(code)
        .filter(|(lexeme, range)| *lexeme == Lexeme::BlockComment && code[range.start + 2..range.end].ends_with("*/"));
    comments.map(|(_, range)| range.start + 2..range.end - 2).find(|range| {
        let inside = code[range.clone()].trim_start().strip_prefix('{');
        inside.is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
    })
}

/// Blanks what lenient readers forgive: a comma before a closing bracket, and tabs or line ends in a string.
pub fn tidy_json(json: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let tidied = json.char_indices().map(|(at, next)| {
        let is_spare = match in_string {
            true => next.is_ascii_control(),
            false => next == ',' && json[at + 1..].trim_start().starts_with([']', '}']),
        };
        in_string ^= next == '"' && !is_escaped;
        is_escaped = in_string && next == '\\' && !is_escaped;
        if is_spare { ' ' } else { next }
    });
    tidied.collect()
}

fn glsl_type(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "event" | "bool" => "bool",
        "long" | "int" => "int",
        "float" => "float",
        "point2D" => "vec2",
        "color" => "vec4",
        "image" | "audio" | "audioFFT" => "sampler2D",
        "cube" => "samplerCube",
        _ => return None,
    })
}

fn is_name(name: &str) -> bool {
    Token::generated(name).next().is_some_and(|token| token.is_word() && token.is(name))
}

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(all) => all.iter().flat_map(numbers).collect(),
        Value::Bool(flag) => vec![f64::from(*flag)],
        Value::String(text) if ["true", "yes"].iter().any(|it| text.eq_ignore_ascii_case(it)) => vec![1.0],
        Value::String(text) => text.trim().parse().into_iter().collect(),
        other => other.as_f64().into_iter().collect(),
    }
}

fn input(json: &Value, file: &Snippet, header: &Range<usize>) -> Option<Input> {
    let (name, kind) = (json["NAME"].as_str()?, json["TYPE"].as_str()?);
    let low = numbers(&json["MIN"]).into_iter().reduce(f64::min);
    let range = low.zip(numbers(&json["MAX"]).into_iter().reduce(f64::max)).filter(|(low, high)| low < high);
    let labels = json["LABELS"].as_array().into_iter().flatten();
    let labels = labels.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
    let menu: Vec<_> = labels.zip(numbers(&json["VALUES"])).collect();
    let mut default = numbers(&json["DEFAULT"]);
    if default.is_empty() {
        default.push(menu.first().map(|it| it.1).or(range.map(|(low, high)| 0f64.clamp(low, high))).unwrap_or(0.0));
    }
    let named_at = file.code()[header.clone()].find(&format!("\"{name}\"")).map(|at| header.start + at + 1);
    Some(Input {
        name: name.into(),
        kind: kind.into(),
        label: json["LABEL"].as_str().filter(|it| !it.is_empty()).map(str::to_owned),
        place: named_at.map(|at| file.place(at..at + name.len())),
        default,
        origin: None,
        range,
        menu,
        width: numbers(&json["MAX"]).first().map(|most| *most as u32).filter(|most| *most > 0),
    })
}

/// For each input, the bytes of its `DEFAULT`, or else the empty range after its `NAME`.
fn default_spans(json: &str) -> Vec<Range<usize>> {
    // The lexer's strings know no escapes.
    let json = json.replace("\\\\", "__").replace("\\\"", "__");
    let (mut spans, mut depth, mut inputs) = (Vec::<Range<usize>>::new(), 0, 0..0);
    for (_, token) in lex(&json) {
        let value = || value_after(&json, token.end);
        let is_input = depth == 2 && inputs.contains(&token.start);
        match (&json[token.clone()], spans.last_mut()) {
            ("{", _) => {
                depth += 1;
                spans.extend((depth == 2 && inputs.contains(&token.start)).then_some(0..0));
            }
            ("}", _) => depth -= 1,
            ("\"INPUTS\"", _) if depth == 1 => inputs = value().unwrap_or(inputs),
            ("\"DEFAULT\"", Some(span)) if is_input => *span = value().unwrap_or(span.clone()),
            ("\"NAME\"", Some(span)) if is_input && span.end == 0 => *span = value().map_or(0..0, |it| it.end..it.end),
            _ => {}
        }
    }
    spans
}

/// `span` counts from `header`, which is where the JSON starts in the file's code.
fn origin(kind: &str, span: &Range<usize>, file: &Snippet, header: usize) -> Option<Origin> {
    let components = match glsl_type(kind)? {
        "bool" | "int" | "float" => 1,
        "vec2" => 2,
        "vec4" => 4,
        _ => return None,
    };
    if file.decoded.is_some() || span.end == 0 {
        return None;
    }
    let place = file.place(header + span.start..header + span.end);
    let mut origin = Origin::of_list(&file.text, place, components, ["[", "]"]);
    if let (Origin::Whole { before, .. }, true) = (&mut origin, span.is_empty()) {
        before.insert_str(0, ", \"DEFAULT\": ");
    }
    Some(origin)
}

/// Version 1 may describe a pass's buffer apart from the pass.
fn pass(json: &Value, buffers: &Value) -> Pass {
    let target = json["TARGET"].as_str().filter(|it| !it.is_empty());
    let setting = |key: &str| json.get(key).or_else(|| buffers.get(target?)?.get(key));
    let formula = |key| setting(key).map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
    let is_set = |key| setting(key).is_some_and(|it| numbers(it).iter().any(|flag| *flag != 0.0));
    let is_listed = match buffers {
        Value::Array(names) => names.iter().any(|name| name.as_str() == target),
        _ => target.is_some_and(|name| buffers.get(name).is_some()),
    };
    Pass {
        target: target.map(str::to_owned),
        is_float: is_set("FLOAT"),
        // Many published shaders have the key in lower case.
        is_persistent: is_listed || is_set("PERSISTENT") || is_set("persistent"),
        size: ["WIDTH", "HEIGHT"].map(formula),
    }
}

fn import(name: &str, json: &Value) -> Option<(String, Vec<String>)> {
    let paths = json["PATH"].as_array().map_or(std::slice::from_ref(&json["PATH"]), Vec::as_slice);
    Some((name.into(), paths.iter().map(|it| it.as_str().map(str::to_owned)).collect::<Option<_>>()?))
}
