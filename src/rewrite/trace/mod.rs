//! Traces. Each step of the user's code adds a record to a list, and `plan::trace` says where the list goes.
//!
//! Every invocation runs the same code, with no branch of ours, so derivatives are those of the plain program.
//! Records that are not wanted all land on one spare place.

mod deliver;
mod identity;
mod sites;
mod values;

pub(super) use deliver::deliver;
pub use deliver::picker;
pub(super) use identity::{identify, pass_on};
pub use sites::{Coverage, Site, StepKind, sites};

use super::Edits;
use super::names::{glsl_name, type_name};
use crate::plan::Scalar;
use crate::syntax::{Callee, ExprId, ExprKind, Role, StmtKind, Type};
use rustc_hash::FxHashMap;
use sites::Spot;
use values::Base;

/// What one stage does for a trace.
#[derive(Clone, Copy)]
pub enum Tracing<'a> {
    Record(&'a [Site]),
    /// A stage before the traced one tells the next which of its invocations each vertex is from.
    Identify,
    /// A stage after it passes that on.
    PassOn,
}

pub(super) fn record(edits: &mut Edits, sites: &[Site]) {
    for site in sites {
        SiteWriter { edits, site }.write();
    }
    pass_callers(edits, sites);
}

/// Gives every function but `main` a first parameter, which takes the call's number for the function's first record.
/// A global variable would do too, but a draft could then not fold the calls.
fn pass_callers(edits: &mut Edits, sites: &[Site]) {
    let (unit, tree) = (edits.unit, &edits.unit.tree);
    let call = |site: &Site| if let StepKind::Call(call) = site.kind { Some((call, site.number)) } else { None };
    let numbers: FxHashMap<ExprId, usize> = sites.iter().filter_map(call).collect();
    let mut put_first = |name: usize, code: &str| {
        let is_void = unit.text(name + 2) == "void";
        if is_void {
            edits.replace(name + 2, "");
        }
        let comma = if is_void || unit.text(name + 2) == ")" { "" } else { "," };
        edits.wrap(name + 1..name + 2, "", format!("{code}{comma}"));
    };
    for (_, statement) in tree.all_statements() {
        if let StmtKind::Function { symbol, .. } = statement.kind
            && tree[symbol].name != "main"
            && let Some(name) = statement.tokens.clone().find(|token| tree.roles[*token] == Role::Symbol(symbol))
        {
            put_first(name, "uint _fe_caller");
        }
    }
    for (id, expression) in tree.all_expressions() {
        if matches!(expression.kind, ExprKind::Call(Callee::Function(function), _) if tree[function].name != "main") {
            put_first(expression.tokens.start, &format!("{}u", numbers.get(&id).map_or(0, |number| number << 16)));
        }
    }
}

struct SiteWriter<'a, 'b> {
    edits: &'a mut Edits<'b>,
    site: &'a Site,
}

impl SiteWriter<'_, '_> {
    fn write(&mut self) {
        let (unit, site) = (self.edits.unit, self.site);
        let (number, statement) = (site.number, site.statement);
        let tokens = |expression: ExprId| unit.tree[expression].tokens.clone();
        match &site.spot {
            &Spot::After(expression, ref held) => {
                let put = self.put();
                self.after(expression, held.as_ref(), &put);
            }
            &Spot::NextDeclarator(symbol) => {
                let next = format!(", _fe_seen{number} = ({}, {})", self.put(), glsl_name(unit, symbol));
                self.edits.wrap(unit.tree[symbol].declarator.clone(), "", next);
            }
            Spot::BeforeStatement => {
                let put = self.put() + ";";
                self.edits.wrap_statement(statement, &put, "");
            }
            Spot::AfterStatement => {
                let put = self.put() + ";";
                self.edits.wrap_statement(statement, "", &put);
            }
            &Spot::BlockStart(block) => {
                let put = self.put() + ";";
                self.edits.open_block_with(block, &put);
            }
            Spot::MainStart => {
                let put = self.put() + ";\n";
                self.edits.main_start += &put;
            }
            &Spot::Condition(condition) => self.edits.wrap(tokens(condition), format!("_fe_test({number}u, ("), "))"),
            &Spot::Iteration(condition, body) => {
                let lap = format!("_fe_lap({number}u, _fe_laps{number},");
                match condition {
                    Some(condition) => self.edits.wrap(tokens(condition), lap + "(", "))"),
                    None => self.edits.wrap(unit.tree[body].tokens.clone(), format!("{{ {lap} true);"), "}"),
                }
                self.edits.wrap(unit.tree[statement].tokens.clone(), format!("{{ uint _fe_laps{number} = 0u;"), "}");
            }
            Spot::Elsewhere => {}
        }
    }

