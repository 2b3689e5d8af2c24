//! Starts every variable at zero, as WebGL does. Desktop GL leaves them undefined.
//!
//! A small variable is given a value. A large one is cleared by a loop, since llvmpipe takes many
//! seconds to compile a constructor of a thousand numbers.

use super::Edits;
use super::names::{glsl_name, type_name};
use crate::plan::Stage;
use crate::syntax::{StmtKind, SymbolId, SymbolKind, Type, Unit};

/// The most numbers that a variable is given as one value.
const SMALL: usize = 128;
/// The most numbers in any zero value, and the most parts that one variable is cleared in.
const LARGEST: usize = 4096;
/// The iterations that are charged for an array whose length only the driver can work out.
const LIKELY_LENGTH: u32 = 256;

/// Code for a type's zero, where it has one.
pub(super) fn zero(unit: &Unit, ty: &Type) -> Option<String> {
    zero_within(unit, ty, LARGEST)
}

/// The statement that leaves a function of this type at once. It is empty where the type has no zero.
pub(super) fn early_return(unit: &Unit, returned: &Type) -> String {
    match returned {
        Type::Void => "return;".into(),
        other => zero(unit, other).map(|zero| format!("return {zero};")).unwrap_or_default(),
    }
}

fn zero_within(unit: &Unit, ty: &Type, most: usize) -> Option<String> {
    numbers_in(unit, ty, most)?;
    Some(match ty {
        Type::Array(element, length) => {
            let elements = vec![zero(unit, element)?; (*length)? as usize];
            format!("{}({})", type_name(unit, ty), elements.join(", "))
        }
        // By a constant, because a variable may hide the struct's own name.
        Type::Struct(symbol) => format!("_fe_zero{}", symbol.0),
        _ => format!("{}(0)", type_name(unit, ty)),
    })
}

/// How many numbers a type's zero names, if it has one of no more than `most`. A struct counts as one more.
fn numbers_in(unit: &Unit, ty: &Type, most: usize) -> Option<usize> {
    let count = match ty {
        Type::Vector(..) | Type::Matrix(..) => ty.scalars()?.1,
        Type::Array(element, Some(length @ 1..)) => numbers_in(unit, element, most)?.checked_mul(*length as usize)?,
        Type::Struct(id) => {
            let symbol = &unit.tree[*id];
            // The struct's constant follows its statement, which is too late for a variable within that.
            if symbol.kind != SymbolKind::Struct || !unit.tree.variables(symbol.statement).is_empty() {
                return None;
            }
            let add = |sum: usize, field: &SymbolId| {
                // Halving what a struct within may hold also bounds the depth.
                let room = most.checked_sub(sum)?;
                let ty = &unit.tree[*field].ty;
                Some(sum + numbers_in(unit, ty, if matches!(ty.element(), Type::Struct(_)) { room / 2 } else { room })?)
            };
            symbol.members.iter().try_fold(1, add)?
        }
        _ => return None,
    };
    (count <= most).then_some(count)
}

/// Statements that set a variable to zero.
#[derive(Default)]
struct Clearing {
    code: String,
    /// Of its loops, in all.
    iterations: u64,
    parts: usize,
}

impl Clearing {
    fn of(unit: &Unit, variable: SymbolId) -> Self {
        let symbol = &unit.tree[variable];
        let mut clearing = Self::default();
        // `float a[];` has no length until the shader is linked.
        if unit.has_open_length(symbol) {
            return clearing;
        }
        let name = glsl_name(unit, variable);
        match &symbol.ty {
            // An output's index must be constant in WebGL.
            Type::Array(element, Some(length @ ..=32)) if symbol.kind == SymbolKind::Output => {
                (0..*length).for_each(|at| clearing.add(unit, &format!("{name}[{at}]"), element, 1));
            }
            ty => clearing.add(unit, &name, ty, 1),
        }
        clearing
    }

    /// `times` is how often the loops round this part run it.
    fn add(&mut self, unit: &Unit, part: &str, ty: &Type, times: u64) {
        self.parts += 1;
        if self.parts > LARGEST || part.len() > LARGEST / 8 {
            return;
        }
        match (zero_within(unit, ty, SMALL), ty) {
            (Some(zero), _) => self.code += &format!("{part} = {zero}; "),
            (None, Type::Array(element, length)) => {
                let at = format!("_fe_at{}", self.parts);
                let end = length.map_or_else(|| format!("{part}.length()"), |length| length.to_string());
                let iterations = times.saturating_mul(length.unwrap_or(LIKELY_LENGTH).into());
                self.iterations = self.iterations.saturating_add(iterations);
                self.code += &format!("for (int {at} = 0; {at} < {end}; {at}++) {{ ");
                self.add(unit, &format!("{part}[{at}]"), element, iterations);
                self.code += "} ";
            }
            (None, Type::Struct(id)) => {
                for &field in &unit.tree[*id].members {
                    self.add(unit, &format!("{part}.{}", glsl_name(unit, field)), &unit.tree[field].ty, times);
                }
            }
            (None, _) => {}
        }
    }
}

