//! `main` for a hull, a domain or a geometry function, and the `layout` that their attributes stand for.

use super::link::Link;
use super::{Generated, Leaf, Main, argument, declaration, function, interface, leaves, stage_function};
use crate::dialect::unity::Outcome;
use crate::dialect::unity::cg::is_stream;
use crate::dialect::unity::pragmas::Pragmas;
use crate::plan::Stage;
use crate::syntax::{SymbolId, SymbolKind, Token, Type, Unit};

/// The function that a stream's `Append` becomes, and its parameter.
pub const APPEND: &str = "fescue_Append";
pub const EMITTED: &str = "emittedVertex";

/// The most that Direct3D gives a patch.
const MOST_POINTS: u32 = 32;

/// Each word of Cg, with GLSL's.
type Words = &'static [(&'static str, &'static str)];

const PRIMITIVES: Words = &[
    ("point", "points"),
    ("line", "lines"),
    ("triangle", "triangles"),
    ("lineadj", "lines_adjacency"),
    ("triangleadj", "triangles_adjacency"),
];
const STREAMS: Words = &[("PointStream", "points"), ("LineStream", "line_strip"), ("TriangleStream", "triangle_strip")];
const DOMAINS: Words = &[("tri", "triangles"), ("quad", "quads"), ("isoline", "isolines")];
const SPACINGS: Words = &[
    ("integer", "equal_spacing"),
    ("pow2", "equal_spacing"),
    ("fractional_odd", "fractional_odd_spacing"),
    ("fractional_even", "fractional_even_spacing"),
];
/// OpenGL's domain is the mirror image of Direct3D's.
const TOPOLOGIES: Words = &[("triangle_cw", "ccw"), ("triangle_ccw", "cw"), ("point", "point_mode"), ("line", "ccw")];

pub struct Stream {
    /// The struct that it takes.
    pub element: SymbolId,
    primitive: &'static str,
}

fn translated(words: Words, word: &str) -> Option<&'static str> {
    words.iter().find(|(cg, _)| *cg == word).map(|(_, glsl)| *glsl)
}

/// The first of these words that stands before one of a function's parameters.
fn parameter_word(unit: &Unit, function: SymbolId, words: Words) -> Option<(usize, &'static str)> {
    let mut tokens = unit.tree[function].members.iter().flat_map(|it| unit.tree[*it].specifier.clone());
    tokens.find_map(|at| Some((at, translated(words, unit.text(at))?)))
}

pub fn stream(main: &Main, function: SymbolId) -> Outcome<Stream> {
    let found = parameter_word(main.unit, function, STREAMS).and_then(|(at, primitive)| {
        let mut structs = main.unit.tree.all_symbols().filter(|(_, it)| it.kind == SymbolKind::Struct);
        Some(Stream {
            element: structs.rfind(|(_, it)| it.name == main.unit.text(at + 2) && it.token < at)?.0,
            primitive,
        })
    });
    let message = "a geometry function takes a stream of a struct, such as `inout TriangleStream<Output> stream`";
    found.ok_or_else(|| main.error(function, message))
}

/// What stands between the brackets of `[name(...)]` before a function.
fn attribute<'a>(unit: &'a Unit, function: SymbolId, name: &str) -> Option<&'a [Token]> {
    let function = &unit.tree[function];
    let tokens = unit.code.tokens.get(unit.tree[function.statement].tokens.start..function.specifier.start)?;
    tokens.split(|token| token.is("]")).find_map(|attribute| match attribute {
        [_, word, _, within @ .., _] if word.text.eq_ignore_ascii_case(name) && !within.is_empty() => Some(within),
        _ => None,
    })
}