    fn declare(&mut self, ty: &Type, name: &str) {
        let unit = self.edits.unit;
        self.edits.wrap_statement(unit.tree[self.site.statement].item, &format!("{} {name};", type_name(unit, ty)), "");
    }

    fn held(&self) -> String {
        format!("_fe_held{}", self.site.number)
    }

    /// Runs `code` after an expression. With a type, the two still have the expression's value.
    fn after(&mut self, expression: ExprId, ty: Option<&Type>, code: &str) {
        let (tokens, held) = (self.edits.unit.tree[expression].tokens.clone(), self.held());
        match ty {
            Some(ty) => {
                self.declare(ty, &held);
                self.edits.wrap(tokens, format!("({held} = ("), format!("), {code}, {held})"));
            }
            None => self.edits.wrap(tokens, "(", format!(", {code})")),
        }
    }

    /// Keeps an operand's value as it is used, and gives the variable that has it.
    fn keep(&mut self, operand: ExprId, ty: &Type) -> String {
        let unit = self.edits.unit;
        let name = format!("_fe_kept{}_{}", self.site.number, operand.0);
        self.declare(ty, &name);
        self.edits.wrap(unit.tree[operand].tokens.clone(), format!("({name} = {}((", type_name(unit, ty)), ")))");
        name
    }

    /// Code for the value that an index had. Evaluating it again could give another, or repeat its side effects.
    fn index(&mut self, index: ExprId) -> String {
        let unit = self.edits.unit;
        if (unit.is_fixed(index) && unit.is_pure(index)) || matches!(unit.tree[index].kind, ExprKind::Literal) {
            format!("int({})", self.edits.copy(unit.tree[index].tokens.clone()))
        } else {
            self.keep(index, &Type::INT)
        }
    }

    /// A variable or a part of one, with these in the place of its indices.
    fn target(&self, part: ExprId, indices: &[String]) -> String {
        let expression = &self.edits.unit.tree[part];
        let tokens = expression.tokens.clone();
        match (&expression.kind, indices) {
            (&ExprKind::Bracketed(inner), _) => self.target(inner, indices),
            (&ExprKind::Member(inner), _) => {
                format!("{}.{}", self.target(inner, indices), self.edits.copy(tokens.end - 1..tokens.end))
            }
            (&ExprKind::Index(inner, _), [outer @ .., last]) => format!("{}[{last}]", self.target(inner, outer)),
            _ => self.edits.copy(tokens),
        }
    }

    /// An expression that adds the site's records.
    fn put(&mut self) -> String {
        let (unit, site) = (self.edits.unit, self.site);
        let indices: Vec<_> = site.indices.iter().map(|index| self.index(*index)).collect();
        let mut words: Vec<_> = indices.iter().map(|index| (index.clone(), Scalar::Int)).collect();
        for leaf in &site.leaves {
            let base = match leaf.base {
                Base::Variable(symbol) => {
                    self.edits.stand_ins.get(&symbol).cloned().unwrap_or_else(|| glsl_name(unit, symbol))
                }
                Base::BuiltIn => self.edits.built_in(&leaf.name),
                Base::Target(part) => self.target(part, &indices),
                Base::Held => self.held(),
                Base::Argument(argument) => self.keep(argument, &leaf.ty),
            };
            words.extend(leaf.numbers(&base).into_iter().map(|number| (number, leaf.scalar)));
        }
        let header = |part: usize| match (site.kind, part) {
            (StepKind::Enter, 0) => format!("{}u | _fe_caller", site.number),
            _ => format!("{}u", site.number + part),
        };
        if words.is_empty() {
            return format!("_fe_put({})", header(0));
        }
        let records =
            words.chunks(3).enumerate().map(|(part, words)| format!("_fe_put({}, {})", header(part), pack(words)));
        records.collect::<Vec<_>>().join(", ")
    }
}

/// Up to three numbers, as one argument of `_fe_put`.
fn pack(words: &[(String, Scalar)]) -> String {
    let all_floats = words.iter().all(|(_, scalar)| *scalar == Scalar::Float);
    let each = words.iter().map(|(code, scalar)| match scalar {
        Scalar::Float if all_floats => code.clone(),
        Scalar::Float => format!("_fe_word({code})"),
        _ => format!("uint({code})"),
    });
    let scalar = if all_floats { Scalar::Float } else { Scalar::Uint };
    let ty = crate::plan::ValueKind { scalar, components: words.len() as u8 };
    format!("{}({})", ty.glsl_name(), each.collect::<Vec<_>>().join(", "))
}
