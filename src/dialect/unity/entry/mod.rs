//! Writes, in Cg, the `main` that joins each function to its stage, and to the next, by semantics.

mod link;
mod middle;

pub use middle::{APPEND, layout};

use super::Outcome;
use super::cg::declaration;
use super::library::{ALPHA_TO_MASK, SKYBOX};
use super::meshes::{PAINTS, SHOWS_COLOURS};
use super::pragmas::{Pragmas, stage_word};
use super::screen::CORNER_IN_Z;
use crate::plan::{Scalar, Stage};
use crate::source::{Diagnostic, Place, did_you_mean, likely_spelling};
use crate::syntax::{Role, SymbolId, SymbolKind, Token, Type, Unit};
use link::Link;
use rustc_hash::FxHashMap;

/// The generated function's name in Cg, where the user's own may be `main`.
pub const MAIN: &str = "fescue_main";

/// Far more than a driver passes between stages.
const MOST_LEAVES: usize = 512;

/// The attributes for `TEXCOORD0` and on.
pub const UV_SETS: [&str; 8] = ["a_uv", "a_uv1", "a_uv2", "a_uv3", "a_uv4", "a_uv5", "a_uv6", "a_uv7"];

/// A part of a value that is not a struct.
pub struct Leaf {
    /// Cg that names it.
    pub path: String,
    pub symbol: SymbolId,
    pub ty: Type,
    /// In upper case, with its number. For a leaf that has none, its name.
    pub semantic: String,
    /// Its own, or that of a struct round it.
    has_semantic: bool,
}

/// The code of `main`, and what stands before it.
pub struct Main<'a> {
    pub unit: &'a Unit,
    pub globals: String,
    pub body: String,
    warnings: Vec<Diagnostic>,
}

pub struct Generated {
    /// It follows the user's code.
    pub main: String,
    /// Code that the user's calls, and the token before which it stands.
    pub early: Option<(usize, String)>,
    /// Of inputs that nothing fills, and outputs that nothing takes.
    pub warnings: Vec<Diagnostic>,
}

/// The pragma that names this stage's function: what is to blame for generated code.
pub fn pragma_place(unit: &Unit) -> Option<Place> {
    let pragmas = Pragmas(&unit.code.directives.pragmas);
    let words = pragmas.named("surface").or(pragmas.named(stage_word(unit.stage)))?;
    unit.code.sources.place(words.first()?.span.join(words.last()?.span))
}

/// The function that a pragma's word names, with a prefix.
pub fn function(unit: &Unit, prefix: &str, word: &Token) -> Outcome<SymbolId> {
    let name = format!("{prefix}{}", word.text);
    unit.tree.function_named(&name).ok_or_else(|| {
        let functions = unit.tree.symbols.iter().filter(|it| it.kind == SymbolKind::Function);
        let near = likely_spelling(&word.text, functions.filter_map(|it| it.name.strip_prefix(prefix)));
        let error = Diagnostic::error(format!("there is no function `{name}`")).at(unit.code.sources.place(word.span));
        Box::new(error.with_spelling(near))
    })
}

fn stage_function(unit: &Unit, stage: Stage) -> Outcome<SymbolId> {
    let (pragmas, name) = (Pragmas(&unit.code.directives.pragmas), stage_word(stage));
    if let Some([word, ..]) = pragmas.named(name) {
        return function(unit, "", word);
    }
    let first_pragma = pragmas.0.iter().flatten().find_map(|word| unit.code.sources.place(word.span));
    let first_word = || (0..unit.code.tokens.len()).find_map(|token| unit.blame(token));
    let file = || unit.code.sources.0.iter().find(|file| file.user).map(|file| Place::new(&file.path, 0..0));
    let message = if stage.is_middle() {
        "tessellation needs both `#pragma hull NAME` and `#pragma domain NAME`"
    } else {
        "this program needs `#pragma vertex NAME` and `#pragma fragment NAME`, or `#pragma surface NAME MODEL`"
    };
    Err(Box::new(Diagnostic::error(message).at(first_pragma.or_else(first_word).or_else(file))))
}