impl Main<'_> {
    fn needed_attribute(&self, function: SymbolId, name: &str, example: &str) -> Outcome<&[Token]> {
        let missing = || self.error(function, format!("this function needs `[{name}({example})]` before it"));
        attribute(self.unit, function, name).ok_or_else(missing)
    }

    fn attribute_word(&self, function: SymbolId, name: &str, words: Words) -> Outcome<&'static str> {
        let word = &self.needed_attribute(function, name, &format!("\"{}\"", words[0].0))?[0];
        translated(words, &word.text).ok_or_else(|| {
            let known: Vec<_> = words.iter().map(|(cg, _)| *cg).collect();
            let error = self.error(function, format!("`{name}` is one of {}", known.join(", ")));
            Box::new(error.at(self.unit.code.sources.place(word.span)))
        })
    }

    /// Lets the parser work out an attribute's number, for [`layout`] to read.
    fn hold_number(&mut self, function: SymbolId, name: &str) {
        if let Some(tokens) = attribute(self.unit, function, name) {
            let words: Vec<_> = tokens.iter().map(|token| &*token.text).collect();
            self.globals += &format!("static const int fescue_{name} = {};", words.join(" "));
        }
    }

    fn held_number(&self, function: SymbolId, name: &str) -> Outcome<u32> {
        self.needed_attribute(function, name, "3")?;
        let (tree, held) = (&self.unit.tree, format!("fescue_{name}"));
        let value = tree.globals().rfind(|(_, it)| it.name == held).and_then(|(_, it)| tree[it.initialiser?].value);
        let wrong = || self.error(function, format!("`{name}` takes a constant whole number above 0"));
        value.filter(|number| *number >= 1.0).map(|number| number as u32).ok_or_else(wrong)
    }

    /// Fills a function's arguments, and calls it. `constants` are those of the patch, in a domain function.
    fn call_middle(&mut self, function: SymbolId, link: &Link, constants: &[Leaf]) -> Outcome<()> {
        let (unit, call) = (self.unit, self.prepare_call(function));
        for (index, &parameter) in unit.tree[function].members.iter().enumerate() {
            let (symbol, name) = (&unit.tree[parameter], argument(index));
            let is_factor = symbol.semantic.as_ref().is_some_and(|it| it.to_uppercase().ends_with("TESSFACTOR"));
            match &symbol.ty {
                ty if is_stream(ty) || matches!(symbol.kind, SymbolKind::Parameter { reads: false, .. }) => {}
                Type::Array(element, Some(length @ 1..=MOST_POINTS)) if !is_factor => {
                    for vertex in (0..*length).map(|vertex| format!("[{vertex}]")) {
                        self.read_vertex(parameter, element, &(name.clone() + &vertex), link, &vertex);
                    }
                }
                Type::Array(..) if !is_factor => {
                    return Err(self.error(parameter, format!("this array needs a length from 1 to {MOST_POINTS}")));
                }
                _ => leaves(unit, parameter, &name).iter().for_each(|leaf| self.read_other(leaf, constants)),
            }
        }
        self.body += &call;
        Ok(())
    }

    fn read_vertex(&mut self, parameter: SymbolId, element: &Type, variable: &str, link: &Link, index: &str) {
        let inputs = match element {
            Type::Struct(fields) => leaves(self.unit, *fields, variable),
            _ => leaves(self.unit, parameter, variable)
                .into_iter()
                .map(|it| Leaf { ty: element.clone(), ..it })
                .collect(),
        };
        for at in 0..inputs.len() {
            link.fill(self, &inputs, at, index);
        }
    }

    fn read_other(&mut self, leaf: &Leaf, constants: &[Leaf]) {
        match &*leaf.semantic {
            "SV_PRIMITIVEID0" if self.unit.stage == Stage::Geometry => self.set(&leaf.path, "gl_PrimitiveIDIn"),
            "SV_PRIMITIVEID0" => self.set(&leaf.path, "gl_PrimitiveID"),
            "SV_GSINSTANCEID0" | "SV_OUTPUTCONTROLPOINTID0" => self.set(&leaf.path, "gl_InvocationID"),
            "SV_DOMAINLOCATION0" => self.set(&leaf.path, "gl_TessCoord"),
            _ if constants.iter().any(|it| it.semantic == leaf.semantic) => {
                patch_parts(leaf).iter().for_each(|(own, held)| self.set(own, held));
            }
            _ => self.receive(leaf, None),
        }
    }

    /// The hull's patch constant function, and its outputs, which are declared.
    fn declare_constants(&mut self, direction: &str) -> Outcome<(SymbolId, Vec<Leaf>)> {
        let hull = stage_function(self.unit, Stage::TessControl)?;
        let constant = function(self.unit, "", &self.needed_attribute(hull, "patchconstantfunc", "\"NAME\"")?[0])?;
        let outputs = interface(self.unit, constant).1;
        for leaf in outputs.iter().filter(|leaf| levels(leaf).is_none()) {
            let declared = declaration(&self.unit.tree, &leaf.ty, &patch_varying(leaf));
            self.globals += &format!("fescue_patch {direction} {declared};");
        }
        Ok((constant, outputs))
    }
}

fn patch_varying(leaf: &Leaf) -> String {
    format!("p_{}", leaf.semantic.to_lowercase())
}

/// For a tessellation factor: GLSL's array of them, and the leaf's first index in it.
fn levels(leaf: &Leaf) -> Option<(&'static str, u32)> {
    let first = |semantic: &str| leaf.semantic.strip_prefix(semantic)?.parse::<u8>().ok().map(u32::from);
    let outer = first("SV_TESSFACTOR").map(|first| ("gl_TessLevelOuter", first));
    outer.or(first("SV_INSIDETESSFACTOR").map(|first| ("gl_TessLevelInner", first)))
}

/// Each part of a patch's constant, with what holds it between the stages.
fn patch_parts(leaf: &Leaf) -> Vec<(String, String)> {
    match (levels(leaf), &leaf.ty) {
        (Some((levels, first)), Type::Array(_, Some(length))) => (0..4.min(*length))
            .map(|at| (format!("{}[{at}]", leaf.path), format!("{levels}[{}]", first + at)))
            .collect(),
        (Some((levels, first)), _) => vec![(leaf.path.clone(), format!("{levels}[{first}]"))],
        (None, _) => vec![(leaf.path.clone(), patch_varying(leaf))],
    }
}