pub(super) fn initialise(edits: &mut Edits) {
    let unit = edits.unit;
    let (tree, used) = (&unit.tree, unit.reachable());
    for (id, symbol) in tree.all_symbols() {
        let matters = || unit.is_users(id) || used.contains(&id);
        match symbol.kind {
            // These belong to all of a group's or a patch's invocations, and one would clear what another has written.
            SymbolKind::Global if unit.is_qualified(symbol, "shared") => {}
            SymbolKind::Output if unit.stage == Stage::TessControl => {}
            SymbolKind::Local | SymbolKind::Global if symbol.initialiser.is_none() => {
                // No statement can follow the first clause of a `for`.
                let most = if tree.starts_loop(symbol.statement) { LARGEST } else { SMALL };
                match zero_within(unit, &symbol.ty, most) {
                    Some(zero) => edits.wrap(symbol.declarator.clone(), "", format!("= {zero}")),
                    None if most == SMALL && !symbol.constant && matters() => clear(edits, id),
                    None => {}
                }
            }
            SymbolKind::Output if matters() => clear(edits, id),
            SymbolKind::Struct => define_struct_zero(edits, id),
            SymbolKind::Function => complete_function(edits, id),
            _ => {}
        }
    }
    if unit.stage == Stage::Vertex {
        edits.main_start += "gl_Position = vec4(0.0);\ngl_PointSize = 1.0;\n";
    }
}

/// Clears a variable by statements, where its life begins.
fn clear(edits: &mut Edits, variable: SymbolId) {
    let tree = &edits.unit.tree;
    let Clearing { code, iterations, .. } = Clearing::of(edits.unit, variable);
    let statement = tree[variable].statement;
    let runs_in = match (tree[variable].kind, &tree[statement].kind) {
        (SymbolKind::Parameter { .. }, StmtKind::Function { body: Some(body), .. }) => {
            edits.open_block_with(*body, &code);
            Some(statement)
        }
        (SymbolKind::Local, _) => {
            edits.wrap_statement(statement, "", &code);
            Some(statement)
        }
        _ => {
            edits.main_start.extend([code.trim_end(), "\n"]);
            (iterations > 0).then(|| tree.function_named("main")).flatten().map(|main| tree[main].statement)
        }
    };
    edits.added_iterations.extend(runs_in.filter(|_| iterations > 0).map(|statement| (statement, iterations)));
}

fn define_struct_zero(edits: &mut Edits, id: SymbolId) {
    let unit = edits.unit;
    let symbol = &unit.tree[id];
    let Some(constant) = zero(unit, &symbol.ty).filter(|_| !symbol.name.is_empty()) else { return };
    let fields: Vec<_> = symbol.members.iter().filter_map(|field| zero(unit, &unit.tree[*field].ty)).collect();
    let name = glsl_name(unit, id);
    edits.wrap_statement(symbol.statement, "", &format!("const {name} {constant} = {name}({});", fields.join(", ")));
}

/// Clears `out` parameters, and returns zero from a path that returns nothing.
fn complete_function(edits: &mut Edits, function: SymbolId) {
    let unit = edits.unit;
    let Some(body) = unit.tree.body_of(function) else { return };
    for &parameter in &unit.tree[function].members {
        let symbol = &unit.tree[parameter];
        if matches!(symbol.kind, SymbolKind::Parameter { reads: false, .. }) && !symbol.name.is_empty() {
            clear(edits, parameter);
        }
    }
    let StmtKind::Block(statements) = &unit.tree[body].kind else { return };
    let returns = statements.last().is_some_and(|last| matches!(unit.tree[*last].kind, StmtKind::Return(_)));
    // A function with no `return` at all is a mistake for the driver to report.
    let ever_returns = || unit.tree[body].tokens.clone().any(|token| unit.text(token) == "return");
    if let Some(zero) = zero(unit, &unit.tree[function].ty).filter(|_| !returns && ever_returns()) {
        let end = unit.tree[body].tokens.end;
        edits.wrap(end - 1..end, format!("return {zero};"), "");
    }
}
