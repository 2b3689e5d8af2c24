//! Says a finished desktop program again, for a stricter compiler.
//!
//! The text that the driver would get is parsed once more, so every host and every rewrite comes
//! along. What both targets want is done here: only reachable code, every conversion spelled out,
//! callees before callers, and global initialisers that are not constant run at the start of `main`.

mod expressions;
mod locations;
mod statements;
pub mod vulkan;
pub mod web;

use crate::plan::{DrawId, Fault, Program, Stage, StageMap};
use crate::source::{LineIndex, MemoryFiles};
use crate::syntax::{
    Callee, Expr, ExprId, ExprKind, Glsl, Piece, PreprocessOptions, Role, Snippet, StmtId, StmtKind, Symbol, SymbolId,
    SymbolKind, Type, Unit, preprocess,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::Arc;

/// What is read in place of `gl_FragCoord`, where the target's differs from the shader's.
const FRAG_COORD: &str = "_fe_frag_coord";

/// Why a stage cannot be carried over, and the token to blame.
#[derive(Debug)]
pub struct Refusal {
    pub token: usize,
    pub reason: String,
}

impl Refusal {
    fn new(token: usize, reason: impl Into<String>) -> Self {
        Self { token, reason: reason.into() }
    }
}

/// One stage of a plan's program.
pub struct Source {
    pub unit: Unit,
    text: Arc<str>,
    draw: DrawId,
}

impl Source {
    /// All stages of a program, with one name for each varying.
    pub fn of_program(program: &Program, draw: DrawId) -> Result<StageMap<Self>, Vec<Fault>> {
        if let Some(feature) = program.resources.features.first() {
            let reason = format!("this export cannot carry {}; a picture or a video can", feature.title());
            return Err(vec![Fault::Compile {
                draw,
                probe: false,
                stage: Some(feature.stage),
                log: feature.log(&reason),
            }]);
        }
        let read = |stage| Self::read(&program.stages[stage], draw, stage);
        let (mut vertex, mut fragment) = (read(Stage::Vertex), read(Stage::Fragment));
        locations::match_by_location(&mut vertex.unit, &mut fragment.unit)
            .map_err(|refusal| fragment.fault(refusal))?;
        Ok(StageMap::pair(vertex, fragment))
    }

    fn read(text: &Arc<str>, draw: DrawId, stage: Stage) -> Self {
        let pieces = [Piece::host("#define __VERSION__ 300\n"), Piece::User(Snippet::whole("stage", text.clone()))];
        let code = preprocess(&pieces, &PreprocessOptions::of(&MemoryFiles::default()), &[]);
        Self { unit: Unit::parse(code, &Glsl, stage), text: text.clone(), draw }
    }

    /// In the form of a driver's message, which `build` can place in the user's files.
    pub fn fault(&self, Refusal { token, reason }: Refusal) -> Vec<Fault> {
        let offset = self.unit.spelling(token).map_or(self.text.len(), |place| place.range.start);
        // A driver's text starts with a `#version`.
        let line = LineIndex::new(&self.text).position(offset).0 + 1;
        let log = format!("0:{line}(1): error: {reason}");
        vec![Fault::Compile { draw: self.draw, probe: false, stage: Some(self.unit.stage), log }]
    }
}

/// What differs from one compiler to the other.
trait Target {
    /// For messages.
    const TITLE: &str;

    /// A name that this compiler takes. It depends on the name alone, so that stages agree.
    fn name(name: &str) -> String;

    /// Whether this compiler can work the expression out, given constant operands.
    fn folds(unit: &Unit, expression: ExprId) -> bool;

    /// Declares a uniform, an input or an output.
    fn interface(&mut self, code: &mut Code, variable: SymbolId) -> Result<(), Refusal>;

    /// Other text for an expression, given that of its operands.
    fn expression(&mut self, code: &mut Code, id: ExprId, operands: &[String]) -> Result<Option<String>, Refusal>;

    /// A parameter's type and name.
    fn parameter(code: &Code, parameter: SymbolId) -> String {
        code.typed(parameter)
    }

    /// Comes last, so that it can declare what the code has turned out to need. Gives the text's first part.
    fn finish(&mut self, code: &mut Code) -> String;
}

/// A stage on its way out. Each statement follows a comment that holds the number of its first token.
struct Code<'a> {
    unit: &'a Unit,
    /// By symbol.
    names: Vec<String>,
    /// By expression: its text, until it is used.
    texts: Vec<String>,
    /// By expression: whether the target takes it as constant.
    constant: Vec<bool>,
    /// Functions that return nothing, yet are called beside a `,` or within `?:`. They are given a result.
    chained: FxHashSet<SymbolId>,
    globals: String,
    /// What each function was asked for by, and its text.
    helpers: Vec<(String, String)>,
    helper_calls: usize,
    main_start: String,
    main_end: String,
}

