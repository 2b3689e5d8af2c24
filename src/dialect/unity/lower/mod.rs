//! Turns a typed Cg tree into GLSL tokens, with every conversion spelled out.
//!
//! All of the user's code is checked, but only what `main` reaches is written. A token that stands
//! for one of the user's keeps its place, and one that is added has none, so an expression's place
//! leads to the value that Cg gives it before any conversion.

mod calls;
mod code;
mod expression;
mod faults;
mod items;
mod lists;
mod members;

use super::cg::{glsl_type, is_uniform, parameter_position};
use super::entry::{APPEND, MAIN};
use super::intrinsics;
use super::pragmas::{FLOATS, Pragmas, SRGB};
use crate::plan::{Scalar, Stage};
use crate::source::{Diagnostic, Place, Severity, extension};
use crate::syntax::{
    ExprId, Glsl, Language, Role, StmtId, StmtKind, SymbolId, SymbolKind, Token, Type, Unit, builtins,
};
use code::Code;
use items::Storage;
use rustc_hash::{FxHashMap, FxHashSet};

/// Default arguments and matrix swizzles repeat code, and can do so within each other.
const GROWTH_LIMIT: usize = 500_000;
/// What an expression may add to its operands without counting as repetition.
const TOKENS_PER_EXPRESSION: usize = 32;

struct Lowering<'a> {
    unit: &'a Unit,
    /// To blame for generated code.
    pragma: Option<Place>,
    /// For each symbol.
    names: Vec<String>,
    /// For each expression, until what holds it takes it.
    codes: Vec<Code>,
    /// From a token: the end of what is replaced, and its GLSL.
    replaced: FxHashMap<usize, (usize, Vec<Token>)>,
    /// Each use of a helper function, by the top-level statement that it is in.
    helpers: Vec<(StmtId, Vec<Token>)>,
    /// The declarations that go just before each such statement, where the structs that it uses are known.
    temporaries: FxHashMap<StmtId, Vec<Token>>,
    item: StmtId,
    /// Declarations with a first value that GLSL does not count as constant.
    varying: FxHashSet<StmtId>,
    written: FxHashSet<SymbolId>,
    /// The uniforms that hold sRGB, and are read as linear light. They count as written.
    decoded: FxHashSet<SymbolId>,
    /// The integers that are given as floats, and lose their fractions. They count as written.
    truncated: FxHashSet<SymbolId>,
    /// By function and position, as the first of its declarations gives them.
    defaults: FxHashMap<(SymbolId, usize), Code>,
    errors: Vec<Diagnostic>,
    /// The functions of includes that nothing calls, and the faults in them.
    spare: FxHashSet<StmtId>,
    spare_errors: Vec<Diagnostic>,
}

