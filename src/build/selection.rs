//! From a caret, a selection or a line to the expressions and statements there.

use super::locate::require_understood;
use super::{Build, Subject};
use crate::rewrite::Tap;
use crate::source::{LineIndex, Place};
use crate::syntax::{ExprId, ExprKind, Span, StmtId, StmtKind, SymbolKind, Token, Type, Unit};

/// The most parts of one statement that are wrapped at once. More would slow its compile down.
const MOST_PARTS: usize = 48;

fn is_value(ty: &Type) -> bool {
    !matches!(ty.element(), Type::Void | Type::Opaque(_))
}

/// The digits of a negative number are not a value of their own.
fn is_digits(unit: &Unit, id: ExprId) -> bool {
    let is_negated = |parent: ExprId| {
        matches!(unit.tree[parent].kind, ExprKind::Prefix(_)) && unit.operator(&unit.tree[parent]) == "-"
    };
    matches!(unit.tree[id].kind, ExprKind::Literal) && unit.tree[id].parent.is_some_and(is_negated)
}

/// Every expression and declared name that the user can point at.
fn values(unit: &Unit) -> impl Iterator<Item = (Span, Tap)> {
    let expressions = unit.tree.all_expressions().filter(|(id, it)| is_value(&it.ty) && !is_digits(unit, *id));
    let expressions =
        expressions.flat_map(|(id, _)| unit.expression_spans(id).map(move |span| (span, Tap::Expression(id))));
    let declared =
        unit.tree.all_symbols().filter(|(_, it)| it.kind.is_variable() && !it.name.is_empty() && is_value(&it.ty));
    let is_prototype = |statement: StmtId| matches!(unit.tree[statement].kind, StmtKind::Function { body: None, .. });
    let declared = declared.filter(move |(_, it)| !is_prototype(it.statement));
    expressions.chain(declared.map(|(id, it)| (unit.code.tokens[it.token].span, Tap::Declared(id))))
}

/// What the user's functions declare with a value, assign and return.
pub(super) fn results(unit: &Unit) -> Vec<(Span, Tap)> {
    let tree = &unit.tree;
    let returned =
        tree.statements.iter().filter_map(|it| if let StmtKind::Return(value) = it.kind { value } else { None });
    let expressions = unit.writes().map(|(_, target)| target).chain(returned);
    let expressions = expressions.filter_map(|id| Some((unit.expression_spans(id).next()?, Tap::Expression(id))));
    let declared = tree.all_symbols().filter(|(_, it)| it.kind == SymbolKind::Local && it.initialiser.is_some());
    let all = expressions.chain(declared.map(|(id, it)| (unit.code.tokens[it.token].span, Tap::Declared(id))));
    let mut found: Vec<_> =
        all.filter(|(span, tap)| is_value(tap.ty(unit)) && unit.code.sources.user_file(*span).is_some()).collect();
    found.sort_by_key(|(span, _)| (span.file, span.start));
    found
}

fn can_mute(unit: &Unit, statement: StmtId) -> bool {
    let tree = &unit.tree;
    let is_in_header = tree[statement].parent.is_none() || tree.starts_loop(statement);
    let has_values = !tree.declares_constants(statement)
        && tree.variables(statement).iter().any(|it| tree[*it].initialiser.is_some());
    !is_in_header && (has_values || matches!(tree[statement].kind, StmtKind::Expression(_) | StmtKind::Discard))
}

/// The statements that a muted place starts.
pub(super) fn mutable_at(unit: &Unit, place: &Place) -> Vec<StmtId> {
    let Some(span) = unit.code.sources.span(place) else { return Vec::new() };
    let starts_here = |id: &StmtId| {
        unit.span_of(unit.tree[*id].tokens.clone()).is_some_and(|it| (it.file, it.start) == (span.file, span.start))
    };
    unit.tree.all_statements().map(|(id, _)| id).filter(|id| can_mute(unit, *id)).filter(starts_here).collect()
}

impl Build {
    fn holding(&self, place: &Place) -> impl Iterator<Item = (&Unit, Span)> {
        self.units().filter_map(|unit| Some((unit, unit.code.sources.span(place)?)))
    }

    /// The values of a file that pass a test, in order, each once.
    fn values_where(&self, place: &Place, test: impl Fn(&Unit, Span, Span, Tap) -> bool) -> Vec<Place> {
        let found = self.holding(place).flat_map(|(unit, asked)| {
            let passing = values(unit).filter(|(span, tap)| span.file == asked.file && test(unit, asked, *span, *tap));
            passing.map(|(span, _)| span.range()).collect::<Vec<_>>()
        });
        let mut ranges: Vec<_> = found.collect();
        ranges.sort_by_key(|range| (range.start, range.end));
        ranges.dedup();
        ranges.into_iter().map(|range| Place::new(&place.path, range)).collect()
    }

    /// Every value within these bytes that a probe can be asked for.
    pub fn values(&self, within: &Place) -> Vec<Place> {
        self.values_where(within, |_, asked, span, _| asked.covers(span))
    }

    pub fn line_at(&self, place: &Place) -> Option<Place> {
        let lines = LineIndex::new(self.files.get(&place.path)?);
        Some(Place::new(&place.path, lines.line(lines.position(place.range.start).0)?))
    }

