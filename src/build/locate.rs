//! Finds what a probe's subject stands for in the parsed code.

use super::Build;
use crate::plan::{Pick, Stage, ValueKind};
use crate::rewrite::{Tap, colour_output, glsl_name};
use crate::source::{LineIndex, Place};
use crate::syntax::{Callee, ExprKind, Glsl, Language, Span, StmtKind, SymbolId, SymbolKind, Token, Type, Unit};
use std::sync::Arc;

/// The most members that are offered of one value.
const MOST_MEMBERS: usize = 64;

/// A value to look at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub subject: Subject,
    /// For a matrix or a struct: `[1]`, `.normal`. Empty takes the first of [`ProbeInfo::members`].
    pub member: String,
    pub pick: Pick,
}

impl From<Subject> for Probe {
    fn from(subject: Subject) -> Self {
        Self { subject, member: String::new(), pick: Pick::Last }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// Exactly an expression, or the name in a declaration. What is assigned to reads its new value.
    Code(Place),
    /// One variable, at each of the places where a line declares or assigns it. The first tells its type.
    Assignments(Place, Vec<Place>),
    /// Any expression, evaluated after the statement at this place.
    Watch(Place, String),
    /// The last value of a varying, or of a variable of `main`. A swizzle may follow its name.
    Variable(Stage, String),
    /// The colour that the shader writes.
    Output,
    Brightness,
    /// An index into [`Prepared::suspects`](super::Prepared::suspects): where each pixel or vertex first made a NaN.
    FirstNan {
        pass: usize,
        stage: Stage,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProbeInfo {
    /// The expression's text, on one line.
    pub label: String,
    pub type_name: String,
    pub stage: Stage,
    /// What a matrix, struct or array can be read by. Empty for scalars and vectors.
    pub members: Vec<String>,
    /// It is in a loop or a helper function, so [`Probe::pick`] matters.
    pub repeats: bool,
}

/// The moments at which a subject has a value, all of one type.
pub(super) struct Located {
    pub taps: Vec<Tap>,
    /// The subject's own swizzle.
    pub member: String,
}

impl Build {
    pub fn describe(&self, subject: &Subject) -> Result<ProbeInfo, String> {
        let fixed = |label: &str, type_name: &str, stage| {
            Ok(ProbeInfo {
                label: label.into(),
                type_name: type_name.into(),
                stage,
                members: Vec::new(),
                repeats: false,
            })
        };
        let label = match subject {
            Subject::Output => return fixed("colour", "vec4", Stage::Fragment),
            Subject::Brightness => return fixed("brightness", "float", Stage::Fragment),
            Subject::FirstNan { stage, .. } => return fixed("first NaN", "uint", *stage),
            Subject::Code(place) | Subject::Assignments(place, _) => self.quote(place),
            Subject::Watch(_, text) | Subject::Variable(_, text) => text,
        };
        let shader = self.shader_of(subject)?;
        let unit = self.with_watches(shader, &[subject])?;
        let located = locate(&unit, subject, 0)?;
        let ty = follow(&unit, located.taps[0].ty(&unit), &located.member)?.1;
        let entries = entry_points(&unit);
        let repeats = !matches!(subject, Subject::Variable(..))
            && located.taps.iter().map(|tap| tap.statement(&unit)).any(|statement| {
                let in_loop = unit.tree.enclosing(statement).any(|it| matches!(unit.tree[it].kind, StmtKind::Loop(_)));
                let item = &unit.tree[unit.tree[statement].item].kind;
                let in_helper = matches!(item, StmtKind::Function { symbol, .. } if !entries.contains(symbol));
                in_loop || in_helper || located.taps.len() > 1
            });
        let label = label.split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(ProbeInfo {
            label,
            type_name: unit.tree.type_name(&ty),
            stage: unit.stage,
            members: members(&unit, &ty),
            repeats,
        })
    }

    /// The shader to read a subject in. Shared code is read where it runs, in the latest such pass.
    pub(super) fn shader_of(&self, subject: &Subject) -> Result<usize, String> {
        let all = || self.shaders.iter().map(|shader| &*shader.unit).enumerate();
        let place = match subject {
            Subject::Code(place) | Subject::Assignments(place, _) | Subject::Watch(place, _) => place,
            Subject::Variable(stage, name) => {
                let found =
                    all().find(|(_, unit)| unit.stage == *stage && variable(unit, split_name(name).0).is_some());
                return found
                    .map(|(at, _)| at)
                    .ok_or_else(|| format!("no shader has a variable `{name}` in its main function"));
            }
            _ => return Err("this is not a place in the code".into()),
        };
        let holding: Vec<_> = all().filter_map(|(at, unit)| Some((at, unit, unit.code.sources.span(place)?))).collect();
        if let [(only, ..)] = holding[..] {
            return Ok(only);
        }
        let ranked = holding.into_iter().map(|(at, unit, span)| {
            let touches = |it: Span| it.touches(span);
            let statement = match subject {
                Subject::Code(_) | Subject::Assignments(..) => {
                    taps_at(unit, span).first().map(|tap| tap.statement(unit))
                }
                _ => unit
                    .tree
                    .all_statements()
                    .rev()
                    .find(|(_, it)| unit.span_of(it.tokens.clone()).is_some_and(touches))
                    .map(|(id, _)| id),
            };
            let runs = statement.map(|it| match unit.tree[unit.tree[it].item].kind {
                StmtKind::Function { symbol, .. } => unit.reachable().contains(&symbol),
                _ => true,
            });
            (runs, self.pass_of(at), unit.stage, std::cmp::Reverse(at))
        });
        ranked.max().map(|(.., at)| at.0).ok_or_else(|| "this file is not part of a shader".into())
    }

    pub(super) fn pass_of(&self, shader: usize) -> usize {
        let draws = self.plan.iter().flat_map(|plan| plan.draws());
        draws
            .filter(|(_, draw)| draw.shaders.stages.values().any(|it| *it == shader))
            .map(|(id, _)| id.pass)
            .max()
            .unwrap_or(0)
    }

    /// Varyings and the variables of each `main`, then brightness. The default comes first.
    pub fn variables(&self) -> Vec<Subject> {
        let mut subjects = Vec::new();
        let mut default = None;
        for unit in self.units().filter(|unit| unit.is_understood()) {
            for id in listed_variables(unit).filter(|id| unit.is_users(*id) && unit.tree[*id].ty.value_kind().is_some())
            {
                let subject = Subject::Variable(unit.stage, unit.tree[id].name.to_string());
                let is_assigned = || {
                    unit.tree[id].initialiser.is_some()
                        || unit.writes().any(|(_, target)| unit.tree.root_symbol(target) == Some(id))
                };
                if unit.tree[id].name == "testValue" && is_assigned() {
                    default.get_or_insert(subject.clone());
                }
                subjects.push(subject);
            }
        }
        let uv = self
            .units()
            .filter(|unit| unit.code.sources.0.iter().any(|file| file.user))
            .find(|unit| variable(unit, "uv").is_some_and(|id| matches!(unit.tree[id].ty, Type::Vector(_, 2..))));
        let uv = uv.map(|unit| Subject::Variable(unit.stage, "uv.y".into()));
        let mut seen = rustc_hash::FxHashSet::default();
        let first = [default.or(uv.clone()).unwrap_or(Subject::Brightness)];
        first
            .into_iter()
            .chain(uv)
            .chain(subjects)
            .chain([Subject::Brightness])
            .filter(|it| seen.insert(it.clone()))
            .collect()
    }

    /// Each stage that the user wrote, of each pass, in the order in which they run.
    pub fn nan_searches(&self) -> Vec<Subject> {
        let draws = self.plan.iter().flat_map(|plan| plan.draws());
        let written =
            draws.flat_map(|(id, draw)| draw.shaders.source.stages.iter().map(move |(stage, _)| (id.pass, stage)));
        let in_order: std::collections::BTreeSet<_> = written.collect();
        in_order.into_iter().map(|(pass, stage)| Subject::FirstNan { pass, stage }).collect()
    }

    /// The fragment shaders of the last pass, which write the picture's colour.
    pub(super) fn colour_pass(&self) -> Result<usize, String> {
        let plan = self.plan.as_ref().ok_or("there is nothing to draw")?;
        let (id, draw) = plan.draws().last().ok_or("there is nothing to draw")?;
        (draw.shaders.stages.get(Stage::Fragment))
            .and_then(|at| colour_output(&self.shaders[*at].unit))
            .map(|_| id.pass)
            .ok_or_else(|| "this shader writes no colour".into())
    }

    pub(super) fn plain_unit(&self, shader: usize) -> Arc<Unit> {
        self.shaders[shader].unit.clone()
    }
}

/// The user's `main`, or what the host's `main` calls in its place.
pub(super) fn entry_points(unit: &Unit) -> Vec<SymbolId> {
    let Some(main) = unit.tree.function_named("main") else { return Vec::new() };
    if unit.is_users(main) {
        return vec![main];
    }
    let called = unit.tree.expressions.iter().filter_map(|it| match it.kind {
        ExprKind::Call(Callee::Function(function), _)
            if unit.is_users(function) && unit.tree.function_of(it.statement) == Some(main) =>
        {
            Some(function)
        }
        _ => None,
    });
    called.chain([main]).collect()
}

fn listed_variables(unit: &Unit) -> impl Iterator<Item = SymbolId> {
    let entries = entry_points(unit);
    let listed = unit.tree.all_symbols().filter(move |(_, symbol)| {
        match (symbol.kind, &unit.tree[unit.tree[symbol.statement].item].kind) {
            (SymbolKind::Input | SymbolKind::Output, _) => true,
            (SymbolKind::Local | SymbolKind::Parameter { .. }, StmtKind::Function { symbol, body: Some(_) }) => {
                entries.contains(symbol)
            }
            _ => false,
        }
    });
    listed.map(|(id, _)| id)
}

/// Of several with one name, the user's outermost.
fn variable(unit: &Unit, name: &str) -> Option<SymbolId> {
    let named = listed_variables(unit).filter(|id| unit.tree[*id].name == name);
    named.min_by_key(|id| (!unit.is_users(*id), unit.tree.enclosing(unit.tree[*id].statement).count()))
}

fn split_name(name: &str) -> (&str, &str) {
    name.split_at(name.find(['.', '[']).unwrap_or(name.len()))
}

pub(super) fn taps_at(unit: &Unit, span: Span) -> Vec<Tap> {
    let declared = unit
        .tree
        .all_symbols()
        .filter(|(_, it)| it.kind.is_variable() && !it.name.is_empty() && unit.code.tokens[it.token].span == span);
    let declared: Vec<_> = declared.map(|(id, _)| Tap::Declared(id)).collect();
    if declared.is_empty() { unit.expressions_at(span).into_iter().map(Tap::Expression).collect() } else { declared }
}

pub(super) fn require_understood(unit: &Unit) -> Result<(), String> {
    if unit.is_understood() {
        return Ok(());
    }
    let line = first_problem_line(unit).map(|line| format!(" at line {line}")).unwrap_or_default();
    Err(format!("probes are off, since the code cannot be followed{line}"))
}

/// The user's line at which the parser first lost its way.
pub(super) fn first_problem_line(unit: &Unit) -> Option<usize> {
    let (token, _) = unit.tree.problems.first()?;
    let span = (0..=*token).rev().find_map(|it| unit.user_span(it))?;
    Some(LineIndex::new(&unit.code.sources.user_file(span)?.text).position(span.start as usize).0)
}

/// `watch` is the subject's number among the watches that were read into the unit.
pub(super) fn locate(unit: &Unit, subject: &Subject, watch: usize) -> Result<Located, String> {
    require_understood(unit)?;
    let at = |place: &Place| unit.code.sources.span(place).map(|span| taps_at(unit, span)).unwrap_or_default();
    let (mut taps, member) = match subject {
        Subject::Code(place) => (at(place), ""),
        Subject::Assignments(first, others) => ([first].into_iter().chain(others).flat_map(at).collect(), ""),
        Subject::Watch(..) => (super::watch::taps(unit, watch)?, ""),
        Subject::Variable(_, name) => {
            let (name, member) = split_name(name);
            let taps = variable(unit, name).into_iter().flat_map(|id| {
                let writes = unit.writes().filter(move |(_, target)| unit.tree.root_symbol(*target) == Some(id));
                [Tap::Declared(id)].into_iter().chain(writes.map(move |(writer, _)| Tap::Written(id, writer)))
            });
            (taps.collect(), member)
        }
        _ => (Vec::new(), ""),
    };
    let ty = taps.first().ok_or("this is not a whole expression of the code that is compiled")?.ty(unit);
    match ty.element() {
        Type::Unknown => return Err("Fescue cannot work out this value's type".into()),
        Type::Void => return Err("this call gives no value; probe one of its arguments".into()),
        Type::Opaque(_) => return Err("a sampler is not a number; probe a look-up in it".into()),
        _ => {}
    }
    // A macro's copies may differ in type.
    taps.retain(|tap| tap.ty(unit) == ty);
    taps.iter().try_for_each(|tap| tap.check(unit))?;
    Ok(Located { taps, member: member.into() })
}

/// The ways from an aggregate to its scalars and vectors.
pub(super) fn members(unit: &Unit, ty: &Type) -> Vec<String> {
    let (mut found, mut pending) = (Vec::new(), vec![(String::new(), ty.clone())]);
    for _ in 0..MOST_MEMBERS * 4 {
        let Some((path, ty)) = pending.pop().filter(|_| found.len() < MOST_MEMBERS) else { break };
        let indexed = |count: u32, element: Type| {
            (0..count.min(MOST_MEMBERS as u32))
                .rev()
                .map(|at| (format!("{path}[{at}]"), element.clone()))
                .collect::<Vec<_>>()
        };
        match ty {
            Type::Vector(..) if !path.is_empty() => found.push(path),
            Type::Matrix(columns, rows) => pending.extend(indexed(columns.into(), Type::vec(rows))),
            Type::Array(element, length) => pending.extend(indexed(length.unwrap_or(1), *element)),
            Type::Struct(id) => pending.extend(
                unit.tree[id]
                    .members
                    .iter()
                    .rev()
                    .map(|it| (format!("{path}.{}", unit.tree[*it].name), unit.tree[*it].ty.clone())),
            ),
            _ => {}
        }
    }
    found
}

/// Follows a path such as `.hit[2].xy`, and gives it in emitted names, with the type at its end.
fn follow(unit: &Unit, ty: &Type, path: &str) -> Result<(String, Type), String> {
    let tokens: Vec<Token> = Token::generated(path).collect();
    let (mut rest, mut glsl, mut ty) = (&tokens[..], String::new(), ty.clone());
    while !rest.is_empty() && ty != Type::Unknown {
        let (step, next, after) = match (rest, &ty) {
            ([dot, name, after @ ..], Type::Struct(id)) if dot.is(".") => match unit.tree.field(*id, &name.text) {
                Some(field) => (format!(".{}", glsl_name(unit, field)), unit.tree[field].ty.clone(), after),
                None => (String::new(), Type::Unknown, after),
            },
            ([dot, name, after @ ..], _) if dot.is(".") => {
                (format!(".{}", name.text), Glsl.member(&ty, &name.text), after)
            }
            ([open, index, _, after @ ..], _) if open.is("[") => {
                let (length, element) = match &ty {
                    Type::Array(element, length) => (length.unwrap_or(1), (**element).clone()),
                    Type::Matrix(length, _) | Type::Vector(_, length) => ((*length).into(), Glsl.index(&ty)),
                    _ => (0, Type::Unknown),
                };
                (
                    format!("[{}]", index.text),
                    if index.text.parse().is_ok_and(|at: u32| at < length) { element } else { Type::Unknown },
                    after,
                )
            }
            _ => (String::new(), Type::Unknown, rest),
        };
        (glsl, ty, rest) = (glsl + &step, next, after);
    }
    if ty == Type::Unknown { Err(format!("this value has no member `{path}`")) } else { Ok((glsl, ty)) }
}

impl Located {
    /// The GLSL that leads to the probed member, and that member's kind.
    pub fn member(&self, unit: &Unit, asked: &str) -> Result<(String, ValueKind), String> {
        let (own, ty) = follow(unit, self.taps[0].ty(unit), &self.member)?;
        let first = members(unit, &ty).into_iter().next().unwrap_or_default();
        let (more, ty) = follow(unit, &ty, if asked.is_empty() { &first } else { asked })?;
        Ok((own + &more, ty.value_kind().ok_or("choose a member that is a number or a vector")?))
    }
}