fn print<T: Target>(unit: &Unit, target: &mut T) -> Result<String, Refusal> {
    let tree = &unit.tree;
    if let Some((token, wanted)) = tree.problems.first() {
        return Err(Refusal::new(*token, format!("Fescue cannot follow this code to export it: it expected {wanted}")));
    }
    let main = tree.function_named("main").ok_or_else(|| Refusal::new(0, "there is no `main`"))?;
    let is_output = |id: &SymbolId| tree[*id].kind == SymbolKind::Output;
    let outputs: Vec<_> = tree.globals().map(|(id, _)| id).filter(is_output).collect();
    let mut needed = unit.reachable().clone();
    needed.extend(outputs.into_iter().chain([main]));
    let items: BTreeSet<StmtId> = needed.iter().map(|id| tree[tree[*id].statement].item).collect();

    let (texts, constant) = (vec![String::new(); tree.expressions.len()], vec![false; tree.expressions.len()]);
    let chained = tree.expressions.iter().filter(|it| it.ty == Type::Void && it.parent.is_some());
    let callee =
        |it: &Expr| if let ExprKind::Call(Callee::Function(callee), _) = it.kind { Some(callee) } else { None };
    let chained = chained.filter_map(callee).collect();
    let mut code = Code {
        unit,
        names: names::<T>(unit),
        texts,
        constant,
        chained,
        globals: String::new(),
        helpers: Vec::new(),
        helper_calls: 0,
        main_start: String::new(),
        main_end: String::new(),
    };
    let symbols = || tree.all_symbols().filter(|(_, symbol)| items.contains(&tree[symbol.statement].item));
    symbols().try_for_each(|(id, _)| check::<T>(unit, id))?;
    expressions::print_all(&mut code, target, &items)?;

    let temporaries = std::mem::take(&mut code.globals);
    // Every struct is declared at the top, where helpers can name it. A block of varyings becomes one too.
    for (id, symbol) in symbols().filter(|(_, symbol)| matches!(symbol.kind, SymbolKind::Struct | SymbolKind::Block)) {
        let fields: String = symbol.members.iter().map(|field| code.typed(*field) + "; ").collect();
        code.globals += &format!("/*{}*/struct {} {{ {fields}}};\n", symbol.token, code.names[id.0]);
    }
    code.globals += &temporaries;
    let mut initialisers = String::new();
    for (id, symbol) in tree.globals().filter(|(id, _)| needed.contains(id)) {
        match symbol.kind {
            SymbolKind::Uniform | SymbolKind::Input | SymbolKind::Output => target.interface(&mut code, id)?,
            SymbolKind::Global => initialisers += &code.global(id),
            _ => {}
        }
    }
    let (mut placed, mut sorted) = (FxHashSet::from_iter([main]), Vec::new());
    tree.globals().filter(|(id, _)| needed.contains(id)).for_each(|(id, _)| place(unit, id, &mut placed, &mut sorted));
    let functions: String = sorted.into_iter().map(|id| code.function::<T>(id)).collect();
    let body = tree.body_of(main).map(|body| code.statement(body)).unwrap_or_default();
    let header = target.finish(&mut code);
    let Code { globals, helpers, main_start, main_end, .. } = code;
    let helpers: String = helpers.into_iter().map(|(_, text)| text).collect();
    Ok(format!("{header}{globals}{helpers}{functions}void main() {{\n{main_start}{initialisers}{body}{main_end}}}\n"))
}

/// What neither target has.
fn check<T: Target>(unit: &Unit, id: SymbolId) -> Result<(), Refusal> {
    let symbol = &unit.tree[id];
    let is_leftover = symbol.kind == SymbolKind::Field && unit.text(symbol.token + 1) == "(";
    let is_target = symbol.kind == SymbolKind::Output && unit.stage == Stage::Fragment;
    let lacking = match &symbol.ty {
        _ if is_leftover => return Ok(()),
        _ if symbol.kind == SymbolKind::BlockMember => "storage buffers, or blocks with no name of their own",
        ty if symbol.kind == SymbolKind::Uniform && unit.is_block(ty) => "uniform blocks",
        ty if matches!(ty.element(), Type::Opaque(name) if name.contains("image")) => "images that a shader writes to",
        ty if *ty.element() == Type::Unknown => "double precision, or this type",
        Type::Array(_, None) => "arrays of no plain length",
        _ if is_target && unit.layout_value(id, "index").is_some_and(|it| it > 0) => "a second source for blending",
        _ if is_target && unit.layout_value(id, "component").is_some_and(|it| it > 0) => "an output's `component`",
        _ => return Ok(()),
    };
    Err(Refusal::new(symbol.token, format!("`{}`: the export to {} cannot hold {lacking}", symbol.name, T::TITLE)))
}