/// The leaves of a parameter or of a function's result, in a variable of this name.
pub fn leaves(unit: &Unit, symbol: SymbolId, variable: &str) -> Vec<Leaf> {
    let (mut found, mut pending) = (Vec::new(), vec![(variable.to_owned(), symbol, None)]);
    // A struct's semantic numbers on through the fields that have none. This counts them, for each that has one.
    let mut counts: FxHashMap<SymbolId, u32> = FxHashMap::default();
    for _ in 0..MOST_LEAVES {
        let Some((path, symbol, outer)) = pending.pop() else { break };
        let part = &unit.tree[symbol];
        let owner = if part.semantic.is_some() { Some(symbol) } else { outer };
        if part.semantic.is_some() {
            counts.insert(symbol, 0);
        }
        match &part.ty {
            Type::Struct(id) => {
                let fields = unit.tree[*id].members.iter().rev();
                pending.extend(fields.map(|it| (format!("{path}.{}", unit.tree[*it].name), *it, owner)));
            }
            Type::Void | Type::Unknown | Type::Opaque(_) => {}
            ty => {
                let mut semantic = part.name.to_lowercase();
                if let Some(owner) = owner {
                    let written = unit.tree[owner].semantic.as_deref().unwrap_or_default().to_uppercase();
                    let (name, count) = (unnumbered(&written), counts.entry(owner).or_default());
                    let first: u32 = written[name.len()..].parse().unwrap_or(0);
                    semantic = format!("{name}{}", first.saturating_add(*count));
                    *count += 1;
                }
                found.push(Leaf { path, symbol, ty: ty.clone(), semantic, has_semantic: owner.is_some() });
            }
        }
    }
    found
}

fn unnumbered(semantic: &str) -> &str {
    semantic.trim_end_matches(|it: char| it.is_ascii_digit())
}

impl Leaf {
    fn is_position(&self) -> bool {
        matches!(&*self.semantic, "SV_POSITION0" | "POSITION0")
    }

    /// This leaf's value from a varying, which may have fewer components.
    fn filled_by(&self, varying: &str, ty: &Type) -> String {
        let is_wider = matches!((ty, &self.ty), (Type::Vector(_, n), Type::Vector(_, m)) if n < m);
        if is_wider { widened(varying, ty) } else { varying.into() }
    }
}

/// A value as four components, the last of them 1 if it has fewer.
fn widened(value: &str, ty: &Type) -> String {
    match ty {
        Type::Vector(_, size @ 1..4) => format!("float4({value}, {}1)", "0, ".repeat(usize::from(3 - size))),
        _ => value.into(),
    }
}

/// The set of uvs that an attribute of `main` holds.
pub fn uv_set(attribute: &str) -> Option<u8> {
    (0..).zip(UV_SETS).find(|(_, name)| *name == attribute).map(|(set, _)| set)
}

/// What a vertex function's input reads.
pub fn attribute(semantic: &str) -> Option<&'static str> {
    if let Some(set) = semantic.strip_prefix("TEXCOORD") {
        return UV_SETS.get(set.parse::<usize>().ok()?).or(UV_SETS.last()).copied();
    }
    Some(match unnumbered(semantic) {
        "POSITION" | "SV_POSITION" => "a_position",
        "NORMAL" => "a_normal",
        "TANGENT" => "a_tangent",
        "COLOR" => "a_colour",
        "SV_VERTEXID" => "gl_VertexID",
        "SV_INSTANCEID" => "gl_InstanceID",
        _ => return None,
    })
}

/// What a fragment function's input reads, where that is not from the vertex function.
pub fn fragment_value(leaf: &Leaf) -> Option<&'static str> {
    let has_sign = !matches!(leaf.ty, Type::Vector(Scalar::Bool | Scalar::Uint, _));
    Some(match &*leaf.semantic {
        "SV_POSITION0" | "POSITION0" | "VPOS0" | "WPOS0" => "float4(gl_FragCoord.xyz, 1 / gl_FragCoord.w)",
        "VFACE0" | "FACE0" if has_sign => "gl_FrontFacing ? 1.0 : -1.0",
        "VFACE0" | "FACE0" | "SV_ISFRONTFACE0" => "gl_FrontFacing",
        // A pixel has one sample.
        "SV_SAMPLEINDEX0" => "0",
        "SV_COVERAGE0" => "1",
        "SV_PRIMITIVEID0" => "gl_PrimitiveID",
        _ => return None,
    })
}