pub fn hull(mut main: Main, function: SymbolId) -> Outcome<Generated> {
    let link = Link::into_stage(&main)?;
    link.declare_inputs(&mut main);
    main.hold_number(function, "outputcontrolpoints");
    let (constant, outputs) = main.declare_constants("out")?;
    main.body += "if (gl_InvocationID == 0) {";
    main.call_middle(constant, &link, &[])?;
    outputs.iter().flat_map(patch_parts).for_each(|(own, held)| main.set(&held, &own));
    main.body += "}";
    main.call_middle(function, &link, &[])?;
    Link::from_stage(&main, Stage::TessControl)?.write(&mut main);
    Ok(main.finish())
}

pub fn domain(mut main: Main, function: SymbolId) -> Outcome<Generated> {
    let link = Link::into_stage(&main)?;
    link.declare_inputs(&mut main);
    let (_, constants) = main.declare_constants("in")?;
    main.call_middle(function, &link, &constants)?;
    Link::from_stage(&main, Stage::TessEvaluation)?.write(&mut main);
    Ok(main.finish())
}

pub fn geometry(mut main: Main, function: SymbolId) -> Outcome<Generated> {
    let link = Link::into_stage(&main)?;
    link.declare_inputs(&mut main);
    main.hold_number(function, "maxvertexcount");
    main.hold_number(function, "instance");
    main.call_middle(function, &link, &[])?;

    // Any function after the stream's struct may append to it.
    let (tree, element) = (&main.unit.tree, stream(&main, function)?.element);
    let mut append = Main { body: String::new(), ..Main::new(main.unit) };
    Link::from_stage(&main, Stage::Geometry)?.write(&mut append);
    let parameter = declaration(tree, &tree[element].ty, EMITTED);
    let code = format!("{} void {APPEND}({parameter}) {{ {} fescue_emit(); }}", append.globals, append.body);
    let after_struct = tree[tree[tree[element].statement].item].tokens.end;
    Ok(Generated { early: Some((after_struct, code)), ..main.finish() })
}

/// GLSL. The unit has its `main` by now.
pub fn layout(unit: &Unit) -> Outcome<String> {
    let main = Main::new(unit);
    let is_surface = Pragmas(&unit.code.directives.pragmas).surface().is_some();
    Ok(match unit.stage {
        Stage::TessControl if is_surface => "layout(vertices = 3) out;".into(),
        Stage::TessEvaluation if is_surface => "layout(triangles, fractional_odd_spacing, ccw) in;".into(),
        Stage::TessControl => {
            let hull = stage_function(unit, Stage::TessControl)?;
            let points = main.held_number(hull, "outputcontrolpoints")?;
            let differs =
                |it: &&SymbolId| matches!(unit.tree[**it].ty, Type::Array(_, length) if length != Some(points));
            if let Some(patch) = unit.tree[hull].members.iter().find(differs) {
                return Err(
                    main.error(*patch, "Fescue runs a hull function only if it gives as many points as it takes")
                );
            }
            format!("layout(vertices = {points}) out;")
        }
        Stage::TessEvaluation => {
            let hull = stage_function(unit, Stage::TessControl)?;
            let word = |name, words| main.attribute_word(hull, name, words);
            let (domain, spacing) = (word("domain", DOMAINS)?, word("partitioning", SPACINGS)?);
            format!("layout({domain}, {spacing}, {}) in;", word("outputtopology", TOPOLOGIES)?)
        }
        Stage::Geometry => {
            let function = stage_function(unit, Stage::Geometry)?;
            let message = "a geometry function takes the vertices of a primitive, such as `triangle Input corners[3]`";
            let (_, taken) = parameter_word(unit, function, PRIMITIVES).ok_or_else(|| main.error(function, message))?;
            // Direct3D's drivers let it take the first corners of what tessellation makes.
            let hull = Pragmas(&unit.code.directives.pragmas).stages().find(|stage| *stage == Stage::TessControl);
            let topology = hull.and_then(|hull| attribute(unit, stage_function(unit, hull).ok()?, "outputtopology"));
            let taken = if topology.is_some_and(|it| it[0].text.starts_with("triangle")) { "triangles" } else { taken };
            let runs = match attribute(unit, function, "instance") {
                Some(_) => format!(", invocations = {}", main.held_number(function, "instance")?),
                None => String::new(),
            };
            let (made, most) = (stream(&main, function)?.primitive, main.held_number(function, "maxvertexcount")?);
            format!("layout({taken}{runs}) in; layout({made}, max_vertices = {most}) out;")
        }
        _ => String::new(),
    })
}