    /// The variable under a caret (an empty range), or the smallest expression round a selection.
    /// Elsewhere on a line, what that line assigns.
    pub fn snap(&self, selection: &Place) -> Result<Place, String> {
        self.holding(selection).next().ok_or("this file is not part of a shader")?;
        self.holding(selection).try_for_each(|(unit, _)| require_understood(unit))?;
        let text = self.quote(selection);
        let start = selection.range.start + (text.len() - text.trim_start().len());
        let trimmed = Place::new(&selection.path, start..start + text.trim().trim_end_matches(';').trim_end().len());
        let round = self.values_where(&trimmed, |_, asked, span, _| span.covers(asked));
        // Between two tokens, the caret is on the word.
        let ends_in_word = |place: &Place| self.quote(place).ends_with(|it: char| it.is_alphanumeric() || it == '_');
        let smallest = round
            .into_iter()
            .min_by_key(|it| (it.range.end == trimmed.range.start && !ends_in_word(it), it.range.len()));
        let on_line = || {
            self.assignments(&self.line_at(&trimmed)?)
                .into_iter()
                .min_by_key(|it| it.range.start.abs_diff(trimmed.range.start))
        };
        smallest
            .or_else(on_line)
            .ok_or_else(|| "there is no value here: put the caret on a variable, or select an expression".into())
    }

    /// The next larger expression.
    pub fn grow(&self, expression: &Place) -> Option<Place> {
        self.values_where(expression, |_, asked, span, _| span.covers(asked) && span != asked)
            .into_iter()
            .min_by_key(|it| it.range.len())
    }

    /// The largest part of an expression.
    pub fn shrink(&self, expression: &Place) -> Option<Place> {
        self.values(expression)
            .into_iter()
            .filter(|it| it != expression)
            .min_by_key(|it| std::cmp::Reverse(it.range.len()))
    }

    /// Every expression of the statement here. Probe them all, and moving among them compiles nothing.
    pub fn statement_parts(&self, at: &Place) -> Vec<Place> {
        let Some((unit, span)) = self.holding(at).find(|(unit, span)| unit.statement_at(*span).is_some()) else {
            return Vec::new();
        };
        let statement = unit.statement_at(span);
        let parts = self
            .values_where(at, |other, _, _, tap| std::ptr::eq(other, unit) && Some(tap.statement(unit)) == statement);
        // A long statement is wrapped a stretch at a time.
        let nearest =
            parts.partition_point(|part| part.range.start < at.range.start).min(parts.len().saturating_sub(1));
        parts.chunks(MOST_PARTS).nth(nearest / MOST_PARTS).unwrap_or_default().to_vec()
    }

    /// The first statement in these bytes that can be muted.
    pub fn statement(&self, at: &Place) -> Option<Place> {
        let within = |at: &Place| {
            self.holding(at).find_map(|(unit, span)| {
                let mutable = unit.tree.all_statements().filter(|(id, _)| can_mute(unit, *id));
                let found =
                    mutable.filter_map(|(_, it)| unit.span_of(it.tokens.clone())).find(|it| it.touches(span))?;
                unit.code.sources.place(found)
            })
        };
        within(at).or_else(|| within(&self.line_at(at)?))
    }

    /// What is declared, assigned or returned within these bytes, in order: X-ray's subjects.
    pub fn assignments(&self, within: &Place) -> Vec<Place> {
        let found = self.holding(within).flat_map(|(unit, asked)| {
            let starts_within = move |span: &Span| asked.covers(Span { end: span.start, ..*span });
            results(unit)
                .into_iter()
                .map(|(span, _)| span)
                .filter(starts_within)
                .filter_map(|span| unit.code.sources.place(span))
        });
        let mut found: Vec<_> = found.collect();
        found.sort_by_key(|place| place.range.start);
        found.dedup();
        found
    }

    /// What `fescue probe` means by some text on a line: a variable that the line declares or
    /// assigns, or else an expression on it, or else a watch.
    pub fn subject_on_line(&self, line: &Place, text: &str) -> Subject {
        let words = |code: &str| Token::generated(code).map(|token| token.text).collect::<Vec<_>>();
        let wanted = words(text);
        let matching = |test: &dyn Fn(&Unit, Tap) -> bool| {
            let found = self.values_where(line, |unit, asked, span, tap| {
                asked.covers(Span { end: span.start, ..span }) && test(unit, tap)
            });
            found.into_iter().filter(|place| words(self.quote(place)) == wanted).collect::<Vec<_>>()
        };
        let writer = |unit: &Unit, tap: Tap| if let Tap::Expression(id) = tap { unit.writer_of(id) } else { None };
        // In `for (int i = 0; ...; i++)`, people mean the turns, not the value after the last.
        let in_header = |unit: &Unit, tap: Tap| {
            let statement = tap.statement(unit);
            matches!(unit.tree[statement].kind, StmtKind::Loop(_)) || unit.tree.starts_loop(statement)
        };
        let is_set = |unit: &Unit, tap: Tap| matches!(tap, Tap::Declared(_)) || writer(unit, tap).is_some();
        let mut assigned = matching(&|unit, tap| is_set(unit, tap) && !in_header(unit, tap));
        if let Some(last) = assigned.pop() {
            return if assigned.is_empty() { Subject::Code(last) } else { Subject::Assignments(last, assigned) };
        }
        let is_counter = !matching(&is_set).is_empty();
        match matching(&|_, _| !is_counter).into_iter().next() {
            Some(place) => Subject::Code(place),
            None => Subject::Watch(line.clone(), text.into()),
        }
    }
}