impl<'a> Main<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        let mut main =
            Self { unit, globals: String::new(), body: super::globals::fill_matrices(unit), warnings: Vec::new() };
        if unit.stage == Stage::Vertex {
            main.globals = format!("in float4 a_position, a_normal, a_tangent, a_colour, {};", UV_SETS.join(", "));
        }
        main
    }

    pub fn has_macro(&self, name: &str) -> bool {
        self.unit.code.directives.macros.iter().any(|it| it.name.is(name))
    }

    /// With one sample in each pixel, a mask of coverage is all or nothing.
    pub fn set_colour(&mut self, value: &str) {
        if self.has_macro(ALPHA_TO_MASK) {
            self.body += &format!("clip(({value}).a - 0.5);");
        }
        self.set("gl_FragColor", value);
    }

    pub fn error(&self, symbol: SymbolId, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(
            Diagnostic::error(message)
                .at(self.unit.blame(self.unit.tree[symbol].token).or_else(|| pragma_place(self.unit))),
        )
    }

    fn warn(&mut self, leaf: &Leaf, message: String) {
        let place = self.unit.blame(self.unit.tree[leaf.symbol].token);
        self.warnings.extend(place.map(|place| Diagnostic::warning(message).at(place)));
    }

    /// Whether any code names it.
    fn is_used(&self, leaf: &Leaf) -> bool {
        self.unit.tree.roles.iter().filter(|role| **role == Role::Symbol(leaf.symbol)).count() > 1
    }

    /// Tells of an input that stays 0, if it is used.
    pub fn unfilled(&mut self, leaf: &Leaf, reason: &str) {
        if self.is_used(leaf) {
            self.warn(leaf, format!("`{}` is always 0: {reason}", self.unit.tree[leaf.symbol].name));
        }
    }

    /// Fills an input with what the stage before has written.
    fn receive(&mut self, leaf: &Leaf, value: Option<String>) {
        match value {
            Some(value) => self.set(&leaf.path, &value),
            None if leaf.has_semantic => self.unfilled(leaf, &format!("the stage before writes no {}", leaf.semantic)),
            None => self.unfilled(leaf, "it has no semantic"),
        }
    }

    pub fn declare(&mut self, ty: &Type, name: &str) {
        self.body += &format!("{};", declaration(&self.unit.tree, ty, name));
    }

    /// Declares a uniform that generated code needs, unless the user has.
    pub fn require(&mut self, ty: &str, name: &str) {
        let declaration = format!("{ty} {name};");
        if !self.unit.tree.globals().any(|(_, it)| it.name == name) && !self.globals.contains(&declaration) {
            self.globals += &declaration;
        }
    }

    pub fn set(&mut self, target: &str, value: &str) {
        self.body += &format!("{target} = {value};");
    }

    /// Declares a varying for this stage, interpolated as its field asks.
    pub fn varying(&mut self, name: &str, ty: &Type, like: Option<SymbolId>) {
        let specifier = like.map(|it| self.unit.tree[it].specifier.clone()).unwrap_or_default();
        let asked = specifier
            .map(|token| self.unit.text(token))
            .find(|word| matches!(*word, "nointerpolation" | "noperspective" | "centroid"));
        let (ty, interpolation) = match *ty.element() {
            Type::Vector(Scalar::Bool, size) => (&Type::Vector(Scalar::Int, size), "nointerpolation"),
            Type::Vector(Scalar::Int | Scalar::Uint, _) => (ty, "nointerpolation"),
            _ => (ty, asked.unwrap_or_default()),
        };
        let direction = if self.unit.stage == Stage::Fragment { "in" } else { "out" };
        self.globals += &format!("{interpolation} {direction} {};", declaration(&self.unit.tree, ty, name));
    }

    /// Fills a vertex function's input from the mesh. `held` gives the code that reads an attribute.
    pub fn read_mesh(&mut self, inputs: &[Leaf], held: impl Fn(&str) -> String) -> Outcome<()> {
        // Unity's compiler drops an input that nothing reads, whatever its semantic.
        let is_spare = |leaf: &Leaf| leaf.has_semantic && attribute(&leaf.semantic).is_none() && !self.is_used(leaf);
        let needed: Vec<_> = inputs.iter().filter(|leaf| !is_spare(leaf)).collect();
        for leaf in needed {
            let message =
                "a vertex input needs one of the semantics POSITION, NORMAL, TANGENT, TEXCOORD, COLOR and SV_VertexID";
            self.set(&leaf.path, &held(attribute(&leaf.semantic).ok_or_else(|| self.error(leaf.symbol, message))?));
        }
        Ok(())
    }

    /// Declares the arguments of a stage's function, and gives its call.
    fn prepare_call(&mut self, function: SymbolId) -> String {
        let function = &self.unit.tree[function];
        let arguments: Vec<_> = (0..function.members.len()).map(argument).collect();
        for (parameter, name) in function.members.iter().zip(&arguments) {
            self.declare(&self.unit.tree[*parameter].ty, name);
        }
        let call = format!("{}({});", function.name, arguments.join(", "));
        if function.ty == Type::Void {
            call
        } else {
            format!("{} = {call}", declaration(&self.unit.tree, &function.ty, RESULT))
        }
    }

    pub fn finish(self) -> Generated {
        Generated {
            main: format!("{} void {MAIN}() {{ {} }}", self.globals, self.body),
            early: None,
            warnings: self.warnings,
        }
    }
}