/// A fault in an include's function that the stage never calls is only a warning: it may use a part of Unity that Fescue lacks.
pub fn lower(
    unit: &Unit,
    pragma: Option<Place>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Token>, Vec<Diagnostic>> {
    let tree = &unit.tree;
    let Some(main) = tree.function_named(MAIN).filter(|_| unit.is_understood()) else {
        return Err(vec![Diagnostic::error("Fescue cannot join these functions to their stages").at(pragma)]);
    };
    let items = || tree.all_statements().filter(|(_, it)| it.parent.is_none()).map(|(id, _)| id);
    let mut checked: FxHashSet<_> = items().filter(|id| unit.span_of(tree[*id].tokens.clone()).is_some()).collect();
    let roots: Vec<_> = [main].into_iter().chain(tree.function_named(APPEND)).map(|it| tree[it].statement).collect();
    checked.extend(&roots);
    checked.extend(unit.needed_by(checked.clone()).into_iter().map(|symbol| tree[tree[symbol].statement].item));
    let reached = unit.needed_by(roots);

    let is_spare = |id: &StmtId| {
        let is_included = unit.blame(tree[*id].tokens.start).is_some_and(|place| extension(&place.path) != "shader");
        is_included
            && matches!(tree[*id].kind, StmtKind::Function { symbol, .. } if symbol != main && !reached.contains(&symbol))
    };
    let spare = checked.iter().copied().filter(is_spare).collect();

    let decoded = listed_uniforms(unit, SRGB, &[Scalar::Float]);
    let truncated = listed_uniforms(unit, FLOATS, &[Scalar::Int, Scalar::Uint]);
    let mut lowering = Lowering {
        unit,
        pragma,
        names: Vec::new(),
        codes: vec![Code::default(); tree.expressions.len()],
        replaced: FxHashMap::default(),
        helpers: Vec::new(),
        temporaries: FxHashMap::default(),
        item: StmtId(0),
        varying: FxHashSet::default(),
        written: unit
            .writes()
            .filter_map(|(_, target)| tree.root_symbol(target))
            .chain(decoded.union(&truncated).copied())
            .collect(),
        decoded,
        truncated,
        defaults: FxHashMap::default(),
        errors: Vec::new(),
        spare,
        spare_errors: Vec::new(),
    };
    lowering.choose_names(&reached);
    lowering.check_types();
    let mut grown = 0;
    for (id, expression) in tree.all_expressions().filter(|(_, it)| checked.contains(&tree[it.statement].item)) {
        lowering.item = tree[expression.statement].item;
        let parts: usize = expression.operands().iter().map(|it| lowering.codes[it.0].tokens.len()).sum();
        lowering.codes[id.0] = lowering.expression(id);
        grown += lowering.codes[id.0].tokens.len().saturating_sub(parts + TOKENS_PER_EXPRESSION);
        if grown > GROWTH_LIMIT {
            lowering.spare.clear();
            lowering.fault(
                expression.tokens.start,
                format!("the GLSL grows past its limit of {GROWTH_LIMIT} repeated tokens here"),
            );
            break;
        }
        if expression.parent.is_none() {
            lowering.settle(id);
        }
    }
    warnings.extend(lowering.spare_errors.drain(..).map(|error| Diagnostic {
        severity: Severity::Warning,
        message: format!("in a function that is not called: {}", error.message),
        ..error
    }));
    if !lowering.errors.is_empty() {
        return Err(lowering.errors);
    }
    lowering.mark_statements();

    // One stage keeps the uniforms that nothing reads, so that they have widgets and can be set.
    let is_idle_uniform = |id: SymbolId| {
        unit.stage == Stage::Fragment
            && !matches!(tree[id].ty, Type::Struct(_) | Type::Array(..))
            && unit.is_users(id)
            && lowering.storage(id, false) == Storage::Uniform
    };
    let is_wanted = |id: SymbolId| reached.contains(&id) || is_idle_uniform(id);
    let (mut helpers, mut body, mut emitted) = (Vec::new(), Vec::new(), FxHashSet::default());
    for id in items() {
        let before = body.len();
        lowering.item(id, is_wanted, &mut body);
        if body.len() > before {
            emitted.insert(id);
            body.splice(before..before, lowering.temporaries.get(&id).cloned().unwrap_or_default());
        }
    }
    for (_, helper) in lowering.helpers.into_iter().filter(|(item, _)| emitted.contains(item)) {
        if !helpers.contains(&helper) {
            helpers.push(helper);
        }
    }
    Ok(helpers.into_iter().flatten().chain(body).collect())
}

/// The scalars and vectors of these types that one of our own pragmas names.
fn listed_uniforms(unit: &Unit, pragma: &str, scalars: &[Scalar]) -> FxHashSet<SymbolId> {
    let names = Pragmas(&unit.code.directives.pragmas).named(pragma).unwrap_or_default();
    let names: FxHashSet<_> = names.iter().map(|name| &name.text).collect();
    let named = unit.tree.globals().filter(|(id, it)| names.contains(&it.name) && is_uniform(unit, *id));
    let typed = named.filter(|(_, it)| matches!(&it.ty, Type::Vector(scalar, _) if scalars.contains(scalar)));
    typed.map(|(id, _)| id).collect()
}

impl<'a> Lowering<'a> {
    fn token(&self, at: usize) -> &'a Token {
        &self.unit.code.tokens[at]
    }

    fn type_name(&self, ty: &Type) -> String {
        glsl_type(ty, &|symbol| self.names[symbol.0].clone())
    }

    fn is_constant(&self, id: SymbolId) -> bool {
        let symbol = &self.unit.tree[id];
        let is_variable = matches!(symbol.kind, SymbolKind::Local | SymbolKind::Global) && !is_uniform(self.unit, id);
        symbol.constant && is_variable && symbol.initialiser.is_some() && !self.varying.contains(&symbol.statement)
    }

    /// Names stay as they are, unless GLSL would take them for something else.
    fn choose_names(&mut self, reached: &FxHashSet<SymbolId>) {
        let tree = &self.unit.tree;
        let mut signatures = FxHashSet::default();
        for (id, symbol) in tree.all_symbols() {
            let name = &*symbol.name;
            let clashes = match symbol.kind {
                _ if Glsl.type_named(name).is_some() => true,
                SymbolKind::Field => false,
                SymbolKind::Function => {
                    name == "main" || builtins::function(name).is_some() || intrinsics::exists(name)
                }
                // A uniform gets its value by its name. `rewrite` keeps that apart from GLSL's functions.
                _ if is_uniform(self.unit, id) => self.storage(id, self.written.contains(&id)) == Storage::Copied,
                _ => intrinsics::is_called_unasked(name),
            };
            // Overloads on `half` and `float` are one function to GLSL.
            let repeats = symbol.kind == SymbolKind::Function
                && reached.contains(&id)
                && self.unit.is_users(id)
                && !signatures.insert((name, symbol.members.iter().map(|it| &tree[*it].ty).collect::<Vec<_>>()));
            self.names.push(match name {
                MAIN => "main".into(),
                "" if symbol.kind == SymbolKind::Struct => String::new(),
                _ if repeats => format!("{name}_{}", signatures.len() + id.0),
                _ if name.starts_with("gl_") => format!("_{name}"),
                _ if clashes => format!("{name}_"),
                _ => name.into(),
            });
        }
    }

    /// The parser takes any word before a name for a type.
    fn check_types(&mut self) {
        let tree = &self.unit.tree;
        for symbol in tree.symbols.iter().filter(|it| *it.ty.element() == Type::Unknown) {
            if let Some(at) = symbol.specifier.clone().find(|at| tree.roles[*at] == Role::Free) {
                self.item = tree[symbol.statement].item;
                self.undeclared(at);
            }
        }
    }

    /// Converts a whole expression to what its statement wants, and puts it in the Cg's place.
    fn settle(&mut self, id: ExprId) {
        let tree = &self.unit.tree;
        let (expression, statement) = (&tree[id], tree[id].statement);
        let follows_equals = self.unit.text(expression.tokens.start - 1) == "=";
        let declared = match &tree[statement].kind {
            StmtKind::Function { .. } | StmtKind::Declaration { .. } if follows_equals => self.initialised(id),
            _ => None,
        };
        let code = match (&tree[statement].kind, declared) {
            (_, Some(symbol)) => self.initialiser(id, &tree[symbol].ty),
            (StmtKind::Return(_), _) => match tree.function_of(statement).map(|function| &tree[function].ty) {
                Some(Type::Void) | None => self.fault(expression.tokens.start, "this function returns nothing"),
                Some(ty) => self.take_as(id, ty),
            },
            (StmtKind::If { .. }, _) => self.take_as(id, &Type::BOOL),
            (StmtKind::Loop(parts), _) if parts.condition == Some(id) => self.take_as(id, &Type::BOOL),
            (StmtKind::Expression(_) | StmtKind::Loop(_), _) => self.take(id),
            // A `switch`, a `case` or an array's length.
            _ if matches!(expression.ty, Type::Vector(Scalar::Uint, 1)) => {
                self.construct(&Type::INT, [self.codes[id.0].clone()])
            }
            _ => self.take_as(id, &Type::INT),
        };
        if declared.is_some() && !code.constant {
            self.varying.insert(statement);
        }
        if let (StmtKind::Function { symbol, .. }, Some(parameter)) = (&tree[statement].kind, declared) {
            self.defaults.entry((*symbol, parameter_position(tree, parameter))).or_insert_with(|| code.clone());
        }
        self.replaced.insert(expression.tokens.start, (expression.tokens.end, code.tokens));
    }

    /// The variable or parameter that this expression is the first value of.
    fn initialised(&self, id: ExprId) -> Option<SymbolId> {
        let tree = &self.unit.tree;
        let is_named_by = |at: usize| match tree.roles[at] {
            Role::Symbol(symbol) if tree[symbol].token == at && tree[symbol].initialiser == Some(id) => Some(symbol),
            _ => None,
        };
        (tree[tree[id].statement].tokens.start..tree[id].tokens.start).rev().find_map(is_named_by)
    }
}