fn names<T: Target>(unit: &Unit) -> Vec<String> {
    let tree = &unit.tree;
    let structs = tree.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Struct);
    let structs: FxHashSet<&str> = structs.map(|symbol| &*symbol.name).collect();
    let is_in_switch =
        |id| tree.enclosing(id).nth(2).is_some_and(|it| matches!(tree[it].kind, StmtKind::Switch { .. }));
    let name = |(id, symbol): (SymbolId, &Symbol)| {
        let is_local = tree[symbol.statement].parent.is_some();
        let may_clash = match symbol.kind {
            SymbolKind::Struct => is_local,
            // It is declared before its switch.
            SymbolKind::Local if is_in_switch(symbol.statement) => true,
            SymbolKind::Local | SymbolKind::Parameter { .. } => structs.contains(&*symbol.name),
            _ => false,
        };
        T::name(&if may_clash || symbol.name.is_empty() {
            format!("{}_fe{}", symbol.name, id.0)
        } else {
            symbol.name.to_string()
        })
    };
    tree.all_symbols().map(name).collect()
}

/// Adds a function to `sorted`, after those that it calls.
fn place(unit: &Unit, function: SymbolId, placed: &mut FxHashSet<SymbolId>, sorted: &mut Vec<SymbolId>) {
    let tree = &unit.tree;
    if tree[function].kind == SymbolKind::Function && placed.insert(function) {
        for role in &tree.roles[tree[tree[function].statement].tokens.clone()] {
            if let Role::Symbol(callee) = role {
                place(unit, *callee, placed, sorted);
            }
        }
        sorted.push(function);
    }
}

/// The name of a helper function's parameter: `a`, `b`, `c` and so on.
fn parameter(at: usize) -> String {
    ('a'..='z').nth(at).map_or_else(|| format!("a{at}"), String::from)
}

impl Code<'_> {
    fn spell(&self, ty: &Type) -> String {
        // Neither target has textures of one dimension that can be filtered.
        let ty = if let Type::Opaque(name) = ty { &Type::Opaque(name.replace("1D", "2D").into()) } else { ty };
        ty.spell(&|symbol| self.names[symbol.0].clone())
    }

    /// `vec3 name[4]`
    fn declarator(&self, ty: &Type, name: &str) -> String {
        let spelled = self.spell(ty);
        let (element, lengths) = spelled.split_at(spelled.find('[').unwrap_or(spelled.len()));
        format!("{element} {name}{lengths}")
    }

    fn typed(&self, symbol: SymbolId) -> String {
        self.declarator(&self.unit.tree[symbol].ty, &self.names[symbol.0])
    }

    fn take(&mut self, expression: ExprId) -> String {
        std::mem::take(&mut self.texts[expression.0])
    }

    fn has_qualifier(&self, symbol: SymbolId, word: &str) -> bool {
        self.unit.tree[symbol].specifier.clone().any(|token| self.unit.text(token) == word)
    }

    /// The name by which the other stage knows a varying: for a block, that of its type.
    fn link_name(&self, varying: SymbolId) -> &str {
        match &self.unit.tree[varying].ty {
            ty @ Type::Struct(block) if self.unit.is_block(ty) => &self.names[block.0],
            _ => &self.names[varying.0],
        }
    }

    /// A fragment output's location: as it is stated, or else by its order.
    fn output_location(&self, output: SymbolId) -> usize {
        let unit = self.unit;
        let earlier = || unit.tree.globals().filter(|(id, it)| it.kind == SymbolKind::Output && *id < output).count();
        unit.layout_value(output, "location").map_or_else(earlier, |location| location as usize)
    }

    /// Sets [`FRAG_COORD`] to what the shader's layout asks for. `height` is given where the rows must be turned over.
    fn convert_frag_coord(&mut self, height: Option<&str>) {
        self.globals += &format!("vec4 {FRAG_COORD};\n");
        self.main_start += &format!("{FRAG_COORD} = gl_FragCoord;\n");
        if let Some(height) = height {
            self.main_start += &format!("{FRAG_COORD}.y = {height} - {FRAG_COORD}.y;\n");
        }
        if self.unit.has_whole_pixel_centres() {
            self.main_start += &format!("{FRAG_COORD} -= vec4(0.5, 0.5, 0.0, 0.0);\n");
        }
    }

    /// A call of a function with this body, which names its parameters as [`parameter`] does.
    fn call_helper(&mut self, name: &str, result: &Type, types: &[Type], body: &str, arguments: &[String]) -> String {
        let parameters: Vec<_> = types.iter().enumerate().map(|(at, ty)| self.declarator(ty, &parameter(at))).collect();
        let (result, rest) = (self.spell(result), format!("({}) {{ {body} }}\n", parameters.join(", ")));
        let key = format!("{result} {name}{rest}");
        let index = self.helpers.iter().position(|(known, _)| *known == key).unwrap_or(self.helpers.len());
        let name = format!("_fe_{name}{index}");
        if index == self.helpers.len() {
            self.helpers.push((key, format!("{result} {name}{rest}")));
        }
        self.helper_calls += 1;
        format!("{name}({})", arguments.join(", "))
    }
}