const RESULT: &str = "stageResult";

fn argument(index: usize) -> String {
    format!("stageArgument{index}")
}

/// What a stage's function reads, and what it writes.
fn interface(unit: &Unit, function: SymbolId) -> (Vec<Leaf>, Vec<Leaf>) {
    let (mut inputs, mut outputs) = (Vec::new(), leaves(unit, function, RESULT));
    for (index, &parameter) in unit.tree[function].members.iter().enumerate() {
        let SymbolKind::Parameter { reads, writes } = unit.tree[parameter].kind else { continue };
        for (list, _) in [(&mut inputs, reads), (&mut outputs, writes)].into_iter().filter(|(_, has)| *has) {
            list.extend(leaves(unit, parameter, &argument(index)));
        }
    }
    (inputs, outputs)
}

pub fn main(unit: &Unit) -> Outcome<Generated> {
    // Every stage looks for all the functions, so that all tell of the same fault.
    for stage in Pragmas(&unit.code.directives.pragmas).stages() {
        stage_function(unit, stage)?;
    }
    let (main, function) = (Main::new(unit), stage_function(unit, unit.stage)?);
    match unit.stage {
        Stage::Vertex => vertex(main, function),
        Stage::TessControl => middle::hull(main, function),
        Stage::TessEvaluation => middle::domain(main, function),
        Stage::Geometry => middle::geometry(main, function),
        _ => fragment(main, function),
    }
}

fn vertex(mut main: Main, function: SymbolId) -> Outcome<Generated> {
    let call = main.prepare_call(function);
    let [is_skybox, numbers_corners, shows_colours] = [SKYBOX, CORNER_IN_Z, SHOWS_COLOURS].map(|it| main.has_macro(it));
    main.read_mesh(&interface(main.unit, function).0, |name| match name {
        "a_uv" if is_skybox => "a_position".into(),
        "a_position" if numbers_corners => "float4(a_position.xy, a_uv.y > 0.5 ? a_uv.x : 3 - a_uv.x, 1)".into(),
        "a_colour" if shows_colours => format!("lerp(a_colour, float4(0.5 + a_normal.xyz / 2, 1), {PAINTS})"),
        _ => name.into(),
    })?;
    main.body += &call;
    Link::from_stage(&main, Stage::Vertex)?.write(&mut main);
    Ok(main.finish())
}

fn fragment(mut main: Main, function: SymbolId) -> Outcome<Generated> {
    let (unit, link) = (main.unit, Link::into_stage(&main)?);
    link.declare_inputs(&mut main);
    let (inputs, outputs) = interface(unit, function);
    let call = main.prepare_call(function);
    link.clip(&mut main);
    for (at, leaf) in inputs.iter().enumerate() {
        // A geometry function may number its primitives itself.
        let is_numbered =
            leaf.semantic == "SV_PRIMITIVEID0" && link.from == Stage::Geometry && link.value(leaf, "").is_some();
        match fragment_value(leaf) {
            Some(value) if !is_numbered => main.set(&leaf.path, value),
            _ => link.fill(&mut main, &inputs, at, ""),
        }
    }
    main.body += &call;
    for leaf in &outputs {
        match (unnumbered(&leaf.semantic), &*leaf.semantic) {
            _ if !leaf.has_semantic => {
                let message = "a fragment function's result needs a semantic, such as `: SV_Target`";
                return Err(main.error(leaf.symbol, message));
            }
            (_, "SV_TARGET0" | "COLOR0") => match &leaf.ty {
                Type::Array(element, _) => main.set_colour(&widened(&format!("{}[0]", leaf.path), element)),
                ty => main.set_colour(&widened(&leaf.path, ty)),
            },
            ("SV_TARGET" | "COLOR", semantic) => {
                main.warn(leaf, format!("only the first render target is drawn, so {semantic} is not seen"));
            }
            ("SV_DEPTH" | "DEPTH" | "SV_DEPTHGREATEREQUAL" | "SV_DEPTHLESSEQUAL", _) => {
                main.set("gl_FragDepth", &leaf.path);
            }
            ("SV_COVERAGE", _) => main.body += &format!("if (!((uint){} & 1)) discard;", leaf.path),
            ("SV_STENCILREF", _) => main.warn(leaf, "Fescue takes the stencil's value from `Ref` alone".into()),
            (name, _) => {
                let near = likely_spelling(name, ["SV_TARGET", "SV_DEPTH", "COLOR"]);
                let message = format!("a fragment function cannot write {name}{}", did_you_mean(near));
                return Err(main.error(leaf.symbol, message));
            }
        }
    }
    Ok(main.finish())
}
