//! Where a script writes a uniform's value.

use super::Script;
use super::eval::Outcome;
use super::value::{Doubt, Kind, Value, Written};
use crate::dialect::formats::{Opening, page};
use crate::dialect::origin::Origin;
use crate::dialect::three_project;
use crate::source::{Files, Place, extension};
use oxc_span::Span;
use regex::Regex;
use rustc_hash::FxHashSet;
use std::path::Path;
use std::sync::LazyLock;

/// A value that one of a script's materials gives a uniform.
pub struct ScriptLiteral {
    /// The material's shaders.
    pub code: Vec<Place>,
    pub value: Vec<f64>,
    pub origin: Origin,
    /// The script makes it as a `Color`.
    pub is_colour: bool,
}

/// From each material that a page or a script makes, with all that it imports.
pub fn script_literals(path: &Path, uniform: &str, files: &dyn Files) -> Vec<ScriptLiteral> {
    let mut opening = Opening::new(files);
    let Some(file) = opening.read(path) else { return Vec::new() };
    let is_page = page::EXTENSIONS.contains(&&*extension(path));
    let (blocks, scripts) = if is_page { page::contents(&file) } else { (Vec::new(), vec![Script::whole(&file)]) };
    let revision = three_project::find(path, &mut opening).revision;
    let materials = super::read(&file, &scripts, &blocks, files, revision).map(|it| it.materials).unwrap_or_default();
    materials.iter().filter_map(|it| it.literal(uniform)).collect()
}

/// `components` are the value's numbers, and `span` is what gave the uniform that value.
pub(super) fn find(outcome: &Outcome, value: &Value, components: &[Value], span: Span) -> Option<Origin> {
    // A value that an event may change still starts from its literal.
    let is_sure = |it: &Value| !matches!(it, Value::Guess(guess) if guess.doubt != Doubt::MayChange);
    if !components.iter().all(|it| is_sure(it) && it.number().is_some()) {
        return None;
    }
    let origin = of_literals(outcome, components).or_else(|| of_expression(outcome, value, span))?;
    let is_library = |place: &Place| place.path.components().any(|part| part.as_os_str() == "node_modules");
    (!origin.places().iter().any(is_library)).then_some(origin)
}

fn of_literals(outcome: &Outcome, components: &[Value]) -> Option<Origin> {
    let written: Vec<Written> = components.iter().map(Value::written).collect::<Option<_>>()?;
    if let Written::Channel { span, is_decoded, .. } = written[0] {
        let is_whole = written.iter().copied().eq((0..3).map(|channel| Written::Channel { span, channel, is_decoded }));
        let text = quote(outcome, span);
        let is_plain = text.starts_with(|it: char| it.is_ascii_digit()) || csscolorparser::parse(text).is_ok();
        return (is_whole && is_plain).then(|| Origin::Colour { place: outcome.sources.place(span), is_decoded });
    }
    // In `new Vector2(size, size)`, one literal cannot take two numbers.
    let mut seen = FxHashSet::default();
    let place = |written: Written| match written {
        Written::Number(span) if seen.insert(span) && !outcome.counters.contains(&span) => {
            Some(outcome.sources.place(span))
        }
        _ => None,
    };
    written.into_iter().map(place).collect::<Option<_>>().map(Origin::Numbers)
}

/// An expression that names nothing of the script's, such as `Math.PI / 4` or `new Vector2()`, can be replaced whole.
fn of_expression(outcome: &Outcome, value: &Value, span: Span) -> Option<Origin> {
    const ARITHMETIC: &str = r"(?:[-+*/(),.\d\s]|Math\.\w+)";
    static SCALAR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("^(?:true|false|{ARITHMETIC}+)$")).expect("a valid pattern"));
    static VECTOR: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = format!(r"^(new\s+(?:\w+\.)?(?:Vector[234]|Color)\s*\()(?:{ARITHMETIC}|\.[a-z]\w*\()*$");
        Regex::new(&pattern).expect("a valid pattern")
    });
    let (text, place) = (quote(outcome, span), outcome.sources.place(span));
    let Some(object) = outcome.heap.of(value) else {
        return SCALAR.is_match(text).then(|| Origin::Whole { place, before: String::new(), after: String::new() });
    };
    let is_set_elsewhere = object.entries().iter().any(|(_, part)| !span.contains_inclusive(part.span));
    if is_set_elsewhere || !matches!(object.kind, Kind::Vector(_) | Kind::Colour) {
        return None;
    }
    Some(Origin::Whole { place, before: VECTOR.captures(text)?[1].into(), after: ")".into() })
}

fn quote(outcome: &Outcome, span: Span) -> &str {
    &outcome.sources.file_at(span.start).1.text[outcome.sources.place(span).range]
}
